//! Finds the block of keys at the top of a file, and what was meant to be one.

use std::ops::Range;

use super::markdown::{after_bom, comments_in};
use super::yaml;
use crate::model::{Field, Frontmatter, FrontmatterState, Source, YamlError};
use crate::text::lines::line_spans;

/// The file's frontmatter. It opens on the first byte and ends at the next three hyphens anywhere.
pub fn parse(source: &Source) -> Option<Frontmatter> {
    let text = source.text.as_str();
    let start = after_bom(text);
    let Some(body_start) = after_opening(text, start) else {
        let (state, block) = if text[start..].starts_with("---\r") {
            (FrontmatterState::CarriageReturns, block(source, start, start + 4))
        } else {
            let start = after_preamble(text, start);
            (FrontmatterState::Misplaced, block(source, start, after_opening(text, start)?))
        };
        return starts_with_key(source, &block).then_some(Frontmatter { state, ..block });
    };
    let mut block = block(source, 0, body_start);
    if block.span.end == block.body.end {
        return starts_with_key(source, &block)
            .then_some(Frontmatter { state: FrontmatterState::Unclosed, ..block });
    }

    let body = &text[block.body.clone()];
    let parsed = yaml::mapping(body).or_else(|_| {
        block.state = FrontmatterState::Repaired;
        yaml::mapping(&yaml::repaired(body))
    });
    let line = source.lines.number_at(body_start);
    match parsed {
        Ok(entries) => attach(entries, &mut block, line),
        Err(fault) => {
            block.state = FrontmatterState::Invalid;
            let unquoted = yaml::unquoted_value(body);
            let line = line + unquoted.as_ref().map_or(fault.line, |(line, _)| *line) - 1;
            let unquoted = unquoted.map(|(_, value)| value.into());
            block.error = Some(YamlError { line, unquoted, ..fault });
        }
    }
    if !starts_with_key(source, &block) && body.contains(char::is_alphanumeric) {
        (block.state, block.error) = (FrontmatterState::Prose, None);
    }
    Some(block)
}

/// Where the text after `block` starts, which is at the top unless agents take that for frontmatter.
pub fn end(block: Option<&Frontmatter>) -> usize {
    block.filter(|block| block.is_recognised()).map_or(0, |block| block.span.end)
}

/// Where the body starts, if a line of three hyphens stands at `start`.
fn after_opening(text: &str, start: usize) -> Option<usize> {
    let rest = text[start..].strip_prefix("---")?;
    let blank = &rest[..rest.len() - rest.trim_start().len()];
    Some(start + 3 + blank.rfind('\n')? + 1)
}

/// Where the text goes on after the blank lines, comment or title that people put first.
fn after_preamble(text: &str, start: usize) -> usize {
    let mut rest = text[start..].trim_start();
    if let Some(comment) = comments_in(rest).next().filter(|comment| comment.start == 0) {
        rest = rest[comment.end..].trim_start();
    }
    if rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
    }
    text.len() - rest.len()
}

fn block(source: &Source, start: usize, body_start: usize) -> Frontmatter {
    let text = source.text.as_str();
    let rest = &text[body_start..];
    let (body_end, end) = match rest.find("---") {
        Some(length) => (body_start + length, text.len() - rest[length + 3..].trim_start().len()),
        None => {
            let end = body_start + rest.find("\n\n").unwrap_or(rest.len());
            (end, end)
        }
    };
    Frontmatter {
        state: FrontmatterState::Valid,
        span: start..end,
        body: body_start..body_end,
        closed_mid_line: end > body_end && !text[..body_end].ends_with('\n'),
        error: None,
        fields: fields(source, body_start..body_end),
    }
}

/// The keys as they look, which is all there is to go by when the YAML is broken.
fn fields(source: &Source, body: Range<usize>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut margin = None;
    for span in line_spans(&source.text, body) {
        let line = &source.text[span.clone()];
        let indent = line.len() - line.trim_start().len();
        let key = line.split_once(':').filter(|(_, value)| !value.starts_with("//"));
        let key = key.map(|(key, _)| (key.trim().trim_matches(['"', '\'']), key.len() + 1));
        match key.filter(|(key, _)| is_key(key) && indent <= *margin.get_or_insert(indent)) {
            Some((key, length)) => fields.push(Field {
                key: key.to_owned(),
                line: source.lines.number_at(span.start),
                span: span.start + length..span.end,
                strings: Vec::new(),
            }),
            None => fields.last_mut().into_iter().for_each(|field| field.span.end = span.end),
        }
    }
    fields
}

fn is_key(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

fn starts_with_key(source: &Source, block: &Frontmatter) -> bool {
    block.fields.first().is_some_and(|field| {
        let before = source.text[block.body.start..field.span.start].lines().rev().skip(1);
        before.map(str::trim).all(|line| line.is_empty() || line.starts_with('#'))
    })
}

fn attach(entries: yaml::Entries, block: &mut Frontmatter, line: u32) {
    for (key, strings) in entries {
        match block.fields.iter_mut().rfind(|field| field.key == key) {
            Some(field) => field.strings = strings,
            // A mapping written in braces has no line for each key.
            None if is_key(&key) => {
                block.fields.push(Field { key, line, span: block.body.clone(), strings });
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use FrontmatterState::*;

    use super::*;

    #[test]
    fn each_form_has_its_state() {
        for (text, state) in [
            ("---\npaths: [a]\n---\nx", Some(Valid)),
            ("---\n---\nx", Some(Valid)),
            ("---\npaths: **/*.ts\n---\nx", Some(Repaired)),
            ("---\npaths:\n  - **/*.ts\n---\nx", Some(Invalid)),
            ("---\n# Rules\n\nUse tabs.\n\n---\nx", Some(Prose)),
            ("\n---\npaths: a\n---\nx", Some(Misplaced)),
            ("---\npaths: a\n\nx", Some(Unclosed)),
            ("# Title\n\n---\n\nUse tabs.\n", None),
        ] {
            assert_eq!(parse(&Source::from_text(text)).map(|block| block.state), state, "{text}");
        }
    }

    #[test]
    fn a_yaml_error_has_the_line_in_the_file() {
        let block = parse(&Source::from_text("---\npaths:\n  - a\n  - **/b\n---\n")).unwrap();
        assert_eq!(block.error.unwrap().line, 4);
    }
}
