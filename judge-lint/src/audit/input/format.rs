//! Tells a file's container from its name and its first bytes.

use memchr::memmem;

use super::ZIP_MAGIC;
use super::document::COLLECTIONS;

const YAML_STARTS: &[&str] = &["---\n", "---\r", "interactions:", "http_interactions:", "when:"];
const LINES_SAMPLED: usize = 40;

pub enum Format {
    Lines { is_log: bool },
    Document,
    Yaml,
    Table,
    Whole,
    Archive,
    Unsupported(&'static str),
}

impl Format {
    pub fn of(extension: &str, head: &[u8], is_all_read: bool) -> Self {
        let start = head.trim_ascii_start();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|p| start.starts_with(p.as_bytes()));
        let holds = |text: &str| memmem::find(head, text.as_bytes()).is_some();
        let is_json = starts(&["{", "["]);
        match extension {
            _ if head.starts_with(ZIP_MAGIC) => Format::Archive,
            _ if head.starts_with(b"PAR1") => {
                Format::Unsupported("Parquet is not read; export the table as JSONL or CSV")
            }
            _ if head.starts_with(b"\0\0") && is_all_read && holds(":event-type") => Format::Whole,
            // Exports pad cells with NULs, but not the header.
            "csv" | "tsv" if !first_line(start).contains(&0) => Format::Table,
            _ if !is_json && head.iter().take(256).any(|&byte| byte == 0) => {
                Format::Unsupported("a binary file, in no format of recordings")
            }
            "yaml" | "yml" => Format::Yaml,
            _ if starts(&["data:", "event:"]) => Format::Lines { is_log: false },
            "jsonl" | "ndjson" | "sse" if !is_indented_json(start) => {
                Format::Lines { is_log: false }
            }
            "log" if !is_indented_json(start) => Format::Lines { is_log: true },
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
