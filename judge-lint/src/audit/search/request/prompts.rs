//! Reads the reply format out of a request's prompt. A log repeats its system prompts, so each
//! text is read once.

use std::rc::Rc;

use judge_order::{Field, Shape, Vocabulary};

use super::Request;
use crate::memo::{Memo, hash};
use crate::prompt::{self, Form};

/// The fields that a prompt asks for, in its order.
pub struct AskedFormat {
    pub fields: Vec<Field>,
    /// Only loose prose suggests that order.
    pub is_loose: bool,
    /// It asks for tags, labelled lines or prose.
    pub is_text: bool,
}

#[derive(Default)]
pub struct Prompts(Memo<Option<Rc<AskedFormat>>, 512>);

impl Prompts {
    /// None unless the prompt asks for a verdict and its reasoning.
    pub fn format(&mut self, request: &Request, words: &Vocabulary) -> Option<Rc<AskedFormat>> {
        request.instructions().find_map(|text| self.0.get(hash(text), || read(text, words)).clone())
    }
}

/// Where a prompt states its format more than once, a cold statement counts.
fn read(text: &str, words: &Vocabulary) -> Option<Rc<AskedFormat>> {
    let setting = prompt::Setting { name: "prompt", is_sent: true, ..Default::default() };
    let templates = prompt::read(text, &setting, words);
    let judges = templates.iter().map(|template| (template, Shape::new(&template.fields, words)));
    let judges = judges.filter(|(_, shape)| shape.pairs().next().is_some());
    let (template, _) =
        judges.min_by_key(|(template, shape)| (!shape.is_cold(), template.is_loose()))?;
    Some(Rc::new(AskedFormat {
        fields: Field::bare(&template.fields),
        is_text: !matches!(template.form, Form::Json | Form::Keys),
        is_loose: template.is_loose(),
    }))
}
