//! Reads a JSON Schema as the fields of a reply, whatever holds the schema.

mod edit;
mod reorder;

use judge_order::{Field, Kind};
use serde_json::Value;

pub use edit::{NAME_LISTS, edit_parts};
pub use reorder::reordered;

/// Past this, a schema is recursive or far deeper than any provider takes.
const MAX_DEPTH: usize = 24;
/// `$ref` can make a small schema expand without bound.
const MAX_STEPS: usize = 20_000;

/// A JSON value, or an expression in source code that stands for one.
pub trait Json: Sized + Clone {
    /// What each [`Field`] carries back, such as a span.
    type Data;

    fn get(&self, key: &str) -> Option<Self>;
    fn text(&self) -> Option<&str>;
    fn is_true(&self) -> bool;
    fn items(&self) -> Option<Vec<Self>>;
    fn entries(&self) -> Vec<(String, Self, Self::Data)>;

    /// For a value that is a schema by other means, such as a class: its kind and fields.
    fn as_type(&self) -> Option<(Kind, Vec<Field<Self::Data>>)> {
        None
    }
}

/// The fields of an object schema, or of the items of an array schema, in the order asked for.
pub fn fields<J: Json>(schema: &J) -> Vec<Field<J::Data>> {
    Reader { root: schema, open_refs: Vec::new(), steps: 0 }.read(schema, 0).children
}

struct Reader<'a, J> {
    root: &'a J,
    open_refs: Vec<String>,
    steps: usize,
}

struct Type<T> {
    kind: Kind,
    nullable: bool,
    children: Vec<Field<T>>,
}

impl<T> Type<T> {
    fn plain(kind: Kind) -> Self {
        Type { kind, nullable: false, children: Vec::new() }
    }
}

impl<J: Json> Reader<'_, J> {
    fn read(&mut self, schema: &J, depth: usize) -> Type<J::Data> {
        self.steps += 1;
        if depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return Type::plain(Kind::Unknown);
        }
        if let Some((kind, children)) = schema.as_type() {
            return Type { kind, nullable: false, children };
        }
        let types = type_names(schema);
        let mut read = if let Some(reference) = schema.get("$ref") {
            self.follow(reference.text().unwrap_or_default(), depth)
        } else if let Some(items) = schema.get("items") {
            self.read(&items, depth + 1)
        } else if let Some(options) = schema.get("anyOf").or_else(|| schema.get("oneOf")) {
            self.one_of(&options.items().unwrap_or_default(), depth)
        } else {
            Type::plain(scalar_kind(schema, &types))
        };
        for part in schema.get("allOf").and_then(|parts| parts.items()).unwrap_or_default() {
            let part = self.read(&part, depth + 1);
            read.kind = part.kind;
            read.children.extend(part.children);
        }
        if let Some(properties) = schema.get("properties") {
            read.kind = Kind::Object;
            read.children.extend(self.properties(schema, &properties, depth));
        }
        read.nullable |= types.iter().any(|name| name == "null")
            || schema.get("nullable").is_some_and(|flag| flag.is_true());
        read
    }

    fn properties(&mut self, schema: &J, properties: &J, depth: usize) -> Vec<Field<J::Data>> {
        // A list built by code that we cannot see may well name every field.
        let required = schema.get("required").map_or(Some(Vec::new()), |list| texts(&list));
        let required: Option<rustc_hash::FxHashSet<_>> =
            required.map(Vec::into_iter).map(Iterator::collect);
        let mut fields = Vec::new();
        for (name, value, data) in properties.entries() {
            let Type { kind, nullable, children } = self.read(&value, depth + 1);
            let optional = nullable || required.as_ref().is_some_and(|all| !all.contains(&name));
            let description = value.get("description");
            let description = description.as_ref().and_then(J::text).unwrap_or_default().to_owned();
            let field = Field::with_data(name, kind, data);
            fields.push(Field { description, optional, children, ..field });
        }
        if let Some(ordering) = property_ordering(schema).and_then(|list| texts(&list)) {
            let rank = |name: &String| ordering.iter().position(|listed| listed == name);
            fields.sort_by_cached_key(|field| rank(&field.name).unwrap_or(usize::MAX));
        }
        fields
    }

    fn follow(&mut self, reference: &str, depth: usize) -> Type<J::Data> {
        let target = reference.strip_prefix("#/").and_then(|pointer| {
            let mut keys = pointer.split('/').map(|key| key.replace("~1", "/").replace("~0", "~"));
            keys.try_fold(self.root.clone(), |value, key| value.get(&key))
        });
        match target {
            Some(target) if !self.open_refs.iter().any(|open| open == reference) => {
                self.open_refs.push(reference.to_owned());
                let read = self.read(&target, depth + 1);
                self.open_refs.pop();
                read
            }
            _ => Type::plain(Kind::Unknown),
        }
    }

    /// A union reads as its first real option; a union of constants is an enum.
    fn one_of(&mut self, options: &[J], depth: usize) -> Type<J::Data> {
        let real: Vec<_> =
            options.iter().filter(|option| type_names(*option) != ["null"]).collect();
        let is_constant =
            |option: &&J| option.get("const").or_else(|| option.get("enum")).is_some();
        let read = match real.as_slice() {
            [] => Type::plain(Kind::Unknown),
            [_, _, ..] if real.iter().all(is_constant) => Type::plain(Kind::Enum),
            [first, ..] => self.read(first, depth + 1),
        };
        Type { nullable: read.nullable || real.len() < options.len(), ..read }
    }
}

/// Gemini's own statement of the order, which its Python SDK spells in snake case.
pub fn property_ordering<J: Json>(schema: &J) -> Option<J> {
    schema.get("propertyOrdering").or_else(|| schema.get("property_ordering"))
}

fn texts<J: Json>(list: &J) -> Option<Vec<String>> {
    list.items()?.iter().map(|item| item.text().map(str::to_owned)).collect()
}

fn type_names<J: Json>(schema: &J) -> Vec<String> {
    let Some(named) = schema.get("type") else { return Vec::new() };
    let all = named.items().unwrap_or_else(|| vec![named]);
    all.iter().filter_map(|name| name.text().map(str::to_ascii_lowercase)).collect()
}

fn scalar_kind<J: Json>(schema: &J, types: &[String]) -> Kind {
    let has_options = |values: J| values.items().is_none_or(|values| values.len() > 1);
    match types.iter().map(String::as_str).find(|&name| name != "null") {
        Some("boolean") => Kind::Boolean,
        Some("number" | "integer") => Kind::Number,
        _ if schema.get("enum").is_some_and(has_options) => Kind::Enum,
        Some("string") => Kind::Text,
        Some("object") => Kind::Object,
        _ => Kind::Unknown,
    }
}

/// Each field carries its own schema.
impl<'a> Json for &'a Value {
    type Data = &'a Value;

    fn get(&self, key: &str) -> Option<Self> {
        Value::get(self, key)
    }

    fn text(&self) -> Option<&str> {
        self.as_str()
    }

    fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    fn items(&self) -> Option<Vec<Self>> {
        Some(self.as_array()?.iter().collect())
    }

    fn entries(&self) -> Vec<(String, Self, Self)> {
        let entries = self.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.clone(), value, value)).collect()
    }
}
