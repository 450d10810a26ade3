//! A summary's figures as tables of text, for the terminal, Markdown and the page alike.

use std::collections::BTreeSet;

use serde::Serialize;

use super::contrast::Contrast;
use super::figures::Figures;
use super::metric::{METRICS, Unit};
use super::summary::Summary;
use crate::output::excerpt;
use crate::trials::run_file::Failure;

/// A larger confusion matrix is left to the JSON.
const MAX_CLASSES: usize = 12;

/// The first row is the header, and the first column names the rows.
#[derive(Serialize)]
pub struct Table {
    pub title: String,
    pub rows: Vec<Vec<String>>,
}

/// Builds a table with a column for each arm.
struct ByArm<'a> {
    arms: &'a [Figures<'a>],
    rows: Vec<Vec<String>>,
}

impl<'a> ByArm<'a> {
    fn new(arms: &'a [Figures<'a>]) -> Self {
        let mut table = ByArm { arms, rows: Vec::new() };
        table.row("", |figures| Some(excerpt(&figures.arm.name, 60)));
        table
    }

    /// A row that applies to no arm is left out.
    fn row(&mut self, title: &str, cell: impl Fn(&Figures) -> Option<String>) {
        let cells: Vec<_> = self.arms.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".into()));
            self.rows.push([title.to_owned()].into_iter().chain(cells).collect());
        }
    }

    /// What all arms share, the conclusion names.
    fn row_if_unlike(&mut self, title: &str, cell: impl Fn(&Figures) -> Option<String>) {
        if self.arms.iter().any(|figures| cell(figures) != cell(&self.arms[0])) {
            self.row(title, cell);
        }
    }

    fn metrics(&mut self, model_labelled: bool) {
        for (at, metric) in METRICS.iter().enumerate() {
            if metric.is_model_labelled() == model_labelled {
                self.row(metric.title, |figures| Some(metric.unit.show(figures.metrics[at].1?)));
            }
        }
    }
}

pub fn figures(summary: &Summary) -> Vec<Table> {
    let mut table = ByArm::new(&summary.arms);
    table.row_if_unlike("judge", |figures| Some(excerpt(figures.arm.judge.as_ref()?, 60)));
    table.row_if_unlike("model", |figures| Some(excerpt(figures.arm.model.as_ref()?, 60)));
    table.row("items", |figures| Some(figures.items.to_string()));
    table.row("judgments", |figures| Some(figures.judgments.to_string()));
    table.row("failed", |figures| Some(figures.failed().to_string()));
    for failure in Failure::ALL {
        let count = |figures: &Figures| figures.failures.get(&failure).map(usize::to_string);
        table.row(&format!("  {}", failure.title()), |figures| {
            count(figures).filter(|_| figures.arm.is_run)
        });
    }
    table.metrics(false);
    table.row("input tokens in all", |figures| Some(figures.tokens.input?.to_string()));
    table.row("output tokens in all", |figures| Some(figures.tokens.output?.to_string()));
    table.row("rank correlation", |figures| Some(Unit::Number.show(figures.rank_correlation?)));
    table.row("median latency", |figures| Some(format!("{:.0} ms", figures.median_latency_ms?)));
    table.row("95th percentile latency", |figures| {
        Some(format!("{:.0} ms", figures.p95_latency_ms?))
    });
    [Table { title: String::new(), rows: table.rows }].into_iter().chain(review(summary)).collect()
}

fn review(summary: &Summary) -> Option<Table> {
    let reviewed = summary.arms.iter().filter(|figures| figures.reviewed > 0);
    let reviewers: BTreeSet<_> =
        reviewed.filter_map(|figures| figures.arm.reviewer.as_deref()).collect();
    reviewers.first()?;
    let mut table = ByArm::new(&summary.arms);
    table.row("rationales reviewed", |figures| Some(figures.reviewed.to_string()));
    table.metrics(true);
    let title = format!("Rationales, model-labelled by {}", Vec::from_iter(reviewers).join(", "));
    Some(Table { title, rows: table.rows })
}

/// The contrasts of each pair of arms, under a title.
pub fn by_pair<'a, 'b>(
    summary: &'b Summary<'a>,
) -> impl Iterator<Item = (String, &'b [Contrast<'a>])> {
    let arms = |contrast: &Contrast<'a>| [contrast.arm, contrast.baseline];
    let pairs = summary.contrasts.chunk_by(move |one, next| arms(one) == arms(next));
    pairs.map(move |own| (arms(&own[0]).map(|name| excerpt(name, 60)).join(" against "), own))
}

pub fn contrasts(summary: &Summary) -> Vec<Table> {
    let table = |(title, own): (String, &[Contrast])| {
        let rows = [CONTRAST_COLUMNS.map(String::from)].into_iter().chain(own.iter().map(contrast));
        Table { title, rows: rows.map(Vec::from).collect() }
    };
    by_pair(summary).map(table).collect()
}

pub const CONTRAST_COLUMNS: [&str; 6] =
    ["", "finding", "difference", "95% interval", "least detectable", "items"];

pub fn contrast(contrast: &Contrast) -> [String; 6] {
    let least = contrast.least_detectable().map(|least| contrast.metric.unit.show_size(least));
    [
        contrast.metric.full_title(),
        contrast.finding_in_words().into(),
        contrast.shown_difference(),
        contrast.shown_interval(),
        least.unwrap_or_else(|| "-".into()),
        contrast.items.to_string(),
    ]
}

pub fn confusion(figures: &Figures) -> Option<Table> {
    let confusion = figures.confusion.as_ref()?;
    let said = confusion.values().flat_map(|row| row.keys());
    let classes: BTreeSet<_> = said.chain(confusion.keys()).copied().collect();
    if classes.len() > MAX_CLASSES {
        return None;
    }
    let mut classes = Vec::from_iter(classes);
    // Scores by size, so that 10 follows 9; the sort is stable, so words stay in order.
    let size = |class: &str| super::classes::number(class).unwrap_or(f64::MAX);
    classes.sort_by(|one, other| size(one).total_cmp(&size(other)));
    let header = classes.iter().map(|class| format!("said {}", excerpt(class, 24)));
    let mut rows = vec![[String::new()].into_iter().chain(header).collect()];
    for (label, counts) in classes.iter().filter_map(|label| confusion.get_key_value(label)) {
        let cells = classes.iter().map(|class| counts.get(class).unwrap_or(&0).to_string());
        rows.push([format!("label {}", excerpt(label, 24))].into_iter().chain(cells).collect());
    }
    Some(Table { title: format!("Confusion matrix of {}", figures.arm.name), rows })
}
