//! Outlines many versions of many files, each with the help of the version before it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{LARGEST_FILE, Language, Outline};
use super::git::{FileChange, Git, ObjectId};

/// When more files than this have been seen, those that are not being changed are forgotten.
const MOST_KEPT: usize = 20_000;

/// The outline of each version that was asked for; `None` where it was skipped.
pub type Outlines = FxHashMap<(ObjectId, Language), Option<Arc<Outline>>>;

/// The versions of one file, through its renames.
#[derive(Default)]
struct Chain {
    latest: Option<(ObjectId, Arc<Outline>)>,
    wanted: Vec<ObjectId>,
}

/// Remembers the latest outline of each file.
#[derive(Default)]
pub struct Outliner {
    chain_of: FxHashMap<String, usize>,
    chains: Vec<(Language, Chain)>,
    asked: FxHashSet<(ObjectId, Language)>,
}

impl Outliner {
    /// Asks for every version of the source files among `files`, which one commit changed.
    pub fn want(&mut self, files: &[FileChange]) {
        let name = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let gone: FxHashMap<_, _> = files
            .iter()
            .filter(|file| file.new.is_none())
            .map(|file| (name(&file.path), &file.path))
            .collect();
        for file in files {
            let Some(language) = Language::of(&file.path) else { continue };
            let known = |path: &String| self.chain_of.get(path).copied();
            let chain = known(&file.path)
                .or_else(|| known(gone.get(&name(&file.path))?))
                .unwrap_or_else(|| {
                    self.chains.push((language, Chain::default()));
                    self.chains.len() - 1
                });
            self.chain_of.insert(file.path.clone(), chain);
            let blobs = file.old.iter().chain([&file.new]).flatten();
            self.chains[chain]
                .1
                .wanted
                .extend(blobs.filter(|&&blob| self.asked.insert((blob, language))));
        }
    }

    /// Outlines all that was asked for since the last call.
    pub fn run(&mut self, git: &Git) -> Outlines {
        let is_crowded =
            self.chains.iter().filter(|(_, chain)| chain.latest.is_some()).count() > MOST_KEPT;
        let (mut busy, idle): (Vec<_>, Vec<_>) =
            self.chains.iter_mut().partition(|(_, chain)| !chain.wanted.is_empty());
        if is_crowded {
            idle.into_iter().for_each(|(_, chain)| chain.latest = None);
        }
        // Longest first, so that no thread is left alone with a long chain at the end.
        busy.sort_by_key(|(_, chain)| std::cmp::Reverse(chain.wanted.len()));
        self.asked.clear();
        busy.into_iter()
            .par_bridge()
            .flat_map_iter(|(language, chain)| chain.run(git, *language))
            .collect()
    }
}

impl Chain {
    fn run(&mut self, git: &Git, language: Language) -> Outlines {
        let outline_of = |blob| {
            let outline = match &self.latest {
                Some((latest, outline)) if *latest == blob => Some(outline.clone()),
                latest => git.blob(blob, LARGEST_FILE).and_then(|text| {
                    Outline::of(language, &text, latest.as_ref().map(|(_, outline)| &**outline))
                        .map(Arc::new)
                }),
            };
            if let Some(outline) = &outline {
                self.latest = Some((blob, outline.clone()));
            }
            ((blob, language), outline)
        };
        std::mem::take(&mut self.wanted).into_iter().map(outline_of).collect()
    }
}
