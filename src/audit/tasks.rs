//! What a project's tasks run, so that a step also counts when it ran under another name.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::files::Workspace;
use crate::parse::invocations::{Invocation, invocations, program};
use crate::text::is_among;

pub const ONLY_CHECKS: &str = " --check";
const RUNNERS: &str = "npm pnpm yarn bun make just task mise turbo nx composer deno poe rake vp";
/// Options of a runner that take a value.
const VALUED: &str = "-C -F -f -w -j --filter --prefix --cwd --dir --workspace workspace";
/// Programs that do no more than a script's housekeeping.
const TRIVIAL: &str = "echo printf rm mkdir cp mv cat test [ exit set true git grep sed awk head tail ls find wc tr sort jq mktemp export";
/// Programs whose first argument says what they do.
const SUITES: &str = "go cargo dotnet ruff biome swift flutter dart mix docker node python python3 bash sh uv poetry gradlew gradle mvn mvnw zig bazel xcodebuild";

/// The scripts of each task, whichever runner has it.
#[derive(Debug, Default)]
pub struct Tasks(FxHashMap<String, Vec<Invocation>>);

/// Everything that a command runs, each as a task's name or a tool's.
pub type Effects = FxHashSet<String>;

impl Tasks {
    /// The tasks that are defined in `folders`.
    pub fn read<'a>(workspace: &Workspace, folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut tasks = Self::default();
        for folder in folders {
            let text = |name: &str| workspace.text(&folder.join(name)).unwrap_or_default();
            for name in ["package.json", "composer.json", "deno.json"] {
                let root: Value = serde_json::from_str(&text(name)).unwrap_or_default();
                tasks.add_table(root.get("scripts").unwrap_or(&root["tasks"]));
            }
            for name in ["mise.toml", ".mise.toml"] {
                tasks.add_table(&toml::from_str::<Value>(&text(name)).unwrap_or_default()["tasks"]);
            }
            tasks.add_table(&toml::from_str(&text("tasks.toml")).unwrap_or_default());
            for name in ["Taskfile.yml", "Taskfile.yaml"] {
                tasks.add_table(
                    &serde_yaml::from_str::<Value>(&text(name)).unwrap_or_default()["tasks"],
                );
            }
            ["Makefile", "justfile", "Justfile"]
                .into_iter()
                .for_each(|name| tasks.add_recipes(&text(name)));
            for name in ["mise-tasks", ".mise/tasks", "xtasks"] {
                tasks.add_files(workspace, &folder.join(name), "", 2);
            }
        }
        tasks
    }

    fn add(&mut self, name: &str, script: &str) {
        self.0.entry(name.into()).or_default().extend(invocations(script, Path::new("")));
    }

    fn add_table(&mut self, table: &Value) {
        fn strings(value: &Value) -> impl Iterator<Item = &Value> {
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter()
        }
        for (name, task) in table.as_object().into_iter().flatten() {
            let steps: Vec<_> =
                [task, &task["run"], &task["cmds"]].into_iter().flat_map(strings).collect();
            steps
                .iter()
                .filter_map(|step| step.as_str().or(step["cmd"].as_str()))
                .for_each(|script| self.add(name, script));
            let needs = [&task["depends"], &task["deps"]].into_iter().flat_map(strings);
            for other in
                needs.chain(steps.iter().map(|step| &step["task"])).filter_map(Value::as_str)
            {
                self.add(name, &format!("task '{other}'"));
            }
            for alias in strings(&task["alias"]).filter_map(Value::as_str) {
                self.add(alias, &format!("task '{name}'"));
            }
        }
    }

    /// Reads `name: others`, and the indented lines below it.
    fn add_recipes(&mut self, text: &str) {
        let mut name = "";
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            if line.starts_with([' ', '\t']) {
                self.add(
                    name,
                    &line.trim_start_matches([' ', '\t', '@', '-']).replace("$(MAKE)", "make"),
                );
            } else if let Some((head, needs)) =
                line.split_once(':').filter(|(_, rest)| !rest.starts_with('='))
            {
                name = head.trim_start_matches('@').split(' ').next().unwrap_or_default();
                self.add(name, &format!("make {needs}"));
            }
        }
    }

    fn add_files(&mut self, workspace: &Workspace, folder: &Path, prefix: &str, depth: u8) {
        for entry in workspace.entries(folder) {
            let (path, file) = (folder.join(&entry.name), entry.name.to_string_lossy());
            let name = format!("{prefix}{}", file.split('.').next().unwrap_or_default());
            let is_for_windows = file.ends_with(".ps1") || file.ends_with(".bat");
            if workspace.probe(&path).is_folder() {
                (depth > 0)
                    .then(|| self.add_files(workspace, &path, &format!("{name}:"), depth - 1));
            } else if let Some(script) = workspace.text(&path).filter(|_| !is_for_windows) {
                let name = name.trim_end_matches(":_default");
                let listed = |key| {
                    let list =
                        script.lines().find_map(|line| line.split_once(key)).map_or("", |it| it.1);
                    list.replace(['[', ']', ',', '"'], " ")
                };
                let is_shell = !file.contains('.') || file.ends_with("sh");
                self.add(
                    name,
                    &format!(
                        "make {}\n{}",
                        listed("MISE depends="),
                        if is_shell { &script } else { "" }
                    ),
                );
                for alias in listed("MISE alias=").split_whitespace() {
                    self.add(alias, &format!("task '{name}'"));
                }
            }
        }
    }

    pub fn effects(&self, call: &Invocation) -> Effects {
        let (mut effects, mut pending) = (Effects::default(), vec![call]);
        while let Some(call) = pending.pop() {
            let words = call.layers().last().unwrap_or_default();
            let names = task_names(words);
            let patterns = names.iter().filter(|name| name.contains('*'));
            let matched = patterns.flat_map(|pattern| {
                self.0.keys().filter(|name| crate::parse::manifests::fits(pattern, name))
            });
            for name in names.iter().copied().chain(matched.map(String::as_str)) {
                if effects.insert(name.into()) {
                    pending.extend(self.0.get(name).into_iter().flatten());
                }
            }
            effects.extend(tool(words).filter(|_| names.is_empty()));
        }
        effects
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// The tasks that `words` ask a runner for.
pub fn task_names(words: &[String]) -> Vec<&str> {
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    let (runner, mut is_value) = (program(first), false);
    let takes_several = is_among(runner, "make just task turbo run-s run-p npm-run-all")
        || rest.iter().any(|word| word == ":::");
    let names = rest.iter().take_while(|word| *word != "--").filter(|word| {
        let is_name = !std::mem::replace(&mut is_value, is_among(word, VALUED));
        is_name
            && !is_value
            && !word.starts_with('-')
            && !word.contains('=')
            && !is_among(word, "run r run-script task exec dlx :::")
    });
    let most = if takes_several { usize::MAX } else { usize::from(is_among(runner, RUNNERS)) };
    names.take(most).map(String::as_str).collect()
}

fn tool(words: &[String]) -> Option<String> {
    let name = program(words.first()?);
    let verb = words[1..]
        .iter()
        .find(|word| !word.starts_with(['-', '+']))
        .filter(|_| is_among(name, SUITES));
    let is_trivial = is_among(name, TRIVIAL) || is_among(name, RUNNERS) || name.contains('$');
    let tool: Option<String> = match verb.map(|verb| program(verb)) {
        _ if is_trivial => None,
        _ if name == "node" && words.iter().any(|word| word == "--test") => {
            Some("node test".into())
        }
        Some(script) if is_among(name, "bash sh node python python3") => Some(script.into()),
        Some("nextest") => Some("cargo test".into()),
        None if name == "gotestsum" => Some("go test".into()),
        Some(verb) => Some(format!("{name} {verb}")),
        None => Some(name.into()),
    };
    // A formatter that only checks has not formatted.
    let only_checks =
        words.iter().any(|word| word == "--check" || word == "-l" && name.ends_with("fmt"));
    tool.map(|tool| if only_checks { tool + ONLY_CHECKS } else { tool })
}
