//! Where a declaration is used, and what each file does that may rest on the order of fields.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::resolve::Symbol;
use crate::check::syntax::{ExprId, ExprKind, Parent, line_end};

/// A longer line is a prompt or minified code.
const MAX_PATTERN_BYTES: usize = 400;

static LOG_PROBABILITIES: LazyLock<Regex> = pattern!(r"(?i-u)log_?probs|logprobabilities");
static UNPACKING: LazyLock<Regex> =
    pattern!(r"(?m)^[ \t]*([^=\n.#:,]+,[^=\n.#:]+)=[^=].*(?:\.values\(\)|Object\.values\()");
/// A group of a regular expression.
pub static CAPTURE: LazyLock<Regex> =
    pattern!(r"\((?:\?P?<(?-u:\w)+>)?(?:\\+[dw]|\.[*+]|\[[\^\\0]|true\|)");
static BEFORE_BRACKET: LazyLock<Regex> = pattern!(r"(?-u)\b(\w+)(?:<[\w, ]*>)?(?:[({]|::new\b)");

/// Reads each file once, however many judges it holds.
pub struct Survey<'p> {
    /// Whether to look at other files than a judge's own.
    pub is_thorough: bool,
    traces: Mutex<FxHashMap<Doc<'p>, Arc<OnceLock<Arc<Traces<'p>>>>>>,
}

#[derive(Default)]
pub struct Traces<'p> {
    /// The calls, maps and statements that ask a model for log-probabilities.
    pub log_probabilities: Vec<Expr<'p>>,
    /// The targets of each `a, b = reply.values()`, and where they stand.
    pub unpackings: Vec<(usize, &'p str)>,
    /// The lines that hold a regular expression, and where they start.
    pub patterns: Vec<(usize, &'p str)>,
    /// In Go, Java and C#, where each name that is followed by a bracket starts and its bracket opens.
    pub brackets: FxHashMap<&'p str, Vec<(usize, usize)>>,
    /// Every expression, by where it starts.
    exprs: OnceLock<Vec<ExprId>>,
}

impl<'p> Survey<'p> {
    pub fn new(is_thorough: bool) -> Self {
        Survey { is_thorough, traces: Mutex::default() }
    }

    pub fn traces(&self, doc: Doc<'p>) -> Arc<Traces<'p>> {
        let slot = self.traces.lock().expect("nothing panics here").entry(doc).or_default().clone();
        slot.get_or_init(|| Arc::new(Traces::of(doc))).clone()
    }

    /// The expressions that are written within another.
    pub fn inside(&self, outer: Expr<'p>) -> Vec<Expr<'p>> {
        let (traces, module, span) = (self.traces(outer.doc), outer.module(), outer.span());
        let exprs = traces.exprs.get_or_init(|| {
            let mut all: Vec<_> = module.exprs().map(|(id, _)| id).collect();
            all.sort_by_key(|&id| module[id].span.start);
            all
        });
        let from = |offset| exprs.partition_point(|&id| module[id].span.start < offset);
        exprs[from(span.start)..from(span.end)].iter().map(|&id| outer.at(id)).collect()
    }

    /// The uses of the variable that holds `at`, through any imports and aliases. With
    /// `through_functions`, also those of a function that returns it.
    pub fn mentions(&self, at: Expr<'p>, through_functions: bool) -> Vec<Expr<'p>> {
        let (mut open, mut seen, mut all) = (vec![at], FxHashSet::default(), Vec::new());
        while let Some(here) = open.pop() {
            let (doc, module) = (here.doc, here.module());
            let write = match module[here.id].parent {
                Parent::Write(write) => &module.writes[write],
                Parent::Return(function) if through_functions => {
                    open.push(here.at(function));
                    continue;
                }
                _ => continue,
            };
            let symbol = write.var.map(|var| Symbol { doc, var });
            let Some(symbol) = symbol.filter(|&symbol| seen.insert(symbol)) else { continue };
            let mut uses: Vec<_> = module.uses_near(write).iter().map(|&id| doc.at(id)).collect();
            if self.is_thorough {
                uses.extend(
                    symbol.outside_uses(matches!(here.kind(), ExprKind::Import { .. }), false),
                );
            }
            open.extend(&uses);
            all.extend(uses);
        }
        all
    }

    /// The file of a class, and the others that have its name in their text.
    pub fn naming(&self, class: Expr<'p>, name: &str) -> Vec<Doc<'p>> {
        if self.is_thorough { class.doc.users(name, name) } else { vec![class.doc] }
    }
}

impl<'p> Traces<'p> {
    fn of(doc: Doc<'p>) -> Self {
        let text = doc.parsed.text();
        let mut traces = Traces::default();
        if LOG_PROBABILITIES.is_match(text) {
            traces.log_probabilities =
                doc.exprs().filter_map(asking_for_log_probabilities).collect();
        }
        let (mut end, bytes) = (0, text.as_bytes());
        while let Some(group) = CAPTURE.find_at(text, end) {
            let start = memchr::memrchr(b'\n', &bytes[..group.start()]).map_or(0, |at| at + 1);
            end = line_end(text, group.start()).max(group.end());
            traces
                .patterns
                .extend((end - start < MAX_PATTERN_BYTES).then(|| (start, &text[start..end])));
        }
        if text.contains(".values(") {
            let targets = UNPACKING.captures_iter(text).filter_map(|line| line.get(1));
            traces.unpackings = targets.map(|found| (found.start(), found.as_str())).collect();
        }
        if matches!(doc.file.language, Language::Go | Language::Java | Language::CSharp) {
            for found in BEFORE_BRACKET.captures_iter(text) {
                let (Some(name), whole) = (found.get(1), found.get_match()) else { continue };
                let places = traces.brackets.entry(name.as_str()).or_default();
                places.push((name.start(), whole.end() - 1));
            }
        }
        traces
    }
}

/// What turns log-probabilities on with this value: as an argument, by a setter or by assignment.
fn asking_for_log_probabilities(value: Expr) -> Option<Expr> {
    let name = match value.module()[value.id].parent {
        Parent::Write(write) => value.module().writes[write].path.last().map(|key| &**key),
        _ if matches!(value.kind(), ExprKind::Bool(_) | ExprKind::Number(_)) => {
            value.key().or_else(|| Some(value.parent()?.last_name()))
        }
        _ => value.key(),
    };
    let is_off = || matches!(value.value().kind(), ExprKind::Bool(false) | ExprKind::Null);
    (LOG_PROBABILITIES.is_match(name?) && !is_off()).then(|| value.parent().unwrap_or(value))
}
