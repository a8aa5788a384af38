//! Compares the rules of all repositories: which are of one kind, and which copies have drifted.
//!
//! Whatever ties is settled by a hash of content or by path, and never by a row id, so the result
//! does not depend on the order in which repositories were indexed.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::likeness::{in_order, leaders, shared};
use crate::model::{Difference, DriftUnit, Sketch, short_hash, short_id};

/// Instructions that are less alike are not read to see whether one is a copy of the other.
const LEAST_LIKENESS: f32 = 0.7;
const FEWEST_RULES: usize = 3;
const LEAST_LIKENESS_OF_FILES: f32 = 0.6;

/// A text's id, and the ordinal of one of its instructions.
type Position = (i64, u32);

#[derive(Hash)]
pub struct ComparedText {
    pub id: i64,
    /// The repositories that hold it, numbered in the order of their paths.
    pub repos: Vec<u32>,
}

/// One place's version of something whose copies differ. A file stands at its first instruction.
#[derive(Clone, Copy)]
pub struct Variant {
    pub unit: DriftUnit,
    pub at: Position,
    pub version: i64,
    pub repos: u32,
    /// The version that most repositories have, and how alike this one is to it, from 0 to 1.
    pub majority: (i64, f32),
    /// `None` for the majority, and for an instruction that has not been read yet.
    pub difference: Option<Difference>,
}

#[derive(Default)]
pub struct Comparison {
    /// Each gist that is of the kind of another, with that other.
    pub kin: Vec<(i64, i64)>,
    /// Each kind that has a name or is in several repositories, how many have it, and an example.
    pub kinds: Vec<(String, u32, Position)>,
    /// The copies that may have drifted, and those that they drifted from.
    pub variants: Vec<Variant>,
}

/// Whether two rules with these terms are of one kind: three in five of all their terms are shared.
pub fn are_kin(one: &[u16], other: &[u16]) -> bool {
    let shared = shared(one, other);
    shared >= 3 && shared * 5 >= (one.len() + other.len() - shared) * 3
}

/// One instruction or file in one text.
#[derive(Clone, Copy)]
struct Instance<'a> {
    /// What it is grouped by.
    key: i64,
    text: &'a ComparedText,
    sketch: &'a Sketch,
}

/// The copies with one key.
struct Group<'a> {
    copies: &'a [Instance<'a>],
    /// The repositories that hold them, sorted.
    repos: Cow<'a, [u32]>,
}

/// Compares `texts`, which are in the order of their paths and come with their sketches.
pub fn compare(texts: &[(ComparedText, Vec<Sketch>)]) -> Comparison {
    let rules = || {
        texts.iter().flat_map(|(text, sketches)| {
            sketches
                .iter()
                .filter_map(move |sketch| Some(Instance { key: sketch.gist?, text, sketch }))
        })
    };
    let mut comparison = Comparison::default();
    find_kinds(rules().collect(), &mut comparison);

    let mut copies: Vec<_> = rules().map(Instance::by_wording).collect();
    let mut wordings = ranked(&mut copies);
    wordings.retain(|wording| !wording.first().sketch.words.is_empty());
    let words: Vec<_> = wordings.iter().map(|wording| &wording.first().sketch.words[..]).collect();
    let likeness = |a: usize, b: usize| in_order(words[a], words[b]);
    // As "mocks over containers" is of "containers over mocks".
    let is_reordered = |a: usize, b: usize| {
        words[a].len() == words[b].len() && words[a].iter().all(|word| words[b].contains(word))
    };
    // Two wordings in one repository are two instructions, however alike.
    let leaders = leaders(&words, |a, b| {
        wordings[a].is_beyond(&wordings[b])
            && (likeness(a, b) >= LEAST_LIKENESS || is_reordered(a, b))
    });
    add_variants(DriftUnit::Instruction, &wordings, &leaders, likeness, &mut comparison.variants);

    let edited = leaders.iter().enumerate().filter(|(own, leader)| own != *leader);
    let key = |at: usize| wordings[at].first().key;
    let originals = edited.map(|(own, &leader)| (key(own), key(leader))).collect();
    find_drifted_files(texts, &originals, &mut comparison.variants);
    comparison
}

fn find_kinds(rules: Vec<Instance>, comparison: &mut Comparison) {
    let (mut named, mut unnamed): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|rule| rule.sketch.name.is_some());
    named.sort_by(|a, b| a.sketch.name.cmp(&b.sketch.name));
    for kind in named.chunk_by(|a, b| a.sketch.name == b.sketch.name) {
        comparison.add_kind(kind[0].sketch.name.clone().unwrap_or_default(), kind);
    }

    let gists = ranked(&mut unnamed);
    let terms: Vec<_> = gists.iter().map(|gist| &gist.first().sketch.terms[..]).collect();
    let leaders = leaders(&terms, |a, b| are_kin(terms[a], terms[b]));
    for family in families(&leaders).chunk_by(|a, b| a.0 == b.0) {
        let leader = gists[family[0].0].first().key;
        let members = family.iter().map(|&(_, member)| &gists[member]);
        comparison.kin.extend(members.clone().skip(1).map(|gist| (gist.first().key, leader)));
        let rules: Vec<_> = members.flat_map(|gist| gist.copies).copied().collect();
        if repos_of(&rules).len() > 1 {
            comparison.add_kind(short_id(leader), &rules);
        }
    }
    comparison.kin.sort_unstable();
}

impl Comparison {
    /// Counts a kind. Its example is the commonest wording of its commonest gist, and of several such
    /// the nearest to a plain sentence in length.
    fn add_kind(&mut self, kind: String, rules: &[Instance]) {
        fn commonest<'a>(copies: &'a mut [Instance<'a>]) -> Vec<Instance<'a>> {
            let groups = ranked(copies);
            let tied = groups.iter().take_while(|group| group.repos.len() == groups[0].repos.len());
            let best = tied.min_by_key(|group| group.first().sketch.words.len().abs_diff(8));
            best.map(|group| group.copies.to_vec()).unwrap_or_default()
        }
        let mut by_gist = rules.to_vec();
        let mut typical: Vec<_> =
            commonest(&mut by_gist).into_iter().map(Instance::by_wording).collect();
        let example = commonest(&mut typical)[0].position();
        self.kinds.push((kind, repos_of(rules).len() as u32, example));
    }
}

/// Files are alike by the rules that they share, an edited rule counting as its original.
fn find_drifted_files(
    texts: &[(ComparedText, Vec<Sketch>)],
    originals: &FxHashMap<i64, i64>,
    variants: &mut Vec<Variant>,
) {
    let mut contents: FxHashMap<i64, Vec<u32>> = FxHashMap::default();
    let mut files = Vec::new();
    for (text, sketches) in texts {
        let compared = || sketches.iter().filter(|sketch| !sketch.is_description());
        let rules = compared().filter(|sketch| sketch.gist.is_some());
        let original =
            |rule: &Sketch| *originals.get(&rule.wording).unwrap_or(&rule.wording) as u32;
        let mut rules: Vec<_> = rules.map(original).collect();
        rules.sort_unstable();
        rules.dedup();
        if rules.len() >= FEWEST_RULES {
            let all: Vec<_> = compared().flat_map(|one| one.wording.to_le_bytes()).collect();
            let key = short_hash(xxh3_64(&all));
            contents.entry(key).or_insert(rules);
            files.push(Instance { key, text, sketch: &sketches[0] });
        }
    }
    let versions = ranked(&mut files);
    let rules: Vec<_> =
        versions.iter().map(|version| &contents[&version.first().key][..]).collect();
    let likeness = |a: usize, b: usize| {
        2.0 * shared(rules[a], rules[b]) as f32 / (rules[a].len() + rules[b].len()) as f32
    };
    let leaders = leaders(&rules, |a, b| {
        versions[a].is_beyond(&versions[b]) && likeness(a, b) >= LEAST_LIKENESS_OF_FILES
    });
    add_variants(DriftUnit::File, &versions, &leaders, likeness, variants);
}

fn add_variants(
    unit: DriftUnit,
    versions: &[Group],
    leaders: &[usize],
    likeness: impl Fn(usize, usize) -> f32,
    variants: &mut Vec<Variant>,
) {
    let families = families(leaders);
    let drifted = families.chunk_by(|a, b| a.0 == b.0).filter(|family| family.len() > 1);
    for &(leader, own) in drifted.flatten() {
        let majority = (versions[leader].first().key, likeness(own, leader));
        variants.extend(versions[own].copies.iter().map(|copy| Variant {
            unit,
            at: copy.position(),
            version: copy.key,
            repos: versions[own].repos.len() as u32,
            majority,
            difference: (unit == DriftUnit::File && own != leader).then_some(Difference::Rules),
        }));
    }
}

/// Each thing as (leader, itself), family by family and leaders first.
fn families(leaders: &[usize]) -> Vec<(usize, usize)> {
    let mut members: Vec<_> = leaders.iter().copied().zip(0..).collect();
    members.sort_unstable();
    members
}

/// The copies grouped by key, those in the most repositories first. Within a group they keep their order.
fn ranked<'a>(copies: &'a mut [Instance<'a>]) -> Vec<Group<'a>> {
    copies.sort_by_key(|copy| copy.key);
    let groups = copies.chunk_by(|a, b| a.key == b.key);
    let mut groups: Vec<_> =
        groups.map(|copies| Group { copies, repos: repos_of(copies) }).collect();
    groups.sort_by_key(|group| Reverse(group.repos.len()));
    groups
}

fn repos_of<'a>(copies: &[Instance<'a>]) -> Cow<'a, [u32]> {
    if let [only] = copies {
        return Cow::Borrowed(&only.text.repos);
    }
    let by_text = copies.chunk_by(|a, b| a.text.id == b.text.id);
    let mut repos: Vec<u32> = by_text.flat_map(|copies| &copies[0].text.repos).copied().collect();
    repos.sort_unstable();
    repos.dedup();
    repos.into()
}

impl Instance<'_> {
    fn by_wording(self) -> Self {
        Self { key: self.sketch.wording, ..self }
    }

    fn position(&self) -> Position {
        (self.text.id, self.sketch.ordinal)
    }
}

impl<'a> Group<'a> {
    fn first(&self) -> &'a Instance<'a> {
        &self.copies[0]
    }

    /// Whether it is in a repository that does not have `other`.
    fn is_beyond(&self, other: &Self) -> bool {
        self.repos.iter().any(|repo| other.repos.binary_search(repo).is_err())
    }
}
