//! The arms that are made from the user's own prompt and schema.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_order::Vocabulary;
use serde_json::Value;

use super::arm::{Arm, ArmName, Sees};
use super::reordering::Reordering;
use crate::endpoint::Message;
use crate::schema;
use crate::trials::stage::{Prompt, Stage, VerdictField, Wanted};
use crate::trials::{input, sha256};

const MAX_SCHEMA: u64 = 1 << 20;

pub struct OwnJudge {
    /// The schema's title, or else the name of the prompt's file.
    pub name: String,
    prompt: Prompt,
    schema: Value,
    verdict: VerdictField,
    judges_pairs: bool,
}

impl OwnJudge {
    pub fn read(
        prompt_file: &Path,
        schema_file: &Path,
        named: Option<&str>,
        words: &Vocabulary,
    ) -> Result<Self> {
        let in_file = |file: &Path| file.display().to_string();
        let prompt = Prompt::new(&Prompt::read_source(prompt_file)?)
            .with_context(|| in_file(prompt_file))?;
        ensure!(
            !prompt.names.is_empty(),
            "{} names no field of an item; write {{{{ answer }}}}",
            prompt_file.display()
        );
        let text = input::read_text(schema_file, MAX_SCHEMA)?;
        let schema = bare_schema(&text).with_context(|| in_file(schema_file))?;
        let verdict =
            VerdictField::find(&schema, named, words).with_context(|| in_file(schema_file))?;
        let judges_pairs =
            prompt.must_name(&["answer_a", "answer_b"]).is_ok() && verdict.chooses_an_answer();
        let file_name = prompt_file.file_name().unwrap_or_default().to_string_lossy();
        let name = schema["title"].as_str().unwrap_or(&file_name).to_owned();
        Ok(OwnJudge { name, prompt, schema, verdict, judges_pairs })
    }

    pub fn settings(&self) -> [(String, String); 3] {
        [
            ("prompt".into(), self.prompt.hash()),
            ("schema".into(), sha256(&self.schema.to_string())),
            ("verdict field".into(), self.verdict.path.join(".")),
        ]
    }

    /// The texts in which `--reword` can find its words.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.prompt.messages.iter().map(|message| message.text.as_str())
    }

    pub fn arm(&self, reordering: &Reordering) -> Result<Arm> {
        let name = reordering.arm.to_string();
        let (messages, schema) = match reordering.arm {
            ArmName::AsWritten => (self.prompt.messages.clone(), self.schema.clone()),
            _ => {
                self.reordered(reordering).with_context(|| format!("cannot make the {name} arm"))?
            }
        };
        let (prompt, wanted) =
            (Prompt::of_messages(messages)?, Wanted::Verdict(self.verdict.clone()));
        let stage = Stage::new(&name, prompt, schema, wanted, reordering.words);
        Ok(Arm { name, steps: vec![(stage, Sees::Item)], judges_pairs: self.judges_pairs })
    }

    fn reordered(&self, reordering: &Reordering) -> Result<(Vec<Message>, Value)> {
        let format = reordering.schema(&self.schema)?;
        let mut messages = self.prompt.messages.clone();
        for message in &mut messages {
            message.text = reordering.text(&message.text, &format, &mut |_| true)?;
        }
        if let Some(last) = messages.iter_mut().rfind(|message| message.role == "user") {
            last.text = format.asking_for_quote(std::mem::take(&mut last.text));
        }
        Ok((messages, format.schema.unwrap_or_default()))
    }
}

/// The schema itself, also from inside a saved `response_format` or tool.
fn bare_schema(text: &str) -> Result<Value> {
    let file: Value = serde_json::from_str(text).context("not valid JSON")?;
    let places = [
        "",
        "/schema",
        "/json_schema/schema",
        "/response_format/json_schema/schema",
        "/input_schema",
        "/parameters",
        "/function/parameters",
    ];
    let mut found = places.into_iter().filter_map(|place| file.pointer(place));
    let schema =
        found.find(|schema| schema.get("items").is_none() && !schema::fields(schema).is_empty());
    schema.cloned().context("not the JSON Schema of an object: it has no `properties`")
}
