//! Puts what the ledger counted into words.

use serde_json::{Map, json};

use super::assess::Standing;
use super::input::Input;
use super::ledger::{Counts, Group, Ledger};
use crate::finding::{Finding, Place, Tally};
use crate::output::{Results, counted};
use crate::rule::Severity;

pub fn of(ledger: &Ledger, inputs: &[Input], shows_all: bool) -> Results {
    let groups = ledger.groups.iter().filter(|group| group.fault.severity != Severity::Off);
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| (group.file, group.lines[0]));
    let counts = &ledger.counts;
    let summary = json!({
        "judgments": counts.judgments(),
        "reasoning_first": counts.of(Standing::ReasoningFirst),
        "verdict_first": counts.of(Standing::VerdictFirst),
        "order_unknown": counts.of(Standing::OrderUnknown),
        "not_checked": counts.not_checked,
        "files": inputs.len(),
        "records": counts.records,
        "unreadable": counts.unreadable,
    });
    Results {
        findings: groups.into_iter().map(|group| finding(group, &inputs[group.file])).collect(),
        table: ledger.table.render(shows_all),
        json: Map::from_iter([
            ("summary".into(), summary),
            ("judges".into(), ledger.table.to_json()),
        ]),
        remarks: Vec::new(),
        last_line: last_line(counts, inputs.len()),
    }
}

fn finding(Group { fault, excerpt, member, count, lines, .. }: &Group, input: &Input) -> Finding {
    let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
    let place = Place::line(input.path.clone(), lines[0]);
    let mut notes = Vec::new();
    notes.extend(member.iter().map(|member| format!("in the archive's {member}")));
    notes.extend((!excerpt.is_empty()).then(|| format!("the reply: {excerpt}")));
    notes.extend(fault.notes.iter().cloned());
    if let [_, later @ ..] = &lines[..]
        && !later.is_empty()
        && member.is_none()
    {
        let listed: Vec<_> = later.iter().map(usize::to_string).collect();
        let is_cut = lines.len() == super::LINES_SHOWN && *count > lines.len() as u64;
        let (noun, more) = (
            if later.len() == 1 { "line" } else { "lines" },
            if is_cut { " and more; --all lists them" } else { "" },
        );
        notes.push(format!("also at {noun} {}{more}", listed.join(", ")));
    }
    Finding {
        severity: fault.severity,
        subject: fault.message.clone(),
        related: fault
            .declared_at
            .iter()
            .map(|place| (place.clone(), "declared here".into()))
            .collect(),
        notes,
        help: Some(fault.help.to_owned()),
        tally: Some(Tally { stage: fault.stage, count: *count }),
        ..Finding::new(fault.rule, place, format!("{}{times}", fault.message))
    }
}

fn last_line(counts: &Counts, files: usize) -> String {
    let mut line = format!(
        "{} in {}",
        counted(counts.judgments() as usize, "judgment"),
        counted(files, "file")
    );
    if counts.judgments() > 0 {
        let [warm, cold, unknown] = counts.standings;
        line.push_str(&format!(
            ": {warm} reasoning-first, {cold} verdict-first, {unknown} of unknown order"
        ));
    }
    if counts.not_checked > 0 {
        line.push_str(&format!(
            "; {} not checked",
            counted(counts.not_checked as usize, "other output")
        ));
    }
    line
}

/// Why a run without errors is still no pass.
pub fn why_inconclusive(counts: &Counts, files: usize, may_be_empty: bool) -> Option<String> {
    let some = |count: u64, noun| counted(count as usize, noun);
    if counts.unreadable * 2 > counts.records {
        return Some(format!(
            "{} of {} could not be read",
            counts.unreadable,
            some(counts.records, "record")
        ));
    }
    let unknown = counts.of(Standing::OrderUnknown);
    if may_be_empty || counts.judgments() > unknown {
        return None;
    }
    let found = if unknown > 0 {
        format!(
            "found {} whose recorded order is no evidence (parsed tool arguments, or objects that a \
             recorder sorted) or whose reasoning is missing\nhelp: record the raw response bodies",
            some(unknown, "judgment")
        )
    } else if counts.not_checked > 0 {
        format!(
            "found {} with no JSON verdict and reasoning, such as prose or an ordinary tool call\n\
             help: if your judge's keys have unusual names, list them under `[words]` in the config",
            some(counts.not_checked, "model output")
        )
    } else {
        format!(
            "found no model output in {} of {}\nhelp: parsed scores and columns do not show the \
             order; record the provider's response or the raw text of the reply",
            some(counts.records, "record"),
            counted(files, "file")
        )
    };
    Some(format!("no judgment's order could be checked: {found}, or pass --allow-empty"))
}
