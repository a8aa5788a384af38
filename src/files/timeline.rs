//! A project's versions, newest first: what is staged, the commit that is checked out, and its first
//! parents. Nothing is read before it is asked for.

use std::convert::Infallible;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub use gix::ObjectId;
use gix::index::entry::{Mode, Stat};
use gix::objs::TreeRefIter;
use rustc_hash::FxHashMap;

use super::inputs::Access;
use super::system::digest;
use super::tree_diff::{FileChange, LONGEST_PATH, changed_files};
use super::{LARGEST_FILE, Message, Objects, Workspace, lock};
use crate::model::CommitNote;

/// How many versions ago. 0 is what is staged, and 1 the commit that is checked out.
pub type Age = usize;

/// A file or a submodule in some version.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blob {
    pub path: String,
    pub id: ObjectId,
    pub is_submodule: bool,
}

/// Where a project's history ends.
#[derive(Debug)]
pub struct Head {
    objects: Arc<Objects>,
    commit: ObjectId,
    state: u64,
}

#[derive(Clone, Copy)]
struct Commit {
    id: ObjectId,
    tree: ObjectId,
    parent: Option<ObjectId>,
}

pub struct Timeline<'a> {
    workspace: &'a Workspace,
    head: &'a Head,
    commits: Mutex<Vec<Commit>>,
    trees: Mutex<FxHashMap<ObjectId, Arc<[u8]>>>,
    committed: OnceLock<Vec<Blob>>,
    staged: OnceLock<Vec<Blob>>,
    has_gap: AtomicBool,
}

impl Workspace {
    /// The project's history, unless it has none or is a shallow clone.
    pub fn timeline(&self) -> Option<Timeline<'_>> {
        let head = self.head.get_or_init(|| self.find_head()).as_ref()?;
        let (commits, trees, committed, staged, has_gap) = Default::default();
        Some(Timeline { workspace: self, head, commits, trees, committed, staged, has_gap })
    }

    fn find_head(&self) -> Option<Head> {
        if let Some(revision) = self.revision() {
            let (objects, commit) = (revision.objects.clone(), revision.commit);
            return (!objects.is_shallow()).then(|| Head {
                objects,
                commit,
                state: digest(&commit),
            });
        }
        let checkout = self.checkout()?;
        let (index, common) = (checkout.git_folder.join("index"), &checkout.common_folder);
        if !self.probe(&index).exists() || self.probe(&common.join("shallow")).exists() {
            return None;
        }
        // gix opens these files itself; reading them here too puts them on record.
        let head = self.read(&checkout.git_folder.join("HEAD"), LARGEST_FILE).ok()?;
        if let Some(branch) = String::from_utf8_lossy(&head.bytes).strip_prefix("ref:") {
            let read = |file: &str| self.read(&common.join(file), LARGEST_FILE);
            let _ = read(branch.trim()).or_else(|_| read("packed-refs"));
        }
        let (stamp, contents) = (self.stamp(&index), self.tracked().contents()?);
        let is_sha256 = self.tracked().index.as_ref()?.object_hash() == gix::hash::Kind::Sha256;
        self.record(Access::Staged { is_sha256 }, &index, stamp, || contents);
        let objects = Arc::new(Objects::open(&self.root).ok()?);
        let commit = objects.with(|repo| Some(repo.head().ok()?.id()?.detach()))?;
        Some(Head { objects, commit, state: digest(&(commit, contents)) })
    }
}

impl Timeline<'_> {
    /// A digest of all versions.
    pub fn state(&self) -> u64 {
        self.head.state
    }

    /// Whether every object that was asked for was there, which in a partial clone it is not.
    pub fn is_whole(&self) -> bool {
        !self.has_gap.load(Ordering::Relaxed)
    }

    fn object<T>(&self, read: impl FnOnce(&gix::Repository) -> Option<T>) -> Option<T> {
        let found = self.is_whole().then(|| self.head.objects.with(read)).flatten();
        self.has_gap.fetch_or(found.is_none(), Ordering::Relaxed);
        found
    }

    fn commit(&self, age: Age) -> Option<Commit> {
        let mut commits = lock(&self.commits);
        while commits.len() < age.max(1) {
            let id = commits.last().map_or(Some(self.head.commit), |last| last.parent)?;
            commits.push(self.object(|repo| {
                let commit = repo.find_commit(id).ok()?;
                let parent = commit.parent_ids().next().map(gix::Id::detach);
                Some(Commit { id, tree: commit.tree_id().ok()?.detach(), parent })
            })?);
        }
        Some(commits[age.max(1) - 1])
    }

    /// The commit of that age; `None` for what is only staged.
    pub fn note(&self, age: Age) -> Option<CommitNote> {
        let id = self.commit(age).filter(|_| age > 0)?.id;
        let Message { author, time, text } =
            self.object(|repo| Some(Message::of(&repo.find_commit(id).ok()?)))?;
        Some(CommitNote {
            sha: id.to_string(),
            reason: None,
            subject: text.lines().next().unwrap_or_default().trim().into(),
            author,
            date: jiff::Timestamp::from_second(time).unwrap_or_default().to_string(),
        })
    }

    fn tree(&self, id: ObjectId) -> Arc<[u8]> {
        if let Some(known) = lock(&self.trees).get(&id) {
            return known.clone();
        }
        let data = self.object(|repo| Some(Arc::from(&repo.find_tree(id).ok()?.data[..])));
        lock(&self.trees).entry(id).or_insert(data.unwrap_or_default()).clone()
    }

    /// What is at `path`, and whether that is a folder. A staged folder has the id of its first file.
    pub fn find(&self, age: Age, path: &str) -> Option<(ObjectId, bool)> {
        if age == 0 {
            let files = self.present();
            let from = |path: &str| files.get(files.partition_point(|file| *file.path < *path));
            let (file, folder) = (from(path).filter(|file| file.path == path), format!("{path}/"));
            let inside = || from(&folder).filter(|file| file.path.starts_with(&folder));
            return file.map(|file| (file.id, false)).or_else(|| Some((inside()?.id, true)));
        }
        path.split('/').try_fold((self.commit(age)?.tree, true), |(id, is_folder), name| {
            let tree = is_folder.then(|| self.tree(id))?;
            let mut entries = TreeRefIter::from_bytes(&tree, id.kind()).map_while(Result::ok);
            let entry = entries.find(|entry| entry.filename == name)?;
            Some((entry.oid.to_owned(), entry.mode.is_tree()))
        })
    }

    /// The text of a file, unless it is larger than `limit`.
    pub fn text(&self, id: ObjectId, limit: u64) -> Option<Vec<u8>> {
        // The id of a submodule's commit is never here.
        let size = self.object(|repo| Some(repo.find_header(id).ok()?.size()))?;
        (size <= limit).then(|| self.object(|repo| Some(repo.find_blob(id).ok()?.take_data())))?
    }

    /// The same for a [present](Self::present) file. Unless it was edited, the disk has it far sooner.
    pub fn present_text(&self, file: &Blob, limit: u64) -> Option<Vec<u8>> {
        let from_disk = || {
            let index = self.workspace.tracked().index.as_ref()?;
            let staged = index.entry_by_path(file.path.as_str().into())?.stat;
            let path = self.workspace.root().join(Path::new(&file.path));
            let metadata = gix::index::fs::Metadata::from_path_no_follow(&path).ok()?;
            let is_same = metadata.is_file()
                && metadata.len() == u64::from(staged.size)
                && Stat::from_fs(&metadata).ok()?.mtime == staged.mtime;
            if !is_same || metadata.len() > limit {
                return is_same.then_some(None);
            }
            let mut bytes = vec![0; staged.size as usize];
            std::fs::File::open(path).ok()?.read_exact(&mut bytes).ok()?;
            Some(Some(bytes))
        };
        from_disk().unwrap_or_else(|| self.text(file.id, limit))
    }

    /// The files of the newest version, by path.
    pub fn present(&self) -> &[Blob] {
        let Some(index) = &self.workspace.tracked().index else { return self.committed() };
        self.staged.get_or_init(|| {
            let mut files = Vec::with_capacity(index.entries().len());
            for entry in index.entries() {
                let (path, id) = (entry.path(index).to_string(), entry.id);
                match entry.mode {
                    Mode::DIR => files.extend(self.diff(&path, id, None)),
                    mode => files.push(Blob { path, id, is_submodule: mode.is_submodule() }),
                }
            }
            files.sort();
            files
        })
    }

    fn committed(&self) -> &[Blob] {
        let list = |commit: Commit| self.diff("", commit.tree, None);
        self.committed.get_or_init(|| self.commit(1).map(list).unwrap_or_default())
    }

    /// The files of one version that the `other` does not have, or has with another text, by path.
    pub fn only_in(&self, age: Age, other: Age) -> Vec<Blob> {
        let lacking = |ours: &[Blob], theirs: &[Blob]| -> Vec<Blob> {
            ours.iter().filter(|file| theirs.binary_search(file).is_err()).cloned().collect()
        };
        let tree = |age| self.commit(age).map(|commit| commit.tree);
        let is_staged = || {
            let index = self.workspace.tracked().index.as_ref();
            let cached = |index: &gix::index::State| {
                index.tree().filter(|tree| tree.num_entries.is_some()).map(|tree| tree.id)
            };
            index.is_some_and(|index| cached(index) != tree(1))
        };
        let between = |other| tree(age).map(|id| self.diff("", id, tree(other)));
        match (age, other) {
            (0, _) if is_staged() => lacking(self.present(), self.committed()),
            (_, 0) if is_staged() => {
                let mut files = lacking(self.committed(), self.present());
                files.retain(|file| self.find(age, &file.path) == Some((file.id, false)));
                files.extend(between(1).into_iter().flatten());
                files.sort();
                files
            }
            _ => between(other).unwrap_or_default(),
        }
    }

    /// The files of `tree` that `other` does not have, with `top` before each path.
    fn diff(&self, top: &str, tree: ObjectId, other: Option<ObjectId>) -> Vec<Blob> {
        let read = |id| Ok::<_, Infallible>(self.tree(id));
        let enters = |folder: &FileChange| {
            self.has_gap.fetch_or(folder.path.len() > LONGEST_PATH, Ordering::Relaxed);
            folder.new.is_some() && folder.path.len() <= LONGEST_PATH
        };
        let Ok(found) = changed_files(other.as_slice(), tree, read, enters);
        self.has_gap.fetch_or(found.is_none(), Ordering::Relaxed);
        let blob = |FileChange { mut path, new, is_submodule, .. }| {
            path.insert_str(0, top);
            Some(Blob { path, id: new?, is_submodule })
        };
        found.into_iter().flatten().filter_map(blob).collect()
    }
}
