//! Joins a batch job's output lines to its input lines, by their id within one folder.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::audit::input::{Batch, Input, Text};
use crate::memo::hash;
use crate::reply::{Arena, Json, json};
use crate::text_file::lossy;

/// Forty full OpenAI batches, in 48 MB. Outputs of any further requests stay unjoined.
const MAX_REQUESTS: usize = 2_000_000;

/// The requests wait in a temporary file, since their prompts need not fit in memory.
#[derive(Default)]
pub struct Batches {
    /// Sorted by key.
    index: Vec<Stored>,
    lines: Option<Mutex<File>>,
    /// Which inputs hold the requests. They are read last, when it is known which have an answer.
    pub files: Vec<usize>,
}

struct Stored {
    key: u64,
    offset: u64,
    len: u32,
    is_answered: AtomicBool,
}

pub fn folder_of(path: &Path) -> u64 {
    hash(std::path::absolute(path).unwrap_or_default().parent())
}

impl Batches {
    pub fn index(inputs: &[Input]) -> io::Result<Self> {
        let (mut index, mut spool, mut arena) = (Vec::new(), None, Arena::new());
        let (mut offset, mut files) = (0, Vec::new());
        let may_be_batch = |input: &Input| input.size.is_some() && input.extension() == "jsonl";
        for (file, input) in inputs.iter().enumerate().filter(|(_, input)| may_be_batch(input)) {
            // What cannot be read is reported when the file's own turn comes.
            let Ok(text) = File::open(&input.path).and_then(Text::open) else { continue };
            if !starts_with_request(&text.head, &arena) {
                continue;
            }
            files.push(file);
            let spool = match &mut spool {
                Some(spool) => spool,
                None => spool.insert(BufWriter::new(tempfile::tempfile()?)),
            };
            let (folder, mut written) = (folder_of(&input.path), Ok(()));
            text.split_lines(&mut |batch| {
                let Batch::Lines { bytes, records, .. } = batch else { return };
                for (_, range) in records {
                    let line = &*lossy(&bytes[range]);
                    arena.reset();
                    let request = json::parse(line, &arena).ok().filter(|&line| is_request(line));
                    let Some(key) = request.and_then(|line| key(folder, line)) else { continue };
                    if written.is_ok() && index.len() < MAX_REQUESTS {
                        written = spool.write_all(line.as_bytes());
                        index.push(Stored {
                            key,
                            offset,
                            len: line.len() as u32,
                            is_answered: false.into(),
                        });
                        offset += line.len() as u64;
                    }
                }
            });
            written?;
        }
        index.sort_unstable_by_key(|stored| stored.key);
        let lines = spool.map(BufWriter::into_inner).transpose()?.map(Mutex::new);
        Ok(Batches { index, lines, files })
    }

    /// The one input line that has this output line's id.
    pub fn request_line(&self, folder: u64, output: Json) -> Option<String> {
        let lines = self.lines.as_ref()?;
        let [stored] = self.with_id_of(folder, output) else { return None };
        let mut line = vec![0; stored.len as usize];
        let mut file = lines.lock().ok()?;
        file.seek(SeekFrom::Start(stored.offset)).and_then(|_| file.read_exact(&mut line)).ok()?;
        String::from_utf8(line).ok()
    }

    #[inline]
    pub fn note_answer(&self, folder: u64, output: Json) {
        if let Some(stored) = self.with_id_of(folder, output).first() {
            stored.is_answered.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_answered(&self, folder: u64, request: Json) -> bool {
        let first = self.with_id_of(folder, request).first();
        first.is_some_and(|stored| stored.is_answered.load(Ordering::Relaxed))
    }

    #[inline]
    fn with_id_of(&self, folder: u64, line: Json) -> &[Stored] {
        let Some(key) = self.lines.as_ref().and_then(|_| key(folder, line)) else { return &[] };
        let rest = &self.index[self.index.partition_point(|stored| stored.key < key)..];
        &rest[..rest.iter().take(2).take_while(|stored| stored.key == key).count()]
    }
}

fn starts_with_request(head: &[u8], arena: &Arena) -> bool {
    // A first line longer than the head still shows its keys.
    let head = lossy(head);
    let first = head.trim_start().lines().next().filter(|line| line.starts_with('{'));
    first.is_some_and(|line| is_request(json::salvage(line, arena).value))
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
