//! Checks a model's raw reply.
//!
//! One pass deserialises the text and watches it go by. That settles a reply which keeps to the
//! declared order. Any other is read as `judge-lint audit` reads it, and then deserialised.

mod access;
mod locate;
mod order;
mod recorded;
mod stream;
mod tracker;
mod variants;
mod watch;

use judge_order::reply::{Json, salvage};
use serde_core::de::{DeserializeOwned, IgnoredAny};

pub use recorded::{assert_typed, assert_untyped, emitted_order};
pub use stream::StreamCheck;

use crate::outline::Outline;
use crate::{Error, ErrorKind, Judge};
use tracker::Tracker;

pub(crate) fn parse<J: Judge>(raw: &str, source: Option<&str>) -> Result<J, Error> {
    if !J::OUTLINE.has_variant_data
        && let Some(json) = locate::only_object(raw)
    {
        let mut tracker = Tracker::new(J::OUTLINE, source);
        if let (Ok(judge), false) = (deserialize(json, &mut tracker), tracker.has_doubts) {
            return Ok(judge);
        }
    }
    let read = |json| read(json, J::OUTLINE, source);
    judged_text(raw, J::OUTLINE).and_then(read).map_err(|kind| Error::new(kind, raw))
}

/// The JSON to deserialise. Of several judgments, one a line, each must be sound.
fn judged_text<'r>(raw: &'r str, outline: Outline) -> Result<&'r str, ErrorKind> {
    let Some(answer) = locate::answer(raw, Some(outline))? else {
        return Ok(raw.trim_start_matches('\u{feff}'));
    };
    for judgment in answer.listed_above {
        order::check(judgment, outline)?;
    }
    Ok(&raw[answer.span])
}

/// Makes every check on one JSON text.
fn read<T: DeserializeOwned>(
    json: &str,
    outline: Outline,
    source: Option<&str>,
) -> Result<T, ErrorKind> {
    let absent_verdict = order::check(tree(json)?, outline)?;
    let respelled = outline.has_variant_data.then(|| variants::checked(json, outline, source));
    let respelled = respelled.transpose()?;
    let mut tracker = Tracker::new(outline, source);
    let value = deserialize(respelled.as_deref().unwrap_or(json), &mut tracker);
    let value = value.map_err(|cause| tracker.into_fault(cause))?;
    absent_verdict.map_or(Ok(value), |path| Err(ErrorKind::AbsentVerdict { path }))
}

/// The keys as they were written. A `Value` would merge the repeated ones.
fn tree(json: &str) -> Result<Json<'_>, ErrorKind> {
    serde_json::from_str::<IgnoredAny>(json).map_err(ErrorKind::InvalidJson)?;
    let read = salvage(json);
    if read.fault.is_some() { Err(ErrorKind::TooLarge) } else { Ok(read.value) }
}

fn deserialize<T: DeserializeOwned>(json: &str, tracker: &mut Tracker) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let value = watch::deserialize(&mut reader, tracker)?;
    reader.end().map(|()| value)
}
