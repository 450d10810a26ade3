//! Tags that stand side by side, as in `<score>4</score> <reason>Thin.</reason>`.

use std::ops::Range;
use std::sync::LazyLock;

use judge_order::Field;
use regex::Regex;

use super::{Departure, closest, rank};
use crate::pattern::pattern;
use crate::prompt::{Form, value};

const MAX_CONTENT_BYTES: usize = 16_000;

static OPENING: LazyLock<Regex> = pattern!(r"<[\w-]+>");

struct Element<'a> {
    name: &'a str,
    span: Range<usize>,
}

pub(super) fn departures(text: &str, order: &[Field]) -> Vec<Departure> {
    let departure = |run: Vec<Element>| {
        let names: Vec<_> = run.iter().map(|element| element.name).collect();
        let wanted = closest(&names, order).1;
        let span = run[0].span.start..run[run.len() - 1].span.end;
        let mut named: Vec<_> = run.iter().filter(|it| rank(it.name, wanted).is_some()).collect();
        named.sort_by_key(|element| rank(element.name, wanted));
        let members: Vec<_> = named.iter().map(|element| vec![element.span.clone()]).collect();
        let is_in_order = members.is_sorted_by_key(|parts| parts[0].start);
        (!is_in_order).then(|| Departure::moving(text, Form::Tags, span, vec![Some(members)]))
    };
    runs(text, order).into_iter().filter_map(departure).collect()
}

/// The elements that `order` names, in runs with no words between. A repeated name starts a new run.
fn runs<'a>(text: &'a str, order: &[Field]) -> Vec<Vec<Element<'a>>> {
    let (mut runs, mut passed): (Vec<Vec<Element>>, _) = (Vec::new(), 0);
    for opening in OPENING.find_iter(text) {
        let name = opening.as_str().trim_matches(['<', '>']);
        if opening.start() < passed || closest(&[name], order).0 == 0 {
            continue;
        }
        let reach =
            &text[opening.end()..text.floor_char_boundary(opening.end() + MAX_CONTENT_BYTES)];
        let closing = format!("</{name}>");
        let Some((content, _)) = reach.split_once(&closing) else { continue };
        // "Put it in <score> tags" opens nothing, and `<score>{{ score }}</score>` is an input.
        if content.contains(opening.as_str()) || value::is_interpolation(content) {
            continue;
        }
        let span = opening.start()..opening.end() + content.len() + closing.len();
        let is_adjacent = !text[passed..span.start].contains(char::is_alphabetic);
        passed = span.end;
        match runs.last_mut().filter(|run| is_adjacent && run.iter().all(|it| it.name != name)) {
            Some(run) => run.push(Element { name, span }),
            None => runs.push(vec![Element { name, span }]),
        }
    }
    runs
}
