//! Each agent's events as delivery takes them, and the answers in the form that it passes on whole.
//!
//! - Claude Code cannot be kept from adding its own copy of a scoped rule: `InstructionsLoaded` ignores a
//!   refusal.
//! - Codex has no event for the end of a turn.
//! - Gemini CLI has no event after a compression, and sends `PreCompress` before every request, so a compression
//!   is read from the transcript. Its hooks do not name a subagent. Outside a held write it spells `<` and `>` as
//!   entities.
//! - pi has no hooks. The installed extension passes its events on.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::Reply;
use super::denial::denial;
use crate::conversations::Action;
use crate::deliver;
use crate::deliver::{HookEvent, Moment, OwnLoading};
use crate::history::catch_up::keep_conversations;
use crate::job::Job;
use crate::model::{Agent, Error, Result};
use crate::parse::tool_calls::{self, Named, Usage};

/// Claude Code passes on 10,000 characters of context, and 50,000 of a reason to deny.
const CLAUDE_CONTEXT: usize = 9_900;
const CLAUDE_REASON: usize = 49_000;
const ROOM: usize = 59_000;
/// Gemini CLI cuts a tool's result, our text included, at 64 KiB, and a shell's at 40,000 characters.
const GEMINI_RESULT: usize = 64_000;
const GEMINI_SHELL_RESULT: usize = 39_000;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Payload {
    hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    source: Option<String>,
    file_path: Option<PathBuf>,
    tool_name: String,
    tool_input: Value,
    tool_response: Value,
}

pub fn reply(job: &Job, agent: Agent, payload: &Payload) -> Result<Option<Reply>> {
    let variable = |name| job.environment.variable(name).map(PathBuf::from);
    let launched_in = match agent {
        Agent::Claude => variable("CLAUDE_PROJECT_DIR"),
        Agent::Gemini => variable("GEMINI_PROJECT_DIR"),
        _ => None,
    };
    let cwd = payload.cwd.clone().or(launched_in.clone()).unwrap_or_else(|| ".".into());
    let cwd = std::path::absolute(&cwd).map_err(|error| Error::at(cwd, error))?;
    let actions = Action::of(&payload.tool_name, &payload.tool_input);
    let call = Call { agent, payload, actions, cwd: &cwd, home: job.environment.home() };
    log::debug!("{:?} of {:?} in {cwd:?}", payload.hook_event_name, payload.tool_name);
    if payload.hook_event_name == "SessionEnd" {
        keep_conversations(job, launched_in.as_ref().unwrap_or(&cwd));
    }
    let Some(moment) = call.moment().filter(|_| !payload.session_id.is_empty()) else {
        return Ok(None);
    };
    let subagent = payload.agent_id.as_ref().map(|id| format!("/{id}")).unwrap_or_default();
    let event = HookEvent {
        agent,
        conversation: format!("{}{subagent}", payload.session_id),
        start: launched_in.unwrap_or(cwd.clone()),
        room: call.room(&moment),
        transcript: payload.transcript_path.clone().filter(|_| agent == Agent::Gemini),
        moment,
    };
    let Some(text) = deliver::deliver(job, &event)? else { return Ok(None) };
    if !matches!(event.moment, Moment::BeforeWrite(_)) {
        return Ok(Some(Reply::context(&payload.hook_event_name, &text)));
    }
    let reason =
        "whyrule held back this call once. Read the rules that it has just sent, then retry.";
    let json = denial(agent, &text, reason);
    Ok(Some(match agent {
        Agent::Claude => Reply::Objection { json, text },
        _ => Reply::Context(json.to_string()),
    }))
}

struct Call<'a> {
    agent: Agent,
    payload: &'a Payload,
    actions: Vec<Action>,
    cwd: &'a Path,
    home: Option<&'a Path>,
}

impl Call<'_> {
    fn moment(&self) -> Option<Moment> {
        Some(match self.payload.hook_event_name.as_str() {
            "SessionStart" | "SubagentStart" => Moment::Start {
                is_fresh: matches!(self.payload.source.as_deref(), Some("compact" | "clear")),
            },
            "BeforeAgent" | "UserPromptSubmit" => Moment::Prompt,
            // Gemini CLI sends `PreCompress` before every request.
            "PostToolBatch" | "PreCompress" => Moment::TurnEnd,
            "InstructionsLoaded" => Moment::Loaded(self.payload.file_path.clone()?),
            "BeforeTool" if self.payload.tool_name == "invoke_agent" => Moment::SubagentBegins,
            "AfterTool" if self.payload.tool_name == "invoke_agent" => Moment::SubagentEnds,
            "PreToolUse" | "BeforeTool" => {
                let written = self.files(true)?.0;
                (!written.is_empty()).then_some(Moment::BeforeWrite(written))?
            }
            "PostToolUse" | "AfterTool" => {
                let (files, own) = self.files(false)?;
                Moment::AfterTool(files, own)
            }
            _ => return None,
        })
    }

    /// The files that the tool names, or only those that it writes; and what the agent loads for them.
    fn files(&self, only_written: bool) -> Option<(Vec<PathBuf>, OwnLoading)> {
        let (mut paths, mut is_write) = (Vec::new(), false);
        for action in &self.actions {
            match action {
                Action::Run { script, folder } => {
                    return Some(self.shell_files(script, folder.as_deref(), only_written));
                }
                Action::Read(path) if !only_written => paths.push(path),
                Action::Write(write) => {
                    paths.push(&write.path);
                    is_write = true;
                }
                _ => return None,
            }
        }
        let words = paths.iter().filter_map(|path| path.to_str());
        // pi takes `@path` for `path`.
        let plain =
            |word| if self.agent == Agent::Pi { str::trim_start_matches(word, '@') } else { word };
        let own = match (self.agent, is_write) {
            (Agent::Claude, true) => OwnLoading::Probable,
            // Gemini CLI's own files come last in the result, so a long one cuts them off.
            (Agent::Gemini, _) if self.result_length() >= GEMINI_RESULT => OwnLoading::None,
            _ => OwnLoading::Certain,
        };
        (!paths.is_empty())
            .then(|| (words.map(|word| self.resolve(self.cwd, plain(word))).collect(), own))
    }

    fn shell_files(
        &self,
        command: &str,
        folder: Option<&Path>,
        only_written: bool,
    ) -> (Vec<PathBuf>, OwnLoading) {
        let script = tool_calls::script(command);
        let cwd = self.cwd.join(folder.unwrap_or(Path::new("")));
        let file = |named: &Named| {
            let folder = self.resolve(&cwd, &named.folder.to_string_lossy());
            // After the call, Claude Code's `cwd` is already where a `cd` has led.
            let has_moved = !only_written && !folder.is_dir();
            let file = self.resolve(if has_moved { &cwd } else { &folder }, &named.word);
            let counts = match named.usage {
                Usage::Written => file.is_file() || !file.exists(),
                Usage::Edited => file.is_file(),
                Usage::Mentioned => !only_written && file.is_file(),
            };
            counts.then_some(file)
        };
        let files: Vec<_> = script.named.iter().filter_map(file).collect();
        let is_viewed = self.agent == Agent::Claude && script.plain_viewers == Some(files.len());
        (files, if is_viewed { OwnLoading::Probable } else { OwnLoading::None })
    }

    fn resolve(&self, folder: &Path, word: &str) -> PathBuf {
        match (word.strip_prefix("~/"), self.home) {
            (Some(personal), Some(home)) => home.join(personal),
            _ => folder.join(word),
        }
    }

    fn room(&self, moment: &Moment) -> usize {
        match (self.agent, moment) {
            (Agent::Claude, Moment::BeforeWrite(_)) => CLAUDE_REASON,
            (Agent::Claude, _) => CLAUDE_CONTEXT,
            // On resuming, Gemini CLI drops a prompt that begins with this event's context.
            (Agent::Gemini, Moment::Start { .. }) => 0,
            (Agent::Gemini, Moment::BeforeWrite(_)) => GEMINI_SHELL_RESULT,
            (Agent::Gemini, Moment::AfterTool(..)) => {
                let is_shell = matches!(self.actions[..], [Action::Run { .. }]);
                let most = if is_shell { GEMINI_SHELL_RESULT } else { GEMINI_RESULT };
                most.saturating_sub(self.result_length())
            }
            _ => ROOM,
        }
    }

    fn result_length(&self) -> usize {
        let content = &self.payload.tool_response["llmContent"];
        content.as_str().map_or_else(|| content.to_string().len(), str::len)
    }
}
