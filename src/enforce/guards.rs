//! The guards that a project has chosen, and the instructions that they stand for today.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::audit::instructions::{Checkable, Instructions};
use crate::files::write::Target;
use crate::files::{Workspace, with_slashes};
use crate::model::{Error, Result};
use crate::parse::guards::{self, FILE};
use crate::parse::requirement::Check;

pub type Entry = guards::Entry<Check>;

const HEADER: &str =
    "# The instructions that `whyrule enforce` has made guards. Commit this file.\n";

pub fn read(workspace: &Workspace) -> Result<Vec<Entry>> {
    let path = workspace.root().join(FILE);
    let text = workspace.text(&path).unwrap_or_default();
    guards::parse(&text).map_err(|(line, fault)| Error::at(path, format!("line {line}: {fault}")))
}

/// The instruction that `entry` stands for: in its own file, or else in any that a clone has.
pub fn locate<'a>(entry: &Entry, instructions: &'a Instructions) -> Option<&'a Checkable> {
    let snapshot = &instructions.analysis.snapshot;
    let mut files: Vec<_> = snapshot.contents().collect();
    files.sort_by_key(|(path, _)| *path != snapshot.root.join(&entry.path));
    files.into_iter().find_map(|(path, content)| {
        let mut own = instructions
            .checkable
            .iter()
            .filter(|one| one.path == path && instructions.is_shared(one))
            .peekable();
        own.peek()?;
        let last = guards::position(&content.document, entry.instruction.get_ref())?.end - 1;
        let keeps =
            |one: &Checkable| one.check.requires.iter().any(|it| entry.check.requires.contains(it));
        own.find(|one| {
            one.has_line(path, content.document.instructions[last].line)
                && keeps(one)
                && !one.check.unless_asked
        })
    })
}

/// Drops the entries at the places in `dropped`, and appends one for `added`. The rest of the file stays as it is.
pub fn change(root: &Path, dropped: &[usize], added: Option<&Checkable>) -> Result<PathBuf> {
    #[derive(Serialize)]
    struct New<'a> {
        path: String,
        instruction: &'a str,
        check: &'a Check,
    }
    let file = Target::in_project(root, &root.join(FILE))?;
    let text = file.read()?.unwrap_or_default();
    let mut document: toml_edit::DocumentMut =
        text.replacen(HEADER, "", 1).parse().map_err(|fault| file.refusal(fault))?;
    if let Some(tables) =
        document.get_mut("guard").and_then(toml_edit::Item::as_array_of_tables_mut)
    {
        dropped.iter().rev().for_each(|&place| drop(tables.remove(place)));
    }
    let mut text = document.to_string();
    if let Some(one) = added {
        let new = New {
            path: with_slashes(one.path.strip_prefix(root).unwrap_or(&one.path)),
            instruction: &one.text,
            check: &one.check,
        };
        let table = std::collections::BTreeMap::from([("guard", [new])]);
        text += &format!("\n{}", toml::to_string(&table).map_err(|fault| file.refusal(fault))?);
    }
    if text.trim().is_empty() { file.remove() } else { file.write(&format!("{HEADER}{text}")) }?;
    Ok(file.path().into())
}
