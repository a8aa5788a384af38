//! make, just and task.

use super::arguments::Arguments;
use super::{Call, Outcome};
use crate::model::{Doubt, Lookup, Need, Shape};
use crate::parse::manifests::Format;
use crate::parse::shell::is_variable;
use crate::project::references::tree::join;
use crate::text::file_names::extension;

/// Files from which a tool generates a Makefile.
const GENERATORS: &str = "Makefile.in Makefile.am Makefile.PL configure configure.ac CMakeLists.txt premake5.lua config.m4";

impl Call<'_> {
    pub(super) fn make(&self, words: &[String]) -> Outcome {
        let arguments = Arguments::of(
            words,
            "-C --directory -f --file --makefile -o -W",
            "-j* --jobs* -s --silent -B --always-make -k --keep-going -n --dry-run --no-print-directory",
        );
        let mut folders = arguments.values("-C --directory");
        let call = folders.try_fold(self.clone(), |call, folder| call.within(Some(folder)))?;
        let mut files: Vec<_> = arguments.values("-f --file --makefile").map(Some).collect();
        let may_be_generated = files.is_empty() && call.may_generate_makefile();
        files.resize(files.len().max(1), None);
        let mut lookups = Vec::new();
        for target in names(&arguments) {
            let in_each =
                files.iter().map(|file| call.in_file(Format::Make, Need::Target, target, *file));
            let in_each = in_each.collect::<Result<Vec<_>, _>>()?.into_iter();
            // A file is a target that is up to date, and built-in rules compile one from its source.
            let mut sources =
                "c cc cpp C o s S f y l sh".split(' ').map(|end| format!("{target}.{end}"));
            let has_extension =
                extension(target).is_some_and(|it| it.contains(char::is_alphabetic));
            let is_file = target.contains('/')
                || has_extension
                || sources.any(|source| self.tree.find_in(&call.folders, &source).is_some());
            let best = in_each.max_by_key(|lookup| (lookup.defined, lookup.doubt.is_some()));
            let doubt = (is_file || may_be_generated).then_some(Doubt::Built);
            lookups.extend(best.map(|best| best.doubting(doubt).doubting(arguments.doubt())));
        }
        // So many unknown words are the target's description, as `make help` prints it.
        if lookups.iter().skip(1).filter(|lookup| !lookup.defined).count() > 2 {
            lookups.truncate(1);
        }
        Ok(Lookup::worst(lookups).unwrap_or_else(|| call.default_of(Format::Make, "make")))
    }

    /// Whether a Makefile that is not there now may be where make runs.
    fn may_generate_makefile(&self) -> bool {
        let is_bare = |folder: &&String| self.manifests.in_folder(Format::Make, folder).is_none();
        self.folders.iter().filter(is_bare).any(|folder| {
            GENERATORS.split(' ').any(|name| self.tree.has_in(folder, name))
                || join(folder, "Makefile").is_some_and(|file| self.tree.is_ignored(&file, false))
        })
    }

    pub(super) fn just(&self, words: &[String]) -> Outcome {
        let mut arguments = Arguments::of(
            words,
            "-f --justfile -d --working-directory --dotenv-path --shell --color",
            "-n --dry-run -q --quiet -v --verbose --yes --unstable --no-deps",
        );
        arguments.end_flags_at(0);
        if arguments.has("--list -l --summary --fmt --choose --init --help --version --evaluate") {
            return Ok(Lookup::found(Need::Builtin, "just"));
        }
        let mut names = names(&arguments);
        let Some(first) = names.next() else { return Ok(self.default_of(Format::Just, "just")) };
        let (folder, recipe) =
            first.rsplit_once('/').map_or((None, first), |(folder, recipe)| (Some(folder), recipe));
        let call = self.within(folder).map_err(|missing| missing.doubting(arguments.doubt()))?;
        let file = arguments.value("-f --justfile");
        // The next word is a recipe of the module that the first names, or else an argument.
        let prefix = format!("{recipe}::");
        let near = call.manifests(Format::Just);
        let mut recipes = near.iter().flat_map(|loaded| &loaded.manifest.commands);
        let is_module = recipes.any(|name| name.starts_with(&prefix));
        let name =
            names.next().filter(|_| is_module).map_or(recipe.to_owned(), |inner| prefix + inner);
        Ok(call.in_file(Format::Just, Need::Recipe, &name, file)?.doubting(arguments.doubt()))
    }

    pub(super) fn task(&self, words: &[String]) -> Outcome {
        let arguments = Arguments::of(
            words,
            "-d --dir -t --taskfile -o --output -C --concurrency",
            "-f --force -w --watch -p --parallel -s --silent -v --verbose -y --yes",
        );
        if arguments.has("--list -l --list-all -a --init --help --version") {
            return Ok(Lookup::found(Need::Builtin, "task"));
        }
        let (call, file) =
            (self.within(arguments.value("-d --dir"))?, arguments.value("-t --taskfile"));
        let lookups =
            names(&arguments).map(|name| call.in_file(Format::Task, Need::Task, name, file));
        let worst = Lookup::worst(lookups.collect::<Result<Vec<_>, _>>()?);
        Ok(worst
            .unwrap_or_else(|| call.default_of(Format::Task, "task"))
            .doubting(arguments.doubt()))
    }

    /// Looks in the file that a flag names, or else where the runner would.
    fn in_file(&self, format: Format, need: Need, name: &str, file: Option<&str>) -> Outcome {
        let Some(file) = file else { return Ok(self.defined(format, need, name)) };
        let found = self.tree.find_in(&self.folders, file);
        let found = found.ok_or_else(|| self.on_disk(Need::File, file, Shape::File))?;
        let inside = self.manifests.in_folder(format, &found);
        let loaded = inside.unwrap_or_else(|| self.manifests.at(format, &found));
        Ok(self.defined_in(&[loaded], need, name))
    }

    /// A runner without a name runs whatever its manifest has first.
    fn default_of(&self, format: Format, runner: &str) -> Lookup {
        match self.manifests(format).first() {
            Some(loaded) => Lookup::found(Need::Builtin, runner).in_manifest(loaded),
            None => Lookup::missing(Need::Builtin, runner).doubting(Doubt::NoManifest),
        }
    }
}

/// The operands that name something to run: no assignments or job counts, and nothing after a blank.
fn names<'a>(arguments: &Arguments<'a>) -> impl Iterator<Item = &'a str> {
    let names = arguments.operands.iter().copied();
    let mut names = names.filter(|word| {
        !word.contains('=') && word.parse::<u32>().is_err() && !word.starts_with("$(")
    });
    let is_plain = |word: &&str| !is_variable(word) && word.is_ascii();
    names.next().into_iter().chain(names.take_while(is_plain))
}
