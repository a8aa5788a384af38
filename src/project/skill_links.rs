//! The skills and subagents that the project's files name, and the files that its skills attach.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::SHORT_HISTORY;
use crate::agents::is_built_in;
use crate::files::Workspace;
use crate::model::{
    Content, File, Kind, Load, Role, Skill, SkillKind, SkillLink, SkillLinkKind, Survey,
};
use crate::parse::skill_names;
use crate::parse::skill_text::{Header, attachments};
use crate::text::closest;
use crate::text::file_names::is_document;

const MOST_LINKS_OF_A_FILE: usize = 200;
/// History is sampled 1, 2, 4 and so on commits back.
const DOUBLINGS: u32 = 10;

/// The names that exist, and of those the ones that the project defines.
#[derive(Default)]
struct Names<'a> {
    all: FxHashSet<String>,
    own: Vec<&'a str>,
}

/// A project that defines no skill, or no subagent, can only mean other people's; such names are left out.
pub fn find(
    workspace: &Workspace,
    files: &[File],
    surveys: &[Survey],
    focus: &[std::path::PathBuf],
) -> Vec<SkillLink> {
    let loads = || surveys.iter().flat_map(|survey| &survey.loads);
    let (mut skills, mut subagents) = (Names::default(), Names::default());
    for (load, skill) in loads().filter_map(|load| Some((load, load.skill.as_deref()?))) {
        let names = if skill.kind == SkillKind::Subagent { &mut subagents } else { &mut skills };
        names.add(skill, &load.found_as, load.found_as.starts_with(workspace.root()));
    }
    if skills.own.is_empty() && subagents.own.is_empty() {
        return Vec::new();
    }
    let mut arriving: FxHashMap<&Path, &Load> = FxHashMap::default();
    for load in loads().filter(|load| load.can_arrive() && load.is_prose()) {
        arriving.entry(&load.path).or_insert(load);
    }
    let attaching = surveys.iter().filter(|survey| survey.agent == crate::model::Agent::Claude);
    let attaching =
        attaching.flat_map(|survey| &survey.loads).filter(|load| load.refusal().is_none());
    let roles: FxHashMap<&Path, Role> = attaching.map(|load| (&*load.path, load.role)).collect();

    let mut links = Vec::new();
    for file in files.iter().filter(|file| focus.is_empty() || focus.contains(&file.path)) {
        let (Some(content), Some(load)) = (&file.content, arriving.get(&*file.path)) else {
            continue;
        };
        if !file.path.starts_with(workspace.root()) {
            continue;
        }
        let named = |line, kind, written: &str| {
            let (names, sought) = match kind {
                SkillLinkKind::Subagent => (&subagents, SkillKind::Subagent),
                _ => (&skills, SkillKind::Skill),
            };
            let name = written.trim_start_matches(['/', '$', '@']);
            // People call a subagent a skill and the other way round, but a preload has to be exact.
            let is_loose = kind != SkillLinkKind::Preload;
            let is_found = names.all.contains(&name.to_lowercase())
                || is_built_in(sought, name)
                || is_loose
                    && (skills.all.contains(name)
                        || subagents.all.contains(name)
                        || is_shipped(workspace, name));
            let suggestion = (!is_found)
                .then(|| closest(name, names.own.iter().copied()))
                .flatten()
                .map(Into::into);
            let link = SkillLink {
                file: file.path.clone(),
                line,
                kind,
                written: written.into(),
                is_found,
                suggestion,
            };
            let is_own = || {
                !names.own.is_empty()
                    && (link.suggestion.is_some() || !is_stranger(workspace, name))
            };
            // A name with a colon is a plugin's.
            (is_found || !name.contains(':') && (!is_loose || is_own())).then_some(link)
        };
        let mut own = Vec::new();
        match roles.get(&*file.path) {
            Some(Role::Subagent) => {
                let header = Header::of(&content.source);
                let line = header.field("skills").map_or(1, |field| field.line);
                let preloads = header.items("skills").into_iter().take(MOST_LINKS_OF_A_FILE);
                own.extend(preloads.filter_map(|name| named(line, SkillLinkKind::Preload, name)));
            }
            Some(Role::Skill | Role::Command) => own.extend(attached(workspace, load, content)),
            _ => {}
        }
        if !load.skill.as_ref().is_some_and(|skill| skill.is_installed) {
            let mentions =
                skill_names::find(&content.source, &content.document).take(MOST_LINKS_OF_A_FILE);
            own.extend(mentions.filter_map(|(line, kind, name)| named(line, kind, name)));
        }
        links.extend(own);
    }
    links
}

impl<'a> Names<'a> {
    fn add(&mut self, skill: &'a Skill, found_as: &Path, is_own: bool) {
        let by_path =
            if skill.kind == SkillKind::Skill { found_as.parent() } else { Some(found_as) };
        let by_path = by_path.and_then(Path::file_stem).and_then(|name| name.to_str());
        let bare = skill.name.rsplit(':').next();
        let names = [Some(&*skill.name), skill.alias.as_deref(), by_path, bare];
        self.all.extend(names.into_iter().flatten().map(str::to_lowercase));
        self.own.extend(is_own.then_some(&*skill.name));
    }
}

/// Whether the project has something of that name that no agent finds, as when it ships skills to its users.
fn is_shipped(workspace: &Workspace, name: &str) -> bool {
    let names =
        ["", ".md", ".agent.md", ".prompt.md", ".toml"].map(|ending| format!("{name}{ending}"));
    names.iter().any(|name| workspace.inventory().named(name).next().is_some())
}

/// Whether history shows no skill or subagent of that name, which is then a user's own or a plugin's.
fn is_stranger(workspace: &Workspace, name: &str) -> bool {
    let Some(timeline) = workspace.timeline() else { return false };
    let places = [
        format!(".claude/skills/{name}"),
        format!(".agents/skills/{name}"),
        format!(".claude/commands/{name}.md"),
        format!(".claude/agents/{name}.md"),
    ];
    let has = |age| places.iter().any(|place| timeline.find(age, place).is_some());
    timeline.note(SHORT_HISTORY).is_some() && !(0..DOUBLINGS).any(|power| has(1 << power))
}

/// Each `@path` of a skill that reads as the path of a document.
fn attached(
    workspace: &Workspace,
    load: &Load,
    Content { source, document }: &Content,
) -> Vec<SkillLink> {
    let body = load.skill.as_ref().map_or(0, |skill| skill.body);
    let paths = attachments(&source.text[body..])
        .filter(|(_, path)| !path.contains(['$', '{', '<', '*', '[']));
    let links = paths.take(MOST_LINKS_OF_A_FILE).filter_map(|(at, path)| {
        let is_found = workspace.probe(&workspace.resolve(path, workspace.start())).exists();
        let beside = workspace.resolve(path, load.found_as.parent()?);
        let suggestion =
            (!is_found && workspace.probe(&beside).is_file()).then(|| match load.role {
                Role::Skill => format!("@${{CLAUDE_SKILL_DIR}}/{}", path.trim_start_matches("./")),
                _ => format!("@{}", workspace.name(&beside)),
            });
        // A command for any project attaches each manifest that one may have.
        let is_own = !path.starts_with(['~', '/'])
            && path != "requirements.txt"
            && !workspace.is_ignored(&workspace.start().join(path), false);
        let is_example = || {
            let item = document.ordinals_in(&(0..body + at + 1)).next_back();
            load.skill.as_ref().is_some_and(|skill| skill.is_installed)
                || item.is_some_and(|item| document.instructions[item as usize].kind == Kind::Code)
        };
        (is_found || suggestion.is_some() || is_document(path) && is_own && !is_example()).then(
            || SkillLink {
                file: load.path.clone(),
                line: source.lines.number_at(body + at),
                kind: SkillLinkKind::Attachment,
                written: format!("@{path}"),
                is_found,
                suggestion,
            },
        )
    });
    links.collect()
}
