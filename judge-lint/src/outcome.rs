//! How a command came out.

/// A job that could not be done returns an error instead, which is exit 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// The command that `record` ran ended with this code.
    CommandFailed(u8),
}
