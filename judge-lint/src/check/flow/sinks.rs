//! The places where code hands a schema to a model. Names are matched in any case style.

use crate::check::project::{Expr, same_name};

/// What else must be true before a name counts as a sink.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    /// The file deals with models, and the call is no web route or tool.
    ModelFile,
    /// It stands in a call that has a model, a prompt or messages.
    ModelCall,
    /// It stands beside the name or description of a tool.
    Tool,
}

/// Keywords, keys and attributes whose value is the reply's schema; also as builder methods.
const KEYS: &[(Needs, &str)] = &[
    (
        Needs::Nothing,
        "response_format text_format guided_json response_json_schema structured_output \
         structured_outputs function_declarations output_pydantic pydantic_object",
    ),
    (
        Needs::ModelFile,
        "response_model response_schema response_cls output_type output_cls output_class \
         output_model output_schema output_format output_json output_config \
         schema_cls structured_model structured_output_model pydantic_schema",
    ),
    (Needs::ModelCall, "schema json_schema format response_type result_type target_type signature"),
    (
        Needs::Tool,
        "parameters input_schema parameters_json_schema params_json_schema args_schema tools functions",
    ),
];

/// Functions and generic types that take the reply's type as an argument.
const CALLS: &[(Needs, &str)] = &[
    (
        Needs::Nothing,
        "zod_response_format zod_text_format zod_output_format from_zod_schema pydantic_output_parser \
         baml_function native_output prompted_output tool_output generate_object outlines.json \
         generate.json",
    ),
    (
        Needs::ModelFile,
        "extractor extract complete_async run_async generate a_generate agenerate generate_async \
         create_structured chat achat complete acomplete json_output_parser generator marvin.cast",
    ),
    (Needs::Tool, "bind_tools pydantic_function_tool convert_to_openai_tool add_tool"),
];

/// Calls that send a request, so that their result is a reply.
const REQUESTS: &str = "create acreate parse stream chat completion acompletion generate_content generate_object \
                        stream_object generate_text stream_text invoke ainvoke converse create_chat_completion \
                        generate agenerate a_generate output.object output.array";
const REQUEST_KEYS: &str = "messages prompt system system_prompt instructions contents llm create_prompt max_tokens temperature";
/// Calls whose `response_model` or `outputSchema` describes what code, or a person, returns.
const SERVED: &str = "get post put patch delete route api_route add_api_route state_graph tool create_tool \
                      define_tool register_tool function_tool create_step create_workflow define_flow \
                      interrupt elicit";
const SERVED_KEYS: &str = "execute handler status_code endpoint methods";
const PROMPT_KEYS: &str = "system preamble system_message";
const MESSAGE_KEYS: &str = "content text input contents messages message";
const BODY_KEYS: &str = "data body content json payload";
const SENDERS: &str = "post send send_string body request new_request new_request_with_context invoke_model send_json";

fn lists(list: &str, name: &str) -> bool {
    !name.is_empty() && list.split_ascii_whitespace().any(|listed| same_name(listed, name))
}

/// Whether a list names this call, by its last name or its last two.
pub(super) fn lists_call(list: &str, call: Expr) -> bool {
    let name = call.last_name();
    lists(list, name)
        || call
            .receiver()
            .is_some_and(|receiver| lists(list, &format!("{}.{name}", receiver.last_name())))
}

fn has_key(holder: Expr, list: &str) -> bool {
    holder.entries().iter().any(|entry| entry.name().is_some_and(|name| lists(list, name)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Format,
    Tool,
    Prompt,
}

fn sink(needs: Needs) -> Sink {
    if needs == Needs::Tool { Sink::Tool } else { Sink::Format }
}

fn is_configured(name: &str, at: Expr) -> bool {
    at.doc.project.config.sinks.iter().any(|sink| same_name(sink, name))
}

/// Whether the key `name` of the map or call `holder` takes a schema.
pub fn keyed(name: &str, holder: Expr) -> Option<Sink> {
    if is_configured(name, holder) {
        return Some(Sink::Format);
    }
    let needs = KEYS.iter().find(|(_, names)| lists(names, name))?.0;
    let call = holder.ancestors().take(2).find(|outer| outer.is_call());
    let is_served = || {
        let has_input = holder.entry("input_schema").is_some()
            && !has_key(holder, REQUEST_KEYS)
            && holder.entry("model").is_none();
        call.is_some_and(|call| lists_call(SERVED, call))
            || has_key(holder, SERVED_KEYS)
            || has_input
    };
    let is_met = match needs {
        Needs::Nothing => true,
        Needs::ModelFile => {
            !is_served() && (holder.doc.parsed.talks_to_models() || is_in_request(holder))
        }
        Needs::ModelCall => is_in_request(holder) || is_format_wrapper(holder),
        Needs::Tool if lists("tools functions", name) => {
            is_in_request(holder) || holder.doc.parsed.talks_to_models()
        }
        Needs::Tool => {
            let is_tool_call = call.is_some_and(|call| {
                ["tool", "function"]
                    .iter()
                    .any(|word| call.last_name().to_lowercase().contains(word))
            });
            is_tool_call
                || has_key(holder, "name")
                    && (has_key(holder, "description strict") || name != "parameters")
        }
    };
    is_met.then_some(sink(needs))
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
            || (is_named_request || has_key(outer, "model")) && outer.doc.parsed.talks_to_models()
    })
}

/// Whether setting an attribute or key of this name hands over a schema.
pub fn assigned(name: &str, value: Expr) -> Option<Sink> {
    let name = name.trim_start_matches('_').trim_start_matches("get");
    let needs = KEYS.iter().find(|(_, names)| lists(names, name)).map(|row| row.0);
    match needs {
        _ if is_configured(name, value) => Some(Sink::Format),
        Some(Needs::Nothing) => Some(Sink::Format),
        Some(needs @ (Needs::ModelFile | Needs::Tool)) if value.doc.parsed.talks_to_models() => {
            Some(sink(needs))
        }
        _ => None,
    }
}

/// Whether a call, or a generic type, takes the reply's schema as an argument.
pub fn called(call: Expr) -> Option<Sink> {
    let name = call.last_name();
    let lower = name.to_lowercase();
    let setter = || assigned(lower.trim_start_matches("with").trim_start_matches("set"), call);
    if call.doc.file.language.is_compiled() && !is_configured(name, call) {
        return super::sdks::called(call).or_else(setter);
    }
    if is_configured(name, call)
        || lower.contains("structured")
            && !["pars", "support", "log"].iter().any(|word| lower.contains(word))
        || lower.contains("generate_with_schema")
    {
        return Some(Sink::Format);
    }
    match CALLS.iter().find(|(_, names)| lists_call(names, call)).map(|row| row.0) {
        Some(Needs::ModelFile) => call.doc.parsed.talks_to_models().then_some(Sink::Format),
        Some(needs) => Some(sink(needs)),
        None => setter(),
    }
}

/// `@app.post("/path", ...)` and its kin.
pub fn is_route(call: Expr) -> bool {
    let path = call.argument(0).and_then(Expr::text);
    lists_call(SERVED, call) && path.is_some_and(|path| path.is_empty() || path.starts_with('/'))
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
    let is_message = || {
        has_key(holder, "role")
            || callee.ends_with("message") && holder.doc.parsed.talks_to_models()
    };
    match name {
        Some(name) => {
            names_prompt(name)
                || lists(MESSAGE_KEYS, name) && (is_message() || is_in_request(holder))
        }
        None => {
            let is_asked = lists_call(REQUESTS, holder) && callee != "parse"
                || lists("user system prompt preamble", &callee);
            is_message() || is_asked && holder.doc.parsed.talks_to_models()
        }
    }
}

/// Whether the key `name` of `holder` (or, for `None`, an argument of it) is an HTTP body.
pub fn takes_body(name: Option<&str>, holder: Expr) -> bool {
    let is_logged = holder.ancestors().take(3).any(super::call_names::is_dead_end);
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
}
