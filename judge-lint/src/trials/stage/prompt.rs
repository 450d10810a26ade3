//! A prompt template. It is rendered once, so an item's text is never read as a template.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use serde_json::Value;

use super::messages;
use crate::endpoint::Message;
use crate::reply::json::strings;
use crate::trials::{input, sha256};

const MAX_TEMPLATE: u64 = 1 << 20;
/// Template instructions for one prompt, so that a loop cannot run for ever.
const FUEL: u64 = 1_000_000;
const MAX_TAG: usize = 1000;
const MAX_BRANCHES: usize = 200;

pub struct Prompt {
    /// Holds a template for each message.
    engine: Environment<'static>,
    pub messages: Vec<Message>,
    /// The values that it asks for.
    pub names: BTreeSet<String>,
}

/// A prompt with its values filled in.
pub struct Filled {
    pub messages: Vec<Message>,
    /// The texts that were put into it, from which evidence may be quoted.
    pub sources: Vec<String>,
}

impl Prompt {
    pub fn read_source(path: &Path) -> Result<String> {
        input::read_text(path, MAX_TEMPLATE)
    }

    pub fn new(source: &str) -> Result<Self> {
        Prompt::of_messages(messages::read(source)?)
    }

    pub fn of_messages(messages: Vec<Message>) -> Result<Self> {
        let mut engine = Environment::new();
        engine.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        engine.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
        engine.set_fuel(Some(FUEL));
        engine.set_debug(false);
        let mut names = BTreeSet::new();
        for (place, Message { text, .. }) in messages.iter().enumerate() {
            check_depth(text)?;
            engine.add_template_owned(template_name(place), text.clone()).map_err(|error| {
                let (line, detail) =
                    (error.line().unwrap_or(1), error.detail().unwrap_or("bad syntax"));
                let message = if messages.len() > 1 {
                    format!("message {}, ", place + 1)
                } else {
                    String::new()
                };
                anyhow!(
                    "{message}line {line}: {detail}\nhelp: a prompt is a Jinja template: write \
                     {{{{ answer }}}} for a field, and JSON with single braces"
                )
            })?;
            names.extend(engine.get_template(&template_name(place))?.undeclared_variables(false));
        }
        names.retain(|name| engine.globals().all(|(global, _)| global != name));
        Ok(Prompt { engine, messages, names })
    }

    /// Stands for the prompt in a run file's settings.
    pub fn hash(&self) -> String {
        match self.messages.as_slice() {
            [Message { role: "user", text }] => sha256(text),
            all => {
                sha256(&Value::from_iter(all.iter().flat_map(|it| [it.role, &it.text])).to_string())
            }
        }
    }

    pub fn must_name(&self, names: &[&str]) -> Result<()> {
        let absent = names.iter().find(|&&name| !self.names.contains(name));
        absent.map_or(Ok(()), |name| bail!("it must hold {{{{ {name} }}}}"))
    }

    pub fn may_name_only(&self, names: &[&str]) -> Result<()> {
        let other = self.names.iter().find(|name| !names.contains(&name.as_str()));
        other.map_or(Ok(()), |name| {
            bail!("it names `{name}`, but this call sees only `{}`", names.join("` and `"))
        })
    }

    pub fn render<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> Result<Filled> {
        let values = self.names.iter().filter_map(|name| Some((name.as_str(), value_of(name)?)));
        let values: std::collections::BTreeMap<_, _> = values.collect();
        let fill = |(place, message): (usize, &Message)| {
            let text = self.engine.get_template(&template_name(place))?.render(Serde(&values))?;
            Ok(Message { role: message.role, text })
        };
        let filled: Result<_, minijinja::Error> =
            self.messages.iter().enumerate().map(fill).collect();
        let messages = filled.or_else(|error| {
            let lacking =
                self.names.iter().map(String::as_str).filter(|name| !values.contains_key(name));
            let lacking = lacking.collect::<Vec<_>>().join("`, `");
            let is_lack = error.kind() == ErrorKind::UndefinedError && !lacking.is_empty();
            ensure!(!is_lack, "the prompt names `{lacking}`, which this item lacks");
            bail!("the prompt cannot be filled in: {error}")
        })?;
        let sources = values.into_values().flat_map(strings).map(str::to_owned).collect();
        Ok(Filled { messages, sources })
    }
}

/// What the engine's errors call a message. With no extension, nothing is escaped.
fn template_name(place: usize) -> String {
    if place == 0 { "prompt".into() } else { format!("message {}", place + 1) }
}

/// The engine's parser recurses without a limit on a chain of operators, or of `elif`.
fn check_depth(source: &str) -> Result<()> {
    let mut branches = 0;
    for (open, close) in [("{{", "}}"), ("{%", "%}")] {
        for (_, tag) in source.split(close).filter_map(|text| text.split_once(open)) {
            ensure!(
                tag.len() <= MAX_TAG,
                "a `{open} {close}` is not closed within {MAX_TAG} bytes"
            );
            branches += usize::from(tag.contains("elif"));
        }
    }
    ensure!(branches <= MAX_BRANCHES, "more than {MAX_BRANCHES} `elif` branches");
    Ok(())
}
