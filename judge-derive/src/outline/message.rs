//! Words a judge's faults. Const code has no `format!`, so the text is built in a byte buffer.

use judge_order::Role;

use super::Outline;
use super::fault::{Checks, Fault, Faults};

const CAPACITY: usize = 16 * 1024;

pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl<const N: usize> Faults<'_, N> {
    /// Every fault in the judge's own fields `first` to `last`. The judge itself is `usize::MAX`.
    pub const fn message(&self, first: usize, last: usize) -> Option<Message> {
        if !self.any() {
            return None;
        }
        let mut message = Message { bytes: [0; CAPACITY], len: 0 };
        let mut previous = None;
        let mut index = 0;
        while index < self.outline.nodes.len() {
            if let Some(fault) = self.by_node[index]
                && self.outline.slots[index].holder >= first
                && self.outline.slots[index].holder <= last
            {
                if let Some(previous) = previous {
                    // A run of like faults shares one line of help.
                    if !help(previous, self.checks).eq_ignore_ascii_case(help(fault, self.checks)) {
                        message.push("\nhelp: ").push(help(previous, self.checks));
                    }
                    message.push("\n");
                }
                message.describe(&self.outline, index, fault);
                previous = Some(fault);
            }
            index += 1;
        }
        let Some(last) = previous else { return None };
        message.push("\nhelp: ").push(help(last, self.checks));
        Some(message)
    }
}

const fn help(fault: Fault, checks: Checks) -> &'static str {
    match fault {
        Fault::Cold { .. } => {
            "move the verdict below it, or mark the field #[judge(other)] if it decides nothing\n\
             note: #[judge(allow(verdict_first))] on the type keeps this order"
        }
        Fault::MayDecide { .. } => {
            "move it below the reasoning, or mark it #[judge(other)] if it decides nothing"
        }
        Fault::Unseen { .. } => {
            "move it below the reasoning, derive JudgeOrder on its type, or mark it #[judge(other)]"
        }
        Fault::OptionalReasoning { .. } => {
            "drop the `Option` or #[serde(default)], so that the model cannot skip it"
        }
        Fault::NoReasoning if !checks.has_schema => {
            "add a field such as `analysis: String` above it, or mark one #[judge(reasoning)]\n\
             note: for reasoning in a nested type, derive JudgeOrder there; for reasoning in a \
             struct that holds this one, mark this one #[judge(part)]"
        }
        Fault::NoReasoning => {
            "add a field such as `analysis: String` above it, or mark one #[judge(reasoning)]"
        }
        Fault::NoVerdict => {
            "mark the deciding field #[judge(verdict)], or derive JudgeField for a part of a reply"
        }
        Fault::SharedKey => "rename one of the two fields",
        Fault::BadFlatten => {
            "only a struct with named fields can be flattened or stand beside a tag; give an enum \
             a key of its own, as providers refuse a choice at the top of a schema"
        }
        Fault::RangeWithoutNumber => "remove the range, or make the field a number",
        Fault::EmptyRange => "put `min` below `max`, and both within the field's type",
    }
}

impl Message {
    pub const fn as_str(&self) -> &str {
        let (written, _) = self.bytes.split_at(self.len);
        match str::from_utf8(written) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    const fn describe(&mut self, outline: &Outline, index: usize, fault: Fault) {
        match fault {
            Fault::Cold { basis } => {
                self.push("verdict ").path(outline, index).push(" comes before its ");
                self.basis(outline, basis)
            }
            Fault::OptionalReasoning { verdict, basis } => {
                self.push("verdict ")
                    .path(outline, verdict)
                    .push(" rests on ")
                    .basis(outline, basis);
                if index == basis {
                    self.push(", which is optional")
                } else {
                    self.push(", but ").path(outline, index).push(" is optional")
                }
            }
            Fault::MayDecide { basis } | Fault::Unseen { basis } => {
                self.path(outline, index).push(" may be the decision, and comes before the ");
                self.basis(outline, basis)
            }
            Fault::NoReasoning => {
                self.push("verdict ").path(outline, index).push(" has no reasoning")
            }
            Fault::NoVerdict => {
                self.push("judge ").path(outline, 0).push(" has no verdict").fields(outline)
            }
            Fault::SharedKey => {
                self.push("flattening gives two fields the key ").path(outline, index)
            }
            Fault::BadFlatten => {
                self.path(outline, index).push(" has no fields to put beside the others")
            }
            Fault::RangeWithoutNumber => {
                self.path(outline, index).push(" has a range, but is not a number")
            }
            Fault::EmptyRange => self.push("no value fits the range of ").path(outline, index),
        };
    }

    const fn fields(&mut self, outline: &Outline) -> &mut Self {
        let mut field = 1;
        while field < outline.nodes.len() {
            self.push(if field == 1 { " among " } else { ", " }).path(outline, field);
            field = outline.nodes[field].end;
        }
        self
    }

    const fn basis(&mut self, outline: &Outline, basis: usize) -> &mut Self {
        let is_evidence = outline.nodes[basis].is(Role::Evidence);
        self.push(if is_evidence { "evidence " } else { "reasoning " }).path(outline, basis)
    }

    const fn path(&mut self, outline: &Outline, index: usize) -> &mut Self {
        self.push("`").keys(outline, index).push("`")
    }

    const fn keys(&mut self, outline: &Outline, index: usize) -> &mut Self {
        let parent = outline.nodes[index].parent;
        if parent != 0 {
            self.keys(outline, parent).push(".");
        }
        self.push(outline.slots[index].key.wire)
    }

    /// Text that does not fit is left out whole, so the buffer always holds valid UTF-8.
    const fn push(&mut self, text: &str) -> &mut Self {
        let (_, free) = self.bytes.split_at_mut(self.len);
        if let Some((target, _)) = free.split_at_mut_checked(text.len()) {
            target.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }
}
