//! Sets picked rules as Markdown, each with what it needs to keep its meaning.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::files::with_slashes;
use crate::fleet::gaps::Wording;
use crate::fleet::profiled::{ProfiledFile, ProfiledRule};
use crate::model::{Kind, Spot, Statement};
use crate::parse::kinds::narrows;
use crate::text::ends_in_colon;
use crate::text::terminal::escape;

const MOST_SOURCES_NAMED: usize = 5;

/// One rule of a remix.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RemixedRule {
    /// Its id; empty for a command that a starter file takes from the project.
    pub id: String,
    /// What it says.
    pub text: String,
    /// Where it was taken from.
    pub source: Spot,
    /// The other picks that say the same, and were dropped.
    pub duplicates: Vec<Spot>,
    /// The ids of the safety findings on it.
    pub flags: Vec<String>,
}

/// Two rules of a remix that contradict each other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contradiction {
    /// The check that found it.
    pub rule: String,
    /// The two, as indices of [`crate::Remix::rules`].
    pub between: [usize; 2],
}

#[derive(Clone)]
pub struct Entry {
    pub rule: RemixedRule,
    /// Its headings, without the title of its file; empty for none.
    heading: String,
    /// The text that it completes; empty for none.
    lead_in: String,
    /// Its own line, without a bullet.
    text: String,
    /// The list or fence that completes it, without indentation.
    below: Vec<String>,
    /// Its sources, as `repository/file:line`. A rule that is fitted to the project names none.
    sources: Vec<String>,
}

/// Puts the entries in the order of the file: by heading, then by lead-in, each as first picked.
pub fn sort(entries: &mut [Entry]) {
    let mut firsts = FxHashMap::default();
    for (at, entry) in entries.iter().enumerate() {
        firsts.entry((entry.heading.to_lowercase(), None)).or_insert(at);
        firsts.entry((entry.heading.to_lowercase(), Some(entry.lead_in.clone()))).or_insert(at);
    }
    entries.sort_by_cached_key(|Entry { heading, lead_in, .. }| {
        let first = |lead_in| firsts[&(heading.to_lowercase(), lead_in)];
        (!heading.is_empty(), first(None), first(Some(lead_in.clone())))
    });
}

/// The file without the entries in `left_out`, and the entry that each of its lines belongs to.
pub fn markdown(
    entries: &[Entry],
    contradictions: &[Contradiction],
    left_out: &FxHashSet<usize>,
) -> (String, Vec<Option<usize>>) {
    let mut lines = vec![("# Instructions".to_owned(), None)];
    let mut last: Option<&Entry> = None;
    for (at, entry) in entries.iter().enumerate().filter(|(at, _)| !left_out.contains(at)) {
        let section =
            last.filter(|last| last.heading.to_lowercase() == entry.heading.to_lowercase());
        if section.is_none() && !entry.heading.is_empty() {
            lines.extend([(String::new(), None), (format!("## {}", entry.heading), None)]);
        }
        lines.extend(section.is_none().then_some((String::new(), None)));
        let is_nested = !entry.lead_in.is_empty();
        if is_nested && section.is_none_or(|last| last.lead_in != entry.lead_in) {
            lines.push((format!("- {}", entry.lead_in), None));
        }
        let margin = if is_nested { "  " } else { "" };
        let opponents = contradictions.iter().filter_map(|found| match found.between {
            [one, other] | [other, one] if one == at => {
                entries[other].sources.first().map(String::as_str)
            }
            _ => None,
        });
        let note = entry.note(&opponents.take(MOST_SOURCES_NAMED).collect::<Vec<_>>());
        // The colon stays last, so that the line still leads in to what is below it.
        let line = match entry.text.strip_suffix(':') {
            _ if entry.sources.is_empty() => format!("- {}", entry.text),
            Some(text) => format!("{margin}- {text} ({note}):"),
            None => format!("{margin}- {} ({note})", entry.text),
        };
        lines.push((line, Some(at)));
        let below = entry.below.iter().map(|line| format!("{margin}  {line}"));
        lines.extend(below.map(|line| (line.trim_end().to_owned(), Some(at))));
        last = Some(entry);
    }
    lines.into_iter().map(|(line, owner)| (escape(&line).into_owned() + "\n", owner)).unzip()
}

impl Entry {
    pub fn of(file: &ProfiledFile, rule: &ProfiledRule) -> Self {
        let statement = &file.statements[rule.sketch.ordinal as usize];
        let (text, below) = match statement.kind {
            Kind::Code => {
                let label =
                    if rule.kind.as_deref() == Some("layout") { "Layout:" } else { "Command:" };
                (label.to_owned(), fence(file, &statement.language, rule.line, rule.end_line))
            }
            _ => (prose(statement), below(file, &parts(file, rule))),
        };
        let lead_in = Some(&statement.lead_in).filter(|lead_in| ends_in_colon(lead_in));
        let inside = file.root.parent().and_then(|parent| file.path.strip_prefix(parent).ok());
        let source =
            Spot { repo: file.root.clone(), path: file.path.clone(), line: Some(rule.line) };
        let name = with_slashes(inside.unwrap_or(&file.path)).replace(['(', ')', '`', '<'], "_");
        let ProfiledRule { id, text: said, flags, .. } = rule.clone();
        Self {
            rule: RemixedRule { id, text: said, source, duplicates: Vec::new(), flags },
            heading: without_imports(&heading(file, statement)),
            lead_in: lead_in.map(|lead_in| without_imports(lead_in)).unwrap_or_default(),
            text,
            below,
            sources: vec![without_imports(&format!("{name}:{}", rule.line))],
        }
    }

    pub fn fitted(heading: &str, Wording { id, text, source }: Wording) -> Self {
        let (duplicates, flags, lead_in, below, sources) = Default::default();
        let rule = RemixedRule { id, text: text.clone(), source, duplicates, flags };
        Self { rule, heading: heading.into(), lead_in, text, below, sources }
    }

    pub fn add_duplicate(&mut self, duplicate: Self) {
        self.rule.duplicates.push(duplicate.rule.source);
        self.sources.extend(duplicate.sources);
    }

    fn note(&self, opponents: &[&str]) -> String {
        let (named, rest) = self.sources.split_at(self.sources.len().min(MOST_SOURCES_NAMED));
        let mut note = format!("from {}", named.join(", "));
        if !rest.is_empty() {
            note += &format!(" and {} more", rest.len());
        }
        if !opponents.is_empty() {
            note += &format!("; **contradicts** {}", opponents.join(", "));
        }
        note
    }
}

/// The instructions that complete a rule which ends in a colon, by ordinal, each with its depth from 0.
pub fn parts(file: &ProfiledFile, rule: &ProfiledRule) -> Vec<(usize, usize)> {
    let own = rule.sketch.ordinal as usize;
    let mut above = vec![&file.statements[own]];
    let is_open = above[0].kind != Kind::Code && ends_in_colon(&rule.text);
    let rest = file.statements.iter().enumerate().skip(own + 1).take_while(|_| is_open);
    let parts = rest.map_while(|(ordinal, part)| {
        let leads_in = |parent: &&Statement| parent.text.contains(&part.lead_in);
        let depth = above.iter().rposition(leads_in).filter(|_| !part.lead_in.is_empty())?;
        above.truncate(depth + 1);
        above.extend((part.kind != Kind::Code).then_some(part));
        Some((ordinal, depth))
    });
    parts.collect()
}

fn below(file: &ProfiledFile, parts: &[(usize, usize)]) -> Vec<String> {
    let block = |ordinal: usize| {
        let instruction = &file.content.document.instructions[ordinal];
        (instruction.kind == Kind::Code).then_some(instruction.block)
    };
    let items = parts.chunk_by(|a, b| block(a.0).is_some() && block(a.0) == block(b.0));
    let lines = items.flat_map(|item| {
        let (first, last) = (&file.statements[item[0].0], &file.statements[item[item.len() - 1].0]);
        let lines = match first.kind {
            Kind::Code => fence(file, &first.language, first.line, last.end_line),
            _ => vec![format!("- {}", prose(first))],
        };
        lines.into_iter().map(|line| "  ".repeat(item[0].1) + &line)
    });
    lines.collect()
}

/// Some lines of a file, in a fence that none of them can close.
fn fence(file: &ProfiledFile, language: &str, first: u32, last: u32) -> Vec<String> {
    let lines: Vec<_> = (first..=last).filter_map(|line| file.content.source.line(line)).collect();
    let code = textwrap::dedent(&lines.join("\n"));
    let longest_run = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let marks = "`".repeat((longest_run + 1).max(3));
    let opening = format!("{marks}{}", language.replace('`', ""));
    [opening].into_iter().chain(code.lines().map(String::from)).chain([marks]).collect()
}

/// An instruction as a line of text. Each cell of a row follows the name of its column.
fn prose(statement: &Statement) -> String {
    if statement.kind != Kind::Row {
        return without_imports(&statement.text);
    }
    let cells = |row: &str| -> Vec<String> {
        let row = row.trim_matches('|').replace("\\|", "\0");
        row.split('|').map(|cell| cell.trim().replace('\0', "|")).collect()
    };
    let columns = cells(Some(&*statement.lead_in).filter(|row| row.contains('|')).unwrap_or(""));
    let named = cells(&statement.text).into_iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let named = named.map(|(at, cell)| match columns.get(at).filter(|name| !name.is_empty()) {
        Some(name) => format!("{name}: {cell}"),
        None => cell,
    });
    without_imports(&named.collect::<Vec<_>>().join("; "))
}

/// The innermost heading over `statement`, after those above it that change its meaning.
fn heading(file: &ProfiledFile, statement: &Statement) -> String {
    let first = file.statements.iter().find(|statement| statement.kind == Kind::Heading);
    let is_title = |first: &&Statement| {
        !file.content.source.line(first.line).is_some_and(|line| line.contains("##"))
    };
    let title = first.filter(is_title).map_or("", |title| &title.text);
    let below_title = statement.heading.split(" > ").skip_while(|heading| *heading == title);
    let mut headings: Vec<_> = below_title.collect();
    let innermost = headings.pop();
    headings.retain(|heading| narrows(heading));
    headings.extend(innermost);
    headings.join(" > ")
}

/// `text` with each `@path` in a code span, so that no agent imports a file that the rule's author did
/// not mean, from the project that it is moved to.
fn without_imports(text: &str) -> String {
    let quote = |word: &str| {
        let start = word.len() - word.trim_start_matches(['*', '_']).len();
        let path = word[start..].trim_end_matches(['*', '_', '.', ',', ':', ';', ')']);
        match path.starts_with('@') && path.len() > 1 {
            true => word.replacen(path, &format!("`{path}`"), 1),
            false => word.to_owned(),
        }
    };
    let pieces = text.split('`').enumerate().map(|(at, piece)| match at % 2 {
        0 => piece.split(' ').map(quote).collect::<Vec<_>>().join(" "),
        _ => piece.to_owned(),
    });
    pieces.collect::<Vec<_>>().join("`")
}
