//! Looks up what a command needs in the manifests and files of a project. Nothing is ever run.

mod arguments;
mod cargo;
mod composer;
mod definitions;
mod files;
mod node;
mod python;
mod tasks;

use super::manifests::{Loaded, Manifests};
use super::paths::Paths;
use super::tree::{Tree, split_top};
use crate::model::{CommandMention, Doubt, Lookup, Need, Shape, Suggestion};
use crate::parse::mentions::{INTERPRETERS, is_placeholder};
use crate::parse::shell::is_variable;
use crate::text::is_among;

/// A lookup, or the earlier one that made it pointless.
type Outcome = Result<Lookup, Lookup>;

/// One command, and where it may run.
#[derive(Clone)]
pub struct Call<'a> {
    tree: Tree<'a>,
    paths: &'a Paths<'a>,
    manifests: &'a Manifests<'a>,
    mention: &'a CommandMention,
    /// The folder of its file and those above it.
    homes: &'a [String],
    /// The folders that it may run in, likeliest first.
    folders: Vec<String>,
    /// Whether the text says which folder.
    pinned: bool,
}

/// What the project says to a command in a file whose folder and those above it are `homes`.
pub fn look_up<'a>(
    paths: &'a Paths<'a>,
    manifests: &'a Manifests<'a>,
    mention: &'a CommandMention,
    homes: &'a [String],
) -> Lookup {
    let tree = paths.tree;
    let mut folders = homes.to_vec();
    for step in &mention.at.moves {
        folders = enter(tree, &folders, homes, step);
    }
    let is_outside = |base: &String| base.starts_with("../") && tree.enter(homes, base).is_empty();
    let is_lost = folders.is_empty() || mention.at.bases.first().is_some_and(is_outside);
    if !mention.pinned {
        folders.extend_from_slice(homes);
        folders.extend(mention.at.bases.iter().flat_map(|base| tree.enter(homes, base)));
    }
    let call = Call { tree, paths, manifests, mention, homes, folders, pinned: mention.pinned };
    let is_adrift = call.folders.is_empty();
    let call = if is_adrift { Call { folders: homes.to_vec(), ..call } } else { call };
    let (Ok(lookup) | Err(lookup)) = call.run(&mention.words);
    let is_from_root = lookup.name.contains('/') && tree.has(split_top(&lookup.name).0);
    match lookup.need {
        Need::Builtin | Need::Program => lookup,
        Need::Folder if mention.words[0] == "cd" && is_from_root => lookup,
        _ if is_adrift || is_lost && !lookup.defined => {
            Lookup::missing(lookup.need, &lookup.name).doubting(Doubt::UnknownFolder)
        }
        _ => lookup,
    }
}

/// Where `cd step` leads. People list `cd a` and then `cd b` as often as `cd ../b`.
fn enter(tree: Tree, folders: &[String], homes: &[String], step: &str) -> Vec<String> {
    let entered = tree.enter(folders, step);
    if entered.is_empty() { tree.find_folders(homes, step) } else { entered }
}

impl Lookup {
    fn missing(need: Need, name: &str) -> Self {
        let is_blank = is_variable(name) || name.len() > 3 && name.chars().all(char::is_uppercase);
        let doubt =
            (is_blank || is_placeholder(name) && is_made_up(need, name)).then_some(Doubt::Variable);
        let name = name.to_owned();
        Self { need, name, defined: false, doubt, manifest: None, suggestion: None }
    }

    fn found(need: Need, name: &str) -> Self {
        Self { defined: true, doubt: None, ..Self::missing(need, name) }
    }

    fn installed(name: &str) -> Self {
        Self { doubt: Some(Doubt::Installed), ..Self::missing(Need::Program, name) }
    }

    /// Adds a doubt, unless it is found or in doubt already.
    fn doubting(self, doubt: impl Into<Option<Doubt>>) -> Self {
        Self { doubt: self.doubt.or(doubt.into()).filter(|_| !self.defined), ..self }
    }

    /// Suggests a name in its place.
    fn meaning(self, name: Option<String>) -> Self {
        Self { suggestion: name.map(|path| Suggestion { path, moved: false }), ..self }
    }

    fn in_manifest(self, loaded: &Loaded) -> Self {
        Self { manifest: Some(loaded.path.clone()), ..self }
    }

    /// The one of several that says the worst about their command.
    fn worst(lookups: impl IntoIterator<Item = Self>) -> Option<Self> {
        lookups.into_iter().min_by_key(|lookup| (lookup.defined, lookup.doubt.is_some()))
    }
}

/// Scripts and targets are often called `foo` in earnest, and seldom in an example.
fn is_made_up(need: Need, name: &str) -> bool {
    !matches!(need, Need::Script | Need::Target | Need::Recipe | Need::Task)
        || name.split(['-', '_', ':']).any(|word| is_among(word, "name xxx your my x script"))
}

impl Call<'_> {
    fn run(&self, words: &[String]) -> Outcome {
        match words[0].as_str() {
            "cd" | "pushd" => {
                let folder = words.get(1).map_or("~", String::as_str);
                self.within(Some(folder)).map(|_| Lookup::found(Need::Folder, folder))
            }
            "popd" => Ok(Lookup::found(Need::Builtin, "popd")),
            "npm" | "pnpm" | "yarn" | "bun" => self.node(words),
            "composer" => self.composer(words),
            "make" | "gmake" => self.make(words),
            "just" => self.just(words),
            "task" => self.task(words),
            "cargo" => self.cargo(words),
            "uv" | "poetry" => self.python_runner(words),
            "npx" | "bunx" if words.get(1).is_some_and(|word| INTERPRETERS.has(word)) => {
                self.run(&words[1..])
            }
            "go" if words.len() > 2 && words[1] == "run" && words[2].starts_with("./") => {
                Ok(self.on_disk(Need::File, words[2].trim_end_matches('/'), Shape::Slug))
            }
            program if program.starts_with("python") || program == "py" => self.python(words),
            program if program.contains('/') => Ok(self.file(program)),
            program if INTERPRETERS.has(program) => Ok(self.interpreted(words)),
            program => Ok(Lookup::installed(program)),
        }
    }

    /// This call in the folder that a flag or a `cd` names.
    fn within(&self, folder: Option<&str>) -> Result<Self, Lookup> {
        let Some(folder) = folder else { return Ok(self.clone()) };
        let folders = enter(self.tree, &self.folders, self.homes, folder);
        if !folders.is_empty() {
            return Ok(Self { folders, pinned: true, ..self.clone() });
        }
        let lookup = self.on_disk(Need::Folder, folder.trim_end_matches('/'), Shape::Folder);
        // A reader who has just cloned the project enters it by its name.
        let is_outside = folder.starts_with(['-', '+']) || self.tree.is_called(split_top(folder).0);
        Err(lookup.doubting(is_outside.then_some(Doubt::UnknownFolder)))
    }
}
