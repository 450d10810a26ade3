//! Follows one judge's order through the three stages: declared, sent and emitted.

mod asked_schema;
mod declared;
mod name;

use judge_order::reply::{self, Presence};
use judge_order::{Field, Hint, Pair, Role, Shape, Vocabulary};

pub use self::asked_schema::AskedSchema;
pub use self::declared::Declarations;
use self::declared::Match;
pub use self::name::{JudgeName, prompt_opening};
use super::search::{Certainty, Enforcement, FoundOutput};
use crate::config::Config;
use crate::finding::Place;

const MAX_STRAY_FIELDS: usize = 16;

/// All that follows from a reply's keys and its request, whatever its values.
pub struct Judgment {
    pub judge: JudgeName,
    /// Its name without a declaration, as `run --from` knows it.
    pub recorded_as: JudgeName,
    pub declared: Option<FieldOrder>,
    pub sent: Option<FieldOrder>,
    /// None where the recording's order is no evidence, or there is no reply.
    pub emitted: Option<FieldOrder>,
    /// Where the declaration is; none if `required` stands in for it.
    pub declared_at: Option<Place>,
    /// False for a request that is judged as sent.
    pub has_reply: bool,
    /// The reply is in tags, labelled lines or prose.
    pub is_text: bool,
    /// None if the request has no schema.
    pub enforcement: Option<Enforcement>,
    /// The user gave `--source` or `--schema`.
    pub has_source: bool,
    /// The reply's keys are not in the order of its request.
    pub departs: bool,
    /// The request lets the reasoning be left out.
    pub has_optional_reasoning: bool,
    /// Some verdict's reasoning was never written.
    pub lacks_reasoning: bool,
    /// Reasoning that was asked for and is not there, by path, and how it is not.
    pub empty: Option<(String, &'static str)>,
    /// The verdict comes first on purpose.
    pub is_allowed: bool,
    /// A declaration with the same fields is allowed, but may be another judge's.
    pub has_allowed_twin: bool,
}

/// The order of a judge's fields at one stage.
#[derive(Clone)]
pub struct FieldOrder {
    /// The fields that have a role, as in `claims{reason, verdict}`.
    pub order: String,
    /// The paths of the first cold verdict and of its reasoning.
    pub cold: Option<(String, String)>,
}

/// What is known of the request of a judgment.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub schema: Option<&'a AskedSchema>,
    pub tool: Option<&'a str>,
    pub is_in_sent_order: bool,
    /// The reply is in tags, labelled lines or prose, or is asked to be.
    pub is_text: bool,
    /// See [`prompt_opening`].
    pub opening: Option<&'a str>,
}

impl Asked<'_> {
    fn name(&self) -> Option<&str> {
        let own = self.schema.and_then(|schema| schema.name.as_deref());
        own.or(self.tool).filter(|name| !name.is_empty())
    }

    fn name_by_fields<T>(&self, shape: &Shape<T>, words: &Vocabulary) -> String {
        if self.is_text { name::by_labels(shape, words) } else { name::by_fields(shape) }
    }

    fn shows_order(&self) -> bool {
        self.schema.is_some_and(|schema| schema.states_order || self.is_in_sent_order)
    }
}

impl Judgment {
    /// None unless the reply holds a verdict whose reasoning is there or was asked for.
    pub fn of_output(
        output: &FoundOutput,
        asked: Asked,
        declarations: &Declarations,
        config: &Config,
    ) -> Option<Self> {
        let (json, words) = (output.reply?.json, &config.vocabulary);
        let written = reply::written(&json)?;
        let own = Field::bare(if json.is_object() { &written } else { &written.first()?.children });
        let sent = asked.schema.map(|schema| &schema.fields[..]);
        let found = declarations.find(sent.unwrap_or(&own), asked);
        // A text's labels need not be spelled as the declaration spells them.
        let declared = found.fields().filter(|_| !output.is_text);
        let wanted = with_marks(sent.or(declared).unwrap_or_default(), &found);

        let fields = reply::complete(&written, &wanted)?;
        let shape = Shape::new(&fields, words);
        let is_written = |index| shape.presence(index).is_written();
        let pairs: Vec<_> = shape.pairs_as_written().collect();
        // A JSON file that merely lies in the folder is more often a harness's report than a reply.
        let is_like_a_reply = || {
            Field::count(&written) <= MAX_STRAY_FIELDS
                && pairs.iter().any(|pair| is_named(&shape, pair))
        };
        if pairs.is_empty() || output.certainty == Certainty::StrayFile && !is_like_a_reply() {
            return None;
        }
        let how = |pair: Pair| match shape.presence(pair.basis) {
            Presence::Absent => "absent",
            Presence::Null => "null",
            _ => "blank",
        };
        Some(Judgment {
            emitted: output.is_ordered.then(|| FieldOrder::of(&shape, is_written)),
            has_reply: true,
            departs: asked.shows_order() && output.is_ordered && reply::departs(&written, &wanted),
            lacks_reasoning: pairs.iter().any(|pair| !is_written(pair.basis)),
            empty: shape.unreasoned().next().map(|pair| (path(&shape, pair.basis), how(pair))),
            ..Judgment::before_reply(asked, &wanted, &found, &shape, config)
        })
    }

    /// `fields` are those of the request's schema, or else of its prompt. None if they are no judge's.
    pub fn of_request(
        fields: &[Field],
        asked: Asked,
        declarations: &Declarations,
        config: &Config,
    ) -> Option<Self> {
        let found = declarations.find(fields, asked);
        let wanted = with_marks(fields, &found);
        let shape = Shape::new(&wanted, &config.vocabulary);
        shape.pairs().next()?;
        let judgment = Judgment::before_reply(asked, &wanted, &found, &shape, config);
        let by_prompt = asked.schema.is_none().then(|| FieldOrder::of(&shape, |_| true));
        Some(Judgment { sent: by_prompt.or(judgment.sent), ..judgment })
    }

    /// What the declaration and the request's schema say. `own` names a judge that they do not.
    fn before_reply<T>(
        asked: Asked,
        wanted: &[Field],
        found: &Match,
        own: &Shape<T>,
        config: &Config,
    ) -> Self {
        let words = &config.vocabulary;
        let shape = Shape::new(wanted, words);
        let is_telling = asked.name().is_some_and(|name| !name::telling_words(name).is_empty());
        let base = asked.name().map_or_else(|| asked.name_by_fields(own, words), str::to_owned);
        let recorded_as = JudgeName::new(base, asked.opening.filter(|_| !is_telling));
        let judge =
            found.name().map_or(recorded_as.clone(), |name| JudgeName::new(name.to_owned(), None));
        // A name made of fields does not reach a judge whose declaration gives it a better one.
        let is_listed =
            |name: &String| judge.is(name) || asked.name().is_some() && recorded_as.is(name);
        let schema = asked.schema.filter(|_| asked.shows_order());
        let by_required = schema.and_then(|schema| schema.as_required.as_deref());
        let declared = found.fields().or(by_required);
        Judgment {
            declared: declared.map(|fields| FieldOrder::of(&Shape::new(fields, words), |_| true)),
            sent: schema.map(|_| FieldOrder::of(&shape, |_| true)),
            emitted: None,
            declared_at: found.only().map(|declaration| declaration.place.clone()),
            has_reply: false,
            is_text: asked.is_text,
            enforcement: asked.schema.map(|schema| schema.enforcement),
            has_source: found.has_source,
            departs: false,
            has_optional_reasoning: shape.pairs().any(|pair| shape.field(pair.basis).optional),
            lacks_reasoning: false,
            empty: None,
            is_allowed: found.is_allowed(config) || config.allowed.iter().any(is_listed),
            has_allowed_twin: found.has_allowed(config),
            judge,
            recorded_as,
        }
    }

    /// The first cold verdict and its reasoning, at the last stage that there is.
    pub fn cold(&self) -> Option<&(String, String)> {
        let last = if self.has_reply { &self.emitted } else { &self.sent };
        last.as_ref()?.cold.as_ref()
    }
}

/// Whether a reply with these fields would be a judgment, and if so whether a name says so.
pub fn names_its_verdict(fields: &[Field], words: &Vocabulary) -> Option<bool> {
    let shape = Shape::new(fields, words);
    shape.pairs().map(|pair| is_named(&shape, &pair)).max()
}

fn is_named<T>(shape: &Shape<T>, pair: &Pair) -> bool {
    matches!(shape.nodes()[pair.verdict].name.hint, Hint::Verdict | Hint::Marked(_))
}

impl FieldOrder {
    fn of<T>(shape: &Shape<T>, is_there: impl Fn(usize) -> bool) -> Self {
        let cold = shape.cold().find(|pair| is_there(pair.verdict) && is_there(pair.basis));
        let cold = cold.map(|pair| (path(shape, pair.verdict), path(shape, pair.basis)));
        FieldOrder { order: order_within(shape, 0, &is_there), cold }
    }
}

fn order_within<T>(shape: &Shape<T>, object: usize, is_there: &impl Fn(usize) -> bool) -> String {
    let show = |child: usize| {
        let name = &shape.field(child).name;
        match order_within(shape, child, is_there).as_str() {
            "" => (shape.nodes()[child].role != Role::Other).then(|| name.clone()),
            inner => Some(format!("{name}{{{inner}}}")),
        }
    };
    let mut shown: Vec<_> =
        shape.children(object).filter(|&child| is_there(child)).filter_map(show).collect();
    shown.dedup();
    shown.join(", ")
}

fn path<T>(shape: &Shape<T>, index: usize) -> String {
    shape.path(index).trim_start_matches('.').to_owned()
}

/// Roles that the source gives by attribute are in no schema.
fn with_marks(fields: &[Field], found: &Match) -> Vec<Field> {
    fn copy(declared: &[Field], fields: &mut [Field]) {
        for field in fields {
            if let Some(source) = declared.iter().find(|source| source.name == field.name) {
                field.mark = source.mark;
                copy(&source.children, &mut field.children);
            }
        }
    }
    let mut fields = fields.to_vec();
    copy(found.fields().unwrap_or_default(), &mut fields);
    fields
}
