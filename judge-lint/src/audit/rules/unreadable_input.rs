use super::Fault;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unreadable-input",
    default: Severity::Warning,
    summary: "a file or record could not be read",
    doc: "\
A line is damaged, an archive is cut short, or a record is past a limit: 64 MiB, 128 levels deep or \
several million values. Everything else is still checked, but the audit exits 2 if most records were \
unreadable.

Repair the record, or exclude the file in the config if it is no recording.",
};

pub fn fault(why: &str) -> Fault {
    let help = "repair it, or exclude the file in the config if it is no recording";
    Fault::new(&RULE, format!("cannot be read: {why}"), help)
}
