//! Takes one task through its stages.

use anyhow::Result;

use super::progress::Progress;
use super::{Job, Task};
use crate::endpoint::{Api, Client, Endpoint, Exchange};
use crate::reply::{Arena, Response, Usage, json};
use crate::trials::run_file::{Appender, Call, CallOutcome, Failure, Line};
use crate::trials::stage::Question;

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
        let question = task.job.question(&task.calls, self.endpoint)?;
        let request = question.request.to_string();
        let Some(exchange) = self.client.post(&request)? else { return Ok(None) };
        let (outcome, usage) = read(&exchange, &question);
        // The other APIs count thinking as output already.
        let thinking = usage.thinking_tokens.filter(|_| self.endpoint.api == Api::Gemini);
        let call = Call {
            of: task.job.key().clone(),
            stage: question.reader.stage.clone(),
            step,
            status: exchange.status(),
            attempts: exchange.attempts,
            latency_ms: exchange.latency.as_millis() as u64,
            input_tokens: usage.input_tokens,
            output_tokens: usage
                .output_tokens
                .into_iter()
                .chain(thinking)
                .reduce(u64::saturating_add),
            outcome,
        };
        let response = exchange.response.as_ref().ok().map(|(_, body)| body.as_str());
        let line =
            Line { call: Some(call), request: Some(request.as_str()), response, ..Line::default() };
        self.file.append(&line)?;
        Ok(line.call)
    }
}

fn read(exchange: &Exchange, question: &Question) -> (CallOutcome, Usage) {
    let arena = Arena::new();
    let mut response = match &exchange.response {
        Ok((200..300, body)) => json::parse(body, &arena).ok().and_then(Response::read),
        _ => None,
    };
    let failed = |kind, cause| CallOutcome::Failed { kind, cause };
    let outcome = match (exchange.refusal(), &mut response) {
        (Some(cause), _) => failed(Failure::Refused, cause),
        (None, None) => failed(Failure::Error, exchange.complaint()),
        _ if exchange.broke_its_schema() => {
            failed(Failure::Invalid, "the provider could not enforce the schema".into())
        }
        (None, Some(response)) => question.outcome(&response.take_outputs()),
    };
    (outcome, response.map(|response| response.usage).unwrap_or_default())
}
