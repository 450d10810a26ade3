//! A seeded sample of pairs, with the preferred answer as often on one side as on the other.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use crate::trials::sha256;

/// Why a row gave no pair.
pub type Dropped = &'static str;

pub struct Answer {
    pub text: String,
    /// What the rationales call it.
    pub name: String,
}

pub struct Pair {
    pub source: &'static str,
    pub context: String,
    /// In the data set's own order.
    pub answers: [Answer; 2],
    pub first_wins: bool,
    pub rationales: Vec<String>,
    /// An object of further fields for `report --by`.
    pub metadata: Value,
}

pub struct Sample {
    size: usize,
    seed: u64,
    /// The pairs with the lowest draws so far, and their ids.
    kept: BTreeMap<String, (String, Pair)>,
    seen: HashSet<String>,
    dropped: BTreeMap<Dropped, usize>,
}

impl Sample {
    pub fn new(size: usize, seed: u64) -> Self {
        Sample { size, seed, kept: BTreeMap::new(), seen: HashSet::new(), dropped: BTreeMap::new() }
    }

    /// A lot drawn for a thing. A hash gives the same in any row order and in every release.
    pub fn draw(&self, thing: &str) -> String {
        sha256(&format!("{} {thing}", self.seed))
    }

    pub fn offer(&mut self, pair: Result<Pair, Dropped>) {
        if let Err(why) = pair.and_then(|pair| self.keep(pair)) {
            *self.dropped.entry(why).or_default() += 1;
        }
    }

    fn keep(&mut self, pair: Pair) -> Result<(), Dropped> {
        let mut texts = pair.answers.each_ref().map(|answer| answer.text.trim());
        texts.sort_unstable();
        if texts[0].is_empty() {
            return Err("an answer is empty");
        } else if texts[0] == texts[1] {
            return Err("the answers are the same");
        }
        let id =
            format!("{}-{}", pair.source, &sha256(&json!([pair.context, texts]).to_string())[..16]);
        if !self.seen.insert(id.clone()) {
            return Err("a duplicate of an earlier pair");
        }
        self.kept.insert(self.draw(&id), (id, pair));
        if self.kept.len() > self.size {
            self.kept.pop_last();
            return Err("not drawn for the sample");
        }
        Ok(())
    }

    /// The items, labelled A and B by turns, and the count of each reason for dropping a row.
    pub fn finish(self) -> (Vec<Value>, BTreeMap<Dropped, usize>) {
        let pairs = self.kept.into_values().enumerate();
        (pairs.map(|(at, (id, pair))| item(&id, pair, at % 2 == 0)).collect(), self.dropped)
    }
}

fn item(id: &str, pair: Pair, a_wins: bool) -> Value {
    let swapped = pair.first_wins != a_wins;
    let (a, b) = (&pair.answers[usize::from(swapped)], &pair.answers[usize::from(!swapped)]);
    let mut item = json!({
        "id": id,
        "context": pair.context,
        "answer_a": a.text,
        "answer_b": b.text,
        "label": if a_wins { "A" } else { "B" },
        "rationales": pair.rationales,
        "name_a": a.name,
        "name_b": b.name,
        "swapped": swapped,
        "source": pair.source,
    });
    for (name, value) in pair.metadata.as_object().into_iter().flatten() {
        if !value.is_null() {
            item[name] = value.clone();
        }
    }
    item
}
