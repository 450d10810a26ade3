//! Tells from its path what a request asks for.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

/// A way to ask a model for a reply. Only these requests are recorded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Api {
    Chat,
    Completions,
    Responses,
    Messages,
    Gemini,
    OllamaChat,
    OllamaGenerate,
}

/// The first that fits counts.
const ENDINGS: &[(&str, Api)] = &[
    ("/chat/completions", Api::Chat),
    ("/completions", Api::Completions),
    ("/responses", Api::Responses),
    ("/messages", Api::Messages),
    // Claude on Vertex.
    (":rawPredict", Api::Messages),
    (":streamRawPredict", Api::Messages),
    (":generateContent", Api::Gemini),
    (":streamGenerateContent", Api::Gemini),
    ("/api/chat", Api::OllamaChat),
    ("/api/generate", Api::OllamaGenerate),
];

impl Api {
    pub fn of(path: &str) -> Option<Api> {
        // OpenAI's `/threads/ID/messages` only stores a message.
        let fits = |ending| path.ends_with(ending) && !path.contains("/threads/");
        ENDINGS.iter().find(|(ending, _)| fits(ending)).map(|&(_, api)| api)
    }
}

impl Provider {
    /// Whose API has this path; none where several have it, as a guess could send a key astray.
    pub fn of(path: &str) -> Option<Provider> {
        match Api::of(path) {
            Some(Api::Chat | Api::Completions | Api::Responses) => Some(Provider::OpenAi),
            Some(Api::Messages) => Some(Provider::Anthropic),
            Some(Api::Gemini) => Some(Provider::Gemini),
            _ if path.starts_with("/api/") => Some(Provider::Ollama),
            _ if path.contains("/messages/") => Some(Provider::Anthropic),
            _ if path.starts_with("/v1beta/") => Some(Provider::Gemini),
            _ if path.ends_with("/embeddings") => Some(Provider::OpenAi),
            _ => None,
        }
    }
}
