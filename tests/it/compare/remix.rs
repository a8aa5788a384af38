//! `remix`.

use serde_json::json;

use super::{column, fleet};
use crate::sandbox::{Sandbox, list, text};

fn teams() -> Sandbox {
    fleet(&[
        "# A\n\n- Run the tests before committing.\n- Use pnpm to install packages.\n- Round money half to even.\n",
        "# B\n\n- Before committing, always run the tests.\n- Use npm to install packages.\n",
        "# C\n\n## Style\n\nNever:\n- use `var`\n\nBefore a release, run these:\n\n```sh\n# all of it\nmake dist\n```\n",
        "# D\n\n- Tests must pass before merging.\n- Types come from @types/node.\n\n| Tool | Job |\n|---|---|\n| sed | edits streams |\n",
        "# E\n\n- Never force-push a shared branch.\n",
    ])
}

#[test]
fn sources_are_named_duplicates_dropped_contradictions_flagged_and_context_kept() {
    let sandbox = teams();
    let run = sandbox.run(&["remix", "--from", "../fleet"]);
    assert_eq!(run.code, 0);
    insta::assert_snapshot!(format!("{}---\n{}", run.stdout, run.stderr));
    let remix = sandbox.json(&["remix", "--from", "../fleet"]);
    assert_eq!(remix["markdown"], run.stdout);
    assert_eq!(remix["contradictions"], json!([{ "rule": "CONFLICT002", "between": [1, 3] }]));
}

#[test]
fn rules_are_picked_by_id_place_search_and_class() {
    let sandbox = teams();
    let picked = |arguments: &[&str]| {
        column(&sandbox.json(&[&["remix"], arguments].concat())["rules"], "text").join(" ")
    };
    let profile = sandbox.json(&["profile", "../fleet/r0/CLAUDE.md"]);
    assert_eq!(picked(&[text(&profile["rules"][2]["id"])]), "Round money half to even.");
    assert_eq!(picked(&["../fleet/r1/CLAUDE.md:4"]), "Use npm to install packages.");
    assert_eq!(picked(&["--search", "forse push"]), "Never force-push a shared branch.");
    assert_eq!(
        picked(&["--search", "install packages", "--from", "../fleet/r1"]),
        "Use npm to install packages."
    );
    assert_eq!(
        picked(&["--class", "distinctive", "--from", "../fleet/r0"]),
        "Round money half to even."
    );
    assert_eq!(picked(&["--class", "common"]), "Tests must pass before merging.");

    sandbox.write("CLAUDE.md", "- Not indexed at all.\n");
    assert_eq!(
        picked(&[text(&sandbox.json(&["profile"])["rules"][0]["id"])]),
        "Not indexed at all."
    );
}

#[test]
fn rules_that_differ_in_a_number_an_order_or_a_condition_are_no_duplicates() {
    let sandbox = fleet(&[
        "- Retry 3 times.\n- Prefer tables over lists.\n- Run `a b` then `c d`.\n\n# T\n\n## Frontend\n\n- Cache nothing by default.\n",
        "- Retry 5 times.\n- Prefer lists over tables.\n- Run `c d` then `a b`.\n\n# T\n\n## Backend\n\n- Cache nothing by default.\n",
    ]);
    assert_eq!(list(&sandbox.json(&["remix", "--from", "../fleet"])["rules"]).len(), 8);
}

#[test]
fn every_contradiction_is_flagged_however_many() {
    let rules = |verb: &str| -> String {
        ('a'..='o').map(|letter| format!("- {verb} cache the {letter}{letter}x index.\n")).collect()
    };
    let remix = fleet(&[&rules("Always"), &rules("Never")]).json(&["remix", "--from", "../fleet"]);
    assert_eq!(list(&remix["contradictions"]).len(), 15);
}

#[test]
fn personal_files_are_not_picked_and_secrets_stay_masked() {
    let key = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hI6");
    let sandbox = fleet(&[&format!("- Deploy with the token {key} \u{1b}[2J.\n")]);
    sandbox
        .write("../fleet/r0/CLAUDE.local.md", "- Deploy with my own token.\n")
        .run(&["index", "../fleet"]);
    let run = sandbox.run(&["remix", "--search", "deploy token"]);
    assert!(
        run.stdout.contains("Deploy with the token") && run.stderr.contains("SAFE001"),
        "{run:?}"
    );
    assert!(
        ![&*key, "my own", "\u{1b}"].iter().any(|hidden| run.stdout.contains(hidden)),
        "{run:?}"
    );
}

#[test]
fn nothing_is_overwritten_unasked() {
    let sandbox = teams();
    sandbox.write("out.md", "mine").write("AGENTS.md", "mine").link("dangling.md", "nowhere.md");
    for output in [&["out.md"][..], &["dangling.md"], &[".", "--layout", "agents"]] {
        let run = sandbox.run(&[&["remix", "--class", "common", "--output"], output].concat());
        assert!(run.code == 2 && run.stderr.contains("--force"), "{run:?}");
    }
    assert_eq!([sandbox.read("out.md"), sandbox.read("AGENTS.md")], ["mine", "mine"]);
    assert_eq!(
        sandbox.run(&["remix", "--class", "common", "--output", "out.md", "--force"]).code,
        0
    );
    assert!(sandbox.read("out.md").starts_with("# Instructions"));
}

#[test]
fn every_agent_loads_the_agents_layout() {
    let sandbox = teams();
    let remix =
        sandbox.json(&["remix", "--from", "../fleet", "--layout", "agents", "--output", "."]);
    assert_eq!(remix["markdown"], sandbox.read("AGENTS.md"));
    assert!(!list(&remix["agents"]).is_empty());
    for check in list(&remix["agents"]) {
        assert_eq!(check["loads"], true, "{check}");
        let context = sandbox.run(&["context", "--agent", text(&check["agent"])]).stdout;
        assert_eq!(context.matches("Round money").count(), 1, "{check}");
    }
}

#[test]
fn a_file_that_hides_the_layout_is_reported_and_only_force_adds_the_import() {
    let sandbox = teams();
    sandbox.write("CLAUDE.md", "- Mine.");
    let arguments = ["remix", "--class", "common", "--layout", "agents", "--output", "AGENTS.md"];
    let run = sandbox.run(&arguments);
    assert!(run.code == 1 && run.stdout.contains("Claude Code does not"), "{run:?}");
    assert_eq!(sandbox.read("CLAUDE.md"), "- Mine.");
    assert_eq!(sandbox.run(&[&arguments[..], &["--force"]].concat()).code, 0);
    assert_eq!(sandbox.read("CLAUDE.md"), "- Mine.\n\n@AGENTS.md\n");
}

#[test]
fn a_pick_that_gives_nothing_is_misuse_and_writes_nothing() {
    let sandbox = fleet(&["- Never commit secrets.\n"]);
    for (picks, cause) in [
        (&[][..], "name some rules"),
        (&["0123456789ab"], "no rule is `0123456789ab`"),
        (&["--search", "zebra"], "nothing to remix"),
        (&["--class", "common"], "the store has 1 repository"),
    ] {
        let run = sandbox.run(&[&["remix", "--output", "out.md"], picks].concat());
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
        assert!(!sandbox.path("out.md").exists());
    }
}
