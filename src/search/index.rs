//! Writes the tantivy index: on disk for `index`, in memory for what is newer than that.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rustc_hash::FxHashSet;
use tantivy::directory::RamDirectory;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{Index, IndexSettings, IndexWriter, TantivyDocument, Term};

use crate::model::{Error, Result};
use crate::store::{Database, Item};
use crate::text::words::{Stems, each_word, is_cjk};

const WRITER_MEMORY: usize = 48 * 1024 * 1024;
const IN_MEMORY_TABLE: usize = 3 * 1024 * 1024;

/// The stems of an instruction.
pub const BODY: Field = Field::from_field_id(0);
/// The stems of its headings and lead-in.
pub const CONTEXT: Field = Field::from_field_id(1);
/// Unstemmed words, for correcting typos. Each is added once for each text.
pub const WORDS: Field = Field::from_field_id(2);
/// The id of its text.
pub const TEXT: Field = Field::from_field_id(3);
/// A hash that copies of one wording share.
pub const WORDING: Field = Field::from_field_id(4);
/// The text id and the ordinal as one number.
const KEY: Field = Field::from_field_id(5);
pub const KEY_NAME: &str = "key";
pub const ORDINAL_BITS: u32 = 20;

fn builder() -> tantivy::IndexBuilder {
    let words = |norms| {
        let indexing =
            TextFieldIndexing::default().set_tokenizer("whitespace").set_fieldnorms(norms);
        TextOptions::default()
            .set_indexing_options(indexing.set_index_option(IndexRecordOption::Basic))
    };
    let mut schema = Schema::builder();
    schema.add_text_field("body", words(true));
    schema.add_text_field("context", words(false));
    schema.add_text_field("words", words(false));
    schema.add_i64_field("text", INDEXED);
    schema.add_u64_field("wording", INDEXED);
    schema.add_i64_field(KEY_NAME, FAST);
    let settings =
        IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
    Index::builder().schema(schema.build()).settings(settings)
}

/// What an index's last commit says about the database that it was made from.
fn label(store: &str) -> String {
    format!("{store} {} ", crate::parse::VERSION)
}

/// The index in `folder` and the highest text id in it, if it was made from `database` by this version.
pub fn open(database: &Database, folder: &Path) -> Result<Option<(Index, i64)>> {
    let (store, highest) = database.identity()?;
    let opened = Index::open_in_dir(folder).ok().and_then(|index| {
        let covered =
            index.load_metas().ok()?.payload?.strip_prefix(&label(&store))?.parse().ok()?;
        Some((index, covered))
    });
    Ok(opened.filter(|(index, covered)| {
        *covered <= highest && (is_untouched(folder) || is_sound(index))
    }))
}

/// Whether no segment has been written to since the last commit, which is far cheaper to tell than [`is_sound`].
fn is_untouched(folder: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let committed = modified(&folder.join("meta.json"));
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files
        .filter(|file| file.extension().is_some_and(|found| found != "json" && found != "lock"))
        .all(|file| modified(&file) < committed)
}

/// Whether every file of `index` has the checksum that it was written with.
pub fn is_sound(index: &Index) -> bool {
    index.validate_checksum().is_ok_and(|damaged| damaged.is_empty())
}

/// How many texts every search has to cover in memory.
pub fn backlog(database: &Database, folder: &Path) -> Result<usize> {
    Ok(database.texts_after(open(database, folder)?.map_or(0, |(_, covered)| covered))?.len())
}

/// Brings the index in `folder` level with `database`, anew if it is damaged. The caller holds the lock.
pub fn update(database: &Database, folder: &Path) -> Result<()> {
    let appended = surviving_damage(|| {
        let sound = open(database, folder)?.filter(|(index, _)| is_sound(index));
        let (index, covered) = sound.ok_or_else(|| failure("it is damaged or out of date"))?;
        append(database, &index, covered)
    });
    if let Err(Error::Search(_)) = appended { rebuild(database, folder) } else { appended }
}

/// Makes the index in `folder` from nothing. The caller holds the lock.
pub fn rebuild(database: &Database, folder: &Path) -> Result<()> {
    let create = || {
        if folder.symlink_metadata().is_ok() {
            std::fs::remove_dir_all(folder).or_else(|_| std::fs::remove_file(folder))?;
        }
        std::fs::create_dir(folder)?;
        builder().create_in_dir(folder)
    };
    let index = create().map_err(|error| failure(format!("{}: {error}", folder.display())))?;
    append(database, &index, 0)
}

fn append(database: &Database, index: &Index, covered: i64) -> Result<()> {
    let dropped = database.apart(|| {
        let ((store, highest), dropped) = (database.identity()?, database.dropped_texts()?);
        if covered == highest && dropped.is_empty() {
            return Ok(dropped);
        }
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY)?;
        for &text in &dropped {
            writer.delete_term(Term::from_field_i64(TEXT, text));
        }
        let mut documents = Documents::default();
        for text in database.texts_after(covered)? {
            let added = documents.of(database.items(text)?);
            writer.run(added.into_iter().map(tantivy::indexer::UserOperation::Add))?;
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&format!("{}{highest}", label(&store)));
        commit.commit()?;
        writer.wait_merging_threads()?;
        Ok(dropped)
    })?;
    database.confirm_dropped(&dropped)
}

pub fn in_memory(database: &Database, texts: &[i64]) -> Result<Index> {
    let mut writer =
        builder().single_segment_index_writer(RamDirectory::create(), IN_MEMORY_TABLE)?;
    let mut documents = Documents::default();
    for &text in texts {
        for document in documents.of(database.items(text)?) {
            writer.add_document(document)?;
        }
    }
    Ok(writer.finalize()?)
}

/// A hash of what `text` says, whatever its case, markup and punctuation.
pub fn wording(text: &str) -> u64 {
    let letters = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    xxhash_rust::xxh3::xxh3_64(&letters.map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>())
}

#[derive(Default)]
struct Documents {
    stems: Stems,
    words_of_text: FxHashSet<Box<str>>,
    new_words: String,
}

impl Documents {
    fn of(&mut self, items: Vec<Item>) -> Vec<TantivyDocument> {
        self.words_of_text.clear();
        let mut contexts = [(String::new(), String::new()), (String::new(), String::new())];
        let documents = items.into_iter().map(|item| {
            let mut document = TantivyDocument::with_capacity(2 * item.text.len() + 128);
            document.add_text(BODY, self.stems(&item.text));
            for ((last, stems), context) in contexts.iter_mut().zip([item.heading, item.lead_in]) {
                if *last != context {
                    (*stems, *last) = (self.stems(&context), context);
                }
                document.add_text(CONTEXT, &stems);
            }
            document.add_text(WORDS, std::mem::take(&mut self.new_words));
            document.add_i64(TEXT, item.text_id);
            document.add_u64(WORDING, wording(&item.text));
            document.add_i64(KEY, item.text_id << ORDINAL_BITS | i64::from(item.ordinal));
            document
        });
        documents.collect()
    }

    fn stems(&mut self, text: &str) -> String {
        let mut stems = String::with_capacity(text.len());
        each_word(text, |word, _| {
            stems.extend([self.stems.of(word), " "]);
            // Thousands of different first characters would make each search for a near word slow.
            let is_spelt = word.len() >= 3 && !word.contains(|c| is_cjk(c) || c.is_ascii_digit());
            if is_spelt && !self.words_of_text.contains(word) {
                self.words_of_text.insert(word.into());
                self.new_words.extend([word, " "]);
            }
        });
        stems
    }
}

/// tantivy trusts its files, and may panic on a damaged one.
pub fn surviving_damage<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failure("its files are damaged")))
}

#[doc(hidden)]
impl From<tantivy::TantivyError> for Error {
    fn from(cause: tantivy::TantivyError) -> Self {
        failure(cause)
    }
}

pub fn failure(cause: impl ToString) -> Error {
    Error::Search(cause.to_string())
}
