//! Keeps a panic over one file from ending the run.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });

/// What `work` gives, or why it could not, in words for a finding.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                report(panic);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    outcome.map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let said = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        format!("judge-lint has a bug here, which we would like to hear of ({said})")
    })
}

#[cfg(test)]
mod tests {
    use super::contain;

    #[test]
    fn a_panic_becomes_a_message_and_later_work_goes_on() {
        let why = contain(|| panic!("no field {}", 3)).unwrap_err();
        assert!(why.ends_with("(no field 3)"), "{why}");
        assert_eq!(contain(|| 1), Ok(1));
    }
}
