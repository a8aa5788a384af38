//! What a commit did to instructions, paths and commands.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::git::{FileChange, Git, ObjectId};
use super::unique::unique;
use crate::agents::is_instruction_path;
use crate::model::MilestoneKind::{Command, Instruction, Path, Unread};
use crate::model::{Milestone, MilestoneKind, Source};
use crate::parse::manifests::Format;
use crate::parse::{self};
use crate::text::file_names::is_document;
use crate::text::words::words;

const LARGEST_FILE: usize = 1 << 20;
/// With more pairs of removed and added files, renames are told by blob and name alone.
const MOST_PAIRS: usize = 64;

/// The key of an instruction that says `text`, whatever its markup and wrapping.
pub fn instruction_key(text: &str) -> String {
    format!("{:016x}", xxh3_64(words(text).join(" ").as_bytes()))
}

fn milestone(kind: MilestoneKind, key: &str, detail: &str) -> Milestone {
    Milestone { kind, key: key.into(), detail: detail.into() }
}

/// The milestones of a commit with one parent, which changed `files`.
pub(super) fn of_commit(git: &Git, files: &[FileChange]) -> Vec<Milestone> {
    let mut found = removed_paths(git, files);
    let mut memory_files = Vec::new();
    for file in files {
        let old = file.old[0];
        if is_instruction_path(file.path.as_ref()) && !file.path.ends_with(".json") {
            memory_files.push((file.path.as_str(), old, file.new));
        } else if let Some(new) = file.new.filter(|_| is_document(&file.path)) {
            let detail = old.map_or(new.to_string(), |old| format!("{new} {old}"));
            found.push(milestone(Unread, &file.path, &detail));
        } else if let Some((before, after)) = old.zip(file.new).and_then(|(old, new)| {
            Some((commands(git, &file.path, old)?, commands(git, &file.path, new)?))
        }) {
            let removed = before.difference(&after);
            found.extend(removed.map(|name| milestone(Command, name, &file.path)));
        }
    }
    found.extend(added_instructions(git, &memory_files));
    found
}

/// The instructions that an [unread](MilestoneKind::Unread) change added.
pub fn read(git: &Git, unread: &Milestone) -> Vec<Milestone> {
    let mut blobs = unread.detail.split(' ').filter_map(|hex| hex.parse().ok());
    let (new, old) = (blobs.next(), blobs.next());
    added_instructions(git, &[(&unread.key, old, new)])
}

/// Whether `tree` has the command that `removal` took away, or else has `path`.
pub fn is_undone(git: &Git, tree: ObjectId, removal: &Milestone, path: &str) -> bool {
    if removal.kind != Command {
        return git.entry(tree, path).is_some();
    }
    let manifest = git.entry(tree, &removal.detail);
    manifest
        .and_then(|blob| commands(git, &removal.detail, blob))
        .is_some_and(|names| names.contains(&removal.key))
}

/// The scripts or targets of one version of the file at `path`, if it is a sound manifest.
fn commands(git: &Git, path: &str, blob: ObjectId) -> Option<FxHashSet<String>> {
    use Format::{CargoConfig, Composer, Just, Make, Package, Python, Task};
    let is_it = |format: &Format| {
        format.file_names().iter().any(|name| std::path::Path::new(path).ends_with(name))
    };
    let format =
        [Package, Composer, Make, Just, Task, CargoConfig, Python].into_iter().find(is_it)?;
    let bytes = git.blob(blob, LARGEST_FILE)?;
    let manifest =
        format.parse(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}')).ok()?;
    Some(manifest.commands.into_iter().collect())
}

/// The instructions that are new in `files`, each given with its old and new blob. One that only
/// went from one of them to another is not new.
fn added_instructions(
    git: &Git,
    files: &[(&str, Option<ObjectId>, Option<ObjectId>)],
) -> Vec<Milestone> {
    let keys = |blob: Option<ObjectId>| -> Option<FxHashSet<String>> {
        let bytes = blob.map_or(Some(Vec::new()), |blob| git.blob(blob, LARGEST_FILE))?;
        let document = parse::document(
            &Source::new(&bytes, bytes.len() as u64, crate::text::secrets::find),
            &[],
        );
        Some(document.instructions.iter().map(|item| instruction_key(&item.text)).collect())
    };
    let (mut added, mut dropped) = (Vec::new(), FxHashSet::default());
    for &(path, old, new) in files {
        let Some((before, after)) = keys(old).zip(keys(new)) else { continue };
        added.extend(after.difference(&before).map(|key| milestone(Instruction, key, path)));
        dropped.extend(before.difference(&after).cloned());
    }
    added.retain(|milestone| !dropped.contains(&milestone.key));
    added
}

fn removed_paths(git: &Git, files: &[FileChange]) -> Vec<Milestone> {
    let removed: Vec<_> = files.iter().filter(|file| file.new.is_none()).collect();
    let added: Vec<_> =
        files.iter().filter(|file| file.old[0].is_none() && !removed.is_empty()).collect();
    let by_blob = unique(added.iter().map(|&file| (file.new, file)));
    let [by_name, removed_by_name] =
        [&added, &removed].map(|files| unique(files.iter().map(|&file| (file.name(), file))));
    let removal = |file: &&FileChange| {
        let successor = by_blob.get(&file.old[0]).copied().or_else(|| {
            if removed.len() * added.len() <= MOST_PAIRS {
                return most_alike(git, file, &added);
            }
            removed_by_name.get(file.name()).and(by_name.get(file.name()).copied())
        });
        milestone(Path, &file.path, successor.map_or("", |successor| &successor.path))
    };
    removed.iter().map(removal).collect()
}

/// The added file that shares the most lines with the `removed` one, if that is half of them.
fn most_alike<'a>(
    git: &Git,
    removed: &FileChange,
    added: &[&'a FileChange],
) -> Option<&'a FileChange> {
    let lines = |blob: Option<ObjectId>| -> Option<FxHashSet<u64>> {
        let text = git.blob(blob?, LARGEST_FILE)?;
        let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        Some(lines.filter(|line| line.len() > 2).map(xxh3_64).collect())
    };
    let before = added.first().and_then(|_| lines(removed.old[0]))?;
    let alike = added.iter().filter_map(|&file| {
        let after = lines(file.new)?;
        let percent =
            200 * before.intersection(&after).count() / (before.len() + after.len()).max(1);
        (percent >= 50).then_some((percent, file))
    });
    alike.max_by_key(|(percent, _)| *percent).map(|(_, file)| file)
}
