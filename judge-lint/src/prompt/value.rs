//! The type of a field, as its example value, placeholder or description gives it away.

use judge_order::Kind;
use judge_order::description::{gives_scale, is_stock_choice, lists_choices};

use super::phrases::{Cue, after};

/// The type is stated at the start; the rest only elaborates.
const TELLING_BYTES: usize = 160;

pub fn kind(value: &str) -> Kind {
    let value = after(value.trim(), 0, TELLING_BYTES);
    if is_interpolation(value) {
        return Kind::Unknown;
    }
    let bare = unwrapped(value);
    let head = without_articles(bare);
    // A quoted sentence is an example of the value, whatever words it happens to start with.
    let is_sentence = value.starts_with(['"', '\'']) && value[1..].starts_with(char::is_uppercase);
    if bare.eq_ignore_ascii_case("true") || bare.eq_ignore_ascii_case("false") {
        Kind::Boolean
    } else if is_sentence && bare.split(' ').count() > 8 {
        Kind::Text
    } else if Cue::Boolean.starts(head) {
        Kind::Boolean
    } else if stands_for_number(value) || Cue::Number.starts(head) && !head.contains("numbered") {
        Kind::Number
    } else if is_stock_choice(bare) || is_letter_grade(bare) || Cue::Enum.starts(head) {
        Kind::Enum
    } else if Cue::Text.is_in(bare) {
        Kind::Text
    } else if is_numeric(bare) || !is_sentence && gives_scale(bare) {
        Kind::Number
    } else if !is_list_of_examples(value) && lists_choices(bare)
        || !is_sentence && Cue::Enum.is_in(after(bare, 0, 40))
    {
        Kind::Enum
    } else if bare.is_empty() {
        Kind::Unknown
    } else {
        Kind::Text
    }
}

/// `{answer}`, `{{ answer }}`, `${answer}` or `%s`: filled in before the model sees it.
pub fn is_interpolation(value: &str) -> bool {
    let value = value.trim_matches(|c: char| c.is_whitespace() || "\"'`,.*".contains(c));
    let inner = value.trim_start_matches(['$', '{']).trim_end_matches('}').trim();
    let is_braced = value.trim_start_matches('$').starts_with('{') && value.contains('}');
    is_braced && !inner.split('}').next().is_some_and(is_wording)
        || value.starts_with(['%', '$']) && value.len() > 1 && !value.contains(' ')
}

/// `your score here` as against `score`, `x | trim` or `a + b`.
fn is_wording(inner: &str) -> bool {
    let inner = inner.trim();
    inner.contains(' ') && !inner.contains(['(', '[', '|', '+', '.', '_', '='])
        || inner.contains('"')
}

/// Whether the value stands for what the model is to write, as `<0-10>` and `float` do.
pub fn is_placeholder(value: &str) -> bool {
    let unquoted = value.trim().trim_matches(['"', '\'']);
    let bare = unwrapped(unquoted);
    unquoted.starts_with('<') && unquoted.contains('>')
        || unquoted.starts_with('[') && unquoted.ends_with(']') && !unquoted.contains('"')
        || Cue::Boolean.starts(bare)
        || Cue::Number.is(bare)
        || Cue::Number.starts(bare) && gives_scale(bare)
        || stands_for_number(value)
        || bare.starts_with(['0', '1']) && gives_scale(bare)
        || is_numeric(bare)
            && (bare.contains('|')
                || bare.contains(" or ")
                || bare.starts_with("0/1") && !bare.ends_with('0'))
        || !bare.contains(['(', ':'])
            && !is_numeric(bare)
            && !is_list_of_examples(value)
            && lists_choices(bare)
        || Cue::Enum.starts(bare)
}

/// `N`, `0.X`, `X/10` or `<score>`, without quotes.
fn stands_for_number(value: &str) -> bool {
    let bare = value
        .split('/')
        .next()
        .unwrap_or_default()
        .trim_matches(['<', '>', '[', ']', ' ', ',', '%']);
    bare.contains(['n', 'N', 'x', 'X'])
        && !value.eq_ignore_ascii_case("n/a")
        && bare.len() <= 4
        && bare.chars().all(|c| "nNX0.".contains(c) || c == 'x' && value.contains(['.', '/']))
        || value.starts_with(['<', '['])
            && ["score", "rating"].iter().any(|it| bare.eq_ignore_ascii_case(it))
}

/// `A`, `B+`
fn is_letter_grade(bare: &str) -> bool {
    matches!(bare.as_bytes(), [b'A'..=b'F'] | [b'A'..=b'F', b'+' | b'-'])
}

/// `["a", "b"]` holds both, where `["a" | "b"]` holds either.
pub fn is_list_of_examples(value: &str) -> bool {
    value.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(['"', '\'']))
        && !value.contains(['|', '/'])
        && !value.contains(" or ")
}

fn without_articles(text: &str) -> &str {
    let mut text = unwrapped(text);
    while let Some((_, rest)) = text.split_once(' ').filter(|(first, _)| Cue::Article.is(first)) {
        text = unwrapped(rest);
    }
    text
}

fn unwrapped(value: &str) -> &str {
    value.trim_matches(|c: char| c.is_whitespace() || "\"'`<>[](){}*,.\\:（）【】。".contains(c))
}

/// `3`, `0.5`, `0 or 1`, `1-10`, but not a date, an id or a telephone number.
fn is_numeric(bare: &str) -> bool {
    let is_joiner = |word: &str| matches!(word, "" | "to" | "or" | "到");
    bare.contains(|c: char| c.is_ascii_digit())
        && bare.split(|c: char| !c.is_alphabetic()).all(is_joiner)
        && bare.matches(['-', ':']).count() < 2
        && bare.split('.').next().is_some_and(|whole| whole.matches(char::is_numeric).count() < 8)
}
