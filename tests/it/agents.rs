//! Agents other than Claude Code: when they count, what they lose, and how that is shown.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list, text};

const TABS: &str = "Indent with tabs.\n";

/// The errors and warnings, as `RULE severity path:line`.
fn faults(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    sandbox.briefly(arguments).into_iter().filter(|finding| !finding.contains(" note ")).collect()
}

#[track_caller]
fn expect(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(faults(&Sandbox::with(files), &[]), expected);
}

fn modelled(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let listing = sandbox.json(&[&["list"], arguments].concat());
    list(&listing["files"][0]["agents"]).iter().map(|one| text(&one["agent"]).to_owned()).collect()
}

fn best(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&["why"], arguments].concat())["matches"][0].clone()
}

/// Ten lines for each 1,000 bytes.
fn filler(kilobytes: usize) -> String {
    format!("{}\n", "x".repeat(99)).repeat(10 * kilobytes)
}

#[test]
fn an_agent_counts_where_the_project_has_its_own_files_or_someone_chooses_it() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", TABS), ("tests/fixtures/GEMINI.md", "@gone.md\n")]);
    assert_eq!(modelled(&sandbox, &[]), ["claude"]);
    sandbox.write("api/AGENTS.md", TABS).write(".cursorrules", TABS);
    assert_eq!(modelled(&sandbox, &[]), ["claude", "codex", "cursor"]);
    sandbox.write(".whyrule.toml", "agents = [\"pi\", \"claude\"]\n");
    assert_eq!(modelled(&sandbox, &[]), ["pi", "claude"]);
    assert_eq!(modelled(&sandbox, &["--agent", "gemini,gemini"]), ["gemini"]);
    assert_eq!(modelled(&sandbox, &["--agent", "all"]).len(), 8);
    sandbox.write(".whyrule.toml", "agents = [\"codx\"]\n");
    assert!(sandbox.run(&[]).stderr.contains("did you mean `codex`"));
}

#[test]
fn a_healthy_project_is_quiet_for_every_agent() {
    let sandbox = Sandbox::with(&[
        ("AGENTS.md", "Indent with tabs. Pin `@types/node`, and ask alice@example.com.\n"),
        ("CLAUDE.md", "@AGENTS.md\n\nPlan before a large change.\n"),
        ("GEMINI.md", "@AGENTS.md\n"),
        (".claude/rules/python.md", "---\npaths: \"*.py\"\n---\nAnnotate public functions.\n"),
        (
            ".cursor/rules/python.mdc",
            "---\ndescription:\nglobs: *.py,src/**\nalwaysApply: false\n---\nAnnotate public functions.\n",
        ),
        (".cursor/rules/README.md", "These are the rules.\n"),
        (
            ".github/instructions/python.instructions.md",
            "---\napplyTo: \"**/*.py\"\n---\nAnnotate public functions.\n",
        ),
        ("src/app.py", ""),
    ]);
    let others = "claude,codex,gemini,pi,opencode,cursor,copilot";
    assert_eq!(sandbox.briefly(&["--agent", others]), [] as [&str; 0]);
    // Copilot CLI reads both rules folders, and so gets that order twice.
    assert_eq!(
        sandbox.briefly(&["--agent", "all"]),
        ["CONFLICT003 note .claude/rules/python.md:4"]
    );
}

#[test]
fn the_budget_names_the_lines_and_the_start_folders() {
    let sandbox = Sandbox::with(&[
        ("AGENTS.md", &filler(19)),
        ("api/AGENTS.md", &filler(15)),
        ("api/v1/AGENTS.md", TABS),
    ]);
    sandbox.write(".agents/skills/big/AGENTS.md", filler(19)).write("web/AGENTS.md", filler(13));
    assert_eq!(faults(&sandbox, &[]), ["REACH005 warning api/AGENTS.md:138"]);
    let message = sandbox.findings("REACH005")[0]["message"].to_string();
    assert!(
        message.contains("from line 138 on")
            && message.contains("below api/")
            && message.contains("api/v1/AGENTS.md"),
        "{message}"
    );
    assert_eq!(faults(&sandbox, &["--project", "api"]), ["REACH005 error api/AGENTS.md:138"]);
    assert_eq!(faults(&sandbox, &["--agent", "claude"]), [] as [&str; 0]);
    sandbox.write("../home/.codex/config.toml", "project_doc_max_bytes = 65536\n");
    assert_eq!(faults(&sandbox, &[]), [] as [&str; 0]);
}

#[test]
fn a_blank_override_is_an_error_and_one_finding_for_two_agents() {
    expect(
        &[("AGENTS.md", TABS), ("AGENTS.override.md", "\n"), (".pi/settings.json", "{}")],
        &["LOAD015 error AGENTS.md:1"],
    );
}

#[test]
fn settings_without_effect_are_reported() {
    let config = "project_root_markers = []\n[tui]\nproject_doc_max_bytes = 1\n[profiles.short]\ndeveloper_instructions = \"x\"\n";
    expect(
        &[("AGENTS.md", TABS), (".codex/config.toml", config)],
        &["LOAD016 warning .codex/config.toml:1", "LOAD016 warning .codex/config.toml:3"],
    );
    expect(
        &[(".gemini/settings.json", "// fine\n{\"context\": {},\n}")],
        &["LOAD017 error .gemini/settings.json:2"],
    );
    expect(&[("AGENTS.md", TABS), (".codex/config.toml", "project_doc_max_bytes = 65536\n")], &[]);
}

#[test]
fn each_failed_import_of_gemini_has_its_reason() {
    let sandbox = Sandbox::with(&[
        (
            "GEMINI.md",
            "Ask @alice.\n@gone.md\n@_a.md\n(@b.md)\n@../c.md\nDon`t.\n\n@d.md\n\nRun `make`.\n",
        ),
        ("_a.md", TABS),
        ("b.md", TABS),
        ("../c.md", TABS),
        ("d.md", TABS),
    ]);
    let lines = [(1, 2), (10, 3), (10, 4), (10, 5), (10, 8)]
        .map(|(rule, line)| format!("IMPORT{rule:03} error GEMINI.md:{line}"));
    assert_eq!(
        faults(&sandbox, &[]),
        [&lines[..], &["IMPORT004 warning GEMINI.md:1".into()]].concat()
    );
}

#[test]
fn a_fault_that_agents_share_is_one_finding() {
    let sandbox = Sandbox::with(&[
        ("AGENTS.md", "See @gone.md. Ask @alice (@b.md).\n\nMail is in `src/mail.ts`.\n"),
        ("b.md", TABS),
        ("src/a.ts", ""),
    ]);
    sandbox
        .link("CLAUDE.md", "AGENTS.md")
        .link("GEMINI.md", "AGENTS.md")
        .write("agents.md", "Keep lines short.\n");
    let mut rules: Vec<_> = sandbox
        .briefly(&["--agent", "all"])
        .iter()
        .map(|one| one[..one.find(' ').unwrap()].to_owned())
        .collect();
    rules.sort();
    assert_eq!(rules, ["ENFORCE004", "IMPORT001", "IMPORT004", "IMPORT006", "LOAD009"]);
}

#[test]
fn text_that_one_agent_loads_is_checked_for_stale_paths_and_contradictions() {
    let text = "- Always use pnpm.\n- Never use pnpm.\n- Mail is in `src/mail.ts`.\n";
    for file in ["GEMINI.md", "api/AGENTS.override.md", ".github/copilot-instructions.md"] {
        let expected =
            [format!("CONFLICT001 warning {file}:2"), format!("ENFORCE004 warning {file}:3")];
        let lead: &[&str] = if file.contains("copilot") { &["--agent", "copilot"] } else { &[] };
        assert_eq!(faults(&Sandbox::with(&[(file, text), ("src/a.ts", "")]), lead), expected);
    }
}

#[test]
fn documented_agents_are_silent_where_sources_disagree() {
    expect(
        &[
            (".cursor/rules/list.mdc", "---\nglobs:\n  - \"*.py\"\n---\nAnnotate.\n"),
            (".cursor/rules/open.mdc", "---\nglobs: ./src/*.py\n\nAnnotate more.\n"),
            (".cursor/rules/folder/RULE.md", "---\nalwaysApply: true\n---\nBe brief.\n"),
            (".github/copilot-instructions.md", &filler(6)),
            ("src/app.py", ""),
        ],
        &[],
    );
}

#[test]
fn copies_may_differ_in_what_names_an_agent() {
    let shared = "- Indent with tabs.\n- Keep lines short.\n- Sort the imports.\n";
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", &format!("For Claude.\n{shared}")),
        ("GEMINI.md", &format!("For Gemini.\n{shared}")),
    ]);
    assert_eq!(sandbox.briefly(&[]), [] as [&str; 0]);
    sandbox.write("GEMINI.md", format!("{shared}- Name each test after its claim.\n"));
    assert_eq!(sandbox.briefly(&[]), ["CONFLICT005 note GEMINI.md:4"]);
    sandbox
        .remove("GEMINI.md")
        .write(".claude/rules/style.md", format!("{shared}- Wrap comments at 80.\n"));
    sandbox.remove("CLAUDE.md").write(
        ".cursor/rules/style.mdc",
        format!("---\nalwaysApply: true\n---\n{shared}- Wrap comments at 100.\n"),
    );
    assert_eq!(sandbox.briefly(&[]), ["CONFLICT002 warning .cursor/rules/style.mdc:7"]);
    let reworded = format!("---\nalwaysApply: true\n---\n{shared}- Wrap long comments at 80.\n");
    sandbox.write(".cursor/rules/style.mdc", reworded);
    assert!(matches!(&sandbox.briefly(&[])[..], [only] if only.starts_with("CONFLICT005")));
}

#[test]
fn why_answers_for_the_first_agent_that_has_a_use_for_the_file() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", TABS),
        ("AGENTS.md", "Sort the imports.\n"),
        ("GEMINI.md", "Write short commits.\n"),
    ]);
    let brief =
        |found: Value| json!([found["agent"], found["arrival"], found["agents"][1]["arrival"]]);
    assert_eq!(brief(best(&sandbox, &["sort imports"])), json!(["claude", "never", "launch"]));
    assert_eq!(brief(best(&sandbox, &["short commits"])), json!(["gemini", "launch", "never"]));
    assert_eq!(
        brief(best(&sandbox, &["short commits", "--agent", "claude"])),
        json!(["claude", "never", null])
    );
    assert_eq!(
        best(&sandbox, &["indent tabs", "--agent", "codex"])["reason"],
        "Codex does not read this file"
    );
    let shown = sandbox.run(&["why", "sort imports"]).stdout;
    assert!(
        shown.starts_with("Never arrives in Claude Code") && shown.contains("Codex: at launch"),
        "{shown}"
    );
}

#[test]
fn list_has_each_file_once_unless_agents_are_named() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", TABS),
        ("GEMINI.md", "@notes.md\n"),
        ("notes.md", "Write short commits.\n"),
        (".claude/rules/plain.md", "Be brief.\n"),
        (".cursor/rules/all.mdc", "---\nalwaysApply: true\n---\nBe kind.\n"),
        (
            ".cursor/rules/python.mdc",
            "---\ndescription: Python style\nglobs: *.py\n---\nAnnotate.\n",
        ),
        ("app.py", ""),
    ]);
    let report = sandbox.json(&["check"]);
    let files = list(&report["files"]);
    assert_eq!((files.len(), &report["summary"]["loaded_at_launch"]), (6, &json!(2)));
    assert_eq!(
        Vec::from_iter(files.iter().filter_map(|file| file["mode"].as_str())),
        ["unscoped", "always", "path-scoped"]
    );
    assert!(sandbox.run(&["list"]).stdout.contains("path-scoped rule (*.py): Python style"));
    assert_eq!(list(&sandbox.json(&["list", "--agent", "all"])["files"]).len(), 48);
    let table = sandbox.run(&["list", "--agent", "all"]).stdout;
    let row = table.lines().find(|line| line.contains("CLAUDE.md")).unwrap();
    assert_eq!(row.matches("at launch").count(), 6, "{table}");
    assert!(table.contains("Modelled on documentation only: Cursor, Copilot."), "{table}");
    sandbox.run(&["index"]);
    assert_eq!(
        sandbox.json(&["sql", "SELECT agent, arrival FROM instructions WHERE name = 'notes.md'"]),
        json!([{ "agent": "claude", "arrival": "never" }])
    );
    let context = sandbox.json(&["context", "--agent", "cursor", "--for", "app.py"]);
    assert_eq!(sandbox.relative(&context["on_demand"][0]["path"]), ".cursor/rules/python.mdc");
}

#[test]
fn another_agents_file_is_no_way_to_index_private_text() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", TABS),
        ("GEMINI.md", "@.env\n@denied.md\n"),
        (".gemini/settings.json", r#"{"context": {"fileName": "../out.md"}}"#),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(denied.md)"]}}"#),
    ]);
    for private in ["../out.md", "../far.md", ".env", "denied.md"] {
        sandbox.write(private, "zebrafish\n");
    }
    sandbox.link("AGENTS.override.md", "../far.md").run(&["index"]);
    assert!(!sandbox.stored_anywhere("zebrafish"));
}

#[test]
fn imports_that_multiply_are_stopped() {
    let sandbox = Sandbox::with(&[("GEMINI.md", &"@n1.md ".repeat(100))]);
    for level in 1..6 {
        sandbox.write(&format!("n{level}.md"), format!("@n{}.md ", level + 1).repeat(100));
    }
    assert!(
        sandbox.run(&["context", "--agent", "gemini"]).stderr.contains("imports were followed")
    );
}

#[test]
fn a_setting_is_found_on_its_own_line_whatever_mentions_its_name_above() {
    let sandbox = Sandbox::with(&[
        ("AGENTS.md", "Indent with tabs."),
        (".claude/settings.json", "{\"env\": {\"X\": \"claudeMd\"},\n\"claudeMd\": \"Be brief.\"}"),
        (".codex/config.toml", "model = 'project_doc_max_bytes'\n[tui]\nproject_doc_max_bytes = 9"),
        (".gemini/settings.json", "/*\ncontextFileName\n*/ {\n\"contextFileName\": \"AGENTS.md\"}"),
    ]);
    let found = sandbox.briefly(&[]);
    for expected in [
        "LOAD004 error .claude/settings.json:2",
        "LOAD016 warning .codex/config.toml:3",
        "LOAD016 warning .gemini/settings.json:4",
    ] {
        assert!(found.iter().any(|one| one == expected), "{expected} is not in {found:?}");
    }
}
