//! Why the code came to be as it is: symbols followed through commits, and the reasons given in
//! commit messages and conversations. All of it is plain data; nothing here knows the store.

pub mod changes;
pub mod code;
pub mod commits;
pub mod events;
pub mod git;
pub mod lineage;
mod matching;
pub mod milestones;
pub mod names;
mod outlines;
pub mod restating;
pub mod team;
pub mod transcripts;

use std::path::Path;

/// The source file at `path` in a working tree, unless it is too large or no regular file.
pub fn working_file(path: &Path) -> Option<Vec<u8>> {
    path.metadata()
        .ok()
        .filter(|file| file.is_file() && file.len() <= code::LARGEST_FILE as u64)?;
    std::fs::read(path).ok()
}
