//! Finds the version in which something started or stopped to hold, without looking at each.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::files::{Age, LARGEST_FILE, ObjectId, Timeline, digest, lock};
use crate::model::Departure;
use crate::text::file_names::is_document;

/// Each commit on the way has to be read, so a search overshoots by no more than this.
const LONGEST_STRIDE: usize = 256;
/// How many times a file, a name or a text is followed from one place to the next.
pub const MOST_MOVES: usize = 8;
/// Text is followed to another file only through a commit that changes no more documents.
const MOST_DOCUMENTS: usize = 40;

/// Fewer commits than this say little of what a project used to have.
pub const SHORT_HISTORY: Age = 10;

const MOST_LINES: usize = 20;

pub fn word_digests(line: &str) -> Vec<u64> {
    crate::text::words::words(line).iter().map(digest).collect()
}

pub struct Versions<'a> {
    pub timeline: Timeline<'a>,
    texts: Mutex<FxHashMap<ObjectId, Option<Arc<str>>>>,
    documents: Mutex<FxHashMap<Age, Arc<[String]>>>,
}

/// The greatest age before `older` whose version is like that of `newer`.
pub fn edge(mut newer: Age, mut older: Age, is_like_newer: impl Fn(Age) -> bool) -> Age {
    while older - newer > 1 {
        let middle = newer.midpoint(older);
        *(if is_like_newer(middle) { &mut newer } else { &mut older }) = middle;
    }
    newer
}

impl<'a> Versions<'a> {
    pub fn new(timeline: Timeline<'a>) -> Self {
        Self { timeline, texts: Mutex::default(), documents: Mutex::default() }
    }

    pub fn text(&self, age: Age, path: &str) -> Option<Arc<str>> {
        let (id, _) = self.timeline.find(age, path).filter(|(_, is_folder)| !is_folder)?;
        if let Some(known) = lock(&self.texts).get(&id) {
            return known.clone();
        }
        let text = self.timeline.text(id, LARGEST_FILE);
        let text = text.map(|bytes| String::from_utf8_lossy(&bytes).into());
        lock(&self.texts).entry(id).or_insert(text).clone()
    }

    pub fn mentions(&self, age: Age, file: &str, words: &str) -> bool {
        self.text(age, file).is_some_and(|text| text.contains(words))
    }

    /// The commit that wrote `words`, and the file that they were in before they moved to `file`.
    /// `None` if they are not committed.
    pub fn written(&self, file: &str, words: &str) -> Option<(Age, String)> {
        let first =
            self.mentions(1, file, words).then(|| (self.since(1, file, words), file.into()));
        let moves = std::iter::successors(first, |&(age, _): &(Age, String)| {
            let documents = self.documents_changed(age);
            let has_lost = |old: &&String| {
                self.mentions(age + 1, old, words) && !self.mentions(age, old, words)
            };
            let origin = documents.iter().find(has_lost)?;
            Some((self.since(age + 1, origin, words), origin.clone()))
        });
        moves.take(MOST_MOVES).last()
    }

    /// Whether history has seen enough of `words`. The first commit may have brought them along with any past.
    pub fn is_dated(&self, (file, words): (&str, &str)) -> bool {
        self.written(file, words)
            .is_some_and(|(age, _)| age >= SHORT_HISTORY || self.timeline.note(age + 1).is_some())
    }

    /// The oldest version in a row from `newer` on whose `file` has `words`.
    fn since(&self, mut newer: Age, file: &str, words: &str) -> Age {
        let mentions = |age| self.mentions(age, file, words);
        // Every search stops at the same versions, so that each is unpacked once.
        let next = |age: Age| {
            (age + 1).next_power_of_two().min((age + 1).next_multiple_of(LONGEST_STRIDE))
        };
        while mentions(next(newer)) {
            newer = next(newer);
        }
        edge(newer, next(newer), mentions)
    }

    fn documents_changed(&self, age: Age) -> Arc<[String]> {
        if let Some(known) = lock(&self.documents).get(&age) {
            return known.clone();
        }
        let changed = self.timeline.only_in(age + 1, age).into_iter().filter(|it| !it.is_submodule);
        let documents = changed
            .map(|file| file.path)
            .filter(|path| is_document(path) || path.ends_with("rules"));
        lock(&self.documents).entry(age).or_insert(documents.take(MOST_DOCUMENTS).collect()).clone()
    }

    /// The loss of `words` from `place` in the version of that `age`.
    pub fn loss(&self, age: Age, place: String, file: &str, words: &str) -> Departure {
        let (before, after) = (self.text(age + 1, file), self.text(age, file));
        let mut lines = after.iter().flat_map(|text| text.lines());
        let is_old = |line| before.as_ref().is_none_or(|before| before.contains(line));
        let noted = lines.any(|line| line.contains(words) && !is_old(line));
        let (commit, wording) = (self.timeline.note(age), self.wording(age + 1, file, words));
        Departure { commit, place, successor: None, usage: None, noted, wording }
    }

    /// The words of each line of `file` that has `words`.
    pub fn wording(&self, age: Age, file: &str, words: &str) -> Vec<Vec<u64>> {
        let text = self.text(age, file).unwrap_or_default();
        text.lines()
            .filter(|line| line.contains(words))
            .take(MOST_LINES)
            .map(word_digests)
            .collect()
    }
}
