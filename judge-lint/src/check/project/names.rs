//! The names in a text, told by their bytes. Any letter outside ASCII counts as part of one.

pub fn is_in_name(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| is_in_name(byte))?;
        end = start + bytes[start..].iter().take_while(|&&byte| is_in_name(byte)).count();
        Some(&text[start..end])
    })
}

/// As much of a range as is there, in whole letters.
pub fn window(text: &str, range: std::ops::Range<usize>) -> &str {
    &text[text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end)]
}

/// What stands before `at` on its line, looking back no further than `reach` bytes.
pub fn line_before(text: &str, at: usize, reach: usize) -> &str {
    let before = window(text, at.saturating_sub(reach)..at);
    &before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |end| end + 1)..]
}
