//! The arms that are made from the user's own prompt and schema.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_order::{Role, Shape, Vocabulary};
use serde_json::{Value, json};

use super::arm::{Arm, ArmName, Sees};
use crate::prompt::{lead_examples_with, reorder_examples};
use crate::schema;
use crate::trials::reorder::{self, SchemaShape};
use crate::trials::stage::{Prompt, Reading, Stage, VerdictField};
use crate::trials::{input, sha256};

const MAX_SCHEMA: u64 = 1 << 20;
const QUOTE: &str = "quoted_evidence";
const QUOTE_MEANING: &str = "the passage of the judged text that bears most on the verdict, copied verbatim, or \"\" if none does";

pub struct OwnJudge {
    prompt: String,
    schema: Value,
    verdict: VerdictField,
    words: Vocabulary,
    judges_pairs: bool,
}

impl OwnJudge {
    pub fn read(
        prompt_file: &Path,
        schema_file: &Path,
        named: Option<&str>,
        mut words: Vocabulary,
    ) -> Result<Self> {
        let in_file = |file: &Path| file.display().to_string();
        let prompt =
            Prompt::new(Prompt::read_source(prompt_file)?).with_context(|| in_file(prompt_file))?;
        ensure!(
            !prompt.names.is_empty(),
            "{} names no field of an item; write {{{{ answer }}}}",
            prompt_file.display()
        );
        let text = input::read_text(schema_file, MAX_SCHEMA)?;
        let schema = bare_schema(&text).with_context(|| in_file(schema_file))?;
        if let Some(name) = named.and_then(|path| path.rsplit('.').next()) {
            words.add(name, Role::Verdict);
        }
        let verdict =
            VerdictField::find(&schema, named, &words).with_context(|| in_file(schema_file))?;
        let judges_pairs =
            prompt.must_name(&["answer_a", "answer_b"]).is_ok() && verdict.chooses_an_answer();
        Ok(OwnJudge { prompt: prompt.source().to_owned(), schema, verdict, words, judges_pairs })
    }

    pub fn settings(&self) -> [(String, String); 3] {
        [
            ("prompt".into(), sha256(&self.prompt)),
            ("schema".into(), sha256(&self.schema.to_string())),
            ("verdict field".into(), self.verdict.path.join(".")),
        ]
    }

    pub fn arm(&self, name: ArmName, max_chars: Option<u32>) -> Result<Arm> {
        let (prompt, schema) = match name {
            ArmName::AsWritten => (self.prompt.clone(), self.schema.clone()),
            _ => self
                .reordered(name, max_chars)
                .with_context(|| format!("cannot make the {name} arm"))?,
        };
        let (name, reading) = (name.to_string(), Reading::Verdict(self.verdict.clone()));
        let stage = Stage::new(&name, Prompt::new(prompt)?, schema, reading, &self.words);
        Ok(Arm { name, steps: vec![(stage, Sees::Item)], judges_pairs: self.judges_pairs })
    }

    fn reordered(&self, arm: ArmName, max_chars: Option<u32>) -> Result<(String, Value)> {
        let (mut prompt, mut schema) = (self.prompt.clone(), self.schema.clone());
        let has_grounds = self.with_shape(&schema, |shape| shape.pairs().next().is_some());
        ensure!(
            has_grounds,
            "the schema has no reasoning; if one of its fields is that, name it under [words] in the config"
        );
        let lead = (arm == ArmName::EvidenceFirst)
            .then(|| self.quote_field(&mut prompt, &mut schema, max_chars))
            .transpose()?;

        let fields = schema::fields(&&schema);
        let shape = Shape::new(&fields, &self.words);
        let is_cold = arm == ArmName::VerdictFirst;
        let mut order =
            if is_cold { reorder::verdict_first(&shape) } else { reorder::reasoning_first(&shape) };
        order.sort_by_key(|field| Some(&field.name) != lead.as_ref());
        let schema = schema::reordered(&schema, &order);
        let took_effect = self.with_shape(&schema, |shape| shape.is_cold() == is_cold);
        ensure!(
            took_effect,
            "the verdict and the reasoning cannot change places; put them in one `properties`"
        );
        Ok((reorder_examples(&prompt, &order), schema))
    }

    /// The name of the schema's own field for quotes, or of one that this adds.
    fn quote_field(
        &self,
        prompt: &mut String,
        schema: &mut Value,
        max_chars: Option<u32>,
    ) -> Result<String> {
        let own = self.with_shape(schema, |shape| {
            let top = shape.with_role(Role::Evidence).filter(|&at| shape.nodes()[at].parent == 0);
            let quotes = top.map(|at| shape.field(at)).find(|field| {
                let about = format!("{} {}", field.name, field.data["description"]).to_lowercase();
                about.contains("quot") || about.contains("verbatim")
            });
            quotes.map(|field| field.name.clone())
        });
        if let Some(name) = own {
            return Ok(name);
        }
        let root = schema["$ref"].as_str().unwrap_or_default().trim_start_matches('#').to_owned();
        let schema = schema.pointer_mut(&root).context("the schema's `$ref` leads nowhere")?;
        let properties = schema["properties"]
            .as_object_mut()
            .context("the schema has no `properties` of its own")?;
        let keys: Vec<_> = properties.keys().cloned().collect();
        properties.insert(
            QUOTE.into(),
            json!({"type": "string", "description": format!("This is {QUOTE_MEANING}.")}),
        );
        if let Some(chars) = max_chars {
            properties[QUOTE]["maxLength"] = chars.into();
        }
        if schema["required"].is_null() {
            schema["required"] = json!([]);
        }
        for list in ["required", "propertyOrdering", "property_ordering"] {
            schema
                .get_mut(list)
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|names| names.push(QUOTE.into()));
        }
        // Local servers do not show the model its schema, so the prompt must ask too.
        let led = lead_examples_with(prompt, &keys, &format!("\"{QUOTE}\": \"<verbatim quote>\""));
        *prompt = format!(
            "{}\n\nStart the JSON object with \"{QUOTE}\": {QUOTE_MEANING}.\n",
            led.trim_end()
        );
        Ok(QUOTE.into())
    }

    fn with_shape<T>(&self, schema: &Value, ask: impl FnOnce(&SchemaShape) -> T) -> T {
        ask(&Shape::new(&schema::fields(&schema), &self.words))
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
