//! `index`: finds every project under some folders and stores them all, in parallel.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;

use crate::check::analysis;
use crate::files::lock;
use crate::files::projects::{self, is_bare, is_repository};
use crate::index::policy::with_kept_rules;
use crate::index::refresh;
use crate::job::Job;
use crate::model::{Problem, RepoSummary, Result};
use crate::search;
use crate::store::{Database, Patience};

/// How far to look for repositories in a folder that another repository ignores.
const DEPTH_IN_IGNORED_FOLDERS: usize = 2;

/// A step of [`Whyrule::index`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum IndexProgress<'a> {
    /// So many more repositories were found.
    Found(usize),
    /// This one is done.
    Done(&'a Path),
}

/// What [`Whyrule::index`] did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct IndexSummary {
    /// The repositories under the roots, those with the worst findings first.
    pub repos: Vec<RepoSummary>,
    /// How many were new or had changed.
    pub indexed: usize,
    /// How many were as stored.
    pub unchanged: usize,
    /// How many were gone, and were dropped.
    pub dropped: usize,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// Judges by the rules that `job` names, and by none that an earlier command did.
pub fn index(
    job: &Job,
    roots: &[PathBuf],
    progress: &(dyn Fn(IndexProgress) + Sync),
) -> Result<IndexSummary> {
    index_all(job, roots, false, progress)
}

/// For a command that indexes only to answer from the store: earlier commands' rules still run.
pub fn index_keeping_rules(job: &Job, roots: &[PathBuf]) -> Result<IndexSummary> {
    index_all(job, roots, true, &|_| {})
}

fn index_all(
    job: &Job,
    roots: &[PathBuf],
    keeps_rules: bool,
    progress: &(dyn Fn(IndexProgress) + Sync),
) -> Result<IndexSummary> {
    let roots: Vec<_> =
        roots.iter().map(|root| Ok(job.site(root)?.start)).collect::<Result<_>>()?;
    job.with_database(Patience::Wait, |database| {
        database.verify_by("quick_check")?;
        database.defer_folding()?;
        refresh::catch_up(job, database, None)?;
        let (mut summary, mut seen, mut problems) =
            (IndexSummary::default(), BTreeSet::new(), Vec::new());
        let mut found = Vec::new();
        for root in &roots {
            let under =
                projects::under(root, usize::MAX, |folder| job.is_project(folder), &mut problems);
            let around = root.ancestors().find(|folder| is_repository(folder));
            // Inside a repository, a folder with a memory file is a package and no project.
            let own: Vec<_> = under
                .into_iter()
                .filter(|project| around.is_none() || is_repository(project) || is_bare(project))
                .collect();
            found.extend(
                around.filter(|_| own.is_empty()).map(Path::to_owned).into_iter().chain(own),
            );
        }
        let shared = Mutex::new(&mut *database);
        while !found.is_empty() {
            found.retain(|project| seen.insert(project.clone()));
            progress(IndexProgress::Found(found.len()));
            let results: Vec<_> = found
                .par_iter()
                .with_max_len(1)
                .map(|project| {
                    index_one(job, &shared, project, keeps_rules)
                        .inspect(|_| progress(IndexProgress::Done(project)))
                })
                .collect::<Result<_>>()?;
            summary.indexed += results.iter().filter(|(has_changed, _)| *has_changed).count();
            found = results.into_iter().flat_map(|(_, inner)| inner).collect();
        }
        summary.unchanged = seen.len() - summary.indexed;

        let is_missed = |stored: &PathBuf| {
            roots.iter().any(|root| stored.starts_with(root)) && !seen.contains(stored)
        };
        for stored in database.roots()?.into_iter().filter(is_missed) {
            let is_package = !is_repository(&stored)
                && !is_bare(&stored)
                && stored.ancestors().any(|above| seen.contains(above));
            // One that the walk does not reach, but that a hook or `why` stored, stays and stays fresh.
            if !is_package
                && job.site(&stored).is_ok_and(|site| site.is_project && site.root == stored)
            {
                refresh::refresh(job, database, &stored)?;
            } else {
                database.remove(&stored)?;
                summary.dropped += 1;
            }
        }
        job.note(problems);
        derive(job, database)?;
        summary.repos = database.repos()?;
        summary.repos.retain(|summary| seen.contains(&summary.repo));
        Ok(summary)
    })
}

/// Brings the search index and the comparison level with the store. Each has stretches that one
/// thread must do alone, so they run side by side.
fn derive(job: &Job, database: &Database) -> Result<()> {
    let location = job.location()?;
    std::thread::scope(|scope| {
        let searchable = scope.spawn(|| {
            let _one_search_writer = location.lock("search", Patience::Wait)?;
            search::update(&location.open(Patience::Wait)?, &location.search_folder())
        });
        let compared =
            crate::index::compare::update(database).and_then(|()| database.fold_journal());
        searchable.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(compared)
    })
}

/// Returns whether the project had changed, and the repositories inside it.
fn index_one(
    job: &Job,
    database: &Mutex<&mut Database>,
    root: &Path,
    keeps_rules: bool,
) -> Result<(bool, Vec<PathBuf>)> {
    // Some people keep a bare repository's worktrees inside it.
    let worktrees = if is_bare(root) { repositories_in(root) } else { Vec::new() };
    let give_up = |error| {
        job.note([refresh::not_indexed(root, &error)]);
        Ok((false, worktrees.clone()))
    };
    let job = &match job.reading(root) {
        Ok(job) => job,
        Err(error) => return give_up(error),
    };
    let stored = lock(database).inputs(root)?;
    let stored = stored.filter(|(inputs, _)| {
        let fits =
            if keeps_rules { inputs.flags.include(&job.flags) } else { inputs.flags == job.flags };
        fits && inputs.are_unchanged(&job.environment)
    });
    let job = if keeps_rules { &with_kept_rules(job, &lock(database), root)? } else { job };
    let (has_changed, inputs) = match stored {
        Some((inputs, problems)) => {
            job.note(problems);
            (false, inputs)
        }
        None => match analysis::analyse_root(job, root) {
            Ok(analysis) => {
                refresh::publish(job, &lock(database), &analysis)?;
                (true, analysis.inputs)
            }
            Err(error) => return give_up(error),
        },
    };
    Ok((has_changed, inputs.unlisted().flat_map(repositories_in).chain(worktrees).collect()))
}

fn repositories_in(folder: &Path) -> Vec<PathBuf> {
    projects::under(folder, DEPTH_IN_IGNORED_FOLDERS, is_repository, &mut Vec::new())
}
