//! Byte offsets to line numbers and back.

use std::ops::Range;

/// Where each line of a text starts. LF, CRLF and a lone CR all end a line.
#[derive(Debug, Clone)]
pub struct Lines {
    starts: Vec<usize>,
    length: usize,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !(bytes[at] == b'\r' && bytes.get(at + 1) == Some(&b'\n')));
        let starts = std::iter::once(0).chain(ends.map(|at| at + 1));
        Self { starts: starts.filter(|&start| start < text.len()).collect(), length: text.len() }
    }

    /// How many lines there are; a final line end starts no new one.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The first and last line that `span` touches.
    pub fn numbers_of(&self, span: &Range<usize>) -> (u32, u32) {
        (self.number_at(span.start), self.number_at(span.end.saturating_sub(1).max(span.start)))
    }

    /// The bytes of line `number`, its line end included.
    pub fn span(&self, number: u32) -> Option<Range<usize>> {
        let index = (number as usize).checked_sub(1)?;
        Some(*self.starts.get(index)?..self.starts.get(index + 1).copied().unwrap_or(self.length))
    }

    /// The bytes of each line, line ends included.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (1..=self.count() as u32).filter_map(|number| self.span(number))
    }
}

/// The line from `start` on, up to `most` bytes of it.
pub fn rest_of_line(text: &str, start: usize, most: usize) -> &str {
    text[start..text.floor_char_boundary(start + most)].lines().next().unwrap_or_default()
}

/// The bytes of each line within `span`, line ends included.
pub fn line_spans(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let lines = Lines::of(&text[span.clone()]);
    lines.spans().map(|line| span.start + line.start..span.start + line.end).collect()
}

/// The byte offset at which `text` reaches `units` UTF-16 code units, or `None` if it fits in them.
pub fn utf16_offset(text: &str, units: usize) -> Option<usize> {
    if text.len() <= units {
        return None;
    }
    let mut used = 0;
    text.char_indices().find_map(|(offset, character)| {
        used += character.len_utf16();
        (used > units).then_some(offset)
    })
}

/// As much of `text` as fits in `units` UTF-16 code units.
pub fn utf16_prefix(text: &str, units: usize) -> &str {
    &text[..utf16_offset(text, units).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        let lines = Lines::of("a\r\nb\rc\nd\n");
        assert_eq!(lines.count(), 4);
        assert_eq!([0, 2, 3, 5, 7].map(|offset| lines.number_at(offset)), [1, 1, 2, 3, 4]);
        assert_eq!(lines.span(2), Some(3..5));
    }

    #[test]
    fn an_emoji_is_two_units() {
        assert_eq!(utf16_offset("a😀b", 2), Some(1));
        assert_eq!(utf16_offset("a😀b", 4), None);
    }
}
