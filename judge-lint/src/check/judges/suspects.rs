//! Picks the files that are parsed whole, from the parsed code around their telling words.

use rayon::prelude::*;

use super::{built_in, formats, prompts, seeds};
use crate::check::files::File;
use crate::check::flow::{self, sorters::gateway};
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, Project, Suspicion};
use crate::check::syntax::ALLOW_MARK;

pub fn all(project: &Project) -> Vec<Doc<'_>> {
    project.read_words();
    let files = project.files().par_iter().with_max_len(4);
    files.filter(|file| is_one(project, file)).map(|file| project.doc(file)).collect()
}

pub fn is_one(project: &Project, file: &File) -> bool {
    let suspicion = project.suspicion(file, survey);
    let is_loaded_text = || {
        file.language == Language::Text
            && project.has_telling_word(file)
            && !project.files_naming(file).is_empty()
    };
    suspicion.is_sure
        || suspicion.types.iter().any(|name| flow::is_passed_on(project, file, name))
        || is_loaded_text()
}

fn survey(doc: Doc) -> Suspicion {
    let (types, others): (Vec<_>, Vec<_>) =
        seeds::of(doc).partition(|&seed| needs_passing_on(seed));
    let is_sure = !others.is_empty()
        || formats::may_be_unread(doc)
        || built_in::calls(doc).next().is_some()
        || gateway::requests(doc).next().is_some()
        || doc.parsed.text().contains(ALLOW_MARK);
    let mut suspicion =
        if is_sure { Suspicion { is_sure, ..Suspicion::default() } } else { prompts::survey(doc) };
    suspicion
        .variables
        .extend(seeds::variables_with_fields(doc).chain(formats::variables(doc)).map(Into::into));
    suspicion.types = types.into_iter().filter_map(|it| Some(it.class()?.name.clone())).collect();
    suspicion
}

/// Whether a declaration could be sent at all, which is quicker to see than its fields are.
pub fn is_worth_following(declaration: Expr) -> bool {
    let (Doc { project, file, .. }, class) = (declaration.doc, declaration.class());
    let is_passed_on = || class.is_some_and(|class| flow::is_passed_on(project, file, &class.name));
    (!needs_passing_on(declaration) || is_passed_on()) && seeds::may_have_schema(declaration)
}

/// Whether it is a class that can be a judge, or a part of one, only where code gives its name.
fn needs_passing_on(declaration: Expr) -> bool {
    let (config, symbol) = (declaration.doc.config(), declaration.symbol());
    declaration.class().is_some_and(|class| {
        symbol.is_some_and(|symbol| symbol.variable().name == class.name)
            && class.reaches_model.is_none()
            && config.judges.is_empty()
    })
}
