//! The uses of a class: its heirs, the variables of its type, and the calls that build it.

use super::calls::{is_constructor, is_list_spread};
use super::names::{self, Does, does, lists};
use super::{Holds, TAKES_IN_ORDER, Trail, Uses, Wrap, place};
use crate::check::fix::search;
use crate::check::flow::sinks::is_request;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::resolve;
use crate::check::syntax::{CONSTRUCTOR, ExprKind, Inheritance, Key};

const BY_POSITION: &str = "gives its fields by position";

impl<'p> Uses<'_, 'p> {
    /// The methods of a class's bases run on it too, as `self` and `cls`.
    pub(super) fn met_class(&mut self, trail: &Trail<'p>) {
        self.classes.push(trail.at);
        for base in trail.at.lineage().into_iter().skip(1) {
            let uses = base.symbol().into_iter().flat_map(resolve::Symbol::uses);
            uses.filter(|user| user.span().is_empty()).for_each(|own| self.go(trail.clone(), own));
        }
    }

    /// The value stands in the declaration of another class, as a base or in a field's type.
    pub(super) fn in_class(&mut self, trail: Trail<'p>, outer: Expr<'p>) {
        let (Some(class), Holds::Class(_)) = (outer.class(), trail.holds) else { return };
        let Some(field) = class.fields.iter().find(|field| field.ty == Some(trail.at.id)) else {
            if class.is_positional && outer.doc.file.language == Language::CSharp {
                self.risk(outer, "inherits its constructor's parameters by position");
            }
            return self.go(trail.holding(Holds::Class(outer)), outer);
        };
        let trail = Trail { holds: Holds::Record, ..trail };
        self.go_to_members(&trail, outer.doc, outer.doc.written(&field.key), |_| true);
    }

    /// A class or a Zod object whose value goes nowhere may be the declared type of a variable.
    pub(super) fn annotated(&mut self, trail: Trail<'p>) {
        let (ty, module) = (trail.at, trail.at.module());
        if matches!(trail.holds, Holds::Class(_) | Holds::Question) {
            let trail = Trail { holds: Holds::Record, ..trail };
            let uses = module.typed_by(ty.id).flat_map(|var| &module.var(var).uses);
            uses.for_each(|&user| self.go(trail.clone(), ty.at(user)));
        }
    }

    /// Goes on at each `owner.name` of a file whose owner `is_ours`.
    pub(super) fn go_to_members(
        &mut self,
        trail: &Trail<'p>,
        doc: Doc<'p>,
        name: &str,
        is_ours: impl Fn(Expr<'p>) -> bool,
    ) {
        let members = doc.referring_to(name);
        members
            .filter(|it| it.receiver().is_some_and(&is_ours))
            .for_each(|it| self.go(trail.clone(), it));
    }

    /// `type(grade)` or `grade.__class__`.
    pub(super) fn class_of(&mut self, trail: Trail<'p>, at: Expr<'p>) {
        if let Some(&class) = self.classes.first() {
            self.go(trail.holding(Holds::Class(class)), at);
        }
    }

    pub(super) fn built(&mut self, trail: Trail<'p>, class: Expr<'p>, call: Expr<'p>) {
        let count = call.entries().iter().fold(0_usize, |count, entry| match entry.key {
            Key::None => count.saturating_add(1),
            _ if is_list_spread(call, entry) => usize::MAX,
            _ => count,
        });
        let language = call.doc.file.language;
        // Go's `Grade(row)` converts the whole.
        let moves = |first: usize| count > first || count > 0 && language == Language::Go;
        if self.first_moved(class).is_some_and(moves) && !has_own_order(class, count) {
            let fields = class.fields();
            let mut kinds =
                fields.iter().filter(|field| self.is_moved(&field.name)).map(|field| field.kind);
            let first = kinds.next();
            if language.is_compiled() && kinds.any(|kind| Some(kind) != first) {
                self.objections
                    .refuse(format!("{} {BY_POSITION}, and would no longer compile", place(call)));
            }
            self.risk(call, BY_POSITION);
        }
        self.go(trail.holding(Holds::Record), call);
    }

    /// The value is an argument in `Holder(..)`, where that is a class without a written constructor.
    pub(super) fn given_to_class(&mut self, trail: &Trail<'p>, call: Expr<'p>) -> bool {
        let callee = call.callee().filter(|_| is_constructor(call));
        let Some(holder) = callee.map(|it| search::value(it.without_type_arguments())) else {
            return false;
        };
        let (Some(class), Some(entry)) = (holder.class(), call.module().entry_of(trail.at.id))
        else {
            return false;
        };
        // A class that extends a library's has a constructor that is out of sight.
        if class.fields.is_empty() && !call.doc.file.language.is_compiled() {
            return false;
        }
        let is_ours =
            matches!(trail.holds, Holds::Record | Holds::Class(_)) && trail.wraps.is_empty();
        let is_alone = matches!((&entry.key, call.entries()), (Key::None, [_]));
        let is_twin =
            |ours: &Expr| ours.class().is_some_and(|it| it.fields.len() == class.fields.len());
        if is_ours
            && is_alone
            && call.doc.file.language == Language::Go
            && self.classes.iter().any(is_twin)
        {
            self.objections.refuse(format!(
                "{} converts it to a struct with the same order, and would no longer compile",
                place(call)
            ));
        }
        let index = call.entries().element_offset(entry);
        let by_place =
            index.and_then(|index| class.fields.get(index)).map(|it| holder.doc.written(&it.key));
        self.note_request(trail, call);
        let key = match entry.key {
            Key::Spread => None,
            _ => entry.name().or(by_place),
        };
        let Some(key) = key else {
            self.go(trail.clone(), call);
            return true;
        };
        let inside = Trail { frames: Vec::new(), ..trail.clone() };
        self.go_to_members(&inside, holder.doc, key, |owner| is_own_instance(owner, &class.name));
        match !trail.is_answer() && search::reads_own(holder.doc, key) {
            true => {
                let reads = holder.member_uses(key, resolve::EVERY_USE);
                reads.into_iter().for_each(|read| self.go(inside.clone(), read));
            }
            false => self.go(trail.clone().wrapped(Wrap::Key(key)), call),
        }
        true
    }

    /// The class itself goes to code that is out of sight, which may do whatever its type allows.
    pub(super) fn handed_over(&mut self, class: Expr<'p>, given: Expr<'p>, call: Expr<'p>) {
        let name = call.last_name();
        if self.first_moved(class).is_none() || call.doc.file.language.is_compiled() {
            return;
        }
        let is_by_name = self.is_sink(call)
            || is_request(call)
            || does(call) == Does::Decodes
            || lists(names::TAKE_TYPES, name)
            || given.key().is_some_and(|key| {
                ["_model", "_type", "_schema"].iter().any(|it| key.ends_with(it))
            })
            || given.parent().and_then(Expr::call) == Some(call);
        if lists(names::FIELD_LISTS, name) {
            self.risk(call, TAKES_IN_ORDER);
        } else if !is_by_name && is_positional(class) {
            self.risk(
                call,
                &format!("hands the class to `{name}`, which may build it by position"),
            );
        }
    }

    /// C# builds and takes apart a record without naming it: `new(5, "")`, `is (> 3, _)`.
    pub(super) fn check_unnamed_records(&mut self) {
        let is_record =
            |at: &&Expr| at.doc.file.language == Language::CSharp && is_positional(**at);
        let moving =
            self.classes.iter().filter(is_record).filter(|at| self.first_moved(**at).is_some());
        let sizes: Vec<_> = moving.filter_map(|at| Some(at.class()?.fields.len())).collect();
        let may_be_ours = |at: &Expr| match at.kind() {
            ExprKind::Unpack(_, size) => sizes.contains(size),
            ExprKind::Call(_, given) if at.last_name() == "New" => {
                given.iter().filter(|entry| matches!(entry.key, Key::None)).count() > 1
            }
            _ => false,
        };
        let docs = self.docs.iter().filter(|_| !sizes.is_empty());
        let found = docs.filter_map(|doc| doc.exprs().find(may_be_ours));
        if let Some(at) = found.min_by_key(|at| &at.doc.file.path) {
            self.risk(at, "may build or deconstruct the record by position");
        }
    }

    fn is_moved(&self, name: &str) -> bool {
        self.moved.iter().any(|moved| same_name(moved, name))
    }

    /// How many fields lead the class before the first that moves.
    fn first_moved(&self, class: Expr) -> Option<usize> {
        class.fields().iter().position(|field| self.is_moved(&field.name))
    }
}

fn is_positional(class: Expr) -> bool {
    class.lineage().iter().any(|at| at.class().is_some_and(|class| class.is_positional))
}

/// Whether `count` arguments go to a written constructor, or are a TypedDict's whole dict.
fn has_own_order(class: Expr, count: usize) -> bool {
    if class.doc.file.language == Language::Python {
        let is_typed_dict =
            class.class().is_some_and(|it| it.inheritance == Inheritance::BasesInOrder);
        return is_typed_dict || !is_positional(class) && class.class_member("__init__").is_some();
    }
    let written = class.class_member(CONSTRUCTOR).filter(|_| !is_positional(class));
    let mut writes = written
        .into_iter()
        .flat_map(|it| it.doc.module().writes_of(it.var).map(move |write| it.doc.at(write.value)));
    writes.any(|body| body.function().is_some_and(|body| body.params.len() == count))
}

/// Whether a name is the `self` of a method of this class.
fn is_own_instance(owner: Expr, class: &str) -> bool {
    let value = owner.value();
    matches!(owner.kind(), ExprKind::Name { scope, .. } if owner.module().class_around(*scope).is_some_and(|(name, _)| name == class))
        && (value.last_name() == class || value.class().is_some())
}
