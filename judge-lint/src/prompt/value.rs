//! The type of a field, as its example value, placeholder or description gives it away.

use judge_order::Kind;

use super::phrases::{Phrases, after};

/// The type is stated at the start; the rest only elaborates.
const TELLING_BYTES: usize = 160;

static ARTICLE: Phrases = Phrases::new(
    "a|an|the|your|single|must|should|be|is|only|exactly|strictly|insert|required|as|with|that|which",
);
static BOOLEAN: Phrases = Phrases::new(
    "bool|boolean|true if|true when|true only|false if|true or false|true/false|true_or_false|\
     true / false|true for",
);
static NUMBER: Phrases =
    Phrases::new("float*|int|integer|number|numeric|numerical|double|decimal|percentage");
static ENUM: Phrases = Phrases::new("one of|either|enum|yes or no|yes/no|yes if|pass or fail");
static TEXT: Phrases = Phrases::new(
    "sentence*|word*|paragraph*|line|lines|bullet*|brief*|short|concise|detailed|why|expla*|\
     reason*|justif*|descri*|summar*|text|quot*|empty",
);
static CHOICE: Phrases = Phrases::new(
    "yes|no|idk|unsure|pass|fail|passed|failed|correct|incorrect|safe|unsafe|high|medium|low|\
     relevant|irrelevant|valid|invalid|supported|unsupported|approve|approved|reject|rejected|\
     allow|block|deny|tie|positive|negative|neutral",
);
static MANNER: Phrases = Phrases::new(
    "a|an|the|your|brief|briefly|short|concise|detailed|clear|one-line|one-sentence|step-by-step",
);
static REASONING: Phrases = Phrases::new(
    "explanation|explain|reason for|reasoning|justification|justify|rationale|chain of thought*",
);
static NO_VALUE: Phrases = Phrases::new("null|none|nil|undefined|n/a|string|str");

pub fn kind(value: &str) -> Kind {
    let value = after(value.trim(), 0, TELLING_BYTES);
    if is_interpolation(value) {
        return Kind::Unknown;
    }
    let bare = unwrapped(value);
    let head = without(&ARTICLE, bare);
    // A quoted sentence is an example of the value, whatever words it happens to start with.
    let is_sentence = value.starts_with(['"', '\'']) && value[1..].starts_with(char::is_uppercase);
    if bare.eq_ignore_ascii_case("true") || bare.eq_ignore_ascii_case("false") {
        Kind::Boolean
    } else if is_sentence && bare.split(' ').count() > 8 {
        Kind::Text
    } else if BOOLEAN.starts(head) {
        Kind::Boolean
    } else if NUMBER.starts(head) && !head.contains("numbered") {
        Kind::Number
    } else if CHOICE.is(bare) || ENUM.starts(head) {
        Kind::Enum
    } else if TEXT.is_in(bare) {
        Kind::Text
    } else if is_numeric(bare) || !is_sentence && holds_range(bare) {
        Kind::Number
    } else if lists_options(bare) || !is_sentence && ENUM.is_in(after(bare, 0, 40)) {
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
        || BOOLEAN.starts(bare)
        || NUMBER.is(bare)
        || is_numeric(bare) && (holds_range(bare) || lists_options(&bare.replace('.', "")))
        || bare.contains('|') && lists_options(bare)
        || ENUM.starts(bare)
}

/// Whether the value tells the model to reason here, as `"<brief explanation>"` does.
pub fn asks_for_reasoning(value: &str) -> bool {
    REASONING.starts(without(&MANNER, after(value, 0, TELLING_BYTES)))
}

fn without<'a>(openers: &Phrases, text: &'a str) -> &'a str {
    let mut text = unwrapped(text);
    while let Some((_, rest)) = text.split_once(' ').filter(|(first, _)| openers.is(first)) {
        text = unwrapped(rest);
    }
    text
}

fn unwrapped(value: &str) -> &str {
    value.trim_matches(|c: char| c.is_whitespace() || "\"'`<>[](){}*,.\\:".contains(c))
}

/// `3`, `0.5`, `0 or 1`, `1-10`, but not a date or an id.
fn is_numeric(bare: &str) -> bool {
    let is_joiner = |word: &str| matches!(word, "" | "to" | "or" | "到");
    bare.contains(|c: char| c.is_ascii_digit())
        && bare.split(|c: char| !c.is_alphabetic()).all(is_joiner)
        && bare.matches(['-', ':']).count() < 2
}

/// `0-10`, `1 to 5`, `between 0 and 1`.
fn holds_range(bare: &str) -> bool {
    let gaps = bare.split(|c: char| c.is_ascii_digit());
    let inner = gaps.clone().count().saturating_sub(2);
    let is_joiner = |gap: &str| matches!(gap.trim(), "-" | "–" | "~" | ".." | "to" | "and");
    (bare.contains(' ') || is_numeric(bare)) && gaps.skip(1).take(inner).any(is_joiner)
}

/// `yes|no`, `"A" or "B"`, `good/fair/poor`.
fn lists_options(bare: &str) -> bool {
    let bare = bare.split(['(', '\n']).next().unwrap_or_default();
    if !bare.contains(['|', '/']) && !bare.contains(" or ") || bare.contains(['.', ':']) {
        return false;
    }
    let parts = bare.split(['|', '/', ',']).flat_map(|part| part.split(" or ")).map(unwrapped);
    let options: Vec<_> = parts.filter(|part| !part.is_empty() && !NO_VALUE.is(part)).collect();
    options.len() > 1 && options.iter().all(|option| option.split(' ').count() <= 2)
}
