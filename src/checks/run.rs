//! Runs one rule, and reads the row shape that all rules share.
//!
//! | Column | Meaning |
//! | --- | --- |
//! | `path`, `line`, `message` | required: where, and what is wrong |
//! | `severity`, `fix` | in place of the header's |
//! | `subject` | the text on that line to mark |
//! | `replacement` | what `--fix` may write in place of the subject |
//! | `related` | another place as `path:line`, or a JSON array of them |
//! | `whole_file` | a file that the finding concerns throughout, or a JSON array of them |
//! | `target` | the path, or the script of the related manifest, that is gone; history then names the commit |

use rusqlite::Row;

use super::Rule;
use crate::model::{Error, Finding, Place, Result};
use crate::store::Database;

/// How alike two subjects must be to conflict, unless the user says otherwise.
pub const DEFAULT_OVERLAP: f64 = 0.45;

/// The first `most` findings of `rule` in a database that holds one project.
pub fn run(database: &Database, rule: &Rule, overlap: f64, most: usize) -> Result<Vec<Finding>> {
    let mut statement = database.connection().prepare_cached(&rule.sql)?;
    if let Some(index) = statement.parameter_index(":overlap")? {
        statement.raw_bind_parameter(index, overlap)?;
    }
    let (mut rows, mut findings) = (statement.raw_query(), Vec::new());
    while let Some(row) = rows.next()?.filter(|_| findings.len() < most) {
        findings.push(finding(rule, row)?);
    }
    Ok(findings)
}

fn finding(rule: &Rule, row: &Row) -> Result<Finding> {
    let optional = |column: &str| match row.get::<_, Option<String>>(column) {
        Err(rusqlite::Error::InvalidColumnName(_)) => Ok(None),
        value => value,
    };
    let list = |column| -> Result<Vec<String>> {
        let value = optional(column)?;
        let items = value
            .as_deref()
            .and_then(|json| serde_json::from_str::<Vec<Option<String>>>(json).ok());
        Ok(items.unwrap_or(vec![value]).into_iter().flatten().collect())
    };
    let severity = optional("severity")?.map(|name| {
        name.parse().map_err(|_| {
            Error::Sql(format!("the severity must be error, warning or note, not `{name}`"))
        })
    });
    Ok(Finding {
        rule: rule.id.clone(),
        severity: severity.transpose()?.unwrap_or(rule.severity),
        message: row.get("message")?,
        path: row.get::<_, String>("path")?.into(),
        line: row.get::<_, Option<u32>>("line")?.unwrap_or(1).max(1),
        mechanic: rule.mechanic.clone(),
        fix: optional("fix")?.unwrap_or_else(|| rule.fix.clone()),
        related: list("related")?.iter().map(|place| Place::from(place.as_str())).collect(),
        subject: optional("subject")?,
        replacement: optional("replacement")?,
        snippet: None,
        related_snippets: Vec::new(),
        target: optional("target")?,
        removed_by: None,
        whole_files: list("whole_file")?.into_iter().map(Into::into).collect(),
    })
}
