use judge_order::Vocabulary;
use proptest::prelude::*;

use super::{Clarity, continued, read};
use crate::reply::Arena;
use crate::reply::tests::seeded;

const WHY: &str = "The answer names the wrong platform for the night train.";

/// The keys and the verdict, as in `score reasoning = 4`. `WHY` in the text stands for prose.
fn digest(text: &str) -> Option<(String, Clarity)> {
    let (arena, text) = (Arena::new(), text.replace("WHY", WHY));
    let reply = read(&text, &arena, &Vocabulary::default())?;
    let keys: Vec<_> = reply.json.members().iter().map(|member| member.0).collect();
    Some((format!("{} = {}", keys.join(" "), reply.verdict()), reply.clarity))
}

fn assert_all(clarity: Clarity, cases: &[(&str, &str)]) {
    let wrong: Vec<_> = (cases.iter().map(|&(text, wanted)| (text, wanted, digest(text))))
        .filter(|(_, wanted, got)| *got != Some((wanted.to_string(), clarity)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn tags_labels_and_brackets_are_plain() {
    assert_all(
        Clarity::Plain,
        &[
            ("<score>2</score>\n<reasoning>WHY</reasoning>", "score reasoning = 2"),
            ("<eval><why>WHY</why><grade>pass</grade></eval>", "why grade = pass"),
            ("<thinking>WHY Score: 1</thinking><score>3", "thinking score = 3"),
            ("WHY\n<verdict>partly right</verdict>", "reasoning verdict = partly right"),
            ("Sure, here it is.\n**Score:** 4/5\n**Reason:** WHY", "score reason = 4"),
            ("1. Reasoning: WHY\n2. Score (1-5): 4", "reasoning score = 4"),
            ("Score: 4, Reason: WHY", "score reason = 4"),
            ("Reasoning:\n1. WHY\n- Dates: 4/5\nScore: 3", "reasoning score = 3"),
            ("## Verdict\nPASS\n\n## Analysis\nWHY", "verdict analysis = PASS"),
            ("[[ ## reasoning ## ]]\nWHY\n\n[[ ## score ## ]]\n4", "reasoning score = 4"),
            ("Fluency: 4\nReason: WHY\nOverall score: 3", "fluency reason overall_score = 3"),
            ("评分：4分\n理由：回答的站台不对。", "评分 理由 = 4"),
            ("WHY\n\nRating: [[8]]", "reasoning rating = 8"),
            ("Rating: [[6]]\n\nWHY", "rating reasoning = 6"),
            ("WHY\n\n[[A=B]] they are equivalent", "reasoning verdict = A=B"),
            ("After careful thought my final verdict is [[A]]. WHY", "verdict reasoning = A"),
            ("Since the date is wrong, I rate it [[3]]. WHY", "reasoning score = 3"),
            ("Feedback: WHY [RESULT] 4", "feedback score = 4"),
            ("My answer: C\nAnalysis: WHY\nB is better: [[B>A]]", "analysis verdict = B>A"),
            ("Final\u{a0}score:\u{a0}4\nReason: WHY", "final_score reason = 4"),
            ("[[B]]", "verdict = B"),
        ],
    );
}

#[test]
fn a_labelled_verdict_beside_prose_is_likely() {
    assert_all(
        Clarity::Likely,
        &[
            ("WHY\nGRADE: C", "reasoning grade = C"),
            ("WHY Score: 2.5", "reasoning score = 2.5"),
            ("## Evaluation\nScore: 4 - WHY", "score reasoning = 4"),
            ("Expected: 42\nGot: 41\nThey differ.\nVerdict: wrong", "reasoning verdict = wrong"),
            ("Reasoning:\nScore: 4", "reasoning score = 4"),
            ("<think>WHY</think>Score: 4", "reasoning score = 4"),
            ("Hallucination: no\nExplanation: WHY", "hallucination explanation = no"),
            ("8 6\nWHY", "verdict reasoning = 8 6"),
        ],
    );
}

#[test]
fn what_any_assistant_might_write_is_doubtful() {
    assert_all(
        Clarity::Doubtful,
        &[
            ("4.0\nWHY", "score reasoning = 4.0"),
            ("WHY\nY", "reasoning verdict = Y"),
            ("No, the answer names the wrong platform.", "verdict reasoning = No"),
            ("Answer: B\nExplanation: WHY", "answer explanation = B"),
            ("Short answer: yes\nExplanation: WHY", "short_answer explanation = yes"),
            ("Calories: 200\nExplanation: WHY", "calories explanation = 200"),
        ],
    );
}

#[test]
fn prose_code_and_templates_mark_no_verdict() {
    for text in [
        "WHY",
        "1. WHY\n2. WHY",
        "See [[Paris]] and the timetable [[1]](http://example.com).",
        "The identity is x = [[1]] here.",
        "WHY\n```python\nscore: 4\n```",
        "Ruby equivalent:\n```ruby\nputs 1\n```\nExplanation: WHY",
        "Score: <1-5>\nReasoning: <why>",
        "Verdict: yes or no\nReasoning: one sentence",
        "Final score: 3-1\nWHY",
        "<think>Score: 4\nWHY",
    ] {
        assert_eq!(digest(text), None, "{text}");
    }
}

#[test]
fn a_prefill_is_not_repeated() {
    assert_eq!(continued("Score:", " 4"), "Score: 4");
    assert_eq!(continued("Score:", "Score: 4"), "Score: 4");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_order_and_the_verdict_are_read_in_every_style(
        verdict_style in prop::sample::select(&["Score: #", "**Rating:** #/10", "<score>#</score>", "## Score\n#", "Rating: [[#]]", "[[#]]", "[RESULT] #", "- Final score: #"][..]),
        reason_style in prop::sample::select(&["@", "Reasoning: @", "<analysis>\n@\n</analysis>", "**Explanation**\n@"][..]),
        words in prop::collection::vec("[a-z]{2}[xzé]{2}", 5..40),
        gap in prop::sample::select(&["\n", "\r\n", "\r", "\n\n"][..]),
        score in 0..=10u8,
        is_cold: bool,
    ) {
        let verdict = verdict_style.replace("## ", "§ ").replace('#', &score.to_string()).replace('§', "##");
        let reason = reason_style.replace('@', &format!("{}.", words.join(" ")));
        let text = if is_cold { [verdict, reason] } else { [reason, verdict] }.join(gap);
        let (arena, words) = (Arena::new(), Vocabulary::default());
        let reply = read(&text, &arena, &words).unwrap();
        prop_assert_eq!((reply.is_cold(&words), reply.verdict()), (is_cold, &*score.to_string()));
        prop_assert_eq!(reply.json.members().len(), 2);
    }

    #[test]
    fn no_text_breaks_the_reader(text in r"([\[\]<>/:：*#`\n\r .,。é4A-]|\[\[|\]\]|```|Score|why|</?score>|</?a>|</think>|\[RESULT\]){0,50}") {
        let arena = Arena::new();
        let reply = read(&text, &arena, &Vocabulary::default());
        prop_assert!(reply.is_none_or(|reply| text.contains(reply.verdict())));
    }
}
