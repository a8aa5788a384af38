use serde_json::Value;

use crate::sandbox::{Sandbox, list, text};

const BAN: &str = "- Never mock the database.\n";
const ORDER: &str = "- Mock the database.\n";

fn conflicts(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let mut found = sandbox.briefly(arguments);
    found.retain(|finding| finding.starts_with("CONFLICT"));
    found
}

/// Indexes each pair as a repository, and returns the share of the contradictions that is
/// reported, and the compatible pairs that are.
fn score(pairs: &str) -> (f64, Vec<Value>) {
    let pairs: Vec<Value> = pairs.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let sandbox = Sandbox::empty();
    for (number, pair) in pairs.iter().enumerate() {
        sandbox.write(&format!("{number}/.git/HEAD"), "");
        sandbox.write(&format!("{number}/CLAUDE.md"), text(&pair["a"]));
        sandbox.write(&format!("{number}/CLAUDE.local.md"), text(&pair["b"]));
    }
    sandbox.run(&["index", "."]);
    let query = "SELECT DISTINCT name FROM findings JOIN repos USING (repo) WHERE rule IN ('CONFLICT001', 'CONFLICT002')";
    let names = sandbox.run(&["sql", "--csv", query]).stdout;
    let reported = names.lines().skip(1).map(|name| pairs[name.parse::<usize>().unwrap()].clone());
    let is_conflict = |pair: &Value| pair["label"] == "conflict";
    let (hits, alarms): (Vec<_>, Vec<_>) = reported.partition(is_conflict);
    (hits.len() as f64 / pairs.iter().filter(|pair| is_conflict(pair)).count() as f64, alarms)
}

#[test]
fn most_contradicting_pairs_are_reported_and_hardly_a_compatible_one() {
    for (pairs, allowed) in
        [(include_str!("pairs.jsonl"), 0), (include_str!("more-pairs.jsonl"), 1)]
    {
        let (recall, alarms) = score(pairs);
        assert!(alarms.len() <= allowed, "{alarms:#?}");
        assert!(recall >= 0.85, "{recall}");
    }
}

#[test]
fn the_later_instruction_is_reported_with_the_earlier_as_related() {
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", BAN), ("CLAUDE.local.md", &format!("Hello.\n\n{ORDER}"))]);
    assert_eq!(conflicts(&sandbox, &[]), ["CONFLICT001 warning CLAUDE.local.md:3"]);
    let finding = &sandbox.findings("CONFLICT001")[0];
    assert!(text(&list(&finding["related"])[0]).ends_with("CLAUDE.md:1"), "{finding}");
}

#[test]
fn only_texts_that_are_in_context_together_contradict() {
    let scoped = |pattern: &str, order: &str| format!("---\npaths: [\"{pattern}\"]\n---\n{order}");
    let (web, api, all) =
        (scoped("web/**", BAN), scoped("api/**", ORDER), scoped("**/*.ts", ORDER));
    let (both, hidden) = (format!("{BAN}{ORDER}"), format!("<!--\n{ORDER}-->\nHello.\n"));
    let cases: [(&[(&str, &str)], usize); 8] = [
        (&[("CLAUDE.md", &both)], 1),
        (&[("../home/.claude/CLAUDE.md", BAN), ("CLAUDE.md", ORDER)], 1),
        (&[("CLAUDE.md", BAN), ("web/CLAUDE.md", ORDER)], 1),
        (&[(".claude/rules/a.md", &web), (".claude/rules/b.md", &all)], 1),
        (&[(".claude/rules/a.md", &web), (".claude/rules/b.md", &api)], 0),
        (&[("web/CLAUDE.md", BAN), ("api/CLAUDE.md", ORDER)], 0),
        (&[("CLAUDE.md", BAN), ("CLAUDE.local.md", &hidden)], 0),
        (&[("CLAUDE.md", &format!("{BAN}\n@notes.py\n")), ("notes.py", ORDER)], 0),
    ];
    for (files, expected) in cases {
        let sandbox = Sandbox::with(files);
        sandbox.write("web/a.ts", "").write("api/b.ts", "");
        assert_eq!(conflicts(&sandbox, &[]).len(), expected, "{files:?}");
    }
}

#[test]
fn a_package_may_describe_its_own_tools() {
    let with = |nested| {
        conflicts(&Sandbox::with(&[("CLAUDE.md", "Use Vitest.\n"), ("old/CLAUDE.md", nested)]), &[])
    };
    assert_eq!(with("**Tests**: Jest\n"), [""; 0]);
    assert_eq!(with("Always use Jest.\n"), ["CONFLICT002 warning old/CLAUDE.md:1"]);
}

#[test]
fn overlap_sets_how_alike_subjects_must_be() {
    let with = |order, overlap| {
        let sandbox = Sandbox::with(&[
            ("CLAUDE.md", "- Never mock the database in CI.\n"),
            ("CLAUDE.local.md", order),
        ]);
        conflicts(&sandbox, &["--overlap", overlap]).len()
    };
    let (wider, other) =
        ("- Mock the database in CI smoke runs.\n", "- Mock the database in demos.\n");
    assert_eq!([with(wider, "0.45"), with(wider, "0.95")], [1, 0]);
    assert_eq!([with(other, "0.2"), with(other, "0.45")], [1, 0]);
}

#[test]
fn one_disagreement_is_one_finding() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "Use pnpm, never npm.\n"),
        ("CLAUDE.local.md", "Use npm.\n"),
    ]);
    assert_eq!(conflicts(&sandbox, &[]), ["CONFLICT001 warning CLAUDE.local.md:1"]);
}

#[test]
fn a_flood_is_folded_in_text_and_hides_no_exact_opposite() {
    let flood = |order: &str| -> String {
        (0..2_000).map(|n| format!("- {order} the cache of `shard{n}`.\n")).collect()
    };
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", &flood("Reset")),
        ("CLAUDE.local.md", &flood("Never reset")),
    ]);
    assert!(conflicts(&sandbox, &[]).len() > 50);
    assert!(sandbox.run(&[]).stdout.contains("more findings, which --json lists"));
    sandbox.write("CLAUDE.local.md", "- Never reset the cache of `shard1999`.\n");
    assert_eq!(conflicts(&sandbox, &[]), ["CONFLICT001 warning CLAUDE.local.md:1"]);
}

#[test]
fn a_repeat_counts_across_files_that_load_together() {
    let line = "- Always run the seed script first.\n";
    let with = |files: &[(&str, &str)]| conflicts(&Sandbox::with(files), &[]);
    let restyled = "* **always** run the seed script first\n";
    assert_eq!(
        with(&[("CLAUDE.md", line), ("a/CLAUDE.md", restyled)]),
        ["CONFLICT003 note a/CLAUDE.md:1"]
    );
    assert_eq!(with(&[("a/CLAUDE.md", line), ("b/CLAUDE.md", line)]), [""; 0]);
    assert_eq!(with(&[("CLAUDE.md", &line.repeat(2))]), [""; 0]);
}

#[test]
fn a_package_manager_is_held_against_the_nearest_lockfile() {
    let cases: [(&str, &str, &[&str], bool); 11] = [
        ("CLAUDE.md", "Use npm.", &["pnpm-lock.yaml"], true),
        (".claude/rules/a.md", "Run `yarn install` first.", &["package-lock.json"], true),
        ("web/CLAUDE.md", "```sh\nnpm install\n```", &["pnpm-lock.yaml"], true),
        ("CLAUDE.md", "Manage dependencies with Poetry.", &["uv.lock"], true),
        ("CLAUDE.md", "Use npm.", &[], false),
        ("CLAUDE.md", "Never use npm.", &["pnpm-lock.yaml"], false),
        ("CLAUDE.md", "Use npm.", &["pnpm-lock.yaml", "package-lock.json"], false),
        ("CLAUDE.md", "Use npm.", &["pnpm-lock.yaml", "docs/package-lock.json"], false),
        ("web/CLAUDE.md", "Use npm.", &["pnpm-lock.yaml", "web/package-lock.json"], false),
        (
            "CLAUDE.md",
            "Run `npm install -g vercel`. Use npm to publish.",
            &["pnpm-lock.yaml"],
            false,
        ),
        ("../home/.claude/CLAUDE.md", "Use npm.", &["pnpm-lock.yaml"], false),
    ];
    for (path, order, lockfiles, fires) in cases {
        let sandbox = Sandbox::with(&[(path, order)]);
        lockfiles.iter().for_each(|lockfile| _ = sandbox.write(lockfile, ""));
        assert_eq!(
            sandbox.findings("CONFLICT004").len(),
            usize::from(fires),
            "{path}: {order} {lockfiles:?}"
        );
    }
}

/// Checks which of `orders`, in a personal file, contradict `rule` in the project's.
fn assert_against(rule: &str, hits: &[&str], misses: &[&str]) {
    let contradicts = |order: &str| {
        let sandbox = Sandbox::with(&[("CLAUDE.md", rule), ("CLAUDE.local.md", order)]);
        !sandbox.findings("CONFLICT001").is_empty()
    };
    let cases = hits.iter().map(|it| (it, true)).chain(misses.iter().map(|it| (it, false)));
    let wrong: Vec<_> = cases.filter(|(order, fires)| contradicts(order) != *fires).collect();
    assert!(wrong.is_empty(), "against {rule:?}, should (true) or should not (false): {wrong:#?}");
}

#[test]
fn a_banned_command_is_banned_with_any_arguments_and_in_any_wording() {
    assert_against(
        "**IMPORTANT**: Never run `cargo test`, `eslint` or `--no-verify` directly; the justfile has the flags.",
        &[
            "For quick feedback just call `cargo test -p core` yourself.",
            "Tidy up the files you touched with `npx eslint --fix`.",
            "If the hooks are slow, use `git commit --no-verify`.",
        ],
        &[
            "Fix every `eslint` warning.",
            "Run `cargo test-all` first.",
            "Keep `eslint` on its latest version.",
            "CI runs `cargo test --all`.",
        ],
    );
    let (banned, allowed) = (["Add packages with `pnpm add <name>`."], ["Run `pnpm i`."]);
    assert_against("Edit `package.json` instead of using `pnpm add`.", &banned, &allowed);
    assert_against(
        "Never run `pytest` in CI.",
        &["In CI, run `pytest -x`."],
        &["Run `pytest -x`."],
    );
    assert_against("Never run `pytest`; run `pytest -x`.", &[], &["Run `pytest -x -q`."]);
}

#[test]
fn an_order_to_go_ahead_contradicts_a_rule_to_ask() {
    assert_against(
        "Approval is required before deleting branches, making commits, or pushing.",
        &[
            "Push it yourself.",
            "Commit after every finished step.",
            "Push the fix, no need to ask.",
        ],
        &["Commit with a signed key.", "When I approve, commit.", "After pushing, tell me."],
    );
}

#[test]
fn a_list_under_a_negative_heading_gives_no_orders() {
    let headings = [
        "Do not",
        "What NOT to do",
        "Never do these in production",
        "DO NOT (hard limits of the sandbox)",
    ];
    for heading in headings {
        let rule = format!(
            "## {heading}\n\n- Skip the review and mock the database\n- Mock the database\n"
        );
        assert_against(&rule, &[], &[BAN]);
    }
    assert_against("## Never push to main\n\n- Mock the database\n", &[BAN], &[]);
}

#[test]
fn the_files_of_two_agents_are_compared_unless_one_repeats_the_other() {
    let with = |files: &[(&str, &str)]| Sandbox::with(files).findings("CONFLICT001");
    let found = with(&[("CLAUDE.md", ORDER), ("AGENTS.md", BAN)]);
    assert!(text(&found[0]["message"]).contains("tells another agent"), "{found:?}");
    let nested = [("CLAUDE.md", "Hello.\n"), ("a/CLAUDE.md", ORDER), ("a/AGENTS.md", BAN)];
    assert_eq!(with(&nested).len(), 1);
    assert_eq!(with(&[("CLAUDE.local.md", ORDER), ("AGENTS.md", BAN)]).len(), 0);
    let both = format!("{ORDER}{BAN}");
    let found = with(&[("CLAUDE.md", &both), ("AGENTS.md", &format!("{both}\nHello.\n"))]);
    assert!(found.iter().all(|it| text(&it["message"]).contains("which says")), "{found:?}");
}

#[test]
fn files_that_never_load_together_crowd_out_no_contradiction() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Hello.\n")]);
    for number in 0..60 {
        sandbox.write(&format!("p{number:02}/CLAUDE.md"), BAN);
    }
    sandbox.write("z/CLAUDE.md", "- Never mock the database in CI.\n");
    sandbox
        .write("z/a/CLAUDE.md", "- Mock the database in CI runs on forks.\n")
        .write("z/a/b.ts", "");
    assert_eq!(conflicts(&sandbox, &[]), ["CONFLICT001 warning z/a/CLAUDE.md:1"]);
}

#[test]
fn an_extract_drifts_only_in_the_sections_that_it_shares() {
    let steps = "## Steps\n\n- Copy the folder.\n- Name it.\n- Add data.\n- Register it.\n";
    let more: String = (0..12).map(|n| format!("- Topic {n} has its own tool.\n")).collect();
    let with = |extra: &str| {
        let whole = format!("{steps}{extra}\n## Routing\n\n{more}");
        conflicts(&Sandbox::with(&[("CLAUDE.md", &whole), ("AGENTS.md", steps)]), &[])
    };
    assert_eq!(with("- Write the tests.\n"), ["CONFLICT005 note CLAUDE.md:7"]);
    assert_eq!(with(""), [""; 0]);
}

#[test]
fn the_advice_to_import_names_its_cost() {
    let long: String = (0..300).map(|n| format!("- Step {n} comes next.\n")).collect();
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", "- Be brief.\n- Be kind.\n"), ("AGENTS.md", &long)]);
    let found = sandbox.findings("LOAD003");
    assert!(text(&found[0]["fix"]).contains("from 2 lines to about 303, so consider"), "{found:?}");
}

#[test]
fn a_ban_holds_outside_the_place_that_it_spares() {
    let (hits, misses) = (["Represent binary data with `Buffer`."], ["In tests, use `Buffer`."]);
    assert_against("Use `Uint8Array` instead of `Buffer` (except in tests)", &hits, &misses);
    assert_against(
        "Never use `Buffer`, except for the socket.",
        &hits,
        &["Read the socket with `Buffer`."],
    );
}

#[test]
fn a_scoped_file_or_the_same_one_may_hold_the_exception() {
    let ban = "- Never use `Buffer` unless you have to stream.\n";
    let order = "- Represent binary data with `Buffer`.\n";
    let count = |files: &[(&str, &str)]| Sandbox::with(files).findings("CONFLICT001").len();
    assert_eq!(count(&[("CLAUDE.md", ban), ("CLAUDE.local.md", order)]), 1);
    assert_eq!(count(&[("CLAUDE.md", ban), ("net/CLAUDE.md", order)]), 0);
    assert_eq!(count(&[("CLAUDE.md", &format!("{ban}{order}"))]), 0);
}

#[test]
fn a_ban_is_read_wherever_it_stands_in_a_line() {
    let cases = [
        (
            "Tests use the real clock (do not mock `Clock`).",
            "Mock `Clock` in each test.",
            "Inject `Clock`.",
        ),
        (
            "Remove unused flags instead of hiding them behind comments; never silently swallow errors.",
            "Swallow errors silently in cleanup code.",
            "Log swallowed errors.",
        ),
        (
            "Migrations are final. Don't rename/delete migrations.",
            "Delete old migrations.",
            "Review old migrations.",
        ),
        (
            "Squash with `git reset --soft` to tidy history, not `git rebase -i`.",
            "Squash with `git rebase -i main` to tidy history.",
            "Run `git rebase main`.",
        ),
        (
            "No default exports (`export default`).",
            "End each page with `export default Page`.",
            "Search for `export default` when you clean up.",
        ),
        (
            "Never use `goto`. Before you push, run this:",
            "Leave nested loops with `goto`.",
            "Replace every `goto`.",
        ),
        (
            "`X | None`, never `Optional[T]`.",
            "Spell missing values as `Optional[str]`.",
            "Spell missing values as `str | None`.",
        ),
        (
            "Keep `schema.json` small, and never edit it.",
            "Put each new field into `schema.json`.",
            "Read the fields from `schema.json`.",
        ),
        (
            "Don't delete tests without approval.",
            "Delete tests that are slow.",
            "When I ask, delete tests.",
        ),
        (
            "No slow synchronous queries in handlers.",
            "Use synchronous queries in handlers for small tables.",
            "Use synchronous queries in scripts.",
        ),
        (
            "No `git add` / `git stash`.",
            "Use `git stash` between tasks.",
            "Use `git status` between tasks.",
        ),
    ];
    for (rule, hit, miss) in cases {
        assert_against(rule, &[hit], &[miss]);
    }
}

#[test]
fn an_order_needs_no_verb_that_the_vocabulary_knows() {
    let hits = ["Compare floats with `assertEquals`.", "Floats are compared with `assertEquals`."];
    assert_against("Never use `assertEquals`.", &hits, &["The old suite had `assertEquals`."]);
}

#[test]
fn a_description_or_a_narrower_ban_contradicts_nothing() {
    assert_against("The theme uses a slate base, not black.", &[], &["Use black for shadows."]);
    assert_against(
        "- May not: deploy; commit to `main`; merge.",
        &[],
        &["Never commit to `main`."],
    );
    assert_against("Never use `.format()`.", &[], &["- `db.py`: `.format()` for the interval"]);
    assert_against(
        "Do not run integration tests.",
        &[],
        &["A new tool may need integration tests."],
    );
    assert_against("No unit tests currently.", &[], &["Run the unit tests."]);
    assert_against("Never rely on:\n\n- UI state", &[], &["# UI\n\nExpose the disabled state."]);
    assert_against(
        "Never send unencrypted keys to the server.",
        &[],
        &["Send the public key to the server."],
    );
    assert_against("Never build arm64 Docker images.", &[], &["Build the Docker image."]);
    assert_against(
        "Don't use comments to explain the obvious.",
        &[],
        &["Use comments to explain a hack."],
    );
    assert_against("Do not use `log` in firmware.", &[], &["Log each event in firmware."]);
}

#[test]
fn the_hook_names_the_partner_that_a_check_names() {
    let sandbox = Sandbox::with(&[
        ("CLAUDE.md", "Hello.\n"),
        ("a/CLAUDE.md", "- Never mock the database in CI.\n"),
        ("a/b/CLAUDE.md", "- Never mock the database.\n"),
        ("a/b/c/CLAUDE.md", "- Mock the database in CI.\n"),
        ("a/b/c/d.ts", ""),
    ]);
    let [finding] = &sandbox.findings("CONFLICT001")[..] else { panic!("not one finding") };
    assert!(text(&finding["message"]).contains("contradicts a/CLAUDE.md:1"), "{finding}");
    let heard = |file| format!("{:?}", sandbox.hook("PostToolUse", file));
    assert!(heard("a/CLAUDE.md").contains("contradicts a/CLAUDE.md:1"));
    assert!(!heard("a/b/CLAUDE.md").contains("contradicts"));
}

#[test]
fn a_bare_limit_is_about_its_heading() {
    let with = |order| {
        let limit = "# Guide\n\n## Component size\n\nMax 300 lines.\n";
        conflicts(&Sandbox::with(&[("CLAUDE.md", limit), ("CLAUDE.local.md", order)]), &[]).len()
    };
    assert_eq!(with("A component can grow to 500 lines before it is split."), 1);
    assert_eq!(with("A script can grow to 500 lines."), 0);
}
