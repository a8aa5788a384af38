//! What `why` makes of an instruction that it has found, and the command that it ends in.

use crate::sandbox::{Run, Sandbox};

const SCOPED: &str = "---\npaths: ['jobs/**']\n---\n- Start each job with the retry header.\n";

fn project() -> Sandbox {
    Sandbox::with(&[
        (
            "CLAUDE.md",
            "- Keep migrations reversible.\n- Handlers live in `src/gone/`.\n@style.md\n",
        ),
        ("style.md", "- Name branches after tickets.\n"),
        (".claude/rules/jobs.md", SCOPED),
        ("web/CLAUDE.md", "- Paginate long lists.\n"),
        ("api/CLAUDE.md", "- Paginate long lists.\n- Version each route.\n"),
        ("jobs/old.py", ""),
        ("web/page.ts", ""),
        ("src/main.py", ""),
        ("README.md", "Hello.\n"),
    ])
}

/// The first line and the last.
fn ends(sandbox: &Sandbox, arguments: &[&str]) -> (String, String) {
    let printed = sandbox.run(&[&["why"], arguments].concat()).stdout;
    let mut lines = printed.lines().map(|line| line.trim().to_owned());
    (lines.next().unwrap(), lines.next_back().unwrap_or_default())
}

#[test]
fn it_says_whether_the_rule_came_with_a_file() {
    let sandbox = project();
    for (arguments, first) in [
        (&["retry header", "--for", "jobs/old.py"][..], "Arrives with jobs/old.py:"),
        (&["retry header", "--for", "jobs/new.py"], "Arrives with jobs/new.py:"),
        (&["retry header", "jobs/old.py"], "Arrives with jobs/old.py:"),
        (&["retry header", "src/main.py"], "Does not arrive with src/main.py: it loads only"),
        (&["version route", "README.md"], "Does not arrive with README.md:"),
        (&["migrations", "src/main.py"], "Arrives at launch (before any work on src/main.py)"),
        (&["migrations", "style.md"], "No instruction matches"),
    ] {
        let (said, _) = ends(&sandbox, arguments);
        assert!(said.starts_with(first), "{arguments:?}: {said}");
    }
    let answer = sandbox.json(&["why", "paginate", "--for", "web/page.ts"]);
    let [near, far] = [0, 1].map(|at| &answer["matches"][at]);
    assert_eq!(sandbox.relative(&near["path"]), "web/CLAUDE.md");
    assert!(near["arrives_for"] == true && far["verdict"] == "not_for_file", "{answer}");
    for misuse in [["--for", "web"], ["--for=a.py", "--all"]] {
        let run = sandbox.run(&[&["why", "paginate"], &misuse[..]].concat());
        assert!(run.code == 2 && run.stderr.contains("--for"), "{run:?}");
    }
}

#[test]
fn a_new_file_can_be_the_first_that_a_pattern_matches() {
    let sandbox =
        Sandbox::with(&[(".claude/rules/jobs.md", &format!("{SCOPED}\n<!-- Sort imports. -->\n"))]);
    let arrives = |text, file| {
        sandbox.json(&["why", text, "--for", file])["matches"][0]["arrives_for"].clone()
    };
    assert_eq!(arrives("retry header", "jobs/new.py"), true);
    assert_eq!(arrives("retry header", "new.py"), false);
    assert_eq!(arrives("sort imports", "jobs/new.py"), false);
}

#[test]
fn it_ends_in_a_command_that_runs() {
    let sandbox = project();
    for (arguments, last) in [
        (&["handlers live"][..], "whyrule check CLAUDE.md"),
        (&["version route", "web/page.ts"], "whyrule context --for web/page.ts"),
        (&["retry header", "--agent", "codex"], "whyrule install --deliver --agent codex"),
        (&["retry header", "--agent", "codex"], "whyrule list --delivered"),
        (&["retry header"], "whyrule install --deliver"),
    ] {
        assert_eq!(ends(&sandbox, arguments).1, last);
        let run = sandbox.run(&last.split(' ').skip(1).collect::<Vec<_>>());
        assert_eq!(run.code, 0, "{run:?}");
    }
    for text in ["retry header", "paginate"] {
        assert!(!ends(&sandbox, &[text]).1.contains("--deliver"), "{text}");
    }
}

#[test]
fn it_offers_a_fix_only_for_what_the_verdict_names() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "- Indent with 2 spaces.\n"),
        (".claude/rules/ts.md", "---\npaths:\n  - **/*.ts\n---\n- Indent with 4 spaces.\n"),
        (".claude/rules/api.md", "---\npaths: ['./api/**']\n---\n- Version each route.\n"),
        ("api/main.ts", ""),
    ]);
    assert_eq!(ends(&sandbox, &["indent with 4 spaces"]).1, "whyrule check .claude/rules/ts.md");
    assert_eq!(ends(&sandbox, &["version route"]).1, "whyrule check --fix .claude/rules/api.md");
    sandbox.run(&["check", "--fix", ".claude/rules/api.md"]);
    assert!(ends(&sandbox, &["version route"]).0.starts_with("Arrives on demand"));
}

#[test]
fn it_says_which_calls_bring_a_rule() {
    let said = project().run(&["why", "retry header"]).stdout;
    assert!(said.contains("not a pipe") && said.contains("a new file is written without it"));
    let nested = Sandbox::with(&[("web/AGENTS.md", "- Paginate long lists.\n")]);
    assert!(nested.run(&["why", "paginate"]).stdout.contains("Only the Read tool"));
    assert!(!project().run(&["why", "migrations"]).stdout.contains("Read tool"));
}

#[test]
fn the_first_line_names_an_error_below_it() {
    let sandbox =
        Sandbox::with(&[("GEMINI.md", "Follow @style.md.\n"), ("style.md", "Use tabs.\n")]);
    let (first, _) = ends(&sandbox, &["follow style", "--agent", "gemini"]);
    assert!(first.contains("but `@style.md` imports nothing"), "{first}");
}

#[test]
fn an_installed_agent_that_stops_at_a_submodule_is_named() {
    let sandbox = Sandbox::with(&[
        ("AGENTS.md", "- Keep migrations reversible.\n"),
        ("engine/.git", "gitdir: ../.git/modules/engine\n"),
    ]);
    let ask = || {
        Run::of(sandbox.command(&["why", "migrations"]).current_dir(sandbox.path("engine")), b"")
            .stdout
    };
    assert!(!ask().contains("Codex"));
    sandbox.write("../home/.codex/config.toml", "");
    let said = ask();
    assert!(said.starts_with("Arrives at launch in Claude Code, but not in Codex."), "{said}");
    assert!(said.contains("the folder of `.git`"), "{said}");
}

#[test]
fn a_line_that_is_merely_near_gets_no_verdict() {
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", "- Always write comments in English.\n- Use pnpm.\n")]);
    let run = sandbox.run(&["why", "always write haiku in comments"]);
    assert!(run.code == 2 && run.stdout.starts_with("No instruction surely matches"), "{run:?}");
    assert!(run.stdout.contains("comments in English") && !run.stdout.contains("rrives"));
    let run = sandbox.run(&["why", "always write haiku in comments", "--json"]);
    assert!(run.code == 2 && run.json()["matches"][0]["sure"] == false);
}

#[test]
fn a_finding_on_why_another_agent_lacks_it_is_not_the_verdict() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("AGENTS.md", "@style.md\n@git.md\n"),
        (".codex/config.toml", ""),
        ("style.md", "- Keep migrations reversible.\n"),
        ("git.md", "- Never force-push.\n"),
    ]);
    let first = |words| ends(&sandbox, &[words, "--agent", "claude,codex"]).0;
    assert_eq!(first("migrations"), "Arrives at launch in Claude Code, but not in Codex.");
    assert_eq!(
        first("never force-push"),
        "Arrives at launch in Claude Code, but not in Codex, and is not guaranteed."
    );
}

#[test]
fn a_name_from_the_code_leads_to_ingest_until_that_has_run() {
    let sandbox = Sandbox::committed(&[("CLAUDE.md", "- Keep migrations reversible.\n")]);
    let run = sandbox.run(&["why", "cartTotal"]);
    assert!(run.stdout.ends_with("  whyrule ingest\n"), "{}", run.stdout);
    assert_eq!(run.stderr, "");
    sandbox.ingest();
    assert!(!sandbox.run(&["why", "cartTotal"]).stdout.contains("whyrule ingest"));
}
