//! Fuzzy search over instructions. The tantivy index is derived from SQLite and may lag behind it
//! or be missing: a search covers the difference in memory, and ranks on what SQLite holds.

mod covering;
mod index;
mod query;
mod rank;
mod searcher;
mod vocabulary;
mod weights;

use std::path::Path;

pub use covering::{Keyword, covering};
pub use index::{backlog, rebuild, update};
pub use searcher::Among;

use self::rank::Ranked;
use self::weights::Word;
use crate::model::{Error, Result};
use crate::store::Database;

/// How many instructions the index proposes for exact ranking.
const CANDIDATES: usize = 100;
/// And how many more for the kind of rule that the question names.
const CANDIDATES_OF_A_KIND: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    /// How well, from 0 to a little over 1.
    pub score: f32,
    /// Whether it surely says what was asked for.
    pub is_sure: bool,
    /// The text id and ordinal of each instruction with this wording, the best match first.
    pub copies: Vec<(i64, u32)>,
}

/// The `most` wordings that match `text` best. `folder` is the index of `database`, if it has one.
pub fn search(
    database: &Database,
    folder: Option<&Path>,
    text: &str,
    among: &Among,
    most: usize,
) -> Result<Vec<Hit>> {
    let attempt = |folder| {
        let searcher = searcher::Searcher::open(database, folder, among)?;
        let query = query::parse(text, &searcher)?;
        let proposed = |words: &[Word], most| {
            let keys = searcher.best(words, most, 0.0)?.into_iter();
            keys.filter_map(|(text, ordinal)| database.item(text, ordinal).transpose())
                .collect::<Result<Vec<_>>>()
        };
        let items = proposed(&query.words, CANDIDATES.max(most))?;
        let of_its_kind = match &query.kind {
            Some(kind) => proposed(&query::of_kind(kind, &searcher)?, CANDIDATES_OF_A_KIND)?,
            None => Vec::new(),
        };
        let ranked = rank::best(database, &query, [&items, &of_its_kind], most)?;
        let hits = ranked.into_iter().map(|Ranked { item, score, is_sure }| {
            let mut copies = searcher.copies(&item.text)?;
            copies.sort_by_key(|&copy| (copy != (item.text_id, item.ordinal), copy));
            Ok(Hit { score, is_sure, copies })
        });
        hits.collect()
    };
    match folder.map(|folder| index::surviving_damage(|| attempt(Some(folder)))) {
        None | Some(Err(Error::Search(_))) => attempt(None),
        Some(result) => result,
    }
}
