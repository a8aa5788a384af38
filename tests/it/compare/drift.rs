//! `drift`, and its view.

use serde_json::json;

use super::{column, fleet};
use crate::sandbox::list;

const USUAL: &str = "- Deploys need two approvals from the platform team.\n";
const CHANGED: &str = "- Deploys need one approval from the platform team.\n";
const SHARED: &str =
    "- Round money half to even.\n- Store times in UTC.\n- Page the owner of a failing job.\n";

#[test]
fn an_edited_copy_is_shown_against_the_majority() {
    let sandbox = fleet(&[
        USUAL,
        CHANGED,
        USUAL,
        "* **Deploys** need two approvals from the platform team\r\n",
        "- Deploys are slow.\n",
    ]);
    let report = sandbox.json(&["drift"]);
    let [drift] = list(&report["drift"]) else { panic!("{report}") };
    assert_eq!(
        (&drift["majority"]["repos"], &drift["repos"], &drift["tied"]),
        (&json!(3), &json!(4), &json!(false))
    );
    assert_eq!(column(&drift["variants"], "text"), [CHANGED[2..].trim()]);
    assert_eq!(
        sandbox.relative(&drift["variants"][0]["places"][0]["path"]),
        "../fleet/r1/CLAUDE.md"
    );
    let rows = sandbox.json(&["sql", "SELECT line, repos FROM drift WHERE NOT is_majority"]);
    assert_eq!(rows, json!([{ "line": 1, "repos": 1 }]));
    insta::assert_snapshot!(sandbox.run(&["drift"]).stdout);

    assert_eq!(sandbox.json(&["drift", "../fleet/r4"])["drift"], json!([]));
    sandbox.write("../fleet/r1/CLAUDE.md", USUAL).run(&["index", "../fleet"]);
    assert_eq!(sandbox.json(&["drift"])["drift"], json!([]));
}

#[test]
fn an_edited_file_is_shown_with_what_it_lacks_and_adds() {
    let (usual, changed) = (format!("{SHARED}{USUAL}"), format!("{SHARED}- Log in UTF-8.\n"));
    let report =
        fleet(&[&usual, &format!("# Another title\n\n{usual}"), &changed]).json(&["drift"]);
    assert_eq!(column(&report["drift"], "unit"), ["file"]);
    let (majority, variant) = (&report["drift"][0]["majority"], &report["drift"][0]["variants"][0]);
    assert_eq!(majority["repos"], 2);
    assert_eq!(
        (&variant["removed"], &variant["added"]),
        (&json!([USUAL[2..].trim()]), &json!(["Log in UTF-8."]))
    );
}

#[test]
fn two_lone_copies_have_no_majority() {
    let sandbox =
        fleet(&["- Wrap all prose at 80 columns.\n", "- Wrap all prose at 100 columns.\n"]);
    assert_eq!(sandbox.json(&["drift"])["drift"][0]["tied"], true);
}

#[test]
fn a_rule_that_was_turned_round_has_drifted() {
    let [usual, turned] =
        ["Always", "Never"].map(|word| format!("- {word} squash commits when merging.\n"));
    let report = fleet(&[&usual, &turned, &usual]).json(&["drift"]);
    assert_eq!(column(&report["drift"][0]["variants"], "text"), [turned[2..].trim()]);
}

#[test]
fn equal_copies_and_siblings_in_one_repository_have_not_drifted() {
    let siblings = format!("{SHARED}{USUAL}{CHANGED}");
    assert_eq!(fleet(&[&siblings, &siblings]).json(&["drift"])["drift"], json!([]));
}

/// The difference of each drift among these files.
fn differences(files: &[&str]) -> Vec<String> {
    let report = fleet(files).json(&["drift"]);
    column(&report["drift"], "difference").into_iter().map(Into::into).collect()
}

#[test]
fn what_reverses_a_meaning_is_a_difference() {
    let fence = |line: &str| format!("```sh\n{line}\n```\n");
    let push = fence("git push origin main");
    let bullet = "- Nightly snapshots of the ledger.\n";
    for (usual, turned) in [
        (&*push, fence("git push origin main # NO!")),
        (&push, fence("# Wrong\ngit fetch\ngit push origin main")),
        (&push, format!("## Never do this\n\n{push}")),
        (bullet, format!("Avoid:\n\n{bullet}")),
        ("- Always rebase feature branches.\n", "- Do not rebase feature branches.\n".into()),
        ("- Fixtures must be committed.\n", "- Fixtures must not be committed.\n".into()),
        (
            "- Prefer mocks over containers in tests.\n",
            "- Prefer containers over mocks in tests.\n".into(),
        ),
    ] {
        assert_eq!(differences(&[usual, &turned, usual]), ["ban"], "{turned}");
    }
    let described = fence("git push origin main # no output means that it worked");
    assert!(
        differences(&[&push, &described, &push, &fence("# Good\ngit push origin main")]).is_empty()
    );
}

#[test]
fn a_bad_example_does_not_speak_for_an_order() {
    let [bad, order] = [" # NO!", ""].map(|end| format!("```sh\ngit push origin main{end}\n```\n"));
    let drift = &fleet(&[&bad, &order, &bad, &order]).json(&["drift"])["drift"][0];
    assert_eq!(drift["majority"]["text"], "git push origin main");
    assert_eq!(
        (&drift["majority"]["repos"], &drift["variants"][0]["repos"]),
        (&json!(2), &json!(2))
    );
}

#[test]
fn the_weightiest_differences_lead() {
    let file = |lines: [&str; 5]| lines.map(|line| format!("- {line}\n")).concat();
    let usual = file([
        "Send each schema change to the platform team for review.",
        "Pin the version of every dependency in the manifest.",
        "Use pnpm.",
        "Line length: 100",
        "Never squash commits.",
    ]);
    let edited = file([
        "Send each schema change to the security team for review.",
        "Pin the version of every dependency in the manifest unless vendored.",
        "Use yarn.",
        "Line length: 120",
        "Always squash commits.",
    ]);
    let sandbox = fleet(&[&usual, &edited, &usual]);
    let expected = ["ban", "number", "tool", "exception", "wording"];
    let with_file = ["ban", "number", "tool", "exception", "rules", "wording"];
    assert_eq!(column(&sandbox.json(&["drift"])["drift"], "difference"), with_file);
    let query = "SELECT difference FROM drift WHERE line AND NOT is_majority ORDER BY line DESC";
    assert_eq!(column(&sandbox.json(&["sql", query]), "difference"), expected);
}

#[test]
fn boilerplate_and_chance_likeness_are_no_drift() {
    let preamble = |agent| {
        format!(
            "This file provides guidance to {agent} when working with code in this repository.\n\n{SHARED}"
        )
    };
    for (usual, other) in [
        (preamble("Claude Code"), preamble("Copilot")),
        (
            "- Keep interfaces small and focused.\n".into(),
            "- Keep components small and focused.\n".into(),
        ),
        ("```sh\nnpm run build\n```\n".into(), "```sh\npnpm run build\n```\n".into()),
        ("- Use pnpm.\n".into(), "- Use pytest.\n".into()),
        ("- Never squash commits.\n".into(), "- Do not squash commits.\n".into()),
    ] {
        assert_eq!(differences(&[&usual, &other, &usual]), [""; 0], "{other}");
    }
}

#[test]
fn a_command_has_drifted_in_files_of_one_origin() {
    let template = format!("{SHARED}{USUAL}- Keep each migration in a file of its own.\n");
    let [usual, other] =
        ["npm", "pnpm"].map(|tool| format!("{template}\n```sh\n{tool} run build\n```\n"));
    assert_eq!(differences(&[&usual, &other, &usual]), ["tool", "rules"]);
}

#[test]
fn two_versions_are_compared_although_a_commoner_one_only_resembles_them() {
    let measured = "- Line length (p95): 78 characters\n";
    let [short, long] = [88, 100].map(|most| format!("- Line length: {most} characters max\n"));
    let report = fleet(&[measured, &short, measured, &long]).json(&["drift"]);
    let [drift] = list(&report["drift"]) else { panic!("{report}") };
    assert_eq!((&drift["difference"], &drift["repos"]), (&json!("number"), &json!(2)));
}
