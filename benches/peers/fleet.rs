//! Generated projects: a tiny one, a large monorepo, and a fleet with a million distinct instructions.

use std::fs;
use std::path::Path;

const VERBS: [&str; 12] = [
    "Always use",
    "Never call",
    "Prefer",
    "Keep",
    "Avoid",
    "Run",
    "Validate",
    "Do not change",
    "Document",
    "Test",
    "Log",
    "Wrap",
];
const LINKS: [&str; 8] = ["in", "for", "before", "after", "with", "when", "of the", "and"];
const COMMON: [&str; 16] = [
    "tests",
    "files",
    "code",
    "errors",
    "requests",
    "pnpm",
    "handlers",
    "types",
    "config",
    "database",
    "commits",
    "imports",
    "functions",
    "builds",
    "secrets",
    "migrations",
];
const SYLLABLES: [&str; 16] = [
    "ba", "ce", "di", "fo", "gu", "ka", "le", "mi", "no", "pu", "ra", "se", "ti", "vo", "zu", "lor",
];

/// A word out of some 60,000, the first ones far more often, as in real text.
fn word(random: &mut fastrand::Rng) -> String {
    match 65_000_f64.powf(random.f64()) as usize {
        rank @ ..16 => COMMON[rank].into(),
        rank => (0..4).map(|place| SYLLABLES[(rank >> (4 * place)) & 15]).collect(),
    }
}

fn memory(random: &mut fastrand::Rng, instructions: usize) -> String {
    let lines = (0..instructions).map(|number| {
        let heading =
            if number % 20 == 0 { format!("\n## {}\n\n", word(random)) } else { String::new() };
        let clauses = (0..3).map(|_| {
            format!("{} {} {}", random.choice(LINKS).unwrap(), word(random), word(random))
        });
        let clauses = clauses.collect::<Vec<_>>().join(" ");
        format!("{heading}- {} {} {clauses}.\n", random.choice(VERBS).unwrap(), word(random))
    });
    lines.collect()
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

/// One repository with ten files.
pub fn tiny(root: &Path) {
    write(root, ".git/HEAD", "");
    write(root, "package.json", r#"{"scripts": {"test": "vitest"}}"#);
    write(
        root,
        "CLAUDE.md",
        &(memory(&mut fastrand::Rng::with_seed(1), 30) + "- Run `npm test` before pushing.\n"),
    );
    (0..8).for_each(|number| write(root, &format!("src/file{number}.ts"), ""));
}

/// One repository with 100,000 files, 1,000 of them memory files.
pub fn monorepo(root: &Path) {
    let mut random = fastrand::Rng::with_seed(2);
    tiny(root);
    for package in 0..950 {
        let mentions = "- Run `npm test`; the entry point is `src/part0/file0.ts`.\n";
        write(
            root,
            &format!("packages/p{package}/CLAUDE.md"),
            &(memory(&mut random, 30) + mentions),
        );
        write(
            root,
            &format!("packages/p{package}/package.json"),
            r#"{"scripts": {"test": "vitest"}}"#,
        );
        (0..103).for_each(|file| {
            write(root, &format!("packages/p{package}/src/part{}/file{file}.ts", file % 8), "")
        });
    }
    for rule in 0..49 {
        let text =
            format!("---\npaths: \"packages/p{rule}*/**/*.ts\"\n---\n{}", memory(&mut random, 30));
        write(root, &format!(".claude/rules/rule{rule}.md"), &text);
    }
}

/// 2,000 repositories with 500 instructions each.
pub fn fleet(root: &Path) {
    let mut random = fastrand::Rng::with_seed(3);
    for repo in 0..2_000 {
        write(root, &format!("repo{repo}/.git/HEAD"), "");
        for file in ["CLAUDE.md", "api/CLAUDE.md", "web/CLAUDE.md", ".claude/rules/style.md"] {
            write(root, &format!("repo{repo}/{file}"), &memory(&mut random, 125));
        }
    }
}
