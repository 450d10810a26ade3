//! Tables as other harnesses and spreadsheets write them.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::mock::{judge_lint, project, report};
use crate::report::of_table;
use crate::support::Project;

#[test]
fn a_saved_or_split_table_gives_the_same_report() {
    let project = project();
    let (table, clean) = (project.read("table.csv"), report(&project, "table.csv"));
    let (header, rows) = table.split_once('\n').unwrap();
    let sheet = format!("\u{feff}Results\n\n{}\n{rows},,,,,\n", header.to_uppercase());
    assert_eq!(of_table(&sheet.replace(',', " ; ").replace('\n', "\r\n"), ""), clean);
    assert_eq!(of_table(&table.replace(',', "\t"), ""), clean);

    let object = |row: &str| {
        header.split(',').zip(row.split(',')).collect::<serde_json::Value>().to_string()
    };
    assert_eq!(of_table(&rows.lines().map(object).collect::<Vec<_>>().join("\n"), ""), clean);
    let (start, end) = table.split_at(table.find("q20").unwrap());
    project.write("start.csv", start);
    project.write("end.csv", format!("{header}\n{end}"));
    assert_eq!(report(&project, "start.csv end.csv"), clean);
}

#[test]
fn rows_without_a_repeat_column_are_repeats_in_turn() {
    let arm =
        &of_table("id,arm,verdict\n1,x,pass\n1,x,fail\n2,x,pass\n2,x,pass\n", "")["arms"]["x"];
    assert_eq!(json!([arm["items"], arm["flip_rate"]]), json!([2, 0.5]));
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused_with_the_cause() {
    let deep = format!("{{\"id\": {}", "[".repeat(100_000));
    let tables: [(&[u8], &str); 10] = [
        (b"id,arm,score\n1,x,4\n", ""),
        (b"{\"id\": 1, \"arm\": \"x\", \"score\": 4}\n", ""),
        (b"id,arm,verdict\n", ""),
        (b"id,arm,repeat,verdict,label\n1,x,0,pass,pass\n1,x,0,fail,pass\n1,y,0,pass,fail\n2,,0,pass,\n", ""),
        (b"id,arm,order,verdict\n1,x,AB,A\n1,x,swapped,B\n", ""),
        (b"id,arm,order,verdict\n1,x,AB,first\n1,x,BA,B\n", ""),
        (b"id,arm,verdict\n1,x,4\n2,x,error\n", "--threshold 3"),
        (b"id,arm,verdict\n1,x,pass\n", "--by source"),
        (b"id,arm,verdict\n1,x,d\xe9j\xe0\n", ""),
        (deep.as_bytes(), ""),
    ];
    let shown = tables.map(|(table, words)| {
        let project = Project::new(&[]);
        project.write("t.csv", table);
        judge_lint(&project, &format!("report t.csv {words}")).to_string()
    });
    assert_snapshot!(shown.concat(), @"
    exit 2
    --- stderr
    error: t.csv: no column is named `verdict`; the file starts with: id,arm,score
    exit 2
    --- stderr
    error: t.csv: no row has a `verdict`
    exit 2
    --- stderr
    error: t.csv holds no rows
    exit 2
    --- stderr
    error: 3 lines cannot be used
      t.csv:3: the same id, arm, order and repeat as line 2
      t.csv:4: id `1` is labelled `fail` here and `pass` earlier
      t.csv:5: `arm` is missing
    exit 2
    --- stderr
    error: t.csv:3: `order` is `swapped`, not AB or BA
    exit 2
    --- stderr
    error: t.csv:2: a pair's `verdict` is A, B, tie or empty, not `first`
    exit 2
    --- stderr
    error: t.csv:3: `error` is not a number, unlike other verdicts of x; leave a failed call's verdict empty
    exit 2
    --- stderr
    error: --by source: no item has that field
    exit 2
    --- stderr
    error: t.csv is not UTF-8 text; save it as UTF-8
    exit 2
    --- stderr
    error: t.csv:1: not valid JSON: recursion limit exceeded
    ");
    assert_snapshot!(judge_lint(&project(), "report ."), @"
    exit 2
    --- stderr
    error: cannot read .: not a file
    ");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_table_crashes_the_report_or_reaches_the_terminal_raw(
        rows in "([12],[xy\u{1b}],(AB|BA|),(A|B|tie|pass|1e308|-1e308|4|\"|),(A|)\n){1,8}",
    ) {
        let project = Project::new(&[("t.csv", &format!("id,arm,order,verdict,label\n{rows}"))]);
        let ran = judge_lint(&project, "report t.csv --html page.html");
        prop_assert!(matches!(ran.code, 0 | 2) && !ran.to_string().contains('\u{1b}'), "{ran}");
    }
}

#[test]
fn input_past_a_limit_is_refused_briefly() {
    let many = |row: fn(usize) -> String| {
        format!("id,arm,verdict\n{}", (0..2000).map(row).collect::<String>())
    };
    let tables = [
        (many(|at| format!("1,arm{at},pass\n")), ""),
        (many(|at| format!("{at},x,pass\n")), "--by id"),
        (many(|at| format!("{},x,pass\n", "9".repeat(at + 100))), ""),
    ];
    let shown = tables.map(|(table, words)| {
        let ran = judge_lint(&Project::new(&[("t.csv", &table)]), &format!("report t.csv {words}"));
        ran.stderr.lines().take(2).map(|line| format!("{line}\n")).collect::<String>()
    });
    assert_snapshot!(shown.concat(), @"
    error: t.csv: more than 200 arms
    error: --by id: more than 1000 different values
    error: 20 or more lines cannot be used
      t.csv:1903: `id` is over the limit of 2000 bytes
    ");
}
