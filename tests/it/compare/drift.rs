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
