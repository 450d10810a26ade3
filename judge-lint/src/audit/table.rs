//! The overview: one row for each judge and model, with its order at every stage.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::assess::Standing;
use super::judgment::{Judgment, Layout};
use super::search::hash;
use crate::output::{columns, counted, shortened};

const MAX_ROWS: usize = 1000;
const MAX_ROWS_SHOWN: usize = 20;
const MAX_ORDERS: usize = 16;
const MAX_CELL_BYTES: usize = 36;
const HEADER: [&str; 8] = [
    "judge", "model", "declared", "sent", "emitted", "reasoning-first", "verdict-first", "unknown",
];
const FIRST_COUNT_COLUMN: usize = 5;

#[derive(Clone)]
pub struct Judge {
    /// Two requests that share a name and differ in order are two judges.
    row: u64,
    name: String,
    model: Option<String>,
    declared: Option<String>,
    sent: Option<String>,
    emitted: Option<String>,
}

#[derive(Default)]
pub struct Table {
    rows: FxHashMap<u64, Row>,
}

struct Row {
    judge: Judge,
    standings: [u64; 3],
    emitted: Vec<(String, u64)>,
}

impl Judge {
    pub fn new(judgment: Judgment, model: Option<&str>) -> Self {
        let kept = |text: &str| shortened(text, 400).into_owned();
        let order = |stage: Option<Layout>| stage.map(|stage| kept(&stage.order));
        let (declared, sent) = (order(judgment.declared), order(judgment.sent));
        Judge {
            row: hash((&judgment.judge, model, &declared, &sent)),
            name: kept(&judgment.judge),
            model: model.map(kept),
            declared,
            sent,
            emitted: order(judgment.emitted),
        }
    }
}

impl Table {
    pub fn count(&mut self, judge: &Judge, standing: Standing) {
        if self.rows.len() >= MAX_ROWS && !self.rows.contains_key(&judge.row) {
            return;
        }
        let new = || Row { judge: judge.clone(), standings: [0; 3], emitted: Vec::new() };
        let row = self.rows.entry(judge.row).or_insert_with(new);
        row.standings[standing as usize] += 1;
        let Some(emitted) = &judge.emitted else { return };
        match row.emitted.iter().position(|(order, _)| order == emitted) {
            Some(at) => row.emitted[at].1 += 1,
            None if row.emitted.len() < MAX_ORDERS => row.emitted.push((emitted.clone(), 1)),
            None => {}
        }
    }

    /// The judges with the most cold verdicts come first.
    fn sorted(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.rows.values().collect();
        rows.sort_by_key(|Row { judge, standings, .. }| {
            let cold = std::cmp::Reverse(standings[Standing::VerdictFirst as usize]);
            (cold, &judge.name, &judge.model, &judge.sent, &judge.declared)
        });
        rows
    }

    pub fn to_json(&self) -> Value {
        let row = |Row { judge, standings: [warm, cold, unknown], emitted }: &Row| {
            let emitted: Vec<_> = emitted
                .iter()
                .map(|(order, count)| json!({"order": order, "count": count}))
                .collect();
            json!({
                "name": judge.name, "model": judge.model, "declared": judge.declared, "sent": judge.sent,
                "emitted": emitted, "reasoning_first": warm, "verdict_first": cold, "order_unknown": unknown,
            })
        };
        self.sorted().into_iter().map(row).collect()
    }

    pub fn render(&self, shows_all: bool) -> String {
        let rows = self.sorted();
        if rows.is_empty() {
            return String::new();
        }
        let shown = if shows_all { rows.len() } else { rows.len().min(MAX_ROWS_SHOWN) };
        let lines: Vec<_> = [HEADER.map(String::from)]
            .into_iter()
            .chain(rows[..shown].iter().map(|row| row.cells()))
            .collect();
        let mut text = columns(&lines, FIRST_COUNT_COLUMN).join("\n") + "\n";
        if shown < rows.len() {
            text.push_str(&format!(
                "and {}; --all lists them\n",
                counted(rows.len() - shown, "more judge")
            ));
        }
        text + "\n"
    }
}

impl Row {
    fn cells(&self) -> [String; 8] {
        let cell = |text: Option<&String>| match text.filter(|text| !text.is_empty()) {
            Some(text) => shortened(text, MAX_CELL_BYTES).into_owned(),
            None => "-".into(),
        };
        let commonest = self.emitted.iter().rev().max_by_key(|(_, count)| count);
        let mut emitted = cell(commonest.map(|(order, _)| order));
        if self.emitted.len() > 1 {
            emitted.push_str(&format!(" (+{})", self.emitted.len() - 1));
        }
        let (judge, [warm, cold, unknown]) =
            (&self.judge, self.standings.map(|count| count.to_string()));
        let known =
            [Some(&judge.name), judge.model.as_ref(), judge.declared.as_ref(), judge.sent.as_ref()];
        let [name, model, declared, sent] = known.map(cell);
        [name, model, declared, sent, emitted, warm, cold, unknown]
    }
}
