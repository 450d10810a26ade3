//! Sends a judge through the async-openai client to a server on the loopback address, and shows
//! that its order reaches the wire. Sorted by name, `passed` would come first.

#[path = "../../loopback/mod.rs"]
mod loopback;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{
    ChatCompletionRequestUserMessage, CreateChatCompletionRequestArgs, ResponseFormat,
};
use judge_derive::{Judge, Provider};
use serde::Deserialize;
use serde_json::json;

use loopback::{Model, Result};

#[derive(Debug, Deserialize, Judge)]
struct Review {
    reasoning: String,
    passed: bool,
}

async fn review(client: &Client<OpenAIConfig>, prompt: &str) -> Result<Review> {
    let format = Review::request_format(Provider::OpenAi)["response_format"].take();
    let request = CreateChatCompletionRequestArgs::default()
        .model("my-judge")
        .messages([ChatCompletionRequestUserMessage::from(prompt).into()])
        .response_format(serde_json::from_value::<ResponseFormat>(format)?)
        .build()?;
    let response = client.chat().create(request).await?;
    let raw = response.choices.first().and_then(|choice| choice.message.content.as_deref());
    Ok(Review::parse(raw.ok_or("the model sent no text")?)?)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let content = r#"{"reasoning": "2 + 2 is 4.", "passed": true}"#;
    let model = Model::answering(json!({"role": "assistant", "content": content}))?;

    let config = OpenAIConfig::new().with_api_base(&model.base_url).with_api_key("none");
    let client = Client::with_config(config);
    let Review { reasoning, passed } = review(&client, "Is 2 + 2 = 4 right?").await?;
    println!("reply: {reasoning} Passed: {passed}");

    let order = model.order_sent_at("/response_format/json_schema/schema")?;
    assert_eq!(order, ["reasoning", "passed"]);
    Ok(())
}
