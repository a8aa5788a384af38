//! The commits and conversations that tell why a symbol is as it is.

use std::collections::BTreeSet;

use serde::Serialize;

use super::code::{LARGEST_FILE, split_name};
use super::edits::{Written, line_key};
use super::events::{self, Explanation, Purpose, Topic};
use super::git::Git;
use super::provenance::{self, Credit};
use super::stored::{StoredHistory, Symbol, Version};
use super::unique::unique;
use crate::files::with_slashes;
use crate::model::{ChangeKind, CommitNote, EventSource, Result};
use crate::text::{secrets, shorten};

/// The bytes of explanation for each commit that is shown, the best first. Together they fill about a screen.
const ROOM: [usize; 9] = [360, 270, 180, 180, 140, 140, 140, 140, 140];
/// A fix that changes more symbols has little to do with most of them.
const BROADEST_FIX: usize = 12;
const MOST_TURNS: usize = 2;
const LONGEST_CODE: usize = 80;

/// Where the present text of a symbol came from.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The symbol's id.
    pub symbol: String,
    /// How many commits have changed it.
    pub changes: usize,
    /// The commits that explain the most: those that wrote the line asked about, then the others, oldest first.
    pub commits: Vec<Contribution>,
    /// The turns of your conversations that wrote the most of it, oldest first.
    pub conversations: Vec<Authorship>,
}

/// A turn of a conversation whose lines still stand in a symbol.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Authorship {
    /// The agent.
    pub source: EventSource,
    /// The agent's id for the conversation.
    pub conversation: String,
    /// When the turn began, in UTC.
    pub date: String,
    /// The opening of what the user had asked for.
    pub request: Option<String>,
    /// The present lines that it wrote.
    pub lines: Vec<u32>,
}

/// What one commit did to a symbol.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The commit, with the part of its message that explains this change.
    #[serde(flatten)]
    pub commit: CommitNote,
    /// What it did.
    pub change: ChangeKind,
    /// The symbol's name then.
    pub name: String,
    /// Whether it is the fix of a fault, in this symbol or a few.
    pub fix: bool,
    /// The present lines that it wrote most of, or changed last.
    pub lines: Vec<u32>,
    /// Whether the line asked about is one of them.
    pub wrote_line: bool,
    /// One of those lines, and its number. A model may be denied the file, so only the terminal gets it.
    #[serde(skip)]
    pub(crate) sample: Option<(u32, String)>,
}

/// The text of the source file `file` in the commit `sha`.
fn source(git: &Git, sha: &str, file: &str) -> Option<String> {
    let bytes = git.blob(git.entry(git.tree_of(sha)?, file)?, LARGEST_FILE)?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn excerpt(text: &str, line: u32, end_line: u32) -> String {
    text.lines().take(end_line as usize).skip(line as usize - 1).collect::<Vec<_>>().join("\n")
}

/// The evidence on `symbol`. `asked` is the number and the text of one of its lines in the working tree.
pub fn evidence(
    stored: &StoredHistory,
    git: &Git,
    symbol: &Symbol,
    asked: Option<(u32, &str)>,
) -> Result<Evidence> {
    let (root, versions) = (&stored.root, stored.versions(&symbol.id)?);
    let relative = |file: &std::path::Path| file.strip_prefix(root).ok().map(with_slashes);
    // What a merge wrote must not be credited to the next commit.
    let merges = stored.merges(&symbol.id)?;
    let mut writers: Vec<_> = versions.iter().chain(&merges).collect();
    writers.sort_by_key(|version| version.rank);
    let text_of = |at: usize| {
        let Version { valid_from, file, line, end_line, .. } = writers[at];
        Some(excerpt(&source(git, &valid_from.sha, &relative(file)?)?, *line, *end_line))
    };
    let head = stored.head.as_ref().filter(|_| symbol.live);
    let file =
        head.and_then(|head| source(git, head, &relative(&symbol.file)?)).unwrap_or_default();
    let present = excerpt(&file, symbol.line, symbol.end_line);
    let credits = provenance::credits(&present, writers.len(), text_of)
        .unwrap_or_else(|| vec![Credit::default(); writers.len()]);
    let credits = writers.iter().zip(credits).filter(|it| it.0.change != ChangeKind::Merged);
    let redacted = secrets::redact(&present);
    let (lines, shown): (Vec<_>, Vec<_>) = present.lines().zip(redacted.lines()).unzip();
    let number = |line: usize| symbol.line + line as u32;
    let asked = asked.and_then(|(asked, text)| {
        let same = (0..lines.len()).filter(|&line| lines[line].trim() == text.trim());
        same.min_by_key(|&line| number(line).abs_diff(asked))
    });

    let mut ranked = Vec::new();
    for (at, (version, credit)) in credits.enumerate() {
        let change = Candidate::read(stored, git, version, credit, &lines)?;
        let asked = asked.filter(|line| change.credit.lines.contains(line));
        let is_needed = at == 0 || version.change == ChangeKind::Extracted || asked.is_some();
        let recency = at as f32 / versions.len() as f32;
        let worth = change.worth().map(|worth| worth + recency);
        if is_needed || worth.is_some() {
            ranked.push((
                worth.unwrap_or(0.0) + 2.0 * f32::from(asked.is_some()),
                is_needed,
                at,
                asked,
                change,
            ));
        }
    }
    ranked.sort_by(|one, other| other.1.cmp(&one.1).then(other.0.total_cmp(&one.0)));
    let (mut commits, mut spare) = (Vec::new(), 0);
    for ((_, _, at, asked, change), room) in ranked.into_iter().zip(ROOM) {
        let Candidate { version, credit, .. } = &change;
        let reason = change.explanation(room + spare.min(ROOM[0] - room)).map(|it| it.text);
        spare = (spare + room).saturating_sub(reason.as_ref().map_or(0, String::len));
        let sample = asked.or(credit.main_line);
        let contribution = Contribution {
            commit: CommitNote { reason, ..version.valid_from.clone() },
            change: version.change,
            name: version.name.clone(),
            fix: change.is_fix(),
            lines: credit.lines.iter().map(|&line| number(line)).collect(),
            wrote_line: asked.is_some(),
            sample: sample.map(|line| (number(line), shorten(shown[line].trim(), LONGEST_CODE))),
        };
        commits.push((at, contribution));
    }
    commits.sort_by_key(|(at, contribution)| (!contribution.wrote_line, *at));
    let files: BTreeSet<_> =
        versions.iter().filter_map(|version| relative(&version.file)).collect();
    let written: Vec<_> = files.iter().map(|file| stored.written(file)).collect::<Result<_>>()?;
    Ok(Evidence {
        symbol: symbol.id.clone(),
        changes: versions.len(),
        commits: commits.into_iter().map(|(_, contribution)| contribution).collect(),
        conversations: authors(written.concat(), &file, symbol),
    })
}

/// The turns that first wrote the most of those lines of `symbol` that stand only once in its `file`.
fn authors(mut turns: Vec<Written>, file: &str, symbol: &Symbol) -> Vec<Authorship> {
    let mut places = unique(file.lines().zip(1..).filter_map(|it| Some((line_key(it.0)?, it.1))));
    places.retain(|_, number| (symbol.line..=symbol.end_line).contains(number));
    // One line in common may have been copied from elsewhere.
    let fewest = places.len().clamp(1, 2);
    turns.sort_by_key(|turn| turn.time);
    let authorship = |Written { source, conversation, time, request, lines, .. }| {
        let mut lines: Vec<u32> = lines.iter().filter_map(|key| places.remove(key)).collect();
        lines.sort_unstable();
        let date = jiff::Timestamp::from_second(time).ok()?.to_string();
        (lines.len() >= fewest).then_some(Authorship { source, conversation, date, request, lines })
    };
    let mut found: Vec<_> = turns.into_iter().filter_map(authorship).collect();
    found.sort_by_key(|turn| std::cmp::Reverse(turn.lines.len()));
    found.truncate(MOST_TURNS);
    found.sort_by(|one, other| one.date.cmp(&other.date));
    found
}

/// One version of a symbol, with what is needed to weigh and explain it.
struct Candidate<'a> {
    version: &'a Version,
    message: String,
    credit: Credit,
    /// The text of its remaining lines.
    written: String,
    /// The bare names of all symbols that its commit changed.
    changed: Vec<String>,
}

impl<'a> Candidate<'a> {
    fn read(
        stored: &StoredHistory,
        git: &Git,
        version: &'a Version,
        credit: Credit,
        present: &[&str],
    ) -> Result<Self> {
        let sha = &version.valid_from.sha;
        // The oldest commit of a shallow clone did not write what it holds.
        let (message, credit) = match version.change {
            ChangeKind::Present => Default::default(),
            _ => (git.message_of(sha).unwrap_or_default(), credit),
        };
        let written = credit.lines.iter().flat_map(|&line| [present[line], "\n"]).collect();
        Ok(Self { version, message, credit, written, changed: stored.names_changed(sha)? })
    }

    fn name(&self) -> &str {
        split_name(&self.version.name).1
    }

    fn explanation(&self, room: usize) -> Option<Explanation> {
        let topic = Topic { name: self.name(), written: &self.written, changed: &self.changed };
        events::explanation(&self.message, &topic, room)
    }

    fn is_named(&self) -> bool {
        events::mentions(&self.message, self.name())
    }

    fn is_fix(&self) -> bool {
        events::purpose(&self.message) == Purpose::Fix
            && (self.changed.len() <= BROADEST_FIX || self.is_named())
    }

    /// How much it tells about the present text; `None` for a move or upkeep that left nothing.
    fn worth(&self) -> Option<f32> {
        let (purpose, is_named) = (events::purpose(&self.message), self.is_named());
        let has_lines = !self.credit.lines.is_empty();
        let is_routine = self.version.change == ChangeKind::Moved || purpose == Purpose::Upkeep;
        // "clean" tells nothing, and some subjects are a whole explanation.
        let told = (self.version.valid_from.subject.split(' ').count() as f32 / 12.0).min(1.5);
        let focus = 1.0 / (1.0 + (self.changed.len() as f32).max(1.0).log2() / 2.0);
        let worth = 4.0 * self.credit.share.sqrt()
            + 2.0 * focus
            + told
            + self.explanation(ROOM[0]).map_or(0.0, |it| 0.5 + f32::from(it.gives_reason))
            + f32::from(has_lines)
            + f32::from(is_named)
            + match purpose {
                Purpose::Fix | Purpose::Revert => 1.0,
                Purpose::Upkeep => -3.0,
                Purpose::Other => 0.0,
            };
        (has_lines || is_named || !is_routine).then_some(worth)
    }
}
