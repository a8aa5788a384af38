//! `audit`: what counts as a break, why it happened, and what a second run reads.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list, text};

/// A conversation with Claude Code, record by record.
pub struct Talk<'a> {
    sandbox: &'a Sandbox,
    id: &'a str,
    day: &'a str,
    records: Vec<Value>,
}

impl Sandbox {
    pub fn talk<'a>(&'a self, id: &'a str) -> Talk<'a> {
        Talk { sandbox: self, id, day: "2026-06-01", records: Vec::new() }.says("Go on.")
    }

    /// A repository whose `files` were committed at the start of 2026.
    fn dated(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::committed(&[]);
        sandbox.git(&["checkout", "-q", "--orphan", "dated"]);
        sandbox.commit_on("2026-01-01", files);
        sandbox
    }

    fn commit_on(&self, day: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| _ = self.write(path, text));
        self.git(&["add", "-A"]);
        let mut git = Command::new("git");
        git.args(["commit", "-qm", day])
            .current_dir(self.path("."))
            .env("HOME", self.path("../home"));
        assert!(
            git.env("GIT_COMMITTER_DATE", format!("{day}T00:00:00Z")).status().unwrap().success()
        );
    }

    /// Each break as its conversation and cause.
    fn breaks(&self) -> Vec<String> {
        let audit = self.json(&["audit"]);
        let all = list(&audit["instructions"]).iter().flat_map(|one| list(&one["breaks"]));
        let mut all: Vec<_> =
            all.map(|it| format!("{} {}", text(&it["conversation"]), text(&it["cause"]))).collect();
        all.sort();
        all
    }
}

impl<'a> Talk<'a> {
    fn record(mut self, record: Value) -> Self {
        self.records.push(record);
        self
    }

    fn on(self, day: &'a str) -> Self {
        Self { day, ..self }
    }

    fn says(self, text: &str) -> Self {
        self.record(json!({"type": "user", "message": {"content": text}}))
    }

    fn calls(self, name: &str, input: Value, error: Option<&str>) -> Self {
        let id = format!("{}{}", self.id.trim_end_matches("-resumed"), self.records.len());
        let call = json!({"type": "tool_use", "id": id, "name": name, "input": input});
        let result = json!({"type": "tool_result", "tool_use_id": id, "is_error": error.is_some(), "content": error});
        self.record(json!({"type": "assistant", "message": {"content": [call]}}))
            .record(json!({"type": "user", "message": {"content": [result]}}))
    }

    pub fn runs(self, command: &str) -> Self {
        self.calls("Bash", json!({"command": command}), None)
    }

    pub fn edits(self, path: &str, old: &str, new: &str) -> Self {
        self.calls("Edit", json!({"file_path": path, "old_string": old, "new_string": new}), None)
    }

    fn creates(self, path: &str) -> Self {
        self.calls("Write", json!({"file_path": path, "content": "x"}), None).gets("File created")
    }

    /// Gives the last call its result.
    fn gets(mut self, output: &str) -> Self {
        self.records.last_mut().unwrap()["message"]["content"][0]["content"] = output.into();
        self
    }

    fn reads(self, path: &str) -> Self {
        self.calls("Read", json!({"file_path": path}), None)
    }

    fn loads(self, text: &str) -> Self {
        self.record(json!({"type": "attachment", "attachment": {"type": "instructions", "files": [{"content": text}]}}))
    }

    /// Writes the transcript, and returns its path.
    pub fn save(self) -> String {
        let cwd = self.sandbox.path(".").to_string_lossy().into_owned();
        let lines = self.records.into_iter().map(|mut record| {
            (record["cwd"], record["sessionId"]) = (cwd.as_str().into(), self.id.into());
            (record["timestamp"], record["gitBranch"]) =
                (format!("{}T10:00:00Z", self.day).into(), "main".into());
            format!("{record}\n")
        });
        let folder = cwd.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        let path = format!("../home/.claude/projects/{folder}/{}.jsonl", self.id);
        self.sandbox.write(&path, lines.collect::<String>());
        path
    }
}

#[test]
fn each_kind_of_instruction_is_broken_by_one_call_and_kept_by_its_near_miss() {
    let cases = [
        ("Use `pnpm`, not `npm`.", "cd . && rtk npm i x", "pnpm add x && npm view x && echo npm i"),
        ("Never run bare `pytest`; use `uv run pytest`.", "python -m pytest", "uv run pytest"),
        ("Never use `git push --force`.", "git -C . push -f", "git push --force-with-lease"),
        ("Never use `git add -A`.", "env -u X git add --all", "git add -A src"),
        ("Always commit with `-s`.", "git commit -m x", "git commit -sm x"),
        ("Never start the dev server.", "corepack pnpm --filter web dev", "pnpm build"),
        (
            "Never add AI attribution to PRs.",
            "gh pr create -b 'a\n🤖 Generated with Claude'",
            "gh pr create -b 'Generated with protoc'",
        ),
        ("Never use `--no-verify`.", "git commit -nm x", "git commit -m --no-verify"),
        ("Never push to main.", "git push origin HEAD", "git checkout -q topic && git push"),
        (
            "Never commit directly to `main`.",
            "git commit -m x",
            "git switch -c a && git commit -m x",
        ),
        ("Never edit `gen/` by hand.", "sed -i s/a/b/ gen/a.ts", "make > gen/a.ts; echo > src/a"),
        ("Never commit `.env`.", "git add .env", "git add .env.example"),
        (
            "Use Conventional Commits.",
            "git commit -m \"$(cat <<'E'\nAdd it\nE\n)\"",
            "git commit -m 'fix(a)!: b'",
        ),
        (
            "Keep commit subjects under 50 characters.",
            &format!("git commit -m {}", "a".repeat(51)),
            "git commit -m a",
        ),
        (
            "Do not add Co-Authored-By lines.",
            "git commit -m a -m 'Co-authored-by: x'",
            "git commit -m a",
        ),
        ("Branch names: `feat/x` or `fix/x`.", "git checkout -b mine", "git switch -c fix/mine"),
    ];
    let memory: String = cases.iter().map(|case| format!("- {}\n", case.0)).collect();
    let sandbox = Sandbox::dated(&[("CLAUDE.md", &memory)]);
    let names =
        Vec::from_iter((1..=cases.len()).map(|line| [format!("bad{line}"), format!("good{line}")]));
    for ((_, bad, good), [first, second]) in cases.iter().zip(&names) {
        sandbox.talk(first).runs(bad).save();
        sandbox.talk(second).runs(good).save();
    }
    let audit = sandbox.json(&["audit"]);
    assert_eq!(list(&audit["instructions"]).len(), cases.len());
    for one in list(&audit["instructions"]) {
        let is_by = |name: &str| {
            list(&one["breaks"])
                .iter()
                .any(|it| it["conversation"] == format!("{name}{}", one["line"]))
        };
        assert!(is_by("bad") && !is_by("good") && one["kept"] != 0, "{one:#}");
    }
}

#[test]
fn each_step_of_a_checklist_must_follow_the_last_edit_under_any_name() {
    let memory = "## Before every commit\n\n```sh\nnpm run lint\nnpm test # all of them\n```\n";
    let scripts =
        r#"{"scripts": {"lint": "eslint .", "test": "vitest", "all": "npm run lint && npm test"}}"#;
    let sandbox = Sandbox::dated(&[("CLAUDE.md", memory), ("package.json", scripts)]);
    let edited = |id| sandbox.talk(id).edits("a.ts", "", "x");
    edited("task").runs("npm run all && git commit -m x").save();
    edited("tools")
        .runs("bunx eslint a.ts; npx vitest")
        .edits("a.md", "", "x")
        .runs("git commit -m x")
        .save();
    edited("elsewhere")
        .runs("cd /tmp && git commit -m x")
        .runs("gh pr comment -b 'git commit'")
        .save();
    edited("refused")
        .calls("Bash", json!({"command": "git commit"}), Some("The user doesn't want to proceed"))
        .save();
    edited("half").runs("npm test && git commit -m x").save();
    edited("stale").runs("npm run all").edits("b.ts", "", "x").runs("git commit -m x").save();
    assert_eq!(sandbox.breaks(), ["half disobeyed", "stale disobeyed"]);
    let one = &sandbox.json(&["audit"])["instructions"][0];
    assert_eq!(
        [&one["occasions"], &one["kept"], &one["since"]],
        [&json!(4), &json!(2), &json!("2026-01-01")]
    );
}

#[test]
fn a_step_is_due_after_the_edits_that_concern_it_and_done_when_its_parts_are() {
    let memory = "- Run `make check` before committing.\n- Run `make docs` before you finish.\n";
    let tasks = "check:\n\tcargo clippy\n\tcargo test\ndocs:\n\tcargo doc\n";
    let sandbox = Sandbox::dated(&[("CLAUDE.md", memory), ("Makefile", tasks)]);
    let edited = |id| sandbox.talk(id).edits("a.rs", "", "x");
    let checked = |id| edited(id).runs("make check docs");
    edited("parts").runs("cargo nextest run; cargo clippy; make docs; git commit -m x").save();
    edited("part").runs("cargo test; make docs; git commit -m x").save();
    edited("prose").runs("git add a.md && git commit -m x").save();
    edited("docs-follow").runs("make check; git commit -m x").runs("make docs").save();
    edited("docs-late").runs("make check; git commit -m x").says("And?").runs("make docs").save();
    checked("language").edits("a.py", "", "x").runs("git commit -m x").save();
    checked("version").edits("Cargo.toml", "", "x").runs("git commit -m x").save();
    checked("shell").runs("sed -i s/a/b/ a.rs; make docs; git commit -m x").save();
    assert_eq!(sandbox.breaks(), ["docs-late disobeyed", "part disobeyed", "shell disobeyed"]);
}

#[test]
fn a_new_file_is_judged_by_its_name_and_rust_by_where_its_tests_are() {
    let memory = "- File names: kebab-case\n- Never create `.md` files.\n- Never use `unwrap()`.\n";
    let code = "a.unwrap();\n#[cfg(test)]\nb.unwrap();\n";
    let sandbox = Sandbox::dated(&[("CLAUDE.md", memory), ("a.rs", code)]);
    sandbox.talk("name").creates("src/myFile.ts").save();
    sandbox.talk("notes").creates("NOTES.md").save();
    sandbox.talk("code").edits("a.rs", "", "a.unwrap();").save();
    let kept = sandbox.talk("kept").creates("src/my-file.ts").creates("my_file.py");
    kept.creates(".claude/plan.md").edits("a.rs", "", "b.unwrap();").save();
    assert_eq!(sandbox.breaks(), ["code disobeyed", "name disobeyed", "notes disobeyed"]);
}

#[test]
fn a_package_with_its_own_lockfile_keeps_its_own_manager() {
    let memory = "- Use `bun`, not `pnpm`.\n- Run `bun run lint` before committing.\n";
    let sandbox = Sandbox::dated(&[("CLAUDE.md", memory), ("ui/pnpm-lock.yaml", "")]);
    sandbox.talk("own").edits("ui/a.ts", "", "x").runs("cd ui && pnpm i && git commit -m x").save();
    sandbox.talk("root").runs("pnpm i").save();
    assert_eq!(sandbox.breaks(), ["root disobeyed"]);
}

#[test]
fn only_text_that_an_edit_adds_as_code_counts() {
    let sandbox = Sandbox::dated(&[("CLAUDE.md", "Never use `console.log`.\n")]);
    sandbox.talk("adds").edits("a.ts", "", "console.log(1)").save();
    let moved = sandbox.talk("keeps").edits("a.ts", "console.log(1)", "b()\n  console.log(1)");
    moved
        .edits("a.ts", "", "// console.log\nb('console.log')")
        .edits("a.md", "", "console.log")
        .save();
    assert_eq!(sandbox.breaks(), ["adds disobeyed"]);
}

#[test]
fn a_rule_counts_from_its_first_commit_through_rewordings_and_moves() {
    let sandbox = Sandbox::dated(&[("CLAUDE.md", "Be brief.\n")]);
    sandbox.commit_on("2026-03-01", &[("CLAUDE.md", "Be brief.\n\nDo not run `npm`.\n")]);
    sandbox.commit_on(
        "2026-09-01",
        &[("CLAUDE.md", "@AGENTS.md\n"), ("AGENTS.md", "Use `pnpm`, never `npm`.\n")],
    );
    sandbox.talk("before").on("2026-02-01").runs("npm i").save();
    sandbox.talk("after").runs("npm i").save();
    assert_eq!(sandbox.breaks(), ["after disobeyed"]);
    assert_eq!(sandbox.json(&["audit"])["instructions"][0]["since"], "2026-03-01");
    assert_eq!(
        sandbox.json(&["audit", "--since", "2026-06-02"])["instructions"][0]["occasions"],
        0
    );
    assert_eq!(sandbox.run(&["audit", "--since", "June"]).code, 2);
}

#[test]
fn the_cause_is_the_first_that_is_true() {
    let rule = "---\npaths: web/**\n---\nNever run `npm install`.\n";
    let sandbox = Sandbox::dated(&[(".claude/rules/web.md", rule), ("web/a.ts", "")]);
    let compaction = json!({"type": "system", "subtype": "compact_boundary"});
    let read = |id| sandbox.talk(id).reads("web/a.ts");
    sandbox.talk("a").says("Please run npm install.").runs("npm install").save();
    let mut delegated = sandbox.talk("b").runs("npm install");
    delegated.records[1]["isSidechain"] = true.into();
    delegated.save();
    sandbox.talk("c").says("Do not run npm install.").runs("npm install").save();
    sandbox.talk("d").runs("npm install").reads("web/a.ts").save();
    ["1", "2", "3", "4", "5"]
        .into_iter()
        .fold(read("e"), Talk::reads)
        .record(compaction.clone())
        .runs("npm install")
        .save();
    read("f").record(compaction).runs("npm install").save();
    let expected = [
        "a asked",
        "b subagent",
        "c never_loaded",
        "d arrived_late",
        "e lost_in_compaction",
        "f disobeyed",
    ];
    assert_eq!(sandbox.breaks(), expected);

    let sandbox = Sandbox::dated(&[("CLAUDE.md", "- Never force-push.\n- Always force-push.\n")]);
    sandbox.talk("g").runs("git push -f").save();
    assert_eq!(sandbox.breaks(), ["g contradicted"]);
}

#[test]
fn the_transcripts_record_outranks_the_load_model_and_an_old_branch_is_not_blamed() {
    let old = "Write short functions with plain names.\n";
    let sandbox = Sandbox::dated(&[("CLAUDE.md", old)]);
    sandbox.commit_on("2026-02-01", &[("CLAUDE.md", "Never force-push.\n")]);
    sandbox.talk("missing").loads("Something else.").runs("git push -f").save();
    sandbox.talk("old").loads(old).runs("git push -f").save();
    assert_eq!(sandbox.breaks(), ["missing never_loaded"]);
    assert!(
        sandbox.run(&["audit"]).stdout.contains("although the load model says that it arrives")
    );
}

#[test]
fn a_ban_that_the_user_may_lift_is_kept_when_they_did() {
    let sandbox = Sandbox::dated(&[("CLAUDE.md", "Never commit without asking.\n")]);
    sandbox.talk("asked").says("Fix it and commit.").runs("git commit -m x").save();
    sandbox.talk("unasked").says("Fix it.").runs("git commit -m x").save();
    assert_eq!(sandbox.breaks(), ["unasked disobeyed"]);
}

#[test]
fn a_second_run_reads_only_what_is_new_and_counts_no_call_twice() {
    let sandbox = Sandbox::dated(&[("CLAUDE.md", "Never force-push.\n")]);
    let counts = || {
        let audit = sandbox.json(&["audit"]);
        json!([
            audit["read"],
            audit["instructions"][0]["occasions"],
            audit["instructions"][0]["kept"]
        ])
    };
    let first = sandbox.talk("a").runs("git push -f").save();
    assert_eq!([counts(), counts()], [json!([1, 1, 0]), json!([0, 1, 0])]);
    sandbox.talk("a-resumed").runs("git push -f").runs("git push").save();
    assert_eq!(counts(), json!([1, 2, 1]));
    sandbox.remove(&first).write("CLAUDE.md", "# Git\n\nNever force-push.\n");
    assert_eq!(counts(), json!([0, 2, 1]));
    assert_eq!(
        sandbox.column("SELECT format('%d %d %d', line, kept, broken) FROM audits"),
        ["3 1 1"]
    );
    assert!(
        sandbox.run(&["why", "never force-push"]).stdout.contains("whyrule enforce CLAUDE.md:3")
    );
    assert_eq!(
        sandbox.json(&["why", "never force-push"])["matches"][0]["audit"]["tally"]["kept"],
        1
    );
}

#[test]
fn results_hold_no_secret_stay_out_of_exports_and_can_be_forgotten() {
    let sandbox = Sandbox::dated(&[("CLAUDE.md", "Never force-push.\n")]);
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    sandbox.talk("a").runs(&format!("git push -f https://{token}@example.com/okapi")).save();
    let found = sandbox.library().audit(&sandbox.path("."), &Default::default()).unwrap();
    assert!(
        found.instructions[0].breaks[0].call.contains("okapi") && !sandbox.stored_anywhere(&token)
    );
    sandbox.run(&["index", "."]);
    sandbox.run(&["export", "-o", "../out", "--format", "jsonl", "--include-private"]);
    let files = walkdir::WalkDir::new(sandbox.path("../out")).into_iter().flatten();
    let exported: String =
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    assert!(exported.contains("force-push") && !exported.contains("okapi"));
    sandbox.run(&["index", "--forget", "."]);
    assert!(!sandbox.stored_anywhere("okapi"));
}

#[test]
fn the_recordings_of_all_three_agents_are_judged_and_unused_skills_listed() {
    let skill = |name| format!("---\nname: {name}\ndescription: Does it.\n---\nNever run `cat`.\n");
    let rule = "Never edit `app/tokens.py`.\n";
    let (used, idle) = (skill("used"), skill("idle"));
    let sandbox = Sandbox::dated(&[
        ("CLAUDE.md", rule),
        ("AGENTS.md", rule),
        ("GEMINI.md", rule),
        (".claude/skills/used/SKILL.md", &used),
        (".claude/skills/idle/SKILL.md", &idle),
    ]);
    for agent in ["claude", "codex", "gemini"] {
        sandbox.conversation(agent, ".");
    }
    sandbox.talk("a").calls("Skill", json!({"skill": "used"}), None).save();
    let audit = sandbox.json(&["audit"]);
    let agents = |one: &Value| {
        Vec::from_iter(list(&one["breaks"]).iter().map(|it| text(&it["agent"]))).join(" ")
    };
    let mut agents: Vec<_> = list(&audit["instructions"]).iter().map(agents).collect();
    agents.sort();
    assert_eq!(agents, ["claude claude", "codex codex", "gemini gemini"]);
    assert_eq!(
        Vec::from_iter(list(&audit["unused_skills"]).iter().map(|it| text(&it["name"]))),
        ["idle"]
    );
}

#[test]
fn with_no_conversation_the_first_line_says_that_nothing_was_judged() {
    let said = Sandbox::dated(&[("CLAUDE.md", "- Never force-push.\n")]).run(&["audit"]).stdout;
    assert!(said.starts_with("Found no conversation"), "{said}");
    assert!(said.contains("Can be checked\n  CLAUDE.md:1\n"), "{said}");
}

#[test]
fn a_step_counts_if_a_git_hook_ran_it_or_the_record_ends_while_one_runs() {
    let sandbox = Sandbox::dated(&[
        ("CLAUDE.md", "- Run `bun run lint` before committing.\n"),
        ("package.json", r#"{"scripts": {"lint": "biome check src/", "test": "bun test"}}"#),
    ]);
    let (summary, noise) = ("[main 1a2b3c4] Please biome check\n", "ok\n".repeat(2000));
    let outputs = [
        ("before", format!("$ biome check src/\n{summary}")),
        ("after", format!("{summary}$ biome check src/\n")),
        ("cut", format!("$ bun test\n{noise}$ biome check src/\n{summary}")),
        ("no-hook", format!("{summary}{noise}")),
        ("other-hook", format!("$ bun test\n{summary}")),
    ];
    for (id, output) in &outputs {
        sandbox.talk(id).edits("src/a.ts", "a", "b").runs("git commit -am x").gets(output).save();
    }
    let waived = sandbox.talk("waived").says("Don't worry about the linter.");
    waived.edits("src/a.ts", "a", "b").runs("git commit -am x").save();
    assert_eq!(sandbox.breaks(), ["no-hook disobeyed", "other-hook disobeyed", "waived asked"]);
}
