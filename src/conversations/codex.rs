//! Codex: `sessions/YYYY/MM/DD/rollout-<time>-<session>.jsonl`.
//!
//! Messages come from `event_msg` records, since among the `response_item` records AGENTS.md passes
//! for a user's message. Calls come from the latter, which every version writes.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::action::{self, Action, Write};
use super::conversation::{Call, Caller, Conversation, Detail, Edit, Outcome};
use super::json::{Json, Object};
use super::records::{Records, items, output_of, text_of};
use super::script;
use super::stream::Stream;
use super::typed::{free_answers, tag};
use crate::model::EventSource;

pub(super) const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
/// A tool's output that opens with one of these says that nothing was done.
const REFUSALS: &[&str] = &[
    "apply_patch verification failed",
    "patch rejected",
    "exec command rejected",
    "exec_command failed",
    "Command blocked",
    "Tool call blocked",
    "failed to parse",
    "aborted",
];

struct Reader {
    stream: Stream,
    /// The place of each of the user's turns.
    turns: Vec<usize>,
    /// What the model has asked the user, by call.
    questions: FxHashMap<String, Value>,
}

pub(super) fn read(
    path: &Path,
    detail: Detail,
    concerns: impl Fn(&Path) -> bool,
) -> io::Result<Option<Conversation>> {
    let mut records = Records::new(File::open(path)?);
    let first = records.read()?.filter(|record| record.get("type").name() == "session_meta");
    let header = first.unwrap_or_default().get("payload").object();
    let Some(folder) = header.get("cwd").text().map(PathBuf::from).filter(|it| concerns(it)) else {
        return Ok(None);
    };
    let mut stream = Stream::new(detail);
    stream.folder.clone_from(&folder);
    let subagent = header.get("source").get("subagent");
    let spawn = subagent.get("thread_spawn");
    if subagent.exists() || header.get("thread_source").name() == "subagent" {
        stream.caller = Caller::Subagent(spawn.get("agent_role").text());
    }
    let id = spawn.get("parent_thread_id").text().or(header.get("id").text()).unwrap_or_default();
    let mut reader = Reader { stream, turns: Vec::new(), questions: FxHashMap::default() };
    while let Some(record) = records.read()? {
        reader.record(&record.object());
    }
    let end = reader.stream.place();
    let entries = reader.stream.finish(end);
    Ok(Some(Conversation { source: EventSource::Codex, id, folder, entries }))
}

impl Reader {
    fn record(&mut self, record: &Object) {
        let Some(time) = record.get("timestamp").time() else { return };
        self.stream.time = time;
        let payload = record.get("payload").object();
        match record.get("type").name() {
            "event_msg" if payload.get("type").name() == "item_completed" => {
                self.event(&payload.get("item").object());
            }
            "event_msg" => self.event(&payload),
            "response_item" => self.response(&payload),
            "turn_context" => {
                if let Some(folder) = payload.get("cwd").text() {
                    self.stream.folder = folder.into();
                }
            }
            "compacted" => self.stream.compacted(),
            _ => {}
        }
    }

    fn event(&mut self, event: &Object) {
        let text = || text_of(event.get("content")) + &text_of(event.get("message"));
        let status = event.get("status").name();
        match event.get("type").name() {
            "UserMessage" | "user_message" => {
                self.turns.push(self.stream.place());
                self.stream.prompt(&text());
            }
            "AgentMessage" | "agent_message" => self.stream.answer(text),
            "thread_rolled_back" => {
                let count = event.get("num_turns").value().as_u64().unwrap_or(0) as usize;
                let undone = self.turns.split_off(self.turns.len().saturating_sub(count));
                undone.first().into_iter().for_each(|&place| self.stream.rewind(place));
            }
            "FileChange" | "patch_apply_end" => {
                let is_done = status == "completed" || event.get("success").is_true();
                let changes = event.get("changes").value();
                for (path, change) in changes.as_object().into_iter().flatten() {
                    self.change(path, change, is_done);
                }
            }
            "CommandExecution" | "exec_command_end" if self.stream.wants(Detail::Calls) => {
                self.execution(event);
            }
            _ => {}
        }
    }

    /// The end of a command. A script may have computed it, and then this is all that shows it.
    fn execution(&mut self, event: &Object) {
        let script = action::script(&event.get("command").value());
        let outcome = match event.get("status").name() {
            "declined" => Outcome::Refused,
            _ => ending(event.get("exit_code")),
        };
        let is_it =
            |action: &Action| matches!(action, Action::Run { script: it, .. } if *it == script);
        let is_open = |outcome| matches!(outcome, Outcome::Unanswered | Outcome::Unknown);
        if !self
            .stream
            .recent_calls()
            .any(|call| is_it(&call.action) && (is_open(call.outcome) || call.outcome == outcome))
        {
            let folder =
                event.get("cwd").text().map(|folder| match folder.strip_prefix("file://") {
                    Some(path) => percent_decode_str(path).decode_utf8_lossy().into_owned().into(),
                    None => folder.into(),
                });
            let id = [event.get("id").name(), event.get("call_id").name(), "/end"].concat();
            self.stream.call(&id, || vec![Action::Run { script: script.clone(), folder }]);
        }
        if let Some(call) = self.stream.recent_calls().find(|call| is_it(&call.action)) {
            (call.outcome, call.output) = (outcome, output_of(event.get("aggregated_output")));
        }
    }

    fn change(&mut self, path: &str, change: &Value, is_done: bool) {
        let path = PathBuf::from(change["move_path"].as_str().unwrap_or(path));
        let edit = match change["content"].as_str().filter(|_| change["type"] == "add") {
            Some(text) => Some(Edit::creation(path.clone(), text)),
            None => change["unified_diff"].as_str().map(|diff| Edit {
                path: path.clone(),
                before: None,
                diff: diff.into(),
            }),
        };
        let is_it =
            |action: &Action| matches!(action, Action::Write(write) if path.ends_with(&write.path));
        let is_open = |call: &&mut Call| call.outcome == Outcome::Unanswered && is_it(&call.action);
        if self.stream.recent_calls().find(is_open).is_none() {
            self.stream.call(&format!("{} {}", self.stream.time, path.display()), || {
                let added =
                    edit.as_ref().map(|edit| action::added_by(&edit.diff)).unwrap_or_default();
                let is_new = change["type"] == "add";
                vec![Action::Write(Write { path: path.clone(), added, is_whole: false, is_new })]
            });
        }
        if let Some(call) = self.stream.recent_calls().find(is_open) {
            call.outcome = if is_done { Outcome::Succeeded } else { Outcome::Refused };
        }
        self.stream.edited(|| edit.filter(|_| is_done));
    }

    fn response(&mut self, item: &Object) {
        let (id, name) = (item.get("call_id").name(), item.get("name").name());
        let arguments =
            || Json::new(item.get("arguments").text().unwrap_or_default().as_bytes()).value();
        match item.get("type").name() {
            "function_call" if name.starts_with("request_user_input") => {
                self.questions.insert(id.into(), arguments());
            }
            "function_call" => self.stream.call(id, || Action::of(name, &arguments())),
            "local_shell_call" => {
                self.stream.call(id, || Action::of("shell", &item.get("action").value()))
            }
            "custom_tool_call" => self.stream.call(id, || match item.get("input").value() {
                Value::String(source) if name == "exec" => script::actions(&source),
                input => Action::of(name, &input),
            }),
            "function_call_output" | "custom_tool_call_output" => {
                self.output(id, item.get("output"))
            }
            "message" if self.stream.wants(Detail::Calls) && item.get("role").name() == "user" => {
                let texts = item.get("content").items().filter_map(|part| part.get("text").text());
                for text in texts {
                    if text.starts_with("# AGENTS.md instructions")
                        || text.starts_with("<user_instructions>")
                    {
                        self.stream.loaded(text, true);
                    } else if text.starts_with("<skill>")
                        && let Some(name) = tag(&text, "name")
                    {
                        self.stream.done(Caller::User, Action::Skill(name.into()));
                        self.stream.supplied(text);
                    }
                }
            }
            _ => {}
        }
    }

    /// A script may print what each of its commands returned, and then that says how each ended.
    fn results(&mut self, id: &str, content: Json) {
        let is_run = |call: &&mut Call| matches!(call.action, Action::Run { .. });
        let runs: Vec<_> = self.stream.calls(id).filter(is_run).collect();
        let texts = content.items().map(|part| part.get("text"));
        let is_result = |text: &Json| {
            !runs.is_empty() && text.start(32).is_some_and(|it| it.starts_with("{\"chunk_id"))
        };
        let results: Vec<_> = texts.filter(is_result).filter_map(Json::text).collect();
        if results.len() != runs.len() {
            return;
        }
        for (call, result) in runs.into_iter().zip(results) {
            let result = Json::new(result.as_bytes());
            (call.outcome, call.output) =
                (ending(result.get("exit_code")), output_of(result.get("output")));
        }
    }

    fn output(&mut self, id: &str, content: Json) {
        if let Some(asked) = self.questions.remove(id) {
            let reply = Json::new(text_of(content).as_bytes()).value();
            let all = reply["answers"].as_object().into_iter().flat_map(|all| all.values());
            let answers = all.flat_map(|one| items(&one["answers"])).filter_map(Value::as_str);
            let answers = answers.map(|answer| answer.trim_start_matches("user_note: "));
            return self.stream.prompt(&free_answers(&asked["questions"], answers));
        }
        self.results(id, content);
        for call in self.stream.calls(id).filter(|call| call.outcome == Outcome::Unanswered) {
            call.output = output_of(content);
            let is_command = matches!(call.action, Action::Run { .. });
            call.outcome = match outcome(&call.output) {
                Outcome::Failed if !is_command => Outcome::Refused,
                other => other,
            };
        }
    }
}

fn ending(exit_code: Json) -> Outcome {
    match exit_code.value().as_i64() {
        Some(0) => Outcome::Succeeded,
        Some(_) => Outcome::Failed,
        None => Outcome::Unknown,
    }
}

fn outcome(output: &str) -> Outcome {
    let (head, body) = output.split_once("Output:").unwrap_or((output, ""));
    let error = body.split_once("Script error:").filter(|_| head.starts_with("Script failed"));
    let is_refusal =
        |it: &&str| head.starts_with(it) || error.is_some_and(|(_, why)| why.contains(it));
    let marks = ["Exit code: ", "Process exited with code ", "\"exit_code\":"];
    match marks.iter().find_map(|mark| head.split_once(mark)) {
        _ if REFUSALS.iter().any(is_refusal) => Outcome::Refused,
        Some((_, code)) if code.starts_with('0') => Outcome::Succeeded,
        Some(_) => Outcome::Failed,
        None => Outcome::Unknown,
    }
}
