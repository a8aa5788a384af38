//! The terms that a code span is compared by.
//!
//! A ban on `go test` is broken by `go test ./pkg/...`. So a ban names its whole span, less any
//! placeholder, and an order involves each start of its own, and each flag.

use super::lexicon::Class;
use super::pieces::{Piece, pieces};
use super::tokens::Token;
use crate::text::is_among;

const MOST_PARTS: usize = 5;
/// A longer span is a program, and not the name of something.
const LONGEST_SPAN: usize = 120;
/// These start another program, which is the one that counts.
const LAUNCHERS: [&str; 10] = [
    "sudo ",
    "npx ",
    "bunx ",
    "uvx ",
    "pnpm exec ",
    "pnpm dlx ",
    "uv run ",
    "poetry run ",
    "python -m ",
    "python3 -m ",
];

/// A span without its placeholders, in lower case.
pub struct Name {
    /// What comes before the first flag.
    head: String,
    flags: Vec<String>,
}

impl Name {
    pub fn of(span: &str) -> Option<Self> {
        let span = Some(span).filter(|span| span.len() <= LONGEST_SPAN)?;
        let span = LAUNCHERS.iter().fold(span, |rest, it| rest.strip_prefix(it).unwrap_or(rest));
        // In `localhost:PORT` and `Optional[T]` the capitals stand for any value.
        let is_open = |(start, end): &(&str, &str)| {
            let is_long = end.len() > 2 || span[start.len()..].starts_with('[');
            is_long && end.bytes().all(|it| it.is_ascii_uppercase() || it == b']')
        };
        let open = span.rsplit_once([':', '/', '[']).filter(is_open);
        let span = open.map_or(span, |(start, _)| &span[..=start.len()]);
        let span =
            span.to_lowercase().replacen(" run ", " ", usize::from(span.contains("npm run")));
        let (words, flags) = span.split_at(match span.starts_with('-') {
            true => 0,
            false => span.find(" -").unwrap_or(span.len()),
        });
        let marks = words.char_indices().find_map(|(at, letter)| match letter {
            '…' => Some(at),
            '*' if !words[at..].starts_with("* ") => Some(at),
            '.' if words[at..].starts_with("...") => Some(at),
            '<' if words[..at].ends_with([' ', '/', ':', '(']) => Some(at),
            '(' if words[at..].starts_with("()") => Some(at + 1),
            _ => None,
        });
        let head = &words[..marks.unwrap_or(words.len())];
        let head = head.trim_start_matches('.').trim_end_matches([' ', '!']).to_owned();
        // A flag's value may be all that is wrong with it.
        let flags = flags.split(' ').filter(|word| word.len() > 1 && word.starts_with('-'));
        let flags = Vec::from_iter(flags.take(MOST_PARTS).map(str::to_owned));
        (head.len() > 1 || !flags.is_empty()).then_some(Self { head, flags })
    }

    /// All that an order must use to break a ban on it, the most telling first.
    pub fn parts(self) -> impl Iterator<Item = String> {
        Some(self.head).filter(|head| !head.is_empty()).into_iter().chain(self.flags)
    }

    /// All that a ban may name: the head up to the end of each word, call or folder, each flag, and
    /// each named argument.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        let ends = self.head.match_indices([' ', '(', '[', '/', ':', '.', '=']).take(MOST_PARTS);
        let ends = ends.flat_map(|(at, mark)| match mark {
            " " => [at, 0],
            "(" if at + 1 < self.head.len() => [at, at + 1],
            "=" if self.head.starts_with('=') => [0, 0],
            _ => [at + 1, 0],
        });
        let starts = ends.chain([self.head.len()]).map(|end| &self.head[..end]);
        let arguments = self.head.split(['(', ')', ',']).skip(1).filter(|it| it.contains('='));
        let flags = self.flags.iter().flat_map(|it| [it, it.split('=').next().unwrap_or(it)]);
        starts.chain(arguments.map(str::trim)).chain(flags).filter(|part| part.len() > 1)
    }
}

/// The term for a span as it stands, with nothing added to it.
pub fn verbatim(span: &str) -> String {
    format!("`{span}`")
}

/// The spans that `text` gives in brackets right after `token` as cases of it: "(`a`, `b`, etc.)".
pub fn bracketed<'a>(text: &'a str, token: &Token) -> Vec<&'a str> {
    let start = token.text.as_bytes().first().and_then(|it| text.as_bytes().element_offset(it));
    let after = start.map_or("", |start| &text[start + token.text.len()..]);
    // One word may stand between: "barrel files (`index.ts`)".
    let after = after.trim_start_matches(['`', '*', ' ']).trim_start_matches(char::is_alphabetic);
    let Some(inside) = after.trim_start_matches(['*', ' ']).strip_prefix('(') else {
        return Vec::new();
    };
    let inside = pieces(&inside[..inside.floor_char_boundary(2 * LONGEST_SPAN)]);
    let spans =
        inside.iter().take_while(|piece| **piece != Piece::Close).map(|piece| match piece {
            // One word is as often the name of what to use instead.
            Piece::Code(span) => {
                Some(Some(*span).filter(|it| !it.bytes().all(|it| it.is_ascii_alphabetic())))
            }
            Piece::Mark(Class::Comma | Class::Because | Class::Stop) => Some(None),
            Piece::Word(word) if is_among(word, "or and etc") => Some(None),
            _ => None,
        });
    spans.collect::<Option<Vec<_>>>().into_iter().flatten().flatten().collect()
}
