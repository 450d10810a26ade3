//! Reorders the fields that a prompt spells out. It works on the text that the model reads, and
//! then finds where each part of that was written.

use std::sync::LazyLock;

use judge_order::Field;
use regex::Regex;

use super::reorder::{APART, Order};
use super::{keys, pattern};
use crate::check::judges;
use crate::check::project::{Doc, Loc};
use crate::check::prompt::{self, Spans};
use crate::check::syntax::{Comments, Permutation, Span, Text};

static SEPARATORS: LazyLock<Regex> =
    pattern!(r"^(?:[\s,;，…]|\.\.\.|\\n|(?://|# ).*|/\*(?s:.*?)\*/)*$");
static FILLED_IN_ORDER: LazyLock<Regex> =
    pattern!(r"%[-+#0-9.]*[sdvfqirgt]\b|(?:^|[^{])\{(?:[:!][^{}\s]*)?\}");
static NAME_LIST: LazyLock<Regex> =
    pattern!(r#"(?:required|property_?[oO]rdering)["']?\s*:\s*\[([^\]]*)\]"#);
static NAME: LazyLock<Regex> = pattern!(r"[\w-]+");
static OPENER: LazyLock<Regex> = pattern!(r#"(?:^|[\s(\[,+])([a-zA-Z$@]{0,2}["'`])[ \t]*$"#);
static CLOSER: LazyLock<Regex> = pattern!(r#"^,?[ \t]*(?:\\n)?(["'`])"#);

pub struct Wording<'p> {
    doc: Doc<'p>,
    text: Text,
    lists: Vec<Vec<Field<Spans>>>,
}

type Permutations<'p> = Result<Vec<(Doc<'p>, Permutation)>, &'static str>;

impl<'p> Wording<'p> {
    pub fn of(string: Loc<'p>) -> Self {
        let text = judges::spell(string);
        let lists = prompt::key_lists(&text.value, &string.doc.project.config.vocabulary);
        Wording { doc: string.doc, text, lists }
    }

    /// Whether the reply is read by its keys, and not by where they stand.
    pub fn asks_for_data(&self) -> bool {
        let text = self.text.value.to_lowercase();
        text.contains("json") || text.contains("yaml")
    }

    pub fn reorder_example(&self, order: &Order) -> Permutations<'p> {
        let text = &self.text.value;
        let members = order.moved.iter().map(|(_, at)| keys::with_lines_below(text, &at.member));
        let members: Vec<_> = members.collect();
        if !keys::gaps(text, &members).all(|gap| SEPARATORS.is_match(gap)) {
            return Err("template code or other text stands between its fields");
        }
        let parts = Comments::ANY.parts(text, &members);
        self.with_repeats(parts.ok_or("a comment would have no line of its own to go to")?, order)
    }

    pub fn reorder_keys(&self, order: &Order) -> Permutations<'p> {
        let names =
            order.moved.iter().map(|(name, at)| at.member.start..at.member.start + name.len());
        let items = keys::items(&self.text.value, &names.collect::<Vec<_>>());
        self.with_repeats(items.ok_or("its list of keys needs rewording")?, order)
    }

    /// The members, and each list that names them again and can safely follow.
    fn with_repeats(&self, members: Vec<Vec<Span>>, order: &Order) -> Permutations<'p> {
        let text = &self.text.value;
        let listed = self.lists.iter().filter_map(|fields| {
            let moving = fields.iter().filter(|field| order.moves(&field.name));
            let names = moving.map(|field| (field.name.as_str(), field.data.key.clone()));
            keys::items(text, &order.arrange(names)?)
        });
        let required = NAME_LIST.captures_iter(text).filter_map(|list| {
            let list = list.get(1)?;
            order.arrange(NAME.find_iter(list.as_str()).map(|name| {
                let span = list.start() + name.start()..list.start() + name.end();
                (name.as_str(), vec![span])
            }))
        });
        let repeats = listed.chain(required).filter_map(|members| self.written(members).ok());
        Ok(repeats.chain([self.written(members)?]).map(|one| (self.doc, one)).collect())
    }

    /// The permutation of the source that has this effect on the text.
    fn written(&self, members: Vec<Vec<Span>>) -> Result<Permutation, &'static str> {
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
        Permutation::of(&with_quotes(source, &members).unwrap_or(members)).ok_or(APART)
    }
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
