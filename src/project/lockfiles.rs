//! The lockfiles around each instruction file that chooses or runs a package manager.

use std::path::{Path, PathBuf};

use crate::files::{Workspace, aside};
use crate::model::{File, Level, Lockfile};

/// Each lockfile, with the manager that writes it and that one's family, as `families.txt` names it.
pub const LOCKFILES: &[(&str, &str, &str)] = &[
    ("package-lock.json", "npm", JAVASCRIPT),
    ("npm-shrinkwrap.json", "npm", JAVASCRIPT),
    ("pnpm-lock.yaml", "pnpm", JAVASCRIPT),
    ("yarn.lock", "yarn", JAVASCRIPT),
    ("bun.lock", "bun", JAVASCRIPT),
    ("bun.lockb", "bun", JAVASCRIPT),
    ("uv.lock", "uv", PYTHON),
    ("poetry.lock", "poetry", PYTHON),
    ("Pipfile.lock", "pipenv", PYTHON),
    ("pdm.lock", "pdm", PYTHON),
];
const JAVASCRIPT: &str = "JavaScript package manager";
const PYTHON: &str = "Python package manager";

/// For each such file inside the project: the nearest lockfiles upwards, and one of each kind below.
pub fn find(workspace: &Workspace, files: &[File]) -> Vec<Lockfile> {
    let (mut found, mut by_family) = (Vec::new(), rustc_hash::FxHashMap::default());
    for (index, file) in files.iter().enumerate() {
        let Some(content) = &file.content else { continue };
        for family in [JAVASCRIPT, PYTHON] {
            let runs =
                |program: &str| LOCKFILES.iter().any(|kind| (kind.1, kind.2) == (program, family));
            let is_named = content.document.claims.iter().any(|claim| claim.key == family)
                || file.references.commands.iter().any(|command| runs(&command.mention.words[0]));
            let Some(home) = is_named.then(|| home(workspace, file)).flatten() else { continue };
            let mut all = by_family.entry(family).or_insert_with(|| of(workspace, family)).clone();
            let nearest =
                home.ancestors().find(|above| all.iter().any(|(folder, ..)| folder == above));
            all.retain(|(folder, ..)| Some(*folder) == nearest || folder.starts_with(&home));
            all.dedup_by_key(|(_, name, _)| *name);
            found.extend(all.into_iter().map(|(folder, name, manager)| Lockfile {
                file: index,
                family,
                manager,
                path: workspace.root().join(folder).join(name),
                is_below: Some(folder) != nearest,
            }));
        }
    }
    found
}

/// The folder, name and manager of each of the project's own lockfiles of `family`.
fn of<'a>(workspace: &'a Workspace, family: &str) -> Vec<(&'a Path, &'static str, &'static str)> {
    let mut all = Vec::new();
    for &(name, manager, _) in LOCKFILES.iter().filter(|kind| kind.2 == family) {
        let folders =
            workspace.inventory().named(name).map(|(folder, _)| Path::new(&folder.relative));
        let own = folders.filter(|folder| aside(folder).is_none());
        all.extend(own.map(|folder| (folder, name, manager)));
    }
    all
}

/// The folder of the project that `file` speaks for. One in an agent's folder speaks for the folder
/// that holds that one, and a user's file for none.
pub fn home(workspace: &Workspace, file: &File) -> Option<PathBuf> {
    let folders = file.path.strip_prefix(workspace.root()).ok()?.parent()?.iter();
    let home = folders.take_while(|name| !name.as_encoded_bytes().starts_with(b"."));
    (!matches!(file.level, Level::Managed | Level::User)).then(|| home.collect())
}
