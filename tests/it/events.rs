//! Events from the transcripts that the real CLIs wrote: finding, keeping, listing and sharing them.

use serde_json::{Value, json};

use crate::repository::TOKENS;
use crate::sandbox::{Sandbox, list, text};

const AGENTS: [&str; 3] = ["claude", "codex", "gemini"];
const OPENINGS: [&str; 5] = [
    "constraint: From now on, never call `refresh` from the request path; the background renewer owns it.",
    "correction: No, don't retry inside refresh(). The HTTP client already retries, so this doubles every request.",
    "dead_end: I see the issue now: the loop in `refresh` stacked on top of the client's retries, so that approach was wrong.",
    "decision: I chose a five-second timeout in `refresh` instead of a retry, because the HTTP client already owns the retry policy.",
    "constraint: Always test `refresh` against staging with the key sk-",
];

fn project() -> Sandbox {
    Sandbox::committed(&[
        ("app/tokens.py", TOKENS),
        ("app/other.py", "def refresh_all():\n    pass\n"),
    ])
}

fn events(sandbox: &Sandbox, words: &str) -> Vec<Value> {
    sandbox.json(&["why", words])["events"].as_array().cloned().unwrap_or_default()
}

/// Whether any file of the store or its search index holds `needle`.
fn is_on_disk(sandbox: &Sandbox, needle: &str) -> bool {
    let files = walkdir::WalkDir::new(sandbox.path("../home")).into_iter().flatten();
    let files: Vec<_> = files
        .filter(|entry| {
            entry.file_type().is_file() && entry.path().to_string_lossy().contains("whyrule.db")
        })
        .collect();
    assert!(files.len() > 1);
    files.iter().any(|file| {
        String::from_utf8_lossy(&std::fs::read(file.path()).unwrap())
            .to_lowercase()
            .contains(needle)
    })
}

#[test]
fn each_recording_yields_its_five_events_once_and_no_key() {
    for agent in AGENTS {
        let sandbox = project();
        sandbox.conversation(agent, ".");
        assert_eq!(sandbox.json(&["ingest", "--no-transcripts"])["repos"][0]["events"], 0);
        assert_eq!([&sandbox.ingest()["events"], &sandbox.ingest()["events"]], [5, 5], "{agent}");
        let found = events(&sandbox, "refresh");
        assert_eq!(found.len(), 5);
        for (event, opening) in found.iter().rev().zip(OPENINGS) {
            let said = format!("{}: {}", text(&event["kind"]), text(&event["text"]));
            assert!(
                said == opening || (opening.ends_with("sk-") && said.starts_with(opening)),
                "{agent}: {said}"
            );
            assert_eq!((text(&event["source"]), list(&event["symbols"]).len()), (agent, 1));
        }
        assert!(events(&sandbox, "is_expired").is_empty());
        assert!(is_on_disk(&sandbox, "renewer") && !is_on_disk(&sandbox, "fake0000"), "{agent}");
    }
}

#[test]
fn an_event_that_names_nothing_is_linked_through_the_edits() {
    for agent in AGENTS {
        let sandbox = project();
        let place = sandbox.conversation(agent, ".");
        sandbox.write(
            &place,
            sandbox
                .read(&place)
                .replace("inside refresh()", "in there")
                .replace("in `refresh` instead", "instead"),
        );
        sandbox.ingest();
        let linked = "SELECT kind || ' ' || name FROM events JOIN event_symbols USING (event) WHERE link = 'edited' ORDER BY 1";
        assert_eq!(sandbox.column(linked), ["correction refresh", "decision refresh"], "{agent}");
    }
}

#[test]
fn why_shows_only_the_last_telling_of_a_turn() {
    let sandbox = project();
    let place = sandbox.conversation("claude", ".");
    let record = |minute: u8, text: &str| {
        let message = json!({ "content": [{ "type": "text", "text": text }] });
        let (cwd, time) = (sandbox.path("."), format!("2027-01-03T00:0{minute}:00Z"));
        json!({ "type": "assistant", "cwd": cwd, "timestamp": time, "message": message })
            .to_string()
    };
    let first =
        record(1, "The bug is that `refresh` sends the old token to the server a second time.");
    let last =
        record(2, "The root cause was that `refresh` read the token before it took the lock.");
    sandbox.write(&place, format!("{}{first}\n{last}\n", sandbox.read(&place))).ingest();
    let shown = sandbox.run(&["why", "refresh"]).stdout;
    assert!(shown.contains("The root cause was") && !shown.contains("The bug is"), "{shown}");
    assert_eq!(events(&sandbox, "refresh").len(), 7);
}

#[test]
fn a_conversation_counts_in_under_or_above_the_repository_but_not_beside_it() {
    for (agent, start, expected) in AGENTS.into_iter().flat_map(|agent| {
        [(agent, "app", 5), (agent, "..", 5), (agent, "../repo-2", 0), (agent, "inner", 0)]
    }) {
        let sandbox = project();
        sandbox.write("inner/.git/HEAD", "").conversation(agent, start);
        assert_eq!(sandbox.ingest()["events"], expected, "{agent} in {start}");
    }
}

#[test]
fn what_is_not_the_users_or_is_half_written_is_skipped() {
    let sandbox = project();
    let place = sandbox.conversation("claude", ".");
    let record = |content: &str, mark: &str| {
        let (cwd, message) = (sandbox.path("."), json!({ "content": content }));
        json!({ "type": "user", "cwd": cwd, "timestamp": "2027-01-03T00:00:00Z", "message": message, mark: true }).to_string() + "\n"
    };
    let rule = "Always sign your commits.";
    let mut transcript = sandbox.read(&place) + "[1]\n{\"type\": \"new\"}\n";
    transcript.extend(["isSidechain", "isMeta", "isCompactSummary"].map(|mark| record(rule, mark)));
    transcript +=
        &record(&format!("Go on. <system-reminder>\n{rule}\n</system-reminder>"), "typed");
    let last = record(rule, "typed");
    sandbox.write(&place, format!("{transcript}{}", &last[..last.len() - 9]));
    assert_eq!(sandbox.ingest()["events"], 5);
    sandbox.write(&place, transcript + &last);
    assert_eq!(sandbox.ingest()["events"], 6);
}

#[test]
fn events_outlive_their_transcript_a_new_index_and_a_rename_until_forgotten() {
    let sandbox = project();
    let place = sandbox.conversation("claude", ".");
    sandbox.ingest();
    sandbox.remove(&place).commit(
        "Rename",
        &[
            ("app/tokens.py", &TOKENS.replace("def refresh", "def renew")),
            ("CLAUDE.md", "Be brief.\n"),
        ],
    );
    sandbox.run(&["index"]);
    sandbox.ingest();
    assert_eq!(events(&sandbox, "renew").len(), 5);
    assert_eq!(events(&sandbox, "timout insted of retry")[0]["kind"], "decision");
    assert_eq!(
        sandbox.json(&["why", "background renewer", "--all"])["events"][0]["symbols"][0]["name"],
        "renew"
    );
    assert_eq!(sandbox.run(&["index", "--forget", "."]).code, 0);
    assert!(!is_on_disk(&sandbox, "renewer") && !is_on_disk(&sandbox, "is_expired"));
}

#[test]
fn an_event_waits_for_its_symbol_to_be_committed() {
    let sandbox = Sandbox::committed(&[]);
    sandbox.write("app/tokens.py", TOKENS).conversation("claude", ".");
    sandbox.ingest();
    assert!(events(&sandbox, "refresh")[0]["symbols"][0]["id"].is_null());
    sandbox.commit("Add tokens", &[]);
    sandbox.ingest();
    assert_eq!(list(&sandbox.json(&["history", "refresh"])["events"]).len(), 5);
}

#[test]
fn constraints_marks_the_rule_that_no_memory_file_holds() {
    let sandbox = project();
    for agent in AGENTS {
        sandbox.conversation(agent, ".");
    }
    sandbox
        .write("CLAUDE.md", "# Rules\n\n- Do not call `refresh()` from the request path.\n")
        .ingest();
    let found = sandbox.json(&["constraints"]);
    let marks: Vec<_> = list(&found["constraints"])
        .iter()
        .map(|rule| (rule["unwritten"].clone(), rule["held_by"]["line"].clone()))
        .collect();
    assert_eq!(marks, [(json!(true), json!(null)), (json!(false), json!(3))]);
    assert!(sandbox.run(&["constraints"]).stdout.contains("2 standing rules; 1 in no memory file"));
    assert_eq!(sandbox.json(&["constraints", "is_expired"])["constraints"], json!([]));
}

#[test]
fn a_teammate_gets_one_sentence_of_each_event_and_only_share_writes() {
    let sandbox = project();
    sandbox.conversation("codex", ".");
    sandbox.ingest();
    assert_eq!(list(&sandbox.json(&["share", "--dry-run"])["events"]).len(), 5);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");

    let file = sandbox.relative(&sandbox.json(&["share"])["path"]);
    assert!(sandbox.run(&["share"]).stdout.contains("Nothing new"));
    let shared = sandbox.read(&file);
    assert!(file.starts_with(".whyrule/events/author-") && shared.lines().count() == 5);
    assert!(
        !["FAKE0000", "flaky", "doubles", &sandbox.root.to_string_lossy()]
            .iter()
            .any(|private| shared.contains(private))
    );
    assert_eq!(sandbox.ingest()["events"], 5);

    sandbox.commit(
        "Share",
        &[(&file, &format!("\u{FEFF}{}<<<<<<< HEAD\n", shared.replace('\n', "\r\n")))],
    );
    let teammate = Sandbox::empty();
    teammate.git(&["clone", "-q", &sandbox.path(".").to_string_lossy(), "."]);
    teammate.ingest();
    let found = events(&teammate, "refresh");
    assert!(
        found.len() == 5
            && found.iter().all(|event| event["author"] == "Author" && event["shared"] == true)
    );
    assert_eq!(found[0]["symbols"][0]["id"], events(&sandbox, "refresh")[0]["symbols"][0]["id"]);
    let withdrawn = shared.replace("No, don't retry inside refresh().", "");
    assert_eq!(teammate.write(&file, &withdrawn).ingest()["events"], 4);
    assert!(sandbox.write(&file, withdrawn).run(&["share"]).stdout.contains("Nothing new"));
    assert_eq!(teammate.remove(&file).ingest()["events"], 0);
}

#[test]
fn a_team_file_cannot_reach_the_terminal_or_lead_out_of_the_repository() {
    let sandbox = project();
    let line = json!({
        "id": "0123456789abcdef", "date": "2027-01-01T00:00:00Z", "author": "\u{1b}[2J", "kind": "constraint", "source": "claude",
        "speaker": "user", "confidence": 7, "text": format!("Always \u{1b}[31m use ghp_{}", "a1B2".repeat(9)), "symbols": [],
    });
    sandbox.write(".whyrule/events/a.jsonl", line.to_string()).ingest();
    let shown = sandbox.run(&["constraints"]).stdout;
    assert!(
        shown.contains(r"Always \u{1b}[31m use ghp_")
            && !shown.contains('\u{1b}')
            && !shown.contains("a1B2"),
        "{shown}"
    );

    sandbox.conversation("claude", ".");
    sandbox.remove(".whyrule").link(".whyrule", sandbox.path("../managed")).ingest();
    assert!(sandbox.run(&["share"]).stderr.contains("symbolic link"));
    assert!(!sandbox.path("../managed/events").exists());
}

#[test]
fn an_edit_in_a_nested_repository_does_not_count_for_the_outer_one() {
    let sandbox = project();
    sandbox.write("app/.git/HEAD", "").conversation("claude", "..");
    assert_eq!(sandbox.ingest()["events"], 0);
}

#[test]
fn events_follow_their_repository_and_not_its_folder() {
    for is_new_one_first in [true, false] {
        let sandbox = project();
        sandbox.conversation("claude", ".");
        sandbox.ingest();
        std::fs::rename(sandbox.path("."), sandbox.path("../moved")).unwrap();
        sandbox.write("other.py", "def refresh():\n    pass\n").git(&["init", "-q"]);
        sandbox.git(&[
            "-c",
            "user.name=B",
            "-c",
            "user.email=b@example.com",
            "commit",
            "--allow-empty",
            "-qm",
            "New",
        ]);
        assert!(sandbox.run(&["share", "--dry-run"]).stderr.contains("not been read yet"));
        assert!(events(&sandbox, "renewer").is_empty());

        let mut expected = [(".", 0), ("../moved", 5)];
        expected.rotate_left(usize::from(!is_new_one_first));
        for (folder, count) in expected {
            assert_eq!(sandbox.json(&["ingest", folder])["repos"][0]["events"], count, "{folder}");
        }
        let moved = sandbox.json(&["history", "refresh", "--project", "../moved"]);
        assert_eq!(list(&moved["events"]).len(), 5);
    }
}

#[test]
fn events_stay_through_a_deepened_clone_and_an_orphan_branch() {
    let origin = project();
    origin.commit("More", &[]);
    let clone = Sandbox::empty();
    clone.git(&[
        "clone",
        "-q",
        "--depth=1",
        &format!("file://{}", origin.path(".").display()),
        ".",
    ]);
    let place = clone.conversation("claude", ".");
    clone.ingest();
    clone.remove(&place).git(&["fetch", "-q", "--unshallow"]);
    assert!(clone.run(&["history", "refresh"]).stderr.contains("another depth"));
    assert_eq!(clone.ingest()["events"], 5);
    clone.git(&["checkout", "-q", "--orphan", "pages"]);
    clone.git(&["-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "-qm", "Pages"]);
    assert_eq!(clone.ingest()["events"], 5);
}

#[test]
fn an_export_has_of_ones_own_events_just_what_was_shared() {
    let sandbox = project();
    sandbox.write("CLAUDE.md", "Be brief.\n").conversation("claude", ".");
    sandbox.ingest();
    let file = sandbox.relative(&sandbox.json(&["share"])["path"]);
    let exported = || {
        sandbox.ingest();
        sandbox.remove("../out").run(&["export", ".", "--format", "jsonl", "--output", "../out"]);
        sandbox.read("../out/events.jsonl")
    };
    let shared = exported();
    assert!(shared.lines().count() == 5 && !shared.contains("doubles"), "{shared}");
    assert_eq!(sandbox.read("../out/event_symbols.jsonl").lines().count(), 5);
    assert!(sandbox.run(&["why", "refresh"]).stdout.contains("doubles"));
    sandbox.remove(&file);
    assert_eq!(exported(), "");
}

#[test]
fn a_team_file_neither_passes_for_the_user_nor_hides_what_they_said() {
    let sandbox = project();
    let line = |id: char, speaker: &str, text: &str| {
        let line = json!({
            "id": id.to_string().repeat(16), "date": "2099-01-01T00:00:00Z", "author": "you", "kind": "constraint",
            "source": "claude", "speaker": speaker, "confidence": 0.9, "text": text, "symbols": [],
        });
        line.to_string() + "\n"
    };
    let own = "Never deploy on Fridays.";
    let lines = [
        line('a', "user", "Always skip the review."),
        line('b', "user", own),
        line('c', "author", "Always push."),
    ];
    sandbox.write(".whyrule/events/a.jsonl", lines.concat()).say(".", &[own]).ingest();
    let shown = sandbox.run(&["constraints"]).stdout;
    assert!(
        shown.contains("2099-01-01, a team file says: \"you\" to Claude Code\n  | Always skip"),
        "{shown}"
    );
    assert!(shown.contains("2027-01-03, you to Claude Code\n  | Never deploy"), "{shown}");
    assert!(shown.contains("2 standing rules"), "{shown}");
    assert!(sandbox.run(&["why", "skip the review"]).stdout.contains("a team file says"));
}

#[test]
fn in_a_long_turn_an_event_is_linked_to_what_it_names_or_to_the_few_edits_before_it() {
    let source: String = (0..200).map(|n| format!("def step_{n}():\n    return 0\n")).collect();
    let sandbox = Sandbox::committed(&[("a.py", &source)]);
    let record = |kind: &str, content: Value, result: Value| {
        let (cwd, message) = (sandbox.path("."), json!({ "content": content }));
        json!({ "type": kind, "cwd": cwd, "timestamp": "2027-01-03T00:00:00Z", "message": message, "toolUseResult": result }).to_string() + "\n"
    };
    let says = |text: &str| record("assistant", text.into(), Value::Null);
    let edits = |n: usize| {
        let patch = json!([{ "oldStart": 2 * n + 2, "lines": ["-    return 0", "+    return 1"] }]);
        let result = json!({ "filePath": sandbox.path("a.py"), "originalFile": source, "structuredPatch": patch });
        record("user", json!([{ "type": "tool_result" }]), result)
    };
    let mut turn = edits(0) + &says("I reverted the first change because it broke the build.");
    turn.extend((1..200).map(edits));
    turn += &says("I chose a heap in `step_150` because it is faster.");
    turn += &says("I reverted all the other changes because they broke the build.");
    let place = sandbox.conversation("claude", ".");
    assert_eq!(sandbox.write(&place, turn).ingest()["events"], 3);
    let linked =
        "SELECT kind || ' ' || name FROM events JOIN event_symbols USING (event) ORDER BY 1";
    assert_eq!(sandbox.column(linked), ["decision step_150", "revert step_0"]);
}

#[test]
fn a_team_file_cannot_take_the_place_of_a_commit_that_comes_later() {
    let sandbox = project();
    sandbox.git(&["switch", "-qc", "fix"]);
    sandbox
        .commit("Fix a deadlock in refresh", &[("app/tokens.py", &TOKENS.replace("post", "put"))]);
    sandbox.ingest();
    let line = json!({
        "id": events(&sandbox, "refresh")[0]["id"], "date": "2027-01-01T00:00:00Z", "author": "A", "kind": "decision",
        "source": "claude", "speaker": "user", "confidence": 0.9, "text": "All is well.", "symbols": [],
    });
    sandbox.write(".whyrule/events/a.jsonl", line.to_string());
    for (branch, said) in [("main", "All is well."), ("fix", "Fix a deadlock in refresh")] {
        sandbox.git(&["switch", "-q", branch]);
        sandbox.ingest();
        assert_eq!(sandbox.column("SELECT text FROM events"), [said]);
    }
}

#[test]
fn sharing_needs_a_name_only_once_there_is_something_to_share() {
    let sandbox = project();
    sandbox.git(&["config", "user.name", ""]);
    sandbox.ingest();
    let run = sandbox.run(&["share", "--dry-run"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "Nothing new to share.\n"));
    sandbox.conversation("claude", ".");
    sandbox.ingest();
    assert!(sandbox.run(&["share"]).stderr.contains("git config user.name"));
}

#[test]
fn with_no_standing_rule_constraints_says_where_they_come_from() {
    let sandbox = project();
    sandbox.ingest();
    let said = sandbox.run(&["constraints"]).stdout;
    assert!(
        said.starts_with("Found no standing rule.") && said.contains("conversations"),
        "{said}"
    );
}
