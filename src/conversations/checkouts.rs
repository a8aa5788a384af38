//! Which paths in a conversation belong to a repository, in whichever of its worktrees it was held.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::files::projects::is_repository;

/// A repository's root, and its linked worktrees.
#[derive(Debug, Default)]
pub(super) struct Checkouts {
    pub root: PathBuf,
    pub worktrees: Vec<PathBuf>,
    /// Conversations name the same paths again and again.
    placed: Mutex<FxHashMap<PathBuf, PathBuf>>,
}

impl Checkouts {
    pub fn of(root: &Path) -> Self {
        let registered = std::fs::read_dir(root.join(".git/worktrees")).into_iter().flatten();
        let worktree = |entry: std::fs::DirEntry| {
            let first_line = |file: &Path| {
                let text = file.is_file().then(|| std::fs::read_to_string(file).ok())??;
                Some(text.trim().trim_start_matches("gitdir: ").to_owned())
            };
            let link = real(&entry.path().join(first_line(&entry.path().join("gitdir"))?));
            let folder = link.parent()?;
            // Only a folder that points back is ours: a repository may not claim other folders' conversations.
            (real(&folder.join(first_line(&link)?)) == real(&entry.path())).then(|| folder.into())
        };
        Self {
            root: root.into(),
            worktrees: registered.flatten().filter_map(worktree).collect(),
            ..Self::default()
        }
    }

    /// The checkout at `root` alone.
    pub fn only(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// `path` without links, and as in the main checkout if it lies in a linked one.
    pub fn place(&self, path: &Path) -> PathBuf {
        let mut placed = self.placed.lock().expect("nothing panics under the lock");
        if let Some(known) = placed.get(path) {
            return known.clone();
        }
        placed.entry(path.into()).or_insert(self.resolve(path)).clone()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let path = real(path);
        // Claude Code removes the worktrees that it makes, and their conversations stay.
        let own = path.strip_prefix(self.root.join(".claude/worktrees")).ok();
        let own = own.map(|rest| rest.components().skip(1).collect::<PathBuf>());
        let linked =
            || Some(self.worktrees.iter().find_map(|top| path.strip_prefix(top).ok())?.into());
        own.or_else(linked).map(|inside| path_clean::clean(self.root.join(inside))).unwrap_or(path)
    }

    /// Whether a conversation that started in `folder` may be about the repository.
    pub fn concerns(&self, folder: &Path) -> bool {
        let placed = self.place(folder);
        folder.is_absolute() && (self.root.starts_with(&placed) || lies_in(&placed, &self.root))
    }
}

/// `path` without links, as far as it still exists.
pub fn real(path: &Path) -> PathBuf {
    let resolve =
        |part: &Path| Some(dunce::canonicalize(part).ok()?.join(path.strip_prefix(part).ok()?));
    path_clean::clean(path.ancestors().find_map(resolve).as_deref().unwrap_or(path))
}

/// Whether `path` is under `root`, and not in a repository of its own there.
pub fn lies_in(path: &Path, root: &Path) -> bool {
    let mut inner = path.ancestors().take_while(|inner| *inner != root);
    path.starts_with(root) && !inner.any(is_repository)
}
