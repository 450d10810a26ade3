//! The variables that the command would have had, and those that it gets.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::location;

const DUMMY_KEY: &str = "judge-lint-offline";
/// Clients refuse to start without these.
const KEYS: &[&str] = &["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"];
/// Adding one of these could change which provider or method a program picks.
const OTHER_KEYS: &[&str] = &[
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "OLLAMA_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_AD_TOKEN",
    "AZURE_API_KEY",
];
const PROXIES: &[&str] = &["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
const DOTENV_FILES: &[&str] = &[".env", ".env.local", ".env.test", ".env.development"];

#[derive(Default)]
pub struct Environment {
    pub exported: BTreeMap<String, String>,
    /// What the command may load for itself, and from which file. Loaders let an exported value win.
    pub in_dotenv: BTreeMap<String, (String, PathBuf)>,
}

impl Environment {
    pub fn of_process() -> Self {
        let texts = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut environment = Environment { exported: texts.collect(), ..Default::default() };
        for folder in location::absolute(".".as_ref()).ancestors() {
            DOTENV_FILES.iter().for_each(|name| environment.read_dotenv(&folder.join(name)));
            if folder.join(".git").exists() {
                break;
            }
        }
        environment
    }

    fn read_dotenv(&mut self, path: &Path) {
        // Some secret stores serve the file as a pipe, which only the command may read.
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default();
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        for (name, value) in text.lines().filter_map(|line| line.split_once('=')) {
            let name = name.trim().trim_start_matches("export ").trim();
            let value =
                value.split('#').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            if !value.is_empty() {
                self.in_dotenv.entry(name.into()).or_insert((value.into(), path.into()));
            }
        }
    }

    /// The exported value, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.exported.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn get_or_dotenv(&self, name: &str) -> Option<&str> {
        self.get(name).or(self.in_dotenv.get(name).map(|(value, _)| &**value))
    }

    pub fn is_in_use(&self, name: &str) -> bool {
        self.get_or_dotenv(name).is_some()
    }

    /// All that the command's environment gains.
    pub fn for_command(
        &self,
        mut variables: Vec<(&'static str, String)>,
        is_offline: bool,
    ) -> Vec<(&'static str, String)> {
        if is_offline {
            let keys = KEYS.iter().chain(OTHER_KEYS.iter().filter(|name| self.is_in_use(name)));
            variables.extend(keys.map(|&name| (name, DUMMY_KEY.into())));
        }
        // A company's proxy cannot reach the recorder.
        if PROXIES.iter().any(|name| self.is_in_use(name)) {
            for (name, twin) in [("NO_PROXY", "no_proxy"), ("no_proxy", "NO_PROXY")] {
                match self.get(name).or(self.get(twin)) {
                    Some("*") => {}
                    Some(hosts) => variables.push((name, format!("{hosts},127.0.0.1"))),
                    None => variables.push((name, "127.0.0.1".into())),
                }
            }
        }
        variables
    }
}
