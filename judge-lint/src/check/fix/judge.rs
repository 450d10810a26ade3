//! Plans what one judge needs, and gathers what speaks against it.

use judge_order::Field;

use super::change::{Change, Edit};
use super::edits::{self, APART, Order, members, ranks, unsort, wording};
use super::request::Requests;
use super::uses::{Holds, Uses};
use super::{Objections, classes, place, writable};
use crate::check::flow::sorters::{Sorting, Undo};
use crate::check::flow::{Reach, libraries};
use crate::check::judges::{self, Judge};
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::rules::{self, Case, Remedy, order_by_accident};
use crate::check::syntax::{ExprKind, Permutation};
use crate::prompt::Form;

/// A longer tail after a text's last `{` is a placeholder or prose, and no opened reply.
const MAX_PREFILL_BYTES: usize = 60;

/// The keys under which providers other than Gemini take a schema.
const OTHER_PROVIDERS: &[&str] = &["response_format", "text_format", "input_schema"];

/// One judge's share of a fix.
#[derive(Default)]
pub struct Share<'p> {
    pub changes: Vec<Change>,
    pub objections: Objections,
    /// The other strings and maps of its requests that change with it.
    pub companions: Vec<Expr<'p>>,
}

struct Planner<'a, 'p> {
    judge: &'a Judge<'p>,
    orders: Vec<Order<'a, 'p>>,
    outlines: Vec<Vec<Field>>,
    /// The classes whose fields move in the source.
    moved_classes: Vec<Expr<'p>>,
    share: Share<'p>,
}

/// All that it takes for a judge to reach the model reasoning first.
pub fn repair<'p>(judge: &Judge<'p>, has_schema: bool) -> Share<'p> {
    let vocabulary = &judge.at.doc.config().vocabulary;
    let mut faults = rules::faults(judge);
    faults.retain(|fault| is_order_fault(fault.finding.rule.name, &fault.remedy));
    let cases: Vec<_> = judge.templates.iter().map(|it| Case::new(judge, it, vocabulary)).collect();
    let cold = || cases.iter().filter(|case| case.shape.is_cold());
    let (orders, mut outlines) = (cold().flat_map(edits::orders).collect(), Vec::new());
    for outline in cold().map(edits::outline) {
        outlines.extend(Some(outline).filter(|outline| !outlines.contains(outline)));
    }
    let mut planner =
        Planner { judge, orders, outlines, moved_classes: Vec::new(), share: Share::default() };
    if faults.is_empty() {
        return planner.share;
    }

    let (mut sortings, mut is_set_elsewhere) = (Vec::new(), false);
    for fault in &faults {
        let changes = match &fault.remedy {
            Remedy::None | Remedy::Reorder => continue,
            Remedy::AddPropertyOrdering => planner.list_properties(&cases[0]),
            Remedy::Unsort(sorting) => {
                is_set_elsewhere |=
                    matches!(sorting.undo, Undo::JsonPropertyOrder | Undo::TurnOn(..));
                sortings.push(sorting);
                stop_sorting(&cases[0], sorting, &mut planner.share.objections)
            }
        };
        planner.take(changes);
    }
    if !is_set_elsewhere && faults.iter().any(|fault| matches!(fault.remedy, Remedy::Reorder)) {
        planner.reorder(has_schema);
    }
    planner.check_fields();
    if planner.share.objections.refusal.is_none() {
        planner.follow(&cases, &sortings);
    }
    planner.share
}

/// Stops a sorter that happens to leave the order right, so that the reply stays as it is.
pub fn secure<'p>(judge: &Judge<'p>, sorting: &Sorting<'p>) -> Share<'p> {
    let case = Case::new(judge, &judge.templates[0], &judge.at.doc.config().vocabulary);
    let mut share = Share::default();
    match stop_sorting(&case, sorting, &mut share.objections) {
        Ok(changes) if !changes.is_empty() => share.changes = changes,
        other => share.objections.refuse(other.err().unwrap_or_else(|| sorting.help.clone())),
    }
    let mut uses = Uses::new(judge, &[]);
    follow_sorted_text(&mut uses, sorting);
    while uses.advance() {}
    share.objections.add(uses.objections);
    share
}

/// Whether a finding says that the verdict comes first, or may.
pub fn is_order_fault(rule: &str, remedy: &Remedy) -> bool {
    !matches!(remedy, Remedy::None) && rule != order_by_accident::RULE.name
}

fn stop_sorting(
    case: &Case,
    sorting: &Sorting,
    objections: &mut Objections,
) -> Result<Vec<Change>, String> {
    match sorting.undo {
        Undo::JsonPropertyOrder => return ranks::annotate(case),
        Undo::PropertyOrdering => return ranks::list_properties(case, sorting.at),
        Undo::TurnOn(_, option) => {
            objections.risk(format!("older releases of {} do not take `{option}`", sorting.what));
        }
        Undo::EnableFeature(..) => objections
            .risk("`preserve_order` changes the order of every JSON text in the build".into()),
        _ => {}
    }
    Ok(vec![unsort::change(sorting)?])
}

fn follow_sorted_text<'p>(uses: &mut Uses<'_, 'p>, sorting: &Sorting<'p>) {
    if let Undo::DropOption(holder, _) | Undo::AddOption(holder, _) = sorting.undo {
        uses.add(holder.ancestors().find(|it| it.is_call()).unwrap_or(holder), Holds::SortedText);
    }
}

impl<'p> Planner<'_, 'p> {
    fn take(&mut self, changes: Result<Vec<Change>, String>) {
        match changes {
            Ok(changes) => self.share.changes.extend(changes),
            Err(why) => self.share.objections.refuse(why),
        }
    }

    fn permute(&mut self, moves: Result<Vec<(Doc<'p>, Permutation)>, String>) -> bool {
        let change = |(doc, moved)| Change::in_module(doc, Edit::Permute(moved));
        let (moves, before) = (
            moves.map(|all| all.into_iter().filter(|it| !it.1.is_idle())),
            self.share.changes.len(),
        );
        self.take(moves.and_then(|all| all.map(change).collect()));
        self.share.changes.len() > before
    }

    fn reword(&mut self, string: Expr<'p>) -> bool {
        let moves = wording::reorder(string, &self.outlines, &self.orders);
        self.permute(moves.map(|all| all.into_iter().map(|moved| (string.doc, moved)).collect()))
    }

    fn list_properties(&mut self, case: &Case) -> Result<Vec<Change>, String> {
        let Some(gemini) = &self.judge.gemini else { return Ok(Vec::new()) };
        let is_elsewhere =
            |it: &&Reach| OTHER_PROVIDERS.iter().any(|key| same_name(key, it.through));
        if let Some(other) = self.judge.reaches.iter().find(is_elsewhere) {
            self.share.objections.risk(format!(
                "{} sends it too, and may reject `propertyOrdering`",
                place(other.at)
            ));
        }
        ranks::list_properties(case, gemini.at)
    }

    fn reorder(&mut self, has_schema: bool) {
        let at = self.judge.at;
        if !self.judge.is_prompt() || matches!(at.kind(), ExprKind::Map(..)) {
            let libraries = self.judge.reaches.iter().filter_map(|reach| reach.library);
            let ignores_ranks =
                libraries.map(|it| it.order).any(|it| it == libraries::Order::AsReflected);
            for index in 0..self.orders.len() {
                let order = &self.orders[index];
                if let Some(swapped) = ranks::swap(order).filter(|_| !ignores_ranks) {
                    self.take(swapped);
                    continue;
                }
                self.moved_classes.push(order.holder());
                self.permute(members::reorder(order));
            }
            return;
        }
        let text = judges::spell(at).value.to_lowercase();
        let is_data = text.contains("json") || text.contains("yaml");
        for order in &self.orders {
            match order.form {
                Some(Form::Prose) => {
                    self.share.objections.refuse("the sentence needs rewording".into())
                }
                Some(Form::Json) | None => {}
                // A schema beside it decides the form of the reply.
                _ if has_schema => {}
                Some(Form::Keys) if is_data => {}
                Some(Form::Keys | Form::Labels | Form::Tags) => {
                    self.share.objections.risk(
                        "the reply is a text format, which its parser may read by position".into(),
                    );
                }
            }
        }
        if !self.reword(at) {
            self.share.objections.refuse(APART.into());
        }
    }

    /// What the fields say of themselves.
    fn check_fields(&mut self) {
        let objections = &mut self.share.objections;
        for (order, (verdict, basis)) in
            self.orders.iter().flat_map(|it| it.cold.iter().map(move |pair| (it, pair)))
        {
            let holder = order.holder();
            if writable::is_in_record(holder, &verdict.name) {
                objections.refuse(format!(
                    "{} is the record of a past call",
                    holder.doc.file.path.display()
                ));
            }
            // In Java an annotation may set the order, so that no field moves.
            let pinned = holder.class().and_then(|class| class.pinned);
            if let Some(why) = pinned.filter(|_| holder.doc.file.language == Language::Java) {
                objections.risk(why.into());
            }
            if basis.optional {
                objections.risk(format!(
                    "`{}` is optional, so a model may still leave it out or write it last",
                    basis.name
                ));
            }
            let own = holder.class().map(|class| &class.description);
            let mut said = [&verdict.description, &basis.description].into_iter().chain(own);
            if let Some(quoted) =
                said.find_map(|text| wording::left_cold(holder, text, &self.orders))
            {
                objections
                    .refuse(format!("a description would still put the verdict first: {quoted}"));
            }
        }
    }

    /// Follows the judge through the program, and takes along the examples that its requests hold.
    fn follow(&mut self, cases: &[Case<'_, 'p>], sortings: &[&Sorting<'p>]) {
        let is_moved = |order: &&Order| self.moved_classes.contains(&order.holder());
        let moved = self.orders.iter().filter(is_moved).flat_map(|order| &order.moved);
        let moved: Vec<_> = moved.map(|&(name, _)| name).collect();
        let (mut uses, mut requests) = (Uses::new(self.judge, &moved), Requests::default());
        uses.objections.clone_from(&self.share.objections);
        for at in
            self.moved_classes.iter().filter(|at| at.class().is_some()).chain([&self.judge.at])
        {
            uses.add_question(*at);
        }
        sortings.iter().for_each(|sorting| follow_sorted_text(&mut uses, sorting));
        requests.texts.extend(
            Some(self.judge.at)
                .filter(|it| it.text().is_some() || matches!(it.kind(), ExprKind::Concat(_))),
        );

        // A sample that moves is followed too, and may lead to a request with further samples.
        while uses.advance() {
            if uses.requests.is_empty() && requests.texts.is_empty() {
                continue;
            }
            requests.objections.add(uses.objections.clone());
            std::mem::take(&mut uses.requests)
                .iter()
                .for_each(|(at, frames)| requests.add(*at, frames));
            for text in std::mem::take(&mut requests.texts) {
                // A request may take one prompt from a catalogue of hundreds.
                if self.share.objections.refusal.is_some() && text.doc.file.language.is_data() {
                    continue;
                }
                self.check_ending(text, cases, requests.prefills.contains(&text));
                if text != self.judge.at && !self.orders.is_empty() && self.reword(text) {
                    self.share.companions.push(text);
                    uses.add_question(text);
                }
            }
            for sample in std::mem::take(&mut requests.samples) {
                let moves = self
                    .orders
                    .iter()
                    .find_map(|order| members::reorder_sample(sample, order).transpose());
                let Some(moved) = moves.filter(|_| sample != self.judge.at) else { continue };
                self.permute(moved.map(|moved| vec![(sample.doc, moved)]).map_err(str::to_owned));
                self.share.companions.push(sample);
                uses.add(sample, Holds::Record);
            }
            uses.objections.add(requests.objections.clone());
            uses.objections.add(self.share.objections.clone());
        }
        uses.finish();
        for order in self.orders.iter().filter(|order| self.moved_classes.contains(&order.holder()))
        {
            uses.classes
                .iter()
                .for_each(|&class| classes::check(class, order, &mut self.share.objections));
        }
        self.share.objections.add(uses.objections);
    }

    /// A text that ends in `{"score":` has begun the reply, and so has a prefill of `Score:`.
    fn check_ending(&mut self, string: Expr, cases: &[Case], is_prefill: bool) {
        let text = judges::spell(string).value.to_lowercase();
        let opened = text.rsplit_once('{').map(|(_, tail)| tail).filter(|tail| !tail.contains('}'));
        let Some(tail) =
            opened.filter(|tail| tail.len() < MAX_PREFILL_BYTES).or(is_prefill.then_some(&text))
        else {
            return;
        };
        let mut verdicts = cases
            .iter()
            .flat_map(|case| case.shape.pairs().map(|pair| case.shape.field(pair.verdict)));
        if verdicts.any(|verdict| tail.contains(&verdict.name.to_lowercase())) {
            self.share
                .objections
                .refuse(format!("{} opens the reply with the verdict", place(string)));
        }
    }
}
