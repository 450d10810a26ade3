//! Writes the impls. They are written even after an error, so that no other error follows from it.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use serde_derive_internals::Ctxt;
use serde_derive_internals::ast::Container;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, parse_quote};

use crate::attr::TypeAttrs;
use crate::{Derive, shape, valid};

pub fn derive(input: &DeriveInput, derive: Derive) -> TokenStream {
    let errors = Ctxt::new();
    let has_fields = matches!(&input.data, Data::Struct(s) if matches!(s.fields, Fields::Named(_)));
    let attrs = TypeAttrs::read(&input.attrs, has_fields, &errors);
    let container = read_serde(input).filter(|read| valid::container(read, derive, &errors));
    let shape = container.as_ref().map_or_else(shape::refused, |c| shape::of(c, &attrs, &errors));

    let krate = attrs.crate_path.unwrap_or_else(|| parse_quote!(::judge_derive));
    let mut impls = match derive {
        Derive::Judge => judge(input, container.as_ref(), &shape),
        Derive::JudgeField => judge_field(input, container.as_ref(), &shape),
    };
    match attrs.schemars {
        Some(option) if derive == Derive::JudgeField => {
            errors.error_spanned_by(option, "`schemars` goes on the judge that holds this type");
        }
        Some(option) if container.is_some() => {
            let ident = &input.ident;
            impls.extend(quote_spanned!(option.span()=> #krate::__impl_json_schema!(#ident);));
        }
        _ => {}
    }
    let errors = errors.check().err().map(syn::Error::into_compile_error);
    quote! {
        #errors
        #[allow(long_running_const_eval)]
        const _: () = {
            use #krate::{__private as __judge, Judge as __Judge, JudgeField as __JudgeField};
            #impls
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

fn judge_field(
    input: &DeriveInput,
    container: Option<&Container>,
    shape: &TokenStream,
) -> TokenStream {
    let ident = &input.ident;
    let mut generics = input.generics.clone();
    // Fields are bounded, not parameters, so that a skipped `PhantomData<T>` asks nothing of `T`.
    if let (Some(container), Some(_)) = (container, input.generics.type_params().next()) {
        let types = shape::wire_fields(container).into_iter().map(|field| field.ty);
        let types = types.filter(|ty| !valid::is_recursive(ty, ident));
        let bounds = types.map(|ty| -> syn::WherePredicate { parse_quote!(#ty: __JudgeField) });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics __JudgeField for #ident #type_generics #where_clause {
            const SHAPE: &'static __judge::Shape = &#shape;
        }
    }
}

fn judge(input: &DeriveInput, container: Option<&Container>, shape: &TokenStream) -> TokenStream {
    let ident = &input.ident;
    let name = container.map_or("", |read| &read.attrs.name().deserialize_name().value);
    let fields = container.map(shape::wire_fields).unwrap_or_default();
    let spans = fields.iter().map(|field| field.member.span()).chain([ident.span()]);
    let checks = spans.enumerate().map(|(holder, span)| check(holder, span));
    let field_impl = judge_field(input, None, &quote!(__FAULTS.shape()));

    let mut generics = input.generics.clone();
    if container.is_none() {
        // A refused type may lack `Deserialize`. With `for`, that is no error until it is used.
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(for<'__judge> Self: __judge::DeserializeOwned));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        const __SHAPE: &__judge::Shape = &#shape;
        const __NODES: usize = __judge::node_count(__SHAPE);
        const __LOWERED: &__judge::Lowered<__NODES> = &__judge::Lowered::new(#name, __SHAPE);
        const __FAULTS: &__judge::Faults<__NODES> = &__LOWERED.outline().faults();
        #(#checks)*
        #field_impl

        #[automatically_derived]
        impl #impl_generics __Judge for #ident #type_generics #where_clause {
            const NAME: &'static str = #name;
            const OUTLINE: __judge::Outline<'static> = __LOWERED.outline();

            fn schema() -> __judge::Value {
                static SCHEMA: ::std::sync::LazyLock<__judge::Value> =
                    ::std::sync::LazyLock::new(|| __judge::schema_of(__SHAPE));
                ::core::clone::Clone::clone(&*SCHEMA)
            }
        }
    }
}

/// `cargo check` evaluates every free constant, so each faulty field gets an error of its own.
fn check(holder: usize, span: Span) -> TokenStream {
    quote_spanned! {span=>
        const _: () = if let ::core::option::Option::Some(__message) = __FAULTS.message(#holder) {
            ::core::panic!("{}", __message.as_str())
        };
    }
}
