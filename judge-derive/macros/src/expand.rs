//! Writes the impls. They are written even after an error, so that no other error follows from it.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use serde_derive_internals::Ctxt;
use serde_derive_internals::ast::Container;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Generics, Type, parse_quote};

use crate::ast::{Body, Reader, WireType};
use crate::attr::{Doc, TypeAttrs};
use crate::shape::Writer;
use crate::{Derive, schemars, tokens, valid};

pub fn derive(input: &DeriveInput, derive: Derive) -> TokenStream {
    let errors = Ctxt::new();
    let input = &if derive.writes_schema() { input.clone() } else { schemars::overlaid(input) };
    let is_newtype =
        matches!(&input.data, Data::Struct(s) if !matches!(s.fields, Fields::Named(_)));
    let attrs = TypeAttrs::read(&input.attrs, !is_newtype, &errors);
    let container = read_serde(input);
    let body = container.as_ref().map_or(Body::of_type(WireType::Refused), |container| {
        Reader { derive, container, errors: &errors }.body(&attrs)
    });
    let name = container.as_ref().map_or("", |read| &read.attrs.name().deserialize_name().value);
    let expansion = Expansion { input, derive, attrs: &attrs, name, body };
    expansion.refuse_misuse(&errors);

    let krate = attrs.crate_path.clone().unwrap_or_else(|| parse_quote!(::judge_derive));
    let (imports, mut items) = match derive {
        Derive::Judge => (quote!(Judge as __Judge, JudgeField as __JudgeField), expansion.judge()),
        Derive::JudgeField => (quote!(JudgeField as __JudgeField), expansion.judge_field()),
        Derive::JudgeOrder => (quote!(__private::Unseen as _), expansion.judge_order()),
    };
    if let (Some(option), Derive::Judge, Body::Record(_)) =
        (&attrs.schemars, derive, &expansion.body)
    {
        let header =
            expansion.header(&quote!(__judge::schemars::JsonSchema), quote!(Self: __Judge));
        items.extend(quote_spanned!(option.span()=> #krate::__impl_json_schema!(#header);));
    }
    let errors = errors.check().err().map(syn::Error::into_compile_error);
    quote! {
        #errors
        #[allow(long_running_const_eval)]
        const _: () = {
            use #krate::{__private as __judge, JudgeOrder as __JudgeOrder, #imports};
            #items
        };
    }
}

/// `None` if serde finds fault with the type, which its own derive reports.
fn read_serde(input: &DeriveInput) -> Option<Container<'_>> {
    let errors = Ctxt::new();
    let direction = serde_derive_internals::Derive::Deserialize;
    let container = Container::from_ast(&errors, input, direction, &format_ident!("__private"));
    errors.check().ok().and(container)
}

struct Expansion<'a> {
    input: &'a DeriveInput,
    derive: Derive,
    attrs: &'a TypeAttrs,
    name: &'a str,
    body: Body,
}

impl Expansion<'_> {
    fn refuse_misuse(&self, errors: &Ctxt) {
        if let Some(option) = self.attrs.schemars.as_ref().filter(|_| self.derive != Derive::Judge)
        {
            errors.error_spanned_by(option, "`schemars` goes on a type that derives Judge");
        }
        match (&self.attrs.part, self.derive, &self.body) {
            (Some(option), Derive::Judge | Derive::JudgeField, _) => {
                let help = "derive JudgeField, without `part`, for a part of a reply";
                valid::refuse(
                    option,
                    "`part` goes on a type that derives JudgeOrder",
                    help,
                    errors,
                );
            }
            (None, Derive::JudgeOrder, Body::Enum(variants))
                if !self.attrs.allows_verdict_first =>
            {
                valid::whole_enum(&self.input.ident, variants, errors);
            }
            _ => {}
        }
    }

    fn judge_order(&self) -> TokenStream {
        let header = self.header(&quote!(__JudgeOrder), TokenStream::new());
        let (checks, shape) = match self.body {
            Body::Record(_) if self.attrs.part.is_none() => {
                (self.checks_as_reply(), quote!(__FAULTS.shape()))
            }
            _ => (self.checks_of_variants(), self.shape(&self.input.generics)),
        };
        quote! {
            #checks
            #[automatically_derived]
            #header {
                const SHAPE: &'static __judge::Shape = &#shape;
            }
        }
    }

    fn judge_field(&self) -> TokenStream {
        let (checks, impls) =
            (self.checks_of_variants(), self.field_impls(&self.shape(&Generics::default())));
        quote!(#checks #impls)
    }

    fn judge(&self) -> TokenStream {
        let (name, checks) = (self.name, self.checks_as_reply());
        let is_refused = !matches!(self.body, Body::Record(_));
        let is_generic = !is_refused && !self.input.generics.params.is_empty();
        let mut bounds = self.field_bounds();
        if is_refused || is_generic {
            // A refused type may lack `Deserialize`. With `for`, that is no error until it is used.
            bounds.extend(quote!(for<'__judge> Self: __judge::DeserializeOwned));
        }
        let shape =
            if is_generic { self.checked_generic_shape() } else { quote!(__FAULTS.shape()) };
        // A static would be shared by every instance of a generic judge.
        let items = if is_generic {
            quote!(
                const OUTLINE: __judge::Outline<'static> = __judge::Generic::<Self>::OUTLINE;
            )
        } else {
            quote! {
                const OUTLINE: __judge::Outline<'static> = __LOWERED.outline();

                fn schema() -> __judge::Value {
                    static SCHEMA: ::std::sync::LazyLock<__judge::Value> =
                        ::std::sync::LazyLock::new(|| __judge::schema_of(__SHAPE));
                    ::core::clone::Clone::clone(&*SCHEMA)
                }
            }
        };
        let (field_impls, header) =
            (self.field_impls(&shape), self.header(&quote!(__Judge), bounds));
        quote! {
            #checks
            #field_impls

            #[automatically_derived]
            #header {
                const NAME: &'static str = #name;
                #items
            }
        }
    }

    /// Checks the judge again once its parameters are known, unless it fails whatever they are.
    fn checked_generic_shape(&self) -> TokenStream {
        let (name, shape) = (self.name, self.shape(&Generics::default()));
        quote_spanned! {self.input.ident.span()=> {
            let __shape = const { &#shape };
            if let (false, ::core::option::Option::Some(__message)) =
                (__FAULTS.any(), __judge::generic_faults(#name, __shape))
            {
                ::core::panic!("{}", __message.as_str())
            }
            *__shape
        }}
    }

    fn field_impls(&self, shape: &TokenStream) -> TokenStream {
        let field = self.header(&quote!(__JudgeField), self.field_bounds());
        let order = self.header(&quote!(__JudgeOrder), self.field_bounds());
        quote! {
            #[automatically_derived]
            #field {
                const SHAPE: &'static __judge::Shape = &#shape;
            }

            #[automatically_derived]
            #order {
                const SHAPE: &'static __judge::Shape = <Self as __JudgeField>::SHAPE;
            }
        }
    }

    /// `impl<..> Trait for Type<..> where ..`
    fn header(&self, implemented: &TokenStream, bounds: TokenStream) -> TokenStream {
        let ident = &self.input.ident;
        let (impl_generics, type_generics, clause) = self.input.generics.split_for_impl();
        let own_bounds = clause.iter().flat_map(|clause| &clause.predicates);
        quote!(impl #impl_generics #implemented for #ident #type_generics where #(#own_bounds,)* #bounds)
    }

    /// Fields are bounded, not parameters, so that a skipped `PhantomData<T>` asks nothing of `T`.
    fn field_bounds(&self) -> TokenStream {
        let types = types_in(&self.body).into_iter();
        let types = types.filter(|ty| tokens::is_generic(ty, &self.input.generics));
        quote!(#(#types: __JudgeField,)*)
    }

    fn writer<'w>(&self, unnamable: &'w Generics) -> Writer<'w> {
        let allows_verdict_first = self.attrs.allows_verdict_first;
        Writer { derive: self.derive, allows_verdict_first, unnamable }
    }

    fn shape(&self, unnamable: &Generics) -> TokenStream {
        self.writer(unnamable).body(&self.body, &Doc::read(&self.input.attrs))
    }

    fn checks_as_reply(&self) -> TokenStream {
        let shape = self.shape(&self.input.generics);
        self.checks(self.name, &self.body, &shape, self.input.ident.span(), true)
    }

    /// To a judge an enum is one choice, so the order inside its variants is checked here.
    fn checks_of_variants(&self) -> TokenStream {
        let Body::Enum(variants) = &self.body else { return TokenStream::new() };
        let checks = variants.iter().filter_map(|variant| {
            let data = variant.data.as_ref()?;
            let shape = self.writer(&self.input.generics).body(data, &Doc::default());
            Some(self.checks(&variant.value.wire, data, &shape, variant.span, false))
        });
        quote!(#(const _: () = { #checks };)*)
    }

    /// `cargo check` evaluates every free constant, so each faulty field gets an error of its own.
    fn checks(
        &self,
        name: &str,
        body: &Body,
        shape: &TokenStream,
        span: Span,
        is_whole: bool,
    ) -> TokenStream {
        let fields = if let Body::Record(fields) = body { &fields[..] } else { &[] };
        let spans = fields.iter().map(|field| field.span).chain([span]);
        let checks = spans.enumerate().map(|(first, span)| {
            let last = if first < fields.len() { quote!(#first) } else { quote!(usize::MAX) };
            quote_spanned! {span=>
                const _: () = if let ::core::option::Option::Some(__message) = __FAULTS.message(#first, #last) {
                    ::core::panic!("{}", __message.as_str())
                };
            }
        });
        let has_schema = self.derive.writes_schema();
        quote! {
            const __SHAPE: &__judge::Shape = &#shape;
            const __NODES: usize = __judge::node_count(__SHAPE);
            const __LOWERED: &__judge::Lowered<__NODES> = &__judge::Lowered::new(#name, __SHAPE);
            const __FAULTS: &__judge::Faults<'static, __NODES> = &__LOWERED
                .outline()
                .faults(__judge::Checks { is_whole: #is_whole, has_schema: #has_schema });
            #(#checks)*
        }
    }
}

fn types_in(body: &Body) -> Vec<&Type> {
    let values = match body {
        Body::Record(fields) => fields.iter().map(|field| &field.value).collect(),
        Body::Value(value) => vec![&**value],
        Body::Enum(variants) => {
            return variants.iter().flat_map(|variant| &variant.data).flat_map(types_in).collect();
        }
    };
    let types = values.into_iter().map(|value| &value.ty);
    types.filter_map(|ty| if let WireType::Like(ty) = ty { Some(&**ty) } else { None }).collect()
}
