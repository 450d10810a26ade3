//! Cuts out whole definitions and branches, where brackets and not indentation shape the code.

use super::{Gaps, Line};

const BLOCK_STARTS: &[&str] = &["if ", "for ", "foreach ", "while ", "try", "switch "];
/// How a line goes on with the block above it, at the same indentation.
const SEQUELS: &[&str] = &[")", "]", "}", "{", "else", "finally", "catch", "case ", "default:"];

struct Piece {
    start: usize,
    indent: usize,
    is_block: bool,
    /// A block may go once its bracket has been seen.
    can_go: bool,
}

/// A definition opens after a blank line with one of `starts`. It lasts until the next opens at
/// its own indentation, or until a line stands further left. A block lasts as long as its body.
pub fn cut(lines: &[Line], starts: &[&str], end: usize, gaps: &mut Gaps) {
    let mut close = |piece: Piece, end| {
        if piece.can_go {
            gaps.offer(piece.start..end, None);
        }
    };
    // The imports count as a definition.
    let mut open = vec![Piece { start: 0, indent: 0, is_block: false, can_go: true }];
    // Where the lines since the last blank one start, if they are all comments.
    let mut paragraph = None;
    for (line, next) in lines.iter().zip(lines.iter().skip(1).map(|next| next.start).chain([end])) {
        if line.code.is_empty() {
            paragraph = Some(next);
            continue;
        } else if line.code.starts_with("//") || line.is_directive() {
            continue;
        }
        let definition = paragraph.take().filter(|_| line.opens_with(starts));
        let ends = |piece: &mut Piece| match piece.is_block {
            _ if piece.indent != line.indent => piece.indent > line.indent,
            true => !line.opens_with(SEQUELS),
            false => definition.is_some(),
        };
        let start = definition.unwrap_or(line.start);
        while let Some(piece) = open.pop_if(ends) {
            close(piece, start);
        }
        if definition.is_some() || line.opens_with(BLOCK_STARTS) {
            let is_block = definition.is_none();
            open.push(Piece { start, indent: line.indent, is_block, can_go: !is_block });
        }
        if let Some(own) = open.last_mut().filter(|piece| piece.indent == line.indent) {
            own.can_go |= line.code.ends_with('{');
        }
    }
    open.into_iter().rev().for_each(|piece| close(piece, end));
}
