//! One kind of call: its prompt, its schema, and how its reply is read.

mod built_in;
mod expected;
mod messages;
mod prompt;
mod reader;
mod verdict;

use judge_order::Vocabulary;
use serde_json::Value;

use super::sha256;
use crate::endpoint::Endpoint;
pub use built_in::{BuiltIn, StageArgs};
pub use expected::Expected;
pub use prompt::{Filled, Prompt};
pub use reader::{Question, Reader, Wanted};
pub use verdict::VerdictField;

pub struct Stage {
    pub name: String,
    pub prompt: Prompt,
    pub schema: Value,
    reader: Reader,
}

impl Stage {
    pub fn new(
        name: &str,
        prompt: Prompt,
        schema: Value,
        wanted: Wanted,
        words: &Vocabulary,
    ) -> Self {
        Stage {
            name: name.to_owned(),
            reader: Reader::new(name, Expected::of_schema(&schema, words), wanted),
            prompt,
            schema,
        }
    }

    /// What must not change while a run file grows.
    pub fn settings(&self) -> [(String, String); 2] {
        [("prompt", self.prompt.hash()), ("schema", sha256(&self.schema.to_string()))]
            .map(|(part, hash)| (format!("{} {part}", self.name), hash))
    }

    pub fn question(&self, prompt: Filled, endpoint: &Endpoint) -> Question<'_> {
        let request = endpoint.conversation(&prompt.messages, &self.schema);
        Question { request, sources: prompt.sources, reader: &self.reader }
    }
}
