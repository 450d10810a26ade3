use memchr::memmem;

use super::Fault;
use crate::audit::contract::Contract;
use crate::audit::excerpt;
use crate::audit::search::Sighting;
use crate::reply::{Arena, Json, json};
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unquoted-evidence",
    default: Severity::Error,
    summary: "evidence that was asked for verbatim is not in the request",
    doc: "\
The schema describes an evidence field as verbatim, and the reply's quotation is nowhere in the \
text of the request. The verdict rests on words that the judge made up or paraphrased.

An empty quotation passes, and so does one that differs only in white space or in quotation marks \
around it. The rule is skipped where the model saw more than the recording holds: files, images, \
search results, cached content or an earlier response.

Let the judge leave the field empty when there is nothing to quote, and reject or retry replies \
whose quotation is not a substring of the source.",
};

/// Bounds the searches that one reply can ask for.
const MAX_QUOTES: usize = 200;

pub fn check(sighting: &Sighting, contract: &Contract) -> Option<Fault> {
    let (reply, request) = (sighting.reply?, sighting.request?);
    if contract.verbatim.is_empty() || reply.fault.is_some() {
        return None;
    }
    let texts = request.texts()?;
    contract.verbatim.iter().find_map(|(path, description)| {
        let mut quotes = Vec::new();
        strings_at(reply.json, path, &mut quotes);

        let invented = quotes.into_iter().take(MAX_QUOTES).find(|&quote| {
            let is_comparable = quote.is_ascii() || !request.is_retyped;
            is_comparable && !is_quoted(quote, &texts) && !stands_for_nothing(quote, description)
        })?;
        let message =
            format!("`{}` should be verbatim, but it is not in the request", path.join("."));
        let mut fault = Fault::new(
            &RULE,
            message,
            "reject or retry a reply whose quotation is not in its source",
        );
        fault.notes.push(format!("not found: {}", excerpt::of(Json::Text(invented))));
        Some(fault)
    })
}

fn strings_at<'a>(value: Json<'a>, path: &[String], found: &mut Vec<&'a str>) {
    match (value, path) {
        (Json::Text(text), []) => found.push(text),
        (Json::Array(items), _) => items.iter().for_each(|&item| strings_at(item, path, found)),
        (Json::Object(_), [key, rest @ ..]) => strings_at(value.get(key), rest, found),
        _ => {}
    }
}

/// The description may name what to write when there is nothing to quote.
fn stands_for_nothing(quote: &str, description: &str) -> bool {
    let is_named = |mark: &char| description.contains(&format!("{mark}{quote}{mark}"));
    ["n/a", "none"].iter().any(|word| quote.eq_ignore_ascii_case(word))
        || ['"', '\'', '`'].iter().any(is_named)
}

fn is_quoted(quote: &str, texts: &[&str]) -> bool {
    let quote = quote.trim().trim_matches(['"', '“', '”']);
    if texts.iter().any(|text| memmem::find(text.as_bytes(), quote.as_bytes()).is_some()) {
        return true;
    }
    let quote = words(quote);
    // A prompt may hold its source as JSON, with escapes.
    let unescaped = |text: &str| words(json::unescape(text, &Arena::new()));
    texts.iter().any(|text| {
        words(text).contains(&quote) || text.contains('\\') && unescaped(text).contains(&quote)
    })
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
