//! `whyrule commands`.

use crate::sandbox::{Sandbox, list, text};

fn project() -> Sandbox {
    Sandbox::with(&[
        (
            "CLAUDE.md",
            "- Run `make test`.\n- Run `make lints`.\n- Run `git status`.\n\n<!-- `make old` -->\n",
        ),
        ("docs/CLAUDE.md", "Run `make html`.\n"),
        ("tests/fixtures/CLAUDE.md", "Run `make fixture`.\n"),
        ("Makefile", "test:\nlint:\n"),
    ])
}

#[test]
fn each_command_is_listed_with_its_status() {
    let run = project().run(&["commands"]);
    let expected = "\
CLAUDE.md
    1  verified      make test
    2  stale         make lints
                       Makefile has no target `lints`; did you mean `lint`?
    3  unverifiable  git status

docs/CLAUDE.md
    1  stale         make html
                       Makefile has no target `html`

4 commands: 1 verified, 2 stale, 1 unverifiable.
";
    assert_eq!((run.code, run.stdout.as_str()), (1, expected));
}

#[test]
fn json_has_the_place_and_the_manifest() {
    let sandbox = project();
    let answer = sandbox.json(&["commands", "CLAUDE.md"]);
    let stale = &list(&answer["commands"])[1];
    assert_eq!(answer["summary"]["commands"], 3);
    assert_eq!(
        [&stale["command"], &stale["status"], &stale["suggestion"]].map(text),
        ["make lints", "stale", "lint"]
    );
    assert_eq!(
        [&stale["path"], &stale["manifest"]].map(|path| sandbox.relative(path)),
        ["CLAUDE.md", "Makefile"]
    );
}

#[test]
fn excludes_and_strictness_decide_the_exit_code() {
    let sandbox = project();
    let code =
        |flags: &[&str]| sandbox.run(&[&["commands", "--exclude", "docs/"], flags].concat()).code;
    assert_eq!(code(&["--exclude", "make lint"]), 1);
    assert_eq!(code(&["--exclude", "make lint*"]), 0);
    assert_eq!(code(&["--exclude", "make", "--strict"]), 1);
    assert_eq!(code(&["--exclude", "make", "--exclude", "git", "--strict"]), 0);
    assert_eq!(code(&["absent.md"]), 2);
}

#[test]
fn turning_the_rule_off_does_not_blind_the_listing() {
    let sandbox = project();
    sandbox.write(".whyrule.toml", "exclude = ['docs/']\n[rules]\nENFORCE005 = 'off'\n");
    assert_eq!(sandbox.json(&["commands"])["summary"]["stale"], 1);
}
