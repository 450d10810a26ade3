//! Opens the recordings, items and tables that users bring, however they were saved.

mod header;

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::{MultiGzDecoder, ZlibDecoder};

pub use header::{Header, same_name};

/// A file's bytes, decompressed, as UTF-8 without a byte-order mark.
pub fn decoded<'r>(bytes: impl Read + 'r) -> io::Result<impl Read + 'r> {
    let plain = decompressed(bytes)?;
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain))
}

/// Undoes gzip, zstd or zlib, told by the bytes and not by a name.
pub fn decompressed<'r>(mut bytes: impl Read + 'r) -> io::Result<Box<dyn Read + 'r>> {
    let mut magic = Vec::new();
    bytes.by_ref().take(4).read_to_end(&mut magic)?;
    let bytes = Cursor::new(magic.clone()).chain(bytes);
    Ok(match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(bytes)),
        [0x28, 0xb5, 0x2f, 0xfd] => Box::new(zstd::Decoder::new(bytes)?),
        [0x78, 0x01 | 0x9c | 0xda, ..] => Box::new(ZlibDecoder::new(bytes)),
        _ => Box::new(bytes),
    })
}

/// Text in which U+FFFD stands for any bytes that are not UTF-8.
#[inline]
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}
