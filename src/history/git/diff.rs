//! Which of the project's own files differ between trees.

use super::objects::{Git, ObjectId};
use crate::files::aside;
use crate::files::tree_diff::{FileChange, LONGEST_PATH, changed_files};
use crate::model::{Aside, Result};

impl Git {
    /// The files of `tree` that differ from every one of `others`; with no others, all of them.
    pub fn diff(&self, others: &[ObjectId], tree: ObjectId) -> Result<Vec<FileChange>> {
        // The history of other people's code is not the project's.
        let enters = |folder: &FileChange| {
            folder.path.len() < LONGEST_PATH
                && aside(folder.name().as_ref()) != Some(Aside::Vendored)
        };
        let found = self.objects.with(|repo| {
            let read = |id| repo.find_tree(id).map(|mut tree| tree.take_data());
            changed_files(others, tree, read, enters).map_err(|cause| self.failed(cause))
        })?;
        let mut files = found.ok_or_else(|| self.failed("a commit changes too many files"))?;
        files.retain(|file| !file.is_submodule);
        Ok(files)
    }
}
