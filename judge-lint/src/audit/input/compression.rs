//! Undoes the compression of an HTTP body, told by the bytes: a recorded `Content-Encoding` is often stale.

use std::io::{self, Read};

use super::{MAX_RECORD_BYTES, too_large};
use crate::text_file::decompressed;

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
