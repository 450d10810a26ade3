//! What a program may need on the way to its judge: embeddings, token counts and lists of models.

use data_encoding::BASE64;
use serde_json::{Value, json};

use super::{items, model};

/// Each provider's commonest size, which a vector store may insist on.
const OPENAI_DIMENSIONS: u64 = 1536;
const GEMINI_DIMENSIONS: u64 = 3072;
const OLLAMA_DIMENSIONS: u64 = 768;
const MAX_DIMENSIONS: u64 = 8192;

pub fn reply(path: &str, request: &Value) -> Option<Value> {
    let ollama = || vector(&request["dimensions"], OLLAMA_DIMENSIONS);
    let gemini = |request: &Value| json!({"values": vector(&request["outputDimensionality"], GEMINI_DIMENSIONS)});
    Some(match path.rsplit(['/', ':']).next()? {
        "embeddings" if path.ends_with("/api/embeddings") => json!({"embedding": ollama()}),
        "embeddings" => openai_embeddings(request),
        "embed" => json!({"model": model(request), "embeddings": vec![ollama(); inputs(request)]}),
        "embedContent" => json!({"embedding": gemini(request)}),
        "batchEmbedContents" => {
            json!({"embeddings": items(&request["requests"]).map(gemini).collect::<Value>()})
        }
        "count_tokens" | "input_tokens" => json!({"input_tokens": 1}),
        "countTokens" => json!({"totalTokens": 1}),
        "models" | "tags" => json!({"object": "list", "data": [], "models": [], "has_more": false}),
        _ => return None,
    })
}

fn openai_embeddings(request: &Value) -> Value {
    let vector = vector(&request["dimensions"], OPENAI_DIMENSIONS);
    let embedding: Value = if request["encoding_format"] == "base64" {
        let bytes: Vec<_> = vector.iter().flat_map(|number| number.to_le_bytes()).collect();
        BASE64.encode(&bytes).into()
    } else {
        vector.into()
    };
    let data = (0..inputs(request))
        .map(|index| json!({"object": "embedding", "index": index, "embedding": embedding}));
    json!({
        "object": "list", "model": model(request), "data": data.collect::<Value>(),
        "usage": {"prompt_tokens": 0, "total_tokens": 0},
    })
}

/// A list of numbers is one text, as tokens.
fn inputs(request: &Value) -> usize {
    items(&request["input"]).filter(|input| !input.is_number()).count().max(1)
}

/// Of length 1, so that cosines are defined.
fn vector(asked: &Value, default: u64) -> Vec<f32> {
    let dimensions = asked.as_u64().unwrap_or(default).clamp(1, MAX_DIMENSIONS);
    (0..dimensions).map(|index| f32::from(index == 0)).collect()
}
