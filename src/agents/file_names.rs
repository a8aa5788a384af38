//! The names that instruction files go by across tools, for finding those that one agent leaves unread.

use std::path::{Path, PathBuf};

use crate::files::{EntryKind, Environment, Folder, ProbeKind, Workspace};
use crate::text::file_names::is_md_or_mdc;

const DEEPEST_RULE: usize = 16;
const MOST_RULE_ENTRIES: usize = 20_000;

/// Files that stand in a project's folders, each with the tool that reads it.
const TOOL_FILES: &[(&str, &str)] = &[
    ("GEMINI.md", "Gemini CLI"),
    ("AGENTS.override.md", "Codex"),
    ("AGENT.md", "Amp"),
    (".cursorrules", "Cursor"),
    (".windsurfrules", "Windsurf"),
    (".clinerules", "Cline"),
    (".github/copilot-instructions.md", "Copilot"),
];
/// Folders of rules, each with the tool that reads it.
const TOOL_FOLDERS: &[(&str, &str)] = &[
    (".cursor/rules", "Cursor"),
    (".github/instructions", "Copilot"),
    (".windsurf/rules", "Windsurf"),
    (".clinerules", "Cline"),
];
const MEMORY_NAMES: &[&str] = &["claude.md", "claude.local.md", "agents.md"];

/// Whether `folder` holds an instruction file of its own, which makes it a project even without git.
pub fn holds_memory(folder: &Path, environment: &Environment) -> bool {
    let (files, is_home) = (&environment.files, environment.home() == Some(folder));
    let within = |name: &str| match name {
        ".claude" if !is_home => [
            ".claude/CLAUDE.md",
            ".claude/AGENTS.md",
            ".claude/rules",
            ".claude/skills",
            ".claude/commands",
            ".claude/agents",
        ]
        .as_slice(),
        ".github" => &[".github/copilot-instructions.md", ".github/instructions"],
        ".cursor" if !is_home => &[".cursor/rules"],
        _ => &[],
    };
    files.list(folder).into_iter().flatten().any(|entry| {
        let name = entry.name.to_string_lossy();
        MEMORY_NAMES.contains(&name.trim_start_matches('.').to_lowercase().as_str())
            || TOOL_FILES.iter().any(|(file, _)| *file == name)
            || within(&name).iter().any(|path| files.probe(&folder.join(path)).exists())
    })
}

/// Whether the name or place of `path` is, or is nearly, that of an instruction or settings file.
pub fn is_instruction_path(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let parent = path.parent().unwrap_or(path);
    let is_rules = |folder: &Path| {
        let tail: Vec<_> =
            folder.iter().rev().take(2).map(|name| name.to_ascii_lowercase()).collect();
        matches!(&tail[..], [rules, dot] if dot == ".claude" && (rules == "rules" || rules == "rule"))
            || TOOL_FOLDERS.iter().any(|(rules, _)| folder.ends_with(rules))
    };
    (["claude", "agents", "gemini"]
        .iter()
        .any(|stem| name.trim_start_matches('.').starts_with(stem))
        && [".md", ".txt", ".local"].iter().any(|ending| name.ends_with(ending)))
        || name == "memory.md"
        || (parent.ends_with(".claude") && name.starts_with("settings"))
        || [".codex/config.toml", ".gemini/settings.json", "opencode.json", "opencode.jsonc"]
            .iter()
            .any(|file| path.ends_with(file))
        || TOOL_FILES.iter().any(|(file, _)| path.ends_with(file))
        || parent.ancestors().any(is_rules)
        || is_skill_path(path)
}

/// Whether `path` is, or is nearly, that of a skill, command or subagent.
fn is_skill_path(path: &Path) -> bool {
    let names = Vec::from_iter(path.iter().map(|name| name.to_string_lossy().to_lowercase()));
    let Some((name, folders)) = names.split_last() else { return false };
    folders.array_windows().enumerate().any(|(index, [top, kind])| {
        [".claude", ".agents", ".codex", ".gemini"].contains(&top.as_str())
            && match kind.trim_end_matches('s') {
                "skill" => {
                    name.ends_with(".md")
                        && (name.starts_with("skill") || index + 2 == folders.len())
                }
                "command" | "agent" | "subagent" => {
                    name.ends_with(".md") || name.ends_with(".toml")
                }
                _ => false,
            }
    })
}

/// The instruction files of other tools in `folder`, each with its tool's name.
pub fn tool_files(workspace: &Workspace, folder: &Folder) -> Vec<(PathBuf, &'static str)> {
    let is_listed = |path: &str| folder.entry(path.split('/').next().unwrap_or(path)).is_some();
    let files = TOOL_FILES.iter().filter(|(name, _)| is_listed(name));
    let files = files.map(|(name, tool)| (folder.path.join(name), *tool));
    let rules = TOOL_FOLDERS.iter().filter(|(name, _)| is_listed(name)).flat_map(|(name, tool)| {
        let is_inside = |real: &Path| real.starts_with(workspace.root());
        let rules = files_under(workspace, &folder.path.join(name), is_inside);
        rules.into_iter().filter(|path| is_md_or_mdc(path)).map(move |path| (path, *tool))
    });
    files.chain(rules).filter(|(path, _)| workspace.probe(path).is_file()).collect()
}

/// Everything but folders at any depth under `folder`, by name and with links followed.
/// A linked folder for which `may_enter` is false is returned, not entered.
pub fn files_under(
    workspace: &Workspace,
    folder: &Path,
    may_enter: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut entered = rustc_hash::FxHashSet::default();
    let mut pending = vec![(folder.to_owned(), EntryKind::Link, 0)];
    while let Some((path, kind, depth)) = pending.pop() {
        let probe = (kind != EntryKind::File).then(|| workspace.probe(&path));
        match probe.filter(|probe| probe.is_folder()) {
            Some(probe) if probe.real != path && !may_enter(&probe.real) => files.push(path),
            Some(probe) if depth < DEEPEST_RULE && entered.insert(probe.real.clone()) => {
                let entries = workspace.entries(&path).into_iter().rev();
                pending.extend(entries.map(|entry| (path.join(entry.name), entry.kind, depth + 1)));
            }
            Some(_) => {}
            None if depth > 0 || workspace.probe(&path).kind == ProbeKind::BrokenLink => {
                files.push(path)
            }
            None => {}
        }
        if files.len() + entered.len() > MOST_RULE_ENTRIES {
            workspace
                .report(folder, format!("only its first {MOST_RULE_ENTRIES} entries were listed"));
            break;
        }
    }
    files
}
