//! The searchable instructions: the segments on disk and in memory, narrowed to the texts asked for.
//! Counts are taken within those texts, so other repositories never change a project's answer.

use std::ops::Range;
use std::path::Path;

use tantivy::columnar::Column;
use tantivy::query::FuzzyTermQuery;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocId, DocSet, Index, SegmentReader, TERMINATED, Term};

use super::index::{self, BODY, CONTEXT, KEY_NAME, ORDINAL_BITS, TEXT, WORDING, WORDS, failure};
use super::weights::{CONTEXT_WEIGHT, Word, brevity};
use crate::model::Result;
use crate::store::Database;

const MOST_TERMS_SCANNED: usize = 200;

/// Which texts to search, by id.
#[derive(Debug, Clone)]
pub enum Among {
    Only(Vec<i64>),
    AllBut(Vec<i64>),
}

pub struct Searcher {
    segments: Vec<Segment>,
}

struct Segment {
    reader: SegmentReader,
    /// The documents to search, in order.
    ranges: Vec<Range<DocId>>,
    keys: Column<i64>,
}

impl Searcher {
    pub fn open(database: &Database, folder: Option<&Path>, among: &Among) -> Result<Self> {
        let stored = folder.map(|folder| index::open(database, folder)).transpose()?.flatten();
        let covered = stored.as_ref().map_or(0, |(_, covered)| *covered);
        let (newer, among) = match among {
            Among::Only(texts) => {
                (texts.iter().copied().filter(|&text| text > covered).collect(), among.clone())
            }
            Among::AllBut(texts) => (
                database.texts_after(covered)?,
                Among::AllBut([texts.clone(), database.dropped_texts()?].concat()),
            ),
        };
        let in_memory =
            (!newer.is_empty()).then(|| index::in_memory(database, &newer)).transpose()?;
        let mut segments = Vec::new();
        for index in stored.map(|(index, _)| index).iter().chain(&in_memory) {
            segments.extend(Segment::all_of(index, &among)?);
        }
        Ok(Self { segments })
    }

    pub fn size(&self) -> usize {
        self.segments.iter().flat_map(|segment| &segment.ranges).map(ExactSizeIterator::len).sum()
    }

    pub fn frequency(&self, stem: &str) -> Result<usize> {
        self.count(&Term::from_field_text(BODY, stem))
    }

    /// How many instructions have all of `stems`.
    pub fn frequency_together(&self, stems: &[String]) -> Result<usize> {
        let mut count = 0;
        for segment in &self.segments {
            count += segment.with_all(BODY, stems)?.len();
        }
        Ok(count)
    }

    fn count(&self, term: &Term) -> Result<usize> {
        let mut count = 0;
        for segment in &self.segments {
            segment.each_with(term, |_| count += 1)?;
        }
        Ok(count)
    }

    /// The words here that are within `distance` edits of `word`.
    pub fn words_near(&self, word: &str, distance: u8) -> Result<Vec<String>> {
        self.terms(WORDS, FuzzyTermQuery::new(Term::from_field_text(WORDS, word), distance, true))
    }

    /// The stems here that continue `prefix`.
    pub fn stems_after(&self, prefix: &str) -> Result<Vec<String>> {
        let query = FuzzyTermQuery::new_prefix(Term::from_field_text(BODY, prefix), 0, true);
        Ok(self.terms(BODY, query)?.into_iter().filter(|stem| stem != prefix).collect())
    }

    fn terms(&self, field: Field, query: FuzzyTermQuery) -> Result<Vec<String>> {
        let (automaton, mut terms) = (query.automaton()?, Vec::new());
        for segment in &self.segments {
            let index = segment.reader.inverted_index(field)?;
            let mut stream = index.terms().search(&automaton).into_stream().map_err(failure)?;
            let most = terms.len() + MOST_TERMS_SCANNED;
            while terms.len() < most && stream.advance() {
                terms.push(String::from_utf8_lossy(stream.key()).into_owned());
            }
        }
        terms.sort();
        terms.dedup();
        let mut present = Vec::new();
        for term in terms {
            if self.count(&Term::from_field_text(field, &term))? > 0 {
                present.push(term);
            }
        }
        Ok(present)
    }

    /// The text id and ordinal of the `most` instructions that cover `words` best, of those that
    /// have the `least` share of their weight.
    pub fn best(&self, words: &[Word], most: usize, least: f32) -> Result<Vec<(i64, u32)>> {
        let mut best: Vec<(f32, &Segment, DocId)> = Vec::new();
        for segment in &self.segments {
            let lengths = segment.reader.get_fieldnorms_reader(BODY)?;
            // For each document: its score, and the last word that added to it, with how much.
            let mut scores = vec![(0.0_f32, 0_u32, 0.0_f32); segment.reader.max_doc() as usize];
            let mut touched = Vec::new();
            for (number, word) in (1..).zip(words) {
                for (field, share) in [(BODY, 1.0), (CONTEXT, CONTEXT_WEIGHT)] {
                    for stand_in in &word.stand_ins {
                        let gain = word.weight * stand_in.likeness * share;
                        for document in segment.with_all(field, &stand_in.stems)? {
                            let (score, last, gained) = &mut scores[document as usize];
                            touched.extend((*last == 0).then_some(document));
                            let before = if *last == number { *gained } else { 0.0 };
                            (*score, *last, *gained) =
                                (*score + (gain - before).max(0.0), number, gain.max(before));
                        }
                    }
                }
            }
            touched.retain(|&document| scores[document as usize].0 >= least);
            let score = |document: DocId| {
                scores[document as usize].0 * brevity(lengths.fieldnorm(document) as usize)
            };
            best.extend(touched.into_iter().map(|document| (score(document), segment, document)));
            if best.len() > most {
                best.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));
                best.truncate(most);
            }
        }
        Ok(best.into_iter().filter_map(|(_, segment, document)| segment.key(document)).collect())
    }

    /// Every instruction that is worded like `text`.
    pub fn copies(&self, text: &str) -> Result<Vec<(i64, u32)>> {
        let (term, mut copies) = (Term::from_field_u64(WORDING, index::wording(text)), Vec::new());
        for segment in &self.segments {
            segment.each_with(&term, |document| copies.extend(segment.key(document)))?;
        }
        Ok(copies)
    }
}

impl Segment {
    fn all_of(index: &Index, among: &Among) -> Result<Vec<Self>> {
        let mut segments = Vec::new();
        for segment in index.searchable_segments()? {
            let reader = SegmentReader::open(&segment)?;
            let keys = reader.fast_fields().i64(KEY_NAME)?;
            let all = 0..reader.max_doc();
            let mut segment = Self { ranges: vec![all.clone()], keys, reader };
            let (Among::Only(texts) | Among::AllBut(texts)) = among;
            let mut listed = Vec::new();
            for &text in texts {
                let term = Term::from_field_i64(TEXT, text);
                segment.each_with(&term, |document| listed.push(document))?;
            }
            listed.sort_unstable();
            listed.dedup();
            let runs =
                listed.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1);
            segment.ranges = match among {
                Among::Only(_) => runs.collect(),
                Among::AllBut(_) => {
                    let starts = std::iter::once(0).chain(runs.clone().map(|run| run.end));
                    let ends = runs.map(|run| run.start).chain([all.end]);
                    starts.zip(ends).map(|(start, end)| start..end).collect()
                }
            };
            segments.extend((!segment.ranges.is_empty()).then_some(segment));
        }
        Ok(segments)
    }

    /// The documents that have each of `stems`, in order.
    fn with_all(&self, field: Field, stems: &[String]) -> Result<Vec<DocId>> {
        let mut common: Option<Vec<DocId>> = None;
        for stem in stems {
            let mut kept = Vec::new();
            self.each_with(&Term::from_field_text(field, stem), |document| {
                let is_kept =
                    common.as_ref().is_none_or(|all| all.binary_search(&document).is_ok());
                kept.extend(is_kept.then_some(document));
            })?;
            if common.insert(kept).is_empty() {
                break;
            }
        }
        Ok(common.unwrap_or_default())
    }

    fn each_with(&self, term: &Term, mut visit: impl FnMut(DocId)) -> Result<()> {
        let index = self.reader.inverted_index(term.field())?;
        let postings = index.read_postings(term, IndexRecordOption::Basic).map_err(failure)?;
        let Some(mut postings) = postings else { return Ok(()) };
        for range in &self.ranges {
            let mut document = postings.seek(range.start.max(postings.doc()));
            while document < range.end {
                if !self.reader.is_deleted(document) {
                    visit(document);
                }
                document = postings.advance();
            }
            if document == TERMINATED {
                break;
            }
        }
        Ok(())
    }

    fn key(&self, document: DocId) -> Option<(i64, u32)> {
        self.keys
            .first(document)
            .map(|key| (key >> ORDINAL_BITS, (key & ((1 << ORDINAL_BITS) - 1)) as u32))
    }
}
