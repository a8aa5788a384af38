//! The frontmatter of skills and subagents as each agent reads it, and the files that a body attaches.

use serde_yaml::Mapping;

use super::{frontmatter, yaml};
use crate::model::{Field, Frontmatter, FrontmatterState, Source};

/// Frontmatter as Claude Code reads it: with no fields at all, unless the whole of it parses.
pub struct Header<'a> {
    source: &'a Source,
    pub block: Option<Frontmatter>,
}

impl<'a> Header<'a> {
    pub fn of(source: &'a Source) -> Self {
        Self { source, block: frontmatter::parse(source) }
    }

    /// Where the text after it starts.
    pub fn end(&self) -> usize {
        frontmatter::end(self.block.as_ref())
    }

    pub fn parses(&self) -> bool {
        use FrontmatterState::{Repaired, Valid};
        self.block.as_ref().is_some_and(|block| matches!(block.state, Valid | Repaired))
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.block.as_ref().filter(|_| self.parses())?.field(key)
    }

    /// The value of `key`, if that is one string, number or switch, and not blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        let field = self.field(key)?;
        let raw = self.source.text[field.span.clone()].trim();
        let text = match &field.strings[..] {
            [text] if text == raw || !field.is_list(self.source) => text.trim(),
            [] => raw.split(" #").next().map(str::trim_end).filter(|word| {
                word.parse::<f64>().is_ok() || word.to_lowercase().parse::<bool>().is_ok()
            })?,
            _ => return None,
        };
        (!text.is_empty()).then_some(text)
    }

    /// The items of `key`, from a list or between commas.
    pub fn items(&self, key: &str) -> Vec<&str> {
        let strings = self.field(key).into_iter().flat_map(|field| &field.strings);
        let items = strings.flat_map(|string| string.split(',')).map(str::trim);
        items.filter(|item| !item.is_empty()).collect()
    }
}

/// Frontmatter as the other agents find it: from a first line of three hyphens to the next.
pub struct Block<'a> {
    pub text: &'a str,
    /// Where the text after it starts.
    pub end: usize,
}

impl<'a> Block<'a> {
    /// A byte-order mark may come first.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n');
        let first =
            lines.next().filter(|line| line.trim_start_matches('\u{FEFF}').trim() == "---")?;
        let mut offset = first.len();
        lines.find_map(|line| {
            offset += line.len();
            let inside = &text[first.len()..offset - line.len()];
            (line.trim_end() == "---").then_some(Self { text: inside, end: offset })
        })
    }

    /// Its keys if it is strict YAML, or else the line in the file and the nature of the fault.
    pub fn keys(&self) -> Result<Mapping, (u32, String)> {
        strict(self.text)
    }

    /// The same, but one-line values may lack the quotes that they need.
    pub fn repaired_keys(&self) -> Result<Mapping, (u32, String)> {
        match self.keys() {
            Err(_) if !self.text.contains("\n\t") => strict(&yaml::repaired(self.text)),
            parsed => parsed,
        }
    }

    /// The line in the file on which `key` stands.
    pub fn line(&self, key: &str) -> Option<u32> {
        let has_key = |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
        Some(self.text.lines().position(has_key)? as u32 + 2)
    }

    /// The value of `key` as it looks, with the indented lines after it.
    pub fn loose_value(&self, key: &str) -> Option<String> {
        let mut lines = self.text.lines().skip(self.line(key)? as usize - 2);
        let first = lines.next()?[key.len() + 1..].trim();
        let more = lines.take_while(|line| line.starts_with([' ', '\t'])).map(str::trim);
        Some(more.fold(first.to_owned(), |value, line| value + " " + line).trim().to_owned())
    }
}

fn strict(text: &str) -> Result<Mapping, (u32, String)> {
    yaml::strict_mapping(text).map_err(|error| (error.line + 1, error.message))
}

/// What stands after ` #` on a `line` whose unquoted value was read as `value`.
pub fn comment_after(line: &str, value: &str) -> Option<String> {
    let rest = line.split_once(':')?.1.trim().strip_prefix(value)?.trim_start();
    rest.starts_with('#').then(|| rest.to_owned())
}

/// The path of each `@path` in the body of a skill, with its offset. Unlike an import, it counts in a fence.
pub fn attachments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('@').filter_map(|(at, _)| {
        text[..at].chars().next_back().is_none_or(char::is_whitespace).then_some(())?;
        let rest = &text[at + 1..];
        let path = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split(['"', '\n']).next()?,
            None => {
                let word = rest.split(char::is_whitespace).next()?.split('#').next()?;
                word.trim_end_matches(|last: char| !last.is_alphanumeric() && last != '_')
            }
        };
        (!path.is_empty()).then_some((at, path))
    })
}

#[test]
fn an_attachment_follows_white_space_and_ends_before_punctuation() {
    let text = "@a.md, b@c.md `@d.md` @\"e f.md\" @g.md#L3 @";
    assert_eq!(Vec::from_iter(attachments(text).map(|found| found.1)), ["a.md", "e f.md", "g.md"]);
}
