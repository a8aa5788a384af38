//! The steps that most agents share: opening a file that is sent as it is, choosing one name of
//! several, and explaining the files that are passed over.

use std::path::{Path, PathBuf};

use super::homes::{Home, locate};
use super::load_set::LoadSet;
use crate::files::{Folder, LARGEST_FILE, ProbeKind, Workspace, aside, with_slashes};
use crate::model::{
    Agent, Cause, Encoding, Fate, Level, Load, Loss, Place, Refusal, Role, Survey, Trigger,
};

/// An agent's record of its projects outgrows any settings file.
const LARGEST_STATE_FILE: u64 = 64 * 1024 * 1024;

/// One agent, started in one folder.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub workspace: &'a Workspace,
    pub start: &'a Path,
    pub agent: Agent,
}

impl<'a> Reader<'a> {
    /// The value of the variable that moves the agent's own folder.
    pub fn home_variable(&self) -> Option<&'a str> {
        self.workspace.variable(Home::of(self.agent)?.variable)
    }

    /// The folder that holds the user's own files.
    pub fn home(&self) -> Option<PathBuf> {
        let folder = match self.home_variable() {
            None if self.agent == Agent::Opencode => self.usual_opencode_home()?,
            moved => locate(self.agent, moved, self.workspace.home())?,
        };
        Some(path_clean::clean(self.start.join(folder)))
    }

    /// Where opencode keeps the user's settings, on every platform and whatever its own variable says.
    pub fn usual_opencode_home(&self) -> Option<PathBuf> {
        let moved = self.workspace.variable("XDG_CONFIG_HOME").map(PathBuf::from);
        Some(moved.or_else(|| Some(self.workspace.home()?.join(".config")))?.join("opencode"))
    }

    /// One of the JSON files that the agent writes for itself; null if it cannot be read.
    pub fn state(&self, path: &Path) -> serde_json::Value {
        let text = self.workspace.text_up_to(path, LARGEST_STATE_FILE);
        text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// The folders from the nearest one that holds a marker down to `folder`; without one, `folder` alone.
    pub fn chain<'p>(&self, folder: &'p Path, markers: &[String]) -> Vec<&'p Path> {
        let is_marked = |above: &Path| {
            markers.iter().any(|name| self.workspace.probe(&above.join(name)).exists())
        };
        let steps = folder.ancestors().position(is_marked).unwrap_or(0);
        let mut chain: Vec<_> = folder.ancestors().take(steps + 1).collect();
        chain.reverse();
        chain
    }

    /// The project's folders that hold one of `names` and that the way up from the start folder misses.
    pub fn other_folders(&self, names: &[impl AsRef<str>]) -> Vec<&'a Folder> {
        let folders = self.workspace.inventory().folders().iter();
        folders
            .filter(|folder| holds_any(folder, names) && !self.start.starts_with(&folder.path))
            .collect()
    }

    /// The file at `path`, if anything is there, as one that arrives at launch exactly as it is written.
    pub fn open(&self, path: PathBuf, role: Role, level: Level) -> Option<Load> {
        let probe = self.workspace.probe(&path);
        let mut load = Load::new(probe.real, path, role, level, Fate::Launch);
        let read = match probe.kind {
            ProbeKind::Absent | ProbeKind::Folder => return None,
            ProbeKind::BrokenLink => Err(self.broken_link(&load.found_as)),
            _ => self.workspace.source(&load.path).map_err(|cause| Refusal::unreadable(&cause)),
        };
        let source = match read {
            Ok(source) => source,
            Err(refusal) => return Some(Load { fate: Fate::Never(refusal), ..load }),
        };
        if source.size > LARGEST_FILE {
            let message = "only its start was read, because it is over 4 MiB";
            self.workspace.report(&load.path, message.into());
        }
        if source.encoding == Encoding::Utf16 {
            load.losses.push(Loss::garbled(&source, self.agent));
        } else if source.text.trim().is_empty() {
            load.fate = Fate::Never(Refusal::new(Cause::Empty, "it is blank"));
        }
        Some(Load { source: Some(source), ..load })
    }

    pub fn broken_link(&self, link: &Path) -> Refusal {
        match self.workspace.probe(link).missing {
            Some(target) if self.workspace.is_left_out(&target) => {
                Refusal::new(Cause::NotCheckedOut, "it is a link to a file that is not checked out")
            }
            _ => Refusal::new(Cause::BrokenLink, "it is a link that leads nowhere"),
        }
    }

    /// Each of `names` that is there in `folder`, in order.
    pub fn all_of(&self, folder: &Path, names: &[impl AsRef<str>], level: Level) -> Vec<Load> {
        let open = |name: &str| {
            let role = if name == "AGENTS.md" { Role::AgentsMd } else { Role::Memory };
            self.open(path_clean::clean(folder.join(name)), role, level)
        };
        names.iter().filter_map(|name| open(name.as_ref())).collect()
    }

    /// Hides all of `loads` after the first that `wins`.
    pub fn hide_after(&self, loads: &mut Vec<Load>, wins: impl Fn(&Load) -> bool) {
        let Some(index) = loads.iter().position(wins) else { return };
        let (winner, title) = (loads[index].path.clone(), self.agent.title());
        let name = self.workspace.name(&loads[index].found_as);
        let reason = format!("{title} takes one file from each folder, and {name} comes first");
        let refusal = Refusal::new(Cause::Shadowed, reason).by(Place::top_of(&winner)).about(name);
        let mut later = loads.split_off(index + 1);
        later.retain(|load| load.path != winner);
        refuse(&mut later, &refusal);
        loads.extend(later);
    }

    /// Why a file is not sent whose text arrives from the one at `real`, which was `found_as` that.
    pub fn copy_of(&self, found_as: &Path, real: &Path) -> Refusal {
        let reason =
            format!("the same text already arrives from {}", self.workspace.name(found_as));
        Refusal::new(Cause::Duplicate, reason).by(Place::top_of(real))
    }

    /// Why an agent that reads nothing on demand misses the files of `folder`.
    pub fn not_started_in(&self, folder: &Path) -> Refusal {
        let (title, name) = (self.agent.title(), self.workspace.name(folder));
        let reason = format!(
            "{title} reads it only when started in or below {name}/, whatever the model reads"
        );
        let cause = if is_workplace(&name) { Cause::OtherStart } else { Cause::Elsewhere };
        Refusal::new(cause, reason).about(name)
    }

    /// Why a file that lies neither above nor below the start folder is missed.
    pub fn outside_start(&self) -> Refusal {
        let (title, start) = (self.agent.title(), self.workspace.name(self.start));
        let reason = format!("it lies outside the start folder ({start}); start {title} above it");
        Refusal::new(Cause::Elsewhere, reason)
    }

    /// The file at `path`, if there is one, as one that never arrives.
    pub fn unread(&self, path: PathBuf, role: Role, level: Level, why: Refusal) -> Option<Load> {
        let probe = self.workspace.probe(&path);
        probe.is_file().then(|| Load::new(probe.real, path, role, level, Fate::Never(why)))
    }

    /// The file at `path`, if there is one, as a slip for `right`.
    pub fn misnamed(&self, path: PathBuf, right: &Path, level: Level) -> Option<Load> {
        let (title, right) = (self.agent.title(), self.workspace.name(right));
        let reason =
            format!("{title} does not read a file of this name in this place; it reads {right}");
        self.unread(path, Role::NearMiss, level, Refusal::new(Cause::Misnamed, reason).about(right))
    }

    /// The file `name` in `folder`, if there is one, that the setting at `by` names to no effect.
    pub fn named_to_no_effect(
        &self,
        folder: &Path,
        name: &str,
        why: &str,
        by: Place,
    ) -> Option<Load> {
        let path = path_clean::clean(folder.join(name.trim()));
        let refusal = Refusal::new(Cause::IgnoredSetting, why).by(by);
        // Like the target of an import, it could be any file, and is read on the same terms.
        self.unread(path, Role::Import, Level::of(folder, self.start), refusal)
    }

    /// Each of `names` in `folder`, which lies out of the agent's reach for `reason`.
    pub fn out_of_reach(
        &self,
        folder: &Path,
        names: &[impl AsRef<str>],
        level: Level,
        reason: &str,
    ) -> Vec<Load> {
        let mut loads = self.all_of(folder, names, level);
        refuse(&mut loads, &Refusal::new(Cause::Elsewhere, reason));
        loads
    }

    /// Whether the project has one of `names` where people work, or one of `paths` at its top.
    pub fn has_own_files(&self, names: &[&str], paths: impl IntoIterator<Item = &'a str>) -> bool {
        let (inventory, root) = (self.workspace.inventory(), self.workspace.root());
        let below = with_slashes(self.start.trim_prefix(root));
        let has = |path: &str| inventory.entry(path).is_some();
        let holds_one =
            |folder: &Folder| holds_any(folder, names) && is_workplace(&folder.relative);
        paths.into_iter().any(|path| has(path) || has(&format!("{below}/{path}")))
            || inventory.folders().iter().any(holds_one)
    }

    /// Reads the text of the files that do not arrive, and puts all in order.
    pub fn finish(&self, mut found: LoadSet) -> Survey {
        found.read_lost_from(0);
        Survey { loads: found.finish(), ..Survey::new(self.agent) }
    }
}

/// Turns off those of `loads` that would arrive.
pub fn refuse(loads: &mut [Load], refusal: &Refusal) {
    loads.iter_mut().for_each(|load| load.refuse(refusal.clone()));
}

/// Makes those of `loads` that would arrive wait for a read under `folder`.
pub fn defer(loads: &mut [Load], folder: &Path) {
    for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
        load.fate =
            Fate::OnDemand(vec![Trigger { folder: folder.into(), scope: load.scope.clone() }]);
    }
}

/// Whether `folder` has an entry that one of the paths in `names` starts with.
fn holds_any(folder: &Folder, names: &[impl AsRef<str>]) -> bool {
    let mut tops = names.iter().filter_map(|name| name.as_ref().split('/').next());
    tops.any(|name| folder.entry(name).is_some())
}

/// Whether people start agents in the project's folder at this path: not in a tool's folder, a
/// fixture, or what the project ships to others.
fn is_workplace(relative: &str) -> bool {
    const SHIPPED: [&str; 2] = ["assets", "resources"];
    !relative.split('/').any(|name| name.starts_with('.') || SHIPPED.contains(&name))
        && aside(Path::new(relative)).is_none()
}
