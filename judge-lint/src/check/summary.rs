//! Puts the outcome of `check` into words.

use serde_json::{Map, json};

use super::analysis::Analysis;
use super::files::Skip;
use super::fix::Plan;
use super::judges::Unchecked;
use crate::baseline::Key;
use crate::finding::{Finding, Safety};
use crate::location;
use crate::output::{Results, counted};
use crate::rule::Severity;

const STALE_SHOWN: usize = 10;
const AFTER_FIXES: &str =
    "The scores of these judges may move; `judge-lint run` can measure the effect.";

/// `fixed` is `None` unless `--fix` ran. `least` is the least safe kind of fix that the flags allow.
pub fn results(
    analysis: Analysis,
    fixed: Option<usize>,
    least: Safety,
    stale: &[(Key, usize)],
) -> Results {
    let advice = advice(&analysis, least);
    let (checked, known) = (checked(&analysis), analysis.baseline.known);
    let findings: Vec<_> = analysis.findings.into_iter().map(with_fix).collect();
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let warnings = findings.len() - errors;

    let faults = match findings.len() {
        0 if known > 0 => ": nothing new".to_owned(),
        0 if analysis.judges == 0 => String::new(),
        0 => ": nothing to report".to_owned(),
        _ => format!(": {} and {}", counted(errors, "error"), counted(warnings, "warning")),
    };
    let in_baseline = if known > 0 { format!(", with {known} in the baseline") } else { "".into() };
    let open = match analysis.unchecked.len() {
        0 => String::new(),
        count => format!(" {count} unchecked; see `judge-lint list`."),
    };
    let fixed = fixed.unwrap_or(0);
    let mut remarks = stale_remarks(stale);
    let deleted = analysis.skipped.iter().filter(|skipped| skipped.why == Skip::Deleted).count();
    if deleted > 0 {
        remarks.push(format!("Skipped {}.", counted(deleted, "deleted file")));
    }
    if fixed > 0 {
        remarks.push(format!("Fixed {}. {AFTER_FIXES}", counted(fixed, "finding")));
    }

    let summary = json!({
        "files": analysis.files,
        "judges": analysis.judges,
        "errors": errors,
        "warnings": warnings,
        "fixed": fixed,
    });
    let mut json = Map::from_iter([
        ("unchecked".to_owned(), analysis.unchecked.iter().map(Unchecked::to_json).collect()),
        ("summary".to_owned(), summary),
    ]);
    if known > 0 || !stale.is_empty() {
        let entry = |(Key { path, rule, subject }, count): &(Key, usize)| {
            let path = location::shown(path);
            json!({"path": path.to_string_lossy(), "rule": rule, "subject": subject, "count": count})
        };
        let stale: Vec<_> = stale.iter().map(entry).collect();
        json.insert("baseline".into(), json!({"known": known, "stale": stale}));
    }
    let last_line = format!("{checked}{faults}{in_baseline}.{open}{advice}");
    Results { findings, table: String::new(), json, remarks, last_line }
}

/// Tells a finding whether it has a fix, and why that is unsafe or missing.
fn with_fix((mut finding, plan): (Finding, Plan)) -> Finding {
    finding.fix = plan.fix().map(|fix| fix.safety());
    finding.notes.extend(plan.note());
    finding
}

/// What to add to the last line about the fixes that are still to be had.
pub fn advice(analysis: &Analysis, least: Safety) -> String {
    let count =
        |least| analysis.findings.iter().filter(|(_, plan)| plan.taken(least).is_some()).count();
    let (taken, hidden) = (count(least), count(Safety::Unsafe) - count(least));
    let flags = if least == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" };
    match (taken, hidden) {
        (0, 0) => String::new(),
        (_, 0) => format!(" Try `{flags}`."),
        (0, _) => format!(" `--unsafe-fixes` has a fix for {hidden}."),
        _ => format!(" Try `{flags}`; `--unsafe-fixes` has a fix for {hidden} more."),
    }
}

fn checked(analysis: &Analysis) -> String {
    let files = counted(analysis.files, "file");
    match analysis.judges {
        // A file may hold part of a judge that is declared in another.
        0 if analysis.findings.iter().any(|(finding, _)| finding.group.is_some())
            || analysis.baseline.known > 0 =>
        {
            format!("Checked {files}")
        }
        0 if analysis.files == 0 => "Found no file to check".to_owned(),
        0 => format!("No judges found in {files}"),
        judges => format!("Checked {} in {files}", counted(judges, "judge")),
    }
}

fn stale_remarks(stale: &[(Key, usize)]) -> Vec<String> {
    let remark = |(Key { path, rule, subject }, _): &(Key, usize)| {
        let subject = if subject.is_empty() { String::new() } else { format!(" `{subject}`") };
        let path = location::shown(path);
        format!("A baseline entry no longer matches: {rule}{subject} in {}", path.display())
    };
    let mut remarks: Vec<_> = stale.iter().take(STALE_SHOWN).map(remark).collect();
    if !stale.is_empty() {
        let more = stale.len() - remarks.len();
        let more = if more > 0 { format!("And {more} more. ") } else { String::new() };
        remarks.push(format!("{more}`--write-baseline` drops stale entries, so that those faults cannot come back unseen."));
    }
    remarks
}
