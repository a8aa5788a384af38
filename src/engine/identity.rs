//! Which repository a stored history belongs to. A folder can hold one repository today and another tomorrow.

use std::path::Path;

use super::Whyrule;
use crate::history::git::Git;
use crate::model::{Problem, Result};
use crate::store::{Database, Past};
use crate::workspace::projects::is_repository;

/// Whether `past` was read from the repository `git`. Asking for the objects, and not for the root of
/// `HEAD`, holds through a deepened clone, an orphan branch and an amended first commit.
pub(super) fn is_of(past: &Past, git: &Git) -> bool {
    past.first_commit.as_ref().is_none_or(|first| git.knows(first))
        || past.head.as_ref().is_some_and(|head| git.knows(head))
}

/// Whether another repository now lies where `past` was read.
pub(super) fn is_replaced(past: &Past) -> bool {
    Git::open(past.root()).is_ok_and(|git| !is_of(past, &git))
}

impl Whyrule {
    /// Sets the history stored for `root` aside if it is not that of `git`.
    pub(super) fn detach_stranger(
        &self,
        database: &Database,
        root: &Path,
        git: &Git,
    ) -> Result<()> {
        for past in database.pasts(Some(root))?.into_iter().filter(|past| !is_of(past, git)) {
            past.detach()?;
            let message = "it lacks the commits that were read here before, so the events of that repository are set aside";
            self.note([Problem { path: root.into(), message: message.into() }]);
        }
        Ok(())
    }
}

/// Gives `past` the events that its repository `git` left behind in another folder, or before it was detached.
pub(super) fn adopt_strays<'a>(database: &'a Database, past: &Past<'a>, git: &Git) -> Result<()> {
    for other in database.pasts(None)?.into_iter().filter(|other| other.root() != past.root()) {
        // A fork has the same first commit, so a repository from elsewhere must have the last one too.
        let is_same = other.first_commit.as_ref().is_some_and(|first| git.knows(first))
            && (other.last_root() == past.root()
                || other.head.as_ref().is_none_or(|head| git.knows(head)));
        if is_same && (!is_repository(other.root()) || is_replaced(&other)) {
            past.adopt(other)?;
        }
    }
    Ok(())
}
