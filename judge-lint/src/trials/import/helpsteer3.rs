//! HelpSteer3: two responses to a conversation, and a preference from -3 to 3.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::layout::{self, Message, written};
use super::sample::{Answer, Dropped, Pair, Sample};

#[derive(Deserialize)]
struct Row {
    domain: Option<String>,
    language: Option<String>,
    context: Vec<Message>,
    response1: Option<String>,
    response2: Option<String>,
    /// Negative when `response1` is the better.
    overall_preference: Option<f64>,
    individual_preference: Option<Vec<Preference>>,
}

#[derive(Deserialize)]
struct Preference {
    reasoning: Option<String>,
    feedback1: Option<String>,
    feedback2: Option<String>,
}

pub fn read(path: &Path, sample: &mut Sample) -> Result<()> {
    let columns = ["context", "response1", "response2", "overall_preference"];
    layout::read_rows(path, "HelpSteer3", &columns, |row| {
        sample.offer(pair(row));
        Ok(())
    })
}

fn pair(row: Row) -> Result<Pair, Dropped> {
    let preference = row.overall_preference.ok_or("no preference is given")?;
    if preference == 0.0 {
        return Err("the preference is a tie");
    }
    let mut rationales = Vec::new();
    for one in row.individual_preference.iter().flatten() {
        let parts = [
            ("", &one.reasoning),
            ("On Response 1: ", &one.feedback1),
            ("On Response 2: ", &one.feedback2),
        ];
        for (lead, text) in parts {
            rationales.extend(written(text.as_ref()).map(|text| format!("{lead}{text}")));
        }
    }
    let answers = [(row.response1, "Response 1"), (row.response2, "Response 2")];
    Ok(Pair {
        source: "helpsteer3",
        context: layout::transcript(&row.context),
        answers: answers
            .map(|(text, name)| Answer { text: text.unwrap_or_default(), name: name.into() }),
        first_wins: preference < 0.0,
        rationales,
        metadata: json!({"domain": row.domain, "language": row.language, "strength": preference.abs()}),
    })
}
