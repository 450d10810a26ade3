//! Undoes compression, told by the bytes: a recorded `Content-Encoding` is often stale.

use std::io::{self, Cursor, Read};

use flate2::read::{MultiGzDecoder, ZlibDecoder};

use super::{MAX_RECORD_BYTES, too_large};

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

/// The plain bytes of an HTTP body.
pub fn inflate(body: &[u8]) -> io::Result<Vec<u8>> {
    let plain = read_record(decompressed(body)?)?;
    if std::str::from_utf8(&plain).is_ok() {
        return Ok(plain);
    }
    // Brotli has no signature, so the only test is to try it.
    let brotli = read_record(brotli_decompressor::Decompressor::new(body, 4096));
    Ok(brotli.ok().filter(|bytes| !bytes.is_empty()).unwrap_or(plain))
}

fn read_record(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_RECORD_BYTES { Err(too_large()) } else { Ok(bytes) }
}
