//! `whyrule install` and the settings that it must leave as they were.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const SETTINGS: &str = ".claude/settings.json";

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(SETTINGS)).unwrap()
}

#[test]
fn each_scope_has_its_file_and_uninstall_leaves_none() {
    for (flag, file) in [
        ("--project", SETTINGS),
        ("--local", ".claude/settings.local.json"),
        ("--user", "../home/.claude/settings.json"),
    ] {
        let sandbox = Sandbox::with(&[]);
        assert_eq!(sandbox.run(&["install", "--status", flag]).code, 1);
        assert_eq!(
            sandbox.run(&["install", "--print", flag]).json()["hooks"]["PostToolUse"][0]["matcher"],
            "Edit|Write"
        );
        assert!(!sandbox.path(file).exists());
        sandbox.run(&["install", flag]);
        assert_eq!(sandbox.read(file).matches("whyrule hook").count(), 2);
        assert_eq!(sandbox.run(&["install", "--status", flag]).code, 0);
        sandbox.run(&["install", "--uninstall", flag]);
        assert!(!sandbox.path(file).exists());
    }
}

#[test]
fn everything_else_stays_and_uninstall_restores_the_bytes() {
    let original = "{\r\n\t\"zeta\": 1.50,\r\n\t\"hooks\": {\"Stop\": [], \"PostToolUse\": [{\"hooks\": [{\"command\": \"lint\"}]}]},\r\n\t\"alpha\": \"é\"\r\n}";
    let sandbox = Sandbox::with(&[(SETTINGS, original)]);
    sandbox.run(&["install"]);
    let installed = sandbox.read(SETTINGS);
    assert!(installed.starts_with("{\r\n\t\"zeta\""), "{installed}");
    assert_eq!(
        Vec::from_iter(settings(&sandbox).as_object().unwrap().keys()),
        ["zeta", "hooks", "alpha"]
    );
    assert_eq!(
        settings(&sandbox)["hooks"]["PostToolUse"][0],
        json!({ "hooks": [{ "command": "lint" }] })
    );
    assert!(sandbox.run(&["install"]).stdout.contains("already"));
    assert_eq!(
        (sandbox.read(SETTINGS), sandbox.read(".claude/settings.json.whyrule-backup")),
        (installed, original.into())
    );
    sandbox.run(&["install", "--uninstall"]);
    assert_eq!(sandbox.read(SETTINGS), original);
}

#[test]
fn only_our_own_entries_are_replaced_or_removed() {
    let others =
        ["echo whyrule hook", "my-whyrule hook", "whyrule hook && lint", "./whyrule.sh hook"]
            .map(|command| json!({ "command": command }));
    let python =
        json!({ "type": "command", "command": "/opt/venv/bin/python3.11 -m whyrule hook" });
    let group = json!({ "matcher": "Edit|Write", "hooks": ([&others[..], &[python]].concat()) });
    let sandbox = Sandbox::with(&[(
        SETTINGS,
        &json!({ "hooks": { "PostToolUse": [group], "Stop": [] } }).to_string(),
    )]);
    assert_eq!(sandbox.run(&["install", "--status"]).code, 0);
    sandbox.run(&["install"]);
    assert!(!sandbox.read(SETTINGS).contains("python"));
    sandbox.run(&["install", "--uninstall"]);
    assert_eq!(
        settings(&sandbox),
        json!({ "hooks": { "PostToolUse": [{ "matcher": "Edit|Write", "hooks": others }], "Stop": [] } })
    );
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_untouched() {
    for text in ["{ // note\n}", "[]", r#"{"hooks": []}"#, r#"{"hooks": {"PostToolUse": {}}}"#] {
        let sandbox = Sandbox::with(&[(SETTINGS, text)]);
        let run = sandbox.run(&["install"]);
        assert!(run.code == 2 && run.stderr.contains("settings.json: left untouched"), "{run:?}");
        assert_eq!(sandbox.read(SETTINGS), text);
    }
}

#[test]
fn it_refuses_when_the_hook_would_not_find_the_binary() {
    let sandbox = Sandbox::with(&[]);
    let run = Run::of(sandbox.command(&["install"]).env("PATH", sandbox.root.join("home")), b"");
    assert!(
        run.code == 2 && run.stderr.contains("PATH") && !sandbox.path(SETTINGS).exists(),
        "{run:?}"
    );
}

#[test]
#[cfg(unix)]
fn a_linked_file_stays_linked_and_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[("../dotfiles/settings.json", "{}")]);
    std::fs::set_permissions(
        sandbox.path("../dotfiles/settings.json"),
        PermissionsExt::from_mode(0o600),
    )
    .unwrap();
    sandbox.link(SETTINGS, "../../dotfiles/settings.json").run(&["install"]);
    assert!(
        sandbox.path(SETTINGS).is_symlink()
            && sandbox.read("../dotfiles/settings.json").contains("whyrule hook")
    );
    for file in [SETTINGS, ".claude/settings.json.whyrule-backup"] {
        assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
