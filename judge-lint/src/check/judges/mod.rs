//! The declarations and prompts that set the order of a model's reply.

mod built_in;
mod declared;
mod formats;
mod link;
mod near;
mod prompts;
mod records;
mod seeds;
mod suspects;
mod unchecked;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::files::{Attention, File};
use super::flow::Reach;
use super::flow::sorters::Sorting;
use super::panics;
use super::project::{Doc, Expr, Project};
use super::shapes::Fields;
use super::syntax::Span;
use crate::prompt::Form;

pub use link::link;
pub use prompts::spell;
pub use unchecked::Unchecked;

/// What a project holds.
#[derive(Default)]
pub struct Found<'p> {
    /// In the order of the files.
    pub judges: Vec<Judge<'p>>,
    pub unchecked: Vec<Unchecked>,
    /// The files that may hold a judge.
    pub suspects: Vec<Doc<'p>>,
    /// The files over which we panicked, and with what.
    pub failures: Vec<(Doc<'p>, String)>,
}

pub struct Judge<'p> {
    /// What a person would call it, which others may share.
    pub name: String,
    /// `name`, or where another judge has that too, with its file and then its number there.
    pub own_name: String,
    /// The declaration, or the string that holds the prompt.
    pub at: Expr<'p>,
    /// One for a declaration; for a prompt, each time that it spells the reply out.
    pub templates: Vec<Template<'p>>,
    pub evidence: Evidence<'p>,
    /// Every way in which it gets to a model, the nearest first.
    pub reaches: Vec<Reach<'p>>,
    /// What may reorder it on its way to the model.
    pub sortings: Vec<Sorting<'p>>,
    /// Where it is handed to Gemini in a form that needs `propertyOrdering`.
    pub gemini: Option<Reach<'p>>,
}

pub struct Template<'p> {
    /// `None` for a declaration.
    pub form: Option<Form>,
    /// Only loose prose suggests its order.
    pub is_loose: bool,
    pub fields: Fields<'p>,
}

/// Why a model is taken to write this.
pub enum Evidence<'p> {
    Reaches(Box<Reach<'p>>),
    Itself(&'static str),
}

/// Looks at the whole project whatever part is checked, so that a file's findings never depend on that.
pub fn find(project: &Project) -> Found<'_> {
    let mut checked = project.files().iter().filter(|file| file.is_checked());
    let is_needed =
        checked.any(|file| file.attention != Attention::Named || may_get_findings(project, file));
    find_from(project, if is_needed { suspects::all(project) } else { Vec::new() })
}

/// Enough for the findings of these files, but not for their fixes.
pub fn find_near<'p>(project: &'p Project, files: &[&'p File]) -> Found<'p> {
    project.read_words();
    let sources = files.par_iter().map(|file| near::sources(project.doc(file)));
    let Some(sources) = sources.collect::<Option<Vec<_>>>() else { return find(project) };
    let mut sources = sources.concat();
    sources.sort_by_key(|file| project.position(file));
    sources.dedup_by_key(|file| project.position(file));
    sources.retain(|file| suspects::is_one(project, file));
    find_from(project, sources.into_iter().map(|file| project.doc(file)).collect())
}

fn find_from<'p>(project: &'p Project, suspects: Vec<Doc<'p>>) -> Found<'p> {
    let mut found = Found { suspects, ..Found::default() };
    declared::find(&mut found);
    let docs = found.suspects.par_iter().with_max_len(1);
    let in_files: Vec<_> = docs.map(|&doc| Found::of(doc, || in_file(doc))).collect();
    in_files.into_iter().for_each(|more| found.absorb(more));
    found.judges.sort_by_key(|judge| {
        (judge.at.doc.file.absolute.as_os_str(), judge.at.span().start, judge.at.id)
    });
    name_apart(&mut found.judges);
    found.unchecked.extend(Unchecked::of_skipped(&project.skipped()));
    let named = project.files().iter().filter(|file| file.attention == Attention::Named);
    found.unchecked.extend(named.filter_map(|file| Unchecked::unparsed(project.doc(file))));
    found.unchecked.sort();
    found.unchecked.dedup();
    found
}

/// The names that make a file worth a look, beside the words for reasoning.
pub fn telling_names() -> Vec<&'static str> {
    [formats::NAMES, &[built_in::MAKER]].concat()
}

/// If no named file may, the rest of the project need not be read.
fn may_get_findings(project: &Project, file: &File) -> bool {
    let doc = project.doc(file);
    // A declaration may have all that makes it a judge from other files.
    let takes_a_basis_in = |at: Expr| at.is_declaration() && declared::has_basis(at);
    suspects::is_one(project, file)
        || panics::contain(|| doc.exprs().any(takes_a_basis_in)).unwrap_or(true)
}

fn in_file(doc: Doc<'_>) -> Found<'_> {
    let mut found = prompts::find(doc);
    found.judges.extend(built_in::find(doc));
    found.unchecked.extend(formats::unread(doc));
    found
}

impl<'p> Found<'p> {
    /// What `work` finds, or else its panic as a failure of `doc`.
    fn of(doc: Doc<'p>, work: impl FnOnce() -> Self) -> Self {
        panics::contain(work)
            .unwrap_or_else(|why| Found { failures: vec![(doc, why)], ..Found::default() })
    }

    fn absorb(&mut self, more: Self) {
        self.judges.extend(more.judges);
        self.unchecked.extend(more.unchecked);
        self.failures.extend(more.failures);
    }
}

fn name_apart(judges: &mut [Judge]) {
    let qualifiers: [fn(&Judge, usize) -> String; 2] = [
        |judge, _| {
            format!(
                "{}::{}",
                judge.at.doc.project.tree.inside_project(judge.at.doc.file),
                judge.name
            )
        },
        |judge, number| format!("{}#{number}", judge.own_name),
    ];
    for qualified in qualifiers {
        let mut sharing = FxHashMap::<_, Vec<usize>>::default();
        // A judge without reasoning is found only under `--pedantic`, which must rename no other.
        for (index, judge) in judges.iter().enumerate() {
            let key = (judge.at.doc.file.root, judge.own_name.clone(), judge.has_reasoning());
            sharing.entry(key).or_default().push(index);
        }
        for namesakes in sharing.into_values().filter(|all| all.len() > 1) {
            for (index, number) in namesakes.into_iter().zip(1..) {
                judges[index].own_name = qualified(&judges[index], number);
            }
        }
    }
}

impl<'p> Judge<'p> {
    fn new(
        at: Expr<'p>,
        templates: Vec<Template<'p>>,
        evidence: Evidence<'p>,
        reaches: Vec<Reach<'p>>,
    ) -> Self {
        let name = name_of(at);
        Judge {
            own_name: name.clone(),
            name,
            at,
            templates,
            evidence,
            reaches,
            sortings: Vec::new(),
            gemini: None,
        }
    }

    fn has_reasoning(&self) -> bool {
        let shape = |it: &Template| {
            judge_order::Shape::new(&it.fields, &self.at.doc.config().vocabulary)
                .pairs()
                .next()
                .is_some()
        };
        self.templates.iter().any(shape)
    }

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

/// A declaration's name, then the keys that lead to it, which tell apart the prompts of one catalogue.
pub fn address(declaration: Expr) -> String {
    let name = name_of(declaration);
    if declaration.class().is_some() {
        return name;
    }
    let mut parts: Vec<_> = declaration.ancestors().filter_map(Expr::key).chain([&*name]).collect();
    parts.reverse();
    parts.join(".")
}
