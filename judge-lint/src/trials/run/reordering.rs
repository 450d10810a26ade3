//! Makes an arm of the user's own judge, by changing the order in its schema and its wording.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use judge_order::{Field, Role, Shape, Vocabulary};
use regex::Regex;
use serde_json::{Value, json};

use super::arm::ArmName;
use crate::output::excerpt;
use crate::pattern::pattern;
use crate::prompt::{self, Form, Setting};
use crate::schema;
use crate::trials::input::same_name;
use crate::trials::orders;

const QUOTE: &str = "quoted_evidence";
const QUOTE_MEANING: &str = "the passage of the judged text that bears most on the verdict, copied verbatim, or \"\" if none does";

/// Tells a sentence that sets an order from one that only lists the keys.
static SPEAKS_OF_PLACE: LazyLock<Regex> = pattern!(
    r"(?i)(?-u:\b)(?:first|last|then|before|after|above|begin|start|lead|open|end|finish|followed|previous|preceding|already|order)(?-u:\b)|[先上]"
);

pub struct Reordering<'a> {
    pub arm: ArmName,
    pub words: &'a Vocabulary,
    /// The values of `--reword`: an old text, its new one, and so on.
    pub reword: &'a [String],
    pub max_chars: Option<u32>,
}

/// A reply's fields in an arm's order.
pub struct ArmFormat {
    pub fields: Vec<Field>,
    pub schema: Option<Value>,
    /// The judge was written in the other order.
    pub is_reversed: bool,
    /// The fields that a quote was put in front of. Empty if none was added.
    led_keys: Vec<String>,
}

impl Reordering<'_> {
    pub fn is_cold(&self) -> bool {
        self.arm == ArmName::VerdictFirst
    }

    pub fn schema(&self, written: &Value) -> Result<ArmFormat> {
        let mut schema = written.clone();
        let is_reversed = self.is_reversed(&schema::fields(&written), "schema")?;
        let wants_quote = self.arm == ArmName::EvidenceFirst;
        let (lead, led_keys) = match own_quote_field(&schema, self.words) {
            _ if !wants_quote => (None, Vec::new()),
            Some(own) => (Some(own), Vec::new()),
            None => (Some(QUOTE.into()), add_quote_field(&mut schema, self.max_chars)?),
        };
        let mut order = self.ordered(&schema::fields(&&schema));
        order.sort_by_key(|field| Some(&field.name) != lead.as_ref());
        let schema = schema::reordered(&schema, &order);
        ensure!(
            Shape::new(&schema::fields(&&schema), self.words).is_cold() == self.is_cold(),
            "the verdict and the reasoning cannot change places; put them in one `properties`"
        );
        Ok(ArmFormat { fields: Field::bare(&order), schema: Some(schema), is_reversed, led_keys })
    }

    /// For a judge whose format is only in its prompt.
    pub fn fields(&self, written: &[Field]) -> Result<ArmFormat> {
        ensure!(self.arm != ArmName::EvidenceFirst, "this judge has no schema to add a quote to");
        let is_reversed = self.is_reversed(written, "reply")?;
        Ok(ArmFormat {
            fields: self.ordered(written),
            schema: None,
            is_reversed,
            led_keys: Vec::new(),
        })
    }

    fn is_reversed<T>(&self, written: &[Field<T>], holder: &str) -> Result<bool> {
        let shape = Shape::new(written, self.words);
        ensure!(
            shape.pairs().next().is_some(),
            "the {holder} has no reasoning; if one of its fields is that, name it under [words] in the config"
        );
        Ok(shape.is_cold() != self.is_cold())
    }

    fn ordered<T: Clone>(&self, fields: &[Field<T>]) -> Vec<Field<T>> {
        let shape = Shape::new(fields, self.words);
        if self.is_cold() { orders::verdict_first(&shape) } else { orders::reasoning_first(&shape) }
    }

    /// One turn's text in the order of `format`. Fails if its wording still asks for the other,
    /// as the arm would then measure a contradiction.
    pub fn text(
        &self,
        text: &str,
        format: &ArmFormat,
        is_format: &mut dyn FnMut(&str) -> bool,
    ) -> Result<String> {
        let mut text = text.to_owned();
        // A prompt may call the fields by other names than the reply has.
        let stated =
            prompt::read(&text, &Setting { is_sent: true, ..Setting::default() }, self.words);
        let departs = |it: &&prompt::Template| {
            let shape = Shape::new(&it.fields, self.words);
            it.form != Form::Json
                && shape.pairs().next().is_some()
                && shape.is_cold() != self.is_cold()
        };
        let own_order =
            stated.iter().find(departs).map(|it| self.ordered(&Field::bare(&it.fields)));
        let mut unmoved = Vec::new();
        let rewordings = self.reword.chunks(2).filter(|_| format.is_reversed);
        let reworded: Vec<_> = rewordings.filter(|pair| text.contains(&pair[0])).collect();
        for pair in &reworded {
            text = text.replace(&pair[0], &pair[1]);
        }
        for order in [Some(&format.fields), own_order.as_ref()].into_iter().flatten() {
            let reordered = prompt::reorder(&text, order, self.words, is_format);
            (text, unmoved) = (reordered.text, [unmoved, reordered.unmoved].concat());
        }
        if format.is_reversed && !self.is_cold() {
            let insisting = self.insisting(&text, format);
            unmoved.extend(insisting.into_iter().filter(|(_, sentence)| is_format(sentence)));
        }
        // A list that only names the keys gives way to a schema, and the user's new words stand.
        let binds = |(form, wording): &&(Form, String)| {
            (*form != Form::Keys || format.schema.is_none())
                && !reworded.iter().any(|pair| {
                    pair[1].contains(wording.as_str())
                        || !pair[1].is_empty() && wording.contains(&pair[1])
                })
        };
        if let Some((_, wording)) = unmoved.iter().find(binds) {
            let first = if self.is_cold() { "reasoning" } else { "verdict" };
            bail!(
                "the prompt would still ask for the {first} first: \"{}\"\n\
                 help: say it the other way round for this arm, with --reword 'OLD WORDS' 'NEW WORDS'",
                excerpt(wording, 300)
            );
        }
        let member = format!("\"{QUOTE}\": \"<verbatim quote>\"");
        Ok(prompt::lead_examples_with(&text, &format.led_keys, &member))
    }

    /// The sentences that keep the verdict first in words, such as "The first key must be score".
    fn insisting(&self, mut text: &str, format: &ArmFormat) -> Vec<(Form, String)> {
        let shape = Shape::new(&format.fields, self.words);
        let Some(pair) = shape.pairs().next() else { return Vec::new() };
        let [verdict, reasoning] = [pair.verdict, pair.basis].map(|at| &shape.field(at).name);
        let mut sentences = Vec::new();
        while let Some(span) = prompt::insists_on_order(text, verdict, reasoning) {
            let sentence = text[span.clone()].trim();
            let form = if SPEAKS_OF_PLACE.is_match(sentence) { Form::Prose } else { Form::Keys };
            sentences.push((form, sentence.to_owned()));
            text = &text[span.end..];
        }
        sentences
    }
}

impl ArmFormat {
    /// The user's last turn, asking for the added quote: local servers do not show a model its schema.
    pub fn asking_for_quote(&self, text: String) -> String {
        if self.led_keys.is_empty() {
            return text;
        }
        format!("{}\n\nStart the JSON object with \"{QUOTE}\": {QUOTE_MEANING}.\n", text.trim_end())
    }

    /// The start that the request gives the reply, such as `{"score":`, with this order's first field.
    pub fn prefill(&self, prefill: &str) -> String {
        let named = prefill.trim_end_matches(|c: char| !c.is_alphanumeric());
        let start = named
            .rfind(|c: char| !c.is_alphanumeric() && c != '_')
            .map_or(0, |at| named.ceil_char_boundary(at + 1));
        let (name, after) = (&named[start..], &prefill[named.len()..]);
        let Some((first, later)) = self.fields.split_first() else { return prefill.into() };
        if !later.iter().any(|field| same_name(&field.name, name)) {
            return prefill.into();
        }
        let mut own = first.name.clone();
        if let Some(letter) = own.get_mut(..1).filter(|_| name.starts_with(char::is_uppercase)) {
            letter.make_ascii_uppercase();
        }
        // What opens the old value, such as a quotation mark, may not suit the new one.
        let closing = after.split_inclusive([':', '>']).next().unwrap_or_default();
        [&named[..start], &own, closing].concat()
    }
}

fn own_quote_field(schema: &Value, words: &Vocabulary) -> Option<String> {
    let fields = schema::fields(&schema);
    let shape = Shape::new(&fields, words);
    let top = shape.with_role(Role::Evidence).filter(|&at| shape.nodes()[at].parent == 0);
    let quotes = top.map(|at| shape.field(at)).find(|field| {
        let about = format!("{} {}", field.name, field.description).to_lowercase();
        about.contains("quot") || about.contains("verbatim")
    });
    quotes.map(|field| field.name.clone())
}

/// Returns the keys that the schema had.
fn add_quote_field(schema: &mut Value, max_chars: Option<u32>) -> Result<Vec<String>> {
    let root = schema["$ref"].as_str().unwrap_or_default().trim_start_matches('#').to_owned();
    let schema = schema.pointer_mut(&root).context("the schema's `$ref` leads nowhere")?;
    let properties = schema["properties"]
        .as_object_mut()
        .context("the schema has no `properties` of its own")?;
    let keys = properties.keys().cloned().collect();
    let description = format!("This is {QUOTE_MEANING}.");
    properties.insert(QUOTE.into(), json!({"type": "string", "description": description}));
    if let Some(chars) = max_chars {
        properties[QUOTE]["maxLength"] = chars.into();
    }
    if schema["required"].is_null() {
        schema["required"] = json!([]);
    }
    for list in schema::NAME_LISTS {
        if let Some(Value::Array(names)) = schema.get_mut(list) {
            names.push(QUOTE.into());
        }
    }
    Ok(keys)
}
