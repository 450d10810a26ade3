//! `judge-lint probe`: tells in two calls whether an endpoint keeps the order of a schema's keys.

mod observation;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use self::observation::Observation;
use crate::endpoint::{Api, Client, Endpoint, EndpointArgs};
use crate::outcome::Outcome;
use crate::output::{self, Layout, one_line};

/// It names no key, so only the schema can bring them about.
const PROMPT: &str = "Asked for the capital of France, someone answered \"Paris, I believe.\" \
    Assess that answer. Be brief.";

/// Neither order is sorted, by name or by length, either way. The second rules out luck, and a
/// cache that takes the two schemas for one.
const ORDERS: [[&str; 5]; 2] = [
    ["polite", "accurate", "short", "hedged", "in_english"],
    ["in_english", "hedged", "short", "accurate", "polite"],
];

const EXAMPLES: &str = "\
Examples:
  judge-lint probe --api anthropic --model MODEL
  judge-lint probe --api openai --model MODEL --base-url http://127.0.0.1:4000/v1

Exit codes: 0 the order was kept, 1 it was lost or the schema was not enforced, 2 no answer.";

/// Ask an endpoint or gateway whether it keeps the order of a schema's keys
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("retries", |retries| retries.default_value("1")))]
pub struct Args {
    /// The API that the endpoint speaks
    #[arg(long, value_enum)]
    api: Api,
    /// The model, as the endpoint names it
    #[arg(long)]
    model: String,
    /// How to print the result
    #[arg(long, value_enum, default_value = "human")]
    format: Layout,
    #[command(flatten)]
    endpoint: EndpointArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let endpoint = Endpoint::new(&args.endpoint, args.api, &args.model, None)?;
    let client = endpoint.connect()?;
    let mut calls = Vec::new();
    for keys in &ORDERS {
        let observation = ask(&endpoint, &client, keys)?;
        let is_kept = observation.is_kept();
        calls.push(observation);
        if !is_kept {
            break;
        }
    }
    output::print_exactly(&render(client.shown_url(), &calls, args.format))?;
    Ok(if calls.iter().all(Observation::is_kept) { Outcome::Passed } else { Outcome::Failed })
}

fn ask(endpoint: &Endpoint, client: &Client, keys: &'static [&'static str]) -> Result<Observation> {
    let request = endpoint.request(PROMPT, &schema(keys));
    let exchange = client.post(&request.to_string())?.context("interrupted")?;
    let no_answer = || format!("no answer from {}", client.shown_url());
    ensure!(exchange.status() == Some(200), "{}: {}", no_answer(), exchange.complaint());
    let (_, body) = exchange.response.unwrap_or_default();
    Observation::of(keys, &body).with_context(no_answer)
}

/// Booleans, so that even a model that rambles is done in a few tokens.
fn schema(keys: &[&str]) -> Value {
    let properties: Map<_, _> =
        keys.iter().map(|&key| (key.into(), json!({"type": "boolean"}))).collect();
    json!({
        "title": "Assessment",
        "type": "object",
        "properties": properties,
        "required": keys,
        "additionalProperties": false,
    })
}

/// The last call decides.
fn render(url: &str, calls: &[Observation], format: Layout) -> String {
    let last = calls.last().expect("there is a first call");
    let summary = format!("{url} {}", last.behaviour.summary());
    match format {
        Layout::Concise => format!("{}\n", one_line(&summary)),
        Layout::Json => {
            let calls =
                calls.iter().map(|call| json!({"sent": call.sent, "emitted": call.emitted}));
            output::json_text(&json!({
                "url": url,
                "result": last.behaviour.name(),
                "message": summary,
                "help": last.behaviour.advice(),
                "calls": calls.collect::<Value>(),
            }))
        }
        Layout::Human => {
            let orders = calls.iter().flat_map(|call| {
                [format!("sent     {}", call.sent.join(", ")), format!("emitted  {}", call.shown)]
            });
            let advice = last.behaviour.advice().iter().map(|advice| format!("help: {advice}"));
            let lines = orders.chain([summary]).chain(advice);
            lines.map(|line| format!("{}\n", one_line(&line))).collect()
        }
    }
}
