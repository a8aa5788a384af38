use super::checks;
use crate::model::Source;
use crate::parse::document;

fn read(text: &str) -> String {
    let found = checks(&document(&Source::from_text(text), &[]));
    found.iter().map(|one| one.check.to_string()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn plain_wordings_are_understood() {
    let cases = [
        (
            "Always prefix commands with `rtk`.",
            "commands of git and of build tools start with `rtk`",
        ),
        ("Use `npm run build`. Never use `build:js` directly.", "no command uses `run build:js`"),
        ("Always use pnpm (never npm or yarn).", "no command uses `npm` or `yarn`"),
        ("Use `cargo nextest run` instead of `cargo test`.", "no command uses `cargo test`"),
        ("Never edit:\n\n- `gen/`\n", "no edit changes `gen/`"),
        ("`api.ts` is generated. Never edit it by hand.", "no edit changes `api.ts`"),
        ("Never push without asking.", "no command uses `git push`, unless you asked"),
        (
            "Run the tests before you push.",
            "a test command runs between the last edit of code and each push",
        ),
        (
            "After changing `a.sql`, run `make gen`.",
            "`make gen` runs between the last edit of a path like `a.sql` and each commit",
        ),
        (
            "Use Deno (`deno` not `node`, `deno add` not `npm add`).",
            "no command uses `node` or `npm add`",
        ),
        ("Never use git add -A.", "no command uses `git add -A`"),
        ("Do not run `tracker sync`.", "no command uses `tracker sync`"),
        ("Run tests with `make t` instead of `cargo`.", "no command uses `cargo test`"),
        (
            "| Call | Rule |\n|-|-|\n| `git clean/stash` | forbidden |",
            "no command uses `git clean` or `git stash`",
        ),
        ("```sh\nbun run test # not bare `bun test`\n```", "no command uses `bun test`"),
        ("Never start the dev server.", "no command starts a development server"),
        (
            "Never force-push `main`.",
            "no command uses `git push --force main` or `git push --force-with-lease main`",
        ),
        ("Always commit with `--no-verify`.", "each `git commit` has `--no-verify`"),
        ("`dev` is protected — never push to it.", "nothing is pushed to `dev`"),
        ("Forbidden: `make clean`", "no command uses `make clean`"),
        ("Do not edit api/types.ts.", "no edit changes `api/types.ts`"),
        ("Commit only when asked.", "no command uses `git commit`, unless you asked"),
        ("Always work on a feature branch.", "no commit is made on `main`"),
        ("Open pull requests as drafts.", "each `gh pr create` has `--draft`"),
        ("Never commit tokens or `.env`.", "no `git add` names `.env`"),
        ("Do not edit generated files (`a/`, `b.ts`).", "no edit changes `a/` or `b.ts`"),
        ("Never create Markdown files.", "no new file is like `*.md`"),
        ("File names: kebab-case", "no new script's name is in camelCase or snake_case"),
        (
            "## Do not\n\n- Use `text-red-*` in components",
            "no edit adds `text-red-` to source code",
        ),
        ("Do not put AI attribution in PRs.", "no pull request's text has credit to an AI"),
        (
            "## Commits\n\n```\n<type>: <text>\n```",
            "each commit's subject has the form `type(scope): text`",
        ),
        (
            "`make ci` does all; run it before pushing.",
            "`make ci` runs between the last edit of code and each push",
        ),
        (
            "Never commit without running `make ci`.",
            "`make ci` runs between the last edit of code and each commit",
        ),
        (
            "Run cargo fmt before committing Rust code.",
            "`cargo fmt` runs between the last edit of a path like `*.rs` and each commit",
        ),
        (
            "Before you call it done, run `cd web && npm test`.",
            "`npm test` runs between the last edit of a path like `web/` and each commit, or soon after",
        ),
        (
            "PR titles follow Conventional Commits.",
            "each pull request's subject has the form `type(scope): text`",
        ),
    ];
    for (text, check) in cases {
        assert_eq!(read(text), check, "{text}");
    }
}

#[test]
fn descriptions_conditions_and_exceptions_are_left_alone() {
    for text in [
        "The product rewinds with `git reset --hard`.",
        "Rewind restores files, and does not use `git reset`.",
        "Never run `make all` on the server.",
        "Never run `npm`, except to publish.",
        "In tests, never use `time.Sleep`.",
        "Do not modify `consts.ts` without checking its callers.",
        "Do not use Conventional Commits.",
        "Use `root()` (not `os.Getwd()`) when a path comes from git.",
        "The `.bin` files are packed: never `cat` or `grep` them.",
        "Do not run `git commit`; use the skill.",
        "Run the tests in `e2e/` with `make e2e`, not `make test`.",
        "No npm token is stored.",
        "Use `git push -u origin x`, never a bare `git push`.",
        "Never run `make reset` in production.",
        "Do not run `make all` unless I ask or it is needed.",
        "If the cache is stale, wait. Do not run `make clean`.",
        "Never change `version` in `package.json`.",
        "Agents not acting for us must add \"Generated with\" to a commit.",
        "## Before a push\n\n- Lint errors → run `make fix`",
        "Run `npm install` after changes.",
        "The metadata branch `meta/v1` has this format:",
        "You may run `make slow` before committing.",
        "If the build is red, run `make clean` before committing.",
        "## Tests\n\n```sh\nmake test\n```",
    ] {
        assert_eq!(read(text), "", "{text}");
    }
}
