//! A running recorder, whose calls the test itself makes.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Map, Value, json};

use crate::support::{Project, Ran};
use crate::wire::{Message, Upstream, Wire};

/// Shows its environment, then waits to be told its exit code.
const SCRIPT: &str = "env; echo; read code; exit $code";

pub struct Session {
    child: Child,
    stdout: BufReader<ChildStdout>,
    pub variables: BTreeMap<String, String>,
}

/// `judge-lint`, with none of the developer's own keys or addresses.
pub fn isolated(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(args);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command
}

impl Session {
    pub fn offline(project: &Project) -> Self {
        Session::start(isolated(project, &["record", "--offline"]))
    }

    pub fn forwarding(project: &Project, upstream: &Upstream) -> Self {
        let mut command = isolated(project, &["record"]);
        command.env("OPENAI_BASE_URL", format!("{}/v1", upstream.url()));
        Session::start(command)
    }

    pub fn start(mut command: Command) -> Self {
        let mut session = Session::spawn(command.args(["--", "sh", "-c", SCRIPT]));
        while let Some((name, value)) = session.line().split_once('=') {
            session.variables.insert(name.into(), value.into());
        }
        session
    }

    pub fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Session { child, stdout, variables: BTreeMap::new() }
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    pub fn url(&self, variable: &str, path: &str) -> String {
        format!("{}{path}", self.variables[variable])
    }

    pub fn chat_url(&self) -> String {
        self.url("OPENAI_BASE_URL", "/chat/completions")
    }

    pub fn chat(&self, request: &Value) -> Message {
        Wire::post(&self.chat_url(), request).message()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Has the command exit with this code.
    pub fn exit(mut self, code: u8) -> Ran {
        writeln!(self.child.stdin.as_mut().unwrap(), "{code}").unwrap();
        self.wait()
    }

    pub fn wait(mut self) -> Ran {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.stdout.read_to_string(&mut stdout).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ran { code: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn recorded(project: &Project) -> Vec<Value> {
    project.read("calls.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub const GOOD: [&str; 2] = ["reasoning", "grade"];
pub const COLD: [&str; 2] = ["grade", "reasoning"];

pub fn judge_schema(keys: [&str; 2]) -> Value {
    let property = |key: &str| match key {
        "grade" => json!({"type": "string", "enum": ["pass", "fail"]}),
        _ => json!({"type": "string"}),
    };
    let properties: Map<_, _> = keys.into_iter().map(|key| (key.into(), property(key))).collect();
    json!({"type": "object", "properties": properties, "required": keys, "additionalProperties": false})
}

pub fn asking_for(schema: &Value) -> Value {
    json!({
        "model": "small",
        "messages": [{"role": "user", "content": "Is 2 + 2 = 4?"}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "Grade", "strict": true, "schema": schema}},
    })
}

pub fn judge_request(keys: [&str; 2]) -> Value {
    asking_for(&judge_schema(keys))
}

pub fn chat_response(content: &str) -> String {
    let message = json!({"role": "assistant", "content": content});
    let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
    json!({"object": "chat.completion", "model": "small", "choices": [choice]}).to_string()
}

pub fn judge_response(keys: [&str; 2]) -> String {
    let value = |key| if key == "grade" { "pass" } else { "The sum is right." };
    let members: Map<_, _> = keys.into_iter().map(|key| (key.into(), value(key).into())).collect();
    chat_response(&Value::from(members).to_string())
}

/// Makes one call through the recorder, which the upstream answers in the order asked for.
pub fn judge_once(session: &Session, upstream: &Upstream, keys: [&str; 2]) {
    let mut caller = Wire::post(&session.chat_url(), &judge_request(keys));
    upstream.answer(200, judge_response(keys));
    assert_eq!(caller.message().status(), 200);
}
