//! What a newcomer meets: no false alarms, no harmful fixes, and messages that say what is true.

use crate::sandbox::{Run, Sandbox, text};

const RULE: &str = ".claude/rules/r.md";
const SCRIPTS: (&str, &str) = ("package.json", r#"{"scripts": {"test": "x"}}"#);

/// Each finding's rule and severity, in a project with this CLAUDE.md and these other files.
fn found(memory: &str, others: &[(&str, &str)]) -> Vec<String> {
    let findings = Sandbox::with(others).write("CLAUDE.md", memory).briefly(&[]);
    findings.iter().map(|finding| finding.rsplit_once(' ').unwrap().0.to_owned()).collect()
}

#[test]
fn a_scoped_package_is_no_missing_import() {
    for name in ["@solana/web3.js", "@fontsource/inter.css"] {
        assert_eq!(found(&format!("We use {name} here.\n"), &[]), ["IMPORT004 note"]);
    }
    assert_eq!(found("See @src/gone.js here.\n", &[("src/a.js", "")]), ["IMPORT001 error"]);
}

#[test]
fn no_fix_keeps_a_rule_from_loading() {
    let rule = "---\nglobs: lib/**\n---\nOne.\n";
    let sandbox = Sandbox::with(&[(RULE, rule)]);
    assert!(!sandbox.run(&["--fix"]).stdout.contains("mends"));
    assert_eq!(sandbox.read(RULE), rule);
    sandbox.write("lib/a.ts", "").run(&["--fix"]);
    assert_eq!(sandbox.read(RULE), rule.replace("globs", "paths"));
}

#[test]
fn a_generic_name_is_repointed_only_into_a_folder_of_the_same_name() {
    for (readme, after) in [
        ("other/lib/README.md", "@docs/README.md\n"),
        ("web/docs/README.md", "@web/docs/README.md\n"),
    ] {
        let sandbox = Sandbox::with(&[("CLAUDE.md", "@docs/README.md\n"), (readme, "One.\n")]);
        sandbox.run(&["--fix"]);
        assert_eq!(sandbox.read("CLAUDE.md"), after);
    }
}

fn conflicts(one: &str, other: &str) -> Vec<String> {
    let mut findings = found(one, &[(RULE, other)]);
    findings.retain(|finding| finding.starts_with("CONFLICT"));
    findings
}

#[test]
fn a_call_is_not_the_word_that_it_is_named_after() {
    for (ban, order) in [
        ("Never use `parseFloat` or `Number()`.", "Section numbering must be sequential."),
        ("Never use `Date()`.", "Dates must be in ISO format."),
        ("No `print()`.", "Print the summary at the end."),
    ] {
        assert_eq!(conflicts(ban, order), [""; 0], "{ban}");
    }
    assert_eq!(conflicts("Never use `print()`.", "Always use `print()`."), ["CONFLICT001 warning"]);
}

#[test]
fn opposite_preferences_are_one_finding() {
    let (one, other) = (
        "Prefer named exports over default exports.",
        "Prefer default exports over named exports.",
    );
    assert_eq!(conflicts(one, other), ["CONFLICT001 warning"]);
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", "Use single quotes."), (RULE, "Use double quotes.")]);
    let message = &sandbox.findings("CONFLICT002")[0]["message"];
    assert!(text(message).starts_with("this disagrees on the quotes with"), "{message}");
}

#[test]
fn nobody_is_told_to_import_a_private_file() {
    for ignored in ["", ".env\n"] {
        let files =
            [("CLAUDE.md", "See @.env, too.\n"), (".env", "A=1\n"), (".gitignore", ignored)];
        let finding = &Sandbox::with(&files).findings("IMPORT006")[0];
        assert!(
            finding["severity"] == "note" && text(&finding["fix"]).contains("backticks"),
            "{finding}"
        );
    }
}

#[test]
fn an_empty_report_says_what_is_empty() {
    let sandbox = Sandbox::with(&[SCRIPTS]);
    for command in ["check", "list"] {
        assert_eq!(sandbox.run(&[command]).stdout, "No instruction files found here.\n");
    }
    let run = sandbox.write("CLAUDE.md", "Run `npm run gone`.\n").run(&["package.json"]);
    assert!(run.stdout.ends_with(". No agent takes instructions from package.json.\n"), "{run:?}");
    let run = Sandbox::empty().write("a/.git/HEAD", "").run(&[]);
    assert!(run.stdout.contains("`whyrule index .`"), "{run:?}");
}

#[test]
fn a_folder_that_exists_is_no_placeholder() {
    let files = [("script/setup.sh", "")];
    assert_eq!(found("Run `./script/deploy.sh`.\n", &files), ["ENFORCE005 warning"]);
    assert_eq!(found("It is defined in `script/ci/deploy.sh`.\n", &files), ["ENFORCE004 warning"]);
    assert_eq!(found("Run `./script/my-job.sh`.\n", &files), [""; 0]);
}

#[test]
fn one_prompt_hides_no_other_command() {
    for (fence, count) in [
        ("bash\n$ npm test\nnpm run gone", 1),
        ("bash\nnpm run gone\n$ npm test", 1),
        ("bash\n$ yarn test\nyarn run v1.22.0\n./gone.sh passed", 0),
        ("console\n$ npm test\nnpm run gone", 0),
    ] {
        assert_eq!(found(&format!("```{fence}\n```\n"), &[SCRIPTS]).len(), count, "{fence}");
    }
}

#[test]
fn without_git_why_answers_from_the_folder_above() {
    let sandbox = Sandbox::empty();
    sandbox.write("CLAUDE.md", "Feed the walrus.\n").write("sub/a.ts", "");
    sandbox.write("../other/CLAUDE.md", "Wash the walrus.\n").run(&["index", "../other"]);
    let best =
        || sandbox.json(&["why", "walrus", "--project", "sub"])["matches"][0]["text"].clone();
    assert_eq!(best(), "Feed the walrus.");
    sandbox
        .write("sub/a/.git/HEAD", "")
        .write("sub/a/CLAUDE.md", "Walrus.\n")
        .run(&["index", "sub/a"]);
    assert!(sandbox.run(&["why", "wash", "--project", "sub"]).stdout.contains("Wash the walrus."));
}

#[test]
fn lone_carriage_returns_lose_the_paths() {
    let sandbox =
        Sandbox::with(&[(RULE, "---\rpaths:\r  - src/**\r---\rOne.\r"), ("src/a.ts", "")]);
    assert!(text(&sandbox.findings("SCOPE004")[0]["message"]).contains("lone CR"));
}

#[test]
fn a_broken_manifest_is_named_once_if_a_command_needs_it() {
    let sandbox = Sandbox::with(&[("package.json", "{,}"), ("CLAUDE.md", "Run `git status`.\n")]);
    assert_eq!(sandbox.run(&[]).stderr, "");
    let run = sandbox.write("CLAUDE.md", "Run `npm run lint` and `npm run build`.\n").run(&[]);
    assert!(
        run.stderr.starts_with("whyrule: package.json: ") && run.stderr.contains("line 1"),
        "{run:?}"
    );
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn a_short_password_is_reported_only_if_it_looks_generated() {
    assert_eq!(found("DB_PASSWORD=Xk29fjQp81zzRt\n", &[]), ["SAFE001 error"]);
    assert_eq!(found("DB_PASSWORD=TestPass123!\n", &[]), [""; 0]);
}

#[test]
fn a_slip_on_the_command_line_gets_the_right_form() {
    for (words, advice) in [
        ("why use bun", "whyrule why \"use bun\""),
        ("--no-user list", "flags go after the command"),
        ("version", "`whyrule --version`"),
    ] {
        let run = Sandbox::with(&[]).run(&Vec::from_iter(words.split(' ')));
        assert!(run.code == 2 && run.stderr.contains(advice), "{run:?}");
    }
    for command in ["mcp", "hook", "completions", "man"] {
        assert!(Sandbox::empty().run(&[command, "--help"]).stdout.contains("Examples:"));
    }
}

#[test]
fn only_the_settings_that_are_there_are_said_to_be_lost() {
    let finding = &Sandbox::with(&[
        ("CLAUDE.md", "One.\n"),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Bash(rm:*)"]}}"#),
        ("packages/api/package.json", "{}"),
    ])
    .findings("LOAD013")[0];
    assert!(text(&finding["message"]).ends_with("loses the deny rules of .claude/settings.json"));
    assert!(text(&finding["fix"]).contains("packages/api/.claude/settings.json"));
}

#[test]
fn the_hook_puts_no_stop_after_a_question() {
    let run = Sandbox::with(&[SCRIPTS, ("CLAUDE.md", "Run `npm run tests`.\n")])
        .hook("PostToolUse", "CLAUDE.md");
    assert!(run.stdout.contains('?') && !run.stdout.contains("?."), "{run:?}");
}

#[test]
fn a_dead_pattern_is_not_widened_to_the_whole_project() {
    let rule = (RULE, "---\npaths: workers/**/*.ts\n---\nOne.\n");
    let sandbox = Sandbox::with(&[rule, ("app/a.ts", ""), ("src/a.ts", ""), ("src/b/b.ts", "")]);
    let fix = &sandbox.findings("SCOPE001")[0]["fix"];
    assert!(text(fix).starts_with("Files of this kind are under src/."), "{fix}");
}

#[test]
fn a_narrow_table_breaks_no_name() {
    let name = ".claude/rules/a-rule-with-a-long-name.md";
    let sandbox = Sandbox::with(&[(name, "One.\n"), ("CLAUDE.md", "@gone.md\n")]);
    let at =
        |width, words: &[&str]| Run::of(sandbox.command(words).env("COLUMNS", width), b"").stdout;
    for width in ["60", "80", "110"] {
        let table = at(width, &["list", "--agent", "all"]);
        assert!(table.contains(name), "{table}");
        assert!(
            table.lines().all(|line| line.chars().count() <= width.parse().unwrap()),
            "{table}"
        );
    }
    sandbox.run(&["index"]);
    let blocks = at("80", &["sql", "SELECT * FROM findings"]);
    assert!(
        blocks.lines().any(|line| line.split_whitespace().eq(["rule", "IMPORT001"])),
        "{blocks}"
    );
}

#[test]
fn list_says_each_thing_once() {
    let listed = Sandbox::with(&[
        ("CLAUDE.md", "One.\n"),
        ("AGENTS.md", "Two.\n"),
        (RULE, "---\npaths: src/**\n---\nThree.\n"),
        ("src/a.ts", ""),
    ])
    .run(&["list"])
    .stdout;
    assert!(listed.matches("src/**").count() == 1 && !listed.contains("foreign"), "{listed}");
}
