//! The project's own command for each everyday job. One that it defines beats a tool's standard one.

use std::path::PathBuf;

use super::Toolchain;
use super::languages::Language;
use crate::parse::manifests::Format;
use crate::project::references::manifests::{Loaded, Manifests};
use crate::project::references::tree::{is_under, join};

/// A job that most projects have a command for.
#[derive(Debug)]
pub struct Task {
    /// Its name in `languages.txt`.
    name: &'static str,
    pub label: &'static str,
    /// What projects call its script or target, the best first.
    scripts: &'static str,
    /// A command that holds one of these may be for this job.
    pub signs: &'static str,
    /// Whether nearly every change needs it.
    pub is_everyday: bool,
}

const fn task([name, label, scripts, signs]: [&'static str; 4], is_everyday: bool) -> Task {
    Task { name, label, scripts, signs, is_everyday }
}

/// A target `install` installs the product, and not what that depends on.
#[rustfmt::skip]
pub static TASKS: &[Task] = &[
    task(["install", "Set up", "setup bootstrap install-deps install-dev deps", "install, sync, setup, npm ci"], true),
    task(["build", "Build", "build compile", "build, compile, verify, cargo check"], true),
    task(["run", "Run locally", "dev", " dev, serve, start"], true),
    task(["test", "Test", "test:run test tests test:unit test-unit unit-test", "test, spec"], true),
    task(["single-test", "Run one test", "", "::, -k , -run, -t , -p , --test, -dtest, --filter, .test., .spec., .py, .rb, test <, test_, _test, single, specific"], true),
    task(["lint", "Lint", "lint clippy", "lint, clippy, ruff, vet, biome, rubocop, pre-commit"], true),
    task(["format", "Format", "format:write format:fix fmt:fix format fmt", "fmt, format, prettier, spotless, pint, pre-commit"], true),
    task(["typecheck", "Check types", "typecheck type-check check-types check:types types:check test:types", "type, tsc, mypy, pyright, phpstan"], true),
    task(["all-checks", "Run all checks", "check-all check:all preflight ci verify", "check, preflight, verify, pre-commit"], true),
    task(["e2e", "Test end to end", "test:e2e test-e2e e2e test:integration test-integration", "e2e, integration"], false),
    task(["coverage", "Measure coverage", "test:coverage test-coverage coverage cover", "cov"], false),
    task(["benchmark", "Benchmark", "bench benchmark", "bench"], false),
    task(["generate", "Regenerate code", "generate codegen gen", "generate, codegen"], false),
    task(["migrate", "Migrate the database", "db:migrate migrate", "migrat"], false),
];

const RUNNERS: [(Format, &str); 4] = [
    (Format::Just, "just"),
    (Format::Task, "task"),
    (Format::Make, "make"),
    (Format::Mise, "mise run"),
];

const MISE_FOLDERS: [&str; 4] = ["mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks"];

impl Task {
    /// The kind of the rules that give its command.
    pub fn kind(&self) -> String {
        format!("command-{}", self.name)
    }

    fn script_in(&self, Loaded { manifest, .. }: &Loaded) -> Option<&'static str> {
        self.scripts.split(' ').find(|script| manifest.commands.iter().any(|own| own == script))
    }
}

#[derive(Debug, Clone)]
pub struct Command {
    pub task: &'static Task,
    pub text: String,
    /// The folder that it runs in; empty for the root.
    pub folder: String,
    /// The manifest that it rests on.
    pub manifest: PathBuf,
}

impl Toolchain<'_> {
    /// In the order of [`TASKS`].
    pub fn commands(&self) -> Vec<Command> {
        let (manifests, mut found) = (Manifests::new(self.tree), Vec::<Command>::new());
        for task in TASKS {
            let by_runner = |folder: &str| {
                let defined = RUNNERS.iter().find_map(|&(format, program)| {
                    let loaded = manifests.in_folder(format, folder)?;
                    Some((format!("{program} {}", task.script_in(&loaded)?), loaded.path.clone()))
                });
                defined.or_else(|| self.mise_file(task, folder))
            };
            let mut add = |folder: &str, (text, manifest)| {
                let is_same = |it: &Command| it.text == text && it.folder == folder;
                if !found.iter().any(is_same) {
                    found.push(Command { task, text, folder: folder.into(), manifest });
                }
            };
            if let Some(command) = by_runner("") {
                add("", command);
                continue;
            }
            for part in &self.parts {
                let mut served = Vec::new();
                for home in &part.homes {
                    // A package with a lockfile of its own is not installed with the one around it.
                    let is_apart = task.name == "install"
                        && ["*.lock", "*-lock.*"].iter().any(|it| self.shows(it, home));
                    if !is_apart && served.iter().any(|outer: &&String| is_under(home, outer)) {
                        continue;
                    }
                    let command = by_runner(home)
                        .or_else(|| self.script(task, part.language, home, &manifests))
                        .or_else(|| self.standard(task, part.language, home));
                    if let Some(command) = command {
                        add(home, command);
                        served.push(home);
                    }
                }
            }
        }
        // Nobody needs to set up a folder in which there is nothing to run.
        let used: Vec<_> = found
            .iter()
            .filter(|it| it.task.name != "install")
            .map(|it| it.folder.clone())
            .collect();
        found.retain(|command| command.folder.is_empty() || used.contains(&command.folder));
        found
    }

    fn script(
        &self,
        task: &Task,
        language: &Language,
        home: &str,
        manifests: &Manifests,
    ) -> Option<(String, PathBuf)> {
        let mut formats = [Format::Package, Format::Composer, Format::Poe].into_iter();
        let format = formats.find(|format| language.is_manifest(format.file_names()[0]))?;
        // A script `setup` does not stand for the package manager's own install.
        let loaded = manifests.in_folder(format, home).filter(|_| task.name != "install")?;
        let is_stub =
            |script| script == "test" && self.shows("package.json has no test specified", home);
        let script = task.script_in(&loaded).filter(|&script| !is_stub(script))?;
        Some((format!("{} {script}", self.line("script", language, home)?), loaded.path.clone()))
    }

    fn standard(&self, task: &Task, language: &Language, home: &str) -> Option<(String, PathBuf)> {
        let text = self.line(task.name, language, home)?;
        let manifest = self.tree.names_in(home).find(|name| language.is_manifest(name))?;
        Some((text, self.tree.workspace.root().join(home).join(manifest)))
    }

    /// The first of the language's commands for `job` whose signs all show in `home`.
    fn line(&self, job: &str, language: &Language, home: &str) -> Option<String> {
        let holds = |signs: &str| signs.split_terminator(" + ").all(|sign| self.shows(sign, home));
        let mut lines = language.commands.iter();
        let &(.., command) = lines.find(|(own, signs, _)| *own == job && holds(signs))?;
        let Some((inner, rest)) = command.strip_prefix('{').and_then(|it| it.split_once('}'))
        else {
            return Some(command.into());
        };
        Some((self.line(inner, language, home).unwrap_or_default() + rest).trim().into())
    }

    /// A task of mise may be a file, too.
    fn mise_file(&self, task: &Task, folder: &str) -> Option<(String, PathBuf)> {
        task.scripts.split_terminator(' ').find_map(|name| {
            let mut files =
                MISE_FOLDERS.iter().filter_map(|it| join(folder, &format!("{it}/{name}")));
            let file = files.find(|file| self.tree.has(file))?;
            Some((format!("mise run {name}"), self.tree.workspace.root().join(file)))
        })
    }
}
