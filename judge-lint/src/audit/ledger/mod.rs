//! Counts each output once, and gathers like faults, in bounded memory.

mod recent;
pub mod summary;
mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::recent::Recent;
use self::table::Table;
use super::assess::{Assessment, Call, Detail, JudgedOrder, Observation, Subject};
use super::input::Input;
use super::rules::{Fault, unreadable_input};
use crate::config::Config;
use crate::finding::Place;
use crate::memo::hash;
use crate::rule::Severity;

/// How many places a finding lists without `--all`.
const LINES_SHOWN: usize = 4;
/// How many outputs `--show-unchecked` lists without `--all`.
const UNCHECKED_SHOWN: usize = 20;
/// How long a span's copy of an output waits for the call that it came from.
const MAX_ECHOES: usize = 20_000;
/// Past this, a file's findings are grouped by rule alone.
const MAX_GROUPS_IN_FILE: usize = 50;

#[derive(Default)]
pub struct Counts {
    pub records: u64,
    pub unreadable: u64,
    /// Judgments, by [`JudgedOrder`].
    pub orders: [u64; 3],
    pub not_checked: u64,
    /// Judges' requests that have no reply, and whose order is known.
    pub requests: u64,
    /// Judgments and requests with a fault that fails the run.
    pub failing: u64,
    /// Such faults in anything else.
    pub other_failures: u64,
}

/// Like faults in one file.
pub struct Group {
    pub file: usize,
    /// The first of them, with its configured severity.
    pub fault: Fault,
    pub excerpt: String,
    pub member: Option<String>,
    pub count: u64,
    pub lines: Vec<usize>,
}

/// An output that is no judgment.
pub struct Unchecked {
    pub place: Place,
    pub why: &'static str,
    pub excerpt: String,
}

/// The flags that bear on what is kept and what fails.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub shows_all: bool,
    pub shows_unchecked: bool,
    pub denies_warnings: bool,
}

pub struct Ledger<'r> {
    pub counts: Counts,
    pub calls: Vec<Call>,
    groups: Vec<Group>,
    table: Table,
    unchecked: Vec<Unchecked>,
    inputs: &'r [Input],
    config: &'r Config,
    flags: Flags,
    seen: Recent,
    file: usize,
    member: Option<String>,
    groups_in_file: FxHashMap<u64, usize>,
    /// Outputs of spans that are no model call, by trace and content, with their lines.
    echoes: BTreeMap<u64, (usize, Observation, Arc<Assessment>)>,
}

impl<'r> Ledger<'r> {
    pub fn new(inputs: &'r [Input], config: &'r Config, flags: Flags) -> Self {
        Ledger {
            counts: Counts::default(),
            calls: Vec::new(),
            groups: Vec::new(),
            table: Table::default(),
            unchecked: Vec::new(),
            inputs,
            config,
            flags,
            seen: Recent::default(),
            file: 0,
            member: None,
            groups_in_file: FxHashMap::default(),
            echoes: BTreeMap::new(),
        }
    }

    pub fn start_file(&mut self, file: usize) {
        self.file = file;
    }

    pub fn start_member(&mut self, name: String) {
        self.member = Some(name);
    }

    pub fn end_file(&mut self) {
        self.count_echoes();
        self.groups_in_file.clear();
        self.member = None;
    }

    pub fn unreadable(&mut self, line: usize, why: &str, records: u64) {
        self.counts.unreadable += records;
        let fault = unreadable_input::fault(why);
        for _ in 0..records {
            self.counts.other_failures += u64::from(self.file_under_group(&fault, line, ""));
        }
    }

    /// Counts an output or a request, unless it is a copy.
    pub fn enter(&mut self, line: usize, observation: Observation, assessment: &Arc<Assessment>) {
        match (observation.identity.call, observation.identity.trace) {
            (None, None) => self.count(line, observation.detail, assessment),
            (None, Some(trace)) if self.seen.contains(trace) => {}
            (None, Some(trace)) => {
                self.echoes.entry(trace).or_insert((line, observation, assessment.clone()));
                if self.echoes.len() > MAX_ECHOES {
                    self.count_echoes();
                }
            }
            (Some(call), trace) => {
                if let Some(trace) = trace {
                    self.seen.insert(trace);
                    self.echoes.remove(&trace);
                }
                if self.seen.insert(call) {
                    self.count(line, observation.detail, assessment);
                }
            }
        }
    }

    /// No call has claimed these, so they are all that the trace kept of it.
    fn count_echoes(&mut self) {
        let mut echoes: Vec<_> = std::mem::take(&mut self.echoes).into_iter().collect();
        echoes.sort_by_key(|(_, (line, ..))| *line);
        for (trace, (line, observation, assessment)) in echoes {
            self.seen.insert(trace);
            self.count(line, observation.detail, &assessment);
        }
    }

    fn count(&mut self, line: usize, detail: Option<Box<Detail>>, assessment: &Assessment) {
        let (mut fails, mut replay_from) = (false, None);
        if let Some(detail) = detail {
            for fault in assessment.faults.iter().chain(&detail.faults) {
                fails |= self.file_under_group(fault, line, &detail.excerpt);
            }
            replay_from = detail.replay_from;
            self.keep(line, *detail, &assessment.subject);
        }
        let Subject::Judged { order, judgment, model, row } = &assessment.subject else {
            self.counts.not_checked += 1;
            self.counts.other_failures += u64::from(fails);
            return;
        };
        match judgment.has_reply {
            true => self.counts.orders[*order as usize] += 1,
            false => self.counts.requests += u64::from(*order != JudgedOrder::Unknown),
        }
        self.counts.failing += u64::from(fails);
        let row = self.table.count(*row, judgment, model.as_deref(), *order);
        if let (Some(row), Some(from), JudgedOrder::VerdictFirst) = (row, replay_from, order) {
            row.replay_from.get_or_insert((self.file, from));
        }
    }

    fn keep(&mut self, line: usize, detail: Detail, subject: &Subject) {
        let place = || Place::line(self.inputs[self.file].path.clone(), line);
        if let Some(mut call) = detail.call {
            call.place = place();
            self.calls.push(call);
        }
        if let Subject::NotChecked(why) = subject
            && self.flags.shows_unchecked
            && (self.flags.shows_all || self.unchecked.len() < UNCHECKED_SHOWN)
        {
            self.unchecked.push(Unchecked { place: place(), why, excerpt: detail.excerpt });
        }
    }

    /// Says whether the fault fails the run.
    fn file_under_group(&mut self, fault: &Fault, line: usize, excerpt: &str) -> bool {
        let kind = (fault.rule.name, fault.severity, fault.stage);
        let mut key = hash((kind, &fault.message, &fault.declared_at));
        let is_overflow = self.groups_in_file.len() >= MAX_GROUPS_IN_FILE
            && !self.groups_in_file.contains_key(&key);
        if is_overflow {
            key = hash(kind);
        }
        let index = *self.groups_in_file.entry(key).or_insert_with(|| {
            let mut fault = fault.clone();
            let configured = self.config.severity(fault.rule, &self.inputs[self.file].path);
            fault.severity = configured.unwrap_or(fault.severity);
            if is_overflow {
                fault.message = fault.rule.summary.to_owned();
            }
            let (file, member, excerpt) = (self.file, self.member.clone(), excerpt.to_owned());
            self.groups.push(Group { file, fault, excerpt, member, count: 0, lines: Vec::new() });
            self.groups.len() - 1
        });
        let group = &mut self.groups[index];
        group.count += 1;
        let has_room = self.flags.shows_all || group.lines.len() < LINES_SHOWN;
        if has_room && group.lines.last() != Some(&line) {
            group.lines.push(line);
        }
        let severity = group.fault.severity;
        severity == Severity::Error || severity == Severity::Warning && self.flags.denies_warnings
    }
}

impl Counts {
    pub fn of(&self, order: JudgedOrder) -> u64 {
        self.orders[order as usize]
    }

    pub fn judgments(&self) -> u64 {
        self.orders.iter().sum()
    }

    /// The share of judgments and requests that have errors.
    pub fn failing_share(&self) -> f64 {
        self.failing as f64 / (self.judgments() + self.requests).max(1) as f64
    }
}
