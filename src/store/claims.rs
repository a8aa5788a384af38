//! Stores what instructions order, and the lockfiles that they are held against.

use rusqlite::params;
use serde_json::json;

use super::Database;
use super::write::{FileIds, text_of};
use crate::model::{Document, Result, Snapshot};

impl Database {
    pub(super) fn insert_claims(&self, text: i64, document: &Document) -> Result<()> {
        let list = |words: &[String]| json!(words).to_string();
        let mut insert = self.connection.prepare_cached(
            "INSERT INTO claim VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        )?;
        for (number, claim) in (0_u32..).zip(&document.claims) {
            let (kind, stance) = (claim.kind.as_str(), claim.stance.as_str());
            let (terms, limits, context) =
                (list(&claim.terms), list(&claim.limits), list(&claim.context));
            insert.execute(params![
                text,
                number,
                claim.ordinal,
                kind,
                stance,
                claim.key,
                claim.value,
                terms,
                limits,
                context,
                claim.is_stated
            ])?;
        }
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR IGNORE INTO cue VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?;
        for cue in &document.cues {
            insert.execute(params![
                text,
                cue.kind.as_str(),
                cue.ordinal,
                cue.label,
                cue.subject,
                list(&cue.rules)
            ])?;
        }
        Ok(())
    }

    pub(super) fn insert_lockfiles(&self, snapshot: &Snapshot, ids: &FileIds) -> Result<()> {
        for lockfile in &snapshot.lockfiles {
            let (file, _) = ids[snapshot.files[lockfile.file].path.as_path()];
            self.execute(
                "INSERT INTO lockfile VALUES (?1, ?2, ?3, ?4, ?5)",
                params![
                    file,
                    text_of(&lockfile.path),
                    lockfile.family,
                    lockfile.manager,
                    lockfile.is_below
                ],
            )?;
        }
        Ok(())
    }
}
