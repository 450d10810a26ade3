//! Reorders the fields that a string spells out. The prompt reader says what moves in the text that
//! the model reads, and this finds where each part of that was written.

use std::cell::RefCell;
use std::sync::LazyLock;

use judge_order::Field;
use regex::Regex;

use super::{APART, Order};
use crate::check::fix::place;
use crate::check::judges;
use crate::check::project::{Expr, same_name};
use crate::check::syntax::{Permutation, Span, Text, permute};
use crate::memo::{Memo, hash};
use crate::pattern::pattern;
use crate::prompt::{self, Form, Members};

static FILLED_IN_ORDER: LazyLock<Regex> =
    pattern!(r"%[-+#0-9.*]*[a-zA-Z@]|(?:^|[^{]|\{\{)\{(?:[:!][^{}\s]*)?\}");
static NAME_LIST: LazyLock<Regex> =
    pattern!(r#"(?:required|property_?[oO]rdering)["']?\s*:\s*\[([^\]]*)\]"#);
static NAME: LazyLock<Regex> = pattern!(r"[\w-]+");
static OPENER: LazyLock<Regex> = pattern!(r#"(?:^|[\s(\[,+])([a-zA-Z$@]{0,2}["'`])[ \t]*$"#);
static CLOSER: LazyLock<Regex> = pattern!(r#"^[,.]?[ \t]*(?:\\n)*(["'`])"#);
static NEXT_LITERAL: LazyLock<Regex> = pattern!(r#"["'`][ \t+]*\r?\n[ \t+]*[a-zA-Z$@]{0,2}["'`]"#);

/// Puts each example and list of keys in a string in the order of `outlines`, and each text format
/// that `orders` are about. Fails if anything in the string would still put a verdict first.
pub fn reorder(
    string: Expr,
    outlines: &[Vec<Field>],
    orders: &[Order],
) -> Result<Vec<Permutation>, String> {
    let (text, vocabulary) = (judges::spell(string), &string.doc.config().vocabulary);
    let (mut moves, mut taken) = (Vec::new(), Vec::<Span>::new());
    let is_reply = |form| {
        let is_own = |order: &Order| order.form == Some(form) && order.holder() == string;
        matches!(form, Form::Json | Form::Keys) || orders.iter().any(is_own)
    };
    let lower = text.value.to_lowercase();
    let is_named = |order: &Order| {
        order.cold.iter().any(|(_, basis)| lower.contains(&basis.name.to_lowercase()))
    };
    for outline in outlines.iter().filter(|_| orders.iter().any(is_named)) {
        for departure in prompt::departures(&text.value, outline, vocabulary) {
            if is_reply(departure.form) && !taken.contains(&departure.span) {
                let is_text_format = !matches!(departure.form, Form::Json | Form::Keys);
                if departure.moves.is_empty() && is_text_format {
                    return Err("the format needs rewording".into());
                }
                taken.push(departure.span);
                moves.extend(departure.moves);
            }
        }
    }
    moves.extend(name_lists(&text.value, orders));

    let mut after = text.value.clone();
    let in_text: Vec<_> = moves.iter().filter_map(|members| Permutation::of(members)).collect();
    permute(&mut after, in_text.iter().collect());
    if let Some(quoted) = left_cold(string, &after, orders) {
        return Err(format!(
            "the wording at {} would still put the verdict first: {quoted}",
            place(string)
        ));
    }
    let source = string.doc.parsed.text();
    Ok(moves
        .into_iter()
        .map(|members| written(&text, source, members))
        .collect::<Result<_, _>>()?)
}

/// The words of a text that put a verdict ahead of its reasoning, in quotes.
pub fn left_cold(string: Expr, text: &str, orders: &[Order]) -> Option<String> {
    // A prompt is read for its schema, for itself, and for each other prompt of its request.
    thread_local!(static KNOWN: RefCell<Memo<Option<String>, 4096>> = RefCell::default());
    let mut pairs: Vec<_> =
        orders.iter().flat_map(|it| &it.cold).map(|(a, b)| (&*a.name, &*b.name)).collect();
    pairs.dedup();
    let key = hash((text, &pairs, string.doc.file.config));
    KNOWN.with_borrow_mut(|known| known.get(key, || cold_words(string, text, &pairs)).clone())
}

/// `pairs` has the name of each cold verdict, and of its reasoning.
fn cold_words(string: Expr, text: &str, pairs: &[(&str, &str)]) -> Option<String> {
    const SHOWN: usize = 60;
    let objects = prompt::objects(text, &string.doc.config().vocabulary);
    let listed = objects.iter().find(|(_, fields)| {
        let place = |name| fields.iter().position(|field| same_name(&field.name, name));
        pairs
            .iter()
            .any(|(verdict, basis)| place(verdict).is_some_and(|at| Some(at) < place(basis)))
    });
    let listed = listed.and_then(|(_, fields)| {
        Some(fields.first()?.data.member.start..fields.last()?.data.member.end)
    });
    let span = listed.or_else(|| {
        pairs.iter().find_map(|&(verdict, basis)| {
            // A placeholder describes its field: `"why": "<justify the score above>"`.
            let own = objects.iter().flat_map(|(_, fields)| fields).filter(|it| it.name == basis);
            let mut parts =
                own.map(|field| field.data.member.clone()).chain(std::iter::once(0..text.len()));
            parts.find_map(|part| {
                let found = prompt::insists_on_order(&text[part.clone()], verdict, basis)?;
                Some(part.start + found.start..part.start + found.end)
            })
        })
    })?;
    let words = text.get(span).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let more = if words.chars().count() > SHOWN { "…" } else { "" };
    Some(format!("“{}{more}”", words.chars().take(SHOWN).collect::<String>()))
}

/// The `required` of a schema that the text spells out.
fn name_lists(text: &str, orders: &[Order]) -> Vec<Members> {
    let arranged = |list: regex::Match| {
        orders.iter().find_map(|order| {
            order.arrange(NAME.find_iter(list.as_str()).map(|name| {
                let span = list.start() + name.start()..list.start() + name.end();
                (name.as_str(), vec![span])
            }))
        })
    };
    NAME_LIST.captures_iter(text).filter_map(|list| arranged(list.get(1)?)).collect()
}

/// The permutation of the source that has this effect on the text.
fn written(text: &Text, source: &str, members: Members) -> Result<Permutation, &'static str> {
    let locate = |parts: Vec<Span>| -> Option<Vec<_>> {
        parts.iter().map(|part| text.locate_whole(part, source)).collect()
    };
    let members: Members = members.into_iter().map(locate).collect::<Option<_>>().ok_or(APART)?;
    let count = |span: &Span| FILLED_IN_ORDER.find_iter(&source[span.clone()]).count();
    let most = members.iter().map(|parts| parts.iter().map(count).sum()).max().unwrap_or(0);
    let moved = Permutation::of(&with_quotes(source, &members).unwrap_or(members)).ok_or(APART)?;
    if most > 0 && count(&moved.extent()) > most {
        return Err("its placeholders are filled by position");
    }
    Ok(moved)
}

/// Members that each have literals to themselves take the quotes along, as `f"…"` and `'…'`
/// would read the same text differently.
fn with_quotes(source: &str, members: &[Vec<Span>]) -> Option<Vec<Vec<Span>>> {
    const REACH: usize = 80;
    let quoted = |parts: &Vec<Span>| {
        let [body] = &parts[..] else { return None };
        let from = source.floor_char_boundary(body.start.saturating_sub(REACH));
        let opener = OPENER.captures(&source[from..body.start])?.get(1)?;
        let closer = CLOSER.captures(&source[body.end..])?.get(1)?;
        let written = &source[body.clone()];
        let are_literals = match written.matches('\n').count() {
            0 => opener.as_str().ends_with(closer.as_str()),
            breaks => NEXT_LITERAL.find_iter(written).count() == breaks,
        };
        let shifted = |part: regex::Match, by: usize| part.start() + by..part.end() + by;
        are_literals.then(|| vec![shifted(opener, from), body.clone(), shifted(closer, body.end)])
    };
    members.iter().map(quoted).collect()
}
