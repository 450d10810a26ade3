//! The part of a project that the findings of a few files rest on, so that an edit is checked at once.

use judge_order::Field;

use super::declared;
use crate::check::files::File;
use crate::check::panics;
use crate::check::project::{Doc, Expr};
use crate::check::shapes::Origin;

/// The files whose seeds can lead to a finding in `doc`: itself, and each that its declarations
/// take fields from. For `class Tone(Reasoned)`, the search starts at `Reasoned` and comes to `Tone`.
///
/// `None` if only the whole project can tell.
pub fn sources(doc: Doc<'_>) -> Option<Vec<&File>> {
    // A judge has a name such as `a.py::Tone` only if there is another `Tone` somewhere.
    let qualifier = format!("{}::", doc.project.tree.inside_project(doc.file));
    if doc.config().allowed.iter().any(|name| name.starts_with(&qualifier)) {
        return None;
    }
    let with_basis = |at: &Expr| at.is_declaration() && declared::has_basis(*at);
    let mut files = vec![doc.file];
    let add_all = || doc.exprs().filter(with_basis).for_each(|at| add(&at.fields(), &mut files));
    panics::contain(add_all).ok()?;
    Some(files)
}

fn add<'p>(fields: &[Field<Origin<'p>>], files: &mut Vec<&'p File>) {
    for field in fields {
        files.extend(field.data.via.iter().map(|declaration| declaration.doc.file));
        add(&field.children, files);
    }
}
