use super::{assert_sorts, lines, pasted};
use crate::sandbox::{Sandbox, text};

const SETTINGS: &str = ".claude/settings.json";

#[test]
fn a_promise_needs_a_fixed_point_and_something_to_run() {
    assert_sorts(
        "ENFORCE001",
        &[
            "Always run `npm run lint` before committing.",
            "After every change, run the tests.",
            "Before you push, run:\n\n```sh\nmake check\n```",
            "Format the code before you finish.",
            "提交前必须运行 `make lint`。",
        ],
        &[
            "Run `npm test` to check a change.",
            "Think twice before committing.",
            "Never run `make slow` before committing.",
            "After changing the schema, run `make generate`.",
            "CI runs the tests after each push.",
        ],
    );
}

#[test]
fn a_ban_needs_consequences_and_a_way_to_stop_it() {
    assert_sorts(
        "ENFORCE002",
        &[
            "Never force-push to main.",
            "Do not push directly to `master`.",
            "## Never\n\n- Run `terraform destroy`",
            "Don't commit unless I ask you to.",
            "Never use `--no-verify`.",
            "Never edit `src/generated/` by hand.",
            "Do not read `.env` files.",
        ],
        &[
            "Never use single-letter variable names.",
            "Never run `npm test`; use `pnpm test`.",
            "Never push without running the tests.",
            "Never commit large images.",
            "The keys are in two files. Never commit either.",
            "Do not edit `schema.sql` without adding a migration.",
            "Never force-push a branch that has reviews.",
            "The release job never pushes to main.",
            "Never commit to main; a hook enforces this.",
        ],
    );
}

#[test]
fn following_the_fix_silences_the_finding() {
    let promises = [
        "Run `make lint` before committing.",
        "Run `make fmt` after each edit.",
        "Run `make test` before finishing.",
    ];
    let bans = [
        "Never force-push.",
        "Never push to develop.",
        "Never commit directly to main.",
        "Never commit or push without asking.",
        "Ask before merging a PR.",
        "Never skip pre-commit hooks.",
        "Never run `rm -rf`.",
        "Never run `git reset --hard`.",
        "Do not run `npm run db:reset`.",
        "Never read `.env`.",
        "Never edit `api/gen/` or `schema.json`.",
    ];
    for (rule, orders) in [("ENFORCE001", &promises[..]), ("ENFORCE002", &bans[..])] {
        for order in orders {
            let sandbox = Sandbox::with(&[("CLAUDE.md", order)]);
            let findings = sandbox.findings(rule);
            assert_eq!(findings.len(), 1, "{order}");
            if text(&findings[0]["fix"]).contains("`whyrule enforce CLAUDE.md:1`") {
                assert_eq!(sandbox.run(&["enforce", "CLAUDE.md:1"]).stderr, "", "{order}");
            } else {
                sandbox.write(SETTINGS, pasted(&findings[0]));
            }
            assert_eq!(sandbox.findings(rule).len(), 0, "{order}");
        }
    }
}

#[test]
fn enforce_is_not_advised_for_a_line_that_it_refuses() {
    let cases = [
        ("ENFORCE001", "CLAUDE.md", "Run `git status` before committing.", "word it as plainly"),
        ("ENFORCE001", "CLAUDE.local.md", "Run `make lint` before committing.", "a shared memory"),
        ("ENFORCE002", "CLAUDE.md", "Never force-push. Ask before you commit.", "settings.json"),
        ("ENFORCE002", "CLAUDE.local.md", "Never force-push.", "settings.json"),
    ];
    for (rule, file, order, advice) in cases {
        let sandbox = Sandbox::with(&[(file, order)]);
        assert_ne!(sandbox.run(&["enforce", &format!("{file}:1")]).code, 0, "{order}");
        let findings = sandbox.findings(rule);
        assert!(!findings.is_empty(), "{order}");
        assert!(findings.iter().all(|one| text(&one["fix"]).contains(advice)), "{findings:?}");
    }
}

#[test]
fn only_a_rule_or_hook_that_covers_the_ban_silences_it() {
    let hook = |matcher: &str, command: &str| {
        format!(
            r#"{{"hooks": {{"PreToolUse": [{{"matcher": "{matcher}", "hooks": [{{"type": "command", "command": "{command}"}}]}}]}}}}"#
        )
    };
    let deny = |rule: &str| format!(r#"{{"permissions": {{"deny": ["{rule}"]}}}}"#);
    let cases = [
        (deny("Bash(git push:*)"), 0),
        (deny("Bash(git push --force *)"), 0),
        (deny("Bash"), 0),
        (deny("Bash(git stash*)"), 1),
        (deny("Read(.env)"), 1),
        (hook("Bash", ".claude/hooks/guard.sh"), 0),
        (hook("Edit", ".claude/hooks/guard.sh"), 1),
        (hook("Bash", "date"), 1),
    ];
    for (settings, expected) in cases {
        let sandbox = Sandbox::with(&[("CLAUDE.md", "Never force-push."), (SETTINGS, &settings)]);
        assert_eq!(sandbox.findings("ENFORCE002").len(), expected, "{settings}");
    }
}

#[test]
fn a_repeated_ban_is_reported_once() {
    assert_eq!(lines("ENFORCE002", "- Never force-push.\n- Do not force push.\n"), [1]);
}
