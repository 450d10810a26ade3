use judge_order::reply::{is_verbatim, quotes_nothing};

use super::Fault;
use super::excerpt;
use crate::audit::judgment::AskedSchema;
use crate::audit::search::FoundOutput;
use crate::reply::Json;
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

pub fn check(output: &FoundOutput, schema: &AskedSchema) -> Option<Fault> {
    let (reply, request) = (output.reply?, output.request?);
    if schema.verbatim.is_empty() || reply.fault.is_some() {
        return None;
    }
    let texts = request.texts()?;
    schema.verbatim.iter().find_map(|(path, description)| {
        let mut quotes = Vec::new();
        strings_at(reply.json, path, &mut quotes);

        let invented = quotes.into_iter().take(MAX_QUOTES).find(|&quote| {
            let is_comparable = quote.is_ascii() || !request.is_retyped;
            is_comparable && !is_verbatim(quote, &texts) && !quotes_nothing(quote, description)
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
