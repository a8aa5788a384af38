//! What a tool call does, in terms that all agents share. Transcripts and hooks name tools alike.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::records::items;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// A shell script, and the folder that it asks to start in.
    Run {
        script: String,
        folder: Option<PathBuf>,
    },
    /// A program that computes the commands which it runs.
    Computed(String),
    Read(PathBuf),
    Write(Write),
    /// Invokes the skill or command of this name.
    Skill(String),
    /// Starts a subagent of this kind.
    Delegate(Option<String>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Write {
    pub path: PathBuf,
    /// The lines that it brings in, less those that it replaces with themselves.
    pub added: String,
    /// Whether `added` is the whole file, and what stood there before is not known.
    pub is_whole: bool,
    /// Whether the file is known not to have existed.
    pub is_new: bool,
}

impl Write {
    /// Takes into account what the file held before it was written whole, if it existed.
    pub fn replaces(&mut self, before: Option<&str>) {
        if std::mem::take(&mut self.is_whole) {
            self.added = added(before.unwrap_or_default(), &self.added);
            self.is_new = before.is_none();
        }
    }
}

impl Action {
    /// What `tool` does with `input`. A patch does several things, and most tools nothing of note.
    pub fn of(tool: &str, input: &Value) -> Vec<Self> {
        let text = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
        let path =
            || text(&["file_path", "notebook_path", "absolute_path", "path"]).map(Into::into);
        let write = |added, is_whole| {
            Some(Self::Write(Write { path: path()?, added, is_whole, is_new: false }))
        };
        let action = match tool {
            "Bash" | "bash" | "run_shell_command" | "shell" | "shell_command" | "exec_command" => {
                let script = script(input.get("cmd").unwrap_or(&input["command"]));
                if script.starts_with("apply_patch") {
                    return patch(&script);
                }
                let folder = text(&["workdir", "dir_path", "directory"]).map(Into::into);
                Some(Self::Run { script, folder })
            }
            "apply_patch" => {
                return patch(input.as_str().or(text(&["input", "command"])).unwrap_or_default());
            }
            "Read" | "read" | "read_file" => path().map(Self::Read),
            "read_many_files" => {
                let paths = items(&input["include"]).iter().filter_map(Value::as_str);
                return paths.map(|path| Self::Read(path.into())).collect();
            }
            "Write" | "write" | "write_file" => {
                write(text(&["content"]).unwrap_or_default().into(), true)
            }
            "Edit" | "MultiEdit" | "NotebookEdit" | "replace" | "edit" => {
                let edits = [input].into_iter().chain(items(&input["edits"]));
                let side = |edit: &'_ Value, keys: &[&str]| -> String {
                    keys.iter().filter_map(|key| edit[key].as_str()).collect()
                };
                let each = edits.map(|edit| {
                    let new = side(edit, &["new_string", "newText", "new_source"]);
                    added(&side(edit, &["old_string", "oldText"]), &new)
                });
                write(each.collect(), false)
            }
            "Skill" | "SlashCommand" | "activate_skill" => {
                let name = text(&["skill", "name", "command"]).and_then(|it| it.split(' ').next());
                name.map(|name| Self::Skill(name.trim_start_matches('/').into()))
            }
            "Task" | "Agent" | "invoke_agent" | "spawn_agent" => {
                let kind = text(&["subagent_type", "agent_name", "agent_type"]);
                Some(Self::Delegate(kind.map(Into::into)))
            }
            // These may run commands too, in ways that are their own.
            _ if ["Monitor", "write_stdin"].contains(&tool)
                || tool.starts_with("mcp__") && tool.contains("exec") =>
            {
                let batch =
                    items(&input["commands"]).iter().filter_map(|one| one["command"].as_str());
                let scripts: Vec<_> =
                    text(&["command", "code", "chars"]).into_iter().chain(batch).collect();
                Some(scripts.join("\n")).filter(|all| !all.trim().is_empty()).map(Self::Computed)
            }
            _ => None,
        };
        action.into_iter().collect()
    }
}

/// A command that is given as text, or as a program with its arguments.
pub(super) fn script(command: &Value) -> String {
    let words: Vec<_> = items(command).iter().filter_map(Value::as_str).collect();
    match words[..] {
        [] => command.as_str().unwrap_or_default().into(),
        [_, "-c" | "-lc", script] => script.into(),
        ["apply_patch", patch] => format!("apply_patch\n{patch}"),
        _ => shlex::try_join(words).unwrap_or_default(),
    }
}

/// The lines of `new` that `old` lacks.
pub(super) fn added(old: &str, new: &str) -> String {
    let mut had = FxHashMap::<_, usize>::default();
    old.lines().for_each(|line| *had.entry(line.trim()).or_default() += 1);
    let is_new = |line: &&str| {
        had.get_mut(line.trim()).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    new.lines().filter(is_new).flat_map(|line| [line, "\n"]).collect()
}

/// The lines that a diff adds, less those that it only moves.
pub(super) fn added_by(diff: &str) -> String {
    let side = |sign| -> String {
        diff.lines().filter_map(|line| line.strip_prefix(sign)).flat_map(|it| [it, "\n"]).collect()
    };
    added(&side('-'), &side('+'))
}

/// What a patch in Codex's format writes.
pub(super) fn patch(text: &str) -> Vec<Action> {
    let mut writes: Vec<Write> = Vec::new();
    for part in text.split("\n*** ").skip(1) {
        let (header, diff) = part.split_once('\n').unwrap_or((part, ""));
        if let Some((verb @ ("Add File" | "Update File" | "Delete File" | "Move to"), path)) =
            header.split_once(": ")
        {
            let (path, is_new) = (path.trim().into(), verb == "Add File");
            writes.push(Write { path, added: added_by(diff), is_whole: false, is_new });
        }
    }
    writes.into_iter().map(Action::Write).collect()
}
