//! Keys that are listed without quotes: `with the fields score (0 to 1), passed and reason`.

use std::ops::Range;

use judge_order::{Hint, Vocabulary, is_unspaced};

use super::Form;
use super::phrases::Cue;

/// "a brief one-line explanation"
const MAX_ITEM_WORDS: usize = 4;

/// The sentence's own list, then each that it has in brackets: `(objects with id, score, reason)`.
pub fn all<'a>(
    sentence: &'a str,
    vocabulary: &'a Vocabulary,
) -> impl Iterator<Item = (Vec<Range<usize>>, Form)> + 'a {
    let inner = |(open, _)| Some(open + 1..open + sentence[open..].find(')')?);
    let bracketed = sentence.match_indices('(').filter_map(inner);
    std::iter::once(0..sentence.len()).chain(bracketed).map(|part| {
        let lead = sentence[..part.start].trim_end_matches([' ', '(']);
        let (names, form) = read(&sentence[part.clone()], Cue::Structure.ends(lead), vocabulary);
        (names.into_iter().map(|it| part.start + it.start..part.start + it.end).collect(), form)
    })
}

/// The names in the list. It is prose if it only describes them: "a score and a brief reason".
///
/// One that `is_announced`, as by `JSON (`, needs no word to open it.
fn read(sentence: &str, is_announced: bool, vocabulary: &Vocabulary) -> (Vec<Range<usize>>, Form) {
    let words = words(sentence);
    if sentence.contains(is_unspaced) {
        return (unspaced(sentence, words), Form::Keys);
    }
    let is_outside_brackets = |cue: &Range<usize>| words.iter().any(|word| word.start == cue.start);
    let identifier = words.iter().find(|word| is_identifier(&sentence[(*word).clone()]));
    let has_identifier = identifier.is_some();
    let keys = Cue::Keys.all(sentence).filter(is_outside_brackets);
    let keys =
        keys.filter(|cue| words.iter().filter(|word| word.start >= cue.end).nth(1).is_some());
    let with = || {
        let colon = sentence.find(": ").filter(|&at| {
            has_identifier
                || sentence.contains("), ")
                || Cue::Obligation.ends(&sentence[..at])
                || sentence[at + 2..].split(',').all(|item| !item.trim().contains(' '))
        });
        // In "with a JSON report including is_spam, …" the list opens at the later word.
        let opens = |cue: &Range<usize>| identifier.is_some_and(|first| cue.end <= first.start);
        let first_item = Cue::With.first(sentence).map(|cue| {
            sentence[cue.end..].find([',', '(']).map_or(sentence.len(), |at| cue.end + at)
        });
        let with = Cue::With.all(sentence).filter(|cue| opens(cue) && Some(cue.end) <= first_item);
        let with = with.last().or_else(|| Cue::With.first(sentence));
        let with = with.or_else(|| Cue::Obligation.first(sentence));
        with.filter(|_| has_identifier).or(colon.map(|at| at..at + 1))
    };
    let Some(cue) = keys.last().or_else(with).or(is_announced.then_some(0..0)) else {
        return (Vec::new(), Form::Keys);
    };

    let listed = &words[words.partition_point(|word| word.start < cue.end)..];
    let text = |word: &Range<usize>| &sentence[word.clone()];
    let runs = listed.chunk_by(|a, b| !parts_items(&sentence[a.end..b.start]));
    let (mut names, mut form) = (Vec::new(), Form::Keys);
    for item in runs.flat_map(|run| run.split(|word| Cue::And.is(text(word)))) {
        let is_described =
            item.first().is_some_and(|word| matches!(text(word), "a" | "an" | "your"));
        let item = &item[item.iter().take_while(|word| Cue::Joiner.is(text(word))).count()..];
        let Some(first) = item.first() else { continue };
        if Cue::Negation.is(text(first)) || Cue::Sequence.is(text(first)) {
            break;
        }
        let has_role = |word: &&Range<usize>| vocabulary.read(text(word)).hint != Hint::None;
        let head = item.iter().take(MAX_ITEM_WORDS).find(has_role).filter(|_| is_described);
        if head.is_some() && !item.iter().any(|word| Cue::Key.is(text(word))) {
            form = Form::Prose;
        }
        names.push(head.unwrap_or(first).clone());
    }
    (names, form)
}

/// `claim_id` or `claimId`, which no sentence has for a word.
fn is_identifier(word: &str) -> bool {
    word.contains('_') || word.find(char::is_uppercase).is_some_and(|hump| hump > 1)
}

/// Whether a comma stands between two words, other than inside brackets.
fn parts_items(gap: &str) -> bool {
    gap.rsplit(')').next().is_some_and(|rest| rest.contains([',', ';']))
}

/// In Chinese, Japanese or Korean, each Latin word is a key: `包含 score、reason`.
fn unspaced(sentence: &str, mut names: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if !Cue::Structure.is_in(sentence) {
        return Vec::new();
    }
    let labels = labels(sentence);
    if labels.len() > 1 {
        return labels;
    }
    names.retain(|name| !Cue::Structure.is(&sentence[name.clone()]));
    // After "containing", the language's own nouns are keys too.
    if let Some(cue) = Cue::Keys.first(sentence).filter(|cue| !sentence[cue.clone()].is_ascii()) {
        let end = Cue::Negation
            .first(&sentence[cue.end..])
            .map_or(sentence.len(), |it| cue.end + it.start);
        let nouns = Cue::Verdict.all(sentence).chain(Cue::Reasoning.all(sentence));
        names.extend(nouns.filter(|noun| {
            !sentence[noun.clone()].is_ascii() && !is_in_brackets(&sentence[..noun.start])
        }));
        names.retain(|name| cue.end <= name.start && name.end <= end);
        names.sort_by_key(|name| name.start);
        names.dedup_by(|next, previous| next.start < previous.end);
    }
    names
}

/// `格式：类别：…，理由：…`
fn labels(sentence: &str) -> Vec<Range<usize>> {
    let label = |(end, _)| {
        let name = sentence[..end].rsplit(|c| !is_unspaced(c)).next()?;
        (!name.is_empty() && !Cue::Structure.is_in(name)).then(|| end - name.len()..end)
    };
    let start = Cue::Structure.first(sentence).map_or(0, |cue| cue.end);
    sentence.match_indices('：').filter(|(at, _)| *at > start).filter_map(label).collect()
}

fn is_in_brackets(lead: &str) -> bool {
    lead.rfind(['(', '（']) > lead.rfind([')', '）'])
}

/// The words of a sentence that stand outside brackets.
pub fn words(sentence: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut open = 0_usize;
    for (at, letter) in sentence.char_indices() {
        match letter {
            '(' | '（' => open += 1,
            ')' | '）' => open = open.saturating_sub(1),
            _ if open > 0 || is_unspaced(letter) || !letter.is_alphanumeric() && letter != '_' => {}
            _ => match words.last_mut().filter(|word| word.end == at) {
                Some(word) => word.end += letter.len_utf8(),
                None => words.push(at..at + letter.len_utf8()),
            },
        }
    }
    words.retain(|word| sentence[word.clone()].starts_with(char::is_alphabetic));
    words
}
