//! BAML: classes, enums, and the functions that have a model return them.

use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::check::syntax::{Builder, Class, ClassField, ExprId, ExprKind, Span};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    regex(r##"(?m)^[ \t]*(class|enum)\s+(\w+)\s*\{((?:#"(?s:.*?)"#|"[^"\n]*"|//.*|[^}])*)\}"##)
});
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r##"//.*|@@.*|(\w+)[ \t]+((?:"[^"\n]*"|[^@/\r\n])*[^@/\s])((?:\s*@\w+(?:\((?:#"(?s:.*?)"#|"[^"\n]*"|[^)])*\))?)*)"##,
    )
});
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^[ \t]*function\s+\w+\s*\([^)]*\)\s*->([^{]+)\{"));
static PROMPT: LazyLock<Regex> = LazyLock::new(|| regex(r##"(?s)\bprompt\s+#"(.*?)"#"##));
static ALIAS: LazyLock<Regex> = LazyLock::new(|| regex(r#"@alias\("([^"]*)"\)"#));
static TYPE_PART: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"]*"|map<[^,]*,|\w+|\?"#));

pub fn lower(builder: &mut Builder, source: &str) {
    for block in BLOCK.captures_iter(source) {
        let (Some(name), Some(body)) = (block.get(2), block.get(3)) else { continue };
        let is_enum = &block[1] == "enum";
        let outer = builder.enter_class(name.as_str(), true);
        let fields = if is_enum { Vec::new() } else { fields(builder, body) };
        let class = Class {
            name: name.as_str().into(),
            name_span: name.range(),
            fields,
            is_enum,
            ..Class::default()
        };
        builder.leave_class(outer, class, block.get_match().range());
    }
    for returned in FUNCTION.captures_iter(source).filter_map(|function| function.get(1)) {
        let ty = ty(builder, returned.as_str(), returned.range());
        let callee = builder.name("baml_function", returned.range());
        let args = vec![builder.positional(ty)];
        builder.call(callee, args, returned.range());
    }
    for prompt in PROMPT.captures_iter(source).filter_map(|prompt| prompt.get(1)) {
        let text = builder.string(prompt.as_str(), prompt.range());
        builder.bind_item("prompt", text, prompt.range());
    }
}

fn fields(builder: &mut Builder, body: Match) -> Vec<ClassField> {
    let placed = |part: Match| body.start() + part.start()..body.start() + part.end();
    let mut fields = Vec::new();
    for field in FIELD.captures_iter(body.as_str()) {
        let (Some(name), Some(written)) = (field.get(1), field.get(2)) else { continue };
        let alias = ALIAS.captures(&field[3]).and_then(|alias| alias.get(1));
        fields.push(ClassField {
            name: alias.unwrap_or(name).as_str().into(),
            key: placed(name),
            span: placed(field.get_match()),
            ty: Some(ty(builder, written.as_str(), placed(written))),
            ..ClassField::default()
        });
    }
    fields
}

fn ty(builder: &mut Builder, written: &str, at: Span) -> ExprId {
    let mut options = Vec::new();
    for part in TYPE_PART.find_iter(written) {
        let at = at.start + part.start()..at.start + part.end();
        options.push(match part.as_str() {
            "?" | "null" => builder.push(ExprKind::Null, at),
            literal if literal.starts_with('"') => builder.string(literal.trim_matches('"'), at),
            key if key.starts_with("map<") => continue,
            name => builder.name(name, at),
        });
    }
    builder.push(ExprKind::Either(options), at)
}
