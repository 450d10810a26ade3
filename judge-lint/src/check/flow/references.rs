//! Follows a schema from where a document defines it to each local `$ref` that points there.

use super::{Follower, Form, Trail};
use crate::check::project::Loc;
use crate::check::shapes::DEFINITIONS;

impl<'p> Follower<'p> {
    /// The value stands under `name` in the map `holder`.
    pub(super) fn referenced(&mut self, trail: &Trail<'p>, holder: Loc<'p>, name: &str) {
        let section = holder.key().filter(|key| DEFINITIONS.contains(key));
        let (Some(section), Form::Schema) = (section, trail.form) else { return };
        let pointer = format!("/{section}/{name}");
        let points_here = |text: &str| text.starts_with('#') && text.ends_with(&pointer);
        let references = holder.doc.exprs().filter(|loc| loc.text().is_some_and(points_here));
        references.filter_map(Loc::parent).for_each(|schema| self.go(trail.clone(), schema));
    }
}
