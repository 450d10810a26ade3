use super::Fault;
use crate::audit::judgment::AskedSchema;
use crate::audit::search::{Enforcement, FoundOutput};
use crate::output::shortened;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "schema-violation",
    default: Severity::Error,
    summary: "a complete judgment does not validate against its request's schema",
    doc: "\
The reply has a value or a key that its schema forbids, or lacks one that it requires. The \
provider is not enforcing the schema, so it is not enforcing the order either.

Turn on strict mode, and check that the endpoint supports the way that the schema is sent: some \
accept a schema in the wrong place and ignore it.

Replies that were cut off are not validated. Nor are replies to a schema that is recursive or \
refers to another file or address, since the audit fetches nothing.",
};

pub fn check(output: &FoundOutput, schema: &AskedSchema) -> Option<Fault> {
    let reply = output.reply.filter(|reply| reply.fault.is_none() && !output.is_cut)?;
    let (validator, value) = (schema.validator()?, reply.json.to_value());
    if validator.is_valid(&value) {
        return None;
    }
    let error = validator.validate(&value).err()?;
    let pointer = error.instance_path().to_string();
    let keys: Vec<_> =
        pointer.split('/').skip(1).filter(|key| key.parse::<usize>().is_err()).collect();
    let subject =
        if keys.is_empty() { "the reply".into() } else { format!("`{}`", keys.join(".")) };
    let message = format!("{subject} breaks the `{}` rule of its schema", error.kind().keyword());
    let help = match schema.enforcement {
        Enforcement::LacksStrict => "have the provider enforce the schema, with `strict: true`",
        _ => {
            "the endpoint does not enforce the schema as it is sent; `judge-lint probe` tests it for that"
        }
    };
    let mut fault = Fault::new(&RULE, message, help);
    fault.notes.push(shortened(&error.to_string(), 160).into_owned());
    Some(fault)
}
