//! The command line, and the exit code that each outcome gets.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::printable;
use crate::{audit, check, trials};

/// Finds LLM judges that give the verdict before the reasoning.
#[derive(Parser)]
#[command(name = "judge-lint", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Find judges in source code that give the verdict first (the default command)
    Check(check::Args),
    /// List every judge found: its order, and why it is taken to reach a model
    List(check::ListArgs),
    Audit(audit::Args),
    /// Measure what field order, or a pairwise protocol, does to your judge
    Run(Box<trials::run::RunArgs>),
    /// Have a model label each rationale of a run
    Review(Box<trials::review::ReviewArgs>),
    /// Compare the arms of run files, or of another harness's table
    Report(trials::report::ReportArgs),
    /// Print a public preference data set as pair items
    Import(trials::import::ImportArgs),
}

/// How a job that could be done came out. One that could not returns an error, which is exit 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
}

pub fn main() -> ExitCode {
    match dispatch(Cli::parse()) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<Outcome> {
    match cli.command {
        None => check::run(&cli.check),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::List(args)) => check::list(&args),
        Some(Command::Audit(args)) => audit::run(&args),
        Some(Command::Run(args)) => trials::run::run(&args),
        Some(Command::Review(args)) => trials::review::review(&args),
        Some(Command::Report(args)) => trials::report::report(&args),
        Some(Command::Import(args)) => trials::import::import(&args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
