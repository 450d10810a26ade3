//! Tells a prompt from the strings that quote a reply too: canned replies, messages and docs.

use judge_order::words;

use super::Setting;
use super::phrases::{Phrases, after, before};

/// What only someone who briefs a model says.
static ADDRESS: Phrases = Phrases::new(
    "you are a|you are an|you are the|you're a|you're an|you are evaluating|you are grading|\
     you are judging|you are reviewing|you are checking|you are assessing|you are scoring|\
     you are verifying|you are comparing|you are analyzing|you are classifying|\
     you are tasked|you are given|you will be given|\
     you will be provided|you will be presented|you will be shown|you will evaluate|your task|\
     your job|your role|act as a|act as an|你是|你的任务|あなたは|당신은|eres un|tu es un|du bist|\
     você é|Ты ",
);
/// Verbs that ask for a reply when they open a clause.
pub static REPLY_VERB: Phrases = Phrases::new(
    "respond|reply|return|output|answer|provide|give|produce|generate|emit|write|format|\
     structure|report|print|put|use|follow|include|state|present|express|place|start|begin|end",
);
static JUDGING_VERB: Phrases = Phrases::new(
    "evaluate|assess|judge|grade|rate|score|classify|determine|decide|analyze|analyse|review|\
     compare|check|verify|assign|choose|select|pick|rank|categorize|identify",
);
/// Words after which a verb is still an order.
static BEFORE_ORDER: Phrases = Phrases::new(
    "please|then|and|only|always|you must|you should|after that|now|finally|first|just|also|strictly|simply|is to|\
     you to|need to|you will|sure to|are to|have to|briefly|carefully|you can|you may|line",
);
static NEVER_A_LABEL: Phrases = Phrases::new("provide|give|return|respond|produce");
static REPLY: Phrases = Phrases::new(
    "your response|your answer|your output|your reply|your evaluation|your verdict|\
     your assessment|your judgment|your final|output format|response format|answer format|\
     reply format|output schema|output json|json output|example output|example response|\
     example json|expected json|output should|output must|response should|answer should|\
     following format|following json|this format|exact format|json only|only json|\
     only valid json|输出|返回|回复|回答|格式|出力|形式|출력|형식|responde|responda|devuelve|\
     retorne|réponds|répondez|antworte|antworten sie|rispondi|ответь|Ответь|верни|Верни|формате",
);
static JUDGING: Phrases = Phrases::new(
    "evaluat*|assess*|judg*|grade*|grading|rate|rating|scor*|classif*|determine|decide|verdict*|\
     verif*|critic*|review*|moderat*|rubric*|choose|select|route*|routing|rank*|whether|detect*|check if|check that|\
     评|判断|評価|判定|평가|evalú*|évalu*|bewert*|avali*|оцен",
);
static PROMPT_NAME: Phrases = Phrases::new(
    "prompt*|instruction*|rubric*|preamble|system|few shot*|fewshot*|template*|tmpl|judge*|\
     grader*|jinja*|j 2|hbs|mustache|liquid",
);
static EXAMPLE_NAME: Phrases = Phrases::new(
    "prompt*|few shot*|fewshot*|output format|response format|\
     json format|format instruction*",
);
/// Names of what holds a message for people.
static MESSAGE_NAME: Phrases = Phrases::new(
    "error|errorf|exception|warn|warning|warnings|debug|log|logger|panic|bail|anyhow|assert*|\
     expect|help|epilog|usage|deprecated|println|eprintln|print|echo|doc|docs|docstring|readme",
);
static COMPLAINT: Phrases = Phrases::new(
    "failed to|invalid|error|could not|unable to|cannot|expected a|expected an|missing|usage",
);
static MISMATCH: Phrases = Phrases::new("but got {|got: {|, got {|got: %|, got %|but got %");
/// What points at the thing to judge, or at the reply.
static MATERIAL: Phrases = Phrases::new("the following|below|above|format:|: {|\n{");
static EXAMPLE: Phrases = Phrases::new("example|examples");
static CANNED_NAME: Phrases = Phrases::new("mock*|fake*|stub*|canned|dummy|fixture*|fallback");
static DOCUMENT: Phrases = Phrases::new(
    "readme*|changelog*|changes|history|contributing|license*|notice|metadata|pkg-info|faq|\
     release*|migration*|docs|doc|documentation|tutorial*|blog|guide|guides",
);
/// Endings of templates that make a page or a program, as in `index.html.j2`.
static PROGRAM: Phrases = Phrases::new("html|htm|css|js|ts|py|rs|go|java|cs|sql|sh");
/// A page that shows code is teaching people to write a prompt.
static CODE_FENCE: Phrases = Phrases::new(
    "```py*|```ts|```typescript|```js|```javascript|```rust|```go|```java|```csharp|```bash|\
     ```sh|```shell|```console|pip install|npm install",
);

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

pub fn of(text: &str, setting: &Setting) -> Audience {
    let name = words(setting.name).join(" ");
    let is_named = PROMPT_NAME.is_in(&name);
    if ADDRESS.is_in(text) {
        return Audience::Model;
    }
    let is_message = || {
        !setting.is_file && !is_named && MESSAGE_NAME.is_in(&name)
            || COMPLAINT.starts(text.trim_start())
            || MISMATCH.is_in(text)
    };
    let is_canned = setting.is_test || CANNED_NAME.is_in(&name);
    if !setting.is_sent && (is_canned || is_message()) {
        return Audience::People;
    }
    let is_for_model = is_named || setting.is_sent;
    let is_asked = asks_for_reply(text);
    let is_told_to_judge = || orders(&JUDGING_VERB, text).next().is_some();
    if is_asked && is_for_model
        || is_told_to_judge() && (is_asked || is_for_model || MATERIAL.is_in(text))
    {
        Audience::Model
    } else if is_asked {
        Audience::Asked
    } else if is_canned {
        Audience::People
    } else if setting.is_sent || EXAMPLE_NAME.is_in(&name) || renders_example(text, &name) {
        Audience::Fragment
    } else {
        Audience::Unknown
    }
}

/// Whether `text` is the pattern for one worked example, which code fills in.
fn renders_example(text: &str, name: &str) -> bool {
    text.contains('{') && (EXAMPLE.is_in(name) || EXAMPLE.is_in(text))
}

/// Whether `text` is a whole file that is written for people.
pub fn is_document(text: &str, setting: &Setting) -> bool {
    setting.is_file && !setting.is_sent && !is_prompt_file(text, setting.name)
}

fn is_prompt_file(text: &str, path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    let (file, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_markdown = [".md", ".mdx", ".rst"].iter().any(|ending| file.ends_with(ending));
    if DOCUMENT.starts(file) || is_markdown && DOCUMENT.is(folder) {
        return false;
    }
    let is_named = PROMPT_NAME.is_in(&words(&format!("{folder} {file}")).join(" "));
    let opening = after(text, 0, 1500).split("```").next().unwrap_or_default();
    let opens_as_prompt = ADDRESS.is_in(opening);
    if file.split('.').skip(1).any(|ending| PROGRAM.is(ending)) {
        opens_as_prompt
    } else if is_markdown {
        opens_as_prompt
            || is_named && !CODE_FENCE.is_in(text) && !parts.any(|part| DOCUMENT.is(part))
    } else {
        opens_as_prompt || is_named || orders(&JUDGING_VERB, opening).next().is_some()
    }
}

pub fn asks_for_reply(text: &str) -> bool {
    REPLY.is_in(text) || orders(&REPLY_VERB, text).next().is_some()
}

pub fn speaks_of_judging(text: &str) -> bool {
    JUDGING.is_in(text)
}

/// Where one of `verbs` is said as an order: `Return JSON`, but not `it will return` or `Output:`.
pub fn orders<'a>(
    verbs: &'a Phrases,
    text: &'a str,
) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    verbs.all(text).filter(|verb| {
        let lead = before(text, verb.start, 24);
        let lead = lead.trim_end_matches([' ', '\t', '*']);
        let opens_clause = lead.is_empty()
            || lead.ends_with(['\n', '.', ',', ':', ';', '!', '?', '-', ')', '>', '}', '#', '—'])
                && !text[..verb.start].ends_with(['.', '-'])
            || BEFORE_ORDER.last(lead).is_some_and(|word| word.end == lead.len());
        let object = text[verb.end..].trim_start_matches('*');
        let is_label = object.starts_with(':')
            && text[verb.start..].starts_with(char::is_uppercase)
            && !NEVER_A_LABEL.is(&text[verb.clone()]);
        let has_object = object.starts_with([' ', '\n', '\r', ':']) && !is_label;
        opens_clause && (has_object || lead.ends_with("then"))
    })
}
