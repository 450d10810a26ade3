//! What parsing a file gives.

use std::borrow::Cow;
use std::io;
use std::sync::{Arc, OnceLock};

use super::{Contents, File};
use crate::check::languages::{component, notebook};
use crate::check::panics;
use crate::check::syntax::{Builder, Module, Span, Text};
use crate::source::Source;

pub struct Parsed {
    pub source: Arc<Source>,
    pub module: Module,
    /// A notebook's code, which the module's spans then count in.
    code: Option<Text>,
    /// Some bytes were not text, and stand replaced.
    pub is_lossy: bool,
    pub deals_with_models: OnceLock<bool>,
}

/// The text that is parsed for a file: of a notebook, only its code cells, and of a component its scripts.
pub fn code_of<'t>(file: &File, text: &'t str) -> Cow<'t, str> {
    let cells = file.has_extension("ipynb").then(|| notebook::code(text).ok()).flatten();
    cells.map_or_else(|| component::code(&file.absolute, text), |code| code.value.into())
}

fn failed(why: String) -> Module {
    let mut builder = Builder::default();
    builder.fail(0, why);
    builder.finish()
}

impl File {
    /// The file as it would be with another text.
    pub fn parse_text(&self, text: String) -> Parsed {
        self.parse(Ok(Contents { text: text.into(), is_lossy: false }))
    }

    pub fn parse(&self, contents: io::Result<Contents>) -> Parsed {
        let (text, is_lossy) = match contents.and_then(Contents::if_parsable) {
            Ok(Contents { text, is_lossy }) => (text.into_owned(), is_lossy),
            Err(error) => return self.parsed(String::new(), failed(error.to_string())),
        };
        let (module, code) = match self.has_extension("ipynb").then(|| notebook::code(&text)) {
            Some(Err(error)) => (failed(format!("it is not a notebook: {error}")), None),
            Some(Ok(code)) => (self.lower(&code.value), Some(code)),
            None => (self.lower(&code_of(self, &text)), None),
        };
        Parsed { code, is_lossy, ..self.parsed(text, module) }
    }

    /// Parses some of its code, as if that were all.
    pub fn parse_excerpt(&self, code: String) -> Parsed {
        let module = self.lower(&code);
        self.parsed(code, module)
    }

    fn lower(&self, code: &str) -> Module {
        panics::contain(|| self.language.parse(&self.absolute, code)).unwrap_or_else(failed)
    }

    fn parsed(&self, text: String, module: Module) -> Parsed {
        let source = Arc::new(Source::new(self.path.clone(), text));
        Parsed { source, module, code: None, is_lossy: false, deals_with_models: OnceLock::new() }
    }
}

impl Parsed {
    /// The text that the module's spans count in.
    pub fn text(&self) -> &str {
        self.code.as_ref().map_or(&self.source.text, |code| &code.value)
    }

    /// Where a span of the module stands in the file.
    pub fn in_file(&self, span: &Span) -> Span {
        let text = &self.source.text;
        match &self.code {
            Some(code) => code.locate(span, text),
            None => {
                text.floor_char_boundary(span.start.min(span.end))
                    ..text.floor_char_boundary(span.end)
            }
        }
    }
}
