use crate::support::{Project, Ran};
use crate::{cold, warm};

fn run(args: &[&str]) -> Ran {
    Project::new(&[]).run(args)
}

#[test]
fn the_last_line_tells_no_judges_from_no_faults() {
    let last_line = |source: &str| Project::new(&[("a.py", source)]).run(&[]).stdout;
    assert_eq!(last_line("import os\n"), "No judges found in 1 file.\n");
    assert_eq!(last_line(&warm("A")), "Checked 1 judge in 1 file: nothing to report.\n");
}

#[test]
fn every_commands_help_has_examples() {
    let help = run(&["--help"]).stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"check") && help.contains("Examples:"), "{help}");
    for command in commands {
        let help = run(&[command, "--help"]).stdout;
        assert!(
            help.contains("Example") && help.contains(&format!("  judge-lint {command}")),
            "{help}"
        );
    }
}

#[test]
fn version_and_completions() {
    assert_eq!(run(&["--version"]).stdout, format!("judge-lint {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&["completions", shell]).stdout.contains("write-baseline"), "{shell}");
    }
}

#[test]
fn colour_needs_a_terminal_or_force_and_yields_to_no_color() {
    let project = Project::new(&[("a.py", &cold("A"))]);
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = project.command(&[]);
        Ran::of(command.env_remove("NO_COLOR").envs(variables.iter().copied()))
            .stdout
            .contains('\u{1b}')
    };
    assert!(!is_coloured(&[("TERM", "xterm-256color"), ("CI", "true")]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn explain_lists_the_rules_and_gives_both_parts_of_a_shared_name() {
    let list = run(&["explain"]).stdout;
    assert!(list.contains("  unused-allow ") && list.contains("  truncated-reply "), "{list}");
    let shared = run(&["explain", "verdict_first"]).stdout;
    assert!(shared.contains("In `check` (error)") && shared.contains("In `audit` (error)"));
    assert!(!run(&["explain", "unused-allow"]).stdout.contains("In `audit`"));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    for (args, hint) in [
        (&["explain", "verdict-frist"][..], "did you mean `verdict-first`?"),
        (&["explain", "zzz"], "expected one of `verdict-first`, "),
        (&["chekc", "src"], "did you mean `check`?"),
        (&["--rule", "sorted=off"], "did you mean `sorted-schema`?"),
        (&["--rule", "sorted-schema"], "write `sorted-schema=error`"),
    ] {
        let ran = run(args);
        assert!(ran.code == 2 && ran.stderr.contains(hint), "{ran}");
    }
}
