//! Looks into attributes and types by their tokens.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Generics};

/// One of the comma-separated items in an attribute, such as `rename = "why"`.
pub struct Item {
    pub name: Ident,
    /// What follows the name and any `=`.
    pub value: TokenStream,
    /// Written `!name`, with which schemars drops one of serde's items.
    pub is_negated: bool,
    pub whole: TokenStream,
}

/// The items of every `#[attribute(..)]`. Whoever owns the attribute reports its mistakes.
pub fn items(attrs: &[Attribute], attribute: &str) -> Vec<Item> {
    let attrs = attrs.iter().filter(|attr| attr.path().is_ident(attribute));
    let mut items = Vec::new();
    for list in attrs.filter_map(|attr| attr.meta.require_list().ok()) {
        let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        for item in tokens.split(|token| is_punct(Some(token), ',')) {
            let is_negated = is_punct(item.first(), '!');
            if let [TokenTree::Ident(name), rest @ ..] = &item[usize::from(is_negated)..] {
                let value = rest[usize::from(is_punct(rest.first(), '='))..].iter().cloned();
                let (value, whole) = (value.collect(), item.iter().cloned().collect());
                items.push(Item { name: name.clone(), value, is_negated, whole });
            }
        }
    }
    items
}

/// Whether a type names `owner` itself. `other::Owner` is another type.
pub fn is_recursive(ty: &impl ToTokens, owner: &Ident) -> bool {
    mentions(ty.to_token_stream(), &|name, opens_path| {
        (name == owner || name == "Self") && !opens_path
    })
}

/// Whether a type names any of the generic types or constants, as `Vec<T>` and `T::Item` do.
pub fn is_generic(ty: &impl ToTokens, generics: &Generics) -> bool {
    mentions(ty.to_token_stream(), &|name, _| {
        generics.type_params().any(|parameter| parameter.ident == *name)
            || generics.const_params().any(|parameter| parameter.ident == *name)
    })
}

/// The type with each generic lifetime made `'static`, so that a free constant can name it.
pub fn with_static_lifetimes(ty: TokenStream, generics: &Generics) -> TokenStream {
    let is_declared = |name: &Ident| generics.lifetimes().any(|own| own.lifetime.ident == *name);
    let mut follows_tick = false;
    let replace = |token| {
        let is_lifetime = std::mem::replace(&mut follows_tick, is_punct(Some(&token), '\''));
        match token {
            TokenTree::Ident(name) if is_lifetime && is_declared(&name) => {
                Ident::new("static", name.span()).into()
            }
            TokenTree::Group(group) => {
                let inside = with_static_lifetimes(group.stream(), generics);
                Group::new(group.delimiter(), inside).into()
            }
            token => token,
        }
    };
    ty.into_iter().map(replace).collect()
}

/// `is_wanted` gets each name that no `::` precedes, and whether one follows.
fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident, bool) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Ident(name) => {
            !is_punct(tokens[..at].last(), ':')
                && is_wanted(name, is_punct(tokens.get(at + 1), ':'))
        }
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

fn is_punct(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}
