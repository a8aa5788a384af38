//! Claude Code: `projects/<folder>/<session>.jsonl`, and `<session>/subagents/*.jsonl` beside it.

use std::cell::LazyCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::action::Action;
use super::conversation::{Caller, Conversation, Detail, Edit, Outcome};
use super::json::{Json, Object};
use super::records::{Records, items, output_of, text_of};
use super::stream::Stream;
use super::typed::{free_answers, tag, typed};
use crate::model::EventSource;

/// Past this length a project folder's name is cut and given a hash.
const LONGEST_NAME: usize = 200;
/// Each marks a record that is not part of the conversation between user and model.
const ASIDES: &[&str] = &["isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage"];
const REJECTED: &str = "The user doesn't want to";

/// The project folders whose names fit a start in, under or above `root`.
pub(super) fn folders(home: &Path, root: &Path) -> Vec<PathBuf> {
    let letters = |text: &str| -> String {
        text.chars().take(LONGEST_NAME).filter(char::is_ascii_alphanumeric).collect()
    };
    let ours = letters(&root.to_string_lossy());
    let fits = |entry: &std::fs::DirEntry| {
        let name = letters(&entry.file_name().to_string_lossy());
        name.starts_with(&ours) || ours.starts_with(&name)
    };
    let entries = std::fs::read_dir(home.join("projects")).into_iter().flatten().flatten();
    entries.filter(fits).map(|entry| entry.path()).collect()
}

struct Reader {
    stream: Stream,
    /// The conversation's id and folder.
    header: Option<(String, PathBuf)>,
    /// The kind of subagent whose own file is being read.
    subagent: Option<String>,
    /// A resumed conversation repeats records.
    seen: FxHashSet<String>,
    /// The place of each prompt, by the record that it follows.
    prompts: FxHashMap<String, usize>,
    /// The places of messages that were queued and have not been recorded again.
    queued: FxHashMap<String, usize>,
}

pub(super) fn read(
    path: &Path,
    subagents: &[PathBuf],
    detail: Detail,
    concerns: impl Fn(&Path) -> bool,
) -> io::Result<Option<Conversation>> {
    let mut reader = Reader {
        stream: Stream::new(detail),
        header: None,
        subagent: None,
        seen: FxHashSet::default(),
        prompts: FxHashMap::default(),
        queued: FxHashMap::default(),
    };
    let mut records = Records::new(File::open(path)?);
    while let Some(record) = records.read()? {
        let is_known = reader.header.is_some();
        reader.record(&record.object());
        if !is_known && reader.header.as_ref().is_some_and(|(_, folder)| !concerns(folder)) {
            return Ok(None);
        }
    }
    let (Some((id, folder)), own) = (reader.header.clone(), reader.stream.place()) else {
        return Ok(None);
    };
    for path in subagents {
        let about = std::fs::read(path.with_extension("meta.json")).unwrap_or_default();
        reader.subagent = Json::new(&about).get("agentType").text();
        let mut records = Records::new(File::open(path)?);
        while let Some(record) = records.read()? {
            reader.record(&record.object());
        }
    }
    let entries = reader.stream.finish(own);
    Ok(Some(Conversation { source: EventSource::Claude, id, folder, entries }))
}

impl Reader {
    fn record(&mut self, record: &Object) {
        let (kind, uuid) = (record.get("type").name(), record.get("uuid").name());
        let is_read = match kind {
            "user" | "assistant" | "attachment" | "queue-operation" => true,
            "system" => record.get("subtype").name() == "compact_boundary",
            // Before subagents had files of their own, only these records showed their calls.
            "progress" => {
                self.stream.wants(Detail::Calls)
                    && record.get("data").get("type").name() == "agent_progress"
            }
            _ => false,
        };
        let Some(time) = is_read.then(|| record.get("timestamp").time()).flatten() else { return };
        if let Some(folder) = record.get("cwd").text() {
            // A resumed conversation opens with the records of the one that it continues.
            let header = self.header.get_or_insert_with(|| (String::new(), folder.clone().into()));
            record.get("sessionId").name().clone_into(&mut header.0);
            self.stream.folder = folder.into();
            self.stream.branch =
                record.get("gitBranch").text().filter(|it| !["", "HEAD"].contains(&&**it));
        }
        let is_repeated = !uuid.is_empty() && !self.seen.insert(uuid.into());
        if is_repeated || ASIDES.iter().any(|mark| record.get(mark).is_true()) {
            return;
        }
        self.stream.time = time;
        self.stream.caller = match record.get("isSidechain").is_true() {
            true => Caller::Subagent(self.subagent.clone()),
            false => Caller::Agent,
        };
        match kind {
            "system" => self.stream.compacted(),
            "attachment" => self.attachment(&record.get("attachment").object()),
            "queue-operation" => self.queue(record),
            "progress" => {
                let parent = self.stream.calls(record.get("parentToolUseID").name()).next();
                self.stream.caller = Caller::Subagent(match parent.map(|call| &call.action) {
                    Some(Action::Delegate(kind)) => kind.clone(),
                    _ => None,
                });
                self.message(&record.get("data").get("message").object());
            }
            _ => self.message(record),
        }
    }

    fn message(&mut self, record: &Object) {
        let content = record.get("message").get("content");
        let (mut is_text, mut has_text) = (true, !content.is_list());
        for block in content.items().map(Json::object) {
            match block.get("type").name() {
                "tool_use" => self.stream.call(block.get("id").name(), || {
                    Action::of(block.get("name").name(), &block.get("input").value())
                }),
                "tool_result" => {
                    is_text = false;
                    self.result(&block, record.get("toolUseResult"));
                }
                _ => has_text = true,
            }
        }
        if record.get("type").name() == "assistant" {
            self.stream.answer(|| text_of(content));
        } else if record.get("isMeta").is_true() {
            self.stream.supplied(text_of(content));
        } else if has_text && is_human(record) {
            // A second prompt after the same record means that the user went back to it.
            if is_text && record.get("uuid").exists() && self.stream.caller == Caller::Agent {
                let (parent, place) = (record.get("parentUuid").name(), self.stream.place());
                if let Some(abandoned) = self.prompts.insert(parent.into(), place) {
                    self.stream.rewind(abandoned);
                }
            }
            self.prompt(&text_of(content));
        }
    }

    fn prompt(&mut self, message: &str) {
        if message.starts_with("<command-")
            && let Some(name) = tag(message, "command-name")
        {
            self.stream.done(Caller::User, Action::Skill(name.trim_start_matches('/').into()));
        } else if message.starts_with("<bash-input>")
            && let Some(script) = tag(message, "bash-input")
        {
            self.stream.done(Caller::User, Action::Run { script: script.into(), folder: None });
        }
        self.unqueue(message);
        self.stream.prompt(message);
    }

    /// Some versions record a message that was typed while the model worked only here.
    fn queue(&mut self, record: &Object) {
        let (message, place) = (text_of(record.get("content")), self.stream.place());
        match record.get("operation").name() {
            "enqueue" if !typed(&message).is_empty() && !message.starts_with(['/', '!']) => {
                self.stream.prompt(&message);
                self.queued.insert(typed(&message), place);
            }
            // The user took it back into the editor.
            "popAll" => self.unqueue(&message),
            _ => {}
        }
    }

    fn unqueue(&mut self, message: &str) {
        if let Some(place) =
            (!self.queued.is_empty()).then(|| self.queued.remove(&typed(message))).flatten()
        {
            self.stream.withdraw(place);
        }
    }

    fn attachment(&mut self, attachment: &Object) {
        let content = attachment.get("content");
        match attachment.get("type").name() {
            "queued_command" => {
                let message = text_of(attachment.get("prompt"));
                if is_human(attachment)
                    && ["", "prompt"].contains(&attachment.get("commandMode").name())
                {
                    self.prompt(&message);
                } else {
                    self.unqueue(&message);
                }
            }
            "instructions" => {
                let files = attachment.get("files").items();
                let texts: Vec<_> = files.filter_map(|file| file.get("content").text()).collect();
                self.stream.loaded(texts.join("\n\n"), true);
            }
            "nested_memory" | "hook_additional_context" => {
                let parts = [content, content.get("content")].into_iter().chain(content.items());
                self.stream.loaded(parts.filter_map(Json::text).collect(), false);
            }
            _ => {}
        }
    }

    fn result(&mut self, block: &Object, details: Json) {
        let (content, id) = (block.get("content"), block.get("tool_use_id").name());
        let output = LazyCell::new(|| output_of(content));
        let outcome = match block.get("is_error").is_true() {
            false => Outcome::Succeeded,
            true if output.starts_with("Exit code") => Outcome::Failed,
            true => Outcome::Refused,
        };
        let mut is_known = false;
        for call in self.stream.calls(id) {
            (call.outcome, is_known) = (outcome, true);
            match &mut call.action {
                Action::Run { .. } => call.output.clone_from(&*output),
                Action::Write(write) if write.is_whole => {
                    match details.get("originalFile").text() {
                        _ if output.starts_with("File created") => write.replaces(None),
                        Some(before) => write.replaces(Some(&before)),
                        None => {}
                    }
                }
                _ => {}
            }
        }
        if outcome == Outcome::Refused && output.starts_with(REJECTED) {
            let text = text_of(content);
            let reason = text.split_once("the user said:").map_or("", |(_, reason)| reason);
            return self
                .stream
                .prompt(reason.split("\n\nNote: The user's").next().unwrap_or(reason));
        } else if is_known {
            return;
        } else if let Some(answers) = output.strip_prefix("User responses:") {
            return self.stream.prompt(answers);
        } else if outcome != Outcome::Succeeded {
            return;
        }
        let members = details.object();
        if members.get("answers").exists() {
            let details = details.value();
            let values =
                |key: &str| details[key].as_object().into_iter().flat_map(|all| all.values());
            let notes = values("annotations").map(|note| &note["notes"]);
            let answers = values("answers").chain(notes).filter_map(Value::as_str);
            self.stream.prompt(&free_answers(&details["questions"], answers));
        } else if let Some(plan) = members.get("plan").text() {
            self.stream.supplied(plan);
        } else if members.get("filePath").exists() {
            self.stream.edited(|| edit(&details.value()));
        }
    }
}

/// Other programs, and the agent's own background tasks, also send prompts.
fn is_human(record: &Object) -> bool {
    ["", "human"].contains(&record.get("origin").get("kind").name())
        && !record.get("isMeta").is_true()
}

fn edit(result: &Value) -> Option<Edit> {
    let path = result["filePath"].as_str()?.into();
    if result["type"] == "create" {
        return Some(Edit::creation(path, result["content"].as_str()?));
    }
    let mut diff = String::new();
    for hunk in result["structuredPatch"].as_array()? {
        diff += &format!("@@ -{} @@\n", hunk["oldStart"]);
        diff.extend(
            items(&hunk["lines"]).iter().filter_map(Value::as_str).flat_map(|line| [line, "\n"]),
        );
    }
    Some(Edit { path, before: result["originalFile"].as_str().map(str::to_owned), diff })
}
