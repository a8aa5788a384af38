//! Flags, exit codes and the shapes of the output.

use serde_json::json;

use crate::sandbox::{Run, Sandbox, list, text};

fn broken() -> Sandbox {
    Sandbox::with(&[("CLAUDE.md", "# Notes\n\nSee @docs/gone.md first.\n")])
}

#[test]
fn the_exit_code_follows_fail_on() {
    let warned = Sandbox::with(&[("CLAUDE.md", &"A line.\n".repeat(201))]);
    for (level, on_error, on_warning) in
        [("error", 1, 0), ("warning", 1, 1), ("note", 1, 1), ("never", 0, 0)]
    {
        assert_eq!(broken().run(&["--fail-on", level]).code, on_error, "{level}");
        assert_eq!(warned.run(&["check", "--fail-on", level]).code, on_warning, "{level}");
    }
    assert_eq!(broken().run(&["--disable", "weight001, import001"]).code, 0);
}

#[test]
fn misuse_names_its_cause_and_exits_with_2() {
    for (arguments, cause) in [
        (&["nowhere.md"][..], "nowhere.md: no such file"),
        (&["check", "nowhere"], "nowhere: no such file"),
        (&["nowhere"], "unknown command `nowhere`; no file has that name either"),
        (&["lsit"], "unknown command `lsit`; did you mean `whyrule list`"),
        (&["search", "pnpm", "--all"], "unknown command `search`; did you mean `whyrule why`"),
        (&["use pnpm"], "whyrule why \"use pnpm\""),
        (&["--project", "CLAUDE.md"], "not a folder"),
        (&["--jsno"], "--json"),
        (&["--json", "--sarif"], "cannot be used with"),
        (&["--overlap", "2"], "between 0 and 1"),
        (&["--disable", "IMPORT01"], "did you mean IMPORT001"),
        (&["--agent", "clod"], "claude"),
        (&["rules", "NOPE"], "no rule `NOPE`"),
        (&["index", "nowhere"], "nowhere: no such file"),
        (&["--checks", "nowhere", "mcp"], "nowhere: no such file"),
        (&["mcp", "--project", "nowhere"], "nowhere: no such file"),
        (&["why", "?!"], "give some words"),
        (&["sql", "SELECT nope FROM files"], "no such column: nope"),
    ] {
        let run = broken().run(arguments);
        assert!(
            run.code == 2 && run.stderr.contains(cause) && run.stdout.is_empty(),
            "{arguments:?}: {run:?}"
        );
    }
}

#[test]
fn json_has_the_documented_keys() {
    let sandbox = broken();
    sandbox.write("CLAUDE.local.md", "@extra.md\n").write("extra.md", "One.\nTwo.\n");
    let report = sandbox.json(&["check"]);
    let summary = &report["summary"];
    let counts = ["files", "loaded_at_launch", "lines_at_launch", "errors", "warnings", "notes"]
        .map(|key| &summary[key]);
    assert_eq!(json!(counts), json!([3, 3, 6, 1, 0, 0]));
    let import = &report["files"][2];
    assert_eq!(
        json!([import["scope"], import["lines"], import["bytes"], import["loads_at_launch"]]),
        json!(["import", 2, 10, true])
    );
    assert_eq!(sandbox.relative(&import["imported_by"]), "CLAUDE.local.md");
    let finding = &report["findings"][0];
    assert_eq!(text(&finding["path"]), sandbox.path("CLAUDE.md").to_str().unwrap());
    assert_eq!(
        json!([finding["rule"], finding["line"], finding["related"]]),
        json!(["IMPORT001", 3, []])
    );
    assert!(["message", "mechanic", "fix"].iter().all(|key| !text(&finding[key]).is_empty()));
}

#[test]
fn ci_formats_give_relative_paths() {
    let sandbox = Sandbox::with(&[("my docs,1/CLAUDE.md", "@gone.md\n")]);
    let sarif = sandbox.run(&["--sarif"]).json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "IMPORT001"
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20docs%2C1/CLAUDE.md"
    );

    let github = sandbox.run(&["--format", "github"]);
    assert!(
        github.code == 1
            && github
                .stdout
                .starts_with("::error file=my docs%2C1/CLAUDE.md,line=1,title=IMPORT001::"),
        "{github:?}"
    );
    let gitlab = sandbox.run(&["--format", "gitlab"]).json();
    assert_eq!(
        gitlab[0]["location"],
        json!({ "path": "my docs,1/CLAUDE.md", "lines": { "begin": 1 } })
    );
    assert_eq!(
        json!([gitlab[0]["check_name"], gitlab[0]["severity"]]),
        json!(["IMPORT001", "major"])
    );
}

#[test]
fn sarif_keeps_text_plain_and_tells_of_a_broken_rule() {
    let sandbox = broken();
    let rule =
        "-- id: ACME001\n-- summary: A\nSELECT path, 1 AS line, '{0} [a](1)' AS message FROM files";
    let run = |sandbox: &Sandbox| {
        sandbox.run(&["--sarif", "--checks", "../own"]).json()["runs"][0].clone()
    };
    let log = run(sandbox.write("../own/a.sql", rule));
    let result = list(&log["results"]).iter().find(|result| result["ruleId"] == "ACME001");
    assert!(text(&result.unwrap()["message"]["text"]).starts_with(r"{{0}} \[a\](1)"));
    assert_eq!(log["invocations"][0]["executionSuccessful"], true);

    let invocation =
        &run(sandbox.write("../own/a.sql", rule.replace("files", "nope")))["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert!(
        text(&invocation["toolConfigurationNotifications"][0]["message"]["text"]).contains("nope")
    );
}

#[test]
fn ci_formats_place_several_projects_and_name_what_they_cannot_place() {
    let sandbox = Sandbox::empty();
    for folder in ["a", "b", "../c"] {
        sandbox
            .write(&format!("{folder}/.git/HEAD"), "")
            .write(&format!("{folder}/CLAUDE.md"), "@gone.md\n");
    }
    let github = sandbox.run(&["a", "b", "../c", "--format", "github"]).stdout;
    for part in
        ["file=a/CLAUDE.md,", "file=b/CLAUDE.md,", "::error title=IMPORT001::../c/CLAUDE.md:1: "]
    {
        assert!(github.contains(part), "{github}");
    }
    let gitlab = sandbox.run(&["a", "b", "../c", "--format", "gitlab"]).json();
    let mut paths: Vec<_> =
        list(&gitlab).iter().map(|issue| text(&issue["location"]["path"])).collect();
    paths.sort_unstable();
    assert_eq!(paths, [".", "a/CLAUDE.md", "b/CLAUDE.md"]);
    assert!(gitlab.to_string().contains("../c/CLAUDE.md:1: "));
}

#[test]
fn no_user_and_no_subdirs_leave_those_files_out() {
    let sandbox = Sandbox::with(&[
        ("../home/.claude/CLAUDE.md", "@gone.md\n"),
        ("../home/.claude/settings.json", "{"),
        ("api/CLAUDE.md", "@gone.md\n"),
    ]);
    assert_eq!(sandbox.briefly(&[]).len(), 3);
    assert_eq!(sandbox.briefly(&["--no-user"]), ["IMPORT001 error api/CLAUDE.md:1"]);
    assert_eq!(sandbox.briefly(&["--no-user", "--no-subdirs"]), [""; 0]);
}

#[test]
fn a_folder_without_git_is_a_project_and_a_folder_argument_is_a_start_folder() {
    let sandbox = Sandbox::empty();
    sandbox.write("app/CLAUDE.md", "@gone.md\n").write("app/.claude/settings.json", "[]");
    let expected = ["LOAD005 error app/.claude/settings.json:1", "IMPORT001 error app/CLAUDE.md:1"];
    assert_eq!(sandbox.briefly(&["app"]), expected);
    assert_eq!(sandbox.briefly(&["--project", "app"]), expected);
}

#[test]
fn colour_comes_only_when_asked_for() {
    let sandbox = broken();
    let has_colour = |variables: &[(&str, &str)]| {
        Run::of(sandbox.command(&[]).envs(variables.to_vec()), b"").stdout.contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = broken().command(&["rules"]).current_dir(".").stdout(writer).output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty(), "{done:?}");
}

#[test]
fn rules_lists_the_catalogue_and_shows_one_with_its_sql() {
    let sandbox = Sandbox::empty();
    let catalogue = sandbox.run(&["rules"]).stdout;
    assert!(
        list(&sandbox.json(&["rules"])).iter().all(|rule| catalogue.contains(text(&rule["id"])))
    );
    assert!(sandbox.run(&["rules", "load001"]).stdout.contains("WHERE l.cause = 'oversized'"));
    assert!(sandbox.run(&["completions", "bash"]).stdout.contains("--fail-on"));
}

#[test]
fn the_help_of_a_command_opens_with_its_line_in_the_overview() {
    let sandbox = Sandbox::empty();
    let overview = sandbox.run(&["--help"]).stdout;
    for command in ["check", "why", "context", "audit", "share", "export"] {
        let help = sandbox.run(&[command, "--help"]).stdout;
        assert!(overview.contains(help.lines().next().unwrap()), "{help}");
    }
}
