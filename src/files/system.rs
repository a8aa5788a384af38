//! The questions that whyrule asks about files, wherever those are kept.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// How much of an oversized file is read, so that `why` can still find its opening.
pub const OPENING_BYTES: u64 = 64 * 1024;

/// Files by their absolute paths. No answer may block or grow without bound.
pub trait FileSystem: std::fmt::Debug + Send + Sync {
    /// What is at `path`, with links followed.
    fn probe(&self, path: &Path) -> Probe;
    /// The entries of a folder, by name.
    fn list(&self, path: &Path) -> io::Result<Vec<Entry>>;
    /// A file's content; only its [`OPENING_BYTES`] if it is larger than `limit`.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Bytes>;
    /// A number that changes whenever listing or reading `path` would, if one can be had cheaply.
    fn stamp(&self, path: &Path) -> Option<u64>;
    /// When the file was last modified, where files have such a time.
    fn modified(&self, _: &Path) -> Option<std::time::SystemTime> {
        None
    }
}

/// What a path leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ProbeKind {
    Absent,
    /// A link to nothing, or a loop of links.
    BrokenLink,
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
}

/// What is at a path, and where that really is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Probe {
    pub kind: ProbeKind,
    /// The path with links resolved; the path as given if it leads nowhere.
    pub real: PathBuf,
    /// Whether a broken link fails for another reason than a missing target, as a loop does.
    pub is_obstructed: bool,
    /// What a broken link names.
    pub missing: Option<PathBuf>,
    /// The same for all names of a file that may have hard links.
    pub inode: Option<(u64, u64)>,
}

impl Probe {
    /// A `kind` of thing whose real path is `real`.
    pub fn new(kind: ProbeKind, real: &Path) -> Self {
        Self { kind, real: real.to_owned(), is_obstructed: false, missing: None, inode: None }
    }

    /// Whether the path leads to something.
    pub fn exists(&self) -> bool {
        !matches!(self.kind, ProbeKind::Absent | ProbeKind::BrokenLink)
    }

    pub fn is_file(&self) -> bool {
        self.kind == ProbeKind::File
    }

    pub fn is_folder(&self) -> bool {
        self.kind == ProbeKind::Folder
    }
}

/// What a folder's entry is, without following links.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EntryKind {
    File,
    Folder,
    Link,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub name: OsString,
    pub kind: EntryKind,
}

/// The start of a file.
#[derive(Hash)]
pub struct Bytes {
    pub bytes: Vec<u8>,
    pub size: u64,
}

/// The real path of a file that need not exist.
pub fn real_path(file: &Path, probe: impl Fn(&Path) -> Probe) -> PathBuf {
    let mut probes = file.ancestors().map(|known| (known, probe(known)));
    let found = probes.find(|(_, probe)| probe.exists());
    found
        .and_then(|(known, probe)| {
            Some(probe.real.iter().chain(file.strip_prefix(known).ok()?).collect())
        })
        .unwrap_or(file.into())
}

pub fn digest(value: &impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&xxhash_rust::xxh3::Xxh3DefaultBuilder, value)
}

/// A digest of `path` that is the same in every version, and so can name a file.
pub fn path_digest(path: &Path) -> u64 {
    xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes())
}
