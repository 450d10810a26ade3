//! A Markdown table for the model to fill in, whose columns are the fields.

use std::ops::Range;

use judge_order::Field;

use super::{Form, Spans, Template, value};

/// Whether a line is the `|---|---|` under a table's header.
pub fn is_rule(line: &str) -> bool {
    line.contains("--") && line.contains('|') && line.chars().all(|c| "|-: \t\r".contains(c))
}

/// Each table that has no rows, or a gap in every row. A full one is a rubric or an input.
pub fn forms(text: &str) -> impl Iterator<Item = Template> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), "|\n")
        .map(|at| at + 2)
        .chain(memchr::memmem::find_iter(text.as_bytes(), "|\r\n").map(|at| at + 3));
    starts.filter_map(|start| form(text, start))
}

/// `rule` is where the line under the header would start.
fn form(text: &str, rule: usize) -> Option<Template> {
    let mut below = text[rule..].lines();
    below.next().filter(|line| is_rule(line))?;
    let rows: Vec<_> = below.take_while(|line| line.contains('|')).collect();
    let has_gap = |row: &&str| cells(row).any(|cell| is_gap(&row[cell]));
    let is_given = |row: &&str| cells(row).any(|cell| value::is_interpolation(&row[cell]));
    if !rows.iter().all(has_gap) || rows.iter().any(is_given) {
        return None;
    }
    let start = text[..rule - 1].rfind('\n').map_or(0, |newline| newline + 1);
    let (header, row) = (&text[start..rule], rows.first().copied().unwrap_or_default());
    let mut values = cells(row).map(|cell| &row[cell]);
    let field = |cell: Range<usize>| {
        // `Score (1-5)`
        let name = header[cell.clone()].split(['(', '（']).next().unwrap_or_default();
        let name = name.trim_end_matches([' ', '*']);
        let key = start + cell.start..start + cell.start + name.len();
        let member = key.start..start + cell.end;
        let shown = [&text[key.end..member.end], values.next().unwrap_or_default()];
        let kind =
            value::kind(shown.into_iter().find(|it| value::is_placeholder(it)).unwrap_or(""));
        Field::with_data(name, kind, Spans::new(key, member))
    };
    Some(Template {
        form: Form::Labels,
        span: start..rule,
        fields: cells(header).map(field).collect(),
    })
}

fn is_gap(cell: &str) -> bool {
    cell.chars().all(|c| "._…".contains(c)) || value::is_placeholder(cell)
}

/// Where each cell of a row stands in it, without spaces or bold marks.
fn cells(row: &str) -> impl Iterator<Item = Range<usize>> {
    let bars: Vec<_> = row.match_indices('|').map(|(at, _)| at).collect();
    (1..bars.len()).map(move |index| {
        let cell = row[bars[index - 1] + 1..bars[index]].trim_end_matches([' ', '*']);
        let end = bars[index - 1] + 1 + cell.len();
        end - cell.trim_start_matches([' ', '*']).len()..end
    })
}
