//! The fields of a reply that have a role, in the order that the schema asks for.

use anyhow::{Result, bail};
use judge_order::{Role, Shape, Vocabulary};
use serde_json::Value;

use super::strings;
use crate::schema;
use crate::trials::orders::{children, holds};
use crate::trials::run_file::Quotes;

pub struct Expected(Vec<Member>);

struct Member {
    name: String,
    /// `Other` for an object that only holds fields with roles.
    role: Role,
    optional: bool,
    inside: Expected,
}

impl Expected {
    pub fn new(schema: &Value, words: &Vocabulary) -> Self {
        Expected::of(&Shape::new(&schema::fields(&schema), words), 0)
    }

    fn of(shape: &Shape<&Value>, object: usize) -> Self {
        let roles = [Role::Evidence, Role::Reasoning, Role::Verdict];
        let mut fields = children(shape, object);
        fields.retain(|&at| roles.iter().any(|&role| holds(shape, at, role)));
        let member = |at| {
            let (field, role) = (shape.field(at), shape.nodes()[at].role);
            Member {
                name: field.name.clone(),
                role,
                optional: field.optional,
                inside: Expected::of(shape, at),
            }
        };
        Expected(fields.into_iter().map(member).collect())
    }

    pub fn check_present(&self, object: &Value) -> Result<()> {
        for member in &self.0 {
            let value = &object[&member.name];
            if value.is_null() && !member.optional {
                bail!("the reply has no `{}`", member.name);
            }
            objects(value).try_for_each(|inner| member.inside.check_present(inner))?;
        }
        Ok(())
    }

    /// Fields of one role may swap places, as that moves no verdict past its grounds.
    pub fn check_order(&self, object: &Value) -> Result<()> {
        let keys = object.as_object().into_iter().flat_map(|members| members.keys());
        let emitted: Vec<_> =
            keys.filter_map(|key| self.0.iter().position(|member| member.name == *key)).collect();
        for (place, &rank) in emitted.iter().enumerate() {
            let early = &self.0[rank];
            let passed =
                emitted[place..].iter().filter(|&&later| later < rank).map(|&later| &self.0[later]);
            if let Some(late) =
                passed.into_iter().find(|late| late.role != early.role || late.role == Role::Other)
            {
                let note = if late.optional {
                    "; it is optional, and some servers write optional fields last"
                } else {
                    ""
                };
                bail!(
                    "the schema puts `{}` before `{}`, but the reply has it after{note}",
                    late.name,
                    early.name
                );
            }
            objects(&object[&early.name]).try_for_each(|inner| early.inside.check_order(inner))?;
        }
        Ok(())
    }

    pub fn quotes(&self, object: &Value, sources: &[String]) -> Quotes {
        let mut given = self.evidence(object);
        given.retain(|quote| !quote.trim().is_empty());
        let is_verbatim =
            |quote: &&&str| sources.iter().any(|source| source.contains(quote.trim()));
        Quotes { given: given.len(), verbatim: given.iter().filter(is_verbatim).count() }
    }

    fn evidence<'a>(&self, object: &'a Value) -> Vec<&'a str> {
        let found = self.0.iter().flat_map(|member| match &object[&member.name] {
            value if member.role == Role::Evidence && member.inside.0.is_empty() => strings(value),
            value => objects(value).flat_map(|inner| member.inside.evidence(inner)).collect(),
        });
        found.collect()
    }
}

/// An object, or the objects in a list.
fn objects(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter(|item| item.is_object())
}
