//! The families of clients, each with base-URL variables of its own.

use crate::endpoint::{Api, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

impl Provider {
    /// Whose API has this path; none where several have it, as a guess could send a key astray.
    pub fn of(path: &str) -> Option<Provider> {
        Some(match Route::of_path(path).map(Route::api) {
            _ if path.starts_with("/api/") => Provider::Ollama,
            Some(Api::Openai) => Provider::OpenAi,
            Some(Api::Anthropic) => Provider::Anthropic,
            Some(Api::Gemini) => Provider::Gemini,
            None if path.starts_with("/v1/messages/") => Provider::Anthropic,
            None if path.starts_with("/v1beta/") => Provider::Gemini,
            None if path.ends_with("/embeddings") => Provider::OpenAi,
            None => return None,
        })
    }
}
