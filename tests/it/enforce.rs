//! `enforce`: choosing a guard, and what its hook refuses.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, list, text};

const GUARDS: &str = ".whyrule/guards.toml";

/// What the hook tells `agent`'s model about a call, if it refuses it.
fn refusal(
    sandbox: &Sandbox,
    agent: &str,
    tool: &str,
    input: Value,
    transcript: &str,
) -> Option<String> {
    let event = if agent == "gemini" { "BeforeTool" } else { "PreToolUse" };
    let payload = json!({"hook_event_name": event, "cwd": sandbox.path("."), "tool_name": tool, "tool_input": input, "transcript_path": sandbox.path(transcript)});
    let run = Run::of(
        &mut sandbox.command(&["hook", "--enforce", "--agent", agent]),
        payload.to_string().as_bytes(),
    );
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let reply = (!run.stdout.is_empty()).then(|| run.json())?;
    Some(
        text(
            reply.get("reason").unwrap_or(&reply["hookSpecificOutput"]["permissionDecisionReason"]),
        )
        .into(),
    )
}

fn shell(sandbox: &Sandbox, command: &str) -> Option<String> {
    refusal(sandbox, "claude", "Bash", json!({"command": command}), "none")
}

#[test]
fn only_a_chosen_instruction_refuses_and_it_does_so_in_each_agent() {
    let memory = "- Never force-push.\n- Never edit `gen/`.\n";
    let sandbox =
        Sandbox::with(&[("AGENTS.md", memory), ("GEMINI.md", "@AGENTS.md"), ("gen/a", "")]);
    assert_eq!(sandbox.run(&["enforce", "AGENTS.md:2"]).code, 0);
    assert_eq!(shell(&sandbox, "git push -f"), None);
    let patch = "*** Begin Patch\n*** Update File: gen/a\n+x\n*** End Patch";
    for (agent, settings, tool, input) in [
        (
            "claude",
            ".claude/settings.json",
            "Write",
            json!({"file_path": sandbox.path("gen/a"), "content": "x"}),
        ),
        ("codex", ".codex/hooks.json", "apply_patch", json!({"command": patch})),
        ("gemini", ".gemini/settings.json", "replace", json!({"file_path": "gen/a"})),
    ] {
        assert!(
            sandbox.read(settings).contains(&format!("whyrule hook --enforce --agent {agent}"))
        );
        let reason = refusal(&sandbox, agent, tool, input, "none").unwrap();
        assert!(
            reason.contains("AGENTS.md:2") && reason.contains("Never edit `gen/`."),
            "{reason}"
        );
    }
    assert_eq!(
        refusal(&sandbox, "claude", "Edit", json!({"file_path": "src/gen/a"}), "none"),
        None
    );
    assert_eq!(sandbox.run(&["enforce", "AGENTS.md:2", "--remove"]).code, 0);
    assert!(!sandbox.path(GUARDS).exists() && shell(&sandbox, "echo > gen/a").is_none());
}

#[test]
fn a_guard_follows_its_line_and_is_reported_once_that_is_reworded() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Never force-push.\n")]);
    sandbox.run(&["enforce", "CLAUDE.md:1"]);
    sandbox
        .write("CLAUDE.md", "Be brief.\n")
        .write(".claude/rules/git.md", "# Git\r\n\r\n- **Never** force-push\r\n");
    assert!(shell(&sandbox, "git push -f").unwrap().contains(".claude/rules/git.md:3"));
    assert_eq!(
        (sandbox.run(&["enforce", "--list"]).code, sandbox.findings("ENFORCE007").len()),
        (0, 0)
    );

    sandbox.write(".claude/rules/git.md", "Do not force-push.\n");
    assert_eq!(shell(&sandbox, "git push -f"), None);
    assert_eq!(
        (sandbox.run(&["enforce", "--list"]).code, sandbox.findings("ENFORCE007").len()),
        (1, 1)
    );

    sandbox
        .write(GUARDS, sandbox.read(GUARDS) + "# Ours.\n")
        .run(&["enforce", ".claude/rules/git.md:1"]);
    assert_eq!(list(&sandbox.json(&["enforce", "--list"])).len(), 1);
    assert!(shell(&sandbox, "git push -f").is_some() && sandbox.read(GUARDS).contains("# Ours."));
}

#[test]
fn a_commit_waits_for_its_step_and_a_dry_run_changes_nothing() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Run `make lint` before committing.\n")]);
    let edited = sandbox.talk("edited").edits("a.c", "", "x").save();
    let linted = sandbox.talk("linted").edits("a.c", "", "x").runs("make lint").save();
    sandbox.talk("skipped").edits("a.c", "", "x").runs("git commit").save();
    let dry = sandbox.json(&["enforce", "CLAUDE.md:1", "--dry-run"]);
    assert_eq!(
        Vec::from_iter(list(&dry["refused"]).iter().map(|it| text(&it["conversation"]))),
        ["skipped"]
    );
    assert!(!sandbox.path(GUARDS).exists() && !sandbox.path(".claude").exists());

    sandbox.run(&["enforce", "CLAUDE.md:1"]);
    let is_refused = |command, transcript| {
        refusal(&sandbox, "claude", "Bash", json!({"command": command}), transcript).is_some()
    };
    assert!(is_refused("git commit", &edited));
    assert!(!is_refused("make lint && git commit", &edited) && !is_refused("git commit", &linted));
}

#[test]
fn what_cannot_be_a_guard_is_refused_with_the_reason_and_nothing_is_written() {
    let memory = "- Write clean code.\n- Never commit without asking.\n- Never force-push.\n";
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", memory), ("CLAUDE.local.md", "Never run `npm`.\n")]);
    for (arguments, cause) in [
        (&["CLAUDE.md:1"][..], "no instruction here"),
        (&["CLAUDE.md:2"], "until you agree"),
        (&["CLAUDE.local.md:1"], "yours alone"),
        (&["CLAUDE.md"], "names no line"),
        (&["CLAUDE.md:3", "--agent", "claude,cursor"], "cannot be set up in Cursor"),
    ] {
        let run = sandbox.run(&[&["enforce"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert!(!sandbox.path(".whyrule").exists() && !sandbox.path(".claude").exists());

    sandbox.write(GUARDS, "[[guard]\n");
    assert_eq!(shell(&sandbox, "git push -f"), None);
    assert!(sandbox.run(&["enforce", "CLAUDE.md:3"]).stderr.contains("guards.toml: line 1"));
    assert!(sandbox.run(&["check"]).stderr.contains("nothing is enforced"));
}

#[test]
fn the_library_tries_adds_lists_and_removes_a_guard() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Never force-push.\n")]);
    sandbox.talk("a").runs("git push -f").save();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_whyrule")).parent().unwrap();
    let environment = whyrule::Environment::isolated(&sandbox.path("../home"))
        .with("PATH", &folder.to_string_lossy());
    let (whyrule, root) = (whyrule::Whyrule::new(environment), sandbox.path("."));
    let place = whyrule::Place { path: sandbox.path("CLAUDE.md"), line: 1 };
    assert_eq!(whyrule.try_guard(&root, &place).unwrap().value.refused[0].call, "git push -f");
    assert_eq!(whyrule.enforce(&root, &place, &[]).unwrap().value.hooked, [whyrule::Agent::Claude]);
    assert!(shell(&sandbox, "git push -f").is_some());
    assert_eq!(whyrule.guards(&root).unwrap().value[0].line, Some(1));
    assert_eq!(whyrule.remove_guards(&root, Some(&place)).unwrap().value.len(), 1);
    assert!(whyrule.guards(&root).unwrap().value.is_empty());
}
