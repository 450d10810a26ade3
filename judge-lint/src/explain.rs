//! `judge-lint explain`, and the rules page, both made of the rules' own documentation.

use anyhow::Result;

use crate::outcome::Outcome;
use crate::rule::{NAMES, Rule, Severity, known_rule};
use crate::{audit, check, output};

const PAGE_HEAD: &str = "\
# Rules

<!-- Made from the rule files by `judge-lint explain --all > docs/rules.md`. -->

`judge-lint explain RULE` prints one section of this page. The [config](config.md) changes a rule's severity, and `--pedantic`
turns on those that are off.
";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge-lint explain                  list the rules
  judge-lint explain verdict-first    what it finds, why that matters, and what to do")]
pub struct Args {
    /// A rule's name [default: list them all]
    rule: Option<String>,
    /// Explain every rule, as one Markdown page
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    output::print(&match &args.rule {
        Some(name) => section(known_rule(name).map_err(anyhow::Error::msg)?, "#"),
        None if args.all => page(),
        None => list(),
    })?;
    Ok(Outcome::Passed)
}

fn commands() -> [(&'static str, &'static [&'static Rule]); 2] {
    [("check", check::RULES), ("audit", audit::RULES)]
}

fn list() -> String {
    let width = NAMES.iter().map(|name| name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (command, rules) in commands() {
        text += &format!("judge-lint {command}\n");
        for Rule { name, default, summary, .. } in rules {
            text += &format!("  {name:width$}  {:7}  {summary}\n", default.name());
        }
        text.push('\n');
    }
    text + "`--pedantic` turns on those that are off. `judge-lint explain RULE` says more.\n"
}

fn section(name: &str, heading: &str) -> String {
    let mut text = format!("{heading} {name}\n");
    for (command, rules) in commands() {
        for Rule { default, summary, doc, .. } in rules.iter().filter(|rule| rule.name == name) {
            let default = match default {
                Severity::Off => "off unless `--pedantic`",
                severity => severity.name(),
            };
            text += &format!("\nIn `{command}` ({default}): {summary}.\n\n{}\n", doc.trim());
        }
    }
    text
}

fn page() -> String {
    let mut text =
        format!("{PAGE_HEAD}\n| Rule | Command | Default | Means |\n|---|---|---|---|\n");
    for (command, rules) in commands() {
        for Rule { name, default, summary, .. } in rules {
            let default = default.name();
            text += &format!("| [`{name}`](#{name}) | `{command}` | {default} | {summary} |\n");
        }
    }
    text.extend(NAMES.iter().map(|name| format!("\n{}", section(name, "##"))));
    text
}

#[test]
fn a_config_can_name_exactly_the_rules_that_exist() {
    let rules = commands().into_iter().flat_map(|(_, rules)| rules).map(|rule| rule.name);
    assert_eq!(rules.collect::<std::collections::BTreeSet<_>>(), NAMES.iter().copied().collect());
}
