//! Writes a shape as JSON Schema: inlined, closed, all required, in declared order.

use serde_json::{Map, Value};

use crate::Provider;
use crate::shape::{Object, Range, Shape, Tagging, Variant};

type Schema = Map<String, Value>;

pub fn schema_of(shape: &Shape) -> Value {
    Writer { states_type_limits: true }.write(shape, "", Range::ANY).into()
}

/// Anthropic takes bounds only as prose, where a `u8`'s "maximum: 255" would read as the scale.
pub(crate) fn schema_for(shape: &Shape, provider: Provider) -> Value {
    let states_type_limits = provider != Provider::Anthropic;
    Writer { states_type_limits }.write(shape, "", Range::ANY).into()
}

struct Writer {
    states_type_limits: bool,
}

impl Writer {
    /// `doc` and `range` come from further out; a field's doc comment replaces its type's.
    fn write(&self, shape: &Shape, doc: &str, range: Range) -> Schema {
        let doc_or = |own: &'static str| if doc.trim().is_empty() { own } else { doc };
        match *shape {
            Shape::Text => typed("string", unindent(doc)),
            Shape::Boolean => typed("boolean", unindent(doc)),
            Shape::Float => bounded(typed("number", unindent(doc)), range),
            Shape::Integer(limits) => {
                let range = if self.states_type_limits { range.within(limits) } else { range };
                let range = Range { min: range.min.ceil(), max: range.max.floor() };
                bounded(typed("integer", unindent(doc)), range)
            }
            Shape::Enum { doc: own, variants } if variants.iter().all(Variant::is_plain) => {
                enumeration(doc_or(own), variants)
            }
            Shape::Enum { doc: own, variants } => self.any_of(doc_or(own), variants),
            Shape::Object(object) => {
                let mut properties = Schema::new();
                self.add_properties(&object, &mut properties);
                closed(properties, doc_or(object.doc))
            }
            Shape::List { item, len } => {
                let mut schema = typed("array", unindent(doc));
                schema.insert("items".into(), self.write(item, "", range).into());
                if let Some(len) = len {
                    schema.insert("minItems".into(), len.into());
                    schema.insert("maxItems".into(), len.into());
                }
                schema
            }
            Shape::Optional(inner) => {
                let mut schema = self.write(inner, doc, range);
                allow_null(&mut schema);
                schema
            }
            Shape::Annotated { inner, doc: own, range: narrower } => {
                self.write(inner, doc_or(own), range.within(narrower))
            }
            Shape::Opaque | Shape::Undecided => Schema::new(),
        }
    }

    /// Every provider takes `anyOf`, and some refuse `oneOf` or ignore `const`.
    fn any_of(&self, doc: &str, variants: &[Variant]) -> Schema {
        let (plain, others): (Vec<Variant>, _) = variants.iter().partition(|v| v.is_plain());
        let names = (!plain.is_empty()).then(|| enumeration("", &plain));
        let choices = others.iter().map(|variant| self.variant(variant)).chain(names);
        let mut schema = Schema::new();
        if !doc.trim().is_empty() {
            schema.insert("description".into(), unindent(doc).into());
        }
        schema.insert("anyOf".into(), choices.map(Value::Object).collect());
        schema
    }

    fn variant(&self, variant: &Variant) -> Schema {
        let write = |data, doc| self.write(data, doc, Range::ANY);
        let mut properties = Schema::new();
        if let Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } = variant.tagging {
            properties
                .insert(tag.into(), enumeration("", &[Variant { doc: "", ..*variant }]).into());
        }
        match (variant.tagging, variant.data) {
            (Tagging::Untagged, Some(data)) => return write(data, variant.doc),
            (Tagging::Untagged, None) => return typed("null", unindent(variant.doc)),
            (Tagging::External, Some(data)) => {
                properties.insert(variant.value.wire.into(), write(data, "").into());
            }
            (Tagging::Adjacent { content, .. }, Some(data)) => {
                properties.insert(content.into(), write(data, "").into());
            }
            (Tagging::Internal { .. }, Some(Shape::Object(data))) => {
                self.add_properties(data, &mut properties);
            }
            _ => {}
        }
        closed(properties, variant.doc)
    }

    fn add_properties(&self, object: &Object, properties: &mut Schema) {
        for field in object.fields {
            if let Some(inner) = field.spliced() {
                self.add_properties(inner, properties);
            } else {
                let schema = self.write(field.shape, "", Range::ANY);
                properties.insert(field.key.wire.into(), schema.into());
            }
        }
    }
}

fn closed(properties: Schema, doc: &str) -> Schema {
    let required = properties.keys().cloned().collect();
    let mut schema = typed("object", unindent(doc));
    schema.insert("properties".into(), properties.into());
    schema.insert("required".into(), required);
    schema.insert("additionalProperties".into(), false.into());
    schema
}

fn typed(name: &str, description: String) -> Schema {
    let mut schema = Schema::new();
    schema.insert("type".into(), name.into());
    if !description.is_empty() {
        schema.insert("description".into(), description.into());
    }
    schema
}

fn bounded(mut schema: Schema, range: Range) -> Schema {
    for (keyword, bound) in [("minimum", range.min), ("maximum", range.max)] {
        if bound.is_finite() {
            let whole = bound as i64;
            let bound = if whole as f64 == bound { whole.into() } else { bound.into() };
            schema.insert(keyword.into(), bound);
        }
    }
    schema
}

/// Variants are described in the enum's description, because not every provider takes `oneOf`.
fn enumeration(doc: &str, variants: &[Variant]) -> Schema {
    let mut description = unindent(doc);
    for variant in variants.iter().filter(|variant| !variant.doc.trim().is_empty()) {
        description += &format!("\n{}: {}", variant.value.wire, unindent(variant.doc));
    }
    let mut schema = typed("string", description.trim_start().to_owned());
    schema.insert("enum".into(), variants.iter().map(|variant| variant.value.wire).collect());
    schema
}

pub(crate) fn allow_null(schema: &mut Schema) {
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf")
        && choices.iter().all(|choice| choice["type"] != "null")
    {
        choices.push(typed("null", String::new()).into());
    }
    let Some(name @ Value::String(_)) = schema.get_mut("type") else { return };
    *name = Value::Array(vec![name.take(), "null".into()]);
    if let Some(Value::Array(values)) = schema.get_mut("enum")
        && !values.contains(&Value::Null)
    {
        values.push(Value::Null);
    }
}

/// A doc comment as rustdoc reads it.
fn unindent(doc: &str) -> String {
    // A block comment often has a column of stars.
    let is_starred = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('*');
    if let Some(block) = doc.strip_prefix('\n').filter(|block| block.ends_with(" \n"))
        && block.lines().all(is_starred)
    {
        let lines = block.lines().map(|line| line.split_once('*').map_or("", |(_, text)| text));
        return without_margin(&lines.collect::<Vec<_>>().join("\n"));
    }
    without_margin(doc)
}

fn without_margin(doc: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = doc.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<_> =
        doc.lines().map(|line| line.get(margin..).unwrap_or("").trim_end()).collect();
    lines.join("\n").trim().to_owned()
}
