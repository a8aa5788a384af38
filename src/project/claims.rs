//! Pairs up the claims that take different sides on one key, and counts what they have in common.
//! Whether a pair is a contradiction is for the rules to say.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Side, Signature};
use super::{lockfiles, values};
use crate::files::Workspace;
use crate::model::{
    Arrival, Claim, ClaimFacts, ClaimPair, File, Instruction, Level, Load, Polarity, Role, Survey,
    TermId, term_id,
};

/// A claim meets this many on the other side of its key in one text, and as many with its very terms.
const MOST_MET: usize = 48;
/// Of those, the most alike are kept.
const MOST_PARTNERS: usize = 4;
const MOST_PAIRS: usize = 5_000;
/// An on-demand file meets this many earlier ones of each read.
const MOST_NEIGHBOURS: usize = 64;

struct Placed<'a> {
    file: usize,
    number: usize,
    claim: &'a Claim,
    signature: &'a Signature,
    /// One of the sides that the claim takes.
    side: (TermId, Side),
}

/// The agents that get a file, one bit for each.
#[derive(Clone, Copy, Default)]
struct Readers {
    ever: u32,
    at_launch: u32,
    /// Whether it is the project's own word to some agent, and not a person's.
    is_shared: bool,
}

/// Which files bear on each other.
struct Company<'a> {
    files: &'a [File],
    readers: Vec<Readers>,
    /// The on-demand files that one read brings in together, the later first.
    same_read: FxHashSet<(usize, usize)>,
}

/// The facts about the claims of `files`, which are in load order.
pub fn gather(workspace: &Workspace, files: &[File], surveys: &[Survey]) -> ClaimFacts {
    let loads = surveys.iter().flat_map(|survey| &survey.loads);
    let is_prose =
        FxHashSet::from_iter(loads.filter(|it| it.is_prose() && !it.is_skill()).map(|it| &it.path));
    let prose = Vec::from_iter((0..files.len()).filter(|&at| is_prose.contains(&files[at].path)));
    let company = Company::of(files, surveys);
    let live = prose.iter().map(|&index| (index, &files[index]));
    let live =
        live.filter(|(index, file)| file.aside.is_none() && company.readers[*index].ever != 0);
    let is_about_today = |file: &File| !file.name.to_lowercase().contains("changelog.");
    let values = values::compare(workspace, live.clone().filter(|(_, file)| is_about_today(file)));
    let pairs = company.pairs(live);
    ClaimFacts { prose, pairs, lockfiles: lockfiles::find(workspace, files), values }
}

impl<'a> Company<'a> {
    fn of(files: &'a [File], surveys: &[Survey]) -> Self {
        let by_path = FxHashMap::from_iter((0..).zip(files).map(|(at, file)| (&file.path, at)));
        let index = |load: &Load| -> usize { by_path[&load.path] };
        let (mut readers, mut same_read) =
            (vec![Readers::default(); files.len()], FxHashSet::default());
        for (bit, survey) in surveys.iter().enumerate() {
            for load in survey.loads.iter().filter(|load| load.can_arrive()) {
                let readers = &mut readers[index(load)];
                readers.ever |= 1 << bit;
                readers.at_launch |= u32::from(load.arrival() == Arrival::Launch) << bit;
                readers.is_shared |= matches!(load.level, Level::Project | Level::Nested)
                    && load.role != Role::Local;
            }
            for read in &survey.overlaps {
                same_read
                    .extend(neighbours(read.iter().map(|&at| index(&survey.loads[at])).collect()));
            }
        }
        Self { files, readers, same_read }
    }

    /// Whether some agent has both in its context at once.
    fn is_together(&self, later: usize, earlier: usize) -> bool {
        let (one, other) = (self.readers[later], self.readers[earlier]);
        later == earlier
            || (one.at_launch & other.ever) | (other.at_launch & one.ever) != 0
            || self.same_read.contains(&(later, earlier))
    }

    /// Whether the two hold the same place for different agents.
    fn are_counterparts(&self, later: usize, earlier: usize) -> bool {
        let (one, other) = (self.readers[later], self.readers[earlier]);
        one.is_shared
            && other.is_shared
            && one.ever & other.ever == 0
            && (one.at_launch != 0 && other.at_launch != 0
                || self.folder(later) == self.folder(earlier))
    }

    fn items(&self, file: usize) -> &'a [Instruction] {
        self.files[file].content.as_ref().map_or(&[], |content| &content.document.instructions)
    }

    fn folder(&self, file: usize) -> Option<&'a Path> {
        self.files[file].path.parent()
    }

    fn pairs(&self, live: impl Iterator<Item = (usize, &'a File)>) -> Vec<ClaimPair> {
        // What loads at launch bears on every other file, so it is searched as one text.
        let (mut launch, mut on_demand) = (Vec::new(), FxHashMap::default());
        let mut by_folder = FxHashMap::<_, Vec<_>>::default();
        let texts = Vec::from_iter(live.filter_map(|(at, file)| {
            let claims = &file.content.as_ref()?.document.claims;
            Some((at, claims, Vec::from_iter(claims.iter().map(Signature::of))))
        }));
        // Most of what orders mention, nothing bans.
        let taken = texts.iter().flat_map(|(.., signatures)| signatures).flat_map(Signature::sides);
        let banned = FxHashSet::from_iter(taken.filter(|it| it.1 == Side::Ban).map(|it| it.0));
        for &(file, claims, ref signatures) in &texts {
            let placed = claims.iter().zip(signatures).enumerate().flat_map(
                |(number, (claim, signature))| {
                    signature.sides().map(move |side| Placed {
                        file,
                        number,
                        claim,
                        signature,
                        side,
                    })
                },
            );
            let claims = Vec::from_iter(
                placed.filter(|it| it.side.1 != Side::Order || banned.contains(&it.side.0)),
            );
            if self.readers[file].at_launch != 0 {
                launch.extend(claims);
            } else if !claims.is_empty() {
                on_demand.insert(file, sorted(claims));
                by_folder.entry(self.folder(file)).or_default().push(file);
            }
        }
        let launch = sorted(launch);
        let beside = by_folder.into_values().flat_map(neighbours);
        let beside = beside.filter(|&(later, earlier)| self.are_counterparts(later, earlier));
        let met = self.same_read.iter().copied().chain(beside).filter_map(|(later, earlier)| {
            let (one, other) = (on_demand.get(&later)?, on_demand.get(&earlier)?);
            Some(if one.len() <= other.len() { (one, other) } else { (other, one) })
        });
        let own = on_demand.values().flat_map(|claims| [(claims, claims), (claims, &launch)]);

        let mut found = Vec::new();
        for (claims, others) in met.chain(own).chain([(&launch, &launch)]) {
            for one in claims {
                let pairs = opposed(one, others).map(|other| match one.place() > other.place() {
                    true => (one, other),
                    false => (other, one),
                });
                let pairs = pairs.filter(|(later, earlier)| {
                    (self.is_together(later.file, earlier.file)
                        || self.are_counterparts(later.file, earlier.file))
                        && !self.spares(later, earlier)
                        && !self.spares(earlier, later)
                });
                let first = found.len();
                found.extend(
                    pairs.map(|(later, earlier)| (difference(later, earlier), later, earlier)),
                );
                found[first..]
                    .sort_unstable_by_key(|(unlike, a, b)| (*unlike, a.place(), b.place()));
                found.truncate(first + 2 * MOST_PARTNERS);
            }
        }
        found.sort_unstable_by_key(|(unlike, later, earlier)| {
            (later.place(), *unlike, earlier.place())
        });
        found.dedup_by_key(|(_, later, earlier)| (later.place(), earlier.place()));
        let of_each = found.chunk_by(|one, other| one.1.place() == other.1.place());
        let mut kept = Vec::from_iter(of_each.flat_map(|all| all.iter().take(MOST_PARTNERS)));
        let mut texts = FxHashMap::default();
        kept.retain(|(_, later, earlier)| {
            // Where one agent's file has both instructions, they are that file's affair.
            let mut repeats = |one: &Placed, other: &Placed| {
                let own = texts.entry(one.file).or_insert_with(|| {
                    FxHashSet::from_iter(self.items(one.file).iter().map(|item| &item.text))
                });
                own.contains(&self.items(other.file)[other.claim.ordinal as usize].text)
            };
            self.is_together(later.file, earlier.file)
                || !(repeats(later, earlier) || repeats(earlier, later))
        });
        kept.sort_by_key(|(unlike, ..)| *unlike);
        kept.into_iter()
            .take(MOST_PAIRS)
            .map(|(_, later, earlier)| self.pair(later, earlier))
            .collect()
    }

    /// Whether `order` may be the exception that `ban` allows for. It is taken to be if it stands in the
    /// same file, or in one that loads for only a part of the project. Such a file may also give leave in
    /// some place, whatever the ban says.
    fn spares(&self, ban: &Placed, order: &Placed) -> bool {
        let is_named = |&term: &TermId| {
            order.signature.has(term) || order.claim.context.iter().any(|it| term_id(it) == term)
        };
        let is_scoped = self.readers[order.file].at_launch == 0;
        match &ban.claim.exceptions {
            Some(exceptions) => {
                is_scoped || ban.file == order.file || exceptions.iter().any(is_named)
            }
            None => {
                is_scoped && order.claim.stance == Polarity::Allow && !order.claim.limits.is_empty()
            }
        }
    }

    fn pair(&self, later: &Placed, earlier: &Placed) -> ClaimPair {
        let lacks = |claim: &Claim, words: &[String]| {
            words.iter().any(|word| !claim.terms.contains(word) && !claim.context.contains(word))
        };
        let (one, other) = (later.claim, earlier.claim);
        // Under the heading "Commits", an order need not say "in commits" to meet a ban that does.
        let (ban, order) = if one.stance.is_against() { (one, other) } else { (other, one) };
        let order_signature = if one.stance.is_against() { earlier } else { later }.signature;
        let is_implied = |term: &&String| {
            order.context.contains(term)
                && !ban.context.contains(term)
                && !order_signature.has(term_id(term))
        };
        let implied =
            ban.limits.iter().filter(is_implied).filter(|_| ban.stance.is_against()).count();
        ClaimPair {
            later: later.place(),
            earlier: earlier.place(),
            shared: later.signature.shared(earlier.signature) + implied,
            is_limited: lacks(order, &ban.limits)
                || !ban.stance.is_against() && lacks(ban, &order.limits),
            set_apart: usize::from(lacks(one, &other.context))
                + usize::from(lacks(other, &one.context)),
            is_together: self.is_together(later.file, earlier.file),
        }
    }
}

impl Placed<'_> {
    fn place(&self) -> (usize, usize) {
        (self.file, self.number)
    }
}

/// Each of `files` with those shortly before it.
fn neighbours(mut files: Vec<usize>) -> Vec<(usize, usize)> {
    files.sort_unstable();
    let before = |(at, &later): (usize, &usize)| {
        files[..at].iter().rev().take(MOST_NEIGHBOURS).map(move |&earlier| (later, earlier))
    };
    files.iter().enumerate().flat_map(before).collect()
}

fn sorted(mut claims: Vec<Placed>) -> Vec<Placed> {
    claims.sort_by(|a, b| (a.side, &a.signature.terms).cmp(&(b.side, &b.signature.terms)));
    claims
}

/// Those of the sorted `others` that may conflict with `one`.
fn opposed<'a, 'c>(
    one: &'a Placed<'c>,
    others: &'a [Placed<'c>],
) -> impl Iterator<Item = &'a Placed<'c>> {
    let (claim, terms) = (one.claim, &one.signature.terms);
    let side = (one.side.0, one.side.1.opposite());
    let others = &others[others.partition_point(|other| other.side < side)..];
    let others = match others.first() {
        Some(first) if first.side == side => {
            &others[..others.partition_point(|it| it.side == side)]
        }
        _ => &[],
    };
    let (first, rest) = others.split_at(others.len().min(MOST_MET));
    let exact = rest[rest.partition_point(|other| other.signature.terms < *terms)..].iter();
    let exact = exact.take_while(move |other| other.signature.terms == *terms).take(MOST_MET);
    first.iter().chain(exact).filter(move |other| {
        one.signature.may_conflict(other.signature)
            && (other.file, other.claim.ordinal) != (one.file, claim.ordinal)
            && (claim.value.is_empty() || claim.value != other.claim.value)
    })
}

/// Orders pairs, the most alike first.
fn difference(one: &Placed, other: &Placed) -> (usize, Reverse<usize>) {
    let (one, other) = (one.signature, other.signature);
    let (shared, one, other) = (one.shared(other), one.terms.len(), other.terms.len());
    (one.min(other).saturating_sub(shared), Reverse(shared * 100 / (1 + one + other)))
}
