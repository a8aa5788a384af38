//! Markdown as Claude Code reads it: which comments it strips, and which `@path` it imports.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::markdown::{comments_in, is_inline, with_plain_line_ends};
use crate::model::Obstacle;
use crate::text::lines::rest_of_line;

/// Imports past this many in one file are not followed.
pub const MOST_IMPORTS: usize = 5_000;
const LONGEST_PATH: usize = 4_096;

#[derive(Debug, Default)]
pub struct Scan {
    /// The bytes that go with the stripped comments.
    pub comments: Vec<Range<usize>>,
    /// The imports, in the order followed.
    pub imports: Vec<Written>,
    /// The regions that are not searched for imports, in order, each with what hides it.
    pub blind: Vec<(Range<usize>, Obstacle)>,
}

/// An import as it stands in the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Written {
    /// Its bytes, from the `@` on.
    pub span: Range<usize>,
    /// The path that Claude Code takes it for.
    pub path: String,
}

impl Written {
    /// Its bytes in `text`, without the punctuation that Claude Code forgives.
    pub fn bare_span(&self, text: &str) -> Range<usize> {
        self.span.start
            ..self.span.start + without_forgiven_punctuation(&text[self.span.clone()]).len()
    }
}

impl Scan {
    /// What keeps the text at `offset` from being searched as parsed Markdown.
    pub fn obstacle_at(&self, offset: usize) -> Option<Obstacle> {
        let (span, obstacle) =
            self.blind[..self.blind.partition_point(|(s, _)| s.start <= offset)].last()?;
        span.contains(&offset).then_some(*obstacle)
    }
}

/// Scans `text` from `start`, where its frontmatter ends.
pub fn scan(text: &str, start: usize) -> Scan {
    let mut scanner =
        Scanner { text, scan: Scan::default(), run: None, block: None, found: Vec::new() };
    scanner.scan.blind.push((0..start, Obstacle::Quoted));
    if !text[start..].contains('@') && !text[start..].contains("<!--") {
        return scanner.scan;
    }
    let plain = with_plain_line_ends(&text[start..]);
    let body = with_claudes_tags(&plain);
    let mut events =
        Parser::new(&body).into_offset_iter().map(|(e, r)| (e, start + r.start..start + r.end));
    let mut open: Vec<TagEnd> = Vec::new();
    while let Some((event, span)) = events.next() {
        match event {
            Event::Text(_) | Event::SoftBreak => {
                scanner.text(span, matches!(event, Event::SoftBreak))
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                scanner.end_block(&open);
                events.find(|(event, _)| matches!(event, Event::End(_)));
                scanner.code_block(span, &kind);
            }
            Event::Start(Tag::HtmlBlock) => {
                scanner.end_block(&open);
                events.find(|(event, _)| matches!(event, Event::End(_)));
                scanner.html_block(span, open.is_empty());
            }
            Event::Start(Tag::Image { .. }) => {
                events.find(|(event, _)| matches!(event, Event::End(TagEnd::Image)));
                scanner.markup(span, true);
            }
            _ if is_inline(&event) => {
                scanner.markup(span, matches!(event, Event::Code(_) | Event::InlineHtml(_)));
            }
            _ => {
                scanner.end_block(&open);
                match event {
                    Event::Start(tag) => open.push(tag.to_end()),
                    Event::End(_) => drop(open.pop()),
                    _ => {}
                }
            }
        }
    }
    scanner.scan
}

struct Scanner<'a> {
    text: &'a str,
    scan: Scan,
    /// The run of plain text being read.
    run: Option<Range<usize>>,
    /// The paragraph or heading being read, and the imports in its runs.
    block: Option<Range<usize>>,
    found: Vec<Written>,
}

impl Scanner<'_> {
    fn text(&mut self, mut span: Range<usize>, is_line_end: bool) {
        let escape = usize::from(self.block.is_none() && self.text[..span.start].ends_with('\\'));
        self.extend_block(&(span.start - escape..span.end));
        let gap_start = self.run.as_ref().map_or(0, |run| run.end.min(span.start));
        let gap = &self.text[gap_start..span.start];
        // The parser leaves the backslash of an escape out of both neighbours.
        if !is_line_end && gap.ends_with('\\') {
            self.end_run();
            span.start = self.text.ceil_char_boundary(span.start + 1).min(span.end);
        } else if gap.ends_with('>') {
            self.end_run();
        }
        self.run.get_or_insert(span.clone()).end = span.end;
    }

    fn markup(&mut self, span: Range<usize>, hides: bool) {
        self.extend_block(&span);
        self.end_run();
        if hides {
            self.scan.blind.push((span, Obstacle::Quoted));
        }
    }

    fn extend_block(&mut self, span: &Range<usize>) {
        let block = self.block.get_or_insert(span.clone());
        block.end = block.end.max(span.end);
    }

    fn end_run(&mut self) {
        if let Some(run) = self.run.take() {
            self.found.extend(imports_in(self.text, run).take(MOST_IMPORTS));
        }
    }

    fn end_block(&mut self, open: &[TagEnd]) {
        self.end_run();
        let Some(block) = self.block.take() else { return };
        let mut found = std::mem::take(&mut self.found);
        if matches!(open, [.., TagEnd::Item] | [.., TagEnd::Item, TagEnd::Paragraph]) {
            found.splice(..0, imports_in(self.text, block).take(MOST_IMPORTS));
        }
        self.add(found);
    }

    fn add(&mut self, found: impl IntoIterator<Item = Written>) {
        let room = MOST_IMPORTS - self.scan.imports.len();
        self.scan.imports.extend(found.into_iter().take(room));
    }

    fn code_block(&mut self, span: Range<usize>, kind: &CodeBlockKind) {
        let block = self.text[span.clone()].trim();
        let fence = block.get(..3).unwrap_or_default();
        let obstacle = match kind {
            CodeBlockKind::Indented => Obstacle::Indented,
            _ if block.len() > 3 && block.ends_with(fence) => Obstacle::Quoted,
            _ => Obstacle::UnclosedFence,
        };
        self.scan.blind.push((span, obstacle));
    }

    fn html_block(&mut self, span: Range<usize>, is_top_level: bool) {
        let block = &self.text[span.clone()];
        let comments: Vec<_> =
            comments_in(block).map(|c| span.start + c.start..span.start + c.end).collect();
        let is_comment = block.trim_start().starts_with("<!--");
        if !is_comment || comments.is_empty() {
            let obstacle = if is_comment { Obstacle::Quoted } else { Obstacle::Html };
            return self.scan.blind.push((span, obstacle));
        }
        let ends = comments.iter().skip(1).map(|comment| comment.start).chain([span.end]);
        let remains: Vec<_> =
            comments.iter().zip(ends).map(|(comment, end)| comment.end..end).collect();
        for remain in &remains {
            self.add(imports_in(self.text, remain.clone()));
        }
        self.scan.blind.extend(comments.iter().map(|comment| (comment.clone(), Obstacle::Quoted)));
        if !is_top_level {
            return;
        }
        if remains.iter().all(|remain| self.text[remain.clone()].trim().is_empty()) {
            // Nothing else is on its lines, so they go too, with the empty lines after them.
            let start = self.text[..span.start].trim_end_matches(' ').len();
            let end =
                self.text.len() - self.text[span.end..].trim_start_matches(['\n', '\r']).len();
            self.scan.comments.push(start..end);
        } else {
            self.scan.comments.extend(comments);
        }
    }
}

/// White space as JavaScript has it, which includes the byte-order mark.
pub fn is_space(character: char) -> bool {
    (character.is_whitespace() && character != '\u{85}') || character == '\u{FEFF}'
}

/// Whether `path` starts with a character that an import may start with.
pub fn starts_like_import(path: &str) -> bool {
    path.starts_with("~/")
        || path.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/".contains(c))
}

/// `path` without the punctuation that Claude Code forgives, which it does only after `.md`.
pub fn without_forgiven_punctuation(path: &str) -> &str {
    let bare = path.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '}']);
    let is_markdown =
        bare.as_bytes().last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b".md"));
    if is_markdown { bare } else { path }
}

fn imports_in(text: &str, run: Range<usize>) -> impl Iterator<Item = Written> {
    let within = &text[run.clone()];
    let mut resume = 0;
    memchr::memchr_iter(b'@', within.as_bytes()).filter_map(move |at| {
        if at < resume || !within[..at].chars().next_back().is_none_or(is_space) {
            return None;
        }
        let mut characters = within[at + 1..].char_indices().peekable();
        let length = loop {
            match characters.next() {
                Some((_, '\\')) if characters.next_if(|&(_, next)| next == ' ').is_some() => {}
                Some((length, character)) if character == '\\' || is_space(character) => {
                    break length;
                }
                Some(_) => {}
                None => break within.len() - at - 1,
            }
        };
        resume = at + 1 + length;
        let path = within[at + 1..resume].split('#').next()?;
        (starts_like_import(path) && path != "/" && length <= LONGEST_PATH).then(|| Written {
            span: run.start + at..run.start + resume,
            path: without_forgiven_punctuation(path).replace("\\ ", " "),
        })
    })
}

/// Respells tags so that a CommonMark parser treats them as Claude Code does: `_` is allowed in a name,
/// and a name that merely starts like a raw-text element opens no block.
fn with_claudes_tags(text: &str) -> Cow<'_, str> {
    const RAW_TEXT: [&str; 4] = ["pre", "script", "style", "textarea"];
    let mut respelt = Cow::Borrowed(text);
    for bracket in memchr::memchr_iter(b'<', text.as_bytes()) {
        let start = bracket + 1 + usize::from(text[bracket + 1..].starts_with('/'));
        let length = text[start..]
            .bytes()
            .take_while(|b| b.is_ascii_alphanumeric() || b"_-".contains(b))
            .count();
        let name = text[start..start + length].to_ascii_lowercase();
        let is_alone = || {
            let rest = rest_of_line(text, start, 200).trim_end();
            rest.find('>').is_some_and(|end| end + 1 == rest.len())
        };
        if RAW_TEXT.iter().any(|raw| name.starts_with(raw) && name != *raw) && is_alone() {
            respelt.to_mut().replace_range(bracket..=bracket, "x");
        } else if name.contains('_') {
            respelt.to_mut().replace_range(start..start + length, &name.replace('_', "-"));
        }
    }
    respelt
}
