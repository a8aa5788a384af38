//! The paths and commands in the code spans and links of one instruction.

use percent_encoding::percent_decode_str;

use super::finder::{Finder, MOST_BASES, about, folder_in};
use super::programs::may_be_command;
use super::wording::{Cues, Wording};
use super::{fences, names};
use crate::model::{Cue, Inline, Instruction, Kind, Markup, Mention, Shape, Stance};

/// How far from a mention the marks of a quotation are looked for.
const LONGEST_QUOTE: usize = 120;

/// Whether `offset` lies in a quoted sentence, which shows what to write or what somebody says.
fn is_quoted(text: &str, offset: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let near = &before[before.len().saturating_sub(LONGEST_QUOTE)..];
    let opens = memchr::memrchr(b'"', near).is_some_and(|at| {
        near[..at].ends_with(b" ")
            && near.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
            && !near[at..].contains(&b'`')
    });
    opens && after.iter().take(4 * LONGEST_QUOTE).any(|&byte| byte == b'"')
}

impl Finder<'_> {
    pub(super) fn prose(&mut self, item: &Instruction, ordinal: u32) {
        // Most spans are names in code, for which the words around them need not be read.
        let may_be_mention = |inline: &&Inline| {
            let text = inline.text.strip_prefix("$ ").unwrap_or(&inline.text);
            inline.is_link
                || text.contains(' ') && may_be_command(text, false)
                || text.starts_with(['.', '('])
                || names::path_in(text).is_some()
        };
        let mut inlines = item.inlines.iter().filter(may_be_mention).peekable();
        if inlines.peek().is_none() {
            return;
        }
        let context = self.context(item);
        let wording = Wording::read(&self.source.text[item.span.clone()]);
        let offset = |inline: &Inline| inline.span.start.saturating_sub(item.span.start);
        let spans = item.inlines.iter().filter(|inline| !inline.is_link);
        let folders: Vec<_> = spans
            .filter_map(|span| Some((offset(span), folder_in(&span.text)?)))
            .filter(|(at, folder)| {
                folder == "~" || wording.opens_with(*at) || self.is_container(item.span.start + at)
            })
            .take(MOST_BASES * MOST_BASES)
            .collect();
        let mut link_end = 0;
        for inline in inlines {
            let start = offset(inline);
            let line = self.source.lines.number_at(inline.span.start);
            let mut at = context.mention((ordinal, line), &inline.text, Markup::Span);
            let is_sample = is_quoted(&self.source.text[item.span.clone()], start);
            if inline.is_link {
                link_end = inline.span.end;
                if !is_sample {
                    self.link(inline, at, wording.at(start));
                }
                continue;
            }
            let is_first = wording.opens_with(start);
            let own = wording.at(start) | self.layout(item, inline, is_first);
            // "See `x`" means it, even under a heading of examples or bans.
            let inherited = if own.stance() == Some(Stance::Stated) {
                context.cues.only(&[Cue::Elsewhere, Cue::Planned])
            } else {
                about(&inline.text, context.cues)
            };
            let sample = if is_sample { Cues::of(Cue::Example).weak() } else { Cues::default() };
            let cues = own | inherited | sample;
            let beside = folders.iter().filter(|(at, _)| {
                *at != start
                    && wording.in_one_sentence(*at, start)
                    && !(is_first && wording.opens_with(*at))
            });
            at.bases.splice(0..0, beside.take(MOST_BASES).map(|(_, folder)| folder.clone()));
            if inline.text.ends_with("ml") && item.text.contains("workflow") {
                at.bases.push(".github/workflows".into());
            }
            let text = inline.text.strip_prefix("$ ").unwrap_or(&inline.text);
            let is_command =
                self.command_line(text, &at, cues, false, &mut fences::ShellState::default());
            // The text of a link is only its label.
            if let Some((path, shape)) =
                names::path_in(text).filter(|_| !is_command && inline.span.start >= link_end)
            {
                // To create something in a folder, the folder has to be there.
                let is_container = shape == Shape::Folder && self.is_container(inline.span.start);
                let cues = if is_container { cues.without(Cue::Created) } else { cues };
                self.path(at, path, shape, cues);
            }
        }
    }

    /// Whether the words before the span at `offset` say that something is inside it.
    fn is_container(&self, offset: usize) -> bool {
        let before = self.source.text[..offset].trim_end();
        let words = [" in", "(in", " under", " inside", " in the", "在"];
        words.iter().any(|word| before.ends_with(word))
    }

    /// What a span's place in its item says about it.
    fn layout(&self, item: &Instruction, inline: &Inline, is_first: bool) -> Cues {
        let (before, after) =
            (&self.source.text[..inline.span.start], &self.source.text[inline.span.end..]);
        let fills_cell =
            before.ends_with("| ") && after.trim_start_matches(' ').starts_with(['|', ',']);
        let is_caption = after.trim_start_matches(['*', ':', '：']).trim_start().starts_with("```");
        if is_first && is_caption && item.kind == Kind::Paragraph {
            // A file's name above its contents shows what to write, as often as what is there.
            Cues::of(Cue::Example)
        } else if is_first && item.kind != Kind::Paragraph
            || fills_cell
            || item.kind == Kind::Heading && before.ends_with('(')
        {
            Cues::taking(Stance::Listed)
        } else if ["(", "（", ": ", ":** ", "："].iter().any(|mark| before.ends_with(mark)) {
            Cues::taking(Stance::Pointed)
        } else {
            Cues::default()
        }
    }

    fn link(&mut self, link: &Inline, mut at: Mention, cues: Cues) {
        // Cursor puts this before a path from the root.
        let rooted = link.text.strip_prefix("mdc:");
        let written = rooted.unwrap_or(&link.text).split(['#', '?']).next().unwrap_or_default();
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let anchor = link.text.split_once('#').map_or("", |(_, anchor)| anchor);
        let own_file =
            (written.is_empty() && !anchor.is_empty()).then(|| (String::new(), Shape::File));
        let Some((path, shape)) = own_file.or_else(|| names::path_in(&decoded.replace(' ', "_")))
        else {
            return;
        };
        let place = self.source.text[link.span.clone()]
            .rfind(if written.is_empty() { anchor } else { written })
            .unwrap_or(0);
        at.line = self.source.lines.number_at(link.span.start + place);
        (at.markup, at.written, at.bases) = (Markup::Link, written.to_owned(), Vec::new());
        // Its rules teach that spelling by made-up links.
        let cues =
            if rooted.is_some() { cues.weak() } else { cues.only(&[Cue::Generated, Cue::Planned]) };
        let cues = cues | Cues::taking(Stance::Stated);
        self.path(at, decoded[..path.len()].to_owned(), shape, cues);
        if let Some(added) = self.found.paths.last_mut() {
            added.anchor = anchor.into();
        }
    }

    /// A word that opens an item of a list about a folder may be one of the folders in it.
    fn listed_word(&mut self, item: &Instruction, ordinal: u32) {
        let is_word = |first: &&Inline| {
            item.kind == Kind::Bullet
                && !first.is_link
                && first.span.start <= item.span.start + "**".len()
                && first.text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
                && (item.heading.contains('/') || item.lead_in.contains('/'))
        };
        let Some(first) = item.inlines.first().filter(is_word) else { return };
        let context = self.context(item);
        let own = Wording::read(&self.source.text[item.span.clone()]).at(0);
        if let Some(folder) = context.bases.first() {
            let path = format!("{}/{}", folder.trim_end_matches('/'), first.text);
            let at = context.mention((ordinal, item.line), &first.text, Markup::Prose);
            self.path(at, path, Shape::Folder, own | context.cues);
        }
    }

    /// Adds the words outside code spans and links that are spelt like a file or a folder.
    pub(super) fn unmarked(&mut self, item: &Instruction, ordinal: u32) {
        self.listed_word(item, ordinal);
        let (source, mut wording) = (self.source, None);
        let text = &source.text[item.span.clone()];
        let mut inlines = item.inlines.iter().map(|inline| &inline.span).peekable();
        let mut done = 0;
        for mark in memchr::memchr2_iter(b'.', b'/', text.as_bytes()) {
            while inlines.next_if(|span| span.end <= item.span.start + mark).is_some() {}
            if mark < done
                || inlines.peek().is_some_and(|span| span.start <= item.span.start + mark)
            {
                continue;
            }
            let is_edge = |byte: &u8| byte.is_ascii_whitespace() || b"`|(),;\"".contains(byte);
            let bytes = text.as_bytes();
            let start =
                bytes[done..mark].iter().rposition(is_edge).map_or(done, |at| done + at + 1);
            done = bytes[mark..].iter().position(is_edge).map_or(text.len(), |at| mark + at);
            let word = text[start..done]
                .trim_start_matches('*')
                .trim_end_matches(['*', '.', ':', '!', '?']);
            let Some((path, shape)) = names::path_in(word)
                .filter(|(path, shape)| *shape != Shape::Slug || path.matches('/').count() > 1)
            else {
                continue;
            };
            let (context, line) =
                (self.context(item), source.lines.number_at(item.span.start + start));
            let cues = wording.get_or_insert_with(|| Wording::read(text)).at(start);
            let at = context.mention((ordinal, line), word, Markup::Prose);
            self.path(at, path, shape, cues | about(word, context.cues));
        }
    }
}
