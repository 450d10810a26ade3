//! The part of a project that the findings of a few files rest on, so that an edit is checked at once.

use judge_order::{Field, Kind, Role, Shape};
use rustc_hash::FxHashSet;

use super::declared;
use crate::check::files::File;
use crate::check::flow::{self, Carried, Goal};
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
    let add_all = || {
        let own: Vec<_> = doc.exprs().filter(with_basis).collect();
        let outer = holders(own.iter().copied().filter(|at| is_weak_lead(*at)).collect());
        own.into_iter().chain(outer).for_each(|at| add(&at.fields(), &mut files));
    };
    panics::contain(add_all).ok()?;
    Some(files)
}

/// One such as `{cached, feedback: dict}` may get a finding as a part of a judge that was found by way of
/// another part, as only plain reasoning is sure to be followed.
fn is_weak_lead(declaration: Expr) -> bool {
    let fields = declaration.fields();
    let shape = Shape::new(&fields, &declaration.doc.config().vocabulary);
    shape.pairs().next().is_some()
        && shape.with_role(Role::Reasoning).all(|it| shape.field(it).kind != Kind::Text)
}

/// The declarations that take one of these in, at any depth.
fn holders(mut open: Vec<Expr<'_>>) -> FxHashSet<Expr<'_>> {
    let mut seen = FxHashSet::default();
    while let Some(at) = open.pop() {
        let carried = if at.is_schema_literal() { Carried::Schema } else { Carried::Type };
        let holders = flow::follow(at, carried, Goal::Holders).holders;
        open.extend(holders.into_iter().filter(|holder| seen.insert(*holder)));
    }
    seen
}

fn add<'p>(fields: &[Field<Origin<'p>>], files: &mut Vec<&'p File>) {
    for field in fields {
        files.extend(field.data.via.iter().map(|declaration| declaration.doc.file));
        add(&field.children, files);
    }
}
