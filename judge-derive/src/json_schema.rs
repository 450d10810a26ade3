//! `#[judge(schemars)]`. It is asked for by type, so that turning the feature on cannot clash with
//! a `#[derive(JsonSchema)]` elsewhere in the build.

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ($($impl_header:tt)+) => {
        $($impl_header)+ {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                <Self as $crate::Judge>::NAME.into()
            }

            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                ::core::any::type_name::<Self>().into()
            }

            fn json_schema(
                _: &mut $crate::__private::schemars::SchemaGenerator,
            ) -> $crate::__private::schemars::Schema {
                ::core::convert::TryFrom::try_from(<Self as $crate::Judge>::schema())
                    .expect("a judge's schema is an object")
            }
        }
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_json_schema {
    ($($impl_header:tt)+) => {
        ::core::compile_error!("#[judge(schemars)] needs the `schemars` feature of judge-derive");
    };
}
