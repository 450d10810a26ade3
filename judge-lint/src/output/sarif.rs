//! `--format sarif`: SARIF 2.1.0, for code scanning.

use data_encoding::HEXLOWER;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Results, one_line};
use crate::finding::{Finding, Place};
use crate::location::{Repository, slashed};
use crate::rule::{Rule, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(results: &Results) -> Value {
    let mut rules: Vec<_> = results.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.name);
    rules.dedup_by_key(|rule| rule.name);
    let mut writer = Writer { repository: Repository::current(), seen: FxHashMap::default() };
    let findings = results.findings.iter().map(|finding| writer.result(finding, &rules));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "judge-lint",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(descriptor).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": findings.collect::<Vec<_>>(),
            "properties": {"summary": results.json.get("summary")},
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.doc.split("\n\n").next()},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {
            "enabled": rule.default != Severity::Off,
            "level": rule.default.max(Severity::Warning).name(),
        },
    })
}

struct Writer {
    repository: Repository,
    /// How many findings have had each digest.
    seen: FxHashMap<String, usize>,
}

impl Writer {
    fn result(&mut self, finding: &Finding, rules: &[&Rule]) -> Value {
        let related = finding.other_places().enumerate().map(|(id, (place, text))| {
            json!({"id": id, "physicalLocation": self.location(&place), "message": message([text.to_owned()])})
        });
        let related: Vec<_> = related.collect();
        let mut result = json!({
            "ruleId": finding.rule.name,
            "ruleIndex": rules.iter().position(|rule| rule.name == finding.rule.name),
            "level": finding.severity.name(),
            "message": message([finding.message.clone()].into_iter().chain(finding.advice())),
            "locations": [{"physicalLocation": self.location(&finding.place)}],
            "relatedLocations": related,
            "partialFingerprints": {"judgeLint/v1": self.fingerprint(finding)},
        });
        if let Some(tally) = finding.tally {
            result["occurrenceCount"] = tally.count.into();
            result["properties"] = json!({"stage": tally.stage});
        }
        result
    }

    fn location(&self, place: &Place) -> Value {
        json!({
            "artifactLocation": {"uri": self.uri(place)},
            "region": {"startLine": place.line.max(1), "startColumn": place.column},
        })
    }

    fn uri(&self, place: &Place) -> String {
        let path = self.repository.path(&place.path);
        let escaped = utf8_percent_encode(&slashed(&path), ESCAPED_IN_PATH).to_string();
        match path.is_absolute() {
            true => format!("file:///{}", escaped.trim_start_matches('/')),
            false => escaped,
        }
    }

    /// Holds no line number, so that an alert outlives edits above it.
    fn fingerprint(&mut self, finding: &Finding) -> String {
        let parts = [finding.rule.name, &self.uri(&finding.place), &finding.subject].join("\0");
        let digest = HEXLOWER.encode(&Sha256::digest(parts)[..16]);
        let count = self.seen.entry(digest.clone()).or_default();
        *count += 1;
        format!("{digest}:{count}")
    }
}

/// Even in SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link.
fn message(lines: impl IntoIterator<Item = String>) -> Value {
    let lines: Vec<_> = lines.into_iter().map(|line| one_line(&line).into_owned()).collect();
    json!({"text": lines.join("\n").replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}
