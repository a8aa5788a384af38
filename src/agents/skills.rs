//! Skills, commands and subagents across agents: their place in a survey, and the context that they make.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::load_set::LoadSet;
use super::reader::Reader;
use super::sent::{Context, Situation};
use super::{claude, codex, copilot_cli, gemini, opencode};
use crate::files::Workspace;
use crate::model::{Agent, Arrival, Load, Role, SkillKind, Survey};
use crate::parse::skill_text::Block;
use crate::text::is_among;

/// Every skill, command and subagent that bears on the project, each with its [`Load::skill`].
fn skills(workspace: &Workspace, start: &Path, agent: Agent) -> Vec<Load> {
    let reader = Reader { workspace, start, agent };
    match agent {
        Agent::Claude => claude::skills(reader),
        Agent::Codex => codex::skills(reader),
        Agent::Gemini => gemini::skills(reader),
        Agent::CopilotCli => copilot_cli::skills(reader),
        Agent::Opencode => opencode::skills(reader),
        _ => Vec::new(),
    }
}

/// Turns the memory files in `context` into all that the model has in this `situation`.
pub fn situate(reader: Reader, context: &mut Context, situation: &Situation) {
    let Reader { workspace, start, agent } = reader;
    match agent {
        Agent::Claude => return claude::situate(reader, context, situation),
        Agent::Codex => codex::situate(reader, context, situation),
        Agent::Gemini => gemini::situate(reader, context, situation),
        _ if situation.subagent.is_some() => {
            return context.refuse(format!("The subagents of {} are not modelled.", agent.title()));
        }
        _ => context.offer(&skills(workspace, start, agent), situation),
    }
    if situation.compacted {
        // What came as the result of a tool is part of the conversation that gets summed up.
        context.on_demand.clear();
        context.skill.clear();
        let note = format!(
            "The compaction of {} is not recorded; this is what it sends with every request.",
            agent.title()
        );
        context.notes.extend((agent != Agent::Codex).then_some(note));
    }
}

/// Whether some agent has a skill or subagent of this name built in.
pub fn is_built_in(kind: SkillKind, name: &str) -> bool {
    match kind {
        SkillKind::Subagent => {
            claude::SUBAGENTS.iter().any(|known| known.0 == name)
                || codex::SUBAGENTS.iter().chain(&gemini::SUBAGENTS).any(|known| *known == name)
        }
        _ => claude::SKILLS.iter().chain(&codex::SKILLS).any(|known| known.0 == name),
    }
}

/// Adds the agent's skills to its `survey`. A file that also arrives as memory keeps that fate.
pub fn add_to(survey: &mut Survey, workspace: &Workspace, start: &Path) {
    let mut found = LoadSet::new(workspace);
    found.extend(skills(workspace, start, survey.agent));
    if found.loads().is_empty() {
        return;
    }
    found.read_lost_from(0);
    let installed = installed(workspace);
    let known: FxHashMap<_, _> =
        (0..).zip(&survey.loads).map(|(index, load)| (load.path.clone(), index)).collect();
    for mut load in found.finish() {
        // The text of a plugin is nobody's instruction to this project; it only takes room in the listing.
        if load.skill.as_ref().is_some_and(|skill| skill.plugin.is_some()) {
            (load.source, load.losses, load.scope) = (None, Vec::new(), None);
        }
        let is_installed = is_installed(workspace, &load, &installed);
        load.skill.iter_mut().for_each(|skill| skill.is_installed = is_installed);
        match known.get(&load.path).map(|&index: &usize| &mut survey.loads[index]) {
            None => survey.loads.push(load),
            Some(other) if other.arrival() == Arrival::Never && load.role != Role::Foreign => {
                *other = load
            }
            Some(other) if load.refusal().is_none() => other.skill = load.skill,
            Some(_) => {}
        }
    }
    survey.loads.sort_by_key(Load::arrival);
}

/// The names of the skills that an installer has copied into the project.
fn installed(workspace: &Workspace) -> FxHashSet<String> {
    let text = |name| workspace.text(&workspace.root().join(name)).unwrap_or_default();
    let json = |name| serde_json::from_str::<serde_json::Value>(&text(name)).unwrap_or_default();
    let (skills, prpm) = (json("skills-lock.json"), json("prpm.lock"));
    let agents = toml::from_str::<serde_json::Value>(&text("agents.lock")).unwrap_or_default();
    let entries = [&skills["skills"], &prpm["packages"], &agents["skills"]];
    let entries = entries.into_iter().filter_map(|all| all.as_object()).flatten();
    let is_own = |entry: &serde_json::Value| {
        entry["sourceType"] == "local"
            || entry["source"].as_str().is_some_and(|it| it.starts_with("path:"))
    };
    // A key may be as long as `@scope/name#format`.
    let names = entries
        .filter(|(_, entry)| !is_own(entry))
        .filter_map(|(key, _)| key.split('#').next()?.rsplit('/').next());
    names.map(Into::into).collect()
}

/// Whether a lockfile names the skill, or it has the marks of one that was published.
fn is_installed(workspace: &Workspace, load: &Load, installed: &FxHashSet<String>) -> bool {
    const KEYS: &str = "license author homepage source repository github-repo";
    const FILES: &str = "LICENSE LICENSE.txt LICENSE.md _meta.json metadata.json .clawhub";
    let (Some(skill), Some(source)) = (&load.skill, &load.source) else { return false };
    let header = Block::of(&source.text).map_or("", |block| block.text);
    let mut keys = header.lines().filter_map(|line| line.trim_start().split_once(':'));
    let has_file = || {
        workspace
            .entries(load.folder())
            .iter()
            .any(|entry| is_among(&entry.name.to_string_lossy(), FILES))
    };
    installed.contains(&skill.name)
        || keys.any(|(key, _)| is_among(key, KEYS))
        || (skill.kind == SkillKind::Skill && has_file())
}
