//! Watches the items of a list and the entries of an object.

use std::collections::BTreeSet;
use std::fmt;

use serde_core::de::{
    DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use super::tracker::{Stop, Tracker};
use super::watch::{Place, stopped};

pub(super) struct Items<'t, 's, A> {
    items: A,
    place: Place<'t, 's>,
    index: usize,
}

impl<'t, 's, A> Items<'t, 's, A> {
    pub fn new(items: A, place: Place<'t, 's>) -> Self {
        Items { items, place, index: 0 }
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, '_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let place = Place { tracker: &mut *self.place.tracker, ..self.place };
        let item = self.items.next_element_seed(place.watch(seed));
        if item.is_err() {
            self.place.tracker.failed_in_item(self.index);
        }
        self.index += 1;
        item
    }
}

pub(super) struct Entries<'t, 's, A> {
    entries: A,
    keys: Keys<'t, 's>,
}

impl<'t, 's, A> Entries<'t, 's, A> {
    pub fn new(entries: A, tracker: &'t mut Tracker<'s>, object: usize) -> Self {
        tracker.open(object);
        let unknown = BTreeSet::new();
        Entries {
            entries,
            keys: Keys { tracker, object, current: None, expected: object + 1, unknown },
        }
    }
}

/// The keys of one object so far.
struct Keys<'t, 's> {
    tracker: &'t mut Tracker<'s>,
    object: usize,
    /// The field that the last key named.
    current: Option<usize>,
    /// The field that is declared after it.
    expected: usize,
    unknown: BTreeSet<String>,
}

impl Keys<'_, '_> {
    #[inline]
    fn add(&mut self, key: &str) -> Result<(), Stop> {
        let outline = self.tracker.outline;
        self.current = outline.field(self.object, key, self.expected);
        match self.current {
            Some(field) => {
                self.expected = outline.nodes[field].end;
                self.tracker.begin_field(field)
            }
            None if self.unknown.insert(key.to_owned()) => Ok(()),
            None => Err(self.tracker.repeated(key)),
        }
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, '_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.entries.next_key_seed(Key { seed, keys: &mut self.keys })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let Some(field) = self.keys.current else { return self.entries.next_value_seed(seed) };
        let tracker = &mut *self.keys.tracker;
        let value =
            self.entries.next_value_seed(Place { tracker, field, list_depth: 0 }.watch(seed));
        let value =
            value.and_then(|value| tracker.end_field(field).map(|()| value).map_err(stopped));
        if value.is_err() {
            tracker.failed_in_field(tracker.outline.slots[field].key.wire);
        }
        value
    }
}

/// Reads one decoded key, and hands it on.
struct Key<'k, 't, 's, S> {
    seed: S,
    keys: &'k mut Keys<'t, 's>,
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Key<'_, '_, '_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<S::Value, D::Error> {
        reader.deserialize_str(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for Key<'_, '_, '_, S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<S::Value, E> {
        self.keys.add(key).map_err(stopped::<E>)?;
        self.seed.deserialize(key.into_deserializer())
    }
}
