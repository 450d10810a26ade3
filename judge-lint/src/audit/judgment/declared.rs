//! The order that a judge was declared in, from `--schema` or `--source`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use judge_order::{Field, words};

use super::name::telling_words;
use super::{Asked, AskedSchema};
use crate::audit::search::schema_in_file;
use crate::check::{self, Declaration};
use crate::config::Config;
use crate::finding::Place;
use crate::reply::{Arena, json};

#[derive(Default)]
pub struct Declarations {
    schema: Option<Declaration>,
    source: Vec<Declaration>,
}

impl Declarations {
    pub fn load(schema: Option<&Path>, source: Option<&Path>, config: &Config) -> Result<Self> {
        let schema = schema.map(|path| {
            read_schema(path, config).with_context(|| format!("cannot read {}", path.display()))
        });
        let source = source.map(|folder| check::declarations(folder, config));
        Ok(Declarations {
            schema: schema.transpose()?,
            source: source.transpose()?.unwrap_or_default(),
        })
    }

    /// The declarations of a judge with these fields: those that have the name that its request
    /// gives it, or else all that have the fields.
    pub fn find(&self, fields: &[Field], asked: Asked) -> Match<'_> {
        let name = asked.name();
        // A reply may leave fields out, and the user has said which judge it is.
        let is_given = |given: &&Declaration| names(fields).is_subset(&names(&given.fields));
        if let Some(given) = self.schema.as_ref().filter(is_given) {
            return Match {
                has_source: true,
                candidates: vec![given],
                is_named_otherwise: false,
                has_name: name.is_none(),
            };
        }
        let fits = |one: &&Declaration| {
            has_same_names(&one.fields, fields) && (one.is_prompt || !asked.is_text)
        };
        let mut candidates: Vec<_> = self.source.iter().filter(fits).collect();
        let telling = name.map(telling_words).unwrap_or_default();
        let is_named =
            narrow(&mut candidates, |one| one.sent_names.iter().any(|sent| Some(&**sent) == name))
                || !telling.is_empty()
                    && narrow(&mut candidates, |one| {
                        one.sent_names.iter().any(|sent| telling_words(sent) == telling)
                    });
        if asked.schema.is_some() {
            narrow(&mut candidates, |one| !one.is_prompt);
            narrow(&mut candidates, |one| shares_descriptions(&one.fields, fields));
        }
        let is_named_otherwise = !is_named && !telling.is_empty();
        let has_source = self.schema.is_some() || !self.source.is_empty();
        Match { has_source, candidates, is_named_otherwise, has_name: !is_named_otherwise }
    }
}

/// The declarations that a recorded judge could have.
pub struct Match<'d> {
    /// There were declarations to look among.
    pub has_source: bool,
    candidates: Vec<&'d Declaration>,
    /// The request gives its judge a name that none of them has, so it may be a library's own.
    is_named_otherwise: bool,
    /// The judge goes by the name of its declaration.
    has_name: bool,
}

impl<'d> Match<'d> {
    /// The one that fits. A schema and the prompts that repeat its order count as one.
    pub fn only(&self) -> Option<&'d Declaration> {
        let (first, others) = self.candidates.split_first()?;
        let order = |one: &'d Declaration| one.fields.iter().map(|field| &field.name);
        let repeats = |other: &&'d Declaration| {
            !first.is_prompt && other.is_prompt && order(other).eq(order(first))
        };
        others.iter().all(repeats).then_some(first)
    }

    pub fn fields(&self) -> Option<&'d [Field]> {
        self.only().map(|declaration| &declaration.fields[..])
    }

    pub fn name(&self) -> Option<&'d str> {
        self.only().filter(|_| self.has_name).map(|declaration| &*declaration.name)
    }

    /// True only if the judge is allowed whichever declaration is its own.
    pub fn is_allowed(&self, config: &Config) -> bool {
        let mut candidates = self.candidates.iter();
        !self.is_named_otherwise
            && self.has_allowed(config)
            && candidates.all(|one| is_allowed(one, config))
    }

    pub fn has_allowed(&self, config: &Config) -> bool {
        self.candidates.iter().any(|one| is_allowed(one, config))
    }
}

fn is_allowed(declaration: &Declaration, config: &Config) -> bool {
    let names = [&declaration.name, &declaration.short_name];
    declaration.allowed || names.iter().any(|name| config.allowed.contains(name))
}

/// Keeps the candidates that pass, and says whether any did. If none does, it keeps them all.
fn narrow(candidates: &mut Vec<&Declaration>, passes: impl Fn(&Declaration) -> bool) -> bool {
    let any_passes = candidates.iter().any(|candidate| passes(candidate));
    candidates.retain(|candidate| !any_passes || passes(candidate));
    any_passes
}

fn read_schema(path: &Path, config: &Config) -> Result<Declaration> {
    let (bytes, arena) = (fs::read(path)?, Arena::new());
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let schema = schema_in_file(json::parse(&text, &arena)?, &arena);
    let schema = AskedSchema::new(
        schema.context("it holds no JSON Schema with `properties`")?,
        &config.vocabulary,
    );
    let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let place = Place::line(path.to_owned(), 1);
    let name = schema.name.unwrap_or_else(stem);
    Ok(Declaration {
        short_name: name.clone(),
        sent_names: vec![name.clone()],
        is_prompt: false,
        name,
        place,
        fields: schema.fields,
        allowed: false,
    })
}

/// In words, so that a prompt's `Final Score` meets a reply's `final_score`.
fn names(fields: &[Field]) -> BTreeSet<Vec<String>> {
    fields.iter().map(|field| words(&field.name)).collect()
}

/// Where either side does not show what an object holds, its name is enough.
fn has_same_names(declared: &[Field], seen: &[Field]) -> bool {
    let matches_inside = |a: &Field| {
        let mut same = seen.iter().filter(|b| b.name == a.name && !b.children.is_empty());
        a.children.is_empty() || same.all(|b| has_same_names(&a.children, &b.children))
    };
    names(declared) == names(seen) && declared.iter().all(matches_inside)
}

/// Whether both describe some field in the same words, and none in different words.
fn shares_descriptions(declared: &[Field], sent: &[Field]) -> bool {
    let described = declared.iter().filter(|field| !field.description.is_empty());
    let is_sent = |field: &Field| {
        sent.iter().any(|other| other.name == field.name && other.description == field.description)
    };
    described.map(is_sent).min().unwrap_or(false)
}
