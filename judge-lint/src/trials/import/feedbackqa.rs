//! FeedbackQA: rated passages for each question, of which the best and the worst make a pair.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::layout::{self, written};
use super::sample::{Answer, Dropped, Pair, Sample};
use crate::trials::input::as_text;

/// Scored 0 to 3.
const RATINGS: [&str; 4] = ["Bad", "Could be Improved", "Acceptable", "Excellent"];

#[derive(Deserialize)]
struct Row {
    question: String,
    passage: Passage,
    rating: Vec<String>,
    feedback: Vec<Option<String>>,
    domain: Option<String>,
}

#[derive(Deserialize)]
struct Passage {
    passage_id: Value,
    source: Option<String>,
    reference: Reference,
}

#[derive(Deserialize)]
struct Reference {
    section_headers: Option<Vec<String>>,
    // Naming a function makes serde insist on the key, though its value may be null.
    #[serde(deserialize_with = "Option::deserialize")]
    section_content: Option<String>,
}

/// A passage, with all that was said of it for one question.
#[derive(Default)]
struct Rated {
    text: String,
    domain: Option<String>,
    scores: Vec<usize>,
    feedback: Vec<String>,
}

impl Rated {
    fn mean(&self) -> f64 {
        self.scores.iter().sum::<usize>() as f64 / self.scores.len() as f64
    }
}

pub fn read(path: &Path, sample: &mut Sample) -> Result<()> {
    let mut questions: BTreeMap<String, BTreeMap<String, Rated>> = BTreeMap::new();
    let columns = ["question", "passage", "rating", "feedback"];
    layout::read_rows(path, "FeedbackQA", &columns, |row: Row| {
        let Passage { passage_id, source, reference } = row.passage;
        // Each source numbers its passages by itself.
        let key = format!("{} {}", source.as_deref().unwrap_or_default(), as_text(&passage_id));
        let rated = questions.entry(row.question).or_default().entry(key).or_default();
        rated.text = text(&reference);
        rated.domain = row.domain.or(source);
        for rating in &row.rating {
            rated.scores.push(score(rating)?);
        }
        let feedback = row.feedback.iter().filter_map(|text| written(text.as_ref()));
        rated.feedback.extend(feedback.map(str::to_owned));
        Ok(())
    })?;
    for (question, passages) in questions {
        sample.offer(pair(question, passages, sample));
    }
    Ok(())
}

fn score(rating: &str) -> Result<usize> {
    let known = RATINGS.iter().position(|name| name.eq_ignore_ascii_case(rating.trim()));
    known.with_context(|| format!("`rating` is `{rating}`, not one of {}", RATINGS.join(", ")))
}

/// The headers, then the content; nothing for a passage without content.
fn text(reference: &Reference) -> String {
    let Some(content) = written(reference.section_content.as_ref()) else { return String::new() };
    let headers = reference.section_headers.iter().flatten().map(String::as_str);
    headers.chain([content]).collect::<Vec<_>>().join("\n")
}

fn pair(
    question: String,
    passages: BTreeMap<String, Rated>,
    sample: &Sample,
) -> Result<Pair, Dropped> {
    let mut passages: Vec<_> = passages.into_iter().collect();
    passages.retain(|(_, rated)| !rated.scores.is_empty() && !rated.text.is_empty());
    // The second sort is stable, so the draw breaks its ties.
    passages.sort_by_cached_key(|(key, _)| sample.draw(&format!("{question} {key}")));
    passages.sort_by(|(_, one), (_, other)| other.mean().total_cmp(&one.mean()));
    let [(_, best), .., (_, worst)] = passages.as_slice() else {
        return Err("fewer than two rated passages");
    };
    if best.mean() <= worst.mean() {
        return Err("all passages tie");
    }
    let named = [(best, "Passage 1"), (worst, "Passage 2")];
    let rationales = named.iter().flat_map(|(rated, name)| {
        rated.feedback.iter().map(move |text| format!("On {name}: {text}"))
    });
    Ok(Pair {
        source: "feedbackqa",
        context: question,
        answers: named.map(|(rated, name)| Answer { text: rated.text.clone(), name: name.into() }),
        first_wins: true,
        rationales: rationales.collect(),
        metadata: json!({"domain": best.domain}),
    })
}
