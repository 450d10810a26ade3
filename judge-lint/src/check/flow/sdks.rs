//! The calls that take a reply's type in Go, Java, C# and Rust. Each row is tied to its library, as
//! `Entity<T>`, `ResponseEntity<T>` and `extract::<T>` mean something else in most programs.

use super::sinks::{Sink, lists_call, names_prompt};
use crate::check::languages::Language::{self, CSharp, Go, Java, Rust};
use crate::check::project::Expr;

/// Stands for any sign that a file deals with models.
const MODELS: &[&str] = &[];
const ANYWHERE: &[&str] = &[""];

/// A language, its functions and generic types, and text of which the file must hold one.
const SDKS: &[(Language, &str, &[&str], Sink)] = &[
    (Go, "generate_data generate_data_stream", ANYWHERE, Sink::Format),
    (
        Go,
        "response_format_text_config_param_of_json_schema response_format_text_json_schema_config_param \
         response_format_json_schema_json_schema_param chat_completion_response_format_json_schema",
        ANYWHERE,
        Sink::Format,
    ),
    (Go, "tool_param_of_function tool_union_param_of_tool", ANYWHERE, Sink::Tool),
    (Go, "new_defined", &["outputparser"], Sink::Format),
    (Go, "object.generate object.stream", MODELS, Sink::Format),
    (
        Go,
        "create_chat_completion create_chat_completion_stream create_messages create_content chat",
        &["instructor"],
        Sink::Format,
    ),
    (
        Go,
        "go_struct2_tool_info go_struct2_params_one_of new_params_one_of_by_params \
         new_params_one_of_by_json_schema",
        ANYWHERE,
        Sink::Tool,
    ),
    (
        Java,
        "bean_output_converter bean_output_parser ai_services ai_services.create \
         ai_services.builder agentic_services.agent_builder root_element",
        ANYWHERE,
        Sink::Format,
    ),
    (Java, "entity response_entity", &["hatClient", ".call()"], Sink::Format),
    (Java, "text", &["ResponseCreateParams"], Sink::Format),
    (Java, "create_object create_object_if_possible creating", &["embabel"], Sink::Format),
    (Java, "add_tool input_type input_schema", MODELS, Sink::Tool),
    (CSharp, "create_json_schema_format for_json_schema", ANYWHERE, Sink::Format),
    (CSharp, "get_response_async complete_async", MODELS, Sink::Format),
    (CSharp, "run_async", &["Agent", "agent"], Sink::Format),
    (CSharp, "create_function_tool", ANYWHERE, Sink::Tool),
    (Rust, "prompt_typed json_structure.new", ANYWHERE, Sink::Format),
    (Rust, "extractor extractor_builder", MODELS, Sink::Format),
    (Rust, "materialize generate_struct", &["rstructor"], Sink::Format),
];

/// Words in the name of a client's method that sends a prompt.
const ASKS: &[&str] =
    &["ask", "generate", "chat", "complete", "completion", "prompt", "extract", "classify"];
/// Words that give `structured` another sense.
const NOT_OUTPUT: &[&str] =
    &["parse", "parser", "log", "logger", "logging", "task", "data", "error", "result", "content"];

/// Whether a call, or a generic type, takes the reply's type or schema as an argument.
pub fn called(call: Expr) -> Option<Sink> {
    listed(call).or_else(|| is_unknown_client(call).then_some(Sink::Format))
}

pub fn listed(call: Expr) -> Option<Sink> {
    let (language, parsed) = (call.doc.file.language, call.doc.parsed);
    let is_used = |signs: &[&str]| match signs {
        [] => parsed.talks_to_models(),
        _ => signs.iter().any(|sign| parsed.text().contains(sign)),
    };
    let mut rows = SDKS.iter().filter(|_| call.last_name() != "ResponseEntity");
    let row = rows.find(|row| row.0 == language && lists_call(row.1, call) && is_used(row.2));
    row.map(|row| row.3)
}

/// A client from a library that we do not know. For one of the project's own, its body decides,
/// since many only parse the reply into the type.
fn is_unknown_client(call: Expr) -> bool {
    let words = judge_order::words(call.last_name());
    let has = |listed: &[&str]| words.iter().any(|word| listed.contains(&word.as_str()));
    let with_arguments = call.parent().filter(|_| !call.is_call()).unwrap_or(call);
    // A Go pointer beside a prompt is most often only where the reply is decoded to.
    let is_type_argument = call.doc.file.language != Go || !call.is_call();
    (has(&["structured"]) || is_type_argument && has(ASKS) && is_given_prompt(with_arguments))
        && !has(NOT_OUTPUT)
        && call.doc.parsed.talks_to_models()
        && call.callee().unwrap_or(call).bodies().is_empty()
}

pub fn is_given_prompt(call: Expr) -> bool {
    call.is_call()
        && call.entries().iter().any(|entry| names_prompt(call.at(entry.value).last_name()))
}
