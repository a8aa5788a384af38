//! The skills and subagents that a text sends the model to by name.

use crate::model::{Document, Inline, Kind, SkillLinkKind, Source};
use crate::text::is_among;

const VERBS: &str = "use using invoke invoking run load see call follow read consult launch spawn delegate dispatch apply activate via";
/// What makes a name an example, or one that need not be there.
const DOUBTS: [&str; 16] = [
    "e.g.",
    "example",
    "such as",
    "if available",
    "if installed",
    "if present",
    "if you have",
    "if it exists",
    "when available",
    "plugin",
    "install",
    "global",
    "built-in",
    "upstream",
    "no longer",
    "not exist",
];

/// The line, kind and text of each name in a code span that stands as in "use the `deploy` skill".
pub fn find<'a>(
    source: &'a Source,
    document: &'a Document,
) -> impl Iterator<Item = (u32, SkillLinkKind, &'a str)> {
    let prose = document
        .instructions
        .iter()
        .filter(|item| matches!(item.kind, Kind::Bullet | Kind::Paragraph | Kind::Row));
    prose.flat_map(move |item| {
        item.inlines.iter().filter(|inline| is_name(inline)).filter_map(move |inline| {
            let (before, after) = (
                source.text.get(item.span.start..inline.span.start)?,
                source.text.get(inline.span.end..item.span.end)?,
            );
            let bare =
                |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
            let (mut earlier, mut later) =
                (before.split_whitespace().rev(), after.split_whitespace());
            let next = later
                .find(|word| !word.trim_matches(['*', '_']).is_empty())
                .filter(|word| word.starts_with(char::is_alphabetic));
            let kind = next
                .and_then(|word| kind_of(&bare(word)))
                .or_else(|| kind_of(&earlier.next()?.to_lowercase()))?;
            let is_order = earlier.take(3).any(|word| is_among(&bare(word), VERBS));
            let is_doubtful = || {
                let text = [&*item.text, &item.lead_in].join(" ").to_lowercase();
                DOUBTS.iter().any(|doubt| text.contains(doubt))
            };
            (is_order && !is_doubtful())
                .then(|| (source.lines.number_at(inline.span.start), kind, inline.text.as_str()))
        })
    })
}

fn kind_of(word: &str) -> Option<SkillLinkKind> {
    match word {
        "skill" => Some(SkillLinkKind::Skill),
        "agent" | "subagent" | "sub-agent" => Some(SkillLinkKind::Subagent),
        _ => None,
    }
}

fn is_name(inline: &Inline) -> bool {
    let name = inline.text.trim_prefix(['/', '$', '@']);
    !inline.is_link
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte))
}
