//! The order that a judge was declared in, from `--schema` or `--source`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use judge_order::Field;

use super::contract::Contract;
use super::request::schema_in_file;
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

    /// The declaration of the judge that has these fields and perhaps this name.
    pub fn find(&self, fields: &[Field], name: Option<&str>) -> Option<&Declaration> {
        let wanted = names(fields);
        // A reply may leave fields out, and the user has said which judge it is.
        let given = self.schema.as_ref().filter(|given| wanted.is_subset(&names(&given.fields)));
        given.or_else(|| {
            let mut alike: Vec<_> =
                self.source.iter().filter(|d| has_same_names(&d.fields, fields)).collect();
            if alike.iter().any(|declaration| Some(&*declaration.name) == name) {
                alike.retain(|declaration| Some(&*declaration.name) == name);
            }
            // Where several could be meant, they count only if they agree.
            let first = *alike.first()?;
            let agrees = |other: &&Declaration| {
                other.allowed == first.allowed && order(&other.fields) == order(&first.fields)
            };
            alike.iter().all(agrees).then_some(first)
        })
    }
}

fn read_schema(path: &Path, config: &Config) -> Result<Declaration> {
    let (bytes, arena) = (fs::read(path)?, Arena::new());
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let schema = schema_in_file(json::parse(&text, &arena)?, &arena);
    let contract = Contract::new(
        schema.context("it holds no JSON Schema with `properties`")?,
        &config.vocabulary,
    );
    let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let place = Place::line(path.to_owned(), 1);
    Ok(Declaration {
        name: contract.name.unwrap_or_else(stem),
        place,
        fields: contract.fields,
        allowed: false,
    })
}

fn names(fields: &[Field]) -> BTreeSet<&str> {
    fields.iter().map(|field| &*field.name).collect()
}

/// Where either side does not show what an object holds, its name is enough.
fn has_same_names(declared: &[Field], seen: &[Field]) -> bool {
    let matches_inside = |a: &Field| {
        let mut same = seen.iter().filter(|b| b.name == a.name && !b.children.is_empty());
        a.children.is_empty() || same.all(|b| has_same_names(&a.children, &b.children))
    };
    names(declared) == names(seen) && declared.iter().all(matches_inside)
}

fn order(fields: &[Field]) -> Vec<&str> {
    fields.iter().flat_map(|field| [vec![&*field.name], order(&field.children)].concat()).collect()
}
