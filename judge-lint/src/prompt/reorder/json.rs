//! Moves the members of a prompt's JSON examples, and leaves every other byte where it is.

use std::sync::LazyLock;

use judge_order::{Field, Vocabulary};
use regex::Regex;

use super::{Departure, Members, closest, rank};
use crate::edit::{Comments, Span, key_list};
use crate::pattern::pattern;
use crate::prompt::lead_in::{self, LeadIn};
use crate::prompt::{Form, Spans, Template, json, lines, sentence};

/// Commas, dots for more, and comments.
static SEPARATORS: LazyLock<Regex> =
    pattern!(r"^(?:[\s,;，…]|\.\.\.|\\n|(?://|# |\(|<- |-- ).*|/\*(?s:.*?)\*/)*$");
static REMARK: LazyLock<Regex> =
    pattern!(r#"(?:["0-9>\]]|true|false)(,[ \t]+(?:\(|<- |-- )[^\n]*)$"#);

/// Each JSON object and list of keys in `text`, at any depth, that is not said to be its input.
pub fn objects(text: &str, vocabulary: &Vocabulary) -> Vec<(Form, Vec<Field<Spans>>)> {
    let examples: Vec<_> = json::examples(text).collect();
    let wording = json::blank_out(text, &examples);
    let is_reply = |it: &Template| lead_in::of(&wording, it.span.start) != LeadIn::Other;
    let lists = lines::blocks(&wording).into_iter().chain(sentence::lists(&wording, vocabulary));
    let lists = lists.filter(|list| list.form == Form::Keys && is_reply(list));
    let examples = examples.into_iter().filter(|example| is_reply(&example.whole));
    let examples = examples.flat_map(|example| example.repeats.into_iter().chain([example.whole]));
    let mut open: Vec<_> = lists.chain(examples).map(|it| (it.form, it.fields)).collect();
    let mut objects = Vec::new();
    while let Some((form, mut fields)) = open.pop() {
        open.extend(fields.iter_mut().map(|field| (form, std::mem::take(&mut field.children))));
        objects.push((form, fields));
    }
    objects
}

/// Each JSON example whose keys, at any depth, do not follow `order`.
///
/// Keys that `order` does not name keep their places, and so do unrelated objects.
pub(super) fn departures(text: &str, order: &[Field]) -> Vec<Departure> {
    let departure = |example: json::Example| {
        let mut objects = Vec::new();
        for template in example.repeats.iter().chain([&example.whole]) {
            collect(text, &template.fields, order, &mut objects);
        }
        (!objects.is_empty())
            .then(|| Departure::moving(text, Form::Json, example.whole.span, objects))
    };
    json::examples(text).filter_map(departure).collect()
}

fn collect<T>(
    text: &str,
    fields: &[Field<Spans>],
    order: &[Field<T>],
    objects: &mut Vec<Option<Members>>,
) {
    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
    let wanted = closest(&names, order).1;
    let rank = |field: &Field<Spans>| rank(&field.name, wanted);
    let mut ranked: Vec<_> =
        fields.iter().filter_map(|field| Some((rank(field)?, field.data.member.clone()))).collect();
    if !ranked.is_sorted_by_key(|(rank, _)| *rank) && stand_side_by_side(text, fields) {
        ranked.sort_by_key(|(rank, _)| *rank);
        let members: Vec<_> = ranked.into_iter().map(|(_, member)| whole(text, member)).collect();
        let first = members.iter().map(|member| member.start).min().unwrap_or(0);
        let last = members.iter().map(|member| member.start).max().unwrap_or(0);
        let run = fields.iter().map(|field| whole(text, field.data.member.clone()));
        let run: Vec<_> = run.filter(|member| (first..=last).contains(&member.start)).collect();
        // Template code between two members, such as `{% if %}`, belongs to one of them.
        let is_plain = key_list::gaps(text, &run).all(|gap| SEPARATORS.is_match(gap));
        objects.push(Comments::ANY.parts(text, &members).filter(|_| is_plain));
    }
    for field in fields.iter().filter(|field| !field.children.is_empty()) {
        // An object that `order` does not spell out follows its like.
        let own = rank(field).map(|at| &wanted[at].children[..]).filter(|own| !own.is_empty());
        collect(text, &field.children, own.unwrap_or(order), objects);
    }
}

/// The reader takes `true, (or false)` for one value, but its comma has to stay behind.
fn whole(text: &str, member: Span) -> Span {
    // The `[]` of a TypeScript array follows its braces.
    let brackets = text[member.end..].len() - text[member.end..].trim_start_matches("[]").len();
    let member = member.start..member.end + brackets;
    let remark = REMARK.captures(&text[member.clone()]).and_then(|found| found.get(1));
    let remark = remark.filter(|_| text[member.end..].starts_with(['\r', '\n']));
    let end = remark.map_or(member.end, |remark| member.start + remark.start());
    key_list::with_lines_below(text, &(member.start..end))
}

/// A schema's `allOf` gathers fields from several objects.
fn stand_side_by_side(text: &str, fields: &[Field<Spans>]) -> bool {
    fields.windows(2).all(|pair| {
        let gap = text.get(pair[0].data.member.end..pair[1].data.member.start);
        gap.is_some_and(|gap| !gap.contains("properties"))
    })
}

/// Puts `member`, such as `"quote": "..."`, first in each JSON example that has two of `keys`.
pub fn lead_examples_with(text: &str, keys: &[String], member: &str) -> String {
    let (mut led, mut copied) = (String::new(), 0);
    for fields in json::examples(text).map(|example| example.whole.fields) {
        let known = fields.iter().filter(|field| keys.contains(&field.name)).count();
        let first = fields.iter().map(|field| field.data.member.start).min();
        if let Some(first) = first.filter(|_| known >= 2) {
            let before = &text[copied..first];
            let indent = &before[before.trim_end().len()..];
            led += &format!("{before}{member},{}", if indent.is_empty() { " " } else { indent });
            copied = first;
        }
    }
    led + &text[copied..]
}
