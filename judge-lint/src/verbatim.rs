//! Tells whether a description asks for a word-for-word quotation.

const VERBATIM: &[&str] = &[
    "verbatim", "word for word", "word-for-word", "exact quot", "exact span", "exact substring",
    "exact text", "exact words", "exact excerpt", "direct quot", "copied exactly", "copy exactly",
    "quoted exactly", "quote exactly", "exactly as it appears", "exactly as written",
];
const LOOSER: &[&str] = &[
    "not verbatim", "not be verbatim", "need not", "or paraphras", "or summar", "or a paraphras",
    "if possible",
];

pub fn asks_for_verbatim(description: &str) -> bool {
    let text = description.to_lowercase();
    let forbids_paraphrase =
        ["do not", "don't", "never", "no "].iter().any(|word| text.contains(word));
    VERBATIM.iter().any(|words| text.contains(words))
        && !LOOSER
            .iter()
            .any(|words| text.contains(words) && !(forbids_paraphrase && words.starts_with("or ")))
}
