//! Reads a long file in a thread of its own, while its rows are worked on in this one.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{io, mem, thread};

use csv::ByteRecord;

use super::Records;
use crate::rows::error::Result;

/// A file with no more records than this is not worth a thread.
const SHORT: usize = 10_000;
const BATCH_RECORDS: usize = 1024;
const BATCH_BYTES: usize = 256 << 10;
const LONG_RECORD_BYTES: usize = 2 << 10;
/// So many batches may wait to be worked on.
const WAITING: usize = 8;

enum Message {
    Batch(Vec<ByteRecord>),
    /// With the notes.
    End(Result<Vec<String>>),
}

/// A file's records, read here at first and by a `Worker` once there are more than `SHORT`.
pub(super) enum Ahead {
    /// With the number of records so far.
    Here(Box<dyn Records>, usize),
    Apart(Worker),
    Ended(Vec<String>),
}

/// The thread ends by itself once this is dropped.
pub(super) struct Worker {
    messages: Receiver<Message>,
    /// Batches go back to be filled again.
    spent: Sender<Vec<ByteRecord>>,
    batch: Vec<ByteRecord>,
    taken: usize,
}

impl Ahead {
    pub fn new(records: Box<dyn Records>) -> Self {
        Self::Here(records, 0)
    }

    pub fn read(&mut self, record: &mut ByteRecord) -> Result<bool> {
        loop {
            match self {
                Self::Here(records, count @ ..SHORT) => {
                    *count += 1;
                    return records.read(record);
                }
                Self::Here(..) => {
                    if let Self::Here(records, _) = mem::replace(self, Self::Ended(Vec::new())) {
                        *self = Self::Apart(Worker::start(records)?);
                    }
                }
                Self::Apart(worker) => {
                    if let Some(next) = worker.batch.get_mut(worker.taken) {
                        mem::swap(record, next);
                        worker.taken += 1;
                        return Ok(true);
                    }
                    match worker.messages.recv().map_err(io::Error::other)? {
                        Message::Batch(batch) => worker.go_on_with(batch),
                        Message::End(notes) => *self = Self::Ended(notes?),
                    }
                }
                Self::Ended(_) => return Ok(false),
            }
        }
    }

    pub fn notes(&self) -> Vec<String> {
        match self {
            Self::Here(records, _) => records.notes(),
            Self::Apart(_) => Vec::new(),
            Self::Ended(notes) => notes.clone(),
        }
    }
}

impl Worker {
    fn start(mut records: Box<dyn Records>) -> io::Result<Self> {
        let ((sender, messages), (spent, returned)) = (mpsc::sync_channel(WAITING), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let end = send_all(&mut *records, &sender, &returned).map(|()| records.notes());
            // Nobody may be listening any more.
            let _ = sender.send(Message::End(end));
        })?;
        Ok(Self { messages, spent, batch: Vec::new(), taken: 0 })
    }

    fn go_on_with(&mut self, batch: Vec<ByteRecord>) {
        // The thread may have ended.
        let _ = self.spent.send(mem::replace(&mut self.batch, batch));
        self.taken = 0;
    }
}

/// The records before a fault are sent all the same, so that an answer never depends on a batch's size.
fn send_all(
    records: &mut dyn Records,
    sender: &SyncSender<Message>,
    returned: &Receiver<Vec<ByteRecord>>,
) -> Result<()> {
    let mut had_long_records = false;
    loop {
        // A record keeps the room of the longest that it has held, so those are not used again.
        let mut batch = returned.try_recv().ok().filter(|_| !had_long_records).unwrap_or_default();
        let (mut length, mut bytes, mut has_more) = (0, 0, Ok(true));
        while length < BATCH_RECORDS && bytes < BATCH_BYTES && matches!(has_more, Ok(true)) {
            if length == batch.len() {
                batch.push(ByteRecord::new());
            }
            has_more = records.read(&mut batch[length]);
            let size = batch[length].as_slice().len() + batch[length].len();
            had_long_records |= size > LONG_RECORD_BYTES;
            (length, bytes) = (length + usize::from(matches!(has_more, Ok(true))), bytes + size);
        }
        batch.truncate(length);
        if sender.send(Message::Batch(batch)).is_err() || !has_more? {
            return Ok(());
        }
    }
}
