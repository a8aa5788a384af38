//! The little that loading depends on in git: roots, worktrees and the remote. Git is never run.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::Workspace;

/// A git working tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// The folder with the `.git` entry.
    pub root: PathBuf,
    /// The root of the main checkout: another folder only for a linked worktree.
    pub main_root: PathBuf,
    /// The git folder that all worktrees share.
    common_folder: PathBuf,
}

impl Checkout {
    /// The checkout that `folder` lies in.
    pub fn around(workspace: &Workspace, folder: &Path) -> Option<Self> {
        let root =
            folder.ancestors().find(|folder| workspace.probe(&folder.join(".git")).exists())?;
        let mut git_folder = root.join(".git");
        let pointed_to = |file: &Path, prefix: &str, base: &Path| {
            let text = workspace.probe(file).is_file().then(|| workspace.text(file))??;
            Some(workspace.probe(&base.join(text.strip_prefix(prefix)?.trim()).clean()).real)
        };
        git_folder = pointed_to(&git_folder, "gitdir:", root).unwrap_or(git_folder);
        let shared = pointed_to(&git_folder.join("commondir"), "", &git_folder);
        let main_root = match &shared {
            Some(shared) if shared.ends_with(".git") => shared.parent()?,
            Some(bare) => bare,
            None => root,
        };
        Some(Self {
            root: root.into(),
            main_root: main_root.into(),
            common_folder: shared.unwrap_or(git_folder),
        })
    }

    /// The address of `origin`, without a user name or password.
    pub fn remote(&self, workspace: &Workspace) -> Option<String> {
        let config = workspace.text(&self.common_folder.join("config"))?;
        let section =
            config.lines().map(str::trim).skip_while(|line| *line != "[remote \"origin\"]").skip(1);
        let mut entries = section
            .take_while(|line| !line.starts_with('['))
            .filter_map(|line| line.split_once('='));
        let address = entries.find(|(key, _)| key.trim() == "url")?.1.trim().trim_matches('"');
        let address = address.split('?').next()?;
        Some(match address.split_once("://") {
            Some((scheme, rest)) => format!("{scheme}://{}", rest.rsplit('@').next()?),
            None => address.to_owned(),
        })
    }
}
