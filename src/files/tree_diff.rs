//! Which files differ between git's trees.

use std::cmp::Ordering;
use std::ops::Deref;

use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

/// No file system holds a longer path.
pub const LONGEST_PATH: usize = 4096;
/// A few small trees that name each other can stand for billions of files.
const MOST_ENTRIES: usize = 2_000_000;

/// An entry that differs from its version in each of some other trees.
#[derive(Debug, Clone)]
pub struct FileChange {
    pub path: String,
    /// Its object in each of the other trees.
    pub old: Vec<Option<ObjectId>>,
    pub new: Option<ObjectId>,
    pub is_submodule: bool,
}

impl FileChange {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// The files and submodules of `tree` that differ from every one of `others`, by path; with no others,
/// all of them. Only the folders that it `enters` count. `None` if there are too many.
pub fn changed_files<T: Deref<Target = [u8]> + Default, E>(
    others: &[ObjectId],
    tree: ObjectId,
    read: impl Fn(ObjectId) -> Result<T, E>,
    enters: impl Fn(&FileChange) -> bool,
) -> Result<Option<Vec<FileChange>>, E> {
    let mut old = Vec::from_iter(others.iter().copied().map(Some));
    old.resize(old.len().max(1), None);
    let top = FileChange { path: String::new(), old, new: Some(tree), is_submodule: false };
    let (mut folders, mut files, mut budget) = (vec![top], Vec::new(), 0..MOST_ENTRIES);
    while let Some(folder) = folders.pop() {
        let trees = folder.old.iter().chain([&folder.new]);
        let trees: Vec<T> =
            trees.map(|id| id.map_or(Ok(T::default()), &read)).collect::<Result<_, E>>()?;
        let entries =
            |data| TreeRefIter::from_bytes(data, tree.kind()).map_while(Result::ok).peekable();
        let mut sides = Vec::from_iter(trees.iter().map(|data| entries(&**data)));
        let mut ids = Vec::new();
        while let Some(entry) =
            sides.iter_mut().filter_map(|side| side.peek().copied()).min_by(order)
        {
            ids.clear();
            let is_same = |other: &EntryRef| order(other, &entry).is_eq();
            ids.extend(sides.iter_mut().map(|side| Some(side.next_if(is_same)?.oid)));
            let new = ids.pop().flatten();
            if ids.contains(&new) {
                continue;
            } else if budget.next().is_none() {
                return Ok(None);
            }
            let mut change = FileChange {
                path: format!("{}{}", folder.path, entry.filename),
                old: ids.iter().map(|id| id.map(ToOwned::to_owned)).collect(),
                new: new.map(ToOwned::to_owned),
                is_submodule: entry.mode.is_commit(),
            };
            if !entry.mode.is_tree() {
                files.push(change);
            } else if enters(&change) {
                change.path.push('/');
                folders.push(change);
            }
        }
    }
    files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    Ok(Some(files))
}

/// Git's order of entries, in which a folder's name ends in a slash. A file, a submodule and a folder
/// of one name are three entries.
fn order(one: &EntryRef, other: &EntryRef) -> Ordering {
    let kind = |entry: &EntryRef| (entry.mode.is_tree(), entry.mode.is_commit());
    if one.filename == other.filename { kind(one).cmp(&kind(other)) } else { one.cmp(other) }
}

#[test]
fn a_file_that_replaces_a_submodule_is_a_new_file() {
    let id = |byte| ObjectId::from([byte; 20]);
    let read = |tree| {
        let (entry, object) = if tree == id(1) { ("160000 lib\0", 3) } else { ("100644 lib\0", 4) };
        Ok::<_, ()>([entry.as_bytes(), &[object; 20]].concat())
    };
    let mut changes = changed_files(&[id(1)], id(2), read, |_| true).unwrap().unwrap();
    changes.sort_by_key(|change| change.is_submodule);
    let found = Vec::from_iter(changes.iter().map(|it| (it.is_submodule, it.old[0], it.new)));
    assert_eq!(found, [(false, None, Some(id(4))), (true, Some(id(3)), None)]);
}
