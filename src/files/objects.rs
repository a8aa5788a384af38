//! A repository's objects, and the commits that people name in it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gix::ObjectId;

use super::lock;
use super::projects::{is_bare, is_repository};
use crate::model::{Error, Result};
use crate::text::secrets::redact;

/// Bytes of unpacked objects that each thread keeps. Old trees lie at the end of long chains of deltas.
const PACK_CACHE: usize = 16 << 20;

/// An open repository, which threads can share.
pub struct Objects {
    /// The real path of its work tree; of a bare one, its own.
    pub root: PathBuf,
    pub is_bare: bool,
    shared: gix::ThreadSafeRepository,
    /// Handles that are not in use. Each has a cache that is worth keeping.
    idle: Mutex<Vec<gix::Repository>>,
    object_cache: Option<usize>,
}

impl Objects {
    /// The root of the repository that `path` lies in, or would if it were there.
    pub fn root_around(path: &Path) -> Result<PathBuf> {
        let absolute = std::path::absolute(path).map_err(|error| Error::at(path, error))?;
        let real = absolute.ancestors().find_map(|known| dunce::canonicalize(known).ok());
        let mut above = real.iter().flat_map(|real| real.ancestors());
        let root = above.find(|folder| is_repository(folder) || is_bare(folder));
        let outside = || Error::at(path_clean::clean(&absolute), "it is in no git repository");
        root.map(Path::to_owned).ok_or_else(outside)
    }

    pub fn open(root: &Path) -> Result<Self> {
        Self::with_caches(root, PACK_CACHE, None)
    }

    /// The same with so many bytes of deltas' bases, and of whole objects, kept for each thread.
    pub fn with_caches(
        root: &Path,
        pack_cache: usize,
        object_cache: Option<usize>,
    ) -> Result<Self> {
        let failure = |cause: String| Error::at(root, format!("cannot read its commits: {cause}"));
        let options = gix::open::Options::isolated()
            .config_overrides([format!("core.deltaBaseCacheLimit={pack_cache}")]);
        let repo = gix::open_opts(root, options).map_err(|error| failure(error.to_string()))?;
        let format = repo.config_snapshot().string("extensions.refStorage").map(|f| f.to_string());
        if let Some(format) = format.filter(|format| format != "files") {
            return Err(failure(format!("it keeps its references in the {format} format")));
        }
        let (shared, idle) = (repo.into_sync(), Mutex::default());
        Ok(Self { root: root.into(), is_bare: !is_repository(root), shared, idle, object_cache })
    }

    pub fn with<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let handle = lock(&self.idle).pop().unwrap_or_else(|| {
            let mut handle = self.shared.to_thread_local();
            handle.object_cache_size(self.object_cache);
            handle
        });
        let result = read(&handle);
        lock(&self.idle).push(handle);
        result
    }

    /// The commit that `revision` names, in any of git's spellings.
    pub fn find(&self, revision: &str) -> Option<ObjectId> {
        self.with(|repo| {
            let object = repo.rev_parse_single(revision).ok()?.object().ok()?;
            Some(object.peel_to_commit().ok()?.id().detach())
        })
    }

    /// The same, or an error that says how to get it.
    pub fn commit(&self, revision: &str) -> Result<ObjectId> {
        self.find(revision).ok_or_else(|| {
            let advice = if self.find(&format!("origin/{revision}")).is_some() {
                format!("; did you mean `origin/{revision}`?")
            } else if self.is_shallow() {
                format!(". {}", how_to_deepen(revision))
            } else {
                String::new()
            };
            Error::at(&self.root, format!("`{revision}` names no commit here{advice}"))
        })
    }

    pub fn is_shallow(&self) -> bool {
        self.with(|repo| repo.is_shallow().unwrap_or(false))
    }
}

impl std::fmt::Debug for Objects {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.root.fmt(formatter)
    }
}

/// What a commit says, and who wrote it.
#[derive(Debug, Clone)]
pub struct Message {
    pub author: String,
    /// When it was written, in seconds since 1970.
    pub time: i64,
    /// Redacted.
    pub text: String,
}

impl Message {
    pub fn of(commit: &gix::Commit) -> Self {
        let author = commit.author().ok();
        Self {
            author: author.map_or_default(|author| author.name.to_string()),
            time: author.map_or(0, |author| author.seconds()),
            text: redact(&commit.message_raw_sloppy().to_string()).into_owned(),
        }
    }
}

/// What brings `revision` and its history into a shallow clone, which usually has a single branch.
pub fn how_to_deepen(revision: &str) -> String {
    let name = revision.split(['~', '^', '@']).next().unwrap_or_default();
    let is_branch = name != "HEAD" && !name.chars().all(|c| c.is_ascii_hexdigit());
    let fetch = match name.strip_prefix("origin/") {
        Some(branch) => format!(" origin {branch}:refs/remotes/origin/{branch}"),
        None if is_branch => format!(" origin {name}:{name}"),
        None => String::new(),
    };
    format!(
        "This clone is shallow: run `git fetch --unshallow{fetch}`, or give actions/checkout `fetch-depth: 0`"
    )
}
