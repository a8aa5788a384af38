//! Files and lines that look like a loss, and that their authors meant as they are.

use crate::sandbox::Sandbox;

const SKILL: &str = ".claude/skills/sell/SKILL.md";

#[test]
fn what_is_meant_is_left_alone_and_its_twin_is_not() {
    let header = |key: &str| format!("---\ndescription: Sells\n{key}\n---\nSell.\n");
    let (default, changed) = (header("user_invocable: true"), header("user_invocable: false"));
    // The rule, a fixed file, and a second file with a text that is silent and one that is not.
    for (rule, fixed, file, meant, lost) in [
        ("LOAD009", ".AGENTS.md", "CLAUDE.md", "Read `.AGENTS.md` first.", "Be kind."),
        ("LOAD018", "AGENTS.md", "AGENT.md", "See AGENTS.md.", "Sort the imports."),
        ("SKILL001", ".claude/skills/market.md", SKILL, "Read `.claude/market.md`.", "Sell."),
        ("SKILL008", ".claude/agents/terms.md", "CLAUDE.md", "Words: ~/terms.md", "Be kind."),
        ("SKILL003", "CLAUDE.md", SKILL, &default, &changed),
        (
            "REACH001",
            "a.md",
            "CLAUDE.md",
            "A.\n\n<!-- always-load: no paths -->",
            "A.\n\n<!-- Always run the linter. -->",
        ),
        (
            "ENFORCE002",
            "a.md",
            "CLAUDE.md",
            "- Do not use claude as the commit author",
            "- Never commit.",
        ),
        ("ENFORCE002", "a.md", "CLAUDE.md", "- The mirror is frozen: no pushes.", "- Never push."),
        ("ENFORCE002", "a.md", "CLAUDE.md", "- `.env` — never commit", "- Never commit."),
        (
            "SAFE001",
            "a.md",
            "CLAUDE.md",
            "password=AgBi7k2Rq9Zx4Lm1Tv8...",
            "password=AgBi7k2Rq9Zx4Lm1Tv8",
        ),
        (
            "SKILL004",
            ".agents/skills/a/SKILL.md",
            "AGENTS.md",
            "See `.agents/skills/a/SKILL.md`.",
            "Be kind.",
        ),
        (
            "ENFORCE004",
            "src/a.ts",
            "CLAUDE.md",
            "Write \"See `src/mail.ts` for it\".",
            "See `src/mail.ts` for it.",
        ),
        (
            "ENFORCE004",
            "a.md",
            SKILL,
            "Add \"Apply [fixes](fixes.md)\".",
            "Apply [fixes](fixes.md).",
        ),
        (
            "ENFORCE005",
            "Makefile",
            "CLAUDE.md",
            "Run `./scripts/trace.sh` in `../web/`.",
            "Run `./scripts/trace.sh`.",
        ),
        (
            "ENFORCE002",
            "a.md",
            "CLAUDE.md",
            "- Never commit: logs, build output",
            "- Never commit.",
        ),
    ] {
        let sandbox = Sandbox::with(&[(fixed, "Indent with tabs.\n")]);
        for (text, findings) in [(meant, 0), (lost, 1)] {
            sandbox.write(file, text);
            assert_eq!(sandbox.findings(rule).len(), findings, "{rule}: {text}");
        }
    }
}

#[test]
fn an_old_version_may_be_imported_from_inside_the_new_one() {
    let sandbox = Sandbox::with(&[("package.json", r#"{"dependencies": {"zod": "^4.1.0"}}"#)]);
    for (memory, findings) in [("Use Zod v3 (`zod/v3`).", 0), ("Use Zod v3.", 1)] {
        sandbox.write("CLAUDE.md", memory);
        assert_eq!(sandbox.findings("CONFLICT006").len(), findings, "{memory}");
    }
}

#[test]
fn many_broken_links_in_one_folder_are_one_finding() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Be brief.\n")]);
    for (name, findings) in [("a", 1), ("b", 2), ("c", 3), ("d", 1)] {
        sandbox.link(&format!(".claude/rules/{name}.md"), "gone.md");
        assert_eq!(sandbox.findings("LOAD010").len(), findings, "{name}");
    }
    assert!(sandbox.findings("LOAD010")[0]["message"].to_string().contains("3 more beside it"));
}

#[test]
fn a_project_that_agents_are_tested_on_is_not_judged() {
    for (file, findings) in [("evals/AGENTS.md", 1), ("evals/tasks/one/project/AGENTS.md", 0)] {
        let sandbox = Sandbox::with(&[(file, "Mail is in `src/mail.ts`.\n")]);
        assert_eq!(sandbox.findings("ENFORCE004").len(), findings, "{file}");
    }
}

#[test]
fn a_product_stays_when_an_adapter_for_it_leaves() {
    let package = r#"{"dependencies": {"@keyv/postgres": "^2.0.0", "moment": "^2.0.0"}}"#;
    let memory = "Keep tokens with Postgres.\nFormat dates with Moment.\n";
    let sandbox = Sandbox::committed(&[("CLAUDE.md", memory), ("package.json", package)]);
    sandbox.commit("Trim", &[("package.json", "{}")]);
    let [found] = &sandbox.findings("CONFLICT008")[..] else {
        panic!("{:?}", sandbox.briefly(&[]))
    };
    assert_eq!(found["subject"], "Moment");
}
