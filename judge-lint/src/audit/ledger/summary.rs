//! Puts what the ledger counted into words.

use std::path::Path;

use serde_json::{Map, json};

use super::{Counts, Group, LINES_SHOWN, Ledger, Unchecked};
use crate::audit::assess::{JudgedOrder, ReplayFrom};
use crate::audit::input::Input;
use crate::finding::{Finding, Place, Tally};
use crate::output::{Results, counted};
use crate::rule::Severity;

/// For how many cold judges the command that measures them is printed.
const COMMANDS_SHOWN: usize = 3;

pub fn results(ledger: &Ledger) -> Results {
    let inputs = ledger.inputs;
    let groups = ledger.groups.iter().filter(|group| group.fault.severity != Severity::Off);
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| (group.file, group.lines[0]));
    let counts = &ledger.counts;
    let summary = json!({
        "judgments": counts.judgments(),
        "reasoning_first": counts.of(JudgedOrder::ReasoningFirst),
        "verdict_first": counts.of(JudgedOrder::VerdictFirst),
        "order_unknown": counts.of(JudgedOrder::Unknown),
        "not_checked": counts.not_checked,
        "requests": counts.requests,
        "files": inputs.len(),
        "records": counts.records,
        "unreadable": counts.unreadable,
    });
    let mut json =
        Map::from_iter([("summary".into(), summary), ("judges".into(), ledger.table.to_json())]);
    if ledger.flags.shows_unchecked {
        let entry = |Unchecked { place, why, excerpt }: &Unchecked| json!({"path": place.path.to_string_lossy(), "line": place.line, "why": why, "excerpt": excerpt});
        json.insert("unchecked".into(), ledger.unchecked.iter().map(entry).collect());
    }
    Results {
        findings: groups.into_iter().map(|group| finding(group, &inputs[group.file])).collect(),
        table: ledger.table.render(ledger.flags.shows_all),
        json,
        remarks: [unchecked_lines(ledger), commands_to_measure(ledger)].concat(),
        last_line: last_line(counts, inputs.len(), ledger.flags.shows_unchecked),
    }
}

fn unchecked_lines(ledger: &Ledger) -> Vec<String> {
    let line = |Unchecked { place: Place { path, line, .. }, why, excerpt }: &Unchecked| {
        let colon = if excerpt.is_empty() { "" } else { ": " };
        format!("{}:{line}: not checked ({why}){colon}{excerpt}", path.display())
    };
    let mut lines: Vec<_> = ledger.unchecked.iter().map(line).collect();
    let more = ledger.counts.not_checked as usize - lines.len();
    if more > 0 && !lines.is_empty() {
        lines.push(format!("and {more} more; --all lists them"));
    }
    lines
}

/// The swap can help or hurt, so each cold judge gets the command that tells which.
fn commands_to_measure(ledger: &Ledger) -> Vec<String> {
    let rows = ledger.table.named_rows();
    let recorded_names = || rows.iter().map(|(_, row)| &row.recorded_as);
    let mut commands = Vec::new();
    for (name, row) in &rows {
        let Some((file, from)) = row.replay_from else { continue };
        let input = &ledger.inputs[file];
        let folder = input.path.parent().filter(|folder| *folder != Path::new(""));
        let path = match from {
            ReplayFrom::File => &input.path,
            ReplayFrom::Folder => folder.unwrap_or(Path::new(".")),
        };
        let choice = match recorded_names().any(|other| *other != row.recorded_as) {
            true => format!(" --judge {}", quoted(&row.recorded_as.among(recorded_names()))),
            false => String::new(),
        };
        let command = format!(
            "To measure what the order does to `{name}`: judge-lint run --from {}{choice} --out run.jsonl",
            quoted(&path.to_string_lossy())
        );
        // What came through a pipe cannot be read again.
        if input.size.is_some() && commands.len() < COMMANDS_SHOWN && !commands.contains(&command) {
            commands.push(command);
        }
    }
    commands
}

/// As one word of a shell's command.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "+-./:@_".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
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
        let is_cut = lines.len() == LINES_SHOWN && *count > lines.len() as u64;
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

fn last_line(counts: &Counts, files: usize, shows_unchecked: bool) -> String {
    let mut line = format!(
        "{} in {}",
        counted(counts.judgments() as usize, "judgment"),
        counted(files, "file")
    );
    if counts.judgments() > 0 {
        let [warm, cold, unknown] = counts.orders;
        line.push_str(&format!(
            ": {warm} reasoning-first, {cold} verdict-first, {unknown} of unknown order"
        ));
    }
    if counts.requests > 0 {
        line += &format!(
            "; {} without a reply judged as sent",
            counted(counts.requests as usize, "request")
        );
    }
    if counts.not_checked > 0 {
        line.push_str(&format!(
            "; {} not checked{}",
            counted(counts.not_checked as usize, "other output"),
            if shows_unchecked { "" } else { " (see --show-unchecked)" }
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
    let unknown = counts.of(JudgedOrder::Unknown);
    if may_be_empty || counts.judgments() > unknown || counts.requests > 0 {
        return None;
    }
    let found = if unknown > 0 {
        format!(
            "found {} whose recorded order is no evidence (parsed tool arguments, or objects that a \
             recorder sorted) or whose reasoning is missing\nhelp: record the raw bodies with `judge-lint record`",
            some(unknown, "judgment")
        )
    } else if counts.not_checked > 0 {
        format!(
            "found {} with no verdict and reasoning, such as prose or an ordinary tool call\n\
             help: if your judge's keys have unusual names, list them under `[words]` in the config",
            some(counts.not_checked, "model output")
        )
    } else {
        format!(
            "found no model output in {} of {}\nhelp: parsed scores and columns do not show the \
             order; record the raw replies with `judge-lint record`",
            some(counts.records, "record"),
            counted(files, "file")
        )
    };
    Some(format!("no judgment's order could be checked: {found}, or pass --allow-empty"))
}
