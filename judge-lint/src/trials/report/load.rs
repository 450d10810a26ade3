//! Loads run files and tables as entries.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{is_missing, spelling};
use super::entries::{Arm, Details, Entries, Entry, Names, Tokens};
use crate::output::counted;
use crate::record;
use crate::trials::input::{self, Fields, Row, cell, required_cell};
use crate::trials::pair::AnswerOrder;
use crate::trials::run_file::{self, Call, CallOutcome, Failure, Quotes, RunFile};

const MAX_ARMS: usize = 200;
const MAX_ARMS_IN_GROUPS: usize = 1000;
const NO_GROUP: &str = "(none)";

pub fn load(files: &[PathBuf], by: Option<&str>) -> Result<Entries> {
    let mut loader = Loader { entries: Entries::default(), by, repeats: Names::default() };
    for path in files {
        refuse_recording(path)?;
        let is_run = run_file::version(path)?.is_some();
        let arms = if is_run { loader.run(path) } else { loader.table(path) }?;
        arms.into_iter().for_each(|arm| add_arm(&mut loader.entries.arms, arm));
    }
    let mut entries = loader.entries;
    ensure!(
        entries.arms.len() <= MAX_ARMS,
        "more than {MAX_ARMS} arms; is `arm` the right column?"
    );
    ensure!(entries.arms.iter().any(|arm| !arm.entries.is_empty()), "no call has finished yet");
    if let Some(by) = by {
        let groups = &entries.groups.texts;
        ensure!(groups != &[NO_GROUP], "--by {by}: no item has that field");
        let most = MAX_ARMS_IN_GROUPS / entries.arms.len();
        ensure!(groups.len() <= most, "--by {by}: more than {most} different values");
    }
    tell_apart(&mut entries.arms);
    Ok(entries)
}

fn refuse_recording(path: &Path) -> Result<()> {
    let (mut start, name) = (Vec::new(), path.display());
    input::open(path)?
        .take(100)
        .read_to_end(&mut start)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !record::is_recording(&start),
        "{name} is a recording, which has no arms to compare\n\
         help: first make a run file, with `judge-lint run --from {name} --out run.jsonl`"
    );
    Ok(())
}

/// Tables that split one arm's rows between them are joined. Runs never are.
fn add_arm(arms: &mut Vec<Arm>, arm: Arm) {
    let is_other_part = |known: &&mut Arm| {
        !arm.is_run && !known.is_run && known.own_name == arm.own_name && {
            let keys: FxHashSet<_> = known.entries.iter().map(Entry::key).collect();
            !arm.entries.iter().any(|entry| keys.contains(&entry.key()))
        }
    };
    match arms.iter_mut().find(is_other_part) {
        Some(known) => known.entries.extend(arm.entries),
        None => arms.push(arm),
    }
}

/// Lengthens each name that is taken twice until it is not.
fn tell_apart(arms: &mut [Arm]) {
    let leads: [fn(&Path, usize) -> String; 3] = [
        |file, _| file.file_stem().unwrap_or_default().display().to_string(),
        |file, _| file.display().to_string(),
        |_, place| (place + 1).to_string(),
    ];
    for lead in leads {
        let names: Vec<_> = arms.iter().map(|arm| arm.name.clone()).collect();
        for (place, arm) in arms.iter_mut().enumerate() {
            if names.iter().filter(|&name| *name == arm.name).count() > 1 {
                arm.name = format!("{}:{}", lead(&arm.file, place), arm.own_name);
            }
        }
    }
}

/// The arms of one file.
struct FileArms<'a> {
    path: &'a Path,
    is_run: bool,
    names: Names,
    arms: Vec<Arm>,
}

impl<'a> FileArms<'a> {
    fn new(path: &'a Path, is_run: bool) -> Self {
        FileArms { path, is_run, names: Names::default(), arms: Vec::new() }
    }

    fn number(&mut self, name: &str) -> usize {
        let number = self.names.number(name);
        if number == self.arms.len() {
            let (name, file) = (name.to_owned(), self.path.to_owned());
            self.arms.push(Arm {
                own_name: name.clone(),
                name,
                file,
                is_run: self.is_run,
                ..Arm::default()
            });
        }
        number
    }
}

struct Loader<'a> {
    entries: Entries,
    by: Option<&'a str>,
    repeats: Names,
}

impl Loader<'_> {
    fn table(&mut self, path: &Path) -> Result<Vec<Arm>> {
        let mut arms = FileArms::new(path, false);
        let mut lines = FxHashMap::default();
        let mut unnumbered: FxHashMap<_, usize> = FxHashMap::default();
        let mut has_verdicts = false;
        input::read_rows(path, &["id", "arm", "verdict"], |Row { line, fields }| {
            let item = self.item(&fields)?;
            let arm = arms.number(&required_cell(&fields, "arm")?);
            let order = cell(&fields, "order")?.map(|text| {
                AnswerOrder::parse(&text)
                    .with_context(|| format!("`order` is `{text}`, not AB or BA"))
            });
            let order = order.transpose()?;
            let repeat = match cell(&fields, "repeat")? {
                Some(text) => self.repeats.number(&spelling(&text)),
                None => {
                    let seen = unnumbered.entry((arm, item, order)).or_default();
                    *seen += 1;
                    self.repeats.number(&format!("#{seen}"))
                }
            };
            if let Some(first) = lines.insert((arm, item, order, repeat), line) {
                bail!("the same id, arm, order and repeat as line {first}");
            }
            has_verdicts =
                has_verdicts || fields.keys().any(|key| input::same_name(key, "verdict"));
            let said = cell(&fields, "verdict")?.filter(|text| !is_missing(text));
            let said = said.map(|text| self.entries.words.number(&text)).ok_or(Failure::Error);
            let group = self.group(&fields);
            let entry = Entry { item, order, repeat, group, said, line, details: None };
            arms.arms[arm].entries.push(entry);
            Ok(())
        })?;
        ensure!(has_verdicts, "{}: no row has a `verdict`", path.display());
        ensure!(arms.arms.len() <= MAX_ARMS, "{}: more than {MAX_ARMS} arms", path.display());
        Ok(arms.arms)
    }

    fn run(&mut self, path: &Path) -> Result<Vec<Arm>> {
        let RunFile { runs, review, items, calls, reviews, replaced, .. } = RunFile::read(path)?;
        let mut arms = FileArms::new(path, true);
        for name in runs.iter().flat_map(|start| &start.arms) {
            arms.number(name);
        }
        let mut groups = FxHashMap::default();
        for fields in items.into_values() {
            let item = self.item(&fields).with_context(|| path.display().to_string())?;
            groups.insert(item, self.group(&fields));
            self.entries.items.entry(item).or_insert(fields);
        }
        let mut place = |loader: &mut Self, id: &str| {
            let item = loader.entries.ids.number(id);
            (item, *groups.entry(item).or_insert_with(|| loader.group(&Fields::new())))
        };
        for call in calls.values().flatten().chain(&replaced) {
            let (arm, (_, group)) = (arms.number(&call.of.arm), place(self, &call.of.id));
            let tokens = Tokens { input: call.input_tokens, output: call.output_tokens };
            arms.arms[arm].spent.push((group, tokens));
        }
        let mut finished = 0;
        for (key, steps) in calls {
            let (said, details) = match steps.last().map(|call| &call.outcome) {
                Some(CallOutcome::Failed { kind, .. }) => (Err(*kind), None),
                Some(CallOutcome::Judged { said, rationale, .. }) => {
                    let details = details(&steps, rationale, reviews.get(&key));
                    (Ok(self.entries.words.number(said)), Some(Box::new(details)))
                }
                _ => continue,
            };
            let (item, group) = place(self, &key.id);
            let (arm, order, repeat) = (arms.number(&key.arm), key.order, key.repeat as usize);
            let entry = Entry { item, order, repeat, group, said, line: 0, details };
            arms.arms[arm].entries.push(entry);
            finished += 1;
        }
        let planned = runs.last().map_or(0, |start| start.judgments);
        if finished < planned {
            self.entries.warnings.push(format!(
                "{} is unfinished, with {finished} of {}; the same `run` command resumes it.",
                path.display(),
                counted(planned, "judgment"),
            ));
        }
        for arm in &mut arms.arms {
            arm.judge = runs.iter().rev().find_map(|start| start.judge.clone());
            arm.model = runs.last().map(|start| start.model.clone());
            arm.reviewer = review.as_ref().map(|start| start.model.clone());
        }
        Ok(arms.arms)
    }

    /// Numbers an item and notes its label, which holds for all of its rows in every file.
    fn item(&mut self, fields: &Fields) -> Result<usize> {
        let id = required_cell(fields, "id")?;
        let Entries { ids, words, labels, .. } = &mut self.entries;
        let item = ids.number(&id);
        if let Some(label) = cell(fields, "label")?.filter(|text| !is_missing(text)) {
            let word = words.number(&label);
            let first = *labels.entry(item).or_insert(word);
            let earlier = &words.texts[first];
            let agrees = first == word || spelling(earlier) == spelling(&label);
            ensure!(agrees, "id `{id}` is labelled `{label}` here and `{earlier}` earlier");
        }
        Ok(item)
    }

    fn group(&mut self, fields: &Fields) -> usize {
        let Some(by) = self.by else { return 0 };
        let nested = || {
            let mut names = by.split('.');
            let top = input::field(fields, names.next()?)?;
            names.try_fold(top, |value, name| input::field(value.as_object()?, name))
        };
        let value = input::field(fields, by).or_else(nested).map(input::as_text);
        let value = value.as_deref().map(str::trim).filter(|text| !text.is_empty());
        self.entries.groups.number(value.unwrap_or(NO_GROUP))
    }
}

fn details(steps: &[Call], rationale: &str, review: Option<&Vec<Call>>) -> Details {
    let total =
        |of: fn(&Call) -> Option<u64>| steps.iter().map(|call| Some(of(call)? as f64)).sum();
    let mut all = Quotes::default();
    for call in steps {
        if let CallOutcome::Judged { quotes, .. } | CallOutcome::Recorded { quotes, .. } =
            call.outcome
        {
            all.given = all.given.saturating_add(quotes.given);
            all.verbatim = all.verbatim.saturating_add(quotes.verbatim);
        }
    }
    let records = steps.iter().filter_map(|call| match &call.outcome {
        CallOutcome::Recorded { record, .. } => Some(record.clone()),
        _ => None,
    });
    Details {
        rationale: rationale.to_owned(),
        records: records.collect(),
        calls: steps.len(),
        input_tokens: total(|call| call.input_tokens),
        output_tokens: total(|call| call.output_tokens),
        latency_ms: steps.iter().map(|call| call.latency_ms as f64).sum(),
        quotes: all,
        review: review.and_then(|calls| match calls.last()?.outcome {
            CallOutcome::Reviewed(labels) => Some(labels),
            _ => None,
        }),
    }
}
