//! Reads a repository's objects. No hook, filter or other program of the repository is ever run.

mod diff;
mod objects;

pub use objects::{Commit, FETCH_ALL, Git, ObjectId, identity};

pub use crate::files::Message;
pub use crate::files::tree_diff::FileChange;
