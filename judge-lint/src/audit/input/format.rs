//! Tells a file's container from its name and its first bytes.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::ZIP_MAGIC;
use super::document::COLLECTIONS;
use crate::pattern::pattern;

const YAML_STARTS: &[&str] = &["---\n", "---\r", "interactions:", "http_interactions:", "when:"];
const LINES_SAMPLED: usize = 40;

pub enum Format {
    Lines { is_log: bool },
    Document,
    Yaml,
    Table,
    Whole,
    Archive,
    Unsupported(&'static Unread),
}

/// A kind of file that may well hold replies, and that is not read.
pub struct Unread {
    pub name: &'static str,
    pub way_out: &'static str,
    pub extensions: &'static [&'static str],
    /// Bytes that such a file has, and their offset.
    signature: (&'static [u8], usize),
}

const EXPORT: &str = "export the table as JSONL or CSV";
const UNPACK: &str = "unpack it, or use gzip, zstd or zip";

#[rustfmt::skip]
pub static UNREAD: &[Unread] = &[
    Unread { name: "Parquet", way_out: EXPORT, extensions: &["parquet"], signature: (b"PAR1", 0) },
    Unread { name: "Arrow", way_out: EXPORT, extensions: &["arrow", "feather"], signature: (b"ARROW1", 0) },
    Unread { name: "Avro", way_out: EXPORT, extensions: &["avro"], signature: (b"Obj\x01", 0) },
    Unread { name: "SQLite", way_out: EXPORT, extensions: &["sqlite", "sqlite3", "db"], signature: (b"SQLite format 3\0", 0) },
    Unread { name: "DuckDB", way_out: EXPORT, extensions: &["duckdb"], signature: (b"DUCK\x40", 8) },
    Unread { name: "a pickle", way_out: EXPORT, extensions: &["pkl", "pickle"], signature: (b"\x80", 0) },
    Unread { name: "Excel", way_out: EXPORT, extensions: &["xls", "xlsx"], signature: (b"\xd0\xcf\x11\xe0", 0) },
    Unread { name: "tar", way_out: UNPACK, extensions: &["tar", "tgz"], signature: (b"ustar\0", 257) },
    Unread { name: "xz", way_out: UNPACK, extensions: &["xz"], signature: (b"\xfd7zXZ", 0) },
    Unread { name: "bzip2", way_out: UNPACK, extensions: &["bz2"], signature: (b"1AY&SY", 4) },
    Unread { name: "7z", way_out: UNPACK, extensions: &["7z"], signature: (b"7z\xbc\xaf", 0) },
];
static OTHER_BINARY: Unread = Unread {
    name: "a binary file of this kind",
    way_out: "give the replies as JSON, YAML, CSV or a text log",
    extensions: &[],
    signature: (b"", 0),
};

impl Format {
    pub fn of(extension: &str, head: &[u8], is_all_read: bool) -> Self {
        let start = head.trim_ascii_start();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|p| start.starts_with(p.as_bytes()));
        let holds = |text: &str| memmem::find(head, text.as_bytes()).is_some();
        let is_json = starts(&["{", "["]);
        let is_of_kind = |kind: &&Unread| {
            let (bytes, offset) = kind.signature;
            kind.extensions.contains(&extension) && !is_json
                || head.get(offset..).is_some_and(|rest| rest.starts_with(bytes))
        };
        match extension {
            _ if head.starts_with(ZIP_MAGIC) => Format::Archive,
            _ if let Some(kind) = UNREAD.iter().find(is_of_kind) => Format::Unsupported(kind),
            _ if head.starts_with(b"\0\0") && is_all_read && holds(":event-type") => Format::Whole,
            _ if !matches!(extension, "csv" | "tsv" | "yaml" | "yml") && looks_like_log(start) => {
                Format::Lines { is_log: true }
            }
            // Exports pad cells with NULs, but not the header.
            "csv" | "tsv" if !first_line(start).contains(&0) => Format::Table,
            _ if !is_json && head.iter().take(256).any(|&byte| byte == 0) => {
                Format::Unsupported(&OTHER_BINARY)
            }
            "yaml" | "yml" => Format::Yaml,
            _ if starts(&["data:", "event:"]) => Format::Lines { is_log: false },
            "jsonl" | "ndjson" | "sse" if !is_indented_json(start) => {
                Format::Lines { is_log: false }
            }
            "log" if !(start.starts_with(b"[") && is_indented_json(start)) => {
                Format::Lines { is_log: true }
            }
            _ if is_json_lines(extension, start) => Format::Lines { is_log: false },
            "json" | "har" if start.starts_with(b"[") => Format::Document,
            _ if is_json && !is_all_read => Format::Document,
            "json" | "har"
                if is_json && COLLECTIONS.iter().any(|key| holds(&format!("\"{key}\""))) =>
            {
                Format::Document
            }
            _ if starts(YAML_STARTS) && holds("body:") => Format::Yaml,
            _ if !is_json && (holds("\"{\"\"") || holds("  \"\"") && holds("\"{")) => Format::Table,
            _ if is_all_read => Format::Whole,
            _ => Format::Lines { is_log: true },
        }
    }
}

fn first_line(start: &[u8]) -> &[u8] {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    &line[..line.len().min(256)]
}

/// Whether the text opens with a date, a level or a printed instance, whatever the file's name.
/// A log that was rotated by truncation has NULs before that.
fn looks_like_log(start: &[u8]) -> bool {
    static OPENING: LazyLock<Regex> = pattern!(
        r"(?x-u)^\x00*(
              \[?( \d{4}[-/]\d\d[-/]\d\d[T\x20]\d\d: | \d\d:\d\d:\d\d | (DEBUG|INFO|WARN|WARNING|ERROR)\b )
            | [A-Z]\w+\(\s*\w+=
            | (time|ts|level|content)=
        )"
    );
    !start.starts_with(b"{") && OPENING.is_match(start)
}

fn is_indented_json(start: &[u8]) -> bool {
    matches!(first_line(start).trim_ascii(), b"{" | b"[" | b"[{")
}

/// A raw reply may hold two objects as well, but then neither holds a reply.
fn is_json_lines(extension: &str, start: &[u8]) -> bool {
    let lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let sample: Vec<_> = lines.filter(|line| !line.is_empty()).take(LINES_SAMPLED).collect();
    let is_value = |line: &&&[u8]| matches!(line, [b'{', .., b'}'] | [b'[', .., b']']);
    let values = sample.iter().filter(is_value).count();
    let enough = if extension == "json" || memmem::find(start, b"{\\").is_some() { 2 } else { 3 };
    values >= enough && values * 3 >= sample.len() * 2 && !is_indented_json(start)
}
