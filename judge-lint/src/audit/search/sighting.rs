//! What the search finds, and how a provider's response becomes that.

use std::borrow::Cow;

use super::pairing::is_sorted_by_recorder;
use super::scope::Scope;
use super::{Identity, Search, copies, hash};
use crate::audit::request::Request;
use crate::reply::{Body, Ending, Json, Order, Reply, Response, json};

/// One model output, with what the record says about it.
pub struct Sighting<'a> {
    /// The JSON in it; none for prose and refusals.
    pub reply: Option<Reply<'a>>,
    pub model: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub request: Option<Request<'a>>,
    /// The order of its keys is the order that the model wrote them in.
    pub is_ordered: bool,
    pub is_cut: bool,
    pub thought_first: bool,
    pub setting: Setting,
    pub identity: Identity,
    /// A key near it in the record's text.
    pub anchor: &'a str,
    pub(super) content: u64,
    /// Its depth and key, which outputs in the same place in the items of one list share.
    pub(super) column: (usize, &'a str),
}

/// How plainly its place shows a text to be a model's output, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Setting {
    /// A whole file that was merely found in a folder.
    StrayFile,
    AnyKey,
    OutputKey,
    Response,
}

impl<'a> Search<'_, 'a> {
    /// `request` is for containers that know it; otherwise it is looked for around `scope`.
    pub(super) fn add_response(
        &mut self,
        response: &mut Response<'a>,
        scope: &Scope<'_, 'a>,
        mut request: Option<Request<'a>>,
    ) {
        let first = self.found.len();
        let is_cassette = scope.key == "parsed_body" || scope.is_decoded && scope.is_http_body();
        let is_real = |id: &&str| !(id.is_empty() || is_cassette && copies::is_scrubbed(id));
        let id = response.id.take().map(|id| self.keep(id)).filter(is_real);
        let mut has_looked = request.is_some();
        let outputs = response.take_outputs();
        let model = response.model.take().map(|model| self.keep(model));
        for output in outputs {
            let (reply, text) = match output.body {
                _ if output.ending == Ending::Refused => (None, ""),
                Body::Object(json) => (Some(Reply::whole(json)), ""),
                Body::Text(text) => {
                    let text = self.keep(text);
                    (Reply::read(text, self.arena, self.vocabulary), text)
                }
            };
            let content = reply.map_or_else(|| hash(text), |reply| copies::fingerprint(reply.json));
            let was_cut = output.ending == Ending::CutOff;
            if !has_looked && (reply.is_some() || was_cut) {
                request =
                    self.request_for(scope, usize::MAX).or_else(|| self.echoed_request(scope));
                has_looked = true;
            }
            let is_ordered = match output.order {
                Order::Written => true,
                Order::Kept => {
                    // Nothing says what Bedrock's invocation log does to the objects in it.
                    !scope.is_under("outputBodyJson")
                        && !reply.is_some_and(|reply| is_sorted_by_recorder(reply.json, scope))
                }
                Order::Rebuilt => false,
            };
            // Two choices of one call may say the same.
            let twins = self.found[first..].iter().rev().take(128).filter(|s| s.content == content);
            let call = id.map(|id| hash((id, content, twins.count())));
            let mut sighting = self.sighting(reply, content, Setting::Response, scope);
            // Text that was cut after its JSON had closed has lost nothing.
            sighting.is_cut |=
                was_cut && (text.is_empty() || reply.is_none_or(|reply| reply.fault.is_some()));
            sighting.thought_first |= output.thought_first;
            sighting.identity.call = call.or(sighting.identity.call);
            let tool = output.tool.map(|name| self.keep(name));
            self.found.push(Sighting { model, tool, request, is_ordered, ..sighting });
        }
    }

    /// The Responses API repeats the request's schema and tools in its response.
    fn echoed_request(&self, scope: &Scope<'_, 'a>) -> Option<Request<'a>> {
        let echo = scope.value.first().get("response").or(scope.value);
        (echo.get("object") == Json::Text("response")).then(|| {
            let settings = [("text", echo.get("text")), ("tools", echo.get("tools"))];
            let body = Json::Object(self.arena.alloc_slice_copy(&settings));
            Request {
                is_in_sent_order: !is_sorted_by_recorder(echo, &scope.item(echo)),
                ..Request::new(body)
            }
        })
    }

    #[inline(always)]
    pub(super) fn sighting(
        &self,
        reply: Option<Reply<'a>>,
        content: u64,
        setting: Setting,
        scope: &Scope<'_, 'a>,
    ) -> Sighting<'a> {
        let identity = scope.span.map_or(Identity::default(), |span| {
            let trace = span.trace.map_or(self.record, hash);
            let own = |id: &str| {
                if id.is_empty() { hash(scope.anchor.as_ptr()) ^ self.record } else { hash(id) }
            };
            Identity {
                call: span.call.map(|id| hash((trace, own(id), content))),
                trace: Some(hash((trace, content))),
            }
        });
        Sighting {
            reply,
            model: None,
            tool: None,
            request: None,
            is_ordered: true,
            is_cut: reply.is_some_and(|reply| reply.fault == Some(json::Error::Cut)),
            thought_first: reply.is_some_and(|reply| reply.thought_first),
            setting,
            identity,
            anchor: scope.anchor,
            content,
            column: (scope.depth, scope.key),
        }
    }

    fn keep(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }
}
