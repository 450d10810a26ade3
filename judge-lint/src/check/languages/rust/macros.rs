//! The macros that build schemas and prompts.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::{Lowering, name_of};
use crate::check::syntax::{Entry, ExprId, ExprKind, MapOrder, Op, Span, Text};

fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn covering(tokens: &[TokenTree]) -> Span {
    let edge = |token: Option<&TokenTree>| {
        token.map(|token| token.span().byte_range()).unwrap_or_default()
    };
    edge(tokens.first()).start..edge(tokens.last()).end
}

impl Lowering<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> ExprId {
        let callee = self.path(&call.path);
        let name = call.path.segments.last().map(|last| name_of(&last.ident)).unwrap_or_default();
        let at = self.reaching(callee, call.delimiter.span().close());
        if name == "json" {
            return self.json(&call.tokens.clone().into_iter().collect::<Vec<_>>());
        }
        if name == "schema_for" {
            let ty = call.parse_body().map(|ty| self.ty(&ty));
            let args = ty.iter().map(|&ty| self.out.positional(ty)).collect();
            return self.out.call(callee, args, at);
        }
        let args = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let args: Vec<_> = args.iter().flatten().collect();
        match (name.as_str(), &args[..]) {
            ("format" | "formatdoc" | "format_args", _) => self.format(&args, at),
            ("write" | "writeln", [buffer, rest @ ..]) => {
                let (buffer, text) = (self.expr(buffer), self.format(rest, at.clone()));
                let line_end = (name == "writeln").then(|| self.out.string("\n", at.end..at.end));
                let text =
                    self.out.concat([text].into_iter().chain(line_end).collect(), at.clone());
                self.out.assign(buffer, Op::Append, text, at.clone());
                self.out.opaque(at)
            }
            ("concat" | "indoc" | "vec", _) => {
                let parts = args.iter().map(|arg| self.expr(arg)).collect();
                if name == "vec" {
                    self.out.push(ExprKind::List(parts), at)
                } else {
                    self.out.concat(parts, at)
                }
            }
            _ => {
                let args = self.arguments(args);
                self.out.call(callee, args, at)
            }
        }
    }

    /// Splits a format string at its placeholders, and puts each argument where it is printed.
    fn format(&mut self, args: &[&Expr], at: Span) -> ExprId {
        let [Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(literal), .. }), values @ ..] = args
        else {
            return self.out.opaque(at);
        };
        let mut text = Text::default();
        text.push(&literal.value(), self.inside_quotes(literal.span().byte_range()));
        let (mut parts, mut unnamed) = (Vec::new(), values.iter());
        let mut from = 0;
        while from < text.value.len() {
            let open = placeholder(&text.value, from);
            let piece = text.value[from..open].replace("{{", "{").replace("}}", "}");
            parts.push(self.out.string(&piece, text.locate(&(from..open), self.source)));
            let Some(length) = text.value[open..].find('}') else { break };
            from = open + length + 1;
            let name = text.value[open + 1..from - 1].split(':').next().unwrap_or_default();
            let given = match name {
                "" => unnamed.next().copied(),
                _ => values.iter().enumerate().find_map(|(index, value)| named(value, index, name)),
            };
            parts.push(match given {
                Some(value) => self.expr(value),
                None => self.out.name(name, text.locate(&(open..from), self.source)),
            });
        }
        self.out.push(ExprKind::Concat(parts), at)
    }

    fn json(&mut self, tokens: &[TokenTree]) -> ExprId {
        let at = covering(tokens);
        let kind = match tokens {
            [TokenTree::Ident(null)] if null == "null" => ExprKind::Null,
            [TokenTree::Group(group)] if group.delimiter() != Delimiter::Parenthesis => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                let items =
                    inside.split(|token| is_punct(token, ',')).filter(|item| !item.is_empty());
                match group.delimiter() {
                    Delimiter::Brace => ExprKind::Map(
                        items.map(|item| self.member(item)).collect(),
                        MapOrder::SerdeValue,
                    ),
                    _ => ExprKind::List(items.map(|item| self.json(item)).collect()),
                }
            }
            _ => match syn::parse2(tokens.iter().cloned().collect::<TokenStream>()) {
                Ok(expr) => return self.expr(&expr),
                Err(_) => ExprKind::Opaque,
            },
        };
        self.out.push(kind, at)
    }

    fn member(&mut self, tokens: &[TokenTree]) -> Entry {
        let colon = tokens.iter().position(|token| is_punct(token, ':')).unwrap_or(0);
        let (key, value) = (self.json(&tokens[..colon]), self.json(&tokens[colon + 1..]));
        self.out.keyed(key, value, covering(tokens))
    }
}

/// Where the next placeholder opens, or the end of the text.
fn placeholder(text: &str, mut from: usize) -> usize {
    while let Some(found) = text[from..].find('{') {
        if !text[from + found..].starts_with("{{") {
            return from + found;
        }
        from += found + 2;
    }
    text.len()
}

fn named<'a>(value: &'a Expr, index: usize, name: &str) -> Option<&'a Expr> {
    match value {
        Expr::Assign(assign) => {
            matches!(&*assign.left, Expr::Path(left) if left.path.is_ident(name))
                .then_some(&assign.right)
        }
        _ => (name.parse() == Ok(index)).then_some(value),
    }
}
