//! Copilot CLI's skills, and the commands of Claude Code that it offers as such.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde_yaml::Value;

use super::session::Session;
use crate::agents::reader::Reader;
use crate::agents::settings::{Node, Settings, Syntax, strings};
use crate::agents::skill_files::{self, Bases, Fault, lacks, refuse_if};
use crate::agents::skill_search::Base::{Home, Own, Project};
use crate::agents::skill_search::{Root, SKILL_FILE, Shape};
use crate::model::SkillKind::{self, Command};
use crate::model::{Cause, Layer, ListingLimit, Load, Refusal, Skill, Source};

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1_024;
/// The characters that all entries share, and those of the tags around each.
const BUDGET: usize = 15_000;
const TAGS: usize = 94;
const FOLDERS: Shape = Shape::Folders { depth: 0..=16, hidden: false, linked_files: true };
const ROOTS: &[Root] = &[
    Root(SkillKind::Skill, Project, ".github/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".claude/skills", &FOLDERS),
    Root(SkillKind::Skill, Own, "skills", &FOLDERS),
    Root(SkillKind::Skill, Home, ".agents/skills", &FOLDERS),
    Root(Command, Project, ".claude/commands", &Shape::Files { extension: "md", nested: true }),
];

pub fn skills(reader: Reader) -> Vec<Load> {
    let (session, workspace) = (Session::new(reader), reader.workspace);
    let mut projects = vec![reader.start, session.root()];
    projects.dedup();
    projects.extend(session.between().iter().rev());
    let bases =
        Bases { projects: projects.into_iter().map(Into::into).collect(), ..Bases::default() };
    let mut loads = skill_files::find(reader, ROOTS, &bases, read);

    let path = reader.home().map(|home| home.join("settings.json"));
    let settings =
        path.and_then(|it| Settings::read(workspace, it, Layer::User, true, Syntax::Jsonc));
    let setting = |key| settings.as_ref()?.get(key);
    let named = setting("skillDirectories").into_iter().flat_map(|list| strings(list.value));
    let more = named
        .chain(workspace.variable("COPILOT_SKILLS_DIRS").into_iter().flat_map(|it| it.split(',')));
    let more = more.map(|folder| workspace.resolve(folder.trim(), reader.start)).collect();
    skill_files::add_folders(reader, &mut loads, more, &FOLDERS, read);

    let all = FxHashSet::<PathBuf>::from_iter(loads.iter().map(|load| load.found_as.clone()));
    refuse_if(&mut loads, |load, skill| {
        let mut above =
            load.found_as.ancestors().skip(2).take_while(|it| it.starts_with(&skill.root));
        if above.any(|folder| all.contains(&folder.join(SKILL_FILE))) {
            let right = workspace.name(&skill.root.join(&skill.name).join(SKILL_FILE));
            let reason = "Copilot CLI looks no further below a folder that has a SKILL.md";
            return Some(Refusal::new(Cause::Misplaced, reason).about(right));
        }
        let mut disabled = setting("disabledSkills").into_iter().flat_map(Node::items);
        let place = disabled.find(|name| *name.value == skill.name)?.place();
        let reason = format!("`disabledSkills` in {} turns it off", workspace.name(&place.path));
        Some(Refusal::new(Cause::Disabled, reason).by(place))
    });
    skill_files::shadow(reader, &mut loads, |_, _| true);

    let mut used = 0;
    for skill in skill_files::live(&mut loads) {
        if !skill.is_for_model() {
            skill.unlist();
            continue;
        }
        used += TAGS + skill.name.len() + skill.description.chars().count();
        if used > BUDGET {
            let reason = "only its name is listed, because the skills before it fill the 15,000 characters of the listing";
            skill.limit_by(ListingLimit::Budget, reason);
            skill.list("");
        }
    }
    loads.extend(skill_files::from_other_starts(reader, ROOTS, &bases.projects, read));
    loads
}

fn read(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    let first_line = |from: usize| {
        source.text[from..].lines().find(|it| !it.trim().is_empty()).unwrap_or_default()
    };
    let block = match skill_files::block(source) {
        Err(_) if skill.kind == Command => {
            skill.description = first_line(0).into();
            return Ok(());
        }
        block => block?,
    };
    let keys = if skill.kind == Command { block.repaired_keys() } else { block.keys() };
    let keys = keys.map_err(skill_files::not_yaml)?;
    let text = |key| keys.get(key).map(|value| value.as_str().ok_or(lacks(key))).transpose();
    let at = |key, fault: &str| Err((block.line(key).unwrap_or(1), fault.into()));
    if let Some(name) = text("name")?.filter(|_| skill.kind != Command) {
        if name.chars().count() > LONGEST_NAME || name.contains(['/', '\\']) {
            return at("name", "its name has over 64 characters, or a slash");
        }
        skill.name = name.replace(' ', "-");
    }
    let description = text("description")?;
    if description.is_some_and(|text| text.chars().count() > LONGEST_DESCRIPTION) {
        return at("description", "its description has over 1,024 characters");
    }
    skill.body = block.end;
    match description {
        Some(text) => skill_files::describe(skill, source, text, block.line("description")),
        None => skill.description = first_line(block.end).into(),
    }
    if keys.get("disable-model-invocation") == Some(&Value::Bool(true)) {
        skill.limit_by(ListingLimit::Manual, "`disable-model-invocation` keeps it from the model");
    }
    Ok(())
}
