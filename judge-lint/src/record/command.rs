//! Runs the user's command with its own input, output and signals.

use std::ffi::OsString;
use std::process::{Child, Command};

use anyhow::{Context, Result};

pub use self::platform::Signals;

pub struct Exit {
    /// As a shell reports it: 128 and the signal's number, if one ended the command.
    pub code: u8,
    /// Whether the recorder was signalled while the command ran.
    pub was_interrupted: bool,
}

pub fn run(words: &[OsString], variables: &[(&str, String)], signals: Signals) -> Result<Exit> {
    let (program, arguments) = words.split_first().context("give a command after `--`")?;
    let mut command = Command::new(program);
    command.args(arguments).envs(variables.iter().cloned());
    let child = command.spawn().with_context(|| format!("cannot run `{}`", program.display()))?;
    signals.wait_for(child).context("cannot wait for the command")
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::ExitStatusExt;

    use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;
    use signal_hook::low_level::emulate_default_handler;

    use super::{Child, Exit};

    const PASSED_ON: [c_int; 6] = [SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2];

    pub struct Signals(SignalsInfo<WithOrigin>);

    impl Signals {
        pub fn catch(has_command: bool) -> io::Result<Self> {
            // Catching a signal that `nohup` ignores would make the command heed it again. A script's
            // background job ignores SIGINT too, yet that is how the script would stop a listener.
            let is_heeded =
                |&signal: &c_int| !is_ignored(signal) || signal == SIGINT && !has_command;
            let heeded = PASSED_ON.into_iter().filter(is_heeded);
            SignalsInfo::new(heeded.chain([SIGCHLD])).map(Signals)
        }

        /// Until the first signal.
        pub fn wait(mut self) {
            self.0.forever().next();
            self.release();
        }

        pub(super) fn wait_for(mut self, mut child: Child) -> io::Result<Exit> {
            let mut was_interrupted = false;
            let status = loop {
                if let Some(status) = child.try_wait()? {
                    break status;
                }
                for origin in self.0.wait().filter(|origin| origin.signal != SIGCHLD) {
                    was_interrupted = true;
                    // A terminal sends Ctrl-C to the command too, and a second one often means "abort".
                    if origin.process.is_some() || !matches!(origin.signal, SIGINT | SIGQUIT) {
                        // SAFETY: `kill` takes no pointer, and the id is the child's until it is waited for.
                        unsafe { libc::kill(child.id().cast_signed(), origin.signal) };
                    }
                }
            };
            was_interrupted |= self.0.pending().any(|origin| origin.signal != SIGCHLD);
            self.release();
            let code = status.code().or(status.signal().map(|signal| 128 + signal));
            Ok(Exit { code: code.unwrap_or(1) as u8, was_interrupted })
        }

        /// Lets a further signal end the audit. Dropping the handlers would leave it ignored.
        fn release(mut self) {
            std::thread::spawn(move || {
                self.0.forever().for_each(|origin| _ = emulate_default_handler(origin.signal));
            });
        }
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

/// A console sends Ctrl-C to every program in it, so there is nothing to pass on.
#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::{Child, Exit};

    pub struct Signals(Arc<AtomicBool>);

    impl Signals {
        pub fn catch(_has_command: bool) -> io::Result<Self> {
            let was_sent = Arc::new(AtomicBool::new(false));
            signal_hook::flag::register(signal_hook::consts::SIGINT, was_sent.clone())?;
            Ok(Signals(was_sent))
        }

        /// Until the first signal.
        pub fn wait(self) {
            while !self.0.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
        }

        pub(super) fn wait_for(self, mut child: Child) -> io::Result<Exit> {
            let code = child.wait()?.code().and_then(|code| u8::try_from(code).ok());
            Ok(Exit { code: code.unwrap_or(1), was_interrupted: self.0.load(Ordering::Relaxed) })
        }
    }
}
