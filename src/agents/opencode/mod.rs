//! opencode, as recorded.
//!
//! At launch, exactly as written and with no imports (IMPORT009):
//!
//! 1. `AGENTS.md` in `$OPENCODE_CONFIG_DIR`, or else in `$XDG_CONFIG_HOME/opencode` (`~/.config/opencode`). If
//!    there is none, `~/.claude/CLAUDE.md`.
//! 2. Each `AGENTS.md` from the start folder up to the git root, or without git to the top. Only if there is
//!    none, each `CLAUDE.md`; failing that, each `CONTEXT.md`. A blank file counts (LOAD015).
//! 3. The files that `instructions` names.
//!
//! - Nested files: A read brings the first of those three names from each folder between the file and the start
//!   folder.
//! - Configuration: `opencode.json` and `opencode.jsonc` in your folder, in each folder on the way and in its
//!   `.opencode`; and `$OPENCODE_CONFIG`. Their lists add up, but within your folder the last replaces the
//!   others.
//! - `instructions`: A relative path or pattern is tried in each folder from the start folder up, never beside
//!   the configuration. After `~/` or `/`, only the last name can be a pattern. Frontmatter scopes nothing.
//! - Skills: `SKILL.md` at any depth of `.opencode/skills`, `.agents/skills` and `.claude/skills` on the way and
//!   in your home, of `skills` in your folder, and of `skills.paths`. Each needs a `name` and a `description`,
//!   and is listed whole. `permission.skill` can deny one.
//! - One name twice: The recording showed no consistent order. whyrule prefers opencode's own folders.
//! - Switches for skills: `OPENCODE_DISABLE_CLAUDE_CODE` and `OPENCODE_DISABLE_CLAUDE_CODE_SKILLS` turn
//!   `.claude/skills` off, and `OPENCODE_DISABLE_EXTERNAL_SKILLS` also `.agents/skills`.
//! - Switches: `OPENCODE_DISABLE_CLAUDE_CODE` and `OPENCODE_DISABLE_CLAUDE_CODE_PROMPT` turn every `CLAUDE.md`
//!   off. `OPENCODE_DISABLE_PROJECT_CONFIG` turns off step 2 and the project's configuration.
//!
//! The files of one pattern come in the file system's order; whyrule lists them by name, and lets no wildcard
//! into an ignored folder. Not modelled: skills under `node_modules`, URLs, `OPENCODE_CONFIG_CONTENT`, managed
//! configuration, agents, commands and plugins.

mod config;
mod instructions;
mod skills;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::config::{Config, NO_CLAUDE, NO_CLAUDE_FILES, NO_PROJECT};
pub use self::skills::skills;
use super::load_set::LoadSet;
use super::reader::{Reader, defer, refuse};
use super::sent::Context;
use crate::model::{Cause, Level, Load, Place, Refusal, Survey};

pub const SIGNS: [&str; 3] = ["opencode.json", "opencode.jsonc", ".opencode"];
const NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];
const SLIPS: &[(&str, &str)] = &[
    ("AGENTS.md", "AGENTS.md"),
    ("AGENT.md", "AGENTS.md"),
    ("AGENTS.local.md", "AGENTS.md"),
    ("OPENCODE.md", "AGENTS.md"),
    (".opencode/AGENTS.md", "AGENTS.md"),
    (".opencode/instructions.md", "AGENTS.md"),
];

pub fn context(reader: Reader, reads: &[PathBuf]) -> Context {
    let config = Config::read(reader);
    let mut loads = config.launch();
    let mut seen = FxHashSet::from_iter(loads.iter().map(|load| load.found_as.clone()));
    for folder in reads.iter().flat_map(|file| file.ancestors().skip(1)) {
        if folder.starts_with(reader.start) && folder != reader.start {
            let own = config.nested(folder).into_iter();
            loads.extend(own.filter(|load| seen.insert(load.found_as.clone())));
        }
    }
    Context::plain(&loads, reads)
}

pub fn survey(reader: Reader) -> Survey {
    let (config, mut found) = (Config::read(reader), LoadSet::new(reader.workspace));
    let (sent, lost): (Vec<_>, _) =
        config.launch().into_iter().partition(|it| it.refusal().is_none());
    found.extend(sent.into_iter().chain(lost));
    let listed = reader.other_folders(&NAMES).into_iter().map(|folder| &folder.path);
    let others = listed.chain(reader.workspace.inventory().unlisted());
    for folder in others.filter(|it| !it.ends_with(".opencode") && !it.ends_with(".claude")) {
        let mut loads = config.nested(folder);
        if !folder.starts_with(reader.start) {
            refuse(&mut loads, &reader.outside_start());
        }
        found.extend(loads);
    }
    let reason =
        format!("it lies above {}, where opencode stops", reader.workspace.name(config.top()));
    for folder in config.top().ancestors().skip(1) {
        found.extend(reader.out_of_reach(folder, &NAMES[..1], Level::Ancestor, &reason));
    }
    found.extend(reader.near_misses(SLIPS));
    found.extend(
        reader.in_wrong_folders(&[".opencode/rules", ".opencode/rule"], |_| NAMES[0].into()),
    );
    if let Some(home) = reader.home() {
        let why = "of its own folder, opencode reads only AGENTS.md and what `instructions` names";
        found.extend(reader.misnamed(home.join(NAMES[1]), &home.join(NAMES[0]), Level::User));
        found.extend(reader.loose_files(&home, NAMES[0], why));
        let other = reader.workspace.home().map(|home| home.join(".opencode/AGENTS.md"));
        found.extend(
            other.and_then(|path| reader.misnamed(path, &home.join(NAMES[0]), Level::User)),
        );
    }
    found.extend(reader.left_behind(&NAMES[..1]));
    let imports = reader.unexpanded_imports(&mut found);
    let mut survey = Survey { imports, ..reader.finish(found) };
    config.record_instructions(&mut survey);
    survey
}

impl Config<'_> {
    /// The user's file, those from the start folder upwards, then what `instructions` names.
    fn launch(&self) -> Vec<Load> {
        let reader = self.reader;
        let claudes = reader.workspace.home().map(|home| home.join(".claude"));
        let own =
            reader.home().into_iter().flat_map(|at| self.files(&at, &NAMES[..1], Level::User));
        let mut loads = Vec::from_iter(own);
        loads.extend(claudes.iter().flat_map(|at| self.files(at, &NAMES[1..2], Level::User)));
        self.keep_first_name(&mut loads, "among the user's files");

        let of_name = |name| {
            let folders = self.folders.iter().map(|at| (at, Level::of(at, reader.start)));
            folders.flat_map(move |(folder, level)| self.files(folder, &[name], level))
        };
        let mut project = Vec::from_iter(NAMES.into_iter().flat_map(of_name));
        if let Some(refusal) = self.switch(&[NO_PROJECT]) {
            refuse(&mut project, &refusal);
        }
        self.keep_first_name(&mut project, "for all folders up to the root");
        loads.extend(project);
        for load in self.instructions() {
            if !loads.iter().any(|it| it.found_as == load.found_as && it.refusal().is_none()) {
                loads.push(load);
            }
        }
        loads
    }

    /// What a read under `folder` brings from there.
    fn nested(&self, folder: &Path) -> Vec<Load> {
        let mut loads = self.files(folder, &NAMES, Level::Nested);
        self.keep_first_name(&mut loads, "in each folder");
        defer(&mut loads, folder);
        loads
    }

    fn files(&self, folder: &Path, names: &[&str], level: Level) -> Vec<Load> {
        let mut loads = self.reader.all_of(folder, names, level);
        if let Some(refusal) = self.switch(&[NO_CLAUDE, NO_CLAUDE_FILES]) {
            let claudes = loads.iter_mut().filter(|load| load.found_as.ends_with(NAMES[1]));
            claudes.for_each(|load| load.refuse(refusal.clone()));
        }
        loads
    }

    /// Hides those of `loads` that are not named like the first that is there, even if it is blank.
    fn keep_first_name(&self, loads: &mut [Load], among: &str) {
        let is_there = |load: &&Load| load.refusal().is_none_or(|it| it.cause == Cause::Empty);
        let Some(first) = loads.iter().find(is_there).cloned() else { return };
        let name = self.reader.workspace.name(&first.found_as);
        let reason = format!("opencode takes one name {among}, and {name} comes first");
        let refusal = Refusal::new(Cause::Shadowed, reason).by(Place::top_of(&first.path));
        let refusal = refusal.about(name);
        for load in
            loads.iter_mut().filter(|it| it.found_as.file_name() != first.found_as.file_name())
        {
            load.refuse(refusal.clone());
        }
    }
}
