//! The store under many writers, sudden death and damage.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, list};

/// Everything that a reader can see, without row ids and times.
fn contents(sandbox: &Sandbox, store: &str) -> Vec<Value> {
    let views = whyrule::Whyrule::schema().unwrap();
    let tables = views.iter().map(|view| {
        let is_stable = |column: &&String| !column.ends_with("_id") && *column != "indexed_at";
        let columns: Vec<_> =
            view.columns.iter().filter(is_stable).map(|column| format!("\"{column}\"")).collect();
        let columns = columns.join(", ");
        let query = format!("SELECT {columns} FROM {} ORDER BY {columns}", view.name);
        let table = sandbox
            .library()
            .with_store(sandbox.path(store))
            .sql(&query, None, Default::default())
            .unwrap();
        json!({ &view.name: table.rows })
    });
    tables.collect()
}

fn assert_equals_fresh(sandbox: &Sandbox, story: &str) {
    sandbox.remove("../fresh.db").remove("../fresh.db-index");
    for store in ["../kept.db", "../fresh.db"] {
        let run = sandbox.run(&["index", "--db", store]);
        assert_eq!(run.code, 0, "{story}: {run:?}");
    }
    for (kept, fresh) in
        contents(sandbox, "../kept.db").iter().zip(contents(sandbox, "../fresh.db"))
    {
        assert_eq!(*kept, fresh, "{story}");
    }
    let [kept, fresh] = ["../kept.db", "../fresh.db"].map(|store| {
        let mut matches = Vec::from_iter(
            list(&sandbox.json(&["why", "indent walrus", "--all", "--db", store])["matches"])
                .iter()
                .map(Value::to_string),
        );
        matches.sort();
        matches
    });
    assert_eq!(kept, fresh, "{story}");
}

#[test]
fn an_incremental_index_equals_a_fresh_one() {
    const PATHS: [&str; 14] = [
        "a/CLAUDE.md",
        "a/AGENTS.md",
        "a/CLAUDE.local.md",
        "a/docs/x.md",
        "a/src/CLAUDE.md",
        "a/src/x.ts",
        "a/.claude/rules/r.md",
        "a/.claude/settings.json",
        "a/package.json",
        "a/.gitignore",
        "b/CLAUDE.md",
        "b/.git/HEAD",
        "../home/.claude/CLAUDE.md",
        "a/src/.git/HEAD",
    ];
    const TEXTS: [&str; 9] = [
        "- Indent with tabs.\n",
        "- Indent with 2 spaces.\n",
        "@docs/x.md\n<!-- Always feed the walrus. -->\n",
        "Run `npm run lint` in `src/x.ts`.\n",
        "---\npaths: 'src/*.ts'\n---\nIndent the walrus.\n",
        r#"{"scripts": {"lint": "x"}, "claudeMdExcludes": ["**/src/CLAUDE.md"]}"#,
        r#"{"scripts": {"lnit": "x"}, "claudeMdExcludes": ["**/doc/CLAUDE.md"]}"#,
        "src/\ndocs/\n",
        "",
    ];
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let sandbox = Sandbox::empty();
        sandbox.write("a/.git/HEAD", "");
        let mut story = format!("seed {seed}");
        for _ in 0..10 {
            for _ in 0..3 {
                let [path, other] = [(); 2].map(|()| random.choice(PATHS).unwrap());
                let action = random.u8(..8);
                story += &format!("; {action} {path} {other}");
                match action {
                    0 => drop(sandbox.remove(path)),
                    1 => drop(sandbox.remove(random.choice(["a/src", "a/docs", "b"]).unwrap())),
                    2 => drop(fs::rename(sandbox.path(path), sandbox.path(other))),
                    3 => drop(sandbox.remove(path).link(path, sandbox.path(other))),
                    _ => drop(sandbox.remove(path).write(path, random.choice(TEXTS).unwrap())),
                }
            }
            // Both ways of telling a change are tried: by content just after a write, and by stamp later.
            std::thread::sleep(Duration::from_millis(60 * random.u64(..2)));
            assert_equals_fresh(&sandbox, &story);
        }
    }
}

#[test]
fn many_hooks_with_index_and_why_lose_no_update() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Feed the walrus.\n")]);
    std::thread::scope(|scope| {
        let sandbox = &sandbox;
        for number in 0..16 {
            scope.spawn(move || {
                let file = format!("p{number}/CLAUDE.md");
                let run =
                    sandbox.write(&file, format!("Package {number}.\n")).hook("PostToolUse", &file);
                assert!(run.code == 0 && run.stderr.is_empty(), "{run:?}");
            });
        }
        for command in [&["index"][..], &["index"], &["why", "walrus"]] {
            scope.spawn(move || {
                let run = sandbox.run(command);
                assert!(run.code == 0 && run.stderr.is_empty(), "{run:?}");
            });
        }
    });
    let mut elsewhere = sandbox.command(&["sql", "SELECT count(*) AS n FROM files", "--json"]);
    assert_eq!(
        Run::of(elsewhere.current_dir(sandbox.root.join("managed")), b"").json(),
        json!([{ "n": 17 }])
    );
}

#[test]
fn a_killed_index_leaves_a_store_that_recovers() {
    let sandbox = Sandbox::empty();
    for round in 0..8 {
        for repo in 0..6 {
            sandbox
                .write(&format!("r{repo}/CLAUDE.md"), format!("- Indent walrus {round} {repo}.\n"));
        }
        let mut child = sandbox
            .command(&["index", "--db", "../kept.db"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(3 + round * round * 4));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_equals_fresh(&sandbox, "after kills");
}

fn indexed() -> Sandbox {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Feed the walrus.\n")]);
    sandbox.run(&["index"]);
    sandbox
}

#[test]
fn a_damaged_store_is_moved_aside_and_never_deleted() {
    for command in [&["why", "walrus"][..], &["index"]] {
        for keep in [0, 4096] {
            let sandbox = indexed();
            let mut bytes = fs::read(sandbox.store()).unwrap();
            bytes[keep..].fill(b'!');
            fs::write(sandbox.store(), &bytes).unwrap();
            let run = sandbox.run(command);
            assert!(run.code == 0 && run.stderr.contains("damaged"), "{run:?}");
            let mut files = fs::read_dir(sandbox.store().parent().unwrap()).unwrap().flatten();
            assert!(files.any(|file| fs::read(file.path()).is_ok_and(|kept| kept == bytes)));
            assert_eq!(sandbox.run(&["why", "walrus", "--all"]).code, 0);
        }
    }
}

#[test]
fn a_damaged_search_index_gives_the_same_answer() {
    let sandbox = indexed();
    let (expected, folder) = (
        sandbox.run(&["why", "walrsu", "--all"]).stdout,
        sandbox.store().with_extension("db-index").join("search"),
    );
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.fill(0xff),
        |bytes| bytes.iter_mut().take(24).for_each(|byte| *byte ^= 0x55),
    ];
    for damage in damages {
        for extension in ["json", "term", "idx", "fast"] {
            for file in fs::read_dir(&folder)
                .unwrap()
                .map(|file| file.unwrap().path())
                .filter(|file| file.extension().unwrap() == extension)
            {
                let mut bytes = fs::read(&file).unwrap();
                damage(&mut bytes);
                fs::write(file, bytes).unwrap();
            }
            let run = sandbox.run(&["why", "walrsu", "--all"]);
            assert!(
                run.stdout == expected && !run.stderr.contains("panic"),
                "{extension}: {run:?}"
            );
            assert_eq!(sandbox.run(&["index"]).code, 0);
        }
    }
}

#[test]
fn a_store_that_cannot_be_used_is_named_and_left_alone() {
    let sandbox = indexed();
    rusqlite::Connection::open(sandbox.store())
        .unwrap()
        .pragma_update(None, "user_version", 999)
        .unwrap();
    rusqlite::Connection::open(sandbox.path("theirs.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (a)")
        .unwrap();
    let store = sandbox.store().display().to_string();
    for (file, cause) in [
        (&*store, "newer whyrule"),
        ("theirs.db", "another program's"),
        ("CLAUDE.md", "not a whyrule store"),
        ("CLAUDE.md/x", "CLAUDE.md/x"),
    ] {
        let before = fs::read(sandbox.path(file)).ok();
        let (index, why) =
            (sandbox.run(&["index", "--db", file]), sandbox.run(&["why", "walrus", "--db", file]));
        assert!(index.code == 2 && index.stderr.contains(cause), "{index:?}");
        assert!(
            why.code == 0 && why.stdout.contains("Feed the walrus"),
            "a project needs no store: {why:?}"
        );
        assert_eq!(fs::read(sandbox.path(file)).ok(), before);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_gives_a_message_and_loses_nothing() {
    let sandbox = indexed();
    let lines: String = (0..5_000).map(|number| format!("- Feed gibbon {number}.\n")).collect();
    sandbox.write("api/CLAUDE.md", lines);
    // A limit on file size makes writes fail as a full disk does.
    let mut limited = std::process::Command::new("/bin/sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 100; exec \"$0\" index", crate::sandbox::BINARY]);
    let run = Run::of(
        limited.current_dir(sandbox.path(".")).env_clear().env("HOME", sandbox.root.join("home")),
        b"",
    );
    assert!(run.code == 2 && run.stderr.contains("whyrule.db"), "{run:?}");
    assert_eq!(
        (sandbox.run(&["index"]).code, sandbox.run(&["why", "gibbon", "--all"]).code),
        (0, 0)
    );
}
