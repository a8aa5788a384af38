//! Walks one of the folders in which an agent keeps skills, commands or subagents.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::reader::Reader;
use crate::files::{EntryKind, ProbeKind, with_slashes};
use crate::model::{Cause, Fate, Level, Load, Refusal, Role, Skill, SkillKind};

pub const SKILL_FILE: &str = "SKILL.md";
const DEEPEST: usize = 16;
const MOST_ENTRIES: usize = 20_000;
/// How far below its limit a skill is still noticed as one that lies too deep.
const DEPTH_OF_NEAR_MISSES: usize = 2;

/// What the path of a [`Root`] is relative to.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Managed,
    /// The agent's own folder, such as `~/.claude`.
    Own,
    Home,
    Project,
    Plugin,
}

/// Which files under a [`Root`] count.
pub enum Shape {
    /// `SKILL.md`, so many folders down.
    Folders { depth: RangeInclusive<usize>, hidden: bool, linked_files: bool },
    /// Each file with this extension.
    Files { extension: &'static str, nested: bool },
}

/// One folder that an agent searches. In a table, an earlier one wins a clash of names.
pub struct Root(pub SkillKind, pub Base, pub &'static str, pub &'static Shape);

/// One walk under one root.
pub struct Search<'a> {
    pub reader: Reader<'a>,
    pub root: &'a Root,
    pub top: PathBuf,
    pub level: Level,
    pub plugin: Option<&'a String>,
}

/// A file that the walk has met.
struct Met<'a> {
    path: &'a Path,
    /// How many folders lie between the root and it.
    depth: usize,
    is_link: bool,
    /// Whether a `SKILL.md` lies beside it, and whether one lies in a folder above that.
    beside_skill: bool,
    below_skill: bool,
}

impl Search<'_> {
    /// The files that count, not yet opened, and the near misses.
    pub fn all(&self) -> Vec<Load> {
        let mut loads = self.under(&self.top);
        // A folder whose name is nearly right.
        let (Some(parent), Some(right)) = (self.top.parent(), self.top.file_name()) else {
            return loads;
        };
        if self.plugin.is_some() || !self.reader.workspace.probe(parent).is_folder() {
            return loads;
        }
        let stem = |name: &str| {
            name.to_lowercase().trim_end_matches('s').replace("sub-", "").replace("sub", "")
        };
        for entry in self.reader.workspace.entries(parent) {
            let is_slip = entry.name != right
                && entry.kind == EntryKind::Folder
                && stem(&entry.name.to_string_lossy()) == stem(&right.to_string_lossy());
            let wrong = parent.join(&entry.name);
            for mut load in if is_slip { self.under(&wrong) } else { Vec::new() } {
                let right = self.top.join(load.path.trim_prefix(&wrong));
                let fault = format!("looks in {}/", self.reader.workspace.name(&self.top));
                if load.refusal().is_none() {
                    load.fate = Fate::Never(self.misplaced(&fault, &right));
                }
                loads.push(load);
            }
        }
        loads
    }

    fn under(&self, top: &Path) -> Vec<Load> {
        let (workspace, mut loads) = (self.reader.workspace, Vec::new());
        let first = workspace.probe(top);
        if first.kind == ProbeKind::BrokenLink {
            return vec![self.load(top, top, None)];
        }
        let mut entered = FxHashSet::default();
        let mut pending =
            Vec::from_iter(first.is_folder().then(|| (top.to_owned(), first.real, 0, false)));
        let mut count = 0;
        while let Some((folder, real, depth, below_skill)) = pending.pop() {
            if !entered.insert(real.clone()) {
                continue;
            }
            let entries = workspace.entries(&folder);
            count += entries.len();
            if count > MOST_ENTRIES {
                workspace.report(top, format!("only its first {MOST_ENTRIES} entries were listed"));
                break;
            }
            let is_loose = self.root.0 == SkillKind::Command;
            let beside_skill = entries.iter().any(|entry| {
                entry.name == SKILL_FILE || is_loose && entry.name.eq_ignore_ascii_case(SKILL_FILE)
            });
            let is_in_skill = below_skill || (beside_skill && depth > 0);
            let deepest = match self.root.3 {
                Shape::Folders { depth, .. } if is_in_skill => *depth.end(),
                Shape::Folders { depth, .. } => depth.end() + DEPTH_OF_NEAR_MISSES,
                Shape::Files { .. } => DEEPEST,
            };
            let mut below = Vec::new();
            for entry in entries {
                let (path, is_link) = (folder.join(&entry.name), entry.kind == EntryKind::Link);
                let target = is_link.then(|| workspace.probe(&path));
                if entry.kind == EntryKind::Folder
                    || target.as_ref().is_some_and(|it| it.is_folder())
                {
                    let real = target.map_or_else(|| real.join(&entry.name), |target| target.real);
                    let is_tools =
                        [".git", ".system", "node_modules"].iter().any(|it| entry.name == *it);
                    below.extend((depth < deepest && !is_tools).then_some((
                        path,
                        real,
                        depth + 1,
                        is_in_skill,
                    )));
                } else if depth == 0 && target.is_some_and(|target| !target.exists()) {
                    loads.push(self.load(top, &path, None));
                } else {
                    let met = Met { path: &path, depth, is_link, beside_skill, below_skill };
                    loads.extend(self.judge(top, &met).map(|why| self.load(top, &path, why.err())));
                }
            }
            pending.extend(below.into_iter().rev());
        }
        loads
    }

    /// Whether the agent reads the file, if it is meant to.
    fn judge(&self, top: &Path, met: &Met) -> Option<Result<(), Refusal>> {
        let (name, folder) = (met.path.file_name()?.to_string_lossy(), met.path.parent()?);
        let lower = name.to_lowercase();
        let (stem, found) = lower.rsplit_once('.')?;
        let is_page = ["readme", "index", "claude", "agents", "gemini", "license", "changelog"]
            .contains(&stem);
        let misplaced = |fault: &str, right: PathBuf| Some(Err(self.misplaced(fault, &right)));
        match self.root.3 {
            Shape::Folders { depth, hidden, linked_files } => {
                let own = if met.depth == 0 { "NAME".as_ref() } else { folder.file_name()? };
                let right =
                    top.join(own.to_string_lossy().trim_start_matches('.')).join(SKILL_FILE);
                let is_hidden = || {
                    with_slashes(folder.trim_prefix(top)).split('/').any(|it| it.starts_with('.'))
                };
                let is_slip = matches!(stem, "skill" | "skills")
                    && matches!(found, "md" | "mdx" | "markdown");
                if name != SKILL_FILE {
                    let fault =
                        "reads a skill only from a file named SKILL.md, in a folder of its own";
                    match met.depth {
                        0 if found == "md" && !is_page && !is_slip => {
                            misplaced(fault, met.path.with_extension("").join(SKILL_FILE))
                        }
                        _ if is_slip && !met.beside_skill && !met.below_skill => {
                            misplaced(fault, right)
                        }
                        _ => None,
                    }
                } else if !depth.contains(&met.depth) {
                    let (most, name) = (*depth.end(), self.reader.workspace.name(top));
                    let folders = crate::text::counted(most, "folder");
                    let how = if depth.start() == depth.end() { "exactly" } else { "at most" };
                    misplaced(&format!("looks for SKILL.md {how} {folders} below {name}/"), right)
                } else if !hidden && is_hidden() {
                    misplaced("skips hidden folders", right)
                } else if !linked_files && met.is_link {
                    misplaced("follows a link to a skill's folder, but not to its SKILL.md", right)
                } else {
                    Some(Ok(()))
                }
            }
            Shape::Files { extension, nested } => {
                if !name.ends_with(&format!(".{extension}")) {
                    let is_slip =
                        ["md", "markdown", "mdc", "mdx", "toml"].contains(&found) && !is_page;
                    let fault = format!("reads only .{extension} files there");
                    misplaced(&fault, met.path.with_extension(extension)).filter(|_| is_slip)
                } else if met.depth > 0 && !nested {
                    misplaced("does not look in subfolders there", top.join(&*name))
                        .filter(|_| !is_page)
                } else {
                    // What lies beside a command's SKILL.md is that skill's own material.
                    (self.root.0 != SkillKind::Command || !met.beside_skill || stem == "skill")
                        .then_some(Ok(()))
                }
            }
        }
    }

    fn misplaced(&self, fault: &str, right: &Path) -> Refusal {
        let reason = format!("{} {fault}", self.reader.agent.title());
        Refusal::new(Cause::Misplaced, reason).about(self.reader.workspace.name(right))
    }

    /// The file at `path`, not yet opened, under the name that its path gives it.
    fn load(&self, top: &Path, path: &Path, refusal: Option<Refusal>) -> Load {
        let (kind, stem) = (self.root.0, path.with_extension(""));
        let is_folders = stem.file_name().is_some_and(|name| name.eq_ignore_ascii_case("skill"));
        let named = if is_folders { path.parent().unwrap_or(path) } else { &stem };
        let name = match named.strip_prefix(top) {
            Ok(inside) if kind == SkillKind::Command && named != top => {
                with_slashes(inside).replace('/', ":")
            }
            _ => named.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let plugin = self.plugin.cloned();
        let skill = Skill { kind, name, root: self.top.clone(), plugin, ..Skill::default() };
        let role = match kind {
            SkillKind::Skill => Role::Skill,
            SkillKind::Command => Role::Command,
            SkillKind::Subagent => Role::Subagent,
        };
        let fate = refusal.map_or(Fate::Launch, Fate::Never);
        Load { fate, skill: Some(skill.into()), ..Load::named(path.into(), role, self.level) }
    }
}
