//! Skills, commands and subagents travel from project to project. What they name and this project
//! lacks counts only as far as something shows that it is meant for this one.

use rustc_hash::FxHashSet;

use super::tree::{Tree, is_under, split, upwards};
use crate::model::{
    CommandReference, Cue, Doubt, Markup, Need, PathReference, References, Resolution, Shape,
};
use crate::text::WordList;

/// Scripts and targets that a text for any project gives as a stand-in.
static USUAL_SCRIPTS: WordList = WordList::new(
    "test tests build lint dev start serve format fmt check typecheck type-check clean install deploy",
);
/// A text that misses no more may have been written for this project, with a slip or two.
const FEW: usize = 2;

/// Excuses what the `file` names that is likely another project's, unless history vouches for it.
pub fn excuse(tree: Tree, file: &str, references: &mut References) {
    let References { paths, commands, vanished } = references;
    let is_lacking = |it: &CommandReference| it.lookup.is_missing() && it.mention.at.cue.is_none();
    let (mut found, mut missing) = (FxHashSet::default(), FxHashSet::default());
    for path in paths.iter().filter(|path| is_telling(file, path)) {
        match path.found.resolution {
            Resolution::Exact => found.insert(&path.mention.path),
            Resolution::Missing if is_traced(path) => found.insert(&path.mention.path),
            Resolution::Missing if path.mention.at.cue.is_none() => {
                missing.insert(&path.mention.path)
            }
            _ => false,
        };
    }
    for command in commands.iter().filter(|it| !USUAL_SCRIPTS.has(&it.lookup.name)) {
        let lookup = &command.lookup;
        if lookup.defined && !matches!(lookup.need, Need::Builtin | Need::Program) {
            found.insert(&lookup.name);
        } else if is_lacking(command) {
            missing.insert(&lookup.name);
        }
    }
    let (found, missing) = (found.len(), missing.len());
    let is_foreign = missing > FEW.max(found);
    for path in paths.iter_mut().filter(|path| is_foreign && path.mention.at.markup != Markup::Link)
    {
        if path.found.resolution == Resolution::Missing && !is_traced(path) {
            path.mention.at.cue.get_or_insert(Cue::Elsewhere);
        }
    }
    let vouched = vanished.iter().filter(|it| !it.loss.noted);
    let vouched = FxHashSet::from_iter(vouched.map(|it| (it.at.line, &it.at.written)));
    for command in commands.iter_mut().filter(|it| is_lacking(it)) {
        let (at, lookup) = (&command.mention.at, &command.lookup);
        let is_meant = match &lookup.suggestion {
            _ if vouched.contains(&(at.line, &at.written)) => true,
            // It runs the skill's own file, from wherever its author had the skill.
            Some(near) if near.moved && near.path.contains("/skills/") => false,
            _ if command.never_there && (missing > FEW || found <= FEW) => false,
            Some(near) if strsim::osa_distance(&near.path, &lookup.name) <= FEW => {
                found > 0 || !is_foreign
            }
            _ if is_foreign => false,
            _ => is_specific(tree, file, command, found > FEW),
        };
        command.lookup.doubt = (!is_meant).then_some(Doubt::AnyProject);
    }
}

/// Whether a path says which project its text is about. Any has a `.github`, and a skill brings its own files.
fn is_telling(file: &str, path: &PathReference) -> bool {
    let (mention, found) = (&path.mention, &path.found);
    matches!(mention.shape, Shape::File | Shape::Folder)
        && !matches!(mention.at.markup, Markup::Prose | Markup::Tree)
        && !(found.ignored || found.artifact || found.target.starts_with('.'))
        && !is_under(&found.target, split(file).0)
}

/// Whether the project has a near name in its place, or a file of that name elsewhere.
fn is_traced(path: &PathReference) -> bool {
    path.found.suggestion.as_ref().is_some_and(|it| !it.moved || path.mention.shape == Shape::File)
}

/// Whether a command points into this project, and is not one that every project could have.
fn is_specific(tree: Tree, file: &str, command: &CommandReference, is_local: bool) -> bool {
    let lookup = &command.lookup;
    let mut homes = upwards(split(file).0);
    if matches!(lookup.need, Need::File | Need::Folder | Need::Module) {
        let folder = split(lookup.name.trim_start_matches("./")).0;
        return !folder.is_empty() && (is_local || homes.any(|home| tree.has_in(home, folder)));
    }
    let folder = lookup.manifest.as_deref().and_then(std::path::Path::parent);
    let is_at_home =
        folder.is_none_or(|folder| homes.any(|home| tree.workspace.root().join(home) == folder));
    let is_usual = USUAL_SCRIPTS.has(&lookup.name);
    (is_at_home || command.mention.pinned) && (!is_usual || is_local && !command.never_there)
}
