//! Gemini CLI: `tmp/<project>/chats/session-<time>-<session>.jsonl`, or one JSON document in older
//! versions. A subagent's file lies in a folder that is named after its conversation.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::action::Action;
use super::conversation::{Caller, Conversation, Detail, Edit, Outcome};
use super::json::{Json, Object};
use super::records::{output_of, text_of};
use super::stream::Stream;
use super::typed::tag;
use crate::model::EventSource;

/// Each folder of chats, with the project that it is for.
pub(super) fn folders(home: &Path) -> BTreeMap<PathBuf, PathBuf> {
    let read = |path: PathBuf| path.is_file().then(|| std::fs::read_to_string(path).ok()).flatten();
    let registry: Value = read(home.join("projects.json"))
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default();
    let registered = registry["projects"].as_object().into_iter().flatten();
    let registered = registered
        .filter_map(|(project, id)| Some((home.join("tmp").join(id.as_str()?), project.into())));
    let marked = std::fs::read_dir(home.join("tmp")).into_iter().flatten().flatten();
    let marked = marked.filter_map(|entry| {
        Some((entry.path(), read(entry.path().join(".project_root"))?.trim().into()))
    });
    registered.chain(marked).map(|(folder, project)| (folder.join("chats"), project)).collect()
}

pub(super) fn read(path: &Path, folder: &Path, detail: Detail) -> io::Result<Option<Conversation>> {
    let bytes = std::fs::read(path)?;
    let records: Vec<_> = if path.extension().is_some_and(|extension| extension == "json") {
        let document = Json::new(&bytes);
        [document].into_iter().chain(document.get("messages").items()).collect()
    } else {
        bytes.split(|&byte| byte == b'\n').map(Json::new).collect()
    };
    let Some(mut id) = records[0].get("sessionId").text() else { return Ok(None) };
    let mut stream = Stream::new(detail);
    stream.folder = folder.into();
    if records[0].get("kind").name() == "subagent" {
        stream.caller = Caller::Subagent(None);
        let parent = path.parent().and_then(Path::file_name).filter(|name| *name != "chats");
        id = parent.map_or(id, |parent| parent.to_string_lossy().into());
    }
    // A message is written again as its tool calls progress. `$patch` records only restate
    // messages for the model, with the thinking mixed in.
    let records: Vec<_> = records.into_iter().map(Json::object).collect();
    let latest: FxHashMap<_, _> = records.iter().map(|it| (it.get("id").name(), it)).collect();
    let mut places = FxHashMap::default();
    for record in &records {
        let id = record.get("id").name();
        if let Some(&place) = places.get(record.get("$rewindTo").name()) {
            stream.rewind(place);
        } else if !id.is_empty() && !places.contains_key(id) {
            places.insert(id, stream.place());
            message(&mut stream, latest[id]);
        }
    }
    let end = stream.place();
    let entries = stream.finish(end);
    Ok(Some(Conversation { source: EventSource::Gemini, id, folder: folder.into(), entries }))
}

fn message(stream: &mut Stream, message: &Object) {
    let Some(time) = message.get("timestamp").time() else { return };
    stream.time = time;
    let content = message.get("content");
    match message.get("type").name() {
        "gemini" => stream.answer(|| text_of(content)),
        "user" if !content.items().any(|part| part.get("functionResponse").exists()) => {
            let (sent, shown) = (text_of(content), text_of(message.get("displayContent")));
            if let Some(context) = tag(&sent, "session_context") {
                stream.loaded(context.into(), true);
            } else if sent.trim_start().starts_with("<state_snapshot>") {
                stream.compacted();
            }
            if let Some(command) = shown.strip_prefix('/') {
                let (name, arguments) = command.split_once(' ').unwrap_or((command, ""));
                stream.done(Caller::User, Action::Skill(name.into()));
                stream.supplied(sent);
                stream.prompt(arguments);
            } else {
                stream.prompt(if shown.is_empty() { &sent } else { &shown });
            }
        }
        _ => {}
    }
    message.get("toolCalls").items().for_each(|record| call(stream, &record.object()));
}

fn call(stream: &mut Stream, record: &Object) {
    let (id, shown) = (record.get("id").name(), record.get("resultDisplay"));
    let result = record.get("result").items().next().unwrap_or_default();
    let result = result.get("functionResponse").get("response").get("output");
    let output = output_of(result);
    let outcome = match record.get("status").name() {
        "success" if output.contains("\nExit Code: ") && !output.contains("\nExit Code: 0") => {
            Outcome::Failed
        }
        "success" => Outcome::Succeeded,
        "error" | "cancelled" => Outcome::Refused,
        _ => Outcome::Unanswered,
    };
    stream.call(id, || Action::of(record.get("name").name(), &record.get("args").value()));
    for call in stream.calls(id) {
        call.outcome = outcome;
        match &mut call.action {
            Action::Run { .. } => {
                output.trim_start_matches("Output: ").clone_into(&mut call.output)
            }
            Action::Write(write) if shown.get("fileDiff").exists() => {
                write.replaces(
                    shown.get("originalContent").text().filter(|it| !it.is_empty()).as_deref(),
                );
            }
            _ => {}
        }
    }
    if let Some((_, context)) =
        result.text().unwrap_or_default().split_once("--- Newly Discovered Project Context ---")
    {
        stream.loaded(context.into(), false);
    }
    if outcome == Outcome::Succeeded {
        stream.edited(|| {
            let (path, before) =
                (shown.get("filePath").text()?, shown.get("originalContent").text());
            Some(Edit { path: path.into(), before, diff: shown.get("fileDiff").text()? })
        });
    }
}
