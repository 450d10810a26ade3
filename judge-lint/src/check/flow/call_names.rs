//! What the name of a call says that it does, where its body is out of sight.

use crate::check::languages::Language;
use crate::check::project::Expr;

/// Words in the name of a call that hashes or signs its argument, or takes it as a key.
#[rustfmt::skip]
pub(super) const NEED_STABLE_TEXT: &[&str] = &[
    "hash", "sha", "md", "blake", "crc", "digest", "hexdigest", "hmac", "sign", "signature",
    "checksum", "fingerprint", "etag", "cache", "key", "get", "set", "setdefault", "has", "update",
];

/// Words in the name of a call whose result no longer holds its argument.
const DEAD_ENDS: &[&str] = &[
    "hash", "sha", "md", "blake", "digest", "hexdigest", "hmac", "sign", "sum", "checksum",
    "fingerprint", "log", "debug", "info", "warn", "warning", "error", "exception", "trace",
    "print", "println", "printf", "eprintln", "echo", "assert", "expect", "len", "isinstance",
    "issubclass", "cache",
];

/// Words in the name of a call that uses a type to read data, and gives back the data.
const READERS: &[&str] = &[
    "parse", "validate", "validator", "compile", "cast", "load", "loads", "unmarshal",
    "deserialize", "decode", "read", "convert", "construct", "from",
];

pub(super) const PRINTERS: &[&str] = &[
    "dumps", "dump", "stringify", "pformat", "marshal", "serialize", "encode", "str", "pretty",
    "vec",
];

/// Methods of a type that give back the same fields.
pub(super) const MODIFIERS: &[&str] = &[
    "describe", "meta", "optional", "nullable", "nullish", "default", "array", "strict", "strip",
    "passthrough", "loose", "catchall", "required", "refine", "superRefine", "check", "transform",
    "readonly", "brand", "openapi", "min", "max", "length", "nonempty", "build",
    "with_instructions",
];

/// Words in the name of a call that keeps the text it is given.
pub(super) const TEXT_KEEPERS: &[&str] = &[
    "encode", "decode", "strip", "trim", "dedent", "indent", "cleandoc", "format", "formatted",
    "sprintf", "join", "replace", "render", "substitute", "template", "str", "string", "bytes",
    "reader", "buffer", "from", "loads", "parse", "partial", "build", "append", "concat", "text",
];

pub(super) fn has_word(call: Expr, words: &[&str]) -> bool {
    judge_order::words(call.last_name()).iter().any(|word| words.contains(&word.as_str()))
}

pub fn is_dead_end(call: Expr) -> bool {
    has_word(call, DEAD_ENDS)
        && !matches!(call.last_name(), "expect" if call.doc.file.language == Language::Rust)
}

pub fn reads_data(call: Expr) -> bool {
    has_word(call, READERS) && !makes_schema(call)
}

pub(super) fn makes_schema(call: Expr) -> bool {
    has_word(call, &["schema", "reflect", "instructions"])
        || matches!(call.last_name(), "FromType" | "Generate" | "For" | "Build")
            && call.receiver().is_some_and(|maker| has_word(maker, &["schema", "jsonschema"]))
}
