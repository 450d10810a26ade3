//! Writes the comment that allows a finding, in the syntax of its file.

use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{ALLOW_MARK, ExprKind};
use crate::finding::Finding;

/// How a comment opens and closes, by a template's extension. Plain text has no comments.
const TEMPLATES: &[(&[&str], &str, &str)] = &[
    (&["j2", "jinja", "jinja2", "prompty"], "{#", "-#}"),
    (&["hbs", "handlebars", "mustache", "prompt"], "{{!", "}}"),
    (&["md", "mdc", "xml", "poml"], "<!--", "-->"),
];

/// The file's text with the comment, for each place where that may stand, the best first.
pub fn texts_that_allow(doc: Doc, finding: &Finding) -> Vec<String> {
    let Some(label) = finding.labels.first() else { return Vec::new() };
    let (text, at) = (&*doc.parsed.source.text, label.span.start);
    let words = format!("{ALLOW_MARK} allow({})", finding.rule.name);
    match doc.file.language {
        _ if doc.file.has_extension("ipynb") => Vec::new(),
        _ if doc.file.has_extension("json") => in_json(doc, at, &words).into_iter().collect(),
        Language::Text => in_template(doc, &words).into_iter().collect(),
        language => {
            let comment = format!("{} {words}", language.profile().comments.line_opener());
            // Above a tag, as in JSX or at `<?php`, the comment would be part of a page.
            let is_code = |start: &usize| !text[*start..].trim_start().starts_with('<');
            lines_in_code(doc, at).filter(is_code).map(|it| above(text, it, &comment)).collect()
        }
    }
}

/// The start of the line of the class around a field, then of the nearest line that is in no string.
fn lines_in_code(doc: Doc, at: usize) -> impl Iterator<Item = usize> {
    let text = doc.parsed.text();
    let is_string = |it: &Expr| matches!(it.kind(), ExprKind::Text(_) | ExprKind::Concat(_));
    let string_around = |at| around(doc, at).filter(is_string).map(|it| it.span().start).min();
    let class = around(doc, at).filter(|it| it.class().is_some()).map(|it| it.span().start).max();
    let class = class.filter(|_| string_around(at).is_none());

    let mut line = line_start(text, string_around(at).unwrap_or(at));
    while let Some(start) = string_around(line).filter(|start| *start < line) {
        line = line_start(text, start);
    }
    // A string in YAML may start on the line below its key.
    let key = line.checked_sub(1).filter(|_| doc.file.language == Language::Yaml);
    let class = class.map(|start| line_start(text, start));
    class.into_iter().chain([line]).chain(key.map(|end| line_start(text, end)))
}

/// JSON has no comments, but a schema may have a `$comment` beside its `properties`.
fn in_json(doc: Doc, at: usize, words: &str) -> Option<String> {
    let text = doc.parsed.text();
    let schemas = around(doc, at).filter_map(|map| Some((map, map.entry("properties")?)));
    let holding = schemas.filter(|(_, properties)| properties.span.contains(&at));
    let is_schema =
        |(map, _): &(Expr, _)| map.entry("type").is_some() || map.key() != Some("properties");
    let (schema, properties) = holding.filter(is_schema).min_by_key(|(map, _)| map.span().start)?;
    let (start, member) = (properties.span.start, format!(r#""$comment": "{words}","#));
    let line = line_start(text, start);
    schema.entry("$comment").is_none().then(|| match text[line..start].trim() {
        "" => above(text, line, &member),
        _ => format!("{}{member} {}", &text[..start], &text[start..]),
    })
}

fn in_template(doc: Doc, words: &str) -> Option<String> {
    let is_own = |extensions: &[&str]| extensions.iter().any(|it| doc.file.has_extension(it));
    let (_, open, close) = TEMPLATES.iter().find(|(extensions, ..)| is_own(extensions))?;
    let (text, comment) = (doc.parsed.text(), format!("{open} {words} {close}"));
    let end = line_end(text);
    // Front matter and XML's declaration must stay first.
    Some(match text.starts_with("---") || text.starts_with("<?") {
        true => format!("{text}{}{comment}{end}", if text.ends_with('\n') { "" } else { end }),
        false => format!("{comment}{end}{text}"),
    })
}

fn around(doc: Doc<'_>, at: usize) -> impl Iterator<Item = Expr<'_>> {
    doc.exprs().filter(move |expr| expr.span().contains(&at))
}

/// Puts a line above the one that starts here, indented as that is.
fn above(text: &str, start: usize, line: &str) -> String {
    let (before, after) = text.split_at(start);
    let indent = &after[..after.len() - after.trim_start_matches([' ', '\t']).len()];
    format!("{before}{indent}{line}{}{after}", line_end(text))
}

fn line_start(text: &str, at: usize) -> usize {
    text.as_bytes()[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
