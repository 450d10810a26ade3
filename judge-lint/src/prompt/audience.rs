//! Tells a prompt from the strings that quote a reply too: canned replies, messages and programs.

use std::ops::Range;

use judge_order::words;

use super::Setting;
use super::phrases::{Cue, after, before, clause_at};

/// How much of a text shows what kind of text it is.
pub const OPENING_BYTES: usize = 1500;

/// Any text longer than this has an order somewhere, be it a report or a manual.
const LONG_BYTES: usize = 10_000;

/// How far a verb stands from its object.
pub const MAX_OBJECT_BYTES: usize = 80;

/// How sure we are that a model reads a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    People,
    /// Nothing says either way, so only a template with placeholders counts.
    Unknown,
    /// Named as a part of a prompt, or seen to be sent, but it gives no orders itself.
    Fragment,
    /// It asks for a reply.
    Asked,
    /// It asks for a reply, and its name, its use or its wording shows that it asks a model.
    Model,
}

/// `wording` is the text with its JSON blanked out.
pub fn of(wording: &str, setting: &Setting) -> Audience {
    if !setting.is_sent && is_program(wording) {
        return Audience::People;
    }
    if addresses_a_model(wording) {
        return Audience::Model;
    }
    let name = words(setting.own_name()).join(" ");
    // A file that gets this far has shown itself to be a prompt.
    let is_named = setting.is_file || Cue::PromptName.is_in(&name);
    let is_canned = setting.is_test || Cue::CannedName.is_in(&name) && !is_named;
    let opening = wording.trim_start();
    let is_for_people = || {
        !is_named
            && (Cue::MessageName.is_in(&name)
                || Cue::Answering.starts(opening) && !wording.contains('{'))
            || Cue::Complaint.starts(opening)
            || Cue::Mismatch.is_in(wording)
    };
    if !setting.is_sent && (is_canned || is_for_people()) {
        return Audience::People;
    }
    let is_for_model = is_named || setting.is_sent || opening.starts_with("You are ");
    if !is_for_model && wording.len() > LONG_BYTES && !gives_orders_at_an_end(wording) {
        return Audience::People;
    }
    let is_asked = asks_for_reply(wording);
    // "You grade essays."
    let has_role = || opening.strip_prefix("You ").is_some_and(|it| Cue::JudgingVerb.starts(it));
    if is_asked && is_for_model
        || (is_asked || is_for_model) && has_role()
        || tells_to_judge(wording) && (is_asked || is_for_model || Cue::Material.is_in(wording))
    {
        Audience::Model
    } else if is_asked {
        Audience::Asked
    } else if is_canned {
        Audience::People
    } else if setting.is_sent || shows_a_reply(wording, &name) {
        Audience::Fragment
    } else {
        Audience::Unknown
    }
}

/// A long prompt says what it wants before its material, or after it. "Provide…" is not enough.
fn gives_orders_at_an_end(text: &str) -> bool {
    let ends = [after(text, 0, OPENING_BYTES), before(text, text.len(), OPENING_BYTES)];
    ends.into_iter()
        .any(|end| tells_to_judge(end) || Cue::Reply.is_in(end) || Cue::ThisFormat.is_in(end))
}

/// Whether the text is an example for a prompt, or the pattern for one that code fills in.
fn shows_a_reply(wording: &str, name: &str) -> bool {
    let is_worded = || wording.contains(char::is_alphabetic) || Cue::Example.is_in(name);
    Cue::ExampleName.is_in(name)
        || name.contains("prompt") && is_worded() && !Cue::RecordName.ends(name)
        || wording.contains('{') && (Cue::Example.is_in(name) || Cue::Example.is_in(wording))
}

/// Whether a good part of the opening lines are statements, as in a script that a workflow holds.
fn is_program(wording: &str) -> bool {
    let lines = after(wording, 0, OPENING_BYTES).lines().map(str::trim);
    let lines = lines.filter(|line| !line.is_empty());
    let is_statement = |line: &&str| {
        line.ends_with(");")
            || line.ends_with(';') && line.starts_with("return ")
            || line.starts_with("import ")
            || line.starts_with("from ") && line.split(' ').nth(2) == Some("import")
            || line.split(' ').nth(1) == Some("=") && line.contains('(')
            || !line.starts_with(char::is_uppercase)
                && line.contains(['=', '(', '{', '/'])
                && Cue::Statement.starts(line)
    };
    match lines.clone().take(2).filter(is_statement).count() {
        0 => false,
        1 => {
            let (statements, all) = (lines.clone().filter(is_statement).count(), lines.count());
            statements >= 3 && statements * 4 >= all || statements == all
        }
        _ => true,
    }
}

pub fn addresses_a_model(text: &str) -> bool {
    Cue::Address.all(text).any(|it| !Cue::Condition.ends(before(text, it.start, 12).trim_end()))
}

pub fn asks_for_reply(text: &str) -> bool {
    names_the_reply(text) || Cue::ThisFormat.is_in(text)
}

/// Whether it orders a reply or speaks of one, where "in this format" could be said of the input.
pub fn names_the_reply(text: &str) -> bool {
    orders(Cue::ReplyVerb, text).next().is_some() || Cue::Reply.is_in(text)
}

pub fn tells_to_judge(text: &str) -> bool {
    orders(Cue::JudgingVerb, text).next().is_some()
        || !text.is_ascii() && Cue::Please.is_in(text) && Cue::Judging.is_in(text)
}

/// Whether it asks for facts to be copied out, and for no judgment.
pub fn only_extracts(text: &str) -> bool {
    let opening = after(text, 0, OPENING_BYTES / 4);
    Cue::ExtractingVerb.is_in(opening) && !tells_to_judge(text) && !addresses_a_judge(opening)
}

/// "You are an impartial referee", whatever it then has to sum up.
fn addresses_a_judge(text: &str) -> bool {
    Cue::Address
        .all(text)
        .any(|it| Cue::Arbiter.is_in(clause_at(text, it.end, MAX_OBJECT_BYTES / 2)))
}

/// Whether it asks for something to be made up, whose flags and levels then judge nothing.
pub fn only_composes(text: &str) -> bool {
    let opening = after(text, 0, OPENING_BYTES / 4);
    let object = |verb: Range<usize>| clause_at(opening, verb.end, MAX_OBJECT_BYTES);
    // "Generate a JSON object that says whether…" only names the form of the reply.
    let is_a_thing = |object: &&str| {
        let head = after(object, 0, 24);
        ![Cue::Format, Cue::Verdict, Cue::Reasoning, Cue::Judging].iter().any(|cue| cue.is_in(head))
    };
    let verbs = Cue::ComposingVerb.all(opening).chain(orders(Cue::ComposingOrder, opening));
    let mut objects = verbs.map(object).filter(is_a_thing);
    objects.any(|object| Cue::Quiz.is_in(object) || !Cue::Judging.is_in(text))
        && !tells_to_judge(opening)
}

/// Where one of `verbs` is said as an order: `Return JSON`, but not `it will return` or `Output:`.
pub fn orders(verbs: Cue, text: &str) -> impl Iterator<Item = Range<usize>> {
    verbs.all(text).filter(|verb| {
        let lead = before(text, verb.start, 24);
        let lead = lead.trim_end_matches([' ', '\t', '*']);
        let opens_clause = matches!(lead, "" | "=")
            || lead
                .ends_with(['\n', '.', ',', ':', ';', '!', '?', '-', ')', '>', '}', '#', '—', '|'])
                && !text[..verb.start].ends_with(['.', '-', '|'])
            || Cue::BeforeOrder.ends(lead);
        let object = text[verb.end..].trim_start_matches('*');
        let is_label = object.starts_with(':')
            && text[verb.start..].starts_with(char::is_uppercase)
            && !Cue::NeverALabel.is(&text[verb.clone()]);
        let has_object = object.starts_with([' ', '\n', '\r', ':']) && !is_label;
        opens_clause && (has_object || lead.ends_with("then"))
    })
}
