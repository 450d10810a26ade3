//! The orders that serialisers and stores impose on keys.

use std::cmp::Ordering;

use crate::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SortOrder {
    /// Bytewise, capitals first: serde_json, Go maps, PyYAML and every `sort_keys`.
    Name,
    /// Shorter keys first, then bytewise: PostgreSQL `jsonb` and MySQL `JSON`.
    Length,
}

impl SortOrder {
    pub fn compare(self, a: &str, b: &str) -> Ordering {
        match self {
            SortOrder::Name => a.cmp(b),
            SortOrder::Length => (a.len(), a).cmp(&(b.len(), b)),
        }
    }

    /// Sorts the fields of every object in the tree.
    pub fn apply<T>(self, fields: &mut [Field<T>]) {
        fields.sort_by(|a, b| self.compare(&a.name, &b.name));
        for field in fields {
            self.apply(&mut field.children);
        }
    }

    /// Whether these keys could have come out of such a sort.
    pub fn holds<'a>(self, keys: impl IntoIterator<Item = &'a str>) -> bool {
        keys.into_iter().is_sorted_by(|a, b| self.compare(a, b).is_le())
    }
}
