//! Counts each output once, and gathers like faults, in bounded memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assess::{Assessment, Observation, Standing};
use super::examine::Examiner;
use super::harvest::{Entry, Harvest};
use super::input::Input;
use super::rules::{Fault, unreadable_input};
use super::search::hash;
use super::streams::{Joined, Streams};
use super::table::Table;
use crate::config::Config;
use crate::output::OutputArgs;
use crate::rule::Severity;

/// A copy is recognised up to this many calls after its original, and at most twice as many.
const CALLS_REMEMBERED: usize = 900_000;
/// How long a span's copy of an output waits for the call that it came from.
const MAX_ECHOES: usize = 20_000;
/// Past this, a file's findings are grouped by rule alone.
const MAX_GROUPS_IN_FILE: usize = 50;

#[derive(Default)]
pub struct Counts {
    pub records: u64,
    pub unreadable: u64,
    /// Judgments, by [`Standing`].
    pub standings: [u64; 3],
    pub not_checked: u64,
    /// Judgments with a fault that fails the run.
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

pub struct Ledger<'r> {
    pub counts: Counts,
    pub groups: Vec<Group>,
    pub table: Table,
    inputs: &'r [Input],
    config: &'r Config,
    output: &'r OutputArgs,
    lines_kept: usize,
    seen: Recent,
    file: usize,
    /// The lines in the sections of the file that are already entered.
    lines_before: usize,
    member: Option<String>,
    groups_in_file: FxHashMap<u64, usize>,
    streams: Streams<'static>,
    /// Outputs of spans that are no model call, by trace and content, with their lines.
    echoes: BTreeMap<u64, (usize, Observation, Arc<Assessment>)>,
}

impl<'r> Ledger<'r> {
    pub fn new(
        inputs: &'r [Input],
        config: &'r Config,
        output: &'r OutputArgs,
        lines_kept: usize,
    ) -> Self {
        Ledger {
            counts: Counts::default(),
            groups: Vec::new(),
            table: Table::default(),
            inputs,
            config,
            output,
            lines_kept,
            seen: Recent::default(),
            file: 0,
            lines_before: 0,
            member: None,
            groups_in_file: FxHashMap::default(),
            streams: Streams::default(),
            echoes: BTreeMap::new(),
        }
    }

    pub fn enter(&mut self, harvest: Harvest, examiner: &mut Examiner) {
        if harvest.file != self.file {
            self.end_file(examiner);
            self.file = harvest.file;
        }
        self.counts.records += harvest.records;
        for (line, entry) in harvest.entries {
            let line = self.lines_before + line;
            match entry {
                Entry::Output(observation) => {
                    let assessment = &harvest.assessments[&observation.assessment];
                    self.observe(line, observation, assessment);
                }
                Entry::Event(event) => {
                    let ended = self.streams.push(line, *event);
                    ended.into_iter().for_each(|stream| self.enter_stream(stream, examiner));
                }
                Entry::EndOfStreams => self.end_streams(examiner),
                Entry::Member(name) => {
                    self.end_streams(examiner);
                    self.member = Some(name);
                }
                Entry::Unreadable { why, records } => {
                    self.counts.unreadable += records;
                    let fault = unreadable_input::fault(&why);
                    for _ in 0..records {
                        self.counts.other_failures +=
                            u64::from(self.file_under_group(&fault, line, ""));
                    }
                }
            }
        }
        self.lines_before += harvest.section_lines;
    }

    pub fn end_file(&mut self, examiner: &mut Examiner) {
        self.end_streams(examiner);
        self.count_echoes();
        self.groups_in_file.clear();
        (self.member, self.lines_before) = (None, 0);
    }

    fn end_streams(&mut self, examiner: &mut Examiner) {
        std::mem::take(&mut self.streams)
            .finish()
            .for_each(|stream| self.enter_stream(stream, examiner));
    }

    fn enter_stream(&mut self, (line, response): Joined<'static>, examiner: &mut Examiner) {
        let mut harvest = Harvest::new(self.file, 0);
        examiner.joined(response, &mut harvest);
        for (_, entry) in harvest.entries {
            if let Entry::Output(observation) = entry {
                let assessment = &harvest.assessments[&observation.assessment];
                self.observe(line, observation, assessment);
            }
        }
    }

    fn observe(&mut self, line: usize, observation: Observation, assessment: &Arc<Assessment>) {
        match (observation.identity.call, observation.identity.trace) {
            (None, None) => self.count(line, &observation, assessment),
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
                    self.count(line, &observation, assessment);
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
            self.count(line, &observation, &assessment);
        }
    }

    fn count(&mut self, line: usize, observation: &Observation, assessment: &Assessment) {
        let mut fails = false;
        if let Some((excerpt, own)) = observation.detail.as_deref() {
            for fault in assessment.faults.iter().chain(own) {
                fails |= self.file_under_group(fault, line, excerpt);
            }
        }
        match &assessment.judgment {
            Some((standing, judge)) => {
                self.counts.standings[*standing as usize] += 1;
                self.counts.failing += u64::from(fails);
                self.table.count(judge, *standing);
            }
            None => {
                self.counts.not_checked += 1;
                self.counts.other_failures += u64::from(fails);
            }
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
        if group.lines.len() < self.lines_kept && group.lines.last() != Some(&line) {
            group.lines.push(line);
        }
        group.fault.severity != Severity::Off && self.output.fails_on(group.fault.severity)
    }
}

impl Counts {
    pub fn of(&self, standing: Standing) -> u64 {
        self.standings[standing as usize]
    }

    pub fn judgments(&self) -> u64 {
        self.standings.iter().sum()
    }
}

/// A set that forgets its oldest half when it is full.
#[derive(Default)]
struct Recent {
    newer: FxHashSet<u64>,
    older: FxHashSet<u64>,
}

impl Recent {
    fn contains(&self, key: u64) -> bool {
        self.newer.contains(&key) || self.older.contains(&key)
    }

    /// Says whether the key is new.
    fn insert(&mut self, key: u64) -> bool {
        if self.newer.len() >= CALLS_REMEMBERED {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        self.newer.insert(key) && !self.older.contains(&key)
    }
}
