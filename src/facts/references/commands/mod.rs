//! Looks up what a command needs in the manifests and files of a project. Nothing is ever run.

mod arguments;
mod cargo;
mod composer;
mod node;
mod python;
mod tasks;

use std::rc::Rc;

use super::manifests::{Loaded, Manifests};
use super::paths::{Paths, Query};
use super::tree::{Tree, is_under, join, split, split_top, upwards};
use crate::model::{
    Anchor, CommandMention, Doubt, Lookup, Markup, Mention, Need, Resolution, Shape, Suggestion,
};
use crate::parse::manifests::{Format, fits};
use crate::parse::mentions::{INTERPRETERS, is_placeholder, source_extension};
use crate::parse::shell::is_variable;
use crate::text::{closest, is_among};
use crate::workspace::aside;
use arguments::Arguments;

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
    let mut is_lost = false;
    for step in &mention.at.moves {
        // People list `cd a` and then `cd b` as often as `cd ../b`.
        folders = tree.enter(&folders, step);
        if folders.is_empty() {
            folders = tree.find_folders(homes, step);
        }
        is_lost = folders.is_empty();
    }
    if !mention.pinned {
        folders.extend_from_slice(homes);
        folders.extend(mention.at.bases.iter().flat_map(|base| tree.enter(homes, base)));
    }
    let call = Call { tree, paths, manifests, mention, homes, folders, pinned: mention.pinned };
    let is_adrift = call.folders.is_empty();
    let call = if is_adrift { Call { folders: homes.to_vec(), ..call } } else { call };
    let (Ok(lookup) | Err(lookup)) = call.run(&mention.words);
    match lookup.need {
        Need::Builtin | Need::Program => lookup,
        Need::Folder
            if mention.words[0] == "cd"
                && lookup.name.contains('/')
                && tree.has(split_top(&lookup.name).0) =>
        {
            lookup
        }
        _ if is_adrift || is_lost && !lookup.defined => {
            Lookup::missing(lookup.need, &lookup.name).doubting(Doubt::UnknownFolder)
        }
        _ => lookup,
    }
}

impl Lookup {
    fn missing(need: Need, name: &str) -> Self {
        let doubt = (is_variable(name) || is_placeholder(name) && is_made_up(need, name))
            .then_some(Doubt::Variable);
        Self {
            need,
            name: name.to_owned(),
            defined: false,
            doubt,
            manifest: None,
            suggestion: None,
        }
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

    fn in_manifest(self, loaded: &Loaded) -> Self {
        Self { manifest: Some(loaded.path.clone()), ..self }
    }

    fn suggesting<'a>(self, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let suggestion = nearest(&self.name, names)
            .map(|name| Suggestion { path: name.to_owned(), moved: false });
        Self { suggestion, ..self }
    }

    fn is_missing(&self) -> bool {
        !self.defined && self.doubt.is_none()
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

/// The name that `typed` is a slip for, or that it grew or shrank into.
fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let parts =
        |name: &str| name.split([':', '-', '_', '.', '/']).map(str::to_owned).collect::<Vec<_>>();
    let own = parts(typed);
    let names = names.filter(|name| !name.contains('*') && !name.starts_with('.'));
    closest(typed, names.clone()).or_else(|| {
        let is_kin = |name: &&str| {
            let other = parts(name);
            own.iter().all(|part| other.contains(part))
                || own.starts_with(&other)
                || own.len() > 1
                    && own.len() == other.len()
                    && strsim::normalized_levenshtein(typed, name) > 0.6
        };
        names.filter(is_kin).min_by_key(|name| strsim::osa_distance(typed, name))
    })
}

/// Whether a program called `name` may come with the package `dependency`.
fn may_provide(dependency: &str, name: &str) -> bool {
    let words = |text: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let first = words(name).swap_remove(0);
    words(dependency).iter().any(|word| {
        *word == first
            || word.len().min(first.len()) > 3
                && (word.starts_with(&first) || first.starts_with(word))
    })
}

impl Call<'_> {
    fn run(&self, words: &[String]) -> Outcome {
        match words[0].as_str() {
            "cd" | "pushd" => {
                let folder = words.get(1).map_or("~", String::as_str);
                self.within(Some(folder)).map(|_| Lookup::found(Need::Folder, folder))
            }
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
        let mut folders = self.tree.enter(&self.folders, folder);
        if folders.is_empty() {
            folders = self.tree.find_folders(self.homes, folder);
        }
        if !folders.is_empty() {
            return Ok(Self { folders, pinned: true, ..self.clone() });
        }
        let lookup = self.on_disk(Need::Folder, folder.trim_end_matches('/'), Shape::Folder);
        // A reader who has just cloned the project enters it by its name.
        let is_outside = folder == "-" || self.tree.is_called(split_top(folder).0);
        Err(lookup.doubting(is_outside.then_some(Doubt::UnknownFolder)))
    }

    /// The manifests that the runner would read, each from one of the folders.
    fn manifests(&self, format: Format) -> Vec<Rc<Loaded>> {
        let reach = if matches!(format, Format::Make | Format::Composer) { 1 } else { usize::MAX };
        let nearest = |folder: &String| {
            upwards(folder).take(reach).find_map(|folder| self.manifests.in_folder(format, folder))
        };
        self.folders.iter().filter_map(nearest).collect()
    }

    /// Looks for a command in the manifests that the runner would read, and then in the others.
    fn defined(&self, format: Format, need: Need, name: &str) -> Lookup {
        let near = self.manifests(format);
        let lookup = defined_in(&near, need, name);
        if self.pinned || lookup.defined {
            return lookup;
        }
        // A package's own list of commands is about that package or its users; prose may be about any.
        let is_own = |first: &&Rc<Loaded>| {
            self.mention.at.markup == Markup::Fence && !first.folder.is_empty()
        };
        let scope = near.first().filter(is_own).map_or("", |first| &first.folder);
        let all = self.manifests.all(format);
        let others = all.iter().filter(|other| {
            let is_consumer = ["example", "template", "demo", "playground"]
                .iter()
                .any(|word| other.folder.contains(word));
            is_consumer || is_under(&other.folder, scope) && aside(other.folder.as_ref()).is_none()
        });
        let others: Vec<_> = others.cloned().collect();
        match defined_in(&others, need, name) {
            other if other.defined => {
                Lookup { defined: false, ..other }.doubting(Doubt::OtherPackage)
            }
            other if near.is_empty() => other,
            _ => lookup,
        }
    }

    /// The file that an interpreter is given.
    fn interpreted(&self, words: &[String]) -> Lookup {
        let arguments = Arguments::of(
            words,
            "-r --require --import --loader -W -X -I -o --env-file --tsconfig --config",
        );
        let file = arguments.operands.iter().find(|operand| !is_among(operand, "run watch"));
        let is_inline = arguments.has("-c -e -p --eval -m -S");
        match file.filter(|file| {
            !is_inline
                && !file.contains("://")
                && (file.contains('/') || source_extension(file).is_some())
        }) {
            Some(file) => self.file(file),
            None => Lookup::installed(&words[0]),
        }
    }

    /// A file to run.
    fn file(&self, path: &str) -> Lookup {
        let lookup = self.on_disk(
            Need::File,
            path,
            if source_extension(path).is_some() { Shape::File } else { Shape::Slug },
        );
        let (folder, name) = split(path.trim_start_matches("./"));
        let is_compiled = source_extension(name).is_none()
            && !folder.starts_with("script")
            && !is_among(name, "gradlew mvnw");
        let is_built =
            is_compiled && lookup.suggestion.is_none() || is_compiled && folder.is_empty();
        lookup.doubting(is_built.then_some(Doubt::Built))
    }

    fn on_disk(&self, need: Need, path: &str, shape: Shape) -> Lookup {
        let missing = Lookup::missing(need, path);
        if is_variable(path)
            || join("", path.trim_start_matches("../")).is_none()
            || path.contains([':', '\\'])
        {
            return missing.doubting(Doubt::UnknownFolder);
        }
        let found = self.paths.resolve(&Query {
            path,
            shape,
            at: &Mention { moves: Vec::new(), ..self.mention.at.clone() },
            homes: &self.folders,
        });
        let moved = || Some(Suggestion { path: found.target.clone(), moved: true });
        match found.resolution {
            Resolution::Exact => Lookup::found(need, path),
            // A reader can make sense of a shortened path; a shell cannot.
            Resolution::Abbreviated => Lookup { suggestion: moved(), ..missing },
            Resolution::Suffix | Resolution::Displaced => {
                let is_rooted = self
                    .folders
                    .iter()
                    .filter_map(|folder| join(folder, split(path).0))
                    .any(|folder| self.tree.is_folder(&folder));
                let is_sure = self.pinned && is_rooted;
                Lookup { suggestion: found.suggestion.clone().or_else(moved), ..missing }
                    .doubting((!is_sure).then_some(Doubt::OtherPackage))
            }
            Resolution::Unknown => missing.doubting(Doubt::UnknownFolder),
            Resolution::Missing if found.ignored || found.artifact => {
                missing.doubting(Doubt::Built)
            }
            Resolution::Missing => {
                let (top, below) = split_top(path.trim_start_matches("./"));
                let is_usual = below.is_empty()
                    || need == Need::File && found.anchor != Some(Anchor::Distant)
                    || is_among(top, "apps packages crates services examples src");
                let is_foreign = found.suggestion.is_none()
                    && !is_usual
                    && self.tree.enter(&self.folders, top).is_empty();
                Lookup { suggestion: found.suggestion, ..missing }
                    .doubting(is_foreign.then_some(Doubt::UnknownFolder))
            }
        }
    }
}

/// Looks for a script, target, recipe or task in any of `manifests`.
fn defined_in(manifests: &[Rc<Loaded>], need: Need, name: &str) -> Lookup {
    let holding = |list: fn(&Loaded) -> &Vec<String>| {
        manifests.iter().find(|loaded| list(loaded).iter().any(|pattern| fits(pattern, name)))
    };
    let missing = Lookup::missing(need, name);
    if let Some(loaded) = holding(|loaded| &loaded.manifest.commands) {
        Lookup::found(need, name).in_manifest(loaded)
    } else if let Some(loaded) = manifests.iter().find(|loaded| loaded.is_broken) {
        missing.doubting(Doubt::BrokenManifest).in_manifest(loaded)
    } else if let Some(loaded) = holding(|loaded| &loaded.manifest.computed) {
        missing.doubting(Doubt::Computed).in_manifest(loaded)
    } else if let Some(first) = manifests.first() {
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !name.ends_with([':', '-'])
            && !name.contains(['/', ',']);
        missing
            .doubting((!is_name).then_some(Doubt::Variable))
            .in_manifest(first)
            .suggesting(first.manifest.commands.iter().map(String::as_str))
    } else {
        missing.doubting(Doubt::NoManifest)
    }
}

/// The packages among `all` that `selects`, or the lookup of the one that is missing.
fn packages(
    all: &[Rc<Loaded>],
    name: &str,
    selects: impl Fn(&Loaded) -> bool,
) -> Result<Vec<Rc<Loaded>>, Lookup> {
    let selected: Vec<_> = all.iter().filter(|loaded| selects(loaded)).cloned().collect();
    if !selected.is_empty() {
        return Ok(selected);
    }
    let missing = Lookup::missing(Need::Package, name);
    let broken =
        all.iter().find(|loaded| loaded.is_broken && aside(loaded.folder.as_ref()).is_none());
    Err(match (broken, all.first()) {
        (Some(broken), _) => missing.doubting(Doubt::BrokenManifest).in_manifest(broken),
        (_, Some(first)) => missing
            .in_manifest(first)
            .suggesting(all.iter().filter_map(|loaded| loaded.manifest.name.as_deref())),
        _ => missing.doubting(Doubt::NoManifest),
    })
}
