//! Trees that nobody vetted. Every command must end, and still report the ordinary fault beside the odd one.
#![cfg(unix)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::sandbox::Sandbox;

const READ_FILES: [&str; 9] = [
    "CLAUDE.md",
    "AGENTS.md",
    "target.md",
    ".claude/rules/r.md",
    ".claude/settings.json",
    "package.json",
    "Makefile",
    ".gitignore",
    ".whyrule.toml",
];

fn sandbox() -> Sandbox {
    Sandbox::with(&[(
        "CLAUDE.local.md",
        "Feed the walrus. @gone.md @target.md\n\nRun `npm run a` and `make b`.\n",
    )])
}

/// Runs every command, and returns all that they printed.
fn survives(sandbox: &Sandbox, what: &str) -> String {
    let commands: [&[&str]; 6] = [
        &["check"],
        &["list"],
        &["context"],
        &["index"],
        &["why", "walrus"],
        &["sql", "SELECT * FROM instructions LIMIT 50"],
    ];
    let mut runs = Vec::from(commands.map(|command| sandbox.run(command)));
    runs.push(sandbox.hook("SessionStart", ""));
    for run in &runs {
        assert!(
            (0..=1).contains(&run.code) && !run.stderr.contains("panicked"),
            "{what}: {} {}",
            run.code,
            run.stderr
        );
    }
    assert!(runs[0].stdout.contains("@gone.md") && runs[6].stdout.contains("IMPORT001"), "{what}");
    runs.into_iter().flat_map(|run| [run.stdout, run.stderr]).collect()
}

#[test]
fn anything_may_stand_where_a_file_should() {
    for oddity in ["pipe", "device", "folder", "loop", "dangling link", "sparse file"] {
        let sandbox = sandbox();
        for file in READ_FILES {
            match oddity {
                "pipe" => {
                    sandbox.write(file, "").remove(file);
                    assert!(
                        std::process::Command::new("mkfifo")
                            .arg(sandbox.path(file))
                            .status()
                            .unwrap()
                            .success()
                    );
                }
                "device" => drop(sandbox.link(file, "/dev/zero")),
                "folder" => drop(sandbox.write(&format!("{file}/x"), "")),
                "loop" => drop(sandbox.link(file, sandbox.path(file))),
                "dangling link" => drop(sandbox.link(file, "nowhere")),
                _ => std::fs::File::options()
                    .write(true)
                    .open(sandbox.write(file, "").path(file))
                    .unwrap()
                    .set_len(1 << 36)
                    .unwrap(),
            }
        }
        survives(&sandbox, oddity);
    }
}

#[test]
fn floods_and_explosions_end() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let rule = |frontmatter: &str| format!("---\n{frontmatter}\n---\nOne.\n");
    for (what, text) in [
        ("a long line", "word ".repeat(60_000)),
        (
            "near-identical instructions",
            (0..2_000).map(|number| format!("- Always use tool{number} for builds.\n")).collect(),
        ),
        ("names of secrets", "token=".repeat(50_000)),
        ("nested quotes", ">".repeat(10_000) + " a"),
        ("nested lists", "- ".repeat(10_000) + "a"),
        ("brackets", "[(<!--@".repeat(20_000)),
        ("backticks", (1..400).map(|length| "`".repeat(length) + " a ").collect()),
        ("braces", rule(&format!("paths: \"{}\"", "{a,b}".repeat(200)))),
        ("stars", rule(&format!("paths: \"{}x\"", "**/*a".repeat(150)))),
        ("aliases", rule(&format!("a0: &a0 [x]\n{aliases}paths: *a29"))),
        ("nested YAML", rule(&format!("paths: {}", "[".repeat(10_000)))),
    ] {
        survives(sandbox().write(".claude/rules/r.md", text), what);
    }
    survives(sandbox().write(&format!("{}CLAUDE.md", "d/".repeat(400)), "One."), "deep folders");
    let diamonds = sandbox();
    for number in 0..30 {
        diamonds.write(
            &format!("d{number}.md"),
            (0..30).map(|other| format!("@d{other}.md ")).collect::<String>(),
        );
    }
    survives(diamonds.write("CLAUDE.md", "@d0.md"), "import diamonds");
}

#[test]
fn broken_bytes_and_json_are_survived() {
    for content in [
        b"\xff\xfe\x00\xd8".as_slice(),
        b"a\x00b\xc3(",
        b"[1]",
        br#"{"scripts": 5, "permissions": {"deny": [{}]}, "hooks": {"a": [5]}}"#,
        &[b'['; 10_000],
    ] {
        let sandbox = sandbox();
        for file in &READ_FILES[..8] {
            sandbox.write(file, content);
        }
        survives(&sandbox, &String::from_utf8_lossy(&content[..3]));
    }
    let sandbox = sandbox();
    survives(
        sandbox.write("Makefile", "include Makefile\nX := $(shell touch ran)\nb:\n"),
        "a Makefile",
    );
    assert!(!sandbox.path("ran").exists());
    assert!(matches!(sandbox.run(&["why", &"walrus ((( \"a ".repeat(800)]).code, 0 | 2));
}

#[test]
#[cfg(target_os = "linux")]
fn escapes_and_secrets_never_get_out() {
    let secret = concat!("ghp_", "q7Lm2Zx9Rt4Vb8Nc1Kd5Hf3Js6Pw0Ya2Ue7G");
    let sandbox = sandbox();
    let text = format!(
        "# \x1b]0;x\x07\n\nThe walrus \x1b[2J\u{9b}1m\u{202E} key is {secret} @a\x1b[31m.md `npm run {secret}`\n"
    );
    let folder = sandbox.path(".").join(OsStr::from_bytes(b"odd\xff\n\x1b[1m"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("CLAUDE.md"), &text).unwrap();
    sandbox.write("CLAUDE.md", &text).write(
        ".claude/settings.json",
        format!(r#"{{"claudeMd": "{secret}", "claudeMdExcludes": ["\u001b{secret}"]}}"#),
    );
    let mut printed = survives(&sandbox, "escapes");
    for flags in [
        &["--json"][..],
        &["--sarif"],
        &["--format", "github"],
        &["--format", "gitlab"],
        &["context", "--json"],
        &["sql", "SELECT * FROM settings", "--csv"],
    ] {
        printed += &sandbox.run(flags).stdout;
    }
    assert!(!printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202E}']));
    assert!(printed.contains("ghp_****") && !printed.contains(&secret[8..20]));
    assert!(
        !sandbox.stored_anywhere(&secret[8..20])
            && !sandbox.stored_anywhere(&secret[8..20].to_lowercase())
    );
}
