//! Whatever the fields and their layout, `--fix` only moves bytes, and settles in one run.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::SEND;
use crate::support::Project;

const NAMES: [&str; 5] = ["id", "quote", "score", "reason", "title"];

/// A file's name, comment mark, separator, member and frame.
const LAYOUTS: [[&str; 5]; 5] = [
    ["a.py", "#", "", "NAME: TYPE", "class Rating(BaseModel):\nMEMBERS"],
    [
        "b.py",
        "#",
        ",",
        "'NAME': {'type': 'KIND'}",
        "Rating = {'type': 'object', 'required': ['score', 'reason'], 'properties': {\nMEMBERS\n}}",
    ],
    [
        "c.ts",
        "//",
        ",",
        "NAME: z.KIND()",
        "const schema = z.object({\nMEMBERS\n});\ngenerateObject({ model, schema });",
    ],
    ["d.rs", "//", ",", "NAME: RUST", "#[derive(Judge)]\nstruct Rating {\nMEMBERS\n}"],
    [
        "e.js",
        "//",
        ",",
        "\"NAME\": <KIND>",
        "const prompt = `You are a judge. Reply in JSON:\n{\nMEMBERS\n}`;",
    ],
];

fn source(layout: [&str; 5], names: &[&str], notes: &[(bool, bool, bool)], indent: &str) -> String {
    let [file, mark, separator, member, frame] = layout;
    let lines = names.iter().zip(notes).enumerate().map(|(at, (name, &(blank, above, beside)))| {
        let types =
            if *name == "score" { ["int", "number", "u8"] } else { ["str", "string", "String"] };
        let member =
            member.replace("TYPE", types[0]).replace("KIND", types[1]).replace("RUST", types[2]);
        let note = |is_wanted: bool, text: String| if is_wanted { text } else { String::new() };
        [
            note(blank, "\n".into()),
            note(above, format!("{indent}{mark} über {name}\n")),
            format!("{indent}{}", member.replace("NAME", name)),
            note(at + 1 < names.len(), separator.into()),
            note(beside, format!("  {mark} ★ {name}")),
        ]
        .concat()
    });
    frame.replace("MEMBERS", &lines.collect::<Vec<_>>().join("\n"))
        + if file.ends_with("py") { SEND } else { "\n" }
}

fn sorted(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fields_move_with_their_comments(
        names in Just(NAMES).prop_shuffle(),
        notes in any::<[(bool, bool, bool); 5]>(),
        indent in prop::sample::select(&["  ", "\t"]),
        newline in prop::sample::select(&["\n", "\r\n"]),
    ) {
        let before = LAYOUTS.map(|layout| source(layout, &names, &notes, indent).replace('\n', newline));
        let project = Project::new(&[]);
        LAYOUTS.iter().zip(&before).for_each(|(layout, text)| project.write(layout[0], text));
        let ran = project.run(&["check", "--fix", "--deny-warnings"]);
        prop_assert_eq!(ran.code, 0, "{}", ran);
        prop_assert_eq!(project.run(&["check", "--diff"]).stdout, "");
        for (layout, before) in LAYOUTS.iter().zip(&before) {
            let after = project.read(layout[0]);
            prop_assert_eq!(sorted(&after), sorted(before));
            prop_assert!(after.rfind("reason") < after.rfind("score"), "{}", after);
            let lines: Vec<_> = after.lines().collect();
            for (at, line) in lines.iter().enumerate() {
                if let Some((code, name)) = line.split_once("★ ") {
                    prop_assert!(code.contains(name), "{}", after);
                } else if let Some((_, name)) = line.split_once("über ") {
                    prop_assert!(lines[at + 1].contains(name), "{}", after);
                }
            }
        }
    }
}
