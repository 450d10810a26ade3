//! Watches the items of a list and the entries of an object.

use std::fmt;

use serde_core::de::{
    DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use super::tracker::Tracker;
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
        Entries { entries, keys: Keys { tracker, object, current: None, expected: object + 1 } }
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
}

impl Keys<'_, '_> {
    #[inline]
    fn add(&mut self, key: &str) {
        let outline = self.tracker.outline;
        self.current = outline.field(self.object, key, self.expected);
        match self.current {
            Some(field) => {
                self.tracker.went_on(self.expected, field);
                self.expected = outline.nodes[field].end;
            }
            None => self.tracker.has_doubts = true,
        }
    }

    #[inline]
    fn end(&mut self) {
        self.tracker.went_on(self.expected, self.tracker.outline.nodes[self.object].end);
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, '_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let key = self.entries.next_key_seed(Key { seed, keys: &mut self.keys })?;
        if key.is_none() {
            self.keys.end();
        }
        Ok(key)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let Some(field) = self.keys.current else { return self.entries.next_value_seed(seed) };
        let tracker = &mut *self.keys.tracker;
        let contents_before = tracker.contents;
        // An enum with data has been checked beforehand.
        let value = if tracker.outline.slots[field].has_variant_data {
            tracker.content();
            self.entries.next_value_seed(seed)
        } else {
            self.entries.next_value_seed(Place { tracker, field, list_depth: 0 }.watch(seed))
        };
        let value = value.and_then(|value| {
            tracker.end_field(field, contents_before).map(|()| value).map_err(stopped)
        });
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
        self.keys.add(key);
        self.seed.deserialize(key.into_deserializer())
    }
}
