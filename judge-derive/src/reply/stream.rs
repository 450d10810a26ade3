//! Checks a reply while it arrives.

use std::marker::PhantomData;

use super::{locate, order};
use crate::{Error, Judge};

/// An object up to this long is checked at every key.
const SHORT_OBJECT_BYTES: usize = 4096;

/// Gathers a streamed reply, and refuses it as soon as a verdict comes ahead of its reasoning.
///
/// [`Judge::stream`] makes one. An object inside `<think>` is a draft, and is let by.
///
/// ```
/// use judge_derive::{ErrorKind, Judge};
///
/// #[derive(serde::Deserialize, Judge)]
/// struct Review {
///     analysis: String,
///     passed: bool,
/// }
///
/// let mut reply = Review::stream();
/// for piece in [r#"{"analysis": "It cit"#, r#"es 4.2.", "passed":"#, " true}"] {
///     reply.push(piece)?;
/// }
/// assert!(reply.finish()?.passed);
///
/// let cold = Review::stream().push(r#"{"passed":"#).unwrap_err();
/// assert!(matches!(cold.kind(), ErrorKind::ColdVerdict { .. }));
/// # Ok::<(), judge_derive::Error>(())
/// ```
#[derive(Debug)]
pub struct StreamCheck<J> {
    text: String,
    has_unchecked_key: bool,
    /// How long the text must be before it is read again.
    next_check: usize,
    judge: PhantomData<fn() -> J>,
}

impl<J: Judge> StreamCheck<J> {
    pub(crate) fn new() -> Self {
        Self { text: String::new(), has_unchecked_key: false, next_check: 0, judge: PhantomData }
    }

    /// Adds the next piece of the model's text.
    ///
    /// # Errors
    ///
    /// A cold verdict or a repeated key, once the colon after its key has come. Past 4 KiB the
    /// error may lag by a sixteenth of the object's length, which keeps a long reply cheap.
    pub fn push(&mut self, piece: &str) -> Result<(), Error> {
        self.text.push_str(piece);
        self.has_unchecked_key |= piece.contains(':');
        if !self.has_unchecked_key || self.text.len() < self.next_check {
            return Ok(());
        }
        let found = locate::latest(&self.text, Some(J::OUTLINE));
        let len = found.as_ref().map_or(0, |found| found.span.len());
        if let Some(found) = found.filter(|found| !found.in_thinking) {
            order::check_start(found.value, J::OUTLINE)
                .map_err(|kind| Error::new(kind, &self.text))?;
        }
        self.has_unchecked_key = false;
        self.next_check = self.text.len() + if len > SHORT_OBJECT_BYTES { len / 16 } else { 0 };
        Ok(())
    }

    /// All the text so far, for a log or for [`Judge::parse_with_source`].
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the whole reply.
    ///
    /// # Errors
    ///
    /// Those of [`Judge::parse`].
    pub fn finish(self) -> Result<J, Error> {
        J::parse(&self.text)
    }
}
