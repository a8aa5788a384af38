//! What it takes for removed rows to be gone from the disk too.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use super::disk::create_private_folder;
use super::{Database, Location};
use crate::model::Result;

/// whyrule's own readers are done by then; another program may never be.
const WAIT_FOR_READERS: Duration = Duration::from_secs(3);

impl Database {
    /// Rewrites the file, so that no free page or journal keeps what was removed. Returns whether
    /// that worked, which it does not while a reader holds on to an earlier state.
    pub fn scrub(&self) -> Result<bool> {
        self.connection.execute_batch("VACUUM")?;
        self.connection.busy_timeout(WAIT_FOR_READERS)?;
        let is_busy = self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", [])?;
        Ok(is_busy == Some(false))
    }
}

impl Location {
    /// Notes that what was removed under `root` may still be on the disk.
    pub fn begin_purge(&self, root: &Path) -> Result<()> {
        create_private_folder(&self.beside("-index"))
            .and_then(|()| fs::write(self.purge_note(root), ""))
            .map_err(|error| self.failure(error))
    }

    /// Whether a purge of `root` was begun and not ended.
    pub fn is_being_purged(&self, root: &Path) -> bool {
        self.purge_note(root).exists()
    }

    /// Notes that the purge of `root` is complete.
    pub fn end_purge(&self, root: &Path) {
        // Another run may have been quicker.
        let _ = fs::remove_file(self.purge_note(root));
    }

    /// The damaged stores that were set aside, with their journals.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let pattern = self.beside(".damaged-");
        let opening = pattern.file_name().unwrap_or_default().as_encoded_bytes();
        let entries = fs::read_dir(pattern.with_file_name(".")).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        let damaged = names.filter(|name| name.as_encoded_bytes().starts_with(opening));
        damaged.map(|name| pattern.with_file_name(name)).collect()
    }

    fn purge_note(&self, root: &Path) -> PathBuf {
        let hash = xxh3_128(root.as_os_str().as_encoded_bytes());
        self.beside("-index").join(format!("purging-{hash:032x}"))
    }
}
