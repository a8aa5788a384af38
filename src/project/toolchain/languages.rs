//! The languages of `languages.txt`, and which of them a project is written in.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::files::{Entry, EntryKind, Folder, Workspace, aside};
use crate::parse::manifests::fits;
use crate::parse::sections::{phrases, sections};
use crate::project::references::tree::upwards;

/// A language counts if one source file in so many is in it, and so does a package of a language.
const FILES_FOR_EACH: usize = 5;
/// The same for a language with a manifest at the root, and for one that stands beside such a language.
const FILES_AT_ROOT: usize = 10;
const FILES_BESIDE_ROOT: usize = 3;

#[derive(Debug, Default)]
pub struct Language {
    pub name: &'static str,
    extensions: Vec<&'static str>,
    manifests: Vec<&'static str>,
    /// Each job, with the signs that its command needs, and that command.
    pub commands: Vec<(&'static str, &'static str, &'static str)>,
}

pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let mut all = Vec::<Language>::new();
    for (name, line) in sections(include_str!("languages.txt")) {
        if let Some(extensions) = line.strip_prefix("source: ") {
            all.push(Language {
                name,
                extensions: phrases(extensions).collect(),
                ..Default::default()
            });
        } else if let Some(language) = all.last_mut() {
            language
                .manifests
                .extend(line.strip_prefix("manifest: ").into_iter().flat_map(phrases));
            language.commands.extend(line.rsplit_once(" => ").map(|(head, command)| {
                let (job, signs) = head.split_once(" if ").unwrap_or((head, ""));
                (job, signs, command)
            }));
        }
    }
    all
});

impl Language {
    pub fn is_manifest(&self, name: &str) -> bool {
        self.manifests.iter().any(|pattern| fits(pattern, name))
    }

    fn has_manifest(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| self.is_manifest(&entry.name.to_string_lossy()))
    }
}

/// A language of a project.
#[derive(Debug)]
pub struct Part {
    pub language: &'static Language,
    /// The folders in which its tools run.
    pub homes: Vec<String>,
}

/// The project's languages, that of most files first. Without any source file, those of its manifests.
pub fn parts(workspace: &Workspace) -> Vec<Part> {
    let folders = workspace.inventory().folders().iter();
    let folders: Vec<_> = folders.filter(|at| is_own(&at.relative)).collect();
    let numbered = LANGUAGES.iter().enumerate();
    let by_extension: FxHashMap<_, _> =
        numbered.flat_map(|(at, it)| it.extensions.iter().map(move |end| (*end, at))).collect();
    let mut sources = vec![Vec::new(); LANGUAGES.len()];
    for folder in &folders {
        let extensions =
            folder.entries.iter().filter_map(|it| Path::new(&it.name).extension()?.to_str());
        for &language in extensions.filter_map(|extension| by_extension.get(extension)) {
            sources[language].push(&*folder.relative);
        }
    }
    let total: usize = sources.iter().map(Vec::len).sum();
    let mut found: Vec<_> = LANGUAGES.iter().zip(sources).collect();
    let is_at_root =
        |it: &Language| folders.first().is_some_and(|root| it.has_manifest(&root.entries));
    let has_root =
        found.iter().any(|(it, own)| is_at_root(it) && own.len() * FILES_AT_ROOT >= total);
    let below = if has_root { FILES_BESIDE_ROOT } else { FILES_FOR_EACH };
    found.retain(|(it, own)| {
        own.len() * if is_at_root(it) { FILES_AT_ROOT } else { below } >= total
    });
    found.sort_by_key(|(_, own)| Reverse(own.len()));
    let parts = found
        .iter()
        .map(|(language, own)| Part { language, homes: homes(language, own, &folders) });
    parts.filter(|part| total > 0 || !part.homes.is_empty()).collect()
}

fn is_own(folder: &str) -> bool {
    !folder.starts_with('.') && aside(Path::new(folder)).is_none()
}

/// The folders with a manifest that hold a good share of the language's `sources`, outermost first.
fn homes(language: &Language, sources: &[&str], folders: &[&Folder]) -> Vec<String> {
    let mut held: FxHashMap<&str, usize> = FxHashMap::default();
    for folder in sources.iter().flat_map(|folder| upwards(folder)) {
        *held.entry(folder).or_default() += 1;
    }
    let homes = folders.iter().filter(|Folder { relative, entries, .. }| {
        let is_large =
            held.get(&**relative).is_some_and(|count| count * FILES_FOR_EACH >= sources.len());
        (is_large || relative.is_empty()) && language.has_manifest(entries)
    });
    homes.map(|home| home.relative.clone()).collect()
}

/// What the top of a project shows, which is cheap enough to ask of a whole fleet.
#[derive(Debug)]
pub struct Glance {
    pub languages: Vec<&'static str>,
    /// The root's entries, by name. Most tools keep a file there.
    pub entries: Vec<Entry>,
}

pub fn glance(workspace: &Workspace) -> Glance {
    let entries = workspace.entries(workspace.root());
    let mut languages = shown_by(&entries);
    if languages.is_empty() {
        let folders = entries.iter().filter(|entry| {
            entry.kind == EntryKind::Folder && is_own(&entry.name.to_string_lossy())
        });
        let below = folders.map(|folder| workspace.entries(&workspace.root().join(&folder.name)));
        languages.extend(below.flat_map(|entries| shown_by(&entries)));
    }
    Glance { languages, entries }
}

fn shown_by(entries: &[Entry]) -> Vec<&'static str> {
    let mut shown: Vec<_> = LANGUAGES.iter().filter(|it| it.has_manifest(entries)).collect();
    // Projects in any language keep a package.json for their tools.
    if shown.len() > 1 && !entries.iter().any(|entry| entry.name == "tsconfig.json") {
        shown.retain(|language| !language.is_manifest("package.json"));
    }
    shown.iter().map(|language| language.name).collect()
}
