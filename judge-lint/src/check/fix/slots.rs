//! Swaps members in place. Separators stay where they are, and comments go with their member.

use super::change::Edit;
use crate::check::languages::Language;
use crate::check::project::Doc;
use crate::check::syntax::Span;

/// The edit that puts these spans, given in their new order, into the places that they now fill.
pub fn permutation(wanted: &[Span]) -> Option<Edit> {
    let mut slots = wanted.to_vec();
    slots.sort_by_key(|slot| (slot.start, slot.end));
    let order: Vec<_> = wanted
        .iter()
        .filter_map(|span| {
            slots.binary_search_by_key(&(span.start, span.end), |slot| (slot.start, slot.end)).ok()
        })
        .collect();
    (!order.is_sorted()).then_some(Edit::Permute { slots, order })
}

/// As [`permutation`], for members of an object that may have comments above and beside them.
pub fn permutations(
    doc: Doc,
    members: &[Span],
    is_in_string: bool,
) -> Result<Option<Edit>, &'static str> {
    let text = doc.parsed.text();
    let mut ascending = members.to_vec();
    ascending.sort_by_key(|member| member.start);
    if members.iter().any(Span::is_empty)
        || !ascending.is_sorted_by(|a, b| a.end <= b.start)
        || doc.file.language == Language::Toml && !is_in_string
    {
        return Err("its fields are not written side by side");
    }
    if is_in_string && !is_one_kind_of_literal(text, &ascending) {
        return Err("its members are spread over strings that are quoted differently");
    }
    let markers: &[&str] = match doc.file.language {
        _ if is_in_string => &["//", "#"],
        Language::Python | Language::Yaml => &["#"],
        _ => &["//", "/*"],
    };
    let lined: Option<Vec<_>> =
        members.iter().map(|member| Lined::of(text, member, markers, is_in_string)).collect();
    let Some(lined) = lined else {
        let has_comment = ascending.windows(2).any(|pair| {
            markers.iter().any(|marker| text[pair[0].end..pair[1].start].contains(marker))
        });
        return if has_comment {
            Err("comments stand between members that share a line")
        } else {
            Ok(permutation(members))
        };
    };
    // Each part goes to the slot of its own kind, so one edit covers all three.
    let parts = |member: &Lined| [member.above.clone(), member.body.clone(), member.beside.clone()];
    let mut places: Vec<_> = (0..lined.len()).collect();
    places.sort_by_key(|&index| lined[index].body.start);
    let mut slot_of = vec![0; lined.len()];
    places.iter().enumerate().for_each(|(slot, &index)| slot_of[index] = slot);
    let slots = places.iter().flat_map(|&index| parts(&lined[index])).collect();
    let order: Vec<_> = slot_of.iter().flat_map(|slot| slot * 3..slot * 3 + 3).collect();
    Ok((!order.is_sorted()).then_some(Edit::Permute { slots, order }))
}

/// A member that has its lines to itself.
struct Lined {
    /// The comment lines just above it; empty at the start of its line if there are none.
    above: Span,
    body: Span,
    /// The comment after it and its separator; empty at the end of its line if there is none.
    beside: Span,
}

impl Lined {
    fn of(text: &str, member: &Span, markers: &[&str], is_in_string: bool) -> Option<Self> {
        let is_comment =
            |line: &str| markers.iter().any(|marker| line.trim_start().starts_with(marker));
        let line_start = text[..member.start].trim_end_matches([' ', '\t']).len();
        let before = text[..line_start].strip_suffix('\n')?;

        let rest = &text[member.end..];
        let rest = rest[..rest.find('\n').unwrap_or(rest.len())].trim_end_matches('\r');
        let beside = rest.trim_start().strip_prefix([',', ';']).unwrap_or(rest);
        let ends_string = is_in_string
            && beside.contains(['"', '`'])
            && beside.matches(['"', '`']).count() % 2 == 1;
        if !beside.trim().is_empty() && !is_comment(beside) || ends_string {
            return None;
        }
        let line_end = member.end + rest.len();

        let indent = &text[line_start..member.start];
        let (mut start, mut is_in_block) = (line_start, false);
        for line in before.rsplit('\n') {
            is_in_block |= markers.contains(&"/*")
                && line.trim_end().ends_with("*/")
                && (is_comment(line) || line.trim_start().starts_with('*'));
            // A deeper `#` line may be the end of the previous member's text.
            let is_level =
                line.strip_prefix(indent).is_some_and(|own| !own.starts_with([' ', '\t']));
            if !(is_in_block || is_comment(line) && is_level) {
                break;
            }
            start = start.saturating_sub(line.len() + 1);
            is_in_block &= !line.contains("/*");
        }
        Some(Lined {
            above: start..line_start,
            body: member.clone(),
            beside: line_end - beside.len()..line_end,
        })
    }
}

/// Text that moves between `"..."` and `f'...'` would change its meaning. Whether any seam
/// between the members opens a literal in another way than the rest do.
fn is_one_kind_of_literal(text: &str, members: &[Span]) -> bool {
    let mut openers = members.windows(2).filter_map(|pair| {
        let gap = text[pair[0].end..pair[1].start].trim_end();
        let line = gap
            .rsplit_once('\n')
            .map_or(gap, |(_, line)| line)
            .trim_start_matches([' ', '\t', '+', ',']);
        line.find(['"', '\'', '`']).map(|quote| &line[..=quote])
    });
    let Some(first) = openers.next() else { return true };
    let line_start = text[..members[0].start].rfind('\n').map_or(0, |end| end + 1);
    let own_line = &text[line_start..members[0].start];
    let own = own_line.find(['"', '\'', '`']).map(|quote| {
        let prefix = own_line[..quote].len()
            - own_line[..quote]
                .trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '$' || c == '@')
                .len();
        &own_line[quote - prefix..=quote]
    });
    openers.all(|opener| opener == first)
        && own.is_some_and(|own| {
            first.ends_with(own)
                && (first.len() == own.len()
                    || !first[..first.len() - own.len()].ends_with(char::is_alphabetic))
        })
}
