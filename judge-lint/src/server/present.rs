//! Findings and their remedies, in the protocol's terms.

use std::path::Path;

use serde_json::{Map, Value, json};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag};

use super::documents::{Document, Documents};
use super::position::{Lines, Position, Range};
use crate::check::{FileChange, Remedy, RemedyKind};

use crate::finding::{Finding, Label, Place};
use crate::location;
use crate::output::one_line;
use crate::rule::{Rule, Severity};

pub const QUICK_FIX: &str = "quickfix";

/// What is underlined.
pub fn range(finding: &Finding, document: &Document) -> Range {
    match finding.labels.first() {
        Some(label) => range_of(label, Some(document)),
        None => whole_line(&finding.place),
    }
}

fn range_of(label: &Label, document: Option<&Document>) -> Range {
    in_buffer(Lines::new(&label.source.text).range(&label.span), document)
}

fn in_buffer(mut range: Range, document: Option<&Document>) -> Range {
    for end in [&mut range.start, &mut range.end] {
        end.character += usize::from(end.line == 0 && document.is_some_and(Document::has_bom));
    }
    range
}

fn whole_line(place: &Place) -> Range {
    let start_of = |line| Position { line, character: 0 };
    Range { start: start_of(place.line - 1), end: start_of(place.line) }
}

pub fn diagnostic(finding: &Finding, document: &Document, documents: &Documents) -> Value {
    let related = |path: &Path, range: &dyn Fn(Option<&Document>) -> Range, message: &str| {
        let (uri, open) = documents.find(&location::absolute(path));
        json!({"location": {"uri": uri, "range": range(open)}, "message": message})
    };
    let labels = finding.labels.iter().skip(1);
    let labels = labels.map(|it| related(&it.source.path, &|open| range_of(it, open), &it.text));
    let places = finding.related.iter();
    let places = places.map(|(place, text)| related(&place.path, &|_| whole_line(place), text));
    json!({
        "range": range(finding, document),
        "severity": if finding.severity == Severity::Error { 1 } else { 2 },
        "code": finding.rule.name,
        "source": "judge-lint",
        "message": finding.message,
        "relatedInformation": labels.chain(places).collect::<Value>(),
    })
}

pub fn hover(finding: &Finding, document: &Document) -> Value {
    let Rule { name, summary, doc, .. } = finding.rule;
    // The advice quotes the user's text, which must not be read as Markdown.
    let advice: String = finding.advice().map(|line| format!("{}\n", one_line(&line))).collect();
    let advice = if advice.is_empty() { advice } else { format!("```text\n{advice}```\n\n") };
    let text = format!("**{name}**: {summary}\n\n{advice}{}", doc.trim());
    json!({"contents": {"kind": "markdown", "value": text}, "range": range(finding, document)})
}

/// With `is_versioned`, the editor refuses the edit if a buffer has changed in the meantime.
pub fn action(
    remedy: &Remedy,
    diagnostic: &Value,
    documents: &Documents,
    is_versioned: bool,
) -> Value {
    let (mut plain, mut versioned) = (Map::new(), Vec::new());
    for change in &remedy.changes {
        let (uri, open) = documents.find(&change.path);
        let (edits, version) = (edits(change, open), open.and_then(|open| open.version));
        versioned.push(json!({"textDocument": {"uri": uri, "version": version}, "edits": edits}));
        plain.insert(uri, edits);
    }
    let edit = if is_versioned {
        json!({"documentChanges": versioned})
    } else {
        json!({"changes": plain})
    };
    json!({
        "title": title(remedy),
        "kind": QUICK_FIX,
        "diagnostics": [diagnostic],
        "isPreferred": matches!(remedy.kind, RemedyKind::SafeFix),
        "edit": edit,
    })
}

fn title(Remedy { rule, kind, changes }: &Remedy) -> String {
    let files = if changes.len() > 1 { format!(" in {} files", changes.len()) } else { "".into() };
    match kind {
        RemedyKind::SafeFix => format!("Fix {rule}{files}"),
        RemedyKind::UnsafeFix(why) => format!("Fix {rule}{files} (unsafe: {})", one_line(why)),
        RemedyKind::AllowComment => format!("Add a comment to allow {rule} here"),
    }
}

/// Only the lines that differ, so that the cursor and folds stay where they are.
fn edits(FileChange { old, new, .. }: &FileChange, document: Option<&Document>) -> Value {
    let lines = Lines::new(old);
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let offset = |line: usize| old[..line].iter().map(|line| line.len()).sum();
    // `TextDiff` is generic, and would compile every other algorithm into this crate too.
    let mut steps = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut steps, &old, 0..old.len(), &new, 0..new.len());
    let edit = |step: DiffOp| {
        let span = offset(step.old_range().start)..offset(step.old_range().end);
        let range = in_buffer(lines.range(&span), document);
        json!({"range": range, "newText": new[step.new_range()].concat()})
    };
    let steps = steps.into_inner().into_ops().into_iter();
    steps.filter(|step| step.tag() != DiffTag::Equal).map(edit).collect()
}
