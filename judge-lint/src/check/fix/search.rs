//! What planning asks of the rest of the project. A file is parsed only if it has the word sought.

use crate::check::files::File;
use crate::check::flow;
use crate::check::judges::Judge;
use crate::check::project::{Expr, Project};
use crate::check::resolve::{self, Symbol};
use crate::check::syntax::{Dispatch, ExprKind};

/// A member's name that more files have is as common as `run`.
const MAX_NAMESAKES: usize = 16;

/// The uses of a file's own name in other files. `value` is what the name holds.
pub fn outside_uses<'p>(symbol: Symbol<'p>, _value: Expr) -> Vec<Expr<'p>> {
    if symbol.is_plain_import() { Vec::new() } else { symbol.references(resolve::uses) }
}

/// Each `owner.name` that may mean this member of a class, as an owner's type is often unknown.
/// For a common name, only the files that also name the class or a base of it are searched.
pub fn member_uses(symbol: Symbol<'_>) -> Vec<Expr<'_>> {
    let (own, project) = (symbol.doc, symbol.doc.project);
    let (name, class) = (&*own.module().var(symbol.var).name, class_name(symbol));
    let declared = own.module().look_up(own.module().var(symbol.var).scope, class);
    let declared =
        declared.and_then(|var| own.at(own.module().writes_of(var).next()?.value).class());
    let bases =
        declared.into_iter().flat_map(|class| &class.bases).map(|&base| own.at(base).last_name());
    let family: Vec<_> = [class].into_iter().chain(bases).collect();

    let mut files = files_with(symbol, name);
    if files.len() > MAX_NAMESAKES {
        let naming: Vec<_> = family.iter().flat_map(|class| files_with(symbol, class)).collect();
        files.retain(|file| naming.iter().any(|other| std::ptr::eq(*file, *other)));
    }
    files.retain(|file| !std::ptr::eq(*file, own.file));
    let docs = [own]
        .into_iter()
        .chain(files.into_iter().take(MAX_NAMESAKES).map(|file| project.doc(file)));
    let members =
        docs.flat_map(|doc| doc.module().references(name).iter().map(move |&id| doc.at(id)));
    let may_mean_it = |member: &Expr| match member.definition() {
        Some(other) => other == symbol || family.contains(&class_name(other)) || is_abstract(other),
        None => member
            .receiver()
            .is_none_or(|owner| !matches!(owner.value().kind(), ExprKind::Import { .. })),
    };
    members.filter(may_mean_it).collect()
}

fn files_with<'p>(near: Symbol<'p>, word: &str) -> Vec<&'p File> {
    near.doc.files_with(&[word])
}

fn class_name(member: Symbol<'_>) -> &str {
    let module = member.doc.module();
    module.scope(module.var(member.var).scope).class.as_deref().unwrap_or_default()
}

fn is_abstract(method: Symbol) -> bool {
    let mut bodies = method
        .doc
        .module()
        .writes_of(method.var)
        .filter_map(|it| method.doc.at(it.value).function());
    bodies.any(|body| body.dispatch == Dispatch::Abstract)
}

/// The functions of the project that a call may run.
pub fn bodies(call: Expr<'_>) -> Vec<Expr<'_>> {
    let Some(callee) = call.module().callee(call.id).map(|id| call.at(id)) else {
        return Vec::new();
    };
    let mut found = callee.bodies();
    if found.is_empty()
        && let Some(init) = class_member(callee.value(), "__init__")
    {
        found.extend(init.doc.module().writes_of(init.var).map(|it| init.doc.at(it.value)));
    }
    found
}

pub fn class_member<'p>(class: Expr<'p>, name: &str) -> Option<Symbol<'p>> {
    class.class_member(name)
}

/// Whether a call asks a model for a reply.
pub fn is_request(call: Expr) -> bool {
    flow::sinks::is_request(call)
}

/// Each call or map through which a judge is known to get to a model.
pub fn sent_at<'p>(judge: &Judge<'p>) -> impl Iterator<Item = Expr<'p>> {
    judge.reaches.iter().map(|reach| reach.at)
}

/// Where a schema that goes to Gemini is sent to another provider too.
pub fn other_than_gemini<'p>(_judge: &Judge<'p>) -> Option<Expr<'p>> {
    None
}

pub fn has_code(project: &Project) -> bool {
    project.files().iter().any(|file| !file.language.is_data())
}

/// The expressions that are written within another.
pub fn inside(outer: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    outer.module().inside(outer.id).map(move |id| outer.at(id))
}
