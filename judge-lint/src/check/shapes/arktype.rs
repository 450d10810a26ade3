//! ArkType, which spells each field's type in a string: `type({ score: "1 <= number <= 5" })`.

use judge_order::Kind;

use super::{Reader, Type};
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

pub fn makes_object(call: Expr) -> bool {
    let is_given_map = call.argument(0).is_some_and(|it| matches!(it.kind(), ExprKind::Map(..)));
    call.last_name() == "type" && call.receiver().is_none() && is_given_map
}

impl<'p> Reader<'p> {
    pub(super) fn ark_type(&self, definition: Expr<'p>) -> Type<'p> {
        match definition.kind() {
            ExprKind::Text(text) => spelled(text),
            ExprKind::Map(..) => {
                let fields = definition.members().into_iter().filter_map(|member| {
                    let (key, mut read) = (member.name?, self.ark_type(member.value));
                    read.optional |= key.ends_with('?');
                    Some(read.field(key.trim_end_matches('?'), member.origin))
                });
                // `"+"` and `"..."` are settings and spreads.
                Type::object(fields.filter(|it| it.name.contains(char::is_alphabetic)).collect())
            }
            // `[type, "@", "description"]`
            ExprKind::List(parts) if let [ty, rest @ ..] = &parts[..] => {
                let texts: Vec<_> =
                    rest.iter().filter_map(|&it| definition.at(it).text()).collect();
                let description = if let ["@", text] = texts[..] { text } else { "" };
                Type { description, ..self.ark_type(definition.at(*ty)) }
            }
            _ => self.read(definition),
        }
    }
}

pub(super) fn spelled<'p>(definition: &str) -> Type<'p> {
    let kind = match definition {
        _ if definition.starts_with(['\'', '"']) && definition.contains('|') => Kind::Enum,
        _ if definition.starts_with("string") => Kind::Text,
        _ if definition.starts_with("boolean") => Kind::Boolean,
        _ if definition.contains("number") => Kind::Number,
        _ => Kind::Unknown,
    };
    Type { optional: definition.ends_with('?') || definition.contains("null"), ..Type::of(kind) }
}
