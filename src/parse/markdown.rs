//! What every reader of Markdown here needs.

use std::borrow::Cow;

use crate::text::WordList;

/// The languages of fences that hold commands.
pub static SHELLS: WordList = WordList::new(
    "sh bash zsh fish shell console terminal shell-session powershell pwsh ps1 cmd bat",
);
/// Those of fences that hold plain text.
pub static PLAIN: WordList = WordList::new("text txt plaintext plain tree");

/// `text` with each lone CR as LF, which the Markdown parser needs. Offsets stay as they were.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    let mut plain = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| is_lone(at)) {
        plain.to_mut().replace_range(at..=at, "\n");
    }
    plain
}

/// Where the text starts once a byte-order mark is passed.
pub fn after_bom(text: &str) -> usize {
    text.len() - text.trim_prefix('\u{FEFF}').len()
}

/// The complete `<!-- … -->` comments in `text`.
pub fn comments_in(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find("<!--")?;
        from = start + 4 + text[start + 4..].find("-->")? + 3;
        Some(start..from)
    })
}

/// Whether a Markdown event is part of a line of text, and not the edge of a block.
pub fn is_inline(event: &pulldown_cmark::Event) -> bool {
    use pulldown_cmark::{Event, TagEnd};
    let end = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(end) => *end,
        Event::Html(_) | Event::Rule => return false,
        _ => return true,
    };
    matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
}
