//! `--dry-run`: what would be sent, and roughly what it would cost.

use anyhow::Result;
use serde_json::{Value, json};
use similar::Algorithm;
use similar::udiff::unified_diff;

use super::{Job, Task};
use crate::endpoint::Endpoint;
use crate::output::{counted, printable};

/// About right for English text and JSON.
const BYTES_PER_TOKEN: usize = 4;

pub struct DryRun<'a> {
    calls: usize,
    jobs: usize,
    url: String,
    first_request: Option<Value>,
    /// For each other arm, how its request for the first item differs from the first arm's.
    differences: Vec<(&'a str, String)>,
    input_tokens: usize,
    /// Known only from recorded replies.
    output_tokens: Option<usize>,
}

impl<'a> DryRun<'a> {
    pub fn new<J: Job>(tasks: &[Task<'a, J>], endpoint: &Endpoint) -> Result<Self> {
        let request =
            |task: &Task<J>| task.job.question(&task.calls, endpoint).map(|it| it.request);
        let mut bytes = 0;
        for task in tasks {
            // A later step's prompt is not written yet, so it counts as long as the next one.
            bytes += request(task)?.to_string().len() * task.calls_left();
        }
        let replies: Vec<_> = tasks.iter().filter_map(|task| task.job.reply_bytes()).collect();
        let mean_reply = replies.iter().sum::<usize>().checked_div(replies.len());

        let mut differences = Vec::new();
        if let Some((first, rest)) = tasks.split_first() {
            let key = first.job.key();
            let is_rival = |task: &&Task<J>| {
                let own = task.job.key();
                (&own.id, own.order, own.repeat) == (&key.id, key.order, key.repeat)
                    && task.job.group() != first.job.group()
                    && (task.job.steps(), first.job.steps()) == (1, 1)
            };
            let baseline = request(first)?;
            for rival in rest.iter().filter(is_rival) {
                let names = [first.job.group(), rival.job.group()];
                differences.push((names[1], difference(names, [&baseline, &request(rival)?])));
            }
        }
        Ok(DryRun {
            calls: tasks.iter().map(Task::calls_left).sum(),
            jobs: tasks.len(),
            url: endpoint.shown_url(),
            first_request: tasks.first().map(request).transpose()?,
            differences,
            input_tokens: bytes.div_ceil(BYTES_PER_TOKEN),
            output_tokens: mean_reply.map(|bytes| (bytes * tasks.len()).div_ceil(BYTES_PER_TOKEN)),
        })
    }

    pub fn json(&self) -> Value {
        json!({
            "calls": self.calls,
            "url": self.url,
            "request": self.first_request,
            "differences": Value::from_iter(self.differences.iter().cloned()),
            "estimated_input_tokens": self.input_tokens,
            "estimated_output_tokens": self.output_tokens,
        })
    }

    pub fn text(&self, noun: &str) -> String {
        let Some(request) = &self.first_request else {
            return "0 calls: nothing is left to do.\n".into();
        };
        let (calls, jobs) = (counted(self.calls, "call"), counted(self.jobs, noun));
        let mut text = format!("{calls} for {jobs}. The first:\nPOST {}\n{request:#}\n", self.url);
        for (arm, difference) in &self.differences {
            text += &match difference.as_str() {
                "" => format!("\n{arm} sends the same.\n"),
                _ => format!("\n{difference}"),
            };
        }
        let output = match self.output_tokens {
            Some(tokens) => format!("and, going by the recorded replies, {tokens} output tokens"),
            None => "plus the replies".into(),
        };
        text += &format!(
            "\nNothing was sent. The {calls} would take about {} input tokens, {output}.\n",
            self.input_tokens
        );
        printable(&text).into_owned()
    }
}

/// A unified diff in which each line of a prompt is a line.
fn difference(names: [&str; 2], requests: [&Value; 2]) -> String {
    let [old, new] = requests.map(|request| format!("{request:#}\n").replace("\\n", "\\n\n"));
    unified_diff(Algorithm::Myers, &old, &new, 1, Some(names.into()))
}
