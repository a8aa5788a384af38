//! `ingest` and `history` on small repositories, and the joins of commits with instructions.

use crate::sandbox::{Sandbox, list, text};

const BODY: &str = "    total = 0\n    for item in items:\n        total += item.price * item.count\n    if total > limit:\n        raise OverLimit(total, limit)\n    return round(total, 2)\n";
const OTHER: &str = "def other():\n    return 1\n";

fn function(name: &str) -> String {
    format!("def {name}(items, limit):\n{BODY}")
}

/// Each version as `change name file: subject`.
fn versions(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let brief = |version: &serde_json::Value| {
        let [change, name] = ["change", "name"].map(|key| text(&version[key]));
        let file = sandbox.relative(&version["file"]);
        format!("{change} {name} {file}: {}", text(&version["valid_from"]["subject"]))
    };
    list(&sandbox.json(&["history", name])["versions"]).iter().map(brief).collect()
}

/// What many ingests left must be what one would.
fn assert_as_from_nothing(sandbox: &Sandbox) {
    let dump = |store: &[&str]| {
        let queries = [
            "versions ORDER BY sha, symbol",
            "symbols ORDER BY symbol",
            "events ORDER BY event",
            "event_symbols ORDER BY event, name",
        ];
        queries.map(|query| {
            sandbox.json(&[&["sql", &format!("SELECT * FROM {query}")], store].concat())
        })
    };
    sandbox.ingest();
    sandbox.remove("../fresh.db").run(&["ingest", "--db", "../fresh.db"]);
    assert_eq!(dump(&[]), dump(&["--db", "../fresh.db"]));
}

#[test]
fn a_symbol_keeps_its_identity_and_layout_makes_no_version() {
    let sandbox = Sandbox::committed(&[("a.py", &function("total"))]);
    sandbox.commit(
        "Shift",
        &[(
            "a.py",
            &format!(
                "{OTHER}\n\n{}",
                function("total").replace("    ", "  ").replace('\n', "\r\n")
            ),
        )],
    );
    sandbox.commit("Rename", &[("a.py", &format!("{OTHER}{}", function("subtotal")))]);
    sandbox.commit("Move", &[("a.py", OTHER), ("b.py", &function("subtotal"))]);
    sandbox.commit("Rename and edit", &[("b.py", &function("bill").replace(", 2)", ", 3)"))]);
    sandbox.commit("Reuse the name", &[("a.py", &format!("{OTHER}def total():\n    pass\n"))]);
    sandbox.ingest();
    let expected = [
        "added total a.py: Start",
        "renamed subtotal a.py: Rename",
        "moved subtotal b.py: Move",
        "renamed bill b.py: Rename and edit",
    ];
    let id = sandbox.json(&["history", "bill"])["symbol"]["id"].clone();
    for name in ["bill", "b.bill", "subtotal", "b.py:3", text(&id)] {
        assert_eq!(versions(&sandbox, name), expected, "{name}");
    }
    assert_eq!(versions(&sandbox, "total"), ["added total a.py: Reuse the name"]);

    sandbox.write("b.py", format!("{}{}", "\n".repeat(20), sandbox.read("b.py")));
    assert_eq!(versions(&sandbox, "b.py:22"), expected);
    assert!(sandbox.run(&["history", "b.py:3"]).stderr.contains("line 3 is in no function"));
    assert!(sandbox.run(&["history", "bil"]).stderr.contains("did you mean `bill`?"));
}

#[test]
fn methods_follow_their_class_and_overloads_stay_apart() {
    let class = |name: &str, one: u8| {
        format!(
            "class {name} {{\n  int f() {{ return {one}; }}\n  int f(int a) {{ return a; }}\n  void g() {{ first(); second(); third(); }}\n}}\n"
        )
    };
    let sandbox = Sandbox::committed(&[("A.java", &class("A", 1))]);
    sandbox.commit("Edit", &[("A.java", &class("A", 2))]);
    sandbox.remove("A.java").commit("Rename", &[("B.java", &class("B", 2))]);
    sandbox.ingest();
    assert_eq!(versions(&sandbox, "B.java:2").len(), 3);
    assert_eq!(
        versions(&sandbox, "B.java:3"),
        ["added A.f A.java: Start", "moved B.f B.java: Rename"]
    );
    assert_eq!(versions(&sandbox, "B").last().unwrap(), "renamed B B.java: Rename");

    let ambiguous = sandbox.run(&["history", "f", "--json"]);
    assert_eq!((ambiguous.code, list(&ambiguous.json()["candidates"]).len()), (2, 2));
}

#[test]
fn a_second_function_of_one_name_is_another_symbol() {
    let first = "package a\nfunc init() { one() }\n";
    let sandbox = Sandbox::committed(&[("a.go", first)]);
    sandbox.commit("Add", &[("a.go", &format!("{first}func init() {{ two() }}\n"))]);
    sandbox.ingest();
    assert_eq!(versions(&sandbox, "a.go:2"), ["added init a.go: Start"]);
    assert_eq!(versions(&sandbox, "a.go:3"), ["added init a.go: Add"]);
}

#[test]
fn an_extracted_function_has_the_past_of_its_body() {
    let sandbox = Sandbox::committed(&[("a.py", &function("total"))]);
    let wrapper = "def total(items, limit):\n    return checked(items, limit)\n";
    sandbox.commit("Extract", &[("a.py", &format!("{wrapper}{}", function("checked")))]);
    sandbox.ingest();
    assert_eq!(
        versions(&sandbox, "checked"),
        ["added total a.py: Start", "extracted checked a.py: Extract"]
    );
    assert_eq!(
        versions(&sandbox, "total"),
        ["added total a.py: Start", "edited total a.py: Extract"]
    );
}

#[test]
fn a_change_belongs_to_its_commit_and_not_to_the_merge() {
    let sandbox = Sandbox::committed(&[("a.py", &function("total"))]);
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.commit("Side", &[("a.py", &function("total").replace("= 0", "= 1"))]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.remove("a.py").commit("Main", &[("b.py", &function("total").replace(", 2)", ", 3)"))]);
    sandbox.ingest();
    sandbox.git(&["merge", "-q", "-m", "Merge", "side"]);
    sandbox.commit("After", &[("b.py", &sandbox.read("b.py").replace("OverLimit", "TooMuch"))]);
    assert_as_from_nothing(&sandbox);
    let mut found = versions(&sandbox, "total");
    found.sort();
    assert_eq!(
        found,
        [
            "added total a.py: Start",
            "edited total a.py: Side",
            "edited total b.py: After",
            "moved total b.py: Main"
        ]
    );
}

#[test]
fn an_edit_that_a_merge_discards_makes_no_version() {
    for (strategy, expected) in [("ours", ["Main", "Start"]), ("theirs", ["Side", "Start"])] {
        let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
        sandbox.git(&["checkout", "-qb", "side"]);
        sandbox.commit("Side", &[("a.py", &OTHER.replace('1', "2"))]);
        sandbox.git(&["checkout", "-q", "main"]);
        sandbox.commit("Main", &[("a.py", &OTHER.replace('1', "3"))]);
        sandbox.ingest();
        sandbox.git(&["merge", "-q", "-X", strategy, "-m", "Merge", "side"]);
        assert_as_from_nothing(&sandbox);
        assert_eq!(sandbox.column("SELECT subject FROM versions ORDER BY subject"), expected);
    }
}

#[test]
fn a_cherry_pick_that_is_also_merged_counts_once() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.commit("Side", &[("a.py", &OTHER.replace('1', "2"))]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit("Picked", &[("a.py", &OTHER.replace('1', "2"))]);
    sandbox.git(&["merge", "-q", "-m", "Merge", "side"]);
    sandbox.commit("Back", &[("a.py", OTHER)]);
    sandbox.commit("Again", &[("a.py", &OTHER.replace('1', "2"))]);
    sandbox.ingest();
    let subjects: Vec<_> = versions(&sandbox, "other")
        .iter()
        .map(|version| version.split(": ").nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(subjects, ["Start", "Picked", "Back", "Again"]);
}

#[test]
fn a_rewrite_or_a_switch_of_branch_leaves_nothing_behind() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.commit(
        "Fix a deadlock in the pool",
        &[("a.py", &OTHER.replace('1', "2")), ("b.py", &function("total"))],
    );
    assert_eq!(sandbox.ingest()["events"], 1);
    assert_eq!(sandbox.ingest()["new_commits"], 0);

    sandbox.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    let summary = sandbox.ingest();
    assert_eq!(
        [&summary["new_commits"], &summary["dropped_commits"], &summary["events"]],
        [1, 1, 0]
    );
    assert_eq!(sandbox.run(&["why", "deadlock in the pool"]).code, 2);

    sandbox.git(&["checkout", "-q", "main"]);
    assert_as_from_nothing(&sandbox);
    assert_eq!(sandbox.column("SELECT name FROM symbols"), ["other"]);
}

#[test]
fn a_shallow_clone_claims_no_authorship_until_it_is_deepened() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    sandbox.commit("Unrelated", &[("CLAUDE.md", "Use pnpm.\n")]);
    let origin = format!("file://{}", sandbox.path(".").display());
    let clone = Sandbox::empty();
    clone.git(&["clone", "-q", "--depth=1", &origin, "."]);
    assert_eq!(clone.ingest()["shallow"], true);
    assert_eq!(versions(&clone, "other"), ["present other a.py: Unrelated"]);
    assert!(clone.json(&["why", "pnpm"])["matches"][0]["added"].is_null());
    clone.git(&["fetch", "-q", "--unshallow"]);
    assert_as_from_nothing(&clone);
    assert_eq!(versions(&clone, "other"), ["added other a.py: Start"]);
}

#[test]
fn a_partial_clone_says_so_and_is_read_again_once_it_has_the_objects() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    sandbox.commit("Edit", &[("a.py", &OTHER.replace('1', "2"))]);
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", sandbox.path(".").display());
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let clone = Sandbox::empty();
        clone.git(&["clone", "-q", filter, &origin, "."]);
        let run = clone.run(&["ingest"]);
        assert!(
            (run.stdout + &run.stderr).replace('\n', " ").contains("partial clone"),
            "{filter}"
        );
        clone.git(&["fetch", "-q", "--refetch", "--no-filter", "--no-auto-gc"]);
        // With no trees the first ingest failed, and what is left to read is quick.
        let is_behind = clone.run(&["history", "other"]).stderr.contains("whyrule ingest");
        assert_eq!(is_behind, filter.ends_with("none"));
        assert_eq!(clone.ingest()["partial"], false);
        assert_eq!(
            versions(&clone, "other"),
            ["added other a.py: Start", "edited other a.py: Edit"]
        );
    }
}

#[test]
fn an_interrupted_ingest_goes_on_where_it_stopped() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    let last = sandbox.commit("Edit", &[("a.py", &OTHER.replace('1', "2"))]);
    sandbox.run(&["ingest", "--db", "../store.db"]);
    let interrupt = format!(
        "PRAGMA foreign_keys = ON; DELETE FROM revision WHERE sha = '{last}'; DELETE FROM definition;
         UPDATE history SET head = NULL, tree = NULL; UPDATE change SET symbol = NULL, version = NULL"
    );
    rusqlite::Connection::open(sandbox.path("../store.db"))
        .unwrap()
        .execute_batch(&interrupt)
        .unwrap();
    assert_eq!(sandbox.json(&["ingest", "--db", "../store.db"])["repos"][0]["new_commits"], 1);
    assert_eq!(
        list(&sandbox.json(&["history", "other", "--db", "../store.db"])["versions"]).len(),
        2
    );
}

#[test]
fn a_broken_or_huge_file_is_skipped_and_its_symbols_go_on() {
    let sandbox =
        Sandbox::committed(&[("a.py", OTHER), ("big.js", &"let a = 1;\n".repeat(100_000))]);
    sandbox.commit("Break", &[("a.py", "def (((\n")]);
    sandbox.commit("Mend", &[("a.py", &OTHER.replace('1', "2"))]);
    assert_eq!(list(&sandbox.ingest()["skipped_files"]), ["a.py", "big.js"]);
    assert_eq!(versions(&sandbox, "other"), ["added other a.py: Start", "edited other a.py: Mend"]);
}

#[test]
fn a_removed_symbol_can_be_asked_about_and_a_revert_restores_it() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    let removal = sandbox.remove("a.py").commit("Drop", &[]);
    sandbox.ingest();
    let history = sandbox.json(&["history", "other"]);
    assert_eq!(
        (&history["symbol"]["live"], text(&history["versions"][0]["valid_to"]["sha"])),
        (&false.into(), &*removal)
    );
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    sandbox.ingest();
    assert_eq!(versions(&sandbox, "other")[1], "restored other a.py: Revert \"Drop\"");
    assert_eq!(sandbox.json(&["why", "other"])["events"][0]["kind"], "revert");
}

#[test]
fn what_is_no_repository_is_named_and_the_rest_goes_on() {
    let sandbox = Sandbox::committed(&[("a.py", OTHER)]);
    assert!(sandbox.run(&["history", "other"]).stderr.contains("run `whyrule ingest`"));
    let run = sandbox.run(&["ingest", "../managed", ".", "--json"]);
    assert!(run.code == 2 && run.stderr.contains("managed: not in a git repository"), "{run:?}");
    assert_eq!(run.json()["repos"][0]["commits"], 1);

    let unborn = Sandbox::empty();
    unborn.git(&["init", "-q"]);
    assert_eq!(unborn.ingest()["commits"], 0);
}

#[test]
fn why_names_the_commit_that_added_an_instruction() {
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", "- Use pnpm for installs.\n"),
        ("docs/style.md", "Indent with tabs.\n"),
    ]);
    sandbox.commit(
        "Ban force pushes",
        &[("CLAUDE.md", "- Use pnpm for\n  installs.\n- Never force push.\n")],
    );
    sandbox.ingest();
    sandbox.commit(
        "Split",
        &[
            ("CLAUDE.md", "@docs/style.md\n\n- Use pnpm for installs.\n"),
            (".claude/rules/git.md", "Never force push.\n"),
        ],
    );
    sandbox.ingest();
    sandbox.write(".claude/rules/new.md", "Sign every tag.\n");
    let added = |words| sandbox.json(&["why", words])["matches"][0]["added"]["subject"].clone();
    assert_eq!(
        [added("pnpm"), added("force push"), added("tabs")],
        ["Start", "Ban force pushes", "Start"]
    );
    assert!(added("sign tag").is_null());
    assert!(sandbox.run(&["why", "force push"]).stdout.contains("Author: Ban force pushes"));
}

#[test]
fn a_stale_finding_names_the_commit_that_took_its_target() {
    let memory = "Handlers live in `src/api/`.\nThe schema is in `src/schema.sql`.\nThe seeds are in `src/seeds.sql`.\nRun `npm run lint`.\n@docs/style.md\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        ("src/api/a.py", OTHER),
        ("src/schema.sql", "CREATE TABLE a (b);\n"),
        ("src/seeds.sql", "SELECT 1;\n"),
        ("docs/style.md", "Tabs.\n"),
        ("package.json", r#"{"scripts": {"lint": "x", "test": "y"}}"#),
    ]);
    sandbox.git(&["mv", "src/api", "src/http"]);
    let moved = sandbox.commit("Move the handlers", &[]);
    sandbox.remove("src/schema.sql").remove("src/seeds.sql").remove("docs").commit("Tidy", &[]);
    sandbox.commit(
        "Drop lint",
        &[("package.json", r#"{"scripts": {"test": "y"}}"#), ("src/seeds.sql", "SELECT 2;\n")],
    );
    sandbox.remove("src/seeds.sql");
    let blamed = || {
        let mut findings = list(&sandbox.json(&["check"])["findings"]).to_vec();
        findings.sort_by_key(|finding| finding["line"].as_u64());
        findings
            .iter()
            .map(|finding| finding["removed_by"]["subject"].as_str().unwrap_or("-").to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(blamed(), ["Move the handlers", "Tidy", "-", "Drop lint", "-"]);
    sandbox.ingest();
    assert_eq!(blamed(), ["Move the handlers", "Tidy", "-", "Drop lint", "Tidy"]);
    let said = format!("commit {moved:.7} renamed it to `src/http`");
    assert!(sandbox.run(&["check"]).stdout.contains(&said));
    assert!(sandbox.run(&["why", "handlers live"]).stdout.contains(&said));
}
