//! A reply on one short line, with its keys in order. Nothing else of a record is ever quoted.

use crate::audit::search::FoundOutput;
use crate::output::shortened;
use crate::reply::Json;

const MAX_BYTES: usize = 160;
const MAX_STRING_BYTES: usize = 48;

pub fn of_output(output: &FoundOutput) -> String {
    match output.reply {
        Some(reply) if !output.is_text => of(reply.json),
        _ => shortened(output.text.trim(), MAX_BYTES).into_owned(),
    }
}

pub fn of(reply: Json) -> String {
    let mut text = String::with_capacity(2 * MAX_BYTES);
    write(reply, &mut text);
    if text.len() > MAX_BYTES { shortened(&text, MAX_BYTES).into_owned() } else { text }
}

fn write(value: Json, out: &mut String) {
    match value {
        Json::Text(text) => out.extend(["\"", &shortened(text, MAX_STRING_BYTES), "\""]),
        Json::Array(items) => write_all("[", items.iter().map(|&item| (None, item)), "]", out),
        Json::Object(members) => {
            write_all("{", members.iter().map(|&(key, value)| (Some(key), value)), "}", out)
        }
        scalar => out.push_str(&scalar.to_string()),
    }
}

fn write_all<'a>(
    open: &str,
    all: impl Iterator<Item = (Option<&'a str>, Json<'a>)>,
    close: &str,
    out: &mut String,
) {
    out.push_str(open);
    for (index, (key, value)) in all.enumerate() {
        if out.len() > MAX_BYTES {
            break;
        }
        out.push_str(if index == 0 { "" } else { ", " });
        if let Some(key) = key {
            write(Json::Text(key), out);
            out.push_str(": ");
        }
        write(value, out);
    }
    out.push_str(close);
}
