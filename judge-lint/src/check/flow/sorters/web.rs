//! Flask and Jinja2, which sort unless a setting elsewhere turns that off.

use std::sync::LazyLock;

use regex::Regex;

use super::Sorting;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{ExprKind, Write};

/// Flask ignores `JSON_SORT_KEYS` from 2.3 on.
static OLD_FLASK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?im)(^|["'])flask\s*(==|~=|<=?)\s*([01]\.|2\.[012]\b)"#)
        .expect("a fixed pattern")
});

/// Each filter that sorts, and what helps.
const FILTERS: &[(&str, &str)] = &[
    (
        "tojson",
        "set `env.policies[\"json.dumps_kwargs\"] = {\"sort_keys\": False}`, or pass the text of `json.dumps`",
    ),
    ("pprint", "pass the text of `json.dumps`"),
];

/// Flask sorts what `jsonify` is given and what a route returns, unless the app turns that off.
pub fn flask(at: Expr) -> Option<Sorting> {
    let pins_old_flask = |folder: &std::path::Path| {
        let lists = ["requirements.txt", "pyproject.toml"].map(|name| folder.join(name));
        lists
            .iter()
            .filter_map(|list| at.doc.project.text(list))
            .any(|text| OLD_FLASK.is_match(&text))
    };
    let is_off = is_turned_off(at.doc, "sort_keys")
        || is_turned_off(at.doc, "JSON_SORT_KEYS")
            && at.doc.file.absolute.ancestors().skip(1).any(pins_old_flask);
    (!is_off).then(|| Sorting::by_name(at, "Flask", "set `app.json.sort_keys = False`"))
}

/// Whether any file of the project sets an attribute or a key of this name to `False`.
fn is_turned_off(near: Doc, name: &str) -> bool {
    fn sets_false(doc: Doc, name: &str) -> bool {
        let is_false = |write: &Write| matches!(doc.at(write.value).kind(), ExprKind::Bool(false));
        let writes = doc.module().writes.iter().filter(|write| is_false(write));
        // A parameter's default sets nothing of the app's.
        let mut settings = writes.filter(|write| write.rules.start > 0);
        settings.any(|write| doc.module().written_name(write) == Some(name))
    }
    let docs = near.project.docs_among(near.files_with(&[name]), name, sets_false);
    docs.into_iter().any(|doc| sets_false(doc, name))
}

/// The sorting that a Jinja2 template does, where it puts the variable `name` through a filter.
pub fn of_template<'p>(render: Expr<'p>, name: &str) -> Option<Sorting<'p>> {
    let mut template = render.receiver().or(render.argument(0))?.value();
    for _ in 0..4 {
        template = template.argument(0).map_or(template, Expr::value);
    }
    let (text, project) = (template.text()?, render.doc.project);
    let mut files = project.files().iter().filter(|_| text.len() < 200 && !text.contains('{'));
    let file = files.find(|file| file.absolute.ends_with(text)).map(|file| project.doc(file));
    let at = file.and_then(|file| file.exprs().next()).unwrap_or(template);
    let filtered = format!(r"\b{}\b[^{{}}|]*\|\s*(\w+)", regex::escape(name));
    let (filtered, start) = (Regex::new(&filtered).ok()?, at.span().start);
    let sorts = |found: regex::Captures| {
        let &(filter, help) = FILTERS.iter().find(|row| *row.0 == found[1])?;
        let is_off = filter == "tojson" && render.doc.names(&["json.dumps_kwargs"]);
        let span = start + found.get_match().start()..start + found.get_match().end();
        (!is_off)
            .then(|| Sorting { span, ..Sorting::by_name(at, format!("Jinja2's `{filter}`"), help) })
    };
    filtered.captures_iter(at.doc.written(&at.span())).find_map(sorts)
}
