//! `why --all`: which repositories have a rule, and which lack it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::question::Question;
use super::wanted::{Graded, Reply, Wanted};
use crate::check::arrivals;
use crate::index::{compare, drifted};
use crate::model::{Arrival, Kind, Result, lossy_path};
use crate::search::{self, Among};
use crate::store::{Database, Occurrence, path};

/// The indexed repositories, parted by whether their own shared instruction files have one rule.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many there are. The clones and worktrees of one count once.
    pub repos: usize,
    /// How many have it.
    pub having: usize,
    /// How many lack it.
    pub lacking: usize,
    /// Those that have it, in any wording.
    pub have: Vec<Holding>,
    /// All the others.
    pub lack: Vec<Lacking>,
}

/// A repository, with the instruction that speaks for it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Holding {
    /// The repository.
    #[serde(serialize_with = "lossy_path")]
    pub repo: PathBuf,
    /// The file.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The instruction's first line.
    pub line: u32,
    /// What it says.
    pub text: String,
    /// When it reaches the first agent that has a use for the file.
    pub arrival: Arrival,
}

/// A repository that does not have the rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Lacking {
    /// The repository.
    #[serde(serialize_with = "lossy_path")]
    pub repo: PathBuf,
    /// Its instruction that says the opposite, or picks another tool or number.
    pub instead: Option<Holding>,
}

/// `folder` is the search index of `database`.
pub(super) fn coverage(
    question: &Question,
    database: &Database,
    folder: &Path,
) -> Result<Coverage> {
    database.apart(|| {
        let sql = "SELECT file_id, text_id FROM compared_files";
        let files: Vec<(i64, i64)> = database.rows(sql, [], |row| row.try_into())?;
        let (files, texts): (FxHashSet<_>, BTreeSet<_>) = files.into_iter().unzip();
        let all: Vec<i64> = database.rows("SELECT id FROM text", [], |row| row.get(0))?;
        let others = Among::AllBut(all.into_iter().filter(|id| !texts.contains(id)).collect());
        let (keywords, found) = search::covering(database, folder, question.text, &others)?;
        let mut wanted = Wanted::new(question.text, keywords);
        let mut candidates = BTreeSet::from_iter(found);
        if let Some(kind) = &wanted.kind {
            candidates.extend(compare::of_kind(database, kind.name, &texts)?);
        }
        if let Some(choice) = &wanted.choice {
            let sql = "SELECT text_id, ordinal FROM claim WHERE kind = 'choice' AND key = ?1";
            candidates
                .extend(database.rows(sql, [&choice.key], |row| <(i64, u32)>::try_from(row))?);
        }

        let (mut best, mut agents) = (FxHashMap::default(), FxHashMap::default());
        for (text, ordinal) in candidates.into_iter().filter(|(text, _)| texts.contains(text)) {
            let Some((statement, is_turned)) = drifted::read(database, (text, ordinal))? else {
                continue;
            };
            let Some((reply, inexact)) = wanted.reply(&statement, is_turned) else { continue };
            // A sentence shows the rule better than an example of it does.
            let reply = (reply, inexact + usize::from(statement.kind == Kind::Code));
            let mut rows = database.occurrences(text, ordinal, None)?;
            rows.retain(|row| files.contains(&row.file_id));
            for (copy, _) in arrivals::by_file(database, rows, &question.view.agents, &mut agents)?
            {
                let Occurrence { repo, path, line, text, arrival, .. } = copy;
                let new = (reply, Holding { repo: repo.clone(), path, line, text, arrival });
                let known = best.entry(repo).or_insert_with(|| new.clone());
                if rank(&new) < rank(known) {
                    *known = new;
                }
            }
        }

        let sql =
            "SELECT root, identity FROM repo ORDER BY min(root) OVER (PARTITION BY identity), root";
        let checkouts: Vec<(PathBuf, String)> =
            database.rows(sql, [], |row| Ok((path(row, "root")?, row.get(1)?)))?;
        let mut coverage = Coverage::default();
        for checkouts in checkouts.chunk_by(|a, b| a.1 == b.1) {
            coverage.repos += 1;
            let replies = checkouts.iter().filter_map(|(root, _)| best.remove(root));
            match replies.min_by(|a, b| rank(a).cmp(&rank(b))) {
                Some(((Reply::Same, _), holding)) => coverage.have.push(holding),
                other => {
                    let instead = other.map(|(_, holding)| holding);
                    coverage.lack.push(Lacking { repo: checkouts[0].0.clone(), instead });
                }
            }
        }
        Ok(Coverage { having: coverage.have.len(), lacking: coverage.lack.len(), ..coverage })
    })
}

/// The instruction that speaks for a repository arrives soonest, is nearest to the question, and
/// says least besides.
fn rank(((reply, inexact), found): &(Graded, Holding)) -> impl Ord + '_ {
    (*reply, found.arrival, *inexact, found.text.len(), &found.path, found.line)
}
