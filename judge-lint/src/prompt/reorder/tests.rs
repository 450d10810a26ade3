use judge_order::{Field, Kind, Vocabulary};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::reorder;

const PIECES: &[&str] = &[
    "Reply in this format:",
    "Score: <1 to 5>",
    "Reason: <why>",
    "**Score:** 4",
    "Reason:",
    "Score",
    "- score: 1 to 5",
    "- reason: why",
    "<score>4</score>",
    "<reason>é</reason>",
    "<score>",
    "[score]",
    "[reason]",
    r#"{"score": 4, "reason": "é"}"#,
    "Return JSON with the keys",
    "\"score\"",
    "\"reason\"",
    "Give a score",
    "explain",
    "Explain",
    "then",
    "Then",
    "and",
    "followed by",
    "a reason",
    "1.",
    "2.",
    "评分",
    ",",
    ".",
    ". ",
    "\n",
    "\n",
    "\n",
    "\n\n",
    "  ",
    "\r\n",
];

fn sorted_letters(text: &str) -> Vec<char> {
    let mut letters: Vec<_> = text.to_lowercase().chars().collect();
    letters.sort_unstable();
    letters
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_is_added_or_lost(
        pieces in prop::collection::vec((select(PIECES), select(&["", " ", "\n"][..])), 1..10),
        is_cold: bool,
    ) {
        let text: String = pieces.iter().flat_map(|(piece, gap)| [*piece, *gap]).collect();
        let mut order = [Field::new("reason", Kind::Text), Field::new("score", Kind::Number)];
        order.rotate_left(usize::from(is_cold));
        let words = Vocabulary::default();
        let moved = reorder(&text, &order, &words, &mut |_| true).text;
        prop_assert_eq!(sorted_letters(&moved), sorted_letters(&text));
        prop_assert_eq!(reorder(&text, &order, &words, &mut |_| false).text, text);
    }
}
