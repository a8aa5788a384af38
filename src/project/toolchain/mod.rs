//! What a project is written in, which tools it has, and its commands for the everyday jobs.

mod commands;
mod languages;

use std::cell::OnceCell;
use std::path::Path;

pub use commands::{Command, TASKS, Task};
pub use languages::glance;
use languages::{LANGUAGES, Part};
use rustc_hash::FxHashSet;

use super::references::tree::{Tree, join, split, upwards};
use crate::files::{Workspace, aside};
use crate::parse::manifests::fits;
use crate::parse::sections::{phrases, sections};
use crate::privacy;

/// So many of the latest commits show how the project writes their messages.
const COMMITS_READ: usize = 30;

pub struct Toolchain<'a> {
    tree: Tree<'a>,
    parts: Vec<Part>,
    words: OnceCell<FxHashSet<String>>,
}

impl<'a> Toolchain<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self {
            tree: Tree { workspace },
            parts: languages::parts(workspace),
            words: OnceCell::new(),
        }
    }

    /// The main one first.
    pub fn languages(&self) -> Vec<&'static str> {
        self.parts.iter().map(|part| part.language.name).collect()
    }

    /// Whether the project shows `sign`: a language, or a section of `signs.txt`.
    pub fn has(&self, sign: &str) -> bool {
        match sign {
            "conventional-commits" => self.has("commitlint") || self.has_conventional_commits(),
            // A project without code is about to get both.
            "tests" if self.parts.is_empty() => true,
            _ if LANGUAGES.iter().any(|it| it.name == sign) => self.languages().contains(&sign),
            _ => self.homes().any(|home| self.shows(sign, home)),
        }
    }

    /// Whether its languages, its commands, its manifests or the files beside them have each word of `name`.
    pub fn knows(&self, name: &str) -> bool {
        let known = self.words.get_or_init(|| {
            let mut texts: Vec<_> = self.languages().into_iter().map(String::from).collect();
            texts.extend(self.commands().into_iter().map(|command| command.text));
            for home in self.homes() {
                for name in self.tree.names_in(home) {
                    let is_manifest = self.parts.iter().any(|it| it.language.is_manifest(name));
                    texts.extend(is_manifest.then(|| self.text(home, name)).flatten());
                    texts.push(name.into());
                }
            }
            texts.iter().flat_map(|text| words(text)).collect()
        });
        words(name).all(|word| known.contains(&word))
    }

    fn homes(&self) -> impl Iterator<Item = &str> {
        let homes = self.parts.iter().flat_map(|part| &part.homes).map(String::as_str);
        homes.filter(|home| !home.is_empty()).chain([""])
    }

    fn shows(&self, sign: &str, folder: &str) -> bool {
        if let Some(opposite) = sign.strip_prefix('!') {
            return !self.shows(opposite, folder);
        }
        let mut lines = sections(include_str!("signs.txt"));
        if let Some((_, signs)) = lines.find(|(name, _)| *name == sign) {
            return upwards(folder).any(|at| phrases(signs).any(|sign| self.has_file(sign, at)));
        }
        self.has_file(sign, folder)
    }

    fn has_file(&self, sign: &str, folder: &str) -> bool {
        if let Some(pattern) = sign.strip_prefix("**/") {
            let mut folders = self.tree.inventory().folders().iter();
            return folders.any(|folder| {
                folder.entries.iter().any(|entry| fits(pattern, &entry.name.to_string_lossy()))
                    && aside(Path::new(&folder.relative)).is_none()
            });
        }
        let (path, wanted) = sign.split_once(" has ").map_or((sign, None), |it| (it.0, Some(it.1)));
        let (inner, pattern) = split(path);
        let folder = join(folder, inner).unwrap_or_default();
        let holds =
            |name, wanted| self.text(&folder, name).is_some_and(|it| it.contains::<&str>(wanted));
        let mut names = self.tree.names_in(&folder);
        names.any(|name| fits(pattern, name) && wanted.is_none_or(|wanted| holds(name, wanted)))
    }

    fn text(&self, folder: &str, name: &str) -> Option<String> {
        let workspace = self.tree.workspace;
        let path = workspace.root().join(folder).join(name);
        let found = workspace.probe(&path);
        let is_own = found.is_file()
            && found.real.starts_with(workspace.root())
            && !privacy::leads_to_private(workspace, &path);
        is_own.then(|| workspace.text(&found.real))?
    }

    /// Whether four in five of the latest subjects open as `fix:` and `feat(api):` do.
    fn has_conventional_commits(&self) -> bool {
        let Some(timeline) = self.tree.workspace.timeline() else { return false };
        let notes = (1..=COMMITS_READ).map_while(|age| timeline.note(age));
        let subjects: Vec<_> =
            notes.map(|it| it.subject).filter(|it| !it.starts_with("Merge ")).collect();
        let types =
            subjects.iter().filter_map(|it| it.split_once(": ")?.0.split(['(', '!']).next());
        let usual = "feat fix chore docs refactor test ci build perf style revert";
        let typed = types.filter(|name| crate::text::is_among(name, usual)).count();
        subjects.len() >= 5 && typed * 5 >= subjects.len() * 4
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
