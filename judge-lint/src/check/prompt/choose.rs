//! Picks, of all that looks like a format in a prompt, what sets the order of a judge's reply.

use judge_order::{Field, Hint, Kind, Role, Shape, Vocabulary, words};

use super::audience::Audience;
use super::json::Example;
use super::lead_in::{self, LeadIn};
use super::{Form, Spans, Template, lines, prose, sentence, tags, value};

/// The rule compares fields pairwise, and no reply format comes near this.
const MAX_FIELDS: usize = 400;

pub struct Prompt<'a> {
    pub text: &'a str,
    /// The text with its JSON blanked out.
    pub wording: &'a str,
    pub audience: Audience,
    pub speaks_of_judging: bool,
    pub vocabulary: &'a Vocabulary,
}

/// What a template holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    Nothing,
    Reasoning,
    Verdict,
    Both,
}

impl Prompt<'_> {
    /// The most exact form that has both a verdict and its reasoning; else any with a verdict.
    pub fn templates(&self, examples: Vec<Example>) -> Vec<Template> {
        let (mut holds, mut best) = self.best(self.json(examples));
        if holds < Holds::Both && self.audience >= Audience::Unknown {
            let forms: [&dyn Fn() -> Vec<Template>; 3] =
                [&|| self.tags(), &|| self.lines(), &|| self.sentences()];
            for form in forms {
                let (found, mut templates) = self.best(form());
                if found > holds {
                    templates.truncate(1);
                    (holds, best) = (found, templates);
                }
                if holds == Holds::Both {
                    break;
                }
            }
        }
        match holds {
            Holds::Both if self.follows_free_reasoning(&best[0]) => Vec::new(),
            Holds::Both => best,
            Holds::Verdict => self.prose().map_or(best, |prose| vec![prose]),
            Holds::Reasoning => Vec::new(),
            Holds::Nothing => self.prose().into_iter().collect(),
        }
    }

    fn best(&self, templates: Vec<Template>) -> (Holds, Vec<Template>) {
        let rated: Vec<_> = templates
            .into_iter()
            .map(|mut template| {
                self.mark_free_answers(&mut template.fields);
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
                _ if lead == LeadIn::Other => false,
                _ if is_template => true,
                _ if lead_in::is_code(self.text, whole.span.start) => false,
                Audience::Model | Audience::Fragment => true,
                Audience::Asked => lead == LeadIn::Reply,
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

    fn tags(&self) -> Vec<Template> {
        let template = tags::template(self.wording, self.vocabulary);
        template.into_iter().filter(|_| self.audience >= Audience::Asked).collect()
    }

    fn lines(&self) -> Vec<Template> {
        let (mut stated, mut examples) = (Vec::new(), Vec::new());
        for block in lines::blocks(self.wording)
            .into_iter()
            .filter(|block| block.fields.len() > 1 || !block.fields[0].children.is_empty())
        {
            match lead_in::of(self.wording, block.span.start) {
                LeadIn::Other => {}
                LeadIn::Reply if self.audience >= Audience::Asked => stated.push(block),
                _ if block.form == Form::Keys => {}
                _ if self.has_placeholder(&block.fields) && self.audience > Audience::Unknown => {
                    stated.push(block)
                }
                _ if self.audience == Audience::Model && self.is_worked_example(&block) => {
                    examples.push(block)
                }
                _ => {}
            }
        }
        // Long reasoning splits an example, and its verdict then seems to lead the next one.
        examples.sort_by_cached_key(|block| Shape::new(&block.fields, self.vocabulary).is_cold());
        stated.extend(examples);
        stated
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
        if self.audience < Audience::Asked {
            return Vec::new();
        }
        sentence::lists(self.wording, self.vocabulary)
    }

    fn prose(&self) -> Option<Template> {
        (self.audience == Audience::Model).then(|| prose::template(self.wording))?
    }

    /// Whether the model is to think in tags of its own ahead of the format.
    fn follows_free_reasoning(&self, template: &Template) -> bool {
        template.form != Form::Tags
            && Shape::new(&template.fields, self.vocabulary).is_cold()
            && self.tags().iter().any(|tags| {
                tags.span.start < template.span.start && self.holds(tags) == Holds::Reasoning
            })
    }

    fn has_placeholder(&self, fields: &[Field<Spans>]) -> bool {
        fields.iter().any(|field| {
            let written =
                self.text.get(field.data.key.end..field.data.member.end).unwrap_or_default();
            field.kind.is_choice()
                && value::is_placeholder(written.trim_start_matches([':', '*', ' ']))
                || self.has_placeholder(&field.children)
        })
    }

    fn has_role(&self, template: &Template, role: Role) -> bool {
        count(&template.fields) <= MAX_FIELDS
            && Shape::new(&template.fields, self.vocabulary).with_role(role).next().is_some()
    }

    /// An `answer` in free text is the reply to a question, and decides nothing.
    fn mark_free_answers(&self, fields: &mut [Field<Spans>]) {
        for field in fields {
            let is_answer = words(&field.name).last().is_some_and(|word| {
                ["answer", "result", "results", "status"].contains(&word.as_str())
            });
            if is_answer
                && field.kind == Kind::Text
                && self.vocabulary.read(&field.name).hint == Hint::Outcome
            {
                field.mark = Some(Role::Other);
            }
            self.mark_free_answers(&mut field.children);
        }
    }

    fn holds(&self, template: &Template) -> Holds {
        if count(&template.fields) > MAX_FIELDS {
            return Holds::Nothing;
        }
        let shape = Shape::new(&template.fields, self.vocabulary);
        let is_named = |index: usize| {
            matches!(shape.nodes()[index].name.hint, Hint::Verdict | Hint::Marked(_))
        };
        // A price or a confidence is a number too, so a number decides only in a prompt that judges.
        let decides = |index: usize| {
            is_named(index)
                || self.audience > Audience::Unknown
                    && (self.speaks_of_judging
                        || matches!(shape.field(index).kind, Kind::Boolean | Kind::Enum))
        };
        if shape.pairs().any(|pair| decides(pair.verdict)) {
            Holds::Both
        } else if self.speaks_of_judging && shape.with_role(Role::Verdict).any(is_named) {
            Holds::Verdict
        } else if shape.with_role(Role::Reasoning).next().is_some() {
            Holds::Reasoning
        } else {
            Holds::Nothing
        }
    }
}

fn count(fields: &[Field<Spans>]) -> usize {
    fields.iter().map(|field| 1 + count(&field.children)).sum()
}
