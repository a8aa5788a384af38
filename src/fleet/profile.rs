//! `profile`: how a file's rules stand among those of all indexed repositories.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::json;

use crate::fleet::gaps::{self, FEWEST_REPOS_TO_COMPARE, Gap, Gaps, Peers, Said};
use crate::fleet::profiled;
use crate::fleet::profiled::{ProfiledFile, ProfiledRule};
use crate::index::compare;
use crate::index::comparison::are_kin;
use crate::index::refresh;
use crate::job::{Job, real};
use crate::model::{Error, Finding, KindCount, Problem, Result, RuleClass, Spot, short_id};
use crate::parse::kinds;
use crate::store::{Database, Patience};

/// A rule that is not in the store is compared with so many of the commonest unnamed kinds.
const KINDS_TRIED: u32 = 2_000;

/// The rules of a file, classed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The files that were read.
    pub files: Vec<String>,
    /// How many repositories are indexed. The clones and worktrees of one count once.
    pub repos: usize,
    /// Whether those are enough to compare with.
    pub compared: bool,
    /// The projects that it is held against.
    pub peers: Peers,
    /// What is common among those, would hold here, and is in none of the project's general files.
    /// The commonest comes first.
    pub lacks: Vec<Lack>,
    /// The counts.
    pub summary: ClassCounts,
    /// The rules, in order.
    pub rules: Vec<ProfiledRule>,
    /// The safety findings, also those outside any rule.
    pub flags: Vec<Finding>,
    /// The kinds that are common in all repositories and that no rule here is of, the commonest first.
    pub missing: Vec<KindCount>,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// A kind of rule that a project does not have, and projects like it do.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Lack {
    /// The name or id of the kind.
    pub kind: String,
    /// What rules of it say, if it has a name.
    pub about: Option<String>,
    /// How many of the peers have one.
    pub peers: usize,
    /// Whether it is a command, so that the example is the project's own.
    pub is_command: bool,
    /// A line that would fill the gap.
    pub example: Option<String>,
    /// Where that comes from.
    pub source: Option<Spot>,
}

/// How many rules each class has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClassCounts {
    /// All rules.
    pub rules: usize,
    /// The common ones.
    pub common: usize,
    /// The distinctive ones.
    pub distinctive: usize,
    /// The very specific ones.
    pub very_specific: usize,
}

pub fn profile(job: &Job, path: &Path) -> Result<Profile> {
    let (root, files) = files_meant_by(job, path)?;
    let mut all = profiled::own_files(job, &root).general;
    all.retain(|other| !files.contains(other));
    all.splice(..0, files.clone());
    let mut read = profiled::read(job, &root, &all)?;
    let mut said = Said::default();
    read.iter().for_each(|file| said.add(&file.statements));
    read.retain(|file| files.contains(&file.path));
    let (repos, mut missing) = job.with_database(Patience::Wait, |database| {
        refresh::catch_up(job, database, Some(&root))?;
        let repos = compare::repos(database)?;
        if repos < FEWEST_REPOS_TO_COMPARE {
            return Ok((repos, Vec::new()));
        }
        compare::update_if_quick_or_due(database)?;
        let sql = "SELECT * FROM kinds WHERE is_common ORDER BY repos DESC, kind";
        Ok((repos, database.rows(sql, [], kind_count)?))
    })?;
    let compared = repos >= FEWEST_REPOS_TO_COMPARE;
    let mut gaps = Gaps::default();
    if compared {
        let database = job.location()?.open(Patience::Wait)?;
        classify(&database, &mut read)?;
        gaps = gaps::find(job, &database, &root, &said)?;
    }
    let (peers, lacks) = (gaps.peers, lacks(&gaps.all, &root));
    let mut covered: FxHashSet<&str> = FxHashSet::default();
    for file in &read {
        covered.extend(file.rules.iter().filter_map(|rule| rule.kind.as_deref()));
        kinds::names_covered(&file.statements).for_each(|name| _ = covered.insert(name));
    }
    missing.retain(|kind| !covered.contains(&*kind.kind));

    let flags = read.iter().flat_map(|file| file.flags.clone()).collect();
    let rules: Vec<_> = read.into_iter().flat_map(|file| file.rules).collect();
    let count = |class| rules.iter().filter(|rule| rule.class == Some(class)).count();
    let summary = ClassCounts {
        rules: rules.len(),
        common: count(RuleClass::Common),
        distinctive: count(RuleClass::Distinctive),
        very_specific: count(RuleClass::VerySpecific),
    };
    let files = files.iter().map(|file| file.to_string_lossy().into_owned()).collect();
    let problems = Vec::new();
    Ok(Profile { files, repos, compared, peers, lacks, summary, rules, flags, missing, problems })
}

fn lacks(gaps: &[Gap], root: &Path) -> Vec<Lack> {
    let lack = |gap: &Gap| {
        let best = gap.wordings(root).into_iter().next();
        let (example, source) = best.map(|wording| (wording.text, wording.source)).unzip();
        let (kind, about, is_command) = (gap.kind.clone(), gap.about.clone(), gap.is_command());
        Lack { kind, about, peers: gap.peers, is_command, example, source }
    };
    let mut lacks: Vec<_> = gaps.iter().filter(|gap| gap.is_common).map(lack).collect();
    lacks.sort_by_key(|lack| Reverse(lack.peers));
    lacks
}

/// The project around `path`, and the file itself or the project's main files.
pub(crate) fn files_meant_by(job: &Job, path: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    let path = real(path)?;
    if !path.is_dir() {
        return Ok((job.site(path.parent().unwrap_or(&path))?.root, vec![path]));
    }
    let root = job.site(&path)?.root;
    let files = profiled::own_files(job, &root).main;
    if files.is_empty() {
        let cause = "it has no instruction file that it shares; name the file to read, or draft one with `whyrule remix --class common`";
        return Err(Error::at(root, cause));
    }
    Ok((root, files))
}

/// Gives each rule its kind, its count, and its class unless it is very specific.
pub(crate) fn classify(database: &Database, files: &mut [ProfiledFile]) -> Result<()> {
    let rules: Vec<_> = files.iter_mut().flat_map(|file| &mut file.rules).collect();
    let unnamed = rules.iter().filter(|rule| rule.sketch.name.is_none());
    let gists: Vec<_> = unnamed.filter_map(|rule| rule.sketch.gist).collect();
    database.apart(|| {
        let sql = "SELECT gist FROM sketch WHERE name IS NULL AND gist IN (SELECT value FROM json_each(?1))";
        let stored = FxHashSet::<i64>::from_iter(database.rows(sql, [json!(gists).to_string()], |row| row.get(0))?);
        let tried = if gists.iter().all(|gist| stored.contains(gist)) { 0 } else { KINDS_TRIED };
        let sql = "SELECT kind, terms FROM (SELECT * FROM kind WHERE about IS NULL ORDER BY repos DESC, kind LIMIT ?1)
                   JOIN sketch USING (text_id, ordinal) ORDER BY repos DESC, kind";
        let others = database.rows(sql, [tried], |row| Ok((row.get::<_, String>(0)?, compare::unpack(row.get(1)?))))?;
        for rule in rules {
            let (sketch, gist) = (&rule.sketch, rule.sketch.gist.unwrap_or_default());
            let is_stored = sketch.name.is_none() && stored.contains(&gist);
            let mut others = others.iter().take_while(|_| !is_stored && sketch.name.is_none());
            let similar = others.find(|(_, terms)| are_kin(&sketch.terms, terms)).map(|kin| &kin.0);
            let leader = database.value("SELECT leader FROM kin WHERE gist = ?1", [gist])?;
            let kind = sketch.name.as_ref().or(similar).cloned();
            let kind = kind.unwrap_or_else(|| short_id(leader.unwrap_or(gist)));
            let count = database.rows("SELECT * FROM kinds WHERE kind = ?1", [&kind], kind_count)?.pop();
            let is_common = count.as_ref().is_some_and(|count| count.is_common);
            rule.class.get_or_insert(if is_common { RuleClass::Common } else { RuleClass::Distinctive });
            rule.repos = Some(count.map_or(is_stored.into(), |count| count.repos));
            rule.kind = Some(kind);
        }
        Ok(())
    })
}

fn kind_count(row: &rusqlite::Row) -> rusqlite::Result<KindCount> {
    let (kind, about, repos, is_common, example) = row.try_into()?;
    Ok(KindCount { kind, about, repos, is_common, example })
}
