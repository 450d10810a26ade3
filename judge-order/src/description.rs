//! What a field's description or placeholder says about its role.

use crate::lexicon::{WHY_UNSPACED, hint_anywhere};
use crate::{Hint, words};

/// A description says what a field is at its start; the rest only elaborates.
const TELLING_BYTES: usize = 240;

/// Words ahead of the one that says what is asked for: "Give a brief, two-sentence reason".
const MANNER: &str = "a an the your please provide give write state say describe add brief briefly \
    short concise concisely detailed clear clearly specific one two three few single line sentence \
    sentences paragraph step by in to or of on very overall human readable optional string str text";
/// What an explanation is about when it argues for a verdict, and does not describe a thing.
const ARGUING: &str = "why your you choice chosen chose selection selected assessment evaluation \
    determination finding findings conclusion here quality fit performance";
/// Values that show two words to be the choices, where "phone or email" names none.
const STOCK_CHOICES: &str = "yes no true false idk unsure pass fail passed failed correct incorrect \
    safe unsafe high medium low relevant irrelevant valid invalid supported unsupported approve \
    approved accept accepted reject rejected allow block deny tie positive negative neutral good \
    bad blocked allowed denied spam toxic revise buy sell hold 是 否 通过 不通过 正确 错误 高 中 低 はい いいえ 合格 不合格 예 아니오";
/// What stands for an absent value or a type, a date or a path, and so is no option.
const NO_OPTION: &str = "null none nil undefined string str and etc yyyy mm dd path to";
/// What may follow a range that is a scale, where "1-3 sentences" is a length.
const AFTER_SCALE: &str = "scale score rating star stars where with for on based indicating \
    representing reflecting inclusive integer float number how of or and higher";
/// What is read and then summed up for someone else, whatever score it also gets.
const MATERIAL: &str = "article paper news story post document video content email message ticket \
    conversation page book 記事 論文 内容 ニュース 기사 논문 내용 뉴스";
const MEANINGS: [&str; 4] = ["释义", "含义", "意思", "意味"];
const JUDGING_LETTERS: [char; 8] = ['评', '評', '审', '審', '判', '析', '检', '结'];
const SEPARATORS: [char; 6] = ['|', '/', ',', '、', '，', '或'];

fn is_among(list: &str, word: &str) -> bool {
    let mut listed = list.as_bytes().split(|&byte| byte == b' ');
    !word.contains(' ') && listed.any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a word is a well-known value of a verdict, such as `yes` or `REJECT`.
pub fn is_stock_choice(word: &str) -> bool {
    is_among(STOCK_CHOICES, word)
}

fn opening(description: &str) -> &str {
    &description[..description.floor_char_boundary(TELLING_BYTES)]
}

/// Whether it asks for the argument behind a decision, as "Why you gave this score" does.
pub fn asks_why(description: &str) -> bool {
    let sentence = opening(description).trim_start().split(". ").next().unwrap_or_default();
    let words = words(sentence);
    let is_manner = |word: &str| is_among(MANNER, word) || word.starts_with(char::is_numeric);
    let asked = &words[words.iter().take_while(|word| is_manner(word)).count()..];
    let Some((first, rest)) = asked.split_first() else { return false };
    match first.as_str() {
        // "Why it matters" asks for an effect, and "Why is the sky blue?" is a question.
        "why" if rest.iter().any(|word| is_among("matters important useful", word)) => false,
        "why" => !sentence.contains('?') || argues(rest),
        "reasoning" | "rationale" | "justification" | "justify" | "feedback" => true,
        "explain" => rest.is_empty() || argues(rest),
        // "Explanation of how it works" describes a thing.
        "reason" | "reasons" | "explanation" => {
            argues(rest) || !rest.iter().take(2).any(|word| is_among("how what", word))
        }
        _ if !first.is_ascii() && gives_scale(sentence) => false,
        _ if !first.is_ascii() => {
            // A clause ends in its noun, and the first or the last clause says what is asked for.
            // 附 and 并 only add a reason to something else.
            let last =
                rest.last().filter(|it| !it.starts_with(['附', '并', '並'])).unwrap_or(first);
            let asks = |why| first.ends_with(why) || first.starts_with(why) || last.ends_with(why);
            rest.len() < 4 && WHY_UNSPACED.split(' ').any(asks) && !sentence.contains("是否")
        }
        // "A summary that explains the verdict"
        _ => rest.iter().take(3).enumerate().any(|(at, word)| {
            is_among("explaining explains justifying justifies", word) && argues(&rest[at..])
                || word == "why" && at > 0 && rest[at - 1] == "of"
        }),
    }
}

fn argues(words: &[String]) -> bool {
    words.iter().any(|word| is_among(ARGUING, word) || hint_anywhere(word) == Some(Hint::Verdict))
}

/// Whether it asks for words of the model's own: "A one-sentence summary".
pub(crate) fn asks_for_prose(description: &str) -> bool {
    let prose = "sentence sentences paragraph paragraphs summary description brief short concise";
    words(opening(description)).iter().any(|word| is_among(prose, word))
}

/// Whether the value is to describe something, and not to name it: "A description of the action".
pub(crate) fn asks_to_describe(description: &str) -> bool {
    let asked = words(opening(description)).into_iter().find(|word| !is_among(MANNER, word));
    asked.is_some_and(|word| is_among("description summary", &word))
}

/// Whether it asks for a digest of something other than the judgment: "Summary of the article".
pub(crate) fn asks_for_digest(description: &str) -> bool {
    let words = words(opening(description));
    let is_digest = |pair: &[String]| match (pair[0].as_str(), pair[1].as_str()) {
        ("summary", "of") | ("extracted", _) | ("is", "about") => true,
        ("summarize" | "summarise" | "summarizing", "the" | "this") => {
            words.iter().any(|word| is_among(MATERIAL, word))
        }
        (thing, "summary" | "요약") => is_among(MATERIAL, thing),
        _ => false,
    };
    // 摘要 is an abstract, unless it is said to be of the judging.
    let is_abstract = |word: &String| {
        let thing = word.strip_suffix("要約").map(|it| it.trim_end_matches('の'));
        word.ends_with("摘要") && !word.contains(JUDGING_LETTERS)
            || thing.is_some_and(|thing| is_among(MATERIAL, thing))
    };
    (words.windows(2).any(is_digest) || words.first().is_some_and(is_abstract)) && !argues(&words)
}

/// Whether it asks what something means, as a dictionary's "Meaning of the word" does.
pub fn asks_to_define(description: &str) -> bool {
    let words = words(opening(description));
    let defines = |word: &String| {
        is_among("meaning definition", word) || MEANINGS.iter().any(|it| word.ends_with(it))
    };
    words.iter().find(|word| !is_among(MANNER, word)).is_some_and(defines) && !argues(&words)
}

/// Whether it names the values to pick from: "One of keep, drop", "allow or deny", `a|b`.
pub fn lists_choices(description: &str) -> bool {
    let text = opening(description);
    if !text.contains(SEPARATORS) && !text.contains(" or ") {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    if ["e.g", "such as", "for example", "examples:", "例", "比如", "예:", "예시"]
        .iter()
        .any(|lead| lower.contains(lead))
        && !text.contains('|')
    {
        return false;
    }
    let announced = ["one of ", "one of:", "either ", "must be ", "choose from", "options:"]
        .iter()
        .filter_map(|lead| Some(&text[lower.find(lead)? + lead.len()..]));
    let is_listed = |clause: &str| {
        let options = options(clause);
        let is_marked = |option: &&str| {
            option.starts_with(['"', '\'', '`'])
                || option.len() > 1 && option.bytes().all(|b| b.is_ascii_uppercase() || b == b'_')
        };
        let is_known = |option: &&str| is_marked(option) || is_stock_choice(unquoted(option));
        let has_or = clause.contains(" or ") || clause.contains('或');
        // Commas alone also part the words of a sentence: "Correct, mostly".
        let has_bar = has_or || clause.contains('/') && !clause.contains(',');
        options.len() > 1
            && (clause.contains('|')
                || options.iter().all(is_known)
                || has_bar && options.len() > 2
                || has_bar && options.iter().any(|option| is_stock_choice(unquoted(option)))
                || has_or && !clause.contains(char::is_uppercase))
    };
    fn clauses(text: &str) -> impl Iterator<Item = &str> {
        text.split([':', '：', '(', ')', '（', '）', ';', '\n', '?']).flat_map(|it| it.split(". "))
    }
    clauses(text).any(is_listed)
        || announced
            .filter_map(|rest| clauses(rest).find(|it| !it.trim().is_empty()))
            .any(|it| options(it).len() > 1)
}

/// The parts of `a, b or c`; none if any is too long to be a value.
fn options(clause: &str) -> Vec<&str> {
    let parts = clause.split(SEPARATORS).flat_map(|it| it.split(" or "));
    let parts: Vec<_> = parts.map(|it| it.trim().trim_start_matches(['<', '[', '{'])).collect();
    let is_value = |part: &&str| {
        let most_words = if clause.contains(['|', '"', '\'', '`']) { 3 } else { 1 };
        let value = unquoted(part);
        value.split(' ').count() <= most_words && value.len() <= 30 && !value.contains('.')
    };
    let is_real = |part: &&str| !unquoted(part).is_empty() && !is_among(NO_OPTION, unquoted(part));
    if parts.iter().all(is_value) {
        parts.into_iter().filter(is_real).collect()
    } else {
        Vec::new()
    }
}

fn unquoted(option: &str) -> &str {
    option.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether it gives a scale: "0-10", "from 1 to 5", "between 0.0 and 1.0", "out of 10".
pub fn gives_scale(description: &str) -> bool {
    let text = opening(description);
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let starts = text.match_indices(['0', '1']).map(|(at, _)| at);
    let mut starts =
        starts.filter(|&at| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.'));
    let has_top = |(_, top): (_, &str)| top.starts_with(|c: char| c.is_ascii_digit());
    matches!(unquoted(text), "score" | "rating")
        || text.split_once("out of ").is_some_and(has_top)
        || starts.any(|at| {
            let rest = text[at + 1..].strip_prefix(".0").unwrap_or(&text[at + 1..]);
            let rest = rest.trim_start();
            // "1 (poor) to 5 (good)"
            let label = rest.strip_prefix('(').and_then(|it| it.split_once(')'));
            let rest = label.map_or(rest, |(_, rest)| rest.trim_start());
            let joiners = ["-", "–", "~", "～", "〜", "..", "to", "and", "到", "至", "から"];
            let Some(top) = joiners.iter().find_map(|joiner| rest.strip_prefix(joiner)) else {
                return false;
            };
            let top = top.trim_start();
            let unit = top.trim_start_matches(is_digit).trim_start_matches(' ');
            let word = unit.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            top.starts_with(|c: char| c.is_ascii_digit())
                && !unit.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphanumeric))
                && (word.is_empty()
                    || is_among(AFTER_SCALE, word)
                    || ["分", "点", "점", "的", "の", "之间", "사이"]
                        .iter()
                        .any(|it| word.starts_with(it)))
        })
}
