//! What is kept for each project beside the store, because reading it is far quicker than opening
//! SQLite. Without it a run is slower and no less right, so nothing here fails.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::files::{Cache, path_digest};
use crate::model::Snapshot;
use crate::store::Location;
use crate::store::disk::create_private_folder;

impl Location {
    /// Whether `path` is, or is imported by, an instruction file at `root`; `None` if that is not known.
    pub fn watches(&self, root: &Path, path: &Path) -> Option<bool> {
        Some(
            fs::read(self.watch_list(root))
                .ok()?
                .as_chunks()
                .0
                .contains(&path_digest(path).to_le_bytes()),
        )
    }

    /// Replaces the project's list.
    pub fn watch(&self, snapshot: &Snapshot) {
        let targets =
            snapshot.surveys.iter().flat_map(|survey| &survey.imports).map(|import| &import.target);
        let list: Vec<u8> = snapshot
            .files
            .iter()
            .map(|file| &file.path)
            .chain(targets)
            .flat_map(|path| path_digest(path).to_le_bytes())
            .collect();
        let file = self.watch_list(&snapshot.root);
        if !fs::read(&file).is_ok_and(|known| known == list) {
            replace(&file, &list);
        }
    }

    /// The listings and documents that the last hook left.
    pub fn cache(&self, root: &Path) -> Cache {
        Cache::from_bytes(
            fs::read(self.watch_list(root).with_extension("cache")).unwrap_or_default(),
        )
    }

    pub fn keep(&self, root: &Path, cache: &Cache) {
        if let Some(bytes) = cache.to_bytes() {
            replace(&self.watch_list(root).with_extension("cache"), &bytes);
        }
    }

    /// What the project's history has answered to earlier checks.
    pub fn answers(&self, root: &Path) -> Vec<u8> {
        fs::read(self.watch_list(root).with_extension("answers")).unwrap_or_default()
    }

    pub fn keep_answers(&self, root: &Path, answers: &[u8]) {
        replace(&self.watch_list(root).with_extension("answers"), answers);
    }

    /// Removes the project's list and caches.
    pub fn unwatch(&self, root: &Path) {
        let list = self.watch_list(root);
        let _ = fs::remove_file(list.with_extension("answers"));
        let _ = (fs::remove_file(list.with_extension("cache")), fs::remove_file(list));
    }

    fn watch_list(&self, root: &Path) -> PathBuf {
        self.beside("-index").join(format!("watched/{:016x}", path_digest(root)))
    }
}

fn replace(file: &Path, bytes: &[u8]) {
    let folder = file.parent().unwrap_or(file);
    let draft =
        create_private_folder(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
    let written = draft.and_then(|mut draft| draft.write_all(bytes).map(|()| draft));
    if !written.is_ok_and(|draft| draft.persist(file).is_ok()) {
        let _ = fs::remove_file(file);
    }
}
