//! Files that were meant for an agent, but have a name or a place that it does not read.

use std::path::{Path, PathBuf};

use super::file_names::files_under;
use super::homes::{Home, locate};
use super::reader::{Reader, refuse};
use crate::files::{EntryKind, Folder, with_slashes};
use crate::model::{Agent, Cause, Layer, Level, Load, Refusal, Role, SettingsFile};
use crate::text::file_names::is_document;
use crate::text::is_among;

const PAGES: &str = "readme.md changelog.md license.md";

impl<'a> Reader<'a> {
    /// The start folder and the project's root, each with its folder `within`, if it has that.
    pub fn tops_with(&self, within: &str) -> impl Iterator<Item = (&'a Path, &'a Folder)> {
        let (inventory, root) = (self.workspace.inventory(), self.workspace.root());
        let tops = [self.start].into_iter().chain((root != self.start).then_some(root));
        tops.filter_map(move |top| {
            let relative = with_slashes(&top.trim_prefix(root).join(within));
            Some((top, inventory.folder(relative.trim_end_matches('/'))?))
        })
    }

    /// The files that are named like one of the `slips`, or nearly, in the start folder and the
    /// project's root. Each slip is a path in that folder, with the path that was meant.
    pub fn near_misses(&self, slips: &[(&str, &str)]) -> Vec<Load> {
        let mut loads = Vec::new();
        for (slip, right) in slips {
            let (within, name) = slip.rsplit_once('/').unwrap_or(("", slip));
            for (top, folder) in self.tops_with(within) {
                let (right, level) = (top.join(right), Level::of(top, self.start));
                let entries = folder.entries.iter();
                for entry in entries.filter(|it| is_near(&it.name.to_string_lossy(), name)) {
                    let path = Some(folder.path.join(&entry.name)).filter(|path| *path != right);
                    loads.extend(path.and_then(|path| self.misnamed(path, &right, level)));
                }
            }
        }
        loads
    }

    /// The documents in the start folder and the root that lie under one of the folders `wrong`,
    /// whatever its case. `right` gives a document's proper path from its path in there.
    pub fn in_wrong_folders(&self, wrong: &[&str], right: impl Fn(&Path) -> PathBuf) -> Vec<Load> {
        let mut loads = Vec::new();
        for wrong in wrong {
            let (within, name) = wrong.rsplit_once('/').unwrap_or(("", wrong));
            for (top, folder) in self.tops_with(within) {
                let named = folder.entries.iter().filter(|entry| {
                    entry.kind == EntryKind::Folder && entry.name.eq_ignore_ascii_case(name)
                });
                for base in named.map(|entry| folder.path.join(&entry.name)) {
                    for path in files_under(self.workspace, &base, |_| false) {
                        let meant = top.join(right(path.trim_prefix(&base)));
                        if is_document(&path.to_string_lossy()) && !meant.starts_with(&base) {
                            loads.extend(self.misnamed(path, &meant, Level::of(top, self.start)));
                        }
                    }
                }
            }
        }
        loads
    }

    /// The Markdown files in the user's own `folder`. One that is named nearly `right` is a slip for
    /// that, and the others never arrive, as `why` says, unless they are known already.
    pub fn loose_files(&self, folder: &Path, right: &str, why: &str) -> Vec<Load> {
        let entries = self.workspace.entries(folder).into_iter();
        let loads = entries.filter_map(|entry| {
            let (name, path) = (entry.name.to_str()?, folder.join(&entry.name));
            if name != right && is_near(name, right) {
                return self.misnamed(path, &folder.join(right), Level::User);
            }
            let is_loose = name.ends_with(".md") && !is_among(&name.to_lowercase(), PAGES);
            let refusal = is_loose.then(|| Refusal::new(Cause::NotImported, why))?;
            self.unread(path, Role::NearMiss, Level::User, refusal)
        });
        loads.collect()
    }

    /// Where the settings file `right` is absent, the first of the `slips` beside it, as one that is void.
    pub fn misnamed_settings(
        &self,
        right: &Path,
        slips: &[&str],
        layer: Layer,
    ) -> Option<SettingsFile> {
        let workspace = self.workspace;
        if !workspace.probe(right.parent()?).is_folder() || workspace.probe(right).exists() {
            return None;
        }
        let mut paths = slips.iter().map(|slip| right.with_file_name(slip));
        let path = paths.find(|path| workspace.probe(path).is_file())?;
        let fault = format!("the name that is read is {}", right.file_name()?.display());
        Some(SettingsFile { path, layer, is_read: true, void: Some((1, fault)) })
    }

    /// The user's files that a variable which moves their folder leaves out: those in the usual
    /// folder, and those in the one that it was meant to name with a `~`.
    pub fn left_behind(&self, names: &[impl AsRef<str>]) -> Vec<Load> {
        let (Some(value), Some(home), Some(Home { variable, usual })) =
            (self.home_variable(), self.workspace.home(), Home::of(self.agent))
        else {
            return Vec::new();
        };
        let title = self.agent.title();
        let mut loads = Vec::new();
        let starts = ["~", "$HOME", "${HOME}"].into_iter().filter(|_| self.agent != Agent::Pi);
        if let Some((start, rest)) =
            starts.filter_map(|it| Some((it, value.strip_prefix(it)?))).next()
        {
            let meant = home.join(rest.trim_start_matches('/'));
            let meant = locate(self.agent, meant.to_str(), None).unwrap_or(meant);
            let reason = format!("{title} does not expand the `{start}` in {variable}");
            loads = self.all_of(&meant, names, Level::User);
            let rules = files_under(self.workspace, &meant.join("rules"), |_| false).into_iter();
            let rules = rules
                .filter(|path| self.agent == Agent::Claude && is_document(&path.to_string_lossy()));
            loads.extend(rules.filter_map(|path| self.open(path, Role::Rule, Level::User)));
            refuse(&mut loads, &Refusal::new(Cause::IgnoredSetting, reason).about(variable));
        }
        let reason = format!("{variable} is set, so {title} does not look in ~/{usual}");
        let mut usual = self.all_of(&home.join(usual), names, Level::User);
        refuse(&mut usual, &Refusal::new(Cause::Elsewhere, reason).about(variable));
        loads.extend(usual);
        loads
    }
}

/// Whether `name` is `right` but for its case, its punctuation, a plural, swapped letters, or another
/// extension of a document.
pub fn is_near(name: &str, right: &str) -> bool {
    let first = |name: &str| name.bytes().find(u8::is_ascii_alphanumeric).map(|b| b | 0x20);
    // agents.txt is for the crawlers of a web site.
    if first(name) != first(right)
        || is_document(name) != is_document(right)
        || name == "agents.txt"
    {
        return false;
    }
    let letters = |mut name: &str| {
        while let Some((stem, _)) = name.rsplit_once('.').filter(|_| is_document(name)) {
            name = stem;
        }
        let letters = name.chars().filter(|character| character.is_alphanumeric());
        String::from_iter(letters).to_lowercase()
    };
    let (name, right) = (letters(name), letters(right));
    let slips = strsim::osa_distance(&name, &right);
    let is_swap = slips == 1 && strsim::levenshtein(&name, &right) == 2;
    slips == 0
        || is_swap
        || name.strip_suffix('s') == Some(&right)
        || (right.len() >= 10 && slips == 1)
}

#[test]
fn a_slip_is_near_and_another_word_is_not() {
    for name in ["Gemini.md", "GEMINI.md.txt", "GEMINI.markdown", ".gemini.md", "GEMNII.md"] {
        assert!(is_near(name, "GEMINI.md"), "{name}");
    }
    assert!(is_near("copilot_instuctions.md", "copilot-instructions.md"));
    for name in ["CLAUSE.md", "claude", "claude.json", "claude-api.md", "CLAUDE.zh.md"] {
        assert!(!is_near(name, "CLAUDE.md"), "{name}");
    }
}
