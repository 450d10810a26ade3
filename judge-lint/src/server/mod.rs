//! `judge-lint server`: the findings of `check` in an editor, over the Language Server Protocol.
//!
//! `transport` reads messages, and `session` answers them. It keeps the editor's `documents`, and
//! asks `projects` for their findings, which `present` puts in the protocol's terms.

mod documents;
mod position;
mod present;
mod projects;
mod protocol;
mod session;
mod transport;
mod uri;

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};

use anyhow::Result;

use crate::outcome::Outcome;
use session::Session;

/// Show findings and fixes in an editor, as a language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:
  judge-lint server    the command to give your editor; docs/editors.md has the set-up for each")]
pub struct Args {
    /// Some editors pass this to every server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub fn run(_: &Args) -> Result<Outcome> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| transport::read(&mut input)).all(|it| sender.send(it).is_ok())
    });
    let mut session = Session::default();
    loop {
        // Edits that came in while we were busy are checked together.
        let message = match inbox.try_recv() {
            Ok(message) => Ok(message),
            Err(_) if session.work()? => continue,
            Err(_) => inbox.recv_timeout(session.time_to_rest()),
        };
        match message {
            Ok(Ok(message)) if transport::is_exit(&message) => break,
            Ok(Ok(message)) => session.handle(message)?,
            Ok(Err(why)) => transport::log(&why)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    // The protocol asks for exit code 1 if the editor did not say `shutdown`.
    Ok(if session.end() { Outcome::Passed } else { Outcome::Failed })
}
