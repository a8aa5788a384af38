//! What the instructions required at each time, from the first parents of the checked-out commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::texts::{Text, Texts};
use crate::files::Objects;
use crate::model::Source;
use crate::parse::requirement::Requirement;
use crate::text::secrets;

const MOST_COMMITS: usize = 50_000;
const LARGEST_FILE: u64 = 1 << 20;
/// An instruction may have moved from one of these, in its own folder or the root.
const FORMER_HOMES: [&str; 4] = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md"];

/// The instruction files from one commit until the next version.
#[derive(Debug)]
pub struct Version {
    pub time: i64,
    pub commit: ObjectId,
    pub texts: Vec<Arc<Text>>,
}

impl Version {
    pub fn requires(&self, requirement: &Requirement) -> bool {
        self.texts.iter().any(|text| text.requires.contains(requirement))
    }
}

/// The oldest version first.
#[derive(Debug, Default)]
pub struct Timeline {
    pub versions: Vec<Version>,
    /// The absolute paths that were followed.
    pub files: FxHashSet<PathBuf>,
}

/// The names to follow in one folder, and what they were when it was last read.
#[derive(Default)]
struct Folder {
    inner: BTreeMap<Vec<u8>, Folder>,
    tree: Option<ObjectId>,
    blobs: Vec<ObjectId>,
}

impl Folder {
    fn read(&mut self, repo: &gix::Repository, id: ObjectId) -> Option<&[ObjectId]> {
        if self.tree.replace(id) != Some(id) {
            self.blobs.clear();
            for entry in repo.find_tree(id).ok()?.iter().flatten() {
                match self.inner.get_mut(&**entry.filename()) {
                    Some(inner) if entry.mode().is_tree() => {
                        self.blobs.extend(inner.read(repo, entry.object_id())?)
                    }
                    Some(_) if entry.mode().is_blob() => self.blobs.push(entry.object_id()),
                    _ => {}
                }
            }
        }
        Some(&self.blobs)
    }
}

impl Timeline {
    /// It is empty where there is no history, and ends where a clone lacks the rest.
    pub fn of<'a>(root: &Path, files: impl Iterator<Item = &'a Path>, texts: &Texts) -> Self {
        let files = files.flat_map(|file| {
            let folders = [root, file.parent().unwrap_or(root)];
            folders
                .into_iter()
                .flat_map(|folder| FORMER_HOMES.map(|name| folder.join(name)))
                .chain([file.into()])
        });
        let files: FxHashSet<PathBuf> = files.collect();
        let Ok(objects) = Objects::open(root) else { return Self { files, versions: Vec::new() } };
        let mut top = Folder::default();
        for file in files.iter().filter_map(|file| file.strip_prefix(root).ok()) {
            file.iter().fold(&mut top, |folder, name| {
                folder.inner.entry(name.as_encoded_bytes().into()).or_default()
            });
        }
        let (mut states, mut next) =
            (Vec::<(i64, ObjectId, Vec<ObjectId>)>::new(), objects.find("HEAD"));
        objects.with(|repo| {
            for _ in 0..MOST_COMMITS {
                let commit = repo.find_commit(next?).ok()?;
                let blobs = top.read(repo, commit.tree_id().ok()?.detach())?;
                let time = commit
                    .time()
                    .ok()?
                    .seconds
                    .min(states.last().map_or(i64::MAX, |later| later.0));
                states.pop_if(|later| later.2 == blobs);
                states.push((time, commit.id, blobs.into()));
                next =
                    commit.parent_ids().next().filter(|_| !blobs.is_empty()).map(gix::Id::detach);
            }
            Some(())
        });
        let blobs: FxHashSet<_> = states.iter().flat_map(|state| state.2.iter().copied()).collect();
        let text = |id| {
            let bytes = objects.with(|repo| {
                repo.find_header(id).ok().filter(|header| header.size() <= LARGEST_FILE)?;
                Some(repo.find_blob(id).ok()?.take_data())
            })?;
            Some((id, texts.read(&Source::new(&bytes, bytes.len() as u64, secrets::find).text)))
        };
        let texts: FxHashMap<_, _> = blobs.into_par_iter().filter_map(text).collect();
        let version = |(time, commit, blobs): (_, _, Vec<_>)| Version {
            time,
            commit,
            texts: blobs.iter().filter_map(|id| texts.get(id).cloned()).collect(),
        };
        Self { versions: states.into_iter().rev().map(version).collect(), files }
    }

    pub fn at(&self, time: i64) -> Option<&Version> {
        self.versions[..self.versions.partition_point(|version| version.time <= time)].last()
    }

    pub fn is_committed(&self, requirement: &Requirement) -> bool {
        self.versions.last().is_some_and(|last| last.requires(requirement))
    }

    /// When `requirement` was first committed.
    pub fn since(&self, requirement: &Requirement) -> Option<i64> {
        Some(self.versions.iter().find(|version| version.requires(requirement))?.time)
    }
}
