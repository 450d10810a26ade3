//! Parses JSON as people write it in prompts: doubled braces, any quotes or none, placeholders,
//! comments and missing commas. It never backtracks, and keeps what it has when the JSON gives out.

use std::ops::Range;

use super::Spans;
use super::phrases::{after, before};

const MAX_DEPTH: usize = 24;
const MAX_KEY_BYTES: usize = 80;
/// How far to look past a comma or a line end for the next key.
const MAX_GAP_BYTES: usize = 400;
const QUOTES: [(&str, &str); 6] =
    [("\"", "\""), ("'", "'"), ("\\\"", "\\\""), ("`", "`"), ("“", "”"), ("‘", "’")];

pub struct Value {
    pub span: Range<usize>,
    pub content: Content,
}

pub enum Content {
    Scalar,
    Object(Vec<Member>),
    List(Vec<Value>),
}

pub struct Member {
    pub name: Range<usize>,
    pub spans: Spans,
    pub value: Value,
}

/// Every outermost object in `text`.
pub fn objects(text: &str) -> impl Iterator<Item = Value> {
    let mut parser = Parser { text, at: 0 };
    std::iter::from_fn(move || {
        loop {
            parser.at += memchr::memchr(b'{', parser.rest().as_bytes())?;
            match parser.object(0) {
                Some(object) => return Some(object),
                None => parser.at += 1,
            }
        }
    })
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn eat_spaces(&mut self) {
        while self.eat(" ") || self.eat("\t") {}
    }

    /// A copy that sees only a little way ahead, so that looking costs a bounded time.
    fn peek(&self) -> Self {
        Parser {
            text: &self.text[..self.text.floor_char_boundary(self.at + MAX_GAP_BYTES)],
            ..*self
        }
    }

    fn object(&mut self, depth: usize) -> Option<Value> {
        let (start, mut ahead) = (self.at, self.peek());
        let braces = (0..4).take_while(|_| ahead.eat("{")).count();
        ahead.skip_gap();
        if braces == 0 || depth > MAX_DEPTH || ahead.clone().key().is_none() {
            return None;
        }
        self.at = ahead.at;
        let mut members = Vec::new();
        while let Some((name, key)) = self.key() {
            let value = self.value(depth, '}');
            members.push(Member {
                name,
                spans: Spans::new(key.clone(), key.start..value.span.end),
                value,
            });
            if !self.reach_next() {
                break;
            }
        }
        (0..braces).take_while(|_| self.eat("}")).count();
        Some(Value { span: start..self.at, content: Content::Object(members) })
    }

    /// A key with its colon: the name, and the name with its quotes.
    fn key(&mut self) -> Option<(Range<usize>, Range<usize>)> {
        let (start, mut ahead) = (self.at, *self);
        let quote =
            QUOTES.iter().chain(&[("<", ">"), ("[", "]")]).find(|(open, _)| ahead.eat(open));
        let window = after(self.text, ahead.at, MAX_KEY_BYTES);
        let length = match quote {
            Some((_, close)) => window.find(close)?,
            None => window.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')?,
        };
        let name = ahead.at..ahead.at + length;
        let key = start..name.end + quote.map_or(0, |(_, close)| close.len());
        ahead = Parser { at: key.end, ..ahead }.peek();
        ahead.eat("?");
        ahead.eat_spaces();
        let has_colon = ahead.eat(":") || ahead.eat("：");
        // `{score:.2f}` and `{name:>8}` are format specifications.
        let is_format = quote.is_none() && ahead.rest().starts_with(['.', '>', '?', '#', '/', ':']);
        if length == 0 || !has_colon || is_format || window[..length].contains('\n') {
            return None;
        }
        self.at = ahead.at;
        Some((name, key))
    }

    fn value(&mut self, depth: usize, closer: char) -> Value {
        self.eat_spaces();
        if self.rest().starts_with(['\r', '\n']) && self.is_at_end_of_value() {
            return Value { span: self.at..self.at, content: Content::Scalar };
        }
        self.at = self.text.len() - self.rest().trim_start().len();
        let start = self.at;
        let content = match self.object(depth + 1) {
            Some(object) => object.content,
            None if depth < MAX_DEPTH && self.eat("[") => Content::List(self.items(depth + 1)),
            None => {
                self.string();
                Content::Scalar
            }
        };
        self.wording(closer);
        let end = start + self.text[start..self.at].trim_end().len();
        Value { span: start..end, content }
    }

    fn items(&mut self, depth: usize) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let goes_on = self.reach_next();
            let start = self.at;
            if !goes_on || self.eat("]") || self.peek().key().is_some() && !items.is_empty() {
                return items;
            }
            let item = self.value(depth, ']');
            if self.at == start {
                return items;
            }
            items.push(item);
        }
    }

    /// A quote closes the string only where a value may end, as examples leave inner ones unescaped.
    fn string(&mut self) {
        let Some((_, close)) = QUOTES.iter().find(|(open, _)| self.eat(open)) else { return };
        while let Some(next) = self.rest().chars().next() {
            if self.eat(close) {
                let following = self.peek().rest().trim_start_matches([' ', '\t']);
                let is_word = following.starts_with(char::is_alphanumeric);
                if !is_word || following.starts_with("or ") || following.starts_with("if ") {
                    return;
                }
            } else if next == '\n' {
                if self.is_at_end_of_value() {
                    return;
                }
                self.skip_short_gap();
            } else if !self.eat("\\\\") && !self.eat("\\\"") {
                self.at += next.len_utf8();
            }
        }
    }

    /// Unquoted text up to the end of the value: `float (0 to 1)`, `<yes, or no>`, `| "no"`.
    fn wording(&mut self, closer: char) {
        let mut open = 0_usize;
        while let Some(next) = self.rest().chars().next() {
            match next {
                '(' | '[' | '{' => open += 1,
                ')' | ']' | '}' if open > 0 => open -= 1,
                '}' => return,
                ']' | ',' | '\n' if closer == ']' && open == 0 => return,
                // The last line of a list within the wording: `one of [\n a, b\n ]`.
                '\n' if open > 0 && self.peek().rest().trim_start().starts_with([']', ')']) => {}
                ',' | ';' | '，' | '\n' if open == 0 || next == '\n' => {
                    let start = self.at;
                    if self.is_at_end_of_value() || self.skip_short_gap().matches('\n').count() > 1
                    {
                        self.at = start;
                        return;
                    }
                    continue;
                }
                '/' | '#' if open == 0 && self.is_at_comment() => return,
                _ => {}
            }
            if self.rest().starts_with("{%") || self.rest().starts_with("```") {
                return;
            }
            self.at += next.len_utf8();
        }
    }

    fn is_at_end_of_value(&self) -> bool {
        let mut ahead = self.peek();
        ahead.skip_gap();
        ahead.rest().starts_with(['}', ']']) || ahead.key().is_some()
    }

    /// Skips to the next member or item, unless a new paragraph shows that the JSON was left open.
    fn reach_next(&mut self) -> bool {
        let start = self.at;
        self.skip_gap();
        let is_paragraph = self.rest().starts_with(char::is_uppercase)
            && self.text[start..self.at].matches('\n').count() > 1;
        if is_paragraph {
            self.at = start;
        }
        !is_paragraph
    }

    /// Passes a gap that proved to lie inside a value, so that it is not looked over again.
    fn skip_short_gap(&mut self) -> &'a str {
        let mut ahead = self.peek();
        ahead.skip_gap();
        &self.text[std::mem::replace(&mut self.at, ahead.at)..ahead.at]
    }

    fn is_at_comment(&self) -> bool {
        ["//", "/*", "# "].iter().any(|mark| self.rest().starts_with(mark))
            && !self.text[..self.at].ends_with([':', '/'])
    }

    /// The `|` of Kotlin's `trimMargin`, or the `>` of a quotation, before a member or a bracket.
    fn is_at_margin(&self) -> bool {
        let Some(rest) = self.rest().strip_prefix(['|', '>']) else { return false };
        let line = after(rest, 0, MAX_KEY_BYTES).split('\n').next().unwrap_or_default();
        before(self.text, self.at, MAX_KEY_BYTES).trim_end_matches([' ', '\t']).ends_with('\n')
            && line.contains([':', '{', '}', ']'])
    }

    fn skip_comment(&mut self) {
        let line = after(self.text, self.at, MAX_GAP_BYTES).split('\n').next().unwrap_or_default();
        let block_end = line.find("*/").filter(|_| line.starts_with("/*"));
        self.at += block_end.map_or(line.len(), |end| end + 2);
    }

    /// Skips what may stand between members: commas, comments, `...` and template syntax.
    fn skip_gap(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            if self.is_at_comment() {
                self.skip_comment();
            } else if self.is_at_margin() {
                self.at += 1;
            } else if let Some(length) = self.template_syntax() {
                self.at += length;
            } else if ![",", ";", "，", "...", "…", "\\n"].iter().any(|mark| self.eat(mark)) {
                return;
            }
        }
    }

    /// The length of a `{% if %}`, a `{{#each}}` or an interpolation that starts here.
    fn template_syntax(&self) -> Option<usize> {
        let inner = self.rest().strip_prefix('{')?;
        let inner = after(inner, 0, MAX_KEY_BYTES);
        let length = inner.find('}')?;
        let is_syntax = inner.starts_with('%') || !inner[..length].contains([':', '"', '\'', '\n']);
        is_syntax.then(|| {
            length + 2 + usize::from(inner.starts_with('{') && inner[length..].starts_with("}}"))
        })
    }
}
