//! Which rules are of one kind.

use serde_json::{Value, json};

use super::{column, fleet, unindexed_fleet};
use crate::sandbox::{Sandbox, list};

#[test]
fn paraphrases_are_of_one_named_kind_and_near_misses_are_not() {
    let (mut kind, mut cases) = ("", Vec::new());
    for line in include_str!("kinds.txt").lines().skip(1) {
        match line.strip_prefix('[') {
            Some(name) => kind = name.trim_end_matches(']'),
            None => cases.push((kind, !line.starts_with('!'), line.trim_start_matches("! "))),
        }
    }
    let file: String = cases.iter().map(|(.., rule)| format!("- {rule}\n")).collect();
    let profile = Sandbox::with(&[("CLAUDE.md", &file)]).json(&["profile"]);
    let rules = list(&profile["rules"]);
    assert_eq!(rules.len(), cases.len());
    let wrong = cases
        .iter()
        .zip(rules)
        .filter(|((kind, is_of, _), rule)| (rule["kind"] == *kind) != *is_of);
    let wrong: Vec<_> = wrong.map(|(case, rule)| format!("{case:?} is {}", rule["kind"])).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_rule_that_the_catalogue_lacks_is_gathered_by_similarity_but_not_with_its_opposite() {
    let sandbox = fleet(&[
        "- Tag the on-call engineer on every billing pull request.\n",
        "- On billing PRs, always tag the on-call engineer.\n",
        "- Tag the current on-call engineer on billing pull requests.\n",
        "- Never tag the on-call engineer on billing pull requests.\n",
        "- Water the office plants on Fridays.\n",
    ]);
    let kinds = sandbox.json(&["sql", "SELECT repos, is_common, about FROM kinds"]);
    assert_eq!(kinds, json!([{ "repos": 3, "is_common": 1, "about": null }]));

    sandbox.write("CLAUDE.md", "- Please tag the on-call engineer on billing pull requests first thing.\n- Tag the billing on-call engineer promptly on each PR.\n");
    let profile = sandbox.json(&["profile"]);
    assert_eq!(column(&profile["rules"], "class"), ["common", "common"]);
    assert_eq!(profile["rules"][1]["repos"], 3);
}

#[test]
fn personal_files_and_fixtures_do_not_count() {
    let sandbox = unindexed_fleet(&["- Keep functions small.\n"; 2]);
    for path in [
        "../home/.claude/CLAUDE.md",
        "../fleet/CLAUDE.local.md",
        "../fleet/r0/CLAUDE.local.md",
        "../fleet/r1/tests/fixtures/CLAUDE.md",
    ] {
        sandbox.write(path, "- Never commit secrets.\n");
    }
    sandbox.run(&["index", "../fleet/r0", "../fleet/r1"]);
    assert_eq!(column(&sandbox.json(&["sql", "SELECT kind FROM kinds"]), "kind"), ["small-units"]);
}

#[test]
fn the_order_of_indexing_and_past_edits_leave_no_trace() {
    const WORDS: [&str; 9] =
        ["ledger", "invoice", "audit", "queue", "tenant", "export", "refund", "batch", "replica"];
    let mut random = fastrand::Rng::with_seed(7);
    let mut file = move || -> String {
        let mut word = || WORDS[random.usize(..WORDS.len())];
        (0..8)
            .map(|_| {
                format!(
                    "- Review the {} {} with each {} {} owner.\n",
                    word(),
                    word(),
                    word(),
                    word()
                )
            })
            .collect()
    };
    let files: Vec<_> = (0..6).map(|_| file()).collect();
    let sandbox = unindexed_fleet(&files.iter().map(String::as_str).collect::<Vec<_>>());
    let views = |store: &str| -> Vec<Value> {
        let queries = [
            "SELECT * FROM kinds ORDER BY kind",
            "SELECT path, line, id, kind FROM rule_kinds ORDER BY path, line",
            "SELECT unit, majority, version, repos, likeness, path, line FROM drift ORDER BY path, line, unit",
        ];
        queries.iter().map(|query| sandbox.json(&["--db", store, "sql", query])).collect()
    };
    sandbox.write("../fleet/r2/CLAUDE.md", file()).write("../fleet/gone/CLAUDE.md", file());
    for repo in ["r5", "gone", "r2", "r4", "r0", "r3", "r1"] {
        sandbox.run(&["--db", "../stepwise.db", "index", &format!("../fleet/{repo}")]);
    }
    sandbox.write("../fleet/r2/CLAUDE.md", &files[2]).remove("../fleet/gone");
    for store in ["../stepwise.db", "../fresh.db"] {
        sandbox.run(&["--db", store, "index", "../fleet"]);
    }
    let fresh = views("../fresh.db");
    assert!(fresh.iter().all(|rows| !list(rows).is_empty()));
    assert_eq!(views("../stepwise.db"), fresh);
}

#[test]
fn forgetting_a_repository_takes_it_out_of_the_counts() {
    let sandbox = fleet(&["- Never commit secrets.\n"; 3]);
    sandbox.run(&["index", "--forget", "../fleet/r0"]);
    assert_eq!(sandbox.json(&["sql", "SELECT repos FROM kinds"]), json!([{ "repos": 2 }]));
}
