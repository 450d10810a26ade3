//! The one table of libraries: how each takes a reply's schema, and in what order it sends the fields.
//!
//! The table in docs/languages.md is made from this one.

mod compiled;
#[cfg(test)]
mod docs;
mod scripts;

use super::Carried;
use crate::check::languages::Language;

pub use scripts::{ARKTYPE, MLFLOW};

pub struct Library {
    pub name: &'static str,
    /// Empty for any language.
    pub languages: &'static [Language],
    /// An import or a name in the file must hold one of these, as `entity` means something else in
    /// most. Empty where its names are its own.
    pub signs: &'static [&'static str],
    pub order: Order,
    pub rows: &'static [Row],
}

/// The order in which a library sends the fields of a type. A text says what helps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    AsDeclared,
    /// As Java's reflection lists a class's own fields, whatever Jackson's annotations say.
    AsReflected,
    ByName(&'static str),
    /// By name, but for a class that has `@JsonPropertyOrder`.
    ByNameUnlessAnnotated,
    /// By name, but for a schema that has `propertyOrdering`.
    ByNameUnlessListed,
    /// By name, with the optional fields behind the others.
    RequiredByName,
    /// By name, unless serde_json has `preserve_order`.
    ByFeature,
    /// As the type's `JsonSchema` derive gives them.
    AsSchemars,
    /// It has a judge of its own, which gives the verdict first unless this option is true.
    VerdictFirstUnless(&'static str),
}

pub struct Row {
    pub taken: Taken,
    /// In any case style. A call may go by its last two names.
    pub names: &'static str,
    pub needs: Needs,
    pub sink: Sink,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Format,
    Tool,
    Prompt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taken {
    /// As the value of a keyword, key or attribute, or by a builder's method of that name.
    Key,
    /// As an argument or a type argument.
    Call,
    /// As an argument of what the named call returns.
    CallOfResult,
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
}

const fn keys(needs: Needs, names: &'static str) -> Row {
    let sink = if matches!(needs, Needs::Tool) { Sink::Tool } else { Sink::Format };
    Row { taken: Taken::Key, names, needs, sink }
}

const fn formats(needs: Needs, names: &'static str) -> Row {
    Row { taken: Taken::Call, names, needs, sink: Sink::Format }
}

const fn tools(needs: Needs, names: &'static str) -> Row {
    Row { sink: Sink::Tool, ..formats(needs, names) }
}

const fn library(
    name: &'static str,
    languages: &'static [Language],
    rows: &'static [Row],
) -> Library {
    Library { name, languages, signs: &[], order: Order::AsDeclared, rows }
}

impl Library {
    /// Whether its order holds for this. Java's libraries pass a ready schema on as it is.
    pub fn orders(&self, carried: Carried) -> bool {
        carried == Carried::Type
            || carried != Carried::Prose && !self.languages.contains(&Language::Java)
    }

    const fn shown_by(self, signs: &'static [&'static str]) -> Self {
        Library { signs, ..self }
    }

    const fn sending(self, order: Order) -> Self {
        Library { order, ..self }
    }
}

/// The advice for a library whose sorting nothing turns off.
const RENAME: &str = "the sorting cannot be turned off: name the reasoning so that it sorts first \
                          (`analysis`, `verdict`), and allow `order-by-accident`";

const ANY_CLIENT: Library = library(
    "Any client or request body",
    &[],
    &[
        keys(
            Needs::Nothing,
            "response_format text_format guided_json response_json_schema \
                 structured_output structured_outputs function_declarations output_pydantic \
                 pydantic_object",
        ),
        keys(
            Needs::Models,
            "response_model response_schema response_cls output_type output_cls \
                 output_class output_model output_schema output_format output_json \
                 output_config schema_cls structured_model structured_output_model \
                 pydantic_schema",
        ),
        keys(
            Needs::Request,
            "schema json_schema format response_type result_type target_type signature",
        ),
        keys(
            Needs::Tool,
            "parameters input_schema parameters_json_schema params_json_schema \
                 args_schema tools functions",
        ),
    ],
);

pub fn all() -> impl Iterator<Item = &'static Library> {
    [&ANY_CLIENT].into_iter().chain(scripts::LIBRARIES).chain(compiled::LIBRARIES)
}

/// Parts of the imports and names of code that deals with models.
pub const MODEL_WORDS: &str = "llm|open_?ai|anthropic|gemini|claude|gpt|ollama|bedrock|mistral|genai|\
    vertex|prompt|judge|grader|chat_?(completion|client|model|message|option)|langchain|instructor|dspy|\
    marvin|crewai|outlines|mirascope|agents?$|kernel|^(::)?rig\\b|generate_?content|completions|^@?ai\\b|[._]ai\\b";
