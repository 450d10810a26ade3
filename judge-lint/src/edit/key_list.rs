//! Cuts a prompt's list of keys into items that still read right in another order.

use std::sync::LazyLock;

use judge_order::is_unspaced;
use regex::Regex;

use super::{Span, line_end, past_deeper_lines};
use crate::pattern::pattern;

const MARKUP: [char; 4] = ['*', '"', '\'', '`'];

static BULLET: LazyLock<Regex> = pattern!(r"^[ \t]*(?:(?:[-*•+|]|[0-9]+[.)])[ \t]+)?$");
static BETWEEN_LINES: LazyLock<Regex> = pattern!(r"^[,;.]?\s*\n\s*(?:[-*•+|]|[0-9]+[.)])?\s*$");
static BETWEEN_WORDS: LazyLock<Regex> = pattern!(r"^(?:,\s*|,?\s+and\s+|\s*[、，和与與及]\s*)$");
/// Any other word of a script without spaces may qualify the first key alone.
const BEFORE_LIST: [&str; 10] =
    ["包含", "包括", "字段", "欄位", "为", "為", "和", "与", "與", "及"];
static AFTER_NAME: LazyLock<Regex> = pattern!(r#"^[*"'`]*(?: ?\([^()\n]*\)| ?（[^（）\n]*）)?"#);
static AFTER_LIST: LazyLock<Regex> = pattern!(
    r"^(?:[.。]| ?(?:[两三四五六]个)?字段|:[ \t]*\r?\n|\s*\}|[ \t]*(?:\r?\n[^a-z]|\s*$)| (?:keys|fields)(?-u:\b)|,? (?:and )?[\x22'`])"
);
/// "The criteria above" and "below 3" point at nothing in the list.
static POINTS_ELSEWHERE: LazyLock<Regex> = pattern!(
    r"(?ix-u)
      \b(?:criteria|rubric|scale|rules|guidelines|instructions|categories|options|labels|levels|list)
      (?:\ (?:listed|defined|described|given))?\ (?:above|below)
    | (?:above|below)\ (?:[0-9]|criteria|rubric|scale|rules|guidelines|categories|options|list)"
);
static SPEAKS_OF_ORDER: LazyLock<Regex> = pattern!(
    r"(?im-u)\b(?:above|below|previous|preceding|first|then|next|finally|lastly|afterwards?)\b|\band$"
);

/// The item of each of `names`, as one part: its lines in a list, or its phrase in a sentence.
///
/// `all` has every key of the list, as written.
pub fn items(text: &str, names: &[Span], all: &[Span]) -> Option<Vec<Vec<Span>>> {
    let items = lines(text, names).or_else(|| phrases(text, names, all))?;
    let wording = |item: &Span| POINTS_ELSEWHERE.replace_all(&text[item.clone()], "");
    let is_tied = items.iter().any(|item| SPEAKS_OF_ORDER.is_match(&wording(item)));
    (!is_tied).then(|| items.into_iter().map(|item| vec![item]).collect())
}

/// The texts between members, in any order, that stand next to each other.
pub fn gaps<'t>(text: &'t str, members: &[Span]) -> impl Iterator<Item = &'t str> + use<'t> {
    let mut members = members.to_vec();
    members.sort_by_key(|member| member.start);
    (1..members.len()).filter_map(move |at| text.get(members[at - 1].end..members[at].start))
}

/// A member with the value that YAML writes below its key.
pub fn with_lines_below(text: &str, member: &Span) -> Span {
    let is_bare = text[member.start..].starts_with(char::is_alphabetic);
    let is_value = |line: &str| is_bare && !line.trim_start().starts_with(['}', ']']);
    member.start..past_deeper_lines(text, member.start, member.end, is_value)
}

pub fn start_of_markup(text: &str, name: &Span) -> usize {
    text[..name.start].trim_end_matches(MARKUP).len()
}

fn lines(text: &str, names: &[Span]) -> Option<Vec<Span>> {
    let item = |name: &Span| {
        let start = start_of_markup(text, name);
        let lead = text[..start].rsplit('\n').next().filter(|lead| BULLET.is_match(lead))?;
        let bullet = start - lead.trim_start().len();
        let end = past_deeper_lines(text, bullet, line_end(text, name.end), |_| true);
        Some(start..text[..end].trim_end().len())
    };
    let mut items: Vec<_> = names.iter().map(item).collect::<Option<_>>()?;
    // The punctuation of a list that reads as one sentence stays in its place.
    if items.iter().any(|item| text[item.clone()].ends_with([',', ';'])) {
        let bare_end = |item: &Span| text[..item.end].trim_end_matches([',', ';', '.']).len();
        items.iter_mut().for_each(|item| item.end = bare_end(item));
    }
    let last = items.iter().map(|item| item.end).max()?;
    let next_line = text[last..].lines().nth(1).unwrap_or_default();
    let may_run_on = next_line.trim_start().starts_with(char::is_lowercase);
    (!may_run_on && gaps(text, &items).all(|gap| BETWEEN_LINES.is_match(gap))).then_some(items)
}

fn phrases(text: &str, names: &[Span], all: &[Span]) -> Option<Vec<Span>> {
    let item = |name: &Span| {
        Some(start_of_markup(text, name)..name.end + AFTER_NAME.find(&text[name.end..])?.end())
    };
    let items: Vec<_> = names.iter().map(item).collect::<Option<_>>()?;
    let first = items.iter().map(|item| item.start).min()?;
    let last = items.iter().map(|item| item.end).max()?;
    let lead = text[..first].trim_end_matches(' ');
    if lead.ends_with(is_unspaced) && !BEFORE_LIST.iter().any(|word| lead.ends_with(word)) {
        return None;
    }
    // Keys that stay may stand among and after these, but words that qualify one may not.
    let mut end = None;
    for next in all.iter().filter(|name| name.start >= first).filter_map(item) {
        if end.is_some_and(|end| {
            !text.get(end..next.start).is_some_and(|it| BETWEEN_WORDS.is_match(it))
        }) {
            return None;
        }
        if next.end >= last && AFTER_LIST.is_match(&text[next.end..]) {
            return Some(items);
        }
        end = Some(next.end);
    }
    None
}
