//! A view of JSON text that decodes only what is asked for. Most of a transcript is tool output
//! that nobody reads, and stepping over it is several times quicker than parsing it.

use serde_json::Value;

/// The text of one value. It is empty for a value that is absent.
#[derive(Debug, Clone, Copy, Default)]
pub struct Json<'a>(&'a [u8]);

/// An object's members, for looking up several.
pub struct Object<'a>(Vec<(&'a [u8], Json<'a>)>);

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().find(|(name, _)| *name == key.as_bytes()).map(|it| it.1).unwrap_or_default()
    }
}

impl<'a> Json<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self(text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).trim_ascii())
    }

    pub fn exists(self) -> bool {
        !self.0.is_empty() && self.0 != b"null"
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with(b"[")
    }

    pub fn is_true(self) -> bool {
        self.0 == b"true"
    }

    /// A string as it is written, which is its text if that needs no escapes.
    pub fn name(self) -> &'a str {
        let inside = self.0.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        inside.and_then(|inside| str::from_utf8(inside).ok()).unwrap_or_default()
    }

    pub fn text(self) -> Option<String> {
        self.0.starts_with(b"\"").then(|| serde_json::from_slice(self.0).ok())?
    }

    /// About the first `length` bytes of a string, and an ellipsis if there are more.
    pub fn start(self, length: usize) -> Option<String> {
        if self.0.len() <= length {
            return self.text();
        }
        // A cut may fall inside a character, or a pair of escapes.
        let cut = |back| Json(&[&self.0[..length - back], b"\""].concat()).text();
        (0..12).find_map(cut).map(|start| start + "…")
    }

    pub fn value(self) -> Value {
        serde_json::from_slice(self.0).unwrap_or_default()
    }

    /// A time in milliseconds since 1970.
    pub fn time(self) -> Option<i64> {
        Some(self.name().parse::<jiff::Timestamp>().ok()?.as_millisecond())
    }

    pub fn get(self, key: &str) -> Self {
        self.members().find(|(name, _)| *name == key.as_bytes()).map(|it| it.1).unwrap_or_default()
    }

    /// It has no members if it is only half written.
    pub fn object(self) -> Object<'a> {
        let mut members = Vec::with_capacity(24);
        members.extend(self.members());
        let end = members
            .last()
            .map_or(0, |(_, last)| last.0.as_ptr_range().end.addr() - self.0.as_ptr().addr());
        Object(if self.0[end..].trim_ascii() == b"}" { members } else { Vec::new() })
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.parts(b"[")
    }

    fn members(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut parts = self.parts(b"{");
        std::iter::from_fn(move || {
            let key = parts.next()?.0;
            Some((key.get(1..key.len() - 1)?, parts.next()?))
        })
    }

    /// The keys and values directly inside the bracket `open`, up to the first that is not whole.
    fn parts(self, open: &[u8; 1]) -> impl Iterator<Item = Self> + use<'a> {
        let mut rest = self.0.strip_prefix(open).unwrap_or_default();
        std::iter::from_fn(move || {
            rest = &rest[rest.iter().position(|byte| !b",: \t\r\n".contains(byte))?..];
            let part;
            (part, rest) = rest.split_at(length_of_value(rest).filter(|&length| length > 0)?);
            Some(Self(part))
        })
    }
}

fn length_of_value(text: &[u8]) -> Option<usize> {
    if !b"\"[{".contains(text.first()?) {
        return text.iter().position(|byte| b",]} \t\r\n".contains(byte));
    }
    let (mut at, mut depth) = (0, 0usize);
    loop {
        match text.get(at)? {
            b'"' => at = closing_quote(text, at)?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
}

fn closing_quote(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        // Most strings are short keys, for which a call costs more than the search.
        let rest = &text[at + 1..];
        let near = rest.first_chunk().map(|&bytes| first_quote(u128::from_le_bytes(bytes)));
        at += 1 + near.filter(|&at| at < 16).or_else(|| memchr::memchr(b'"', rest))?;
        if text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
            return Some(at);
        }
    }
}

/// The place of the first quote among 16 bytes, or 16.
fn first_quote(bytes: u128) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let others = bytes ^ (ONES * b'"' as u128);
    (others.wrapping_sub(ONES) & !others & (ONES << 7)).trailing_zeros() as usize / 8
}
