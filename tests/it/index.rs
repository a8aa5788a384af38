//! `index` and `sql`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list};

fn fleet() -> Sandbox {
    let sandbox = Sandbox::empty();
    for (repo, text) in
        [("calm", "One.\n"), ("team/broken", "@a.md @b.md\n"), ("calm/libs/inner", "@a.md\n")]
    {
        sandbox.write(&format!("{repo}/.git/HEAD"), "").write(&format!("{repo}/CLAUDE.md"), text);
    }
    sandbox
        .write("plain/AGENTS.md", "Feed the walrus.\n")
        .write("calm/pkg/CLAUDE.md", "Two.\n")
        .write("nothing/a.txt", "");
    sandbox
}

fn changes(summary: &Value) -> Value {
    json!([summary["indexed"], summary["unchanged"], summary["dropped"]])
}

#[test]
fn it_finds_every_project_and_ranks_them() {
    let sandbox = fleet();
    let summary = sandbox.json(&["index"]);
    let ranking: Vec<_> =
        list(&summary["repos"]).iter().map(|repo| sandbox.relative(&repo["repo"])).collect();
    assert_eq!(ranking, ["team/broken", "calm/libs/inner", "calm", "plain"]);
    assert_eq!(changes(&summary), json!([4, 0, 0]));
    assert_eq!(changes(&sandbox.json(&["index"])), json!([0, 4, 0]));
    sandbox.write("team/broken/a.md", "Three.\n").remove("plain");
    assert_eq!(changes(&sandbox.json(&["index"])), json!([1, 2, 1]));
    assert_eq!(
        changes(&sandbox.json(&["index", "calm/pkg"])),
        json!([0, 2, 0]),
        "a folder in a repository stands for it"
    );
}

#[test]
fn a_change_to_the_users_files_reaches_every_repository() {
    let sandbox = fleet();
    sandbox.run(&["index"]);
    sandbox.write("../home/.claude/CLAUDE.md", "Mine.\n");
    assert_eq!(changes(&sandbox.json(&["index"])), json!([4, 0, 0]));
}

#[test]
fn forget_purges_the_store_and_the_search_index() {
    let sandbox = fleet();
    sandbox.run(&["index"]);
    assert!(sandbox.stored_anywhere("walrus"));
    assert_eq!(sandbox.run(&["index", "--forget", "plain"]).stdout, "Forgot 1 repository.\n");
    assert!(!sandbox.stored_anywhere("walrus"));
    assert_eq!(sandbox.json(&["sql", "SELECT count(*) AS n FROM repos"]), json!([{ "n": 3 }]));
    assert_eq!(sandbox.run(&["index", "--forget", "plain"]).code, 2);
}

#[test]
#[cfg(unix)]
fn the_store_is_private_and_holds_no_remote_password() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[(
        ".git/config",
        "[remote \"origin\"]\n\turl = https://me:hunter2@example.com/a.git\n",
    )]);
    sandbox.run(&["index"]);
    let mode = |path: std::path::PathBuf| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (mode(sandbox.store()), mode(sandbox.store().with_extension("db-index"))),
        (0o600, 0o700)
    );
    assert_eq!(
        sandbox.json(&["sql", "SELECT remote FROM repos"]),
        json!([{ "remote": "https://example.com/a.git" }])
    );
    sandbox.run(&["--db", "other.db", "index"]);
    assert_eq!(mode(sandbox.path("other.db")), 0o600);
}

#[test]
fn sql_cannot_write_or_attach() {
    let sandbox = fleet();
    sandbox.run(&["index"]);
    for statement in [
        "DELETE FROM repo",
        "DROP VIEW repos",
        "ATTACH 'copy.db' AS copy",
        "VACUUM INTO 'copy.db'",
        "PRAGMA user_version = 9",
        "CREATE TEMP TABLE t (a)",
        "WITH t AS (SELECT 1) DELETE FROM repo RETURNING id",
        "SELECT 1; DELETE FROM repo",
        "SELECT load_extension('x')",
        "",
    ] {
        let run = sandbox.run(&["sql", statement]);
        assert!(run.code == 2 && !run.stderr.is_empty(), "{statement}: {run:?}");
    }
    assert!(!sandbox.path("copy.db").exists());
    assert_eq!(sandbox.json(&["sql", "SELECT count(*) AS n FROM repos"]), json!([{ "n": 4 }]));
}

#[test]
fn sql_prints_tables_json_and_inert_csv() {
    let sandbox = fleet();
    let query = "SELECT '=cmd()' AS a, -1 AS b, NULL AS c, 'x,\"y' AS a";
    assert_eq!(sandbox.run(&["sql", query, "--csv"]).stdout, "a,b,c,a\n'=cmd(),-1,,\"x,\"\"y\"\n");
    assert_eq!(
        sandbox.json(&["sql", query]),
        json!([{ "a": "=cmd()", "b": -1, "c": null, "a:1": "x,\"y" }])
    );
    assert!(sandbox.run(&["sql", query]).stdout.ends_with("1 row\n"));
}

#[test]
fn every_view_is_described_and_opens_in_plain_sqlite() {
    let sandbox = fleet();
    sandbox.run(&["index"]);
    let plain = rusqlite::Connection::open(sandbox.store()).unwrap();
    let views = whyrule::Whyrule::schema().unwrap();
    let count: usize = plain
        .query_row("SELECT count(*) FROM sqlite_schema WHERE type = 'view'", [], |row| {
            row.get::<_, u32>(0)
        })
        .unwrap() as usize;
    assert_eq!(views.len(), count);
    for view in views {
        assert!(!view.about.is_empty(), "{}", view.name);
        plain
            .prepare(&format!("SELECT * FROM {}", view.name))
            .unwrap()
            .query([])
            .unwrap()
            .next()
            .unwrap();
    }
}
