//! Decides which verdicts and labels mean the same: `PASS` and `true`, `4` and `4.0`.

use super::entries::{Entries, Names};
use crate::trials::pair::Choice;

const PASS: &str = "pass";
const FAIL: &str = "fail";

/// Whether a cell is how a data frame writes an empty one.
pub fn is_missing(text: &str) -> bool {
    ["nan", "null"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn number(text: &str) -> Option<f64> {
    let number = match text.split_once(',') {
        // `1,234` could be either of two numbers.
        Some((whole, part)) if part.len() != 3 || whole == "0" => format!("{whole}.{part}").parse(),
        _ => text.parse::<f64>(),
    };
    number.ok().filter(|number| number.is_finite())
}

/// One spelling for all that are the same in any table.
pub fn spelling(text: &str) -> String {
    if let Some(number) = number(text) {
        return (number + 0.0).to_string();
    }
    match text.to_lowercase().as_str() {
        "true" => PASS.into(),
        "false" => FAIL.into(),
        other => other.into(),
    }
}

/// The two-way meaning of a spelling that has one.
fn two_way(spelling: &str) -> Option<&'static str> {
    match spelling {
        PASS | "yes" | "1" => Some(PASS),
        FAIL | "no" | "0" => Some(FAIL),
        _ => None,
    }
}

#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub class: usize,
    pub score: Option<f64>,
}

#[derive(Default)]
pub struct Classes {
    keys: Names,
    /// Each class as first spelled.
    pub names: Vec<String>,
    /// By word; only those in use as such are filled in.
    pub verdicts: Vec<Meaning>,
    pub labels: Vec<Meaning>,
    pub passing: Option<usize>,
    pub failing: Option<usize>,
}

impl Classes {
    pub fn new(entries: &Entries, pass: Option<&str>, threshold: Option<f64>) -> Self {
        let texts = &entries.words.texts;
        let spellings: Vec<_> = texts.iter().map(|text| spelling(text)).collect();
        let said = entries.arms.iter().flat_map(|arm| &arm.entries).flat_map(|entry| entry.said);
        let (said, labelled) = (distinct(said), distinct(entries.labels.values().copied()));
        let is_two_way =
            |words: &[usize]| words.iter().all(|&word| two_way(&spellings[word]).is_some());
        let is_used = |words: &[usize], key: &str| words.iter().any(|&word| spellings[word] == key);
        let pass = pass.map(|text| spelling(text.trim()));

        let says_pass = [PASS, FAIL].iter().any(|key| spellings.iter().any(|word| word == key));
        let all_two_way =
            threshold.is_none() && says_pass && is_two_way(&said) && is_two_way(&labelled);
        // Labels of pass and fail beside verdicts in other words, one of which the user named.
        let split_by_name = pass.as_deref().filter(|name| {
            !all_two_way
                && two_way(name).is_none()
                && !labelled.is_empty()
                && is_two_way(&labelled)
                && (is_used(&labelled, PASS) || is_used(&labelled, FAIL) || number(name).is_none())
        });
        let two_way_labels = is_two_way(&labelled)
            && (all_two_way
                || split_by_name.is_some()
                || threshold.is_some_and(|lowest| lowest > 1.0));

        let blank = vec![Meaning::default(); texts.len()];
        let mut classes = Classes { verdicts: blank.clone(), labels: blank, ..Classes::default() };
        let split = |passes| if passes { PASS } else { FAIL };
        for (words, is_label) in [(&said, false), (&labelled, true)] {
            for &word in words {
                let (own, name, score) =
                    (spellings[word].as_str(), &texts[word], number(&texts[word]));
                let is_two_way = if is_label { two_way_labels } else { all_two_way };
                let meaning = match (score.zip(threshold), split_by_name, two_way(own)) {
                    (.., Some(key)) if is_two_way => {
                        Meaning { class: classes.class(key, name), score: None }
                    }
                    (Some((value, lowest)), ..) => {
                        let key = split(value >= lowest);
                        Meaning { class: classes.class(key, key), score }
                    }
                    (_, Some(passing), _) => {
                        let key = split(own == passing);
                        Meaning { class: classes.class(key, key), score }
                    }
                    _ => Meaning { class: classes.class(own, name), score },
                };
                (if is_label { &mut classes.labels } else { &mut classes.verdicts })[word] =
                    meaning;
            }
        }
        let passing = match pass.as_deref() {
            Some(name) if all_two_way => two_way(name).unwrap_or(name),
            Some(name) if split_by_name.is_none() => name,
            _ => PASS,
        };
        (classes.passing, classes.failing) = (classes.keys.find(passing), classes.keys.find(FAIL));
        classes
    }

    fn class(&mut self, key: &str, name: &str) -> usize {
        let class = self.keys.number(key);
        if class == self.names.len() {
            self.names.push(name.to_owned());
        }
        class
    }

    pub fn of_choice(&mut self, choice: Choice) -> usize {
        let class = self.class(&spelling(choice.name()), choice.name());
        choice.name().clone_into(&mut self.names[class]);
        class
    }
}

fn distinct(words: impl Iterator<Item = usize>) -> Vec<usize> {
    words.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
