//! `drift`: near-copies of one instruction or file that now differ between repositories.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::check::report::Selection;
use crate::index::compare;
use crate::index::refresh;
use crate::job::Job;
use crate::model::{Difference, DriftUnit, Polarity, Problem, Result, Spot};
use crate::store::{Database, Patience, spelt};

/// Everything that has drifted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DriftReport {
    /// How many repositories are indexed.
    pub repos: usize,
    /// The weightiest differences first; of each, those in the most repositories.
    pub drift: Vec<Drift>,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// One instruction or file, in all its versions.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// Which of the two it is.
    pub unit: DriftUnit,
    /// The weightiest way in which a variant differs.
    pub difference: Difference,
    /// How many repositories have some version of it.
    pub repos: usize,
    /// Whether another version is in as many repositories as the first.
    pub tied: bool,
    /// The version that most repositories have.
    pub majority: DriftVersion,
    /// The others, the weightiest difference first, and then the commonest.
    pub variants: Vec<DriftVersion>,
}

/// One version of something that has drifted.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct DriftVersion {
    /// Identifies it. An instruction's is what [`crate::Whyrule::remix`] picks it by.
    pub id: String,
    /// What an instruction says.
    pub text: Option<String>,
    /// How many repositories have it.
    pub repos: u32,
    /// How alike it is to the majority, from 0 to 1.
    pub likeness: f64,
    /// How it differs from the majority, unless it is that.
    pub difference: Option<Difference>,
    /// Where it stands.
    pub places: Vec<Spot>,
    /// For a file, the majority's instructions that it lacks.
    pub removed: Vec<String>,
    /// For a file, its instructions that the majority lacks.
    pub added: Vec<String>,
}

/// A version at one of its places.
struct Occurrence {
    family: (DriftUnit, String),
    /// Equal for the clones and worktrees of one repository.
    identity: String,
    text_id: i64,
    version: DriftVersion,
}

pub fn drift(job: &Job, only: &[PathBuf], start: Option<&Path>) -> Result<DriftReport> {
    let selection = Selection::of(job, only)?;
    job.with_database(Patience::Wait, |database| {
        refresh::catch_up(job, database, start)?;
        compare::update(database)?;
        database.apart(|| {
            let sql =
                "SELECT * FROM drift JOIN (SELECT root AS repo, identity FROM repo) USING (repo)
                       ORDER BY unit, majority, is_majority DESC, repos DESC, version, path, line";
            let rows = database.rows(sql, [], occurrence)?;
            let is_selected = |row: &Occurrence| selection.has(&row.version.places[0].path);
            let families = rows.chunk_by(|a, b| a.family == b.family);
            let drift = families.filter(|rows| rows.iter().any(is_selected));
            let mut drift: Vec<_> =
                drift.map(|rows| family(rows, database)).collect::<Result<_>>()?;
            drift.sort_by_key(|drift| (drift.difference, Reverse(drift.repos), drift.tied));
            Ok(DriftReport { repos: compare::repos(database)?, drift, problems: Vec::new() })
        })
    })
}

fn occurrence(row: &rusqlite::Row) -> rusqlite::Result<Occurrence> {
    let version = DriftVersion {
        id: row.get("version")?,
        text: row.get("text")?,
        repos: row.get("repos")?,
        likeness: row.get("likeness")?,
        difference: row.get::<_, Option<String>>("difference")?.and_then(|name| name.parse().ok()),
        places: vec![compare::spot(row)?],
        ..DriftVersion::default()
    };
    let family = (spelt(row, "unit")?, row.get("majority")?);
    Ok(Occurrence { family, identity: row.get("identity")?, text_id: row.get("text_id")?, version })
}

fn family(rows: &[Occurrence], database: &Database) -> Result<Drift> {
    let unit = rows[0].family.0;
    let instructions = |row: &Occurrence| match unit {
        DriftUnit::File => instructions(database, row.text_id),
        DriftUnit::Instruction => Ok(Vec::new()),
    };
    let (usual, mut variants) = (instructions(&rows[0])?, Vec::new());
    for copies in rows.chunk_by(|a, b| a.version.id == b.version.id) {
        let own = instructions(&copies[0])?;
        let (removed, added) = (beyond(&usual, &own), beyond(&own, &usual));
        let places = copies.iter().flat_map(|copy| copy.version.places.clone()).collect();
        variants.push(DriftVersion { places, removed, added, ..copies[0].version.clone() });
    }
    let majority = variants.remove(0);
    let repos = rows.iter().map(|row| &row.identity).collect::<FxHashSet<_>>().len();
    let tied = variants.iter().any(|variant| variant.repos == majority.repos);
    variants.sort_by_key(|variant| variant.difference);
    let difference = variants.first().and_then(|it| it.difference).unwrap_or(Difference::Wording);
    Ok(Drift { unit, difference, repos, tied, majority, variants })
}

/// The wording and text of each instruction that a file is compared by: bans, other rules, the rest.
fn instructions(database: &Database, text: i64) -> Result<Vec<(i64, String)>> {
    let (statements, mut all) = (database.statements(text, 0..=u32::MAX)?, Vec::new());
    for sketch in compare::sketches(database, text)?.iter().filter(|it| !it.is_description()) {
        let Some(own) = statements.get(sketch.ordinal as usize) else { continue };
        let is_ban = own.claims.iter().any(|claim| claim.1 == Polarity::Forbid);
        all.push((
            Reverse((is_ban, own.is_order, sketch.gist.is_some())),
            sketch.wording,
            &own.text,
        ));
    }
    all.sort_by_key(|one| one.0);
    Ok(all.into_iter().map(|(_, wording, text)| (wording, text.clone())).collect())
}

/// The texts of those of `these` whose wording is not among `those`.
fn beyond(these: &[(i64, String)], those: &[(i64, String)]) -> Vec<String> {
    let those: FxHashSet<_> = those.iter().map(|(wording, _)| wording).collect();
    these.iter().filter(|(wording, _)| !those.contains(wording)).map(|one| one.1.clone()).collect()
}
