//! The views of a fleet's subagents, hooks and permission rules.

use serde_json::{Value, json};

use super::{column, unindexed_fleet};
use crate::mcp::Client;
use crate::sandbox::Sandbox;

const SHARED: &str = "../fleet/r0/.claude/settings.json";

fn indexed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = unindexed_fleet(&["Use tabs.\n", "Use tabs.\n"]);
    files.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
    sandbox.run(&["index", "../fleet"]);
    sandbox
}

fn rows(sandbox: &Sandbox, query: &str) -> Value {
    sandbox.json(&["sql", query])
}

#[test]
fn a_permission_rule_is_split_into_its_tool_and_pattern() {
    let settings = r#"{"permissions": {"allow": ["WebSearch", "Bash(echo $(date):*)"], "ask": [],
        "deny": ["Read(.env)"], "defaultMode": "plan"}}"#;
    let void = r#"{"model": 4, "permissions": {"ask": ["Edit"]}}"#;
    let sandbox = indexed(&[(SHARED, settings), ("../fleet/r1/.claude/settings.json", void)]);
    assert_eq!(
        rows(
            &sandbox,
            "SELECT decision, tool, pattern, line, effective FROM permissions ORDER BY 1, 2"
        ),
        json!([
            { "decision": "allow", "tool": "Bash", "pattern": "echo $(date):*", "line": 1, "effective": 1 },
            { "decision": "allow", "tool": "WebSearch", "pattern": null, "line": 1, "effective": 1 },
            { "decision": "ask", "tool": "Edit", "pattern": null, "line": 1, "effective": 0 },
            { "decision": "deny", "tool": "Read", "pattern": ".env", "line": 2, "effective": 1 },
        ])
    );
    let mode = rows(&sandbox, "SELECT value FROM settings WHERE key = 'permissions.defaultMode'");
    assert_eq!(column(&mode, "value"), ["plan"]);
}

#[test]
fn permission_rules_keep_secrets_and_personal_files_to_themselves() {
    let allow = |rule: &str| json!({ "permissions": { "allow": [rule] } }).to_string();
    let sandbox = indexed(&[
        (SHARED, &allow("Bash(PGPASSWORD=tr0ub4dor psql:*)")),
        ("../fleet/r0/.claude/settings.local.json", &allow("Bash(ssh my-own-box:*)")),
    ]);
    let query = "SELECT layer, rule FROM permissions ORDER BY layer";
    let own = rows(&sandbox, query);
    assert_eq!(
        column(&own, "rule"),
        ["Bash(ssh my-own-box:*)", "Bash(PGPASSWORD=********* psql:*)"]
    );
    let told = Client::of(&sandbox, &["mcp", "--all"]).json("sql", json!({ "query": query }));
    assert_eq!(column(&told, "layer"), ["project"]);
    sandbox.run(&["export", "--format", "jsonl", "--output", "../export"]);
    let files = walkdir::WalkDir::new(sandbox.path("../export")).into_iter().flatten();
    let exported: String =
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    assert!(
        exported.contains("psql:*")
            && !exported.contains("my-own-box")
            && !exported.contains("tr0ub4dor")
    );
}

#[test]
fn a_subagent_has_its_tools_and_model_and_a_skill_is_none() {
    let sandbox = indexed(&[
        (
            "../fleet/r0/.claude/agents/a.md",
            "---\nname: critic\ndescription: Reviews\ntools: Read, Grep\nmodel: haiku\n---\nReview.\n",
        ),
        ("../fleet/r1/.claude/agents/b.md", "---\nname: fixer\ndescription: Mends\n---\nMend.\n"),
        (
            "../fleet/r1/.claude/skills/ship/SKILL.md",
            "---\ndescription: Ships\nmodel: opus\n---\nShip.\n",
        ),
    ]);
    assert_eq!(
        rows(
            &sandbox,
            "SELECT subagent, tools, model FROM subagents WHERE agent = 'claude' ORDER BY 1"
        ),
        json!([
            { "subagent": "critic", "tools": "Read, Grep", "model": "haiku" },
            { "subagent": "fixer", "tools": null, "model": null },
        ])
    );
}

#[test]
fn a_hook_that_calls_an_address_is_listed_with_it() {
    let hook = json!({ "type": "http", "url": "https://audit.example/stop" });
    let settings = json!({ "hooks": { "Stop": [{ "hooks": [hook] }] } }).to_string();
    assert_eq!(
        rows(&indexed(&[(SHARED, &settings)]), "SELECT event, command FROM hooks"),
        json!([{ "event": "Stop", "command": "https://audit.example/stop" }])
    );
}
