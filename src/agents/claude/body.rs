//! From a file to the text that is sent: what is stripped, and where the rest is cut.

use std::borrow::Cow;

use crate::model::{Agent, Cause, Encoding, Frontmatter, Load, Loss, Source};
use crate::parse::claude_markdown::{self, Scan, is_space};
use crate::parse::frontmatter;
use crate::text::lines::utf16_offset;

const ON_DEMAND_CHARACTERS: usize = 150_000;
const NESTED_AGENTS_CHARACTERS: usize = 100_000;
const NESTED_AGENTS_PREVIEW: usize = 2_000;
const MEMORY_LINES: usize = 200;
const MEMORY_CHARACTERS: usize = 25_000;

/// A text as Claude Code parses it.
#[derive(Default)]
pub struct Body {
    pub frontmatter: Option<Frontmatter>,
    pub scan: Scan,
    pub losses: Vec<Loss>,
}

impl Body {
    pub fn of(source: &Source) -> Self {
        let loss = |span, cause, reason| Loss { span, cause, reason: Cow::Borrowed(reason) };
        if source.encoding == Encoding::Utf16 {
            return Self { losses: vec![Loss::garbled(source, Agent::Claude)], ..Self::default() };
        }
        let frontmatter = frontmatter::parse(source).filter(Frontmatter::is_recognised);
        let start = frontmatter::end(frontmatter.as_ref());
        let scan = claude_markdown::scan(&source.text, start);
        let eaten = frontmatter.iter().map(|block| {
            let reason = "it lies between the `---` that opens the file and the next `---`, which Claude Code removes as frontmatter";
            loss(block.span.clone(), Cause::Frontmatter, reason)
        });
        let reason = "it is inside an HTML comment, which Claude Code strips; move it out";
        let stripped = scan.comments.iter().map(|span| loss(span.clone(), Cause::Comment, reason));
        Self { losses: eaten.chain(stripped).collect(), frontmatter, scan }
    }
}

/// Whether nothing but white space is left of the file.
pub fn is_blank(load: &Load) -> bool {
    let is_blank = |text: &str| text.chars().all(is_space);
    readable(load).is_some_and(|text| load.surviving_spans().all(|span| is_blank(&text.text[span])))
}

fn readable(load: &Load) -> Option<&Source> {
    load.source.as_deref().filter(|source| source.encoding != Encoding::Utf16)
}

/// Cuts a file that arrives on demand.
pub fn cut_on_demand(load: &mut Load) {
    cut(load, ON_DEMAND_CHARACTERS, |text| {
        let kept = whole_lines(text, ON_DEMAND_CHARACTERS)?;
        Some((kept, "a file that loads on demand is cut at 150,000 characters"))
    });
}

/// Cuts a nested AGENTS.md, of which only a preview arrives once it is too long.
pub fn cut_nested_agents_md(load: &mut Load) {
    let heading = format!("Contents of {}:\n\n", load.found_as.display()).encode_utf16().count();
    let limit = NESTED_AGENTS_CHARACTERS.saturating_sub(heading);
    cut(load, limit, |text| {
        utf16_offset(text, limit)?;
        let kept = whole_lines(text, NESTED_AGENTS_PREVIEW.saturating_sub(heading))?;
        Some((kept, "of a nested AGENTS.md over 100,000 characters only the first 2,000 arrive"))
    });
}

/// Cuts MEMORY.md.
pub fn cut_auto_memory(load: &mut Load) {
    cut(load, MEMORY_LINES, |text| {
        let start = text.len() - text.trim_start_matches(is_space).len();
        let text = text.trim_matches(is_space);
        let by_lines = text.match_indices('\n').nth(MEMORY_LINES - 1).map(|(end, _)| end);
        match whole_lines(&text[..by_lines.unwrap_or(text.len())], MEMORY_CHARACTERS) {
            Some(kept) => Some((start + kept, "MEMORY.md is cut at 25,000 characters")),
            None => Some((start + by_lines? + 1, "MEMORY.md is cut after 200 lines")),
        }
    });
}

/// The length of the whole lines that fit in `characters`, or `None` if all of `text` does.
fn whole_lines(text: &str, characters: usize) -> Option<usize> {
    let limit = utf16_offset(text, characters)?;
    let last_end = text.as_bytes()[..=limit].iter().rposition(|&byte| byte == b'\n');
    Some(last_end.filter(|&end| end > 0).map_or(limit, |end| end + 1))
}

/// Loses all after the length of surviving text that `keep` returns. No file under `least_bytes` is cut.
fn cut(load: &mut Load, least_bytes: usize, keep: impl Fn(&str) -> Option<(usize, &'static str)>) {
    let Some(source) = readable(load).filter(|source| source.text.len() > least_bytes) else {
        return;
    };
    let Some((mut kept, limit)) = keep(&load.surviving_text()) else { return };
    let Some(start) = load.surviving_spans().find_map(|span| {
        let start = (kept < span.len()).then_some(span.start + kept);
        kept = kept.saturating_sub(span.len());
        start
    }) else {
        return;
    };
    let loss = Loss::cut(source, start, limit);
    load.losses.retain(|loss| loss.span.end <= start);
    load.losses.push(loss);
}
