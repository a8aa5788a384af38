//! Keeps the events of conversations with their repository when that leaves its folder.

use std::path::Path;

use rusqlite::params;
use rustc_hash::FxHashSet;

use super::Past;
use crate::model::Result;
use crate::store::write::text_of;

/// A detached history is filed under its old root, so that forgetting that folder covers it.
const DETACHED: &str = "(former repository)";

impl Past<'_> {
    /// Notes the commit by which the repository is recognised.
    pub fn set_first_commit(&self, sha: &str) -> Result<()> {
        let sql = "UPDATE history SET first_commit = ?2 WHERE id = ?1";
        self.database.execute(sql, params![self.id, sha]).map(drop)
    }

    /// The folder that its repository was last seen in.
    pub fn last_root(&self) -> &Path {
        let detached = self.root().parent().filter(|folder| folder.ends_with(DETACHED));
        detached.and_then(Path::parent).unwrap_or(self.root())
    }

    /// Frees the root for another repository. The user's own events wait for theirs to turn up again.
    pub fn detach(self) -> Result<()> {
        let database = self.database;
        let aside = self.root().join(DETACHED).join(self.id.to_string());
        database.writing(|| {
            self.keep_own_events()?;
            for table in ["revision", "definition", "transcript"] {
                database
                    .execute(&format!("DELETE FROM {table} WHERE history_id = ?1"), [self.id])?;
            }
            let sql = "UPDATE history SET root = ?2, text_id = NULL WHERE id = ?1";
            database.execute(sql, params![self.id, text_of(&aside)])?;
            database.drop_unused(self.text_id.as_slice())
        })
    }

    /// Takes over the user's own events from `former`, an earlier history of the same repository, and removes that.
    pub fn adopt(&self, former: Self) -> Result<()> {
        self.database.writing(|| {
            former.keep_own_events()?;
            let sql = "UPDATE OR REPLACE event SET history_id = ?1 WHERE history_id = ?2";
            self.database.execute(sql, [self.id, former.id]).map(drop)
        })?;
        former.forget()
    }

    /// Drops the events that can be read again from the repository, and notes where the others were said.
    fn keep_own_events(&self) -> Result<()> {
        let sql = "DELETE FROM event WHERE history_id = ?1 AND (shared OR source = 'commit')";
        self.database.execute(sql, [self.id])?;
        let sql = "UPDATE event SET former_root = coalesce(former_root, ?2) WHERE history_id = ?1";
        self.database.execute(sql, params![self.id, self.root]).map(drop)
    }

    /// The ids of the events that were said in this folder while another repository lay there.
    pub(super) fn events_of_predecessors(&self) -> Result<FxHashSet<String>> {
        let sql = "SELECT key FROM event WHERE former_root = ?2 AND history_id <> ?1";
        let keys = self.database.rows(sql, params![self.id, self.root], |row| row.get(0))?;
        Ok(keys.into_iter().collect())
    }
}
