//! `--format human` and `concise`: text for people, laid out as rustc does it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use rayon::prelude::*;

use super::quote::quotes;
use super::{Results, one_line};
use crate::finding::{Finding, Place};
use crate::rule::Severity;

pub fn render(results: &Results) -> String {
    let mut out = results.table.clone();
    let same_judge = |a: &Finding, b: &Finding| a.group.is_some() && a.group == b.group;
    out.par_extend(results.findings.par_chunk_by(same_judge).map(render_judge));
    out + &results.closing_lines()
}

fn render_judge(findings: &[Finding]) -> String {
    let mut out = String::new();
    if let [Finding { group: Some(judge), .. }, _, ..] = findings {
        out.push_str(&format!("{} findings for {}:\n", findings.len(), one_line(judge)));
    }
    for finding in findings {
        let rendered = Renderer::styled().render(&[group(finding)]);
        // The renderer gives a quote that has no path of its own an empty heading.
        let is_empty_heading =
            |line: &str| line.contains(":::") && strip_str(line).to_string().trim() == ":::";
        out.extend(
            rendered.lines().filter(|line| !is_empty_heading(line)).flat_map(|line| [line, "\n"]),
        );
    }
    out + "\n"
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
    let shown = |place: &Place| one_line(&place.path.to_string_lossy()).into_owned();
    let origin = |place: &Place| Origin::path(shown(place)).line(place.line);
    if finding.labels.is_empty() {
        group = group.element(origin(&finding.place));
    }
    for (index, quote) in quotes(&finding.labels).enumerate() {
        let place = quote.labels[0].0.place();
        let annotations = quote.labels.into_iter().enumerate().map(|(nth, (label, span))| {
            let is_fault = index == 0 && nth == 0;
            let kind = if is_fault { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(span).label(one_line(&label.text))
        });
        let snippet =
            Snippet::source(quote.text).line_start(quote.first_line).annotations(annotations);
        group = match quote.is_cut {
            true => group.element(origin(&place).char_column(place.column)).element(snippet),
            false => group.element(snippet.path(shown(&place))),
        };
    }
    let related = finding
        .related
        .iter()
        .map(|(place, text)| format!("{text}: {}:{}", shown(place), place.line));
    let notes = related.chain(finding.notes.iter().cloned());
    group
        .elements(notes.map(|note| Level::NOTE.message(one_line(&note).into_owned())))
        .elements(finding.help.iter().map(|help| Level::HELP.message(one_line(help))))
}
