//! The most tokens that a request lets a reply have, wherever its API keeps that.

use serde_json::Value;

/// The object that holds it, as a JSON pointer, and its key.
const PLACES: &[(&str, &str)] = &[
    ("", "max_tokens"),
    ("", "max_completion_tokens"),
    ("", "max_output_tokens"),
    ("", "n_predict"),
    ("/generationConfig", "maxOutputTokens"),
    ("/generationConfig", "max_output_tokens"),
    ("/generation_config", "max_output_tokens"),
    ("/options", "num_predict"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenLimit {
    place: (&'static str, &'static str),
    pub tokens: u64,
}

impl TokenLimit {
    pub fn of(request: &Value) -> Option<Self> {
        PLACES.iter().find_map(|&place| {
            Some(TokenLimit { place, tokens: request.pointer(place.0)?[place.1].as_u64()? })
        })
    }

    /// `request` without a limit, and without an object that held nothing else.
    pub fn removed_from(request: &Value) -> Value {
        let mut request = request.clone();
        for (holder, key) in PLACES {
            let members = request.pointer_mut(holder).and_then(Value::as_object_mut);
            let is_emptied =
                members.is_some_and(|it| it.shift_remove(*key).is_some() && it.is_empty());
            if is_emptied && let Some(top) = request.as_object_mut() {
                top.shift_remove(holder.trim_start_matches('/'));
            }
        }
        request
    }

    pub fn set_in(self, request: &mut Value) {
        let holder = match self.place.0.strip_prefix('/') {
            Some(name) => &mut request[name],
            None => request,
        };
        holder[self.place.1] = self.tokens.into();
    }
}
