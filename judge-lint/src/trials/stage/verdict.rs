//! The one field of a reply that a report counts.

use anyhow::{Context, Result, bail, ensure};
use judge_derive::Provider;
use judge_order::{Field, Hint, Kind, Role, Shape, Vocabulary, words};
use serde_json::Value;

use crate::output::excerpt;
use crate::reply::json::strings;
use crate::schema;
use crate::trials::input::{as_text, field};
use crate::trials::pair::Winner;

#[derive(Clone)]
pub struct VerdictField {
    pub path: Vec<String>,
    /// The user named it.
    pub is_named: bool,
    /// The reply may have several, one for each item of a list.
    may_be_listed: bool,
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
        let is_list = |field: &Field<&Value>| real(field.data).get("items").is_some();
        let at = locate(&shape, named, is_list)?;
        let (field, own) = (shape.field(at), real(shape.field(at).data));
        let listed = own["enum"].as_array().into_iter().flatten();
        let constants =
            field.data["anyOf"].as_array().into_iter().flatten().map(|one| &one["const"]);
        let choices = listed.chain(constants).filter(|choice| !choice.is_null());
        Ok(VerdictField {
            may_be_listed: shape.lineage(at).into_iter().any(|step| is_list(shape.field(step))),
            kind: field.kind,
            choices: choices.map(|choice| as_text(choice).into_owned()).collect(),
            range: (
                own["minimum"].as_f64().unwrap_or(f64::MIN),
                own["maximum"].as_f64().unwrap_or(f64::MAX),
            ),
            ..VerdictField::unchecked(&shape, at, named)
        })
    }

    /// As [`VerdictField::find`], for a format that has no schema to check a value against.
    pub fn among(fields: &[Field], named: Option<&str>, vocabulary: &Vocabulary) -> Result<Self> {
        let shape = Shape::new(fields, vocabulary);
        Ok(VerdictField::unchecked(&shape, locate(&shape, named, |_| false)?, named))
    }

    fn unchecked<T>(shape: &Shape<T>, at: usize, named: Option<&str>) -> Self {
        let names = shape.lineage(at).into_iter().map(|step| shape.field(step).name.clone());
        VerdictField {
            // The items of a reply that is a list have no name.
            path: names.filter(|name| !name.is_empty()).collect(),
            is_named: named.is_some(),
            may_be_listed: true,
            kind: Kind::Unknown,
            choices: Vec::new(),
            range: (f64::MIN, f64::MAX),
        }
    }

    pub fn chooses_an_answer(&self) -> bool {
        !self.choices.is_empty()
            && self.choices.iter().all(|choice| Winner::parse(choice).is_some())
    }

    /// Verdicts in a list, one for each claim say, count as their mean, or else as all of them in a row.
    pub fn read(&self, reply: &Value) -> Result<String> {
        let mut values = Vec::new();
        let is_listed = gather(reply, &self.path, &mut values);
        ensure!(
            self.may_be_listed || !is_listed,
            "`{}` is a list, which the schema does not allow",
            self.path.join(".")
        );
        let said = values.iter().map(|value| self.checked(value)).collect::<Result<Vec<_>>>()?;
        ensure!(!said.is_empty(), "the reply has no `{}`", self.path.join("."));
        let number = |value: &&Value| value.as_f64().or(value.as_bool().map(f64::from));
        Ok(match values.iter().map(number).sum::<Option<f64>>() {
            Some(sum) if is_listed => (sum / values.len() as f64).to_string(),
            _ => said.join(", "),
        })
    }

    fn checked(&self, value: &Value) -> Result<String> {
        let name = self.path.join(".");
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

/// Collects the values at `path`, and says whether a list was on the way.
fn gather<'a>(value: &'a Value, path: &[String], found: &mut Vec<&'a Value>) -> bool {
    match (value, path) {
        (Value::Array(items), _) => {
            for item in items {
                gather(item, path, found);
            }
            return true;
        }
        (Value::Object(members), [key, rest @ ..]) => {
            return gather(field(members, key).unwrap_or(&Value::Null), rest, found);
        }
        (_, []) => found.push(value),
        _ => found.push(&Value::Null),
    }
    false
}

/// The field at the dotted path `named`, or else the main verdict; one outside a list if there is any.
fn locate<T>(
    shape: &Shape<T>,
    named: Option<&str>,
    is_list: impl Fn(&Field<T>) -> bool,
) -> Result<usize> {
    let mut values = (1..shape.nodes().len()).filter(|&at| shape.field(at).kind != Kind::Object);
    if let Some(path) = named {
        return values
            .find(|&at| shape.path(at) == path)
            .with_context(|| format!("no field `{path}` holds a single value"));
    }
    let verdicts = values.filter(|&at| shape.nodes()[at].is(Role::Verdict));
    let (listed, single): (Vec<_>, Vec<_>) =
        verdicts.partition(|&at| shape.lineage(at).iter().any(|&step| is_list(shape.field(step))));
    main_verdict(shape, if single.is_empty() { listed } else { single })
}

/// The part of a nullable schema that is not null.
fn real(schema: &Value) -> &Value {
    let options = schema["anyOf"].as_array().into_iter().flatten();
    options.into_iter().find(|option| option["type"] != "null").unwrap_or(schema)
}

fn main_verdict<T>(shape: &Shape<T>, mut candidates: Vec<usize>) -> Result<usize> {
    let nodes = shape.nodes();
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
        [] => bail!("no field looks like a verdict; name one with --verdict"),
        _ => {
            bail!("`{}` are all verdicts; name the one to count with --verdict", paths.join("`, `"))
        }
    }
}
