//! The lines of a log mostly differ in their values alone. Comparing the text between the values
//! with that of an earlier line is several times quicker than parsing it again.

use wide::u8x32;

use super::builder::{Builder, literal, skip_space};
use super::{Json, Member, parse, strict};
use crate::reply::Arena;

/// A longer record is mostly lists, whose lengths differ from line to line.
const MAX_HOLES: usize = 400;
const MAX_BYTES: usize = 64 << 10;

/// One record, with holes where its strings, numbers, booleans and nulls were.
pub struct Mould {
    root: Part,
    /// The text after the last hole.
    end: Box<str>,
}

enum Part {
    Hole(Box<Hole>),
    Array(Vec<Part>),
    Object(Vec<(Box<str>, Part)>),
}

struct Hole {
    before: Literal,
    /// The same with the first line's value and the byte after it, since many values never change.
    usual: Option<Literal>,
}

/// Text to compare with. Most is short enough to be compared at once, without a call.
struct Literal {
    bytes: Box<[u8]>,
    padded: u8x32,
}

struct Filling<'a> {
    text: &'a str,
    at: usize,
    fits: bool,
    strings: Builder<'a>,
    arena: &'a Arena,
}

impl Mould {
    pub fn of(text: &str) -> Option<Self> {
        let arena = Arena::new();
        let record = parse(Some(text).filter(|text| text.len() <= MAX_BYTES)?, &arena).ok()?;
        let (holes, end) = holes_in(text, &arena)?;
        Some(Mould { root: Part::of(record, &mut holes.into_iter())?, end: end.into() })
    }

    /// What [`parse`] would give, if `text` fits.
    pub fn fill<'a>(&'a self, text: &'a str, arena: &'a Arena) -> Option<Json<'a>> {
        let mut filling = Filling { text, at: 0, fits: true, strings: Builder::new(arena), arena };
        let record = filling.part(&self.root);
        (filling.fits && text[filling.at..] == *self.end).then_some(record)
    }
}

impl Part {
    fn of(value: Json, holes: &mut impl Iterator<Item = Hole>) -> Option<Self> {
        Some(match value {
            Json::Array(items) => {
                Part::Array(items.iter().map(|&item| Part::of(item, holes)).collect::<Option<_>>()?)
            }
            Json::Object(members) => {
                let parts =
                    members.iter().map(|&(key, value)| Some((key.into(), Part::of(value, holes)?)));
                Part::Object(parts.collect::<Option<_>>()?)
            }
            _ => Part::Hole(Box::new(holes.next()?)),
        })
    }
}

impl Literal {
    fn new(text: &str) -> Self {
        let padded = std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0));
        Literal { bytes: text.as_bytes().into(), padded: u8x32::from_array(padded) }
    }

    #[inline(always)]
    fn starts(&self, text: &[u8]) -> bool {
        match text.first_chunk() {
            Some(&block) => {
                let same = u8x32::from_array(block).simd_eq(self.padded).to_bitmask();
                same.trailing_ones() as usize >= self.bytes.len()
                    || same == u32::MAX && text.starts_with(&self.bytes)
            }
            None => text.starts_with(&self.bytes),
        }
    }
}

impl<'a> Filling<'a> {
    #[inline(always)]
    fn part(&mut self, part: &'a Part) -> Json<'a> {
        match part {
            _ if !self.fits => Json::Null,
            Part::Hole(hole) => self.hole(hole).unwrap_or_else(|| {
                self.fits = false;
                Json::Null
            }),
            Part::Array(parts) => Json::Array(self.items(parts)),
            Part::Object(parts) => Json::Object(self.members(parts)),
        }
    }

    #[inline(always)]
    fn hole(&mut self, Hole { before, usual }: &Hole) -> Option<Json<'a>> {
        let (rest, start) = (&self.text.as_bytes()[self.at..], self.at + before.bytes.len());
        if let Some(usual) = usual.as_ref().filter(|usual| usual.starts(rest)) {
            self.at += usual.bytes.len() - 1;
            let written = &self.text[start..self.at];
            return match written.strip_prefix('"') {
                Some(quoted) => quoted.strip_suffix('"').map(Json::Text),
                None => literal(written),
            };
        }
        before.starts(rest).then_some(())?;
        let (value, end) = strict::scalar(self.text, start, &mut self.strings).ok()?;
        self.at = end;
        Some(value)
    }

    #[inline(never)]
    fn items(&mut self, parts: &'a [Part]) -> &'a [Json<'a>] {
        self.arena.alloc_slice_fill_iter(parts.iter().map(|part| self.part(part)))
    }

    #[inline(never)]
    fn members(&mut self, parts: &'a [(Box<str>, Part)]) -> &'a [Member<'a>] {
        self.arena.alloc_slice_fill_iter(parts.iter().map(|(key, part)| (&**key, self.part(part))))
    }
}

/// The holes in order, and the text after the last.
fn holes_in<'a>(text: &'a str, arena: &'a Arena) -> Option<(Vec<Hole>, &'a str)> {
    let (mut strings, mut holes) = (Builder::new(arena), Vec::new());
    let (mut from, mut at) = (0, 0);
    while let Ok((byte, start)) = skip_space(text, at) {
        if b"{}[],:".contains(&byte) {
            at = start + 1;
            continue;
        }
        at = strict::scalar(text, start, &mut strings).ok()?.1;
        if !matches!(skip_space(text, at), Ok((b':', _))) {
            let usual =
                text.get(from..=at).filter(|usual| usual.len() <= 64 && !usual.contains('\\'));
            holes.push(Hole {
                before: Literal::new(&text[from..start]),
                usual: usual.map(Literal::new),
            });
            from = at;
        }
        (holes.len() <= MAX_HOLES).then_some(())?;
    }
    Some((holes, &text[from..]))
}
