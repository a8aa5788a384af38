//! The questions that whyrule itself asks a database.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rusqlite::{Row, params};
use serde::de::DeserializeOwned;

use super::paths::{path, stored_path, text_of};
use super::{Database, by_name, flag, spelt};
use crate::files::Inputs;
use crate::model::{
    Agent, Arrival, Finding, Kind, Level, Place, Problem, RepoSummary, Result, Statement,
};

/// One instruction of one text, wherever that text is.
#[derive(Debug, Clone)]
pub struct Item {
    pub text_id: i64,
    pub ordinal: u32,
    pub kind: Kind,
    pub text: String,
    pub heading: String,
    /// What introduces it.
    pub lead_in: String,
}

/// One instruction in one file, as one agent treats it.
#[derive(Debug, Clone, serde::Deserialize)]
pub struct Occurrence {
    pub file_id: i64,
    pub agent: Agent,
    /// Whether the file is none of that agent's.
    #[serde(deserialize_with = "flag")]
    pub is_foreign: bool,
    #[serde(deserialize_with = "stored_path")]
    pub repo: PathBuf,
    #[serde(deserialize_with = "stored_path")]
    pub path: PathBuf,
    pub level: Level,
    pub line: u32,
    pub end_line: u32,
    pub text: String,
    pub heading: String,
    pub arrival: Arrival,
    /// When or why not, in words.
    pub reason: Option<String>,
}

impl Database {
    pub fn repos(&self) -> Result<Vec<RepoSummary>> {
        let sql = "SELECT files, errors, warnings, notes,
                       (SELECT coalesce(sum(items), 0) FROM file JOIN text ON text.id = text_id WHERE file.repo_id = repos.repo_id), repo
                   FROM repos ORDER BY errors DESC, warnings DESC, notes DESC, repo";
        self.rows(sql, [], |row| {
            let (files, errors, warnings, notes, instructions) = row.try_into()?;
            let repo = path(row, "repo")?;
            Ok(RepoSummary { repo, files, errors, warnings, notes, instructions })
        })
    }

    /// The agents that are modelled for the repository at `root`, the leading one first.
    pub fn agents(&self, root: &Path) -> Result<Vec<Agent>> {
        let sql = "SELECT agent FROM agents WHERE repo = ?1 ORDER BY position";
        self.rows(sql, [text_of(root)], |row| spelt(row, "agent"))
    }

    pub fn roots(&self) -> Result<Vec<PathBuf>> {
        self.rows("SELECT root FROM repo ORDER BY root", [], |row| path(row, "root"))
    }

    /// What was read to store the project at `root`, and the problems met, unless another version did that.
    pub fn inputs(&self, root: &Path) -> Result<Option<(Inputs, Vec<Problem>)>> {
        let sql = "SELECT record, problems FROM repo JOIN input ON repo_id = id WHERE root = ?1";
        let scans = self.rows(sql, [text_of(root)], |row| {
            Ok(Inputs::from_bytes(&row.get::<_, Vec<u8>>(0)?).zip(Some(json(row, "problems")?)))
        });
        Ok(scans?.pop().flatten())
    }

    /// The texts of those files of the repository at `root` for whose path and level `wanted` holds.
    pub fn texts_where(
        &self,
        root: &Path,
        wanted: impl Fn(&Path, Level) -> bool,
    ) -> Result<Vec<i64>> {
        let sql = "SELECT text_id, path, level FROM file JOIN repo ON repo.id = repo_id WHERE root = ?1 AND text_id IS NOT NULL";
        let files = self.rows(sql, [text_of(root)], |row| {
            Ok((row.get(0)?, path(row, "path")?, spelt(row, "level")?))
        })?;
        let wanted = files.into_iter().filter(|(_, path, level)| wanted(path, *level));
        Ok(Vec::from_iter(wanted.map(|file| file.0).collect::<std::collections::BTreeSet<_>>()))
    }

    pub fn texts_after(&self, id: i64) -> Result<Vec<i64>> {
        self.rows("SELECT id FROM text WHERE id > ?1 ORDER BY id", [id], |row| row.get(0))
    }

    /// The texts that are gone but may still be in the search index.
    pub fn dropped_texts(&self) -> Result<Vec<i64>> {
        self.rows("SELECT id FROM dropped_text", [], |row| row.get(0))
    }

    /// What tells this database from any other, and the highest text id that it ever gave out.
    pub fn identity(&self) -> Result<(String, i64)> {
        let id = self.value("SELECT id FROM store", [])?.unwrap_or_default();
        let highest = self.value("SELECT seq FROM sqlite_sequence WHERE name = 'text'", [])?;
        Ok((id, highest.unwrap_or(0)))
    }

    pub fn items(&self, text_id: i64) -> Result<Vec<Item>> {
        self.items_among(text_id, 0..=u32::MAX)
    }

    pub fn item(&self, text_id: i64, ordinal: u32) -> Result<Option<Item>> {
        Ok(self.items_among(text_id, ordinal..=ordinal)?.pop())
    }

    fn items_among(&self, text_id: i64, ordinals: RangeInclusive<u32>) -> Result<Vec<Item>> {
        let sql = "SELECT ordinal, text, heading, lead_in, kind FROM item WHERE text_id = ?1 AND ordinal BETWEEN ?2 AND ?3";
        self.rows(sql, (text_id, ordinals.start(), ordinals.end()), |row| {
            let (ordinal, text, heading, lead_in) = row.try_into()?;
            Ok(Item { text_id, ordinal, kind: spelt(row, 4)?, text, heading, lead_in })
        })
    }

    /// The instructions of one text that have these `ordinals`, in order, with their claims and cues.
    pub fn statements(&self, text: i64, ordinals: RangeInclusive<u32>) -> Result<Vec<Statement>> {
        let (first, last) = ordinals.into_inner();
        let sql = "SELECT i.kind, line, end_line, text, heading, lead_in, language,
                          max(c.kind IS 'order'), max(c.kind IS 'promise'), max(c.kind IS 'remark')
                   FROM item i LEFT JOIN cue c ON (c.text_id, c.ordinal) = (i.text_id, i.ordinal) AND c.kind IN ('order', 'promise', 'remark')
                   WHERE i.text_id = ?1 AND i.ordinal BETWEEN ?2 AND ?3 GROUP BY i.ordinal ORDER BY i.ordinal";
        let mut statements = self.rows(sql, params![text, first, last], |row| {
            Ok(Statement {
                kind: spelt(row, 0)?,
                line: row.get(1)?,
                end_line: row.get(2)?,
                text: row.get(3)?,
                heading: row.get(4)?,
                lead_in: row.get(5)?,
                language: row.get(6)?,
                claims: Vec::new(),
                is_order: row.get(7)?,
                is_promise: row.get(8)?,
                is_remark: row.get(9)?,
            })
        })?;
        let sql = "SELECT kind, stance, key, value, ordinal FROM claim WHERE text_id = ?1 AND ordinal BETWEEN ?2 AND ?3";
        self.rows(sql, params![text, first, last], |row| {
            let claim = (spelt(row, 0)?, spelt(row, 1)?, row.get(2)?, row.get(3)?);
            if let Some(statement) = statements.get_mut((row.get::<_, u32>(4)? - first) as usize) {
                statement.claims.push(claim);
            }
            Ok(())
        })?;
        Ok(statements)
    }

    /// Each place where an instruction stands, in one repository or in all, once for each agent.
    pub fn occurrences(
        &self,
        text_id: i64,
        ordinal: u32,
        root: Option<&Path>,
    ) -> Result<Vec<Occurrence>> {
        let sql = "SELECT repo, path, level, line, end_line, text, heading, arrival, reason, file_id, agent,
                          cause IS 'foreign' AS is_foreign
                   FROM arrivals WHERE text_id = ?1 AND ordinal = ?2 AND (?3 IS NULL OR repo = ?3)";
        self.rows(sql, params![text_id, ordinal, root.map(text_of)], by_name)
    }

    /// The findings of the repository at `root`. Their `mechanic` is left for the caller to fill in.
    pub fn findings(&self, root: &Path) -> Result<Vec<Finding>> {
        let sql = "SELECT finding.* FROM finding JOIN repo ON repo.id = repo_id WHERE root = ?1 ORDER BY ordinal";
        self.rows(sql, [text_of(root)], |row| {
            Ok(Finding {
                rule: row.get("rule")?,
                severity: spelt(row, "severity")?,
                message: row.get("message")?,
                path: path(row, "path")?,
                line: row.get("line")?,
                fix: row.get("fix")?,
                related: json::<Vec<String>>(row, "related")?
                    .iter()
                    .map(|place| Place::from(place.as_str()))
                    .collect(),
                subject: row.get("subject")?,
                replacement: row.get("replacement")?,
                snippet: row.get("snippet")?,
                related_snippets: json(row, "related_snippets")?,
                whole_files: json(row, "whole_files")?,
                target: row.get("target")?,
                ..Finding::default()
            })
        })
    }

    pub fn files_at(&self, root: &Path, level: Level) -> Result<Vec<PathBuf>> {
        let sql =
            "SELECT path FROM file JOIN repo ON repo.id = repo_id WHERE root = ?1 AND level = ?2";
        self.rows(sql, params![text_of(root), level], |row| path(row, "path"))
    }

    pub fn holds(&self, root: &Path) -> Result<bool> {
        Ok(self.value::<i64>("SELECT 1 FROM repo WHERE root = ?1", [text_of(root)])?.is_some())
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str()?;
    Ok(serde_json::from_str(text).map_err(rusqlite::types::FromSqlError::other)?)
}
