//! `judge-lint list`, and the same judges for `audit --source`.

use std::path::Path;

use anyhow::Result;
use judge_order::{Field, Shape};
use serde_json::{Value, json};

use super::analysis::{Allows, Job};
use super::command::{Input, show_skipped};
use super::judges::{Evidence, Judge};
use super::project::{Attention, Overlay};
use super::rules::{order_of, verdict_first};
use crate::config::Config;
use crate::finding::Place;
use crate::outcome::Outcome;
use crate::output::{self, Layout, counted, json_text, one_line};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge-lint list                   the judges under the current folder
  judge-lint list --show-skipped    and the files that were left out, with the reason")]
pub struct ListArgs {
    #[command(flatten)]
    input: Input,
    /// How to print the judges
    #[arg(long, value_enum, default_value = "human")]
    format: Layout,
}

/// A judge as it is written.
pub struct Declaration {
    pub name: String,
    pub place: Place,
    pub fields: Vec<Field>,
    /// It gives the verdict first on purpose.
    pub allowed: bool,
}

struct Listed {
    declaration: Declaration,
    is_prompt: bool,
    /// `verdict-first`, `reasoning-first` or `no-reasoning`.
    standing: &'static str,
    why: String,
}

/// The schemas under a folder, then its prompts.
pub fn declarations(folder: &Path, config: &Config) -> Result<Vec<Declaration>> {
    let paths = &[folder.to_owned()];
    let mut found = find(Job { paths, config, parse_all: false, is_last_job: false }, false)?.0;
    found.sort_by_key(|listed| listed.is_prompt);
    Ok(found.into_iter().map(|listed| listed.declaration).collect())
}

/// The judges, and how many files were checked.
fn find(job: Job, tell_skipped: bool) -> Result<(Vec<Listed>, usize)> {
    job.with_judges(&Overlay::default(), |project, judges| {
        if tell_skipped {
            show_skipped(&project.skipped, job.paths);
        }
        let mut allows = Allows::default();
        let checked =
            judges.iter().filter(|judge| judge.at.doc.file.attention != Attention::Context);
        let found = checked.map(|judge| {
            describe(judge, allows.cover(verdict_first::RULE.name, judge.at, judge), job.config)
        });
        (
            found.collect(),
            project.files.iter().filter(|file| file.attention != Attention::Context).count(),
        )
    })
}

fn describe(judge: &Judge, allowed: bool, config: &Config) -> Listed {
    let shape = |template| Shape::new(template, &config.vocabulary);
    let mut templates = judge.templates.iter().map(|template| &template.fields[..]);
    let shown = templates
        .clone()
        .find(|fields| shape(fields).is_cold())
        .or(templates.next())
        .unwrap_or_default();
    let standing = match shape(shown) {
        shape if shape.is_cold() => "verdict-first",
        shape if shape.pairs().next().is_some() => "reasoning-first",
        _ => "no-reasoning",
    };
    let why = match &judge.evidence {
        Evidence::Itself(why) => (*why).to_owned(),
        Evidence::Reaches(reach) => {
            let Place { path, line, .. } = reach.at.doc.place(&reach.span);
            format!("it reaches `{}` at {}:{line}", reach.through, path.display())
        }
    };
    let place = judge.at.doc.place(&judge.heading());
    let (name, fields) = (judge.name.clone(), Field::bare(shown));
    let declaration = Declaration { name, place, fields, allowed };
    Listed { declaration, is_prompt: judge.is_prompt(), standing, why }
}

pub fn list(args: &ListArgs) -> Result<Outcome> {
    let (judges, files) = args.input.with_job(|job| find(job, args.input.show_skipped))?;
    output::print(&match args.format {
        Layout::Human => lines(&judges, files, "\n    "),
        Layout::Concise => lines(&judges, files, "; "),
        Layout::Json => {
            let judges: Vec<_> = judges.iter().map(Listed::to_json).collect();
            json_text(&json!({"judges": judges, "summary": {"files": files}}))
        }
    })?;
    Ok(Outcome::Passed)
}

fn lines(judges: &[Listed], files: usize, gap: &str) -> String {
    let prompts = judges.iter().filter(|judge| judge.is_prompt).count();
    let rows: String = judges.iter().map(|judge| judge.parts().join(gap) + "\n").collect();
    format!(
        "{rows}Found {} and {} in {}.\n",
        counted(judges.len() - prompts, "schema"),
        counted(prompts, "prompt"),
        counted(files, "file")
    )
}

impl Listed {
    fn kind(&self) -> &'static str {
        if self.is_prompt { "prompt" } else { "schema" }
    }

    fn parts(&self) -> [String; 3] {
        let Declaration { name, place: Place { path, line, .. }, fields, allowed } =
            &self.declaration;
        let (path, kind, standing) = (path.display(), self.kind(), self.standing);
        let allowed = if *allowed { " (allowed)" } else { "" };
        let heading = format!("{path}:{line}: {kind} `{name}` is {standing}{allowed}");
        [&heading, &order_of(fields), &self.why].map(|part| one_line(part).into_owned())
    }

    fn to_json(&self) -> Value {
        let Declaration { name, place, fields, allowed } = &self.declaration;
        json!({
            "name": name,
            "kind": self.kind(),
            "path": place.path.to_string_lossy(),
            "line": place.line,
            "fields": order_of(fields),
            "order": self.standing,
            "allowed": allowed,
            "why": self.why,
        })
    }
}
