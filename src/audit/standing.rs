//! What `why` says of one instruction: its count, and whether it is or can be a guard.

use std::path::Path;

use serde::Serialize;

use super::instructions::Checkable;
use super::stored::{Tally, tally};
use crate::files::Workspace;
use crate::job::Job;
use crate::model::Enforcement;
use crate::parse::wording;
use crate::parse::{self, guards};

/// How an instruction that tool calls can break stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// What can be checked, in words.
    pub check: String,
    /// Its count, if `whyrule audit` has run since it was written.
    pub tally: Option<Tally>,
    /// Whether it is or can be a guard.
    pub enforcement: Enforcement,
}

/// The standing of the instruction at `line` of `path`, in the project at `root`. It is `None` if no
/// tool call shows whether it is kept. Only that file, the list of guards and the store are read.
pub fn standing(job: &Job, root: &Path, path: &Path, line: u32) -> Option<Standing> {
    let workspace = Workspace::new(root, &job.environment).unrecorded();
    let document = parse::document(&*workspace.source(path).ok()?, &[]);
    let stated = wording::check_at(&document, line)?;
    let chosen = workspace.text(&root.join(guards::FILE)).unwrap_or_default();
    let is_it = |entry: &guards::Entry<serde::de::IgnoredAny>| {
        guards::position(&document, entry.instruction.get_ref())
            .is_some_and(|items| stated.items.contains(&(items.end - 1)))
    };
    let is_personal = !path.starts_with(root)
        || workspace.is_ignored(path, false)
        || path.ends_with("CLAUDE.local.md");
    let enforcement = match guards::parse(&chosen).unwrap_or_default().iter().any(is_it) {
        _ if stated.check.unless_asked || is_personal => Enforcement::Impossible,
        true => Enforcement::Enforced,
        false => Enforcement::Possible,
    };
    let one = Checkable::new(path, &document, stated);
    Some(Standing { check: one.check.to_string(), tally: tally(job, path, &one.text), enforcement })
}
