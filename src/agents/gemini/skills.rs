//! Gemini CLI's skills and subagents.
//!
//! Skills lie in `.agents/skills` and `.gemini/skills`, at home and in the start folder only, at most one folder
//! deep. A skill needs a `name` and a `description`. The project's beats the user's, which beats an extension's.
//! `skills.disabled`, `skills.enabled` and a system prompt without `${AgentSkills}` take skills out.
//!
//! A subagent is a `.md` file in `.gemini/agents` with valid YAML, a lower-case name, and only known keys and
//! tools. A project's is listed once the user has acknowledged that version of it. All subagents get the launch
//! files, and only `generalist` gets the listings.
//!
//! A later version may know more keys and tools. Its compaction is not recorded.

use serde_yaml::Value;

use super::session::Session;
use crate::agents::homes::names_folder;
use crate::agents::sent::{Context, Sent, Situation, started};
use crate::agents::settings::strongest;
use crate::agents::skill_files::{self, Bases, Fault, lacks, refuse_if};
use crate::agents::skill_search::Base::{Home, Own, Plugin, Project};
use crate::agents::skill_search::{Root, Shape};
use crate::model::SkillKind::{self, Subagent};
use crate::model::{Cause, Level, ListingLimit, Load, Refusal, Skill, Source};
use crate::text::is_among;

pub const BUILT_IN: [&str; 4] =
    ["generalist", "codebase_investigator", "cli_help", "browser_agent"];
const KEYS: &str =
    "name description kind display_name tools mcp_servers model temperature max_turns timeout_mins";
const TOOLS: &str = "* glob grep_search search_file_content list_directory read_file read_many_files write_file replace \
                     run_shell_command web_fetch google_web_search write_todos save_memory activate_skill ask_user \
                     get_internal_docs enter_plan_mode exit_plan_mode update_topic complete_task invoke_agent \
                     read_mcp_resource list_mcp_resources";
const TOOL_PREFIXES: [&str; 3] = ["mcp_", "discovered_tool_", "tracker_"];
const FOLDERS: Shape = Shape::Folders { depth: 0..=1, hidden: false, linked_files: true };
const FILES: Shape = Shape::Files { extension: "md", nested: false };
const ROOTS: &[Root] = &[
    Root(SkillKind::Skill, Project, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".gemini/skills", &FOLDERS),
    Root(SkillKind::Skill, Home, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Own, "skills", &FOLDERS),
    Root(SkillKind::Skill, Plugin, "skills", &FOLDERS),
    Root(Subagent, Project, ".gemini/agents", &FILES),
    Root(Subagent, Own, "agents", &FILES),
    Root(Subagent, Plugin, "agents", &FILES),
];

impl Session<'_> {
    /// What it finds at launch; if `all`, also what another start folder would give it.
    pub(super) fn skills(&self, all: bool) -> Vec<Load> {
        let reader = self.reader;
        let enabled = self.choices.extensions(reader).into_iter().filter(|one| one.is_enabled);
        let plugins = enabled.map(|one| (one.name, one.folder)).collect();
        let bases = Bases { projects: vec![reader.start.into()], plugins, ..Bases::default() };
        let mut loads = skill_files::find(reader, ROOTS, &bases, read);
        refuse_if(&mut loads, |load, skill| match skill.kind {
            Subagent => self.unusable(load, skill),
            _ => self.switched_off(skill),
        });
        skill_files::shadow(reader, &mut loads, |_, _| true);
        if let Some(prompt) = self.own_prompt() {
            for skill in skill_files::live(&mut loads) {
                let slot = if skill.kind == Subagent { "${SubAgents}" } else { "${AgentSkills}" };
                if !prompt.contains(slot) {
                    let reason = format!(
                        "it is not listed, because the prompt that GEMINI_SYSTEM_MD names lacks `{slot}`"
                    );
                    skill.limit_by(ListingLimit::Setting, reason);
                    skill.unlist();
                }
            }
        }
        if all {
            loads.extend(skill_files::from_other_starts(reader, ROOTS, &bases.projects, read));
        }
        loads
    }

    /// Turns the memory files in `context` into all that the model has in this `situation`.
    pub(super) fn situate(&self, context: &mut Context, situation: &Situation) {
        let skills = self.skills(false);
        match situation.subagent.as_ref().map(|name| (name, started(&skills, name, &BUILT_IN))) {
            Some((_, Err(reason))) => context.refuse(reason),
            Some((_, Ok(Some(own)))) => context.launch.insert(0, Sent::body_of(own)),
            Some((name, _)) if name != "generalist" => {}
            _ => context.offer(&skills, situation),
        }
    }

    fn switched_off(&self, skill: &Skill) -> Option<Refusal> {
        let layers = self.choices.layers();
        let lists = layers
            .iter()
            .filter(|layer| layer.file.is_read)
            .filter_map(|layer| layer.get("skills.disabled"));
        let mut names = lists.flat_map(|list| list.items());
        let all = strongest(layers, "skills.enabled").filter(|node| *node.value == false);
        let node = all.or_else(|| {
            names.find(|name| {
                name.value.as_str().is_some_and(|it| it.to_lowercase() == skill.name.to_lowercase())
            })
        })?;
        let key = if all.is_some() { "skills.enabled" } else { "skills.disabled" };
        let reason = format!(
            "`{key}` in {} turns it off",
            self.reader.workspace.name(&node.settings.file.path)
        );
        Some(Refusal::new(Cause::Disabled, reason).by(node.place()))
    }

    fn unusable(&self, load: &Load, skill: &Skill) -> Option<Refusal> {
        if load.found_as.file_name()?.as_encoded_bytes().starts_with(b"_") {
            return Some(Refusal::new(
                Cause::Disabled,
                "Gemini CLI skips a subagent whose file name starts with `_`",
            ));
        }
        let is_acknowledged = || {
            let state =
                self.reader.state(&self.choices.home.as_ref()?.join("acknowledgments/agents.json"));
            let (_, known) =
                state.as_object()?.iter().find(|(key, _)| names_folder(key, self.reader.start))?;
            let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha256);
            hasher.update(self.reader.workspace.text(&load.path)?.as_bytes());
            Some(known[&skill.name] == hasher.try_finalize().ok()?.to_string())
        };
        let reason = "Gemini CLI offers a project's subagent only once you have acknowledged this version of it";
        (load.level != Level::User && is_acknowledged() != Some(true))
            .then(|| Refusal::new(Cause::Unapproved, reason))
    }

    /// The text that takes the place of the vendor's system prompt.
    fn own_prompt(&self) -> Option<String> {
        let (workspace, start) = (self.reader.workspace, self.reader.start);
        let value = workspace.variable("GEMINI_SYSTEM_MD")?.trim();
        match value.to_lowercase().as_str() {
            "0" | "false" => None,
            "1" | "true" => workspace.text(&start.join(".gemini/system.md")),
            _ => workspace.text(&workspace.resolve(value, start)),
        }
    }
}

fn read(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    let block = skill_files::block(source)?;
    let keys = match block.keys() {
        Err(fault) if skill.kind == Subagent => return Err(skill_files::not_yaml(fault)),
        keys => keys.unwrap_or_default(),
    };
    let parsed = |key: &str| keys.get(key).and_then(Value::as_str).map(str::to_owned);
    let is_strict = skill.kind == Subagent || parsed("name").and(parsed("description")).is_some();
    let text = |key| if is_strict { parsed(key) } else { block.loose_value(key) }.ok_or(lacks(key));
    (skill.name, skill.body) = (text("name")?, block.end);
    skill_files::describe(skill, source, &text("description")?, block.line("description"));
    if skill.kind != Subagent {
        skill.name = skill.name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
        return Ok(());
    }

    let at = |key: &str, fault: String| Err((block.line(key).unwrap_or(1), fault));
    let is_known =
        |tool: &str| is_among(tool, TOOLS) || TOOL_PREFIXES.iter().any(|it| tool.starts_with(it));
    if !skill.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_')) {
        return at(
            "name",
            "its name holds more than lower-case letters, digits, `-` and `_`".into(),
        );
    } else if parsed("kind").is_some_and(|kind| kind == "remote") {
        return Ok(());
    } else if let Some(key) = keys.keys().filter_map(Value::as_str).find(|key| !is_among(key, KEYS))
    {
        return at(key, format!("it has the unknown key `{key}`"));
    }
    match keys.get("tools").map(Value::as_sequence) {
        Some(None) => at("tools", "`tools` is not a list".into()),
        Some(Some(tools))
            if let Some(tool) = tools.iter().filter_map(Value::as_str).find(|it| !is_known(it)) =>
        {
            at("tools", format!("it names the unknown tool `{tool}`"))
        }
        _ => Ok(()),
    }
}
