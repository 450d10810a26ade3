//! Reorders the fields that a prompt spells out. It works on the text that the model reads, and
//! then finds where each part of that was written.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::pattern;
use super::reorder::{APART, Order, STRANDED_COMMENT};
use crate::check::judges;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{Comments, Permutation, Span, Text};
use crate::edit::key_list;
use crate::prompt::{self, Form};

static SEPARATORS: LazyLock<Regex> =
    pattern!(r"^(?:[\s,;，…]|\.\.\.|\\n|(?://|# |\(|<- |-- ).*|/\*(?s:.*?)\*/)*$");
static FILLED_IN_ORDER: LazyLock<Regex> =
    pattern!(r"%[-+#0-9.]*[sdvfqirgt](?-u:\b)|(?:^|[^{])\{(?:[:!][^{}\s]*)?\}");
static REMARK: LazyLock<Regex> =
    pattern!(r#"(?:["0-9>\]]|true|false)(,[ \t]+(?:\(|<- |-- )[^\n]*)$"#);
static NAME_LIST: LazyLock<Regex> =
    pattern!(r#"(?:required|property_?[oO]rdering)["']?\s*:\s*\[([^\]]*)\]"#);
static NAME: LazyLock<Regex> = pattern!(r"[\w-]+");
static OPENER: LazyLock<Regex> = pattern!(r#"(?:^|[\s(\[,+])([a-zA-Z$@]{0,2}["'`])[ \t]*$"#);
static CLOSER: LazyLock<Regex> = pattern!(r#"^,?[ \t]*(?:\\n)?(["'`])"#);

pub struct Wording<'p> {
    doc: Doc<'p>,
    text: Text,
}

type Written<'p> = Result<(Doc<'p>, Permutation), &'static str>;

impl<'p> Wording<'p> {
    pub fn of(string: Expr<'p>) -> Self {
        Wording { doc: string.doc, text: judges::spell(string) }
    }

    /// Whether the reply is read by its keys, and not by where they stand.
    pub fn asks_for_data(&self) -> bool {
        let text = self.text.value.to_lowercase();
        text.contains("json") || text.contains("yaml")
    }

    pub fn reorder_example(&self, order: &Order) -> Written<'p> {
        self.reorder_members(order.moved.iter().map(|(_, origin)| origin.member.clone()))
    }

    pub fn reorder_keys(&self, order: &Order) -> Written<'p> {
        let names =
            order.moved.iter().map(|(name, at)| at.member.start..at.member.start + name.len());
        self.reorder_names(&names.collect::<Vec<_>>())
    }

    /// The other examples and lists in the prompt that name the same fields and can safely follow.
    pub fn repeats(&self, orders: &[Order]) -> Vec<(Doc<'p>, Permutation)> {
        let text = &self.text.value;
        let objects = prompt::objects(text, &self.doc.project.config.vocabulary);
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for order in orders.iter().filter(|order| seen.insert(&order.names)) {
            for (form, fields) in objects.iter().filter(|(_, fields)| order.is_broken_by(fields)) {
                let moving = fields.iter().filter(|field| order.moves(&field.name));
                let Some(spans) = order.arrange(moving.map(|it| (it.name.as_str(), &it.data)))
                else {
                    continue;
                };
                all.extend(match form {
                    Form::Json => self.reorder_members(spans.iter().map(|it| it.member.clone())),
                    _ => self
                        .reorder_names(&spans.iter().map(|it| it.key.clone()).collect::<Vec<_>>()),
                });
            }
            for list in NAME_LIST.captures_iter(text).filter_map(|list| list.get(1)) {
                let names = NAME.find_iter(list.as_str()).map(|name| {
                    let span = list.start() + name.start()..list.start() + name.end();
                    (name.as_str(), vec![span])
                });
                all.extend(order.arrange(names).and_then(|names| self.written(names).ok()));
            }
        }
        all
    }

    fn reorder_members(&self, members: impl Iterator<Item = Span>) -> Written<'p> {
        let text = &self.text.value;
        let members: Vec<_> = members
            .map(|member| key_list::with_lines_below(text, &without_remark(text, member)))
            .collect();
        if !key_list::gaps(text, &members).all(|gap| SEPARATORS.is_match(gap)) {
            return Err("template code or other text stands between its fields");
        }
        self.written(Comments::ANY.parts(text, &members).ok_or(STRANDED_COMMENT)?)
    }

    fn reorder_names(&self, names: &[Span]) -> Written<'p> {
        self.written(
            key_list::items(&self.text.value, names).ok_or("its list of keys needs rewording")?,
        )
    }

    /// The permutation of the source that has this effect on the text.
    fn written(&self, members: Vec<Vec<Span>>) -> Written<'p> {
        let source = self.doc.parsed.text();
        let locate = |parts: Vec<Span>| -> Option<Vec<_>> {
            parts.iter().map(|part| self.text.locate_whole(part, source)).collect()
        };
        let members: Vec<_> =
            members.into_iter().map(locate).collect::<Option<_>>().ok_or(APART)?;
        let takes_argument = |parts: &&Vec<Span>| {
            parts.iter().any(|part| FILLED_IN_ORDER.is_match(&source[part.clone()]))
        };
        if members.iter().filter(takes_argument).count() > 1 {
            return Err("its placeholders are filled by position");
        }
        let members = with_quotes(source, &members).unwrap_or(members);
        Ok((self.doc, Permutation::of(&members).ok_or(APART)?))
    }
}

/// The reader takes `true, (or false)` for one value, but its comma has to stay behind.
fn without_remark(text: &str, member: Span) -> Span {
    let remark = REMARK.captures(&text[member.clone()]).and_then(|found| found.get(1));
    let remark = remark.filter(|_| text[member.end..].starts_with(['\r', '\n']));
    member.start..remark.map_or(member.end, |remark| member.start + remark.start())
}

/// Members that each have a literal to themselves take its quotes along, as `f"…"` and `'…'`
/// would read the same text differently.
fn with_quotes(source: &str, members: &[Vec<Span>]) -> Option<Vec<Vec<Span>>> {
    const REACH: usize = 80;
    let quoted = |parts: &Vec<Span>| {
        let [body] = &parts[..] else { return None };
        let from = source.floor_char_boundary(body.start.saturating_sub(REACH));
        let opener = OPENER.captures(&source[from..body.start])?.get(1)?;
        let closer = CLOSER.captures(&source[body.end..])?.get(1)?;
        let is_one_literal =
            opener.as_str().ends_with(closer.as_str()) && !source[body.clone()].contains('\n');
        let shifted = |part: regex::Match, by: usize| part.start() + by..part.end() + by;
        is_one_literal.then(|| vec![shifted(opener, from), body.clone(), shifted(closer, body.end)])
    };
    members.iter().map(quoted).collect()
}
