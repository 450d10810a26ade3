//! Stages that come with judge-lint, and the user's changes to them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_order::{Role, Vocabulary};
use serde_json::Value;

use super::{Prompt, Stage, VerdictField, Wanted};
use crate::schema;

const MAX_ITEMS: u32 = 3;

#[derive(clap::Args)]
pub struct StageArgs {
    /// Replace a built-in stage's prompt; may be repeated
    #[arg(long, value_name = "STAGE=FILE", value_parser = stage_and_file)]
    stage_prompt: Vec<(String, PathBuf)>,
    /// Bound each text that judge-lint itself asks for to N characters and each list to 3, for a small
    /// model that rambles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_chars: Option<u32>,
}

fn stage_and_file(text: &str) -> Result<(String, PathBuf)> {
    let (stage, file) = text.split_once('=').context("write STAGE=FILE")?;
    Ok((stage.into(), file.into()))
}

pub struct BuiltIn {
    pub name: &'static str,
    pub prompt: &'static str,
    pub schema: fn() -> Value,
    /// `None` reads the schema's verdict.
    pub wanted: Option<Wanted>,
    /// What any prompt for it must name.
    pub needs: &'static [&'static str],
    /// Whether `needs` and these are all that a prompt may name.
    pub sees_besides: Option<&'static [&'static str]>,
}

impl StageArgs {
    /// A prompt for a stage that never runs would be ignored in silence.
    pub fn check_names(&self, stages: &[&str]) -> Result<()> {
        for (name, _) in &self.stage_prompt {
            let known = if stages.is_empty() { "none".into() } else { stages.join(", ") };
            ensure!(
                stages.contains(&name.as_str()),
                "--stage-prompt: no stage is named `{name}`; this command has {known}"
            );
        }
        Ok(())
    }

    /// `fallback` replaces the prompt if no `--stage-prompt` does.
    pub fn build(&self, built_in: &BuiltIn, fallback: Option<&Path>) -> Result<Stage> {
        let named = self.stage_prompt.iter().rfind(|(name, _)| name == built_in.name);
        let prompt = match named.map(|(_, file)| file.as_path()).or(fallback) {
            None => Prompt::new(built_in.prompt)?,
            Some(file) => {
                replacement(built_in, &Prompt::read_source(file)?).with_context(|| {
                    format!("{}, as the prompt of the {} stage", file.display(), built_in.name)
                })?
            }
        };
        let mut schema = (built_in.schema)();
        if let Some(chars) = self.max_chars {
            schema::edit_parts(&mut schema, &|part| bound(part, chars));
        }
        // A schema does not carry the derive's marks.
        let mut words = Vocabulary::default();
        words.add("comparison", Role::Reasoning);
        let wanted = match built_in.wanted.clone() {
            Some(wanted) => wanted,
            None => Wanted::Verdict(VerdictField::find(&schema, None, &words)?),
        };
        Ok(Stage::new(built_in.name, prompt, schema, wanted, &words))
    }
}

fn replacement(built_in: &BuiltIn, source: &str) -> Result<Prompt> {
    let prompt = Prompt::new(source)?;
    if let Some(besides) = built_in.sees_besides {
        prompt.may_name_only(&[besides, built_in.needs].concat())?;
    }
    prompt.must_name(built_in.needs)?;
    Ok(prompt)
}

fn bound(schema: &mut Value, chars: u32) {
    match schema["type"].as_str() {
        Some("string") if schema.get("enum").is_none() => schema["maxLength"] = chars.into(),
        Some("array") => schema["maxItems"] = MAX_ITEMS.into(),
        _ => {}
    }
}
