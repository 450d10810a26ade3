//! Joins stream events that were recorded one by one, perhaps from several calls at once.

use std::collections::VecDeque;

use crate::reply::{Body, Phase, Response};

/// Usage can follow the last token, so a stream is held until this many newer ones have begun.
const MAX_OPEN: usize = 512;

/// A joined response, and the line of its first event.
pub type Joined<'a> = (usize, Response<'a>);

#[derive(Default)]
pub struct Streams<'a> {
    open: VecDeque<Joined<'a>>,
}

impl<'a> Streams<'a> {
    /// Takes the next event, and gives back a stream that is now known to be over.
    pub fn push(&mut self, line: usize, event: Response<'a>) -> Option<Joined<'a>> {
        let id = event.id.as_deref().filter(|id| !id.is_empty());
        let is_own = |(_, stream): &Joined| id.is_none() || stream.id.as_deref() == id;
        let own =
            self.open.iter().rposition(is_own).filter(|&at| !starts_anew(&self.open[at].1, &event));
        let Some(at) = own else {
            let is_whole = matches!(event.phase, Phase::WholeOrLast | Phase::Recap);
            if is_whole {
                return Some((line, event));
            }
            self.open.push_back((line, event));
            return if self.open.len() > MAX_OPEN { self.open.pop_front() } else { None };
        };
        let is_last = matches!(event.phase, Phase::WholeOrLast | Phase::Recap);
        self.open[at].1.absorb(event);
        if is_last { self.open.remove(at) } else { None }
    }

    pub fn finish(&mut self) -> impl Iterator<Item = Joined<'a>> {
        self.open.drain(..)
    }
}

/// Whether `event` is plainly the next piece after `earlier`, so that a worker may join the two.
pub fn continues(earlier: &Response, event: &Response) -> bool {
    matches!((earlier.phase, event.phase), (Phase::Opening | Phase::Middle, Phase::Middle))
        && (event.id.is_none() || event.id == earlier.id)
        && !starts_anew(earlier, event)
}

fn starts_anew(stream: &Response, event: &Response) -> bool {
    // Whole Gemini responses may lack both an id and a finish reason.
    let is_object = |body: &Body| {
        matches!(body, Body::Text(text) if text.starts_with('{')) && body.looks_closed()
    };
    event.phase == Phase::Opening
        || stream.is_over_for(event)
        || event.id.is_none()
            && event.phase != Phase::Recap
            && stream.text().is_some_and(is_object)
            && event.text().is_some_and(is_object)
}
