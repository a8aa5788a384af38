//! `why --all`: which repositories have a rule, and which lack it.

use serde_json::{Value, json};

use super::{fleet, unindexed_fleet};
use crate::mcp::Client;
use crate::sandbox::{Sandbox, list, text};

/// A letter for each repository in turn: it `h`as the rule, says `o`therwise, or is silent (`-`).
fn replies(answer: &Value) -> String {
    let coverage = &answer["coverage"];
    let have = list(&coverage["have"]).iter().map(|one| (text(&one["repo"]), 'h'));
    let letter = |one: &Value| if one["instead"].is_null() { '-' } else { 'o' };
    let lack = list(&coverage["lack"]).iter().map(|one| (text(&one["repo"]), letter(one)));
    let mut all: Vec<_> = have.chain(lack).collect();
    all.sort_unstable();
    all.into_iter().map(|(_, letter)| letter).collect()
}

fn ask(sandbox: &Sandbox, question: &str) -> String {
    replies(&sandbox.json(&["why", question, "--all"]))
}

#[test]
fn a_rule_is_found_in_other_words_and_its_opposite_is_not_it() {
    let cases: [(&str, &[&str], &str); 7] = [
        (
            "never push to main",
            &[
                "Do not commit directly to master.",
                "Always work on a feature branch.",
                "Push straight to main.",
                "The main loop pushes events.",
            ],
            "hho-",
        ),
        (
            "run tests before committing",
            &[
                "Never commit without running the tests.",
                "Do not run the tests before committing.",
                "Run the formatter before committing.",
                "Run the tests after committing.",
            ],
            "ho--",
        ),
        (
            "always use pnpm",
            &[
                "The package manager is pnpm.",
                "Use npm, not pnpm.",
                "Install packages with yarn.",
                "Set `PNPM_HOME` in CI.",
                "使用 pnpm 安装依赖",
            ],
            "hoo-h",
        ),
        (
            "don't commit secrets",
            &[
                "API keys must never be committed.",
                "Keep credentials out of git.",
                "Commit often, and never print secrets.",
            ],
            "hh-",
        ),
        (
            "deploys need 2 approvals",
            &["Deploys need 2 approvals.", "Deploys need 3 approvals.", "Deploys are slow."],
            "ho-",
        ),
        (
            "wrap invoices in a ledger transaction",
            &[
                "Invoices must be wrapped in a ledger transaction.",
                "Never wrap invoices in a ledger transaction.",
                "The ledger is slow.",
            ],
            "ho-",
        ),
        ("never use sudo", &["Avoid:\n\n- Using sudo", "Use sudo.", "Be brief."], "ho-"),
    ];
    for (question, files, expected) in cases {
        let files: Vec<_> =
            files.iter().map(|line| format!("- {line}\n").replace("- Avoid", "Avoid")).collect();
        let sandbox = fleet(&Vec::from_iter(files.iter().map(String::as_str)));
        assert_eq!(ask(&sandbox, question), expected, "{question}");
    }
}

#[test]
fn only_a_repositorys_own_shared_instructions_count() {
    let sandbox = unindexed_fleet(&["Be brief.\n"; 4]);
    let rule = "Never force-push.\n";
    for file in
        ["../home/.claude/CLAUDE.md", "../fleet/r0/CLAUDE.local.md", "../fleet/r2/web/CLAUDE.md"]
    {
        sandbox.write(file, rule);
    }
    sandbox.write(
        "../fleet/r1/.claude/skills/ship/SKILL.md",
        format!("---\ndescription: Ships\n---\n{rule}"),
    );
    sandbox
        .write("../fleet/r3/CLAUDE.md", format!("Be brief.\n\n<!-- {rule} -->\n"))
        .run(&["index", "../fleet"]);
    let answer = sandbox.json(&["why", "no force pushes", "--all"]);
    assert_eq!(replies(&answer), "--hh");
    assert_eq!(super::column(&answer["coverage"]["have"], "arrival"), ["on_demand", "never"]);
}

#[test]
fn the_counts_and_lists_are_in_the_text_and_reach_a_model() {
    let sandbox = fleet(&["Use pnpm.\n", "Use npm.\n", "Be brief.\n", "Install with pnpm only.\n"]);
    insta::assert_snapshot!(sandbox.run(&["why", "use pnpm", "--all"]).stdout);
    let question = json!({ "text": "use pnpm", "all": true });
    let told = Client::of(&sandbox, &["mcp", "--all"]).json("why", question);
    assert_eq!(replies(&told), "ho-h");
    let counts = ["repos", "having", "lacking"].map(|key| told["coverage"][key].clone());
    assert_eq!(counts, [4, 2, 2]);

    assert!(sandbox.json(&["why", "use pnpm", "../fleet/r0"])["coverage"].is_null());
    let nowhere = sandbox.run(&["why", "feed the llamas", "--all"]);
    assert!(nowhere.code == 2 && !nowhere.stdout.contains("Lack it"), "{nowhere:?}");
}

#[test]
fn a_text_that_was_stored_after_the_last_index_is_read_for_its_kind() {
    let sandbox = fleet(&["Be brief.\n"]);
    sandbox.write("../fleet/r0/CLAUDE.md", "Always work on a feature branch.\n");
    sandbox.run(&["why", "branch", "../fleet/r0"]);
    assert_eq!(ask(&sandbox, "never push to main"), "h");
}
