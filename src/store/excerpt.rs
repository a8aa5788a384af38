//! A copy of part of the store. SQL that runs on it cannot reach the rest, whatever it says.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, params_from_iter};

use super::Database;
use super::write::text_of;
use crate::model::Result;

/// These views tell of a file without quoting it.
const WITHOUT_TEXT: &[&str] = &["repos", "loads", "settings", "settings_files"];

impl Database {
    /// The files that an agent's deny rules keep from it.
    pub fn denied_files(&self) -> Result<Vec<PathBuf>> {
        let sql = "SELECT DISTINCT path FROM file WHERE denied";
        self.rows(sql, [], |row| row.get::<_, String>(0).map(Into::into))
    }

    /// A database with a table for each view that `query` names. It has the rows of the repository
    /// at `root`, or of all, except those that could quote a `denied` file. With a `root`, a view
    /// that does not say whose its rows are has no table.
    pub fn excerpt(
        &mut self,
        query: &str,
        root: Option<&Path>,
        denied: &[PathBuf],
        time: Option<Duration>,
    ) -> Result<Self> {
        let query = query.to_lowercase();
        let is_named = |view: &str| {
            query
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == view)
        };
        let views: Vec<String> =
            self.rows("SELECT name FROM sqlite_schema WHERE type = 'view'", [], |row| row.get(0))?;
        let denied: Vec<_> = denied.iter().map(|path| text_of(path)).collect();
        let copy = Self::new(Connection::open_in_memory()?);
        for view in &views {
            let columns: Vec<String> =
                self.rows("SELECT name FROM pragma_table_info(?1)", [view], |row| row.get(0))?;
            let (names, places) =
                (format!("\"{}\"", columns.join("\", \"")), vec!["?"; columns.len()].join(", "));
            let has = |name: &str| columns.iter().any(|column| column == name);
            let own = match root {
                None => "?1 IS NULL",
                Some(_) if has("repo") => "repo = ?1",
                Some(_) if has("file_id") => {
                    "file_id IN (SELECT file_id FROM files WHERE repo = ?1)"
                }
                Some(_) => continue,
            };
            copy.execute(&format!("CREATE TABLE {view} ({names})"), [])?;
            if !is_named(view) {
                continue;
            }
            let denied = if WITHOUT_TEXT.contains(&view.as_str()) { &[] } else { &denied[..] };
            let is_denied = |value: &ValueRef| {
                value.as_str().is_ok_and(|text| denied.iter().any(|path| text.contains(&**path)))
            };
            copy.writing(|| {
                self.guarded(time, |store| {
                    let mut insert = copy
                        .connection
                        .prepare(&format!("INSERT INTO {view} VALUES ({places})"))?;
                    let mut select =
                        store.connection.prepare(&format!("SELECT * FROM {view} WHERE {own}"))?;
                    let mut rows = select.query([root.map(text_of)])?;
                    while let Some(row) = rows.next()? {
                        let values = (0..columns.len())
                            .map(|column| row.get_ref(column))
                            .collect::<Result<Vec<_>, _>>()?;
                        if !values.iter().any(is_denied) {
                            insert.execute(params_from_iter(
                                values.into_iter().map(ToSqlOutput::Borrowed),
                            ))?;
                        }
                    }
                    Ok(())
                })
            })?;
        }
        Ok(copy)
    }
}
