//! When a path or a script went away, and what it became.

use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::{MOST_MOVES, Versions, edge};
use crate::files::{Age, Blob, LARGEST_FILE, aside};
use crate::model::Departure;
use crate::parse::mentions::code;
use crate::project::references::tree::{is_under, split, stem};

/// How many new files are compared with one that is gone.
const MOST_COMPARED: usize = 50;
/// A smaller file may equal another by chance.
const TELLING_BYTES: usize = 40;

impl Versions<'_> {
    /// The loss of what `file` meant by `written`: one of `places`, or else a path that ends in `tail`.
    pub fn lost_path(
        &self,
        (file, written): (&str, &str),
        places: &[String],
        tail: Option<&str>,
    ) -> Option<Departure> {
        let timeline = &self.timeline;
        let (since, origin) = self.written(file, written).unwrap_or_else(|| (1, file.into()));
        let gone = || places.iter().filter(|place| timeline.find(0, place).is_none());
        // It may have been made after it was first mentioned.
        let mut ages = std::iter::successors(Some(since), |age| (*age > 1).then_some(age / 2));
        let had =
            |age| Some((age, gone().find(|place| timeline.find(age, place).is_some())?.clone()));
        let (then, place) =
            ages.find_map(had).or_else(|| Some((since, self.ending_in(since, file, tail?)?)))?;
        let removal = |then, place: &str| edge(0, then, |age| timeline.find(age, place).is_none());
        let removed = removal(then, &place);
        let mut moves = std::iter::successors(Some((removed, place.clone())), |(age, old)| {
            let new = self.renamed(*age, old)?;
            Some((if *age == 0 { 0 } else { removal(*age, &new) }, new))
        });
        let is_present = |path: &String| timeline.find(0, path).is_some();
        let successor = moves.by_ref().take(MOST_MOVES).map(|(_, path)| path).find(is_present);
        let mut loss = self.loss(removed, place, file, written);
        loss.wording.extend(self.wording(since, &origin, written));
        Some(Departure { successor, ..loss })
    }

    /// Of the paths that ended in `tail` and are gone, the one nearest to `file`.
    fn ending_in(&self, age: Age, file: &str, tail: &str) -> Option<String> {
        let wanted = format!("/{tail}/");
        let changed = self.timeline.only_in(age, 0);
        let paths = changed.iter().filter(|old| old.path.contains(tail)).filter_map(|old| {
            let path = &old.path[..format!("/{}/", old.path).find(&wanted)? + tail.len()];
            let is_own = aside(split(path).0.as_ref()).is_none();
            (is_own && self.timeline.find(0, path).is_none()).then_some(path)
        });
        let nearness = |path: &&str| (shared_parts(path.split('/'), file.split('/')), !path.len());
        paths.max_by_key(nearness).map(str::to_owned)
    }

    /// What the version of that `age` calls the file or folder that was at `old`.
    fn renamed(&self, age: Age, old: &str) -> Option<String> {
        let timeline = &self.timeline;
        let (id, is_folder) = timeline.find(age + 1, old)?;
        let before = timeline.only_in(age + 1, age);
        let mut added = timeline.only_in(age, age + 1);
        let edited = FxHashSet::from_iter(before.iter().map(|file| &file.path));
        added.retain(|new| !new.is_submodule && !edited.contains(&new.path));
        if is_folder {
            return moved_folder(old, &before, &added);
        }
        before.iter().find(|file| file.path == old && !file.is_submodule)?;
        let text = timeline.text(id, LARGEST_FILE)?;
        let is_named_alike = |new: &Blob| new.path.contains(stem(split(old).1));
        added.retain(|new| text.len() >= TELLING_BYTES || new.id == id);
        let is_only_move = added.len() == 1 && before.iter().filter(|it| it.id == id).count() == 1;
        added.retain(|new| text.len() >= TELLING_BYTES || is_only_move || is_named_alike(new));
        added.sort_by_cached_key(|new| {
            let ending = shared_parts(new.path.rsplit('/'), old.rsplit('/'));
            let start = shared_parts(new.path.split('/'), old.split('/'));
            std::cmp::Reverse((new.id == id, ending, is_named_alike(new), start))
        });
        let lines = |text: &[u8]| -> FxHashSet<Vec<u8>> {
            text.split(|&byte| byte == b'\n').map(|line| line.trim_ascii().into()).collect()
        };
        let own = lines(&text);
        // As for git, a file was renamed if half of it is still the same.
        let is_same = |new: &Blob| {
            let other = lines(&timeline.text(new.id, LARGEST_FILE).unwrap_or_default());
            2 * own.intersection(&other).count() > own.len().max(other.len())
        };
        added.into_iter().take(MOST_COMPARED).find(is_same).map(|new| new.path)
    }

    /// The loss of the script, target, recipe or task `name` from one of the `manifests`.
    pub fn lost_script(
        &self,
        (file, written): (&str, &str),
        manifests: &[String],
        name: &str,
    ) -> Option<Departure> {
        let (since, origin) = self.written(file, written).unwrap_or_else(|| (1, file.into()));
        let has =
            |age, path: &str| self.text(age, path).is_some_and(|it| code::declares(&it, name));
        let manifest = manifests.iter().find(|path| has(since, path) && !has(0, path))?;
        let removed = edge(0, since, |age| !has(age, manifest));
        let texts = self.text(removed + 1, manifest).zip(self.text(removed, manifest));
        let successor = texts.and_then(|(old, new)| code::successor(&old, &new, name));
        let now = self.text(0, manifest).unwrap_or_default();
        let successor = successor.filter(|new| code::declares(&now, new));
        let mut loss = self.loss(removed, manifest.clone(), file, written);
        loss.wording.extend(self.wording(since, &origin, written));
        Some(Departure { successor, ..loss })
    }
}

pub fn shared_parts<'a>(
    one: impl Iterator<Item = &'a str>,
    other: impl Iterator<Item = &'a str>,
) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

/// The folder in which most files of `old` kept their places.
fn moved_folder(old: &str, before: &[Blob], added: &[Blob]) -> Option<String> {
    let inside = before.iter().filter(|file| is_under(&file.path, old));
    let inside = FxHashSet::from_iter(inside.map(|file| &file.path[old.len()..]));
    let mut homes: FxHashMap<&str, usize> = FxHashMap::default();
    for new in added {
        let splits = new.path.match_indices('/').map(|(at, _)| new.path.split_at(at));
        for (home, _) in splits.filter(|(_, rest)| inside.contains(rest)) {
            *homes.entry(home).or_default() += 1;
        }
    }
    let mut homes = homes.into_iter().filter(|(_, files)| 2 * files > inside.len());
    homes.next().filter(|_| homes.next().is_none()).map(|(home, _)| home.to_owned())
}
