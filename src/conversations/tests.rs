use std::path::Path;

use serde_json::{Value, json};

use super::json::Json;
use super::*;

const TIME: &str = "2027-01-02T10:00:00Z";

/// Each entry in a few words.
fn outline(conversation: Option<Conversation>) -> Vec<String> {
    let words = |entry| match entry {
        Entry::Said { speaker, text, .. } => format!("{speaker:?}: {text}"),
        Entry::Edited(edit) => format!("edited {}", edit.path.display()),
        Entry::Called(call) => {
            let what = match call.action {
                Action::Run { script, .. } => script,
                Action::Write(write) => format!("{} +{}", write.path.display(), write.added.trim()),
                other => format!("{other:?}"),
            };
            format!("{:?} {what} {:?}", call.caller, call.outcome)
        }
        Entry::Loaded(loaded) => format!("loaded {}", loaded.text),
        Entry::Supplied(text) => format!("supplied {text}"),
        Entry::Compacted => "compacted".into(),
    };
    conversation.unwrap().entries.into_iter().map(words).collect()
}

fn saved(records: impl IntoIterator<Item = Value>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    let lines = records.into_iter().map(|mut record| {
        if record["timestamp"].is_null() {
            record["timestamp"] = TIME.into();
        }
        record["cwd"] = "/r".into();
        format!("{record}\r\n")
    });
    std::fs::write(&file, lines.collect::<String>()).unwrap();
    file
}

fn of_claude(records: &[Value], detail: Detail) -> Vec<String> {
    outline(claude::read(saved(records.to_vec()).path(), &[], detail, |_| true).unwrap())
}

fn of_codex(records: &[(&str, Value)], detail: Detail) -> Vec<String> {
    let header = [("session_meta", json!({"id": "c", "cwd": "/r"}))];
    let all = header.iter().chain(records).map(|(kind, it)| json!({"type": kind, "payload": it}));
    outline(codex::read(saved(all).path(), detail, |_| true).unwrap())
}

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"content": content.into()}})
}

fn uses(id: &str, name: &str, input: Value) -> Value {
    let block = json!({"type": "tool_use", "id": id, "name": name, "input": input});
    json!({"type": "assistant", "message": {"content": [block]}})
}

fn result(id: &str, is_error: bool, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "is_error": is_error, "content": text}]))
}

fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

#[test]
fn json_is_stepped_over_as_a_parser_reads_it() {
    let text =
        r#" {"a": "\\", "b" : ["\"]", {"c": "}"}, 1], "d": true, "e": "é\u00e9\ud83d\ude00"} "#;
    let json = Json::new(text.as_bytes());
    assert_eq!(json.get("b").value(), json!(["\"]", {"c": "}"}, 1]));
    assert!(json.get("d").is_true() && !json.get("c").exists());
    assert_eq!(json.get("e").start(17).unwrap(), "éé…");
    for end in 0..text.len() - 4 {
        assert!(!Json::new(&text.as_bytes()[..end]).get("e").exists());
    }
}

#[test]
fn claude_gives_all_that_was_typed_once_and_nothing_else() {
    let queue = |what, text| json!({"type": "queue-operation", "operation": what, "content": text});
    let questions = json!([{"options": [{"label": "Yes"}]}]);
    let answers = json!({"questions": questions, "answers": {"a": "Yes", "b": "answer"}});
    let records = [
        queue("enqueue", "first"),
        with(user("first"), json!({"uuid": "1", "parentUuid": "0"})),
        with(user("first"), json!({"uuid": "1", "parentUuid": "0"})),
        queue("enqueue", "queued"),
        queue("enqueue", "taken back"),
        queue("popAll", "taken back"),
        queue("enqueue", "<task-notification>done</task-notification>"),
        result("t", true, "The user doesn't want to proceed. To go on, the user said:\nreason"),
        result("t", false, "cat prints: the user said: nothing"),
        with(result("q", false, ""), json!({"toolUseResult": answers})),
        user("<command-name>/go</command-name>\n<command-args>arguments</command-args>"),
        with(user("A command's body."), json!({"isMeta": true})),
        user("Implement the following plan:\nNever stop."),
        with(user("rewound"), json!({"uuid": "2", "parentUuid": "1"})),
        with(user("last"), json!({"uuid": "3", "parentUuid": "1"})),
        with(user("to a subagent"), json!({"isSidechain": true})),
    ];
    let typed = ["first", "queued", "reason", "answer", "arguments", "last"];
    assert_eq!(of_claude(&records, Detail::Edits), typed.map(|text| format!("User: {text}")));
}

#[test]
fn claude_gives_calls_with_their_outcomes() {
    let inner = uses("s", "Bash", json!({"command": "ls"}));
    let records = [
        json!({"type": "attachment", "attachment": {"type": "instructions", "files": [{"content": "Rule."}]}}),
        uses("a", "Bash", json!({"command": "make"})),
        result("a", true, "Exit code 2"),
        uses("b", "Edit", json!({"file_path": "f", "old_string": "x\ny", "new_string": "x\nz"})),
        result("b", true, "<tool_use_error>String to replace not found"),
        json!({"type": "system", "subtype": "compact_boundary"}),
        uses("c", "Task", json!({"subagent_type": "Explore"})),
        json!({"type": "progress", "parentToolUseID": "c", "data": {"type": "agent_progress", "message": inner}}),
        user("<bash-input>git push</bash-input>"),
    ];
    let expected = [
        "loaded Rule.",
        "Agent make Failed",
        "Agent f +z Refused",
        "compacted",
        "Agent Delegate(Some(\"Explore\")) Unanswered",
        "Subagent(Some(\"Explore\")) ls Unanswered",
        "User git push Unknown",
    ];
    assert_eq!(of_claude(&records, Detail::Calls), expected);
}

#[test]
fn a_subagents_file_is_sorted_in_by_time() {
    let at = |second: u8, id, is_sidechain: bool| {
        let more = json!({"timestamp": format!("2027-01-02T10:00:0{second}Z"), "isSidechain": is_sidechain});
        with(uses(id, "Bash", json!({"command": id})), more)
    };
    let (main, sub) = (saved([at(1, "a", false), at(3, "c", false)]), saved([at(2, "b", true)]));
    let read = claude::read(main.path(), &[sub.path().into()], Detail::Calls, |_| true).unwrap();
    assert_eq!(
        outline(read),
        ["Agent a Unanswered", "Subagent(None) b Unanswered", "Agent c Unanswered"]
    );
}

#[test]
fn codex_gives_the_commands_and_patches_in_its_scripts() {
    let source = r#"const p = "*** Begin Patch\n*** Update File: a\n-x\n+y\n*** End Patch";
        await tools.apply_patch(p); await tools.exec_command({cmd: 'echo \'hi\'', workdir: "/w"});"#;
    let ended = |cmd| json!({"type": "exec_command_end", "call_id": cmd, "command": ["sh", "-c", cmd], "exit_code": 1});
    let records = [
        (
            "response_item",
            json!({"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": source}),
        ),
        ("event_msg", ended("echo 'hi'")),
        ("event_msg", ended("computed")),
        (
            "response_item",
            json!({"type": "custom_tool_call_output", "call_id": "1", "output": "Script completed"}),
        ),
        (
            "response_item",
            json!({"type": "function_call", "call_id": "2", "name": "shell", "arguments": r#"{"command":["rm","a b"]}"#}),
        ),
        (
            "response_item",
            json!({"type": "function_call_output", "call_id": "2", "output": "exec command rejected by user"}),
        ),
    ];
    let expected = [
        "Agent a +y Unknown",
        "Agent echo 'hi' Failed",
        "Agent computed Failed",
        "Agent rm 'a b' Refused",
    ];
    assert_eq!(of_codex(&records, Detail::Calls), expected);
}

#[test]
fn a_codex_script_may_name_its_command_and_print_how_it_ended() {
    let source = r#"const cmd = "make"; text(await tools.exec_command({cmd}));
        for (const workdir of all) await tools.exec_command({cmd: "elsewhere", workdir});"#;
    let printed = json!([{"text": "Script completed"}, {"text": r#"{"chunk_id":"a","exit_code":2,"output":""}"#}]);
    let records = [
        json!({"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": source}),
        json!({"type": "custom_tool_call_output", "call_id": "1", "output": printed}),
    ];
    let calls = of_codex(&records.map(|record| ("response_item", record)), Detail::Calls);
    assert_eq!(calls[1..], ["Agent make Failed"]);
}

#[test]
fn codex_drops_what_was_rolled_back_and_keeps_typed_answers() {
    let said = |text| ("event_msg", json!({"type": "user_message", "message": text}));
    let change = json!({"/r/a": {"type": "update", "unified_diff": "+x"}});
    let records = [
        said("kept"),
        ("event_msg", json!({"type": "patch_apply_end", "success": true, "changes": change})),
        said("undone"),
        ("event_msg", json!({"type": "thread_rolled_back", "num_turns": 1})),
        (
            "response_item",
            json!({"type": "function_call", "call_id": "q", "name": "request_user_input", "arguments": r#"{"questions":[{"options":[{"label":"A"}]}]}"#}),
        ),
        (
            "response_item",
            json!({"type": "function_call_output", "call_id": "q", "output": r#"{"answers":{"x":{"answers":["A","mine"]}}}"#}),
        ),
    ];
    assert_eq!(of_codex(&records, Detail::Edits), ["User: kept", "edited /r/a", "User: mine"]);
}

#[test]
fn gemini_drops_rewound_text_and_templates() {
    let file = saved([
        json!({"sessionId": "s"}),
        json!({"id": "1", "type": "user", "content": "rewound"}),
        json!({"$rewindTo": "1"}),
        json!({"id": "2", "type": "user", "content": "A template.", "displayContent": [{"text": "/review typed"}]}),
    ]);
    let read = gemini::read(file.path(), Path::new("/r"), Detail::Edits).unwrap();
    assert_eq!(outline(read), ["User: typed"]);
}
