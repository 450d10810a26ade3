//! The sorting that maps and schemars do to what they hold.

use std::path::PathBuf;

use judge_order::SortOrder;

use super::libraries::{LIST_THEM, of_library};
use super::{Effect, GO_HELP, Sorting, Undo};
use crate::check::flow::libraries::ARKTYPE;
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::project::cargo::Feature;
use crate::check::shapes::Origin;
use crate::check::syntax::{Entry, ExprKind, MapOrder, Op};

/// The sorting that a map does to its own keys.
pub fn of_map(map: Expr) -> Option<Sorting> {
    let ExprKind::Map(_, order) = map.kind() else { return None };
    let keeper = match map.doc.file.language {
        Language::Rust => "use an `IndexMap`, or a `serde_json::Map` with `preserve_order`",
        Language::Swift => "send the schema as JSON text, since a dictionary has no order",
        _ => "use a map that keeps insertion order, such as `LinkedHashMap`",
    };
    match order {
        MapOrder::Kept => {
            let maker = map.ancestors().find(|outer| outer.is_call())?;
            (maker.callee()?.import_path() == "arktype.type")
                .then(|| of_library(&ARKTYPE, maker))?
        }
        MapOrder::Sorted => Some(Sorting::by_name(map, "this map", keeper)),
        MapOrder::Hashed => Some(Sorting::new(map, "this hash map", Effect::Shuffles, keeper)),
        MapOrder::GoMap => {
            let is_gemini = map.doc.written(&map.span()).starts_with("map[string]*genai.Schema");
            let (help, undo) =
                if is_gemini { (LIST_THEM, Undo::PropertyOrdering) } else { (GO_HELP, Undo::No) };
            Some(Sorting { undo, ..Sorting::by_name(map, "a Go map", help).inherent() })
        }
        MapOrder::SerdeValue => {
            let sorting = serde_value(map, "`serde_json::Value`");
            let is_sorted =
                sorting.as_ref().is_some_and(|sorting| sorting.effect != Effect::Spared);
            if is_sorted { sorting } else { swap_removal(map).or(sorting) }
        }
    }
}

/// With `preserve_order`, `Map::remove` moves the last key into the gap.
fn swap_removal(map: Expr) -> Option<Sorting> {
    let mut keys: Vec<&str> = map.entries().iter().filter_map(Entry::name).collect();
    let mut removal = None;
    for (key, write) in map.later_writes() {
        match (write.op, keys.iter().position(|known| Some(*known) == key)) {
            (Op::Assign, None) => keys.extend(key),
            (Op::Remove, Some(at)) => drop(keys.remove(at)),
            (Op::SwapRemove, Some(at)) => {
                removal = removal.or(Some(write).filter(|_| at + 2 < keys.len()));
                keys.swap_remove(at);
            }
            _ => {}
        }
    }
    let effect = Effect::Leaves(keys.into_iter().map(str::to_owned).collect());
    Some(Sorting {
        span: removal?.span.clone(),
        ..Sorting::new(map, "`Map::remove`", effect, "use `shift_remove`")
    })
}

pub fn serde_value<'p>(at: Expr<'p>, what: &str) -> Option<Sorting<'p>> {
    let build = at.doc.build()?;
    by_feature(at, what, build.serde_json, build.manifest.clone(), "serde_json")
}

/// The sorting that schemars does to the properties of a struct.
pub fn of_class(class: Expr) -> Option<Sorting> {
    let name = class.class().filter(|class| class.is_schemars)?.name_span.clone();
    let build = class.doc.build()?;
    let (feature, owner) =
        build.old_schemars.map_or((build.serde_json, "serde_json"), |own| (own, "schemars"));
    let sorting = by_feature(class, "schemars", feature, build.manifest.clone(), owner);
    let sorting = sorting.or_else(|| build.old_schemars.and_then(|_| flattened_last(class)))?;
    Some(Sorting { span: name, ..sorting })
}

/// schemars 0.8 puts flattened fields after all the others.
fn flattened_last(class: Expr) -> Option<Sorting> {
    let mut fields = class.fields();
    let is_flattened = |field: &judge_order::Field<Origin>| field.data.holder() != class;
    if fields.is_sorted_by_key(is_flattened) {
        return None;
    }
    fields.sort_by_key(is_flattened);
    let effect = Effect::Leaves(fields.into_iter().map(|field| field.name).collect());
    Some(Sorting::new(
        class,
        "`flatten` in schemars 0.8",
        effect,
        "declare the fields in one struct, or use schemars 1",
    ))
}

fn by_feature<'p>(
    at: Expr<'p>,
    what: &str,
    feature: Feature,
    manifest: PathBuf,
    owner: &'static str,
) -> Option<Sorting<'p>> {
    let effect = match feature {
        Feature::On => return None,
        Feature::Accident => Effect::Spared,
        Feature::Off => Effect::Sorts(SortOrder::Name),
    };
    let help =
        format!("add the feature `preserve_order` to {owner} under `[dependencies]` in Cargo.toml");
    Some(Sorting {
        undo: Undo::EnableFeature(manifest, owner),
        ..Sorting::new(at, what, effect, help)
    })
}
