//! Takes keys out of what a server says, as some repeat them in their errors.

use regex::Regex;

/// Shorter ones are placeholders such as `ollama`, and hiding those would damage replies.
const MIN_SECRET: usize = 7;

pub struct Secrets(Option<Regex>);

impl Secrets {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut secrets: Vec<_> = secrets.into_iter().collect();
        secrets.retain(|secret| secret.len() >= MIN_SECRET);
        // The longest first, so that none leaves a part of another behind.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let patterns: Vec<String> =
            secrets.iter().map(|secret| secret.chars().map(any_spelling).collect()).collect();
        let any = || Regex::new(&patterns.join("|")).expect("each character is escaped");
        Secrets((!patterns.is_empty()).then(any))
    }

    /// `text`, with `[key]` for each secret.
    pub fn hide(&self, text: &str) -> String {
        self.0.as_ref().map_or(text.into(), |any| any.replace_all(text, "[key]")).into_owned()
    }
}

/// A pattern for the character as it is, or as JSON or a URL escapes it: `/`, `\/`, `\u002f`, `%2F`.
fn any_spelling(character: char) -> String {
    let (plain, code) = (regex::escape(&character.to_string()), u32::from(character));
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    format!(r"(?:\\*{plain}|(?i:\\+u{code:04x}|%{code:02x}))")
}
