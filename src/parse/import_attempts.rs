//! Reads each `@` as its author meant it, to explain the imports that an agent overlooks.

use std::ops::Range;

use crate::text::file_names::{extension, is_document};
use crate::text::lines::rest_of_line;

const MOST_ATTEMPTS: usize = 2_000;
const LONGEST_PATH: usize = 300;
const MOST_WORDS_IN_A_NAME: usize = 4;

/// An `@` and the paths that a person could take it to name.
#[derive(Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The offset of the `@`.
    pub at: usize,
    /// The likeliest reading first.
    pub readings: Vec<Reading>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reading {
    /// The bytes that spell the path, with any quotes around it.
    pub span: Range<usize>,
    pub path: String,
}

/// Every `@` in `text` that is followed by something like a path.
pub fn attempts(text: &str) -> impl Iterator<Item = Attempt> {
    memchr::memchr_iter(b'@', text.as_bytes())
        .take(MOST_ATTEMPTS)
        .map(|at| Attempt { at, readings: readings(text, at + 1) })
        .filter(|attempt| !attempt.readings.is_empty())
}

fn readings(text: &str, start: usize) -> Vec<Reading> {
    let line = rest_of_line(text, start, LONGEST_PATH);
    let reading = |length: usize, path: &str| Reading {
        span: start..start + length,
        path: path.trim_start().replace("\\ ", " ").replace("%20", " ").replace('\\', "/"),
    };
    if let Some((path, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return vec![reading(path.len() + 2, path)];
    }

    let mut found = Vec::new();
    let mut end = 0;
    for word in 0..MOST_WORDS_IN_A_NAME {
        let is_path = |c: char| c.is_alphanumeric() || "._-/~+%\\".contains(c);
        end += line[end..].find(|c| !is_path(c)).unwrap_or(line.len() - end);
        let path = up_to_extension(line[..end].trim_end_matches(['.', '_', '~', '\\']));
        if path.contains(char::is_alphanumeric) && (word == 0 || is_document(path)) {
            found.push(reading(path.len(), path));
        }
        if is_document(path) || !line[end..].starts_with(' ') {
            break;
        }
        end += 1;
    }
    found
}

/// In scripts without spaces, the sentence goes straight on after the extension.
fn up_to_extension(path: &str) -> &str {
    let tail = extension(path).unwrap_or_default();
    let ascii = tail.bytes().take_while(u8::is_ascii).count();
    if ascii > 0 { &path[..path.len() - tail.len() + ascii] } else { path }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intended_path_is_among_the_readings() {
        for (text, path) in [
            ("(@docs/a.md)", "docs/a.md"),
            ("see @package.json, then", "package.json"),
            ("@style guide.md now", "style guide.md"),
            ("@\"g h.md\"", "g h.md"),
            ("见@a.md以了解", "a.md"),
            ("@docs\\a.md", "docs/a.md"),
        ] {
            let attempt = attempts(text).next().unwrap();
            assert!(attempt.readings.iter().any(|reading| reading.path == path), "{attempt:?}");
        }
    }
}
