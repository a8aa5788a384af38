//! opencode's skills.

use std::path::PathBuf;

use globset::Glob;
use serde_yaml::Value;

use super::config::{Config, NO_CLAUDE};
use crate::agents::reader::Reader;
use crate::agents::settings::{Node, strings, strongest};
use crate::agents::skill_files::{self, Bases, Fault, lacks, refuse_if};
use crate::agents::skill_search::Base::{Home, Own, Project};
use crate::agents::skill_search::{Root, Shape};
use crate::model::{Cause, Load, Refusal, Skill, SkillKind, Source};

const NO_OTHERS: &str = "OPENCODE_DISABLE_EXTERNAL_SKILLS";
const NO_CLAUDE_SKILLS: &str = "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS";
const FOLDERS: Shape = Shape::Folders { depth: 0..=16, hidden: false, linked_files: true };
/// Of two skills with one name, either can win. Its own folders mostly do.
const ROOTS: &[Root] = &[
    Root(SkillKind::Skill, Project, ".opencode/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".opencode/skill", &FOLDERS),
    Root(SkillKind::Skill, Own, "skills", &FOLDERS),
    Root(SkillKind::Skill, Own, "skill", &FOLDERS),
    Root(SkillKind::Skill, Home, ".opencode/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Project, ".claude/skills", &FOLDERS),
    Root(SkillKind::Skill, Home, ".agents/skills", &FOLDERS),
    Root(SkillKind::Skill, Home, ".claude/skills", &FOLDERS),
];

pub fn skills(reader: Reader) -> Vec<Load> {
    let (config, workspace) = (Config::read(reader), reader.workspace);
    let projects = config.folders.iter().map(PathBuf::from).collect();
    let bases = Bases { projects, ..Bases::default() };
    let mut loads = skill_files::find(reader, ROOTS, &bases, read);
    let more =
        strongest(&config.layers, "skills.paths").into_iter().flat_map(|it| strings(it.value));
    let more = more.map(|folder| workspace.resolve(folder, reader.start)).collect();
    skill_files::add_folders(reader, &mut loads, more, &FOLDERS, read);

    let permission = strongest(&config.layers, "permission.skill");
    refuse_if(&mut loads, |_, skill| {
        let variables: &[&str] = match () {
            _ if skill.root.ends_with(".claude/skills") => {
                &[NO_OTHERS, NO_CLAUDE, NO_CLAUDE_SKILLS]
            }
            _ if skill.root.ends_with(".agents/skills") => &[NO_OTHERS],
            _ => &[],
        };
        config.switch(variables).or_else(|| {
            let place = verdict(permission?, &skill.name).filter(|it| *it.value == "deny")?.place();
            let reason = format!("`permission.skill` in {} denies it", workspace.name(&place.path));
            Some(Refusal::new(Cause::Disabled, reason).by(place))
        })
    });
    skill_files::shadow(reader, &mut loads, |_, _| true);
    loads.extend(skill_files::from_other_starts(reader, ROOTS, &bases.projects, read));
    loads
}

/// The word for all skills, or that of the last pattern which matches `name`.
fn verdict<'a>(permission: Node<'a>, name: &str) -> Option<Node<'a>> {
    let matches =
        |pattern: &str| Glob::new(pattern).is_ok_and(|it| it.compile_matcher().is_match(name));
    let last = permission.members().filter(|(pattern, _)| matches(pattern)).last();
    last.map(|(_, word)| word).or(permission.value.is_string().then_some(permission))
}

fn read(skill: &mut Skill, source: &Source) -> Result<(), Fault> {
    let block = skill_files::block(source)?;
    // A colon in a value is the one fault that it forgives.
    let has_colon = block.text.lines().any(|line| line.matches(':').count() > 1);
    let keys = if has_colon { block.repaired_keys() } else { block.keys() };
    let keys = keys.map_err(skill_files::not_yaml)?;
    let text = |key| keys.get(key).and_then(Value::as_str).ok_or(lacks(key));
    (skill.name, skill.body) = (text("name")?.into(), block.end);
    skill_files::describe(skill, source, text("description")?, block.line("description"));
    Ok(())
}
