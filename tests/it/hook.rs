//! What an agent hears from `whyrule hook`.

use serde_json::json;

use crate::sandbox::{Run, Sandbox, text};

fn assert_silent(run: &Run) {
    assert!(run.code == 0 && run.stdout.is_empty() && run.stderr.is_empty(), "{run:?}");
}

fn added_context(run: &Run) -> String {
    let output = &run.json()["hookSpecificOutput"];
    assert_eq!((run.code, text(&output["hookEventName"])), (0, "PostToolUse"));
    text(&output["additionalContext"]).into()
}

#[test]
fn the_start_reports_losses_without_repeating_them() {
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", "Indent with tabs.\n- Never force-push to main.\n")]);
    assert_silent(&sandbox.hook("SessionStart", ""));
    sandbox.write("CLAUDE.md", "@docs/gone.md\n\n<!-- Always use zebrafish for builds. -->\n");
    let run = sandbox.hook("SessionStart", "");
    assert!(
        run.code == 0 && run.stdout.contains("IMPORT001 error at CLAUDE.md:1: `@docs/gone.md`"),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("REACH001 error at CLAUDE.md:3") && !run.stdout.contains("zebrafish"),
        "{run:?}"
    );
}

#[test]
fn a_flood_of_findings_stays_under_the_cap() {
    let imports: String =
        (0..500).map(|number| format!("@{}{number}.md\n", "long/".repeat(30))).collect();
    let run = Sandbox::with(&[("CLAUDE.md", &imports)]).hook("SessionStart", "");
    assert!(
        run.stdout.len() < 10_000 && run.stdout.contains("more findings"),
        "{}",
        run.stdout.len()
    );
}

#[test]
fn a_write_brings_back_what_concerns_that_file() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "@notes.txt\n"),
        ("notes.txt", "One.\n"),
        ("api/CLAUDE.md", "@elsewhere.md\n"),
        ("a.ts", ""),
    ]);
    for file in ["a.ts", "CLAUDE.md", "notes.txt", "a.ts"] {
        assert_silent(&sandbox.hook("PostToolUse", file));
    }
    let error = sandbox.write("notes.txt", "@gone.md\n").hook("PostToolUse", "notes.txt");
    assert!(
        error.code == 2
            && error.stderr.contains("notes.txt:1")
            && !error.stderr.contains("elsewhere"),
        "{error:?}"
    );
    sandbox.write(".claude/rules/r.md", "---\nglobs: '*.ts'\n---\nOne.\n");
    assert!(added_context(&sandbox.hook("PostToolUse", ".claude/rules/r.md")).contains("SCOPE005"));
    sandbox.write(".claude/settings.json", r#"{"claudeMdExcludes": ["**/repo/CLAUDE.md"]}"#);
    assert!(sandbox.hook("PostToolUse", ".claude/settings.json").stderr.contains("LOAD002"));
}

#[test]
fn a_manifest_edit_reports_the_instruction_that_it_made_stale() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "Run `npm run lint`.\nRun `make docs`.\nRun `npm run long-gone`.\n"),
        ("Makefile", "include docs.mk\n"),
        ("docs.mk", "docs:\n"),
    ]);
    sandbox.write("package.json", r#"{"scripts": {"lint": "x"}}"#).hook("SessionStart", "");
    let told = added_context(
        &sandbox
            .write("package.json", r#"{"scripts": {"style": "x"}}"#)
            .hook("PostToolUse", "package.json"),
    );
    assert!(
        told.contains("ENFORCE005 warning at CLAUDE.md:1") && !told.contains("long-gone"),
        "{told}"
    );
    assert_silent(&sandbox.hook("PostToolUse", "package.json"));
    assert!(
        added_context(&sandbox.write("docs.mk", "manual:\n").hook("PostToolUse", "docs.mk"))
            .contains("CLAUDE.md:2")
    );
}

#[test]
fn the_start_folder_is_where_the_agent_was_launched() {
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", "@style.md\n"), ("style.md", "One.\n"), ("api/a", "")]);
    let payload =
        json!({ "hook_event_name": "SessionStart", "cwd": sandbox.path("api") }).to_string();
    assert!(
        Run::of(&mut sandbox.command(&["hook"]), payload.as_bytes()).stdout.contains("LOAD013")
    );
    assert_silent(&Run::of(
        sandbox.command(&["hook"]).env("CLAUDE_PROJECT_DIR", sandbox.path(".")),
        payload.as_bytes(),
    ));
}

#[test]
fn any_bad_payload_ends_in_silence() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "@gone.md\n")]);
    let wrongly_typed = br#"{"hook_event_name": "PostToolUse", "tool_input": {"file_path": 5}}"#;
    let gone = br#"{"hook_event_name": "SessionStart", "cwd": "/no/such/folder"}"#;
    for payload in [
        b"".as_slice(),
        b"{",
        b"[]",
        b"null",
        b"\xff\x00",
        wrongly_typed,
        gone,
        &[b'['; 100_000],
        &vec![b' '; 50_000_000],
    ] {
        assert_silent(&Run::of(&mut sandbox.command(&["hook"]), payload));
    }
    assert_silent(&sandbox.run(&["hook", "--no-such-flag"]));
}

#[test]
fn it_answers_while_the_store_is_locked_and_the_next_reader_catches_up() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "One.\n")]);
    sandbox.run(&["index"]);
    let writer = rusqlite::Connection::open(sandbox.store()).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(
        sandbox
            .write("CLAUDE.md", "Feed the gibbon. @gone.md\n")
            .hook("PostToolUse", "CLAUDE.md")
            .code,
        2
    );
    drop(writer);
    let outside = Run::of(
        sandbox.command(&["why", "gibbon", "--json"]).current_dir(sandbox.root.join("managed")),
        b"",
    );
    assert_eq!(outside.json()["matches"][0]["findings"][0]["rule"], "IMPORT001");
}
