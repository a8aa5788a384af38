//! `export` and `report`: what is in them, what is not, and that shards fit together.

use std::fs;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::Value;

use crate::sandbox::{Sandbox, list, text};

fn personal() -> Sandbox {
    let memory = "# Rules\n\n- Always use pnpm.\n\n<!-- Never push on Fridays. -->\n\n@gone.md\n\n@../outside.md\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        ("docs/CLAUDE.md", "Write `</script><img src=x onerror=alert(1)>` never.\n"),
        (".gitignore", ".claude/rules/mine.md\n"),
        ("tokens.py", crate::repository::TOKENS),
    ]);
    sandbox.git(&["remote", "add", "origin", "https://me:HUSH@example.com/acme/api.git"]);
    sandbox
        .write("../home/.claude/CLAUDE.md", "- Never use pnpm, HUSH.\n")
        .write("../outside.md", "HUSH\n");
    sandbox.write("CLAUDE.local.md", "HUSH local\n\n@notes.md\n").write("notes.md", "HUSH notes\n");
    sandbox.write(".claude/rules/mine.md", "HUSH ignored\n");
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"claudeMdExcludes": ["**/{docs,HUSH}/CLAUDE.md"]}"#,
    );
    sandbox.conversation("claude", ".");
    sandbox.ingest();
    sandbox
}

/// Exports into `../out`, and returns all of it.
fn export(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let run = sandbox.run(&[&["export", "--output", "../out"], arguments].concat());
    assert_eq!(run.code, 0, "{run:?}");
    assert!(!run.stderr.contains("may be personal"), "{run:?}");
    let files = fs::read_dir(sandbox.path("../out")).unwrap();
    files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect()
}

fn rows(sandbox: &Sandbox, view: &str) -> Vec<Value> {
    let lines = sandbox.read(&format!("../out/{view}.jsonl"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn nothing_personal_is_passed_around_unless_asked_for() {
    let sandbox = personal();
    let exported = export(&sandbox, &[".", "--format", "jsonl"]);
    assert_eq!(sandbox.run(&["report", "--output", "../page.html"]).code, 0);
    let page = sandbox.read("../page.html");
    for output in [&exported, &page] {
        assert!(
            output.contains("Never push on Fridays") && output.contains("example.com/acme/api")
        );
        let (root, home) = (sandbox.path("."), sandbox.path("../home"));
        for secret in ["HUSH", &root.to_string_lossy(), &home.to_string_lossy()] {
            assert_eq!(output.lines().find(|line| line.contains(secret)), None);
        }
    }
    assert!(!page.contains("<img") && page.contains("u003c/script>"));
    assert!(rows(&sandbox, "events").is_empty());
    assert!(
        rows(&sandbox, "findings")
            .iter()
            .any(|row| row["rule"] == "IMPORT001" && row["path"] == "CLAUDE.md")
    );

    let all = export(&sandbox, &["--format", "jsonl", "--include-private"]);
    assert!(
        all.contains("HUSH notes")
            && !all.contains("me:HUSH")
            && !rows(&sandbox, "events").is_empty()
    );
}

#[test]
fn shards_share_a_key_only_for_one_remote() {
    let keys = |remote: Option<&str>| {
        let sandbox = Sandbox::with(&[("CLAUDE.md", "Use tabs.\n")]);
        let config = remote.map(|url| format!("[remote \"origin\"]\nurl = {url}\n"));
        export(
            sandbox.write(".git/config", config.unwrap_or_default()),
            &[".", "--format", "jsonl"],
        );
        let file = rows(&sandbox, "files").remove(0);
        assert_eq!(rows(&sandbox, "together")[0]["repo_id"], file["repo_id"]);
        ["repo", "repo_id", "file_id", "text_id"].map(|key| text(&file[key]).to_owned())
    };
    let equal = |a: [String; 4], b: [String; 4]| [0, 1, 2, 3].map(|key| a[key] == b[key]);
    let (ssh, https) = (Some("git@example.com:acme/api.git"), Some("https://example.com/acme/api"));
    assert_eq!(equal(keys(ssh), keys(https)), [true, false, false, true]);
    assert_eq!(equal(keys(None), keys(None)), [false, false, false, true]);
}

#[test]
fn every_view_has_a_file_whose_types_do_not_depend_on_its_rows() {
    let (full, empty) = (personal(), Sandbox::empty());
    export(&full, &[".", "--format", "parquet", "--include-private"]);
    export(&full, &["--format", "jsonl", "--include-private"]);
    export(&empty, &["--format", "parquet"]);
    for view in list(&full.json(&["sql", "--schema"])).iter().map(|view| text(&view["name"])) {
        let [some, none] = [&full, &empty].map(|sandbox| {
            let file = fs::File::open(sandbox.path(&format!("../out/{view}.parquet"))).unwrap();
            SerializedFileReader::new(file).unwrap()
        });
        assert_eq!(
            some.metadata().file_metadata().schema(),
            none.metadata().file_metadata().schema()
        );
        let exported = rows(&full, view);
        assert_eq!(some.get_row_iter(None).unwrap().map(Result::unwrap).count(), exported.len());
        // A computed number that store/extract.rs does not list would turn into text.
        let stored = full.json(&["sql", &format!("SELECT * FROM {view} LIMIT 1")]);
        for (row, other) in list(&stored).iter().zip(&exported) {
            for (name, _) in row.as_object().unwrap().iter().filter(|(_, value)| value.is_number())
            {
                assert!(name.ends_with("id") || !other[name].is_string(), "{view}.{name}");
            }
        }
    }
}
