//! The sorting that a library does to whatever it is given, by its [`Order`].

use judge_order::SortOrder;

use super::{Effect, Sorting, Undo, serde_value};
use crate::check::flow::libraries::{Library, Order};
use crate::check::project::Expr;

pub(super) const LIST_THEM: &str = "list the fields in `propertyOrdering`, the reasoning first";

const REQUIRE_AND_RENAME: &str = "the sorting cannot be turned off: make the reasoning required, name it \
                                  so that it sorts first, and allow `order-by-accident`";

const USE_GENAI: &str = "it keeps the fields in a hash map: use `GoogleGenAiChatModel`, from \
                         langchain4j-google-genai, which sends their order";

/// `at` is where the library takes the schema.
pub fn of_library<'p>(library: &Library, at: Expr<'p>) -> Option<Sorting<'p>> {
    let by_name = Effect::Sorts(SortOrder::Name);
    let (effect, help, undo) = match library.order {
        Order::AsReflected if sends_schemas_to_gemini(at) => {
            let what = "LangChain4j's Google AI Gemini module";
            return Some(Sorting::new(at, what, Effect::Shuffles, USE_GENAI));
        }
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

/// Until the model is told that it takes a schema, LangChain4j spells the fields out in the prompt.
fn sends_schemas_to_gemini(at: Expr) -> bool {
    let turns_on = ["RESPONSE_FORMAT_JSON_SCHEMA", "responseFormat"];
    at.doc.names(&["GoogleAiGeminiChatModel"]) && at.doc.names(&turns_on)
}
