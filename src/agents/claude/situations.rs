//! What Claude Code sends when a skill is invoked, to a subagent, and after a compaction.

use std::cmp::Reverse;
use std::path::Path;

use super::body;
use super::session::Session;
use crate::agents::sent::{Context, Sent, Situation, invoked, started};
use crate::model::{Encoding, Level, Load, Role, SubagentMemory};
use crate::parse::skill_text::{Header, attachments};
use crate::text::lines::utf16_prefix;

/// The subagents that need no file, and the memory files that each gets.
pub const BUILT_IN: [(&str, SubagentMemory); 5] = [
    ("Explore", SubagentMemory::Nothing),
    ("Plan", SubagentMemory::Nothing),
    ("general-purpose", SubagentMemory::All),
    ("claude", SubagentMemory::All),
    ("statusline-setup", SubagentMemory::All),
];
/// Of the files that were read or loaded on demand, so many return after a compaction.
pub const FILES_AFTER_COMPACTION: usize = 5;
const LONGEST_AFTER_COMPACTION: usize = 20_000;
const KEPT_AFTER_COMPACTION: usize = 19_900;

impl Session<'_> {
    /// Turns the memory files in `context` into all that the model has in this `situation`.
    pub(super) fn situate(&self, context: &mut Context, situation: &Situation) {
        let mut skills = self.skills(situation.model.as_deref());
        let reads = situation.reads.iter().filter(|file| self.filters.denial(file).is_none());
        let between = reads.flat_map(|file| file.ancestors().skip(1));
        let mut folders =
            Vec::from_iter(between.filter(|it| it.starts_with(self.start) && *it != self.start));
        folders.sort();
        folders.dedup();
        let nested = Vec::from_iter(folders.iter().flat_map(|it| self.nested_skills(it, &skills)));
        skills.extend(nested);

        let mut sees_skills = true;
        if let Some(name) = &situation.subagent {
            match started(&skills, name, &BUILT_IN.map(|(name, _)| name)) {
                Ok(own) => sees_skills = self.as_subagent(context, name, own, &skills),
                Err(reason) => return context.refuse(reason),
            }
        }
        let is_seen = |load: &&Load| {
            situation.subagent.is_none() || sees_skills && load.role != Role::Subagent
        };
        context.list(skills.iter().filter(is_seen), &situation.reads);
        match situation.skill.as_ref().map(|name| invoked(&skills, name, &situation.reads)) {
            Some(Ok(load)) => self.invoke(context, load, situation.compacted),
            Some(Err(reason)) => context.notes.push(reason),
            None => {}
        }
        if situation.compacted {
            let loaded = context.on_demand.iter().map(|sent| &sent.path);
            let read = situation.reads.iter().filter(|file| self.workspace.probe(file).is_file());
            let mut files = Vec::from_iter(read.chain(loaded).cloned());
            files.sort_by_cached_key(|file| (Reverse(self.workspace.modified(file)), file.clone()));
            files.dedup();
            files.truncate(FILES_AFTER_COMPACTION);
            context.on_demand.retain(|sent| files.contains(&sent.path));
        }
    }

    /// Leaves in `context` what a subagent starts with, and returns whether it is offered skills.
    fn as_subagent(
        &self,
        context: &mut Context,
        name: &str,
        own: Option<&Load>,
        skills: &[Load],
    ) -> bool {
        let built_in = BUILT_IN.iter().find(|known| known.0 == name).map(|known| known.1);
        match own.and_then(|own| Some(own.skill.as_ref()?.memory)).or(built_in) {
            Some(SubagentMemory::Nothing) => context.launch.clear(),
            Some(SubagentMemory::Managed) => {
                context.launch.retain(|sent| sent.level == Level::Managed)
            }
            _ => {}
        }
        let Some((own, source)) = own.and_then(|own| Some((own, own.source.as_ref()?))) else {
            return true;
        };
        let header = Header::of(source);
        let notes = header.text("memory").and_then(|place| self.subagent_notes(place, name));
        context.launch.splice(..0, [Sent::body_of(own)].into_iter().chain(notes));
        for name in header.items("skills") {
            match invoked(skills, name, &[]) {
                Ok(load) => context.launch.push(Sent::of(load, self.skill_text(load))),
                Err(reason) => context.notes.push(reason),
            }
        }
        let names = |key, wanted: &[&str]| {
            let items = header.items(key);
            let mut words = items.iter().flat_map(|item| item.split([' ', '(']));
            words.any(|word| wanted.contains(&word))
        };
        (header.field("tools").is_none() || names("tools", &["Skill", "*"]))
            && !names("disallowedTools", &["Skill"])
    }

    fn subagent_notes(&self, place: &str, name: &str) -> Option<Sent> {
        let (folder, level) = match place {
            "user" => (self.places.config.as_ref()?.join("agent-memory"), Level::User),
            "project" => (self.start.join(".claude/agent-memory"), Level::Project),
            "local" => (self.start.join(".claude/agent-memory-local"), Level::Project),
            _ => return None,
        };
        let path = path_clean::clean(folder.join(name.replace(':', "-")).join("MEMORY.md"));
        let path = Some(path).filter(|path| path.starts_with(&folder))?;
        let mut load = self.places.reader.open(path, Role::AutoMemory, level)?;
        body::cut_auto_memory(&mut load);
        load.refusal().is_none().then(|| Sent::of(&load, load.surviving_text().trim().into()))
    }

    fn invoke(&self, context: &mut Context, load: &Load, is_compacted: bool) {
        if load
            .source
            .as_ref()
            .is_some_and(|source| Header::of(source).text("context") == Some("fork"))
        {
            return context
                .notes
                .push("`context: fork` sends the text of the skill to a subagent instead.".into());
        }
        let mut text = self.skill_text(load);
        if text.contains("!`") || text.contains("```!") {
            let note = "Each !`command` is replaced by its output, which whyrule does not know. If one fails, all of the skill is lost.";
            context.notes.push(note.into());
        }
        let mut attached: Vec<Sent> = Vec::new();
        for (_, path) in attachments(&text).filter(|_| !is_compacted) {
            let path = self.workspace.resolve(path, self.start);
            let is_denied = |path: &Path| self.filters.denial(path).is_some();
            if attached.iter().all(|known| known.path != path) && !is_denied(&path) {
                let file = self.places.reader.open(path, Role::Import, load.level);
                let file = file.filter(|file| file.refusal().is_none() && !is_denied(&file.path));
                attached.extend(file.map(|file| Sent::of(&file, file.surviving_text())));
            }
        }
        if is_compacted && text.encode_utf16().count() > LONGEST_AFTER_COMPACTION {
            text.truncate(utf16_prefix(&text, KEPT_AFTER_COMPACTION).len());
        }
        context.skill = [Sent::of(load, text)].into_iter().chain(attached).collect();
    }

    /// The body with its variables filled in, as when it is invoked without arguments.
    fn skill_text(&self, load: &Load) -> String {
        let text = match load.source.as_ref().filter(|source| source.encoding == Encoding::Utf16) {
            Some(source) => source.misread(),
            None => Sent::body_of(load).text,
        };
        let text = text
            .replace("$ARGUMENTS", "")
            .replace("${CLAUDE_PROJECT_DIR}", &self.start.to_string_lossy());
        match load.found_as.parent().filter(|_| load.found_as.ends_with("SKILL.md")) {
            Some(folder) => {
                let folder = folder.to_string_lossy();
                format!(
                    "Base directory for this skill: {folder}\n\n{}",
                    text.replace("${CLAUDE_SKILL_DIR}", &folder)
                )
            }
            None => text,
        }
    }
}
