//! What a request asks for, whatever its API, and whether to answer with text or with a tool call.

use judge_order::{Role, Shape, Vocabulary, words};
use serde_json::{Value, json};

use super::instance::instance;
use super::prompted;
use super::text::SENTENCE;
use crate::schema;

/// Words in the name of a tool that ends an agent's loop, such as `final_result`.
const CLOSING_WORDS: &[&str] = &["final", "finish", "done"];

pub struct Question<'r> {
    pub format: Format<'r>,
    pub tools: Vec<Tool<'r>>,
    pub choice: Choice<'r>,
    /// The tools that the conversation has called so far, in order.
    pub called: Vec<&'r str>,
    /// Whether the last turn is a tool's result.
    pub follows_result: bool,
}

pub enum Format<'r> {
    Text,
    Json,
    Schema(&'r Value),
}

pub struct Tool<'r> {
    name: &'r str,
    parameters: &'r Value,
}

pub enum Choice<'r> {
    Auto,
    Never,
    Any,
    Named(&'r str),
}

pub enum Answer<'r> {
    Text(String),
    Call { name: &'r str, arguments: Value },
}

impl<'r> Format<'r> {
    pub fn new(schema: &'r Value, is_json: bool) -> Self {
        match schema {
            Value::Object(_) => Format::Schema(schema),
            _ if is_json => Format::Json,
            _ => Format::Text,
        }
    }
}

impl<'r> Choice<'r> {
    /// From the tool that a request names, or else its word for how free the model is.
    pub fn new(name: &'r Value, mode: &Value) -> Self {
        match (name.as_str(), mode.as_str().unwrap_or_default().to_lowercase().as_str()) {
            (Some(name), _) => Choice::Named(name),
            (_, "required" | "any") => Choice::Any,
            (_, "none") => Choice::Never,
            _ => Choice::Auto,
        }
    }
}

impl<'r> Tool<'r> {
    /// None for a provider's built-in tool, such as web search.
    pub fn new(declaration: &'r Value) -> Option<Self> {
        let keys = ["parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema"];
        let parameters = super::either(declaration, &keys);
        let is_own = matches!(declaration["type"].as_str(), None | Some("function"))
            || parameters.is_object();
        Some(Tool { name: declaration["name"].as_str().filter(|_| is_own)?, parameters })
    }

    /// As [`Tool::new`], and none if the request lists the names that it allows, and not this one.
    pub fn among(allowed: &Value, declaration: &'r Value) -> Option<Self> {
        let is_listed =
            |names: &Vec<Value>| names.is_empty() || names.contains(&declaration["name"]);
        Tool::new(declaration).filter(|_| allowed.as_array().is_none_or(is_listed))
    }

    fn closes_loop(&self) -> bool {
        words(self.name).iter().any(|word| CLOSING_WORDS.contains(&word.as_str()))
    }

    fn holds_judgment(&self) -> bool {
        let fields = schema::fields(&self.parameters);
        let shape = Shape::new(&fields, &Vocabulary::default());
        shape.with_role(Role::Verdict).next().is_some()
    }
}

impl<'r> Question<'r> {
    pub fn answer(&self, request: &Value) -> Answer<'r> {
        if let Some(tool) = self.tool_to_call() {
            let arguments = Some(instance(tool.parameters)).filter(Value::is_object);
            return Answer::Call { name: tool.name, arguments: arguments.unwrap_or(json!({})) };
        }
        Answer::Text(match self.format {
            Format::Schema(schema) => instance(schema).to_string(),
            Format::Json => prompted::reply(request).unwrap_or(json!({})).to_string(),
            Format::Text => {
                prompted::reply(request).map_or(SENTENCE.into(), |json| json.to_string())
            }
        })
    }

    /// The program really runs the tool, so a free choice falls only on one that takes the answer.
    fn tool_to_call(&self) -> Option<&Tool<'r>> {
        let closing = || self.tools.iter().find(|tool| tool.closes_loop());
        match self.choice {
            Choice::Never => None,
            Choice::Named(name) => self.tools.iter().find(|tool| tool.name == name),
            Choice::Auto if self.follows_result || matches!(self.format, Format::Schema(_)) => None,
            Choice::Auto => closing().or(self.tools.iter().find(|tool| tool.holds_judgment())),
            // Frameworks add their output tool last. Each tool gets its turn, so the loop can end.
            Choice::Any => self.tools.iter().rev().min_by_key(|tool| {
                let calls = self.called.iter().filter(|&&name| name == tool.name).count();
                (!tool.closes_loop(), calls, !tool.holds_judgment())
            }),
        }
    }
}
