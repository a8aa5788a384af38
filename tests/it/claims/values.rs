//! Versions, settings and package managers, held against the files that declare them.

use rayon::prelude::*;

use crate::sandbox::{Sandbox, text};

/// Checks that, beside `files`, `rule` warns of each of `hits` and none of `misses`.
fn assert_beside(rule: &str, files: &[(&str, &str)], hits: &[&str], misses: &[&str]) {
    let warns = |memory: &str| {
        let findings = Sandbox::with(files).write("CLAUDE.md", memory).findings(rule);
        findings.iter().any(|finding| finding["severity"] == "warning")
    };
    let cases = hits.par_iter().map(|it| (it, true)).chain(misses.par_iter().map(|it| (it, false)));
    let wrong: Vec<_> = cases.filter(|(case, fires)| warns(case) != *fires).collect();
    assert!(wrong.is_empty(), "{rule} should (true) or should not (false) fire on {wrong:#?}");
}

#[test]
fn a_toolchain_is_held_against_its_floor_and_its_pin() {
    let files = [
        ("pyproject.toml", "[project]\nversion = \"0.8.0\"\nrequires-python = \">=3.10,<4\"\n"),
        ("Cargo.toml", "[workspace.package]\nrust-version = \"1.89.0\"\nedition = \"2024\"\n"),
        ("go.mod", "module a\n\ngo 1.26.5\n"),
        (
            "package.json",
            r#"{"engines": {"node": ">=22"}, "packageManager": "pnpm@10.4.1+sha1.0"}"#,
        ),
        (".nvmrc", "v24.1.0\r\n"),
    ];
    let hits = [
        "- **Python**: 3.9+",
        "Needs Python ≥ 3.8.",
        "| Language | Go 1.25 or later |",
        "Prerequisites: Rust (MSRV: 1.88.0), just",
        "MSRV is 1.90",
        "- Edition 2024, minimum rust-version 1.85",
        "- **Version**: 0.5.0",
        "- Rust edition 2021",
        "This is a pnpm 9 monorepo.",
        "- Node.js v20",
        "- Node 23",
    ];
    let misses = [
        "- Python 3.12",
        "- Python 3.11+",
        "- Go 1.26+",
        "- Go 1.26.2",
        "- Node 22+",
        "- Node 24",
        "- pnpm 9+",
        "We dropped Python 3.9.",
        "The shim is only loaded on Python 3.9.",
        "Use Python 3.9+ syntax for generics.",
        "- Python 3.9 (tools) and Python 3.10 (core)",
        "Go 2 levels up.",
        "With Go 1.21+, vet skips such packages.",
        "- Node :3000",
        "- Prefer the alias `any` over the empty `interface{}` (Go 1.18+)",
        "- **Version**: 8.0.1",
        "## Migration\n\n- Node 18",
        "<!-- Python 3.9+ -->\n\nBe brief.",
    ];
    assert_beside("CONFLICT006", &files, &hits, &misses);
}

#[test]
fn a_library_is_held_against_its_major_version_in_any_package() {
    let files = [
        ("package.json", r#"{"devDependencies": {"vite": "catalog:", "tailwindcss": "^4.1.0"}}"#),
        ("pnpm-workspace.yaml", "catalog:\n  vite: ^7.0.0\n"),
        ("web/package.json", r#"{"dependencies": {"react": "^19.1.0", "jotai": "~2.1.0"}}"#),
        ("old/package.json", r#"{"dependencies": {"react": "17.0.2"}}"#),
        ("fixtures/package.json", r#"{"dependencies": {"react": "18.0.0"}}"#),
    ];
    let hits =
        ["- React 18 + TypeScript", "- Tailwind CSS v3", "- Vite 5", "## Stack\n\n- Jotai v1"];
    let misses = [
        "- React 19.0",
        "- React 17",
        "- React Native 0.74",
        "- Vite 6+",
        "- Tailwind v3/v4",
        "- Vue 2",
    ];
    assert_beside("CONFLICT006", &files, &hits, &misses);
}

#[test]
fn a_finding_names_the_source_and_its_line() {
    let sandbox = Sandbox::with(&[
        ("pyproject.toml", "[project]\nrequires-python = \">=3.9\"\n"),
        ("api/pyproject.toml", "[project]\nname = \"api\"\nrequires-python = \">=3.12\"\n"),
        ("api/CLAUDE.md", "# API\n\nA small service that\nneeds Python 3.9+.\n"),
    ]);
    let [finding] = &sandbox.findings("CONFLICT006")[..] else { panic!("not one finding") };
    let message = "this says Python 3.9+, but api/pyproject.toml has `requires-python >=3.12`";
    assert_eq!((text(&finding["message"]), finding["line"].as_u64()), (message, Some(4)));
    assert!(text(&finding["related"][0]).ends_with("api/pyproject.toml:3"), "{finding}");
}

#[test]
fn a_setting_is_held_against_the_tool_of_its_language() {
    let files = [
        (
            "pyproject.toml",
            "[tool.ruff]\nline-length = 120\n[tool.coverage.report]\nfail_under = 80\n",
        ),
        ("package.json", "{}"),
        ("prettier.config.js", "export default { useTabs: true, tabWidth: 2 };\n"),
        ("Cargo.toml", "[workspace]\n"),
    ];
    let hits = [
        "- **Line length**: 88 characters",
        "- **Formatter**: Black, line-length 100",
        "- Max 90 chars per line.",
        "- Prettier: 2-space indent, single quotes",
        "```sh\npytest --cov-fail-under=95\n```",
        "- CI enforces a 90% coverage threshold",
    ];
    let misses = [
        "- Line length: 120",
        "- Line length: 100",
        "- Indent with tabs.",
        "- Indent Python with 4 spaces.",
        "- Keep the subject line under 72 characters.",
        "- JSON output has a 2-space indent.",
        "- Aim for 90% coverage.",
        "```sh\npytest -k one --cov-fail-under=0\n```",
    ];
    assert_beside("CONFLICT007", &files, &hits, &misses);
}

#[test]
fn a_script_is_not_run_with_another_package_manager() {
    let files = [("package.json", r#"{"scripts": {"test": "true"}}"#), ("pnpm-lock.yaml", "")];
    let hits = ["- `yarn test` runs the unit tests", "```sh\nnpm run test\n```"];
    let misses = [
        "- `pnpm test` runs the unit tests",
        "- Run `pnpm test`, not `npm test`.",
        "- Never run `npm test`.",
        "- `npm view left-pad` shows the latest version",
        "Example:\n\n<Step title=\"Set up\">\n  Run `npm install` first.\n</Step>",
        "- Users get it with `npm install our-package`.",
    ];
    assert_beside("CONFLICT004", &files, &hits, &misses);
    let sandbox = Sandbox::with(&files);
    sandbox.write("CLAUDE.md", "Be brief.").write(".claude/commands/check.md", hits[1]);
    assert!(sandbox.findings("CONFLICT004").is_empty());
}

#[test]
fn a_link_out_of_the_project_declares_nothing() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "- Node 20"), ("../home/pin", "22\n")]);
    assert!(sandbox.link(".nvmrc", sandbox.path("../home/pin")).findings("CONFLICT006").is_empty());
}

#[test]
fn a_library_that_left_is_reported_unless_it_is_banned_or_still_imported() {
    let count = |memory: &str, code: &str| {
        let files = [
            ("CLAUDE.md", memory),
            ("requirements.txt", "flask==3.0\npydantic==2.0\n"),
            ("app.py", code),
        ];
        let sandbox = Sandbox::committed(&files);
        sandbox.commit("Trim", &[("requirements.txt", "flask==3.0\n")]);
        sandbox.findings("CONFLICT008").len()
    };
    assert_eq!(count("Validate with Pydantic.\n", "import flask\n"), 1);
    assert_eq!(count("Validate with Pydantic.\n", "from pydantic.fields import Field\n"), 0);
    assert_eq!(count("**Never use `pydantic`** - Use dataclasses.\n", "import flask\n"), 0);
}
