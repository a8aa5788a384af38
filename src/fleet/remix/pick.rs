//! Finds the rules that were asked for. The store says where to look; the text comes from the files.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::check::report::Selection;
use crate::fleet::gaps::FEWEST_REPOS_TO_COMPARE;
use crate::fleet::profile::classify;
use crate::fleet::profiled::{ProfiledFile, ProfiledRule};
use crate::fleet::{profile, profiled};
use crate::index::compare;
use crate::index::refresh;
use crate::job::{Job, View, real};
use crate::model::{Error, Place, Problem, Result, RuleClass, Spot};
use crate::store::{Database, Patience};
use crate::text::counted;
use crate::why::answer::{DEFAULT_WORDINGS, WhyOptions};
use crate::why::{self, Match};

/// No agent would follow more.
const MOST_RULES: usize = 2_000;
/// Of one wording, so many copies are read and named as sources.
const MOST_COPIES: usize = 5;
/// Classing scans the store, so it is done for many files at a time.
const FILES_CLASSED_AT_ONCE: usize = 64;
/// A search that is limited to some files looks through so many wordings from all of them.
const WORDINGS_TO_SIFT: usize = 200;
/// A match that scores less than this share of the best is about something else.
const LEAST_SHARE_OF_BEST: f32 = 0.7;

/// Which rules to pick: those that an id, a class or a search names. With none of these, all of `from`.
#[derive(Debug, Clone, Default)]
pub struct Picks {
    /// Ids as `profile` and `drift` give them, or places as `path:line`.
    pub ids: Vec<String>,
    /// Classes. Without `from`, they give a starter file that is fitted to the project.
    pub classes: Vec<RuleClass>,
    /// Texts to search for, as `why` does.
    pub searches: Vec<String>,
    /// How many wordings each search may give, if not eight.
    pub limit: Option<usize>,
    /// The files, and folders of indexed files, to pick from; with none, every indexed file.
    pub from: Vec<PathBuf>,
}

impl Picks {
    pub(super) fn wants_starter(&self) -> bool {
        self.from.is_empty() && !self.classes.is_empty()
    }
}

/// The index of a file, and of a rule in it.
type Pick = (usize, usize);

struct Picker<'a> {
    job: &'a Job,
    database: &'a Database,
    picks: &'a Picks,
    start: &'a Path,
    read: Vec<ProfiledFile>,
    /// Where each file that was tried is in `read`, if it could be read.
    opened: FxHashMap<PathBuf, Option<usize>>,
    picked: Vec<Pick>,
}

pub fn pick(job: &Job, picks: &Picks, start: &Path) -> Result<(Vec<ProfiledFile>, Vec<Pick>)> {
    let is_open = picks.ids.is_empty() && picks.classes.is_empty() && picks.searches.is_empty();
    if is_open && picks.from.is_empty() {
        return Err(Error::Usage("name some rules: ids, --class, --search or --from".into()));
    }
    job.with_database(Patience::Wait, |database| {
        refresh::catch_up(job, database, Some(start))?;
        // An id may be of a rule that was written a moment ago; a starter file rests on counts.
        match picks.wants_starter() && picks.ids.is_empty() {
            true => compare::update_if_quick_or_due(database)?,
            false => compare::update(database)?,
        }
        let repos = compare::repos(database)?;
        let compares = picks.classes.iter().any(|&class| class != RuleClass::VerySpecific);
        if compares && repos < FEWEST_REPOS_TO_COMPARE {
            let repos = counted(repos, "repository");
            return Err(Error::Usage(format!(
                "telling common from distinctive takes {FEWEST_REPOS_TO_COMPARE} indexed \
                 repositories, and the store has {repos}; `whyrule index FOLDER` adds more"
            )));
        }
        let files = files_to_pick_from(job, database, &picks.from)?;
        let (read, opened, picked) = Default::default();
        let mut picker = Picker { job, database, picks, start, read, opened, picked };
        picker.by_ids(&files)?;
        for text in &picks.searches {
            picker.by_search(text, &files)?;
        }
        if is_open || !picks.classes.is_empty() && !picks.wants_starter() {
            picker.by_classes(&picks.classes, &files)?;
        }
        Ok((picker.read, picker.picked))
    })
}

/// The compared files under the folders in `from`, and the files in it; with none, all compared files.
fn files_to_pick_from(job: &Job, database: &Database, from: &[PathBuf]) -> Result<Vec<Spot>> {
    let sql = "SELECT repo, path, NULL AS line FROM compared_files ORDER BY path";
    let indexed = database.rows(sql, [], compare::spot)?;
    let mut files = if from.is_empty() { indexed.clone() } else { Vec::new() };
    for path in from {
        let (known, path) = (files.len(), real(path)?);
        files.extend(indexed.iter().filter(|file| file.path.starts_with(&path)).cloned());
        if files.len() == known {
            let (repo, own) = profile::files_meant_by(job, &path)?;
            files.extend(own.into_iter().map(|path| Spot { repo: repo.clone(), path, line: None }));
        }
    }
    Ok(files)
}

impl Picker<'_> {
    fn by_ids(&mut self, files: &[Spot]) -> Result<()> {
        let Self { picks, start, .. } = *self;
        if picks.ids.is_empty() {
            return Ok(());
        }
        let within = Selection::of(self.job, &picks.from)?;
        let sql = "SELECT id, repo, path, line FROM rule_kinds WHERE id IN (SELECT value FROM json_each(?1)) ORDER BY path, line";
        let place = |row: &rusqlite::Row| Ok((row.get::<_, String>(0)?, compare::spot(row)?));
        let mut stored = self.database.rows(sql, [json!(picks.ids).to_string()], place)?;
        stored.retain(|(_, spot)| within.has(&spot.path));
        for id in &picks.ids {
            let mut is_found = false;
            if id.contains(':') {
                let Place { path, line } = Place::from(&**id);
                let (repo, path) = profile::files_meant_by(self.job, &start.join(path))?;
                let spot = Spot { repo, path: path[0].clone(), line: None };
                is_found = self.take(&spot, |rule| (rule.line..=rule.end_line).contains(&line));
            }
            for (_, spot) in stored.iter().filter(|(own, _)| own == id).take(MOST_COPIES) {
                is_found |= self.take(spot, |rule| rule.id == *id);
            }
            if !is_found {
                let here = files_to_pick_from(self.job, self.database, &[start.into()])
                    .unwrap_or_default();
                let near = if picks.from.is_empty() { &here } else { files };
                near.iter().for_each(|spot| is_found |= self.take(spot, |rule| rule.id == *id));
            }
            if !is_found {
                return Err(Error::Usage(format!(
                    "no rule is `{id}`; `whyrule profile --rules FILE` lists each rule's id and line"
                )));
            }
        }
        Ok(())
    }

    fn by_search(&mut self, text: &str, files: &[Spot]) -> Result<()> {
        let Self { picks, start, .. } = *self;
        let wanted = picks.limit.unwrap_or(DEFAULT_WORDINGS);
        let limit = if picks.from.is_empty() { wanted * 2 } else { wanted.max(WORDINGS_TO_SIFT) };
        let options = WhyOptions { all: true, limit: Some(limit), ..WhyOptions::default() };
        let mut matches = why::why(self.job, text, &View::of(start), &options)?.matches;
        let allowed: FxHashMap<_, _> = files.iter().map(|file| (&file.path, file)).collect();
        matches.retain(|found| allowed.contains_key(&found.path));
        let (mut best, mut wordings) = (None, 0);
        for copies in matches.chunk_by(|a, b| a.group == b.group) {
            if wordings == wanted || copies[0].score < best.unwrap_or(0.0) * LEAST_SHARE_OF_BEST {
                break;
            }
            let mut is_found = false;
            for Match { path, line, text, .. } in copies.iter().take(MOST_COPIES) {
                is_found |=
                    self.take(allowed[path], |rule| (&rule.line, &rule.text) == (line, text));
            }
            if is_found {
                best.get_or_insert(copies[0].score);
                wordings += 1;
            }
        }
        if wordings == 0 {
            self.job.note([self.job.store_problem(format!("no rule matches \"{text}\""))]);
        }
        Ok(())
    }

    /// Takes the rules of `files` that have one of `classes`, or all if there is none.
    fn by_classes(&mut self, classes: &[RuleClass], files: &[Spot]) -> Result<()> {
        for files in files.chunks(FILES_CLASSED_AT_ONCE) {
            let read: Vec<_> = files.iter().filter_map(|file| self.open(file)).collect();
            if let Some((&first, &last)) = read.iter().min().zip(read.iter().max())
                && classes.iter().any(|&class| class != RuleClass::VerySpecific)
            {
                classify(self.database, &mut self.read[first..=last])?;
            }
            let is_wanted = |rule: &ProfiledRule| {
                classes.is_empty() || rule.class.is_some_and(|class| classes.contains(&class))
            };
            files.iter().for_each(|file| _ = self.take(file, is_wanted));
            if self.picked.len() > MOST_RULES {
                return Err(Error::Usage(format!(
                    "that picks more than {MOST_RULES} rules; name fewer files with --from"
                )));
            }
        }
        Ok(())
    }

    /// Picks the wanted rules of `file`, and says whether it has any.
    fn take(&mut self, file: &Spot, is_wanted: impl Fn(&ProfiledRule) -> bool) -> bool {
        let (Some(index), known) = (self.open(file), self.picked.len()) else { return false };
        let wanted = self.read[index].rules.iter().enumerate().filter(|(_, rule)| is_wanted(rule));
        self.picked.extend(wanted.map(|(rule, _)| (index, rule)));
        self.picked.len() > known
    }

    fn open(&mut self, file: &Spot) -> Option<usize> {
        *self.opened.entry(file.path.clone()).or_insert_with(|| {
            let read = profiled::read(self.job, &file.repo, std::slice::from_ref(&file.path));
            let problem =
                |error: Error| Problem { path: file.path.clone(), message: error.cause() };
            self.read.push(read.map_err(|error| self.job.note([problem(error)])).ok()?.pop()?);
            Some(self.read.len() - 1)
        })
    }
}
