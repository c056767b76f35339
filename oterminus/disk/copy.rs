//! Copies a file's contents, holes and all.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use rustix::io::Errno;

use crate::watch::{Meter, PIECE};

/// `target` is empty. What is a hole in `source` takes no space there either.
pub fn copy_contents(mut source: &File, mut target: &File, meter: &Meter) -> io::Result<()> {
    let mut offset = 0;
    while let Some(data) = next_data(source, offset)? {
        source.seek(SeekFrom::Start(data.start))?;
        target.seek(SeekFrom::Start(data.start))?;
        offset = data.start;
        while offset < data.end {
            let wanted = PIECE.min(data.end - offset);
            if io::copy(&mut source.take(wanted), &mut target)? < wanted {
                return Ok(());
            }
            offset += wanted;
            meter.add(usize::from(wanted == PIECE))?;
        }
    }
    match source.metadata()?.len() {
        length if length > offset => target.set_len(length),
        _ => Ok(()),
    }
}

/// The first run of data from `offset` on. A file system that knows no holes has one, to the end.
fn next_data(file: &File, offset: u64) -> io::Result<Option<Range<u64>>> {
    use rustix::fs::{SeekFrom, seek};
    match seek(file, SeekFrom::Data(offset)).and_then(|start| Ok(start..seek(file, SeekFrom::Hole(start))?)) {
        Ok(data) if !data.is_empty() => Ok(Some(data)),
        Err(Errno::NXIO) => Ok(None),
        Ok(_) | Err(Errno::INVAL | Errno::NOTSUP) => Ok(Some(offset..u64::MAX)),
        Err(error) => Err(error.into()),
    }
}
