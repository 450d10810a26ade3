//! For tests: checks a recorded reply, which may be a provider's whole response body.

use judge_order::Field;
use judge_order::reply::{self, Found, Json, Written};
use serde_core::de::IgnoredAny;

use super::{locate, order};
use crate::provider::outputs;
use crate::{Error, ErrorKind, Judge};

/// The wire paths of a reply in the order in which the model wrote them, cold or not.
///
/// A snapshot of a typed reply shows the struct's order, whatever the model wrote; a snapshot of
/// this does not. `raw` is the model's text or a provider's whole response body, of which the first
/// judgment counts. Items of a list that have the same keys in the same order are shown once.
///
/// ```
/// let raw = r#"{"claims": [{"reason": "Stated.", "verdict": "pass"}], "score": 5}"#;
/// assert_eq!(judge_derive::emitted_order(raw)?, ["claims[].reason", "claims[].verdict", "score"]);
/// # Ok::<(), judge_derive::Error>(())
/// ```
///
/// # Errors
///
/// The reply holds no object, or is cut off.
pub fn emitted_order(raw: &str) -> Result<Vec<String>, Error> {
    let outputs = outputs(raw).concat();
    let is_other = |text: &&String| check_untyped(text).is_err_and(|fault| is_other_output(&fault));
    let text = outputs.iter().min_by_key(is_other).map_or("", String::as_str);
    let written =
        object(text).and_then(|found| reply::written(&found.value).ok_or(ErrorKind::TooLarge));
    written.map(|fields| paths(&fields, "")).map_err(|kind| Error::new(kind, text))
}

fn paths(fields: &[Field<Written>], prefix: &str) -> Vec<String> {
    let mut orders = Vec::new();
    for field in fields {
        let path = format!("{prefix}{}{}", field.name, "[]".repeat(field.data.item.len()));
        let order = match &field.children[..] {
            [] => vec![path],
            children => paths(children, &format!("{path}.")),
        };
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders.concat()
}

#[track_caller]
pub fn assert_untyped(raw: &str) {
    assert_each(raw, &check_untyped);
}

#[track_caller]
pub fn assert_typed<J: Judge>(raw: &str) {
    assert_each(raw, &|text| J::parse(text).map(drop));
}

/// Every choice must hold a sound judgment, and no unsound one.
#[track_caller]
fn assert_each(raw: &str, check: &dyn Fn(&str) -> Result<(), Error>) {
    for choice in outputs(raw) {
        let faults: Vec<_> = choice.iter().filter_map(|text| check(text).err()).collect();
        let has_judgment = faults.len() < choice.len();
        let worst = faults.iter().min_by_key(|fault| is_other_output(fault));
        if let Some(fault) = worst.filter(|fault| !(has_judgment && is_other_output(fault))) {
            panic!("assert_reasoning_first! failed: {fault}");
        }
    }
}

/// Beside a judgment there may be a line of prose, or a call to another tool.
fn is_other_output(fault: &Error) -> bool {
    use ErrorKind::{InvalidJson, Mismatch, NoJudgment};
    matches!(fault.kind(), InvalidJson(_) | Mismatch { .. } | NoJudgment)
}

fn check_untyped(text: &str) -> Result<(), Error> {
    let check = |found: Found<_>| {
        found.listed_above.into_iter().chain([found.value]).try_for_each(order::check_untyped)
    };
    object(text).and_then(check).map_err(|kind| Error::new(kind, text))
}

/// With no type to fill, JSON may be as sloppy as `judge-lint audit` lets it be.
fn object(text: &str) -> Result<Found<Json<'_>>, ErrorKind> {
    let json = match locate::answer(text, None)? {
        Some(found) if found.fault.is_none() => return Ok(found),
        Some(broken) => &text[broken.span.start..],
        None => text,
    };
    let cause = serde_json::from_str::<IgnoredAny>(json).err();
    Err(cause.map_or(ErrorKind::NoJudgment, ErrorKind::InvalidJson))
}
