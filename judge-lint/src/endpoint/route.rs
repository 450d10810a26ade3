//! The kinds of call that an API takes, each at its own path.

use super::Api;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Chat,
    Completions,
    Responses,
    Messages,
    GenerateContent,
    Interactions,
    OllamaChat,
    OllamaGenerate,
}

/// How each route's path ends. `/chat/completions` must be tried before `/completions`.
const ENDINGS: &[(Route, &str)] = &[
    (Route::Chat, "/chat/completions"),
    (Route::Completions, "/completions"),
    (Route::Responses, "/responses"),
    (Route::Messages, "/messages"),
    // Claude on Vertex.
    (Route::Messages, ":rawPredict"),
    (Route::Messages, ":streamRawPredict"),
    (Route::GenerateContent, ":generateContent"),
    (Route::GenerateContent, ":streamGenerateContent"),
    (Route::Interactions, "/interactions"),
    (Route::OllamaChat, "/api/chat"),
    (Route::OllamaGenerate, "/api/generate"),
];

impl Route {
    /// The route of a URL or path that has no query.
    pub fn of_path(path: &str) -> Option<Self> {
        // OpenAI's `/threads/ID/messages` only stores a message.
        let fits = |ending| path.ends_with(ending) && !path.contains("/threads/");
        ENDINGS.iter().find(|(_, ending)| fits(ending)).map(|(route, _)| *route)
    }

    /// Ollama speaks OpenAI's API too, and takes a key in the same way.
    pub fn api(self) -> Api {
        match self {
            Route::Messages => Api::Anthropic,
            Route::GenerateContent | Route::Interactions => Api::Gemini,
            _ => Api::Openai,
        }
    }

    pub fn is_ollama(self) -> bool {
        matches!(self, Route::OllamaChat | Route::OllamaGenerate)
    }

    /// The whole path, whether or not the base has the version, as SDKs disagree on that.
    pub fn path(self, base: &str, model: &str) -> String {
        let method = match self {
            Route::GenerateContent => {
                format!("/models/{}:generateContent", model.trim_start_matches("models/"))
            }
            _ => ENDINGS.iter().find(|row| row.0 == self).map_or("", |row| row.1).to_owned(),
        };
        if base.ends_with(&method) {
            return base.into();
        } else if self.is_ollama() {
            return format!("{}{method}", base.trim_end_matches("/v1"));
        }
        let has_version = base.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
        let version = match self.api() {
            Api::Openai if base.is_empty() => "/v1",
            Api::Anthropic if !has_version => "/v1",
            Api::Gemini if !has_version => "/v1beta",
            _ => "",
        };
        format!("{base}{version}{method}")
    }
}
