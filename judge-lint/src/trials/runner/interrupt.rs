//! Ctrl-C, which lets the calls under way finish, as they are paid for either way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Runs `work` to its end, and calls `wind_down` on the first signal. A second ends the process.
pub fn run_until_done<T: Send>(
    work: impl FnOnce() -> Result<T> + Send,
    wind_down: impl FnOnce(),
) -> Result<T> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&is_interrupted))?;
        flag::register(signal, Arc::clone(&is_interrupted))?;
    }
    // A signal goes to the main thread, where it would break off a read from the network.
    std::thread::scope(|scope| {
        let (done, outcome) = mpsc::channel();
        scope.spawn(move || done.send(work()).is_ok());
        while !is_interrupted.load(Ordering::Relaxed) {
            match outcome.recv_timeout(Duration::from_millis(20)) {
                Err(RecvTimeoutError::Timeout) => {}
                finished => return finished?,
            }
        }
        wind_down();
        outcome.recv()?
    })
}
