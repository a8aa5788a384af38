//! The fate of every file that bears on the project, whichever files the model will read.

use std::path::Path;

use rayon::prelude::*;

use super::follow::Round;
use super::launch::{AgentsMd, Launch};
use super::session::Session;
use super::settings;
use crate::agents::load_set::LoadSet;
use crate::files::{Folder, aside};
use crate::model::{Agent, Cause, Fate, Load, Refusal, Setting, Survey};
use crate::parse::globs::Exclude;

const NESTED_NAMES: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude"];
const FOLDERS_FOR_A_THREAD: usize = 64;
/// How far the imports of files that never load are followed, to index their text.
const MOST_LOST_HOPS: u8 = 8;

impl Session<'_> {
    pub(super) fn survey(&self) -> Survey {
        let launch = self.launch();
        let mut found = LoadSet::new(self.workspace);
        // Arriving files go first, so that their order is the order sent.
        found.extend(launch.loads.iter().filter(|load| load.refusal().is_none()).cloned());
        found.extend(launch.loads.iter().filter(|load| load.refusal().is_some()).cloned());
        let mut round = Round::on_read_under(self.start);
        found.extend(self.personal_scoped_rules(&mut round));
        found.extend(self.project_scoped_rules(&mut round));

        let inventory = self.workspace.inventory();
        let is_nested = |folder: &&Folder| NESTED_NAMES.iter().any(|n| folder.entry(n).is_some());
        let listed = inventory.folders().iter().filter(is_nested).map(|folder| &folder.path);
        let ignored =
            inventory.unlisted().iter().filter(|folder| !self.workspace.is_repository(folder));
        let others = Vec::from_iter(listed.chain(ignored));
        let others = others.par_iter().with_min_len(FOLDERS_FOR_A_THREAD);
        found.extend(others.flat_map_iter(|f| self.other_folder(f, &launch)).collect::<Vec<_>>());
        let all = inventory.folders().par_iter().with_min_len(16 * FOLDERS_FOR_A_THREAD);
        let unread = all.flat_map_iter(|one| self.unless_elsewhere(&one.path, self.unread_in(one)));
        found.extend(unread.collect::<Vec<_>>());
        found.extend(self.places.reader.near_misses(super::near_misses::SLIPS));
        let mut survey = Survey::new(Agent::Claude);
        found.extend(self.memory_topics(&mut survey.imports));
        found.extend(self.memory_left_behind());

        let mut index = 0;
        while index < found.loads().len() {
            found.read_lost(index);
            let load = found.loads()[index].clone();
            if load.hops <= MOST_LOST_HOPS
                && load.refusal().is_none_or(|refusal| refusal.cause != Cause::NotImported)
            {
                survey.imports.extend(self.imports_of(&load, &mut found));
            }
            index += 1;
        }
        // Last, so that a file which something fails to import keeps that reason.
        found.extend(self.personal_near_misses());
        found.read_lost_from(index);
        survey.loads = found.finish();
        survey.settings =
            self.settings.entries.iter().map(|entry| self.setting(entry, &survey.loads)).collect();
        survey.settings_files = self.settings.files.clone();
        survey.settings_files.extend(self.misnamed_settings());
        survey
    }

    /// The files of a folder that the launch does not pass through.
    fn other_folder(&self, folder: &Path, launch: &Launch) -> Vec<Load> {
        // The launch has read these, and `.claude/CLAUDE.md` is its parent's.
        if self.start.starts_with(folder) || folder.ends_with(".claude") {
            return Vec::new();
        }
        let mut round = Round::on_read_under(folder);
        let mut loads = self.nested_files(folder, &mut round);
        // A CLAUDE.md that a folder above has already imported hides no AGENTS.md.
        let own = match launch.agents_md {
            AgentsMd::AsFallback if !loads.is_empty() => self
                .nested_down_to(folder, &mut Round::default())
                .pop()
                .map_or_default(|(_, own)| own),
            _ => loads.clone(),
        };
        loads.extend(self.nested_agents_files(folder, &own, launch, &mut round));
        self.unless_elsewhere(folder, loads)
    }

    /// `loads`, all lost for one reason if `folder` is neither above nor below the start folder.
    fn unless_elsewhere(&self, folder: &Path, mut loads: Vec<Load>) -> Vec<Load> {
        if !loads.is_empty() && !folder.starts_with(self.start) && !self.start.starts_with(folder) {
            let reason = "it lies outside the start folder; start Claude Code in or above its own";
            let fate = Fate::Never(Refusal::new(Cause::Elsewhere, reason));
            loads.iter_mut().for_each(|load| load.fate = fate.clone());
        }
        loads
    }

    fn setting(&self, entry: &Setting, loads: &[Load]) -> Setting {
        // A pattern for folders that are not listed may well match there.
        let names_unlisted = || {
            let unlisted = self.workspace.inventory().unlisted();
            entry.value.split('/').any(|name| {
                aside(Path::new(name)).is_some()
                    || name.contains("worktree")
                    || unlisted.iter().any(|folder| folder.ends_with(name) && !name.is_empty())
            })
        };
        let matches = (entry.key == settings::EXCLUDES).then(|| {
            let exclude = Exclude::new(&entry.value);
            let hits =
                |load: &&Load| exclude.matches(&load.found_as) || exclude.matches(&load.path);
            loads.iter().filter(hits).count()
        });
        Setting {
            matches: matches.filter(|&count| count > 0 || !names_unlisted()),
            ..entry.clone()
        }
    }
}
