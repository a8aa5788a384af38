//! Which symbols and lines an agent's edit changed.

use std::path::Path;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::conversations::Edit;
use crate::files::with_slashes;
use crate::history::code::{Language, Outline, working_file};
use crate::history::matching::differing;
use crate::history::unique::unique;
use crate::model::{EventAnchor, EventSource, Link};

/// A hunk's first old line, from 1, and its lines with their signs.
type Hunk<'a> = (usize, Vec<(char, &'a str)>);

/// Shorter lines are alike by chance.
const SHORTEST_LINE: usize = 16;

/// The lines that one turn of a conversation added to one source file.
#[derive(Debug, Clone)]
pub struct Written {
    pub source: EventSource,
    pub conversation: String,
    /// When the turn began.
    pub time: i64,
    /// The opening of what the user had asked for.
    pub request: Option<String>,
    pub file: String,
    /// Their [keys](line_key).
    pub lines: Vec<u32>,
}

/// A hash of `line` without its spacing, unless it is too short to be recognised.
pub fn line_key(line: &str) -> Option<u32> {
    let bytes: Vec<_> = line.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    (bytes.len() >= SHORTEST_LINE).then(|| xxh3_64(&bytes) as u32)
}

/// The key of each line of which `edit` leaves more or fewer copies, and whether it is more.
pub fn changed_lines(edit: &Edit) -> impl Iterator<Item = (u32, bool)> {
    let mut balance = FxHashMap::<u32, i32>::default();
    for (sign, line) in hunks(edit).into_iter().flat_map(|hunk| hunk.1).filter(|it| it.0 != ' ') {
        if let Some(key) = line_key(line) {
            *balance.entry(key).or_default() += if sign == '+' { 1 } else { -1 };
        }
    }
    balance.into_iter().filter(|it| it.1 != 0).map(|(key, balance)| (key, balance > 0))
}

/// The symbols that `edit` changed in the repository at `root`.
pub fn symbols(edit: &Edit, root: &Path) -> Vec<EventAnchor> {
    let Ok(file) = edit.path.strip_prefix(root) else { return Vec::new() };
    let file = with_slashes(file);
    let names = Language::of(&file).and_then(|language| match &edit.before {
        Some(before) => compare(edit, language, before),
        None => locate(edit, language, &String::from_utf8_lossy(&working_file(&edit.path)?)),
    });
    let anchor =
        |name| EventAnchor { name, file: Some(file.clone()), link: Link::Edited, state: None };
    names.into_iter().flatten().map(anchor).collect()
}

fn hunks(edit: &Edit) -> Vec<Hunk<'_>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    for line in edit.diff.lines() {
        if let Some(range) = line.strip_prefix("@@ -") {
            let start = range.split([',', ' ']).next().and_then(|start| start.parse().ok());
            hunks.push((start.unwrap_or(0), Vec::new()));
        } else if let (Some(hunk), Some(sign @ (' ' | '+' | '-'))) =
            (hunks.last_mut(), line.chars().next())
        {
            hunk.1.push((sign, &line[1..]));
        }
    }
    hunks
}

/// Applies the diff to `before`, and compares the two outlines.
fn compare(edit: &Edit, language: Language, before: &str) -> Option<Vec<String>> {
    let mut old = before.lines();
    let (mut after, mut used) = (Vec::new(), 0);
    for (start, lines) in hunks(edit) {
        let untouched = start.saturating_sub(1 + used);
        after.extend(old.by_ref().take(untouched));
        used = used.saturating_add(untouched);
        for (sign, line) in lines {
            used = used.saturating_add(usize::from(sign != '+'));
            let kept = if sign == '+' { Some(line) } else { old.next() };
            after.extend(kept.filter(|_| sign != '-'));
        }
    }
    after.extend(old);
    let earlier = Outline::of(language, before.as_bytes(), None)?;
    let later = Outline::of(language, after.join("\n").as_bytes(), Some(&earlier))?;
    let changed = differing(&earlier.definitions, &later.definitions).concat();
    Some(changed.iter().map(|symbol| symbol.name.to_string()).collect())
}

/// Finds each hunk in the file as it is `now`, by lines that stand there just once: the
/// changed ones, or else those on both sides of the change.
fn locate(edit: &Edit, language: Language, now: &str) -> Option<Vec<String>> {
    let outline = Outline::of(language, now.as_bytes(), None)?;
    let numbers = unique(now.lines().map(str::trim).zip(1..));
    let holder = |(_, line): &(char, &str)| {
        let number = numbers.get(line.trim()).filter(|_| line.contains(char::is_alphanumeric))?;
        Some(outline.at_line(*number).map(|symbol| symbol.name.to_string()))
    };
    let mut names = Vec::new();
    for (_, lines) in hunks(edit) {
        let changed: Vec<_> =
            lines.iter().filter(|(sign, _)| *sign != ' ').filter_map(holder).collect();
        if changed.is_empty() {
            let (above, below) =
                lines.split_at(lines.iter().take_while(|(sign, _)| *sign == ' ').count());
            let (above, below) =
                (above.iter().rev().find_map(holder), below.iter().find_map(holder));
            names.extend(above.filter(|above| Some(above) == below.as_ref()).flatten());
        }
        names.extend(changed.into_iter().flatten());
    }
    Some(names)
}
