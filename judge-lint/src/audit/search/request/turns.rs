//! The text of a request: its instructions, its prefill, and all that a quotation could come from.

use judge_order::reply::Tree;

use super::{Request, TURNS};
use crate::reply::Json;
use crate::reply::json::Member;

const SYSTEM: &[&str] = &["system", "systemInstruction", "system_instruction", "instructions"];
/// Keys and block types that bring in text which the recording does not hold.
const UNSEEN: &[&str] = &[
    "previous_response_id", "previous_interaction_id", "conversation", "cachedContent",
    "cached_content", "context", "image", "images", "image_url", "input_image", "file",
    "input_file", "fileData", "file_data", "inlineData", "inline_data", "document", "input_audio",
    "audio", "video", "item_reference", "web_search", "web_search_options", "web_fetch",
    "file_search", "googleSearch", "google_search", "urlContext", "url_context",
    "code_interpreter", "mcp", "variables",
];
/// What loggers leave where they cut or hid a prompt.
const ELISIONS: &[&str] = &["attachment://", "redacted", "REDACTED", "truncated", "TRUNCATED"];

impl<'a> Request<'a> {
    /// The system prompt, in its pieces.
    pub fn system_texts(&self) -> impl Iterator<Item = &'a str> {
        let turns = self.body.any(TURNS).items().iter().copied();
        let system = turns.take_while(|&turn| matches!(role(turn), "system" | "developer"));
        std::iter::once(self.body.any(SYSTEM)).chain(system).flat_map(texts_of)
    }

    /// What may hold the reply's format: the system prompt, then the user's last and first turns.
    pub fn instructions(&self) -> impl Iterator<Item = &'a str> {
        let turns = self.body.any(TURNS);
        let mut own =
            turns.items().iter().copied().filter(|&turn| matches!(role(turn), "user" | ""));
        let user = [own.next_back(), own.next()].into_iter().flatten().flat_map(texts_of);
        self.system_texts().chain(turns.text()).chain(user)
    }

    /// The start of the reply, where the request ends in an assistant's turn.
    pub fn prefill(&self) -> Option<&'a str> {
        let last = *self.body.any(&["messages", "contents"]).items().last()?;
        let text = matches!(role(last), "assistant" | "model").then(|| texts_of(last).last())??;
        // An earlier reply that is replayed whole starts nothing.
        (!text.trim_end().ends_with(['}', '.'])).then_some(text)
    }

    /// Every string that the model was shown; none if it saw more than the recording holds.
    pub fn texts(&self) -> Option<Vec<&'a str>> {
        let mut texts = Vec::new();
        let names_unseen = |&(key, value): &Member| UNSEEN.contains(&key) && value.is_some();
        let mut keys = TURNS.iter().chain(SYSTEM).chain(&["documents"]);
        let is_whole = self.body.any(TURNS).is_some()
            && !self.body.members().iter().any(names_unseen)
            && !self.body.any(&["prompt", "inputs"]).is_object()
            && gather(self.body.get("tools"), &mut Vec::new())
            && keys.all(|key| gather(self.body.get(key), &mut texts));
        is_whole.then_some(texts)
    }
}

fn role(turn: Json<'_>) -> &str {
    turn.get("role").text().unwrap_or_default()
}

/// A turn's content is a text, or a list of blocks with one each.
fn texts_of(turn: Json<'_>) -> impl Iterator<Item = &str> {
    let content = turn.any(&["content", "parts", "text"]).or(turn);
    let blocks = content.items().iter().filter_map(|block| block.get("text").or(*block).text());
    content.text().into_iter().chain(blocks)
}

/// Collects the strings in `value`, and says whether they are all there is to it.
fn gather<'a>(value: Json<'a>, texts: &mut Vec<&'a str>) -> bool {
    if let Json::Text(text) = value {
        texts.push(text);
        return !ELISIONS.iter().any(|mark| text.contains(mark));
    }
    let is_unseen = |&(key, value): &Member| match (key, value) {
        ("type", Json::Text(kind)) => UNSEEN.iter().any(|unseen| kind.starts_with(unseen)),
        _ => UNSEEN.contains(&key) && !value.is_blank(),
    };
    // A tool's parameters may have any name.
    value.has("properties")
        || !value.members().iter().any(is_unseen)
            && value.children().all(|child| gather(child, texts))
}
