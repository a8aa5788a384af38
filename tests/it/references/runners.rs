//! ENFORCE005, runner by runner.

use super::expect;

/// Checks `commands` as the lines of a shell fence.
#[track_caller]
pub fn fence(commands: &str, manifests: &[(&str, &str)], paths: &str) {
    let memory = format!("```bash\n{commands}\n```");
    expect("ENFORCE005", &[&[("CLAUDE.md", memory.as_str())], manifests].concat(), paths);
}

const PACKAGE: (&str, &str) = (
    "package.json",
    r#"{"scripts": {"build": "", "test:unit": "", "lint": ""},
        "devDependencies": {"prisma": "6", "@changesets/cli": "2", "typescript": "5"}}"#,
);
const WORKSPACE: &[(&str, &str)] = &[
    ("package.json", r#"{"scripts": {"lint": ""}}"#),
    ("apps/web/package.json", r#"{"name": "@acme/web", "scripts": {"dev": ""}}"#),
    ("apps/api/package.json", r#"{"name": "@acme/api", "scripts": {"serve": ""}}"#),
];

#[test]
fn npm() {
    let commands = "\
npm ci && npm run build -- --watch
npm run biuld !! package.json has no script `biuld`; did you mean `build`?
CI=1 npm run --silent test:e2e !! no script `test:e2e`
npm test !! did you mean `test:unit`?
npm lint !! did you mean `run lint`?
npm run prisma !!
npm run docs --if-present
npm run <script>
npm run $TASK
npm install --save-dev vitest";
    fence(commands, &[PACKAGE], "");
}

#[test]
fn pnpm_yarn_and_bun_also_run_the_programs_of_dependencies() {
    for runner in ["pnpm", "yarn", "bun"] {
        let commands = "\
RUNNER install --frozen-lockfile
RUNNER lint
RUNNER run build
RUNNER prisma generate
RUNNER changeset
RUNNER tsc --noEmit
RUNNER typecheck !! no script `typecheck`
RUNNER release !! no script `release`
RUNNER cli !! no script `cli`
RUNNER run db:seed !! no script `db:seed`";
        fence(&commands.replace("RUNNER", runner), &[PACKAGE], "");
    }
}

#[test]
fn each_runner_has_its_own_built_in_commands() {
    fence(
        "pnpm deploy out\nyarn clean !!\npnpm clean\nyarn check\npnpm check !!\nbun check",
        &[PACKAGE],
        "",
    );
}

#[test]
fn bun_has_a_test_runner_and_runs_files() {
    let commands = "bun test\nbun run src/main.ts\nbun run src/seed.ts !! `src/seed.ts` does not exist\nbun run test !!";
    fence(commands, &[PACKAGE], "src/main.ts");
}

#[test]
fn workspaces_and_filters() {
    let commands = "\
pnpm --filter @acme/web dev
pnpm -F web run dev
pnpm --filter=./apps/api serve
pnpm --filter '@acme/*' serve
pnpm --filter web... dev
pnpm -r dev
pnpm dev
pnpm --filter @acme/api dev !! apps/api/package.json has no script `dev`
pnpm --filter @acme/wbe dev !! no package is called `@acme/wbe`; did you mean `@acme/web`?
pnpm -r deploy:all !!
npm run dev -w apps/web
npm run dev --workspace=@acme/api !!
yarn workspace @acme/web dev
yarn workspace @acme/web serve !!
yarn workspaces foreach -A run serve
bun --filter @acme/api serve
bun run --filter @acme/api dev !!";
    fence(commands, WORKSPACE, "");
}

#[test]
fn cd_and_folder_flags() {
    let commands = "\
cd apps/web&&npm run dev
cd apps/api && npm run dev !! apps/api/package.json has no script `dev`
npm run lint
(cd apps/web && npm run lint) !!
npm --prefix apps/web run dev
pnpm -C apps/web serve !!
yarn --cwd apps/api serve
cd apps/admin && npm run dev !! the folder `apps/admin` does not exist
cd apps/<name> && npm run other
cd WORKTREE && npm run other
cd ~/src/other && npm run other

cd apps/web
npm run serve !!
cd ../api
npm run \\
  serve

git clone https://example.org/tool.git
cd tool
npm run other";
    fence(commands, WORKSPACE, "");
}

#[test]
fn a_package_file_runs_in_its_package_or_at_the_root() {
    let memory =
        "```sh\nnpm run dev\nnpm run lint\nnpm run serve !! apps/web/package.json has no\n```";
    expect("ENFORCE005", &[&[("apps/web/CLAUDE.md", memory)], WORKSPACE].concat(), "");
}

#[test]
fn composer() {
    let commands = "\
composer install
composer test
composer t
composer run-script test
composer run dev !! composer.json has no script `dev`
composer tset !! did you mean `test`?
composer normalize";
    let manifest = r#"{"scripts": {"test": ["phpunit"]}, "scripts-aliases": {"test": ["t"]},
                       "require-dev": {"ergebnis/composer-normalize": "2"}}"#;
    fence(commands, &[("composer.json", manifest)], "");
}

#[test]
fn make() {
    let commands = "\
make
make -j 4 build lint V=1
make build deploy !! Makefile has no target `deploy`
make fmt-check !! did you mean `format-check`?
make image-web
make api
make release
make ghost !!
make -C docs html
make -C docs pdf !! docs/Makefile has no target `pdf`
make -C site html !! the folder `site` does not exist
make -f mk/release.mk release
make -f mk/release.mk build !!
make build    Builds everything
make build Compile all the code
make biuld Compile all the code !! has no target `biuld`
make sure that it passes";
    let makefile = "SERVICES = web api\n.PHONY: ghost\ninclude mk/*.mk\n-include .env\nbuild lint: deps\n\techo deploy: now\n\
                    ifdef CI\nformat-check:\nendif\nimage-%:\n$(SERVICES):\n";
    fence(
        commands,
        &[("Makefile", makefile), ("mk/release.mk", "release:\n"), ("docs/Makefile", "html:\n")],
        "",
    );
}

#[test]
fn just() {
    let commands = "\
just
just --list
just test unit
just t
just fmt
just db migrate
just db::migrate
just db seed !! no recipe `db::seed`
just tests !! justfile has no recipe `tests`; did you mean `test`?
just version !!";
    let justfile = "import 'tools.just'\nmod db\nversion := '1'\nalias t := test\n\n[group('ci')]\ntest kind='all':\n  echo\n";
    fence(
        commands,
        &[("justfile", justfile), ("tools.just", "fmt:\n"), ("db/mod.just", "migrate:\n")],
        "",
    );
}

#[test]
fn task() {
    let commands = "\
task --list
task build -- --fast
task b
task docs:serve
task start:web
task docs:build !! no task `docs:build`
task build lint !! Taskfile.yml has no task `lint`
task -d docs serve";
    let taskfile = "version: '3'\nincludes:\n  docs: ./docs\ntasks:\n  build:\n    aliases: [b]\n  start:*: echo\n";
    fence(
        commands,
        &[("Taskfile.yml", taskfile), ("docs/Taskfile.yml", "tasks:\n  serve: echo\n")],
        "",
    );
}

#[test]
fn cargo() {
    let commands = "\
cargo +nightly fmt --all
cargo deny check
cargo lint
cargo lints
cargo xtask dist !! no alias `xtask`
cargo test -p acme-core --test parse -- --bin other
cargo test -p acme-core --test TEST
cargo test -p acme-cor !! did you mean `acme-core`?
cargo test -p acme-core --test render !! no test `render`
cargo run --bin acme-core
cargo run --bin daemon
cargo run --bin seed
cargo run --bin server !! no binary `server`
cargo run --example basic
cargo run --example basics !! did you mean `basic`?
cargo update -p serde";
    let manifests = [
        ("Cargo.toml", "[workspace]\nmembers = ['core']\n"),
        ("core/Cargo.toml", "[package]\nname = 'acme-core'\n[[bin]]\nname = 'daemon'\n"),
        (".cargo/config.toml", "[alias]\nlint = 'clippy'\n"),
    ];
    fence(
        commands,
        &manifests,
        "core/src/main.rs core/src/bin/seed.rs core/tests/parse.rs core/examples/basic/main.rs",
    );
}

#[test]
fn uv_and_poetry() {
    let commands = "\
RUNNER lock
RUNNER run acme --help
RUNNER run -- pytest -x
RUNNER run datasette
RUNNER run acme-serve !! pyproject.toml has no script `acme-serve`
RUNNER run python scripts/seed.py
RUNNER run python scripts/wipe.py !! `scripts/wipe.py` does not exist
RUNNER run python -m acme.jobs !!";
    for (runner, manifest) in [
        ("uv", "[project]\ndependencies = ['Datasette>=1']\n[project.scripts]\nacme = 'a:b'\n"),
        (
            "poetry",
            "[tool.poetry.dependencies]\ndatasette = '1'\n[tool.poetry.scripts]\nacme = 'a:b'\n",
        ),
    ] {
        fence(
            &commands.replace("RUNNER", runner),
            &[("pyproject.toml", manifest)],
            "scripts/seed.py acme/cli.py",
        );
    }
}

#[test]
fn python_modules() {
    let commands = "\
python -m acme
python3 -m acme.cli serve -m fast
python -m acme.cly !! did you mean `acme.cli`?
python -m acmee !! did you mean `acme`?
python -m benchmarks.run !! the module `benchmarks.run` does not exist
python -m acme.jobs !! `acme.jobs.__main__` does not exist
python -m http.server
python -m pytest
python -m some_tool
python -c 'import gone.py'";
    fence(
        commands,
        &[("pyproject.toml", "[project]\n")],
        "src/acme/__main__.py src/acme/cli.py src/acme/jobs/__init__.py",
    );
}

#[test]
fn scripts_on_disk() {
    let commands = "\
./scripts/setup.sh --all
bash scripts/setup.sh
./scripts/deploy.sh !! may have moved to `ops/deploy.sh`
sh scripts/setpu.sh !! did you mean `scripts/setup.sh`?
node tools/gen.mjs !!
npx tsx scripts/seed.ts !!
python manage.py migrate !!
./gradlew build !!
go run ./cmd/server !!
node dist/index.js
./target/release/acme --help
./acme serve
./bin/acme serve
./ops/restart now !!
source .venv/bin/activate
python path/to/script.py
cat > try.py <<EOF
make nothing
EOF
python try.py";
    fence(commands, &[("Makefile", "all:\n")], "scripts/setup.sh ops/deploy.sh");
}

#[test]
fn the_words_around_a_command_can_excuse_it() {
    let memory = "\
- Run `npm run e2e` first. !!
- Run one suite, e.g. `npm run e2e -- cart`. !!
- There is no `npm run e2e`.
- Never run `npm run e2e`.
- Never push without running `npm run e2e`. !!
- Do not skip `npm run e2e`. !!
- Never run `jest`, use `npm run e2e`. !!
- In the upstream repo, run `npm run e2e`.
- Run `make check`, which has no Makefile here.

```console
$ npm run build
npm run e2e is what this prints
```

```js
npm run e2e
```";
    expect("ENFORCE005", &[("CLAUDE.md", memory), PACKAGE], "");
}
