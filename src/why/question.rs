//! One search in one database: the matches, each with its arrival and its findings.

use std::path::{Path, PathBuf};

use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};

use super::result::{Answer, Match};
use super::{reads, skills};
use crate::agents::is_instruction_path;
use crate::check::arrivals;
use crate::check::report::Selection;
use crate::job::{Job, View};
use crate::model::{Arrival, Finding, Level, PrivateFiles, Result, Role, Tag};
use crate::privacy::{self, Audience};
use crate::search::{self, Among};
use crate::store::{Database, Occurrence, spelt};
use crate::text::file_names::is_prose;

/// Who asks about a rule means a standing one sooner than a step of a skill, command or subagent.
const SHARE_OF_A_SKILL: f32 = 0.75;

pub(super) struct Question<'a> {
    pub job: &'a Job,
    pub text: &'a str,
    pub view: &'a View,
    pub most: usize,
    /// The paths that the asker named.
    pub paths: &'a [PathBuf],
    pub disabled: Vec<String>,
    pub audience: Audience,
}

impl Question<'_> {
    pub fn ask(
        &self,
        database: &Database,
        folder: Option<&Path>,
        root: Option<&Path>,
    ) -> Result<Answer> {
        database.apart(|| {
            let (selection, reads) = self.split_paths(database, root)?;
            let sql = "SELECT text_id FROM history WHERE text_id IS NOT NULL";
            let events = || database.rows(sql, [], |row| row.get(0));
            let among = match root {
                Some(root) => Among::Only(database.texts_where(root, |path, level| {
                    self.view.shows(level) && selection.has(path)
                })?),
                None if self.audience == Audience::Store => Among::AllBut(events()?),
                None => {
                    Among::AllBut([database.texts_hidden_from(self.audience)?, events()?].concat())
                }
            };
            let private = self.private(database, root)?;
            let mut agents = FxHashMap::default();
            let mut findings: FxHashMap<PathBuf, Vec<Finding>> = FxHashMap::default();
            let mut matches = Vec::new();
            let mut hits = search::search(database, folder, self.text, &among, self.most)?;
            let named = skills::put_named_first(database, self.text, root, &mut hits)?;
            hits.truncate(self.most);
            for (group, hit) in (1..).zip(hits) {
                let mut copies = Vec::new();
                for &(text_id, ordinal) in &hit.copies {
                    let mut rows = database.occurrences(text_id, ordinal, root)?;
                    rows.retain(|row| self.audience.may_see(private.get(&row.path)));
                    let chosen = &self.view.agents;
                    copies.extend(arrivals::by_file(database, rows, chosen, &mut agents)?);
                }
                copies.retain(|(copy, _)| self.view.shows(copy.level) && selection.has(&copy.path));
                let heading = copies.first().map(|(best, _)| best.heading.clone());
                copies.sort_by_cached_key(|(copy, _)| {
                    let is_elsewhere = (
                        copy.agent,
                        Some(&copy.heading) != heading.as_ref(),
                        !copy.path.starts_with(&copy.repo),
                    );
                    (copy.arrival, is_elsewhere, copy.repo.clone(), copy.path.clone(), copy.line)
                });
                // The user's own files are stored with every repository, and are shown once.
                let mut seen = FxHashSet::default();
                copies
                    .retain(|(copy, _)| seen.insert((copy.path.clone(), copy.line, copy.arrival)));
                let roles = copies.iter().map(|(copy, _)| role(database, copy));
                let roles = roles.collect::<Result<Vec<_>>>()?;
                let is_for_a_task = |role: &Option<Role>| {
                    matches!(role, Some(Role::Skill | Role::Command | Role::Subagent))
                };
                let score = hit.score
                    * if group > named && roles.iter().all(is_for_a_task) {
                        SHARE_OF_A_SKILL
                    } else {
                        1.0
                    };
                for ((copy, arrivals), role) in copies.into_iter().zip(roles) {
                    if !findings.contains_key(&copy.repo) {
                        let mut all = self.findings(database, &copy.repo)?;
                        privacy::withhold_findings(&mut all, &private, self.audience);
                        findings.insert(copy.repo.clone(), all);
                    }
                    let role = role.filter(|_| copy.arrival == Arrival::OnDemand);
                    let triggers = role.and_then(|role| reads::triggers(copy.agent, role));
                    let skill = skills::skill_of(database, &copy)?;
                    let may_see = |path: &Path| self.audience.may_see(private.get(path));
                    let gaps = if skill.is_none() {
                        skills::gaps(database, &copy, may_see)?
                    } else {
                        Vec::new()
                    };
                    let found = Match::new(&findings[&copy.repo], copy, group, &hit);
                    let mut found =
                        Match { agents: arrivals, triggers, skill, gaps, score, ..found };
                    found.judge();
                    matches.push(found);
                }
            }
            Ok(Answer { matches, reads, searched_all: root.is_none(), ..Answer::default() })
        })
    }

    /// The paths to search in, and the source files, which stand for the work that the agent was doing.
    fn split_paths(
        &self,
        database: &Database,
        root: Option<&Path>,
    ) -> Result<(Selection, Vec<PathBuf>)> {
        let (mut searched, mut reads) = (Vec::new(), Vec::new());
        for path in self.paths {
            let probe = self.job.environment.files.probe(path);
            let file = (probe.is_file() && !is_instruction_path(path)).then_some(probe.real);
            let is_source = match file.as_ref().zip(root) {
                Some((file, root)) => {
                    !is_prose(&path.to_string_lossy())
                        || database.texts_where(root, |known, _| known == file)?.is_empty()
                }
                None => false,
            };
            if is_source { reads.extend(file) } else { searched.push(path.clone()) }
        }
        Ok((Selection::of(self.job, &searched)?, reads))
    }

    pub fn private(&self, database: &Database, root: Option<&Path>) -> Result<PrivateFiles> {
        if self.audience == Audience::Store {
            Ok(PrivateFiles::default())
        } else {
            database.private_files(root)
        }
    }

    fn findings(&self, database: &Database, root: &Path) -> Result<Vec<Finding>> {
        let hidden =
            if self.view.subdirs { Vec::new() } else { database.files_at(root, Level::Nested)? };
        let hidden = FxHashSet::from_iter(hidden);
        let mut findings = database.findings(root)?;
        findings.retain(|finding| {
            let related = finding.related.iter().map(|place| &place.path);
            let other_sides = related.filter(|_| finding.is(Tag::TwoSided));
            !self.disabled.contains(&finding.rule)
                && !other_sides.chain([&finding.path]).any(|path| hidden.contains(path))
        });
        Ok(findings)
    }
}

fn role(database: &Database, copy: &Occurrence) -> Result<Option<Role>> {
    let sql = "SELECT role FROM load WHERE file_id = ?1 AND agent = ?2";
    Ok(database.rows(sql, params![copy.file_id, copy.agent], |row| spelt(row, 0))?.pop())
}
