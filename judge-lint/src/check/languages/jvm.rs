//! The annotations that mean the same in Java and Kotlin.

use crate::check::syntax::{Builder, ClassField, ExprId, ExprKind, Op, Span};

/// LangChain4j's annotations that have a model produce a method's return type.
pub const AI_SERVICE: &[&str] =
    &["UserMessage", "SystemMessage", "AiService", "RegisterAiService", "Agent"];

/// Orders fields as `@JsonPropertyOrder` does. `listed` gives the place where it names a field.
pub fn rank(fields: &mut [ClassField], listed: impl Fn(&ClassField) -> Option<Span>) {
    for field in fields.iter_mut() {
        field.rank = listed(field);
    }
    fields.sort_by_key(|field| field.rank.as_ref().map_or(usize::MAX, |rank| rank.start));
}

/// Makes an interface stand for its methods' return types, as that is what an AI service asks for.
/// A type that comes with the place of an [`AI_SERVICE`] annotation is asked for there.
pub fn stand_for_results(
    out: &mut Builder,
    name: &str,
    at: Span,
    is_generic: bool,
    results: Vec<(ExprId, Option<Span>)>,
) {
    let mut unmarked = Vec::new();
    for (ty, mark) in results {
        match mark {
            Some(mark) => {
                let callee = out.name("AiServices", mark.clone());
                out.call(callee, vec![out.positional(ty)], mark);
            }
            // No service can be made of a `Page<T>`, which would stand for every `T` that it is given.
            None if is_generic => {}
            None => unmarked.push(ty),
        }
    }
    let (name, unmarked) = (out.name(name, at.clone()), out.push(ExprKind::List(unmarked), at));
    out.assign(name, Op::Append, unmarked, 0..0);
}
