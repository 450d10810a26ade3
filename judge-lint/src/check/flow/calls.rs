//! What a call does with the value that is being followed.

use judge_order::SortOrder;

use super::bodies::parameters;
use super::claims::{Claim, Sequel};
use super::follower::{Detour, Follower, Goal};
use super::keys::under_key;
use super::sorters::{self, Effect, Sorting};
use super::trail::{Carried, Trail, Wrapping};
use super::{Sink, foreign, lookalikes, sinks};
use crate::check::languages::Language;
use crate::check::project::Expr;

impl<'p> Follower<'p> {
    /// The value is what gets called: a function that returns it, or a class that has it as a member.
    pub(super) fn called(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        if trail.is_owner() {
            self.go(trail, call);
        } else if trail.wrappings.pop_if(|outer| *outer == Wrapping::Result).is_some() {
            let is_converted = trail.carried == Carried::Type
                && call.doc.file.language.is_compiled()
                && foreign::makes_schema(call);
            let trail = if is_converted { self.made_into(trail, Carried::Schema) } else { trail };
            self.go(trail.sorted_by(sorters::of_call(call)), call);
        }
    }

    /// A method is called on the value, or on something that holds it.
    pub(super) fn method(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        if trail.is_owner() || self.held_by(&trail, call) {
            return;
        }
        self.enter_callback(&trail, call);
        let is_type = trail.carried == Carried::Type;
        if foreign::reads_key(call) {
            if trail.unwrap(call.argument(0).and_then(Expr::text)) {
                self.go(trail, call);
            }
        } else if is_type && foreign::makes_schema(call) {
            let carried =
                if foreign::prints_schema(call) { Carried::Printed } else { Carried::Schema };
            let trail = Trail { wrappings: Vec::new(), ..self.made_into(trail, carried) };
            self.go(trail, call);
        } else if is_type && foreign::reads_data(call) {
            self.parses(&trail);
        } else if is_type
            && (foreign::modifies(call) || !trail.is_bare() && foreign::is_of_a_collection(call))
            || !is_type
                && !foreign::only_looks(call)
                && !sinks::is_request(call)
                && (!trail.is_text() || foreign::keeps_text(call))
        {
            self.go(trail, call);
        }
    }

    /// `Extractor<T>`, `List[T]` or `Ask<T>()`.
    pub(super) fn type_argument(&mut self, mut trail: Trail<'p>, generic: Expr<'p>) {
        if foreign::is_lookup(generic) || foreign::collects_values(generic) {
            return;
        }
        let is_sought =
            self.goal != Goal::Holders && !trail.is_owner() && !foreign::is_container(generic);
        let is_in_sight = is_sought && self.enter_generic(&trail, generic);
        if let Some(sink) = is_sought.then(|| sinks::called(generic, is_in_sight)).flatten() {
            let span = trail.at.span();
            self.reach(&mut trail, sink, generic.last_name(), generic, span);
            self.claims.note(&trail, Sequel::Sends);
        }
        match generic.call() {
            _ if foreign::reads_data(generic) => self.parses(&trail),
            // `list[T]()` is a value, and no longer the type.
            Some(_) if !generic.doc.file.language.is_compiled() && trail.claims.is_empty() => {}
            Some(_) => self.go(trail.wrapped(Wrapping::Result), generic),
            None => self.go(trail, generic),
        }
    }

    pub(super) fn argument(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        let (keyword, name) = (trail.at.key(), call.last_name());
        if foreign::tests_type(call) || lookalikes::is_route(call) || self.has_arrived(&trail) {
            return;
        } else if name == "ChainOfThought" {
            return self.flow.gets_reasoning = true;
        } else if self.goal == Goal::Holders {
            return self.toward_holder(trail, call);
        } else if trail.carried != Carried::Prose
            && (keyword.is_none() || name == "jsonify")
            && let Some(sorting) = sorters::of_call(call)
        {
            return self.sorted(trail, sorting, call);
        }
        let is_sorted_text = trail.sorting.is_some() && trail.is_text() && trail.is_bare();
        self.flow.needs_sorting |= is_sorted_text && foreign::needs_stable_text(call);
        if keyword.or(trail.outer_key()).is_some_and(|name| self.rendered(&trail, call, name))
            || keyword.is_some_and(|column| self.stored(&trail, call, column))
        {
            return;
        }

        let Some(callee) = call.callee() else { return };
        if trail.carried == Carried::Prose && self.ends_in_request(&trail, call) {
            return;
        }
        let bodies = self.bodies(&trail, call, callee);
        let is_key = foreign::reads_key(call) && call.argument(0) == Some(trail.at);
        if bodies.is_empty() && (is_key || foreign::only_looks(call)) {
            return;
        }
        let claims = trail.claims.len();
        self.keyed(&mut trail, call);
        let is_in_sight = !parameters(&trail, &bodies, call.entries()).is_empty();
        self.taken_by_name(&mut trail, call, is_in_sight);
        self.enter(&trail, call, &bodies);
        let is_sent = trail.claims.len() > claims;
        let made = Some(callee.without_type_arguments().value()).filter(|it| it.class().is_some());
        match made {
            // What a constructor makes holds the value, whatever else it does with it.
            Some(owner) if !is_in_sight || call.doc.file.language.is_compiled() => {
                if self.kept_in_field(&mut trail, call, owner) {
                    self.go(under_key(trail, call), call);
                }
            }
            _ if is_in_sight || self.enter_deferred(&trail, call) => {}
            _ => {
                if !trail.is_text() && !trail.is_owner() && !foreign::is_of_a_collection(call) {
                    self.detours.push_back(Detour::Namesakes(trail.clone(), call));
                }
                self.out_of_sight(under_key(trail, call), call, is_sent);
            }
        }
    }

    /// Whether a prompt is in a request now, with all that is sent beside it.
    fn ends_in_request(&mut self, trail: &Trail<'p>, call: Expr<'p>) -> bool {
        let mut trail = trail.clone();
        if call.entry("model").is_some() && sinks::is_request(call) {
            self.keyed(&mut trail, call);
            self.taken_by_name(&mut trail, call, false);
            return !trail.claims.is_empty();
        }
        false
    }

    /// Notes a reach if the call's own name shows that it takes a schema, a prompt or a request.
    fn taken_by_name(&mut self, trail: &mut Trail<'p>, call: Expr<'p>, is_in_sight: bool) {
        let (name, span, is_named) = (call.last_name(), trail.at.span(), trail.at.key().is_some());
        let may_be_schema = match trail.carried {
            Carried::Prose => false,
            Carried::Printed => !sinks::is_request(call),
            _ => !is_named || call.doc.file.language.is_compiled(),
        };
        let is_beside_prompt = trail.carried == Carried::Schema
            && trail.is_bare()
            && !is_in_sight
            && call.doc.file.language.is_compiled()
            && sinks::is_given_prompt(call)
            && !foreign::reads_data(call);
        let sink = may_be_schema.then(|| sinks::called(call, is_in_sight)).flatten();
        if let Some(sink) = sink.or(is_beside_prompt.then_some(Sink::Format)) {
            trail.is_request |= self.reach(trail, sink, name, call, span);
        } else if !is_named && trail.is_text() && sinks::takes_prompt(None, call) {
            self.reach(trail, Sink::Prompt, name, call, span);
        } else if !is_named
            && trail.is_request
            && (trail.is_bare() || !trail.is_text())
            && sinks::takes_body(None, call)
        {
            self.reach(trail, Sink::Format, name, call, span);
        }
    }

    /// Goes on with the result of a library's call, if that may hold the value.
    fn out_of_sight(&mut self, mut trail: Trail<'p>, call: Expr<'p>, is_sent: bool) {
        let is_type = trail.carried == Carried::Type;
        let is_read = if is_type { foreign::reads_data(call) } else { foreign::validates(call) };
        if trail.is_owner() {
            return;
        } else if is_read && !is_sent && !sinks::has_request_keys(call) {
            return self.parses(&trail);
        } else if !foreign::is_of_a_collection(call) && (is_sent || trail.is_request) {
            self.claims.note(&trail, Sequel::Sends);
        }
        // What comes back from a request is a reply. No Python library sorts the class that it has taken.
        let is_taken = is_sent && is_type && call.doc.file.language == Language::Python;
        if is_type && !is_sent && foreign::is_standard(call) && !foreign::is_of_a_collection(call) {
            return;
        } else if !is_sent
            && !trail.is_text()
            && trail.wrappings.len() <= 1
            && !lookalikes::serves(call)
            && foreign::may_send(call, trail.carried)
        {
            self.claims.add(&mut trail, Claim::Escape(call));
        }
        match trail.carried {
            _ if is_taken
                || sinks::is_request(call) && (is_sent || call.last_name() != "parse") =>
            {
                return;
            }
            Carried::Type | Carried::Schema if !foreign::may_give_back(call, trail.at) => return,
            Carried::Type if foreign::makes_schema(call) => {
                let sorting = sorters::of_schema_maker(call, self.start);
                trail = self.made_into(trail.sorted_by(sorting), Carried::Schema);
            }
            Carried::Type => {}
            _ if foreign::formats(call) && !is_sent => return self.formatted(trail, call),
            _ if trail.is_text() && !foreign::keeps_text(call) => return,
            Carried::Printed if foreign::parses_json(call) => trail.carried = Carried::Schema,
            _ if foreign::prints(call) => trail = trail.printed(),
            Carried::Example => return,
            _ => {}
        }
        if call.last_name() == "Unmarshal" {
            self.unmarshalled(trail, call)
        } else {
            self.go(trail, call)
        }
    }

    /// A part gets into a declaration through `z.array(part)` or `conlist(part)`, and through nothing that acts.
    fn toward_holder(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        if foreign::wraps_type(call)
            || foreign::makes_schema(call)
            || call.ancestors().any(Expr::is_declaration)
        {
            self.go(trail, call);
        }
    }

    fn parses(&mut self, trail: &Trail<'p>) {
        self.flow.validates = true;
        self.claims.note(trail, Sequel::Parses);
    }

    /// A type that was named as a format, and then has its schema made, was not given only to parse with.
    fn made_into(&mut self, trail: Trail<'p>, carried: Carried) -> Trail<'p> {
        if trail.is_request {
            self.claims.note(&trail, Sequel::Sends);
        }
        trail.carrying(carried)
    }

    fn formatted(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        let trail = trail.printed();
        let is_example = trail.carried == Carried::PrintedExample;
        self.go(if is_example { trail.carrying(Carried::Prose) } else { trail }, call);
    }

    fn sorted(&mut self, mut trail: Trail<'p>, sorting: Sorting<'p>, call: Expr<'p>) {
        self.keyed(&mut trail, call);
        let mut trail = trail.sorted_by(Some(sorting));
        match call.last_name() {
            "jsonify" if trail.is_request => {
                self.reach(&mut trail, Sink::Format, "a route's reply", call, call.span());
                return;
            }
            "to_value" | "from_str" | "from_slice" | "to_builtins" | "GenerateSchemaForType" => {
                trail.carried = Carried::Schema
            }
            _ => trail = trail.printed(),
        }
        // A helper that sorts for several callers may owe the order to one of the others.
        self.flow.needs_sorting |= trail.callers.last().is_some_and(|(caller, helper)| {
            caller.doc != call.doc || helper.symbol().is_none_or(|it| it.variable().uses.len() != 1)
        });
        self.go(trail, call);
    }

    /// `template.render(schema=...)`.
    fn rendered(&mut self, trail: &Trail<'p>, call: Expr<'p>, variable: &str) -> bool {
        let is_render = call.last_name().starts_with("render") && trail.carried != Carried::Type;
        if is_render {
            let sorting = sorters::of_template(call, variable).filter(|_| !trail.is_text());
            self.formatted(trail.clone().sorted_by(sorting), call);
        }
        is_render
    }

    /// A row is saved with the value in a `jsonb` column; it comes back wherever that is read.
    fn stored(&mut self, trail: &Trail<'p>, call: Expr<'p>, column: &'p str) -> bool {
        let table = call.callee().filter(|_| trail.carried == Carried::Schema).map(Expr::value);
        let Some(sorting) = table.and_then(|table| sorters::of_column(table, column)) else {
            return false;
        };
        let trail = Trail { callers: Vec::new(), ..trail.clone().sorted_by(Some(sorting)) };
        for file in call.doc.files_with(&[column, call.last_name()]) {
            call.doc
                .project
                .doc(file)
                .referring_to(column)
                .for_each(|read| self.go(trail.clone(), read));
        }
        true
    }

    /// Go's `json.Unmarshal(data, &target)` gives its result to an argument.
    fn unmarshalled(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        let target =
            call.argument(1).filter(|target| *target != trail.at).and_then(Expr::definition);
        let Some(target) = target else { return };
        let first = target.doc.module().writes_of(target.var).next();
        let declared = first.map_or("", |write| target.doc.written(&write.span));
        let maps =
            ["map[", " any", "interface{}", "Definition", "FunctionParameters", "genai.Schema"];
        let is_map =
            maps.iter().any(|map| declared.contains(map)) && !declared.contains("RawMessage");
        let help = "pass the schema on as a `json.RawMessage`";
        let sorting =
            Sorting::new(call, "decoding into a Go map", Effect::Sorts(SortOrder::Name), help);
        let trail = trail.sorted_by(is_map.then_some(sorting)).carrying(Carried::Schema);
        for user in target.uses().filter(|user| user.span().start > call.span().end) {
            self.go(trail.clone(), user);
        }
    }
}
