//! Runs one rule, and reads the row shape that all rules share.
//!
//! | Column | Meaning |
//! | --- | --- |
//! | `path`, `line`, `message` | required: where, and what is wrong |
//! | `severity`, `fix` | in place of the header's |
//! | `fix_without_guard` | in a built-in rule, the fix if `enforce` would refuse the line |
//! | `subject` | the text on that line to mark |
//! | `replacement` | what `--fix` may write in place of the subject |
//! | `related` | another place as `path:line`, or a JSON array of them |
//! | `whole_file` | a file that the finding concerns throughout, or a JSON array of them |
//! | `target` | the path, or the script of the related manifest, that is gone; history then names the commit |
//! | `removed_by` | that commit, as the view `vanished` has it |

use rusqlite::{Row, Statement};

use super::rule::Rule;
use crate::model::{Error, Finding, Place, Result};
use crate::store::Database;

/// How alike two subjects must be to conflict, unless the user says otherwise.
pub const DEFAULT_OVERLAP: f64 = 0.45;

/// The first `most` findings of `rule` in a database that holds one project.
pub fn run(database: &Database, rule: &Rule, overlap: f64, most: usize) -> Result<Vec<Finding>> {
    let mut statement = database.connection().prepare_cached(&rule.sql)?;
    rows(&mut statement, rule, overlap)?.take(most).collect()
}

/// The findings of `statement`, which is `rule` compiled, one at a time.
pub fn rows(
    statement: &mut Statement,
    rule: &Rule,
    overlap: f64,
) -> Result<impl Iterator<Item = Result<Finding>>> {
    if let Some(index) = statement.parameter_index(":overlap")? {
        statement.raw_bind_parameter(index, overlap)?;
    }
    Ok(statement.raw_query().and_then(move |row| finding(rule, row)))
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
        path: crate::store::path(row, "path")?,
        line: row.get::<_, Option<i64>>("line")?.unwrap_or(1).clamp(1, i32::MAX.into()) as u32,
        mechanic: rule.mechanic.clone(),
        fix: optional("fix")?.unwrap_or_else(|| rule.fix.clone()),
        fix_without_guard: optional("fix_without_guard")?,
        related: list("related")?.iter().map(|place| Place::from(place.as_str())).collect(),
        subject: optional("subject")?,
        replacement: optional("replacement")?,
        target: optional("target")?,
        removed_by: optional("removed_by")?.and_then(|json| serde_json::from_str(&json).ok()),
        whole_files: list("whole_file")?.into_iter().map(Into::into).collect(),
        ..Finding::default()
    })
}
