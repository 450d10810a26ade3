//! `judge-lint list`, and the same judges for `audit --source`.

use std::path::Path;

use anyhow::Result;
use judge_order::{Field, Shape};
use serde_json::{Value, json};

use super::input::{Input, show_skipped};
use super::job::Job;
use super::judges::{Evidence, Judge, Unchecked};
use super::rules::{Allows, order_of, verdict_first};
use crate::config::{Config, Configs};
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
    /// Fits it alone.
    pub name: String,
    /// The name in its own file, which other judges may share.
    pub short_name: String,
    /// What a request may call it: its own name, and the names and titles written around it.
    pub sent_names: Vec<String>,
    pub is_prompt: bool,
    pub place: Place,
    pub fields: Vec<Field>,
    /// It gives the verdict first on purpose.
    pub allowed: bool,
}

struct Listed {
    declaration: Declaration,
    /// `verdict-first`, `reasoning-first` or `no-reasoning`.
    order: &'static str,
    why: String,
}

struct Listing {
    judges: Vec<Listed>,
    unchecked: Vec<Unchecked>,
    files: usize,
}

/// The schemas under a folder, then its prompts.
pub fn declarations(folder: &Path, config: &Config) -> Result<Vec<Declaration>> {
    let paths = &[folder.to_owned()];
    let job = Job::open(paths, &[], Configs::new(&config.flags, None, paths)?, false)?;
    let mut found: Vec<_> = find(&job).judges.into_iter().map(|it| it.declaration).collect();
    found.sort_by_key(|declaration| declaration.is_prompt);
    Ok(found)
}

fn find(job: &Job) -> Listing {
    job.with_found(|project, found| {
        let mut allows = Allows::default();
        let checked = found.judges.iter().filter(|judge| judge.at.doc.file.is_checked());
        let judges =
            checked.map(|it| describe(it, allows.cover(verdict_first::RULE.name, it.at, it)));
        Listing {
            judges: judges.collect(),
            unchecked: found.unchecked.clone(),
            files: project.checked_count(),
        }
    })
}

fn describe(judge: &Judge, allowed: bool) -> Listed {
    let shape = |template| Shape::new(template, &judge.at.doc.config().vocabulary);
    let mut templates = judge.templates.iter().map(|template| &template.fields[..]);
    let shown = templates
        .clone()
        .find(|fields| shape(fields).is_cold())
        .or(templates.next())
        .unwrap_or_default();
    let order = match shape(shown) {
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
    let around = [judge.at].into_iter().chain(judge.reaches.iter().map(|reach| reach.at));
    let titles = around.flat_map(|at| at.ancestors().take(2)).flat_map(|outer| {
        ["name", "title", "schemaName"].map(|key| outer.at(outer.entry(key)?.value).text())
    });
    let declaration = Declaration {
        name: judge.own_name.clone(),
        short_name: judge.name.clone(),
        sent_names: titles.flatten().chain([&*judge.name]).map(str::to_owned).collect(),
        is_prompt: judge.is_prompt(),
        place: judge.at.doc.place(&judge.heading()),
        fields: Field::bare(shown),
        allowed,
    };
    Listed { declaration, order, why }
}

pub fn list(args: &ListArgs) -> Result<Outcome> {
    let job = args.input.open()?;
    let listing = find(&job);
    if args.input.show_skipped {
        show_skipped(&job.project.skipped(), &job.paths);
    }
    job.abandon();
    output::print(&match args.format {
        Layout::Human => listing.lines("\n    "),
        Layout::Concise => listing.lines("; "),
        Layout::Json => json_text(&json!({
            "judges": listing.judges.iter().map(Listed::to_json).collect::<Value>(),
            "unchecked": listing.unchecked.iter().map(Unchecked::to_json).collect::<Value>(),
            "summary": {"files": listing.files},
        })),
    })?;
    Ok(Outcome::Passed)
}

impl Listing {
    fn lines(&self, gap: &str) -> String {
        let Listing { judges, unchecked, files } = self;
        let open = unchecked.iter().map(|Unchecked { place, why }| {
            let heading = format!("{}:{}: unchecked", place.path.display(), place.line);
            [one_line(&heading), one_line(why)].join(gap)
        });
        let rows = judges.iter().map(|judge| judge.parts().join(gap)).chain(open);
        let prompts = judges.iter().filter(|judge| judge.declaration.is_prompt).count();
        format!(
            "{}Found {} and {} in {}{}.\n",
            rows.map(|row| row + "\n").collect::<String>(),
            counted(judges.len() - prompts, "schema"),
            counted(prompts, "prompt"),
            counted(*files, "file"),
            if unchecked.is_empty() {
                String::new()
            } else {
                format!(", with {} unchecked", unchecked.len())
            }
        )
    }
}

impl Listed {
    fn kind(&self) -> &'static str {
        if self.declaration.is_prompt { "prompt" } else { "schema" }
    }

    fn parts(&self) -> [String; 3] {
        let Declaration { name, place: Place { path, line, .. }, fields, allowed, .. } =
            &self.declaration;
        let (path, kind, order) = (path.display(), self.kind(), self.order);
        let allowed = if *allowed { " (allowed)" } else { "" };
        let heading = format!("{path}:{line}: {kind} `{name}` is {order}{allowed}");
        [&heading, &order_of(fields), &self.why].map(|part| one_line(part).into_owned())
    }

    fn to_json(&self) -> Value {
        let Declaration { name, place, fields, allowed, .. } = &self.declaration;
        json!({
            "name": name,
            "kind": self.kind(),
            "path": place.path.to_string_lossy(),
            "line": place.line,
            "fields": order_of(fields),
            "order": self.order,
            "allowed": allowed,
            "why": self.why,
        })
    }
}
