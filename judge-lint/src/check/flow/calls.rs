//! What a call does with the value that is being followed.

use super::call_names::{
    MODIFIERS, NEED_STABLE_TEXT, PRINTERS, TEXT_KEEPERS, has_word, is_dead_end, makes_schema,
    reads_data,
};
use super::{CALL, Carried, Follower, Sink, Trail, sinks, sorters};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

pub(super) const MAX_CALL_DEPTH: usize = 4;

impl<'p> Follower<'p> {
    /// The value is what gets called: a function that returns it, or the class itself.
    pub(super) fn called(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        if trail.keys.pop_if(|key| *key == CALL).is_some() {
            trail.carried = if trail.carried == Carried::Type && makes_schema(call) {
                Carried::Schema
            } else {
                trail.carried
            };
            self.go(trail.sorted_by(sorters::of_call(call)), call);
        }
    }

    /// A method is called on the value, or on something that holds it.
    pub(super) fn method(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        let name = call.last_name();
        if name == "get" {
            let key = call.argument(0).and_then(Expr::text);
            if trail.keys.pop_if(|held| key.is_none_or(|key| key == *held)).is_some() {
                self.go(trail, call);
            }
        } else if trail.carried == Carried::Type && makes_schema(call) {
            let carried = if name.ends_with("_json") || name.contains("instructions") {
                Carried::Printed
            } else {
                Carried::Schema
            };
            self.go(Trail { carried, keys: Vec::new(), ..trail }, call);
        } else if trail.carried == Carried::Type {
            self.flow.validates |= reads_data(call);
            if MODIFIERS.contains(&name) {
                self.go(trail, call);
            }
        } else if !is_dead_end(call)
            && !sinks::is_request(call)
            && (!trail.is_text() || has_word(call, TEXT_KEEPERS))
        {
            self.go(trail, call);
        }
    }

    pub(super) fn argument(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        let (here, name) = (trail.at, call.last_name());
        let keyword = here.key();
        if name == "ChainOfThought" {
            return self.flow.gets_reasoning = true;
        }
        if trail.carried != Carried::Prose
            && (keyword.is_none() || name == "jsonify")
            && let Some(sorting) = sorters::of_call(call)
        {
            return self.sorted(trail, sorting, call);
        }
        self.flow.needs_sorting |= trail.sorting.is_some()
            && trail.is_text()
            && trail.keys.is_empty()
            && (has_word(call, NEED_STABLE_TEXT)
                || call.receiver().is_some_and(|owner| has_word(owner, NEED_STABLE_TEXT)));
        if is_dead_end(call) {
            return;
        }
        if trail.carried == Carried::Type && sinks::is_route(call) && keyword.is_some() {
            return;
        }
        if let Some(keyword) = keyword
            && (self.rendered(&trail, call, keyword) || self.stored(&trail, call, keyword))
        {
            return;
        }
        if let (None, Some(variable)) = (keyword, trail.keys.last())
            && self.rendered(&trail, call, variable)
        {
            return;
        }
        let reached = self.flow.reaches.len();
        let mut wrapped = self.under_key(trail.clone(), call);
        if keyword.is_none() {
            let may_be_schema = match trail.carried {
                Carried::Prose => false,
                Carried::Printed => !sinks::is_request(call),
                _ => true,
            };
            if may_be_schema && let Some(sink) = sinks::called(call) {
                self.reach(&trail, sink, name, call, here.span());
                wrapped.is_request = true;
            }
            if trail.is_text() && sinks::takes_prompt(None, call) {
                self.reach(&trail, Sink::Prompt, name, call, here.span());
            } else if trail.is_request
                && (trail.keys.is_empty() || !trail.is_text())
                && sinks::takes_body(None, call)
            {
                self.reach(&trail, Sink::Format, name, call, here.span());
                self.enter(&trail, call);
                return;
            }
        }
        let is_sent = self.flow.reaches.len() > reached;
        if is_sent && sinks::is_request(call) || self.enter(&trail, call) {
            return;
        }
        self.through(wrapped, call, is_sent);
    }

    /// Goes on with the result of a call whose body is out of sight, if that may hold the value.
    fn through(&mut self, mut trail: Trail<'p>, call: Expr<'p>, is_sent: bool) {
        let is_constructor = call.last_name().starts_with(char::is_uppercase);
        match trail.carried {
            _ if sinks::is_request(call) && call.last_name() != "parse" => return,
            Carried::Type if makes_schema(call) => {
                trail = Trail {
                    carried: Carried::Schema,
                    ..trail.sorted_by(sorters::of_schema_maker(call, self.start))
                };
            }
            Carried::Type if reads_data(call) && !is_sent => return self.flow.validates = true,
            Carried::Type => {}
            _ if has_word(call, &["validate", "validator", "compile"]) => {
                return self.flow.validates = true;
            }
            _ if has_word(
                call,
                &["format", "formatted", "sprintf", "replace", "substitute", "join"],
            ) && !is_sent =>
            {
                return self.formatted(trail, call);
            }
            _ if trail.is_text() && !is_constructor && !has_word(call, TEXT_KEEPERS) => return,
            Carried::Printed if has_word(call, &["loads", "parse"]) => {
                trail.carried = Carried::Schema
            }
            _ if has_word(call, PRINTERS) => trail = trail.printed(),
            Carried::Example => return,
            _ => {}
        }
        if call.last_name() == "Unmarshal" {
            return self.unmarshalled(trail, call);
        }
        self.go(trail, call);
    }

    fn formatted(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        let trail = trail.printed();
        let carried =
            if trail.carried == Carried::PrintedExample { Carried::Prose } else { trail.carried };
        self.go(Trail { carried, ..trail }, call);
    }

    fn sorted(&mut self, trail: Trail<'p>, sorting: sorters::Sorting<'p>, call: Expr<'p>) {
        let trail = if call.last_name() == "jsonify" { self.under_key(trail, call) } else { trail };
        let mut trail = trail.sorted_by(Some(sorting));
        match call.last_name() {
            "jsonify" if trail.is_request => {
                return self.reach(&trail, Sink::Format, "a route's reply", call, call.span());
            }
            "to_value" | "from_str" | "from_slice" | "to_builtins" | "GenerateSchemaForType" => {
                trail.carried = Carried::Schema
            }
            _ => trail = trail.printed(),
        }
        // A helper that sorts for several callers may owe the order to one of the others.
        self.flow.needs_sorting |= trail.callers.last().is_some_and(|caller| {
            let ExprKind::Call(callee, _) = caller.kind() else { return false };
            let uses = caller
                .at(*callee)
                .definition()
                .map(|symbol| symbol.doc.module().var(symbol.var).uses.len());
            caller.doc != call.doc || uses != Some(1)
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
        let (ExprKind::Call(table, _), Carried::Schema, Language::Python) =
            (call.kind(), trail.carried, call.doc.file.language)
        else {
            return false;
        };
        // Looking a name up may parse a file, and only a class has columns.
        if !call.last_name().starts_with(char::is_uppercase) {
            return false;
        }
        let table = call.at(*table).value();
        let Some(sorting) = sorters::of_column(table, column) else { return false };
        let trail = Trail { callers: Vec::new(), ..trail.clone().sorted_by(Some(sorting)) };
        for doc in table.doc.users(call.last_name(), column) {
            doc.module()
                .references(column)
                .iter()
                .for_each(|&read| self.go(trail.clone(), doc.at(read)));
        }
        true
    }

    /// Go's `json.Unmarshal(data, &target)` gives its result to an argument.
    fn unmarshalled(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        let Some(target) =
            call.argument(1).filter(|target| *target != trail.at).and_then(Expr::definition)
        else {
            return;
        };
        let module = target.doc.module();
        let declared =
            module.writes_of(target.var).next().map_or("", |write| target.doc.written(&write.span));
        let maps =
            ["map[", " any", "interface{}", "Definition", "FunctionParameters", "genai.Schema"];
        let is_map = maps.iter().any(|map| declared.contains(map));
        let help = "pass the schema on as a `json.RawMessage`";
        let sorting = sorters::Sorting::new(
            call,
            "decoding into a Go map",
            sorters::Effect::Sorts(judge_order::SortOrder::Name),
            help,
        );
        let trail =
            Trail { carried: Carried::Schema, ..trail.sorted_by(is_map.then_some(sorting)) };
        for user in module.var(target.var).uses.iter().map(|&user| target.doc.at(user)) {
            if user.span().start > call.span().end {
                self.go(trail.clone(), user);
            }
        }
    }

    /// Goes on at the parameter, if the project defines the function.
    fn enter(&mut self, trail: &Trail<'p>, call: Expr<'p>) -> bool {
        // Whether a prompt is sent only tips a close call, which is not worth parsing a file.
        if trail.carried == Carried::Prose {
            return false;
        } else if call.doc.file.language.is_compiled() {
            return self.enter_bodies(trail, call);
        }
        let ExprKind::Call(callee, arguments) = call.kind() else { return false };
        let callee = call.at(*callee).without_type_arguments().value();
        let constructor = || {
            let symbol =
                ["__init__", "constructor"].iter().find_map(|name| callee.class_member(name, 4))?;
            Some(symbol.doc.at(symbol.doc.module().writes_of(symbol.var).next()?.value))
        };
        let function = constructor().unwrap_or(callee);
        let (ExprKind::Function(body), module) = (function.kind(), function.module()) else {
            return false;
        };
        let param = match trail.at.key() {
            Some(keyword) => body.params.iter().find(|&&param| &*module.var(param).name == keyword),
            None => arguments
                .iter()
                .position(|entry| entry.value == trail.at.id)
                .and_then(|index| body.params.get(index)),
        };
        let Some(&param) = param.filter(|_| trail.callers.len() < MAX_CALL_DEPTH) else {
            return false;
        };
        let mut trail = trail.clone();
        trail.callers.push(call);
        if let Some(sink) = sinks::assigned(&module.var(param).name, function)
            .filter(|&sink| sink == Sink::Format && trail.at.key().is_none())
        {
            self.reach(&trail, sink, &module.var(param).name, call, trail.at.span());
        }
        module.var(param).uses.iter().for_each(|&user| self.go(trail.clone(), function.at(user)));
        true
    }
}
