//! Tells a file that is a prompt from one that is written for people, or that records a run.

use judge_order::{is_unspaced, words};

use super::Setting;
use super::audience::{self, OPENING_BYTES};
use super::phrases::{Cue, after};

/// Keys that only a record has, whatever they hold.
pub const STAMPS: &[&str] = &[
    "timestamp", "recorded_at", "usage", "latency_ms", "finish_reason", "tool_call_id",
    "response_metadata",
];
const FIRST_WORDS_BYTES: usize = 60;

/// Whether `text` is a whole file that nothing shows to be a prompt.
///
/// A folder's name can only count against it: `prompts/` holds notes and saved results too.
pub fn is_document(text: &str, setting: &Setting) -> bool {
    if !setting.is_file {
        return false;
    }
    let file = setting.own_name();
    let is_markdown = [".md", ".mdx", ".mdc", ".rst"].iter().any(|ending| file.ends_with(ending));
    let folder = setting.name.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    let stem = words(file.split('.').next().unwrap_or_default()).join(" ");
    if Cue::DocumentName.starts(file) || is_markdown && Cue::DocumentName.is(folder) {
        return true;
    }
    let opening = after(text, 0, OPENING_BYTES).split("```").next().unwrap_or_default();
    let is_filled_in = || text.lines().any(|line| ends_in_slot(line, is_markdown));
    // Among thousands of saved replies, some will quote a prompt or give advice as orders.
    if setting.is_in_crowd && !setting.is_sent && !opens_as_prompt(opening) && !is_filled_in() {
        return true;
    }
    if audience::addresses_a_model(opening) {
        return false;
    }
    let makes_a_program = file.split('.').skip(1).any(|ending| Cue::ProgramEnding.is(ending));
    let mut folders = setting.name.rsplit(['/', '\\']).skip(1);
    let is_in_docs = is_markdown && !setting.is_sent && folders.any(|it| Cue::DocumentName.is(it));
    if makes_a_program || is_in_docs {
        return true;
    }
    let is_named = Cue::PromptName.is_in(&words(file).join(" "))
        && !Cue::RecordName.ends(&stem)
        // Most pages that are called a template are forms for people to fill in.
        && !(is_markdown && stem.ends_with("template") && !stem.contains("prompt"));
    let gives_orders = || match is_markdown {
        // Any page has a line that starts with "Use" or "Check", so only the first words count.
        true => opens_with_an_order(opening),
        false => {
            {
                let first = first_paragraph(opening);
                // In Chinese, Japanese or Korean, "output" is a noun as often as an order.
                let is_order = !first.contains(is_unspaced) || Cue::Please.is_in(first);
                audience::orders(Cue::JudgingVerb, opening).next().is_some()
                    || audience::tells_to_judge(first)
                    || is_order && audience::names_the_reply(first)
            }
        }
    };
    let is_prompt = setting.is_sent
        || is_named
        || defines_an_agent(opening)
        || gives_orders()
        || is_filled_in() && audience::asks_for_reply(text);
    !is_prompt || is_markdown && Cue::CodeFence.is_in(text)
}

fn opens_as_prompt(opening: &str) -> bool {
    let first_words = first_words(opening);
    defines_an_agent(opening)
        || audience::addresses_a_model(first_words)
        || Cue::JudgingVerb.starts(first_words)
}

pub fn opens_with_an_order(opening: &str) -> bool {
    let first_words = first_words(opening);
    audience::tells_to_judge(first_words) || Cue::NeverALabel.starts(first_words)
}

fn first_words(opening: &str) -> &str {
    after(first_paragraph(opening), 0, FIRST_WORDS_BYTES)
}

/// Whether code fills in a line, as at `Answer: {answer}`. A page shows `{{ x }}` within its lines too.
pub fn ends_in_slot(line: &str, is_markdown: bool) -> bool {
    let Some((label, slot)) = line.trim().split_once('{') else { return false };
    let name = slot.trim_matches(['{', '}', ' ', '$']);
    (label.is_empty()
        || label == "$"
        || !is_markdown && label.trim_end_matches([' ', '$']).ends_with([':', '：']))
        && slot.ends_with('}')
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.'))
}

/// The first lines that are not headings.
fn first_paragraph(opening: &str) -> &str {
    let mut paragraphs = opening.split("\n\n").flat_map(|part| part.split("\r\n\r\n"));
    let is_worded = |line: &str| !line.trim().is_empty() && !line.starts_with('#');
    let paragraph = paragraphs.find(|it| it.lines().any(is_worded)).unwrap_or_default();
    let heading = paragraph.split_inclusive('\n').take_while(|line| !is_worded(line));
    &paragraph[heading.map(str::len).sum()..]
}

/// Whether it opens with the front matter of an agent, a command or a prompt for some model.
fn defines_an_agent(opening: &str) -> bool {
    let Some(rest) = opening.trim_start().strip_prefix("---") else { return false };
    let matter = rest.split("\n---").next().unwrap_or_default();
    let has = |key: &str| matter.lines().any(|line| line.starts_with(key));
    has("model:") || has("tools:") || has("allowed-tools:") || has("name:") && has("description:")
}
