//! Checks the enums with data in a reply. The data of each is read as a small reply of its own.

use serde_core::de::{Error as _, Unexpected};
use serde_json::Value;

use super::tracker::variant_named;
use crate::ErrorKind;
use crate::outline::{Outline, with_outline};
use crate::shape::{Shape, Tagging, Variant};

/// The reply, with every variant's name spelled as serde wants it.
pub(super) fn checked(
    json: &str,
    outline: Outline,
    source: Option<&str>,
) -> Result<String, ErrorKind> {
    let mut reply = serde_json::from_str(json).map_err(ErrorKind::InvalidJson)?;
    check_field(&mut reply, outline, 0, source)?;
    Ok(reply.to_string())
}

fn check_field(
    value: &mut Value,
    outline: Outline,
    field: usize,
    source: Option<&str>,
) -> Result<(), ErrorKind> {
    let core = outline.slots[field].core;
    each_item(value, core.list_depth, &mut |item| match (core.shape, item) {
        (Shape::Enum { variants, .. }, item) if core.has_variant_data() => {
            check_enum(item, variants, source)
        }
        (Shape::Object(_), Value::Object(members)) => {
            members.iter_mut().try_for_each(|(key, value)| {
                let Some(inner) = outline.field(field, key, field + 1) else { return Ok(()) };
                check_field(value, outline, inner, source).map_err(|fault| fault.within(key))
            })
        }
        _ => Ok(()),
    })
}

fn each_item(
    value: &mut Value,
    list_depth: usize,
    check: &mut dyn FnMut(&mut Value) -> Result<(), ErrorKind>,
) -> Result<(), ErrorKind> {
    match value {
        Value::Array(items) if list_depth > 0 => {
            (0..).zip(items).try_for_each(|(position, item)| {
                each_item(item, list_depth - 1, check)
                    .map_err(|f| f.within(&format!("[{position}]")))
            })
        }
        value => check(value),
    }
}

/// A value that names no variant is left for serde to refuse.
fn check_enum(
    value: &mut Value,
    variants: &'static [Variant],
    source: Option<&str>,
) -> Result<(), ErrorKind> {
    // serde wants untagged variants last, so the first shows the enum's own tagging.
    let name = match (variants[0].tagging, &mut *value) {
        (Tagging::External, Value::Object(members)) => {
            members.keys().next().and_then(|key| variants.iter().find(|v| v.value.accepts(key)))
        }
        (Tagging::External, name) => respell(name, variants),
        (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, Value::Object(members)) => {
            members.get_mut(tag).and_then(|name| respell(name, variants))
        }
        _ => None,
    };
    let Some(variant) = name.filter(|variant| !matches!(variant.tagging, Tagging::Untagged)) else {
        return check_untagged(value, variants, source);
    };
    match (variant.tagging, variant.data, value) {
        (Tagging::Internal { tag }, Some(shape), Value::Object(members)) => {
            let name = members.shift_remove(tag);
            let mut data = Value::Object(std::mem::take(members));
            check_data(&mut data, shape, source)?;
            members.extend(name.map(|name| (tag.to_owned(), name)));
            members.extend(data.as_object_mut().map(std::mem::take).into_iter().flatten());
            Ok(())
        }
        (tagging, Some(shape), Value::Object(members)) => {
            let holds_data = |key: &str| match tagging {
                Tagging::Adjacent { content, .. } => key == content,
                _ => variant.value.accepts(key),
            };
            members.iter_mut().filter(|(key, _)| holds_data(key)).try_for_each(|(key, data)| {
                check_data(data, shape, source).map_err(|fault| fault.within(key))
            })
        }
        _ => Ok(()),
    }
}

/// serde takes the first variant that the value fits.
fn check_untagged(
    value: &mut Value,
    variants: &[Variant],
    source: Option<&str>,
) -> Result<(), ErrorKind> {
    let untagged = variants.iter().filter(|variant| matches!(variant.tagging, Tagging::Untagged));
    match untagged.filter_map(|variant| variant.data).find(|shape| fits(value, shape)) {
        Some(shape) => check_data(value, shape, source),
        // serde would fill a variant from a list, which has no keys to check.
        None if value.is_array() => {
            let cause = serde_json::Error::invalid_type(Unexpected::Seq, &"a variant");
            Err(ErrorKind::Mismatch { path: String::new(), cause })
        }
        None => Ok(()),
    }
}

fn fits(value: &Value, shape: &Shape) -> bool {
    match (*shape, value) {
        (Shape::Annotated { inner, .. }, _) => fits(value, inner),
        (Shape::Optional(inner), _) => value.is_null() || fits(value, inner),
        (Shape::List { item, .. }, Value::Array(items)) => items.iter().all(|one| fits(one, item)),
        (Shape::Object(object), Value::Object(members)) => object.fields.iter().all(|field| {
            match members.iter().find(|(key, _)| field.key.accepts(key)) {
                _ if field.is_flattened => fits(value, field.shape),
                Some((_, value)) => fits(value, field.shape),
                None => field.has_default() || fits(&Value::Null, field.shape),
            }
        }),
        (Shape::Enum { variants, .. }, _) => {
            let is_named =
                |variant: &Variant| value.as_str().is_some_and(|v| variant.value.accepts(v));
            !value.is_null()
                && variants.iter().any(|variant| !variant.is_plain() || is_named(variant))
        }
        (Shape::Integer(_), Value::Number(number)) => !number.is_f64(),
        (Shape::Float, Value::Number(_)) | (Shape::Text, Value::String(_)) => true,
        (Shape::Boolean, Value::Bool(_)) => true,
        _ => false,
    }
}

fn respell(name: &mut Value, variants: &'static [Variant]) -> Option<&'static Variant> {
    let variant = variant_named(variants, name.as_str()?)?;
    *name = variant.value.wire.into();
    Some(variant)
}

fn check_data(
    data: &mut Value,
    shape: &'static Shape,
    source: Option<&str>,
) -> Result<(), ErrorKind> {
    with_outline(shape, |outline| {
        if outline.slots[0].has_variant_data {
            return check_field(data, outline, 0, source);
        }
        *data = super::read(&data.to_string(), outline, source)?;
        Ok(())
    })
}
