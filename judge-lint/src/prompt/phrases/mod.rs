//! The phrases that show what a prompt means, in one file a language.
//!
//! A row lists the phrases of one [`Cue`] with `|` between them. They match as whole words in any
//! letter case, and one that ends in `*` also matches the start of a word.

mod chinese;
mod code;
mod cue;
mod english;
mod french;
mod german;
mod indonesian;
mod italian;
mod japanese;
mod korean;
mod portuguese;
mod russian;
mod search;
mod spanish;
mod turkish;
mod vietnamese;

pub use cue::Cue;

type Rows = &'static [(Cue, &'static str)];

const LANGUAGES: &[Rows] = &[
    english::PHRASES,
    code::PHRASES,
    chinese::PHRASES,
    japanese::PHRASES,
    korean::PHRASES,
    french::PHRASES,
    german::PHRASES,
    indonesian::PHRASES,
    italian::PHRASES,
    portuguese::PHRASES,
    russian::PHRASES,
    spanish::PHRASES,
    turkish::PHRASES,
    vietnamese::PHRASES,
];

impl Cue {
    /// Its phrases in every language, as they are written in the tables.
    pub fn phrases(self) -> impl Iterator<Item = &'static str> {
        let rows = LANGUAGES.iter().copied().flatten().filter(move |(cue, _)| *cue == self);
        rows.flat_map(|(_, phrases)| phrases.split('|'))
    }
}

/// At most `limit` bytes of `text` that end at `end`.
pub fn before(text: &str, end: usize, limit: usize) -> &str {
    &text[text.ceil_char_boundary(end.saturating_sub(limit))..end]
}

/// At most `limit` bytes of `text` from `start`.
pub fn after(text: &str, start: usize, limit: usize) -> &str {
    &text[start..text.floor_char_boundary(start + limit)]
}

/// The rest of the clause from `start`, up to `reach` bytes of it.
pub fn clause_at(text: &str, start: usize, reach: usize) -> &str {
    after(text, start, reach).split(['.', '\n', ';', '。']).next().unwrap_or_default()
}
