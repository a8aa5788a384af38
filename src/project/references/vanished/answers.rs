//! What is asked of a project's history. The answers depend on git's objects alone, so they are kept.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::members::modules;
use super::search::Searched;
use super::versions::Versions;
use crate::files::cache::{self, WORTH_SAVING};
use crate::files::{Timeline, digest};
use crate::model::Departure;

/// A work tree, and the commits that `diff` compares it with.
const MOST_STATES: usize = 4;

/// Whether what the memory `file` means by `written` was there once.
#[derive(Debug, Hash)]
pub struct Question<'a> {
    pub file: &'a str,
    pub written: &'a str,
    pub about: About,
}

#[derive(Debug, Hash)]
pub enum About {
    Name,
    /// A name in a module, or in the file whose path ends in `home`.
    Member {
        home: String,
    },
    Library,
    /// One of `places`, or else any path that ends in `tail`.
    Path {
        places: Vec<String>,
        tail: Option<String>,
    },
    Script {
        manifests: Vec<String>,
        name: String,
    },
}

/// What history knows of something that the project lacks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Past {
    /// It has been missing ever since its line was committed.
    Never,
    Lost(Box<Departure>),
}

impl Past {
    fn of(loss: Option<Departure>) -> Option<Self> {
        loss.map(|loss| Self::Lost(loss.into()))
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Kept {
    /// For each recent state of the history, the answers by a digest of their questions.
    states: Vec<(u64, FxHashMap<u64, Option<Past>>)>,
    searched: Searched,
    strangers: FxHashSet<u64>,
}

/// What history has answered so far, in this process or an earlier one.
#[derive(Debug, Default)]
pub struct Answers {
    saved: Vec<u8>,
    kept: Option<Kept>,
    /// How long it took to find what is not saved yet.
    spent: Duration,
}

impl Answers {
    /// Starts from what [`Self::take_news`] gave, unless that is damaged or from another version.
    pub fn from_bytes(saved: Vec<u8>) -> Self {
        Self { saved, ..Self::default() }
    }

    /// All answers, if enough of them are new.
    pub fn take_news(&mut self) -> Option<Vec<u8>> {
        let kept = self.kept.as_ref().filter(|_| self.spent >= WORTH_SAVING)?;
        let bytes = cache::encode(kept)?;
        self.spent = Duration::ZERO;
        Some(bytes)
    }

    /// One answer for each question; none at all if a part of the history is missing.
    pub(super) fn to(&mut self, questions: &[&Question], timeline: Timeline) -> Vec<Option<Past>> {
        let mut kept = self.kept.take().or_else(|| self.load()).unwrap_or_default();
        let state = timeline.state();
        let known = kept.states.iter().position(|(other, _)| *other == state);
        let mut known = known.map(|at| kept.states.remove(at).1).unwrap_or_default();
        let mut seen = FxHashSet::default();
        let mut open = questions.to_vec();
        open.retain(|it| !known.contains_key(&digest(it)) && seen.insert(digest(it)));
        if !open.is_empty() {
            let (started, versions) = (Instant::now(), Versions::new(timeline));
            let found = kept.find(&versions, &open);
            if !versions.timeline.is_whole() {
                return Vec::new();
            }
            known.extend(open.iter().map(|question| (digest(question), None)).chain(found));
            self.spent += started.elapsed();
        }
        let answers = questions.iter().map(|question| known[&digest(question)].clone()).collect();
        kept.states.insert(0, (state, known));
        kept.states.truncate(MOST_STATES);
        self.kept = Some(kept);
        answers
    }

    fn load(&mut self) -> Option<Kept> {
        cache::decode(&std::mem::take(&mut self.saved))
    }
}

impl Kept {
    fn find(&mut self, versions: &Versions, open: &[&Question]) -> Vec<(u64, Option<Past>)> {
        let modules = LazyLock::new(|| modules(versions.timeline.present()));
        let answer = |question: &&Question| {
            let mention = (question.file, question.written);
            let loss = match &question.about {
                About::Name | About::Library => return None,
                About::Member { home } => versions.lost_member(mention, home, &modules),
                About::Path { places, tail } => {
                    versions.lost_path(mention, places, tail.as_deref())
                }
                About::Script { manifests, name } => versions.lost_script(mention, manifests, name),
            };
            let is_name = matches!(question.about, About::Member { .. });
            let never = || (!is_name && versions.is_dated(mention)).then_some(Past::Never);
            Some((digest(question), Past::of(loss).or_else(never)))
        };
        let mut found: Vec<_> = open.par_iter().filter_map(answer).collect();
        let mut libraries = open.to_vec();
        libraries.retain(|question| matches!(question.about, About::Library));
        if !libraries.is_empty() {
            let asked = Vec::from_iter(libraries.iter().map(|it| (it.file, it.written)));
            let losses = versions.lost_libraries(&asked).into_iter().map(Past::of);
            found.extend(libraries.iter().map(digest).zip(losses));
        }
        // A name that is not committed yet has no past, so typing one starts no search.
        let mut names = open.to_vec();
        names.retain(|it| {
            matches!(it.about, About::Name) && versions.mentions(1, it.file, it.written)
        });
        if !names.is_empty() {
            let wanted = BTreeSet::from_iter(names.iter().map(|question| question.written));
            self.searched.update(&versions.timeline, &wanted);
            names.retain(|question| self.searched.lacks(question.written));
            let asked = Vec::from_iter(names.iter().map(|it| (it.file, it.written)));
            let losses = versions.lost_names(&asked, &mut self.strangers);
            found.extend(names.iter().map(digest).zip(losses.into_iter().map(Past::of)));
        }
        found
    }
}

#[test]
fn answers_come_back_from_their_bytes_unless_those_are_damaged() {
    let commit = r#"{"sha": "1", "subject": "Drop it", "author": "", "date": ""}"#;
    let (commit, place) = (serde_json::from_str(commit).unwrap(), "a.rs".into());
    let loss =
        Departure { commit, place, successor: None, usage: None, noted: false, wording: vec![] };
    let states = vec![(1, FxHashMap::from_iter([(2, Past::of(Some(loss)))]))];
    let kept = Some(Kept { states, ..Kept::default() });
    let mut bytes = Answers { saved: vec![], kept, spent: WORTH_SAVING }.take_news().unwrap();
    let loaded = Answers::from_bytes(bytes.clone()).load().unwrap();
    assert!(
        matches!(&loaded.states[0].1[&2], Some(Past::Lost(it)) if it.story().contains("Drop it"))
    );
    bytes[3] ^= 1;
    assert!(Answers::from_bytes(bytes).load().is_none());
}
