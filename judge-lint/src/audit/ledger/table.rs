//! The overview: one row for each judge and model, with its order at every stage.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::audit::assess::{JudgedOrder, ReplayFrom};
use crate::audit::judgment::{FieldOrder, JudgeName, Judgment};
use crate::output::{columns, counted, shortened};

const MAX_ROWS: usize = 1000;
const MAX_ROWS_SHOWN: usize = 20;
const MAX_ORDERS: usize = 16;
const MAX_KEPT_BYTES: usize = 400;
const MAX_CELL_BYTES: usize = 36;
const HEADER: [&str; 8] = [
    "judge", "model", "declared", "sent", "emitted", "reasoning-first", "verdict-first", "unknown",
];
const FIRST_COUNT_COLUMN: usize = 5;

#[derive(Default)]
pub struct Table {
    rows: FxHashMap<u64, Row>,
}

pub struct Row {
    name: JudgeName,
    pub recorded_as: JudgeName,
    model: Option<String>,
    declared: Option<String>,
    sent: Option<String>,
    /// False for a row of requests that were judged as sent.
    has_replies: bool,
    emitted: Vec<(String, u64)>,
    /// By [`JudgedOrder`].
    orders: [u64; 3],
    /// The first input that holds a cold call of this judge with its request.
    pub replay_from: Option<(usize, ReplayFrom)>,
}

impl Table {
    /// None once the table is full.
    pub fn count(
        &mut self,
        key: u64,
        judgment: &Judgment,
        model: Option<&str>,
        order: JudgedOrder,
    ) -> Option<&mut Row> {
        if self.rows.len() >= MAX_ROWS && !self.rows.contains_key(&key) {
            return None;
        }
        let row = self.rows.entry(key).or_insert_with(|| Row::new(judgment, model));
        row.orders[order as usize] += 1;
        if let Some(FieldOrder { order, .. }) = &judgment.emitted {
            let order = shortened(order, MAX_KEPT_BYTES);
            match row.emitted.iter().position(|(known, _)| *known == order) {
                Some(at) => row.emitted[at].1 += 1,
                None if row.emitted.len() < MAX_ORDERS => row.emitted.push((order.into_owned(), 1)),
                None => {}
            }
        }
        Some(row)
    }

    /// Each row with its judge's name. Those with the most cold verdicts come first.
    pub fn named_rows(&self) -> Vec<(String, &Row)> {
        let mut rows: Vec<_> = self.rows.values().collect();
        rows.sort_by_key(|row| {
            let cold = std::cmp::Reverse(row.orders[JudgedOrder::VerdictFirst as usize]);
            (
                cold, &row.name, &row.model, &row.sent, &row.declared, &row.recorded_as,
                !row.has_replies,
            )
        });
        let names = || self.rows.values().map(|row| &row.name);
        rows.into_iter().map(|row| (row.name.among(names()), row)).collect()
    }

    pub fn to_json(&self) -> Value {
        self.named_rows().into_iter().map(|(name, row)| row.to_json(&name)).collect()
    }

    pub fn render(&self, shows_all: bool) -> String {
        let rows = self.named_rows();
        if rows.is_empty() {
            return String::new();
        }
        let shown = if shows_all { rows.len() } else { rows.len().min(MAX_ROWS_SHOWN) };
        let lines: Vec<_> = [HEADER.map(String::from)]
            .into_iter()
            .chain(rows[..shown].iter().map(|(name, row)| row.cells(name)))
            .collect();
        let mut text = columns(&lines, FIRST_COUNT_COLUMN).join("\n") + "\n";
        if shown < rows.len() {
            text +=
                &format!("and {}; --all lists them\n", counted(rows.len() - shown, "more judge"));
        }
        text + "\n"
    }
}

impl Row {
    fn new(judgment: &Judgment, model: Option<&str>) -> Self {
        let kept = |text: &str| shortened(text, MAX_KEPT_BYTES).into_owned();
        let order = |stage: &Option<FieldOrder>| stage.as_ref().map(|stage| kept(&stage.order));
        Row {
            name: JudgeName { base: kept(&judgment.judge.base), ..judgment.judge },
            recorded_as: JudgeName {
                base: kept(&judgment.recorded_as.base),
                ..judgment.recorded_as
            },
            model: model.map(kept),
            declared: order(&judgment.declared),
            sent: order(&judgment.sent),
            has_replies: judgment.has_reply,
            emitted: Vec::new(),
            orders: [0; 3],
            replay_from: None,
        }
    }

    fn to_json(&self, name: &str) -> Value {
        let emitted =
            self.emitted.iter().map(|(order, count)| json!({"order": order, "count": count}));
        let requests = if self.has_replies { 0 } else { self.orders.iter().sum() };
        let [warm, cold, unknown] = if self.has_replies { self.orders } else { [0; 3] };
        json!({
            "name": name, "model": self.model, "declared": self.declared, "sent": self.sent,
            "emitted": emitted.collect::<Vec<_>>(), "reasoning_first": warm, "verdict_first": cold,
            "order_unknown": unknown, "requests": requests,
        })
    }

    fn cells(&self, name: &str) -> [String; 8] {
        let cell = |text: Option<&String>| match text.filter(|text| !text.is_empty()) {
            Some(text) => shortened(text, MAX_CELL_BYTES).into_owned(),
            None => "-".into(),
        };
        let commonest = self.emitted.iter().rev().max_by_key(|(_, count)| count);
        let mut emitted = if self.has_replies {
            cell(commonest.map(|(order, _)| order))
        } else {
            "(no reply)".into()
        };
        if self.emitted.len() > 1 {
            emitted.push_str(&format!(" (+{})", self.emitted.len() - 1));
        }
        let [warm, cold, unknown] = self.orders.map(|count| count.to_string());
        let [model, declared, sent] =
            [&self.model, &self.declared, &self.sent].map(|text| cell(text.as_ref()));
        // The name is for copying into a config, so it is shown whole.
        [name.to_owned(), model, declared, sent, emitted, warm, cold, unknown]
    }
}
