//! A judge on a loopback port that speaks all three APIs, and the commands that call it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::support::{Project, Ran, repository};

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub text: String,
    pub body: Value,
}

pub struct Answer {
    pub status: u16,
    pub headers: &'static str,
    pub body: String,
}

pub fn status(status: u16, headers: &'static str, message: &str) -> Answer {
    Answer { status, headers, body: json!({"error": {"message": message}}).to_string() }
}

impl Request {
    fn at(&self, places: &[&str]) -> &Value {
        places.iter().find_map(|place| self.body.pointer(place)).unwrap()
    }

    pub fn prompt(&self) -> &str {
        self.at(&["/messages/0/content", "/contents/0/parts/0/text"]).as_str().unwrap()
    }

    pub fn schema(&self) -> &Value {
        self.at(&[
            "/response_format/json_schema/schema",
            "/output_config/format/schema",
            "/generationConfig/responseJsonSchema",
        ])
    }

    pub fn keys(&self) -> Vec<&str> {
        keys(self.schema())
    }

    /// A reply that obeys the schema, with the first value of each enum.
    pub fn filled(&self) -> Value {
        fill(self.schema(), self.schema())
    }

    pub fn obey(&self) -> Answer {
        self.with(&json!({}))
    }

    /// Obeys, with these values for whichever of their keys the schema has.
    pub fn with(&self, values: &Value) -> Answer {
        let mut reply = self.filled();
        for (key, value) in reply.as_object_mut().unwrap() {
            *value = values.get(key).unwrap_or(value).clone();
        }
        self.say(&reply.to_string())
    }

    pub fn say(&self, text: &str) -> Answer {
        self.end(text, ["stop", "end_turn", "STOP"])
    }

    pub fn cut_off(&self) -> Answer {
        self.end(r#"{"verdict": "pass", "reas"#, ["length", "max_tokens", "MAX_TOKENS"])
    }

    pub fn refuse(&self) -> Answer {
        self.end("", ["content_filter", "refusal", "SAFETY"])
    }

    fn end(&self, text: &str, [openai, anthropic, gemini]: [&str; 3]) -> Answer {
        let id = format!("call-{}", self.number);
        let body = if self.head.contains("generatecontent") {
            json!({"responseId": id, "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": gemini}],
                "usageMetadata": {"promptTokenCount": 30, "candidatesTokenCount": 6, "thoughtsTokenCount": 4}})
        } else if self.head.contains("/messages") {
            json!({"id": id, "type": "message", "role": "assistant", "content": [{"type": "text", "text": text}],
                "stop_reason": anthropic, "usage": {"input_tokens": 30, "output_tokens": 10}})
        } else {
            json!({"id": id, "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": openai}],
                "usage": {"prompt_tokens": 30, "completion_tokens": 10}})
        };
        Answer { status: 200, headers: "", body: format!("{body:#}") }
    }
}

pub fn keys(schema: &Value) -> Vec<&str> {
    schema["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

fn fill(schema: &Value, root: &Value) -> Value {
    if let Some(reference) = schema["$ref"].as_str() {
        return fill(root.pointer(&reference[1..]).unwrap(), root);
    }
    match schema["type"].as_str().unwrap() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        "object" => keys(schema)
            .into_iter()
            .map(|key| (key, fill(&schema["properties"][key], root)))
            .collect(),
        "array" => json!([fill(&schema["items"], root)]),
        "string" => json!("Because."),
        "boolean" => json!(false),
        _ => json!(1),
    }
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn new(answer: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        Mock::listening("http", |stream| stream, answer)
    }

    /// An obedient judge whose certificate `fixtures/tls/ca.pem` signed.
    pub fn over_tls() -> Self {
        let file = |name| std::fs::read(repository().join("fixtures/tls").join(name)).unwrap();
        let (chain, key) =
            (vec![file("server.der").into()], file("server-key.der").try_into().unwrap());
        let config = Arc::new(
            ServerConfig::builder_with_provider(
                rustls::crypto::aws_lc_rs::default_provider().into(),
            )
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .unwrap(),
        );
        let secure =
            move |stream| StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
        Mock::listening("https", secure, Request::obey)
    }

    fn listening<S: Read + Write + Send + 'static>(
        scheme: &str,
        open: impl Fn(TcpStream) -> S + Send + 'static,
        answer: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock {
            url: format!("{scheme}://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (requests, answer) = (mock.requests.clone(), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(open) {
                let (requests, answer) = (requests.clone(), answer.clone());
                thread::spawn(move || while serve(&mut stream, &requests, &*answer).is_some() {});
            }
        });
        mock
    }

    pub fn obedient() -> Self {
        Mock::new(Request::obey)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// `run` on the fixtures' judge. A flag in `words` replaces the usual one.
    pub fn command(&self, project: &Project, words: &str) -> Command {
        let mut args: Vec<_> = ["run"].into_iter().chain(words.split_whitespace()).collect();
        let own =
            [["--items", "items.jsonl"], ["--prompt", "prompt.txt"], ["--schema", "schema.json"]];
        let always = [
            ["--api", "openai"],
            ["--model", "m"],
            ["--out", "run.jsonl"],
            ["--base-url", &self.url],
        ];
        for flag in own.into_iter().filter(|_| !words.contains("pairs.")).chain(always) {
            if !args.contains(&flag[0]) {
                args.extend(flag);
            }
        }
        command(project, &args)
    }

    pub fn run(&self, project: &Project, words: &str) -> Ran {
        self.masked(Ran::of(&mut self.command(project, words)))
    }

    pub fn masked(&self, ran: Ran) -> Ran {
        Ran {
            stdout: ran.stdout.replace(&self.url, "MOCK"),
            stderr: ran.stderr.replace(&self.url, "MOCK"),
            ..ran
        }
    }
}

/// Keeps the developer's own keys out of the tests.
pub fn command(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(args);
    command
        .env_remove("OPENAI_API_KEY")
        .env_remove("ANTHROPIC_API_KEY")
        .env_remove("OPENAI_BASE_URL")
        .env_remove("ANTHROPIC_BASE_URL")
        .env_remove("GOOGLE_GEMINI_BASE_URL")
        .env_remove("GOOGLE_API_KEY")
        .env_remove("GEMINI_API_KEY");
    command
}

fn serve(
    stream: &mut (impl Read + Write),
    requests: &Mutex<Vec<Request>>,
    answer: &dyn Fn(&Request) -> Answer,
) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(&mut *stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length =
        head.lines().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?;
    let mut text = String::new();
    reader.take(length).read_to_string(&mut text).ok()?;
    let request = {
        let mut requests = requests.lock().unwrap();
        let request =
            Request { number: requests.len(), head, body: serde_json::from_str(&text).ok()?, text };
        requests.push(request.clone());
        request
    };
    let Answer { status, headers, body } = answer(&request);
    let response =
        format!("HTTP/1.1 {status} Mock\r\n{headers}content-length: {}\r\n\r\n{body}", body.len());
    stream.write_all(response.as_bytes()).ok()
}

pub fn project() -> Project {
    Project::fixture("trials")
}

/// Single items whose answers are `answer 0.`, `answer 1.` and so on.
pub fn numbered_items(project: &Project, count: usize) {
    let item = |id| {
        format!(
            "{}\n",
            json!({"id": id, "passage": "p", "answer": format!("answer {id}."), "label": "pass"})
        )
    };
    project.write("items.jsonl", (0..count).map(item).collect::<String>());
}

pub fn judge_lint(project: &Project, words: &str) -> Ran {
    Ran::of(&mut command(project, &words.split_whitespace().collect::<Vec<_>>()))
}

pub fn report(project: &Project, words: &str) -> Value {
    judge_lint(project, &format!("report --format json {words}")).json()
}

pub fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
