//! Keeps a policy's findings in the store. The rules that `--checks` and `--trust-checks` bring are
//! stored as they read then, and each refresh runs that text, so none runs SQL that the user has not seen.

use std::path::Path;

use crate::check::analysis::Analysis;
use crate::check::rules;
use crate::job::Job;
use crate::model::{KeptRule, Result};
use crate::store::{Database, text_of};

pub(crate) fn kept_rules(database: &Database, root: &Path) -> Result<Vec<KeptRule>> {
    let sql = "SELECT file, is_own, text FROM repo JOIN kept_rule ON repo_id = id WHERE root = ?1 ORDER BY position";
    database.rows(sql, [text_of(root)], |row| {
        let (file, is_own, text) = row.try_into()?;
        Ok(KeptRule { file, is_own, text })
    })
}

/// The same job, with the rules that the stored project at `root` was judged by.
pub(super) fn with_kept_rules(job: &Job, database: &Database, root: &Path) -> Result<Job> {
    let mut job = job.clone();
    job.flags.kept = kept_rules(database, root)?;
    Ok(job)
}

/// Like [`with_kept_rules`], for an answer that does without the store if there is none.
pub(crate) fn with_any_kept_rules(job: &Job, root: &Path) -> Job {
    job.if_stored(|database| with_kept_rules(job, database, root)).unwrap_or_else(|| job.clone())
}

/// The same job, for a project that its flags were not meant for.
pub(super) fn without_flags(job: &Job) -> Job {
    let mut job = job.clone();
    job.flags = Default::default();
    job
}

/// Says which custom rules have stored findings and did not take part in `analysis`.
pub(super) fn note_dropped(job: &Job, database: &Database, analysis: &Analysis) -> Result<()> {
    let sql = "SELECT DISTINCT rule FROM repo JOIN finding ON repo_id = id WHERE root = ?1";
    let mut ids: Vec<String> =
        database.rows(sql, [text_of(&analysis.snapshot.root)], |row| row.get(0))?;
    let catalogue = &analysis.policy.catalogue;
    ids.retain(|id| catalogue.all().all(|rule| rule.id != *id) && !rules::looks_built_in(id));
    job.note(ids.iter().map(|id| {
        job.store_problem(format!(
            "the findings of {id} are dropped, because that rule no longer runs; \
             `whyrule index` with --checks or --trust-checks brings them back"
        ))
    }));
    Ok(())
}
