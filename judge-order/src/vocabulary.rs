//! Reads a field's name and description.

use crate::description::{
    asks_for_digest, asks_for_prose, asks_to_describe, asks_why, gives_scale, lists_choices,
};
use crate::hash::mix;
use crate::lexicon::{
    ABOUT_REASONING, ANYWHERE, CAPTIONED, DESTINATIONS, DIGESTS, FILLERS, FREE_TEXT, GIVEN,
    LANGUAGE_CODES, LAST, OF_JUDGING, PICKED, POSTPOSED, QUALITIES, QUALITY_ENDINGS, QUANTITIES,
    QUESTIONS, SCALES, WHY_STEMS, WHY_UNSPACED, hint_anywhere, hint_last, is_known,
};
use crate::name::is_unspaced;
use crate::{Choice, Hint, Name, Role, words};

/// No known word of a script without spaces has more letters.
const LONGEST_UNSPACED_WORD: usize = 7;

/// The built-in role words, and any that the user adds.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    added: Vec<(Vec<String>, Role)>,
}

impl Vocabulary {
    /// Gives `role` to every name that ends in the words of `name`, as a mark would.
    pub fn add(&mut self, name: &str, role: Role) {
        let words = parts(name);
        if !words.is_empty() {
            self.added.push((words, role));
        }
    }

    /// Every word that can give a name this hint, for skipping text that holds none.
    #[inline] // So that a user of the derive, which never calls it, need not compile it.
    pub fn words_for(&self, hint: Hint) -> Vec<&str> {
        let rows = ANYWHERE.iter().chain(LAST).filter(|row| row.0 == hint);
        let added = self.added.iter().filter(|(_, role)| {
            matches!(
                (role, hint),
                (Role::Evidence, Hint::Evidence)
                    | (Role::Reasoning, Hint::Reasoning)
                    | (Role::Verdict, Hint::Verdict)
            )
        });
        let added = added.filter_map(|(words, _)| words.last().map(String::as_str));
        rows.flat_map(|row| row.1.split(' ')).chain(added).collect()
    }

    /// The last word of each name that the user added.
    pub fn added_words(&self) -> impl Iterator<Item = &str> {
        self.added.iter().filter_map(|(words, _)| words.last().map(String::as_str))
    }

    /// A text that holds none of these has no field that is reasoning or evidence, bar a mark.
    ///
    /// Search for them as substrings, in any ASCII letter case. Other alphabets are listed in
    /// lower, title and upper case.
    #[inline] // As `words_for`.
    pub fn basis_words(&self) -> Vec<String> {
        let hints = [Hint::Reasoning, Hint::Evidence, Hint::Remark];
        let named = hints.into_iter().flat_map(|hint| self.words_for(hint));
        let all: Vec<_> =
            named.chain(WHY_STEMS.split(' ')).chain(WHY_UNSPACED.split(' ')).collect();
        let is_needed = |word: &&&str| !all.iter().any(|part| part != *word && word.contains(part));
        let mut words: Vec<_> = all.iter().filter(is_needed).flat_map(|it| cases(it)).collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Whether a name holds a word of outcome or choice, as `intent` and `winner_id` do.
    ///
    /// Such a field may be the real decision, though the rule gave it no role.
    pub fn names_a_choice(&self, name: &str) -> bool {
        let is_choice = |word: &String| {
            hint_anywhere(word) == Some(Hint::Verdict)
                || hint_last(word) == Some(Hint::Outcome)
                || PICKED.contains(&word.as_str())
        };
        let words = parts(name);
        hint(&words) == Hint::Outcome || !is_given(&words) && words.iter().any(is_choice)
    }

    /// Reads a wire name.
    pub fn read(&self, name: &str) -> Name {
        let words = parts(name);
        let added = self.added.iter().filter(|(ending, _)| words.ends_with(ending));
        let mark = added.max_by_key(|(ending, _)| ending.len()).map(|&(_, role)| role);
        let (mut whole, mut stem) = (0, 0);
        for word in words.iter().map(String::as_str) {
            let hint = hint_anywhere(word);
            let is_added_reasoning =
                mark == Some(Role::Reasoning) && words.last().is_some_and(|last| last == word);
            if is_added_reasoning
                || hint.or(hint_last(word)) == Some(Hint::Reasoning)
                || FILLERS.contains(&word)
                || QUESTIONS.contains(&word)
            {
                continue;
            }
            whole = mix(whole, root(word));
            if hint != Some(Hint::Verdict) && !matches!(word, "label" | "pass" | "passed") {
                stem = mix(stem, root(word));
            }
        }
        let words = up_to_head(&words);
        Name { hint: hint(words), choice: choice(words), whole, stem }.marked(mark)
    }

    /// Reads a wire name, and where that settles no role, the field's description or placeholder.
    pub fn read_described(&self, name: &str, description: &str) -> Name {
        let name = self.read(name);
        match name.hint {
            _ if description.is_empty() => name,
            Hint::None | Hint::Remark if asks_why(description) => {
                Name { hint: Hint::Reasoning, ..name }
            }
            Hint::Remark if asks_for_digest(description) => Name { hint: Hint::None, ..name },
            Hint::None | Hint::Remark | Hint::Outcome | Hint::Confidence
                if lists_choices(description) || gives_scale(description) =>
            {
                Name { choice: Choice::Listed, ..name }
            }
            Hint::Outcome if asks_to_describe(description) => Name { choice: Choice::No, ..name },
            Hint::None if name.choice != Choice::Digest && asks_for_prose(description) => {
                Name { choice: Choice::No, ..name }
            }
            _ => name,
        }
    }
}

#[inline]
fn cases(word: &str) -> Vec<String> {
    if word.is_ascii() {
        return vec![word.to_owned()];
    }
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    let cased = [word.to_owned(), first.to_uppercase() + rest, word.to_uppercase()];
    cased.iter().map(|word| word.to_ascii_lowercase()).collect()
}

/// The words of a name, with a compound cut at the words that we know: `最终 评分 理由`.
fn parts(name: &str) -> Vec<String> {
    if name.is_ascii() {
        return words(name);
    }
    let mut parts = Vec::new();
    for word in words(name) {
        let (mut unknown, mut at) = (0, 0);
        while let Some(letter) = word[at..].chars().next().filter(|&it| is_unspaced(it)) {
            let letters = word[at..].char_indices().take(LONGEST_UNSPACED_WORD);
            let ends = letters.map(|(offset, letter)| at + offset + letter.len_utf8());
            match ends.filter(|&end| is_known(&word[at..end])).last() {
                Some(end) => {
                    parts.extend([word[unknown..at].to_owned(), word[at..end].to_owned()]);
                    (unknown, at) = (end, end);
                }
                None => at += letter.len_utf8(),
            }
        }
        parts.push(word[unknown..].to_owned());
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// What a quality and its noun have in common, so that `is_relevant` meets `relevance_reason`.
fn root(word: &str) -> &str {
    let mut roots = QUALITY_ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    roots.find(|root| root.len() > 3).unwrap_or(word)
}

/// A name without what only qualifies its last noun: `comment_ja`, `nota_final`, `agent_to_call`.
fn up_to_head(words: &[String]) -> &[String] {
    match words {
        [.., noun, last] if POSTPOSED.contains(&last.as_str()) && hint_last(noun).is_some() => {
            &words[..words.len() - 1]
        }
        [head @ .., to, _] if to == "to" && hint(head) == Hint::Outcome => head,
        // A label that is translated is a caption.
        [.., label, _] if label == "label" => words,
        [rest @ .., last] if !rest.is_empty() && LANGUAGE_CODES.contains(&last.as_str()) => rest,
        _ => words,
    }
}

/// `button_label`, as against `sentiment_label`.
fn is_caption(words: &[String]) -> bool {
    matches!(words, [.., thing, last] if last == "label" && CAPTIONED.contains(&thing.as_str()))
}

/// `expected_answer`, `max_score`, `top_p`
fn is_given(words: &[String]) -> bool {
    match words {
        [first, second] if first == "top" => second.len() == 1,
        [first, _, ..] => GIVEN.contains(&first.as_str()),
        _ => false,
    }
}

fn hint(words: &[String]) -> Hint {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Hint::None };
    let (first, last) = (first.as_str(), last.as_str());
    let anywhere = words.iter().rev().find_map(|word| hint_anywhere(word));
    let is_phrase = words.len() > 1;
    match (anywhere, hint_last(last)) {
        _ if is_given(words) || is_caption(words) => Hint::Given,
        _ if matches!(first, "has" | "needs") && (words.len() == 2 || last == "feedback") => {
            Hint::Question
        }
        // `is_safe_reason` explains a question; it does not ask one.
        _ if hint_anywhere(last) == Some(Hint::Reasoning) => Hint::Reasoning,
        (_, Some(Hint::Verdict)) if first != "reason" => Hint::Verdict,
        _ if is_phrase && QUESTIONS.contains(&first) => Hint::Question,
        (None, None) if is_phrase && first == "total" && last != "points" => Hint::Counter,
        _ if is_phrase && QUANTITIES.contains(&first) => Hint::Counter,
        _ if first == "confidence" && matches!(anywhere, None | Some(Hint::Verdict)) => {
            Hint::Confidence
        }
        (Some(Hint::Reasoning), _) if last == "step" => Hint::Reasoning,
        (Some(Hint::Reasoning), _) if ABOUT_REASONING.contains(&last) => Hint::None,
        (Some(Hint::Verdict), Some(Hint::Remark)) => Hint::Remark,
        (Some(Hint::Verdict), _) if matches!(last, "description" | "meaning" | "levels") => {
            Hint::None
        }
        (None | Some(Hint::Verdict), _) if hint_anywhere(last).is_none() && is_picked(words) => {
            Hint::Outcome
        }
        // `scores_model` is either the model's scores or the model that gives them.
        (Some(Hint::Verdict), _) if last == "model" => Hint::Outcome,
        (None, Some(Hint::Remark)) if !is_remark_on_judging(words) => Hint::None,
        (_, Some(hint @ (Hint::Counter | Hint::Given | Hint::Confidence | Hint::Reasoning))) => {
            hint
        }
        (Some(hint), _) | (_, Some(hint)) => hint,
        (None, None) => Hint::None,
    }
}

/// `selected_ids`, `next_agent`, `tool_name`, `winner_id`; but not `next_steps` or `best_time`.
fn is_picked(words: &[String]) -> bool {
    let is_pointer =
        |word: &str| matches!(word, "id" | "ids" | "index" | "indices" | "idx" | "name" | "names");
    let is_destination = |word: &str| DESTINATIONS.contains(&word);
    match words {
        [only] => is_destination(only),
        [first, .., last] if matches!(first.as_str(), "selected" | "chosen" | "predicted") => {
            last == "answer" || !is_free_text(last)
        }
        [first, .., last] if PICKED.contains(&first.as_str()) || first == "target" => {
            is_destination(last) || is_pointer(last) && first != "target"
        }
        [thing, last] => is_pointer(last) && (is_destination(thing) || thing == "winner"),
        _ => false,
    }
}

/// A summary of something else, such as `plot_summary`, explains no verdict.
fn is_remark_on_judging(words: &[String]) -> bool {
    let [.., subject, remark] = words else { return true };
    !matches!(remark.as_str(), "summary" | "review")
        || OF_JUDGING.contains(&subject.as_str())
        || matches!(hint_last(subject), Some(Hint::Remark | Hint::Reasoning))
}

/// `claim_id` points at what is judged, as a bare `id` does.
fn choice(words: &[String]) -> Choice {
    match words.iter().rfind(|word| !matches!(word.as_str(), "id" | "ids" | "uuid")) {
        Some(word) if matches!(word.as_str(), "options" | "choices" | "distractors" | "选项") => {
            Choice::Offered
        }
        Some(word) if SCALES.contains(&word.as_str()) => Choice::Listed,
        Some(word) if QUALITIES.contains(&word.as_str()) => Choice::Quality,
        Some(word) if DIGESTS.contains(&word.as_str()) => Choice::Digest,
        Some(word) if !is_free_text(word) => Choice::Possible,
        _ => Choice::No,
    }
}

fn is_free_text(word: &str) -> bool {
    FREE_TEXT.contains(&word) || DIGESTS.contains(&word)
}
