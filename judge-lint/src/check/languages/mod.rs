//! One front end a language, each turning text into a [`Module`].

mod baml;
mod javascript;
mod nesting;
pub mod notebook;
mod python;
mod rust;
mod toml;
mod tree;
mod yaml;

use std::path::Path;

use super::syntax::{Builder, Module, Text};

/// Parsers recurse, and this gives them room for all that [`nesting`] lets through.
pub const STACK_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    JavaScript,
    Rust,
    Go,
    Java,
    CSharp,
    Baml,
    Json,
    Yaml,
    Toml,
    /// A file that is one prompt, if it is one at all.
    Text,
}

const EXTENSIONS: &[(Language, &[&str])] = &[
    (Language::Python, &["py", "ipynb"]),
    (Language::JavaScript, &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"]),
    (Language::Rust, &["rs"]),
    (Language::Go, &["go"]),
    (Language::Java, &["java"]),
    (Language::CSharp, &["cs"]),
    (Language::Baml, &["baml"]),
    (Language::Json, &["json", "jsonc", "json5"]),
    (Language::Yaml, &["yaml", "yml"]),
    (Language::Toml, &["toml"]),
    (
        Language::Text,
        &[
            "txt", "md", "j2", "jinja", "jinja2", "prompty", "prompt", "tmpl", "tpl", "hbs",
            "handlebars", "mustache", "liquid", "st", "poml",
        ],
    ),
];

impl Language {
    /// Those that are not data, which the enum lists first.
    pub const CODE: [Language; 7] = [
        Language::Python,
        Language::JavaScript,
        Language::Rust,
        Language::Go,
        Language::Java,
        Language::CSharp,
        Language::Baml,
    ];

    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let is_it = |known: &&str| extension.eq_ignore_ascii_case(known);
        EXTENSIONS.iter().find(|(_, known)| known.iter().any(is_it)).map(|row| row.0)
    }

    /// Data files have no names of their own; code reaches them by their file name.
    pub fn is_data(self) -> bool {
        matches!(self, Language::Json | Language::Yaml | Language::Toml | Language::Text)
    }

    /// Whether one file can use another's names only by importing them.
    pub fn imports_by_path(self) -> bool {
        matches!(self, Language::Python | Language::JavaScript)
    }

    /// Whether its declared types show which body a call runs.
    pub fn is_compiled(self) -> bool {
        matches!(self, Language::Rust | Language::Go | Language::Java | Language::CSharp)
    }

    pub fn parse(self, path: &Path, text: &str) -> Module {
        let mut builder = Builder::default();
        if let Some(offset) = nesting::too_deep(text, self) {
            builder.fail(offset, format!("it nests more than {} levels deep", nesting::LIMIT));
            return builder.finish();
        }
        builder.reserve(text.len());
        let document = match self {
            Language::Json => javascript::lower_json(&mut builder, text)
                .map_err(|(offset, message)| builder.fail(offset, message))
                .ok(),
            Language::Yaml => yaml::lower(&mut builder, text),
            Language::Toml => Some(toml::lower(&mut builder, text)),
            Language::Text => Some(builder.string(text, 0..text.len())),
            _ => {
                self.lower_code(&mut builder, path, text);
                None
            }
        };
        if let Some(document) = document {
            builder.bind_item(DOCUMENT, document, 0..text.len());
        }
        if self != Language::Json {
            lower_json_strings(&mut builder, text);
        }
        builder.finish()
    }

    fn lower_code(self, builder: &mut Builder, path: &Path, text: &str) {
        match self {
            Language::Python => python::lower(builder, text),
            Language::JavaScript => javascript::lower(builder, path, text),
            Language::Rust => rust::lower(builder, text),
            Language::Baml => baml::lower(builder, text),
            _ => tree::lower(builder, self, text),
        }
    }
}

/// The variable that holds the whole of a data file, as a JS default import would have it.
pub const DOCUMENT: &str = "default";

/// Reads each string that is wholly a JSON Schema as the value that it spells.
fn lower_json_strings(builder: &mut Builder, source: &str) {
    let is_schema =
        |text: &str| text.trim_start().starts_with('{') && text.contains("\"properties\"");
    let strings: Vec<_> = builder
        .exprs()
        .map(|(id, _)| id)
        .filter(|&id| builder.text(id).is_some_and(is_schema))
        .collect();
    for id in strings {
        let mut text = Text::default();
        text.push(builder.text(id).unwrap_or_default(), builder[id].span.clone());
        if nesting::too_deep(&text.value, Language::Json).is_some() {
            continue;
        }
        let first = builder.opaque(0..0);
        if let Ok(value) = javascript::lower_json(builder, &text.value) {
            builder.respan(first, |span| text.locate(span, source));
            builder.replace_text(id, value);
        }
    }
}
