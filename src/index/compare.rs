//! Keeps the comparison of all repositories level with the store. No check or hook pays for it.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rayon::prelude::*;
use rusqlite::{Row, params};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::comparison::{ComparedText, Comparison, Variant, compare};
use super::drifted;
use crate::model::{Result, Sketch, Spot};
use crate::parse::kinds;
use crate::store::{Database, path};

/// So many texts are sketched and written at a time, which keeps each transaction short.
const BATCH: usize = 128;
/// Up to this many instructions, comparing them all again is quick.
const QUICKLY_COMPARED: u32 = 100_000;

/// Compares the repositories again if any of their texts has changed.
pub fn update(database: &Database) -> Result<()> {
    let texts = texts(database)?;
    let mut hasher = Xxh3Default::new();
    texts.hash(&mut hasher);
    let digest = hasher.finish() as i64;
    if database.value("SELECT digest FROM comparison", [])? == Some(digest) {
        return Ok(());
    }
    let texts = sketched(database, texts)?;
    let mut comparison = compare(&texts);
    comparison.variants =
        database.apart(|| drifted::confirmed(database, &comparison.variants, &texts))?;
    database.writing(|| save(database, comparison, digest))
}

/// Like [`update`], if `query` may read the views that rest on the comparison.
pub fn update_for(database: &Database, query: &str) -> Result<()> {
    let query = query.to_lowercase();
    if query.contains("kinds") || query.contains("drift") { update(database) } else { Ok(()) }
}

/// Like [`update`], but in a large store, edits to under 1% of the instructions wait for the next `index`.
pub fn update_if_quick_or_due(database: &Database) -> Result<()> {
    let sql = "SELECT total(items) > max(?1, 100 * total(items) FILTER (WHERE NOT EXISTS (SELECT 1 FROM sketch WHERE text_id = id)))
               FROM text WHERE id IN (SELECT text_id FROM compared_files)";
    if database.value(sql, [QUICKLY_COMPARED])? == Some(true) { Ok(()) } else { update(database) }
}

/// How many repositories are compared. The clones and worktrees of one count once.
pub fn repos(database: &Database) -> Result<usize> {
    Ok(database.value::<u32>("SELECT count(DISTINCT identity) FROM repo", [])?.unwrap_or(0)
        as usize)
}

/// The text id and ordinal of each rule of the kind with this name. Nothing is written: those of
/// `texts` that have no sketches yet are read now.
pub fn of_kind(database: &Database, name: &str, texts: &BTreeSet<i64>) -> Result<Vec<(i64, u32)>> {
    let sql = "SELECT text_id, ordinal FROM sketch WHERE name = ?1";
    let mut found = database.rows(sql, [name], |row| row.try_into())?;
    let sql = "SELECT id FROM text WHERE NOT EXISTS (SELECT 1 FROM sketch WHERE text_id = id)";
    for text in
        database.rows(sql, [], |row| row.get(0))?.into_iter().filter(|id| texts.contains(id))
    {
        let sketches = kinds::sketches(&database.statements(text, 0..=u32::MAX)?).into_iter();
        let fitting = sketches.filter(|sketch| sketch.name.as_deref() == Some(name));
        found.extend(fitting.map(|sketch| (text, sketch.ordinal)));
    }
    Ok(found)
}

/// The stored sketches of one text.
pub fn sketches(database: &Database, text: i64) -> Result<Vec<Sketch>> {
    let sql = "SELECT ordinal, wording, gist, name, terms, words FROM sketch WHERE text_id = ?1";
    database.rows(sql, [text], |row| {
        let (ordinal, wording, gist, name, terms, words) = row.try_into()?;
        Ok(Sketch { ordinal, wording, gist, name, terms: unpack(terms), words: unpack(words) })
    })
}

/// The texts of the compared files, in the order of the first path of each.
fn texts(database: &Database) -> Result<Vec<ComparedText>> {
    let sql = "SELECT text_id, dense_rank() OVER (ORDER BY checkout) FROM compared_files
               JOIN (SELECT root AS repo, min(root) OVER (PARTITION BY identity) AS checkout FROM repo) USING (repo)
               ORDER BY checkout, repo, path";
    let (mut texts, mut places) = (Vec::new(), FxHashMap::default());
    for (id, repo) in database.rows(sql, [], |row| row.try_into())? {
        let place = *places.entry(id).or_insert_with(|| {
            texts.push(ComparedText { id, repos: Vec::new() });
            texts.len() - 1
        });
        let repos = &mut texts[place].repos;
        repos.extend((repos.last() != Some(&repo)).then_some(repo));
    }
    Ok(texts)
}

/// Each text with its sketches, which are made and stored now if they are missing.
fn sketched(
    database: &Database,
    texts: Vec<ComparedText>,
) -> Result<Vec<(ComparedText, Vec<Sketch>)>> {
    let stored = texts.into_iter().map(|text| sketches(database, text.id).map(|all| (text, all)));
    let mut all = stored.collect::<Result<Vec<_>>>()?;
    let mut missing: Vec<_> = all.iter_mut().filter(|(_, sketches)| sketches.is_empty()).collect();
    for batch in missing.chunks_mut(BATCH) {
        let said = batch.iter().map(|(text, _)| database.statements(text.id, 0..=u32::MAX));
        let said = said.collect::<Result<Vec<_>>>()?;
        batch.par_iter_mut().zip(said).for_each(|(text, said)| text.1 = kinds::sketches(&said));
        database.writing(|| {
            batch.iter().try_for_each(|(text, made)| insert(database, text.id, made))
        })?;
    }
    Ok(all)
}

/// Stores nothing if another process has dropped the text meanwhile.
fn insert(database: &Database, text: i64, sketches: &[Sketch]) -> Result<()> {
    let sql =
        "INSERT OR IGNORE INTO sketch SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM text WHERE id = ?1";
    let pack = |hashes: &[u16]| Vec::from_iter(hashes.iter().flat_map(|hash| hash.to_le_bytes()));
    for Sketch { ordinal, wording, gist, name, terms, words } in sketches {
        database.execute(sql, (text, ordinal, wording, gist, name, pack(terms), pack(words)))?;
    }
    Ok(())
}

pub fn unpack(bytes: Vec<u8>) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
}

fn save(database: &Database, comparison: Comparison, digest: i64) -> Result<()> {
    let clear = "DELETE FROM comparison; DELETE FROM kin; DELETE FROM kind; DELETE FROM variant";
    database.connection().execute_batch(clear)?;
    database.execute("INSERT INTO comparison VALUES (?1)", [digest])?;
    database.execute_each("INSERT INTO kin VALUES (?1, ?2)", comparison.kin)?;
    for (kind, repos, (text, ordinal)) in comparison.kinds {
        database.add("kind", params![kind, kinds::about(&kind), repos, text, ordinal])?;
    }
    for Variant { unit, at, version, repos, majority, difference } in comparison.variants {
        database.add(
            "variant",
            params![unit, at.0, at.1, version, repos, majority.0, majority.1, difference],
        )?;
    }
    Ok(())
}

/// The columns `repo`, `path` and `line` of a row.
pub fn spot(row: &Row) -> rusqlite::Result<Spot> {
    Ok(Spot { repo: path(row, "repo")?, path: path(row, "path")?, line: row.get("line")? })
}
