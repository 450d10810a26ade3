//! Keeps track of a reply's keys and values while it is deserialised.

use judge_order::Role;

use crate::ErrorKind;
use crate::outline::Outline;
use crate::shape::Shape;

/// A check has failed, and the tracker knows which.
pub(super) struct Stop;

/// When things last happened to a field. A time after its object opened means "in this object",
/// so nothing has to be reset between the items of a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    opened: usize,
    named: usize,
    filled: usize,
}

pub(super) struct Tracker<'a> {
    pub outline: Outline<'static>,
    source: Option<&'a str>,
    times: &'a mut [Times],
    clock: usize,
    /// When the last value that was not blank went by.
    last_content: usize,
    doubts_order: bool,
    fault: Option<ErrorKind>,
    /// The way to the failing value, innermost step first, gathered as the error travels up.
    trail: Vec<String>,
}

impl<'a> Tracker<'a> {
    /// `times` has room for every node of the outline.
    #[inline]
    pub fn new(outline: Outline<'static>, source: Option<&'a str>, times: &'a mut [Times]) -> Self {
        Tracker {
            outline,
            source,
            times,
            clock: 0,
            last_content: 0,
            doubts_order: false,
            fault: None,
            trail: Vec::new(),
        }
    }

    /// Whether a verdict came before the reasoning that it was declared to rest on.
    pub fn doubts_order(&self) -> bool {
        self.doubts_order
    }

    #[inline]
    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    #[inline]
    pub fn open(&mut self, object: usize) {
        self.times[object].opened = self.tick();
    }

    #[inline]
    pub fn begin_field(&mut self, field: usize) -> Result<(), Stop> {
        let object = self.outline.nodes[field].parent;
        let slot = &self.outline.slots[field];
        if self.times[field].named > self.times[object].opened {
            return Err(self.repeated(slot.key.wire));
        }
        self.times[field].named = self.tick();
        if let Some((basis, within)) = slot.duty.follows {
            self.doubts_order |= self.times[basis].filled < self.times[within].opened;
        }
        Ok(())
    }

    #[inline]
    pub fn end_field(&mut self, field: usize) -> Result<(), Stop> {
        let has_content = self.last_content >= self.times[field].named;
        // Empty evidence says that there is none, which is an answer.
        if has_content || self.outline.nodes[field].is(Role::Evidence) {
            self.times[field].filled = self.clock;
        } else if self.outline.slots[field].duty.reasons {
            return Err(self.fail(ErrorKind::BlankReasoning { path: String::new() }));
        }
        Ok(())
    }

    #[inline]
    pub fn boolean(&mut self) {
        self.last_content = self.clock;
    }

    #[inline]
    pub fn number(&mut self, field: usize, value: f64) -> Result<(), Stop> {
        self.last_content = self.clock;
        let range = self.outline.slots[field].core.range;
        let range = range.min..=range.max;
        if range.contains(&value) {
            return Ok(());
        }
        Err(self.fail(ErrorKind::OutOfRange { path: String::new(), value, range }))
    }

    /// Returns the text to deserialise. Anthropic may change the letter case of an enum's value.
    #[inline]
    pub fn text<'t>(&mut self, field: usize, text: &'t str) -> Result<&'t str, Stop> {
        if !is_blank(text) {
            self.last_content = self.clock;
        }
        let slot = &self.outline.slots[field];
        if slot.duty.quotes && self.source.is_some_and(|source| !source.contains(text)) {
            let quote = text.to_owned();
            return Err(self.fail(ErrorKind::InventedQuote { path: String::new(), quote }));
        }
        if let Shape::Enum { variants, .. } = slot.core.shape
            && !variants.iter().any(|variant| variant.value.accepts(text))
        {
            let names = variants.iter().map(|variant| variant.value.wire);
            let mut alike = names.filter(|name| name.eq_ignore_ascii_case(text));
            if let (Some(name), None) = (alike.next(), alike.next()) {
                return Ok(name);
            }
        }
        Ok(text)
    }

    #[cold]
    pub fn repeated(&mut self, key: &str) -> Stop {
        self.failed_in_field(key);
        self.fail(ErrorKind::RepeatedKey { path: String::new() })
    }

    #[cold]
    fn fail(&mut self, fault: ErrorKind) -> Stop {
        self.fault = Some(fault);
        Stop
    }

    #[cold]
    pub fn failed_in_field(&mut self, key: &str) {
        self.trail.push(format!(".{key}"));
    }

    #[cold]
    pub fn failed_in_item(&mut self, index: usize) {
        self.trail.push(format!("[{index}]"));
    }

    /// What stopped the pass, with its path: one of these checks, or else serde's `cause`.
    pub fn take_fault(&mut self, cause: serde_json::Error) -> ErrorKind {
        let mut fault =
            self.fault.take().unwrap_or(ErrorKind::Mismatch { path: String::new(), cause });
        if let ErrorKind::BlankReasoning { path }
        | ErrorKind::InventedQuote { path, .. }
        | ErrorKind::RepeatedKey { path }
        | ErrorKind::OutOfRange { path, .. }
        | ErrorKind::Mismatch { path, .. } = &mut fault
        {
            let steps: String = self.trail.drain(..).rev().collect();
            *path = steps.strip_prefix('.').unwrap_or(&steps).to_owned();
        }
        fault
    }
}

#[inline]
pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}
