//! Follows a schema from where a document defines it to each local `$ref` that points there.

use super::{Carried, Follower, Trail};
use crate::check::project::Expr;
use crate::check::shapes::DEFINITIONS;

impl<'p> Follower<'p> {
    /// The value stands under `name` in the map `holder`.
    pub(super) fn referenced(&mut self, trail: &Trail<'p>, holder: Expr<'p>, name: &str) {
        let section = holder.key().filter(|key| DEFINITIONS.contains(key));
        let (Some(section), Carried::Schema) = (section, trail.carried) else { return };
        for pointer in [format!("#/{section}/{name}"), format!("#/components/{section}/{name}")] {
            let texts = holder.module().references(&pointer).iter();
            for schema in texts.filter_map(|&text| holder.at(text).parent()) {
                self.go(trail.clone(), schema);
            }
        }
    }
}
