//! `remix --class`, which fits its rules to the project.

use serde_json::json;
use whyrule::{Picks, RuleClass};

use super::{column, fleet};
use crate::sandbox::{Sandbox, list, text};

const COMMON: [&str; 3] = ["remix", "--class", "common"];

/// A fleet of five, whose first repositories have these files.
fn among(files: &[&str]) -> Sandbox {
    let mut files = files.to_vec();
    files.resize(5, "");
    fleet(&files)
}

/// The rules of the starter file; none if there is nothing to remix.
fn starter(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.run(&COMMON);
    assert!(run.code == 0 || run.stderr.contains("nothing to remix"), "{run:?}");
    run.stdout.lines().filter_map(|line| line.strip_prefix("- ")).map(String::from).collect()
}

fn commands(files: &[(&str, &str)]) -> Vec<String> {
    let remix = Sandbox::with(files).json(&["remix", "--class", "very-specific"]);
    column(&remix["rules"], "text").into_iter().map(String::from).collect()
}

#[test]
fn the_file_has_the_projects_commands_clean_headings_and_nothing_of_the_others() {
    let sandbox = among(&[
        "# Shop\n\n## 13. Quick Start\n\n```sh\nnpm test\nnpm publish\n```\n\n- **Security**: NEVER commit secrets\n- Keep Stimulus controllers small and focused.\n",
        "# Bank\n\n## 规范\n\n```sh\nnpm test\nnpm publish\n```\n\n- Never commit secrets to `deploy/keys.yml`.\n- Keep functions small and focused\n- All functions need type hints.\n",
        "- Add type hints to all functions.\n",
    ]);
    sandbox.write("Cargo.toml", "[package]\nname = \"a\"\n").write("src/lib.rs", "");
    sandbox.write("justfile", "test:\n  cargo nextest run\n");
    let run = sandbox.run(&COMMON);
    insta::assert_snapshot!(format!("{}---\n{}", run.stdout, run.stderr));
    let remix = sandbox.json(&COMMON);
    let sources = list(&remix["rules"]).iter().map(|rule| &rule["source"]);
    let sources: Vec<_> = sources.map(|it| (text(&it["path"]), it["line"].as_u64())).collect();
    assert!(matches!(sources[1], (path, None) if path.ends_with("justfile")), "{sources:?}");
    assert!(matches!(sources[6], (path, Some(10)) if path.ends_with("CLAUDE.md")), "{sources:?}");

    sandbox.write("CLAUDE.md", &run.stdout);
    assert_eq!(sandbox.json(&["check"])["findings"], json!([]));
    assert_eq!(starter(&sandbox), [""; 0]);
}

#[test]
fn commands_come_from_the_projects_own_manifests() {
    let scripts =
        r#"{"scripts": {"test": "vitest", "test:e2e": "playwright test", "publish": "x"}}"#;
    assert_eq!(
        commands(&[("package.json", scripts), ("pnpm-lock.yaml", ""), ("a.ts", "")]),
        ["Set up: `pnpm install`", "Test: `pnpm run test`", "Test end to end: `pnpm run test:e2e`"]
    );
    let stub = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    assert_eq!(
        commands(&[("package.json", stub), ("Makefile", "install:\n")]),
        ["Set up: `npm install`"]
    );
    let python = "[dependency-groups]\ndev = [\"pytest\"]\n";
    assert_eq!(
        commands(&[("api/pyproject.toml", python), ("api/uv.lock", ""), ("api/a.py", "")])[..2],
        ["Set up: `uv sync` in `api/`", "Test: `uv run pytest` in `api/`"]
    );
    assert_eq!(
        commands(&[("package.json", scripts), ("deno.lock", "")])[1],
        "Test: `deno task test`"
    );
    let poe = "[tool.poe.tasks]\ntest = \"pytest\"\n";
    assert_eq!(commands(&[("pyproject.toml", poe), ("uv.lock", "")])[1], "Test: `uv run poe test`");
    assert_eq!(commands(&[("build.gradle.kts", ""), ("gradlew", "")])[1], "Test: `./gradlew test`");
}

#[test]
fn a_task_of_mise_counts_and_ci_settles_between_two_lockfiles() {
    let found = commands(&[
        ("package.json", r#"{"scripts": {"build": "tsc", "test": "jest", "lint": "eslint"}}"#),
        ("pnpm-lock.yaml", ""),
        ("bun.lock", ""),
        (".github/workflows/ci.yml", "steps:\n  - run: bun install --frozen-lockfile\n"),
        ("mise.toml", "[tasks.test]\nrun = \"jest\"\n"),
        ("mise-tasks/lint", ""),
    ]);
    let expected = [
        "Set up: `bun install`",
        "Build: `bun run build`",
        "Test: `mise run test`",
        "Lint: `mise run lint`",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_manifest_of_a_fixture_or_of_side_tooling_gives_no_command() {
    let found = commands(&[
        ("go.mod", ""),
        ("main.go", ""),
        ("package.json", r#"{"scripts": {"build": "docs"}}"#),
        ("testdata/Cargo.toml", ""),
        ("testdata/a.rs", ""),
    ]);
    assert!(found.len() == 5 && found.iter().all(|it| it.contains("`go ")), "{found:?}");
}

#[test]
fn what_the_project_says_in_any_words_is_left_out_unless_its_file_is_replaced() {
    let sandbox = among(&["- Never commit secrets.\n- Keep functions small and focused.\n"; 2]);
    sandbox.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    sandbox.write(
        "AGENTS.md",
        "- Passwords are not for git.\n- Try it with `npx jest --test-timeout 9`.\n",
    );
    assert_eq!(starter(&sandbox), ["Set up: `npm install`", "Keep functions small and focused."]);
    sandbox.run(&[&COMMON[..], &["--output", "AGENTS.md", "--force"]].concat());
    let written = sandbox.read("AGENTS.md");
    assert!(written.contains("secrets") && written.contains("npm run test"), "{written}");
}

#[test]
fn the_library_fits_the_file_too_however_the_projects_own_is_saved() {
    let sandbox = among(
        &["- Never commit secrets.\n- Always cache the price index.\n- Keep functions small and focused.\n";
            2],
    );
    sandbox.write("CLAUDE.md", "\u{FEFF}- Never cache the price index.\r\n- Never commit secrets.");
    let (whyrule, root, file) = (sandbox.library(), sandbox.path("."), sandbox.path("CLAUDE.md"));
    let picks = Picks { classes: vec![RuleClass::Common], ..Picks::default() };
    let added = whyrule.remix(&picks, &root).unwrap();
    assert!(matches!(&added.rules[..], [only] if only.text.contains("functions")), "{added:?}");
    assert_eq!(whyrule.remix_replacing(&picks, &root, &file).unwrap().rules.len(), 3);
    assert_eq!(whyrule.profile(&root).unwrap().lacks[0].kind, "small-units");
}

#[test]
fn a_rule_is_taken_only_where_the_project_has_what_it_is_about() {
    let rules = "- Use Conventional Commits for commit messages.\n- Never edit generated files manually.\n- Use pnpm to install packages.\n";
    let sandbox = among(&[rules; 2]);
    assert_eq!(starter(&sandbox), [""; 0]);
    sandbox.write(".commitlintrc.json", "{}").write("api/a.pb.go", "").write("pnpm-lock.yaml", "");
    assert_eq!(starter(&sandbox).len(), 3);
}

#[test]
fn a_rule_that_many_word_alike_is_taken_unless_it_rests_on_its_context() {
    let rules = "# T\n\n- Round money half to even.\n- Put handlers in `src/api/`.\n- Seed with `make seed`.\n- Use nx to run one package.\n- Keep these in alphabetical order.\n\nNever:\n- cache exchange rates overnight\n\n## Frontend\n\n- Debounce search boxes.\n";
    assert_eq!(starter(&among(&[rules; 2])), ["Round money half to even."]);
    assert_eq!(starter(&among(&[rules])), [""; 0]);
}

#[test]
fn what_check_would_report_gives_way_to_another_wording_or_is_left_out() {
    let sandbox = among(&[
        "- Run the tests before committing.\n- Never force-push.\n- Always cache the price index.\n",
        "- Run the tests before committing.\n- Never force-push.\n- Always cache the price index.\n",
        "- Tests must pass before merging.\n",
    ]);
    sandbox.write("tests/a.txt", "");
    let remix = sandbox.json(&COMMON);
    assert_eq!(
        column(&remix["rules"], "text"),
        ["Tests must pass before merging.", "Always cache the price index."]
    );
    assert_eq!(column(&remix["starter"]["left_out"], "rule"), ["ENFORCE002"]);

    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push:*)"]}}"#);
    sandbox.write("CLAUDE.md", "- Never cache the price index.\n");
    assert_eq!(starter(&sandbox), ["Tests must pass before merging.", "Never force-push."]);
}

#[test]
fn of_two_rules_that_contradict_each_other_one_stays() {
    let [yes, no] = ["- Always cache the price index.\n", "- Never cache the price index.\n"];
    assert_eq!(starter(&among(&[yes, yes, no, no])).len(), 1);
}

#[test]
fn the_file_keeps_to_the_language_of_most_rules() {
    let german = "- Verwende niemals Gleitkommazahlen für die Preise.\n- Schreibe immer eine Begründung in das Ticket.\n";
    let english = "- Round money half to even.\n- Never commit secrets.\n- Keep functions small and focused.\n";
    assert!(
        starter(&among(&[german, german, english, english]))
            .iter()
            .all(|it| it.is_ascii() && !it.contains("Preise"))
    );
    let sandbox =
        among(&[german, german, "- Never commit secrets.\n", "- Never commit secrets.\n"]);
    let file = sandbox.write("package.json", "{}").run(&COMMON).stdout;
    assert!(file.contains("Preise") && file.contains("- `npm install`"), "{file}");
    assert!(!file.contains("secrets") && !file.contains("##"), "{file}");
}

#[test]
fn rarer_rules_are_distinctive_and_a_named_rule_is_not_said_twice() {
    let mut files = vec![
        "- Never commit secrets.\n- Keep functions small and focused.\n- Always cache the price index.\n";
        2
    ];
    files.resize(11, "- Validate all external input.\n");
    let sandbox = fleet(&files);
    let picked = |more: &[&str]| {
        let remix = sandbox.json(&[&["remix", "--class", "distinctive"], more].concat());
        column(&remix["rules"], "text").join(" ")
    };
    assert_eq!(picked(&[]), "Keep functions small and focused. Never commit secrets.");
    assert_eq!(picked(&["../fleet/r0/CLAUDE.md:1"]).matches("secrets").count(), 1);
    assert_eq!(starter(&sandbox), ["Validate all external input."]);
}
