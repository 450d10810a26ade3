//! What counts as a word-for-word quotation.

use super::{is_blank, unescape};

/// Whether a quotation says that there is nothing to quote: it is blank, `n/a` or `none`, or is
/// what the field's `description` gives in quotation marks for that case.
pub fn quotes_nothing(quote: &str, description: &str) -> bool {
    let is_named = |mark: &char| description.contains(&format!("{mark}{quote}{mark}"));
    is_blank(quote)
        || ["n/a", "none"].iter().any(|word| quote.trim().eq_ignore_ascii_case(word))
        || ['"', '\'', '`'].iter().any(is_named)
}

/// Whether one of `sources` holds the quotation. White space and quotation marks around it may
/// differ, and a source may be JSON, with escapes. Letter case and punctuation may not differ.
pub fn is_verbatim(quote: &str, sources: &[impl AsRef<str>]) -> bool {
    let mut sources = sources.iter().map(AsRef::as_ref);
    let quote = quote.trim().trim_matches(['"', '“', '”']);
    if sources.clone().any(|source| source.contains(quote)) {
        return true;
    }
    let quote = single_spaced(quote);
    let holds = |source: &str| single_spaced(source).contains(&quote);
    sources.any(|source| holds(source) || source.contains('\\') && holds(&unescape(source)))
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
