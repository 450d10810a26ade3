//! The report as GitHub-flavoured Markdown, for a pull request: the answer, then the rest folded.

use super::summary::{Report, Summary};
use super::tables::{self, Table};
use crate::output::one_line;

pub fn report(report: &Report, conclusion: &str) -> String {
    let whole = &report.whole;
    let mut blocks = vec!["### judge-lint report".to_owned(), escaped(conclusion)];
    blocks.extend(warnings(whole));
    blocks.extend(tables::contrasts(whole).iter().map(table));
    blocks.extend(whole.cost());
    blocks.push("<details><summary>All figures</summary>".into());
    blocks.extend(tables::figures(whole).iter().map(table));
    blocks.extend(whole.arms.iter().filter_map(tables::confusion).map(|one| table(&one)));
    blocks.extend(whole.noise().iter().map(|line| escaped(line)));
    for (title, group) in report.parts() {
        let Some(title) = title else { continue };
        blocks.push(format!("#### {}", escaped(&title)));
        blocks.extend(warnings(group));
        blocks.extend(tables::figures(group).iter().chain(&tables::contrasts(group)).map(table));
    }
    blocks.push("</details>\n".into());
    blocks.join("\n\n")
}

fn warnings(summary: &Summary) -> impl Iterator<Item = String> {
    summary.warnings.iter().map(|warning| format!("> **Warning:** {}", escaped(warning)))
}

fn table(table: &Table) -> String {
    let row = |cells: &Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| escaped(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<_> = table.rows.iter().map(row).collect();
    lines.insert(1, format!("|:--|{}", "--:|".repeat(table.rows[0].len() - 1)));
    if !table.title.is_empty() {
        lines.insert(0, format!("**{}**\n", escaped(&table.title)));
    }
    lines.join("\n")
}

/// Keeps users' text as text: no markup, and no `@name` or `#12` that GitHub would act on.
fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for character in one_line(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '|' | '&' | '$' => {
                shown.extend(['\\', character]);
            }
            // A backslash does not stop these, but a zero-width space after them does.
            '@' | '#' => shown += &format!("{character}&#8203;"),
            _ => shown.push(character),
        }
    }
    shown
}
