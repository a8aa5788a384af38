//! The notes that Claude Code keeps for itself.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::session::{Session, turned_off};
use super::{body, settings};
use crate::agents::file_names::files_under;
use crate::model::{Cause, Fate, Import, Layer, Level, Load, Outcome, Place, Refusal, Role};

const INDEX: &str = "MEMORY.md";
const MOST_LINKS: usize = 1_000;

impl Session<'_> {
    /// MEMORY.md, if there is one.
    pub(super) fn auto_memory(&self) -> Option<Load> {
        let path = self.memory_folder()?.join(INDEX);
        let probe = Some(self.workspace.probe(&path)).filter(|probe| probe.exists())?;
        let mut load = Load::new(probe.real, path, Role::AutoMemory, Level::User, Fate::Launch);
        let off = self.disabled.clone().or_else(|| self.memory_switch());
        match off.map_or_else(|| self.open(&mut load), Err) {
            Ok(()) => body::cut_auto_memory(&mut load),
            Err(refusal) => load.fate = Fate::Never(refusal),
        }
        Some(load)
    }

    /// The other notes beside MEMORY.md, which the model has to open itself. Adds the links of that
    /// index which lead nowhere to `imports`.
    pub(super) fn memory_topics(&self, imports: &mut Vec<Import>) -> Vec<Load> {
        // A project's settings can name any folder, and must not get it indexed that way.
        let is_users = self
            .settings
            .strongest(settings::MEMORY_DIRECTORY)
            .is_none_or(|entry| matches!(entry.layer, Layer::User | Layer::Managed));
        let usual = self.usual_memory_folder();
        let Some(folder) = self.memory_folder().filter(|it| is_users || Some(it) == usual.as_ref())
        else {
            return Vec::new();
        };
        let (reader, index) = (self.places.reader, self.auto_memory());
        let is_on = self.disabled.is_none() && self.memory_switch().is_none();
        imports.extend(index.iter().filter(|_| is_on).flat_map(|index| self.dead_links(index)));

        // A note counts as indexed if the index names it, or a note that the index leads to.
        let mut unnamed = self.notes_in(&folder);
        unnamed.retain(|path| *path != folder.join(INDEX));
        let (mut named, mut pending) = (Vec::new(), vec![folder.join(INDEX)]);
        while let Some(path) = pending.pop().filter(|_| !unnamed.is_empty()) {
            let Ok(source) = self.workspace.source(&self.workspace.probe(&path).real) else {
                continue;
            };
            let words = source.text.split(|it: char| !it.is_alphanumeric() && !"_-.".contains(it));
            let words = FxHashSet::from_iter(
                words.map(|it| it.trim_end_matches('.').trim_end_matches(".md")),
            );
            let is_named = |note: &mut PathBuf| {
                let stem = note.file_stem().unwrap_or_default().to_string_lossy();
                words.contains(&*stem)
                    || (stem.contains(' ') && source.text.replace("%20", " ").contains(&*stem))
            };
            pending
                .extend(unnamed.extract_if(.., is_named).inspect(|note| named.push(note.clone())));
        }
        if !is_on {
            named.append(&mut unnamed);
        }
        let chosen =
            "of auto memory only MEMORY.md loads; Claude opens this file only if it chooses to";
        let unknown = match index {
            Some(_) => {
                "no line of MEMORY.md points to it, so Claude does not know that it is there"
            }
            None => "its folder has no MEMORY.md, so Claude does not know that it is there",
        };
        let note = |path: PathBuf, cause, reason: &str| {
            if index.is_none() && path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(INDEX))
            {
                return reader.misnamed(path, &folder.join(INDEX), Level::User);
            }
            let refusal = Refusal::new(cause, reason).by(Place::top_of(folder.join(INDEX)));
            reader.unread(path, Role::AutoMemory, Level::User, refusal)
        };
        let named = named.into_iter().filter_map(|path| note(path, Cause::NotImported, chosen));
        named
            .chain(unnamed.into_iter().filter_map(|path| note(path, Cause::Unindexed, unknown)))
            .collect()
    }

    fn notes_in(&self, folder: &Path) -> Vec<PathBuf> {
        let top = self.workspace.probe(folder).real;
        let mut paths = files_under(self.workspace, folder, |real| real.starts_with(&top));
        paths.retain(|path| path.extension().is_some_and(|found| found == "md"));
        paths
    }

    fn dead_links(&self, index: &Load) -> Vec<Import> {
        let (reader, Some(source)) = (self.places.reader, &index.source) else { return Vec::new() };
        let links = source.text.match_indices("](").filter_map(|(at, _)| {
            let target = source.text[at + 2..].split([')', '#', '(', '\n']).next()?;
            let path = reader.meant_by(index, &target.replace("%20", " "));
            // A link into the project is written as seen from there.
            let is_there = [&path, &self.start.join(target)]
                .iter()
                .any(|it| self.workspace.probe(it).exists());
            let is_dead = target.ends_with(".md") && !target.contains("://") && !is_there;
            is_dead.then(|| {
                reader.import(
                    index,
                    source,
                    at + 2..at + 2 + target.len(),
                    &path,
                    Outcome::DeadLink,
                )
            })
        });
        links.take(MOST_LINKS).collect()
    }

    /// The auto memory that this project had under an earlier path, or before a setting moved it.
    pub(super) fn memory_left_behind(&self) -> Vec<Load> {
        let (Some(current), Some(config)) = (self.memory_folder(), &self.places.config) else {
            return Vec::new();
        };
        let (key, projects) = (self.places.project_key(), config.join("projects"));
        let (own, name) = (slug(key.as_os_str()), slug(key.file_name().unwrap_or_default()));
        let mut loads = Vec::new();
        for entry in self.workspace.entries(&projects) {
            let other = entry.name.to_string_lossy();
            let is_like =
                other.ends_with(&format!("-{name}")) || other.starts_with(&format!("{own}-"));
            let folder = projects.join(&entry.name).join("memory");
            if !is_like || folder == current || !self.workspace.probe(&folder.join(INDEX)).is_file()
            {
                continue;
            }
            let top = key.ancestors().last().unwrap_or(key);
            let reason = match other.strip_prefix(&slug(top.as_os_str())) {
                _ if other == own => "a setting has moved auto memory away from its folder",
                Some(way) if self.folder_of(top, way).is_none_or(|it| it.starts_with(key)) => {
                    "it is the auto memory of what looks like an earlier path of this project"
                }
                _ => continue,
            };
            let refusal =
                Refusal::new(Cause::LeftBehind, reason).by(Place::top_of(folder.join(INDEX)));
            let refusal = refusal.about(self.workspace.name(&current));
            let lost = |path| {
                self.places.reader.unread(path, Role::AutoMemory, Level::User, refusal.clone())
            };
            loads.extend(self.notes_in(&folder).into_iter().filter_map(lost));
        }
        loads
    }

    /// The folder below `base` whose way from there has this slug, if one still exists.
    fn folder_of(&self, base: &Path, way: &str) -> Option<PathBuf> {
        self.workspace.entries(base).iter().find_map(|entry| {
            let (rest, path) = (way.strip_prefix(&slug(&entry.name))?, base.join(&entry.name));
            let path = self.workspace.probe(&path).is_folder().then_some(path)?;
            if rest.is_empty() {
                Some(path)
            } else {
                self.folder_of(&path, rest.strip_prefix('-')?)
            }
        })
    }

    fn memory_switch(&self) -> Option<Refusal> {
        const VARIABLE: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";
        const REMOTE: &str = "CLAUDE_CODE_REMOTE";
        let entry = self.settings.strongest(settings::DISABLE_MEMORY);
        let value = entry.map(|entry| entry.value.as_str()).or(self.workspace.variable(VARIABLE));
        let entry = match value.and_then(settings::switch) {
            Some(true) if entry.is_none() => {
                return Some(Refusal::by_variable(VARIABLE, "auto memory"));
            }
            None if self.workspace.variable(REMOTE).and_then(settings::switch) == Some(true) => {
                return Some(Refusal::by_variable(REMOTE, "auto memory"));
            }
            Some(is_off) => entry.filter(|_| is_off),
            None => {
                self.settings.strongest(settings::MEMORY_ENABLED).filter(|e| e.value == "false")
            }
        };
        Some(turned_off(self.workspace, entry?))
    }

    fn memory_folder(&self) -> Option<PathBuf> {
        match self.settings.strongest(settings::MEMORY_DIRECTORY).map(|entry| &entry.value) {
            Some(path)
                if (path.starts_with("~/") && path != "~/") || Path::new(path).is_absolute() =>
            {
                Some(self.workspace.resolve(path, self.start))
            }
            _ => self.usual_memory_folder(),
        }
    }

    fn usual_memory_folder(&self) -> Option<PathBuf> {
        let named = self
            .places
            .reader
            .home_variable()
            .and(self.workspace.variable("CLAUDE_CODE_PROJECT_DIR_NAME"));
        let name = named.map_or_else(|| slug(self.places.project_key().as_os_str()), Into::into);
        Some(self.places.config.as_ref()?.join("projects").join(name).join("memory"))
    }
}

/// A path as the name of a folder under `projects`.
fn slug(path: &OsStr) -> String {
    let letter =
        |unit: u16| char::from_u32(unit.into()).filter(char::is_ascii_alphanumeric).unwrap_or('-');
    path.to_string_lossy().encode_utf16().map(letter).collect()
}
