//! Finds a reply's object among fences, prose and thinking.

use judge_order::reply::{self, Fault, Found, Json};
use judge_order::{Role, Vocabulary};

use crate::ErrorKind;
use crate::outline::Outline;

/// The text from the first `{` to the last `}`, unless something around it could be a second
/// object, a list or a tag. If that is JSON, it is what [`answer`] would find.
#[inline]
pub(super) fn only_object(raw: &str) -> Option<&str> {
    let is_mark = |byte: u8| matches!(byte, b'{' | b'}' | b'[' | b'<');
    let (start, end) = (raw.bytes().position(is_mark)?, raw.bytes().rposition(is_mark)?);
    (raw.as_bytes()[start] == b'{' && raw.as_bytes()[end] == b'}').then(|| &raw[start..=end])
}

/// The object that the model has written so far, be it a draft or cut off.
pub(super) fn latest<'r>(raw: &'r str, outline: Option<Outline>) -> Option<Found<Json<'r>>> {
    // A judge's marked fields may have names that say nothing.
    let mut words = Vocabulary::default();
    for (node, slot) in outline.iter().flat_map(|outline| outline.nodes.iter().zip(outline.slots)) {
        if matches!(node.role, Role::Verdict | Role::Reasoning) {
            words.add(slot.key.wire, node.role);
        }
    }
    reply::find(raw, &words, reply::salvage)
}

/// The object that the model gave as its answer, if it gave one.
pub(super) fn answer<'r>(
    raw: &'r str,
    outline: Option<Outline>,
) -> Result<Option<Found<Json<'r>>>, ErrorKind> {
    // A server may drop the closing tag, so an object that ends the reply is no draft.
    let ends_reply =
        |found: &Found<_>| raw[found.span.end..].chars().all(|c| c.is_whitespace() || c == '`');
    let found = latest(raw, outline).filter(|found| !found.in_thinking || ends_reply(found));
    let fault = match &found {
        Some(found) => found.fault,
        None if reply::opens_with_thinking(raw) && !raw.contains("</") => Some(Fault::Cut),
        None => raw.rfind('{').and_then(|start| reply::salvage(&raw[start..]).fault),
    };
    match fault {
        Some(Fault::Cut) => Err(ErrorKind::Truncated),
        Some(Fault::TooDeep | Fault::TooMany) => Err(ErrorKind::TooLarge),
        Some(Fault::Invalid) | None => Ok(found),
    }
}
