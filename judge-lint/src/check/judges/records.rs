//! Tells a prompt that is in use from the record of one that was sent.

use crate::check::project::{Expr, same_name};
use crate::check::syntax::ExprKind;

/// Keys under which a record keeps what came back.
const OUTCOMES: &[&str] = &[
    "response", "responses", "raw_response", "model_response", "completion", "choices", "usage",
    "prediction", "model_output", "raw_output", "judgment", "judgement", "score", "verdict",
    "reasoning", "recorded_at", "timestamp", "latency", "latency_ms",
];

/// Whether a string of a data file stands beside a reply, a score or the time of a call.
pub fn is_recorded(string: Expr) -> bool {
    let holds_outcome = |map: Expr| {
        map.entries().iter().any(|entry| {
            let value = map.at(entry.value);
            // In a config, the same key may hold a prompt or a schema of its own.
            let is_setting = || {
                value.entry("type").is_some()
                    || string.ancestors().any(|it| it == value) && map.entry("request").is_none()
            };
            entry.name().is_some_and(|key| OUTCOMES.iter().any(|it| same_name(it, key)))
                && !is_setting()
        })
    };
    let mut maps = string.ancestors().filter(|outer| matches!(outer.kind(), ExprKind::Map(..)));
    string.doc.file.language.is_data() && maps.any(holds_outcome)
}
