//! Resolves the paths and commands that each file mentions against its project.

mod borrowed;
mod commands;
mod details;
pub(super) mod manifests;
mod paths;
pub(super) mod tree;
mod vanished;

use std::sync::Arc;

use details::{Details, Linking};
use manifests::Manifests;
use paths::{Paths, Query};
use rustc_hash::{FxHashMap, FxHashSet};
use tree::{Tree, split, upwards};
use vanished::Resolved;
pub use vanished::{Answers, SHORT_HISTORY};

use crate::files::{Workspace, with_slashes};
use crate::model::{
    Anchor, Cause, CommandReference, Cue, Document, Doubt, File, FileId, Level, Lookup, Markup,
    Need, PathMention, PathReference, References, Resolution, Shape, Survey, What,
};
use crate::parse::manifests::Format;
use crate::parse::mentions::{MOST_MENTIONS, is_placeholder, source_extension};
use crate::text::file_names::is_prose;

/// Finds what the project holds of all that its own `files` mention, if an agent can load them and it
/// is not `known`. A user's or an ancestor's file is about many projects, and says nothing of this one.
pub fn resolve<'a>(
    workspace: &Workspace,
    files: impl Iterator<Item = &'a mut File>,
    surveys: &[Survey],
    known: &mut FxHashMap<FileId, Arc<References>>,
    answers: &mut Answers,
) {
    let loads = surveys.iter().flat_map(|survey| &survey.loads);
    let mut arriving: FxHashMap<_, Vec<String>> = FxHashMap::default();
    let (mut dormant, mut skills) = (FxHashSet::default(), FxHashSet::default());
    for load in loads.filter(|load| !load.skill.as_ref().is_some_and(|it| it.is_installed)) {
        if let Some(refusal) = load.refusal().filter(|_| !load.can_arrive()) {
            dormant.extend((refusal.cause == Cause::NoMatch).then_some(&load.path));
            continue;
        }
        let alias = load.found_as.strip_prefix(workspace.root()).ok();
        let alias = alias.filter(|_| load.found_as != load.path).map(with_slashes);
        skills.extend(load.skill.is_some().then_some(&load.path));
        arriving.entry(&load.path).or_default().extend(alias);
    }
    let tree = Tree { workspace };
    let (paths, manifests) = (Paths::new(tree), Manifests::new(tree));
    let (details, mut languages) = (Details::new(tree), FxHashMap::default());
    let (mut resolved, mut slots) = (Vec::new(), Vec::new());
    for file in files {
        let (Some(content), Ok(inside)) = (&file.content, file.path.strip_prefix(workspace.root()))
        else {
            continue;
        };
        let aliases = arriving.get(&file.path);
        // Source code, data and changelogs can be imported too, but make no claim about today.
        if aliases.is_none() && !dormant.contains(&file.path)
            || matches!(file.level, Level::Managed | Level::User)
            || !is_prose(&file.name)
            || file.name.to_lowercase().contains("changelog.")
        {
            continue;
        }
        if let Some(known) = known.get(&file.id) {
            file.references = known.clone();
            continue;
        }
        let inside = with_slashes(inside);
        let homes: Vec<_> = upwards(split(&inside).0).map(str::to_owned).collect();
        let document = &*content.document;
        if document.mentions.count() >= MOST_MENTIONS {
            workspace.report(
                &file.path,
                format!("only its first {MOST_MENTIONS} paths and commands were checked"),
            );
        }
        let mut found = paths_of(&paths, document, &homes);
        for path in found.iter_mut().filter(|path| path.found.resolution == Resolution::Missing) {
            // Packages have names such as `decimal.js`.
            let name = &path.mention.path;
            if name.ends_with(".js")
                && manifests
                    .all(Format::Package)
                    .iter()
                    .any(|package| package.manifest.dependencies.contains(name))
            {
                path.mention.at.cue = Some(Cue::NotAPath);
            }
            path.native = source_extension(&path.mention.path).is_some_and(|extension| {
                *languages
                    .entry(extension.to_owned())
                    .or_insert_with(|| has_files_of(tree, extension))
            });
        }
        let linking = Linking {
            path: &inside,
            source: &content.source,
            aliases: aliases.map_or(&[], Vec::as_slice),
        };
        found.iter_mut().for_each(|path| details.examine(&linking, path));
        found.retain(|path| {
            !path.mention.path.is_empty() || path.found.resolution == Resolution::NoAnchor
        });
        let arguments = found.iter().filter(|path| {
            let is_gone =
                matches!(path.found.resolution, Resolution::Missing | Resolution::Displaced);
            is_gone
                && path.mention.at.markup == Markup::Argument
                && !path.found.ignored
                && !path.found.artifact
        });
        let arguments = FxHashSet::from_iter(
            arguments.map(|it| (it.mention.at.ordinal, &*it.mention.at.written)),
        );
        let commands = document.mentions.commands.iter().map(|mention| {
            let mut lookup = commands::look_up(&paths, &manifests, mention, &homes);
            let mut words = mention.words.iter().filter(|_| lookup.defined);
            if let Some(name) = words.find(|word| arguments.contains(&(mention.at.ordinal, word))) {
                let (name, doubt) = (name.clone(), Some(Doubt::MissingArgument));
                lookup = Lookup { need: Need::File, name, defined: false, doubt, ..lookup };
            }
            if lookup.doubt == Some(Doubt::BrokenManifest) && mention.at.cue.is_none() {
                lookup.manifest.iter().for_each(|path| manifests.report_fault(path));
            }
            CommandReference { lookup, mention: mention.clone(), never_there: false }
        });
        let references =
            References { commands: commands.collect(), paths: found, vanished: Vec::new() };
        resolved.push(Resolved {
            path: inside,
            content,
            references,
            is_dormant: aliases.is_none(),
        });
        slots.push((file.id, skills.contains(&file.path), &mut file.references));
    }
    vanished::add(tree, &mut resolved, answers);
    for (mut file, (id, is_skill, slot)) in resolved.into_iter().zip(slots) {
        if is_skill {
            borrowed::excuse(tree, &file.path, &mut file.references);
        }
        if file.is_dormant {
            let References { paths, commands, vanished } = &mut file.references;
            vanished.retain(|it| it.what == What::Path && !it.loss.noted);
            paths.retain(|path| vanished.iter().any(|it| it.at == path.mention.at));
            commands.clear();
        }
        *slot = Arc::new(file.references);
        known.insert(id, slot.clone());
    }
}

fn has_files_of(tree: Tree, extension: &str) -> bool {
    let ending = format!(".{extension}");
    let mut entries = tree.inventory().folders().iter().flat_map(|folder| &folder.entries);
    entries.any(|entry| entry.name.as_encoded_bytes().ends_with(ending.as_bytes()))
}

fn paths_of(paths: &Paths, document: &Document, homes: &[String]) -> Vec<PathReference> {
    let mentions = &document.mentions.paths;
    // The first folder of a diagram is often the project itself, under whatever name.
    let mut top: Option<&PathMention> = None;
    let group =
        |mention: &PathMention| match document.instructions[mention.at.ordinal as usize].block {
            0 => (0, mention.at.ordinal),
            block => (block, 0),
        };
    let mut found = Vec::with_capacity(mentions.len());
    for (index, mention) in mentions.iter().enumerate() {
        let PathMention { at, path, shape, .. } = mention;
        // Only a reader's good will finds `../x` from another folder than the link's own.
        let homes =
            if at.markup == Markup::Link && path.starts_with("../") { &homes[..1] } else { homes };
        let resolve = |path| paths.resolve(&Query { path, shape: *shape, at, homes });
        let is_first = index == 0 || group(&mentions[index - 1]) != group(mention);
        let below_top = top
            .filter(|_| !is_first)
            .and_then(|top| path.strip_prefix(&top.path)?.strip_prefix('/'));
        let mut whereabouts = resolve(below_top.unwrap_or(path));
        if is_first {
            let is_top = at.markup == Markup::Tree
                && names_project(paths, &mentions[index..], homes, |other| {
                    group(other) == group(mention)
                });
            top = is_top.then_some(mention);
            if is_top {
                whereabouts = resolve(".");
            }
        }
        found.push(PathReference::new(mention, whereabouts));
    }
    let drawn = found.iter().filter(|path| {
        path.mention.at.markup == Markup::Tree && path.found.resolution == Resolution::Missing
    });
    let gone: FxHashSet<_> =
        drawn.map(|path| (group(&path.mention), path.mention.path.clone())).collect();
    for path in found.iter_mut().filter(|path| path.mention.at.markup == Markup::Tree) {
        path.orphaned = upwards(split(&path.mention.path).0)
            .any(|above| gone.contains(&(group(&path.mention), above.to_owned())));
    }
    let mut tallies: FxHashMap<_, [u32; 2]> = FxHashMap::default();
    let tally = |path: &PathReference| match path.found.resolution {
        Resolution::Missing if path.found.ignored || path.found.artifact => [0, 0],
        _ if path.orphaned || path.mention.path.is_empty() => [0, 0],
        Resolution::Missing if path.mention.shape == Shape::Slug => [0, 0],
        Resolution::Unknown => [0, 0],
        Resolution::Missing => [0, 1],
        _ => [1, 0],
    };
    for path in &found {
        let (sum, own) = (tallies.entry(group(&path.mention)).or_default(), tally(path));
        *sum = [sum[0] + own[0], sum[1] + own[1]];
    }
    for path in &mut found {
        let (sum, own) = (tallies[&group(&path.mention)], tally(path));
        (path.neighbours_found, path.neighbours_missing) = (sum[0] - own[0], sum[1] - own[1]);
    }
    spread_cues(&mut found);
    for path in found.iter_mut().filter(|path| is_made_up(paths.tree, path)) {
        path.mention.at.cue = Some(Cue::Placeholder);
    }
    // These count only if history vouches for them, and so say nothing of their neighbours.
    let unmarked = document.mentions.unmarked.iter().map(|mention| {
        let PathMention { at, path, shape, .. } = mention;
        PathReference::new(mention, paths.resolve(&Query { path, shape: *shape, at, homes }))
    });
    found.extend(unmarked.filter(|path| path.found.resolution == Resolution::Missing));
    found
}

/// Whether the first of a diagram's `nodes` holds all the others, and they lie in one of `homes`.
fn names_project(
    paths: &Paths,
    nodes: &[PathMention],
    homes: &[String],
    is_in_diagram: impl Fn(&PathMention) -> bool,
) -> bool {
    let (tree, top) = (paths.tree, &nodes[0].path);
    let below = nodes[1..].iter().take_while(|node| is_in_diagram(node));
    let Some(below) = below
        .map(|node| node.path.strip_prefix(top)?.strip_prefix('/'))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let count = |folders: &[String]| {
        let is_in = |path: &&&str| {
            folders.iter().filter_map(|folder| tree::join(folder, path)).any(|path| tree.has(&path))
        };
        below.iter().filter(is_in).count()
    };
    let as_written = tree.find_folders(homes, top);
    let at_home = count(homes);
    at_home > count(&as_written) && (as_written.is_empty() || at_home * 2 > below.len())
}

/// What one sentence says of a missing path holds for its other mentions, and for what lies below it.
fn spread_cues(paths: &mut [PathReference]) {
    let mut lent: FxHashMap<String, (Cue, bool)> = FxHashMap::default();
    let is_missing = |path: &PathReference| {
        matches!(path.found.resolution, Resolution::Missing | Resolution::Displaced)
    };
    for path in paths.iter().filter(|path| {
        is_missing(path)
            && (path.found.suggestion.is_none() || path.mention.at.cue != Some(Cue::Generated))
    }) {
        let lasting = [Cue::Absent, Cue::Elsewhere, Cue::Generated, Cue::Planned, Cue::Created];
        if let Some(cue) = path.mention.at.cue.filter(|cue| lasting.contains(cue)) {
            let binds = path.mention.at.binds;
            lent.insert(path.mention.path.clone(), (cue, binds));
            lent.insert(split(&path.mention.path).1.to_owned(), (cue, binds));
        }
    }
    for path in paths.iter_mut().filter(|path| is_missing(path)) {
        let PathMention { at, path: written, .. } = &mut path.mention;
        if let Some(&(cue, binds)) = upwards(written).find_map(|above| lent.get(above)) {
            (at.cue, at.binds) = (at.cue.or(Some(cue)), at.binds || binds);
        }
    }
}

/// Whether the part of a path that is missing has a made-up name.
fn is_made_up(tree: Tree, path: &PathReference) -> bool {
    let (written, target) = (path.mention.path.as_str(), path.found.target.as_str());
    let is_fixed_part_missing = target.split_once("/[").is_some_and(|(fixed, _)| !tree.has(fixed));
    let Some(anchor) = path.found.anchor else { return false };
    let tail = tree.missing_tail(target);
    match anchor {
        Anchor::Parent => is_placeholder(split(written).1),
        _ if is_fixed_part_missing => is_placeholder(tail.split("/[").next().unwrap_or(tail)),
        _ => is_placeholder(tail),
    }
}
