//! The libraries of Python, JavaScript, Ruby, PHP and BAML.

use super::Needs::{Models, Nothing, Request};
use super::{Library, Order, Row, Taken, formats, keys, library, tools};
use crate::check::languages::Language::{self, Baml, JavaScript, Php, Python, Ruby};

const BOTH: &[Language] = &[Python, JavaScript];

pub const ARKTYPE: Library = library("ArkType", &[JavaScript], &[]).sending(Order::RequiredByName);

pub const MLFLOW: Library = library("MLflow", &[Python], &[formats(Nothing, "make_judge")])
    .shown_by(&["mlflow"])
    .sending(Order::VerdictFirstUnless("generate_rationale_first"));

pub const LIBRARIES: &[Library] = &[
    library(
        "OpenAI and Anthropic SDKs",
        BOTH,
        &[
            formats(Nothing, "zod_response_format zod_text_format zod_output_format"),
            tools(Nothing, "pydantic_function_tool"),
        ],
    ),
    library(
        "LangChain",
        BOTH,
        &[
            formats(
                Nothing,
                "from_zod_schema pydantic_output_parser \
                 create_tagging_chain_pydantic",
            ),
            formats(Models, "json_output_parser"),
            tools(Nothing, "bind_tools convert_to_openai_tool"),
        ],
    ),
    library(
        "Other clients",
        BOTH,
        &[
            formats(Nothing, "generate_with_schema a_generate_with_schema"),
            formats(
                Models,
                "extractor extract complete_async run_async generate a_generate agenerate \
                 generate_async chat achat complete acomplete",
            ),
            tools(Nothing, "add_tool"),
        ],
    ),
    library(
        "Pydantic AI",
        &[Python],
        &[formats(Nothing, "native_output prompted_output tool_output")],
    ),
    library("Google ADK", BOTH, &[keys(Nothing, "output_schema")])
        .shown_by(&["google.adk", "@google/adk"]),
    library("vLLM", &[Python], &[keys(Nothing, "guided_decoding")]),
    library("xAI SDK", &[Python], &[formats(Nothing, "chat.parse")]).shown_by(&["xai_sdk"]),
    library("AutoGen", &[Python], &[keys(Nothing, "output_content_type")]),
    library("magentic", &[Python], &[formats(Nothing, "@prompt @chatprompt")])
        .shown_by(&["magentic"]),
    library(
        "Marvin",
        &[Python],
        &[
            keys(Nothing, "target result_type"),
            formats(Nothing, "marvin.cast cast_async extract_async @fn"),
        ],
    )
    .shown_by(&["marvin"]),
    library("Mirascope", &[Python], &[keys(Nothing, "format")]).shown_by(&["mirascope"]),
    MLFLOW,
    library(
        "Outlines",
        &[Python],
        &[
            formats(Nothing, "generator outlines.json generate.json"),
            Row {
                taken: Taken::CallOfResult,
                ..formats(
                    Nothing,
                    "from_anthropic from_gemini from_llamacpp from_mistral from_mlxlm from_ollama \
                 from_openai from_sglang from_tgi from_transformers from_vllm \
                 from_vllm_offline",
                )
            },
        ],
    )
    .shown_by(&["outlines"]),
    library(
        "AI SDK, Effect AI",
        &[JavaScript],
        &[formats(Nothing, "generate_object"), keys(Request, "element")],
    ),
    ARKTYPE,
    library("RubyLLM", &[Ruby], &[formats(Nothing, "with_schema")]),
    library("openai-ruby", &[Ruby], &[keys(Request, "text")]),
    library("Prism", &[Php], &[formats(Nothing, "with_schema")]).shown_by(&["Prism"]),
    library("BAML", &[Baml], &[formats(Nothing, "baml_function")]),
];
