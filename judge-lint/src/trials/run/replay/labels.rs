//! Makes an item of each recorded request, with its row of the user's labels.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::recording::Recorded;
use crate::output::{counted, excerpt, one_line};
use crate::trials::conversation;
use crate::trials::input::{self, Fields, Row, cell, required_cell, same_name};
use crate::trials::run::items::Item;

/// The field of an item that stands for its whole request.
pub const REQUEST_HASH: &str = "request_sha256";

pub fn items(requests: &[Recorded], labels: Option<&Path>) -> Result<Vec<Item>> {
    let mut items: Vec<_> = requests.iter().map(item).collect();
    let Some(path) = labels else { return Ok(items) };
    let places = requests.iter().enumerate();
    let places: HashMap<_, _> =
        places.flat_map(|(at, it)| it.known_as.iter().map(move |id| (id.as_str(), at))).collect();
    let (mut matched, mut strays) = (0, Vec::new());
    input::read_rows(path, &["id", "label"], |Row { fields, .. }| {
        let id = required_cell(&fields, "id")?;
        let Some(&at) = places.get(&*id) else {
            strays.push(excerpt(&id, 60));
            return Ok(());
        };
        let own = &mut items[at].fields;
        match (cell(own, "label")?, cell(&fields, "label")?) {
            (Some(old), Some(new)) if old.to_lowercase() != new.to_lowercase() => {
                bail!("`{id}` is labelled `{new}`, but the same request was labelled `{old}` above")
            }
            (_, new) => matched += usize::from(new.is_some()),
        }
        // Other columns are kept for `report --by`.
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null() && *value != "") {
            if own.keys().all(|known| !same_name(known, name)) {
                own.insert(name.clone(), value.clone());
            }
        }
        Ok(())
    })?;
    let (name, example) = (path.display(), &requests[0].id);
    ensure!(
        matched > 0,
        "{name} gives no `label` for any call of this judge\nhelp: an `id` is the call's custom_id, \
         else its response's id, else its place; the first is `{example}`"
    );
    if let Some(first) = strays.first() {
        let ids = counted(strays.len(), "id");
        eprintln!(
            "warning: {name} has {ids} that no call of this judge has, such as `{}`",
            one_line(first)
        );
    }
    Ok(items)
}

fn item(request: &Recorded) -> Item {
    let fields = [
        ("id", request.id.clone()),
        ("prompt", conversation::transcript(&request.body)),
        (REQUEST_HASH, request.sha256.clone()),
    ];
    let fields: Fields =
        fields.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    Item { id: request.id.clone(), fields }
}
