//! Stores commits, and works out which symbol each change belongs to.

use std::sync::Arc;

use rusqlite::{Row, params};
use rustc_hash::FxHashMap;

use super::repository::StoredHistory;
use crate::history::changes::{Change, Trace};
use crate::history::code::{Definition, Outline, split_name};
use crate::history::commits::Record;
use crate::history::git::{Commit, ObjectId};
use crate::history::lineage::{Lineage, Step};
use crate::model::{ChangeKind, Milestone, Result};
use crate::store::{by_name, spelt};

impl StoredHistory<'_> {
    /// The row id of each stored commit, by hash.
    pub fn revisions(&self) -> Result<FxHashMap<String, i64>> {
        let sql = "SELECT sha, id FROM revision WHERE history_id = ?1";
        Ok(FxHashMap::from_iter(self.database.rows(sql, [self.id], |row| row.try_into())?))
    }

    /// Drops the commits that a rebase or a switch of branch left behind, with all that they said,
    /// and notes that the history is incomplete until [`Self::finish`].
    pub fn rewind(&self, revisions: impl IntoIterator<Item = i64>) -> Result<()> {
        self.database.writing(|| {
            self.set("head", None::<&str>)?;
            let ids = revisions.into_iter().map(|id| [id]);
            self.database.execute_each("DELETE FROM revision WHERE id = ?1", ids)
        })
    }

    pub fn add(&self, records: &[Record]) -> Result<()> {
        self.database.writing(|| records.iter().try_for_each(|record| self.insert(record)))
    }

    fn insert(&self, record: &Record) -> Result<()> {
        let Record { sha, rank, message, subject, .. } = record;
        let sql = "INSERT INTO revision VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)";
        self.database.execute(sql, (self.id, sha, rank, message.time, &message.author, subject))?;
        let revision = self.database.connection().last_insert_rowid();
        let sql = "INSERT INTO change VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, NULL, NULL)";
        let mut insert = self.database.connection().prepare_cached(sql)?;
        for change @ Change { file, definition, old, .. } in &record.changes {
            let Definition { name, kind, line, end_line, .. } = definition;
            let (deed, bare, kind) = (change.kind.as_str(), split_name(name).1, kind.as_str());
            let Trace { state, slot } = change.trace();
            let (old_state, old_slot) = old.map(|old| (old.state, old.slot)).unzip();
            insert.execute(params![
                revision, deed, file, name, bare, kind, line, end_line, state, slot, old_state,
                old_slot
            ])?;
        }
        self.insert_milestones(revision, &record.milestones)?;
        record.events.iter().try_for_each(|event| self.insert_event(event, Some(revision), false))
    }

    fn insert_milestones(&self, revision: i64, milestones: &[Milestone]) -> Result<()> {
        let rows = milestones.iter().map(|it| (revision, it.kind.as_str(), &it.key, &it.detail));
        self.database.execute_each("INSERT OR IGNORE INTO milestone VALUES (?1, ?2, ?3, ?4)", rows)
    }

    /// Replaces each unread change to the file `path` with what `read` makes of it.
    pub fn read_changes_to(
        &self,
        path: &str,
        read: impl Fn(&Milestone) -> Vec<Milestone>,
    ) -> Result<()> {
        let sql = "SELECT revision_id, kind, key, detail FROM milestone CROSS JOIN revision ON id = revision_id
                   WHERE kind = 'unread' AND key = ?2 AND history_id = ?1";
        let both = |row: &Row| Ok((row.get(0)?, by_name(row)?));
        for (revision, unread) in self.database.rows(sql, params![self.id, path], both)? {
            let milestones = read(&unread);
            self.database.writing(|| {
                let sql =
                    "DELETE FROM milestone WHERE revision_id = ?1 AND kind = 'unread' AND key = ?2";
                self.database.execute(sql, params![revision, path])?;
                self.insert_milestones(revision, &milestones)
            })?;
        }
        Ok(())
    }

    /// The tree whose symbols are stored as the present ones.
    pub fn tree(&self) -> Result<Option<ObjectId>> {
        let sql = "SELECT tree FROM history WHERE id = ?1 AND tree IS NOT NULL";
        Ok(self.database.value::<String>(sql, [self.id])?.and_then(|tree| tree.parse().ok()))
    }

    /// Stores the symbols of `tree`: those of all its files, or of the ones that differ from [`Self::tree`].
    pub fn set_definitions(
        &self,
        tree: &str,
        files: &[(String, Arc<Outline>)],
        are_all: bool,
    ) -> Result<()> {
        let database = self.database;
        database.writing(|| {
            if are_all {
                database.execute("DELETE FROM definition WHERE history_id = ?1", [self.id])?;
            }
            for (file, outline) in files {
                let sql = "DELETE FROM definition WHERE history_id = ?1 AND file = ?2";
                database.execute(sql, (self.id, file))?;
                let sql = "INSERT INTO definition VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, NULL)";
                for symbol @ Definition { name, line, end_line, .. } in &outline.definitions {
                    let (Trace { state, slot }, hash) =
                        (Trace::of(file, symbol), outline.hash as i64);
                    database
                        .execute(sql, (self.id, file, name, line, end_line, state, slot, hash))?;
                }
            }
            self.set("tree", tree)
        })
    }

    /// Follows every change from the first of `commits` on, and marks the history complete up to `head`.
    /// Starting from nothing each time is what makes any order of ingests give one result.
    pub fn finish(&self, commits: &[Commit], head: &str) -> Result<()> {
        let database = self.database;
        let sql = "SELECT change, old_state, old_slot, state, slot, c.id, symbol, version
                   FROM revision r JOIN change c ON revision_id = r.id WHERE history_id = ?1 AND sha = ?2 ORDER BY c.id";
        let mut steps = Vec::new();
        let mut stored: Vec<(i64, Option<String>, Option<String>)> = Vec::new();
        database.apart(|| {
            for (commit, Commit { id, .. }) in commits.iter().enumerate() {
                steps.extend(database.rows(sql, params![self.id, id.to_string()], |row| {
                    stored.push((row.get(5)?, row.get(6)?, row.get(7)?));
                    let old = Option::zip(row.get(1)?, row.get(2)?)
                        .map(|(state, slot)| Trace { state, slot });
                    let new = Trace { state: row.get(3)?, slot: row.get(4)? };
                    Ok(Step { commit, kind: spelt(row, "change")?, old, new })
                })?);
            }
            Ok(())
        })?;
        let sql = "SELECT state FROM definition WHERE history_id = ?1";
        let present = database.rows(sql, [self.id], |row| row.get::<_, i64>(0))?;
        let (lineage, outcomes) = Lineage::follow(commits, &steps, present.into_iter().collect());
        database.writing(|| {
            for ((id, was, made), (symbol, version)) in stored.into_iter().zip(outcomes) {
                let (symbol, version) = (symbol.to_string(), version.map(ChangeKind::as_str));
                if (was.as_ref(), made.as_deref()) != (Some(&symbol), version) {
                    let sql = "UPDATE change SET symbol = ?2, version = ?3 WHERE id = ?1";
                    database.execute(sql, (id, symbol, version))?;
                }
            }
            let present = "SELECT rowid, state, slot, symbol FROM definition WHERE history_id = ?1";
            self.relabel("definition", present, &lineage)?;
            let of_commits =
                "SELECT anchor.rowid, state, 0, symbol FROM anchor JOIN event ON id = event_id
                              WHERE history_id = ?1 AND state IS NOT NULL";
            self.relabel("anchor", of_commits, &lineage)?;
            self.set("head", head)
        })
    }

    /// Corrects the symbol of those rows of `table` whose id, state, slot and symbol `rows` selects.
    fn relabel(&self, table: &str, rows: &str, lineage: &Lineage) -> Result<()> {
        let wrong = self.database.rows(rows, [self.id], |row| {
            let trace = Trace { state: row.get(1)?, slot: row.get(2)? };
            let symbol = lineage.symbol(trace).map(|id| id.to_string());
            Ok((symbol != row.get(3)?).then_some((row.get::<_, i64>(0)?, symbol)))
        })?;
        let update = format!("UPDATE {table} SET symbol = ?2 WHERE rowid = ?1");
        self.database.execute_each(&update, wrong.into_iter().flatten())
    }
}
