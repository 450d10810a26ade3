//! Sends a router through rig's extractor to a server on the loopback address, and shows that its
//! order reaches the wire. Sorted by name, `next_agent` would come first.

#[path = "../../loopback/mod.rs"]
mod loopback;

use judge_derive::JudgeOrder;
use rig_agent::extractor::ExtractorBuilder;
use rig_core::providers::openai::OpenAIConfig;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use uuid::Uuid;

use loopback::{Model, Result};

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "team", rename_all = "lowercase")]
enum Agent {
    Billing { invoice: String },
    Support,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema, JudgeOrder)]
struct Routed {
    reasoning: String,
    next_agent: Agent,
    ticket: Uuid,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments = json!({
        "reasoning": "It is about a charge.",
        "next_agent": {"team": "billing", "invoice": "A-7"},
        "ticket": Uuid::nil(),
    });
    let function = json!({"name": "submit", "arguments": arguments.to_string()});
    let call = json!({"id": "1", "type": "function", "function": function});
    let model = Model::answering(json!({"role": "assistant", "tool_calls": [call]}))?;

    let client = OpenAIConfig::new("none").with_base_url(&model.base_url).client();
    let extractor = ExtractorBuilder::<Routed>::new(client.chat("my-judge")).build();
    let routed = extractor.extract("I was charged twice for invoice A-7.").await?.output;
    println!("reply: {routed:?}");

    let order = model.order_sent_at("/tools/0/function/parameters")?;
    assert_eq!(order, ["reasoning", "next_agent", "ticket"]);
    Ok(())
}
