//! `--format json`: one object.

use serde_json::{Map, Value, json};

use super::Results;
use crate::finding::{Finding, Place};

pub fn object(results: &Results) -> Value {
    let mut all = Map::new();
    all.insert("findings".into(), results.findings.iter().map(finding).collect());
    all.extend(results.json.clone());
    all.into()
}

fn finding(finding: &Finding) -> Value {
    let related = finding.other_places().map(|(place, text)| placed(&place, text));
    let mut object = Map::new();
    object.insert("rule".into(), finding.rule.name.into());
    object.insert("severity".into(), finding.severity.name().into());
    object.extend(placed(&finding.place, &finding.message));
    if let Some(tally) = finding.tally {
        object.insert("stage".into(), json!(tally.stage));
        object.insert("count".into(), tally.count.into());
    } else {
        object.insert("fix".into(), json!(finding.fix));
    }
    object.insert("related".into(), related.map(Value::Object).collect());
    object.insert("notes".into(), json!(finding.notes));
    object.insert("help".into(), json!(finding.help));
    object.into()
}

fn placed(place: &Place, message: &str) -> Map<String, Value> {
    Map::from_iter([
        ("path".into(), place.path.to_string_lossy().into()),
        ("line".into(), place.line.into()),
        ("column".into(), place.column.into()),
        ("message".into(), message.into()),
    ])
}
