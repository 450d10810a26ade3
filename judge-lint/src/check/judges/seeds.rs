//! Picks the declarations that are worth following to a model.

use judge_order::{Hint, Role, Vocabulary};

use crate::check::languages::Language;
use crate::check::project::{Attention, Doc, Expr, is_given_as_format, python_class, same_name};
use crate::check::syntax::ExprKind;

/// What providers call a model's own thinking in their API types, which every client declares.
const THINKING: &[&str] = &[
    "reasoning_content", "reasoning_items", "reasoning_details", "thinking_blocks",
    "thinking_config", "thinking_budget", "thought_signature", "thought_signatures",
    "include_thoughts", "include_reasoning",
];

/// What a name suggests about a field in source code.
pub fn hint(name: &str, vocabulary: &Vocabulary) -> Hint {
    match vocabulary.read(name).hint {
        Hint::Reasoning if THINKING.iter().any(|known| same_name(known, name)) => Hint::None,
        hint => hint,
    }
}

/// The declarations of a file that name a reasoning field, and its maps of sample values.
pub fn of(doc: Doc<'_>) -> Vec<Expr<'_>> {
    let config = doc.project.config;
    // A named file's verdict may rest on reasoning that is declared somewhere else.
    let takes_verdicts = config.wants_advice() || doc.file.attention == Attention::Named;
    let is_telling = |names: &mut dyn Iterator<Item = &str>, is_sample: bool| {
        let hints: Vec<_> = names.map(|name| hint(name, &config.vocabulary)).collect();
        let has = |wanted: &[Hint]| hints.iter().any(|hint| wanted.contains(hint));
        let has_reasoning = has(&[Hint::Reasoning, Hint::Marked(Role::Reasoning)]);
        let has_verdict = has(&[Hint::Verdict, Hint::Marked(Role::Verdict)]);
        let has_other_basis = has(&[Hint::Evidence, Hint::Remark, Hint::Marked(Role::Evidence)]);
        match is_sample {
            true => has_reasoning && has_verdict,
            false => has_reasoning || has_verdict && (takes_verdicts || has_other_basis),
        }
    };
    let is_seed = |expr: &Expr| match expr.class() {
        Some(class)
            if class.reaches_model.is_some()
                || config.judges.iter().any(|name| **name == *class.name) =>
        {
            true
        }
        Some(class) => {
            let written = doc.written(&expr.span());
            let is_statement = doc.file.language == Language::Python
                && (written.starts_with("class ") || written.starts_with('@'));
            is_telling(&mut class.fields.iter().map(|field| &*field.name), false)
                && (takes_verdicts
                    || !is_statement
                    || python_class::may_be_reply(written, &config.vocabulary)
                    || is_given_as_format(doc.parsed.text(), &class.name))
        }
        None if let Some(listed) = expr
            .entry("properties")
            .map(|entry| expr.at(entry.value))
            .filter(|listed| matches!(listed.kind(), ExprKind::Map(..))) =>
        {
            is_telling(&mut listed.members().iter().filter_map(|member| member.name), false)
                && expr.is_declaration()
        }
        None if expr.is_declaration() => {
            is_telling(&mut expr.fields().iter().map(|field| field.name.as_str()), false)
        }
        None => {
            is_sample(*expr)
                && is_telling(&mut expr.entries().iter().filter_map(|entry| entry.name()), true)
        }
    };
    doc.exprs().filter(is_seed).collect()
}

fn is_sample(map: Expr) -> bool {
    let is_literal = |value: Expr| {
        matches!(
            value.kind(),
            ExprKind::Text(_) | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::List(_)
        )
    };
    matches!(map.kind(), ExprKind::Map(entries, _) if entries.len() > 1 && entries.iter().all(|entry| is_literal(map.at(entry.value))))
        && !map.doc.file.language.is_data()
        && !map.doc.is_test(map.span().start)
}

/// Whether a declaration that holds or extends a seed could be a reply itself.
pub fn may_hold_reply(holder: Expr) -> bool {
    let is_data = || {
        holder.doc.file.language != Language::Python
            || python_class::is_data(holder.doc.written(&holder.span()))
    };
    holder.class().is_none_or(|class| {
        is_data() && python_class::may_all_be_filled_in(class.fields.iter().map(|it| &*it.name))
    })
}
