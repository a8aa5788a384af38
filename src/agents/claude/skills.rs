//! Which skills, commands and subagents Claude Code finds, and what it makes of each file.
//!
//! - Skill: in `.claude/skills`, exactly `NAME/SKILL.md`. Of two with one name the winner is managed, then user,
//!   then the nearest in the project.
//! - Command: in `.claude/commands`, `*.md` at any depth, named `folder:file`. Of two with one name the winner is
//!   any skill, then as for skills.
//! - Subagent: in `.claude/agents`, `*.md` at any depth, named by `name`. Of two with one name the winner is
//!   managed, then the nearest in the project, then user.
//!
//! The project is each folder from the start folder up to the git root. Reading a file below the start folder
//! adds the skills of the folders between, unless git ignores them. Enabled plugins add theirs under
//! `plugin:name`. `.agents/skills` is never read.
//!
//! - No `description`: The first line of the text is listed, up to 100 characters. A subagent is dropped.
//! - Invalid YAML, or anything before the first `---`: Every field is lost. A subagent is dropped.
//! - ` #` in a value without quotes: The value ends there.
//! - `when_to_use`: It is added to the description. Together they are cut at 1,536 characters.
//! - `disable-model-invocation`: It is not listed, and only the user can invoke it.
//! - `paths`: A skill is listed only after a matching read.
//! - `context: fork`: The text goes to a subagent.
//!
//! **Budget.** The listing gets 1% of the context: 30,000 characters, or 8,000 on models up to version 4.6
//! (40,000 with `[1m]`). Built-in skills take 6,314 of that, and CJK characters count double. Past the budget
//! every name stays, and each description stays if it still fits: the most used first, then managed, user and
//! project skills, then commands. `skillListingBudgetFraction`, `skillListingMaxDescChars`,
//! `disableBundledSkills`, `skillOverrides`, `SLASH_COMMAND_TOOL_CHAR_BUDGET` and deny rules for `Skill` and
//! `Agent` are modelled.
//!
//! **Invoking** sends the text with its comments. An `@path` in it starts at the start folder, not at the skill,
//! and does not recurse.
//!
//! **Subagents.** Explore and Plan get no memory files. The others get all that arrives at launch, and nothing
//! that the main conversation loaded on demand. `omitClaudeMd` leaves only the managed policy. `skills` preloads
//! skills, and `memory` adds the subagent's own `MEMORY.md`. A subagent sees the listing of skills unless its
//! tools lack `Skill`.
//!
//! **Compaction.** The launch files, the listing and invoked skills return, a skill of over 20,000 characters cut
//! to 19,900 and without the files that it attached. A file that loaded on demand returns only if it is among the
//! five last modified of all files read or loaded.
//!
//! A manual `/compact` is not recorded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::session::Session;
use super::settings::{DENY, switch};
use super::skill_listing;
use crate::agents::homes::names_folder;
use crate::agents::settings::{Node, strongest};
use crate::agents::skill_files::{self, Bases, Fault, refuse_if};
use crate::agents::skill_search::Base::{Managed, Own, Plugin, Project};
use crate::agents::skill_search::{Root, Shape};
use crate::model::SkillKind::{self, Command, Subagent};
use crate::model::{
    Cause, Encoding, Fate, FrontmatterState, Level, ListingLimit, Load, Refusal, Role, Scope,
    Setting, Skill, Source, SubagentMemory, Trigger,
};
use crate::parse::globs::paths_patterns;
use crate::parse::skill_text::Header;
use crate::text::lines::utf16_prefix;
use crate::text::squeeze;

const LARGEST_SKILL: u64 = 1_000_000;
const LONGEST_FIRST_LINE: usize = 100;
const FOLDERS: Shape = Shape::Folders { depth: 1..=1, hidden: true, linked_files: true };
const FILES: Shape = Shape::Files { extension: "md", nested: true };
const ROOTS: &[Root] = &[
    Root(SkillKind::Skill, Managed, ".claude/skills", &FOLDERS),
    Root(SkillKind::Skill, Own, "skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".claude/skills", &FOLDERS),
    Root(Command, Managed, ".claude/commands", &FILES),
    Root(Command, Own, "commands", &FILES),
    Root(Command, Project, ".claude/commands", &FILES),
    Root(Subagent, Managed, ".claude/agents", &FILES),
    Root(Subagent, Project, ".claude/agents", &FILES),
    Root(Subagent, Own, "agents", &FILES),
    Root(SkillKind::Skill, Plugin, "skills", &FOLDERS),
    Root(Command, Plugin, "commands", &FILES),
    Root(Subagent, Plugin, "agents", &FILES),
];
/// Where other agents keep skills that are often taken to be for all.
const SHARED_ROOTS: &[Root] = &[Root(SkillKind::Skill, Project, ".agents/skills", &FOLDERS)];

impl Session<'_> {
    /// What it finds at launch, listed as it would be for `model`.
    pub(super) fn skills(&self, model: Option<&str>) -> Vec<Load> {
        let reader = self.places.reader;
        let managed = Some(self.places.managed.clone());
        let bases = Bases { managed, projects: self.skill_folders(), plugins: self.plugins() };
        let mut loads = skill_files::find(reader, ROOTS, &bases, read);
        // Of two subagents with one name in one folder, the later counts.
        let root = |load: &Load| load.skill.as_ref().map(|skill| skill.root.clone());
        let is_run = |a: &Load, b: &Load| a.role == Role::Subagent && root(a) == root(b);
        loads.chunk_by_mut(is_run).for_each(<[Load]>::reverse);
        loads.iter_mut().for_each(|load| self.scope(load));
        // A skill that is kept from the listing leaves its name to the next.
        skill_files::shadow(reader, &mut loads, |load, skill| {
            skill.is_for_model() && load.scope.is_none()
        });
        self.apply_settings(&mut loads);
        self.fit_skills(&mut loads, model);
        loads.iter_mut().for_each(|load| self.deny_call(load));
        loads
    }

    /// The same, and those that wait for a read, another start folder or another agent.
    pub(super) fn all_skills(&self) -> Vec<Load> {
        let (reader, mut loads) = (self.places.reader, self.skills(None));
        let folders = skill_files::other_folders(reader, ROOTS, &self.skill_folders());
        let nested =
            Vec::from_iter(folders.iter().flat_map(|folder| self.nested_skills(folder, &loads)));
        loads.extend(nested);
        for mut load in skill_files::find_in(reader, SHARED_ROOTS, self.workspace.root(), read) {
            let reason = "Claude Code does not look in .agents/skills; link the skill's folder into .claude/skills";
            load.fate = Fate::Never(Refusal::new(Cause::Foreign, reason));
            (load.role, load.skill) =
                (Role::Foreign, load.skill.map(|skill| skill.unread().into()));
            loads.push(load);
        }
        loads
    }

    /// What a `folder` holds that is not searched at launch, beside the `outer` ones that are.
    pub(super) fn nested_skills(&self, folder: &Path, outer: &[Load]) -> Vec<Load> {
        let reader = self.places.reader;
        let mut loads = skill_files::find_in(reader, ROOTS, folder, read);
        let is_below = folder.starts_with(self.start);
        let is_ignored = !loads.is_empty() && self.workspace.is_ignored(folder, true);
        refuse_if(&mut loads, |load, _| match load.role {
            Role::Skill if is_below && is_ignored => Some(Refusal::new(
                Cause::Ignored,
                "Claude Code skips the skills of a folder that git ignores",
            )),
            Role::Skill if is_below => None,
            _ => Some(skill_files::other_start(reader, folder)),
        });
        for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
            load.fate = Fate::OnDemand(vec![Trigger { folder: folder.into(), scope: None }]);
        }
        for skill in skill_files::live(&mut loads) {
            let mut others = outer.iter().filter(|load| load.role != Role::Subagent);
            if others.any(|load| load.skill.as_ref().is_some_and(|it| it.name == skill.name)) {
                (skill.name, skill.alias) =
                    (format!("{}:{}", self.workspace.name(folder), skill.name), None);
            }
        }
        self.apply_settings(&mut loads);
        loads.iter_mut().for_each(|load| self.deny_call(load));
        loads
    }

    /// From the start folder up to the top of its checkout.
    fn skill_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for folder in self.start.ancestors().take_while(|&one| Some(one) != self.workspace.home()) {
            folders.push(folder.to_owned());
            if self.workspace.is_repository(folder) {
                break;
            }
        }
        folders
    }

    fn plugins(&self) -> Vec<(String, PathBuf)> {
        let layers = self.settings.read_files();
        let Some(config) =
            self.places.config.as_ref().filter(|_| strongest(&layers, "enabledPlugins").is_some())
        else {
            return Vec::new();
        };
        let state = self.places.reader.state(&config.join("plugins/installed_plugins.json"));
        let plugins =
            state["plugins"].as_object().into_iter().flatten().filter_map(|(id, copies)| {
                self.settings.member("enabledPlugins", id).filter(|node| *node.value == true)?;
                let copy = copies.as_array()?.iter().find(|copy| {
                    let is_here = |key| {
                        [self.start, self.places.project_key()]
                            .iter()
                            .any(|it| names_folder(key, it))
                    };
                    copy["projectPath"].as_str().is_none_or(is_here)
                })?;
                Some((id.split('@').next()?.to_owned(), config.join(copy["installPath"].as_str()?)))
            });
        plugins.collect()
    }

    /// Makes a skill that has `paths` wait for a read.
    fn scope(&self, load: &mut Load) {
        let is_open = load.role == Role::Skill && load.refusal().is_none();
        let Some(source) = load.source.as_ref().filter(|it| is_open && it.text.contains("paths"))
        else {
            return;
        };
        let patterns = Header::of(source).field("paths").map(|field| paths_patterns(field, source));
        if let Some(patterns) = patterns.filter(|patterns| !patterns.is_empty()) {
            load.scope = Some(Arc::new(Scope { base: self.start.into(), patterns }));
            load.fate = Fate::OnDemand(vec![Trigger {
                folder: self.start.into(),
                scope: load.scope.clone(),
            }]);
        }
    }

    fn apply_settings(&self, loads: &mut [Load]) {
        if loads.is_empty() {
            return;
        }
        let mode =
            ["CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"].into_iter().find(|it| self.is_on(it));
        let longest = self.longest_description();
        refuse_if(loads, |load, skill| {
            if let Some(mode) = mode.filter(|_| load.level != Level::Managed) {
                return Some(Refusal::new(
                    Cause::Disabled,
                    format!("{mode} is set, which turns it off"),
                ));
            }
            let rule = match skill.kind {
                Subagent => self
                    .denial(&["Agent", "Task"], Some(skill))
                    .or(self.denial(&["Agent", "Task"], None)),
                _ => self.denial(&["Skill"], None),
            };
            rule.map(|rule| self.denied(rule))
        });
        for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
            let Some(skill) = load.skill.as_deref_mut().filter(|it| it.kind != Subagent) else {
                continue;
            };
            let choice = self
                .settings
                .member("skillOverrides", &skill.name)
                .filter(|_| skill.plugin.is_none());
            let reason = |node: Node| {
                let file = self.workspace.name(&node.settings.file.path);
                format!("`skillOverrides` in {file} says {}", node.value)
            };
            match choice.map(|node| (node.value.as_str().unwrap_or_default(), node)) {
                Some(("off", node)) => {
                    load.refuse(Refusal::new(Cause::Disabled, reason(node)).by(node.place()))
                }
                _ if !skill.is_for_model() => skill.unlist(),
                Some(("user-invocable-only", node)) => {
                    skill.limit_by(ListingLimit::Manual, reason(node));
                    skill.unlist();
                }
                Some(("name-only", node)) => {
                    skill.limit_by(ListingLimit::Setting, reason(node));
                    skill.list("");
                }
                _ => skill_listing::cut(skill, longest),
            }
        }
    }

    /// A deny rule for one skill leaves it in the listing.
    fn deny_call(&self, load: &mut Load) {
        let skill =
            load.skill.as_deref().filter(|it| it.kind != Subagent && load.refusal().is_none());
        if let Some(rule) = skill.and_then(|skill| self.denial(&["Skill"], Some(skill))) {
            load.fate = Fate::Never(self.denied(rule));
        }
    }

    /// The deny rule for one of `tools` as a whole, or for its use on `skill`.
    fn denial(&self, tools: &[&str], skill: Option<&Skill>) -> Option<&Setting> {
        self.settings.all(DENY).find(|rule| {
            let (tool, subject) = rule.value.split_once('(').unwrap_or((&rule.value, "*"));
            let subject = subject.trim_end_matches(')').trim_start_matches('/');
            let prefix = subject.strip_suffix(":*").or(subject.strip_suffix(" *"));
            let names = |skill: &Skill| {
                skill.is_called(subject) || prefix.is_some_and(|it| skill.name.starts_with(it))
            };
            tools.contains(&tool) && skill.map_or(subject == "*", names)
        })
    }

    fn denied(&self, rule: &Setting) -> Refusal {
        let (value, file) = (rule.clone().masked().value, self.workspace.name(&rule.path));
        let reason = format!("the deny rule `{value}` in {file} refuses it");
        Refusal::new(Cause::Disabled, reason).by(rule.place()).about(value)
    }
}

fn read(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    let garbled;
    let source = match source.encoding {
        Encoding::Utf16 => {
            garbled = Source::from_text(&source.misread());
            &garbled
        }
        _ => source,
    };
    if source.size > LARGEST_SKILL {
        return Err((1, "it is over 1 MB".into()));
    }
    let header = Header::of(source);
    let is_on = |key| header.text(key).and_then(switch) == Some(true);
    skill.body = header.end();
    match header.text("description") {
        Some(text) => skill_files::describe(
            skill,
            source,
            text,
            header.field("description").map(|it| it.line),
        ),
        None => skill.description = first_line(&source.text[skill.body..], skill.kind),
    }
    if skill.kind == Subagent {
        read_subagent(skill, &header)?;
        if is_on("omitClaudeMd") {
            skill.memory = SubagentMemory::Managed;
        }
    } else {
        if let Some(occasion) = header.text("when_to_use") {
            skill.description += &format!(" - {}", squeeze(occasion));
        }
        let alias = header.text("name").filter(|name| skill.kind != Command && *name != skill.name);
        skill.alias = alias.filter(|_| skill.plugin.is_none()).map(Into::into);
        if is_on("disable-model-invocation") {
            skill.limit_by(
                ListingLimit::Manual,
                "`disable-model-invocation` keeps it from the model",
            );
        }
    }
    if let Some(plugin) = &skill.plugin {
        skill.name = format!("{plugin}:{}", skill.name);
    }
    Ok(())
}

fn read_subagent(skill: &mut Skill, header: &Header) -> Result<(), Fault> {
    let name = header.text("name");
    if let Some(name) = name {
        skill.name = name.into();
    }
    let line = header.field("name").map_or(1, |field| field.line);
    match &header.block {
        _ if skill.plugin.is_some() => Ok(()),
        Some(block) if let Some(error) = &block.error => {
            Err(skill_files::not_yaml((error.line, error.message.clone())))
        }
        Some(block) if block.state == FrontmatterState::Unclosed => {
            Err((1, "its frontmatter is never closed".into()))
        }
        _ if !header.parses() => Err((1, "it does not open with frontmatter".into())),
        _ if name.is_none() => Err(skill_files::lacks("name")),
        _ if skill.name.contains(':') || skill.name.starts_with('-') => {
            Err((line, "its name holds a colon or starts with a hyphen".into()))
        }
        _ if skill.line.is_none() => Err(skill_files::lacks("description")),
        _ => Ok(()),
    }
}

/// What stands in for a description.
fn first_line(body: &str, kind: SkillKind) -> String {
    let mut lines = body.trim_start_matches('\u{FEFF}').lines().map(str::trim);
    let Some(line) = lines.find(|line| !line.is_empty()) else {
        return if kind == Command { "Custom command" } else { "Skill" }.into();
    };
    let line = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line).trim_start();
    match line.encode_utf16().count() > LONGEST_FIRST_LINE {
        true => format!("{}...", utf16_prefix(line, LONGEST_FIRST_LINE - 3)),
        false => line.into(),
    }
}
