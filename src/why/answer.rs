//! `why`: finds a half-remembered instruction, and joins it with its arrival and its findings.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread;

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::coverage;
use super::question::Question;
use super::result::{Answer, Match};
use super::{inherited, installed, next, reads, recall};
use crate::check::report::CheckOptions;
use crate::check::{analysis, catalogue, rules};
use crate::index::{policy, refresh};
use crate::job::{Job, Site, View};
use crate::model::{Arrival, Error, EventSource, Result, Verdict};
use crate::parse::{self, kinds};
use crate::privacy::Audience;
use crate::search;
use crate::store::{Database, Patience};
use crate::text::words::words;

pub(crate) const DEFAULT_WORDINGS: usize = 8;
/// Somebody who asks in one package, or about one of its files, seldom means another package's instruction.
const SHARE_ELSEWHERE: f32 = 0.8;
/// With this many texts outside the search index, adding them is cheaper than covering them each time.
const BACKLOG_WORTH_A_COMMIT: usize = 24;
/// Across all repositories, so many of those in the answer are checked in full; of the rest, the file itself.
const REPOS_CHECKED_IN_FULL: usize = 3;

/// How to search.
#[derive(Debug, Clone, Default)]
pub struct WhyOptions {
    /// Search every indexed repository, and not just the project around the start folder.
    pub all: bool,
    /// How many different wordings to return, if not eight. Each comes with all its copies.
    pub limit: Option<usize>,
    /// Files that the agent works on, relative to the start folder. They need not exist.
    pub reads: Vec<PathBuf>,
    /// Which files to search, and how to judge them. A source file in `only` counts as one of `reads`.
    pub check: CheckOptions,
}

pub fn why(job: &Job, text: &str, view: &View, options: &WhyOptions) -> Result<Answer> {
    if words(text).is_empty() {
        return Err(Error::Usage(
            "give some words of the instruction, as in: whyrule why \"run tests before pushing\""
                .into(),
        ));
    }
    // The vocabularies take about as long to read as the store to search, so both happen at once.
    static WARMING_UP: Once = Once::new();
    let warm_up = || (kinds::warm_up(), parse::warm_up(), rules::catalogue());
    WARMING_UP.call_once(|| drop(thread::Builder::new().spawn(warm_up)));
    let (site, job) = (job.site(&view.start)?, &job.keeping_store_open());
    let of_line = recall::of_line(job, text, &view.start)?;
    let mut answer = of_line.map_or_else(|| search(job, text, &site, view, options), Ok)?;
    reads::apply(job, &site, &options.reads, &mut answer)?;
    prefer_nearby(&site, &mut answer);
    if view.agents.is_empty() && !answer.searched_all {
        installed::add_agents(job, &site, &mut answer);
    }
    if let Some(best) = answer.matches.first_mut().filter(|best| best.sure) {
        best.audit = crate::audit::standing(job, &best.repo, &best.path, best.line);
    }
    // No command mends a past commit.
    if job.environment.revision.is_some() {
        answer.next = None;
    } else if answer.next.is_none() {
        answer.next = next::step(job, &site, text, view, &answer);
    }
    if job.audience_of(view) == Audience::Public {
        answer.events.retain(|event| event.shared || event.source == EventSource::Commit);
        answer.evidence.iter_mut().for_each(|found| found.conversations.clear());
    }
    let mut catalogues = FxHashMap::default();
    for Match { repo, findings, .. } in &mut answer.matches {
        for finding in findings.iter_mut().filter(|finding| finding.mechanic.is_empty()) {
            let read = || catalogue::catalogue_of(&policy::with_any_kept_rules(job, repo), repo);
            if let Ok(rule) =
                catalogues.entry(repo.clone()).or_insert_with(read).find(&finding.rule)
            {
                finding.mechanic.clone_from(&rule.mechanic);
            }
        }
    }
    Ok(answer)
}

fn prefer_nearby(site: &Site, answer: &mut Answer) {
    let is_elsewhere = |found: &Match| {
        found.verdict == Verdict::NotForFile
            || found.arrival == Arrival::Never && !found.path.starts_with(&site.start)
    };
    let is_narrowed = !answer.searched_all && (site.start != site.root || !answer.reads.is_empty());
    for group in answer.matches.chunk_by_mut(|a, b| a.group == b.group) {
        if is_narrowed && group.iter().all(is_elsewhere) {
            group.iter_mut().for_each(|found| found.score *= SHARE_ELSEWHERE);
        }
    }
    answer.sort();
}

fn search(job: &Job, text: &str, site: &Site, view: &View, options: &WhyOptions) -> Result<Answer> {
    let overrides = options.check.overrides(job, site)?;
    let (disabled, audience) = (overrides.disabled.clone(), job.audience_of(view));
    let most = options.limit.unwrap_or(DEFAULT_WORDINGS);
    let question =
        Question { job, text, view, most, paths: &options.check.only, disabled, audience };
    let with_history = |database: &Database, mut answer: Answer, root: Option<&Path>| {
        recall::recall(job, database, &mut answer, text, root, most).map(|()| answer)
    };
    let inherited = if options.all || site.is_project {
        None
    } else {
        inherited::inherited(job, site, view, &overrides)?
    };
    if options.all || !site.is_project && inherited.is_none() {
        return job.with_database(Patience::Wait, |database| {
            with_history(database, ask_everywhere(job, &question, site, database)?, None)
        });
    }

    // A rule that is only being tried must not stay in the store.
    let is_as_stored = site.start == site.root
        && overrides.overlap.is_none()
        && view.agents.is_empty()
        && job.flags == Default::default();
    if is_as_stored && site.is_project && job.environment.revision.is_none() {
        match job.with_database(Patience::Briefly, |database| {
            let answer = ask_stored(job, &question, &site.root, database)?;
            answer.map(|answer| with_history(database, answer, Some(&site.root))).transpose()
        }) {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(error) => {
                job.note([job.store_problem(format!("answering without it: {}", error.cause()))])
            }
        }
    }
    let judging = &policy::with_any_kept_rules(job, &site.root);
    let analysis =
        inherited.map_or_else(|| analysis::analyse(judging, site, view, &overrides), Ok)?;
    let database = Database::in_memory()?;
    analysis.publish(&database)?;
    job.note(analysis.problems);
    // The analysis has left out what the asker may not see.
    let question = Question { audience: Audience::Store, ..question };
    let mut answer = question.ask(&database, None, Some(&site.root))?;
    job.if_stored(|store| recall::recall(job, store, &mut answer, text, Some(&site.root), most));
    Ok(answer)
}

/// `None` if the stored project draws on a file that the asker may not see.
fn ask_stored(
    job: &Job,
    question: &Question,
    root: &Path,
    database: &Database,
) -> Result<Option<Answer>> {
    refresh::refresh(job, database, root)?;
    let private = question.private(database, Some(root))?;
    if private.iter().any(|(_, file)| !question.audience.may_see(file)) {
        return Ok(None);
    }
    let folder = settled_search_folder(job, database)?;
    question.ask(database, Some(&folder), Some(root)).map(Some)
}

/// Searches, and searches again as long as the answer came from a file that has since changed.
fn ask_everywhere(
    job: &Job,
    question: &Question,
    site: &Site,
    database: &Database,
) -> Result<Answer> {
    refresh::catch_up(job, database, None)?;
    let mut checked = FxHashSet::default();
    if site.is_project && (database.holds(&site.root)? || database.roots()?.is_empty()) {
        refresh::refresh(job, database, &site.root)?;
        checked.insert(site.root.clone());
    }
    loop {
        let folder = settled_search_folder(job, database)?;
        let answer = question.ask(database, Some(&folder), None)?;
        let mut has_changed = false;
        for found in &answer.matches {
            if !checked.insert(found.repo.clone()) {
                continue;
            }
            let is_shown = |path: &Path| answer.matches.iter().any(|other| other.path == path);
            let looks_fresh = checked.len() > REPOS_CHECKED_IN_FULL
                && database
                    .inputs(&found.repo)?
                    .is_some_and(|(i, _)| i.reads_are_unchanged(&job.environment, is_shown));
            has_changed |= !looks_fresh && refresh::refresh(job, database, &found.repo)?;
        }
        if !has_changed {
            let coverage = question.paths.is_empty().then(|| coverage(question, database, &folder));
            return Ok(Answer { coverage: coverage.transpose()?, ..answer });
        }
    }
}

/// The search index's folder, brought level first if it is far behind and nobody else is writing it.
fn settled_search_folder(job: &Job, database: &Database) -> Result<PathBuf> {
    let location = job.location()?;
    let folder = location.search_folder();
    if search::backlog(database, &folder)? >= BACKLOG_WORTH_A_COMMIT
        && let Ok(_one_search_writer) = location.lock("search", Patience::None)
        && let Err(error) = search::update(database, &folder)
    {
        job.note([job.store_problem(error.to_string())]);
    }
    Ok(folder)
}
