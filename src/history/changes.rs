//! What one commit did to the symbols. This depends on the commit and its parents alone,
//! so it stays true whatever is later rebased, merged or checked out.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::code::{Definition, LARGEST_FILE, Language, Outline, split_name};
use super::git::{FileChange, Git, ObjectId};
use super::matching::{Candidate, Origin, Side, differing, pair};
use super::outlines::Outlines;
use crate::model::ChangeKind;

/// Two hashes by which a symbol is recognised in the next commit that changes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Trace {
    /// Its file, name and content.
    pub state: i64,
    /// Its file, name and parameters.
    pub slot: i64,
}

impl Trace {
    pub fn of(file: &str, definition: &Definition) -> Self {
        let hash = |seed| {
            xxh3_64_with_seed(definition.name.as_bytes(), xxh3_64_with_seed(file.as_bytes(), seed))
                as i64
        };
        Self { state: hash(definition.content), slot: hash(definition.signature) }
    }
}

#[derive(Debug, Clone)]
pub struct Change {
    pub kind: ChangeKind,
    /// Its file afterwards; for a removal, before.
    pub file: Arc<str>,
    /// The symbol afterwards; for a removal, before.
    pub definition: Definition,
    pub old: Option<Trace>,
    /// Whether its text changed, and not only its place.
    pub is_edit: bool,
}

impl Change {
    pub fn trace(&self) -> Trace {
        Trace::of(&self.file, &self.definition)
    }
}

/// The changes of a commit, given the files that differ from each of its parents.
pub fn of_commit(git: &Git, per_parent: &[Vec<FileChange>], outlines: &Outlines) -> Vec<Change> {
    let mut sides = per_parent.iter().map(|files| against_parent(git, files, outlines));
    let first = sides.next().unwrap_or_default();
    sides.fold(first, merge)
}

/// A merge has changed only what differs from both parents. Where the parents differ from each
/// other too, it has just combined their work, and there is one change from each.
fn merge(first: Vec<Change>, second: Vec<Change>) -> Vec<Change> {
    let key = |change: &Change| (change.trace(), change.kind == ChangeKind::Removed);
    let second: FxHashMap<_, _> = second.iter().map(|change| (key(change), change.old)).collect();
    let mut changes = Vec::new();
    for change in first {
        match second.get(&key(&change)) {
            None => {}
            Some(&old) if old == change.old => changes.push(change),
            Some(&old) => {
                // The last of them decides which symbol goes on.
                let own = change.old.filter(|_| change.kind != ChangeKind::Extracted);
                let merged = |old| Change { kind: ChangeKind::Merged, old, ..change.clone() };
                changes.extend(own.and(old).map(|old| merged(Some(old))));
                changes.push(merged(own.or(old)));
            }
        }
    }
    changes
}

fn against_parent(git: &Git, files: &[FileChange], outlines: &Outlines) -> Vec<Change> {
    let nothing = Outline::default();
    let (mut olds, mut news) = (Vec::new(), Vec::new());
    let mut blobs = FxHashMap::default();
    let mut repeated = FxHashSet::default();
    let mut broken = FxHashSet::default();
    for change in files {
        let Some(language) = Language::of(&change.path) else { continue };
        let outline = |blob: Option<ObjectId>| {
            blob.map_or(Some(&nothing), |blob| outlines.get(&(blob, language))?.as_deref())
        };
        let Some(new) = outline(change.new) else { continue };
        let old = outline(change.old[0]).unwrap_or(&nothing);
        let file = change.path.as_str();
        let [gone, come] = differing(&old.definitions, &new.definitions);
        olds.extend(gone.into_iter().map(|definition| Candidate { file, definition }));
        news.extend(come.into_iter().map(|definition| Candidate { file, definition }));
        let mut slots = FxHashSet::default();
        let slot_of = new.definitions.iter().map(|symbol| (file, &symbol.name, symbol.signature));
        repeated.extend(slot_of.filter(|&slot| !slots.insert(slot)));
        blobs.insert(file, [change.old[0], change.new]);
        if new.damaged && !old.damaged {
            broken.insert(file);
        }
    }

    let texts = RefCell::new(FxHashMap::default());
    let source = |side: usize, symbol: &Candidate| {
        let Some(blob) = blobs[symbol.file][side] else { return Vec::new() };
        let mut texts = texts.borrow_mut();
        let text =
            texts.entry(blob).or_insert_with(|| git.blob(blob, LARGEST_FILE).unwrap_or_default());
        text.get(symbol.definition.span.clone()).unwrap_or_default().to_vec()
    };
    let origins = pair(
        Side::new(&olds, &|symbol| source(0, symbol)),
        Side::new(&news, &|symbol| source(1, symbol)),
    );

    let paths: FxHashMap<&str, Arc<str>> = blobs.keys().map(|&file| (file, file.into())).collect();
    let change = |kind, now: &Candidate, before: Option<&Candidate>| Change {
        kind,
        file: paths[now.file].clone(),
        definition: now.definition.clone(),
        old: before.map(|before| Trace::of(before.file, before.definition)),
        is_edit: kind == ChangeKind::Removed
            || before.is_none_or(|before| before.definition.content != now.definition.content),
    };
    let continued: FxHashSet<usize> = origins
        .iter()
        .filter_map(|origin| if let Origin::Same(old) = origin { Some(*old) } else { None })
        .collect();
    // A syntax error hides symbols from the parser, but has not removed them.
    let removed = olds
        .iter()
        .enumerate()
        .filter(|(index, old)| !continued.contains(index) && !broken.contains(old.file));
    let mut changes: Vec<_> =
        removed.map(|(_, old)| change(ChangeKind::Removed, old, Some(old))).collect();
    for (new, origin) in news.iter().zip(origins) {
        let (kind, old) = match origin {
            Origin::New => (ChangeKind::Added, None),
            Origin::BodyOf(old) => (ChangeKind::Extracted, Some(&olds[old])),
            Origin::Same(old) => (continuation(&olds[old], new), Some(&olds[old])),
        };
        let mut change = change(kind, new, old);
        // A second `init()` or `fmt(&self, f)` in a file must not pass for an edit of the first.
        if old.is_none()
            && repeated.contains(&(new.file, &new.definition.name, new.definition.signature))
        {
            change.definition.signature = change.definition.content;
        }
        changes.push(change);
    }
    changes
}

fn continuation(old: &Candidate, new: &Candidate) -> ChangeKind {
    let (before, after) = (&old.definition.name, &new.definition.name);
    if split_name(before).1 != split_name(after).1 {
        ChangeKind::Renamed
    } else if old.file != new.file || before != after {
        ChangeKind::Moved
    } else {
        ChangeKind::Edited
    }
}
