//! Finds code that builds a class, or takes it apart, by the position of its fields.

use std::sync::LazyLock;

use regex::Regex;

use super::meaning::place;
use super::pattern;
use super::survey::Survey;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{Class, Comments, ExprKind, Inheritance, Key, ScopeId, Span};

static NAMED_OR_EMPTY: LazyLock<Regex> =
    pattern!(r"^[({](?:\s|//.*|/\*(?s:.*?)\*/)*(?:[)}]|\w+\s*:)");
static LOMBOK: LazyLock<Regex> = pattern!(r"@(?:(?:All|Required)ArgsConstructor|Value|Data)\b");
static DECONSTRUCTION: LazyLock<Regex> =
    pattern!(r"(?:var \((\w+(?:, *\w+)+)\)|\((\w+\?? \w+(?:, *\w+\?? \w+)+)\)) *(?:=[^=>]|in )");
static GO_TOKEN: LazyLock<Regex> = pattern!(r#""(?:\\.|[^"\\])*"|`[^`]*`|//.*|[{}]"#);

fn declined(found: Option<(Doc, usize)>) -> Result<(), String> {
    found.map_or(Ok(()), |(doc, offset)| {
        Err(format!("{} relies on the position of its fields", place(doc, offset)))
    })
}

/// The first `fixed` fields keep their places, so a call may give those by position.
pub fn check_python<'p>(at: Expr<'p>, fixed: usize, survey: &Survey<'p>) -> Result<(), String> {
    // A TypedDict is called with a whole dict, and a written constructor has its own order.
    let is_typed_dict = at.class().is_some_and(|it| it.inheritance == Inheritance::BasesInOrder);
    let has_constructor = at.class_member("__init__", 1).is_some();
    let (mentions, inside) = (survey.mentions(at, false), survey.inside(at));
    let calls = mentions.iter().filter(|_| !is_typed_dict && !has_constructor);
    let calls = calls.filter(|mention| is_built_by_position(**mention, fixed));
    let passed_up = inside.iter().filter(|call| {
        call.is_call() && call.last_name() == "__init__" && gives_more_than(**call, fixed)
    });
    let mut docs: Vec<_> = mentions.iter().map(|mention| mention.doc).chain([at.doc]).collect();
    docs.dedup();
    let is_dataclass = at.doc.written(&at.span()).starts_with('@');
    let is_dataclass = is_dataclass || at.class().is_some_and(|class| class.defaults_last);
    let tuples = docs.into_iter().filter(|_| is_dataclass).filter_map(|doc| used(doc, "astuple"));
    declined(
        calls.chain(passed_up).copied().chain(tuples).map(|at| (at.doc, at.span().start)).next(),
    )
}

/// A place that uses a name from a library.
fn used<'p>(doc: Doc<'p>, name: &str) -> Option<Expr<'p>> {
    doc.module().references(name).last().map(|&id| doc.at(id))
}

fn is_built_by_position(mut class: Expr, fixed: usize) -> bool {
    let is_same_class = |outer: &Expr| match outer.kind() {
        ExprKind::Member(_, name) => &**name == "__class__",
        ExprKind::Generic(base, _) => *base == class.id,
        _ => outer.last_name() == "type",
    };
    class = class.parent().filter(is_same_class).unwrap_or(class);
    let Some(call) = class.parent() else { return false };
    match (call.kind(), call.last_name()) {
        (ExprKind::Call(callee, _), _) if *callee == class.id => gives_more_than(call, fixed),
        (_, "map" | "starmap") => call.argument(0) == Some(class),
        (_, "partial") => call.argument(0) == Some(class) && gives_more_than(call, fixed + 1),
        _ => false,
    }
}

fn gives_more_than(call: Expr, count: usize) -> bool {
    let mut given = call.entries().iter().filter(|entry| matches!(entry.key, Key::None));
    // `*row` gives any number, and so does a pattern, which stands as its own only argument.
    let is_open =
        |span: &Span| call.doc.parsed.text()[..span.start].ends_with('*') || *span == call.span();
    given.clone().count() > count || given.any(|entry| is_open(&entry.span))
}

/// In these languages a type is rarely renamed, and patterns look just like calls.
pub fn check_by_text<'p>(
    at: Expr<'p>,
    class: &Class,
    members: &[Span],
    survey: &Survey<'p>,
) -> Result<(), String> {
    let (own, language) = (at.doc, at.doc.file.language);
    let first = members.iter().map(|member| member.start).min().unwrap_or(0);
    let heading = own.written(&(at.span().start..first));
    let is_record = !own.written(&(class.name_span.end..first)).contains('{');
    let has_namesake = |doc: &Doc| {
        let defined = doc.module().var_in(ScopeId::MODULE, &class.name);
        let mut values = defined.into_iter().flat_map(|var| doc.module().writes_of(var));
        *doc != own && values.any(|write| doc.at(write.value).class().is_some())
    };
    let find = |doc: Doc<'p>| {
        let (traces, text) = (survey.traces(doc), doc.parsed.text());
        let places = |name: &str| traces.brackets.get(name).cloned().unwrap_or_default();
        let mut uses = places(&class.name);
        uses.retain(|&(start, _)| {
            let line = text[..start].rsplit('\n').next().unwrap_or_default().trim_start();
            let is_comment = Comments::SLASHES.open(line) || line.starts_with('*');
            !is_comment && (doc, start) != (own, class.name_span.start)
        });
        let is_positional = |&(_, open): &(usize, usize)| {
            !text[open..].starts_with('{') && !NAMED_OR_EMPTY.is_match(&text[open..])
        };
        match language {
            Language::Rust => {
                Some(["bincode", "postcard"].iter().find_map(|name| used(doc, name))?.span().start)
            }
            Language::Go => {
                uses.extend((doc == own).then_some((at.span().end, at.span().end)));
                let is_near = doc.file.absolute.parent() == own.file.absolute.parent();
                uses.retain(|&(start, _)| is_near != text[..start].ends_with('.'));
                uses.into_iter().find(|&(start, open)| is_unkeyed(text, start, open)).map(|at| at.0)
            }
            _ if is_record || LOMBOK.is_match(heading) => {
                let is_inside =
                    |(start, _): &(usize, usize)| doc == own && at.span().contains(start);
                uses.extend(places("this").into_iter().filter(is_inside));
                let named = uses.into_iter().find(is_positional).map(|(start, _)| start);
                named.or_else(|| (language == Language::CSharp).then(|| unnamed(doc, class))?)
            }
            _ => None,
        }
    };
    let mut docs = survey.naming(at, &class.name).into_iter().filter(|doc| !has_namesake(doc));
    declined(docs.find_map(|doc| Some((doc, find(doc)?))))
}

/// Whether what opens after a Go type's name is a conversion, or a literal without keys.
fn is_unkeyed(text: &str, start: usize, open: usize) -> bool {
    let lacks_keys = |at: usize| !NAMED_OR_EMPTY.is_match(&text[at..]);
    let before = text[..start].trim_end_matches(|c: char| c.is_alphanumeric() || "._*".contains(c));
    if !text[open..].starts_with('{') {
        return text[open..].starts_with('(') && !before.ends_with(") ");
    } else if !before.ends_with(']') {
        return lacks_keys(open);
    }
    // The items of a slice or a map leave their type out.
    let mut depth = 0;
    for token in GO_TOKEN.find_iter(&text[open..]) {
        depth += i32::from(token.as_str() == "{") - i32::from(token.as_str() == "}");
        let at = open + token.start();
        if depth == 0 || (depth, token.as_str()) == (2, "{") && lacks_keys(at) {
            return depth > 0;
        }
    }
    false
}

/// Where C# builds or deconstructs a record without naming it: `new(5, "")`, `var (a, b) = c`.
fn unnamed(doc: Doc, class: &Class) -> Option<usize> {
    let text = doc.parsed.text();
    let is_whole = |targets: &regex::Match| {
        targets.as_str().split(',').count() == class.fields.len()
            && !targets.as_str().starts_with("key,")
    };
    let mut targets = DECONSTRUCTION.captures_iter(text).filter_map(|it| it.get(1).or(it.get(2)));
    let is_implied = |call: &Expr| {
        let is_bare = doc
            .written(&call.span())
            .strip_prefix("new")
            .is_some_and(|it| it.trim_start().starts_with('('));
        let may_be_ours = [&*class.name, "New"].contains(&call.last_name());
        call.is_call() && is_bare && may_be_ours && gives_more_than(*call, 1)
    };
    let built = doc.exprs().find(is_implied).map(|call| call.span().start);
    built.or_else(|| Some(targets.find(is_whole)?.start()))
}
