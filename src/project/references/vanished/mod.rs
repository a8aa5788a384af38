//! Asks git's history about the paths, scripts and names that a project lacks now.

mod answers;
mod libraries;
mod members;
mod names;
mod paths;
mod search;
mod versions;

use std::path::Path;

pub use answers::Answers;
use answers::{About, Past, Question};
pub use versions::SHORT_HISTORY;
use versions::word_digests;

use super::tree::{Tree, Walk, is_under, join, split, upwards};
use crate::files::with_slashes;
use crate::model::{
    Anchor, CommandReference, Content, Cue, Departure, Doubt, Markup, Mention, Need, PathReference,
    References, Resolution, Shape, Source, Stance, Usage, Vanished, What,
};
use crate::parse::mentions::identifiers::{self, Identifier};
use crate::parse::mentions::{code, source_extension};
use crate::parse::values::language;

/// History is asked no more about one file's paths and commands.
const MOST_QUESTIONS: usize = 500;

/// A memory file, and what the project holds now of what it mentions.
pub struct Resolved<'a> {
    /// Its path in the project.
    pub path: String,
    pub content: &'a Content,
    pub references: References,
    /// Whether it is a rule whose patterns match no file. They often broke with its paths.
    pub is_dormant: bool,
}

/// What a question is about, among the mentions of its file.
enum Subject<'a> {
    Path(usize),
    Command(usize),
    Name(Identifier<'a>),
    Library(Identifier<'a>),
}

/// Adds to each file what it mentions that the project once had.
pub fn add(tree: Tree, files: &mut [Resolved], answers: &mut Answers) {
    let is_worthwhile = files.iter().any(|file| !file.content.document.instructions.is_empty());
    let Some(timeline) = is_worthwhile.then(|| tree.workspace.timeline()).flatten() else { return };
    let paths = Vec::from_iter(files.iter().map(|file| file.path.clone()));
    let mut asked = Vec::new();
    for (index, (file, path)) in files.iter().zip(&paths).enumerate() {
        let all = questions(tree, file).into_iter();
        asked.extend(
            all.map(|(it, written, about)| (index, it, Question { file: path, written, about })),
        );
    }
    let losses = answers.to(&Vec::from_iter(asked.iter().map(|(.., it)| it)), timeline);
    let found = asked.into_iter().zip(losses);
    let found = Vec::from_iter(found.filter_map(|((index, it, _), loss)| Some((index, it, loss?))));
    for (index, subject, past) in found {
        let file = &mut files[index];
        let References { paths, commands, .. } = &mut file.references;
        let Past::Lost(loss) = past else {
            match subject {
                Subject::Path(at) => paths[at].never_there = true,
                Subject::Command(at) => commands[at].never_there = true,
                Subject::Name(_) | Subject::Library(_) => {}
            }
            continue;
        };
        let mut loss = *loss;
        let vanished = match subject {
            Subject::Path(at) => {
                let path = &mut paths[at];
                path.never_there = weigh(&file.content.source, &mut path.mention.at, &mut loss);
                lost_path(tree, &file.path, path, loss)
            }
            Subject::Command(at) => {
                let command = &mut commands[at];
                command.never_there =
                    weigh(&file.content.source, &mut command.mention.at, &mut loss);
                lost_command(tree, &file.path, command, loss)
            }
            Subject::Name(name) => lost_name(tree, file.content, name, loss),
            Subject::Library(name) => lost_name(tree, file.content, name, loss)
                .map(|lost| Vanished { what: What::Library, ..lost }),
        };
        file.references.vanished.extend(vanished);
    }
}

fn questions<'f, 'c: 'f>(tree: Tree, file: &'f Resolved<'c>) -> Vec<(Subject<'c>, &'f str, About)> {
    let (Content { source, document }, references) = (file.content, &file.references);
    let homes = Vec::from_iter(upwards(split(&file.path).0).map(str::to_owned));
    let paths = references.paths.iter().enumerate().filter_map(|(index, path)| {
        Some((Subject::Path(index), &*path.mention.at.written, about_path(tree, &homes, path)?))
    });
    let commands = references.commands.iter().enumerate().filter_map(|(index, command)| {
        Some((
            Subject::Command(index),
            &*command.lookup.name,
            about_command(tree, &homes, command)?,
        ))
    });
    let names = identifiers::find(source, &document.instructions).into_iter();
    let names = names.map(|found| {
        let about = found.home.map_or(About::Name, |home| About::Member { home: home.into() });
        (Subject::Name(found), found.name, about)
    });
    let libraries = crate::parse::values::libraries(source, &document.instructions).into_iter();
    let libraries = libraries.map(|found| (Subject::Library(found), found.name, About::Library));
    paths.chain(commands).take(MOST_QUESTIONS).chain(names).chain(libraries).collect()
}

/// Each place that `path` may have meant, likeliest first.
fn places(tree: Tree, homes: &[String], at: &Mention, path: &str) -> Vec<String> {
    let steps = at.moves.iter().rev().take(1).chain(&at.bases);
    let named = steps.flat_map(|step| {
        let found = tree.find_folders(homes, step);
        // The folder may have gone as well.
        if found.is_empty() {
            homes.iter().filter_map(|home| join(home, step)).collect()
        } else {
            found
        }
    });
    let folders = homes.iter().cloned().chain(named.take(homes.len() + 4));
    let places = folders.filter_map(|folder| join(&folder, path.trim_start_matches('/')));
    places.filter(|place| !place.is_empty()).collect()
}

fn about_path(tree: Tree, homes: &[String], path: &PathReference) -> Option<About> {
    let (mention, found) = (&path.mention, &path.found);
    // Some file of that name may have come and gone by chance, so the text has to point at it.
    let is_vague = match mention.shape {
        Shape::Slug => found.anchor == Some(Anchor::Nothing),
        Shape::FileName => mention.stance.is_none() && !path.native,
        _ => false,
    };
    let is_outside = mention.path.starts_with('/') && found.resolution == Resolution::Unknown;
    let tail = match found.resolution {
        _ if found.ignored || mention.at.binds || is_outside => return None,
        // It is seen from some other file, as an import or an address in a page is.
        Resolution::Suffix if mention.path.starts_with("../") => return None,
        Resolution::Missing if !is_vague => join("", &mention.path),
        Resolution::Exact | Resolution::Unmatched | Resolution::NoAnchor | Resolution::Aliased => {
            return None;
        }
        _ => None,
    };
    let mut places = places(tree, homes, &mention.at, &mention.path);
    places.extend(found.anchor.map(|_| found.target.clone()));
    Some(About::Path { places, tail })
}

fn about_command(tree: Tree, homes: &[String], command: &CommandReference) -> Option<About> {
    let (at, lookup) = (&command.mention.at, &command.lookup);
    let is_open = matches!(
        lookup.doubt,
        None | Some(
            Doubt::OtherPackage | Doubt::External | Doubt::UnknownFolder | Doubt::NoManifest
        )
    );
    if lookup.defined || !is_open || at.binds {
        return None;
    }
    let name = lookup.name.clone();
    match lookup.need {
        Need::File | Need::Folder => {
            Some(About::Path { places: places(tree, homes, at, &name), tail: None })
        }
        // A project that changes its runner deletes the old one's file.
        Need::Target | Need::Recipe | Need::Task if lookup.manifest.is_none() => {
            let files = ["Makefile", "justfile", "Justfile", "Taskfile.yml"].into_iter();
            let own = |file: &&str| file.to_lowercase().starts_with(&command.mention.words[0]);
            let manifests = files.filter(own).flat_map(|file| places(tree, homes, at, file));
            Some(About::Script { manifests: manifests.collect(), name })
        }
        Need::Script | Need::Target | Need::Recipe | Need::Task => {
            let manifest =
                with_slashes(lookup.manifest.as_ref()?.strip_prefix(tree.workspace.root()).ok()?);
            let manifests = match lookup.doubt {
                Some(Doubt::OtherPackage) => places(tree, homes, at, split(&manifest).1),
                _ => vec![manifest],
            };
            Some(About::Script { manifests, name })
        }
        _ => None,
    }
}

/// `at` with the path `old` spelt as the `loss` renamed it, from the same folder if that can be.
fn respelt(file: &str, at: &Mention, old: &str, loss: &Departure) -> Option<String> {
    let (place, new) = (&loss.place, loss.successor.as_ref()?);
    // In a diagram, only the end of the path is written.
    let old = if at.markup == Markup::Tree { at.written.trim_end_matches('/') } else { old };
    let bare = old.trim_start_matches("./").trim_start_matches('/');
    let inside = place.strip_suffix(bare).and_then(|folder| new.strip_prefix(folder));
    let spelt = match inside {
        Some(inside) => [&old[..old.len() - bare.len()], inside].concat(),
        None if at.markup == Markup::Link || old.starts_with("../") => {
            with_slashes(&pathdiff::diff_paths(Path::new(new), split(file).0)?)
        }
        None if matches!(at.markup, Markup::Span | Markup::Prose) => new.clone(),
        None => return None,
    };
    let is_plain = spelt.chars().all(|c| c.is_alphanumeric() || "/._-+@[]".contains(c));
    (is_plain && at.written.matches(old).count() == 1).then(|| at.written.replace(old, &spelt))
}

/// Whether the line is newer than the `loss`. If the same change wrote it, it tells of the loss, in whatever words.
fn weigh(source: &Source, at: &mut Mention, loss: &mut Departure) -> bool {
    let is_newer = is_reworded(source, at.line, loss);
    if is_newer && loss.noted {
        at.cue = Some(Cue::Absent);
    }
    loss.noted |= is_newer;
    is_newer
}

/// A line that was written after the `loss` means something else by its words, or speaks of the past.
fn is_reworded(source: &Source, line: u32, loss: &Departure) -> bool {
    let words = word_digests(source.line(line).unwrap_or_default());
    let is_like =
        |old: &Vec<u64>| 2 * words.iter().filter(|it| old.contains(it)).count() >= words.len();
    loss.commit.is_some() && !loss.wording.iter().any(is_like)
}

/// Whether a path that git no longer tracks may be there all the same.
fn is_only_untracked(tree: Tree, place: &str) -> bool {
    tree.walk(place) != Walk::Missing || tree.is_left_out(place) || tree.is_ignored(place, true)
}

fn lost_path(
    tree: Tree,
    file: &str,
    path: &mut PathReference,
    loss: Departure,
) -> Option<Vanished> {
    if is_only_untracked(tree, &loss.place) {
        return None;
    }
    let (mention, found) = (&path.mention, &mut path.found);
    // A name alone still leads a reader to the file, unless it is listed in a folder that it has left.
    let (folder, name) = split(&loss.place);
    let is_findable = found.resolution != Resolution::Missing
        && matches!(mention.shape, Shape::FileName | Shape::FolderName)
        && loss.successor.as_ref().is_none_or(|new| split(new).1 == name)
        && (mention.stance != Some(Stance::Listed) || is_under(&found.target, folder));
    if !is_findable && !loss.noted {
        found.target = loss.place.clone();
        if found.resolution != Resolution::Missing {
            found.resolution = Resolution::Displaced;
        }
    }
    let replacement = respelt(file, &mention.at, &mention.path, &loss);
    Some(Vanished { what: What::Path, at: mention.at.clone(), replacement, loss })
}

fn lost_command(
    tree: Tree,
    file: &str,
    command: &mut CommandReference,
    loss: Departure,
) -> Option<Vanished> {
    let (at, lookup) = (command.mention.at.clone(), &mut command.lookup);
    let is_path = matches!(lookup.need, Need::File | Need::Folder);
    if is_path && is_only_untracked(tree, &loss.place) {
        return None;
    }
    if !loss.noted
        && matches!(lookup.doubt.take(), Some(Doubt::OtherPackage | Doubt::NoManifest))
        && !is_path
    {
        lookup.manifest = Some(tree.workspace.root().join(&loss.place));
    }
    // A script's successor is a guess from its text, and so is only named.
    let as_argument = Mention { markup: Markup::Argument, ..at.clone() };
    let replacement = is_path.then(|| respelt(file, &as_argument, &lookup.name, &loss)).flatten();
    Some(Vanished { what: What::Command, at, replacement, loss })
}

fn lost_name(
    tree: Tree,
    content: &Content,
    found: Identifier,
    mut loss: Departure,
) -> Option<Vanished> {
    let (Content { source, document }, workspace) = (content, tree.workspace);
    // It may have been put back and not staged yet, or be something that the text itself defines.
    let now = workspace.text(&workspace.root().join(&loss.place)).unwrap_or_default();
    if code::firmest_usage(&loss.place, now.as_bytes(), found.name.rsplit(':').next()?).is_some() {
        return None;
    }
    let is_shown = found.markup == Markup::Fence
        && code::firmest_usage(&loss.place, source.text.as_bytes(), found.name)
            == Some(Usage::Defined);
    // A code span can go on over several lines.
    let item = &document.instructions[found.ordinal as usize];
    let within =
        source.text.get(found.offset..item.span.end).and_then(|rest| rest.find(found.name));
    let line = source.lines.number_at(found.offset + within.unwrap_or(0));
    loss.noted |= is_reworded(source, line, &loss);
    // Code in one language does not call a namesake in another.
    let languages = language(&item.language).zip(source_extension(&loss.place).and_then(language));
    if languages.is_some_and(|(shown, had)| shown != had && shown != "other") {
        return None;
    }
    let what = if found.home.is_some() { What::Member } else { What::Name };
    let at = Mention {
        ordinal: found.ordinal,
        line,
        written: found.name.into(),
        markup: found.markup,
        cue: found.cue(source, &document.instructions).or(is_shown.then_some(Cue::Example)),
        binds: true,
        bases: Vec::new(),
        moves: Vec::new(),
    };
    Some(Vanished { what, at, replacement: None, loss })
}
