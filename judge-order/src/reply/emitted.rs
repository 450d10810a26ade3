//! Lists a reply's fields in the order in which the model wrote them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::tree::{is_object, items, kind, members};
use super::{Tree, View};
use crate::{Field, Kind};

/// The most fields that a reply may have. Items of a list that look alike count once.
pub const MAX_FIELDS: usize = 10_000;
/// The same, once each object has been given the fields that it lacks.
const MAX_COMPLETED_FIELDS: usize = 10 * MAX_FIELDS;

/// What a reply has for a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Filled,
    Null,
    Blank,
    /// Asked for, and not written.
    Absent,
    /// Not written here, though other items of the same list have it.
    Elsewhere,
}

impl Presence {
    pub fn is_written(self) -> bool {
        !matches!(self, Presence::Absent | Presence::Elsewhere)
    }
}

/// How a field was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Written {
    pub presence: Presence,
    /// For an object in a list, its position; one for each list, if lists are nested.
    pub item: Vec<usize>,
}

/// The fields of a reply in emitted order; `None` past [`MAX_FIELDS`].
///
/// A repeated key takes its first position. A list appears once for each form that its items take,
/// so that every item is judged. If the reply itself is a list, its items have no name.
pub fn written(reply: &impl Tree) -> Option<Vec<Field<Written>>> {
    let mut room = MAX_FIELDS;
    if is_object(reply) { members_of(reply, &mut room) } else { fields_of("", reply, &mut room) }
}

/// The `written` fields with the types and roles that were `asked` for, and after them those that
/// are missing; `None` if that makes too many. [`Shape`](crate::Shape) applies the rule to these.
pub fn complete(written: &[Field<Written>], asked: &[Field]) -> Option<Vec<Field<Written>>> {
    merge(written, &as_replied(written, asked), &mut { MAX_COMPLETED_FIELDS })
}

/// Whether the `written` fields are not in the order that was `asked` for.
pub fn departs(written: &[Field<Written>], asked: &[Field]) -> bool {
    departs_within(written, &as_replied(written, asked))
}

/// A hash of all that [`written`] shows but positions: keys, kinds and what is blank.
pub fn fingerprint(value: &impl Tree, hasher: &impl BuildHasher) -> u64 {
    let mix = |hash: u64, more: u64| hasher.hash_one((hash, more));
    match value.view() {
        View::Object(_) => members(value).fold(1, |hash, (key, value)| {
            hasher.hash_one((hash, key, says_object(key, value), fingerprint(value, hasher)))
        }),
        // The length of a list is no part of it.
        View::List(items) => {
            let mut forms: Vec<_> = items.iter().map(|item| fingerprint(item, hasher)).collect();
            forms.sort_unstable();
            forms.dedup();
            forms.into_iter().fold(mix(2, kind(value) as u64), mix)
        }
        _ => mix(3 + u64::from(value.is_blank()), kind(value) as u64),
    }
}

fn says_object(key: &str, value: &impl Tree) -> bool {
    key == "type" && matches!(value.view(), View::Text("object"))
}

fn members_of(object: &impl Tree, room: &mut usize) -> Option<Vec<Field<Written>>> {
    let mut fields = Vec::new();
    // A model that echoes its schema has not filled it in.
    if members(object).any(|(key, value)| says_object(key, value))
        && members(object).any(|(key, value)| key == "properties" && is_object(value))
    {
        return Some(fields);
    }
    let mut seen = HashSet::new();
    for (key, value) in members(object).filter(|(key, _)| seen.insert(*key)) {
        fields.extend(fields_of(key, value, room)?);
    }
    Some(fields)
}

fn fields_of<T: Tree>(name: &str, value: &T, room: &mut usize) -> Option<Vec<Field<Written>>> {
    let mut found = Vec::new();
    if is_object(value) || !objects_in(value, &mut Vec::new(), &mut HashSet::new(), &mut found) {
        found.push((Vec::new(), value));
    }
    let field = |(item, value): (_, &T)| {
        *room = room.checked_sub(1)?;
        let presence = match value.view() {
            View::Null => Presence::Null,
            _ if value.is_blank() => Presence::Blank,
            _ => Presence::Filled,
        };
        let own = Field::with_data(name, kind(value), Written { presence, item });
        Some(Field { children: members_of(value, room)?, ..own })
    };
    found.into_iter().map(field).collect()
}

/// Gathers the first object of each form in a list, and says whether there was any.
fn objects_in<'t, T: Tree>(
    list: &'t T,
    position: &mut Vec<usize>,
    forms: &mut HashSet<u64>,
    found: &mut Vec<(Vec<usize>, &'t T)>,
) -> bool {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    for (index, item) in items(list).iter().enumerate() {
        position.push(index);
        if is_object(item) && forms.insert(fingerprint(item, &hasher)) {
            found.push((position.clone(), item));
        }
        objects_in(item, position, forms, found);
        position.pop();
    }
    !found.is_empty()
}

/// A model that was asked for one object may write a list of them.
fn as_replied(written: &[Field<Written>], asked: &[Field]) -> Vec<Field> {
    match written.first() {
        Some(first) if first.name.is_empty() && !first.data.item.is_empty() => {
            vec![Field::object("", asked.to_vec())]
        }
        _ => asked.to_vec(),
    }
}

fn merge(
    written: &[Field<Written>],
    asked: &[Field],
    room: &mut usize,
) -> Option<Vec<Field<Written>>> {
    let by_name: HashMap<_, _> = asked.iter().map(|field| (&*field.name, field)).collect();
    let mut merged = Vec::new();
    for forms in written.chunk_by(|a, b| a.name == b.name) {
        let asked = by_name.get(&*forms[0].name).copied();
        let mut names = HashSet::new();
        let in_any_form = forms.iter().flat_map(|form| &form.children);
        let in_any_form: Vec<_> = in_any_form.filter(|field| names.insert(&field.name)).collect();
        for field in forms {
            let mut own = asked.map_or_else(
                || Field::with_data(&field.name, field.kind, field.data.clone()),
                |asked| asked.alone_with(field.data.clone()),
            );
            if field.kind == Kind::Object {
                own.children = merge(&field.children, asked.map_or(&[], |a| &a.children), room)?;
                let others = in_any_form.iter().copied();
                add_missing(&mut own.children, others, Presence::Elsewhere, room)?;
            }
            if matches!(own.kind, Kind::Unknown | Kind::Object) || !own.children.is_empty() {
                own.kind = field.kind;
            }
            merged.push(own);
        }
    }
    add_missing(&mut merged, asked.iter(), Presence::Absent, room)?;
    Some(merged)
}

fn add_missing<'f, T: 'f>(
    fields: &mut Vec<Field<Written>>,
    wanted: impl Iterator<Item = &'f Field<T>>,
    presence: Presence,
    room: &mut usize,
) -> Option<()> {
    let mut names: HashSet<_> = fields.iter().map(|field| field.name.clone()).collect();
    for field in wanted.filter(|field| names.insert(field.name.clone())) {
        *room = room.checked_sub(1)?;
        let mut missing = field.alone_with(Written { presence, item: Vec::new() });
        add_missing(&mut missing.children, field.children.iter(), presence, room)?;
        fields.push(missing);
    }
    Some(())
}

fn departs_within(written: &[Field<Written>], asked: &[Field]) -> bool {
    let ranks: HashMap<_, _> =
        asked.iter().enumerate().map(|(rank, field)| (&*field.name, rank)).collect();
    let mut ranked = written.iter().filter_map(|field| Some((*ranks.get(&*field.name)?, field)));
    !ranked.clone().map(|(rank, _)| rank).is_sorted()
        || ranked.any(|(rank, field)| departs_within(&field.children, &asked[rank].children))
}

impl<T> Field<T> {
    /// All that is known of this field but its children, with other data.
    fn alone_with<U>(&self, data: U) -> Field<U> {
        Field {
            optional: self.optional,
            description: self.description.clone(),
            mark: self.mark,
            ..Field::with_data(&self.name, self.kind, data)
        }
    }
}
