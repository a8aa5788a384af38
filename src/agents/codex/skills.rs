//! Codex's skills and subagents.
//!
//! Skills lie in `.agents/skills` and `.codex/skills`, at home and from the project's root down to the start
//! folder, up to six folders deep. A skill needs valid frontmatter at the first byte, a description, and a name
//! of at most 64 characters. Skills of one name are all listed. `agents/openai.yaml` and the user's
//! `[[skills.config]]` can take one out.
//!
//! Only names are listed, unless `features.omit_skill_descriptions` is false. Then a description is cut at 1,024
//! characters. The listing gets `skills.max_context_tokens`, by default 5,440. Past that, long descriptions
//! shrink to one length, and then entries go, the user's first.
//!
//! A subagent is a `.toml` file under `.codex/agents` with `name`, `description` and `developer_instructions`. An
//! `[agents.NAME]` table that names the file can supply the first two. A project's subagents need trust. A
//! subagent gets the `AGENTS.md` files and the listings, and its instructions replace the configured
//! `developer_instructions`. A compaction restores all that arrived at launch.
//!
//! A subagent with an unknown key is dropped, and a later version may know more keys. Plugins are not recorded.

use std::rc::Rc;

use serde_yaml::Value;

use super::config::{self, Configs, DEVELOPER_TEXT};
use crate::agents::sent::{Context, Sent, Situation, started};
use crate::agents::settings::{Node, Settings, not_toml, strongest};
use crate::agents::skill_files::{self, Bases, Fault, lacks, refuse_if};
use crate::agents::skill_search::Base::{Home, Own, Project};
use crate::agents::skill_search::{Root, Shape};
use crate::files::with_slashes;
use crate::model::SkillKind::{self, Subagent};
use crate::model::{Cause, Fate, Level, ListingLimit, Load, Refusal, Role, Skill, Source};
use crate::parse::skill_text::Block;
use crate::text::secrets::redact;
use crate::text::{is_among, squeeze};

pub const BUILT_IN: [&str; 3] = ["default", "explorer", "worker"];
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1_024;
const CONTEXT_TOKENS: u64 = 272_000;
/// Each bundled skill, with the length of its description.
pub const BUNDLED: [(&str, usize); 4] =
    [("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)];
/// A subagent may have its own keys and those of `config.toml`. Of the families that keep growing, any member passes.
const KEYS: &str = "\
    name description nickname_candidates agents allow_login_shell allow_symlinked_codex_home \
    analytics apps apps_mcp_product_sku audio auto_review background_terminal_max_timeout \
    browser_use chatgpt_base_url check_for_update_on_startup cli_auth_credentials_store cloud \
    code_mode compact_prompt computer_use daybreak default_permissions desktop \
    developer_instructions disable_paste_burst features feedback file_opener ghost_snapshot \
    goals hide_agent_reasoning history hooks instructions log_dir marketplaces memories notice \
    notify openai_base_url orchestrator oss_provider otel permissions personality \
    plan_mode_reasoning_effort plugins profile profiles realtime responses \
    responses_api_metadata review_model rollout_trace service_tier shell_environment_policy \
    show_raw_agent_reasoning skills sqlite_home suppress_unstable_features_warning \
    thread_unload_delay_secs tool_output_token_limit tool_suggest tools tui web_search windows";
const KEY_FAMILIES: &str = "model experimental_ include_ mcp_ project sandbox_ forced_ approval";
const FOLDERS: Shape = Shape::Folders { depth: 0..=6, hidden: false, linked_files: false };
const FILES: Shape = Shape::Files { extension: "toml", nested: true };
const ROOTS: &[Root] = &[
    Root(SkillKind::Skill, Project, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".codex/skills", &FOLDERS),
    Root(SkillKind::Skill, Home, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Own, "skills", &FOLDERS),
    Root(Subagent, Project, ".codex/agents", &FILES),
    Root(Subagent, Own, "agents", &FILES),
];

impl Configs<'_> {
    /// What it finds at launch; if `all`, also what another start folder would give it.
    pub(super) fn skills(&self, all: bool) -> Vec<Load> {
        let (reader, chain) = (self.reader, self.reader.chain(self.reader.start, &self.markers));
        let bases =
            Bases { projects: chain.iter().rev().map(Into::into).collect(), ..Bases::default() };
        let (mut loads, layers) =
            (skill_files::find(reader, ROOTS, &bases, read), self.layers(&chain));
        self.name_declared(&mut loads, &layers);
        refuse_if(&mut loads, |load, skill| match skill.kind {
            Subagent
                if load.level == Level::User
                    || self.trusts(&[skill.root.parent()?.parent()?, chain[0]]) =>
            {
                None
            }
            Subagent => Some(Refusal::new(
                Cause::Unapproved,
                "Codex reads a project's subagents only once you trust the project",
            )),
            _ => self.switched_off(load, skill),
        });
        skill_files::shadow(reader, &mut loads, |_, skill| skill.kind == Subagent);
        for load in
            loads.iter_mut().filter(|load| load.role == Role::Skill && load.refusal().is_none())
        {
            let policy = reader.workspace.text(&load.found_as.with_file_name("agents/openai.yaml"));
            let keys = policy.and_then(|text| Block { text: &text, end: 0 }.keys().ok());
            if keys.is_some_and(|keys| {
                Value::Mapping(keys)["policy"]["allow_implicit_invocation"] == false
            }) && let Some(skill) = &mut load.skill
            {
                skill.limit_by(
                    ListingLimit::Manual,
                    "its agents/openai.yaml keeps it from the model",
                );
                skill.unlist();
            }
        }
        fit(&mut loads, &layers);
        if all {
            loads.extend(skill_files::from_other_starts(reader, ROOTS, &bases.projects, read));
        }
        loads
    }

    /// Turns the memory files in `context` into all that the model has in this `situation`.
    pub(super) fn situate(&self, context: &mut Context, situation: &Situation) {
        let skills = self.skills(false);
        match situation.subagent.as_ref().map(|name| started(&skills, name, &BUILT_IN)) {
            Some(Err(reason)) => return context.refuse(reason),
            Some(Ok(Some(own))) => {
                let layers = self.layers(&self.reader.chain(self.reader.start, &self.markers));
                if let Some(node) = strongest(&layers, DEVELOPER_TEXT) {
                    let text = redact(config::text(node).unwrap_or_default());
                    context
                        .launch
                        .retain(|sent| sent.path != node.settings.file.path || sent.text != text);
                }
                let keys =
                    own.source.as_ref().and_then(|source| source.text.parse::<toml::Table>().ok());
                let text =
                    keys.and_then(|keys| Some(keys.get(DEVELOPER_TEXT)?.as_str()?.to_owned()));
                context.launch.insert(0, Sent::of(own, text.unwrap_or_default()));
            }
            _ => {}
        }
        context.offer(&skills, situation);
    }

    /// A subagent that has an `[agents.NAME]` table takes from there what its file lacks.
    fn name_declared(&self, loads: &mut [Load], layers: &[Rc<Settings>]) {
        let workspace = self.reader.workspace;
        for (name, table) in
            layers.iter().filter_map(|layer| layer.get("agents")).flat_map(Node::members)
        {
            let folder = table.settings.file.path.parent().unwrap_or(self.reader.start);
            let file =
                table.value["config_file"].as_str().map(|file| workspace.resolve(file, folder));
            let Some(load) = loads.iter_mut().find(|load| Some(&load.found_as) == file.as_ref())
            else {
                continue;
            };
            let fault = load.refusal().and_then(|refusal| refusal.detail.as_ref());
            let is_mended = ["name", "description", DEVELOPER_TEXT]
                .iter()
                .any(|key| Some(&lacks(key).1) == fault);
            if let Some(skill) = load.skill.as_mut().filter(|_| is_mended) {
                let description =
                    redact(table.value["description"].as_str().unwrap_or(&skill.description))
                        .into_owned();
                (skill.name, skill.description) = (name.into(), squeeze(&description));
                skill.list(&skill.description.clone());
                load.fate = Fate::OnDemand(Vec::new());
            }
        }
    }

    /// Only the user's own configuration can turn a skill off.
    fn switched_off(&self, load: &Load, skill: &Skill) -> Option<Refusal> {
        let user = self.layers(&[]).pop()?;
        let is_about = |entry: &Node| {
            let path = entry.value["path"]
                .as_str()
                .map(|path| self.reader.workspace.resolve(path, self.reader.start));
            entry.value["name"] == skill.name
                || path.is_some_and(|path| self.reader.workspace.probe(&path).real == load.path)
        };
        let entry = user
            .get("skills.config")?
            .items()
            .filter(is_about)
            .last()
            .filter(|entry| entry.value["enabled"] == false)?;
        let reason = format!(
            "`[[skills.config]]` in {} turns it off",
            self.reader.workspace.name(&user.file.path)
        );
        Some(Refusal::new(Cause::Disabled, reason).by(entry.place()))
    }
}

fn read(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    if skill.kind == Subagent {
        return read_subagent(skill, source);
    } else if source.text.starts_with('\u{FEFF}') {
        return Err((1, "it starts with a byte-order mark".into()));
    }
    let block = skill_files::block(source)?;
    let keys = block.repaired_keys().map_err(skill_files::not_yaml)?;
    let text = |key| keys.get(key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
    skill.name = text("name").map_or(skill.name.clone(), squeeze);
    if skill.name.chars().count() > LONGEST_NAME {
        return Err((
            block.line("name").unwrap_or(1),
            format!("its name has over {LONGEST_NAME} characters"),
        ));
    }
    skill_files::describe(
        skill,
        source,
        text("description").ok_or(lacks("description"))?,
        block.line("description"),
    );
    Ok(())
}

fn read_subagent(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    let keys: toml::Table = source.text.parse().map_err(|error| not_toml(error, &source.lines))?;
    let line = |key: &str| {
        source.text.lines().position(|line| line.starts_with(key)).map(|index| index as u32 + 1)
    };
    let text = |key| {
        keys.get(key)
            .and_then(toml::Value::as_str)
            .filter(|it| !it.trim().is_empty())
            .ok_or(lacks(key))
    };
    skill.name = text("name")?.trim().into();
    skill_files::describe(skill, source, text("description")?, line("description"));
    text(DEVELOPER_TEXT)?;
    let is_refused = |(key, value): &(&String, &toml::Value)| {
        let is_known =
            is_among(key, KEYS) || KEY_FAMILIES.split(' ').any(|start| key.starts_with(start));
        !is_known || (is_among(key, "tools skills") && !value.is_table())
    };
    match keys.iter().find(is_refused) {
        Some((key, _)) => Err((
            line(key).unwrap_or(1),
            format!("it has the key `{key}`, which is unknown or of another form"),
        )),
        None => Ok(()),
    }
}

/// Shortens the descriptions to one length that fits the budget, and then drops whole entries.
fn fit(loads: &mut [Load], layers: &[Rc<Settings>]) {
    let value = |key| strongest(layers, key).map(|node| node.value);
    let number = |key| value(key).and_then(serde_json::Value::as_u64);
    let budget = number("skills.max_context_tokens")
        .unwrap_or(number("model_context_window").unwrap_or(CONTEXT_TOKENS) / 50)
        as usize;
    let describes = value("features.omit_skill_descriptions").is_some_and(|omits| *omits == false);
    let has_bundled = value("skills.bundled.enabled").is_none_or(|enabled| *enabled != false);

    let mut entries = Vec::new();
    for Load { found_as, level, skill, .. } in
        loads.iter_mut().filter(|load| load.role == Role::Skill && load.refusal().is_none())
    {
        let Some(skill) = skill.as_deref_mut().filter(|skill| skill.is_for_model()) else {
            continue;
        };
        let file = with_slashes(found_as.trim_prefix(&skill.root));
        let text = match skill.description.chars().count() {
            _ if !describes => String::new(),
            ..=LONGEST_DESCRIPTION => skill.description.clone(),
            _ => format!("{}...", first(&skill.description, LONGEST_DESCRIPTION - 3)),
        };
        entries.push((*level == Level::User, skill, file, text));
    }
    entries.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
    let tokens = |name: &str, file: usize, text: usize| {
        ("- : (file: r0/)\n".len() + name.len() + file + text + usize::from(text > 0)).div_ceil(4)
    };
    let bundled = |most: usize| -> usize {
        let all = BUNDLED.iter().filter(|_| has_bundled);
        all.map(|(name, text)| {
            tokens(name, name.len() + "/SKILL.md".len(), most.min(*text) * usize::from(describes))
        })
        .sum()
    };
    let total = |most: usize| {
        let own = entries
            .iter()
            .map(|(_, skill, file, text)| tokens(&skill.name, file.len(), first(text, most).len()));
        bundled(most) + own.sum::<usize>()
    };
    let lengths = Vec::from_iter(1..=LONGEST_DESCRIPTION);
    let most = lengths.partition_point(|&most| total(most) <= budget);
    let mut room = budget.saturating_sub(bundled(most));
    for (_, skill, file, text) in entries {
        let shown = first(&text, most);
        skill.list(shown);
        if let Some(left) = room.checked_sub(tokens(&skill.name, file.len(), shown.len())) {
            room = left;
        } else {
            skill.unlist();
            skill.limit_by(
                ListingLimit::Budget,
                format!("it is left out of the listing, which gets {budget} tokens"),
            );
            continue;
        }
        if !describes {
            skill.limit_by(ListingLimit::Setting, "Codex lists only the names of skills");
        } else if shown != text {
            let reason = format!(
                "its description is cut at {most} characters, because the listing gets {budget} tokens"
            );
            skill.limit_by(ListingLimit::Budget, reason);
        } else if shown != skill.description {
            let length = skill.description.chars().count();
            let reason = format!(
                "its description has {length} characters, and is cut at {LONGEST_DESCRIPTION}"
            );
            skill.limit_by(ListingLimit::Length, reason);
        }
    }
}

fn first(text: &str, characters: usize) -> &str {
    &text[..text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)]
}
