//! Holds the table in docs/languages.md equal to the one that `check` goes by.

use super::{Library, Order, Taken};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/languages.md");
const HEADING: &str =
    "| Library | Language | Takes a schema through | Sends the fields |\n|---|---|---|---|\n";

fn described(order: Order) -> String {
    match order {
        Order::AsDeclared => "as declared".into(),
        Order::AsReflected => {
            "as declared, without inherited fields, and ignoring Jackson's annotations".into()
        }
        Order::AsSchemars => "as schemars gives them; see below".into(),
        Order::ByName(_) => "sorted by name".into(),
        Order::ByNameUnlessAnnotated => {
            "sorted by name, unless the class has `@JsonPropertyOrder`".into()
        }
        Order::ByNameUnlessListed => {
            "sorted by name, even from raw JSON, unless it has `propertyOrdering`".into()
        }
        Order::RequiredByName => "sorted by name, the optional ones last".into(),
        Order::ByFeature => "sorted by name, unless serde_json has `preserve_order`".into(),
        Order::VerdictFirstUnless(option) => format!("the result first, unless `{option}=True`"),
    }
}

fn line(library: &Library) -> String {
    let languages: Vec<_> = library
        .languages
        .iter()
        .map(|it| {
            format!("{it:?}").replace("Sharp", "#").replace("Php", "PHP").replace("Baml", "BAML")
        })
        .collect();
    let names = library.rows.iter().flat_map(|row| {
        row.names.split_ascii_whitespace().map(|name| match row.taken {
            Taken::Key => format!("`{name}=`"),
            Taken::Call => format!("`{name}()`"),
            Taken::CallOfResult => format!("`{name}()()`"),
        })
    });
    let or_any = |list: String| if list.is_empty() { "any".into() } else { list };
    let (languages, names) =
        (or_any(languages.join(", ")), or_any(names.collect::<Vec<_>>().join(" ")));
    format!("| {} | {languages} | {names} | {} |\n", library.name, described(library.order))
}

#[test]
fn the_page_lists_each_library() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (_, listed) = page.split_once(HEADING).expect("the page has the table");
    let listed: String =
        listed.split_inclusive('\n').take_while(|it| it.starts_with('|')).collect();
    let table: String = super::all().map(line).collect();
    assert!(listed == table, "the table in docs/languages.md should be:\n\n{HEADING}{table}");
}
