//! The sorting that a library does to whatever it is given, by its [`Order`].

use judge_order::SortOrder;

use super::{Effect, Sorting, Undo, serde_value};
use crate::check::flow::libraries::{Library, Order};
use crate::check::project::Expr;

pub(super) const LIST_THEM: &str = "list the fields in `propertyOrdering`, the reasoning first";

const REQUIRE_AND_RENAME: &str = "the sorting cannot be turned off: make the reasoning required, name it \
                                  so that it sorts first, and allow `order-by-accident`";

/// `at` is where the library takes the schema.
pub fn of_library<'p>(library: &Library, at: Expr<'p>) -> Option<Sorting<'p>> {
    let by_name = Effect::Sorts(SortOrder::Name);
    let (effect, help, undo) = match library.order {
        Order::AsDeclared
        | Order::AsReflected
        | Order::AsSchemars
        | Order::VerdictFirstUnless(_) => return None,
        Order::ByFeature => return serde_value(at, library.name),
        Order::ByName(help) => (by_name, help, Undo::No),
        Order::ByNameUnlessListed => (by_name, LIST_THEM, Undo::PropertyOrdering),
        Order::ByNameUnlessAnnotated => (
            Effect::SortsUnranked,
            "list the fields in a `@JsonPropertyOrder` on the class, the reasoning first",
            Undo::JsonPropertyOrder,
        ),
        Order::RequiredByName => (Effect::SortsRequiredFirst, REQUIRE_AND_RENAME, Undo::No),
    };
    Some(Sorting { undo, ..Sorting::new(at, library.name, effect, help).inherent() })
}
