//! Compressed streams, told apart by their first bytes and never by a name.

use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

const BUFFER: usize = 128 << 10;
/// `xz -9` needs 65 MiB. A header may ask for 4 GiB.
const MAX_XZ_MEMORY_KIB: u32 = 512 << 10;
const XZ_PRESET: u32 = 6;
const ZSTD_FRAME: usize = 4 << 20;

/// A codec for one stream of bytes, which may itself hold an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    /// `head` is the start of a stream, ten bytes of it if it has so many.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // A block or the stream's end follows, which a text that starts with "BZh" lacks.
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => {
                (rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P\x90")).then_some(Self::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // `pzstd` starts with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Calls `fill` with a writer whose bytes reach `out` compressed.
    pub fn compress(
        self,
        out: &mut dyn Write,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
                fill(&mut encoder).and_then(|()| encoder.try_finish())
            }
            Self::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(out, bzip2::Compression::best());
                fill(&mut encoder).and_then(|()| encoder.try_finish())
            }
            Self::Xz => {
                let mut encoder =
                    lzma_rust2::XzWriter::new(out, lzma_rust2::XzOptions::with_preset(XZ_PRESET))?;
                fill(&mut encoder).and_then(|()| encoder.finish().map(drop))
            }
            Self::Zstd => {
                let mut encoder = ZstdWriter { out, pending: Vec::new() };
                fill(&mut encoder).and_then(|()| encoder.flush())
            }
        }
    }
}

/// What a stream holds: itself, unless it is compressed.
pub fn plain<'a>(source: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut source = BufReader::with_capacity(BUFFER, source);
    Ok(match Compression::of(source.fill_buf()?) {
        None => Box::new(source),
        Some(Compression::Gzip) => Box::new(GzipReader(Some(GzDecoder::new(source)))),
        Some(Compression::Bzip2) => Box::new(bzip2::bufread::MultiBzDecoder::new(source)),
        Some(Compression::Xz) => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(source, true, MAX_XZ_MEMORY_KIB))
        }
        Some(Compression::Zstd) => Box::new(ZstdReader { source, decoder: FrameDecoder::new() }),
    })
}

/// Tapes and some uploads pad a stream with zeros, which the crate takes for a damaged next part.
struct GzipReader<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut part) = self.0.take() {
            let length = part.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.0 = Some(part);
                return Ok(length);
            }
            let mut rest = part.into_inner();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            self.0 = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// The crate's encoder panics if a write fails, so it is given memory, a frame at a time.
struct ZstdWriter<'a> {
    out: &'a mut dyn Write,
    pending: Vec<u8>,
}

impl Write for ZstdWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() >= ZSTD_FRAME {
            self.flush()?;
        }
        self.pending.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let frame = compress_to_vec(self.pending.as_slice(), CompressionLevel::Fastest);
        self.pending.clear();
        self.out.write_all(&frame)
    }
}

/// The crate's decoder stops at the end of a frame, and a stream may have many.
struct ZstdReader<R> {
    source: R,
    decoder: FrameDecoder,
}

impl<R: BufRead> ZstdReader<R> {
    /// False at the end of the stream.
    fn start_next_frame(&mut self) -> io::Result<bool> {
        let stored = self.decoder.get_checksum_from_data();
        if stored.is_some() && stored != self.decoder.get_calculated_checksum() {
            return Err(io::Error::other("the zstd checksum does not match"));
        }
        while !self.source.fill_buf()?.is_empty() {
            match self.decoder.init(&mut self.source) {
                Ok(()) => return Ok(true),
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?;
                }
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        Ok(false)
    }
}

impl<R: BufRead> Read for ZstdReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if !self.decoder.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            } else if !self.start_next_frame()? {
                return Ok(0);
            }
        }
        self.decoder.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::Compression::*;
    use super::*;

    fn compressed(compression: Compression, bytes: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        compression.compress(&mut out, |out| out.write_all(bytes)).unwrap();
        out
    }

    fn read(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        plain(bytes)?.read_to_end(&mut out).map(|_| out)
    }

    #[test]
    fn streams_end_to_end_are_read_whole_and_a_cut_one_is_an_error() {
        for compression in [Gzip, Bzip2, Xz, Zstd] {
            let stream = [&b"one\n"[..], b"", b"two\n"].map(|part| compressed(compression, part)).concat();
            assert_eq!(Compression::of(&stream), Some(compression));
            assert_eq!(read(&stream).unwrap(), b"one\ntwo\n", "{compression:?}");
            assert!(read(&stream[..stream.len() - 6]).is_err(), "{compression:?}");
        }
    }

    #[test]
    fn zeros_may_follow_a_gzip_stream_and_nothing_else() {
        let followed_by = |rest: &[u8]| read(&[&compressed(Gzip, b"text"), rest].concat());
        assert_eq!(followed_by(&[0; 2048]).unwrap(), b"text");
        assert!(followed_by(b"\0\0something else").is_err());
    }

    #[test]
    fn a_zstd_frame_that_is_to_be_skipped_is_skipped() {
        let stream = [&b"\x50\x2a\x4d\x18\x02\0\0\0hi"[..], &compressed(Zstd, b"text")].concat();
        assert_eq!(read(&stream).unwrap(), b"text");
    }

    #[test]
    fn other_bytes_pass_as_they_are() {
        for bytes in [&b""[..], b"BZh9 is a postcode", b"plain"] {
            assert_eq!(read(bytes).unwrap(), bytes);
        }
    }
}
