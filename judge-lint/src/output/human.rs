//! `--format human` and `concise`: text for people, laid out as rustc does it.

use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Results, one_line};
use crate::finding::{Finding, Label};
use crate::rule::Severity;

pub fn write(out: &mut String, results: &Results) {
    out.push_str(&results.table);
    let same_judge = |a: &Finding, b: &Finding| a.group.is_some() && a.group == b.group;
    for findings in results.findings.chunk_by(same_judge) {
        if let [Finding { group: Some(judge), .. }, _, ..] = findings {
            out.push_str(&format!("{} findings for {}:\n", findings.len(), one_line(judge)));
        }
        for finding in findings {
            out.push_str(&Renderer::styled().render(&[group(finding)]));
            out.push('\n');
        }
        out.push('\n');
    }
    out.push_str(&format!("{}\n", results.last_line));
}

pub fn write_concise(out: &mut String, results: &Results) {
    for Finding { place, severity, rule, message, .. } in &results.findings {
        let line = format!("{place}: {}[{}] {message}", severity.name(), rule.name);
        out.push_str(&format!("{}\n", one_line(&line)));
    }
    out.push_str(&format!("{}\n", results.last_line));
}

fn group(finding: &Finding) -> Group<'_> {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(one_line(&finding.message)).id(finding.rule.name);
    let mut group = Group::with_title(title);
    if finding.labels.is_empty() {
        let path = one_line(&finding.place.path.to_string_lossy()).into_owned();
        group = group.element(Origin::path(path).line(finding.place.line));
    }
    let same_file = |a: &Label, b: &Label| Arc::ptr_eq(&a.source, &b.source);
    for (index, labels) in finding.labels.chunk_by(same_file).enumerate() {
        group = group.element(snippet(labels, index == 0));
    }
    for (place, text) in &finding.related {
        let line = format!("{text}: {}:{}", place.path.display(), place.line);
        group = group.element(Level::NOTE.message(one_line(&line).into_owned()));
    }
    group
        .elements(finding.notes.iter().map(|note| Level::NOTE.message(one_line(note))))
        .elements(finding.help.iter().map(|help| Level::HELP.message(one_line(help))))
}

/// Hands over only the lines from the first label to the last, as the renderer reads all it gets.
fn snippet(labels: &[Label], is_first: bool) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let source = &labels[0].source;
    let first = source.line(labels.iter().map(|label| label.span.start).min().unwrap_or(0));
    let last = source.line(labels.iter().map(|label| label.span.end).max().unwrap_or(0));
    let (start, end) = (source.line_range(first).start, source.line_range(last).end);
    let annotations = labels.iter().enumerate().map(|(index, label)| {
        let is_fault = is_first && index == 0;
        let kind = if is_fault { AnnotationKind::Primary } else { AnnotationKind::Context };
        kind.span(label.span.start - start..label.span.end - start).label(one_line(&label.text))
    });
    Snippet::source(&source.text[start..end])
        .path(one_line(&source.path.to_string_lossy()).into_owned())
        .line_start(first)
        .annotations(annotations)
}
