//! The command line, and the exit code that each outcome gets.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use clap::{CommandFactory, Parser, Subcommand};

use crate::outcome::Outcome;
use crate::output::{self, printable};
use crate::suggest::suggestion;
use crate::{audit, check, explain, probe, record, server, trials};

const AFTER_HELP: &str = "\
Examples:
  judge-lint                          check the current folder
  judge-lint check --fix              put the reasoning first, where that is safe
  judge-lint list                     see which judges were found
  judge-lint record -- pytest         check the calls that a command really makes
  judge-lint audit tests/cassettes    check recorded replies
  judge-lint explain verdict-first    read about a rule

Exit codes: 0 no errors, 1 errors found, 2 the job could not be done.";

const COMPLETIONS_HELP: &str = "\
Examples:
  judge-lint completions bash > ~/.local/share/bash-completion/completions/judge-lint
  judge-lint completions fish > ~/.config/fish/completions/judge-lint.fish";

/// Finds LLM judges that give the verdict before the reasoning.
#[derive(Parser)]
#[command(name = "judge-lint", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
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
    Server(server::Args),
    Audit(audit::Args),
    Record(record::Args),
    Probe(probe::Args),
    /// Measure what field order, or a pairwise protocol, does to your judge
    Run(Box<trials::run::RunArgs>),
    /// Have a model label each rationale of a run
    Review(Box<trials::review::ReviewArgs>),
    /// Compare the arms of run files, or of another harness's table
    Report(trials::report::ReportArgs),
    /// Print a public preference data set as pair items
    Import(trials::import::ImportArgs),
    /// Say what a rule finds and what to do about it, or list the rules
    Explain(explain::Args),
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS_HELP)]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    match dispatch(Cli::parse()) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Ok(Outcome::CommandFailed(code)) => ExitCode::from(code),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<Outcome> {
    match cli.command {
        None => {
            refuse_misspelt_command()?;
            check::run(&cli.check)
        }
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::List(args)) => check::list(&args),
        Some(Command::Server(args)) => server::run(&args),
        Some(Command::Audit(args)) => audit::run(&args),
        Some(Command::Record(args)) => record::run(&args),
        Some(Command::Probe(args)) => probe::run(&args),
        Some(Command::Run(args)) => trials::run::run(&args),
        Some(Command::Review(args)) => trials::review::review(&args),
        Some(Command::Report(args)) => trials::report::report(&args),
        Some(Command::Import(args)) => trials::import::import(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge-lint", &mut script);
            output::print_exactly(&String::from_utf8(script)?)?;
            Ok(Outcome::Passed)
        }
    }
}

/// A first word that is no command is a path to check, so clap suggests nothing for it.
fn refuse_misspelt_command() -> anyhow::Result<()> {
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let is_word =
        |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if let Some(word) = first.to_str().filter(is_word).filter(|word| !Path::new(word).exists()) {
        let cli = Cli::command();
        let commands = cli.get_subcommands().map(clap::Command::get_name);
        bail!("`{word}` is neither a path nor a command; {}", suggestion(word, commands));
    }
    Ok(())
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
