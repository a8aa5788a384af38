//! Cuts one line of Markdown into words, code spans and the punctuation that bears on its grammar.

use super::lexicon::Class;
use crate::text::words::is_cjk;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Piece<'a> {
    Word(&'a str),
    Code(&'a str),
    /// A run of Chinese, Japanese or Korean.
    Unspaced(&'a str),
    Mark(Class),
    Open,
    Close,
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::with_capacity(text.len() / 4);
    let mut rest = text.strip_prefix("[ ]").or(text.strip_prefix("[x]")).unwrap_or(text);
    while let Some(first) = rest.chars().next() {
        if first == ' ' || first.is_ascii_alphabetic() && !rest[1..].starts_with('.') {
            let (word, after) = rest.split_at(if first == ' ' { 1 } else { word_length(rest) });
            found.extend((first != ' ').then_some(Piece::Word(word)));
            rest = after;
            continue;
        }
        let after = &rest[first.len_utf8()..];
        let before = &text[..text.len() - rest.len()];
        let mut length = first.len_utf8();
        match first {
            '`' => {
                let code = rest.trim_start_matches('`');
                let fence = &rest[..rest.len() - code.len()];
                let end = code.find(fence);
                found.extend(end.map(|end| Piece::Code(code[..end].trim())));
                length = fence.len() + end.map_or(0, |end| end + fence.len());
                length += usize::from(rest[length..].starts_with('s'));
            }
            '"' | '“' if let Some((quoted, beyond)) = after.split_once(['"', '”']) => {
                found.push(Piece::Code(quoted));
                let is_last =
                    quoted.ends_with('.') && beyond.trim_start().starts_with(char::is_uppercase);
                found.extend(is_last.then_some(Piece::Mark(Class::Stop)));
                length = rest.len() - beyond.len();
            }
            // A dash after a bold or code word ends a label.
            '-' | '—' | '–'
                if before.ends_with(' ')
                    && before.trim_end().ends_with(['*', '`'])
                    && rest.trim_start_matches(first).starts_with(' ') =>
            {
                found.push(Piece::Mark(Class::Colon));
                length = rest.len() - rest.trim_start_matches(first).len();
            }
            ']' if after.starts_with('(') => {
                length = rest.find(')').map_or(rest.len(), |end| end + 1)
            }
            '(' | '（' => found.push(Piece::Open),
            ')' | '）' => found.push(Piece::Close),
            _ if let Some(class) = mark(first, after) => found.push(Piece::Mark(class)),
            '%' => found.push(Piece::Word("%")),
            '/' if before.trim_end().ends_with('`') && after.trim_start().starts_with('`') => {
                found.push(Piece::Word("or"))
            }
            _ if is_cjk(first) => {
                length = rest.find(|letter| !is_cjk(letter)).unwrap_or(rest.len());
                found.push(Piece::Unspaced(&rest[..length]));
            }
            _ if first.is_alphanumeric()
                || first == '.' && after.starts_with(char::is_alphabetic) =>
            {
                length = word_length(rest);
                found.push(match &rest[..length] {
                    "e.g" | "i.e" => {
                        length += usize::from(rest[length..].starts_with('.'));
                        Piece::Mark(Class::Because)
                    }
                    word => Piece::Word(word),
                });
            }
            _ => {}
        }
        rest = &rest[length..];
    }
    found
}

/// The class of a punctuation mark or symbol, going by what comes `after` it.
fn mark(symbol: char, after: &str) -> Option<Class> {
    let is_spaced = after.is_empty() || after.starts_with([' ', '*', '_', '"', ')']);
    let is_bound =
        || after.trim_start_matches([' ', '=']).starts_with(|c: char| c.is_ascii_digit());
    match symbol {
        ',' | '，' | '、' => Some(Class::Comma),
        ':' | '：' | '|' => Some(Class::Colon),
        '.' | '!' | '?' | ';' if is_spaced => Some(Class::Stop),
        // What is turned down after a dash belongs to the sentence before it.
        '-' | '—' | '–' if after.starts_with(" never ") || after.starts_with(" not ") => {
            Some(Class::Comma)
        }
        '-' if after.starts_with(' ') => Some(Class::Stop),
        '。' | '！' | '？' | '；' | '—' | '–' | '→' => Some(Class::Stop),
        '❌' | '🚫' | '⛔' | '✗' | '✘' | '❎' => Some(Class::Bad),
        '✅' | '✓' | '✔' => Some(Class::Must),
        '<' | '≤' if is_bound() => Some(Class::Most),
        '>' | '≥' if is_bound() => Some(Class::Least),
        _ => None,
    }
}

/// A word may have marks inside it (`don't`, `Day.js`, `async/await`). A number ends before its unit.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let is_letter = |letter: char| {
        letter.is_ascii_digit() || (!is_number && letter.is_alphabetic() && !is_cjk(letter))
    };
    let plain = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if text[plain..].starts_with(' ') {
        return plain;
    }
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        let is_joint =
            matches!(letter, '.' | '_' | '\'' | '’' | '/' | ':') || (is_number && letter == ',');
        let is_inside = is_joint && letters.peek().is_some_and(|&(_, next)| is_letter(next));
        if !is_letter(letter) && !is_inside {
            return at;
        }
    }
    text.len()
}
