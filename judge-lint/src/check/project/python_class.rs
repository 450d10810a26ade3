//! Whether a Python class could be a model's reply, or a part of one, going by its text.

use judge_order::{Hint, Role, Vocabulary};

use crate::check::judges;
use crate::config::Config;

/// Bases that no reply has.
const NOT_DATA: &[&str] = &["Error", "Exception", "Protocol", "Enum", "Settings"];
/// In an annotation, these mark a value that code reads, or that is no free text.
const NOT_PROSE: &[&str] = &[
    "ReadOnly", "Final", "ClassVar", "Literal", "Callable", "Mapping", "bool", "object",
    "JsonValue",
];
/// An annotation of these names alone is no boolean, number or enum, and holds none.
const NO_CHOICE: &[&str] =
    &["str", "None", "Optional", "Any", "dict", "Dict", "list", "List", "datetime", "bytes"];
/// A class with one of these fields is a request, a provider's response, a client or a stored record.
const PLUMBING: &[&str] = &[
    "messages", "api_key", "max_tokens", "tool_choice", "tool_calls", "finish_reason",
    "stop_reason", "signature", "usage", "trace_id", "project_name", "evaluation_model",
];
/// A class with more methods than this does work, and is not filled in by a model.
const MAX_METHODS: usize = 12;
/// A class with more fields than this, and no reasoning among them, is a service or its settings.
const MAX_HOLDER_FIELDS: usize = 24;
/// What a class is shows well within this much of it.
const MAX_BYTES: usize = 32 << 10;
/// Reasoning with no verdict beside it is a step or a mixin, and those are small.
const MAX_PART_FIELDS: usize = 8;

/// The name of the class whose keyword stands at `start`, and its text to the end of its body.
pub fn at(file: &str, start: usize) -> (&str, &str) {
    let indent = start - file[..start].trim_end_matches([' ', '\t']).len();
    let text = &file[start..file.floor_char_boundary(start + MAX_BYTES)];
    let name = text.trim_start_matches("class ").split(['(', ':', '[']).next().unwrap_or_default();
    let ends = |line: &&str| {
        let code = line.trim_start();
        line.len() - code.len() <= indent
            && ["class ", "def ", "async def ", "@"].iter().any(|word| code.starts_with(word))
    };
    let end = text
        .split_inclusive('\n')
        .skip(1)
        .find(ends)
        .map(|line| line.as_ptr() as usize - text.as_ptr() as usize);
    (name.trim(), &text[..end.unwrap_or(text.len())])
}

/// Each `name: annotation` that stands directly in the body.
fn fields(class: &str) -> Vec<(&str, &str)> {
    let body = class.lines().skip_while(|line| !line.trim_start().starts_with("class ")).skip(1);
    let members = body.filter_map(|line| {
        let (name, rest) = line.split_once(':')?;
        let is_name = name.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
        (is_name && !rest.trim().is_empty())
            .then(|| (name.len() - name.trim_start().len(), name.trim(), rest.trim()))
    });
    let members: Vec<_> = members.filter(|member| member.0 > 0).collect();
    let indent = members.iter().map(|member| member.0).min();
    members
        .into_iter()
        .filter(|member| Some(member.0) == indent)
        .map(|(_, name, rest)| (name, rest))
        .collect()
}

fn is_plumbing(field: &str) -> bool {
    PLUMBING.iter().any(|name| super::same_name(name, field)) || field.ends_with("_at")
}

/// Whether a class only holds data, as a reply and all that it nests do.
pub fn is_data(class: &str) -> bool {
    let methods = class.lines().filter(|line| {
        ["def ", "async def "].iter().any(|word| line.trim_start().starts_with(word))
    });
    !NOT_DATA.iter().any(|base| bases(class).contains(base))
        && methods.take(MAX_METHODS + 1).count() <= MAX_METHODS
        && !class.contains("def __init__")
}

/// Whether a class that nests or extends a reply could be one itself.
pub fn may_hold_reply(class: &str) -> bool {
    is_data(class) && may_all_be_filled_in(fields(class).iter().map(|field| field.0))
}

/// Whether a model could be asked for all of a class's fields, in any language.
pub fn may_all_be_filled_in<'a>(mut names: impl ExactSizeIterator<Item = &'a str>) -> bool {
    names.len() <= MAX_HOLDER_FIELDS && !names.any(is_plumbing)
}

/// Whether the config, its heading or its own methods show that a model writes it.
pub fn shows_itself(name: &str, class: &str, config: &Config) -> bool {
    name.ends_with("ResponseFormat")
        || config.judges.iter().any(|judge| judge == name)
        || class.contains("cls.model_json_schema")
        || bases(class).contains("OpenAISchema")
        || class.contains("OutputField")
}

fn bases(class: &str) -> &str {
    let heading =
        class.lines().find(|line| line.trim_start().starts_with("class ")).unwrap_or_default();
    heading.split_once('(').map_or("", |(_, bases)| bases)
}

pub fn may_be_reply(class: &str, vocabulary: &Vocabulary) -> bool {
    let bases = bases(class);
    if !is_data(class) {
        return false;
    }
    // These may give a field its role under a name that is not on its line.
    if class.contains("OutputField")
        || class.lines().any(|line| {
            line.split_once("alias=").is_some_and(|(_, alias)| {
                alias
                    .split(['"', '\''])
                    .nth(1)
                    .is_some_and(|alias| judges::hint(alias, vocabulary) == Hint::Reasoning)
            })
        })
    {
        return true;
    }
    let fields = fields(class);
    let (mut has_basis, mut has_remark, mut has_required_basis) = (false, false, false);
    let (mut has_verdict, mut has_named_verdict) = (false, false);
    for (name, rest) in &fields {
        let annotation = rest.split(['=', '#']).next().unwrap_or_default();
        let is_optional = annotation.contains("None") || annotation.contains("Optional");
        let is_prose = !NOT_PROSE.iter().any(|word| annotation.contains(word))
            && (annotation.contains("str") || !is_optional);
        match judges::hint(name, vocabulary) {
            _ if is_plumbing(name) => return false,
            Hint::Remark => has_remark |= is_prose,
            Hint::Reasoning | Hint::Evidence | Hint::Marked(Role::Reasoning | Role::Evidence)
                if is_prose =>
            {
                has_basis = true;
                has_required_basis |= !is_optional;
            }
            Hint::Given => {}
            Hint::None | Hint::Counter => has_verdict |= may_hold_choice(annotation),
            _ => has_named_verdict = true,
        }
    }
    has_basis |= has_remark && has_named_verdict;
    has_verdict |= has_named_verdict;
    let is_model = !bases.is_empty() && !bases.contains("NamedTuple");
    let inherits =
        is_model && !["BaseModel)", "TypedDict", "Struct"].iter().any(|root| bases.contains(root));
    has_basis
        && (has_verdict
            || inherits
            || is_model && has_required_basis && fields.len() <= MAX_PART_FIELDS)
}

fn may_hold_choice(annotation: &str) -> bool {
    let mut names = annotation.split(|c: char| !c.is_alphanumeric());
    annotation.trim_end().ends_with('[')
        || names.any(|name| !name.is_empty() && !NO_CHOICE.contains(&name))
}
