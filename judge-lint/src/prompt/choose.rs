//! Picks, of all that looks like a format in a prompt, what sets the order of a judge's reply.

use std::cell::OnceCell;
use std::ops::Range;

use judge_order::{Field, Kind, Role, Shape, Vocabulary};

use super::audience::{self, Audience};
use super::describe::{Describer, written};
use super::json::{self, Example};
use super::lead_in::{self, LeadIn};
use super::phrases::{Cue, after, before};
use super::weigh::{Holds, Weigher};
use super::{Form, STAMPS, Spans, Template, lines, parts, prose, sentence, table, tags, value};

const MAX_EXAMPLE_BYTES: usize = 4000;

pub struct Prompt<'a> {
    text: &'a str,
    /// The text with its JSON blanked out.
    wording: &'a str,
    audience: Audience,
    asks_for_json: OnceCell<bool>,
    describer: Describer<'a>,
    weigher: Weigher<'a>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Prompt<'a> {
    pub fn new(
        text: &'a str,
        wording: &'a str,
        audience: Audience,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        Prompt {
            text,
            wording,
            audience,
            asks_for_json: OnceCell::new(),
            describer: Describer::new(text, wording, vocabulary),
            weigher: Weigher::new(text, wording, audience, vocabulary),
            vocabulary,
        }
    }

    /// The most exact form that has both a verdict and its reasoning; else any with a verdict.
    pub fn templates(&self, examples: Vec<Example>) -> Vec<Template> {
        let (mut holds, mut best) = self.best(self.json(examples));
        let only_explains =
            holds == Holds::Reasoning && best.iter().all(|one| one.fields.len() == 1);
        for form in [Self::tags, Self::lines, Self::tables, Self::sentences, Self::parts] {
            if holds == Holds::Both || only_explains || self.audience < Audience::Fragment {
                break;
            }
            let mut templates = form(self);
            templates.retain(|template| !self.is_canned(template));
            let (found, mut templates) = self.best(templates);
            if found > holds {
                templates.truncate(1);
                (holds, best) = (found, templates);
            }
        }
        match holds {
            Holds::Both if self.follows_free_reasoning(&best[0]) => Vec::new(),
            Holds::Both => {
                best.extend(self.items_told_apart(&best));
                best
            }
            Holds::Verdict => {
                // What follows the verdict in these was found not to be its reasoning.
                best.retain(|it| Shape::new(&it.fields, self.vocabulary).pairs().next().is_none());
                self.prose().map_or(best, |prose| vec![prose])
            }
            Holds::Reasoning => self.opening_verdict(&best[0]).into_iter().collect(),
            Holds::Nothing => self.prose().into_iter().collect(),
        }
    }

    /// "Each finding must include severity and rationale", where `formats` give only the outer keys.
    fn items_told_apart(&self, formats: &[Template]) -> Option<Template> {
        let is_cold = |it: &Template| Shape::new(&it.fields, self.vocabulary).is_cold();
        if self.audience < Audience::Asked || formats.iter().any(is_cold) {
            return None;
        }
        let is_new = |list: &Template| {
            let shape = Shape::new(&list.fields, self.vocabulary);
            let is_stated = |name: &str| formats.iter().any(|it| has_key(&it.fields, name));
            !shape.with_role(Role::Verdict).any(|it| is_stated(&shape.field(it).name))
        };
        let mut lists = sentence::lists_of_items(self.wording, self.vocabulary);
        lists.retain(|list| list.form == Form::Keys && is_new(list));
        let (holds, lists) = self.best(lists);
        lists.into_iter().find(is_cold).filter(|_| holds == Holds::Both)
    }

    fn best(&self, templates: Vec<Template>) -> (Holds, Vec<Template>) {
        let rated: Vec<_> = templates
            .into_iter()
            .map(|mut template| {
                self.describer.describe(&mut template.fields);
                (self.holds(&template), template)
            })
            .collect();
        let most = rated.iter().map(|(holds, _)| *holds).max().unwrap_or(Holds::Nothing);
        let best = rated.into_iter().filter(|(holds, _)| *holds == most);
        (most, best.map(|(_, template)| template).collect())
    }

    fn json(&self, examples: Vec<Example>) -> Vec<Template> {
        let mut kept = Vec::new();
        let (mut lead, mut previous_end) = (LeadIn::Silent, 0);
        for Example { whole, repeats } in examples {
            // The items of a list share the words above the first.
            if self.text[previous_end..whole.span.start].contains(char::is_alphabetic) {
                lead = lead_in::of(self.wording, whole.span.start);
            }
            previous_end = whole.span.end;
            let is_template = self.has_placeholder(&whole.fields);
            let is_reply = match self.audience {
                _ if lead == LeadIn::Other || json::is_computed(self.text, &whole.fields) => false,
                Audience::Model | Audience::Fragment if is_template => true,
                _ if lead_in::is_code(self.text, whole.span.start) => false,
                // A logged event may hold any text, and some looks like a placeholder.
                Audience::Unknown if STAMPS.iter().any(|it| has_key(&whole.fields, it)) => false,
                _ if is_template => true,
                Audience::Model | Audience::Fragment => true,
                Audience::Asked => {
                    lead == LeadIn::Reply || self.is_example_of_json(whole.span.start)
                }
                Audience::Unknown | Audience::People => false,
            };
            if is_reply {
                kept.push((lead, whole));
                let is_whole = |item: &Template| self.has_role(item, Role::Reasoning);
                kept.extend(
                    repeats.into_iter().filter(is_whole).map(|item| (LeadIn::Silent, item)),
                );
            }
        }
        // A prompt that asks only for an explanation was handed its verdicts.
        let asked = kept.iter().filter(|(lead, _)| *lead == LeadIn::Reply);
        if asked.map(|(_, template)| self.holds(template)).max() == Some(Holds::Reasoning) {
            kept.retain(|(lead, _)| *lead == LeadIn::Reply);
        }
        kept.into_iter().map(|(_, template)| template).collect()
    }

    /// "Generate a JSON object that…", and further down a bare "Example:".
    fn is_example_of_json(&self, start: usize) -> bool {
        let names_json = |verb: Range<usize>| Cue::Format.is_in(after(self.wording, verb.end, 24));
        let asks_for_json = || audience::orders(Cue::ReplyVerb, self.wording).any(names_json);
        Cue::Example.is_in(before(self.wording, start, 24))
            && *self.asks_for_json.get_or_init(asks_for_json)
    }

    fn tags(&self) -> Vec<Template> {
        let template = tags::template(self.wording, self.vocabulary);
        template.into_iter().filter(|_| self.audience >= Audience::Asked).collect()
    }

    fn lines(&self) -> Vec<Template> {
        let (mut stated, mut examples) = (Vec::new(), Vec::new());
        for block in lines::blocks(self.wording) {
            match lead_in::of(self.wording, block.span.start) {
                LeadIn::Other => {}
                LeadIn::Reply if self.audience >= Audience::Asked => stated.push(block),
                _ if block.form == Form::Keys => {}
                _ if self.audience > Audience::Unknown && self.leaves_verdict_open(&block) => {
                    stated.push(block)
                }
                _ if self.audience == Audience::Model && self.is_worked_example(&block) => {
                    examples.push(block)
                }
                _ => {}
            }
        }
        // Bullets may define labels or list steps, so lines to copy count first. Last come the
        // rules that only mention a key: "- `score` must be whole".
        let only_mentions = |block: &Template| {
            let rest =
                self.text[block.fields[0].data.key.end..].trim_start_matches(['`', '"', ' ']);
            rest.starts_with(char::is_alphabetic)
        };
        stated.sort_by_key(|block| (block.form == Form::Keys, only_mentions(block)));
        // Long reasoning splits an example, and its verdict then seems to lead the next one.
        stated.extend(examples.into_iter().filter(|block| self.opens_the_examples(block)));
        stated
    }

    fn tables(&self) -> Vec<Template> {
        let is_reply = |table: &Template| {
            self.audience >= Audience::Asked
                && match lead_in::of(self.wording, table.span.start) {
                    LeadIn::Reply => true,
                    LeadIn::Silent | LeadIn::Criteria => self.audience == Audience::Model,
                    LeadIn::Other => false,
                }
        };
        table::forms(self.wording).filter(is_reply).collect()
    }

    /// Whether the text opens with a filled-in reply, whose words were taken for orders.
    fn is_canned(&self, template: &Template) -> bool {
        let lead = &self.wording[..template.span.start];
        let is_lead_blank = match template.form {
            Form::Tags => lead.split(['<', '>']).step_by(2).all(|it| it.trim().is_empty()),
            Form::Labels => {
                lead.trim().is_empty() && self.wording[template.span.clone()].contains('\n')
            }
            Form::Json | Form::Keys | Form::Prose => false,
        };
        is_lead_blank && !self.has_placeholder(&template.fields)
    }

    /// Whether none of a block's labels has been used above it.
    fn opens_the_examples(&self, block: &Template) -> bool {
        let above = before(self.wording, block.span.start, MAX_EXAMPLE_BYTES);
        block
            .fields
            .iter()
            .all(|field| field.mark.is_some() || !above.contains(&format!("\n{}:", field.name)))
    }

    /// Whether a block has a concrete verdict on the line next to its reasoning.
    fn is_worked_example(&self, block: &Template) -> bool {
        let shape = Shape::new(&block.fields, self.vocabulary);
        shape.pairs().any(|pair| {
            let (verdict, basis) = (shape.field(pair.verdict), shape.field(pair.basis));
            let (one, other) = (verdict.data.key.start, basis.data.key.start);
            let lines_apart = self.text[one.min(other)..one.max(other)].matches('\n').count();
            verdict.kind.is_choice() && basis.kind == Kind::Text && lines_apart == 1
        })
    }

    fn sentences(&self) -> Vec<Template> {
        self.unless_overruled(match self.audience {
            Audience::Fragment => sentence::lists_of_piece(self.wording, self.vocabulary),
            _ => sentence::lists(self.wording, self.vocabulary),
        })
    }

    fn parts(&self) -> Vec<Template> {
        if self.audience < Audience::Model {
            return Vec::new();
        }
        let mut lists = parts::lists(self.wording);
        lists.retain(|list| parts::has_decision(list, self.wording, self.vocabulary));
        self.unless_overruled(lists)
    }

    /// These name the fields in passing, so an outright "reason first" overrules them.
    fn unless_overruled(&self, mut lists: Vec<Template>) -> Vec<Template> {
        if !lists.is_empty() && prose::asks_to_reason_first(self.wording) {
            lists.retain(|list| !Shape::new(&list.fields, self.vocabulary).is_cold());
        }
        lists
    }

    fn prose(&self) -> Option<Template> {
        let is_filled_in = self.audience == Audience::Asked && self.wording.contains('{');
        (self.audience == Audience::Model || is_filled_in).then(|| prose::template(self.wording))?
    }

    /// "Your first line must be the grade", beside a format that has only the reasoning.
    fn opening_verdict(&self, format: &Template) -> Option<Template> {
        let shape = Shape::new(&format.fields, self.vocabulary);
        let reasoning = shape.field(shape.with_role(Role::Reasoning).next()?).data.key.clone();
        (self.audience == Audience::Model)
            .then(|| prose::led_by_verdict(self.wording, reasoning))?
    }

    /// Whether the model is to think outside the format, and ahead of it.
    fn follows_free_reasoning(&self, template: &Template) -> bool {
        let thinks_in_tags = |tags: &Template| {
            tags.span.start < template.span.start && self.holds(tags) == Holds::Reasoning
        };
        Shape::new(&template.fields, self.vocabulary).is_cold()
            && (prose::puts_format_last(self.wording) || self.tags().iter().any(thinks_in_tags))
    }

    /// Instructions list things too, so only a verdict's placeholder shows lines to be a form.
    fn leaves_verdict_open(&self, block: &Template) -> bool {
        self.has_placeholder(&block.fields) && {
            let shape = Shape::new(&block.fields, self.vocabulary);
            let mut verdicts = shape.with_role(Role::Verdict).map(|it| shape.field(it));
            verdicts.any(|verdict| self.has_placeholder(std::slice::from_ref(verdict)))
        }
    }

    fn has_placeholder(&self, fields: &[Field<Spans>]) -> bool {
        fields.iter().any(|field| {
            field.kind.is_choice() && value::is_placeholder(written(self.text, field))
                || self.has_placeholder(&field.children)
        })
    }

    fn has_role(&self, template: &Template, role: Role) -> bool {
        Shape::new(&template.fields, self.vocabulary).with_role(role).next().is_some()
    }

    fn holds(&self, template: &Template) -> Holds {
        self.weigher.holds(template)
    }
}

fn has_key(fields: &[Field<Spans>], name: &str) -> bool {
    fields.iter().any(|it| it.name.eq_ignore_ascii_case(name) || has_key(&it.children, name))
}
