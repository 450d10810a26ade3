//! Follows one reply's order through the three stages: declared, sent and emitted.

use judge_order::{Field, Hint, Kind, Pair, Role, Shape, Vocabulary};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contract::{Contract, MAX_FIELDS};
use super::declared::Declarations;
use super::search::{Setting, Sighting};
use crate::config::Config;
use crate::finding::Place;
use crate::reply::Json;

/// All that follows from a reply's keys and its request, whatever its values.
pub struct Judgment {
    pub judge: String,
    pub declared: Option<Layout>,
    pub sent: Option<Layout>,
    /// None where the recording's order is no evidence.
    pub emitted: Option<Layout>,
    /// Where the declaration is; none if `required` stands in for it.
    pub declared_at: Option<Place>,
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
}

/// The order of a judge's fields at one stage.
#[derive(Clone)]
pub struct Layout {
    /// The fields that have a role, as in `claims{reason, verdict}`.
    pub order: String,
    /// The paths of the first cold verdict and of its reasoning.
    pub cold: Option<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Filled,
    Null,
    Blank,
    /// Asked for, and not written.
    Absent,
    /// Not written here, though other items of the same list have it.
    Elsewhere,
}

impl Presence {
    fn is_written(self) -> bool {
        !matches!(self, Presence::Absent | Presence::Elsewhere)
    }
}

impl Judgment {
    /// None unless the reply holds a verdict whose reasoning is there or was asked for.
    pub fn of(
        sighting: &Sighting,
        contract: Option<&Contract>,
        declarations: &Declarations,
        config: &Config,
    ) -> Option<Self> {
        let (reply, words) = (sighting.reply?, &config.vocabulary);
        let written = reply.fields();
        // Each object that was written may be completed with all that was asked for.
        let asked_for = contract.map_or(0, |contract| Field::count(&contract.fields));
        if Field::count(&written) > MAX_FIELDS
            || Field::count(&written) * asked_for > 100 * MAX_FIELDS
        {
            return None;
        }
        let is_list = !reply.json.is_object();
        let name = contract.and_then(|contract| contract.name.as_deref()).or(sighting.tool);
        let own = Field::bare(if is_list { &written.first()?.children } else { &written });
        let declaration =
            declarations.find(contract.map_or(&own, |contract| &contract.fields), name);
        let declared = declaration.map(|declaration| &declaration.fields);
        let asked = contract.map(|contract| &contract.fields).or(declared);
        let mut asked = asked.cloned().unwrap_or_default();
        copy_marks(declared.map_or(&[], Vec::as_slice), &mut asked);
        let as_replied =
            if is_list { vec![Field::object("", asked.clone())] } else { asked.clone() };

        let fields = merge(&written, &as_replied);
        let shape = Shape::new(&fields, words);
        let is_written = |index| shape.field(index).data.is_written();
        let pairs: Vec<_> = shape.pairs().filter(|pair| is_written(pair.verdict)).collect();
        let is_named = |pair: &Pair| {
            matches!(shape.nodes()[pair.verdict].name.hint, Hint::Verdict | Hint::Marked(_))
        };
        if pairs.is_empty() || sighting.setting == Setting::StrayFile && !pairs.iter().any(is_named)
        {
            return None;
        }

        let is_sent_order = contract.is_some_and(|contract| {
            contract.states_order
                || sighting.request.is_some_and(|request| request.is_in_sent_order)
        });
        let by_required = contract.and_then(|c| c.as_required.as_ref()).filter(|_| is_sent_order);
        let name = name.filter(|name| !name.is_empty()).or(declaration.map(|d| &*d.name));
        let judge = name.map_or_else(|| unnamed(&shape), str::to_owned);
        let is_listed =
            |name: &String| *name == judge || declaration.is_some_and(|d| d.name == *name);
        let asked_shape = Shape::new(&asked, words);
        Some(Judgment {
            declared: declared
                .or(by_required)
                .map(|fields| Layout::of(&Shape::new(fields, words), |_| true)),
            sent: is_sent_order.then(|| Layout::of(&asked_shape, |_| true)),
            emitted: sighting.is_ordered.then(|| Layout::of(&shape, is_written)),
            declared_at: declaration.map(|declaration| declaration.place.clone()),
            departs: is_sent_order && sighting.is_ordered && departs(&written, &as_replied),
            has_optional_reasoning: asked_shape
                .pairs()
                .any(|pair| asked_shape.field(pair.basis).optional),
            lacks_reasoning: pairs.iter().any(|pair| !is_written(pair.basis)),
            empty: pairs.iter().find_map(|&pair| emptiness(&shape, pair, &pairs)),
            is_allowed: declaration.is_some_and(|d| d.allowed)
                || config.allowed.iter().any(is_listed),
            judge,
        })
    }

    pub fn cold(&self) -> Option<&(String, String)> {
        self.emitted.as_ref()?.cold.as_ref()
    }
}

/// Whether a reply to this request would have been a judgment.
pub fn asks_for_one(contract: &Contract, words: &Vocabulary) -> bool {
    Shape::new(&contract.fields, words).pairs().next().is_some()
}

impl Layout {
    fn of<T>(shape: &Shape<T>, is_there: impl Fn(usize) -> bool) -> Self {
        let cold = shape.cold().find(|pair| is_there(pair.verdict) && is_there(pair.basis));
        let cold = cold.map(|pair| (path(shape, pair.verdict), path(shape, pair.basis)));
        Layout { order: order_within(shape, 0, &is_there), cold }
    }
}

fn order_within<T>(shape: &Shape<T>, object: usize, is_there: &impl Fn(usize) -> bool) -> String {
    let nodes = shape.nodes();
    let within = |child: usize| (child < nodes[object].end).then_some(child);
    let children = std::iter::successors(within(object + 1), |&child| within(nodes[child].end));
    let mut shown: Vec<_> = children
        .filter(|&child| is_there(child))
        .filter_map(|child| {
            match (&shape.field(child).name, order_within(shape, child, is_there)) {
                (name, inner) if inner.is_empty() => {
                    (nodes[child].role != Role::Other).then(|| name.clone())
                }
                (name, inner) => Some(format!("{name}{{{inner}}}")),
            }
        })
        .collect();
    shown.dedup();
    shown.join(", ")
}

fn path<T>(shape: &Shape<T>, index: usize) -> String {
    shape.path(index).trim_start_matches('.').to_owned()
}

/// A judge that no request names goes by its first verdict and reasoning, as `score+reason`.
fn unnamed<T>(shape: &Shape<T>) -> String {
    let names =
        shape.pairs().map(|pair| (&shape.field(pair.verdict).name, &shape.field(pair.basis).name));
    names.min().map(|(verdict, basis)| format!("{verdict}+{basis}")).unwrap_or_default()
}

fn emptiness(
    shape: &Shape<Presence>,
    pair: Pair,
    pairs: &[Pair],
) -> Option<(String, &'static str)> {
    let how = match shape.field(pair.basis).data {
        Presence::Absent => "absent",
        Presence::Null => "null",
        Presence::Blank => "blank",
        Presence::Filled | Presence::Elsewhere => return None,
    };
    let nodes = shape.nodes();
    // The model may have put its argument in a second general field instead.
    let stands_in = |other: usize| {
        other < pair.verdict
            && nodes[other].parent == nodes[pair.basis].parent
            && shape.field(other).data == Presence::Filled
            && pairs.iter().all(|pair| pair.basis != other)
    };
    let is_empty = nodes[pair.basis].role == Role::Reasoning
        && !shape.with_role(Role::Reasoning).any(stands_in);
    is_empty.then(|| (path(shape, pair.basis), how))
}

/// The written fields in their order, typed by the schema, and then those that are missing.
fn merge(written: &[Field<Json>], asked: &[Field]) -> Vec<Field<Presence>> {
    let by_name: FxHashMap<_, _> = asked.iter().map(|field| (&*field.name, field)).collect();
    let mut merged = Vec::new();
    for shapes in written.chunk_by(|a, b| a.name == b.name) {
        let asked = by_name.get(&*shapes[0].name);
        for field in shapes {
            let presence = match field.data {
                Json::Null => Presence::Null,
                value if value.is_blank() => Presence::Blank,
                _ => Presence::Filled,
            };
            let mut children = Vec::new();
            if field.data.is_object() {
                children = merge(&field.children, asked.map_or(&[], |asked| &asked.children));
                let others =
                    shapes.iter().filter(|_| shapes.len() > 1).flat_map(|other| &other.children);
                add_missing(&mut children, others, Presence::Elsewhere);
            }
            let is_scalar = |kind: &Kind| !matches!(kind, Kind::Unknown | Kind::Object);
            let kind =
                asked.map(|asked| asked.kind).filter(|kind| is_scalar(kind) && children.is_empty());
            let mark = asked.and_then(|asked| asked.mark);
            let own = Field::with_data(&field.name, kind.unwrap_or(field.kind), presence);
            merged.push(Field { children, mark, ..own });
        }
    }
    add_missing(&mut merged, asked.iter(), Presence::Absent);
    merged
}

fn add_missing<'f, T: 'f>(
    fields: &mut Vec<Field<Presence>>,
    wanted: impl Iterator<Item = &'f Field<T>>,
    presence: Presence,
) {
    let mut names: FxHashSet<_> = fields.iter().map(|field| field.name.clone()).collect();
    for field in wanted.filter(|field| names.insert(field.name.clone())) {
        let mut missing =
            Field { mark: field.mark, ..Field::with_data(&field.name, field.kind, presence) };
        add_missing(&mut missing.children, field.children.iter(), presence);
        fields.push(missing);
    }
}

/// Roles that the source gives by attribute are in no schema.
fn copy_marks(declared: &[Field], asked: &mut [Field]) {
    for field in asked {
        if let Some(source) = declared.iter().find(|source| source.name == field.name) {
            field.mark = source.mark;
            copy_marks(&source.children, &mut field.children);
        }
    }
}

fn departs(written: &[Field<Json>], asked: &[Field]) -> bool {
    let ranks: FxHashMap<_, _> =
        asked.iter().enumerate().map(|(rank, field)| (&*field.name, rank)).collect();
    let ranked = written.iter().filter_map(|field| Some((*ranks.get(&*field.name)?, field)));
    !ranked.clone().map(|(rank, _)| rank).is_sorted()
        || ranked.into_iter().any(|(rank, field)| departs(&field.children, &asked[rank].children))
}
