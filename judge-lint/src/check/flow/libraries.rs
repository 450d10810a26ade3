//! The one table of the keywords and calls through which libraries take a reply's schema.

use crate::check::languages::Language::{self, CSharp, Go, Java, JavaScript, Python, Rust};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Format,
    Tool,
    Prompt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taken {
    /// As the value of a keyword, key or attribute, or by a builder's method of that name.
    ByKey,
    /// As an argument or a type argument.
    ByCall,
}

/// What else must be true before a name counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The file's code deals with models, and the call is no web route or tool.
    Models,
    /// It stands in a call that has a model, a prompt or messages.
    Request,
    /// It stands beside the name or description of a tool.
    Tool,
    /// An import or a name in the file holds one of these, as `Entity<T>` means something else in most.
    Named(&'static [&'static str]),
}

pub struct Row {
    /// Empty for any language.
    pub languages: &'static [Language],
    pub taken: Taken,
    /// In any case style. A call may go by its last two names.
    pub names: &'static str,
    pub needs: Needs,
    pub sink: Sink,
}

const SCRIPTS: &[Language] = &[Python, JavaScript];

const fn keys(needs: Needs, names: &'static str) -> Row {
    let sink = if matches!(needs, Needs::Tool) { Sink::Tool } else { Sink::Format };
    Row { languages: &[], taken: Taken::ByKey, names, needs, sink }
}

const fn formats(languages: &'static [Language], needs: Needs, names: &'static str) -> Row {
    Row { languages, taken: Taken::ByCall, names, needs, sink: Sink::Format }
}

const fn tools(languages: &'static [Language], needs: Needs, names: &'static str) -> Row {
    Row { sink: Sink::Tool, ..formats(languages, needs, names) }
}

pub const ROWS: &[Row] = &[
    keys(
        Needs::Nothing,
        "response_format text_format guided_json response_json_schema structured_output \
         structured_outputs function_declarations output_pydantic pydantic_object",
    ),
    keys(
        Needs::Models,
        "response_model response_schema response_cls output_type output_cls output_class \
         output_model output_schema output_format output_json output_config schema_cls \
         structured_model structured_output_model pydantic_schema",
    ),
    keys(
        Needs::Request,
        "schema json_schema format response_type result_type target_type signature",
    ),
    keys(
        Needs::Tool,
        "parameters input_schema parameters_json_schema params_json_schema args_schema tools functions",
    ),
    formats(
        SCRIPTS,
        Needs::Nothing,
        "zod_response_format zod_text_format zod_output_format from_zod_schema \
         pydantic_output_parser native_output prompted_output tool_output generate_object \
         outlines.json generate.json generate_with_schema a_generate_with_schema",
    ),
    formats(
        SCRIPTS,
        Needs::Models,
        "extractor extract complete_async run_async generate a_generate agenerate generate_async \
         chat achat complete acomplete json_output_parser generator marvin.cast",
    ),
    tools(
        SCRIPTS,
        Needs::Nothing,
        "bind_tools pydantic_function_tool convert_to_openai_tool add_tool",
    ),
    formats(&[Language::Baml], Needs::Nothing, "baml_function"),
    formats(
        &[Go],
        Needs::Nothing,
        "generate_data generate_data_stream response_format_text_config_param_of_json_schema \
         response_format_text_json_schema_config_param response_format_json_schema_json_schema_param \
         chat_completion_response_format_json_schema",
    ),
    formats(&[Go], Needs::Named(&["outputparser"]), "new_defined"),
    formats(&[Go], Needs::Models, "object.generate object.stream"),
    formats(
        &[Go],
        Needs::Named(&["instructor"]),
        "create_chat_completion create_chat_completion_stream create_messages create_content chat",
    ),
    tools(
        &[Go],
        Needs::Nothing,
        "tool_param_of_function tool_union_param_of_tool go_struct2_tool_info \
         go_struct2_params_one_of new_params_one_of_by_params new_params_one_of_by_json_schema",
    ),
    formats(
        &[Java],
        Needs::Nothing,
        "bean_output_converter bean_output_parser ai_services ai_services.create \
         ai_services.builder agentic_services.agent_builder root_element",
    ),
    formats(&[Java], Needs::Named(&["hatClient", "call"]), "entity call.response_entity"),
    formats(&[Java], Needs::Named(&["ResponseCreateParams"]), "text"),
    formats(
        &[Java],
        Needs::Named(&["embabel"]),
        "create_object create_object_if_possible creating",
    ),
    tools(&[Java], Needs::Models, "add_tool input_type input_schema"),
    formats(&[CSharp], Needs::Nothing, "create_json_schema_format for_json_schema"),
    formats(&[CSharp], Needs::Models, "get_response_async complete_async"),
    formats(&[CSharp], Needs::Named(&["Agent", "agent"]), "run_async"),
    tools(&[CSharp], Needs::Nothing, "create_function_tool"),
    formats(&[Rust], Needs::Nothing, "prompt_typed json_structure.new"),
    formats(&[Rust], Needs::Models, "extractor extractor_builder"),
    formats(&[Rust], Needs::Named(&["rstructor"]), "materialize generate_struct"),
];

/// Parts of the imports and names of code that deals with models.
pub const MODEL_WORDS: &str = "llm|open_?ai|anthropic|gemini|claude|gpt|ollama|bedrock|mistral|genai|\
    vertex|prompt|judge|grader|chat_?(completion|client|model|message|option)|langchain|instructor|dspy|\
    marvin|outlines|mirascope|agents?$|kernel|^(::)?rig\\b|generate_?content|completions|^@?ai\\b|[._]ai\\b";
