//! Sets the order where a library takes it from: an annotation, or `propertyOrdering`.

use judge_order::{Field, Shape, SortOrder};

use super::{Order, gap_before, newline};
use crate::check::fix::change::{Change, Edit};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::rules::Case;
use crate::check::shapes::Origin;
use crate::check::syntax::{ClassField, Entry, ExprKind, Key, MapOrder, line_end};

/// The Gemini SDKs whose `Schema` has no such field.
const WITHOUT_ORDERING: &[&str] =
    &["google.generativeai", "@google/generative-ai", "generative-ai-go", "vertexai/genai"];
const JACKSON: &str = "com.fasterxml.jackson.annotation";

/// Swaps the names in Java's `@JsonPropertyOrder`, or the numbers in C#'s. `None` if the class has
/// neither, so that the fields themselves must move.
pub fn swap(order: &Order) -> Option<Result<Vec<Change>, String>> {
    let (class, doc) = (order.holder().class()?, order.holder().doc);
    let declared = |name: &str| class.fields.iter().find(|field| field.name == name);
    let new: Vec<_> = order.moved.iter().filter_map(|(name, _)| declared(name)).collect();
    new.iter().find(|field| field.rank.is_some())?;
    let old = class.fields.iter().filter(|field| order.moves(&field.name));
    let rank = |field: &ClassField| field.rank.clone().filter(|rank| !rank.is_empty());
    let change = |(old, new): (&ClassField, &&ClassField)| {
        let (old, new) =
            rank(old).zip(rank(new)).ok_or("its `JsonPropertyOrder` leaves a field out")?;
        // A list gets the new field's name, while the new field gets the place's number.
        let (slot, from) =
            if doc.file.language == Language::CSharp { (new, old) } else { (old, new) };
        Change::in_module(doc, Edit::Replace(slot, doc.written(&from).into()))
    };
    Some(old.zip(&new).map(change).collect())
}

/// Each object that sorting by name would leave cold, with its fields in the right order. If it
/// leaves none cold, each that owes this to spelling.
fn to_rank<'a, 'p>(case: &Case<'a, 'p>) -> Vec<Vec<&'a Field<Origin<'p>>>> {
    let mut sorted = case.template.fields.clone();
    SortOrder::Name.apply(&mut sorted);
    let (sorted, shape) = (Shape::new(&sorted, case.vocabulary), &case.shape);
    let pairs = sorted.pairs().filter(|pair| !sorted.is_cold() || pair.verdict < pair.basis);
    let holders =
        pairs.filter_map(|pair| Some(sorted.nodes()[sorted.siblings(pair)?.verdict].parent));
    let (paths, moves) = (holders.map(|it| sorted.path(it)).collect::<Vec<_>>(), shape.repair());
    let objects = (0..shape.nodes().len()).filter(|&object| paths.contains(&shape.path(object)));
    let fields = |object| shape.repaired(&moves, object).into_iter().map(|it| shape.field(it));
    objects.map(|object| fields(object).collect()).collect()
}

/// Puts `@JsonPropertyOrder` on each Java or Kotlin class that needs it, for a library that sorts without.
pub fn annotate(case: &Case) -> Result<Vec<Change>, String> {
    let mut changes = Vec::new();
    for fields in to_rank(case) {
        let class = *fields[0].data.via.last().unwrap_or(&case.judge.at);
        let (doc, start) = (class.doc, class.span().start);
        let is_ranked =
            class.class().is_none_or(|it| it.fields.iter().any(|field| field.rank.is_some()));
        if is_ranked {
            return Err("it has no place for a new `@JsonPropertyOrder`".into());
        }
        let names: Vec<_> = fields.iter().map(|field| format!("{:?}", field.name)).collect();
        let text = doc.parsed.text();
        let listed = match doc.file.language {
            Language::Kotlin => names.join(", "),
            _ => format!("{{{}}}", names.join(", ")),
        };
        let annotation = format!("@JsonPropertyOrder({listed}){}", gap_before(text, start));
        changes.push(Change::in_module(doc, Edit::Replace(start..start, annotation))?);
        changes
            .extend(import_annotation(class).map(|edit| Change::in_module(doc, edit)).transpose()?);
    }
    Ok(changes)
}

/// In its alphabetical place among the file's imports; or, if there are none, below its package.
fn import_annotation(class: Expr) -> Option<Edit> {
    let (text, import) = (class.doc.parsed.text(), format!("import {JACKSON}.JsonPropertyOrder"));
    if text.contains(&import) || class.module().star_imports.iter().any(|all| all == JACKSON) {
        return None;
    }
    let import = import + if class.doc.file.language == Language::Java { ";" } else { "" };
    let starts =
        [0].into_iter().chain(text[..class.span().start].match_indices('\n').map(|it| it.0 + 1));
    let lines_with =
        |word: &'static str| starts.clone().filter(move |&at| text[at..].starts_with(word));
    let imports: Vec<_> =
        lines_with("import ").filter(|&at| !text[at..].starts_with("import static")).collect();
    let (next, newline) = (imports.iter().find(|&&at| text[at..] > *import), newline(text));
    let (at, new) = match (next, imports.last(), lines_with("package ").next()) {
        (Some(&next), ..) => (next, format!("{import}{newline}")),
        (None, Some(&last), _) => (line_end(text, last), format!("{newline}{import}")),
        (None, None, Some(package)) => {
            (line_end(text, package), format!("{newline}{newline}{import}"))
        }
        (None, None, None) => (0, format!("{import}{newline}{newline}")),
    };
    Some(Edit::Replace(at..at, new))
}

/// Adds `propertyOrdering` beside the `properties` of each object that needs it.
pub fn list_properties(case: &Case, sent_at: Expr) -> Result<Vec<Change>, String> {
    let is_old =
        |at: Expr| WITHOUT_ORDERING.iter().find(|sdk| at.doc.parsed.text().contains(**sdk));
    if let Some(sdk) = is_old(sent_at).or(is_old(case.judge.at)) {
        return Err(format!("`{sdk}` has no `propertyOrdering`, unlike the SDK that follows it"));
    }
    let change = |fields: Vec<&Field<Origin>>| {
        let schema = fields[0].data.via.iter().find_map(|at| Some((*at, at.entry("properties")?)));
        let (schema, properties) = schema.ok_or("its `properties` are not written in one place")?;
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let member = ordering(schema, properties, &names)
            .ok_or("`propertyOrdering` has to be set by hand here")?;
        let (start, text) = (properties.span.start, schema.doc.parsed.text());
        let is_block = schema.doc.file.language == Language::Yaml
            && !schema.doc.written(&schema.span()).starts_with('{');
        let new = format!("{member}{}{}", if is_block { "" } else { "," }, gap_before(text, start));
        Change::in_module(schema.doc, Edit::Replace(start..start, new))
    };
    to_rank(case).into_iter().map(change).collect()
}

/// The new member, in the style of `properties`.
fn ordering(schema: Expr, properties: &Entry, names: &[&str]) -> Option<String> {
    let (Key::Named(..), language) = (&properties.key, schema.doc.file.language) else {
        return None;
    };
    let written = schema.doc.written(&properties.span);
    let own_quote = written.chars().next().filter(|it| matches!(it, '"' | '\''));
    let quote = own_quote.or(written.chars().find(|it| matches!(it, '"' | '\''))).unwrap_or('"');
    let is_plain = |name: &&str| !name.contains(['"', '\'', '\\', '<']);
    let list = names
        .iter()
        .all(is_plain)
        .then(|| names.iter().map(|name| format!("{quote}{name}{quote}")))?;
    let list = list.collect::<Vec<_>>().join(", ");
    // In Go, a quoted key is a map's, unless a string spells the schema out as JSON.
    let is_go_map = matches!(schema.kind(), ExprKind::Map(_, MapOrder::GoMap));
    Some(match (language, own_quote) {
        (Language::Toml, _) => return None,
        _ if written.starts_with(['\\', '[']) || written.starts_with("\"\"") => return None,
        _ if is_go_map => format!("\"propertyOrdering\": []string{{{list}}}"),
        (_, Some(_))
            if written[1..].starts_with("properties")
                && written[12..].trim_start().starts_with(':') =>
        {
            format!("{quote}propertyOrdering{quote}: [{list}]")
        }
        (Language::Python, None) => format!("property_ordering=[{list}]"),
        (Language::JavaScript | Language::Yaml, None) => format!("propertyOrdering: [{list}]"),
        (Language::Go, None) => format!("PropertyOrdering: []string{{{list}}}"),
        _ => return None,
    })
}
