//! Codex CLI, as recorded.
//!
//! Everything arrives at launch, exactly as written. There are no imports, and reading a file brings nothing.
//!
//! 1. `model_instructions_file`, or else the `instructions` string; then `developer_instructions`.
//! 2. The first of `AGENTS.override.md` and `AGENTS.md` in `$CODEX_HOME` (`~/.codex`) that is not blank.
//! 3. One file for each folder from the root down to the start folder: the first of those two names, then of
//!    `project_doc_fallback_filenames`. Here a blank file does hide the later names.
//!
//! - Root: The nearest folder upwards with `.git`, or with one of the user's `project_root_markers`. Without one,
//!   only the start folder counts.
//! - Nested files: One loads only when Codex starts in or below its folder. `list` gives it the cause
//!   `other_start`, and it is checked all the same.
//! - Budget: The project's files share `project_doc_max_bytes`, 32,768 by default, root first. The cut ignores
//!   lines and words.
//! - Override: It replaces the `AGENTS.md` of its own folder.
//! - `@path`: Stays text.
//! - Configuration: Only top-level keys count. Each `.codex/config.toml` on the way applies if the user trusts
//!   the project, the deepest last.
//! - Losing everything: A loop of links, or `trust_level = "untrusted"`, drops all the project's files. On
//!   Windows a project's key matches in any case.
//!
//! Not modelled: system and managed configuration, profiles and plugins.

mod config;
mod skills;

use std::path::Path;
use std::rc::Rc;

use self::config::{BASE_FILE, BASE_TEXT, BUDGET, Configs, DEVELOPER_TEXT, FALLBACKS};
pub use self::skills::{BUILT_IN as SUBAGENTS, BUNDLED as SKILLS};
use super::load_set::LoadSet;
use super::reader::{Reader, refuse};
use super::sent::{Context, Sent, Situation};
use super::settings::{Node, Settings, strings, strongest};
use crate::files::Workspace;
use crate::model::{
    Agent, Cause, Encoding, Fate, Layer, Level, Load, Loss, Place, Refusal, Role, Source, Survey,
};
use crate::text::secrets::redact;

pub const NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
pub const SIGNS: [&str; 9] = [
    ".agents/skills",
    ".codex/skills",
    ".codex/agents",
    ".codex/config.toml",
    ".codex/AGENTS.md",
    ".codex/instructions.md",
    ".codex/rules",
    ".agents/AGENTS.md",
    "CODEX.md",
];
const DEFAULT_BUDGET: u64 = 32 * 1024;
const SLIPS: &[(&str, &str)] = &[
    ("AGENTS.md", "AGENTS.md"),
    ("AGENTS.override.md", "AGENTS.override.md"),
    ("AGENTS.local.md", "AGENTS.override.md"),
    ("AGENT.md", "AGENTS.md"),
    ("codex.md", "AGENTS.md"),
    (".codex/AGENTS.md", "AGENTS.md"),
    (".codex/instructions.md", "AGENTS.md"),
    (".codex/codex.md", "AGENTS.md"),
    (".codex/AGENTS.override.md", "AGENTS.override.md"),
    (".agents/AGENTS.md", "AGENTS.md"),
];

pub fn context(reader: Reader) -> Context {
    let configs = Configs::new(reader);
    let chain = reader.chain(reader.start, &configs.markers);
    let layers = configs.layers(&chain);
    let written = |key| {
        let node = strongest(&layers, key)?;
        let text = redact(config::text(node)?).into();
        Some(Sent::new(node.place().path, config::level(node.settings), text))
    };
    let arrives = |load: &Load| load.refusal().is_none();
    let trimmed = |load: Load| Sent::of(&load, load.surviving_text().trim().to_owned());
    let base = configs.base_file(&layers).filter(arrives).map(trimmed);
    let mut launch = Vec::from_iter(base.or_else(|| written(BASE_TEXT)));
    launch.extend(written(DEVELOPER_TEXT));
    launch.extend(configs.global_files().into_iter().filter(arrives).map(trimmed));
    launch.extend(Context::plain(&configs.project_files(&chain), &[]).launch);
    Context { launch, ..Context::default() }
}

pub fn skills(reader: Reader) -> Vec<Load> {
    Configs::new(reader).skills(true)
}

pub fn situate(reader: Reader, context: &mut Context, situation: &Situation) {
    Configs::new(reader).situate(context, situation);
}

/// Whether the user has told Codex not to trust the project around `start`.
pub fn distrusts(workspace: &Workspace, start: &Path) -> bool {
    Configs::new(Reader { workspace, start, agent: Agent::Codex }).distrust(start).is_some()
}

pub fn survey(reader: Reader) -> Survey {
    let configs = Configs::new(reader);
    let chain = reader.chain(reader.start, &configs.markers);
    let layers = configs.layers(&chain);
    let mut found = LoadSet::new(reader.workspace);
    found.extend(configs.base_file(&layers));
    found.extend(layers.iter().filter_map(|settings| config::texts(settings, &layers)));
    found.extend(configs.global_files());
    found.extend(configs.project_files(&chain));

    let names = names(&layers);
    let others = reader.other_folders(&names).into_iter();
    for folder in
        others.filter(|folder| ![".codex", ".agents"].iter().any(|it| folder.path.ends_with(it)))
    {
        // What such a file loses is what a start in its own folder would cost it.
        let mut loads = configs.project_files(&reader.chain(&folder.path, &configs.markers));
        loads.retain(|load| load.found_as.parent() == Some(&folder.path));
        let refusal = reader.not_started_in(&folder.path);
        if refusal.cause == Cause::Elsewhere {
            for load in &mut loads {
                (load.fate, load.losses) = (Fate::Never(refusal.clone()), Vec::new());
            }
        }
        refuse(&mut loads, &refusal);
        found.extend(loads);
    }
    let reason = above_root(reader, chain[0], &configs.markers);
    for folder in chain[0].ancestors().skip(1) {
        found.extend(reader.out_of_reach(folder, &NAMES[1..], Level::Ancestor, &reason));
    }
    found.extend(reader.near_misses(SLIPS));
    found.extend(reader.in_wrong_folders(&[".codex/rules"], |_| "AGENTS.md".into()));
    found.extend(configs.personal_near_misses(&names));
    found.extend(chain.iter().flat_map(|folder| unused_fallbacks(reader, folder, &layers)));

    let imports = reader.unexpanded_imports(&mut found);
    let mut survey = Survey { imports, ..reader.finish(found) };
    layers.iter().for_each(|settings| config::record(settings, &mut survey));
    let (right, slips) =
        (reader.start.join(".codex/config.toml"), ["config.json", "config.yaml", "settings.json"]);
    survey.settings_files.extend(reader.misnamed_settings(&right, &slips, Layer::Project));
    survey
}

/// Why a file above `root` is out of reach.
fn above_root(reader: Reader, root: &Path, markers: &[String]) -> String {
    let mut marks = markers.iter().map(|name| root.join(name));
    match marks.find(|mark| reader.workspace.probe(mark).exists()) {
        Some(mark) => format!(
            "it lies above the folder of `{}`, where Codex stops looking upwards, in a submodule too",
            reader.workspace.name(&mark)
        ),
        None => "it lies above the start folder, and Codex looks upwards only inside a repository"
            .into(),
    }
}

impl Configs<'_> {
    /// The file that takes the place of the vendor's own prompt.
    fn base_file(&self, layers: &[Rc<Settings>]) -> Option<Load> {
        let Node { settings, value, .. } = strongest(layers, BASE_FILE)?;
        let path = self.reader.workspace.resolve(value.as_str()?, settings.file.path.parent()?);
        self.reader.open(path, Role::Memory, config::level(settings))
    }

    fn global_files(&self) -> Vec<Load> {
        let Some(home) = &self.home else { return Vec::new() };
        let mut loads = self.reader.all_of(home, &NAMES, Level::User);
        self.reader.hide_after(&mut loads, |load| load.refusal().is_none());
        loads
    }

    /// The files of the folders in `chain`, root first, for a start in the last of them.
    fn project_files(&self, chain: &[&Path]) -> Vec<Load> {
        let (reader, layers) = (self.reader, self.layers(chain));
        let names = names(&layers);
        let mut loads = Vec::new();
        let mut stop = chain.last().and_then(|start| self.distrust(start));
        for folder in chain {
            let mut own = reader.all_of(folder, &names, Level::of(folder, reader.start));
            let ends_search = |load: &Load| {
                let probe = reader.workspace.probe(&load.found_as);
                probe.is_file() || probe.is_obstructed
            };
            let chosen = own.iter().find(|load| ends_search(load));
            if let Some(bad) = chosen.filter(|load| load.source.is_none()) {
                let name = reader.workspace.name(&bad.found_as);
                let reason = format!(
                    "{name} cannot be opened, and at that Codex drops all the project's files"
                );
                let refusal = Refusal::new(Cause::Aborted, reason).by(Place::top_of(&bad.path));
                stop.get_or_insert(refusal.about(name));
            } else {
                reader.hide_after(&mut own, ends_search);
            }
            loads.extend(own);
        }
        match stop {
            Some(refusal) => refuse(&mut loads, &refusal),
            None => {
                let budget = strongest(&layers, BUDGET).and_then(|node| node.value.as_u64());
                self.spend(budget.unwrap_or(DEFAULT_BUDGET), &mut loads);
            }
        }
        loads
    }

    /// Cuts `loads` down to the bytes that they share.
    fn spend(&self, budget: u64, loads: &mut [Load]) {
        let (mut left, mut last) = (budget, None);
        for load in loads.iter_mut().filter(|load| load.refusal().is_none()) {
            let Some(source) = load.source.clone() else { continue };
            let kept =
                if source.size <= left { source.text.len() } else { offset_after(&source, left) };
            let (sent, lost) = source.text.split_at(kept);
            let is_sent = !sent.trim().is_empty();
            if !lost.trim().is_empty() && (source.encoding != Encoding::Utf16 || !is_sent) {
                let taken = match budget - left {
                    0 => String::new(),
                    bytes => format!(", and the files above it take {bytes}"),
                };
                let limit = format!("Codex sends {budget} bytes of project files in all{taken}");
                let mut loss = Loss::cut(&source, kept, &limit);
                if !is_sent {
                    let refusal = Refusal::new(Cause::Cut, &*loss.reason);
                    load.fate = Fate::Never(Refusal { culprit: last.clone(), ..refusal });
                    loss.span.start = 0;
                }
                load.losses = vec![loss];
            }
            if is_sent {
                (left, last) = (left.saturating_sub(source.size), Some(Place::top_of(&load.path)));
            }
        }
    }

    /// The files in the user's folder that have a name which counts only in projects, or no longer at all.
    fn personal_near_misses(&self, names: &[&str]) -> Vec<Load> {
        let Some(home) = &self.home else { return Vec::new() };
        let (reader, right) = (self.reader, home.join("AGENTS.md"));
        let slips = names[NAMES.len()..].iter().chain(&["instructions.md", "AGENT.md"]);
        let misnamed =
            slips.filter_map(|name| reader.misnamed(home.join(name), &right, Level::User));
        let why = "of its own folder, Codex reads only AGENTS.override.md or AGENTS.md";
        let loose = reader.loose_files(home, NAMES[1], why);
        let reason = format!(
            "Codex takes your own instructions only from {}",
            reader.workspace.name(&right)
        );
        let elsewhere = reader.workspace.home().into_iter().flat_map(|top| {
            reader.out_of_reach(top, &["AGENTS.md", ".agents/AGENTS.md"], Level::User, &reason)
        });
        misnamed.chain(loose).chain(reader.left_behind(&NAMES)).chain(elsewhere).collect()
    }
}

/// The files in `folder` that a configuration names as fallbacks to no effect.
fn unused_fallbacks(reader: Reader, folder: &Path, layers: &[Rc<Settings>]) -> Vec<Load> {
    let mut loads = Vec::new();
    for list in layers.iter().filter_map(|settings| settings.get(FALLBACKS)) {
        for name in strings(list.value) {
            let reason = match name.contains('/') {
                true => "Codex ignores a fallback name with a `/` in it",
                false if list.settings.file.is_read => {
                    "a deeper configuration file replaces the list of fallback names"
                }
                false => {
                    "it is a fallback name in a project's configuration, which Codex reads only once you trust the project"
                }
            };
            loads.extend(reader.named_to_no_effect(folder, name, reason, list.place()));
        }
    }
    loads
}

/// The names tried in each folder, in order.
fn names(layers: &[Rc<Settings>]) -> Vec<&str> {
    let mut names = NAMES.to_vec();
    let fallbacks = strongest(layers, FALLBACKS).into_iter().flat_map(|list| strings(list.value));
    for name in fallbacks.map(str::trim) {
        if !name.is_empty() && !name.contains('/') && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Where in the decoded text the file's first `bytes` end.
fn offset_after(source: &Source, bytes: u64) -> usize {
    let saved_size = |character: char| match source.encoding {
        Encoding::Utf16 => 2 * character.len_utf16(),
        Encoding::Invalid if character == char::REPLACEMENT_CHARACTER => 1,
        _ => character.len_utf8(),
    };
    let mut used = 0;
    let beyond = source.text.char_indices().find(|&(_, character)| {
        used += saved_size(character) as u64;
        used > bytes
    });
    beyond.map_or(source.text.len(), |(offset, _)| offset)
}
