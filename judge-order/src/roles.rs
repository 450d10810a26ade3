//! Gives each field its role: by mark, then by name and description, then by type. Order plays no part.

use crate::node::first_within;
use crate::{Choice, Hint, Kind, Node, Role};

pub(crate) const fn assign(nodes: &mut [Node]) {
    if is_quiz(nodes, 0) {
        return;
    }
    let mut index = 1;
    while index < nodes.len() {
        if matches!(nodes[index].name.hint, Hint::Marked(Role::Other)) || is_quiz(nodes, index) {
            index = nodes[index].end;
        } else {
            nodes[index].role = by_name(&nodes[index], index);
            index += 1;
        }
    }
    if !has_reasoning(nodes) {
        promote_remarks(nodes);
    }
    by_type(nodes, 0);
    if first_within(nodes, 0, Role::Verdict).is_none() {
        promote_counter(nodes);
    }
}

/// In `question, options, answer, explanation` the model sets a question, and judges nothing.
const fn is_quiz(nodes: &[Node], object: usize) -> bool {
    let (mut has_options, mut has_question) = (false, false);
    let mut child = object + 1;
    while child < nodes[object].end {
        let name = nodes[child].name;
        // Only a word such as `score` or `verdict` is left out of the stem; `correct` may be the key.
        let is_graded = matches!(name.hint, Hint::Verdict) && name.stem != name.whole;
        if is_graded || matches!(name.hint, Hint::Marked(_) | Hint::Confidence) {
            return false;
        }
        has_options |= matches!(name.choice, Choice::Offered);
        has_question |= matches!(name.hint, Hint::Given)
            || name.choice.is_free_text() && !matches!(name.hint, Hint::Outcome | Hint::Remark);
        child = nodes[child].end;
    }
    has_options && has_question
}

const fn by_name(node: &Node, index: usize) -> Role {
    let has_fields = node.end > index + 1;
    match node.name.hint {
        // In `verdicts[{reason, verdict}]` the decisions are the fields, not the list.
        Hint::Verdict | Hint::Marked(Role::Verdict) if has_fields => Role::Other,
        Hint::Marked(role) => role,
        Hint::Verdict => Role::Verdict,
        Hint::Reasoning if !node.kind.is_choice() => Role::Reasoning,
        Hint::Evidence if !node.kind.is_choice() => Role::Evidence,
        _ => Role::Other,
    }
}

/// In `tone_feedback{score, comment}` the feedback only holds a judgment, and argues nothing itself.
const fn has_reasoning(nodes: &[Node]) -> bool {
    let mut index = 1;
    while index < nodes.len() {
        if nodes[index].is(Role::Reasoning) && first_within(nodes, index, Role::Verdict).is_none() {
            return true;
        }
        index += 1;
    }
    false
}

/// In `score, comment` the comment is all the reasoning there is.
const fn promote_remarks(nodes: &mut [Node]) {
    let mut index = 1;
    while index < nodes.len() {
        let node = nodes[index];
        if matches!(node.name.hint, Hint::Remark)
            && matches!(node.kind, Kind::Text | Kind::Unknown)
            && !matches!(node.name.choice, Choice::Listed)
            && (has_main_verdict(nodes, node.parent) || has_scale(nodes, node.parent))
            && !(matches!(node.name.choice, Choice::Digest)
                && describes_a_thing(nodes, node.parent))
        {
            nodes[index].role = Role::Reasoning;
        }
        index += 1;
    }
}

/// In `summary, description, importance_score` the summary is of the thing, and not of its score.
const fn describes_a_thing(nodes: &[Node], object: usize) -> bool {
    let mut child = object + 1;
    while child < nodes[object].end {
        if matches!(
            (nodes[child].name.hint, nodes[child].name.choice),
            (Hint::None, Choice::Digest)
        ) {
            return true;
        }
        child = nodes[child].end;
    }
    false
}

/// A number on a scale, or the numbers of a group such as `scores{a, b}`.
const fn has_scale(nodes: &[Node], object: usize) -> bool {
    let mut child = object + 1;
    while child < nodes[object].end {
        let Node { name, kind, end, .. } = nodes[child];
        if matches!(
            (name.hint, name.choice, kind),
            (Hint::None, Choice::Listed, Kind::Number) | (_, Choice::Quality, Kind::Number)
        ) {
            return true;
        }
        if matches!(name.hint, Hint::Verdict) {
            let mut inner = child + 1;
            while inner < end {
                if matches!((nodes[inner].name.hint, nodes[inner].kind), (Hint::None, Kind::Number))
                {
                    return true;
                }
                inner += 1;
            }
        }
        child = end;
    }
    false
}

/// Finds the verdicts that only a type or a neighbour gives away, in `object` and below.
const fn by_type(nodes: &mut [Node], object: usize) {
    let holds_reasoning = first_within(nodes, object, Role::Reasoning).is_some();
    let hint = nodes[object].name.hint;
    let named_as_verdict = matches!(hint, Hint::Verdict | Hint::Marked(Role::Verdict));
    let is_judging = holds_reasoning || named_as_verdict || matches!(hint, Hint::Outcome);

    let mut child = object + 1;
    while child < nodes[object].end {
        let node = nodes[child];
        if node.is(Role::Other) && !matches!(node.name.hint, Hint::Marked(Role::Other)) {
            if node.end > child + 1 {
                by_type(nodes, child);
            } else if is_judging && is_decision(&node) || is_backed_by_evidence(nodes, child) {
                nodes[child].role = Role::Verdict;
            }
        }
        child = node.end;
    }

    if holds_reasoning && !has_main_verdict(nodes, object) && !only_groups(nodes, object) {
        promote_outcomes(nodes, object);
        if !has_main_verdict(nodes, object) {
            promote_only_choice(nodes, object);
        }
    }
    if named_as_verdict && !holds_reasoning && first_within(nodes, object, Role::Verdict).is_none()
    {
        nodes[object].role = Role::Verdict;
    }
}

/// `severity, evidence` or `found: bool, quote`, where a quotation is all the argument there is.
const fn is_backed_by_evidence(nodes: &[Node], field: usize) -> bool {
    let Node { name, kind, parent, .. } = nodes[field];
    let (mut has_evidence, mut has_answer) = (false, false);
    let mut child = parent + 1;
    while child < nodes[parent].end {
        has_evidence |= nodes[child].is(Role::Evidence);
        has_answer |= is_free_answer(&nodes[child]);
        child = nodes[child].end;
    }
    has_evidence
        && match name.hint {
            Hint::Outcome => is_decision(&nodes[field]),
            // In `truncated, answer, citations` the citations back the answer.
            Hint::None | Hint::Question => matches!(kind, Kind::Boolean) && !has_answer,
            _ => false,
        }
}

/// An `answer` in the model's own words.
pub(crate) const fn is_free_answer(node: &Node) -> bool {
    matches!((node.name.hint, node.name.choice, node.kind), (Hint::Outcome, Choice::No, Kind::Text))
}

const fn is_decision(node: &Node) -> bool {
    match node.name.hint {
        Hint::Question => true,
        Hint::Counter | Hint::Given => matches!(node.kind, Kind::Boolean),
        _ => node.kind.is_choice() || matches!(node.name.choice, Choice::Listed),
    }
}

const fn has_main_verdict(nodes: &[Node], object: usize) -> bool {
    let mut child = object + 1;
    while child < nodes[object].end {
        if nodes[child].is(Role::Verdict) && !matches!(nodes[child].name.hint, Hint::Confidence) {
            return true;
        }
        child = nodes[child].end;
    }
    false
}

/// In `category, items[{reason, verdict}]` each reason has its verdict, and the category heads them.
const fn only_groups(nodes: &[Node], object: usize) -> bool {
    let Some(reasoning) = first_within(nodes, object, Role::Reasoning) else { return false };
    let holder = nodes[reasoning].parent;
    match first_within(nodes, holder, Role::Verdict) {
        Some(verdict) => holder != object && !matches!(nodes[verdict].name.hint, Hint::Outcome),
        None => false,
    }
}

/// In `language, reasoning, confidence` the model is confident of something: the language.
///
/// Beside more than one thing that it writes out, as in `title, steps, tags`, it is confident of those.
const fn promote_only_choice(nodes: &mut [Node], object: usize) {
    let (mut only, mut is_confident, mut written) = (None, false, 0);
    let mut child = object + 1;
    while child < nodes[object].end {
        let node = nodes[child];
        is_confident |= matches!(node.name.hint, Hint::Confidence);
        let is_text = matches!(node.name.hint, Hint::None) && node.name.choice.is_free_text();
        if is_text || node.is(Role::Other) && node.end > child + 1 {
            written += 1;
        }
        if matches!(node.name.hint, Hint::None | Hint::Counter)
            && matches!(node.name.choice, Choice::Possible | Choice::Quality)
            && node.end == child + 1
        {
            if only.is_some() {
                return;
            }
            only = Some(child);
        }
        child = node.end;
    }
    if let (Some(choice), true) = (only, is_confident && written < 2) {
        nodes[choice].role = Role::Verdict;
    }
}

const fn promote_outcomes(nodes: &mut [Node], object: usize) {
    let mut child = object + 1;
    while child < nodes[object].end {
        if matches!(nodes[child].name.hint, Hint::Outcome) && nodes[child].end == child + 1 {
            nodes[child].role = Role::Verdict;
        }
        child = nodes[child].end;
    }
}

/// In `index, reason` the index is the choice, as nothing else could be.
const fn promote_counter(nodes: &mut [Node]) {
    let mut only = None;
    let mut index = 1;
    while index < nodes.len() {
        let node = nodes[index];
        if !node.is(Role::Other) || matches!(node.name.hint, Hint::Marked(_)) {
            index = node.end;
            continue;
        }
        if matches!(node.name.hint, Hint::Counter) && node.kind.is_choice() {
            if only.is_some() {
                return;
            }
            only = Some(index);
        }
        index += 1;
    }
    if let Some(index) = only
        && first_within(nodes, nodes[index].parent, Role::Reasoning).is_some()
    {
        nodes[index].role = Role::Verdict;
    }
}
