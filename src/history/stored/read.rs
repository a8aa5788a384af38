//! The questions that whyrule asks about a repository's history.

use std::path::PathBuf;

use rusqlite::{Row, ToSql, params};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::repository::StoredHistory;
use crate::history::changes::Trace;
use crate::history::code::split_name;
use crate::history::names::is_called;
use crate::model::{
    ChangeKind, CommitNote, EventKind, EventSource, Link, Milestone, MilestoneKind, Result,
    Speaker, SymbolKind, lossy_path,
};
use crate::store::{by_name, flag, spelt, stored_path};

/// A function, method or type, as it is now or was last seen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Symbol {
    /// Its id, which lasts through renames and moves.
    pub id: String,
    /// Its qualified name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its file.
    #[serde(serialize_with = "lossy_path", deserialize_with = "stored_path")]
    pub file: PathBuf,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Whether the commit that was ingested last has it.
    #[serde(deserialize_with = "flag")]
    pub live: bool,
}

/// A symbol as one commit left it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// Its qualified name.
    pub name: String,
    /// Its file.
    #[serde(serialize_with = "lossy_path")]
    pub file: PathBuf,
    /// Its first line in that commit.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// What the commit did.
    pub change: ChangeKind,
    /// The commit.
    pub valid_from: CommitNote,
    /// The next commit that changed or removed it.
    pub valid_to: Option<CommitNote>,
    /// Orders commits, parents first.
    #[serde(skip)]
    pub(crate) rank: i64,
}

/// A symbol in a file of the commit that was ingested last.
#[derive(Debug, Clone)]
pub struct StoredDefinition {
    pub symbol: String,
    pub name: String,
    pub lines: std::ops::RangeInclusive<u32>,
    pub trace: Trace,
    pub file_hash: u64,
}

/// An event with the symbols that it is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoredEvent {
    /// Its id.
    pub id: String,
    /// The repository.
    #[serde(serialize_with = "lossy_path", deserialize_with = "stored_path")]
    pub repo: PathBuf,
    /// What it tells.
    pub kind: EventKind,
    /// The words.
    pub text: String,
    /// When, in UTC.
    pub date: String,
    /// Where it was said.
    pub source: EventSource,
    /// The commit's hash, the conversation's id, or the team file.
    pub origin: String,
    /// Who said it.
    pub speaker: Speaker,
    /// The commit's author, or the teammate who shared it.
    pub author: Option<String>,
    /// Whether it was read from a team file.
    #[serde(deserialize_with = "flag")]
    pub shared: bool,
    /// How surely its wording marks its kind.
    pub confidence: f64,
    /// In one of your conversations, the opening of the other side's message that led to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_reply_to: Option<String>,
    /// The symbols that it is about.
    #[serde(skip_deserializing)]
    pub symbols: Vec<EventSymbol>,
}

/// A symbol that an event is about, under its present name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EventSymbol {
    /// Its id; `None` until it is committed.
    pub id: Option<String>,
    /// Its qualified name.
    pub name: String,
    /// Its file.
    #[serde(serialize_with = "lossy_path")]
    pub file: PathBuf,
    /// The evidence.
    pub link: Link,
}

impl StoredHistory<'_> {
    /// How many commits, live symbols and events there are.
    pub fn counts(&self) -> Result<(u32, u32, u32)> {
        let sql = "SELECT (SELECT count(*) FROM revision WHERE history_id = ?1),
                          (SELECT count(*) FROM definition WHERE history_id = ?1),
                          (SELECT count(*) FROM event WHERE history_id = ?1)";
        Ok(self.database.rows(sql, [self.id], |row| row.try_into())?.pop().unwrap_or_default())
    }

    pub fn symbol(&self, id: &str) -> Result<Option<Symbol>> {
        let sql =
            "SELECT symbol AS id, name, kind, repo || '/' || file AS file, line, end_line, live
                   FROM symbols WHERE symbol = ?2 AND repo = ?1";
        Ok(self.database.rows(sql, params![self.repo, id], by_name)?.pop())
    }

    /// Every symbol that has ever gone by the normalised name `typed`.
    pub fn symbols_called(&self, typed: &str) -> Result<Vec<Symbol>> {
        let sql = "SELECT DISTINCT symbol, file, name FROM change CROSS JOIN revision r ON r.id = revision_id
                   WHERE bare = ?2 AND history_id = ?1 AND +symbol IS NOT NULL ORDER BY +symbol";
        let mut seen: Vec<(String, String, String)> =
            self.database.rows(sql, params![self.id, split_name(typed).1], |row| row.try_into())?;
        seen.retain(|(_, file, name)| is_called(file, name, typed));
        seen.dedup_by(|one, other| one.0 == other.0);
        seen.iter().filter_map(|(id, ..)| self.symbol(id).transpose()).collect()
    }

    /// The names of the live symbols.
    pub fn names(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT name FROM definition WHERE history_id = ?1";
        self.database.rows(sql, [self.id], |row| row.get(0))
    }

    /// The bare names of the symbols that the commit `sha` changed.
    pub fn names_changed(&self, sha: &str) -> Result<Vec<String>> {
        let sql = "SELECT bare FROM revision r CROSS JOIN change ON revision_id = r.id WHERE history_id = ?1 AND sha = ?2";
        self.database.rows(sql, params![self.id, sha], |row| row.get(0))
    }

    /// The symbols of `file`, outer ones first.
    pub fn definitions(&self, file: &str) -> Result<Vec<StoredDefinition>> {
        let sql = "SELECT symbol, name, line, end_line, state, slot, file_hash FROM definition
                   WHERE history_id = ?1 AND file = ?2 AND +symbol IS NOT NULL ORDER BY rowid";
        self.database.rows(sql, params![self.id, file], |row| {
            let (symbol, name, line, end_line, state, slot, hash) = row.try_into()?;
            let (trace, file_hash) = (Trace { state, slot }, i64::cast_unsigned(hash));
            Ok(StoredDefinition { symbol, name, lines: line..=end_line, trace, file_hash })
        })
    }

    /// The symbol `id`, the function that it was extracted from, and so on: each with the rank and
    /// time up to which its past counts.
    fn with_sources(&self, id: &str) -> Result<Vec<(String, i64, i64)>> {
        let sql = "SELECT source.symbol, rank, time FROM change own CROSS JOIN revision r ON r.id = own.revision_id
                   CROSS JOIN change source ON source.revision_id = r.id AND source.old_state = own.old_state
                   WHERE own.symbol = ?2 AND own.version = 'extracted' AND source.change <> 'extracted'
                     AND history_id = ?1 AND rank < ?3";
        let mut line = vec![(id.to_owned(), i64::MAX, i64::MAX)];
        while let Some((symbol, rank, _)) = line.last()
            && let Some(source) =
                self.database.rows(sql, params![self.id, symbol, rank], |row| row.try_into())?.pop()
        {
            line.push(source);
        }
        Ok(line)
    }

    /// The versions of the symbol `id`, oldest first, after those of any function that it was extracted from.
    pub fn versions(&self, id: &str) -> Result<Vec<Version>> {
        let sql = "SELECT * FROM versions WHERE symbol = ?2 AND repo = ?1 AND rank < ?3 ORDER BY rank, sha";
        let version = |row: &Row| self.version(row);
        let mut versions = Vec::new();
        for (symbol, rank, _) in self.with_sources(id)?.into_iter().rev() {
            versions.extend(self.database.rows(sql, params![self.repo, symbol, rank], version)?);
        }
        versions.dedup_by(|one, other| one.valid_from.sha == other.valid_from.sha);
        for next in 1..versions.len() {
            versions[next - 1].valid_to = Some(versions[next].valid_from.clone());
        }
        versions.retain(|version| version.change != ChangeKind::Removed);
        Ok(versions)
    }

    /// The merges that left the symbol `id` different from both sides. They make no versions, but may write lines.
    pub fn merges(&self, id: &str) -> Result<Vec<Version>> {
        let sql = "SELECT DISTINCT name, file, line, end_line, change, sha, subject, author, '' AS date, rank
                   FROM change CROSS JOIN revision r ON r.id = revision_id
                   WHERE symbol = ?2 AND change = 'merged' AND +history_id = ?1";
        self.database.rows(sql, params![self.id, id], |row| self.version(row))
    }

    fn version(&self, row: &Row) -> rusqlite::Result<Version> {
        Ok(Version {
            name: row.get("name")?,
            file: self.root.join(row.get::<_, String>("file")?),
            line: row.get("line")?,
            end_line: row.get("end_line")?,
            change: spelt(row, "change")?,
            valid_from: by_name(row)?,
            valid_to: None,
            rank: row.get("rank")?,
        })
    }

    /// The events about the symbol `id`, and the earlier ones about any function that it was extracted from.
    pub fn events_about(&self, id: &str) -> Result<Vec<StoredEvent>> {
        let about = "+history_id = ?1 AND event.id IN (SELECT event_id FROM anchor WHERE symbol = ?2) AND time < ?3";
        let mut events = Vec::new();
        for (symbol, _, time) in self.with_sources(id)? {
            events.extend(self.events(about, &[&symbol, &time])?);
        }
        Ok(events)
    }

    /// The events about a symbol called `name` that has not been committed.
    pub fn events_awaiting(&self, name: &str) -> Result<Vec<StoredEvent>> {
        let awaiting =
            "history_id = ?1 AND event.id IN (SELECT event_id FROM anchor WHERE symbol IS NULL AND file IS NOT NULL
                               AND substr('.' || name, -length(?2) - 1) = '.' || ?2)";
        self.events(awaiting, &[&name])
    }

    pub fn events_of_kind(&self, kind: EventKind) -> Result<Vec<StoredEvent>> {
        self.events("history_id = ?1 AND kind = ?2", &[&kind.as_str()])
    }

    pub fn events_saying(&self, text: &str) -> Result<Vec<StoredEvent>> {
        self.events("history_id = ?1 AND text = ?2", &[&text])
    }

    pub fn own_events(&self) -> Result<Vec<StoredEvent>> {
        self.events("history_id = ?1 AND source <> 'commit' AND NOT shared", &[])
    }

    /// The events that meet `condition`, in which `?1` is this history, newest first.
    fn events(&self, condition: &str, values: &[&dyn ToSql]) -> Result<Vec<StoredEvent>> {
        let sql = format!(
"SELECT key AS id, (SELECT root FROM history WHERE id = ?1) AS repo, kind, text, source, origin,
                    speaker, author, shared, confidence, strftime('%FT%TZ', time, 'unixepoch') AS date,
                    (SELECT p.text FROM prompt p WHERE (p.history_id, p.event) = (?1, key) AND NOT shared) AS in_reply_to
             FROM event WHERE {condition} ORDER BY time DESC, event.id DESC"
        );
        let values = [&[&self.id as &dyn ToSql], values].concat();
        let mut events: Vec<StoredEvent> = self.database.rows(&sql, &*values, by_name)?;
        // Looking a symbol up reads all its versions, and it may have an event for each.
        let mut symbols = FxHashMap::default();
        let sql = "SELECT symbol, name, coalesce(file, ''), link FROM event_symbols
                   WHERE repo = ?1 AND event = ?2 ORDER BY link DESC, name";
        let read = |row: &Row| {
            let (file, link) = (self.root.join(row.get_ref(2)?.as_str()?), spelt(row, 3)?);
            Ok(EventSymbol { id: row.get(0)?, name: row.get(1)?, file, link })
        };
        for event in &mut events {
            for mut about in self.database.rows(sql, params![self.repo, event.id], read)? {
                if let Some(id) = &about.id {
                    if !symbols.contains_key(id) {
                        symbols.insert(id.clone(), self.symbol(id)?);
                    }
                    if let Some(now) = symbols[id].clone() {
                        (about.name, about.file) = (now.name, now.file);
                    }
                }
                if about.id.is_none() || event.symbols.iter().all(|other| other.id != about.id) {
                    event.symbols.push(about);
                }
            }
        }
        Ok(events)
    }

    /// The milestones of `kind` whose key is `key` or a path under it, oldest first.
    pub fn milestones(
        &self,
        kind: MilestoneKind,
        key: &str,
    ) -> Result<Vec<(Milestone, CommitNote)>> {
        let sql = "SELECT kind, key, detail, sha, subject, author, strftime('%FT%TZ', time, 'unixepoch') AS date
                   FROM milestone CROSS JOIN revision ON id = revision_id
                   WHERE kind = ?2 AND key >= ?3 AND key < ?3 || '0' AND (key = ?3 OR key > ?3 || '/') AND history_id = ?1
                   ORDER BY rank, sha";
        let both = |row: &Row| Ok((by_name(row)?, by_name(row)?));
        self.database.rows(sql, params![self.id, kind.as_str(), key], both)
    }
}
