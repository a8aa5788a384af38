//! GitHub Copilot CLI in a trusted folder, as recorded.
//!
//! The *root* is the nearest folder upwards with `.git`, or else the start folder. At launch, exactly as written:
//!
//! 1. `copilot-instructions.md` in `$COPILOT_HOME` (`~/.copilot`).
//! 2. `.github/copilot-instructions.md` of the root and of the start folder; then `AGENTS.md`, `CLAUDE.md` and
//!    `GEMINI.md` of each. The case of a file's name does not matter.
//! 3. The same files, and `.claude/CLAUDE.md`, of each folder between the two, from the start folder upwards.
//! 4. Rules: `instructions/**/*.instructions.md` in your folder; `.github/instructions/**/*.instructions.md` and
//!    `.claude/rules/**/*.md` of the root and the start folder; each `*.instructions.md` under the folders in
//!    `COPILOT_CUSTOM_INSTRUCTIONS_DIRS`.
//!
//! - Never read: `.claude/CLAUDE.md` in the root or the start folder, `CLAUDE.local.md`, and the rules of a
//!   folder between.
//! - Copies: Of files in steps 1 to 3 with the very same text, the first is sent. A `CLAUDE.md` that imports
//!   `AGENTS.md` sends that twice.
//! - Nested files: A read brings the files and rules of each folder between the file and the start folder.
//! - `applyTo`: A list, or one string with commas; `paths` if it is absent. With no pattern, with `**`, `**/*` or
//!   `*` alone, or with broken frontmatter, the rule loads always.
//! - Patterns: They match a file's whole path from the root, or its name if they have no slash. `src`, `src/` and
//!   `/src/**` match nothing in `src`. `!x` matches all but x.
//! - `excludeAgent`: `coding-agent` or `cloud-agent` turns the rule off here too.
//! - Imports: `@path` outside backticks and fences, with a `.` or `/` in it. Any file type, eight levels,
//!   relative paths only, and nothing outside the root or your own folder.
//! - No imports: In `GEMINI.md` and in rules, `@path` stays text.
//! - Skills: `SKILL.md` at any depth of `.github/skills`, `.agents/skills` and `.claude/skills` on the way, then
//!   of `skills` in your folder and `~/.agents/skills`; the first of a name wins. `skillDirectories` and
//!   `COPILOT_SKILLS_DIRS` add folders, `disabledSkills` removes skills, and `.claude/commands` is offered too.
//! - A skill is dropped: without frontmatter of strict YAML, below another skill, with a name over 64 characters
//!   or a description over 1,024.
//! - Listing: After about 15,000 characters, skills are listed by name only.
//!
//! The folder is taken to be trusted, and a read outside the start folder to be refused. Not modelled: the table
//! of scoped rules with their descriptions that the launch also holds, skills under `node_modules`, custom
//! agents, plugins, and that patterns heed case.

mod imports;
mod session;
mod skills;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use self::session::{MEMORY, NESTED_ONLY, PERSONAL, Session};
pub use self::skills::skills;
use super::copilot::{self, MAIN};
use super::load_set::LoadSet;
use super::reader::{Reader, defer, refuse};
use super::sent::{Context, Sent, brings_in};
use crate::files::Folder;
use crate::model::{Arrival, Cause, Level, Load, Refusal, Role, Survey};

pub const SIGNS: [&str; 1] = [".github/copilot/settings.json"];

pub fn context(reader: Reader, reads: &[PathBuf]) -> Context {
    let session = Session::new(reader);
    let (launch, mut sent) = (session.launch(), FxHashSet::default());
    let send = |load: &Load| Sent::of(load, session.expand(load).text);
    let (mut at_launch, mut on_demand) = (Vec::new(), Vec::new());
    for load in launch.iter().filter(|load| load.arrival() == Arrival::Launch) {
        sent.insert(load.path.clone());
        at_launch.push(send(load));
    }
    // A read outside the start folder needs the user's approval.
    for file in reads.iter().filter(|file| file.starts_with(reader.start)) {
        let folders = file.ancestors().skip(1).take_while(|folder| *folder != reader.start);
        let nested = folders.flat_map(|folder| session.nested(folder));
        for load in nested.chain(launch.iter().cloned()) {
            if brings_in(file, &load) && sent.insert(load.path.clone()) {
                on_demand.push(send(&load));
            }
        }
    }
    Context { launch: at_launch, on_demand, ..Context::default() }
}

pub fn survey(reader: Reader) -> Survey {
    let (session, inventory) = (Session::new(reader), reader.workspace.inventory());
    let mut loads = session.launch();
    let listed = inventory.folders().iter().filter(|folder| may_hold_instructions(folder));
    let others = listed.map(|folder| &folder.path).chain(inventory.unlisted());
    for folder in others.filter(|it| !reader.start.starts_with(it) && !it.ends_with(".claude")) {
        let mut own = session.nested(folder);
        if !folder.starts_with(reader.start) {
            refuse(&mut own, &reader.outside_start());
        }
        loads.extend(own);
    }

    let (mut found, mut imports) = (LoadSet::new(reader.workspace), Vec::new());
    let arriving = loads.iter().filter(|load| load.refusal().is_none());
    let own = FxHashSet::from_iter(arriving.map(|load| (&load.path, load.arrival())));
    for load in &loads {
        found.add(load.clone());
        if load.refusal().is_none() {
            let expansion = session.expand(load);
            let is_new = |target: &Load| !own.contains(&(&target.path, Arrival::Launch));
            found.extend(expansion.targets.into_iter().filter(is_new));
            imports.extend(expansion.imports);
        }
    }
    let mut seen = FxHashSet::default();
    imports.retain(|one| seen.insert((one.file.clone(), one.line, one.written.clone())));
    found.extend(session.passed_over());
    found.extend(copilot::near_misses(reader));
    if let Some(home) = reader.home() {
        let why =
            "of its own folder, Copilot CLI reads only copilot-instructions.md and instructions/";
        found.extend(reader.misnamed(home.join("AGENTS.md"), &home.join(PERSONAL), Level::User));
        found.extend(reader.loose_files(&home, PERSONAL, why));
        found.extend(copilot::misnamed_rules(reader, &home.join("instructions"), Level::User));
    }
    found.extend(reader.left_behind(&[PERSONAL]));
    Survey { imports, ..reader.finish(found) }
}

fn may_hold_instructions(folder: &Folder) -> bool {
    let names = [".github", ".claude"].iter().chain(&MEMORY);
    folder.entries.iter().any(|entry| names.clone().any(|it| entry.name.eq_ignore_ascii_case(it)))
}

impl Session<'_> {
    /// What it finds at launch, in the order sent, without imports.
    fn launch(&self) -> Vec<Load> {
        let (reader, home) = (self.reader, self.reader.home());
        let mut ends = vec![self.root(), reader.start];
        ends.dedup();
        let personal = home.iter().filter_map(|home| self.file(home, PERSONAL, Level::User));
        let mut loads = Vec::from_iter(personal);
        loads.extend(ends.iter().flat_map(|folder| self.files(folder, &[MAIN])));
        loads.extend(ends.iter().flat_map(|folder| self.files(folder, &MEMORY)));
        loads.extend(self.between().iter().rev().flat_map(|folder| self.all_files(folder)));
        self.drop_copies(&mut loads);

        let personal = home.iter().map(|home| home.join("instructions"));
        loads.extend(personal.flat_map(|folder| self.rules_in(&folder, false, Level::User)));
        loads.extend(ends.iter().flat_map(|folder| self.rules(folder)));
        let more =
            reader.workspace.variable("COPILOT_CUSTOM_INSTRUCTIONS_DIRS").unwrap_or_default();
        for folder in more.split(',').map(str::trim).filter(|folder| !folder.is_empty()) {
            let folder = path_clean::clean(reader.start.join(folder));
            loads.extend(self.rules_in(&folder, false, Level::User));
        }
        let mut seen = FxHashSet::default();
        loads.retain(|load| seen.insert(load.path.clone()));
        loads
    }

    fn drop_copies(&self, loads: &mut [Load]) {
        let mut firsts: FxHashMap<String, PathBuf> = FxHashMap::default();
        for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
            let first = firsts.entry(self.expand(load).text).or_insert_with(|| load.path.clone());
            if *first != load.path {
                load.refuse(self.reader.copy_of(first, first));
            }
        }
    }

    /// What a read under `folder`, which lies below the start folder, brings from there.
    fn nested(&self, folder: &Path) -> Vec<Load> {
        let mut loads = self.all_files(folder);
        loads.extend(self.rules(folder));
        defer(&mut loads, folder);
        loads
    }

    /// The files on the way to the start folder, and above it, that it does not read there.
    fn passed_over(&self) -> Vec<Load> {
        let (reader, root, mut loads) = (self.reader, self.root(), Vec::new());
        for folder in [root, reader.start] {
            let reason = "Copilot CLI skips .claude/CLAUDE.md in the root and the start folder";
            let (path, level) = (folder.join(NESTED_ONLY), Level::of(folder, reader.start));
            loads.extend(reader.unread(
                path,
                Role::Memory,
                level,
                Refusal::new(Cause::Elsewhere, reason),
            ));
        }
        for folder in self.between() {
            let reason = "Copilot CLI skips the rules between the root and the start folder";
            let mut rules = self.rules(folder);
            refuse(&mut rules, &Refusal::new(Cause::Elsewhere, reason));
            loads.extend(rules);
        }
        let reason =
            format!("it lies above {}, where Copilot CLI stops", reader.workspace.name(root));
        for folder in root.ancestors().skip(1) {
            loads.extend(reader.out_of_reach(folder, &[MAIN, MEMORY[0]], Level::Ancestor, &reason));
        }
        loads
    }
}
