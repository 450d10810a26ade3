//! The report in a terminal.

use super::summary::{Report, Summary};
use super::tables::{self, Table};
use crate::output::{columns, one_line};

const WIDTH: usize = 100;

pub fn human(report: &Report, conclusion: &str) -> String {
    let mut blocks = vec![wrapped(conclusion), warnings(&report.whole).collect()];
    for (title, summary) in report.parts() {
        let is_whole = title.is_none();
        blocks.extend(title.map(|title| vec![format!("== {title} ==")]));
        blocks.extend(tables::figures(summary).iter().map(table));
        blocks.extend(tables::contrasts(summary).iter().map(table));
        if is_whole {
            blocks.extend(summary.arms.iter().filter_map(tables::confusion).map(|one| table(&one)));
            blocks.push(summary.noise().into_iter().chain(summary.cost()).collect());
        } else {
            blocks.push(warnings(summary).collect());
        }
    }
    let blocks = blocks.into_iter().filter(|block| !block.is_empty());
    blocks.map(|block| lines(block.into_iter())).collect::<Vec<_>>().join("\n")
}

pub fn concise(report: &Report, conclusion: &str) -> String {
    let contrasts = report.parts().into_iter().flat_map(|(title, summary)| {
        let lead = title.map(|title| format!("[{title}] ")).unwrap_or_default();
        let sentences = summary.contrasts.iter().map(|contrast| contrast.sentence());
        sentences.chain(warnings(summary)).map(move |line| format!("{lead}{line}"))
    });
    lines([conclusion.to_owned()].into_iter().chain(contrasts))
}

fn warnings(summary: &Summary) -> impl Iterator<Item = String> {
    summary.warnings.iter().map(|warning| format!("warning: {warning}"))
}

fn wrapped(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| format!("{}\n", one_line(&line))).collect()
}

fn table(table: &Table) -> Vec<String> {
    let rows = columns(&table.rows, 1);
    Some(table.title.clone()).filter(|title| !title.is_empty()).into_iter().chain(rows).collect()
}
