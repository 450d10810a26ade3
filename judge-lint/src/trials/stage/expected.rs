//! What a reply must have, and in what order, to be a measure of its arm.

use anyhow::{Result, bail, ensure};
use judge_order::reply::{self, Presence, Written};
use judge_order::{Field, Kind, Role, Shape, Vocabulary};
use serde_json::Value;

use crate::reply::json::strings;
use crate::schema;
use crate::trials::orders::holds;
use crate::trials::run_file::Quotes;

pub enum Expected {
    /// The fields of a schema that have a role, in its order.
    Schema(Vec<Member>),
    /// A format that only a prompt asks for. A model may rename its fields, so only roles count.
    Prompt { fields: Vec<Field>, words: Vocabulary },
}

pub struct Member {
    name: String,
    description: String,
    /// `Other` for an object that only holds fields with roles.
    role: Role,
    optional: bool,
    inside: Vec<Member>,
}

impl Expected {
    pub fn of_schema(schema: &Value, words: &Vocabulary) -> Self {
        Expected::Schema(members(&Shape::new(&schema::fields(&schema), words), 0))
    }

    pub fn of_prompt(fields: &[Field], words: &Vocabulary) -> Self {
        Expected::Prompt { fields: fields.to_vec(), words: words.clone() }
    }

    pub fn check_present(&self, written: &[Field<Written>]) -> Result<()> {
        match self {
            Expected::Schema(members) => check_present(members, written),
            Expected::Prompt { fields, words } => {
                let is_asked = Shape::new(fields, words).pairs().next().is_some();
                let completed = reply::complete(written, fields).unwrap_or_default();
                let shape = Shape::new(&completed, words);
                let mut bases = shape.pairs_as_written().map(|pair| shape.presence(pair.basis));
                ensure!(!is_asked || bases.any(Presence::is_written), "the reply has no reasoning");
                Ok(())
            }
        }
    }

    pub fn check_order(&self, written: &[Field<Written>]) -> Result<()> {
        match self {
            Expected::Schema(members) => check_order(members, written),
            Expected::Prompt { fields, words } => {
                let asked = Shape::new(fields, words);
                let completed = reply::complete(written, fields).unwrap_or_default();
                let is_cold = Shape::new(&completed, words).cold_as_written().next().is_some();
                let first = if is_cold { "verdict" } else { "reasoning" };
                let is_as_asked = is_cold == asked.is_cold() || asked.pairs().next().is_none();
                ensure!(is_as_asked, "the reply has the {first} first, against its prompt");
                Ok(())
            }
        }
    }

    pub fn quotes(&self, object: &Value, sources: &[String]) -> Quotes {
        let given = match self {
            Expected::Schema(members) => quotations(members, object),
            Expected::Prompt { .. } => Vec::new(),
        };
        let verbatim = given.iter().filter(|quote| reply::is_verbatim(quote, sources)).count();
        Quotes { given: given.len(), verbatim }
    }
}

fn members<T>(shape: &Shape<T>, object: usize) -> Vec<Member> {
    let roles = [Role::Evidence, Role::Reasoning, Role::Verdict];
    let has_role = |&at: &usize| roles.iter().any(|&role| holds(shape, at, role));
    let member = |at| {
        let Field { name, description, optional, .. } = shape.field(at);
        let (role, inside) = (shape.nodes()[at].role, members(shape, at));
        Member {
            name: name.clone(),
            description: description.clone(),
            role,
            optional: *optional,
            inside,
        }
    };
    shape.children(object).filter(has_role).map(member).collect()
}

fn check_present(members: &[Member], written: &[Field<Written>]) -> Result<()> {
    for member in members {
        let forms = || written.iter().filter(|field| field.name == member.name);
        let is_there = forms().any(|field| field.data.presence != Presence::Null);
        ensure!(is_there || member.optional, "the reply has no `{}`", member.name);
        let mut objects = forms().filter(|field| field.kind == Kind::Object);
        objects.try_for_each(|object| check_present(&member.inside, &object.children))?;
    }
    Ok(())
}

/// Fields of one role may swap places, as that moves no verdict past its grounds.
fn check_order(members: &[Member], written: &[Field<Written>]) -> Result<()> {
    let rank = |field: &Field<Written>| members.iter().position(|member| member.name == field.name);
    for (place, field) in written.iter().enumerate() {
        let Some(own) = rank(field) else { continue };
        let early = &members[own];
        let mut passed = written[place..]
            .iter()
            .filter_map(rank)
            .filter(|&later| later < own)
            .map(|at| &members[at]);
        if let Some(late) = passed.find(|late| late.role != early.role || late.role == Role::Other)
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
        check_order(&early.inside, &field.children)?;
    }
    Ok(())
}

fn quotations<'a>(members: &[Member], object: &'a Value) -> Vec<&'a str> {
    let of_member = |member: &Member| -> Vec<_> {
        let value = &object[&member.name];
        if member.role == Role::Evidence && member.inside.is_empty() {
            let quotes = strings(value).into_iter();
            return quotes
                .filter(|quote| !reply::quotes_nothing(quote, &member.description))
                .collect();
        }
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().flat_map(|item| quotations(&member.inside, item)).collect()
    };
    members.iter().flat_map(of_member).collect()
}
