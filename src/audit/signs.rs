//! What shows that a step has run, and which edits make it due again.

use std::path::Path;

use super::git;
use super::tasks::{Effects, ONLY_CHECKS, Tasks, task_names};
use crate::parse::invocations::{invocations, program};
use crate::parse::requirement::kind_of_step;
use crate::text::is_among;

/// Kinds of step, each with what the names of its tasks and tools contain.
const KINDS: [(&str, &str); 4] = [
    ("test", "test spec jest tox nox e2e playwright cypress mocha phpunit bats karma"),
    ("lint", "lint clippy ruff biome flake8 vet rubocop"),
    ("format", "fmt format prettier black biome fix"),
    ("typecheck", "type tsc mypy pyright build check"),
];
/// A task with one of these words in its name may run any kind of step.
const BROAD: &str = "check verify validate ci all pre-commit precommit prek hk lefthook";
/// Tools, with the extensions of the files that only such tools check.
const LANGUAGES: [(&str, &str); 7] = [
    ("cargo rustfmt", "rs"),
    ("go gofmt goimports gofumpt golangci-lint", "go"),
    ("pytest ruff mypy black pyright isort flake8 tox ty", "py pyi"),
    (
        "tsc eslint biome prettier vitest jest oxlint oxfmt deno",
        "ts tsx js jsx mjs cjs mts vue svelte astro css scss html",
    ),
    ("mix", "ex exs"),
    ("dotnet", "cs"),
    ("swift swiftlint xcodebuild", "swift"),
];

/// A step is done once each of its parts is.
#[derive(Debug)]
pub struct Signs {
    pub parts: Vec<Part>,
    /// The extensions of the languages that its tools are for. None if they are not known.
    languages: Vec<&'static str>,
}

/// A task or tool in `any_of` does it, and so does any of its `kind`. So a narrower run of the same
/// tool passes, since only the project knows whether that was enough.
#[derive(Debug)]
pub struct Part {
    any_of: Effects,
    kind: Option<&'static str>,
}

fn is_of_kind(effect: &str, kind: &str) -> bool {
    let names = KINDS.iter().filter(|it| it.0 == kind).flat_map(|it| it.1.split(' '));
    names.into_iter().any(|name| effect.contains(name))
}

impl Signs {
    pub fn of(any_of: &[String], tasks: &Tasks) -> Self {
        let kinds = || KINDS.iter().map(|it| it.0);
        if let Some(kind) =
            kinds().find(|&kind| any_of.iter().any(|it| kind_of_step(it) == Some(kind)))
        {
            let parts = vec![Part { any_of: Effects::default(), kind: Some(kind) }];
            return Self { parts, languages: Vec::new() };
        }
        let calls: Vec<_> =
            any_of.iter().flat_map(|step| invocations(step, Path::new(""))).collect();
        let mut all: Effects = calls.iter().flat_map(|call| tasks.effects(call)).collect();
        let named: Vec<_> = calls.iter().flat_map(|call| task_names(&call.words)).collect();
        let is_task = |effect: &String| tasks.has(effect) || named.contains(&effect.as_str());
        let is_opaque = all.iter().all(is_task);
        // Formatting does what a check of the format asks for.
        all.extend(
            all.clone().iter().filter_map(|it| it.strip_suffix(ONLY_CHECKS)).map(Into::into),
        );
        let is_used = |tools| {
            all.iter().any(|it| is_among(program(it.split(' ').next().unwrap_or(it)), tools))
        };
        let mut languages: Vec<_> =
            LANGUAGES.iter().filter(|it| is_used(it.0)).map(|it| it.1).collect();
        let has_kind = |kind| all.iter().any(|effect| is_of_kind(effect, kind));
        // A step that names no kind, such as `make check`, is not done by one of its tools alone.
        let is_of_one_kind =
            named.iter().any(|name| ["test", "lint"].iter().any(|kind| is_of_kind(name, kind)));
        if any_of.len() == 1 && !is_of_one_kind && has_kind("test") && has_kind("lint") {
            let part = |kind| Part { any_of: Effects::default(), kind: Some(kind) };
            return Self { parts: vec![part("test"), part("lint")], languages };
        }
        languages.retain(|_| !is_opaque);
        // Tests are run in too many ways to tell one run from another.
        let kind = kinds().find(|&kind| has_kind(kind)).filter(|&kind| is_opaque || kind == "test");
        Self { parts: vec![Part { any_of: all, kind }], languages }
    }

    /// Whether a file with this `extension` may concern the step.
    pub fn concern(&self, extension: &str) -> bool {
        self.languages.is_empty()
            || self.languages.iter().any(|own| is_among(extension, own))
            || !LANGUAGES.iter().any(|it| is_among(extension, it.1))
    }

    /// Whether git's own hooks ran the step, or may have, by the `output` of a commit or push.
    pub fn are_in(&self, output: &str) -> bool {
        let shows = |line: &str| {
            self.parts.iter().any(|part| {
                part.any_of.iter().any(|sign| line.contains(sign.as_str()))
                    || part.kind.is_some_and(|kind| line.contains(kind))
            })
        };
        // Git's summary names files and quotes the subject. Where errors are recorded last, the
        // commands that a hook's task runner echoes come after it.
        let early = output.lines().take_while(|line| git::committed_on(line).is_none());
        let mut echoes =
            output.lines().filter(|line| line.starts_with("$ ") || line.starts_with("> "));
        let is_cut = output.ends_with('…');
        early.filter(|line| !line.contains('/')).any(shows)
            || echoes.any(|line| is_cut || shows(line))
    }
}

impl Part {
    pub fn is_done_by(&self, effects: &Effects) -> bool {
        let is_broad =
            |effect: &String| effect.split(['.', ':', '_']).any(|word| is_among(word, BROAD));
        let has = |kind| effects.iter().any(|effect| is_of_kind(effect, kind) || is_broad(effect));
        !effects.is_disjoint(&self.any_of) || self.kind.is_some_and(has)
    }
}
