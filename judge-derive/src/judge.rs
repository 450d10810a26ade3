//! What a judge can do.

use serde_core::de::DeserializeOwned;
use serde_json::Value;

use crate::outline::Outline;
use crate::schema::{schema_for, schema_of};
use crate::{Error, JudgeField, Provider, StreamCheck, reply};

/// A model's whole reply, known to give its reasoning before its verdict.
///
/// Get it with [`#[derive(Judge)]`](derive@crate::Judge), beside serde's `Deserialize`.
#[diagnostic::on_unimplemented(note = "add #[derive(Judge)] to `{Self}`")]
pub trait Judge: JudgeField + DeserializeOwned {
    /// The name of the schema or tool in a request: the struct's, or its `#[serde(rename)]`.
    const NAME: &'static str;

    #[doc(hidden)]
    const OUTLINE: Outline<'static>;

    /// The JSON Schema of the reply, with its properties in declared order.
    ///
    /// It is inlined and closed, and every property is required; an `Option` may be null. Doc
    /// comments are the descriptions, and nothing else is added for the model to read.
    fn schema() -> Value {
        schema_of(Self::SHAPE)
    }

    /// An object to merge into a request body, which asks `provider` for a reply of this type.
    ///
    /// | Provider | Top-level key |
    /// |---|---|
    /// | [`OpenAi`](Provider::OpenAi) | `response_format` |
    /// | [`OpenAiResponses`](Provider::OpenAiResponses) | `text` |
    /// | [`Anthropic`](Provider::Anthropic) | `output_config` |
    /// | [`Gemini`](Provider::Gemini) | `generationConfig` |
    /// | [`Ollama`](Provider::Ollama) | `format` |
    ///
    /// A range that the provider does not enforce moves into the description, and
    /// [`parse`](Judge::parse) still enforces it.
    fn request_format(provider: Provider) -> Value {
        provider.request_format(Self::NAME, &schema_for(Self::SHAPE, provider))
    }

    /// One entry for a request's `tools` list, whose arguments are a reply of this type.
    ///
    /// See [`Provider::tool`].
    fn tool(provider: Provider) -> Value {
        provider.tool(Self::NAME, &schema_for(Self::SHAPE, provider))
    }

    /// Deserialises a model's raw text, if it was written in a sound order.
    ///
    /// The object may stand in a Markdown fence, in prose or after `<think>`; of a draft and a
    /// final object, the last counts. Keys may come under an alias, and in any order that leaves no
    /// verdict cold. An enum's value may differ in letter case.
    ///
    /// # Errors
    ///
    /// A cold verdict, even under a key that the type lacks; an absent verdict, a repeated key,
    /// blank reasoning or a number out of range, in any list item; or text that is cut off, is not
    /// JSON or does not fit the type. See [`ErrorKind`](crate::ErrorKind).
    fn parse(raw: &str) -> Result<Self, Error> {
        reply::parse(raw, None)
    }

    /// Like [`parse`](Judge::parse), and each evidence string must be in `source`.
    ///
    /// White space and quotation marks around it may differ. A judge can say that there is nothing
    /// to quote with a blank, `n/a`, `none`, or what the field's doc comment gives in quotes.
    ///
    /// # Errors
    ///
    /// Those of `parse`, and [`ErrorKind::InventedQuote`](crate::ErrorKind::InventedQuote).
    fn parse_with_source(raw: &str, source: &str) -> Result<Self, Error> {
        reply::parse(raw, Some(source))
    }

    /// Starts to check a streamed reply, so that a cold one can be dropped at its first key.
    fn stream() -> StreamCheck<Self> {
        StreamCheck::new()
    }
}

/// Panics unless a raw reply gives its reasoning before its verdict.
///
/// The reply is the model's text, or a whole response body from any [`Provider`] or from Bedrock,
/// of which every choice and tool call is checked.
///
/// With a type, this is [`Judge::parse`]. Without one, roles come from the reply's own keys and
/// values, and the reply must hold a verdict with reasoning that is not blank.
///
/// ```
/// use judge_derive::{Judge, assert_reasoning_first};
///
/// #[derive(serde::Deserialize, Judge)]
/// struct Review {
///     analysis: String,
///     passed: bool,
/// }
///
/// let raw = r#"{"analysis": "It cites section 4.2.", "passed": true}"#;
/// assert_reasoning_first!(raw);
/// assert_reasoning_first!(Review, raw);
/// ```
///
/// ```should_panic
/// judge_derive::assert_reasoning_first!(r#"{"passed": true, "analysis": "It does."}"#);
/// ```
#[macro_export]
macro_rules! assert_reasoning_first {
    ($raw:expr $(,)?) => {
        $crate::__private::assert_untyped(::core::convert::AsRef::<str>::as_ref(&$raw))
    };
    ($judge:ty, $raw:expr $(,)?) => {
        $crate::__private::assert_typed::<$judge>(::core::convert::AsRef::<str>::as_ref(&$raw))
    };
}
