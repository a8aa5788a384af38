//! Takes rows out of a scratch database before others see it. That happens in the tables, so every
//! view is clean, also one that sums rows up or was added later.

use super::Database;
use crate::model::Result;

/// Each table that others hang from, parents first, with the column by which they do.
const PARENTS: &[(&str, &str)] = &[
    ("repo", "repo_id"),
    ("file", "file_id"),
    ("text", "text_id"),
    ("history", "history_id"),
    ("revision", "revision_id"),
    ("event", "event_id"),
];

/// A row with one of these columns is as public as the row that it hangs from.
const VOUCHING_COLUMNS: &[&str] = &["file_id", "text_id", "revision_id", "event_id"];

/// The other tables that are known to hold nothing personal once `withhold.sql` has run.
const PUBLIC_TABLES: &[&str] = &[
    "store",
    "repo",
    "agent",
    "history",
    "text",
    "finding",
    "setting",
    "settings_file",
    "revision",
    "definition",
];

/// The tables that are emptied without a word: no view shows them, or they are worked out again.
const PRIVATE_TABLES: &[&str] = &["input", "dropped_text", "transcript", "comparison", "kin"];

impl Database {
    /// Removes personal files, the text of denied ones, what is said about either, and the events of
    /// conversations. A table that nothing here vouches for is emptied; the names of those are returned.
    pub fn withhold_private(&self) -> Result<Vec<String>> {
        self.connection.execute_batch(include_str!("withhold.sql"))?;

        let mut unknown = Vec::new();
        for (table, columns) in self.tables()? {
            if table == "event" {
                self.withhold_own_events()?;
            } else if !PUBLIC_TABLES.contains(&&*table)
                && !columns.iter().any(|column| VOUCHING_COLUMNS.contains(&&**column))
                && self.execute(&format!("DELETE FROM \"{table}\""), [])? > 0
                && !PRIVATE_TABLES.contains(&&*table)
            {
                unknown.push(table);
            }
        }
        self.drop_orphans()?;
        Ok(unknown)
    }

    /// Removes every row whose parent is gone. Foreign keys are off in a scratch database.
    pub(super) fn drop_orphans(&self) -> Result<()> {
        let tables = self.tables()?;
        for (parent, key) in PARENTS.iter().filter(|(name, _)| tables.iter().any(|t| t.0 == *name))
        {
            if *parent == "text" {
                let unused = "DELETE FROM text WHERE id NOT IN (SELECT text_id FROM file WHERE text_id IS NOT NULL)";
                self.execute(unused, [])?;
            }
            // A history only points to a text, which holds its events for the search index.
            let children = tables.iter().filter(|(table, columns)| {
                table != "history" && columns.iter().any(|column| column == key)
            });
            for (table, _) in children {
                let sql = format!(
                    "DELETE FROM \"{table}\" WHERE {key} IS NOT NULL AND {key} NOT IN (SELECT id FROM {parent})"
                );
                self.execute(&sql, [])?;
            }
        }
        Ok(())
    }

    /// Each table with the names of its columns.
    pub(super) fn tables(&self) -> Result<Vec<(String, Vec<String>)>> {
        let sql = "SELECT name, (SELECT group_concat(name, ' ') FROM pragma_table_info(t.name))
                   FROM sqlite_schema t WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
        self.rows(sql, [], |row| {
            Ok((row.get(0)?, row.get_ref(1)?.as_str()?.split(' ').map(Into::into).collect()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_nothing_vouches_for_is_emptied() {
        let database = Database::in_memory().unwrap();
        let later = "CREATE TABLE diary (repo_id INTEGER, entry TEXT); INSERT INTO diary VALUES (NULL, 'mine');
                     CREATE TABLE gloss (text_id INTEGER, note TEXT); INSERT INTO gloss VALUES (7, 'mine')";
        database.connection.execute_batch(later).unwrap();
        assert_eq!(database.withhold_private().unwrap(), ["diary"]);
        let left = "SELECT entry FROM diary UNION ALL SELECT note FROM gloss";
        assert_eq!(database.value::<String>(left, []).unwrap(), None);
    }
}
