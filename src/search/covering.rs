//! Finds every instruction that has most of a question's words, however many there are.

use std::path::Path;

use super::searcher::{Among, Searcher};
use super::vocabulary::Class;
use super::{index, query};
use crate::model::{Error, Result};
use crate::store::Database;

/// A stand-in that less surely means the same only helps to rank.
const LEAST_CERTAINTY: f32 = 0.6;
/// The share of the question that an instruction must have, a word of its heading counting half.
const LEAST_SHARE: f32 = 0.55;

/// A text's id, and the ordinal of one of its instructions.
type Position = (i64, u32);

/// One word of a question that tells which rule is meant.
#[derive(Debug)]
pub struct Keyword {
    /// As typed, in lower case.
    pub typed: String,
    /// The stems of each word or phrase that stands for it, and whether that is only a synonym.
    pub spellings: Vec<(Vec<String>, bool)>,
}

/// The keywords of `text`, and each instruction that has most of them.
pub fn covering(
    database: &Database,
    folder: &Path,
    text: &str,
    among: &Among,
) -> Result<(Vec<Keyword>, Vec<Position>)> {
    let attempt = |folder| {
        let searcher = Searcher::open(database, folder, among)?;
        let mut words = query::parse(text, &searcher)?.words;
        let has_full = words.iter().any(|word| word.class == Class::Full);
        words.retain(
            |word| if has_full { word.class == Class::Full } else { word.class.is_telling() },
        );
        let total: f32 = words.iter().map(|word| word.meaning).sum();
        for word in &mut words {
            word.weight = word.meaning / total;
            word.stand_ins.retain(|one| one.certainty >= LEAST_CERTAINTY);
            word.stand_ins.iter_mut().for_each(|one| one.likeness = 1.0);
        }
        let found = searcher.best(&words, usize::MAX, LEAST_SHARE)?;
        let keywords = words.into_iter().map(|word| Keyword {
            spellings: word.stand_ins.into_iter().map(|one| (one.stems, one.is_synonym)).collect(),
            typed: word.typed,
        });
        Ok((keywords.collect(), found))
    };
    match index::surviving_damage(|| attempt(Some(folder))) {
        Err(Error::Search(_)) => attempt(None),
        result => result,
    }
}
