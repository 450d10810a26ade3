//! Finds the schemas in a request, wherever its provider or its tracer keeps them.

use super::{Request, SETTINGS, opened};
use crate::reply::{Arena, Json};

/// Keys on the way to the schema of a text reply, in any provider's request.
const FORMATS: &[&str] = &[
    "response_format",
    "json_schema",
    "schema",
    "text",
    "format",
    "output_config",
    "output_format",
    "responseSchema",
    "response_schema",
    "responseJsonSchema",
    "response_json_schema",
    "responseFormat",
    "outputConfig",
    "textFormat",
    "structure",
    "jsonSchema",
    "guided_json",
    "structured_outputs",
    "json",
    "parameters",
    "grammar",
    "value",
    "ls_structured_output_format",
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

#[derive(Clone, Copy, Hash)]
pub struct Schema<'a> {
    pub name: Option<&'a str>,
    pub json: Json<'a>,
    pub enforcement: Enforcement,
}

/// Whether a request has done all that it can to have its schema's order kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Enforcement {
    /// It is strict, or its API has no such switch.
    Asked,
    LacksStrict,
    /// It goes to Gemini, which takes its order from `propertyOrdering`.
    ByPropertyOrdering,
}

impl<'a> Request<'a> {
    /// The schema of a tool's arguments, or else of the text.
    pub fn schema(&self, tool: Option<&str>, arena: &'a Arena) -> Option<Schema<'a>> {
        let schema_in = |body| match tool {
            Some(name) => {
                let mut found = None;
                each_tool(body, 0, arena, &mut |own, tool| {
                    found = found.or_else(|| (own == name).then(|| tool_schema(tool, arena))?);
                });
                found
            }
            None => find_schema(body, FORMATS, 0, arena),
        };
        let mut schema = schema_in(self.body).or_else(|| schema_in(self.with_settings().body))?;
        if self.body.has("contents") {
            schema.enforcement = Enforcement::ByPropertyOrdering;
        }
        Some(schema)
    }

    /// The tools that the model may call: all of them, or the one that it has to.
    pub fn tools(&self, arena: &'a Arena) -> Vec<&'a str> {
        let choice = self.body.any(&["tool_choice", "function_call"]);
        let mut names = Vec::from_iter(choice.get("function").or(choice).get("name").text());
        if names.is_empty() && choice != Json::Text("none") {
            each_tool(self.body, 0, arena, &mut |name, _| names.push(name));
        }
        names
    }

    /// Whether its schema names any key of this reply.
    pub fn could_ask_for(&self, reply: Json, arena: &'a Arena) -> bool {
        self.schema(None, arena).is_some_and(|schema| {
            let properties = schema.json.get("properties");
            reply.members().iter().take(32).any(|member| properties.has(member.0))
        })
    }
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
        let name = value.get("title").text();
        return Some(Schema { name, json: value, enforcement: Enforcement::Asked });
    }
    let found = inside(value, keys).find_map(|inner| find_schema(inner, keys, depth + 1, arena))?;
    let Some(name) = value.get("name").text().filter(|_| depth > 0 || !Request::is_one(value))
    else {
        return Some(found);
    };
    // In every API that has `strict`, it stands beside the name.
    let is_strict = value.get("strict") == Json::Bool(true);
    let enforcement = if is_strict { Enforcement::Asked } else { Enforcement::LacksStrict };
    Some(Schema { name: found.name.or(Some(name)), enforcement, ..found })
}

fn tool_schema<'a>(tool: Json<'a>, arena: &'a Arena) -> Option<Schema<'a>> {
    Some(Schema { name: tool.get("name").text(), ..find_schema(tool, PARAMETERS, 0, arena)? })
}

fn each_tool<'a>(
    value: Json<'a>,
    depth: usize,
    arena: &'a Arena,
    visit: &mut dyn FnMut(&'a str, Json<'a>),
) {
    let Some(value) = opened(value, depth, arena) else { return };
    match value.get("name").text().filter(|_| value.any(PARAMETERS).is_some()) {
        Some(name) => visit(name, value),
        None => {
            let inner = value.items().iter().copied().chain(inside(value, TOOLS));
            inner.for_each(|inner| each_tool(inner, depth + 1, arena, visit));
        }
    }
}

fn inside<'a>(object: Json<'a>, keys: &[&str]) -> impl Iterator<Item = Json<'a>> {
    let leads_on = |key| keys.contains(&key) || SETTINGS.contains(&key);
    object.members().iter().filter(move |member| leads_on(member.0)).map(|member| member.1)
}
