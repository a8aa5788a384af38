//! GitHub Copilot in VS Code, from its documentation.
//!
//! `.github/copilot-instructions.md` and the root's `AGENTS.md`, `CLAUDE.md`, `.claude/CLAUDE.md` and
//! `CLAUDE.local.md` load always, in no fixed order. A nested `AGENTS.md` is off by default. `.claude/rules` is
//! read with its `paths`. The project's `.vscode/settings.json` can turn these files off (LOAD014), turn nested
//! ones on, and name more rules folders in `chat.instructionsFilesLocations`. Your own editor settings are not
//! read.
//!
//! Rules are `.github/instructions/**/*.instructions.md`, and need that suffix (LOAD018). `applyTo` is one string
//! of patterns with commas between them, and not a list (SCOPE010). They start at the root, so `*.py` does not
//! reach into folders (SCOPE009).

use std::path::{Path, PathBuf};

use super::file_names::files_under;
use super::load_set::LoadSet;
use super::reader::{Reader, defer, refuse};
use super::rule_files::RuleFormat;
use super::settings::{Node, Settings, Syntax};
use crate::files::with_slashes;
use crate::model::{Cause, Layer, Level, Load, Refusal, Role, Survey};
use crate::text::file_names::is_document;

pub const MAIN: &str = ".github/copilot-instructions.md";
const RULES: RuleFormat = RuleFormat::COPILOT;
/// The files that load always, each with the editor's setting that turns it off.
const ALWAYS: [(&[&str], &str); 3] = [
    (&[MAIN], "github.copilot.chat.codeGeneration.useInstructionFiles"),
    (&["AGENTS.md"], "chat.useAgentsMdFile"),
    (&["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"], "chat.useClaudeMdFile"),
];
const NESTED: &str = "chat.useNestedAgentsMdFiles";
const LOCATIONS: &str = "chat.instructionsFilesLocations";
const SLIPS: &[(&str, &str)] = &[
    (MAIN, MAIN),
    ("copilot-instructions.md", MAIN),
    (".github/copilot.md", MAIN),
    (".github/instructions.md", MAIN),
    (".github/instructions/copilot-instructions.md", MAIN),
    (".github/copilot/copilot-instructions.md", MAIN),
    (".github/copilot/instructions.md", MAIN),
    (".github/prompts/copilot-instructions.md", MAIN),
    (".github/workflows/copilot-instructions.md", MAIN),
    (".copilot/copilot-instructions.md", MAIN),
    (".copilot/instructions.md", MAIN),
    (".vscode/copilot-instructions.md", MAIN),
];
const WRONG_FOLDERS: [&str; 5] = [
    ".github/copilot-instructions",
    ".github/instruction",
    RULES.folder,
    ".github/copilot/instructions",
    ".copilot/instructions",
];
/// Here a file was meant as a rule only if its name says so.
const MIXED_FOLDERS: [&str; 5] =
    [".github", ".github/copilot", ".github/prompts", ".github/rules", ".copilot"];

pub fn is_used(reader: Reader) -> bool {
    reader.has_own_files(&[], [MAIN, RULES.folder]) || !near_misses(reader).is_empty()
}

pub fn survey(reader: Reader) -> Survey {
    let (workspace, start) = (reader.workspace, reader.start);
    let path = start.join(".vscode/settings.json");
    let settings = Settings::read(workspace, path, Layer::Project, true, Syntax::Jsonc);
    let setting = |key| settings.as_ref()?.top().get(key);
    let switch_off = |loads: &mut [Load], key: &str, node: Option<Node>| {
        if let Some(node) = node.filter(|node| *node.value == false) {
            let reason = format!("`{key}: false` in .vscode/settings.json turns it off");
            let refusal = Refusal::new(Cause::Disabled, reason).by(node.place());
            refuse(loads, &refusal.about(format!("{key}: false")));
        }
    };

    let mut found = LoadSet::new(workspace);
    for (names, key) in ALWAYS {
        let mut loads = reader.all_of(start, names, Level::Project);
        switch_off(&mut loads, key, setting(key));
        found.extend(loads);
    }
    let listed = setting(LOCATIONS).into_iter().flat_map(Node::members);
    let listed = listed.map(|(folder, node)| (folder.trim_start_matches("./"), Some(node)));
    let usual = [RULES.folder, RuleFormat::CLAUDE.folder].map(|folder| (folder, None));
    let mut searched = Vec::new();
    for (folder, node) in listed.chain(usual) {
        let format = if folder == RuleFormat::CLAUDE.folder { RuleFormat::CLAUDE } else { RULES };
        let folder = path_clean::clean(start.join(folder));
        if folder.starts_with(workspace.root()) && !searched.contains(&folder) {
            let paths = files_under(workspace, &folder, |real| real.starts_with(workspace.root()));
            let paths = paths.into_iter().filter(|path| format.is_rule(path));
            let mut rules =
                Vec::from_iter(paths.filter_map(|it| reader.open(it, Role::Rule, Level::Project)));
            switch_off(&mut rules, LOCATIONS, node);
            rules.iter_mut().for_each(|rule| reader.apply_frontmatter(rule, format));
            found.extend(rules);
            searched.push(folder);
        }
    }
    let reason = "Copilot reads a nested AGENTS.md only if a setting turns that on";
    for folder in reader.other_folders(&["AGENTS.md"]) {
        let mut loads = reader.all_of(&folder.path, &["AGENTS.md"], Level::Nested);
        if setting(NESTED).is_none_or(|node| *node.value != true) || !folder.path.starts_with(start)
        {
            refuse(&mut loads, &Refusal::new(Cause::Elsewhere, reason));
        }
        defer(&mut loads, &folder.path);
        found.extend(loads);
    }
    found.extend(near_misses(reader));
    let settings_files = Vec::from_iter(settings.as_ref().map(|settings| settings.file.clone()));
    Survey { settings_files, ..reader.finish(found) }
}

/// The project's files that are nearly Copilot's own, in the editor and on the command line alike.
pub fn near_misses(reader: Reader) -> Vec<Load> {
    let (workspace, start) = (reader.workspace, reader.start);
    let mut loads = reader.near_misses(SLIPS);
    loads.extend(
        reader
            .in_wrong_folders(&WRONG_FOLDERS, |way| rule_path(&Path::new(RULES.folder).join(way))),
    );
    let below = start.trim_prefix(workspace.root());
    let mixed = MIXED_FOLDERS
        .iter()
        .filter_map(|it| workspace.inventory().folder(&with_slashes(&below.join(it))));
    for folder in mixed {
        for entry in folder.entries.iter().filter(|entry| RULES.is_rule(entry.name.as_ref())) {
            let (path, right) =
                (folder.path.join(&entry.name), start.join(RULES.folder).join(&entry.name));
            loads.extend(reader.misnamed(path, &right, Level::Project));
        }
    }
    if workspace.inventory().entry(&with_slashes(&below.join(RULES.folder))).is_some() {
        loads.extend(misnamed_rules(reader, &start.join(RULES.folder), Level::Project));
    }
    loads
}

/// The documents in a rules folder that lack the suffix.
pub fn misnamed_rules(reader: Reader, folder: &Path, level: Level) -> Vec<Load> {
    let is_inside = |real: &Path| level == Level::User || real.starts_with(reader.workspace.root());
    let mut paths = files_under(reader.workspace, folder, is_inside);
    paths.retain(|path| !RULES.is_rule(path) && is_document(&path.to_string_lossy()));
    paths
        .into_iter()
        .filter_map(|path| reader.misnamed(path.clone(), &rule_path(&path), level))
        .collect()
}

/// `path` with the suffix of a rule.
fn rule_path(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_end_matches("instructions").trim_end_matches("instruction");
    let stem = Some(stem.trim_end_matches(['.', '-', '_'])).filter(|stem| !stem.is_empty());
    path.with_file_name(format!("{}.instructions.md", stem.unwrap_or("general")))
}
