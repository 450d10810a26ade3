//! A stand-in for a model on the loopback address, which the examples with real clients share.

use std::error::Error;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tiny_http::{Response, Server};

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

pub struct Model {
    pub base_url: String,
    serving: JoinHandle<Result<String>>,
}

impl Model {
    /// Answers one chat completion with `message`.
    pub fn answering(message: Value) -> Result<Self> {
        let server = Server::http("127.0.0.1:0")?;
        let base_url = format!("http://{}/v1", server.server_addr());
        let serving = thread::spawn(move || {
            let mut request = server.recv()?;
            let body = std::io::read_to_string(request.as_reader())?;
            let completion = json!({
                "id": "1", "object": "chat.completion", "created": 0, "model": "my-judge",
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            });
            request.respond(Response::from_string(completion.to_string()))?;
            Ok(body)
        });
        Ok(Model { base_url, serving })
    }

    /// Prints the request, and gives the properties of the schema at `pointer` in their sent order.
    pub fn order_sent_at(self, pointer: &str) -> Result<Vec<String>> {
        let body = self.serving.join().expect("the server does not panic")?;
        println!("sent: {body}");
        let sent: Value = serde_json::from_str(&body)?;
        let properties = sent.pointer(pointer).and_then(|schema| schema["properties"].as_object());
        Ok(properties.ok_or("no schema was sent")?.keys().cloned().collect())
    }
}
