//! `--format github`: workflow commands, which GitHub Actions shows beside the code.

use super::{Results, one_line};
use crate::finding::{Finding, Place};
use crate::location::{Repository, slashed};

pub fn render(results: &Results) -> String {
    let repository = Repository::current();
    let mut out: String =
        results.findings.iter().map(|finding| annotation(finding, &repository)).collect();
    for remark in &results.remarks {
        out += &format!("::notice title=judge-lint::{}\n", data(&one_line(remark)));
    }
    out + &results.last_line + "\n"
}

fn annotation(finding: &Finding, repository: &Repository) -> String {
    let Place { path, line, column } = &finding.place;
    let file = property(&one_line(&slashed(&repository.path(path))));
    // The log shows only the message, so that says where too.
    let lines = [format!("{}: {}", finding.place, finding.message)]
        .into_iter()
        .chain(finding.other_places().map(|(place, text)| format!("{place}: {text}")))
        .chain(finding.advice());
    let lines: Vec<_> = lines.map(|line| one_line(&line).into_owned()).collect();
    format!(
        "::{} file={file},line={line},col={column},title=judge-lint ({})::{}\n",
        finding.severity.name(),
        finding.rule.name,
        data(&lines.join("\n"))
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
