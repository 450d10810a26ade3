//! Measures how much of some unlabelled prose argues, as against announcing the verdict.

/// First words of a line that only introduces what follows.
const OPENERS: &[&str] = &[
    "sure", "certainly", "of course", "okay", "ok,", "here is", "here's", "here are", "i will",
    "i'll", "let me", "let's", "thank",
];
/// Words that make one sentence both the argument and its verdict.
const CAUSES: &[&str] = &["because", "since ", "as it ", "as the ", "given that", " so ", "因"];
const MAX_OPENER_WORDS: usize = 14;
/// A few words after the verdict, on its line, only restate it: `[[A=B]] they are equivalent`.
const MAX_GLOSS_WORDS: usize = 4;
/// `My final verdict is` and its like are shorter.
const MIN_ARGUING_SENTENCE_WORDS: usize = 8;
/// No caller needs to tell larger counts apart.
const ENOUGH_WORDS: usize = 16;

/// The words of `text` that argue for the verdict after it. A verdict without a label ends a
/// sentence, which may only announce it.
pub fn words_before(text: &str, ends_in_verdict: bool, is_argued_after: bool) -> usize {
    let own = if ends_in_verdict { last_sentence(text) } else { "" };
    let argues = || {
        let lower = own.to_lowercase();
        CAUSES.iter().any(|word| lower.contains(word))
            || !is_argued_after && word_count(own) >= MIN_ARGUING_SENTENCE_WORDS
    };
    arguing_words(if argues() { text } else { &text[..text.len() - own.len()] })
}

/// The words of `text` that argue for the verdict before it.
pub fn words_after(text: &str) -> usize {
    let (own_line, later) = text.split_once('\n').unwrap_or((text, ""));
    let own = word_count(own_line);
    arguing_words(later) + if own > MAX_GLOSS_WORDS { own } else { 0 }
}

/// Empty if `text` ends a sentence or a line.
pub fn last_sentence(text: &str) -> &str {
    let mut marks = text.rmatch_indices(['\n', '.', '!', '?', '。']);
    let ends = |&(at, mark): &(usize, &str)| {
        !matches!(mark, "." | "!" | "?") || !text[at + 1..].starts_with(char::is_alphanumeric)
    };
    &text[marks.find(ends).map_or(0, |(at, mark)| at + mark.len())..]
}

fn arguing_words(text: &str) -> usize {
    let mut total = 0;
    for line in text.lines().map(|line| line.trim_matches([' ', '\t', '*'])) {
        let words = word_count(line);
        let opens = |opener: &&str| {
            line.get(..opener.len()).is_some_and(|start| start.eq_ignore_ascii_case(opener))
        };
        let introduces = words <= MAX_OPENER_WORDS
            && (line.starts_with('#') || line.ends_with([':', '：']) || OPENERS.iter().any(opens));
        total += if introduces { 0 } else { words };
        if total >= ENOUGH_WORDS {
            break;
        }
    }
    total
}

/// Chinese and Japanese have no spaces, and about two characters to a word.
pub fn word_count(text: &str) -> usize {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let count = |word: &str| (word.chars().filter(|&c| c >= '\u{3040}').count() / 2).max(1);
    words.take(ENOUGH_WORDS).map(count).sum()
}
