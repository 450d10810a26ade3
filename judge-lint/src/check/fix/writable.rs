//! The files that no fix writes, safe or not.

use std::path::Path;

use crate::check::files::is_generated;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::syntax::ExprKind;

/// Keys that only the record of a past call has beside its prompt.
const OUTCOMES: &[&str] =
    &["response", "completion", "choices", "usage", "recorded_at", "finish_reason"];

pub fn check_file(absolute: &Path, shown: &Path) -> Result<(), String> {
    match absolute.metadata().is_ok_and(|file| file.permissions().readonly()) {
        true => Err(format!("{} is read-only", shown.display())),
        false => Ok(()),
    }
}

pub fn check(doc: Doc) -> Result<(), String> {
    let (file, parsed) = (doc.file, doc.parsed);
    let why = match () {
        () if parsed.is_lossy => "is not valid UTF-8",
        () if parsed.module.error.is_some() => "has a syntax error",
        () if is_generated(parsed.text()) => "is generated, so change what it is made from",
        () if doc.config().excludes(&file.absolute, false) => "is excluded by the config",
        () => return check_file(&file.absolute, &file.path),
    };
    Err(format!("{} {why}", file.path.display()))
}

/// Whether a prompt or a schema in a data file is stored with the answer that it got.
pub fn is_in_record(at: Expr, verdict: &str) -> bool {
    let has_outcome = |map: &Expr| {
        map.entries().iter().any(|entry| {
            let is_answer = !matches!(map.at(entry.value).kind(), ExprKind::Map(..));
            entry
                .name()
                .is_some_and(|key| OUTCOMES.contains(&key) || is_answer && same_name(key, verdict))
        })
    };
    at.doc.file.language.is_data() && at.ancestors().skip(1).any(|outer| has_outcome(&outer))
}
