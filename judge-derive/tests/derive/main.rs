//! The derive as its users see it. What must not compile is in `tests/ui`.

#![allow(dead_code, reason = "most judges here exist for their shape")]

mod agreement;
mod assertion;
mod enums;
mod errors;
mod foreign;
mod generics;
mod guard;
mod judges;
mod order;
mod providers;
mod recipe;
mod replies;
mod schema;
#[cfg(feature = "schemars")]
mod schemars_feature;
mod size;
mod stream;

#[test]
fn faulty_judges_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn the_docs_give_the_recipe_that_is_tested() {
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/derive.md");
    assert!(std::fs::read_to_string(docs).unwrap().contains(include_str!("recipe.rs")));
}
