//! The folders and files of a project.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ignores::{Rules, ignores};
use super::{DEEPEST_FOLDER, Entry, EntryKind, ProbeKind, Workspace};
use crate::model::Aside;

/// Listing stops at the depth where a project passes this many entries.
const MOST_ENTRIES: usize = 2_000_000;
const ENTRIES_WORTH_A_SCAN: usize = 200;
const FOLDERS_WORTH_THREADS: usize = 24;

const VENDORED: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "thirdparty",
    "site-packages",
    ".venv",
    "venv",
    ".tox",
    "__pycache__",
    "Pods",
];
const GENERATED: &[&str] =
    &["dist", "target", "generated", "__generated__", ".next", ".nuxt", ".cache"];
const FIXTURES: &[&str] = &[
    "fixtures",
    "fixture",
    "__fixtures__",
    "test-fixtures",
    "test_fixtures",
    "testdata",
    "test-data",
    "test_data",
    "__snapshots__",
    "snapshots",
    "golden",
    "templates",
    "template",
];
/// Agents' own folders are often ignored, and are listed all the same.
const ALWAYS_LISTED: &[&str] =
    &[".claude", ".cursor", ".github", ".codex", ".gemini", ".agents", ".opencode"];

/// The files that make a folder a package.
pub const PACKAGE_MANIFESTS: &[&str] =
    &["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "composer.json", "pom.xml"];

/// One listed folder.
#[derive(Debug)]
pub struct Folder {
    /// Its absolute path.
    pub path: PathBuf,
    /// Its path in the project, with forward slashes; empty for the root.
    pub relative: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// Its entries by name, ignored files and unlisted folders included.
    pub entries: Vec<Entry>,
}

impl Folder {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        let index =
            self.entries.binary_search_by(|entry| entry.name.as_os_str().cmp(OsStr::new(name)));
        index.ok().map(|index| &self.entries[index])
    }

    /// The path in the project of one of its entries.
    pub fn relative_of(&self, entry: &Entry) -> String {
        let separator = if self.relative.is_empty() { "" } else { "/" };
        [&self.relative, separator, &entry.name.to_string_lossy()].concat()
    }
}

/// A project's tree, without ignored and vendored folders, linked folders and other repositories.
/// It has what a sparse checkout leaves out.
#[derive(Debug, Default)]
pub struct Inventory {
    folders: Vec<Folder>,
    by_path: FxHashMap<String, usize>,
    /// Each name with its folder and entry, sorted by the name's hash.
    by_name: OnceLock<Vec<(u64, u32, u32)>>,
    unlisted: Vec<PathBuf>,
    is_sparse: bool,
}

struct Pending {
    folder: Folder,
    chain: Vec<Arc<Rules>>,
    in_agent_folder: bool,
    /// Whether it is listed only because git tracks something in it.
    is_ignored: bool,
}

impl Inventory {
    /// Lists the folder at `top` in the project: its root, or a submodule.
    pub(super) fn list(workspace: &Workspace, top: &str) -> Self {
        let mut inventory = Self { is_sparse: workspace.is_sparse(), ..Self::default() };
        let path = workspace.root().iter().chain(Path::new(top)).collect();
        let folder = Folder { path, relative: top.into(), parent: None, entries: vec![] };
        let mut level =
            vec![Pending { folder, chain: vec![], in_agent_folder: false, is_ignored: false }];
        let (mut entries, mut depths) = (0, 0..=DEEPEST_FOLDER);
        while !level.is_empty() {
            if entries > MOST_ENTRIES || depths.next().is_none() {
                workspace.report(
                    workspace.root(),
                    format!("it is too large or too deep; only {entries} entries were listed"),
                );
                break;
            }
            let read = |pending: &mut Pending| pending.read(workspace, inventory.is_sparse);
            if level.len() < FOLDERS_WORTH_THREADS {
                level.iter_mut().for_each(read);
            } else {
                level.par_iter_mut().for_each(read);
            }
            entries += level.iter().map(|pending| pending.folder.entries.len()).sum::<usize>();
            level =
                level.into_iter().flat_map(|pending| inventory.add(workspace, pending)).collect();
        }
        inventory
    }

    /// Takes in a listed folder, and returns the folders to list below it.
    fn add(&mut self, workspace: &Workspace, pending: Pending) -> Vec<Pending> {
        let Pending { folder, chain, in_agent_folder, is_ignored } = pending;
        if folder.parent.is_some() && folder.entry(".git").is_some() {
            self.unlisted.push(folder.path);
            return Vec::new();
        }
        let mut below = Vec::new();
        for entry in folder.entries.iter().filter(|entry| entry.kind == EntryKind::Folder) {
            let name = entry.name.to_string_lossy();
            if name == ".git" || VENDORED.contains(&&*name) {
                continue;
            }
            let path = folder.path.join(&entry.name);
            let is_kept = ALWAYS_LISTED.contains(&&*name) || (in_agent_folder && name == "rules");
            let (relative, parent) = (folder.relative_of(entry), Some(self.folders.len()));
            let is_ignored = !is_kept && (is_ignored || ignores(&chain, &relative, true));
            if is_ignored && !workspace.is_tracked(&relative) {
                self.unlisted.extend((!GENERATED.contains(&&*name)).then_some(path));
                continue;
            }
            below.push(Pending {
                folder: Folder { path, relative, parent, entries: Vec::new() },
                chain: chain.clone(),
                in_agent_folder: is_kept,
                is_ignored,
            });
        }
        self.by_path.insert(folder.relative.clone(), self.folders.len());
        self.folders.push(folder);
        below
    }

    /// The listed folders, each after its parent. The root comes first.
    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// The listed folder at this path in the project.
    pub fn folder(&self, relative: &str) -> Option<&Folder> {
        self.by_path.get(relative).map(|&index| &self.folders[index])
    }

    /// The entry at this path in the project, if its folder is listed.
    pub fn entry(&self, relative: &str) -> Option<&Entry> {
        let (folder, name) = relative.rsplit_once('/').unwrap_or(("", relative));
        self.folder(folder)?.entry(name)
    }

    /// What is at `path`, if the listings show that, even where the file system ignores case.
    pub(super) fn kind_of(&self, root: &Path, path: &Path) -> Option<ProbeKind> {
        let inside = path.to_str()?.strip_prefix(root.to_str()?)?.strip_prefix('/')?;
        if self.is_sparse {
            return None;
        } else if !inside.is_empty() && self.folder(inside).is_some() {
            return Some(ProbeKind::Folder);
        }
        let splits = inside.rmatch_indices('/').map(|(at, _)| (&inside[..at], &inside[at + 1..]));
        let (Folder { entries, .. }, rest) = splits
            .chain([("", inside)])
            .find_map(|(folder, rest)| Some((self.folder(folder)?, rest)))?;
        let name = rest.split('/').next()?;
        let is_absent = (1..=ENTRIES_WORTH_A_SCAN).contains(&entries.len())
            && name.is_ascii()
            && !matches!(name, "" | "." | "..")
            && !entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(name));
        is_absent.then_some(ProbeKind::Absent)
    }

    /// Every entry called `name`, shallowest first.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a Folder, &'a Entry)> {
        let hash = |name: &OsStr| xxhash_rust::xxh3::xxh3_64(name.as_encoded_bytes());
        let names = self.by_name.get_or_init(|| {
            let mut names = Vec::new();
            for (index, folder) in (0..).zip(&self.folders) {
                names.extend(
                    (0..).zip(&folder.entries).map(|(at, entry)| (hash(&entry.name), index, at)),
                );
            }
            names.sort_unstable();
            names
        });
        let wanted = hash(OsStr::new(name));
        names[names.partition_point(|entry| entry.0 < wanted)..]
            .iter()
            .take_while(move |entry| entry.0 == wanted)
            .map(|&(_, folder, at)| (&self.folders[folder as usize], at as usize))
            .map(|(folder, at)| (folder, &folder.entries[at]))
            .filter(move |(_, entry)| entry.name == name)
    }

    /// Other repositories inside this one, and ignored folders other than build output.
    pub fn unlisted(&self) -> &[PathBuf] {
        &self.unlisted
    }
}

impl Pending {
    fn read(&mut self, workspace: &Workspace, is_sparse: bool) {
        let folder = &mut self.folder;
        folder.entries = workspace.entries(&folder.path);
        if is_sparse {
            folder.entries.extend_from_slice(workspace.tracked().left_out(&folder.relative));
            folder.entries.sort_by(|a, b| a.name.cmp(&b.name));
            folder.entries.dedup_by(|a, b| a.name == b.name);
        }
        let has_folders = folder.entries.iter().any(|entry| entry.kind == EntryKind::Folder);
        if has_folders && (folder.parent.is_none() || folder.entry(".gitignore").is_some()) {
            self.chain.push(workspace.ignores.of(workspace, &folder.path));
        }
    }
}

/// Why what lies at this `relative` path is not the project's own, going by its folders' names.
pub fn aside(relative: &Path) -> Option<Aside> {
    // An installed skill often ships an AGENTS.md about its own subject.
    if relative.iter().any(|name| name == "skills") && relative.to_string_lossy().starts_with('.') {
        return Some(Aside::Vendored);
    }
    // Deep in a suite that tests agents lie the projects that they are tested on.
    if relative.iter().skip_while(|name| *name != "evals").nth(3).is_some() {
        return Some(Aside::Fixture);
    }
    let names = relative.iter().map(OsStr::to_string_lossy);
    let mut is_in_tests = false;
    names.take_while(|name| !ALWAYS_LISTED.contains(&&**name)).find_map(|name| {
        let bare = name.trim_matches('_');
        let is_test_data = is_in_tests && (bare == "cases" || bare.starts_with("mock"));
        is_in_tests |= matches!(bare, "test" | "tests");
        [(VENDORED, Aside::Vendored), (GENERATED, Aside::Generated), (FIXTURES, Aside::Fixture)]
            .into_iter()
            .find_map(|(names, aside)| names.contains(&&*name).then_some(aside))
            .or(is_test_data.then_some(Aside::Fixture))
    })
}

/// Whether the file at `path` defines packages, scripts or targets that an instruction may name.
pub fn is_manifest(path: &Path) -> bool {
    const STEMS: [&str; 5] = ["makefile", "gnumakefile", "justfile", "taskfile", "pnpm-workspace"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    PACKAGE_MANIFESTS.iter().any(|manifest| manifest.eq_ignore_ascii_case(&name))
        || name.split('.').find(|part| !part.is_empty()).is_some_and(|stem| STEMS.contains(&stem))
        || [".mk", ".just", ".lock", "-lock.json", "-lock.yaml"]
            .iter()
            .any(|ending| name.ends_with(ending))
        || path.parent().is_some_and(|folder| folder.ends_with(".cargo"))
}
