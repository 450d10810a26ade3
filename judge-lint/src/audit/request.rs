//! What a recorded request asked for: its schemas, and the text that a quotation could come from.

use crate::reply::{Arena, Json, json};

/// Keys under which SDKs and tracers keep a request's settings.
const SETTINGS: &[&str] = &[
    "kwargs", "config", "extra", "extra_body", "invocation_params", "model_parameters",
    "modelParameters", "optional_params", "generationConfig", "generation_config",
];
/// Keys on the way to the schema of a text reply, in any provider's request.
const FORMATS: &[&str] = &[
    "response_format", "json_schema", "schema", "text", "format", "output_config", "output_format",
    "responseSchema", "response_schema", "responseJsonSchema", "response_json_schema",
    "responseFormat", "outputConfig", "textFormat", "structure", "jsonSchema", "guided_json",
    "structured_outputs", "json",
];
/// Keys on the way to a tool's definition.
const TOOLS: &[&str] = &[
    "tools", "functions", "function", "functionDeclarations", "function_declarations",
    "toolConfig", "toolSpec", "json_schema",
];
/// Keys on the way from there to its schema.
const PARAMETERS: &[&str] = &[
    "parameters", "input_schema", "inputSchema", "json", "parametersJsonSchema",
    "parameters_json_schema",
];
const TURNS: &[&str] = &["messages", "contents", "input", "prompt"];
const OTHER_TEXT: &[&str] =
    &["system", "systemInstruction", "system_instruction", "instructions", "documents"];
/// Keys and block types that bring in text which the recording does not hold.
const UNSEEN: &[&str] = &[
    "previous_response_id", "conversation", "cachedContent", "cached_content", "context", "image",
    "images", "image_url", "input_image", "file", "input_file", "fileData", "file_data",
    "inlineData", "inline_data", "document", "input_audio", "audio", "video", "item_reference",
    "web_search", "web_search_options", "web_fetch", "file_search", "googleSearch",
    "google_search", "urlContext", "url_context", "code_interpreter", "mcp", "variables",
];
/// What loggers leave where they cut or hid a prompt.
const ELISIONS: &[&str] = &["attachment://", "redacted", "REDACTED", "truncated", "TRUNCATED"];
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub body: Json<'a>,
    /// False where the recorder may have sorted it.
    pub is_in_sent_order: bool,
    /// The recorder changed typographic characters in its text.
    pub is_retyped: bool,
}

#[derive(Clone, Copy)]
pub struct Schema<'a> {
    pub name: Option<&'a str>,
    pub json: Json<'a>,
}

impl<'a> Request<'a> {
    pub fn new(body: Json<'a>) -> Self {
        Request { body, is_in_sent_order: true, is_retyped: false }
    }

    #[inline]
    pub fn is_one(object: Json) -> bool {
        object.members().iter().any(|&(key, value)| match key {
            "messages" | "contents" | "response_format" | "tools" => value.is_some(),
            "input" | "prompt" => object.has("model") && Request::has_settings(object),
            "extra" => value.has("invocation_params"),
            _ => false,
        })
    }

    /// Tells a request from a transcript or a row of a table.
    pub fn has_settings(object: Json) -> bool {
        object.members().iter().any(|member| {
            matches!(
                member.0,
                "temperature"
                    | "max_tokens"
                    | "max_completion_tokens"
                    | "max_output_tokens"
                    | "response_format"
                    | "tool_choice"
                    | "stream"
                    | "format"
                    | "text"
                    | "generationConfig"
            )
        })
    }

    /// The schema of a tool's arguments, or else of the text.
    pub fn schema(&self, tool: Option<&str>, arena: &'a Arena) -> Option<Schema<'a>> {
        match tool {
            Some(name) => find_tool(self.body, name, 0, arena),
            None => find_schema(self.body, FORMATS, 0, arena),
        }
    }

    /// Whether its schema names any key of this reply.
    pub fn could_ask_for(&self, reply: Json, arena: &'a Arena) -> bool {
        self.schema(None, arena).is_some_and(|schema| {
            reply
                .members()
                .iter()
                .take(32)
                .any(|member| schema.json.get("properties").has(member.0))
        })
    }

    /// Every string that the model was shown; none if it saw more than the recording holds.
    pub fn texts(&self) -> Option<Vec<&'a str>> {
        let mut texts = Vec::new();
        let names_unseen = |&(key, value): &json::Member| UNSEEN.contains(&key) && value.is_some();
        let is_whole = self.body.any(TURNS).is_some()
            && !self.body.members().iter().any(names_unseen)
            && !self.body.get("prompt").is_object()
            && gather(self.body.get("tools"), &mut Vec::new())
            && TURNS.iter().chain(OTHER_TEXT).all(|key| gather(self.body.get(key), &mut texts));
        is_whole.then_some(texts)
    }
}

/// Collects the strings in `value`, and says whether they are all there is to it.
fn gather<'a>(value: Json<'a>, texts: &mut Vec<&'a str>) -> bool {
    if let Json::Text(text) = value {
        texts.push(text);
        return !ELISIONS.iter().any(|mark| text.contains(mark));
    }
    let is_unseen = |&(key, value): &json::Member| match (key, value) {
        ("type", Json::Text(kind)) => UNSEEN.iter().any(|unseen| kind.starts_with(unseen)),
        _ => UNSEEN.contains(&key) && !value.is_blank(),
    };
    // A tool's parameters may have any name.
    value.has("properties")
        || !value.members().iter().any(is_unseen)
            && value.children().all(|child| gather(child, texts))
}

/// The schema in a file that holds one, bare or as a request or a tool would wrap it.
pub fn schema_in_file<'a>(file: Json<'a>, arena: &'a Arena) -> Option<Schema<'a>> {
    let tool = file.get("function").or(file);
    find_schema(file, FORMATS, 0, arena).or_else(|| find_schema(tool, PARAMETERS, 0, arena))
}

fn find_schema<'a>(
    value: Json<'a>,
    keys: &[&str],
    depth: usize,
    arena: &'a Arena,
) -> Option<Schema<'a>> {
    let value = opened(value, depth, arena)?;
    if value.any(&["properties", "$ref", "items", "anyOf", "allOf"]).is_some() {
        return Some(Schema { name: value.get("title").text(), json: value });
    }
    let found = inside(value, keys).find_map(|inner| find_schema(inner, keys, depth + 1, arena))?;
    let own_name = value.get("name").text().filter(|_| depth > 0 || !Request::is_one(value));
    Some(Schema { name: found.name.or(own_name), ..found })
}

fn find_tool<'a>(
    value: Json<'a>,
    name: &str,
    depth: usize,
    arena: &'a Arena,
) -> Option<Schema<'a>> {
    let value = opened(value, depth, arena)?;
    if let Some(own) = value.get("name").text().filter(|own| *own == name) {
        return Some(Schema { name: Some(own), ..find_schema(value, PARAMETERS, 0, arena)? });
    }
    let mut inner = value.items().iter().copied().chain(inside(value, TOOLS));
    inner.find_map(|inner| find_tool(inner, name, depth + 1, arena))
}

fn inside<'a>(object: Json<'a>, keys: &[&str]) -> impl Iterator<Item = Json<'a>> {
    let leads_on = |key| keys.contains(&key) || SETTINGS.contains(&key);
    object.members().iter().filter(move |member| leads_on(member.0)).map(|member| member.1)
}

/// Bedrock and tracers keep schemas as text.
fn opened<'a>(value: Json<'a>, depth: usize, arena: &'a Arena) -> Option<Json<'a>> {
    match value {
        _ if depth > MAX_DEPTH => None,
        Json::Text(text) => json::parse(text, arena).ok(),
        _ => Some(value),
    }
}
