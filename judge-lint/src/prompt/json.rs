//! JSON examples and templates, and JSON Schemas spelled out in a prompt.

use std::borrow::Cow;

use judge_order::{Field, Kind};

use super::describe::written;
use super::loose::{self, Content, Member, Value};
use super::{Form, Spans, Template, value};
use crate::schema::{self, Json};

/// An outermost object, and the objects that repeat a part of it, such as a list's other items.
pub struct Example {
    pub whole: Template,
    pub repeats: Vec<Template>,
}

pub fn examples(text: &str) -> impl Iterator<Item = Example> {
    loose::objects(text).map(move |object| {
        let mut repeats = Vec::new();
        let reply = reply_within(Node { text, value: &object });
        let fields = match schema_within(reply) {
            Some(schema) => schema::fields(&schema),
            None => fields(text, reply.value, &mut repeats),
        };
        Example { whole: Template { form: Form::Json, span: object.span, fields }, repeats }
    })
}

/// `text` with a filler in place of each example, so that its values are not read as instructions.
pub fn blank_out<'a>(text: &'a str, examples: &[Example]) -> Cow<'a, str> {
    let mut wording = Cow::Borrowed(text);
    for Example { whole, .. } in examples {
        wording.to_mut().replace_range(whole.span.clone(), &"~".repeat(whole.span.len()));
    }
    wording
}

/// Whether a bare key has a variable for its value, as in a program: `{title: $name, at: Time.now}`.
pub fn is_computed(text: &str, fields: &[Field<Spans>]) -> bool {
    let is_name = |part: &str| {
        part.starts_with(char::is_alphabetic)
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let is_variable = |value: &str| match value.split_once(['.', '$']) {
        Some(("", name)) => is_name(name),
        Some((owner, member)) => is_name(owner) && is_name(member) && member.len() > 2,
        None => false,
    };
    fields.iter().any(|field| {
        field.data.key.len() == field.name.len() && is_variable(written(text, field))
            || is_computed(text, &field.children)
    })
}

/// The fields of an object, or of the fullest item of a list.
fn fields(text: &str, value: &Value, repeats: &mut Vec<Template>) -> Vec<Field<Spans>> {
    match &value.content {
        Content::Scalar => Vec::new(),
        Content::Object(members) => {
            members.iter().map(|member| field(text, member, repeats)).collect()
        }
        Content::List(items) => {
            let mut items: Vec<_> = items
                .iter()
                .map(|item| (item.span.clone(), fields(text, item, repeats)))
                .filter(|(_, fields)| !fields.is_empty())
                .map(|(span, fields)| Template { form: Form::Json, span, fields })
                .collect();
            let fullest = (0..items.len()).rev().max_by_key(|&at| items[at].fields.len());
            let fields = fullest.map(|at| items.remove(at).fields);
            repeats.append(&mut items);
            fields.unwrap_or_default()
        }
    }
}

fn field(text: &str, member: &Member, repeats: &mut Vec<Template>) -> Field<Spans> {
    let children = fields(text, &member.value, repeats);
    let written = &text[member.value.span.clone()];
    let kind = match &member.value.content {
        _ if !children.is_empty() => Kind::Object,
        // A list of numbers points at things; it does not grade them.
        Content::List(items) if items.len() > 1 && value::kind(written) == Kind::Number => {
            Kind::Unknown
        }
        _ => value::kind(written),
    };
    Field { children, ..Field::with_data(&text[member.name.clone()], kind, member.spans.clone()) }
}

/// A prompt that is itself written as JSON has its reply under a key such as `output_format`.
fn reply_within(node: Node<'_>) -> Node<'_> {
    let is_reply = |member: &&Member| {
        let name = &node.text[member.name.clone()];
        matches!(member.value.content, Content::Object(_))
            && ["output_format", "outputFormat", "output format"]
                .iter()
                .any(|key| name.eq_ignore_ascii_case(key))
    };
    node.members().iter().find(is_reply).map_or(node, |it| Node { value: &it.value, ..node })
}

/// The schema that `node` is, or that it wraps as a tool definition or response format does.
fn schema_within(node: Node<'_>) -> Option<Node<'_>> {
    let is_typed = |(_, property, _): &(_, Node, _)| {
        ["type", "$ref", "enum", "anyOf", "allOf"].iter().any(|key| property.get(key).is_some())
    };
    let has_properties =
        |node: Node| node.get("properties").is_some_and(|all| all.entries().iter().any(is_typed));
    let is_list = node.get("items").is_some()
        && node.get("type").is_some_and(|name| name.text() == Some("array"));
    if has_properties(node) || is_list {
        return Some(node);
    }
    let wrappers = ["function", "json_schema", "schema", "parameters", "input_schema"];
    wrappers.iter().find_map(|key| schema_within(node.get(key)?))
}

#[derive(Clone, Copy)]
struct Node<'a> {
    text: &'a str,
    value: &'a Value,
}

impl<'a> Node<'a> {
    fn members(&self) -> &'a [Member] {
        match &self.value.content {
            Content::Object(members) => members,
            _ => &[],
        }
    }
}

impl Json for Node<'_> {
    type Data = Spans;

    fn get(&self, key: &str) -> Option<Self> {
        let member = self.members().iter().find(|member| &self.text[member.name.clone()] == key)?;
        Some(Node { value: &member.value, ..*self })
    }

    fn text(&self) -> Option<&str> {
        let is_scalar = matches!(self.value.content, Content::Scalar);
        is_scalar.then(|| self.text[self.value.span.clone()].trim_matches(['"', '\'', '\\']))
    }

    fn is_true(&self) -> bool {
        self.text() == Some("true")
    }

    fn items(&self) -> Option<Vec<Self>> {
        let Content::List(items) = &self.value.content else { return None };
        Some(items.iter().map(|value| Node { value, ..*self }).collect())
    }

    fn entries(&self) -> Vec<(String, Self, Spans)> {
        let entry = |member: &'_ Member| self.text[member.name.clone()].to_owned();
        let members = self.members().iter();
        members
            .map(|member| {
                (entry(member), Node { value: &member.value, ..*self }, member.spans.clone())
            })
            .collect()
    }
}
