//! Strings: quoted ones, heredocs, and Ruby's symbols, patterns and `%` literals.

use super::dialects::{Escapes, Family, Quote, RUBY_TEMPLATE};
use super::tokens::{Kind, Lexer, Piece, Token, closer, word_length};
use crate::check::languages::escapes::unescape;

impl<'a> Lexer<'a> {
    /// The string that starts here, if one does. `last` is the token before it on its line.
    pub(super) fn string(&mut self, last: Option<&Token>) -> Option<Kind<'a>> {
        let rest = self.rest();
        if let Some(&quote) = self.dialect.quotes.iter().find(|it| rest.starts_with(it.open)) {
            self.at += quote.open.len();
            return Some(Kind::Text(self.pieces(quote, None, quote.close)));
        }
        // `1<<bits` shifts.
        let follows_number =
            last.is_some_and(|last| matches!(last.kind, Kind::Number) && last.at.end == self.at);
        let heredoc =
            self.dialect.heredoc.filter(|it| rest.starts_with(it.open) && !follows_number);
        match heredoc {
            Some(quote) => self.heredoc(quote),
            None if self.dialect.family == Family::Ruby => self.ruby_literal(last),
            None => None,
        }
    }

    /// Reads up to `close`, or for `""` to the end. Each `nested` takes a `close` of its own.
    fn pieces(&mut self, quote: Quote, nested: Option<&str>, close: &str) -> Vec<Piece<'a>> {
        let (start, mut pieces, mut open) = (self.at, Vec::new(), 0);
        let mut from = start;
        loop {
            let is_plain = |letter: char| letter.is_alphanumeric() || letter == ' ';
            let rest = self.rest().trim_start_matches(is_plain);
            self.at = self.source.len() - rest.len();
            // A run of quotes ends with the three that close `"""say "hi""""`.
            let closes = !close.is_empty()
                && rest.starts_with(close)
                && (close.len() < 3 || !rest[1..].starts_with(close));
            let starts_hole = |mark: &&&str| match rest.strip_prefix(**mark) {
                Some(after) => {
                    **mark != "$"
                        || after.starts_with(|it: char| {
                            it.is_alphabetic()
                                || it == '_'
                                || self.dialect.family == Family::Shell && it.is_ascii_digit()
                        })
                }
                None => false,
            };
            let hole = quote.holes.iter().find(starts_hole);
            if hole.is_none() && !rest.is_empty() && (!closes || open > 0) {
                open += usize::from(nested.is_some_and(|it| rest.starts_with(it)));
                open -= usize::from(closes);
                let is_escape = quote.escapes != Escapes::None && rest.starts_with('\\');
                self.at += rest.ceil_char_boundary(1 + usize::from(is_escape));
                continue;
            }
            pieces.push(Piece::Text(decode(&self.source[from..self.at], quote), from..self.at));
            match hole {
                Some(mark) => pieces.push(Piece::Code(self.hole(mark))),
                None if closes => self.at += close.len(),
                None if !close.is_empty() => self.give_up(start, "this string is never closed"),
                None => {}
            }
            if hole.is_none() {
                return pieces;
            }
            from = self.at;
        }
    }

    fn hole(&mut self, mark: &str) -> Vec<Token<'a>> {
        let start = self.at;
        match mark.find(['{', '(']) {
            Some(bracket) => {
                self.at += bracket + 1;
                self.group(&mark[bracket..=bracket])
            }
            None => {
                self.at += 1 + word_length(&self.rest()[1..]);
                let (text, at) = (&self.source[start..self.at], start..self.at);
                vec![Token { kind: Kind::Word, text, at, starts_line: false, touches: true }]
            }
        }
    }

    /// `<<~NAME`, whose text starts on the next line. The rest of this line is still code.
    fn heredoc(&mut self, quote: Quote) -> Option<Kind<'a>> {
        let (source, family) = (self.source, self.dialect.family);
        let marked = &self.rest()[quote.open.len()..];
        let quoted = marked.trim_start_matches(['~', '-']);
        let quoted = if family == Family::Ruby { quoted } else { quoted.trim_start_matches(' ') };
        let named = quoted.strip_prefix(['\'', '"', '\\']).unwrap_or(quoted);
        let (name, after) = named.split_at(word_length(named));
        // In Ruby, `list <<item` appends.
        let is_operator =
            family == Family::Ruby && named == marked && name.starts_with(char::is_lowercase);
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') || is_operator {
            return None;
        }
        let closing_quote =
            usize::from(quoted.starts_with(['\'', '"']) && after.starts_with(['\'', '"']));
        let code_resumes = source.len() - after.len() + closing_quote;
        let before = self.after_heredocs.take().unwrap_or(code_resumes);
        let start = before + source.get(before..)?.find('\n')? + 1;
        // Only PHP has code go on after the closing name.
        let closes = |line: &&str| match line.trim().strip_prefix(name) {
            Some(after) => {
                after.is_empty()
                    || family != Family::Ruby
                        && word_length(after) == 0
                        && (family != Family::Shell || after.starts_with(')'))
            }
            None => false,
        };
        let lines = source[start..].split_inclusive('\n');
        let end = start + lines.take_while(|line| !closes(line)).map(str::len).sum::<usize>();
        let Some(indent) = source[end..].find(name) else {
            self.give_up(self.at, "this heredoc is never closed");
            return Some(Kind::Text(Vec::new()));
        };
        let is_raw =
            quoted.starts_with(['\'', '\\']) || family == Family::Shell && quoted.starts_with('"');
        let quote =
            if is_raw { Quote { escapes: Escapes::None, holes: &[], ..quote } } else { quote };
        (self.source, self.at) = (&source[..end], start);
        let pieces = self.pieces(quote, None, "");
        (self.source, self.at) = (source, code_resumes);
        self.after_heredocs = Some(end + indent + name.len());
        Some(Kind::Text(pieces))
    }

    fn ruby_literal(&mut self, last: Option<&Token>) -> Option<Kind<'a>> {
        let (before, rest) = self.source.split_at(self.at);
        let after = rest.strip_prefix([':', '/', '%', '?'])?;
        // `a / b` and `a/b` divide, and `split /b/` takes a pattern.
        let expects_value = last.is_none_or(|last| match last.kind {
            Kind::Mark => last.text != ".",
            Kind::Word => before.ends_with(' ') && !after.starts_with([' ', '=']),
            _ => false,
        });
        match rest.as_bytes()[0] {
            b':' if word_length(after) > 0
                && last.is_none_or(|last| last.at.end < self.at || expects_value) =>
            {
                self.at += 1;
                let start = self.at;
                self.plain();
                Some(Kind::Text(vec![Piece::Text(
                    self.source[start..self.at].into(),
                    start..self.at,
                )]))
            }
            b'/' if expects_value => {
                self.at += 1;
                self.pieces(RUBY_TEMPLATE, None, "/");
                Some(Kind::Mark)
            }
            b'?' if expects_value && after.starts_with(['\'', '"', '`', '#', '/']) => {
                self.at += 2;
                Some(Kind::Mark)
            }
            b'%' if expects_value => self.percent_literal(after),
            _ => None,
        }
    }

    /// `%q(text)`, `%w[two words]`, `%r{pattern}` and their kin.
    fn percent_literal(&mut self, after: &'a str) -> Option<Kind<'a>> {
        let (letter, delimited) = after.split_at(word_length(after));
        let open =
            delimited.get(..1).filter(|open| letter.len() < 2 && "([{<|!/".contains(open))?;
        let close = closer(open).or((open == "<").then_some(">"));
        let holes = if matches!(letter, "q" | "w" | "i") { &[] } else { RUBY_TEMPLATE.holes };
        self.at += 2 + letter.len();
        let start = self.at;
        let pieces = self.pieces(
            Quote { holes, ..RUBY_TEMPLATE },
            close.and(Some(open)),
            close.unwrap_or(open),
        );
        Some(match letter {
            "w" | "W" | "i" | "I" => {
                Kind::Group(self.words(self.source.get(start..self.at - 1).unwrap_or_default()))
            }
            "r" => Kind::Mark,
            _ => Kind::Text(pieces),
        })
    }

    /// Each word of `%w[..]`, as a string.
    fn words(&self, listed: &'a str) -> Vec<Token<'a>> {
        let word = |word: &str| {
            let start = self.source.as_bytes().element_offset(word.as_bytes().first()?)?;
            let at = start..start + word.len();
            let kind = Kind::Text(vec![Piece::Text(word.into(), at.clone())]);
            Some(Token { kind, text: "", at, starts_line: true, touches: false })
        };
        listed.split_whitespace().filter_map(word).collect()
    }
}

fn decode(written: &str, quote: Quote) -> String {
    match quote.escapes {
        Escapes::None => written.to_owned(),
        Escapes::Quote => written.replace("\\'", "'").replace("\\\\", "\\"),
        Escapes::All => unescape(written),
    }
}
