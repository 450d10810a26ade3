//! What may be a judge, but could not be settled.

use crate::check::files::{Skip, Skipped};
use crate::check::project::{Doc, Expr};
use crate::check::syntax::Span;
use crate::finding::Place;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unchecked {
    pub place: Place,
    /// The reason, then what would settle it.
    pub why: String,
}

const RECORD: &str = "`judge-lint record` shows what is sent";

impl Unchecked {
    fn new(doc: Doc, span: &Span, why: String) -> Option<Self> {
        doc.file.is_checked().then(|| Unchecked { place: doc.place(span), why })
    }

    pub fn to_json(&self) -> serde_json::Value {
        let Unchecked { place, why } = self;
        serde_json::json!({"path": place.path.to_string_lossy(), "line": place.line, "why": why})
    }

    /// A verdict-first declaration is handed to `call`, whose code is out of sight.
    pub(super) fn escaped(declaration: Expr, name: &str, call: Expr) -> Option<Self> {
        let Place { path, line, .. } = call.doc.place(&call.span());
        let (path, callee) = (path.display(), call.last_name());
        let why = match call.class() {
            Some(class) => format!(
                "`{name}` is verdict-first, and is set on `{}` at {path}:{line}, whose base class is \
                 out of sight; if a model writes it, list it under `judges` in the config",
                class.name
            ),
            None => format!(
                "`{name}` is verdict-first, and goes to `{callee}` at {path}:{line}, which is out \
                 of sight; if that asks a model, list it under `sinks` in the config"
            ),
        };
        Self::new(declaration.doc, &super::heading(declaration), why)
    }

    pub(super) fn too_far(declaration: Expr, name: &str) -> Option<Self> {
        let why = format!(
            "`{name}` is verdict-first, and is passed on further than it can be followed; if a model \
             writes it, list it under `judges` in the config"
        );
        Self::new(declaration.doc, &super::heading(declaration), why)
    }

    pub(super) fn too_large(declaration: Expr, name: &str) -> Option<Self> {
        let why =
            format!("`{name}` reaches a model, but is too large or deep to read whole; {RECORD}");
        Self::new(declaration.doc, &super::heading(declaration), why)
    }

    pub(super) fn too_long(prompt: Expr) -> Option<Self> {
        Self::new(
            prompt.doc,
            &prompt.span(),
            format!("only the start of this text was read; {RECORD}"),
        )
    }

    pub(super) fn unread_format(format: Expr, source: &str) -> Option<Self> {
        let why = format!("the format of this model call {source}; {RECORD}");
        Self::new(format.doc, &format.span(), why)
    }

    /// A file that was named does not parse, though nothing in it suggests a judge.
    pub fn unparsed(doc: Doc) -> Option<Self> {
        let (offset, why) = doc.module().error.as_ref()?;
        let why =
            format!("it could not be read in full ({why}); mend it, or list it under `exclude`");
        Self::new(doc, &(*offset..*offset), why)
    }

    /// Each named file in no known language, and one entry for all those that are too large.
    pub fn of_skipped(skipped: &[Skipped]) -> Vec<Self> {
        let with = |why| skipped.iter().filter(move |it| it.why == why);
        let entry = |it: &Skipped, why| Unchecked { place: Place::line(it.path.clone(), 1), why };
        let unknown = with(Skip::UnknownLanguage).map(|it| {
            entry(it, format!("{}; list it under `exclude`, or {RECORD}", it.why.reason()))
        });
        let large = with(Skip::TooLarge).next().map(|first| {
            let others = match with(Skip::TooLarge).count() - 1 {
                0 => String::new(),
                count => format!(", as are {count} more that `--show-skipped` lists"),
            };
            entry(
                first,
                format!(
                    "it is {}{others}; name it to check it, or list it under `exclude`",
                    first.why.reason()
                ),
            )
        });
        unknown.chain(large).collect()
    }
}
