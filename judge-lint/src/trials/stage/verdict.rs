//! The one field of a reply that a report counts.

use anyhow::{Context, Result, bail, ensure};
use judge_derive::Provider;
use judge_order::{Hint, Kind, Role, Shape, Vocabulary, words};
use serde_json::Value;

use super::strings;
use crate::schema;
use crate::trials::excerpt;
use crate::trials::input::as_text;
use crate::trials::pair::Choice;

#[derive(Clone)]
pub struct VerdictField {
    pub path: Vec<String>,
    kind: Kind,
    /// Empty if any value of its kind will do.
    choices: Vec<String>,
    range: (f64, f64),
}

impl VerdictField {
    /// The field at the dotted path `named`, or else the schema's main verdict.
    pub fn find(schema: &Value, named: Option<&str>, vocabulary: &Vocabulary) -> Result<Self> {
        // This dialect has every reference inlined, and keeps bounds.
        let schema = &Provider::OpenAi.adapt(schema);
        let fields = schema::fields(&schema);
        let shape = Shape::new(&fields, vocabulary);
        let is_single = |&at: &usize| {
            let is_list = |&step: &usize| real(shape.field(step).data).get("items").is_some();
            shape.field(at).kind != Kind::Object && !shape.lineage(at).iter().any(is_list)
        };
        let singles: Vec<_> = (1..shape.nodes().len()).filter(is_single).collect();
        let at = match named {
            None => main_verdict(&shape, singles)?,
            Some(path) => (singles.into_iter().find(|&at| shape.path(at) == path))
                .with_context(|| format!("no field `{path}` holds a single value"))?,
        };
        let (field, own) = (shape.field(at), real(shape.field(at).data));
        let listed = own["enum"].as_array().into_iter().flatten();
        let constants =
            field.data["anyOf"].as_array().into_iter().flatten().map(|one| &one["const"]);
        let choices = listed.chain(constants).filter(|choice| !choice.is_null());
        Ok(VerdictField {
            path: shape
                .lineage(at)
                .into_iter()
                .map(|step| shape.field(step).name.clone())
                .collect(),
            kind: field.kind,
            choices: choices.map(|choice| as_text(choice).into_owned()).collect(),
            range: (
                own["minimum"].as_f64().unwrap_or(f64::MIN),
                own["maximum"].as_f64().unwrap_or(f64::MAX),
            ),
        })
    }

    pub fn chooses_an_answer(&self) -> bool {
        !self.choices.is_empty()
            && self.choices.iter().all(|choice| Choice::parse(choice).is_some())
    }

    pub fn read(&self, reply: &Value) -> Result<String> {
        let (value, name) =
            (self.path.iter().fold(reply, |value, key| &value[key]), self.path.join("."));
        let text = as_text(value);
        let fits = match (value, self.kind) {
            (Value::Null, _) => bail!("the reply has no `{name}`"),
            (Value::Array(_) | Value::Object(_), _) => false,
            (_, Kind::Boolean) => value.is_boolean(),
            (_, Kind::Number) => {
                value.as_f64().is_some_and(|score| (self.range.0..=self.range.1).contains(&score))
            }
            _ => !text.trim().is_empty(),
        };
        // Anthropic does not promise an enum's letter case.
        let alike = || {
            self.choices.iter().find(|choice| choice.to_lowercase() == text.trim().to_lowercase())
        };
        let choice = self.choices.iter().find(|&choice| *choice == text).or_else(alike);
        let is_allowed = fits && (choice.is_some() || self.choices.is_empty());
        ensure!(
            is_allowed,
            "`{name}` is {}, which the schema does not allow",
            excerpt(&value.to_string(), 60)
        );
        Ok(choice.cloned().unwrap_or_else(|| text.trim().to_owned()))
    }

    /// All the text of a reply but its verdict.
    pub fn rationale(&self, reply: &Value) -> String {
        let mut reply = reply.clone();
        if let Some(verdict) =
            self.path.iter().try_fold(&mut reply, |value, key| value.get_mut(key))
        {
            verdict.take();
        }
        let mut parts: Vec<_> = reply.as_object().into_iter().flatten().collect();
        parts.retain(|(_, value)| strings(value).iter().any(|text| !text.trim().is_empty()));
        match parts.as_slice() {
            [(_, Value::String(only))] => only.clone(),
            _ => parts
                .iter()
                .map(|(name, value)| format!("{name}: {}", as_text(value)))
                .collect::<Vec<_>>()
                .join("\n"),
        }
    }
}

/// The part of a nullable schema that is not null.
fn real(schema: &Value) -> &Value {
    let options = schema["anyOf"].as_array().into_iter().flatten();
    options.into_iter().find(|option| option["type"] != "null").unwrap_or(schema)
}

fn main_verdict<T>(shape: &Shape<T>, mut candidates: Vec<usize>) -> Result<usize> {
    let nodes = shape.nodes();
    candidates.retain(|&at| nodes[at].is(Role::Verdict));
    let has_word = |at, wanted: &[&str]| {
        words(&shape.field(at).name).iter().any(|word| wanted.contains(&word.as_str()))
    };
    let preferences: [&dyn Fn(usize) -> bool; 6] = [
        &|at| nodes[at].name.hint != Hint::Confidence,
        &|at| nodes[at].parent == 0,
        &|at| has_word(at, &["overall", "final"]),
        &|at| has_word(at, &["verdict"]),
        &|at| nodes[at].kind != Kind::Number,
        &|at| matches!(nodes[at].name.hint, Hint::Verdict | Hint::Marked(_)),
    ];
    for is_preferred in preferences {
        if candidates.iter().any(|&at| is_preferred(at)) {
            candidates.retain(|&at| is_preferred(at));
        }
    }
    let paths: Vec<_> = candidates.iter().take(8).map(|&at| shape.path(at)).collect();
    match candidates.as_slice() {
        [only] => Ok(*only),
        [] => bail!("no field outside a list looks like a verdict; name one with --verdict"),
        _ => {
            bail!("`{}` are all verdicts; name the one to count with --verdict", paths.join("`, `"))
        }
    }
}
