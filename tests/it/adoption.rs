//! The configuration, suppressions, the baseline and file arguments.

use crate::sandbox::Sandbox;

const GONE: &str = "@gone.md\n";
const NOTHING: [&str; 0] = [];

#[test]
fn the_configuration_sets_severities_and_excludes() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "@gone.md @alice\n"), ("old/a/CLAUDE.md", GONE)]);
    sandbox.write(
        ".whyrule.toml",
        "exclude = [\"old/\"]\n[rules]\nimport001 = \"warning\"\nIMPORT004 = \"off\"\n",
    );
    assert_eq!(sandbox.briefly(&[]), ["IMPORT001 warning CLAUDE.md:1"]);
    assert_eq!(sandbox.run(&[]).code, 0);
    assert!(sandbox.briefly(&["old/a"]).contains(&"IMPORT001 warning old/a/CLAUDE.md:1".into()));
    sandbox.write(".whyrule.toml", "fail-on = \"never\"\n");
    assert_eq!((sandbox.run(&[]).code, sandbox.run(&["--fail-on", "error"]).code), (0, 1));
}

#[test]
fn a_slip_in_the_configuration_suggests_the_right_name() {
    for (config, advice) in [
        ("\nexlude = []", "line 2: unknown field `exlude`"),
        ("exlude = []", "did you mean `exclude`"),
        (
            "[rules]\nIMPROT001 = \"off\"",
            "line 2: there is no rule `IMPROT001`; did you mean IMPORT001",
        ),
        ("[rules]\nIMPORT001 = \"warnig\"", "did you mean `warning`"),
        ("overlap = 3.0", "between 0 and 1"),
    ] {
        let sandbox = Sandbox::with(&[("CLAUDE.md", GONE), (".whyrule.toml", config)]);
        let (check, index) = (sandbox.run(&[]), sandbox.run(&["index"]));
        assert!(
            check.code == 2
                && check.stderr.contains(advice)
                && check.stderr.contains(".whyrule.toml"),
            "{check:?}"
        );
        assert!(
            index.code == 0 && index.stderr.contains(advice) && index.stdout.contains("1 error"),
            "{index:?}"
        );
    }
}

#[test]
fn comments_suppress_what_they_name_and_no_more() {
    let text = "<!-- whyrule-disable-next-line IMPORT001 -- always add it by hand -->\n\n@a.md\n\n@b.md\n\n\
        @c.md <!-- whyrule-disable-line -->\n\n<!-- whyrule-disable IMPORT001 -->\n@d.md\n<!-- whyrule-enable -->\n\
        <!-- whyrule-disable-next-line SCOPE001 -->\n@e.md\n\n`<!-- whyrule-disable-file -->`\n";
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("api/CLAUDE.md", "@a.md\n\n<!-- whyrule-disable-file IMPORT001 -->\n"),
    ]);
    sandbox.write(
        ".claude/rules/r.md",
        "---\n# whyrule-disable-next-line SCOPE001\npaths: '*.go'\n---\nOne.\n",
    );
    assert_eq!(
        sandbox.briefly(&[]),
        ["IMPORT001 error CLAUDE.md:5", "IMPORT001 error CLAUDE.md:13"]
    );
    sandbox.write("CLAUDE.md", "<!-- whyrule-disable-file IMPORT01 -->\n");
    assert!(
        sandbox
            .run(&[])
            .stderr
            .contains("CLAUDE.md: line 1: there is no rule `IMPORT01`; did you mean IMPORT001?")
    );
}

#[test]
fn the_baseline_survives_moved_lines_and_lets_new_findings_fail() {
    let long = "A line.\n".repeat(201);
    let sandbox = Sandbox::with(&[("CLAUDE.md", &format!("See @gone.md\n{long}"))]);
    assert_eq!(
        sandbox.run(&["--write-baseline"]).stdout,
        "Recorded 2 findings in .whyrule-baseline.json.\n"
    );
    sandbox.write("CLAUDE.md", format!("# Title\n\n{long}Now see @gone.md\n"));
    assert_eq!((sandbox.briefly(&[]), sandbox.run(&[]).code), (vec![], 0));
    assert_eq!(sandbox.json(&["check"])["summary"]["baselined"], 2);
    assert_eq!(sandbox.briefly(&["--no-baseline"]).len(), 2);

    sandbox.write("CLAUDE.md", "@gone.md\n@new.md\n@gone.md\n");
    assert_eq!(
        sandbox.briefly(&[]),
        ["IMPORT001 error CLAUDE.md:2", "IMPORT001 error CLAUDE.md:3"]
    );
    assert_eq!(sandbox.run(&["--baseline", "nowhere.json"]).code, 2);
    assert!(
        sandbox.write(".whyrule-baseline.json", "{").run(&[]).stderr.contains("not a baseline")
    );
}

#[test]
fn a_narrower_run_keeps_the_rest_of_the_baseline_and_drops_what_is_mended() {
    for flags in
        [&["a"][..], &["--no-subdirs"], &["--disable", "IMPORT001"], &["--agent", "codex"], &[]]
    {
        let sandbox =
            Sandbox::with(&["CLAUDE.md", "a/CLAUDE.md", "b/CLAUDE.md"].map(|path| (path, GONE)));
        sandbox.run(&["--write-baseline"]);
        sandbox.write("a/CLAUDE.md", "One.\n").run(&[&["--write-baseline"], flags].concat());
        assert_eq!(sandbox.read(".whyrule-baseline.json").matches("IMPORT001").count(), 2);
        assert_eq!(sandbox.briefly(&[]), NOTHING, "{flags:?}");
    }
}

#[test]
fn projects_can_share_a_baseline_and_a_merge_conflict_in_one_is_written_over() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", GONE), ("../q/CLAUDE.md", "@lost.md\n")]);
    let both = [".", "../q", "--baseline", "../known.json"];
    sandbox.run(&[&both[..], &["--write-baseline"]].concat());
    sandbox.run(&[&both[1..], &["--write-baseline"]].concat());
    assert_eq!(sandbox.briefly(&both), NOTHING);

    let conflict = format!("<<<<<<< HEAD\n{}", sandbox.read("../known.json"));
    assert_eq!(
        sandbox.write(".whyrule-baseline.json", conflict).run(&["--write-baseline"]).code,
        0
    );
    assert_eq!(sandbox.briefly(&[]), NOTHING);
}

#[test]
fn file_arguments_narrow_the_report_but_not_the_judging() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", GONE),
        ("AGENTS.md", "Indent with tabs.\n"),
        ("api/CLAUDE.md", "@../AGENTS.txt\n"),
        ("README.md", GONE),
    ]);
    sandbox.write("AGENTS.txt", "Keep lines short.\n");
    assert_eq!(sandbox.briefly(&["AGENTS.md", "README.md"]), ["LOAD003 warning AGENTS.md:1"]);
    assert_eq!(sandbox.briefly(&["api/CLAUDE.md"]), NOTHING, "its import is judged from the root");
    assert_eq!(
        sandbox.briefly(&["CLAUDE.md", "./CLAUDE.md"]),
        ["IMPORT001 error CLAUDE.md:1", "LOAD003 warning AGENTS.md:1"]
    );
}

#[test]
fn cases_and_mocks_are_test_data_only_under_a_tests_folder() {
    let found = |folder: &str| {
        Sandbox::with(&[(&*format!("{folder}/CLAUDE.md"), "@gone.md\n")]).briefly(&[])
    };
    for folder in ["tests/workspace/cases/a", "test/mock_repo", "web/__tests__/__mocks__"] {
        assert_eq!(found(folder), [""; 0], "{folder}");
    }
    for folder in ["src/cases", "mock-server", "tests/unit", "cases/tests"] {
        assert_eq!(found(folder), [format!("IMPORT001 error {folder}/CLAUDE.md:1")]);
    }
}

#[test]
fn fixtures_and_copies_are_quiet_but_examples_are_not() {
    let quiet = [
        "tests/fixtures/a/CLAUDE.md",
        "vendor/a/CLAUDE.md",
        ".claude/skills/a/CLAUDE.md",
        "dist/CLAUDE.md",
        "out/CLAUDE.md",
    ];
    let sandbox = Sandbox::with(&quiet.map(|path| (path, GONE)));
    sandbox.write("examples/a/CLAUDE.md", GONE).write(".gitignore", "out/\n");
    assert_eq!(sandbox.briefly(&[]), ["IMPORT001 error examples/a/CLAUDE.md:1"]);
    assert_eq!(sandbox.briefly(&quiet), NOTHING);
    assert_eq!(
        sandbox.briefly(&["tests/fixtures/a"]),
        ["IMPORT001 error tests/fixtures/a/CLAUDE.md:1"]
    );
    assert_eq!(sandbox.write(".whyrule.toml", "include = [\"dist\"]").briefly(&[]).len(), 2);
}
