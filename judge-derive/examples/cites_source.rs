//! Builds a request for a judge, and checks three replies that a model might give.

use judge_derive::{Judge, JudgeField, Provider};
use serde::Deserialize;
use serde_json::json;

#[derive(Debug, Deserialize, JudgeField)]
#[serde(rename_all = "lowercase")]
enum Grade {
    /// The answer names where its claim comes from.
    Pass,
    Fail,
}

#[derive(Deserialize, Judge)]
struct CitesSource {
    /// Verbatim span from the answer, or "" if none.
    quoted_evidence: String,
    /// How the span does or does not satisfy the criterion.
    analysis: String,
    grade: Grade,
}

fn main() {
    let answer = "Under section 4.2, you may return goods within 30 days.";
    let prompt = format!("Does this answer cite a source?\n\n{answer}");

    let mut body = CitesSource::request_format(Provider::OpenAi);
    body["model"] = "my-judge".into();
    body["messages"] = json!([{"role": "user", "content": prompt}]);
    println!("{body:#}\n");

    for raw in [
        r#"{"quoted_evidence": "section 4.2", "analysis": "It names one.", "grade": "pass"}"#,
        r#"{"quoted_evidence": "section 9", "analysis": "It names one.", "grade": "pass"}"#,
        r#"{"grade": "pass", "quoted_evidence": "section 4.2", "analysis": "It names one."}"#,
    ] {
        match CitesSource::parse_with_source(raw, answer) {
            Ok(CitesSource { quoted_evidence, analysis, grade }) => {
                println!("{grade:?}, going by {quoted_evidence:?}: {analysis}");
            }
            Err(error) => println!("refused: {}", error.kind()),
        }
    }
}
