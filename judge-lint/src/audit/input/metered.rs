//! Holds a library's parser to the limit on records, which it would otherwise buffer without end.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use super::{MAX_RECORD_BYTES, too_large};

/// Counts the bytes read since its last reset.
#[derive(Clone, Default)]
pub struct Meter(Rc<Cell<usize>>);

pub struct Metered<R>(R, Meter);

impl Meter {
    pub fn on<R>(&self, reader: R) -> Metered<R> {
        Metered(reader, self.clone())
    }

    pub fn reset(&self) {
        self.0.set(0);
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Metered(reader, Meter(count)) = self;
        let len = reader.read(buffer)?;
        count.set(count.get() + len);
        if count.get() > MAX_RECORD_BYTES { Err(too_large()) } else { Ok(len) }
    }
}
