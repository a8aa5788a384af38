//! For each project, the paths that an instruction file is or imports. An agent writes many other files,
//! and reading this list is far quicker than opening SQLite to learn that one of them does not matter.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::Location;
use super::disk::create_private_folder;
use crate::model::Snapshot;

impl Location {
    /// Whether `path` is on the list of the project at `root`; `None` if that has no list.
    pub fn watches(&self, root: &Path, path: &Path) -> Option<bool> {
        Some(fs::read(self.watch_list(root)).ok()?.as_chunks().0.contains(&digest(path)))
    }

    /// Replaces the project's list. Without one the hook is slower and no less right, so this cannot fail.
    pub fn watch(&self, snapshot: &Snapshot) {
        let targets =
            snapshot.surveys.iter().flat_map(|survey| &survey.imports).map(|import| &import.target);
        let list: Vec<u8> = snapshot
            .files
            .iter()
            .map(|file| &file.path)
            .chain(targets)
            .flat_map(|path| digest(path))
            .collect();
        let file = self.watch_list(&snapshot.root);
        if fs::read(&file).is_ok_and(|known| known == list) {
            return;
        }
        let draft = file.with_extension(std::process::id().to_string());
        let written = file
            .parent()
            .map_or(Ok(()), create_private_folder)
            .and_then(|()| fs::write(&draft, list));
        if written.and_then(|()| fs::rename(&draft, &file)).is_err() {
            self.unwatch(&snapshot.root);
        }
    }

    /// Removes the project's list, if it has one.
    pub fn unwatch(&self, root: &Path) {
        let _ = fs::remove_file(self.watch_list(root));
    }

    fn watch_list(&self, root: &Path) -> PathBuf {
        self.beside("-index").join(format!("watched/{:016x}", u64::from_le_bytes(digest(root))))
    }
}

fn digest(path: &Path) -> [u8; 8] {
    xxh3_64(path.as_os_str().as_encoded_bytes()).to_le_bytes()
}
