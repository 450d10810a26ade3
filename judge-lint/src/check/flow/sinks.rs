//! Whether code hands a schema, a prompt or a request on. Names are matched in any case style.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::foreign::{has_word, only_looks};
use super::libraries::{self, Library, MODEL_WORDS, Needs, Row, Sink, Taken};
use super::lookalikes;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, folded, lists, same_name};
use crate::check::syntax::ExprKind;

/// Calls that send a request, so that their result is a reply.
const REQUESTS: &str = "create acreate parse stream chat completion acompletion generate_content generate_object \
                        stream_object generate_text stream_text invoke ainvoke converse create_chat_completion \
                        generate agenerate a_generate output.object output.array";
const SURE_REQUESTS: &str = "responses.create responses.parse messages.create messages.parse model.generate model.a_generate";
const REQUEST_KEYS: &str = "messages prompt system system_prompt instructions contents llm create_prompt max_tokens temperature";
const PROMPT_KEYS: &str = "system preamble system_message";
const MESSAGE_KEYS: &str = "content text input contents messages message";
/// Programs that send their arguments and their input to a model.
const COMMANDS: &str = "ollama llm claude codex gemini";
const BODY_KEYS: &str = "data body content json payload";
const SENDERS: &str = "post send send_string body request new_request new_request_with_context invoke_model send_json";

/// Whether a list names this call, by its last name or its last two.
pub(super) fn lists_call(list: &str, call: Expr) -> bool {
    let (name, owner) = (call.last_name(), call.receiver().map_or("", Expr::last_name));
    lists(list, name)
        || list.contains('.') && !owner.is_empty() && lists(list, &[owner, name].join("."))
}

pub(super) fn has_key(holder: Expr, list: &str) -> bool {
    holder.entries().iter().any(|entry| entry.name().is_some_and(|name| lists(list, name)))
}

impl<'p> Doc<'p> {
    /// The imports, names and single-word strings of its code. Comments and prose are no evidence.
    fn vocabulary(self) -> impl Iterator<Item = &'p str> {
        let of_exprs = self.exprs().filter_map(|expr| match expr.kind() {
            ExprKind::Import { module, .. } => Some(&**module),
            ExprKind::Name { name, .. } | ExprKind::Member(_, name) => Some(&**name),
            _ => expr.text().filter(|text| !text.contains(' ')),
        });
        let module = self.module();
        let declared = module.writes.iter().filter_map(|write| module.written_name(write));
        of_exprs.chain(declared).chain(module.star_imports.iter().map(|module| &**module))
    }

    /// Whether an import or a name in its code holds one of `parts`.
    pub fn names(self, parts: &[&str]) -> bool {
        self.vocabulary().any(|name| parts.iter().any(|part| name.contains(part)))
    }

    /// Names such as `output_type` and `extract` mean a model only in such a file.
    pub fn deals_with_models(self) -> bool {
        static WORDS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!("(?i-u){MODEL_WORDS}")).expect("a fixed pattern"));
        let has_request = || self.exprs().any(|it| it.is_call() && lists_call(SURE_REQUESTS, it));
        *self
            .parsed
            .deals_with_models
            .get_or_init(|| self.vocabulary().any(|name| WORDS.is_match(name)) || has_request())
    }
}

/// A row of the table, with its library.
type Listed = (&'static Library, &'static Row);

/// The rows that list `name`, for the language of `at`.
fn rows(taken: Taken, name: &str, at: Expr) -> impl Iterator<Item = Listed> + use<> {
    static BY_NAME: LazyLock<FxHashMap<String, Vec<Listed>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for library in libraries::all() {
            for row in library.rows {
                let names = row.names.split_ascii_whitespace();
                names.for_each(|it| by_name.entry(folded(it)).or_default().push((library, row)));
            }
        }
        by_name
    });
    let (named, language) =
        (BY_NAME.get(&folded(name)).into_iter().flatten().copied(), at.doc.file.language);
    named.filter(move |(Library { languages, .. }, row)| {
        row.taken == taken && (languages.is_empty() || languages.contains(&language))
    })
}

fn call_rows(call: Expr) -> impl Iterator<Item = Listed> + use<> {
    let qualified = format!("{}.{}", call.receiver().map_or("", Expr::last_name), call.last_name());
    rows(Taken::Call, &qualified, call).chain(rows(Taken::Call, call.last_name(), call))
}

fn is_used(library: &Library, doc: Doc) -> bool {
    library.signs.is_empty() || doc.names(library.signs)
}

/// The key that a method such as `withSchema` or `setSchema` sets.
fn set_by(method: &str) -> String {
    method.to_lowercase().trim_start_matches("with").trim_start_matches("set").to_owned()
}

/// The library, if it has an order of its own, that takes a schema at `at` under the name `through`.
pub fn library(through: &str, at: Expr) -> Option<&'static Library> {
    let by_call = call_rows(at).filter(|_| through == at.last_name());
    let mut libraries = by_call.chain(rows(Taken::Key, &set_by(through), at)).map(|row| row.0);
    libraries.find(|it| it.order != libraries::Order::AsDeclared && is_used(it, at.doc))
}

/// Whether the table or the config has a call's name, whatever else the name needs.
pub fn is_listed(call: Expr) -> bool {
    is_configured(call.last_name(), call) || call_rows(call).next().is_some()
}

pub fn is_configured(name: &str, at: Expr) -> bool {
    at.doc.config().sinks.iter().any(|sink| same_name(sink, name))
}

/// Whether the key `name` of the map or call `holder` takes a schema.
pub fn keyed(name: &str, holder: Expr) -> Option<Sink> {
    if is_configured(name, holder) || is_workflow_format(name, holder) {
        return Some(Sink::Format);
    } else if lookalikes::is_given_by_code(name, holder) {
        return None;
    }
    let is_met = |needs| match needs {
        Needs::Nothing => !lookalikes::only_parses(holder),
        Needs::Models => {
            !lookalikes::is_served(holder)
                && (holder.doc.deals_with_models() || is_in_request(holder))
        }
        Needs::Request => is_in_request(holder) || is_format_wrapper(holder),
        Needs::Tool if lists("tools functions", name) => {
            is_in_request(holder) || holder.doc.deals_with_models()
        }
        Needs::Tool => {
            let call = holder.ancestors().take(2).find(|outer| outer.is_call());
            let is_tool_call = call.is_some_and(|call| {
                ["tool", "function"]
                    .iter()
                    .any(|word| call.last_name().to_lowercase().contains(word))
            });
            is_tool_call
                || has_key(holder, "name")
                    && !holder.last_name().ends_with("Agent")
                    && (has_key(holder, "description strict") || name != "parameters")
        }
    };
    let mut listed = rows(Taken::Key, name, holder);
    listed
        .find(|(library, row)| is_used(library, holder.doc) && is_met(row.needs))
        .map(|it| it.1.sink)
}

/// Whether n8n keeps the format of a model's reply under this key of a node's `parameters`.
pub fn is_workflow_format(key: &str, parameters: Expr) -> bool {
    let kind = || parameters.at(parameters.parent()?.entry("type")?.value).text();
    matches!(key, "inputSchema" | "jsonSchemaExample")
        && kind().is_some_and(|kind| kind.ends_with("langchain.outputParserStructured"))
}

/// `{"type": "json_schema", ...}`, or the `{"name", "strict", "schema"}` inside one.
fn is_format_wrapper(map: Expr) -> bool {
    let kind = map.entry("type").and_then(|entry| map.at(entry.value).text());
    kind == Some("json_schema") || has_key(map, "strict") && has_key(map, "name")
}

fn is_in_request(holder: Expr) -> bool {
    holder.ancestors().take(4).any(|outer| {
        let is_named_request =
            outer.is_call() && (lists_call(REQUESTS, outer) || outer.last_name() == "Agent");
        has_key(outer, REQUEST_KEYS)
            || (is_named_request || has_key(outer, "model")) && outer.doc.deals_with_models()
    })
}

/// Whether setting an attribute or key of this name hands over a schema.
pub fn assigned(name: &str, value: Expr) -> Option<Sink> {
    let name = name.trim_start_matches('_').trim_start_matches("get");
    if is_configured(name, value) {
        return Some(Sink::Format);
    }
    rows(Taken::Key, name, value).find(|row| is_met(row, value.doc)).map(|it| it.1.sink)
}

/// Whether a file gives a row what it needs, where there is no call around the name to go by.
fn is_met((library, row): &Listed, doc: Doc) -> bool {
    is_used(library, doc)
        && match row.needs {
            Needs::Nothing => true,
            Needs::Models | Needs::Tool => doc.deals_with_models(),

            Needs::Request => false,
        }
}

/// Whether a call, or a generic type, takes the reply's schema as an argument.
///
/// If its body `is_in_sight` that decides, since many a `generate` only parses the reply.
pub fn called(call: Expr, is_in_sight: bool) -> Option<Sink> {
    if is_configured(call.last_name(), call) {
        return Some(Sink::Format);
    }
    if lookalikes::only_parses(call) {
        return None;
    }
    let is_sure = |(library, row): &Listed| {
        !is_in_sight || row.needs == Needs::Nothing && library.signs.is_empty()
    };
    let maker = call.callee().filter(|it| it.receiver().is_none_or(|it| it.last_name() == "self"));
    let by_result =
        maker.into_iter().flat_map(|it| rows(Taken::CallOfResult, it.value().last_name(), call));
    let listed = call_rows(call).chain(by_result).filter(is_sure).find(|row| is_met(row, call.doc));
    // Only a compiled language builds a tool with setters; a script's `.inputSchema(..)` checks a form.
    let is_possible = |sink: &Sink| *sink != Sink::Tool || call.doc.file.language.is_compiled();
    let setter = || assigned(&set_by(call.last_name()), call).filter(is_possible);
    let unknown = || (!is_in_sight && is_unknown_client(call)).then_some(Sink::Format);
    listed.map(|it| it.1.sink).or_else(setter).or_else(unknown)
}

/// A client from a library that we do not know: `llm.ask_structured(T)`, or `llm.ask(prompt, T)`.
fn is_unknown_client(call: Expr) -> bool {
    // A Go pointer beside a prompt is most often only where the reply is decoded to.
    let is_type_argument = !call.is_call() || !call.doc.file.language.is_compiled();
    let asks = is_type_argument
        && has_word(call, "ask generate chat complete completion prompt extract classify")
        && is_given_prompt(call.call().filter(|_| !call.is_call()).unwrap_or(call));
    let other_senses = "parse parser log logger logging task data error result content supports";
    (asks || has_word(call, "structured"))
        && !has_word(call, other_senses)
        && call.doc.deals_with_models()
}

pub fn is_given_prompt(call: Expr) -> bool {
    call.entries().iter().any(|entry| names_prompt(call.at(entry.value).last_name()))
}

pub fn has_request_keys(call: Expr) -> bool {
    has_key(call, REQUEST_KEYS)
}

pub fn is_request(call: Expr) -> bool {
    lists_call(REQUESTS, call)
        || has_key(call, REQUEST_KEYS) && call.last_name().starts_with(char::is_lowercase)
}

/// Whether a variable, function or key of this name holds what a model is told.
pub fn names_prompt(name: &str) -> bool {
    let lower = name.to_lowercase();
    lists(PROMPT_KEYS, name)
        || ["prompt", "instruction"].iter().any(|word| lower.contains(word))
            && !lower.contains("key")
            && !lower.contains("hash")
}

/// Whether the key `name` of `holder` (or, for `None`, an argument of it) is read by a model.
pub fn takes_prompt(name: Option<&str>, holder: Expr) -> bool {
    let callee = holder.last_name().to_lowercase();
    let is_message =
        || has_key(holder, "role") || callee.ends_with("message") && holder.doc.deals_with_models();
    match name {
        Some(name) => {
            names_prompt(name)
                || lists(MESSAGE_KEYS, name) && (is_message() || is_in_request(holder))
        }
        None => {
            let is_asked = lists_call(REQUESTS, holder) && callee != "parse"
                || lists("user system prompt preamble", &callee);
            let is_command =
                holder.doc.file.language == Language::Shell && lists(COMMANDS, &callee);
            is_message() || is_command || is_asked && holder.doc.deals_with_models()
        }
    }
}

/// Whether the key `name` of `holder` (or, for `None`, an argument of it) is an HTTP body.
pub fn takes_body(name: Option<&str>, holder: Expr) -> bool {
    let is_logged = holder.ancestors().take(3).any(only_looks);
    !is_logged && name.map_or_else(|| lists_call(SENDERS, holder), |name| lists(BODY_KEYS, name))
}

/// Whether Gemini sorts the schema under this key when it has no `propertyOrdering`.
pub fn is_for_gemini(name: &str, holder: Expr) -> bool {
    let (name, text) = (name.trim_start_matches("set"), holder.doc.parsed.text());
    // google-genai for Python adds the ordering to a response schema, but not to a tool.
    let is_added = name == "response_schema"
        && (text.contains("google.genai") || text.contains("import genai"));
    let is_gemini = || {
        ["gemini", "Gemini", "genai", "GenAI", "enerationConfig", "vertexai", "generativeai"]
            .iter()
            .any(|word| text.contains(word))
    };
    lists("function_declarations", name)
        || lists_call("function_declaration", holder)
        || lists("response_schema", name) && !is_added && is_gemini()
        // ADK for JavaScript passes it on as the `responseSchema`.
        || name == "outputSchema" && text.contains("@google/adk")
}
