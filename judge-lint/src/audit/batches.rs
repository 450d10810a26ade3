//! Joins a batch job's output lines to its input lines, by their id within one folder.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use super::input::{Batch, Input, Text};
use super::search::hash;
use crate::reply::{Arena, Json, json};

/// Forty full OpenAI batches, in 48 MB. Outputs of any further requests stay unjoined.
const MAX_REQUESTS: usize = 2_000_000;

/// The requests wait in a temporary file, since their prompts need not fit in memory.
#[derive(Default)]
pub struct Batches {
    /// Sorted by key.
    index: Vec<Stored>,
    lines: Option<Mutex<File>>,
}

struct Stored {
    key: u64,
    offset: u64,
    len: usize,
}

pub fn folder_of(path: &Path) -> u64 {
    hash(std::path::absolute(path).unwrap_or_default().parent())
}

impl Batches {
    pub fn index(inputs: &[Input]) -> io::Result<Self> {
        let (mut index, mut spool, mut arena) = (Vec::new(), None, Arena::new());
        let mut offset = 0;
        for input in
            inputs.iter().filter(|input| input.size.is_some() && input.extension() == "jsonl")
        {
            // What cannot be read is reported when the file's own turn comes.
            let Ok(text) = File::open(&input.path).and_then(Text::open) else { continue };
            if !starts_with_request(&text.head, &arena) {
                continue;
            }
            let spool = match &mut spool {
                Some(spool) => spool,
                None => spool.insert(BufWriter::new(tempfile::tempfile()?)),
            };
            let (folder, mut written) = (folder_of(&input.path), Ok(()));
            text.split_lines(&mut |batch| {
                let Batch::Lines { bytes, .. } = batch else { return };
                for line in String::from_utf8_lossy(&bytes).lines() {
                    arena.reset();
                    let request = json::parse(line, &arena).ok().filter(|&line| is_request(line));
                    let Some(key) = request.and_then(|line| key(folder, line)) else { continue };
                    if written.is_ok() && index.len() < MAX_REQUESTS {
                        written = spool.write_all(line.as_bytes());
                        index.push(Stored { key, offset, len: line.len() });
                        offset += line.len() as u64;
                    }
                }
            });
            written?;
        }
        index.sort_unstable_by_key(|stored| stored.key);
        let lines = spool.map(BufWriter::into_inner).transpose()?.map(Mutex::new);
        Ok(Batches { index, lines })
    }

    /// The one input line that has this output line's id.
    pub fn request_line(&self, folder: u64, output: Json) -> Option<String> {
        let lines = self.lines.as_ref()?;
        let key = key(folder, output)?;
        let from = self.index.partition_point(|stored| stored.key < key);
        let mut matches = self.index[from..].iter().take_while(|stored| stored.key == key);
        let (Some(stored), None) = (matches.next(), matches.next()) else { return None };
        let mut line = vec![0; stored.len];
        let mut file = lines.lock().ok()?;
        file.seek(SeekFrom::Start(stored.offset)).and_then(|_| file.read_exact(&mut line)).ok()?;
        String::from_utf8(line).ok()
    }
}

fn starts_with_request(head: &[u8], arena: &Arena) -> bool {
    // A first line longer than the head still shows its keys.
    let head = String::from_utf8_lossy(head);
    let first = head.trim_start().lines().next().filter(|line| line.starts_with('{'));
    first.is_some_and(|line| is_request(json::salvage(line, arena).json))
}

fn is_request(line: Json) -> bool {
    key(0, line).is_some()
        && line.any(&["body", "params", "request"]).is_some()
        && line.any(&["response", "result"]) == Json::Null
}

fn key(folder: u64, line: Json) -> Option<u64> {
    let id = line.any(&["custom_id", "key"]);
    id.is_some().then(|| hash((folder, id)))
}
