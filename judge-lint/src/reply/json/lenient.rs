//! Gives judge-order's reading of sloppy or cut JSON in this crate's tree.

use judge_order::reply::{self, Salvaged};

use super::{Json, parse_prefix};
use crate::reply::Arena;

/// Reads the object or array that `text` starts with, as far as it goes.
pub fn salvage<'a>(text: &'a str, arena: &'a Arena) -> Salvaged<Json<'a>> {
    if let Ok((value, rest)) = parse_prefix(text, arena) {
        return Salvaged { value, len: text.len() - rest.len(), fault: None };
    }
    let Salvaged { value, len, fault } = reply::salvage(text);
    Salvaged { value: copied(&value, arena), len, fault }
}

fn copied<'a>(value: &reply::Json<'a>, arena: &'a Arena) -> Json<'a> {
    match value {
        reply::Json::Null => Json::Null,
        reply::Json::Boolean(flag) => Json::Bool(*flag),
        reply::Json::Number(digits) => Json::Number(digits),
        reply::Json::Text(text) => Json::Text(arena.alloc_str(text)),
        reply::Json::List(items) => {
            Json::Array(arena.alloc_slice_fill_iter(items.iter().map(|item| copied(item, arena))))
        }
        reply::Json::Object(members) => {
            let members =
                members.iter().map(|(key, value)| (&*arena.alloc_str(key), copied(value, arena)));
            Json::Object(arena.alloc_slice_fill_iter(members))
        }
    }
}
