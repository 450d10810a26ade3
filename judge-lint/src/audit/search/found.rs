//! What the search finds, and how a provider's response becomes that.

use std::borrow::Cow;

use super::pairing::is_sorted_by_recorder;
use super::position::Position;
use super::reading::Reading;
use super::{Identity, Request, Search, copies};
use crate::memo::hash;
use crate::reply::{Body, Ending, Json, KeyOrder, Reply, Response, json};

/// Part of the id of each reply that `record --offline` makes up.
pub const MADE_UP: &str = "made-up-by-judge-lint";

/// One model output, with what the record says about it.
pub struct FoundOutput<'a> {
    /// Empty for a refusal, and for tool arguments that came parsed.
    pub text: &'a str,
    /// The fields in it; none for prose and refusals.
    pub reply: Option<Reply<'a>>,
    /// The fields were read from tags, labels or a marked verdict, and not from JSON.
    pub is_text: bool,
    pub is_prefilled: bool,
    pub response_id: Option<&'a str>,
    pub model: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub request: Option<&'a Request<'a>>,
    /// The order of its keys is the order that the model wrote them in.
    pub is_ordered: bool,
    pub is_cut: bool,
    pub thought_first: bool,
    pub certainty: Certainty,
    pub identity: Identity,
    /// A key near it in the record's text.
    pub anchor: &'a str,
    pub(super) content: u64,
    /// Its depth and key, which outputs in the same place in the items of one list share.
    pub(super) column: (usize, &'a str),
}

/// How plainly its place shows a text to be a model's output, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    /// A whole file that was merely found in a folder.
    StrayFile,
    AnyKey,
    OutputKey,
    Response,
}

impl<'a> Search<'_, 'a> {
    /// `request` is for containers that know it; otherwise it is looked for around `position`.
    pub(super) fn add_response(
        &mut self,
        response: &mut Response<'a>,
        position: &Position<'_, 'a>,
        request: Option<Request<'a>>,
    ) {
        if response.id.as_ref().is_some_and(|id| id.len() >= MADE_UP.len() && id.contains(MADE_UP))
        {
            return;
        }
        let first = self.found.len();
        let is_cassette =
            position.key == "parsed_body" || position.is_decoded && position.is_http_body();
        let is_real = |id: &&str| !(id.is_empty() || is_cassette && copies::is_scrubbed(id));
        let id = response.id.take().map(|id| self.keep(id)).filter(is_real);
        let request = request
            .or_else(|| self.request_for(position, usize::MAX))
            .or_else(|| self.echoed_request(position))
            .map(|request| &*self.arena.alloc(request));
        let outputs = response.take_outputs();
        let model = response.model.take().map(|model| self.keep(model));
        for output in outputs {
            let reading = match output.body {
                _ if output.ending == Ending::Refused => Reading::default(),
                Body::Object(json) => {
                    Reading { reply: Some(Reply::whole(json)), ..Reading::default() }
                }
                Body::Text(text) if output.tool.is_some() => {
                    let text = self.keep(text);
                    let reply = Reply::read(text, self.arena, self.vocabulary);
                    Reading { text, reply, ..Reading::default() }
                }
                Body::Text(text) => self.read_answer(self.keep(text), request, position),
            };
            let Reading { reply, text, is_text, .. } = reading;
            let is_ordered = match output.order {
                KeyOrder::Written => true,
                KeyOrder::Kept => {
                    // Nothing says what Bedrock's invocation log does to the objects in it.
                    !position.is_under("outputBodyJson")
                        && !reply.is_some_and(|reply| is_sorted_by_recorder(reply.json, position))
                }
                KeyOrder::Rebuilt => false,
            };
            let mut found = self.found_at(reading, Certainty::Response, position);
            // Two choices of one call may say the same.
            let content = found.content;
            let twins = self.found[first..].iter().rev().take(128).filter(|s| s.content == content);
            let call = id.map(|id| hash((id, content, twins.count())));
            // Text that was cut after its JSON had closed has lost nothing.
            found.is_cut |= output.ending == Ending::CutOff
                && (text.is_empty() || is_text || reply.is_none_or(|reply| reply.fault.is_some()));
            found.thought_first |= output.thought_first;
            found.identity.call = call.or(found.identity.call);
            let tool = output.tool.map(|name| self.keep(name));
            self.found.push(FoundOutput {
                response_id: id,
                model,
                tool,
                request,
                is_ordered,
                ..found
            });
        }
    }

    /// The Responses API repeats the request's schema and tools in its response.
    fn echoed_request(&self, position: &Position<'_, 'a>) -> Option<Request<'a>> {
        let echo = position.value.first().get("response").or(position.value);
        (echo.get("object") == Json::Text("response")).then(|| {
            let settings = [("text", echo.get("text")), ("tools", echo.get("tools"))];
            let body = Json::Object(self.arena.alloc_slice_copy(&settings));
            Request {
                is_in_sent_order: !is_sorted_by_recorder(echo, &position.item(echo)),
                ..Request::new(body)
            }
        })
    }

    #[inline(always)]
    pub(super) fn found_at(
        &self,
        Reading { text, reply, is_text, is_prefilled }: Reading<'a>,
        certainty: Certainty,
        position: &Position<'_, 'a>,
    ) -> FoundOutput<'a> {
        let json = reply.filter(|_| !is_text).map(|reply| reply.json);
        let content = json.map_or_else(|| hash(text), copies::fingerprint);
        let identity = position.span.map_or(Identity::default(), |span| {
            let trace = span.trace.map_or(self.record, hash);
            let own = |id: &str| {
                if id.is_empty() { hash(position.anchor.as_ptr()) ^ self.record } else { hash(id) }
            };
            Identity {
                call: span.call.map(|id| hash((trace, own(id), content))),
                trace: Some(hash((trace, content))),
            }
        });
        FoundOutput {
            text,
            reply,
            is_text,
            is_prefilled,
            response_id: None,
            model: None,
            tool: None,
            request: None,
            is_ordered: true,
            is_cut: reply.is_some_and(|reply| reply.fault == Some(json::Error::Cut)),
            thought_first: reply.is_some_and(|reply| reply.thought_first),
            certainty,
            identity,
            anchor: position.anchor,
            content,
            column: (position.depth, position.key),
        }
    }

    pub fn keep(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }
}
