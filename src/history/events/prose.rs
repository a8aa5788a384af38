//! The sentences of a message, and the names in a sentence.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::squeeze;

/// A longer "sentence" is a log or a list without stops.
const LONGEST_SENTENCE: usize = 400;
/// Nobody wraps text at fewer columns.
const NARROWEST_WRAP: usize = 46;

/// Compiles `pattern` on first use. Cues are English, so classes such as `\w` are ASCII.
macro_rules! cue {
    ($($pattern:expr),+ $(,)?) => {
        std::sync::LazyLock::new(|| $crate::history::events::prose::compile(concat!($($pattern),+)))
    };
}
pub(super) use cue;

pub(super) type Cue = LazyLock<Regex>;

pub(super) fn compile(pattern: &str) -> Regex {
    let ascii =
        pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]").replace(r"\d", "[0-9]");
    Regex::new(&ascii).expect("the cues are constants, and the tests use each")
}

#[derive(Debug, Clone)]
pub struct Sentence {
    /// As it was written, on one line.
    pub text: String,
    /// In lower case, with `_` for each code span, quotation and address: those are mentioned, not said.
    pub said: String,
    /// Whether it is the first of its paragraph or list item.
    pub opens_paragraph: bool,
    pub is_item: bool,
}

impl Sentence {
    fn new(text: &str, opens_paragraph: bool, is_item: bool) -> Self {
        static MENTIONED: Cue = cue!(r#"`[^`]*`|"[^"]*"|“[^”]*”|https?://[^ ]+"#);
        let said =
            MENTIONED.replace_all(text, "_").to_lowercase().replace('’', "'").replace("**", "");
        Self { text: text.to_owned(), said, opens_paragraph, is_item }
    }

    /// Whether it is whole, and neither a question nor the lead-in to something else.
    pub fn is_statement(&self) -> bool {
        self.text.len() <= LONGEST_SENTENCE
            && !self.text.ends_with([':', ','])
            && !self.said.contains('?')
    }

    pub fn length(&self) -> usize {
        self.said.split(' ').count()
    }
}

/// The sentences of `message`, without its code, quoted lines, tables, headings and trailers.
pub fn sentences(message: &str) -> Vec<Sentence> {
    static ITEM: Cue = cue!(r"^(?:[-*+•]|\d{1,2}[.)]) +");
    static LINK: Cue = cue!(r"\[([^\[\]]+)\]\([^() ]+\)");
    static NOT_PROSE: Cue =
        cue!(r"^(?:[>|$]|#+ |//|<!--|\[.\] |[A-Za-z]+(?:-[A-Za-z]+)+: |[0-9a-f]{7,40} )");
    let mut paragraphs = vec![(String::new(), false)];
    let (mut in_fence, mut last_width) = (false, 0);
    for line in message.lines() {
        let trimmed = line.trim();
        let is_fence = trimmed.starts_with("```") || trimmed.starts_with("~~~");
        in_fence ^= is_fence && trimmed.matches("```").count() < 2;
        let unmarked = ITEM.replace(trimmed, "");
        let is_item = unmarked.len() < trimmed.len();
        let is_first = paragraphs.last().is_none_or(|(text, _)| text.is_empty());
        let is_code = is_first && !is_item && (line.starts_with("    ") || line.starts_with('\t'));
        if in_fence || is_fence || is_code || trimmed.is_empty() || NOT_PROSE.is_match(&unmarked) {
            paragraphs.push((String::new(), false));
        } else if let Some((paragraph, _)) =
            paragraphs.last_mut().filter(|(text, _)| !is_item && runs_on(text, last_width, trimmed))
        {
            paragraph.extend([" ", trimmed]);
        } else {
            paragraphs.push((unmarked.into_owned(), is_item));
        }
        last_width = line.len();
    }
    paragraphs
        .iter()
        .flat_map(|(text, is_item)| {
            split_sentences(&squeeze(&LINK.replace_all(text, "$1")), *is_item)
        })
        .collect()
}

/// Whether `line` continues a wrapped `paragraph`. People also put one remark on each line, without stops.
fn runs_on(paragraph: &str, last_width: usize, line: &str) -> bool {
    let was_full = last_width + line.find(' ').unwrap_or(line.len()) >= NARROWEST_WRAP;
    static OPENER: Cue = cue!(
        r"^(?:Always|Never|Do|Don't|No|The|This|It|We|Also|Please|Use|Add|Fix|Fixes|Closes|See)\b"
    );
    // Text that was wrapped twice has short lines in mid-sentence, after a full one.
    let is_rewrapped = paragraph.len() > last_width && !line.starts_with(char::is_uppercase);
    let is_cut = was_full || is_rewrapped || paragraph.ends_with(',');
    paragraph.ends_with('.') || is_cut && !OPENER.is_match(line)
}

/// Splits a paragraph that is on one line at its full stops.
fn split_sentences(paragraph: &str, is_item: bool) -> Vec<Sentence> {
    const ABBREVIATIONS: &[&str] = &["e.g.", "i.e.", "eg.", "ie.", "vs.", "cf.", "etc.", "aka."];
    let mut found = Vec::new();
    let (mut sentence, mut in_code) = (String::new(), false);
    for word in paragraph.split_whitespace() {
        sentence.extend([if sentence.is_empty() { "" } else { " " }, word]);
        in_code ^= word.matches('`').count() % 2 == 1;
        let bare = word.trim_end_matches(['*', '"', ')']).trim_start_matches('(');
        let stops = bare.ends_with(['.', '!', '?']) && !bare.ends_with("...");
        if stops && !in_code && !ABBREVIATIONS.contains(&bare) {
            found.push(Sentence::new(&std::mem::take(&mut sentence), found.is_empty(), is_item));
        }
    }
    found.extend(
        (!sentence.is_empty()).then(|| Sentence::new(&sentence, found.is_empty(), is_item)),
    );
    found
}

/// A word that may name a symbol.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// The word, with dots between its parts.
    pub text: String,
    /// Whether it is written as code, and so is no ordinary word.
    pub is_code: bool,
}

/// Whether `text` is one name, written as code.
pub fn is_code(text: &str) -> bool {
    matches!(&names(text)[..], [name] if name.is_code)
}

/// The words of `text` that could be identifiers.
pub fn names(text: &str) -> Vec<Name> {
    static NAME: Cue = cue!(r"[\p{L}_$][\p{L}0-9_$]*(?:(?:\.|::|#)[\p{L}_$][\p{L}0-9_$]*)*");
    static CODE_SHAPE: Cue = cue!(r"[_.]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}");
    let name = |found: regex::Match| {
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        if before.ends_with(['/', '-']) || after.starts_with(['/', '-']) {
            return None;
        }
        let text = found.as_str().replace("::", ".").replace('#', ".");
        let is_span = before.ends_with('`') && after.starts_with('`');
        let is_code = is_span || after.starts_with('(') || CODE_SHAPE.is_match(&text);
        Some(Name { is_code, text })
    };
    NAME.find_iter(text).filter_map(name).collect()
}
