//! Which hooks each feature needs in each agent, and how they go into its settings and out again.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};
use jsonc_parser::json;
use strum::VariantArray;

use super::json::{self, Fault};
use super::launcher;
use crate::model::Agent::{self, Claude, Codex, Gemini};

/// What can be installed. Each is installed apart from the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
#[non_exhaustive]
pub enum Feature {
    /// The hooks that report faults in the instructions.
    Checks,
    /// The hooks that hand over the rules that an agent would miss.
    Delivery,
    /// The MCP server.
    Mcp,
    /// The hook that refuses a call which would break an enforced instruction.
    Guards,
}

impl Feature {
    /// The flag that selects it, for `whyrule install` and `whyrule hook` alike.
    pub(crate) fn flag(self) -> Option<&'static str> {
        match self {
            Self::Checks => None,
            Self::Delivery => Some("--deliver"),
            Self::Guards => Some("--enforce"),
            Self::Mcp => Some("--mcp"),
        }
    }

    /// The events that it needs from `agent`, each with its matcher, or "" to hear them all.
    pub(super) fn events(self, agent: Agent) -> &'static [(&'static str, &'static str)] {
        match (self, agent) {
            (Self::Checks, Claude) => {
                &[("SessionStart", ""), ("PostToolUse", "Edit|Write"), ("SessionEnd", "")]
            }
            (Self::Delivery, Claude) => &[
                ("SessionStart", ""),
                ("SubagentStart", ""),
                ("PreToolUse", "Write|Edit|NotebookEdit|Bash"),
                ("PostToolUse", "Read|Write|Edit|NotebookEdit|Bash"),
                ("PostToolBatch", ""),
                ("InstructionsLoaded", "path_glob_match|nested_traversal"),
            ],
            (Self::Delivery, Codex) => &[
                ("SessionStart", ""),
                ("SubagentStart", ""),
                ("PreToolUse", "apply_patch|Bash"),
                ("PostToolUse", "apply_patch|Bash"),
            ],
            (Self::Delivery, Gemini) => &[
                ("SessionStart", ""),
                ("BeforeAgent", ""),
                ("BeforeTool", "^(write_file|replace|run_shell_command|invoke_agent)$"),
                (
                    "AfterTool",
                    "^(read_file|read_many_files|write_file|replace|run_shell_command|invoke_agent)$",
                ),
                ("PreCompress", ""),
                // It deletes a transcript after 30 days, and has no other hooks of ours. Codex deletes none.
                ("SessionEnd", ""),
            ],
            (Self::Guards, Claude) => &[("PreToolUse", "Bash|Read|Write|Edit|NotebookEdit")],
            (Self::Guards, Codex) => &[("PreToolUse", "apply_patch|Bash")],
            (Self::Guards, Gemini) => {
                &[("BeforeTool", "^(read_file|write_file|replace|run_shell_command)$")]
            }
            _ => &[],
        }
    }
}

/// What a hook says beside its command.
fn options(agent: Agent) -> Vec<(&'static str, CstInputValue)> {
    match agent {
        // The limit counts tokens. The default of 2,500 would cut the middle out of most messages.
        Codex => vec![("timeout", 30.into()), ("additionalContextLimit", 20_000.into())],
        Gemini => vec![("name", "whyrule".into()), ("timeout", 30_000.into())],
        _ => vec![("timeout", 30.into())],
    }
}

/// Ends each command, in sh and PowerShell alike. A missing whyrule exits with 127 and the Python
/// one with 2, which agents take for a refusal.
const ENDING: &str = "; exit 0";
/// Gemini CLI also shows its user whatever is on standard error. An unset variable is PowerShell's
/// /dev/null; the trap, which sh never reaches, covers all of a script and hides a missing command.
const QUIET_ENDING: &str = " 2>${null-/dev/null}; exit 0; trap {continue}";

/// A hook that runs `whyrule hook` and nothing else.
pub struct Entry {
    pub feature: Feature,
    /// The command without its ending, with the variables and flags that its user has added.
    call: String,
    comment: String,
    list: CstObjectProp,
    group: CstObject,
    hook: CstObject,
}

/// The feature and the call of a command of whyrule's, under any path or as a Python module.
fn recognise(command: &str) -> Option<(Feature, String)> {
    let endings = [QUIET_ENDING, ENDING, "; true", "|| exit 0", "|| true"];
    let call = endings.iter().find_map(|end| command.strip_suffix(end)).unwrap_or(command).trim();
    let words = shlex::split(&call.replace('\\', "/"))?;
    let words: Vec<_> = words.iter().map(String::as_str).skip_while(|w| w.contains('=')).collect();
    let (program, arguments) = words.split_first()?;
    let (program, name) = (Path::new(program), program.rsplit('/').next()?);
    let is_replaced = match (name, arguments) {
        _ if call.replace(">&", "").contains(['&', ';', '|', '\n']) => return None,
        ("whyrule" | "whyrule.exe", ["hook", ..]) => {
            program.is_absolute() && (!program.exists() || launcher::is_python(program))
        }
        ("whyrule" | "whyrule.exe", [flag, rest @ ..]) if flag.starts_with("--") => {
            rest.contains(&"hook").then_some(false)?
        }
        (_, ["-m", "whyrule", "hook", ..]) if name.starts_with("py") => true,
        _ => return None,
    };
    let call = match format!("{call} ").split_once(" hook ").filter(|_| is_replaced) {
        Some((_, flags)) => format!("whyrule hook {flags}").trim_end().into(),
        None => call.into(),
    };
    let is_asked = |feature: &&Feature| feature.flag().is_some_and(|flag| words.contains(&flag));
    Some((*Feature::VARIANTS.iter().find(is_asked).unwrap_or(&Feature::Checks), call))
}

/// whyrule's hooks in `settings`.
pub fn entries(settings: &CstObject) -> Vec<Entry> {
    let events = json::property(settings, "hooks").and_then(|hooks| hooks.object_value());
    let mut entries = Vec::new();
    for list in events.iter().flat_map(CstObject::properties) {
        for group in json::objects(&list) {
            for hook in json::property(&group, "hooks").iter().flat_map(json::objects) {
                let mut command = json::string(&hook, "command").unwrap_or_default();
                let comment = command.split_off(command.find(" #").unwrap_or(command.len()));
                let Some((feature, call)) = recognise(&command) else { continue };
                let (list, group) = (list.clone(), group.clone());
                entries.push(Entry { feature, call, comment, list, group, hook });
            }
        }
    }
    entries
}

/// Adds the hooks that are missing, and upgrades the others. What their user has changed stays.
pub fn add(settings: &CstObject, feature: Feature, agent: Agent) -> Result<(), Fault> {
    let (events, present) = (json::object_or_new(settings, "hooks")?, entries(settings));
    for &(event, matcher) in feature.events(agent) {
        let is_there = |entry: &Entry| entry.list.decoded_name().as_deref() == Some(event);
        if present.iter().any(|entry| entry.feature == feature && is_there(entry)) {
            continue;
        }
        let flags = feature.flag().map(|flag| format!(" {flag} --agent {agent}"));
        let command = format!("whyrule hook{}", flags.unwrap_or_default());
        let hooks = json!([{ "type": "command", "command": command }]);
        let group = match matcher {
            "" => json!({ "hooks": hooks }),
            _ => json!({ "matcher": matcher, "hooks": hooks }),
        };
        let list = json::property_or(&events, event, json!([])).array_value();
        list.ok_or(format!("its `hooks.{event}` is not a list"))?.append(group);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    for entry in entries(settings).into_iter().filter(|entry| entry.feature == feature) {
        let is_quiet = agent == Gemini && !entry.call.contains("2>");
        let ending = if is_quiet { QUIET_ENDING } else { ENDING };
        let command = format!("{}{ending}{}", entry.call, entry.comment);
        let matcher = json::string(&entry.group, "matcher");
        if !seen.insert((entry.list.decoded_name(), matcher, command.clone())) {
            entry.remove(settings);
            continue;
        }
        if json::string(&entry.hook, "command").as_ref() != Some(&command) {
            json::property(&entry.hook, "command").inspect(|old| old.set_value(command.into()));
        }
        for (key, value) in options(agent) {
            json::property_or(&entry.hook, key, value);
        }
    }
    Ok(())
}

impl Entry {
    /// Removes the hook, and each list or object around it that held nothing else.
    pub fn remove(self, settings: &CstObject) {
        self.hook.remove();
        if json::property(&self.group, "hooks").is_some_and(|hooks| json::is_empty(&hooks)) {
            self.group.remove();
        }
        json::remove_if_empty(Some(self.list));
        json::remove_if_empty(json::property(settings, "hooks"));
    }
}
