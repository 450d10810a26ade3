//! A reply's JSON, whichever parser read it, and what counts as blank.

use crate::Kind;

/// Strings that show a field to be a choice, where no schema says so.
const CHOICES: &[&str] = &["yes", "no", "true", "false", "pass", "fail"];

/// Whether a text holds nothing that a reader could see.
#[inline]
pub fn is_blank(text: &str) -> bool {
    let has_no_width = |c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    text.chars().all(|c| c.is_whitespace() || has_no_width(c))
}

/// One level of a [`Tree`].
pub enum View<'t, T: Tree> {
    Null,
    Boolean,
    Number,
    Text(&'t str),
    List(&'t [T]),
    Object(&'t [(T::Key, T)]),
}

/// JSON that keeps every key where it was written, repeats included.
pub trait Tree: Sized {
    type Key: AsRef<str>;

    fn view(&self) -> View<'_, Self>;

    /// Null, blank text, or a list or object that holds nothing else.
    #[inline]
    fn is_blank(&self) -> bool {
        match self.view() {
            View::Null => true,
            View::Boolean | View::Number => false,
            View::Text(text) => is_blank(text),
            View::List(items) => items.iter().all(Self::is_blank),
            View::Object(members) => members.iter().all(|(_, value)| value.is_blank()),
        }
    }
}

pub(super) fn items<T: Tree>(value: &T) -> &[T] {
    if let View::List(items) = value.view() { items } else { &[] }
}

pub(super) fn members<T: Tree>(value: &T) -> impl Iterator<Item = (&str, &T)> {
    let members = if let View::Object(members) = value.view() { members } else { &[] };
    members.iter().map(|(key, value)| (key.as_ref(), value))
}

pub(super) fn is_object(value: &impl Tree) -> bool {
    matches!(value.view(), View::Object(_))
}

/// A list has the kind of its first item that has one.
pub(super) fn kind(value: &impl Tree) -> Kind {
    match value.view() {
        View::Null => Kind::Unknown,
        View::Boolean => Kind::Boolean,
        View::Number => Kind::Number,
        View::Text(text) if CHOICES.iter().any(|word| text.eq_ignore_ascii_case(word)) => {
            Kind::Enum
        }
        View::Text(_) => Kind::Text,
        View::List(items) => {
            items.iter().map(kind).find(|&kind| kind != Kind::Unknown).unwrap_or(Kind::Unknown)
        }
        View::Object(_) => Kind::Object,
    }
}
