//! `judge-lint record`: stands between a program and its models, and audits what passes.
//!
//! `upstreams` says which of the `variables` leads where, and `command` runs the program with them
//! pointing at the `server`. The `recorder` answers each request, by way of `forward` or `made_up`,
//! and adds the calls to the `recording`.

mod command;
mod environment;
mod forward;
mod keys;
mod made_up;
mod provider;
mod recorder;
mod recording;
mod server;
mod upstreams;
mod variables;

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use self::command::Signals;
use self::environment::Environment;
use self::recorder::Recorder;
use self::recording::Recording;
pub use self::recording::is_recording;
use self::upstreams::Upstreams;
use crate::audit;
use crate::outcome::Outcome;
use crate::output::{self, counted, printable};

const USAGE: &str = "judge-lint record [OPTIONS] -- <COMMAND>...
       judge-lint record [OPTIONS] --listen <ADDRESS>";
const EXAMPLES: &str = "\
Examples:
  judge-lint record -- pytest                  real calls, recorded and audited
  judge-lint record --offline -- npm test      no key and no cost: audit what would be sent
  judge-lint record --offline --listen 8099    stand in for the provider behind a gateway";

/// Run a command, record its calls to models, and audit them
#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES, group = clap::ArgGroup::new("caller").required(true))]
pub struct Args {
    /// The program that calls a model, and its arguments
    #[arg(last = true, value_name = "COMMAND", group = "caller")]
    command: Vec<OsString>,
    /// Add the calls to this file
    #[arg(long, value_name = "FILE", default_value = "calls.jsonl")]
    out: PathBuf,
    /// Forward nothing, and make up each reply
    #[arg(long)]
    offline: bool,
    /// Run no command, and serve on this loopback address or port until interrupted
    #[arg(long, value_name = "ADDRESS", value_parser = loopback_address, group = "caller")]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    audit: audit::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    args.audit.check()?;
    let wanted = args.listen.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
    let listener =
        TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}"))?;
    let address = listener.local_addr()?;
    let environment = Environment::of_process();
    let upstreams = Upstreams::new(&environment, address, args.offline)?;
    upstreams.notes.iter().for_each(|text| note(text));
    let recorder = Arc::new(Recorder::new(upstreams, Recording::open(&args.out)?));
    let signals = Signals::catch(args.listen.is_none())?;
    server::start(listener, recorder.clone())?;

    let failure = if args.listen.is_some() {
        announce(address, &recorder.upstreams)?;
        signals.wait();
        None
    } else {
        let variables =
            environment.for_command(recorder.upstreams.variables(), recorder.upstreams.is_offline);
        let exit = command::run(&args.command, &variables, signals)?;
        // An interrupted command has not made all its calls, so it must not pass a gate.
        let is_ignored = args.offline && !exit.was_interrupted;
        if exit.code != 0 && is_ignored {
            note(&format!(
                "the command exited with {}, which --offline ignores, as made-up replies fail most tests",
                exit.code
            ));
        }
        (exit.code != 0 && !is_ignored).then_some(exit.code)
    };

    let audited = finish(args, &recorder);
    let Some(code) = failure else { return audited };
    if let Err(error) = audited {
        note(&format!("{error:#}"));
    }
    Ok(Outcome::CommandFailed(code))
}

/// Closes the recording, and audits the calls that this run added to it.
fn finish(args: &Args, recorder: &Recorder) -> Result<Outcome> {
    let added = recorder.recording.close()?;
    recorder.notes().iter().for_each(|text| note(text));
    if added.calls == 0 {
        let why = no_calls(args, &recorder.upstreams);
        if !args.audit.allow_empty {
            bail!(why);
        }
        note(&why);
    } else {
        let place = if added.from_byte == 0 { "in" } else { "after the earlier ones in" };
        note(&format!("recorded {} {place} {}", counted(added.calls, "call"), args.out.display()));
    }
    audit::of_new_lines(&args.out, added.from_byte, &args.audit)
}

fn no_calls(args: &Args, upstreams: &Upstreams) -> String {
    if args.listen.is_some() {
        return "no call to a model reached the recorder".into();
    }
    let names: Vec<_> = upstreams.variables().into_iter().map(|(name, _)| name).collect();
    format!(
        "no call to a model reached the recorder\n\
         it set: {}\n\
         help: a base URL in code or in a config file beats these, and Bedrock's clients, \
         @ai-sdk/google and Node's ollama read none; give such a client its address from one of them\n\
         help: tox and containers drop variables that they are not told to pass on, \
         and a mock or a cache makes no call",
        names.join(", ")
    )
}

/// The URL goes to standard output alone, for a script to read.
fn announce(address: SocketAddr, upstreams: &Upstreams) -> Result<()> {
    output::print_exactly(&format!("http://{address}\n"))?;
    let list: String = upstreams.shown().iter().map(|url| format!("\n  {url}")).collect();
    let source = match upstreams.is_offline {
        true => "every reply is made up".into(),
        false => format!("calls go on to:{list}"),
    };
    note(&format!("listening on http://{address} until Ctrl-C; {source}"));
    Ok(())
}

/// Named, as it stands among the command's own output.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "judge-lint: {}", printable(text));
}

fn loopback_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim_start_matches("http://").trim_end_matches('/');
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    match port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or(text.parse::<SocketAddr>()) {
        Ok(address) if address.ip().is_loopback() => Ok(address),
        Ok(_) => Err("the recorder listens only on loopback, such as 127.0.0.1:8099"),
        Err(_) => Err("give a port, or an address such as 127.0.0.1:8099; port 0 takes a free one"),
    }
}
