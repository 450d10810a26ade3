//! The declarations and prompts that set the order of a model's reply.

mod declared;
mod link;
mod prompts;
mod seeds;

use rayon::prelude::*;

use super::flow::Reach;
use super::flow::sorters::Sorting;
use super::project::{Expr, Project};
use super::shapes::Fields;
use super::syntax::Span;
use crate::prompt::Form;

pub use link::link;
pub use prompts::spell;
pub use seeds::hint;

pub struct Judge<'p> {
    pub name: String,
    /// The declaration, or the string that holds the prompt.
    pub at: Expr<'p>,
    /// One for a declaration; for a prompt, each time that it spells the reply out.
    pub templates: Vec<Template<'p>>,
    pub evidence: Evidence<'p>,
    /// What may reorder it on its way to the model.
    pub sortings: Vec<Sorting<'p>>,
    /// Where it is handed to Gemini in a form that needs `propertyOrdering`.
    pub gemini: Option<Reach<'p>>,
}

pub struct Template<'p> {
    /// `None` for a declaration.
    pub form: Option<Form>,
    pub fields: Fields<'p>,
}

/// Why a model is taken to write this.
pub enum Evidence<'p> {
    Reaches(Box<Reach<'p>>),
    Itself(&'static str),
}

/// Every judge, in the order of the files.
pub fn find<'p>(project: &'p Project<'p>) -> Vec<Judge<'p>> {
    let (mut judges, prompts) = rayon::join(
        || declared::find(project),
        || project.suspects().flat_map_iter(prompts::find).collect::<Vec<_>>(),
    );
    judges.extend(prompts);
    judges.sort_by_key(|judge| {
        (judge.at.doc.file.path.as_os_str(), judge.at.span().start, judge.at.id)
    });
    judges
}

impl<'p> Judge<'p> {
    /// The call, map or value through which it gets to a model.
    pub fn sent_at(&self) -> Option<Expr<'p>> {
        match &self.evidence {
            Evidence::Reaches(reach) => Some(reach.at),
            Evidence::Itself(_) => None,
        }
    }

    pub fn is_prompt(&self) -> bool {
        self.templates.iter().any(|template| template.form.is_some())
    }

    /// Its name where it is declared, or else its first character.
    pub fn heading(&self) -> Span {
        heading(self.at)
    }
}

pub fn heading(declaration: Expr) -> Span {
    let start = declaration.span().start;
    let call = declaration
        .is_call()
        .then(|| declaration.receiver())
        .flatten()
        .map(|receiver| receiver.span().end);
    let start = call.map_or(start, |end| {
        end + declaration.doc.written(&(end..declaration.span().end)).find('.').unwrap_or(0)
    });
    declaration.class().map_or(start..start + 1, |class| class.name_span.clone())
}

/// What a person would call a declaration or a prompt.
pub fn name_of(expr: Expr) -> String {
    let titled = |outer: Expr| {
        let entry = outer.entry("name").or(outer.entry("title"))?;
        outer.at(entry.value).text().map(str::to_owned)
    };
    let holder = expr
        .module()
        .holder_name(expr.id)
        .filter(|name| *name != super::syntax::DOCUMENT && !name.starts_with(['{', '&']));
    let own = expr.class().map(|class| class.name.to_string()).filter(|name| !name.is_empty());
    let is_whole = expr.parent().is_none();
    own.or_else(|| holder.filter(|_| is_whole).map(str::to_owned))
        .or_else(|| expr.ancestors().take(3).find_map(titled))
        .or_else(|| holder.map(str::to_owned))
        .unwrap_or_else(|| expr.doc.file.stem().to_owned())
}
