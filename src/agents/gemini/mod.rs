//! Gemini CLI in a trusted folder, as recorded.
//!
//! The names are those in `context.fileName`, and always `GEMINI.md`. Every name that exists in a folder loads,
//! and one file loads once. At launch:
//!
//! 1. The files in `~/.gemini`; `GEMINI_CLI_HOME` replaces `~`.
//! 2. The private memory that Gemini CLI keeps for the start folder.
//! 3. The files of enabled extensions.
//! 4. The files from the start folder, and from each of `context.includeDirectories`, up to the nearest `.git` or
//!    other `context.memoryBoundaryMarkers`. They are sorted by path, not by depth.
//!
//! - Nested files: A successful read brings those of the folders above the file. A read fails outside the start
//!   folder, in `node_modules`, and for what `.gitignore` or `.geminiignore` covers.
//! - Cut: They follow the file's text in a result of at most 64 KiB, and are not sent again. `context --for FILE`
//!   shows what is left.
//! - Imports: `@path` after white space, up to the next white space, starting with a letter, `.` or `/`. Any file
//!   type, five levels, nothing outside the boundary.
//! - Code: Only backticks hide an import, and a stray one hides paragraphs.
//! - Mentions: `@alice` reaches the model as an error comment.
//! - Settings: The user's, then those of the start folder only. `contextFileName` does nothing.
//!
//! The folder is taken to be trusted, unless `~/.gemini/trustedFolders.json` says `DO_NOT_TRUST` (LOAD019). Not
//! modelled: system settings, and the instructions of MCP servers. whyrule follows 5,000 imports for one file,
//! reads only the start of a file over 4 MiB, and says when it stops.
//!
//! Where its documentation suggests otherwise, these cases settle it: `import/only-backticks-are-code`,
//! `names/string-adds-to-default`, `chain/no-git-only-cwd`, `nested/lost-behind-big-file`, and `import/cycle`, in
//! which the first file arrives twice.

mod expand;
mod imports;
mod reads;
mod session;
mod settings;
mod skills;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::reads::{CUT_NOTICE, LARGEST_RESULT};
use self::session::Session;
use self::settings::DEFAULT_NAME;
pub use self::skills::BUILT_IN as SUBAGENTS;
use super::load_set::LoadSet;
use super::reader::{Reader, defer, refuse};
use super::sent::{Context, Sent, Situation};
use crate::model::{Cause, Layer, Level, Load, Refusal, Role, Survey};
use crate::parse::claude_markdown::is_space;

const WRONG_FOLDERS: [&str; 1] = [".gemini/rules"];
const SIGNS: [&str; 4] =
    [".gemini/settings.json", ".gemini/skills", ".gemini/agents", WRONG_FOLDERS[0]];
const SLIPS: &[(&str, &str)] = &[
    (DEFAULT_NAME, DEFAULT_NAME),
    ("GEMINI.local.md", DEFAULT_NAME),
    (".gemini/GEMINI.md", DEFAULT_NAME),
    (".gemini/instructions.md", DEFAULT_NAME),
];
/// What stands between a file's text and the instructions that its reading brings, and after them.
const OPENING: &str = "\n\n--- Newly Discovered Project Context ---\n";
const CLOSING: &str = "\n--- End Project Context ---";

pub fn is_used(reader: Reader) -> bool {
    reader.has_own_files(&[DEFAULT_NAME], SIGNS) || !reader.near_misses(SLIPS).is_empty()
}

pub fn context(reader: Reader, reads: &[PathBuf]) -> Context {
    let session = Session::new(reader);
    let mut loaded = session.launch();
    let launch = loaded.iter().filter_map(|load| session.sent(load, session.choices.is_flat));
    Context {
        launch: launch.collect(),
        on_demand: reads.iter().flat_map(|file| session.read(file, &mut loaded)).collect(),
        ..Context::default()
    }
}

pub fn skills(reader: Reader) -> Vec<Load> {
    Session::new(reader).skills(true)
}

pub fn situate(reader: Reader, context: &mut Context, situation: &Situation) {
    Session::new(reader).situate(context, situation);
}

pub fn survey(reader: Reader) -> Survey {
    let session = Session::new(reader);
    let choices = &session.choices;
    let launch = session.launch();
    let expand = |load: &Load| session.expand(load.clone(), choices.is_flat, usize::MAX);
    let mut expansions = Vec::from_iter(launch.iter().map(expand));
    let mut passed_over = choices.named_to_no_effect(reader);
    passed_over.extend(reader.near_misses(SLIPS));
    passed_over.extend(reader.in_wrong_folders(&WRONG_FOLDERS, |_| DEFAULT_NAME.into()));
    let why = "its name is not in `context.fileName`, and nothing imports it";
    passed_over
        .extend(choices.home.iter().flat_map(|at| reader.loose_files(at, DEFAULT_NAME, why)));
    passed_over.extend(reader.left_behind(&choices.names));
    let listed = reader.other_folders(&choices.names).into_iter().map(|folder| &folder.path);
    let others = listed.chain(reader.workspace.inventory().unlisted());
    for folder in others.filter(|folder| !folder.ends_with(".gemini")) {
        let mut loads =
            session.unseen(reader.all_of(folder, &choices.names, Level::Nested), &launch);
        if !choices.folders.iter().any(|top| folder.starts_with(top)) {
            refuse(&mut loads, &reader.outside_start());
        } else if !loads.is_empty() && session.readable_under(folder, true).is_none() {
            let reason = "Gemini CLI refuses to read the files of this ignored folder, and only a read would bring it";
            refuse(&mut loads, &Refusal::new(Cause::Ignored, reason));
        }
        choices.distrust.iter().for_each(|refusal| refuse(&mut loads, refusal));
        defer(&mut loads, folder);
        expansions.extend(loads.into_iter().map(|load| {
            let heading = heading_size(&load.found_as).min(LARGEST_RESULT / 2);
            session.expand(load, false, LARGEST_RESULT - CUT_NOTICE - OPENING.len() - heading)
        }));
    }
    let boundary = reader.chain(reader.start, &choices.markers)[0];
    let name = reader.workspace.name(boundary);
    let reason = format!("it lies above {name}, where Gemini CLI stops searching");
    for above in boundary.ancestors().skip(1) {
        passed_over.extend(reader.out_of_reach(above, &[DEFAULT_NAME], Level::Ancestor, &reason));
    }

    let mut found = LoadSet::new(reader.workspace);
    found.extend(expansions.iter().flat_map(|expansion| &expansion.loads).cloned());
    found.extend(passed_over);
    let (mut imports, mut done) = (Vec::new(), FxHashSet::default());
    for expansion in &expansions {
        for (index, load) in expansion.loads.iter().enumerate() {
            if load.refusal().is_none() && done.insert(&load.path) {
                let steps = expansion.steps.iter().filter(|step| step.holder == index);
                imports.extend(session.imports_of(load, steps, &mut found));
            }
        }
    }
    let mut survey = Survey { imports, ..reader.finish(found) };
    choices.record(&mut survey);
    let (right, slips) =
        (reader.start.join(".gemini/settings.json"), ["settings.jsonc", "setting.json"]);
    survey.settings_files.extend(reader.misnamed_settings(&right, &slips, Layer::Project));
    survey
}

impl Session<'_> {
    /// The files found at launch in the order sent, without their imports.
    fn launch(&self) -> Vec<Load> {
        let (reader, choices) = (self.reader, &self.choices);
        let by_path =
            |load: &Load| load.found_as.to_string_lossy().encode_utf16().collect::<Vec<_>>();
        let own = choices.home.iter().flat_map(|at| reader.all_of(at, &choices.names, Level::User));
        let mut loads = self.unseen(own.collect(), &[]);
        let globals = loads.len();

        let mut extensions = Vec::new();
        for (path, is_enabled) in choices.extension_files(reader) {
            let Some(mut load) = reader.open(path, Role::Memory, Level::User) else { continue };
            if !is_enabled {
                let reason = "its extension is disabled for this folder";
                load.refuse(Refusal::new(Cause::Disabled, reason));
            }
            extensions.push(load);
        }
        extensions.sort_by_cached_key(by_path);
        loads.extend(self.unseen(extensions, &loads));

        let chains = choices.folders.iter().flat_map(|folder| self.files_down_to(folder, folder));
        let mut project = self.unseen(chains.collect(), &loads);
        project.sort_by_cached_key(by_path);
        loads.extend(project);

        if let Some(folder) = choices.private_folder(reader) {
            let private = match reader.open(folder.join("MEMORY.md"), Role::AutoMemory, Level::User)
            {
                Some(notes) => vec![notes],
                None => reader.all_of(&folder, &choices.names, Level::User),
            };
            loads.splice(globals..globals, self.unseen(private, &loads));
        }
        loads
    }

    /// The files from the boundary of `top` down to `folder`, which is `top` or lies below it.
    fn files_down_to(&self, top: &Path, folder: &Path) -> Vec<Load> {
        let boundary = self.reader.chain(top, &self.choices.markers)[0];
        let is_searched = |above: &&Path| {
            above.starts_with(boundary) && Some(*above) != self.choices.home.as_deref()
        };
        let folders: Vec<_> = folder.ancestors().take_while(is_searched).collect();
        let files = |above: &&Path| {
            self.reader.all_of(above, &self.choices.names, Level::of(above, self.reader.start))
        };
        let mut loads = Vec::from_iter(folders.iter().rev().flat_map(files));
        self.choices.distrust.iter().for_each(|refusal| refuse(&mut loads, refusal));
        loads
    }

    /// Those of `loads` that are not one of `known`, or an earlier one, under another name.
    fn unseen(&self, loads: Vec<Load>, known: &[Load]) -> Vec<Load> {
        let hash = |load: &Load| load.source.as_ref().map(|source| source.hash);
        let is_same = |one: &Load, other: &Load| {
            let inode = |load: &Load| self.reader.workspace.probe(&load.path).inode;
            let is_hard_link = || inode(one).is_some() && inode(one) == inode(other);
            one.path == other.path
                || (hash(one).is_some() && hash(one) == hash(other) && is_hard_link())
        };
        let mut new: Vec<Load> = Vec::new();
        for load in loads {
            if !known.iter().chain(&new).any(|other| is_same(&load, other)) {
                new.push(load);
            }
        }
        new
    }

    fn sent(&self, load: &Load, is_flat: bool) -> Option<Sent> {
        let text = self.expand(load.clone(), is_flat, usize::MAX).text;
        let text = text.trim_matches(is_space);
        (!text.is_empty()).then(|| Sent::of(load, text.to_owned()))
    }

    /// What reading `file` brings. Files count as `loaded` even if the cut takes all of them.
    fn read(&self, file: &Path, loaded: &mut Vec<Load>) -> Vec<Sent> {
        let probe = self.reader.workspace.probe(file);
        let top = self
            .readable_under(&probe.real, false)
            .filter(|_| probe.is_file() && !self.is_ignored(file, false));
        let Some((top, shown)) = top.and_then(|top| Some((top, self.shown_size(&probe.real)?)))
        else {
            return Vec::new();
        };
        let new = self.unseen(self.files_down_to(top, probe.real.parent().unwrap_or(top)), loaded);
        let mut sent: Vec<_> = new.iter().filter_map(|load| self.sent(load, false)).collect();
        loaded.extend(new);

        let (mut used, mut starts) = (shown + OPENING.len(), Vec::new());
        for one in &sent {
            starts.push(used + heading_size(&one.path));
            used += 2 * heading_size(&one.path) + "End of ".len() + one.text.len() + 2;
        }
        if used + CLOSING.len() - 2 > LARGEST_RESULT {
            for (one, start) in sent.iter_mut().zip(starts) {
                let room = (LARGEST_RESULT - CUT_NOTICE).saturating_sub(start);
                one.text.truncate(one.text.floor_char_boundary(room));
            }
        }
        sent.retain(|one| !one.text.is_empty());
        sent
    }
}

/// The bytes of the line that names a file before its text.
fn heading_size(path: &Path) -> usize {
    "--- Context from:  ---\n".len() + path.as_os_str().len()
}
