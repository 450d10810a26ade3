//! Checks a model's raw reply.
//!
//! One pass deserialises the text and watches it go by. Only if that pass fails, or sees a verdict
//! ahead of its declared reasoning, is the text read again to apply the rule to the emitted order.

mod access;
mod emitted;
mod fence;
mod order;
mod tracker;
mod watch;

use serde_core::de::IgnoredAny;

use crate::{Error, ErrorKind, Judge};
use emitted::Emitted;
use tracker::{Times, Tracker};

/// Up to this size a judge is tracked on the stack, as an allocation would show in its time.
const SMALL_JUDGE: usize = 8;

pub(crate) fn parse<J: Judge>(raw: &str, source: Option<&str>) -> Result<J, Error> {
    let json = fence::strip(raw);
    let times: &mut [Times] = match J::OUTLINE.nodes.len() {
        ..=SMALL_JUDGE => &mut [Times::default(); SMALL_JUDGE],
        len => &mut vec![Times::default(); len],
    };
    let mut tracker = Tracker::new(J::OUTLINE, source, times);
    let mut reader = serde_json::Deserializer::from_str(json);
    let judge = watch::deserialize(&mut reader, &mut tracker);
    match judge.and_then(|judge| reader.end().map(|()| judge)) {
        Ok(judge) if tracker.doubts_order() => check_order(json, &tracker).map(|()| judge),
        Ok(judge) => Ok(judge),
        Err(cause) => Err(diagnose(json, tracker, cause)),
    }
    .map_err(|kind| Error::new(kind, raw))
}

/// Checks a reply by the names and values in it alone.
pub fn check_untyped(raw: &str) -> Result<(), Error> {
    let check = |json| order::check_untyped(&read(json)?);
    check(fence::strip(raw)).map_err(|kind| Error::new(kind, raw))
}

fn check_order(json: &str, tracker: &Tracker) -> Result<(), ErrorKind> {
    order::check_typed(&read(json)?, tracker.outline)
}

/// Broken JSON explains whatever else seemed wrong, and a wrong order matters more than a type.
fn diagnose(json: &str, mut tracker: Tracker, cause: serde_json::Error) -> ErrorKind {
    if let Err(broken) = serde_json::from_str::<IgnoredAny>(json) {
        return broken_json(json, broken);
    }
    match tracker.take_fault(cause) {
        mismatch @ ErrorKind::Mismatch { .. } => {
            check_order(json, &tracker).err().unwrap_or(mismatch)
        }
        fault => fault,
    }
}

fn read(json: &str) -> Result<Emitted, ErrorKind> {
    serde_json::from_str(json).map_err(|cause| broken_json(json, cause))
}

fn broken_json(json: &str, cause: serde_json::Error) -> ErrorKind {
    // serde_json calls a number that stops after its sign, point or `e` invalid, not unfinished.
    let stops_in_number = || {
        json.ends_with(['-', '+', '.', 'e', 'E'])
            && serde_json::from_str::<IgnoredAny>(&format!("{json}0")).is_err_and(|e| e.is_eof())
    };
    if json.starts_with(['{', '[']) && (cause.is_eof() || stops_in_number()) {
        ErrorKind::Truncated
    } else {
        ErrorKind::InvalidJson(cause)
    }
}
