//! Places as the protocol names them: by URI, by line from 0, and by UTF-16 unit.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::Source;
use crate::text::lines::utf16_prefix;

pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Position {
    pub fn at(source: &Source, offset: usize) -> Self {
        let number = source.lines.number_at(offset).max(1);
        let start = source.lines.span(number).map_or(offset, |line| line.start);
        // An editor hides the mark.
        match source.text[start..offset].trim_start_matches(BYTE_ORDER_MARK) {
            before if before.ends_with('\n') => Self { line: number, character: 0 },
            before => Self { line: number - 1, character: before.encode_utf16().count() as u32 },
        }
    }

    /// The number of its line from 1, and the byte in the file. Past the line's end, that end.
    pub fn in_source(self, source: &Source) -> Option<(u32, usize)> {
        let number = self.line.checked_add(1)?;
        let (span, line) = (source.line_span(number)?, source.line(number)?);
        Some((number, span.start + utf16_prefix(line, self.character as usize).len()))
    }
}

impl Range {
    pub fn of(source: &Source, span: &std::ops::Range<usize>) -> Self {
        Self { start: Position::at(source, span.start), end: Position::at(source, span.end) }
    }

    /// The whole line with this number from 1.
    pub fn of_line(number: u32) -> Self {
        let start = Position { line: number.saturating_sub(1), character: 0 };
        Self { start, end: Position { line: number, character: 0 } }
    }
}

/// The path of a local file's URI.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = rest.trim_prefix("localhost").strip_prefix('/')?;
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    Some(path_clean::clean(format!("{}{path}", if cfg!(windows) { "" } else { "/" })))
}
