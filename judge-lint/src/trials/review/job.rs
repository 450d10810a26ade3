//! One rationale to review, and what the reviewer is shown with it.

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::stages::Stages;
use crate::endpoint::Endpoint;
use crate::trials::input::{Fields, as_text, field};
use crate::trials::run_file::{Call, CallOutcome, Key, RunFile};
use crate::trials::runner::Job;
use crate::trials::stage::{Question, Stage};

pub struct Review<'a> {
    key: &'a Key,
    stage: &'a Stage,
    item: &'a Fields,
    task: Option<&'a String>,
    rationale: &'a str,
    said: &'a str,
}

impl<'a> Review<'a> {
    /// `None` for a judgment that failed, is unfinished or gave no rationale.
    pub fn new(
        key: &'a Key,
        calls: &'a [Call],
        file: &'a RunFile,
        tasks: &'a HashMap<Key, String>,
        stages: &'a Stages,
    ) -> Option<Self> {
        let CallOutcome::Judged { rationale, said, .. } = &calls.last()?.outcome else {
            return None;
        };
        let item = file.items.get(&key.id)?;
        let stage =
            if references(item).is_empty() { &stages.alone } else { &stages.with_references };
        (!rationale.is_empty()).then(|| Review {
            key,
            stage,
            item,
            task: tasks.get(key),
            rationale,
            said,
        })
    }

    /// A pair is shown as the judge saw it, because that is what its A and B mean. The arm and
    /// the label are withheld.
    fn values(&self) -> Value {
        let mut values = json!({"rationale": self.rationale, "verdict": self.said, "references": references(self.item), "task": self.task});
        if let Some(order) = self.key.order {
            let side = |answer, name, default| json!({"text": field(self.item, answer), "name": field(self.item, name).unwrap_or(&json!(default))});
            let sides =
                [side("answer_a", "name_a", "Answer A"), side("answer_b", "name_b", "Answer B")];
            let [first, second] = order.show(sides);
            values["pair"] = json!({"context": field(self.item, "context").unwrap_or(&json!("")), "a": first, "b": second});
        }
        values
    }
}

/// A list, or one text, which in a CSV cell may spell a list.
fn references(item: &Fields) -> Vec<String> {
    let mut texts = match field(item, "rationales") {
        Some(Value::Array(all)) => {
            all.iter().filter(|one| !one.is_null()).map(|one| as_text(one).into_owned()).collect()
        }
        Some(one) => {
            serde_json::from_str(&as_text(one)).unwrap_or_else(|_| vec![as_text(one).into_owned()])
        }
        None => Vec::new(),
    };
    texts.retain(|text: &String| !text.trim().is_empty());
    texts
}

impl Job for Review<'_> {
    fn key(&self) -> &Key {
        self.key
    }

    fn group(&self) -> &str {
        &self.stage.name
    }

    fn steps(&self) -> usize {
        1
    }

    fn question(&self, _: &[Call], endpoint: &Endpoint) -> Result<Question<'_>> {
        let values = self.values();
        let prompt =
            self.stage.prompt.render(|name| values.get(name).filter(|it| !it.is_null()))?;
        Ok(self.stage.question(prompt, endpoint))
    }
}
