//! Takes one task through its stages.

use anyhow::Result;

use super::progress::Progress;
use super::{Job, Task};
use crate::endpoint::{Api, Client, Endpoint, Exchange};
use crate::reply::{Arena, Response, Usage, json};
use crate::trials::run_file::{Appender, Call, Failure, Line, Outcome};
use crate::trials::stage::{Question, Stage};

pub struct Caller<'a> {
    pub endpoint: &'a Endpoint<'a>,
    pub client: Client,
    pub file: Appender,
    pub progress: Progress,
}

impl Caller<'_> {
    /// Leaves calls to be made only if the client was stopped.
    pub fn finish<J: Job>(&self, task: &mut Task<J>) -> Result<()> {
        while task.calls_left() > 0 {
            let Some(call) = self.call(task)? else { return Ok(()) };
            task.calls.push(call);
            self.progress.called(task);
        }
        Ok(())
    }

    fn call<J: Job>(&self, task: &Task<J>) -> Result<Option<Call>> {
        let step = task.calls.len();
        let (stage, question) = (task.job.stage(step), task.job.question(&task.calls)?);
        let request = self.endpoint.request(&question.text, &stage.schema).to_string();
        let Some(exchange) = self.client.post(&request)? else { return Ok(None) };
        let (outcome, usage) = read(&exchange, stage, &question).unwrap_or_else(|| {
            (
                Outcome::Failed { kind: Failure::Error, cause: exchange.complaint() },
                Usage::default(),
            )
        });
        // The other APIs count thinking as output already.
        let thinking = usage.thinking_tokens.filter(|_| self.endpoint.api == Api::Gemini);
        let call = Call {
            of: task.job.key().clone(),
            stage: stage.name.clone(),
            step,
            status: exchange.status(),
            attempts: exchange.attempts,
            latency_ms: exchange.latency.as_millis() as u64,
            input_tokens: usage.input_tokens,
            output_tokens: usage
                .output_tokens
                .map(|tokens| tokens.saturating_add(thinking.unwrap_or(0))),
            outcome,
        };
        let response = exchange.response.as_ref().ok().map(|(_, body)| body.as_str());
        let line =
            Line { call: Some(call), request: Some(request.as_str()), response, ..Line::default() };
        self.file.append(&line)?;
        Ok(line.call)
    }
}

/// `None` if the response holds nothing from a model.
fn read(exchange: &Exchange, stage: &Stage, question: &Question) -> Option<(Outcome, Usage)> {
    let Ok((200..300, body)) = &exchange.response else { return None };
    let arena = Arena::new();
    let mut response = Response::read(json::parse(body, &arena).ok()?)?;
    let outcome = match response.take_outputs().last() {
        Some(output) => stage.outcome(output, question),
        None => Outcome::Failed { kind: Failure::Invalid, cause: "the reply is empty".into() },
    };
    Some((outcome, response.usage))
}
