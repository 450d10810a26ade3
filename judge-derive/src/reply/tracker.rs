//! Keeps track of a reply's keys and values while it is deserialised.

use judge_order::Role;
use judge_order::reply::{is_blank, is_verbatim, quotes_nothing};

use crate::ErrorKind;
use crate::outline::Outline;
use crate::shape::{Shape, Variant};

/// A check has failed, and the tracker knows which.
pub(super) struct Stop;

pub(super) struct Tracker<'a> {
    pub outline: Outline<'a>,
    source: Option<&'a str>,
    /// How many values that are not blank have gone by.
    pub contents: usize,
    /// The reply left the declared order, so only the rule can tell whether it is sound.
    pub has_doubts: bool,
    fault: Option<ErrorKind>,
    /// The way to the failing value, innermost step first, gathered as the error travels up.
    trail: Vec<String>,
}

impl<'a> Tracker<'a> {
    #[inline]
    pub fn new(outline: Outline<'a>, source: Option<&'a str>) -> Self {
        Tracker { outline, source, contents: 0, has_doubts: false, fault: None, trail: Vec::new() }
    }

    /// The reply went on at the field `next`, where `expected` was declared. To pass over fields
    /// is harmless unless a verdict or what one rests on is among them.
    #[inline]
    pub fn went_on(&mut self, expected: usize, next: usize) {
        let Outline { nodes, slots, .. } = self.outline;
        let matters =
            |field: usize| nodes[field].is(Role::Verdict) || slots[field].checks.holds_basis;
        self.has_doubts |= next != expected && (next < expected || (expected..next).any(matters));
    }

    /// `contents_before` is the count of contents when the field began.
    #[inline]
    pub fn end_field(&mut self, field: usize, contents_before: usize) -> Result<(), Stop> {
        if self.contents == contents_before {
            let checks = self.outline.slots[field].checks;
            if checks.needs_content {
                return Err(self.fail(ErrorKind::BlankReasoning { path: String::new() }));
            }
            self.has_doubts |= checks.holds_basis;
        }
        Ok(())
    }

    #[inline]
    pub fn content(&mut self) {
        self.contents += 1;
    }

    #[inline]
    pub fn number(&mut self, field: usize, value: f64) -> Result<(), Stop> {
        self.contents += 1;
        let range = self.outline.slots[field].core.range;
        let range = range.min..=range.max;
        if range.contains(&value) {
            return Ok(());
        }
        Err(self.fail(ErrorKind::OutOfRange { path: String::new(), value, range }))
    }

    /// Returns the text to deserialise.
    #[inline]
    pub fn text<'t>(&mut self, field: usize, text: &'t str) -> Result<&'t str, Stop> {
        if !is_blank(text) {
            self.contents += 1;
        }
        let slot = &self.outline.slots[field];
        if slot.checks.is_quote
            && self.source.is_some_and(|source| !is_verbatim(text, &[source]))
            && !quotes_nothing(text, slot.core.doc)
        {
            let quote = text.to_owned();
            return Err(self.fail(ErrorKind::InventedQuote { path: String::new(), quote }));
        }
        match slot.core.shape {
            Shape::Enum { variants, .. } => {
                Ok(variant_named(variants, text).map_or(text, |variant| variant.value.wire))
            }
            _ => Ok(text),
        }
    }

    #[cold]
    fn fail(&mut self, fault: ErrorKind) -> Stop {
        self.fault = Some(fault);
        Stop
    }

    #[cold]
    pub fn failed_in_field(&mut self, key: &str) {
        self.trail.push(key.to_owned());
    }

    #[cold]
    pub fn failed_in_item(&mut self, index: usize) {
        self.trail.push(format!("[{index}]"));
    }

    /// What stopped the pass, with its path: one of these checks, or else serde's `cause`.
    pub fn into_fault(self, cause: serde_json::Error) -> ErrorKind {
        let fault = self.fault.unwrap_or(ErrorKind::Mismatch { path: String::new(), cause });
        self.trail.iter().fold(fault, |fault, step| fault.within(step))
    }
}

/// The variant with this name, or else the only one that has it in another letter case, which
/// Anthropic may change.
#[inline]
pub(super) fn variant_named(variants: &'static [Variant], name: &str) -> Option<&'static Variant> {
    variants.iter().find(|variant| variant.value.accepts(name)).or_else(|| {
        let mut alike = variants.iter().filter(|v| v.value.wire.eq_ignore_ascii_case(name));
        alike.next().filter(|_| alike.next().is_none())
    })
}
