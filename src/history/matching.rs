//! Decides which symbols before a commit are which symbols after it.

use std::cell::OnceCell;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::code::{Definition, split_name};

/// Past this many pairs a group is not compared, which keeps a sweeping commit from taking quadratic time.
const MOST_PAIRS: usize = 40_000;
/// A file in which more functions shrank at once was rewritten.
const MOST_EMPTIED: usize = 100;
/// Shorter symbols look alike by chance.
const FEW_WORDS: usize = 12;

/// A symbol that is not in its file, just so, on the other side of the commit.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<'a> {
    pub file: &'a str,
    pub definition: &'a Definition,
}

/// A file and a qualified name in it.
type Scope<'a> = (&'a str, &'a str);

impl<'a> Candidate<'a> {
    fn bare_name(&self) -> &'a str {
        split_name(&self.definition.name).1
    }

    fn scope(&self) -> Scope<'a> {
        (self.file, split_name(&self.definition.name).0)
    }

    fn as_scope(&self) -> Scope<'a> {
        (self.file, &self.definition.name)
    }
}

/// The symbols of `old` that `new` does not hold unchanged, and those of `new` that `old` does not.
pub fn differing<'a>(old: &'a [Definition], new: &'a [Definition]) -> [Vec<&'a Definition>; 2] {
    let mut surplus: FxHashMap<(u64, &str), i32> = FxHashMap::default();
    surplus.reserve(old.len());
    for (side, step) in [(old, 1), (new, -1)] {
        side.iter()
            .for_each(|symbol| *surplus.entry((symbol.content, &symbol.name)).or_default() += step);
    }
    [(old, 1), (new, -1)].map(|(side, step)| {
        let is_surplus = |symbol: &&'a Definition| {
            let count = surplus
                .get_mut(&(symbol.content, &*symbol.name))
                .filter(|count| count.signum() == step);
            count.map(|count| *count -= step).is_some()
        };
        side.iter().filter(is_surplus).collect()
    })
}

/// The symbols on one side of a commit.
pub struct Side<'a> {
    candidates: &'a [Candidate<'a>],
    source: &'a dyn Fn(&Candidate) -> Vec<u8>,
    features: Vec<OnceCell<Vec<u32>>>,
    partner: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    /// `source` gives the text of a candidate. It is called only if names do not settle the matter.
    pub fn new(candidates: &'a [Candidate<'a>], source: &'a dyn Fn(&Candidate) -> Vec<u8>) -> Self {
        let count = candidates.len();
        Self {
            candidates,
            source,
            features: vec![OnceCell::new(); count],
            partner: vec![None; count],
        }
    }

    fn free(&self) -> impl Iterator<Item = (usize, &'a Candidate<'a>)> {
        self.candidates.iter().enumerate().filter(|(index, _)| self.partner[*index].is_none())
    }

    /// The sorted hashes of a symbol's words and of each pair of neighbours, without its own name.
    fn features(&self, index: usize) -> &[u32] {
        self.features[index].get_or_init(|| {
            let candidate = &self.candidates[index];
            let source = (self.source)(candidate);
            let words = source
                .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_');
            let words =
                words.filter(|word| !word.is_empty() && *word != candidate.bare_name().as_bytes());
            let (mut features, mut previous) = (Vec::new(), 0u32);
            for word in words.map(|word| xxh3_64(word) as u32) {
                features.extend([word, word ^ previous.rotate_left(7) ^ 1]);
                previous = word;
            }
            features.sort_unstable();
            features
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    New,
    /// It is this old candidate.
    Same(usize),
    /// It took over the body of this old candidate, which lives on.
    BodyOf(usize),
}

pub fn pair<'a>(old: Side<'a>, new: Side<'a>) -> Vec<Origin> {
    let mut pairing = Pairing { old, new, moves: FxHashSet::default() };
    pairing.by_key(|symbol| (symbol.as_scope(), symbol.definition.signature));
    pairing.by_key(|symbol| symbol.as_scope());
    pairing.by_key(|symbol| {
        (&symbol.definition.name, symbol.definition.content, symbol.file.rsplit('/').next())
    });
    pairing.by_key(|symbol| (&symbol.definition.name, symbol.definition.content));
    // Each pair shows where its members and neighbours went, which lets the next round find more.
    for _ in 0..3 {
        if !pairing.by_likeness() {
            break;
        }
    }
    pairing.origins()
}

struct Pairing<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// Scopes that something was seen to move between.
    moves: FxHashSet<(Scope<'a>, Scope<'a>)>,
}

impl<'a> Pairing<'a> {
    /// The free old and new candidates that share a key.
    fn groups<K: Hash + Eq>(
        &self,
        key: impl Fn(&Candidate<'a>) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: FxHashMap<_, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        let key = |symbol: &Candidate<'a>| (key(symbol), symbol.definition.kind.is_callable());
        self.old
            .free()
            .for_each(|(index, symbol)| groups.entry(key(symbol)).or_default().0.push(index));
        for (index, symbol) in self.new.free() {
            groups.entry(key(symbol)).and_modify(|group| group.1.push(index));
        }
        groups.into_values().filter(|group| !group.1.is_empty()).collect()
    }

    /// Pairs candidates with the same key; where there is a choice, the most alike.
    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate<'a>) -> K) {
        for (olds, news) in self.groups(key) {
            if (2..=MOST_PAIRS).contains(&(olds.len() * news.len())) {
                let score =
                    |(old, new)| (self.likeness(old, new) + self.nearness(old, new), old, new);
                self.join_best(every_pair(&olds, &news).map(score).collect());
            } else {
                olds.into_iter().zip(news).for_each(|(old, new)| self.join(old, new));
            }
        }
    }

    /// Pairs candidates whose texts are alike enough for what else they share. True if any were.
    fn by_likeness(&mut self) -> bool {
        let fits = |(olds, news): &(Vec<usize>, Vec<usize>)| olds.len() * news.len() <= MOST_PAIRS;
        let mut groups = self.groups(|_| ());
        if !groups.iter().all(fits) {
            groups.extend(self.groups(|symbol| symbol.bare_name()));
            groups
                .extend(self.groups(|symbol| (symbol.bare_name(), symbol.file.rsplit('/').next())));
            groups.extend(self.groups(|symbol| symbol.file.rsplit('/').next()));
            groups.extend(self.groups(|symbol| symbol.scope()));
            groups.retain(fits);
        }
        let pairs = groups.iter().flat_map(|(olds, news)| every_pair(olds, news));
        let scored: Vec<_> =
            pairs.filter_map(|(old, new)| Some((self.score(old, new)?, old, new))).collect();
        let found = !scored.is_empty();
        self.join_best(scored);
        found
    }

    fn origins(&self) -> Vec<Origin> {
        let mut emptied: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
        for (old, (before, partner)) in
            self.old.candidates.iter().zip(&self.old.partner).enumerate()
        {
            let Some(new) = *partner else { continue };
            let after = &self.new.candidates[new];
            if before.definition.kind.is_callable()
                && after.definition.span.len() * 3 < before.definition.span.len() * 2
            {
                emptied.entry(after.file).or_default().push((old, new));
            }
        }
        let origin = |(new, symbol): (usize, &Candidate)| {
            if let Some(old) = self.new.partner[new] {
                return Origin::Same(old);
            }
            let sources = emptied.get(symbol.file).filter(|sources| {
                symbol.definition.kind.is_callable() && sources.len() <= MOST_EMPTIED
            });
            let scored = sources
                .into_iter()
                .flatten()
                .map(|&(old, rest)| (self.likeness(old, new), old, rest));
            let best = scored.filter(|&(likeness, old, rest)| {
                likeness >= 0.7 && likeness > self.likeness(old, rest)
            });
            best.max_by(|one, other| one.0.total_cmp(&other.0))
                .map_or(Origin::New, |(_, old, _)| Origin::BodyOf(old))
        };
        self.new.candidates.iter().enumerate().map(origin).collect()
    }

    fn score(&self, old: usize, new: usize) -> Option<f32> {
        let (before, after) = (&self.old.candidates[old], &self.new.candidates[new]);
        let same_name = before.bare_name() == after.bare_name();
        let same_scope = before.scope() == after.scope()
            || self.moves.contains(&(before.scope(), after.scope()));
        let sizes = [self.old.features(old).len(), self.new.features(new).len()];
        let is_short = sizes[0].min(sizes[1]) < 2 * FEW_WORDS;
        let needed = match (same_name, same_scope) {
            (true, true) if before.definition.signature == after.definition.signature => 0.0,
            (true, true) => 0.2,
            (true, false) if is_short => 0.7,
            (true, false) => 0.45,
            (false, true) if is_short => 0.7,
            (false, true) => 0.5,
            (false, false) if is_short => return None,
            (false, false) => 0.7,
        };
        let at_best = 2.0 * sizes[0].min(sizes[1]) as f32 / (sizes[0] + sizes[1]).max(1) as f32;
        let likeness = (at_best >= needed)
            .then(|| self.likeness(old, new))
            .filter(|&likeness| likeness >= needed)?;
        Some(
            likeness
                + f32::from(same_name) * 0.3
                + f32::from(same_scope) * 0.15
                + self.nearness(old, new),
        )
    }

    /// The share of their features that two symbols have in common.
    fn likeness(&self, old: usize, new: usize) -> f32 {
        let (before, after) = (self.old.features(old), self.new.features(new));
        let (mut left, mut right, mut common) = (0, 0, 0u32);
        while let (Some(one), Some(other)) = (before.get(left), after.get(right)) {
            common += u32::from(one == other);
            left += usize::from(one <= other);
            right += usize::from(one >= other);
        }
        2.0 * common as f32 / (before.len() + after.len()).max(1) as f32
    }

    /// A little extra for similar names and paths, to settle ties.
    fn nearness(&self, old: usize, new: usize) -> f32 {
        let (before, after) = (&self.old.candidates[old], &self.new.candidates[new]);
        let names = strsim::sorensen_dice(&before.definition.name, &after.definition.name);
        (0.1 * names + 0.02 * strsim::sorensen_dice(before.file, after.file)) as f32
    }

    fn join_best(&mut self, mut scored: Vec<(f32, usize, usize)>) {
        scored.sort_unstable_by(|one, other| {
            other.0.total_cmp(&one.0).then((one.1, one.2).cmp(&(other.1, other.2)))
        });
        scored.into_iter().for_each(|(_, old, new)| self.join(old, new));
    }

    fn join(&mut self, old: usize, new: usize) {
        if self.old.partner[old].is_none() && self.new.partner[new].is_none() {
            (self.old.partner[old], self.new.partner[new]) = (Some(new), Some(old));
            let (before, after) = (&self.old.candidates[old], &self.new.candidates[new]);
            self.moves
                .extend([(before.scope(), after.scope()), (before.as_scope(), after.as_scope())]);
        }
    }
}

fn every_pair(olds: &[usize], news: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    olds.iter().flat_map(move |&old| news.iter().map(move |&new| (old, new)))
}
