//! The files of a project, as `list` and `check --json` show them.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::agents::unread;
use crate::check::arrivals::AgentArrival;
use crate::model::{
    Agent, Arrival, Cause, Content, Level, Listing, Load, Role, Snapshot, lossy_path,
};
use crate::text::shorten;

/// One file as one agent treats it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedFile {
    /// The path that the agent finds it by.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The same with links resolved.
    #[serde(serialize_with = "lossy_path")]
    pub real_path: PathBuf,
    /// The agent.
    pub agent: Agent,
    /// Where it comes from: `managed`, `user`, `user-rule`, `ancestor`, `project`, `project-rule`,
    /// `local`, `subdir`, `import`, `skill`, `command`, `subagent` or `foreign`.
    pub scope: &'static str,
    /// How many lines it has.
    pub lines: usize,
    /// How many bytes it has.
    pub bytes: u64,
    /// How many of its lines the model gets.
    pub sent_lines: usize,
    /// How many of its bytes the model gets.
    pub sent_bytes: usize,
    /// Whether its end is lost to a size limit.
    pub is_cut: bool,
    /// Whether it arrives with the first request.
    pub loads_at_launch: bool,
    /// When it arrives.
    pub arrival: Arrival,
    /// Why it never does, as a keyword.
    pub cause: Option<Cause>,
    /// When it arrives or why it does not, in words; `None` at launch.
    pub reason: Option<String>,
    /// The file that imports it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_by: Option<String>,
    /// How many imports lead to it.
    pub hops: u8,
    /// For a rule, what its frontmatter asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<RuleMode>,
    /// A rule's patterns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globs: Vec<String>,
    /// A rule's description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What it offers, if it is a skill, command or subagent of this agent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<ListedSkill>,
    /// When the file reaches each of the modelled agents.
    pub agents: Vec<AgentArrival>,
}

/// A skill, command or subagent as one agent offers it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedSkill {
    /// What it is invoked by.
    pub name: String,
    /// How much of it the model sees beforehand.
    pub listing: Listing,
    /// That text.
    pub entry: String,
    /// Why it is not listed whole, in words.
    pub limit: Option<String>,
    /// Whether it is listed only once the model reads certain files.
    pub waits_for_read: bool,
}

/// When a rule asks to be loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RuleMode {
    /// Its frontmatter says always.
    Always,
    /// With the files that its patterns match.
    PathScoped,
    /// It does not say, so each agent's default holds.
    Unscoped,
}

/// An entry for each file as the leading agent treats it; if `for_each_agent`, then the same for the others.
pub fn files(snapshot: &Snapshot, for_each_agent: bool) -> Vec<ListedFile> {
    let mut routes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for survey in &snapshot.surveys {
        for load in &survey.loads {
            routes.entry(&load.path).or_default().push((survey.agent, load));
        }
    }
    let route = |load: &Load, agent| {
        routes[&load.path].iter().find(|route| route.0 == agent).map(|route| route.1)
    };
    let contents = FxHashMap::from_iter(snapshot.contents());
    let all = snapshot.surveys.first().map_or(&[][..], |lead| &lead.loads);
    let shown = snapshot.surveys.iter().take(if for_each_agent { usize::MAX } else { 1 });
    let loads = shown.flat_map(|survey| {
        let others = all.iter().filter(|load| route(load, survey.agent).is_none());
        let others = others.map(|load| unread(load, survey.agent));
        survey.loads.iter().cloned().chain(others).map(|load| (survey.agent, load))
    });
    let files = loads.map(|(agent, load)| {
        let load = &load;
        let arrivals = snapshot.surveys.iter().map(|survey| match route(load, survey.agent) {
            Some(own) => {
                AgentArrival::new(survey.agent, own.arrival(), own.reason(&snapshot.start))
            }
            None => AgentArrival::foreign(survey.agent),
        });
        let mut own_first =
            std::iter::once(load).chain(routes[&load.path].iter().map(|route| route.1));
        let rule = own_first.find(|load| load.role == Role::Rule).zip(contents.get(&*load.path));
        let patterns =
            rule.and_then(|(rule, _)| rule.scope.as_ref()).map_or(&[][..], |scope| &scope.patterns);
        let (sent_lines, sent_bytes) = load.sent_size();
        ListedFile {
            path: load.found_as.clone(),
            real_path: load.path.clone(),
            agent,
            scope: scope(load),
            lines: load.source.as_ref().map_or(0, |source| source.lines.count()),
            bytes: load.source.as_ref().map_or(0, |source| source.size),
            sent_lines,
            sent_bytes,
            is_cut: load.is_cut(),
            loads_at_launch: load.arrival() == Arrival::Launch,
            arrival: load.arrival(),
            cause: load.refusal().map(|refusal| refusal.cause),
            reason: load.reason(&snapshot.start),
            imported_by: load.importer.as_ref().map(|importer| importer.path.display().to_string()),
            hops: load.hops,
            mode: rule.map(|(rule, content)| match rule.scope {
                Some(_) => RuleMode::PathScoped,
                None if asks_for_always(content) => RuleMode::Always,
                None => RuleMode::Unscoped,
            }),
            globs: patterns.iter().map(|pattern| pattern.written.clone()).collect(),
            description: rule.and_then(|(_, content)| description(content)),
            skill: load.skill.as_ref().filter(|_| load.role != Role::Foreign).map(|skill| {
                ListedSkill {
                    name: skill.name.clone(),
                    listing: skill.listing,
                    entry: skill.entry.clone(),
                    limit: skill.limit.as_ref().map(|(_, reason)| reason.clone()),
                    waits_for_read: !load.triggers().is_empty(),
                }
            }),
            agents: arrivals.collect(),
        }
    });
    files.collect()
}

/// Whether the frontmatter says, in the words of any tool, that the rule is for every conversation.
pub fn asks_for_always(content: &Content) -> bool {
    content.document.frontmatter.iter().flat_map(|block| &block.fields).any(|field| {
        let value = field.text(&content.source).to_lowercase();
        let value = value.split(" #").next().unwrap_or_default();
        let mut words = value.split([' ', ',', '[', ']', '"', '\'']);
        match field.key.to_lowercase().replace(['_', '-'], "").as_str() {
            "applyto" | "globs" | "paths" => crate::model::Scope::is_everything(words),
            "name" | "title" | "description" => false,
            key if key.contains("always") => {
                words.any(|word| ["true", "yes", "y", "on", "1"].contains(&word))
            }
            _ => words.next().is_some_and(|word| word.starts_with("always")),
        }
    })
}

fn description(content: &Content) -> Option<String> {
    let field = content.document.frontmatter.as_ref()?.field("description")?;
    Some(shorten(&field.text(&content.source), 500)).filter(|text| !text.is_empty())
}

fn scope(load: &Load) -> &'static str {
    match (load.role, load.level) {
        (Role::Import, _) => "import",
        (Role::Skill | Role::Command | Role::Subagent, _) => load.role.as_str(),
        (Role::Foreign | Role::NearMiss, _) => "foreign",
        (Role::AgentsMd, _) if load.arrival() == Arrival::Never => "foreign",
        (_, Level::Managed) => "managed",
        (Role::Rule, Level::User) => "user-rule",
        (_, Level::User) => "user",
        (_, Level::Nested) => "subdir",
        (_, Level::Ancestor) => "ancestor",
        (Role::Rule, _) => "project-rule",
        (Role::Local, _) => "local",
        _ => "project",
    }
}
