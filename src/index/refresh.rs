//! Keeps the store usable and level with the disk.

use std::path::Path;

use super::policy::{self, with_kept_rules};
use crate::check::analysis::{self, Analysis};
use crate::job::Job;
use crate::model::{Error, Problem, Result};
use crate::store::Database;

/// Indexes the project at `root` again if anything that it was computed from has changed, or drops it
/// if it is gone. Returns whether the store changed.
pub(crate) fn refresh(job: &Job, database: &Database, root: &Path) -> Result<bool> {
    if !job.is_project(root) {
        job.location()?.unwatch(root);
        return database.remove(root).map(|()| true);
    }
    let job = &match job.reading(root) {
        Ok(job) => job,
        Err(error) => {
            job.note([not_indexed(root, &error)]);
            return Ok(false);
        }
    };
    match database.inputs(root)? {
        Some((inputs, problems))
            if inputs.flags.include(&job.flags) && inputs.are_unchanged(&job.environment) =>
        {
            job.note(problems);
            Ok(false)
        }
        _ => {
            let job = &with_kept_rules(job, database, root)?;
            publish(job, database, &analysis::analyse_root(job, root)?).map(|()| true)
        }
    }
}

pub(super) fn not_indexed(root: &Path, error: &Error) -> Problem {
    let is_own = matches!(error, Error::Path { path, .. } if path == root);
    let cause = if is_own { error.cause() } else { error.to_string() };
    Problem { path: root.into(), message: format!("not indexed: {cause}") }
}

pub(crate) fn publish(job: &Job, database: &Database, analysis: &Analysis) -> Result<()> {
    job.note(analysis.problems.iter().cloned());
    policy::note_dropped(job, database, analysis)?;
    analysis.publish(database)?;
    job.location().map(|location| location.watch(&analysis.snapshot))
}

/// Refreshes the projects that hooks have marked, and the stored one around `start`.
pub(crate) fn catch_up(job: &Job, database: &Database, start: Option<&Path>) -> Result<()> {
    crate::history::identity::detach_replaced(job, database, None)?;
    let mut markers = job.location()?.markers();
    markers.sort_by(|a, b| a.root.cmp(&b.root));
    let mut refreshed = None;
    for marker in markers {
        if refreshed.as_ref() != Some(&marker.root) {
            refresh(&policy::without_flags(job), database, &marker.root)?;
            refreshed = Some(marker.root.clone());
        }
        marker.clear();
    }
    if let Some(site) = start.map(|start| job.site(start)).transpose()?
        && database.holds(&site.root)?
    {
        refresh(job, database, &site.root)?;
    }
    Ok(())
}
