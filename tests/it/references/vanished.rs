//! What git's history shows: ENFORCE006, and the paths and commands that it vouches for.

use crate::sandbox::{Sandbox, list, text};

const CART: &str = "export function cartTotal(cart: Cart) {\n  return sum(cart.items);\n}\n";

/// Each stale finding of `whyrule ARGUMENTS`, as its line and message.
fn stale(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let report = sandbox.json(arguments);
    let rules = ["ENFORCE004", "ENFORCE005", "ENFORCE006"];
    let found = list(&report["findings"]).iter().filter(|it| rules.contains(&text(&it["rule"])));
    let mut found = Vec::from_iter(found);
    found.sort_by_key(|it| it["line"].as_u64());
    found.iter().map(|it| format!("{} {}", it["line"], text(&it["message"]))).collect()
}

#[track_caller]
fn expect(sandbox: &Sandbox, wanted: &[&str]) {
    let found = stale(sandbox, &["check"]);
    let fits =
        |(found, wanted): (&String, &&str)| wanted.split('…').all(|part| found.contains(part));
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

/// A project whose instructions name `cartTotal`, and the commit that renamed it.
fn renamed() -> (Sandbox, String) {
    let memory = "Add up a cart with `cartTotal()`.\n";
    let sandbox = Sandbox::committed(&[("CLAUDE.md", memory), ("src/cart.ts", CART)]);
    sandbox.commit("Add a page", &[("src/page.ts", "")]);
    let sha = sandbox.commit("Say sum", &[("src/cart.ts", &CART.replace("Total", "Sum"))]);
    sandbox.commit("Fill the page", &[("src/page.ts", "// Once cartTotal did this.\n")]);
    (sandbox, sha)
}

#[test]
fn a_renamed_name_comes_with_its_commit_and_successor() {
    let (sandbox, sha) = renamed();
    let story = format!("src/cart.ts (commit {sha:.7} renamed it to `cartSum` on …: \"Say sum\")");
    expect(&sandbox, &[&story]);
    assert_eq!(sandbox.findings("ENFORCE006")[0]["removed_by"]["sha"], *sha);
    assert_eq!(stale(&sandbox, &["check", "--rev", "HEAD~1"]).len(), 1);
    assert_eq!(stale(&sandbox, &["check", "--rev", "HEAD~2"]).len(), 0);
    sandbox.write("src/cart.ts", CART);
    expect(&sandbox, &[]);
}

#[test]
fn only_the_projects_own_names_vanish() {
    let memory = "\
- Set `SHOP_TOKEN` first.
- Start it with `shop serve --dry-run`.
- State is kept under `shop.state.{id}`.
- Fetch with `useQuery`, and give it a `staleTime`.
- Never call `rawQuery()`.
- Name hooks after what they do, e.g. `useCart`.
- Prices come from `priceOf`.
- We plan to add `taxRate`.

```ts
const rows = loadRows(db);
```";
    let code = "\
import { useQuery } from 'query';
const token = process.env.SHOP_TOKEN;
program.option('--dry-run');
store.get('shop.state.' + id);
useQuery({
  staleTime: 5,
});
function rawQuery() {}
function useCart() {}
function priceOf() {}
function loadRows() {}
";
    let sandbox = Sandbox::committed(&[("CLAUDE.md", memory), ("src/shop.ts", code)]);
    sandbox.commit("Start again", &[("src/shop.ts", ""), ("lib/price.py", "def priceOf(): pass")]);
    expect(&sandbox, &["1 `SHOP_TOKEN`", "2 `--dry-run`", "3 `shop.state`", "11 `loadRows`"]);
}

#[test]
fn a_line_that_was_written_about_the_removal_is_meant() {
    let sandbox = Sandbox::committed(&[("CLAUDE.md", "Use `cartTotal`.\n"), ("src/cart.ts", CART)]);
    let memory = "Sums come from the server, which took over from `cartTotal`.\n";
    sandbox.commit("Sum on the server", &[("CLAUDE.md", memory), ("src/cart.ts", "")]);
    expect(&sandbox, &[]);
}

#[test]
fn a_name_and_its_instruction_are_followed_from_file_to_file() {
    let memory = "Use `cartTotal`.\n";
    let sandbox = Sandbox::committed(&[("CLAUDE.md", memory), ("src/cart.ts", CART)]);
    sandbox.commit("Split", &[("src/cart.ts", ""), ("src/sums.ts", CART)]);
    sandbox.commit("Drop sums", &[("src/sums.ts", "")]);
    sandbox.commit("Scope", &[("CLAUDE.md", "Be brief.\n"), (".claude/rules/cart.md", memory)]);
    expect(&sandbox, &["it was in src/sums.ts …removed it…Drop sums"]);
}

#[test]
fn a_shallow_or_partial_clone_says_nothing() {
    for (flag, findings) in [("--no-tags", 1), ("--depth=3", 0), ("--filter=blob:none", 0)] {
        let (sandbox, _) = renamed();
        sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
        let origin = format!("file://{}", sandbox.path(".").display());
        sandbox.git(&["clone", "-q", flag, &origin, "../clone"]);
        assert_eq!(stale(&sandbox, &["check", "--project", "../clone"]).len(), findings, "{flag}");
    }
}

#[test]
fn a_stored_result_is_redone_when_the_index_or_head_moves() {
    let sandbox = Sandbox::committed(&[("CLAUDE.md", "Use `cartTotal`.\n"), ("src/cart.ts", CART)]);
    let stories = || {
        sandbox.json(&["index"]);
        sandbox.column("SELECT substr(story, 1, 8) FROM vanished").concat()
    };
    sandbox.write("src/cart.ts", "");
    assert_eq!(stories(), "");
    sandbox.git(&["add", "-A"]);
    assert_eq!(stories(), "a staged");
    sandbox.git(&["commit", "-qm", "Drop it"]);
    assert!(stories().starts_with("commit "));
    sandbox.commit("Bring it back", &[("src/sums.ts", CART)]);
    assert_eq!(stories(), "");
}

#[test]
fn fix_applies_a_rename_that_is_staged_or_committed() {
    let memory = "\
- Sums are in `src/cart.ts:2`, as [the guide](docs/guide.md#sums) says.
- Jobs live in `src/jobs/`.
- Seed with `node scripts/seed.js --all`.
";
    let guide = "# Sums\n\nThey are added up in cents, and rounded at the end.\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        ("src/cart.ts", CART),
        ("src/jobs/mail.ts", "mail"),
        ("docs/guide.md", guide),
        ("scripts/seed.js", "seed"),
    ]);
    sandbox.git(&["mv", "src/jobs", "src/tasks"]);
    sandbox.git(&["mv", "src/cart.ts", "src/trolley.ts"]);
    sandbox.commit("Rename", &[]);
    sandbox.git(&["mv", "src/trolley.ts", "src/basket.ts"]);
    sandbox.git(&["mv", "docs/guide.md", "docs/manual.md"]);
    sandbox.git(&["mv", "scripts/seed.js", "scripts/fill.js"]);
    assert!(
        stale(&sandbox, &[]).concat().contains("a staged change renamed it to `docs/manual.md`")
    );
    sandbox.run(&["check", "--fix"]);
    let mended = [
        ("cart.ts", "basket.ts"),
        ("guide.md", "manual.md"),
        ("jobs", "tasks"),
        ("seed.js", "fill.js"),
    ];
    let mended = mended.iter().fold(memory.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(sandbox.read("CLAUDE.md"), mended);
    expect(&sandbox, &[]);
}

#[test]
fn history_admits_bare_prose_and_overrules_weak_cues() {
    let memory = "\
- Rounding is done by money.py, and taxes by levy.py.
- Output is written by `src/report.py`.
- Keep modules small, e.g. `src/tiny.py`.
- Never import `src/raw.py`.
- Keys are read from `src/keys.py`.
- Build the site with `npm run site`.
";
    let files = ["src/money.py", "src/report.py", "src/tiny.py", "src/raw.py"];
    let sandbox =
        Sandbox::committed(&[("CLAUDE.md", memory), ("src/app.py", ""), ("src/keys.py", "")]);
    let scripts = |name| format!("{{\"scripts\": {{\n\"{name}\": \"vite build\"\n}}}}");
    for file in files {
        sandbox.write(file, file);
    }
    sandbox.write("web/package.json", scripts("site")).write("package.json", scripts("site"));
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-q", "--amend", "-m", "Start"]);
    for file in files {
        sandbox.remove(file);
    }
    sandbox.remove("src/keys.py");
    sandbox.commit("Tidy", &[(".gitignore", "keys.py\n"), ("package.json", &scripts("www"))]);
    let script = "6 …package.json has no script `site` (commit …renamed it to `www`";
    expect(&sandbox, &["1 `money.py` does not exist (commit", "2 `src/report.py`", script]);
}

#[test]
fn a_name_can_leave_the_place_that_the_text_gives_for_it() {
    let memory = "\
- Print with `output::info`.
- Warn with `output::warn`.
- Sum with `cartTotal()` in `src/cart.ts`.
- Sum with `cartTotal()`.
";
    let code = "pub fn info() {}\npub fn warn() {}\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        ("src/cart.ts", CART),
        ("src/output.rs", code),
    ]);
    let after = [
        ("src/cart.ts", ""),
        ("src/sums.ts", CART),
        ("src/output.rs", "pub fn warn() {}"),
        ("src/log.rs", code),
    ];
    sandbox.commit("Move things", &after);
    expect(
        &sandbox,
        &[
            "1 `output::info` is no longer in src/output.rs",
            "3 `cartTotal` is no longer in src/cart.ts",
        ],
    );
}

#[test]
fn a_moved_folder_is_reported_in_a_list_and_in_the_rule_that_it_silenced() {
    let rule = "---\npaths: cli/**\n---\n\n\nIt starts in `cli/main.ts`, by `src/boot.ts`.\n";
    let memory = "## Packages (`packages/`)\n- `web` serves pages\n- `runner` runs jobs\n- `other` is a word\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        (".claude/rules/cli.md", rule),
        ("cli/main.ts", CART),
        ("packages/web/a.ts", ""),
        ("packages/runner/a.ts", ""),
    ]);
    sandbox.git(&["rm", "-rq", "packages/runner"]);
    sandbox.git(&["mv", "cli", "packages/tool"]);
    expect(
        &sandbox,
        &["3 `packages/runner/` does not exist", "6 …renamed it to `packages/tool/main.ts`"],
    );
}

/// A project whose first commit has `files`, and whose second adds the `memory` file.
fn written_later(memory: (&str, &str), files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::committed(files);
    sandbox.commit("Instruct", &[memory]);
    sandbox
}

#[test]
fn a_path_that_was_never_there_needs_a_firm_claim() {
    let memory = "\
- Backups keep the rows in `store_db/`.
- The SDK comes from `sdk-install.sh`, as `src/cart.ts` says.
- Editors also look in `.github/prompts/`.
- Mail is in `src/mail.ts`.
- See `HOOKS.md`.
- Run one test with `pytest src/test_one.py`.
- Import types from `shop-api/src/cart.ts`.
- Clients get hints in `src/list`.
";
    let files = [("src/cart.ts", CART), (".github/ci.yml", ""), ("run.sh", "")];
    expect(&written_later(("CLAUDE.md", memory), &files), &["4 `src/mail.ts`", "5 `HOOKS.md`"]);
    // The first commit may have brought the lines along from any past.
    let imported = Sandbox::committed(&[&files[..], &[("CLAUDE.md", memory)]].concat());
    assert!(stale(&imported, &["check"])[0].starts_with("1 `store_db/`"));
}

#[test]
fn a_line_that_was_reworded_since_means_the_path_as_it_is_now() {
    let files = [("CLAUDE.md", "Posts use `blog/post.html`.\n"), ("blog/post.html", CART)];
    let sandbox = Sandbox::committed(&files);
    sandbox.write("site/index.html", "").git(&["mv", "blog", "site/blog"]);
    sandbox.commit("Move the site", &[]);
    expect(&sandbox, &["renamed it to `site/blog/post.html`"]);
    let memory = "Every old address now gets a plain redirect from `blog/post.html`.\n";
    sandbox.commit("Explain", &[("CLAUDE.md", memory)]);
    expect(&sandbox, &[]);
}

#[test]
fn history_vouches_for_any_programs_argument_and_for_a_runner_that_left() {
    let memory = "\
```sh
packer build images/shop.json
packer build images/other.json
rm images/shop.json
make lint
make bundle
```
Write each plan to `plans/<name>.md`, and list `plans/` first.
";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", memory),
        ("images/shop.json", "{}"),
        ("Makefile", "lint:\n\ttrue\n"),
        ("plans/cart.md", ""),
    ]);
    sandbox.git(&["rm", "-rq", "images", "Makefile", "plans"]);
    expect(&sandbox, &["2 `images/shop.json` does not exist", "5 `make lint` cannot run"]);
}

#[test]
fn a_namesake_in_another_language_or_a_local_value_did_not_vanish() {
    let memory = "Pass `edgeKinds` and `onDrop` to `pushState`.\n\n```ts\nhasCycle(graph);\n```\n";
    let view = "const edgeKinds = {};\nfunction View() {\n  const onDrop = () => {};\n  pushState(url(), {\n  });\n}\n";
    let files = [("CLAUDE.md", memory), ("view.tsx", view), ("graph.go", "func hasCycle() {}\n")];
    let sandbox = Sandbox::committed(&files);
    sandbox.commit("Start again", &[("view.tsx", ""), ("graph.go", "")]);
    expect(&sandbox, &[]);
}

#[test]
fn a_skill_that_the_project_never_had_is_somebody_elses() {
    let skill = "---\ndescription: Helps\n---\nHelp.\n";
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", "Use the `tidy` skill.\nUse the `brainstorm` skill.\n"),
        (".claude/skills/tidy/SKILL.md", skill),
        (".claude/skills/ship/SKILL.md", skill),
    ]);
    for number in 0..10 {
        sandbox.commit("Count", &[("count", &number.to_string())]);
    }
    sandbox.git(&["rm", "-rq", ".claude/skills/tidy"]);
    let [found] = &sandbox.findings("SKILL010")[..] else { panic!("{:?}", sandbox.briefly(&[])) };
    assert_eq!(found["subject"], "tidy");
}

#[test]
fn a_field_that_the_project_declared_can_vanish() {
    let memory = "- `fromCache`\n- `max_depth`\n- `_by_alias`\n- `openIds`\n- `fullPage`\n";
    let code = [
        ("a.ts", "interface Reply {\n  fromCache: boolean;\n}\nshoot({\n  fullPage: true,\n});\n"),
        ("a.rs", "pub struct Walk {\n    pub max_depth: u32,\n}\n"),
        ("a.py", "def start(self):\n    self._by_alias = {}\n"),
        ("a.swift", "class Dock {\n    private var openIds = Set<String>()\n}\n"),
    ];
    let sandbox = Sandbox::committed(&[&code[..], &[("CLAUDE.md", memory)]].concat());
    sandbox.commit("Start again", &code.map(|(file, _)| (file, "")));
    expect(&sandbox, &["`fromCache`", "`max_depth`", "`_by_alias`", "`openIds`"]);
}

#[test]
fn a_name_alone_is_fine_while_it_still_leads_to_the_file() {
    let memory = "- `cart.ts` sums\n- `mail.ts` sends\n\nBoth `cart.ts` and `mail.ts` are small.\n";
    let mail = "export function send(letter: Letter) {\n  post(letter);\n}\n";
    let files = [("api/CLAUDE.md", memory), ("api/cart.ts", CART), ("api/mail.ts", mail)];
    let sandbox = Sandbox::committed(&files);
    sandbox.remove("api/cart.ts");
    sandbox.remove("api/mail.ts");
    sandbox.commit("Sort", &[("api/src/cart.ts", "rewritten"), ("jobs/mail.ts", mail)]);
    expect(&sandbox, &["2 …renamed it to `jobs/mail.ts`"]);
}

#[test]
fn the_commit_that_removes_something_may_say_so_in_any_language() {
    let package = |script| format!("{{\"scripts\": {{\n\"{script}\": \"true\"\n}}}}");
    let memory = "Sums are in `src/cart.ts`.\nCheck them with `npm run sums`.\n";
    let files = [("CLAUDE.md", memory), ("src/cart.ts", CART), ("package.json", &package("sums"))];
    let sandbox = Sandbox::committed(&files);
    sandbox.remove("src/cart.ts");
    let memory = "- `src/cart.ts` ist seit dem letzten großen Umbau endgültig weg.\n\
                  - Auch `npm run sums` gibt es nun wirklich nicht mehr.\n";
    let files = [("CLAUDE.md", memory), ("src/app.ts", ""), ("package.json", &package("lint"))];
    sandbox.commit("Drop sums", &files);
    expect(&sandbox, &[]);
}

#[test]
fn a_document_that_a_subagent_writes_may_come_and_go() {
    let planner =
        "---\nname: planner\ndescription: Plans\n---\nUpdate PLAN.md, then read cart.ts.\n";
    let files = [(".claude/agents/planner.md", planner), ("PLAN.md", ""), ("cart.ts", CART)];
    let sandbox = Sandbox::committed(&[&files[..], &[("app.ts", "")]].concat());
    sandbox.git(&["rm", "-q", "PLAN.md", "cart.ts"]);
    expect(&sandbox, &["`cart.ts` does not exist"]);
}
