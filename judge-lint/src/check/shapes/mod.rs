//! Works out the fields of a declaration, in the order that its library would send them.

mod arktype;
mod builders;
mod literal;
mod types;

use std::cell::{Cell, RefCell};

use judge_order::{Field, Kind};

pub use builders::description;
pub use literal::{DEFINITIONS, Member};
pub use types::as_reflected;
pub use types::built_in;

use super::project::Expr;
use super::syntax::{COMPUTED, ExprKind, Span};

/// Types that refer to each other can spell out a tree of any size.
const MAX_STEPS: usize = 40_000;
const MAX_DEPTH: usize = 24;

/// Where a field comes from.
#[derive(Clone)]
pub struct Origin<'p> {
    pub key: Span,
    /// The field as a whole, which a fix moves. For a prompt, it counts in the spelled text.
    pub member: Span,
    /// The class, map or prompt that lists it, then each declaration that takes it over.
    pub via: Vec<Expr<'p>>,
}

impl<'p> Origin<'p> {
    pub fn holder(&self) -> Expr<'p> {
        self.via[0]
    }
}

pub type Fields<'p> = Vec<Field<Origin<'p>>>;

/// What a type or schema expression comes to.
pub struct Type<'p> {
    kind: Kind,
    optional: bool,
    description: &'p str,
    fields: Fields<'p>,
}

#[derive(Default)]
struct Reader<'p> {
    /// The declarations being read, so that a cycle ends.
    open: RefCell<Vec<Expr<'p>>>,
    steps: Cell<usize>,
    is_cut_short: Cell<bool>,
    /// How many `$ref`s have led out of the schema.
    outer_refs: Cell<usize>,
}

impl<'p> Expr<'p> {
    /// Whether this is a class, a JSON Schema with properties, or an object made by a schema builder.
    pub fn is_declaration(self) -> bool {
        match self.kind() {
            ExprKind::Class(class) => !class.is_enum,
            ExprKind::Map(..) | ExprKind::Call(..) => {
                self.is_schema_literal() || builders::makes_object(self)
            }
            _ => false,
        }
    }

    pub fn is_schema_literal(self) -> bool {
        literal::has_properties(self)
    }

    pub fn fields(self) -> Fields<'p> {
        self.fields_within_limits().0
    }

    /// With whether those are all of them.
    pub fn fields_within_limits(self) -> (Fields<'p>, bool) {
        let reader = Reader::default();
        (reader.read(self).fields, !reader.is_cut_short.get())
    }

    /// Whether it is a class whose order an annotation sets.
    pub fn is_ranked(self) -> bool {
        self.class().is_some_and(|class| class.fields.iter().any(|field| field.rank.is_some()))
    }

    /// The members of a map or the keywords of a call, after spreads and later changes.
    pub fn members(self) -> Vec<Member<'p>> {
        literal::members(self, 0)
    }
}

impl<'p> Type<'p> {
    fn of(kind: Kind) -> Self {
        Type { kind, optional: false, description: "", fields: Vec::new() }
    }

    fn object(fields: Fields<'p>) -> Self {
        Type { fields, ..Type::of(Kind::Object) }
    }

    fn field(self, name: &str, origin: Origin<'p>) -> Field<Origin<'p>> {
        Field {
            optional: self.optional,
            description: self.description.to_owned(),
            children: self.fields,
            ..Field::with_data(name, self.kind, origin)
        }
    }
}

impl<'p> Reader<'p> {
    fn read(&self, written: Expr<'p>) -> Type<'p> {
        self.steps.set(self.steps.get() + 1);
        let is_repeated = |expr| self.open.borrow().contains(&expr);
        if self.steps.get() > MAX_STEPS || self.open.borrow().len() > MAX_DEPTH {
            self.is_cut_short.set(true);
            return Type::of(Kind::Unknown);
        }
        if let Some(kind) = types::built_in(written) {
            return Type::of(kind);
        }
        let expr = written.value();
        if is_repeated(expr) {
            return Type::of(Kind::Unknown);
        }
        self.open.borrow_mut().push(expr);
        let read = match expr.kind() {
            ExprKind::Class(class) => self.class(expr, class),
            ExprKind::Generic(base, arguments) => self.generic(expr.at(*base), arguments),
            ExprKind::Either(options) => self.union(expr, options),
            // `(int, ...)` in `create_model`.
            ExprKind::List(items) if !items.is_empty() => self.read(expr.at(items[0])),
            ExprKind::Map(..) | ExprKind::Call(..) if expr.is_schema_literal() => self.schema(expr),
            ExprKind::Map(..) => Type::object(self.shape(expr)),
            ExprKind::Call(..) => self.built(expr).unwrap_or(Type::of(Kind::Unknown)),
            ExprKind::Text(_) => Type::of(Kind::Text),
            ExprKind::Bool(_) => Type::of(Kind::Boolean),
            ExprKind::Number(_) => Type::of(Kind::Number),
            _ => Type::of(types::built_in(expr).unwrap_or(Kind::Unknown)),
        };
        self.open.borrow_mut().pop();
        read
    }

    /// The fields of a map from names to types.
    fn shape(&self, map: Expr<'p>) -> Fields<'p> {
        let mut fields = Vec::new();
        for member in map.members() {
            match member.name {
                Some(name) => {
                    merge(&mut fields, [self.read(member.value).field(name, member.origin)], None)
                }
                None => merge(&mut fields, self.spread(member), Some(map)),
            }
        }
        fields
    }

    /// What a member without a name brings: another object's fields, or one field of unknown name.
    fn spread(&self, member: Member<'p>) -> Fields<'p> {
        let is_shape = member.value.last_name() == "shape";
        let read = self.read(member.value.receiver().filter(|_| is_shape).unwrap_or(member.value));
        if member.is_spread { read.fields } else { vec![read.field(COMPUTED, member.origin)] }
    }
}

/// Adds fields to an object. One that is declared again keeps its first place.
fn merge<'p>(
    fields: &mut Fields<'p>,
    more: impl IntoIterator<Item = Field<Origin<'p>>>,
    via: Option<Expr<'p>>,
) {
    for mut field in more {
        field.data.via.extend(via);
        // Past this size, a search for each field would take longer than anyone waits.
        match fields.iter_mut().take(512).find(|earlier| earlier.name == field.name) {
            Some(earlier) => *earlier = Field { data: earlier.data.clone(), ..field },
            None => fields.push(field),
        }
    }
}
