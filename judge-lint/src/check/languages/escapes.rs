//! The backslash escapes that most languages share.

pub fn unescape(written: &str) -> String {
    let mut value = String::with_capacity(written.len());
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        value.extend(match (letter == '\\').then(|| letters.next()).flatten() {
            None => Some(letter),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('\n') => None,
            Some('u') => {
                let digits: String = match letters.as_str().starts_with('{') {
                    true => letters.by_ref().skip(1).take_while(|&next| next != '}').collect(),
                    false => letters.by_ref().take(4).collect(),
                };
                u32::from_str_radix(&digits, 16)
                    .ok()
                    .and_then(char::from_u32)
                    .or(Some(char::REPLACEMENT_CHARACTER))
            }
            other => other,
        });
    }
    value
}
