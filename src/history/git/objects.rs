//! An open repository: its commits, trees and files.

use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use gix::ObjectId;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{Message, Objects};
use crate::model::{Error, Result};

/// Bytes of unpacked objects to keep, for all threads together.
const PACK_CACHE: usize = 192 << 20;
const OBJECT_CACHE: usize = 4 << 20;

pub const FETCH_ALL: &str = "`git fetch --refetch --no-filter` brings the missing objects";

/// A commit's place in the history.
#[derive(Debug, Clone)]
pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    /// Where its parents stand in the list of commits; none at the edge of a shallow clone.
    pub parents: Vec<usize>,
    pub parent_trees: Vec<ObjectId>,
    /// Whether it has parents that a shallow clone left out.
    pub is_cut_off: bool,
    /// Its commit time, raised above its parents' ranks. So a sort by rank puts parents first,
    /// and a rank does not depend on later commits.
    pub rank: i64,
}

/// An open repository, which threads can share.
pub struct Git {
    pub(super) objects: Objects,
    /// The first file that was asked for and is not there.
    missed: OnceLock<ObjectId>,
}

impl Git {
    pub fn open(root: &Path) -> Result<Self> {
        let cache =
            PACK_CACHE / std::thread::available_parallelism().map_or(2, |count| count.get().max(2));
        Ok(Self {
            objects: Objects::with_caches(root, cache, Some(OBJECT_CACHE))?,
            missed: OnceLock::new(),
        })
    }

    /// The error for a tree that cannot be read.
    pub(super) fn failed(&self, cause: impl Display) -> Error {
        let partial =
            format!("cannot read the history of this partial clone: {cause}; {FETCH_ALL}");
        self.partial_packs().map_or(unreadable(&self.objects.root)(cause), |_| {
            Error::at(&self.objects.root, partial)
        })
    }

    /// The commit that is checked out; `None` before the first.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.objects.with(|repo| {
            Ok(repo.head().map_err(unreadable(&self.objects.root))?.id().map(gix::Id::detach))
        })
    }

    /// The git folder that all worktrees share.
    pub fn common_folder(&self) -> PathBuf {
        self.objects.with(|repo| repo.common_dir().to_owned())
    }

    /// The address of `origin`, or else of the only remote.
    pub fn remote(&self) -> Option<String> {
        self.objects.with(|repo| {
            let name = repo.remote_default_name(gix::remote::Direction::Fetch)?;
            Some(repo.config_snapshot().string(format!("remote.{name}.url").as_str())?.to_string())
        })
    }

    /// The commits whose parents a shallow clone left out.
    pub fn shallow_edge(&self) -> Result<Vec<ObjectId>> {
        let edge = self
            .objects
            .with(|repo| repo.shallow_commits().map_err(unreadable(&self.objects.root)))?;
        Ok(edge.map_or_else(Vec::new, |commits| commits.iter().copied().collect()))
    }

    /// Every commit that `head` descends from, parents first and `head` last.
    pub fn commits(&self, head: ObjectId) -> Result<Vec<Commit>> {
        let edge = self.shallow_edge()?;
        let mut read: FxHashMap<ObjectId, (Commit, Vec<ObjectId>)> = FxHashMap::default();
        // A commit is visited twice: to read it, and to rank it once its parents are ranked.
        let mut pending = vec![(head, false)];
        while let Some((id, is_read)) = pending.pop() {
            if is_read {
                let least =
                    read[&id].1.iter().map(|parent| read[parent].0.rank.saturating_add(1)).max();
                read.entry(id).and_modify(|(commit, _)| {
                    commit.rank = commit.rank.max(least.unwrap_or(i64::MIN))
                });
            } else if let Entry::Vacant(entry) = read.entry(id) {
                let (_, parents) = entry.insert(self.commit(id, edge.contains(&id))?);
                pending.push((id, true));
                pending.extend(parents.iter().map(|&parent| (parent, false)));
            }
        }
        let mut read: Vec<_> = read.into_values().collect();
        read.sort_unstable_by_key(|(commit, _)| (commit.rank, commit.id));
        let place = |(place, (commit, _)): (usize, &(Commit, _))| (commit.id, (place, commit.tree));
        let places: FxHashMap<_, _> = read.iter().enumerate().map(place).collect();
        let link = |(place, (commit, parents)): (usize, (Commit, Vec<ObjectId>))| {
            // Only a forged history has a parent that does not come first.
            let parents = parents.iter().map(|parent| places[parent]);
            let (parents, parent_trees) = parents.filter(|parent| parent.0 < place).unzip();
            Commit { parents, parent_trees, ..commit }
        };
        Ok(read.into_iter().enumerate().map(link).collect())
    }

    fn commit(&self, id: ObjectId, is_edge: bool) -> Result<(Commit, Vec<ObjectId>)> {
        self.objects.with(|repo| {
            let object = repo.find_commit(id).map_err(unreadable(&self.objects.root))?;
            let is_cut_off = is_edge && object.parent_ids().next().is_some();
            let parents =
                object.parent_ids().filter(|_| !is_cut_off).map(gix::Id::detach).collect();
            let tree = object.tree_id().map_err(unreadable(&self.objects.root))?.detach();
            let rank = object.time().map_or(0, |time| time.seconds);
            let commit =
                Commit { id, tree, parents: vec![], parent_trees: vec![], is_cut_off, rank };
            Ok((commit, parents))
        })
    }

    pub fn message(&self, id: ObjectId) -> Result<Message> {
        self.objects.with(|repo| {
            Ok(Message::of(&repo.find_commit(id).map_err(unreadable(&self.objects.root))?))
        })
    }

    /// The text of the message of the commit `sha`, unless the commit is gone.
    pub fn message_of(&self, sha: &str) -> Option<String> {
        Some(self.message(sha.parse().ok()?).ok()?.text)
    }

    pub fn tree_of(&self, sha: &str) -> Option<ObjectId> {
        Some(self.commit(sha.parse().ok()?, false).ok()?.0.tree)
    }

    pub fn has(&self, id: ObjectId) -> bool {
        self.objects.with(|repo| repo.has_object(id).unwrap_or(false))
    }

    pub fn knows(&self, sha: &str) -> bool {
        sha.parse().is_ok_and(|id| self.has(id))
    }

    /// For a partial clone, a hash of the names of its packs.
    pub fn partial_packs(&self) -> Option<String> {
        let folder = self.common_folder().join("objects/pack");
        let mut packs: Vec<_> =
            folder.read_dir().ok()?.flatten().map(|pack| pack.file_name()).collect();
        packs.sort();
        let is_partial = packs.iter().any(|name| name.as_encoded_bytes().ends_with(b".promisor"));
        is_partial.then(|| format!("{:x}", xxh3_64(format!("{packs:?}").as_bytes())))
    }

    /// If a partial clone has lacked a file so far, a stamp for [`Self::has_fetched_since`].
    pub fn gaps(&self) -> Option<String> {
        Some(format!("{} {}", self.missed.get()?, self.partial_packs()?))
    }

    /// Whether objects have come since [`Self::gaps`] gave `stamp`. Those fetched on demand come in a
    /// pack. A small fetch of everything comes loose, and has the file that was missed.
    pub fn has_fetched_since(&self, stamp: &str) -> bool {
        stamp.split_once(' ').is_none_or(|(missed, packs)| {
            self.knows(missed) || self.partial_packs().as_deref() != Some(packs)
        })
    }

    pub fn entry(&self, tree: ObjectId, path: &str) -> Option<ObjectId> {
        self.objects.with(|repo| {
            Some(repo.find_tree(tree).ok()?.lookup_entry_by_path(path).ok()??.object_id())
        })
    }

    /// The bytes of a file; `None` if there are more than `limit`, or a partial clone lacks them.
    pub fn blob(&self, id: ObjectId, limit: usize) -> Option<Vec<u8>> {
        self.objects.with(|repo| {
            let header = repo.find_header(id).ok();
            if header.is_none() {
                self.missed.get_or_init(|| id);
            }
            header.filter(|header| header.size() <= limit as u64)?;
            Some(repo.find_blob(id).ok()?.take_data())
        })
    }
}

fn unreadable<E: Display>(root: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::at(root, format!("cannot read its history: {cause}"))
}

/// The name and e-mail address that git would sign a commit in `root` with; either may be empty.
pub fn identity(root: &Path) -> Result<(String, String)> {
    let repo = gix::open(root).map_err(|cause| Error::at(root, cause))?;
    let setting = |key| {
        repo.config_snapshot().string(key).map_or_else(String::new, |value| value.to_string())
    };
    Ok((setting("user.name"), setting("user.email")))
}
