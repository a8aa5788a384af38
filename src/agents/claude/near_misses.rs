//! Files that were meant for Claude Code but have a name or place that it does not read.

use std::path::{Path, PathBuf};

use super::session::Session;
use crate::agents::file_names::{files_under, tool_files};
use crate::agents::near_names::is_near;
use crate::files::{Folder, PACKAGE_MANIFESTS};
use crate::model::{Cause, Layer, Level, Load, Refusal, Role, SettingsFile};
use crate::text::file_names::is_document;

/// Names that people guess at, in the start folder and the root.
pub const SLIPS: &[(&str, &str)] = &[
    (".clauderules", "CLAUDE.md"),
    (".claude/instructions.md", ".claude/CLAUDE.md"),
    (".claude/MEMORY.md", "CLAUDE.md"),
    (".claude/memory/MEMORY.md", "CLAUDE.md"),
    (".claude/rules.md", ".claude/rules/rules.md"),
];

impl Session<'_> {
    /// The near misses and other tools' files in one of the project's folders.
    pub(super) fn unread_in(&self, folder: &Folder) -> Vec<Load> {
        if folder.path.ends_with(".claude") {
            return Vec::new();
        }
        let level = || Level::of(&folder.path, self.start);
        // Elsewhere, `claude.md` and `agents.md` are far more often pages about those things.
        let has_manifest = || PACKAGE_MANIFESTS.iter().any(|name| folder.entry(name).is_some());
        let is_top = || level() != Level::Nested || has_manifest();
        let mut misses = Vec::new();
        for entry in &folder.entries {
            if !matches!(entry.name.as_encoded_bytes(), [b'c' | b'C' | b'a' | b'A' | b'.', ..]) {
                continue;
            }
            let (name, path) = (entry.name.to_string_lossy(), folder.path.join(&entry.name));
            if name.eq_ignore_ascii_case(".claude") {
                misses.extend(self.in_dot_claude(&path, &folder.path.join(".claude")));
            } else if let Some(right) =
                meant_name(&name).filter(|_| is_top() || name.contains("CLAUDE."))
            {
                misses.push((path, folder.path.join(right)));
            }
        }
        let others = tool_files(self.workspace, folder).into_iter().filter_map(|(path, tool)| {
            let reason = format!("it is {tool}'s file, which Claude Code does not read");
            let refusal = Refusal::new(Cause::Foreign, reason).about(tool);
            self.places.reader.unread(path, Role::Foreign, level(), refusal)
        });
        let misnamed =
            |(path, right): (_, PathBuf)| self.places.reader.misnamed(path, &right, level());
        misses.into_iter().filter_map(misnamed).chain(others).collect()
    }

    /// The near misses in the user's and the managed folder.
    pub(super) fn personal_near_misses(&self) -> Vec<Load> {
        let (reader, managed, mut loads) = (self.places.reader, &self.places.managed, Vec::new());
        let mut add = |folder: &Path, names: &[&str], rules: Vec<(PathBuf, PathBuf)>, level| {
            let files = names.iter().map(|name| (folder.join(name), folder.join("CLAUDE.md")));
            let misses = files.chain(rules);
            loads.extend(misses.filter_map(|(path, right)| reader.misnamed(path, &right, level)));
        };
        let rules = self.moved(&managed.join("rules"), &managed.join(".claude/rules"));
        add(managed, &["CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md"], rules, Level::Managed);
        let Some(config) = &self.places.config else { return loads };
        let names = ["CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md"];
        let mut rules = self.misnamed_rules(&config.join("rules"));
        rules.extend(self.moved(&config.join("rule"), &config.join("rules")));
        rules.extend(self.moved(&config.join(".claude/rules"), &config.join("rules")));
        let guesses = self.workspace.home().into_iter().flat_map(|home| {
            [".claude.md", ".config/claude/CLAUDE.md"]
                .map(|name| (home.join(name), config.join("CLAUDE.md")))
        });
        rules.extend(guesses.filter(|(guess, right)| guess != right));
        add(config, &names, rules, Level::User);
        let why =
            "of its own folder, Claude Code reads only CLAUDE.md, what that imports, and rules/";
        loads.extend(reader.loose_files(config, "CLAUDE.md", why));
        loads.extend(reader.left_behind(&["CLAUDE.md"]));
        let Some(home) = self.workspace.home() else { return loads };
        let right = self.workspace.name(&config.join("CLAUDE.md"));
        let reason = format!("it is not above the start folder; for every project, use {right}");
        for name in ["CLAUDE.md", ".claude/CLAUDE.md"] {
            let refusal = Refusal::new(Cause::Elsewhere, &reason);
            loads.extend(reader.unread(home.join(name), Role::Memory, Level::User, refusal));
        }
        loads
    }

    pub(super) fn misnamed_settings(&self) -> impl Iterator<Item = SettingsFile> {
        let shared = ["settings.jsonc", "setting.json", "settings.yaml"];
        let local = ["settings.json.local", "local.settings.json", "settings-local.json"];
        [("settings.json", shared, Layer::Project), ("settings.local.json", local, Layer::Local)]
            .into_iter()
            .filter_map(|(name, slips, layer)| {
                self.places.reader.misnamed_settings(
                    &self.start.join(".claude").join(name),
                    &slips,
                    layer,
                )
            })
    }

    /// Each misnamed file in the `.claude` folder found at `found`, with the path that it should have.
    fn in_dot_claude(&self, found: &Path, right: &Path) -> Vec<(PathBuf, PathBuf)> {
        let mut misses = Vec::new();
        if !self.workspace.probe(found).real.starts_with(self.workspace.root()) {
            return misses;
        }
        for entry in self.workspace.entries(found) {
            let (name, path) = (entry.name.to_string_lossy(), found.join(&entry.name));
            match (meant_name(&name).unwrap_or(&name), name.to_lowercase().as_str()) {
                ("CLAUDE.local.md", _) => {
                    misses.push((path, right.with_file_name("CLAUDE.local.md")))
                }
                (meant @ ("CLAUDE.md" | "AGENTS.md"), _) if path != right.join(meant) => {
                    misses.push((path, right.join(meant)))
                }
                _ if path == right.join("rules") => misses.extend(self.misnamed_rules(&path)),
                (_, "rules" | "rule" | ".rules") => {
                    misses.extend(self.moved(&path, &right.join("rules")))
                }
                _ => {}
            }
        }
        misses
    }

    fn misnamed_rules(&self, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let is_misnamed = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (is_document(&name) && !name.ends_with(".md"))
                || (!name.contains('.') && name != name.to_uppercase())
        };
        let rules = files_under(self.workspace, folder, |_| false).into_iter().filter(is_misnamed);
        rules.map(|path| (path.clone(), path.with_extension("").with_extension("md"))).collect()
    }

    fn moved(&self, wrong: &Path, right: &Path) -> Vec<(PathBuf, PathBuf)> {
        let rules = files_under(self.workspace, wrong, |_| false).into_iter();
        let rules = rules.filter(|path| is_document(&path.to_string_lossy()));
        rules
            .filter_map(|path| Some((path.clone(), right.join(path.strip_prefix(wrong).ok()?))))
            .collect()
    }
}

/// The memory file that `name` is a slip for.
fn meant_name(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let parts: Vec<_> = lower.split(['.', '-', '_']).filter(|part| !part.is_empty()).collect();
    let right = match parts[..] {
        ["claude", "md" | "markdown" | "mdx" | "mdc" | "txt"] | ["claude", "md", "md" | "txt"] => {
            "CLAUDE.md"
        }
        ["claude" | "agents", "local", "md"] | ["claude", "md", "local"] => "CLAUDE.local.md",
        ["agents", "md"] | ["agents", "md", "md" | "txt"] => "AGENTS.md",
        [_, "md"] if is_near(name, "CLAUDE.md") => "CLAUDE.md",
        [_, "md"] if is_near(name, "AGENTS.md") => "AGENTS.md",
        _ => return None,
    };
    (name != right).then_some(right)
}
