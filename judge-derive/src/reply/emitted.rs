//! A reply's keys as they were written. A `Value` would merge the repeated ones.

use std::fmt;

use judge_order::Kind;
use serde_core::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::tracker::is_blank;

pub(super) enum Emitted {
    Scalar { kind: Kind, is_blank: bool },
    List(Vec<Emitted>),
    Object(Vec<(String, Emitted)>),
}

impl Emitted {
    pub fn is_blank(&self) -> bool {
        match self {
            Emitted::Scalar { is_blank, .. } => *is_blank,
            Emitted::List(items) => items.iter().all(Emitted::is_blank),
            Emitted::Object(entries) => entries.iter().all(|(_, value)| value.is_blank()),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Emitted::Scalar { kind, .. } => *kind,
            Emitted::List(items) => {
                let mut kinds = items.iter().map(Emitted::kind);
                kinds.find(|kind| *kind != Kind::Unknown).unwrap_or(Kind::Unknown)
            }
            Emitted::Object(_) => Kind::Object,
        }
    }
}

impl<'de> Deserialize<'de> for Emitted {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! never_blank {
    ($($method:ident($type:ty) => $kind:ident)+) => {$(
        fn $method<E: Error>(self, _: $type) -> Result<Emitted, E> {
            Ok(Emitted::Scalar { kind: Kind::$kind, is_blank: false })
        }
    )+};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Emitted;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    never_blank! {
        visit_bool(bool) => Boolean
        visit_u64(u64) => Number
        visit_i64(i64) => Number
        visit_f64(f64) => Number
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Emitted, E> {
        Ok(Emitted::Scalar { kind: Kind::Text, is_blank: is_blank(text) })
    }

    fn visit_unit<E: Error>(self) -> Result<Emitted, E> {
        Ok(Emitted::Scalar { kind: Kind::Unknown, is_blank: true })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Emitted, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Emitted::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Emitted, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Emitted::Object)
    }
}
