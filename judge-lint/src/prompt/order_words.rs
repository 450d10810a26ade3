//! Finds wording that puts a verdict ahead of its reasoning, whatever the template beside it shows.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{json, sentence};
use crate::pattern::pattern;

/// What a sentence may call the two fields, besides their names.
const VERDICTS: &[&str] = &["score", "verdict", "rating", "grade", "decision", "label"];
const REASONINGS: &[&str] =
    &["reason", "reasoning", "rationale", "explanation", "explain", "justification", "justify"];
const CJK_VERDICTS: &[&str] = &["评分", "分数", "打分", "结论", "判定", "スコア", "点数", "점수"];
const CJK_REASONINGS: &[&str] = &["理由", "原因", "解释", "根拠", "이유"];
/// What a verdict's name may only qualify: "the rating scale", `评分标准`.
static QUALIFIED: LazyLock<Regex> = pattern!(
    r"\ V(\ (?:criteria|rubric|scale|rules|guidelines|ranges?|bands?|definitions?|history|outcomes|标\ 准|標\ 準|规\ 则|細\ 則|细\ 则|维\ 度|要\ 求|基\ 準))"
);

/// Read against a sentence in lower case, where `V` stands for the verdict and `R` for the reasoning.
static INSISTS: LazyLock<Regex> = pattern!(
    r"(?x)
      ^[^R]*(?:first\ (?:key|field|property|line|token|word|thing)|(?:start|begin|lead|open)s?\ (?:[a-z]+\ ){0,2}with
             |first,?\ (?:give|output|provide|state|write|return|assign|put))(?:\ [a-z]+){0,5}\ V
    | ^[^R]*V(?:\ [a-z]+){0,5}\ first(?:\ [,;]|$|\ (?:and|then|in|key|field|property))
    | (?:last\ (?:key|field|property)|(?:end|finish)s?\ with)(?:\ [a-z]+){0,4}\ R[^V]*$
    | R(?:\ [a-z]+){0,3}\ last(?:\ [,;]|$|\ (?:key|field|property))
    | ^[^R]*V[^R]{0,60}\ (?:then|followed\ by|before)(?:\ [a-z]+){0,4}\ R
    | R(?:\ [a-z]+){0,4}\ after(?:\ [a-z]+){0,3}\ V
    | ^\ after(?:\ [a-z]+){0,3}\ V(?:\ [a-z,]+){0,5}\ R
    | V(?:\ (?:you|that|have|just|gave|given|assigned|chose|chosen|provided|field))*\ above(?:\ [,;]|$|\ (?:and|is|was|in|with))
    | (?:the\ above|previous|preceding|aforementioned)\ V
    | (?:解\ 释|说\ 明|說\ 明|支\ 持|支\ 撑|R).*(?:上\ 述|以\ 上)\ V | (?:上\ 述|以\ 上)\ V.*R
    | V(?:\ that)?\ you\ (?:have\ )?(?:just|already)
    | R(?:\ [a-z]+){0,2}\ the\ above$
    | ^[^R]*先[^R]{0,30}V[^R]{0,30}(?:再|后)[^R]{0,20}R"
);
/// "Return JSON with score, passed and reason".
static LISTS: LazyLock<Regex> = pattern!(
    r"^[^R]*(?:json|keys|fields|properties|order)[^R]*\ V(?:\ ,\ [a-zV]+)*(?:\ ,|\ and)+\ R"
);

/// The sentence of `text` that asks for `verdict` ahead of `reasoning`, or speaks of it as given
/// already: "The first key must be score", "Justify the score above".
pub fn insists_on_order(text: &str, verdict: &str, reasoning: &str) -> Option<Range<usize>> {
    let wording = json::blank_out(text, &json::examples(text).collect::<Vec<_>>());
    let mut follows_verdict = false;
    let sentence = sentence::split(&wording).find(|span| {
        let marked = marked(&wording[span.clone()], verdict, reasoning);
        let goes_on = follows_verdict && marked.starts_with(" then") && marked.contains('R');
        follows_verdict = marked.contains('V') && !marked.contains('R');
        goes_on
            || marked.contains(['V', 'R']) && (INSISTS.is_match(&marked) || LISTS.is_match(&marked))
    });
    sentence.or_else(|| late_step(&wording, verdict, reasoning))
}

/// In numbered steps, the one that asks for the reasoning once another has asked for the verdict.
fn late_step(text: &str, verdict: &str, reasoning: &str) -> Option<Range<usize>> {
    static STEP: LazyLock<Regex> = pattern!(r"(?m)^[ \t]*([0-9]+)[.)][ \t].*");
    static ASKS: LazyLock<Regex> = pattern!(
        r"^ [0-9]+ (?:(?:assign|give|provide|output|state|write|return)(?: [a-z0-9]+){0,4} )([VR])|^ [0-9]+ (R) (?:your|why|the)"
    );
    let mut first = None;
    STEP.captures_iter(text).find_map(|step| {
        first = first.take().filter(|_| &step[1] != "1");
        let marked = marked(&step[0], verdict, reasoning);
        let is_verdict = ASKS.captures(&marked)?.get(1).is_some_and(|it| it.as_str() == "V");
        let is_verdict_first = *first.get_or_insert(is_verdict);
        (is_verdict_first && !is_verdict).then(|| step.get_match().range())
    })
}

/// A sentence's words and commas, each behind one space, without what stands in brackets.
/// Empty if it speaks of neither field.
fn marked(sentence: &str, verdict: &str, reasoning: &str) -> String {
    static TOKEN: LazyLock<Regex> = pattern!(r"\([^()]{0,20}\)|[A-Za-z0-9_]+|[,;]|[^\x00-\x7f]");
    let mut sentence = sentence.to_lowercase();
    let is_marked = |word: &str| {
        [verdict, reasoning].iter().any(|name| word.eq_ignore_ascii_case(name))
            || VERDICTS.contains(&word)
            || REASONINGS.contains(&word)
    };
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    if sentence.is_ascii() && !sentence.split(is_gap).any(is_marked) {
        return String::new();
    }
    for (name, others, mark) in [(verdict, CJK_VERDICTS, " V "), (reasoning, CJK_REASONINGS, " R ")]
    {
        for word in others.iter().chain([&name]).filter(|word| !word.is_ascii()) {
            sentence = sentence.replace(word, mark);
        }
    }
    let words = TOKEN.find_iter(&sentence).map(|word| word.as_str());
    let tokens = words.filter(|word| !word.starts_with('(')).map(|word| match word {
        _ if word.eq_ignore_ascii_case(reasoning) || REASONINGS.contains(&word) => "R",
        _ if word.eq_ignore_ascii_case(verdict) || VERDICTS.contains(&word) => "V",
        _ => word,
    });
    let marked: String =
        tokens.flat_map(|token| [" "].into_iter().chain(token.split('_'))).collect();
    QUALIFIED.replace_all(&marked, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::insists_on_order;

    #[test]
    fn wording_that_keeps_the_verdict_first() {
        for text in [
            "Reply in JSON.\nThe first key must be \"passed\".",
            "Put the score first.",
            "Begin your reply with the verdict.",
            "`why` must come last.",
            "Give a rating (1-5), then explain it.",
            "Give a score. Then justify it.",
            "After giving the score, write your reasoning.",
            "1. Read it.\n2. Assign a score.\n3. State the reason for it.",
            "Justify the score you gave above",
            "Why the previous score is right",
            "Return JSON with passed, confidence and why.",
            "先给出评分，再说明理由。",
            "写出上述评分的理由",
        ] {
            assert!(insists_on_order(text, "passed", "why").is_some(), "{text}");
        }
    }

    #[test]
    fn wording_that_does_not() {
        for text in [
            "Judge whether the reply above is faithful.",
            "Explain first, then give the score.",
            "1. Explain your view.\n2. Assign a score.\n3. State the reason for it.",
            "A score above 3 passes.",
            "Give the score of the first answer.",
            "Why this score, by the criteria above",
            "Return JSON with why and passed.",
            "Reply as {\"passed\": true, \"why\": \"the score above\"}",
            "先说明理由，再给出评分。",
            "按以上评分标准写出理由。",
            "标题要与上述 passed 一致。",
            "Keep to the above rating scale.",
        ] {
            assert_eq!(insists_on_order(text, "passed", "why"), None, "{text}");
        }
    }
}
