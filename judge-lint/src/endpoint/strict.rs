//! Which schemas a provider agrees to enforce.

use serde_json::Value;

/// Keywords for which OpenAI's strict mode rejects a request.
const REJECTED: &[&str] = &[
    "oneOf", "allOf", "not", "if", "uniqueItems", "contains", "patternProperties", "propertyNames",
    "minProperties", "maxProperties", "unevaluatedProperties", "dependentRequired",
    "dependentSchemas", "prefixItems",
];

/// Whether OpenAI takes `schema` with `strict: true`.
pub fn can_be_strict(schema: &Value) -> bool {
    all_parts(schema, &|part| {
        let keywords = || part.as_object().into_iter().flatten().map(|(keyword, _)| &keyword[..]);
        let is_required = |name: &String| {
            part["required"].as_array().is_some_and(|all| all.iter().any(|listed| listed == name))
        };
        let mut names = part["properties"].as_object().into_iter().flatten().map(|(name, _)| name);
        !keywords().any(|keyword| REJECTED.contains(&keyword))
            && (part.get("$ref").is_none() || keywords().all(|it| matches!(it, "$ref" | "$defs")))
            && is_closed(part)
            && names.all(is_required)
    })
}

/// Whether no object in `schema` takes keys that it does not list, as `dict[str, int]` does.
pub fn is_closed_throughout(schema: &Value) -> bool {
    all_parts(schema, &is_closed)
}

fn is_closed(part: &Value) -> bool {
    let is_object = part.get("properties").is_some()
        || part["type"] == "object"
        || part["type"].as_array().is_some_and(|types| types.iter().any(|name| name == "object"));
    !is_object || part["additionalProperties"] == false
}

/// Asks about `schema` and each schema inside it. A field that is named like a keyword is not one.
fn all_parts(schema: &Value, holds: &dyn Fn(&Value) -> bool) -> bool {
    let named = ["properties", "$defs", "definitions"].map(|keyword| schema[keyword].as_object());
    let listed =
        ["anyOf", "oneOf", "allOf", "prefixItems"].map(|keyword| schema[keyword].as_array());
    let mut inner = (named.into_iter().flatten().flat_map(|parts| parts.values()))
        .chain(listed.into_iter().flatten().flatten())
        .chain(schema.get("items"));
    holds(schema) && inner.all(|part| all_parts(part, holds))
}
