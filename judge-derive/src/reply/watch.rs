//! Stands between serde_json and a judge's `Deserialize`, and tells the tracker what passes.
//!
//! It sees the text in order even under `flatten`, where serde buffers values before it reads them.

use std::fmt;
use std::marker::PhantomData;

use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess,
    Unexpected, Visitor,
};

use super::access::{Entries, Items};
use super::tracker::{Stop, Tracker};
use crate::shape::Shape;

pub(super) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    reader: D,
    tracker: &mut Tracker,
) -> Result<T, D::Error> {
    Place { tracker, field: 0, list_depth: 0 }.watch(PhantomData).deserialize(reader)
}

/// A value's place in the outline.
pub(super) struct Place<'t, 's> {
    pub tracker: &'t mut Tracker<'s>,
    pub field: usize,
    /// How many of the field's lists have been entered.
    pub list_depth: usize,
}

impl<'t, 's> Place<'t, 's> {
    pub fn watch<T>(self, inner: T) -> Watch<'t, 's, T> {
        Watch { inner, place: self }
    }
}

/// A seed, deserializer or visitor for the value at `place`.
pub(super) struct Watch<'t, 's, T> {
    inner: T,
    place: Place<'t, 's>,
}

pub(super) fn stopped<E: Error>(_: Stop) -> E {
    E::custom("the reply failed a check")
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Watch<'_, '_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.place.watch(reader))
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($argument,)* self.place.watch(visitor))
        }
    )+};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Watch<'_, '_, D> {
    type Error = D::Error;

    forward! {
        deserialize_any() deserialize_bool() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_option() deserialize_seq()
        deserialize_map() deserialize_newtype_struct(name: &'static str)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
    }

    serde_core::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }

    /// Rounded to an `f32` first, 0.1 would lie above a maximum of 0.1.
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_str(self.place.watch(UnitVariant(visitor)))
    }
}

macro_rules! numbers {
    ($($method:ident($type:ty))+) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.place.tracker.number(self.place.field, value as f64).map_err(stopped::<E>)?;
            self.inner.$method(value)
        }
    )+};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Watch<'_, '_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(f)
    }

    numbers!(visit_u64(u64) visit_i64(i64) visit_u128(u128) visit_i128(i128));

    /// To JSON Schema, 4.0 is an integer.
    fn visit_f64<E: Error>(self, value: f64) -> Result<V::Value, E> {
        let Place { tracker, field, .. } = self.place;
        tracker.number(field, value).map_err(stopped::<E>)?;
        let whole = value as i32;
        match tracker.outline.slots[field].core.shape {
            Shape::Integer(_) if f64::from(whole) == value => self.inner.visit_i32(whole),
            _ => self.inner.visit_f64(value),
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<V::Value, E> {
        self.place.tracker.content();
        self.inner.visit_bool(value)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        let text = self.place.tracker.text(self.place.field, text).map_err(stopped::<E>)?;
        self.inner.visit_str(text)
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<V::Value, E> {
        let text = self.place.tracker.text(self.place.field, text).map_err(stopped::<E>)?;
        self.inner.visit_borrowed_str(text)
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit()
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, reader: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.place.watch(reader))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, reader: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.place.watch(reader))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let Place { tracker, field, list_depth } = self.place;
        // serde would fill a struct from a list, which has no keys to check.
        if list_depth == tracker.outline.slots[field].core.list_depth {
            return Err(Error::invalid_type(Unexpected::Seq, &self.inner));
        }
        let place = Place { tracker, field, list_depth: list_depth + 1 };
        self.inner.visit_seq(Items::new(items, place))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let Place { tracker, field: object, .. } = self.place;
        if !matches!(tracker.outline.slots[object].core.shape, Shape::Object(_)) {
            tracker.content();
            return self.inner.visit_map(entries);
        }
        self.inner.visit_map(Entries::new(entries, tracker, object))
    }
}

/// Reads a string as an enum.
struct UnitVariant<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for UnitVariant<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        self.0.visit_enum(text.into_deserializer())
    }
}
