//! Puts the value under a key, which may be a sink.

use super::follower::Follower;
use super::trail::{Carried, Trail, Wrapping};
use super::{Sink, sinks};
use crate::check::project::Expr;
use crate::check::shapes::DEFINITIONS;
use crate::check::syntax::{COMPUTED, Key};

impl<'p> Follower<'p> {
    pub(super) fn put_in_map(&mut self, mut trail: Trail<'p>, map: Expr<'p>) {
        self.keyed(&mut trail, map);
        if let Some(name) = trail.at.key() {
            self.referenced(&trail, map, name);
        }
        self.go(under_key(trail, map), map);
    }

    /// Notes a reach if the value's key in a map, or its keyword in a call, is a sink's.
    pub(super) fn keyed(&mut self, trail: &mut Trail<'p>, holder: Expr<'p>) {
        let entry = holder.module().entry_of(trail.at.id);
        let Some(Key::Named(name, span)) = entry.map(|entry| &entry.key) else { return };
        // A field of a schema may be called `format` or `tools` too.
        let lists_fields = holder.parent().is_some_and(Expr::is_declaration);
        let is_whole_request = trail.is_request && (trail.is_bare() || !trail.is_text());
        if let Some(sink) = sinks::keyed(name, holder).filter(|_| !lists_fields) {
            trail.is_request |= self.reach(trail, sink, name, holder, span.clone());
        } else if trail.is_text() && sinks::takes_prompt(Some(name), holder) {
            self.reach(trail, Sink::Prompt, name, holder, span.clone());
        } else if is_whole_request && sinks::takes_body(Some(name), holder) {
            self.reach(trail, Sink::Format, name, holder, span.clone());
        }
    }

    /// A schema that stands under `name` in `$defs` goes on at each local `$ref` to it.
    fn referenced(&mut self, trail: &Trail<'p>, holder: Expr<'p>, name: &str) {
        let section = holder.key().filter(|key| DEFINITIONS.contains(key));
        let (Some(section), Carried::Schema) = (section, trail.carried) else { return };
        for pointer in [format!("#/{section}/{name}"), format!("#/components/{section}/{name}")] {
            for schema in holder.doc.referring_to(&pointer).filter_map(Expr::parent) {
                self.go(trail.clone(), schema);
            }
        }
    }
}

/// The trail as the map or call around its value holds it.
pub(super) fn under_key<'p>(trail: Trail<'p>, holder: Expr<'p>) -> Trail<'p> {
    match holder.module().entry_of(trail.at.id).map(|entry| &entry.key) {
        Some(Key::Named(name, _)) => trail.wrapped(Wrapping::Key(name)),
        Some(Key::None) if !holder.is_call() => trail.wrapped(Wrapping::Key(COMPUTED)),
        _ => trail,
    }
}
