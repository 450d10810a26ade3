//! Writes down a type's shape as a constant expression. `__judge` names the runtime's private module.

use std::fmt::Debug;

use judge_order::{Hint, Name};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Generics, Type};

use crate::Derive;
use crate::ast::{Body, Field, Spelling, Tagging, Value, Variant, WireType};
use crate::attr::{Doc, Range};
use crate::tokens::{is_generic, with_static_lifetimes};

pub struct Writer<'a> {
    pub derive: Derive,
    pub allows_verdict_first: bool,
    /// For a constant outside any impl, the generic parameters, which it cannot name.
    pub unnamable: &'a Generics,
}

impl Writer<'_> {
    pub fn body(&self, body: &Body, doc: &Doc) -> TokenStream {
        let (text, allows_verdict_first) = (self.doc(doc), self.allows_verdict_first);
        match body {
            Body::Record(fields) => {
                let fields = fields.iter().map(|field| self.field(field));
                quote!(__judge::Shape::Object(__judge::Object {
                    doc: #text,
                    fields: &[#(#fields),*],
                    allows_verdict_first: #allows_verdict_first,
                    is_faulty: false,
                }))
            }
            Body::Enum(variants) => {
                let variants = variants.iter().map(|variant| self.variant(variant));
                quote!(__judge::Shape::Enum { doc: #text, variants: &[#(#variants),*] })
            }
            Body::Value(value) => self.annotated(self.value(value), doc, &Range::default()),
        }
    }

    fn variant(&self, variant: &Variant) -> TokenStream {
        let (value, doc) = (spelling(&variant.value), self.doc(&variant.doc));
        let tagging = match &variant.tagging {
            Tagging::External => quote!(External),
            Tagging::Internal { tag } => quote!(Internal { tag: #tag }),
            Tagging::Adjacent { tag, content } => quote!(Adjacent { tag: #tag, content: #content }),
            Tagging::Untagged => quote!(Untagged),
        };
        let data = variant.data.as_ref().map(|data| self.body(data, &Doc::default()));
        let data = data.map_or(quote!(None), |data| quote!(Some(&#data)));
        quote!(__judge::Variant {
            value: #value,
            doc: #doc,
            tagging: __judge::Tagging::#tagging,
            data: ::core::option::Option::#data,
        })
    }

    fn field(&self, field: &Field) -> TokenStream {
        let Field { names_a_choice, is_flattened, .. } = field;
        let (key, name, shape) = (spelling(&field.key), name(field.name), self.value(&field.value));
        let fallback = variant_name(&field.fallback);
        quote!(__judge::Field {
            key: #key,
            name: #name,
            names_a_choice: #names_a_choice,
            shape: &#shape,
            is_flattened: #is_flattened,
            fallback: __judge::Fallback::#fallback,
        })
    }

    fn value(&self, value: &Value) -> TokenStream {
        let shape = match &value.ty {
            WireType::Like(ty) if !is_generic(ty, self.unnamable) => self.shape_of(ty, value),
            // Once the parameter is known, the judge is checked again.
            WireType::Like(_) if self.derive.writes_schema() => quote!(__judge::Shape::Undecided),
            WireType::Like(_) | WireType::Opaque => quote!(__judge::Shape::Opaque),
            WireType::Refused => quote!(__judge::Shape::Undecided),
        };
        self.annotated(shape, &value.doc, &value.range)
    }

    fn shape_of(&self, ty: &Type, value: &Value) -> TokenStream {
        let (span, ty) = (ty.span(), with_static_lifetimes(ty.to_token_stream(), self.unnamable));
        if self.derive.writes_schema() {
            return quote_spanned!(span=> *<#ty as __JudgeField>::SHAPE);
        }
        let probe = quote!(__judge::Probe::<#ty>);
        let is_required = value.is_required;
        quote!(*__judge::probed(#probe::SHAPE, #probe::IS_OPTION, #is_required))
    }

    fn annotated(&self, inner: TokenStream, doc: &Doc, range: &Range) -> TokenStream {
        if !self.derive.writes_schema() {
            return inner;
        }
        let bound =
            |bound: &Option<Expr>, open| bound.as_ref().map_or(open, |to| quote!((#to) as f64));
        let min = bound(&range.min, quote!(__judge::Range::ANY.min));
        let max = bound(&range.max, quote!(__judge::Range::ANY.max));
        let doc = self.doc(doc);
        quote!(__judge::Shape::Annotated {
            inner: &#inner,
            doc: #doc,
            range: __judge::Range { min: #min, max: #max },
        })
    }

    fn doc(&self, doc: &Doc) -> TokenStream {
        if self.derive.writes_schema() { doc.expression() } else { quote!("") }
    }
}

fn spelling(Spelling { wire, aliases }: &Spelling) -> TokenStream {
    quote!(__judge::Spelling { wire: #wire, aliases: &[#(#aliases),*] })
}

fn name(Name { hint, choice, whole, stem }: Name) -> TokenStream {
    let hint = match hint {
        Hint::Marked(role) => {
            let role = variant_name(&role);
            quote!(Marked(__judge::Role::#role))
        }
        plain => variant_name(&plain).into_token_stream(),
    };
    let choice = variant_name(&choice);
    quote!(__judge::Name {
        hint: __judge::Hint::#hint,
        choice: __judge::Choice::#choice,
        whole: #whole,
        stem: #stem,
    })
}

fn variant_name(unit_variant: &dyn Debug) -> Ident {
    format_ident!("{}", format!("{unit_variant:?}"))
}
