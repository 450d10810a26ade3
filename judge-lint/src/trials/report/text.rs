//! The report in a terminal.

use super::summary::{Report, Summary};
use super::tables::{self, Table};
use crate::output::{columns, one_line};

pub fn human(report: &Report) -> String {
    let mut blocks: Vec<Vec<String>> = Vec::new();
    for (title, summary) in report.parts() {
        let is_whole = title.is_none();
        blocks.extend(title.map(|title| vec![format!("== {title} ==")]));
        blocks.extend(tables::figures(summary).iter().map(table));
        if is_whole {
            blocks.extend(summary.arms.iter().filter_map(tables::confusion).map(|one| table(&one)));
        }
        blocks.push(summary.contrasts.iter().map(|contrast| contrast.sentence()).collect());
        if is_whole {
            blocks.push(summary.noise());
        }
        blocks.push(warnings(summary).collect());
    }
    let blocks = blocks.into_iter().filter(|block| !block.is_empty());
    blocks.map(|block| lines(block.into_iter())).collect::<Vec<_>>().join("\n")
}

pub fn concise(report: &Report) -> String {
    lines(report.parts().into_iter().flat_map(|(title, summary)| {
        let lead = title.map(|title| format!("[{title}] ")).unwrap_or_default();
        let sentences = summary.contrasts.iter().map(|contrast| contrast.sentence());
        sentences.chain(warnings(summary)).map(move |line| format!("{lead}{line}"))
    }))
}

fn warnings(summary: &Summary) -> impl Iterator<Item = String> {
    summary.warnings.iter().map(|warning| format!("warning: {warning}"))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| format!("{}\n", one_line(&line))).collect()
}

fn table(table: &Table) -> Vec<String> {
    let rows = columns(&table.rows, 1);
    Some(table.title.clone()).filter(|title| !title.is_empty()).into_iter().chain(rows).collect()
}
