//! The run file: versioned JSONL that only grows, and in which a later line replaces an earlier.

mod append;
mod line;
mod token_limits;

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::input::{self, Fields};
use crate::own_file::OwnFile;
pub use append::Appender;
pub use line::{Call, CallOutcome, Failure, Key, Labels, Line, Quotes, Start, VERSION};
pub use token_limits::TokenLimits;

const MAX_LINE: u64 = 256 << 20;

pub const RUN_FILE: OwnFile = OwnFile {
    kind: "a run file",
    is_one: |path, start| is_torn_opening(start) || version(path).is_ok_and(|it| it.is_some()),
};

/// Each judgment's calls, by step.
pub type Calls = BTreeMap<Key, Vec<Call>>;

#[derive(Default)]
pub struct RunFile {
    pub runs: Vec<Start>,
    /// The review that `reviews` belong to.
    pub review: Option<Start>,
    pub items: BTreeMap<String, Fields>,
    pub calls: Calls,
    pub reviews: Calls,
    /// The calls of judgments that were made again. They were paid for too.
    pub replaced: Vec<Call>,
    /// The bytes that the file had before it was read.
    pub size: u64,
    /// The bytes of a last line that a kill cut short.
    pub torn: usize,
}

/// The version of the format, if the file is a run file at all.
pub fn version(path: &Path) -> Result<Option<u32>> {
    #[derive(Deserialize)]
    struct First {
        judge_lint_run: u32,
    }
    let first = serde_json::Deserializer::from_reader(input::open(path)?.take(1 << 20));
    Ok(first.into_iter::<First>().next().and_then(Result::ok).map(|first| first.judge_lint_run))
}

/// Whether a whole file is a first line that a kill cut short.
fn is_torn_opening(text: &str) -> bool {
    const OPENING: &str = r#"{"judge_lint_run":"#;
    let is_cut = serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof());
    is_cut && !text.contains('\n') && (text.starts_with(OPENING) || OPENING.starts_with(text))
}

/// Hands over each whole line, and returns the size of a torn last one.
fn read_lines<Body: for<'de> Deserialize<'de>>(
    path: &Path,
    mut take: impl FnMut(Line<Body>) -> Result<()>,
) -> Result<usize> {
    let name = path.display();
    match version(path)? {
        None => bail!("{name} is not a run file"),
        Some(..=VERSION) => {}
        Some(newer) => bail!("{name} is a version {newer} run file; upgrade judge-lint to read it"),
    }
    let (mut file, mut bytes) = (input::open(path)?, Vec::new());
    for number in 1.. {
        bytes.clear();
        let size = file.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes);
        match size.with_context(|| format!("cannot read {name}"))? as u64 {
            0 => break,
            MAX_LINE => bail!("{name}:{number}: over the limit of {} MB a line", MAX_LINE >> 20),
            _ if bytes.trim_ascii().is_empty() => continue,
            _ => {}
        }
        match serde_json::from_slice(&bytes) {
            Err(_) if !bytes.ends_with(b"\n") => return Ok(bytes.len()),
            line => line.map_err(anyhow::Error::from).and_then(&mut take),
        }
        .with_context(|| format!("{name}:{number}: damaged line; delete it to go on"))?;
    }
    Ok(0)
}

/// Hands over each wanted call, with the request that it sent.
pub fn read_requests(
    path: &Path,
    is_wanted: impl Fn(&Call) -> bool,
    mut take: impl FnMut(Call, &Value),
) -> Result<()> {
    read_lines(path, |line: Line<String>| {
        if let Some((call, request)) = line.call.filter(&is_wanted).zip(line.request) {
            take(call, &serde_json::from_str(&request)?);
        }
        Ok(())
    })?;
    Ok(())
}

impl RunFile {
    /// What `--out` holds so far. Fails if it is any other kind of file.
    pub fn read_output(path: &Path) -> Result<Self> {
        RUN_FILE.check(path)?;
        let size = path.metadata().map_or(0, |file| file.len());
        if size == 0 || version(path)?.is_none() {
            return Ok(RunFile { size, torn: size as usize, ..RunFile::default() });
        }
        RunFile::read(path)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let size = path.metadata().map_or(0, |file| file.len());
        let mut file = RunFile { size, ..RunFile::default() };
        file.torn = read_lines::<IgnoredAny>(path, |line| file.take(line))?;
        Ok(file)
    }

    fn take<Body>(&mut self, line: Line<Body>) -> Result<()> {
        if let Some(start) = line.run {
            for earlier in &self.runs {
                let changes = start.changes_from(earlier).join(", ");
                ensure!(changes.is_empty(), "a run with another {changes} starts here");
            }
            self.runs.push(start);
        }
        if let Some(start) = line.review {
            if self.review.as_ref().is_some_and(|old| !start.changes_from(old).is_empty()) {
                self.reviews.clear();
            }
            self.review = Some(start);
        }
        if let Some(item) = line.item {
            self.items.insert(input::required_cell(&item, "id")?.into_owned(), item);
        }
        if let Some(call) = line.call {
            let is_review = call.is_review();
            let calls = if is_review { &mut self.reviews } else { &mut self.calls };
            let steps = calls.entry(call.of.clone()).or_default();
            // A step without the ones before it belongs to a judgment that must be made again.
            let replaced = if call.step <= steps.len() {
                steps.splice(call.step.., [call]).collect()
            } else {
                vec![call]
            };
            self.replaced.extend(replaced.into_iter().filter(|_| !is_review));
        }
        Ok(())
    }
}
