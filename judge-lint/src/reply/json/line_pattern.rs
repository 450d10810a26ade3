//! The lines of a log mostly differ in a few values. Comparing the text between those with that of
//! an earlier line is several times quicker than parsing it again.

use std::cell::Cell;

use self_cell::self_cell;

use super::builder::Builder;
use super::{Json, parse, parse_prefix, strict};
use crate::reply::Arena;

const SAMPLES: usize = 8;
/// With fewer lines to a sample, making the pattern would cost more than it saves.
const LINES_PER_SAMPLE: usize = 4;
const MAX_SAMPLE_BYTES: usize = 64 << 10;
/// A line that does not fit costs a pattern one credit. So does time, as a better one may exist.
const CREDIT: usize = 256;
const COST_PER_BATCH: usize = 16;

/// One object, with holes where others differed from it.
#[derive(Default)]
pub struct LinePattern {
    stored: Option<Stored>,
    credit: Cell<usize>,
}

self_cell!(
    struct Stored {
        owner: Arena,
        #[covariant]
        dependent: Record,
    }
);

struct Record<'m> {
    root: Part<'m>,
    /// The text after the last hole.
    end: &'m str,
}

enum Part<'m> {
    /// `before` is the text since the last hole.
    Hole { before: &'m str, depth: usize },
    /// A value as it was, but for the members or items at these indexes.
    Kept { value: Json<'m>, varying: Vec<(usize, Part<'m>)> },
}

impl LinePattern {
    /// Makes a new one from some of a batch's lines, once this one has used up its credit.
    pub fn ready_for<'t>(self, lines: impl ExactSizeIterator<Item = &'t str>) -> Self {
        self.credit.update(|credit| credit.saturating_sub(COST_PER_BATCH));
        let samples = SAMPLES.min(lines.len() / LINES_PER_SAMPLE);
        if self.credit.get() > 0 || samples < 2 {
            return self;
        }
        let step = lines.len() / samples;
        let lines = lines.step_by(step);
        let stored = Stored::try_new(Arena::new(), |arena| Record::of(lines, arena).ok_or(()));
        LinePattern { stored: stored.ok(), credit: Cell::new(CREDIT) }
    }

    /// What [`parse`] would give, if `text` fits.
    pub fn fill<'a>(&'a self, text: &'a str, arena: &'a Arena) -> Option<Json<'a>> {
        let Record { root, end } = self.stored.as_ref()?.borrow_dependent();
        let mut filling = Filling { text, at: 0, tree: Builder::new(arena), arena };
        let mut record = Json::Null;
        let fits = filling.part(root, &mut record).is_some() && text[filling.at..] == **end;
        self.credit.update(|credit| credit.saturating_sub(usize::from(!fits)));
        fits.then_some(record)
    }
}

impl<'m> Record<'m> {
    fn of<'t>(lines: impl Iterator<Item = &'t str>, arena: &'m Arena) -> Option<Self> {
        let scratch = Arena::new();
        let lines = lines.filter(|line| line.starts_with('{') && line.len() <= MAX_SAMPLE_BYTES);
        let mut records = lines.filter_map(|line| Some((line, parse(line, &scratch).ok()?)));
        let text = &*arena.alloc_str(records.next()?.0);
        let value = parse(text, arena).ok()?;
        let others = records.map(|(_, other)| other).filter(|&other| is_alike(value, other));
        let mut finder = HoleFinder { text, at: 0, last_hole_end: 0, scratch: &scratch };
        let root = finder.part(value, &others.collect::<Vec<_>>(), 0)?;
        Some(Record { root, end: &text[finder.last_hole_end..] })
    }
}

/// Whether both are lists of one length, or objects with the same keys.
fn is_alike(one: Json, other: Json) -> bool {
    match (one, other) {
        (Json::Array(one), Json::Array(other)) => one.len() == other.len(),
        (Json::Object(one), Json::Object(other)) => {
            one.iter().map(|member| member.0).eq(other.iter().map(|member| member.0))
        }
        _ => false,
    }
}

/// Walks a record's text in step with its tree.
struct HoleFinder<'m, 's> {
    text: &'m str,
    at: usize,
    last_hole_end: usize,
    scratch: &'s Arena,
}

impl<'m> HoleFinder<'m, '_> {
    /// `others` are the values in the same place in the other samples.
    fn part(&mut self, value: Json<'m>, others: &[Json], depth: usize) -> Option<Part<'m>> {
        let (start, mut varying) = (self.pass_separators(), Vec::new());
        if others.iter().all(|&other| other == value) {
            self.pass_value()?;
        } else if others.iter().all(|&other| is_alike(value, other)) {
            self.at += 1;
            let mut columns: Vec<_> = others.iter().map(|other| other.children()).collect();
            for (index, child) in value.children().enumerate() {
                if value.is_object() {
                    self.pass_value()?;
                }
                let others: Vec<_> = columns.iter_mut().filter_map(Iterator::next).collect();
                let part = self.part(child, &others, depth + 1)?;
                varying.extend((!part.is_fixed()).then_some((index, part)));
            }
            self.at = self.pass_separators() + 1;
        } else {
            let before = &self.text[self.last_hole_end..start];
            self.last_hole_end = self.pass_value()?;
            return Some(Part::Hole { before, depth });
        }
        Some(Part::Kept { value, varying })
    }

    fn pass_separators(&mut self) -> usize {
        let rest = self.text[self.at..].trim_start_matches(|c| c <= ' ' || c == ',' || c == ':');
        self.at = self.text.len() - rest.len();
        self.at
    }

    fn pass_value(&mut self) -> Option<usize> {
        let start = self.pass_separators();
        self.at = self.text.len() - parse_prefix(&self.text[start..], self.scratch).ok()?.1.len();
        Some(self.at)
    }
}

impl Part<'_> {
    fn is_fixed(&self) -> bool {
        matches!(self, Part::Kept { varying, .. } if varying.is_empty())
    }
}

struct Filling<'a> {
    text: &'a str,
    at: usize,
    tree: Builder<'a>,
    arena: &'a Arena,
}

impl<'a> Filling<'a> {
    #[inline(always)]
    fn part(&mut self, part: &'a Part<'a>, slot: &mut Json<'a>) -> Option<()> {
        match part {
            Part::Hole { before, depth } => {
                self.text.as_bytes()[self.at..].starts_with(before.as_bytes()).then_some(())?;
                let start = self.at + before.len();
                (*slot, self.at) = strict::value(self.text, start, &mut self.tree, *depth).ok()?;
                Some(())
            }
            Part::Kept { value, varying } => self.patch(value, varying, slot),
        }
    }

    #[inline(never)]
    fn patch(
        &mut self,
        value: &Json<'a>,
        varying: &'a [(usize, Part<'a>)],
        slot: &mut Json<'a>,
    ) -> Option<()> {
        *slot = match value {
            Json::Object(members) => {
                let members = self.arena.alloc_slice_copy(members);
                varying.iter().try_for_each(|(at, part)| self.part(part, &mut members[*at].1))?;
                Json::Object(members)
            }
            Json::Array(items) => {
                let items = self.arena.alloc_slice_copy(items);
                varying.iter().try_for_each(|(at, part)| self.part(part, &mut items[*at]))?;
                Json::Array(items)
            }
            scalar => *scalar,
        };
        Some(())
    }
}
