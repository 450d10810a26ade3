//! Decides which verdicts and labels mean the same: `PASS` and `true`, `4` and `4.0`.

use super::entries::{Entries, Names};
use crate::trials::pair::Winner;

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

fn passes(passed: bool) -> &'static str {
    if passed { PASS } else { FAIL }
}

/// How verdicts are brought to the same words as labels.
#[derive(Clone, Copy, PartialEq)]
enum Scheme<'a> {
    AsSpelled,
    /// Every word is a yes or a no, and some say pass or fail.
    TwoWay,
    /// This verdict is a pass and any other a fail, because the labels use other words.
    Named(&'a str),
    /// A score is a pass from here up.
    Threshold(f64),
}

impl<'a> Scheme<'a> {
    fn choose(
        verdicts: &[&str],
        labels: &[&str],
        pass: Option<&'a str>,
        threshold: Option<f64>,
    ) -> Self {
        let is_plain = |word: &&str| [PASS, FAIL].iter().any(|key| word.eq_ignore_ascii_case(key));
        let says_pass =
            verdicts.iter().chain(labels).any(|word| is_plain(&spelling(word).as_str()));
        let all_two_way = says_pass && are_two_way(verdicts) && are_two_way(labels);
        let is_said = |label: &&str| verdicts.iter().any(|word| word.eq_ignore_ascii_case(label));
        let in_other_words =
            !labels.is_empty() && are_two_way(labels) && !labels.iter().any(is_said);
        match (threshold, pass) {
            (Some(lowest), _) => Scheme::Threshold(lowest),
            // With `--pass false`, false meets the label `pass`, but true still meets the label 1.
            (_, Some(name)) if in_other_words && (!all_two_way || labels.iter().all(is_plain)) => {
                Scheme::Named(name)
            }
            _ if all_two_way => Scheme::TwoWay,
            _ => Scheme::AsSpelled,
        }
    }
}

fn are_two_way(words: &[&str]) -> bool {
    words.iter().all(|word| two_way(&spelling(word)).is_some())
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
        let said = entries.arms.iter().flat_map(|arm| &arm.entries).flat_map(|entry| entry.said);
        let (said, labelled) = (distinct(said), distinct(entries.labels.values().copied()));
        let [verdicts, labels] = [&said, &labelled]
            .map(|words| words.iter().map(|&word| texts[word].as_str()).collect::<Vec<_>>());
        let pass = pass.map(|text| spelling(text.trim()));
        let scheme = Scheme::choose(&verdicts, &labels, pass.as_deref(), threshold);
        let label_scheme = match scheme {
            Scheme::Named(_) => Scheme::TwoWay,
            // Labels of 0 and 1 cannot be on a scale whose passing score is higher.
            Scheme::Threshold(lowest) if lowest > 1.0 && are_two_way(&labels) => Scheme::TwoWay,
            same => same,
        };

        let blank = vec![Meaning::default(); texts.len()];
        let mut classes = Classes { verdicts: blank.clone(), labels: blank, ..Classes::default() };
        for word in said {
            classes.verdicts[word] = classes.meaning(&texts[word], scheme);
        }
        for word in labelled {
            classes.labels[word] = classes.meaning(&texts[word], label_scheme);
        }
        let passing = match (pass.as_deref(), scheme) {
            (Some(name), Scheme::TwoWay) => two_way(name).unwrap_or(name),
            (Some(name), Scheme::AsSpelled) => name,
            _ => PASS,
        };
        (classes.passing, classes.failing) = (classes.keys.find(passing), classes.keys.find(FAIL));
        classes
    }

    fn meaning(&mut self, word: &str, scheme: Scheme) -> Meaning {
        let (own, score) = (spelling(word), number(word));
        let (key, name, score) = match (scheme, score) {
            (Scheme::TwoWay, _) => (two_way(&own).unwrap_or(&own), word, None),
            (Scheme::Named(passing), _) => (passes(own == passing), passes(own == passing), score),
            (Scheme::Threshold(lowest), Some(value)) => {
                (passes(value >= lowest), passes(value >= lowest), score)
            }
            _ => (own.as_str(), word, score),
        };
        Meaning { class: self.class(key, name), score }
    }

    fn class(&mut self, key: &str, name: &str) -> usize {
        let class = self.keys.number(key);
        if class == self.names.len() {
            self.names.push(name.to_owned());
        }
        class
    }

    pub fn of_choice(&mut self, choice: Winner) -> usize {
        let class = self.class(&spelling(choice.name()), choice.name());
        choice.name().clone_into(&mut self.names[class]);
        class
    }
}

fn distinct(words: impl Iterator<Item = usize>) -> Vec<usize> {
    words.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
