//! Sends a judge through the async-openai client to a server on the loopback address, and shows
//! that its order reaches the wire. Sorted by name, `passed` would come first.

use std::error::Error;
use std::thread;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{
    ChatCompletionRequestUserMessage, CreateChatCompletionRequestArgs, ResponseFormat,
};
use judge_derive::{Judge, Provider};
use serde::Deserialize;
use serde_json::{Value, json};
use tiny_http::{Response, Server};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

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

/// Answers one call, and returns the body that it was sent.
fn serve_once(server: &Server) -> Result<String> {
    let mut request = server.recv()?;
    let body = std::io::read_to_string(request.as_reader())?;
    let content = r#"{"reasoning": "2 + 2 is 4.", "passed": true}"#;
    let completion = json!({
        "id": "1", "object": "chat.completion", "created": 0, "model": "my-judge",
        "choices": [{"index": 0, "message": {"role": "assistant", "content": content}}],
    });
    request.respond(Response::from_string(completion.to_string()))?;
    Ok(body)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let server = Server::http("127.0.0.1:0")?;
    let base = format!("http://{}/v1", server.server_addr());
    let serving = thread::spawn(move || serve_once(&server));

    let client = Client::with_config(OpenAIConfig::new().with_api_base(base).with_api_key("none"));
    let Review { reasoning, passed } = review(&client, "Is 2 + 2 = 4 right?").await?;
    println!("reply: {reasoning} Passed: {passed}");

    let body = serving.join().expect("the server does not panic")?;
    println!("sent: {body}");
    let sent: Value = serde_json::from_str(&body)?;
    let properties = sent["response_format"]["json_schema"]["schema"]["properties"].as_object();
    let order: Vec<_> = properties.ok_or("no schema was sent")?.keys().collect();
    assert_eq!(order, ["reasoning", "passed"]);
    Ok(())
}
