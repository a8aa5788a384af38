//! The steps that agents share in reading the skills, commands and subagents under their folders.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reader::Reader;
use super::skill_search::{Base, Root, Search, Shape};
use crate::model::{Cause, Fate, Level, Load, Place, Refusal, Skill, SkillKind, Source};
use crate::parse::skill_text::{Block, comment_after};
use crate::text::squeeze;

const FILES_FOR_A_THREAD: usize = 16;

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
