//! `--format human` and `concise`: text for people, laid out as rustc does it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::quote::quotes;
use super::{Results, one_line};
use crate::finding::{Finding, Place};
use crate::rule::Severity;

pub fn render(results: &Results) -> String {
    let mut out = results.table.clone();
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
    out + &results.closing_lines()
}

pub fn render_concise(results: &Results) -> String {
    let line = |Finding { place, severity, rule, message, .. }: &Finding| {
        let line = format!("{place}: {}[{}] {message}", severity.name(), rule.name);
        format!("{}\n", one_line(&line))
    };
    results.findings.iter().map(line).collect::<String>() + &results.closing_lines()
}

fn group(finding: &Finding) -> Group<'_> {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(one_line(&finding.message)).id(finding.rule.name);
    let mut group = Group::with_title(title);
    let shown = |path: &std::path::Path| one_line(&path.to_string_lossy()).into_owned();
    let origin = Origin::path(shown(&finding.place.path)).line(finding.place.line);
    if finding.labels.is_empty() {
        group = group.element(origin.clone());
    }
    let mut unquoted = Vec::new();
    for (index, quote) in quotes(&finding.labels).enumerate() {
        let Some(text) = quote.text() else {
            if index == 0 {
                group = group.element(origin.clone().char_column(finding.place.column));
            }
            unquoted.extend(
                quote.labels.iter().map(|label| format!("{}: {}", label.text, label.place())),
            );
            continue;
        };
        let annotations = quote.labels.iter().enumerate().map(|(nth, label)| {
            let is_fault = index == 0 && nth == 0;
            let kind = if is_fault { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(quote.span(label)).label(one_line(&label.text))
        });
        let snippet = Snippet::source(text).path(shown(&quote.labels[0].source.path));
        group = group.element(snippet.line_start(quote.first_line()).annotations(annotations));
    }
    let related = finding
        .related
        .iter()
        .map(|(Place { path, line, .. }, text)| format!("{text}: {}:{line}", path.display()));
    let notes = unquoted.into_iter().chain(related).chain(finding.notes.iter().cloned());
    group
        .elements(notes.map(|note| Level::NOTE.message(one_line(&note).into_owned())))
        .elements(finding.help.iter().map(|help| Level::HELP.message(one_line(help))))
}
