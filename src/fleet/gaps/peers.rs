//! The indexed projects that are most like one project, and their rules.

use std::cmp::Reverse;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::files::Workspace;
use crate::index::compare;
use crate::job::Job;
use crate::model::{Result, Spot};
use crate::project::toolchain::glance;
use crate::store::{Database, path, text_of};

/// With fewer repositories, one in five is not even one.
pub const FEWEST_REPOS_TO_COMPARE: usize = 5;
/// A larger fleet is represented by so many of its projects, the most alike.
const MOST_PROJECTS: usize = 100;

/// The rules of the projects `?1` whose kind has a name or is in several repositories.
const RULES: &str = "SELECT p.key, r.kind, r.id, r.text, i.heading, i.lead_in, i.kind IN ('bullet', 'paragraph'),
           instr(r.name, '/') = 0 OR r.name IN ('.claude/CLAUDE.md', '.github/copilot-instructions.md')
               OR EXISTS (SELECT 1 FROM load WHERE file_id = r.file_id AND arrival = 'launch'),
           r.repo, r.path, r.line
    FROM json_each(?1) p CROSS JOIN rule_kinds r ON r.repo = p.value CROSS JOIN item i USING (text_id, ordinal)
    WHERE r.kind IN (SELECT kind FROM kind) AND r.kind NOT IN ('layout', 'overview', 'further-reading', 'preamble', 'settings', 'stack')";

/// The projects that one is held against. It is not among them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Peers {
    /// How many they are.
    pub repos: usize,
    /// The project's languages, of which each has one. Empty if too few have, so that any project counts.
    pub languages: Vec<&'static str>,
}

#[derive(Debug)]
pub struct PeerRule {
    /// The rank of its project. Those from [`Peers::repos`] on are no peers, and only lend wordings.
    pub project: usize,
    pub kind: String,
    pub id: String,
    pub text: String,
    pub heading: String,
    pub lead_in: String,
    pub is_prose: bool,
    /// Whether its file speaks for the whole of its project.
    pub is_general: bool,
    pub spot: Spot,
}

/// The peers of the project in `workspace`, which is written in `languages`, and the nearest projects' rules.
pub fn find(
    job: &Job,
    database: &Database,
    workspace: &Workspace,
    languages: Vec<&'static str>,
) -> Result<(Peers, Vec<PeerRule>)> {
    let sql = "SELECT min(root) AS root FROM repo GROUP BY identity HAVING NOT max(root = ?1)";
    let roots = database.rows(sql, [text_of(workspace.root())], |row| path(row, "root"))?;
    let own = workspace.entries(workspace.root());
    let rank = |root: PathBuf| {
        let other = glance(&Workspace::new(&root, &job.environment).unrecorded());
        let is_peer = other.languages.iter().any(|language| languages.contains(language));
        let shared = other
            .entries
            .iter()
            .filter(|it| own.binary_search_by_key(&&it.name, |own| &own.name).is_ok());
        (!is_peer, Reverse(shared.count()), root)
    };
    let mut ranked: Vec<_> = roots.into_par_iter().map(rank).collect();
    ranked.sort_unstable();
    ranked.truncate(MOST_PROJECTS);
    let peers = match ranked.iter().filter(|(is_other, ..)| !is_other).count() {
        ..FEWEST_REPOS_TO_COMPARE => Peers { repos: ranked.len(), languages: Vec::new() },
        repos => Peers { repos, languages },
    };
    let roots: Vec<_> = ranked.iter().map(|(.., root)| text_of(root)).collect();
    let rules = database.rows(RULES, [json!(roots).to_string()], |row| {
        Ok(PeerRule {
            project: row.get::<_, u32>(0)? as usize,
            kind: row.get(1)?,
            id: row.get(2)?,
            text: row.get(3)?,
            heading: row.get(4)?,
            lead_in: row.get(5)?,
            is_prose: row.get(6)?,
            is_general: row.get(7)?,
            spot: compare::spot(row)?,
        })
    })?;
    Ok((peers, rules))
}

impl Peers {
    /// How many of them have one of `rules`.
    pub(super) fn having(&self, rules: &[&PeerRule]) -> usize {
        let projects = rules.iter().map(|rule| rule.project).filter(|&rank| rank < self.repos);
        rustc_hash::FxHashSet::from_iter(projects).len()
    }

    /// Whether what `count` of them have is common.
    pub(super) fn is_common(&self, count: usize) -> bool {
        count > 1 && count * FEWEST_REPOS_TO_COMPARE >= self.repos
    }
}
