//! Reads what a model wrote: where its object is, in what order, and what is blank or quoted.
//!
//! `parse` in judge-derive, `judge-lint audit` and `judge-lint run` all get their answers here.
//!
//! ```
//! use judge_order::{Shape, Vocabulary, reply};
//!
//! let raw = r#"<think>Hm.</think> Here it is: {"claims": [{"score": 2, "reason": "Thin."}]}"#;
//! let words = Vocabulary::default();
//! let found = reply::find(raw, &words, reply::salvage).unwrap();
//! let written = reply::written(&found.value).unwrap();
//! let fields = reply::complete(&written, &[]).unwrap();
//! let shape = Shape::new(&fields, &words);
//! let cold = shape.cold_as_written().next().unwrap();
//! assert_eq!(shape.place(cold.verdict), "claims[0].score");
//! ```

mod emitted;
mod escape;
mod find;
mod lenient;
mod order;
mod tree;
mod verbatim;

pub use emitted::{MAX_FIELDS, Presence, Written, complete, departs, fingerprint, written};
pub use escape::{escape, unescape};
pub use find::{Found, find, holds_keys, names_a_role, opens_with_thinking};
pub use lenient::{Fault, Json, MAX_DEPTH, Salvaged, salvage};
pub use tree::{Tree, View, is_blank};
pub use verbatim::{is_verbatim, quotes_nothing};
