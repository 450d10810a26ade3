//! The pairwise protocols. The doc comments on fields are sent to the model.

use anyhow::Result;
use judge_derive::{Judge, JudgeField};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arm::{ArmName, Sees};
use crate::trials::pair::Winner;
use crate::trials::stage::{BuiltIn, Wanted};

const ANSWERS: &[&str] = &["answer_a", "answer_b"];
const RECORD: &[&str] = &["record"];
const ASSESSMENTS: &[&str] = &["assessment_a", "assessment_b"];

/// `None` for an arm that is made from the user's own judge.
pub fn steps(arm: ArmName) -> Option<Vec<(&'static BuiltIn, Sees)>> {
    Some(match arm {
        ArmName::Standard => vec![(&STANDARD, Sees::Item)],
        ArmName::Structured => vec![(&STRUCTURED, Sees::Item)],
        ArmName::EvidenceLock => {
            vec![(&EVIDENCE, Sees::Item), (&EVIDENCE_DECISION, Sees::Records(RECORD))]
        }
        ArmName::EvidenceOpen => {
            vec![(&EVIDENCE, Sees::Item), (&OPEN_DECISION, Sees::RecordsAndItem(RECORD))]
        }
        ArmName::PointwiseLock => vec![
            (&POINTWISE, Sees::Answer(0)),
            (&POINTWISE, Sees::Answer(1)),
            (&POINTWISE_DECISION, Sees::Records(ASSESSMENTS)),
        ],
        _ => return None,
    })
}

static STANDARD: BuiltIn = BuiltIn {
    name: "standard",
    prompt: include_str!("prompts/standard.txt"),
    schema: Decision::schema,
    wanted: None,
    needs: ANSWERS,
    sees_besides: None,
};

static STRUCTURED: BuiltIn = BuiltIn {
    name: "structured",
    prompt: include_str!("prompts/structured.txt"),
    schema: StructuredDecision::schema,
    wanted: None,
    needs: ANSWERS,
    sees_besides: None,
};

static EVIDENCE: BuiltIn = BuiltIn {
    name: "evidence",
    prompt: include_str!("prompts/evidence.txt"),
    schema: EvidenceRecord::field_schema,
    wanted: Some(Wanted::Record(record::<EvidenceRecord>)),
    needs: ANSWERS,
    sees_besides: None,
};

static EVIDENCE_DECISION: BuiltIn = BuiltIn {
    name: "evidence-decision",
    prompt: include_str!("prompts/evidence-decision.txt"),
    schema: Decision::schema,
    wanted: None,
    needs: RECORD,
    sees_besides: Some(&[]),
};

static OPEN_DECISION: BuiltIn = BuiltIn {
    name: "open-decision",
    prompt: include_str!("prompts/open-decision.txt"),
    schema: Decision::schema,
    wanted: None,
    needs: &["record", "answer_a", "answer_b"],
    sees_besides: Some(&["context"]),
};

static POINTWISE: BuiltIn = BuiltIn {
    name: "pointwise",
    prompt: include_str!("prompts/pointwise.txt"),
    schema: Assessment::field_schema,
    wanted: Some(Wanted::Record(record::<Assessment>)),
    needs: &["answer"],
    sees_besides: Some(&["context"]),
};

static POINTWISE_DECISION: BuiltIn = BuiltIn {
    name: "pointwise-decision",
    prompt: include_str!("prompts/pointwise-decision.txt"),
    schema: Decision::schema,
    wanted: None,
    needs: ASSESSMENTS,
    sees_besides: Some(&[]),
};

/// Passing a reply through its type drops anything else that the model wrote, such as a winner.
fn record<T: DeserializeOwned + Serialize>(reply: &Value) -> Result<String> {
    Ok(serde_json::to_string_pretty(&T::deserialize(reply)?)?)
}

#[derive(Deserialize, Judge)]
#[expect(dead_code, reason = "only its schema is used")]
struct Decision {
    /// A short explanation of how the two answers compare.
    analysis: String,
    /// The one consideration that settles it.
    decisive_criterion: String,
    /// The better answer, or tie.
    verdict: Winner,
}

#[derive(Deserialize, Judge)]
#[expect(dead_code, reason = "only its schema is used")]
struct StructuredDecision {
    /// Verbatim spans of answer A that bear on its quality.
    evidence_a: Vec<String>,
    /// Verbatim spans of answer B that bear on its quality.
    evidence_b: Vec<String>,
    /// What a good answer to this task must do.
    criteria: Vec<String>,
    /// The one criterion that matters most here.
    decisive_criterion: String,
    /// How the two answers compare on it.
    #[judge(reasoning)]
    comparison: String,
    /// The better answer, or tie.
    verdict: Winner,
}

#[derive(Serialize, Deserialize, JudgeField)]
struct EvidenceRecord {
    /// Verbatim spans of answer A that bear on its quality.
    evidence_a: Vec<String>,
    /// Verbatim spans of answer B that bear on its quality.
    evidence_b: Vec<String>,
    /// What a good answer to this task must do.
    criteria: Vec<String>,
    /// What answer A does well.
    strengths_a: Vec<String>,
    /// What answer A gets wrong or leaves out.
    errors_a: Vec<String>,
    /// What answer B does well.
    strengths_b: Vec<String>,
    /// What answer B gets wrong or leaves out.
    errors_b: Vec<String>,
}

#[derive(Serialize, Deserialize, JudgeField)]
struct Assessment {
    /// Verbatim spans of the answer that bear on its quality.
    evidence: Vec<String>,
    /// What a good answer to this task must do.
    criteria: Vec<String>,
    /// What the answer does well.
    strengths: Vec<String>,
    /// What the answer gets wrong or leaves out.
    errors: Vec<String>,
}
