//! Hands the applier one member after another, while a second thread unpacks the next.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use crate::archive::{self, Body, Extractor, Member};
use crate::disk::Content;
use crate::watch::{self, Meter};

const CHUNK: u64 = 256 << 10;
/// So many chunks may wait.
const AHEAD: usize = 32;

/// Some bytes of the member at this place in the archive. The last chunk of each is not full.
type Chunk = io::Result<(usize, Vec<u8>)>;

pub struct Feed {
    archive: PathBuf,
    /// It starts with the first file that is written, in the applier's sandbox.
    chunks: Mutex<Option<Receiver<Chunk>>>,
}

/// One member, as the preview knew it.
pub struct FedMember {
    feed: Arc<Feed>,
    at: usize,
    bytes: u64,
    modified: Option<i64>,
    link_target: Option<PathBuf>,
}

impl Feed {
    pub fn new(archive: PathBuf) -> Arc<Self> {
        Arc::new(Self { archive, chunks: Mutex::new(None) })
    }

    pub fn part(self: &Arc<Self>, at: usize, member: &Member) -> FedMember {
        let link_target = if let Body::Link(target) = &member.body { Some(target.clone()) } else { None };
        FedMember { feed: Arc::clone(self), at, bytes: member.bytes, modified: member.modified, link_target }
    }

    /// The thread ends with the archive, or once the feed is dropped.
    fn start(&self) -> io::Result<Receiver<Chunk>> {
        let ((sender, receiver), archive, mut count) = (sync_channel(AHEAD), self.archive.clone(), 0);
        std::thread::Builder::new().spawn(move || {
            let read = archive::each_member(&archive, Extractor::Ours, &mut |member, bytes| {
                let mut is_full = member.body == Body::File;
                while is_full {
                    let mut chunk = Vec::with_capacity(member.bytes.min(CHUNK) as usize);
                    is_full = bytes.take(CHUNK).read_to_end(&mut chunk)? as u64 == CHUNK;
                    sender.send(Ok((count, chunk))).map_err(|_| io::ErrorKind::BrokenPipe)?;
                }
                count += 1;
                Ok(())
            });
            read.or_else(|error| sender.send(Err(error)))
        })?;
        Ok(receiver)
    }
}

impl Content for FedMember {
    fn write(&self, _source: Option<&Path>, file: &mut File, meter: &Meter) -> io::Result<()> {
        let mut chunks = self.feed.chunks.lock().unwrap_or_else(PoisonError::into_inner);
        let chunks = match &mut *chunks {
            Some(started) => started,
            unstarted => unstarted.insert(self.feed.start()?),
        };
        let mut written = 0;
        for chunk in chunks.iter() {
            let (at, bytes) = chunk?;
            if at < self.at {
                meter.add(0)?;
                continue;
            }
            written += bytes.len() as u64;
            let is_last = bytes.len() as u64 != CHUNK;
            if at > self.at || written > self.bytes || is_last && written < self.bytes {
                break;
            }
            file.write_all(&bytes)?;
            if is_last {
                return Ok(());
            }
            meter.add(usize::from(written.is_multiple_of(watch::PIECE)))?;
        }
        Err(io::Error::other("the archive has changed since the preview"))
    }

    fn link_target(&self) -> Option<&Path> {
        self.link_target.as_deref()
    }

    fn modified(&self) -> Option<i64> {
        self.modified
    }
}
