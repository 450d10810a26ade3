//! One call's response, in the same form for every provider, whole or streamed.

use std::borrow::Cow;

use judge_order::reply::opens_with_thinking;

use super::Json;

/// A response, or one event of a stream; [`Response::absorb`] joins events into a response.
#[derive(Debug, Default)]
pub struct Response<'a> {
    pub id: Option<Cow<'a, str>>,
    pub model: Option<Cow<'a, str>>,
    pub usage: Usage,
    pub phase: Phase,
    pub(super) choices: Vec<Choice>,
    pub(super) outputs: Vec<Output<'a>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_tokens: Option<u64>,
    /// As the provider counts them: Gemini leaves thinking out, and the others count it in.
    pub output_tokens: Option<u64>,
    pub thinking_tokens: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Whole,
    /// An event that opens a stream.
    Opening,
    Middle,
    /// Gemini and Ollama end a stream with an event that looks like a whole response.
    WholeOrLast,
    /// An event that repeats the whole response.
    Recap,
}

/// The text of one choice, or one tool call.
#[derive(Clone, Debug)]
pub struct Output<'a> {
    /// The tool's name, for a tool call.
    pub tool: Option<Cow<'a, str>>,
    pub body: Body<'a>,
    pub order: KeyOrder,
    pub ending: Ending,
    /// The provider shows hidden reasoning. See also [`Reply::thought_first`](super::Reply).
    pub thought_first: bool,
    pub(super) choice: u64,
    /// Which tool call of the choice this is; none for its text.
    pub(super) call: Option<u64>,
}

#[derive(Clone, Debug)]
pub enum Body<'a> {
    Text(Cow<'a, str>),
    /// Tool arguments that came already parsed.
    Object(Json<'a>),
}

/// Who decided the order of the keys in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOrder {
    /// The model: the body is its own text.
    Written,
    /// The provider parsed it and kept the order, which a recorder may still have changed.
    Kept,
    /// The provider or an SDK rebuilt it, so the order is no evidence.
    Rebuilt,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    #[default]
    Complete,
    CutOff,
    Refused,
}

/// What holds for all the outputs of a choice. Only choices with something to say have one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choice {
    pub index: u64,
    pub ending: Ending,
    pub thought: bool,
    pub has_finished: bool,
}

/// Providers allow 128 choices, and as many tool calls. Past this, outputs are no longer joined.
const MAX_JOINED: usize = 1024;

impl<'a> Response<'a> {
    /// Reads a provider's response body or stream event; none if `json` is neither.
    #[inline]
    pub fn read(json: Json<'a>) -> Option<Self> {
        let mut response = Response::default();
        response.read_from(json).then_some(response)
    }

    /// As [`Response::read`], into an empty response, which saves moving it.
    #[inline]
    pub fn read_from(&mut self, json: Json<'a>) -> bool {
        self.read_envelope(json) || self.read_event(json)
    }

    /// Reads assistant messages as SDKs and tracers store them, one for each choice.
    pub fn of_messages(messages: &[Json<'a>]) -> Self {
        let mut response = Response::default();
        for (index, &message) in (0..).zip(messages) {
            response.read_message(index, message, KeyOrder::Rebuilt);
            response.read_ending(index, message.get("response_metadata").or(message));
        }
        response
    }

    /// Adds the next event of a stream.
    pub fn absorb(&mut self, event: Response<'a>) {
        if event.phase == Phase::Recap && !event.outputs.is_empty() {
            self.outputs.clear();
        }
        self.id = self.id.take().or(event.id);
        self.model = self.model.take().or(event.model);
        self.usage = Usage {
            input_tokens: event.usage.input_tokens.or(self.usage.input_tokens),
            output_tokens: event.usage.output_tokens.or(self.usage.output_tokens),
            thinking_tokens: event.usage.thinking_tokens.or(self.usage.thinking_tokens),
        };
        event.choices.into_iter().for_each(|choice| self.note(choice));
        event.outputs.into_iter().for_each(|output| self.add(output));
    }

    pub(super) fn note(&mut self, news: Choice) {
        let mut recent = self.choices.iter_mut().rev().take(MAX_JOINED);
        match recent.find(|choice| choice.index == news.index) {
            Some(choice) => {
                choice.ending = choice.ending.max(news.ending);
                choice.thought |= news.thought;
                choice.has_finished |= news.has_finished;
            }
            None => self.choices.push(news),
        }
    }

    /// Adds an output, or continues the one in the same place.
    pub(super) fn add(&mut self, output: Output<'a>) {
        let mut recent = self.outputs.iter_mut().rev().take(MAX_JOINED);
        let earlier = recent.find(|old| (old.choice, old.call) == (output.choice, output.call));
        let is_named = |output: &Output| output.tool.as_ref().is_some_and(|name| !name.is_empty());
        match (earlier, &output.body) {
            // Some servers give every call the index 0, and then only a new name starts a new call.
            (Some(old), Body::Text(more)) if !(is_named(&output) && old.body.looks_closed()) => {
                match &mut old.body {
                    Body::Text(text) => text.to_mut().push_str(more),
                    // Anthropic opens a streamed call with `{}`, and then sends its text.
                    Body::Object(_) if more.is_empty() => {}
                    Body::Object(_) => (old.body, old.order) = (output.body, output.order),
                }
            }

            _ => {
                // Most responses and events have one output, and many events may be waiting.
                self.outputs.reserve_exact(usize::from(self.outputs.is_empty()));
                self.outputs.push(output);
            }
        }
    }

    /// Whether this needs no earlier event of a stream to make sense.
    pub fn stands_alone(&self) -> bool {
        let is_balanced = |output: &Output| match &output.body {
            Body::Text(text) => {
                let count = |brace| memchr::memchr_iter(brace, text.as_bytes()).count();
                text.contains('{') && count(b'{') == count(b'}')
            }
            Body::Object(_) => true,
        };
        self.phase == Phase::Whole
            || self.phase == Phase::WholeOrLast && self.outputs.iter().any(is_balanced)
    }

    /// Whether `event` adds to a choice that has already finished here.
    pub fn is_over_for(&self, event: &Response) -> bool {
        let mut finished =
            self.choices.iter().take(MAX_JOINED).filter(|choice| choice.has_finished);
        finished.any(|choice| event.outputs.iter().any(|output| output.choice == choice.index))
    }

    /// The text that the first choice has so far.
    pub fn text(&self) -> Option<&Body<'a>> {
        self.outputs.iter().find(|output| output.tool.is_none()).map(|output| &output.body)
    }

    /// Every choice's text and tool calls. A choice that was cut off or refused before it had any
    /// gives an empty text.
    pub fn take_outputs(&mut self) -> Vec<Output<'a>> {
        let mut outputs = std::mem::take(&mut self.outputs);
        for choice in self.choices.iter().take(MAX_JOINED) {
            if outputs.iter().all(|output| output.choice != choice.index) {
                outputs.push(Output::text(choice.index, ""));
            }
            let own = outputs.iter_mut().rev().filter(|output| output.choice == choice.index);
            for (from_end, output) in own.enumerate() {
                output.thought_first = choice.thought;
                if from_end == 0 || choice.ending == Ending::Refused {
                    output.ending = choice.ending;
                }
            }
        }
        let thought = self.usage.thinking_tokens.is_some_and(|tokens| tokens > 0);
        let mut thought_aloud = false;
        for output in &mut outputs {
            output.thought_first |= thought || thought_aloud && output.tool.is_some();
            if let (Body::Text(text), None) = (&output.body, &output.tool) {
                thought_aloud = opens_with_thinking(text);
            }
            // A gateway that shows Gemini's arguments as text has only written out its object.
            if output.tool.is_some() && self.model.as_ref().is_some_and(|m| m.contains("gemini")) {
                output.order = KeyOrder::Rebuilt;
            }
        }
        outputs
    }

    pub fn into_owned(self) -> Response<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let outputs = self.outputs.into_iter().map(|output| Output {
            tool: output.tool.map(own),
            body: Body::Text(match output.body {
                Body::Text(text) => own(text),
                Body::Object(json) if json.members().is_empty() => "".into(),
                Body::Object(json) => json.to_string().into(),
            }),
            ..output
        });
        Response {
            id: self.id.map(own),
            model: self.model.map(own),
            outputs: outputs.collect(),
            ..self
        }
    }
}

impl<'a> Output<'a> {
    pub fn text(choice: u64, text: &'a str) -> Self {
        Output {
            tool: None,
            body: Body::Text(text.into()),
            order: KeyOrder::Written,
            ending: Ending::Complete,
            thought_first: false,
            choice,
            call: None,
        }
    }
}

impl Body<'_> {
    pub fn looks_closed(&self) -> bool {
        match self {
            Body::Text(text) => text.trim_ascii_end().ends_with('}'),
            Body::Object(_) => true,
        }
    }
}
