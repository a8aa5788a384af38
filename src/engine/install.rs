//! Adds whyrule's hooks to Claude Code's settings, and takes them out again, leaving all else as it was.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::rewrite::replace_file;
use super::{Whyrule, real};
use crate::model::{Error, Result};
use crate::workspace::LARGEST_FILE;

const COMMAND: &str = "whyrule hook";

/// Which settings file to change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InstallScope {
    /// The user's, for every project.
    User,
    /// The shared one of the project in this folder.
    Project(PathBuf),
    /// The personal one of the project in this folder.
    Local(PathBuf),
}

/// One settings file, as it was read.
#[derive(Debug)]
pub struct Installation {
    path: PathBuf,
    /// `None` if the file does not exist.
    text: Option<String>,
    settings: Value,
    is_binary_found: bool,
}

impl Whyrule {
    /// Reads the settings file of `scope`. One that cannot be parsed is an error, and is never written.
    pub fn installation(&self, scope: &InstallScope) -> Result<Installation> {
        let path = match scope {
            InstallScope::User => {
                let moved = self.environment.variable("CLAUDE_CONFIG_DIR").map(PathBuf::from);
                let config = moved.or_else(|| Some(self.environment.home()?.join(".claude")));
                config
                    .ok_or_else(|| Error::Usage("there is no home folder".into()))?
                    .join("settings.json")
            }
            InstallScope::Project(folder) => real(folder)?.join(".claude/settings.json"),
            InstallScope::Local(folder) => real(folder)?.join(".claude/settings.local.json"),
        };
        let text = read(&path)?;
        let settings = parse(text.as_deref().unwrap_or_default())
            .map_err(|fault| Error::at(&path, format!("left untouched, because {fault}")))?;
        Ok(Installation { path, text, settings, is_binary_found: self.is_on_path() })
    }

    /// Whether an agent would find the `whyrule` command.
    pub(super) fn is_on_path(&self) -> bool {
        which::which_in_global("whyrule", self.environment.variable("PATH"))
            .is_ok_and(|mut found| found.any(|path| path.is_absolute()))
    }
}

impl Installation {
    /// The settings file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The events for which it runs whyrule.
    pub fn events(&self) -> Vec<&str> {
        let events = self.settings["hooks"].as_object().into_iter().flatten();
        let has_ours =
            |groups: &Value| items(groups).any(|group| items(&group["hooks"]).any(is_ours));
        events.filter(|(_, groups)| has_ours(groups)).map(|(event, _)| event.as_str()).collect()
    }

    /// The file's text with the hooks in it.
    pub fn planned(&self) -> Result<String> {
        if !self.is_binary_found {
            let advice = "no `whyrule` is on PATH, so the hooks would fail unseen; install it first, as with `cargo install --path .`";
            return Err(Error::Usage(advice.into()));
        }
        let mut settings = self.settings.clone();
        for (event, wanted) in groups() {
            let groups = &mut settings["hooks"][event];
            let count = items(groups)
                .flat_map(|group| items(&group["hooks"]))
                .filter(|hook| is_ours(hook))
                .count();
            let is_right = |group: &Value| {
                group["matcher"] == wanted["matcher"]
                    && items(&group["hooks"]).any(|hook| hook["command"] == COMMAND)
            };
            if count != 1 || !items(groups).any(is_right) {
                remove_ours(groups);
                *groups = items(groups).cloned().chain([wanted]).collect();
            }
        }
        Ok(self
            .text
            .clone()
            .filter(|_| settings == self.settings)
            .unwrap_or_else(|| self.formatted(&settings)))
    }

    /// Adds the hooks. Returns whether the file had to change.
    pub fn install(&self) -> Result<bool> {
        let planned = self.planned()?;
        if self.text.as_ref() == Some(&planned) {
            return Ok(false);
        }
        if self.text.is_some() && self.backup().symlink_metadata().is_err() {
            fs::copy(&self.path, self.backup()).map_err(|error| Error::at(self.backup(), error))?;
        }
        replace_file(&self.path, &planned).map(|()| true)
    }

    /// Removes the hooks. Returns whether the file had to change.
    pub fn uninstall(&self) -> Result<bool> {
        if self.events().is_empty() {
            return Ok(false);
        }
        let settings = without_ours(self.settings.clone());
        // If nothing else has changed since, the backup is the same JSON in its author's own layout.
        let original = read(&self.backup()).ok().flatten().filter(|text| {
            parse(text)
                .is_ok_and(|original| !text.contains(COMMAND) && without_ours(original) == settings)
        });
        match original {
            None if settings == json!({}) && !self.path.is_symlink() => {
                fs::remove_file(&self.path).map_err(|e| Error::at(&self.path, e))?
            }
            original => {
                replace_file(&self.path, &original.unwrap_or_else(|| self.formatted(&settings)))?
            }
        }
        Ok(true)
    }

    fn backup(&self) -> PathBuf {
        self.path.with_extension("json.whyrule-backup")
    }

    fn formatted(&self, settings: &Value) -> String {
        formatted(settings, self.text.as_deref().unwrap_or_default())
    }
}

/// `settings` with the indent, line ends and byte-order mark of the `former` text of its file.
pub(super) fn formatted(settings: &Value, former: &str) -> String {
    let indents =
        former.lines().map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let indent = indents.into_iter().find(|indent| !indent.is_empty()).unwrap_or("  ");
    let mut bytes = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(indent.as_bytes());
    // Writing a `Value` to memory cannot fail.
    let _ = settings.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter));
    let mark = if former.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let text = format!("{mark}{}\n", String::from_utf8_lossy(&bytes));
    if former.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

fn groups() -> [(&'static str, Value); 2] {
    let hook = |seconds| json!([{ "type": "command", "command": COMMAND, "timeout": seconds }]);
    [
        ("SessionStart", json!({ "hooks": hook(30) })),
        ("PostToolUse", json!({ "matcher": "Edit|Write", "hooks": hook(20) })),
    ]
}

pub(super) fn read(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound && !path.is_symlink() => {
            Ok(None)
        }
        Ok(file) if !file.is_file() || file.len() > LARGEST_FILE => {
            Err(Error::at(path, "left untouched, because it is no regular file of a sane size"))
        }
        _ => fs::read_to_string(path).map(Some).map_err(|error| {
            Error::at(path, format!("left untouched, because it cannot be read: {error}"))
        }),
    }
}

pub(super) fn parse_object(text: &str) -> Result<Value, String> {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    let settings: Value = if text.is_empty() {
        json!({})
    } else {
        serde_json::from_str(text).map_err(|e| format!("it is not valid JSON ({e})"))?
    };
    if settings.is_object() { Ok(settings) } else { Err("it is not a JSON object".into()) }
}

fn parse(text: &str) -> Result<Value, String> {
    let settings = parse_object(text)?;
    let hooks = settings.get("hooks");
    let is_sound = |hooks: &Value| {
        hooks.is_object()
            && groups().iter().all(|(event, _)| hooks.get(event).is_none_or(Value::is_array))
    };
    if hooks.is_none_or(is_sound) {
        Ok(settings)
    } else {
        Err("its `hooks` is not an object of lists".into())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Whether the hook runs `whyrule hook` and nothing else, under any path or as a Python module.
fn is_ours(hook: &Value) -> bool {
    let command = hook["command"].as_str().unwrap_or_default();
    let words = shlex::split(&command.replace('\\', "/"))
        .filter(|_| !command.contains(['&', ';', '|', '\n']))
        .unwrap_or_default();
    let program =
        |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [binary, "hook", ..] => {
            program(binary) == "whyrule"
                && Path::new(binary).extension().is_none_or(|found| found == "exe")
        }
        [.., python, "-m", "whyrule", "hook"] | [python, "-m", "whyrule", "hook", ..] => {
            program(python).starts_with("py")
        }
        _ => false,
    }
}

/// Removes our hooks from one event's groups, and each group that held nothing else.
fn remove_ours(groups: &mut Value) {
    let Some(groups) = groups.as_array_mut() else { return };
    groups.retain_mut(|group| {
        let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return true };
        hooks.extract_if(.., |hook| is_ours(hook)).count() == 0 || !hooks.is_empty()
    });
}

fn without_ours(mut settings: Value) -> Value {
    if let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) {
        events.values_mut().for_each(remove_ours);
        events.retain(|_, groups| *groups != json!([]));
    }
    if let Some(keys) =
        settings.as_object_mut().filter(|keys| keys.get("hooks") == Some(&json!({})))
    {
        keys.shift_remove("hooks");
    }
    settings
}
