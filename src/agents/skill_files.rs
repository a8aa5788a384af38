//! Finds the files of skills, commands and subagents, going by an agent's table of folders, and holds
//! the steps that the agents share in reading them.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reader::Reader;
use crate::files::{EntryKind, ProbeKind, with_slashes};
use crate::model::{Cause, Fate, Level, Load, Place, Refusal, Role, Skill, SkillKind, Source};
use crate::parse::skill_text::{Block, comment_after};
use crate::text::squeeze;

pub const SKILL_FILE: &str = "SKILL.md";
const DEEPEST: usize = 16;
const MOST_ENTRIES: usize = 20_000;
/// How far below its limit a skill is still noticed as one that lies too deep.
const DEPTH_OF_NEAR_MISSES: usize = 2;
const FILES_FOR_A_THREAD: usize = 16;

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

/// The folders that [`Base`] stands for, where the [`Reader`] does not know them.
#[derive(Default)]
pub struct Bases {
    pub managed: Option<PathBuf>,
    /// In their order of precedence.
    pub projects: Vec<PathBuf>,
    pub plugins: Vec<(String, PathBuf)>,
}

/// What an agent makes of a file: it fills in the skill, whose name so far comes from its path, or refuses it.
pub type Read = fn(&mut Skill, &Source) -> Result<(), Fault>;
/// A line, and what is wrong there.
pub type Fault = (u32, String);

/// Each file under the `roots`, in order of precedence and listed whole, then the near misses.
pub fn find(reader: Reader, roots: &[Root], bases: &Bases, read: Read) -> Vec<Load> {
    let mut found = Vec::new();
    for root in roots {
        let personal =
            |folder: Option<PathBuf>, level| Vec::from_iter(folder.map(|f| (f, level, None)));
        let folders = match root.1 {
            Base::Managed => personal(bases.managed.clone(), Level::Managed),
            Base::Own => personal(reader.home(), Level::User),
            Base::Home => personal(reader.workspace.home().map(Into::into), Level::User),
            Base::Project => {
                let own = bases.projects.iter().filter(|f| Some(&***f) != reader.workspace.home());
                own.map(|one| (one.clone(), Level::of(one, reader.start), None)).collect()
            }
            Base::Plugin => bases
                .plugins
                .iter()
                .map(|(name, at)| (at.clone(), Level::User, Some(name)))
                .collect(),
        };
        for (base, level, plugin) in folders {
            found.extend(Search { reader, root, top: base.join(root.2), level, plugin }.all());
        }
    }
    found.sort_by_key(|load| load.refusal().is_some());
    let opened = found.into_par_iter().with_min_len(FILES_FOR_A_THREAD);
    let mut loads: Vec<_> = opened.filter_map(|load| open(reader, load, read)).collect();
    let mut seen = FxHashSet::default();
    loads.retain(|load| seen.insert(load.path.clone()));
    loads
}

/// Adds to `loads` the skills in `folders`, which a setting or a variable names.
pub fn add_folders(
    reader: Reader,
    loads: &mut Vec<Load>,
    folders: Vec<PathBuf>,
    shape: &'static Shape,
    read: Read,
) {
    let roots = [Root(SkillKind::Skill, Base::Project, "", shape)];
    let mut more = find(reader, &roots, &Bases { projects: folders, ..Bases::default() }, read);
    let known = FxHashSet::from_iter(loads.iter().map(|load| &load.path));
    more.retain(|load| !known.contains(&load.path));
    loads.extend(more);
}

/// The folders of the project, other than `searched`, that have the first folder of one of the `roots`.
pub fn other_folders(reader: Reader, roots: &[Root], searched: &[PathBuf]) -> Vec<PathBuf> {
    let own = roots.iter().filter(|root| root.1 == Base::Project);
    let mut tops = Vec::from_iter(own.filter_map(|root| root.2.split('/').next()));
    tops.dedup();
    let inventory = reader.workspace.inventory();
    let is_top = |relative: &str| tops.contains(&relative.rsplit('/').next().unwrap_or_default());
    let holders = inventory.folders().iter().filter(|folder| is_top(&folder.relative));
    let mut folders = Vec::from_iter(holders.filter_map(|one| Some(one.path.parent()?.to_owned())));
    folders.dedup();
    folders.retain(|folder| !searched.contains(folder));
    folders
}

/// The files under the project's `roots` in `folder` alone.
pub fn find_in(reader: Reader, roots: &[Root], folder: &Path, read: Read) -> Vec<Load> {
    let (level, own) =
        (Level::of(folder, reader.start), roots.iter().filter(|it| it.1 == Base::Project));
    let search =
        |root: &Root| Search { reader, root, top: folder.join(root.2), level, plugin: None }.all();
    own.flat_map(search).filter_map(|load| open(reader, load, read)).collect()
}

/// The files of the project's folders that are not `searched`, which wait for a start there.
pub fn from_other_starts(
    reader: Reader,
    roots: &[Root],
    searched: &[PathBuf],
    read: Read,
) -> Vec<Load> {
    let mut all = Vec::new();
    for folder in other_folders(reader, roots, searched) {
        let mut loads = find_in(reader, roots, &folder, read);
        loads.iter_mut().for_each(|load| load.refuse(other_start(reader, &folder)));
        all.extend(loads);
    }
    all
}

pub fn other_start(reader: Reader, folder: &Path) -> Refusal {
    let (title, name) = (reader.agent.title(), reader.workspace.name(folder));
    let reason = format!("{title} finds it only when started in {name}/");
    Refusal { reason, ..reader.not_started_in(folder) }
}

fn open(reader: Reader, found: Load, read: Read) -> Option<Load> {
    let Load { found_as, role, level, fate, skill, .. } = found;
    let mut load = match fate {
        Fate::Never(refusal) => reader.unread(found_as, role, level, refusal)?,
        _ => reader.open(found_as, role, level)?,
    };
    let mut skill = skill?;
    if let Some(source) = &load.source {
        load.fate = match read(&mut skill, source) {
            Ok(()) => {
                skill.list(&skill.description.clone());
                Fate::OnDemand(Vec::new())
            }
            Err((line, fault)) => {
                let reason = format!("{} drops it, because {fault}", reader.agent.title());
                let place = Place { path: load.path.clone(), line };
                Fate::Never(Refusal::new(Cause::Malformed, reason).by(place).about(fault))
            }
        };
    }
    Some(Load { skill: Some(skill), ..load })
}

/// Refuses each of `loads` for which `why` gives a reason.
pub fn refuse_if(loads: &mut [Load], why: impl Fn(&Load, &Skill) -> Option<Refusal>) {
    for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
        if let Some(refusal) = load.skill.as_deref().and_then(|skill| why(load, skill)) {
            load.refuse(refusal);
        }
    }
}

/// Refuses each file that has the name of an earlier one. Only those take part for which `competes` holds.
pub fn shadow(reader: Reader, loads: &mut [Load], competes: impl Fn(&Load, &Skill) -> bool) {
    let mut winners: FxHashMap<(bool, String), (PathBuf, PathBuf)> = FxHashMap::default();
    for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
        let Some(skill) = load.skill.as_deref().filter(|skill| competes(load, skill)) else {
            continue;
        };
        let key = (skill.kind == SkillKind::Subagent, skill.name.clone());
        let Some((path, found_as)) = winners.get(&key) else {
            winners.insert(key, (load.path.clone(), load.found_as.clone()));
            continue;
        };
        let (name, title) = (reader.workspace.name(found_as), reader.agent.title());
        let reason = format!("{name} is called `{}` too, and {title} takes that one", skill.name);
        load.refuse(Refusal::new(Cause::NameTaken, reason).by(Place::top_of(path)).about(name));
    }
}

/// The skills of those `loads` that nothing has refused.
pub fn live(loads: &mut [Load]) -> impl Iterator<Item = &mut Skill> {
    let live = loads.iter_mut().filter(|load| load.refusal().is_none());
    live.filter_map(|load| load.skill.as_deref_mut())
}

/// The frontmatter that most agents demand.
pub fn block(source: &Source) -> Result<Block<'_>, Fault> {
    let fault = "it does not open with frontmatter between two `---` lines";
    Block::of(&source.text).ok_or((1, fault.into()))
}

pub fn not_yaml((line, message): Fault) -> Fault {
    (line, format!("its frontmatter is not valid YAML ({message})"))
}

pub fn lacks(key: &str) -> Fault {
    (1, format!("it has no `{key}`"))
}

/// Gives `skill` the `description` that stands on `line`.
pub fn describe(skill: &mut Skill, source: &Source, description: &str, line: Option<u32>) {
    skill.comment = line.and_then(|line| comment_after(source.line(line)?, description));
    (skill.description, skill.line) = (squeeze(description), line.or(Some(1)));
}

/// One walk under one root.
struct Search<'a> {
    reader: Reader<'a>,
    root: &'a Root,
    top: PathBuf,
    level: Level,
    plugin: Option<&'a String>,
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
    fn all(&self) -> Vec<Load> {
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
                let right = self.top.join(load.path.strip_prefix(&wrong).unwrap_or(&load.path));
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
                    with_slashes(folder.strip_prefix(top).unwrap_or(folder))
                        .split('/')
                        .any(|it| it.starts_with('.'))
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
