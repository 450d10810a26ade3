//! The libraries of Go, Java, Kotlin, C# and Rust.

use super::Needs::{self, Models, Nothing};
use super::{Library, Order, RENAME, formats, keys, library, tools};
use crate::check::languages::Language::{self, CSharp, Go, Java, Kotlin, Rust};

const JVM: &[Language] = &[Java, Kotlin];
const WRITE_IT_OUT: &str = "this SDK ignores `@JsonPropertyOrder`: pass a schema that is written out \
                            in order, or name the reasoning so that it sorts first";

pub const LIBRARIES: &[Library] = &[
    library(
        "openai-go, anthropic-sdk-go, go-openai",
        &[Go],
        &[
            formats(
                Nothing,
                "response_format_text_config_param_of_json_schema \
                 response_format_text_json_schema_config_param \
                 response_format_json_schema_json_schema_param \
                 chat_completion_response_format_json_schema",
            ),
            tools(Nothing, "tool_param_of_function tool_union_param_of_tool"),
        ],
    ),
    library(
        "Genkit",
        &[Go],
        &[
            formats(
                Nothing,
                "generate_data generate_data_stream define_data_prompt lookup_data_prompt",
            ),
            keys(Nothing, "output_type output_schema"),
        ],
    )
    .shown_by(&["genkit"])
    .sending(Order::ByName(RENAME)),
    library(
        "Google's genai",
        &[Go],
        &[
            keys(Nothing, "response_schema response_json_schema"),
            keys(Needs::Tool, "parameters_json_schema"),
        ],
    )
    .shown_by(&["google.golang.org/genai"])
    .sending(Order::ByNameUnlessListed),
    library(
        "instructor-go",
        &[Go],
        &[formats(
            Nothing,
            "create_chat_completion create_chat_completion_stream create_messages \
                 create_content chat",
        )],
    )
    .shown_by(&["instructor"]),
    library("langchaingo", &[Go], &[formats(Nothing, "new_defined")]).shown_by(&["outputparser"]),
    library("Fantasy", &[Go], &[formats(Models, "object.generate object.stream")])
        .sending(Order::ByName(RENAME)),
    library(
        "eino",
        &[Go],
        &[tools(
            Nothing,
            "go_struct2_tool_info go_struct2_params_one_of \
                 new_params_one_of_by_json_schema",
        )],
    ),
    library("eino's `ParameterInfo`", &[Go], &[tools(Nothing, "new_params_one_of_by_params")])
        .sending(Order::ByName("declare a struct, and pass it to `utils.GoStruct2ParamsOneOf`")),
    library(
        "Spring AI",
        JVM,
        &[
            formats(
                Nothing,
                "entity call.response_entity bean_output_converter bean_output_parser \
                 generate_for_type",
            ),
            tools(Nothing, "input_type"),
        ],
    )
    .shown_by(&["springframework.ai", "hatClient", "BeanOutput"])
    .sending(Order::ByNameUnlessAnnotated),
    library(
        "Embabel",
        JVM,
        &[formats(
            Nothing,
            "create_object create_object_if_possible create_object_stream creating",
        )],
    )
    .shown_by(&["embabel"])
    .sending(Order::ByNameUnlessAnnotated),
    library(
        "LangChain4j",
        JVM,
        &[formats(
            Nothing,
            "ai_services ai_services.create ai_services.builder \
                 agentic_services.agent_builder root_element",
        )],
    )
    .sending(Order::AsReflected),
    library(
        "openai-java",
        JVM,
        &[formats(Nothing, "response_format text"), tools(Nothing, "add_tool")],
    )
    .shown_by(&["com.openai"])
    .sending(Order::ByName(WRITE_IT_OUT)),
    library(
        "anthropic-sdk-java",
        JVM,
        &[formats(Nothing, "output_config output_format"), tools(Nothing, "add_tool input_schema")],
    )
    .shown_by(&["com.anthropic"])
    .sending(Order::ByName(WRITE_IT_OUT)),
    library(
        "Koog",
        &[Kotlin],
        &[formats(
            Nothing,
            "execute_structured node_llm_request_structured request_llm_structured \
                 request_llm_structured_one_shot create_json_structure json_structure.create",
        )],
    ),
    library(
        "Microsoft.Extensions.AI, Semantic Kernel",
        &[CSharp],
        &[
            formats(Nothing, "for_json_schema"),
            formats(Models, "get_response_async complete_async"),
        ],
    ),
    library("Agent Framework", &[CSharp], &[formats(Nothing, "run_async")])
        .shown_by(&["Agent", "agent"]),
    library(
        "OpenAI for .NET",
        &[CSharp],
        &[formats(Nothing, "create_json_schema_format"), tools(Nothing, "create_function_tool")],
    ),
    library("tryAGI.OpenAI", &[CSharp], &[formats(Nothing, "create_chat_completion_as_async")]),
    library(
        "rig, ollama-rs",
        &[Rust],
        &[
            formats(Nothing, "prompt_typed json_structure.new"),
            formats(Models, "extractor extractor_builder"),
        ],
    )
    .sending(Order::AsSchemars),
    library(
        "rstructor",
        &[Rust],
        &[formats(
            Nothing,
            "materialize materialize_with_metadata materialize_with_media extract \
                 generate_struct",
        )],
    )
    .shown_by(&["rstructor"])
    .sending(Order::ByFeature),
];
