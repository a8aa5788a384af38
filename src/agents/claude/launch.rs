//! What loads at launch.

use std::path::Path;

use super::follow::Round;
use super::session::{Session, turned_off};
use super::settings;
use crate::model::{
    Arrival, Cause, Fate, Layer, Level, Load, Place, Refusal, Role, Setting, Source,
};
use crate::parse::claude_markdown::is_space;

/// The launch, and what it decides for later reads.
pub struct Launch {
    /// The files in order, refused ones among them.
    pub loads: Vec<Load>,
    pub agents_md: AgentsMd,
}

/// Whether AGENTS.md files load.
pub enum AgentsMd {
    Always,
    /// In each folder that gives no CLAUDE file.
    AsFallback,
    Off(Refusal),
}

impl Session<'_> {
    pub(super) fn launch(&self) -> Launch {
        let mut round = Round::default();
        round.refusal = self.disabled.clone();
        let (managed, level) = (&self.places.managed, Level::Managed);
        let mut loads = self.file(managed.join("CLAUDE.md"), Role::Memory, level, &mut round);
        loads.extend(self.setting_texts());
        loads.extend(self.rules(&managed.join(".claude/rules"), self.start, level, &mut round));

        let mode = self.settings.strongest(settings::INSTRUCTION_FILES);
        let managed_only =
            mode.filter(|mode| mode.value == "managed-only" && self.plugin_switch().is_none());
        let unmanaged =
            self.disabled.clone().or(managed_only.map(|mode| turned_off(self.workspace, mode)));
        round.refusal = unmanaged.clone();
        if let Some(config) = &self.places.config {
            let own = config.join("CLAUDE.md");
            loads.extend(self.file(own, Role::Memory, Level::User, &mut round));
            loads.extend(self.rules(&config.join("rules"), self.start, Level::User, &mut round));
        }

        let folders = self.folders_down_to_start();
        let claude_files = |folder: &&Path| self.claude_files(folder, &unmanaged, &mut round);
        let own = Vec::from_iter(folders.iter().map(claude_files));
        let agents_md = match unmanaged {
            Some(refusal) => AgentsMd::Off(refusal),
            None => self.agents_md_mode(loads.iter().chain(own.iter().flatten())),
        };
        let mut round = Round::after(loads.iter().chain(own.iter().flatten()));
        for (folder, files) in folders.iter().zip(&own) {
            round.refusal = match &agents_md {
                AgentsMd::Off(refusal) => self.in_main_checkout(folder).or(Some(refusal.clone())),
                _ => self.in_main_checkout(folder),
            };
            loads.extend_from_slice(files);
            loads.extend(self.agents_files(folder, own.iter().flatten(), &mut round));
        }
        loads.extend(self.auto_memory());
        // Scoped rules are looked at again on each read, under stricter terms.
        loads.retain(|load| load.arrival() != Arrival::OnDemand);
        Launch { loads, agents_md }
    }

    /// The `claudeMd` text of each settings file that has one.
    fn setting_texts(&self) -> Vec<Load> {
        let winner = self.settings.strongest(settings::CLAUDE_MD);
        let entries = self.settings.entries.iter().filter(|entry| entry.key == settings::CLAUDE_MD);
        let loads = entries.filter(|entry| !entry.value.trim().is_empty()).map(|entry| {
            let fate = match winner {
                Some(winner) if winner.place() == entry.place() => {
                    self.disabled.clone().map_or(Fate::Launch, Fate::Never)
                }
                Some(winner) if entry.layer == Layer::Managed => {
                    let reason =
                        format!("`claudeMd` in {} replaces it", self.workspace.name(&winner.path));
                    Fate::Never(Refusal::new(Cause::Duplicate, reason).by(winner.place()))
                }
                _ => {
                    let reason =
                        "`claudeMd` counts only in managed settings; move the text to a CLAUDE.md";
                    Fate::Never(Refusal::new(Cause::IgnoredSetting, reason).by(entry.place()))
                }
            };
            let level = match entry.layer {
                Layer::Managed => Level::Managed,
                Layer::User => Level::User,
                Layer::Project | Layer::Local => Level::Project,
            };
            // The empty lines give the text the line that it has in the settings file.
            let text = "\n".repeat(entry.line as usize - 1) + &entry.value;
            let load = Load::named(entry.path.clone(), Role::Setting, level);
            Load { source: Some(Source::from_text(&text).into()), fate, ..load }
        });
        loads.collect()
    }

    pub(super) fn folders_down_to_start(&self) -> Vec<&Path> {
        // The top of the file system gives nothing.
        let mut folders: Vec<_> =
            self.start.ancestors().filter(|folder| folder.parent().is_some()).collect();
        folders.reverse();
        folders
    }

    /// Whether the `.claude` in `folder` counts as a project's, which the home folder's mostly does not.
    pub(super) fn has_project_dot_claude(&self, folder: &Path) -> bool {
        let is_git_root =
            self.places.checkout.as_ref().is_some_and(|checkout| checkout.root == folder);
        self.workspace.home() != Some(folder) || folder == self.start || is_git_root
    }

    /// Why `folder` is passed over, if it belongs to the main checkout around a worktree.
    pub(super) fn in_main_checkout(&self, folder: &Path) -> Option<Refusal> {
        let checkout = self.places.checkout.as_ref()?;
        let is_passed_over =
            folder.starts_with(&checkout.main_root) && !folder.starts_with(&checkout.root);
        is_passed_over.then(|| {
            let place = match self.workspace.git_config().text("core.bare").as_deref() {
                Some("true") => "the folder of the bare repository",
                _ => "the main checkout",
            };
            let reason = format!(
                "it lies in {place} around this worktree, which gives only CLAUDE.local.md"
            );
            Refusal::new(Cause::MainCheckout, reason).about(checkout.main_root.to_string_lossy())
        })
    }

    fn claude_files(
        &self,
        folder: &Path,
        refusal: &Option<Refusal>,
        round: &mut Round,
    ) -> Vec<Load> {
        let level = Level::of(folder, self.start);
        round.refusal = refusal.clone().or_else(|| self.in_main_checkout(folder));
        let mut loads = self.file(folder.join("CLAUDE.md"), Role::Memory, level, round);
        if self.has_project_dot_claude(folder) {
            loads.extend(self.file(folder.join(".claude/CLAUDE.md"), Role::Memory, level, round));
            loads.extend(self.rules(&folder.join(".claude/rules"), folder, level, round));
        }
        round.refusal = refusal.clone();
        loads.extend(self.file(folder.join("CLAUDE.local.md"), Role::Local, level, round));
        loads
    }

    /// The AGENTS.md files of `folder`, without those that repeat one of the `loaded` files.
    pub(super) fn agents_files<'a>(
        &self,
        folder: &Path,
        loaded: impl Iterator<Item = &'a Load> + Clone,
        round: &mut Round,
    ) -> Vec<Load> {
        let level = Level::of(folder, self.start);
        let mut loads = self.file(folder.join("AGENTS.md"), Role::AgentsMd, level, round);
        if self.has_project_dot_claude(folder) {
            loads.extend(self.file(folder.join(".claude/AGENTS.md"), Role::AgentsMd, level, round));
        }
        let others = loaded.filter(|other| {
            other.refusal().is_none()
                && other.level >= Level::Ancestor
                && other.role != Role::AgentsMd
        });
        let is_due = |load: &&mut Load| load.role == Role::AgentsMd && load.refusal().is_none();
        let trimmed = |load: &Load| load.surviving_text().trim_matches(is_space).to_owned();
        for load in loads.iter_mut().filter(is_due) {
            let text = trimmed(load);
            if let Some(other) = others.clone().find(|other| trimmed(other) == text) {
                load.refuse(self.places.reader.copy_of(&other.found_as, &other.path));
            }
        }
        loads
    }

    /// The setting that turns the built-in AGENTS.md plugin off.
    fn plugin_switch(&self) -> Option<&Setting> {
        self.settings.strongest(settings::AGENTS_PLUGIN).filter(|entry| entry.value == "false")
    }

    pub(super) fn agents_md_mode<'a>(&self, loads: impl Iterator<Item = &'a Load>) -> AgentsMd {
        let mode = self.settings.strongest(settings::INSTRUCTION_FILES);
        if let Some(entry) = self.plugin_switch().or(mode.filter(|mode| mode.value == "claude-md"))
        {
            return AgentsMd::Off(turned_off(self.workspace, entry));
        }
        if mode.is_some_and(|mode| mode.value == "claude-md-and-agents-md") {
            return AgentsMd::Always;
        }
        // A project's file still counts if the user's own happened to import it first.
        let is_projects = |load: &Load| match load.role {
            Role::Import => {
                load.found_as.parent().is_some_and(|folder| self.start.starts_with(folder))
            }
            _ => load.level >= Level::Ancestor,
        };
        let own = loads.filter(|load| load.arrival() == Arrival::Launch && is_projects(load));
        self.shadow(own).map_or(AgentsMd::AsFallback, AgentsMd::Off)
    }

    /// How one of `loads` hides AGENTS.md. Of several, the one most likely put there on purpose is named.
    pub(super) fn shadow<'a>(&self, loads: impl Iterator<Item = &'a Load>) -> Option<Refusal> {
        let is_claude_file = |load: &&Load| {
            ["CLAUDE.md", "CLAUDE.local.md"].iter().any(|n| load.found_as.ends_with(n))
        };
        let shadows = loads.filter(|load| load.refusal().is_none()).filter(is_claude_file);
        let shadow = shadows.min_by_key(|load| (load.role, std::cmp::Reverse(load.level)))?;
        let name = self.workspace.name(&shadow.found_as);
        let reason =
            format!("Claude Code reads {name} instead of AGENTS.md; import it there with `@`");
        Some(Refusal::new(Cause::Shadowed, reason).by(Place::top_of(&shadow.path)).about(name))
    }
}
