//! How each language spells its comments, strings and declarations.

use super::{Idioms, kotlin, php, ruby};
use crate::check::syntax::MapOrder;

pub struct Dialect {
    /// What opens each kind of comment, and what ends it.
    pub(super) comments: &'static [(&'static str, &'static str)],
    /// Whether `/* a /* b */ c */` is one comment.
    pub(super) comments_nest: bool,
    /// The first that fits is taken, so a longer opening goes first.
    pub(super) quotes: &'static [Quote],
    /// `open` comes before the heredoc's name.
    pub(super) heredoc: Option<Quote>,
    pub(super) keywords: &'static [(Keyword, &'static [&'static str])],
    pub(super) family: Family,
    /// The operator that joins two strings.
    pub(super) join: &'static str,
    /// Members and methods that give back the text or type that they are called on.
    pub(super) passes_on: &'static [&'static str],
    /// What `["key": value]` or `["key" => value]` does to its keys.
    pub(super) map_order: MapOrder,
    pub(super) idioms: Idioms,
}

/// The habits that a table of spellings does not cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// Kotlin and Swift: `name: Type`, and a line end closes a statement.
    TypeAfterName,
    /// PHP and Dart: `Type name`, and a semicolon closes a statement.
    TypeBeforeName,
    /// Blocks end in `end`, and calls need no brackets.
    Ruby,
    /// Calls need no brackets, and `#` is a comment only at the start of a word.
    Shell,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Modifier,
    Function,
    Class,
    Variable,
    Import,
    Package,
}

#[derive(Clone, Copy)]
pub(super) struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    pub escapes: Escapes,
    /// What starts code inside the string. It runs to the matching bracket, or for `$` one name.
    pub holes: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    None,
    /// Only the closing quote and the backslash itself.
    Quote,
    All,
}

const fn plain(open: &'static str, close: &'static str, escapes: Escapes) -> Quote {
    Quote { open, close, escapes, holes: &[] }
}

const fn template(mark: &'static str, holes: &'static [&'static str]) -> Quote {
    Quote { open: mark, close: mark, escapes: Escapes::All, holes }
}

const TRIPLE: &str = "\"\"\"";
const DOLLARS: &[&str] = &["${", "$"];
const PHP_HOLES: &[&str] = &["{$", "${", "$"];
const SHELL_HOLES: &[&str] = &["${", "$(", "$"];
pub(super) const RUBY_TEMPLATE: Quote = template("\"", &["#{"]);

const BRACES: Dialect = Dialect {
    comments: &[("//", "\n"), ("/*", "*/")],
    comments_nest: true,
    quotes: &[],
    heredoc: None,
    keywords: &[],
    family: Family::TypeAfterName,
    join: "+",
    passes_on: &[],
    map_order: MapOrder::Kept,
    idioms: |_, _| None,
};

pub const KOTLIN: Dialect = Dialect {
    quotes: &[
        Quote { holes: &["$${"], ..plain("$$\"\"\"", TRIPLE, Escapes::None) },
        Quote { holes: DOLLARS, ..plain(TRIPLE, TRIPLE, Escapes::None) },
        template("\"", DOLLARS),
        template("'", &[]),
        // A name in backticks may hold an apostrophe.
        plain("`", "`", Escapes::None),
    ],
    keywords: &[
        (
            Keyword::Modifier,
            &[
                "public", "private", "protected", "internal", "open", "abstract", "override",
                "data", "enum", "sealed", "value", "inner", "companion", "const", "lateinit",
                "suspend", "inline", "infix", "operator", "vararg", "actual", "expect",
            ],
        ),
        (Keyword::Function, &["fun"]),
        (Keyword::Class, &["class", "object", "interface"]),
        (Keyword::Variable, &["val", "var"]),
        (Keyword::Import, &["import"]),
        (Keyword::Package, &["package"]),
    ],
    passes_on: &["class", "java", "serializer", "trim", "trimIndent"],
    idioms: kotlin::idioms,
    ..BRACES
};

pub const SWIFT: Dialect = Dialect {
    quotes: &[
        Quote { holes: &["\\#("], ..plain("#\"\"\"", "\"\"\"#", Escapes::None) },
        Quote { holes: &["\\#("], ..plain("#\"", "\"#", Escapes::None) },
        template(TRIPLE, &["\\("]),
        template("\"", &["\\("]),
    ],
    keywords: &[
        (
            Keyword::Modifier,
            &["public", "private", "fileprivate", "internal", "static", "final", "override"],
        ),
        (Keyword::Function, &["func"]),
        (Keyword::Class, &["class", "struct", "enum", "actor", "protocol"]),
        (Keyword::Variable, &["let", "var"]),
    ],
    passes_on: &["self"],
    map_order: MapOrder::Hashed,
    ..BRACES
};

pub const DART: Dialect = Dialect {
    quotes: &[
        plain("r\"\"\"", TRIPLE, Escapes::None),
        plain("r'''", "'''", Escapes::None),
        plain("r\"", "\"", Escapes::None),
        plain("r'", "'", Escapes::None),
        template(TRIPLE, DOLLARS),
        template("'''", DOLLARS),
        template("\"", DOLLARS),
        template("'", DOLLARS),
    ],
    keywords: &[
        (Keyword::Modifier, &["static", "final", "const", "var", "late", "abstract"]),
        (Keyword::Class, &["class", "mixin", "enum"]),
    ],
    family: Family::TypeBeforeName,
    passes_on: &["trim"],
    ..BRACES
};

pub const PHP: Dialect = Dialect {
    // The page between two blocks of code counts as a comment.
    comments: &[("//", "\n"), ("#", "\n"), ("/*", "*/"), ("?>", "<?")],
    comments_nest: false,
    quotes: &[template("\"", PHP_HOLES), plain("'", "'", Escapes::Quote)],
    heredoc: Some(template("<<<", PHP_HOLES)),
    keywords: &[
        (
            Keyword::Modifier,
            &["public", "private", "protected", "static", "final", "abstract", "readonly", "const"],
        ),
        (Keyword::Function, &["function"]),
        (Keyword::Class, &["class", "trait", "interface", "enum"]),
    ],
    family: Family::TypeBeforeName,
    join: ".",
    passes_on: &["class"],
    idioms: php::idioms,
    ..BRACES
};

pub const RUBY: Dialect = Dialect {
    comments: &[("#", "\n"), ("=begin", "\n=end")],
    quotes: &[RUBY_TEMPLATE, template("`", &["#{"]), plain("'", "'", Escapes::Quote)],
    heredoc: Some(Quote { open: "<<", ..RUBY_TEMPLATE }),
    keywords: &[(Keyword::Modifier, &["private", "protected", "public"])],
    family: Family::Ruby,
    passes_on: &["freeze", "dup", "strip", "chomp", "squish", "strip_heredoc", "as_json"],
    idioms: ruby::idioms,
    ..BRACES
};

pub const SHELL: Dialect = Dialect {
    comments: &[("#", "\n")],
    quotes: &[
        template("\"", SHELL_HOLES),
        plain("$'", "'", Escapes::All),
        plain("'", "'", Escapes::None),
    ],
    heredoc: Some(template("<<", SHELL_HOLES)),
    keywords: &[(
        Keyword::Modifier,
        &["local", "export", "readonly", "declare", "function", "if", "then", "else", "do"],
    )],
    family: Family::Shell,
    // `cat <<EOF` and `echo "..."` are their text.
    idioms: |_, call| {
        call.args.last().map(|text| text.value).filter(|_| matches!(call.name, "cat" | "echo"))
    },
    ..BRACES
};

impl Dialect {
    pub(super) fn keyword(&self, word: &str) -> Option<Keyword> {
        self.keywords.iter().find(|(_, words)| words.contains(&word)).map(|row| row.0)
    }
}
