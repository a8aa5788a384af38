//! The only door to a project's files. Whatever passes through it is recorded, so that a stored
//! result can be checked for freshness. Nothing here knows an agent.

pub mod cache;
mod disk;
mod environment;
pub mod git;
mod ignores;
mod inputs;
mod inventory;
mod objects;
mod overlay;
pub mod projects;
mod repository;
mod revision;
mod system;
mod timeline;
mod tracked;
pub mod tree_diff;
pub mod write;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

pub use cache::Cache;
pub use environment::{CONFIG_FOLDER, Environment};
use git::{Checkout, Config};
pub use inputs::Inputs;
use inputs::{Access, outcome};
pub use inventory::{Folder, Inventory, PACKAGE_MANIFESTS, aside, is_manifest};
pub use objects::{Message, Objects, how_to_deepen};
pub use revision::Revision;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use system::{Bytes, Entry, EntryKind, FileSystem, Probe, ProbeKind, digest, path_digest};
pub use timeline::{Age, Blob, ObjectId, Timeline};
use tracked::Tracked;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::model::{Problem, Source};
use crate::text::secrets;

/// No agent reads a larger memory file, and no larger manifest or settings file is read either.
pub const LARGEST_FILE: u64 = 4 * 1024 * 1024;
/// Resolving a path takes time that grows with the square of its depth.
const DEEPEST_FOLDER: usize = 100;

/// One project, and the files around it that bear on it.
#[derive(Debug, Default)]
pub struct Workspace {
    root: PathBuf,
    /// The folder that paths are named from.
    start: PathBuf,
    environment: Environment,
    /// `None` for a result that is never stored.
    inputs: Option<Mutex<Inputs>>,
    pub cache: Option<Arc<Cache>>,
    /// The files that were read as something other than memory files.
    other_reads: Mutex<FxHashSet<PathBuf>>,
    problems: Mutex<BTreeSet<Problem>>,
    probes: Mutex<FxHashMap<PathBuf, Probe>>,
    sources: Mutex<FxHashMap<PathBuf, Result<Arc<Source>, String>>>,
    ignores: ignores::Ignores,
    inventory: OnceLock<Inventory>,
    git: OnceLock<(Option<Checkout>, Config)>,
    tracked: OnceLock<Tracked>,
    head: OnceLock<Option<timeline::Head>>,
    submodules: OnceLock<repository::Submodules>,
}

impl Workspace {
    /// A workspace for the project at the real path `root`. Nothing is read yet.
    pub fn new(root: &Path, environment: &Environment) -> Self {
        let workspace = Self {
            root: root.to_owned(),
            start: root.to_owned(),
            environment: environment.clone(),
            inputs: Some(Mutex::default()),
            ..Self::default()
        };
        workspace.variable(environment::HOME);
        workspace
    }

    /// The same, naming paths as seen from `start`, a folder in the project.
    pub fn seen_from(self, start: &Path) -> Self {
        Self { start: start.to_owned(), ..self }
    }

    /// The same, but for a result that is never stored, and needs no record.
    pub fn unrecorded(self) -> Self {
        Self { inputs: None, ..self }
    }

    /// Moves to `environment`, and returns whether all but the texts of `edited` was kept. It is kept
    /// if only those files have changed, and nothing has used them but as memory files.
    pub fn renew(&mut self, environment: Environment, edited: Option<&[PathBuf]>) -> bool {
        let is_kept = edited.is_some_and(|paths| {
            let reals: FxHashSet<_> = paths.iter().map(|path| self.real_path(path)).collect();
            let mut sources = lock(&self.sources);
            let were_read = reals.iter().any(|real| sources.contains_key(real));
            sources.retain(|path, _| !reals.contains(path));
            reals.iter().all(|real| self.probe(real).is_file())
                && (!were_read || lock(&self.problems).is_empty())
                && !lock(&self.other_reads)
                    .iter()
                    .any(|path| reals.contains(&self.probe(path).real))
        });
        if !is_kept {
            let renewed = Self::new(&self.root, &environment).seen_from(&self.start);
            *self = if self.inputs.is_some() { renewed } else { renewed.unrecorded() };
        }
        self.environment = environment;
        is_kept
    }

    /// The result of `compute`, which depends on nothing that `key` does not cover.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: u128,
        compute: impl FnOnce() -> T,
    ) -> T {
        let Some(cache) = &self.cache else { return compute() };
        let Ok(value) = cache.get(key, || Ok::<_, std::convert::Infallible>(compute()));
        value
    }

    fn record(&self, access: Access, path: &Path, stamp: Option<u64>, answer: impl Fn() -> u64) {
        if let Some(inputs) = &self.inputs {
            let answer = answer();
            lock(inputs).add(access, path, stamp, answer);
        }
    }

    /// The stamp of `path`, if anything has a use for it.
    fn stamp(&self, path: &Path) -> Option<u64> {
        (self.inputs.is_some() || self.cache.is_some())
            .then(|| self.environment.files.stamp(path))?
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn start(&self) -> &Path {
        &self.start
    }

    /// The project's real path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> Option<&Path> {
        self.environment.home()
    }

    /// An environment variable that is set and not empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let value = self.environment.variable(name);
        self.record(Access::Variable, name.as_ref(), None, || digest(&value));
        value
    }

    /// whyrule's folder among the user's configuration.
    pub fn config_folder(&self) -> Option<PathBuf> {
        self.variable(CONFIG_FOLDER.0);
        Some(self.environment.config_folder()?.join("whyrule"))
    }

    /// What is at the absolute `path`, with links followed.
    pub fn probe(&self, path: &Path) -> Probe {
        if let Some(kind) = self.inventory.get().and_then(|listed| listed.kind_of(&self.root, path))
        {
            return Probe::new(kind, path);
        }
        if let Some(known) = lock(&self.probes).get(path) {
            return known.clone();
        }
        let probe = self.environment.files.probe(path);
        self.record(Access::Probe, path, None, || digest(&probe));
        lock(&self.probes).insert(path.to_owned(), probe.clone());
        probe
    }

    /// When the file was last modified. This is not recorded, so no stored result may rest on it.
    pub fn modified(&self, path: &Path) -> Option<std::time::SystemTime> {
        self.environment.files.modified(path)
    }

    /// The real path of a file that need not exist.
    pub fn real_path(&self, file: &Path) -> PathBuf {
        system::real_path(file, |path| self.probe(path))
    }

    /// `path` as an absolute path, with `~/` as the home folder and anything else relative to `base`.
    pub fn resolve(&self, path: &str, base: &Path) -> PathBuf {
        path_clean::clean(match (path.strip_prefix("~/"), self.home()) {
            (Some(personal), Some(home)) => home.join(personal.trim_start_matches('/')),
            _ => base.join(path),
        })
    }

    /// The entries of the folder at `path`, by name. None if it is absent or unreadable.
    pub fn entries(&self, path: &Path) -> Vec<Entry> {
        let stamp = self.stamp(path);
        let key = stamp.map(|stamp| xxh3_128_with_seed(path.as_os_str().as_encoded_bytes(), stamp));
        let listed = match self.cache.as_ref().zip(key) {
            Some((cache, key)) => cache.get(key, || self.environment.files.list(path)),
            None => self.environment.files.list(path),
        };
        self.record(Access::List, path, stamp, || outcome(&listed));
        listed.unwrap_or_else(|error| {
            if !is_absent(&error) {
                self.report(path, format!("cannot list the folder: {error}"));
            }
            Vec::new()
        })
    }

    /// The memory file at the real `path`, or why it cannot be read.
    /// Of a file over [`LARGEST_FILE`], only the start is read.
    pub fn source(&self, path: &Path) -> Result<Arc<Source>, String> {
        if let Some(known) = lock(&self.sources).get(path) {
            return known.clone();
        }
        let read = self.read(path, LARGEST_FILE).map_err(|error| error.to_string());
        let find_secrets = |text: &str| {
            let key = xxh3_128_with_seed(text.as_bytes(), 0);
            let is_clean = self.cached(key, || secrets::find(text).is_empty());
            if is_clean { Vec::new() } else { secrets::find(text) }
        };
        let source = read.map(|file| Arc::new(Source::new(&file.bytes, file.size, find_secrets)));
        lock(&self.sources).insert(path.to_owned(), source.clone());
        source
    }

    /// The path of each memory file that has been read so far.
    pub fn sources_read(&self) -> Vec<PathBuf> {
        let sources = lock(&self.sources);
        sources.iter().filter(|(_, read)| read.is_ok()).map(|(path, _)| path.clone()).collect()
    }

    /// Makes the memory file at the real `path` read as `text`. As a settings file it stays what it is.
    pub fn replace_source(&self, path: &Path, text: &str) {
        lock(&self.sources).insert(path.to_owned(), Ok(Arc::new(Source::from_text(text))));
    }

    /// The text of the manifest or settings file at `path`, without a byte-order mark and with its
    /// secrets still in it. `None` if it is absent; if it is unreadable, that is also reported.
    pub fn text(&self, path: &Path) -> Option<String> {
        self.text_up_to(path, LARGEST_FILE)
    }

    /// Like [`Self::text`], for the few files that are rightly larger.
    pub fn text_up_to(&self, path: &Path, limit: u64) -> Option<String> {
        Some(encoding_rs::UTF_8.decode(&self.bytes(path, limit)?).0.into_owned())
    }

    /// The bytes of one of git's files, for which `/dev/null` is a usual way to name none.
    fn regular_file(&self, path: &Path) -> Option<Vec<u8>> {
        self.probe(path).is_file().then(|| self.bytes(path, LARGEST_FILE))?
    }

    fn bytes(&self, path: &Path, limit: u64) -> Option<Vec<u8>> {
        lock(&self.other_reads).insert(path.into());
        match self.read(path, limit) {
            Ok(file) if file.size <= limit => return Some(file.bytes),
            Ok(_) => self.report(path, format!("not read, because it is over {} MiB", limit >> 20)),
            Err(error) if is_absent(&error) => {}
            Err(error) => self.report(path, format!("cannot read the file: {error}")),
        }
        None
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Bytes> {
        let stamp = self.stamp(path);
        let read = self.environment.files.read(path, limit);
        self.record(Access::Read { limit }, path, stamp, || outcome(&read));
        read
    }

    /// Every folder and file of the project, listed on first use.
    pub fn inventory(&self) -> &Inventory {
        self.inventory.get_or_init(|| Inventory::list(self, ""))
    }

    /// `path` for people: relative to the start folder if it is in the project, or to `~`, else as it is.
    pub fn name(&self, path: &Path) -> String {
        let inside =
            path.starts_with(&self.root).then(|| pathdiff::diff_paths(path, &self.start)).flatten();
        match (inside, self.home().map(|home| path.strip_prefix(home))) {
            (Some(inside), _) if inside.as_os_str().is_empty() => ".".into(),
            (Some(inside), _) => with_slashes(&inside),
            (_, Some(Ok(personal))) => format!("~/{}", with_slashes(personal)),
            _ => path.display().to_string(),
        }
    }

    /// Notes something that could not be read or finished.
    pub fn report(&self, path: &Path, message: String) {
        lock(&self.problems).insert(Problem { path: path.to_owned(), message });
    }

    /// Everything that could not be read or finished.
    pub fn problems(&self) -> Vec<Problem> {
        lock(&self.problems).iter().cloned().collect()
    }

    /// Whether all that was recorded would still read the same.
    pub fn is_current(&self) -> bool {
        self.inputs.iter().all(|inputs| lock(inputs).are_unchanged(&self.environment))
    }

    pub fn take_inputs(&self) -> Inputs {
        let taken = self.inputs.as_ref().map(|inputs| std::mem::take(&mut *lock(inputs)));
        let mut taken = taken.unwrap_or_default();
        taken
            .unlisted
            .extend(self.inventory.get().into_iter().flat_map(Inventory::unlisted).map(Into::into));
        taken
    }
}

/// How long to wait before asking [`Workspace::is_current`] again, given how long that took.
pub fn poll_interval(took: Duration) -> Duration {
    (took * 50).max(Duration::from_millis(250))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// `path` as text, with forward slashes on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Locks a cache. A panic elsewhere cannot leave one half-written.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
