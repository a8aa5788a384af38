//! Strings the changes of all commits together into symbols.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::changes::Trace;
use super::git::Commit;
use crate::model::ChangeKind;

/// A symbol's id. It comes from the commit that added the symbol, so it is the same in every clone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SymbolId(u64);

impl std::fmt::Display for SymbolId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

/// One change, as far as identity goes.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// The index of its commit.
    pub commit: usize,
    pub kind: ChangeKind,
    pub old: Option<Trace>,
    pub new: Trace,
}

/// The symbol of a step, and what the step is to that symbol: `None` if it makes no version.
pub type Outcome = (SymbolId, Option<ChangeKind>);

/// Which symbol each trace belongs to.
#[derive(Default)]
pub struct Lineage {
    by_state: FxHashMap<i64, SymbolId>,
    by_slot: FxHashMap<i64, SymbolId>,
    latest: FxHashMap<SymbolId, Step>,
}

impl Lineage {
    /// Follows `steps`, which are in the order of `commits`, and gives the outcome of each.
    /// `present` has the state of each symbol in the last commit.
    pub fn follow(
        commits: &[Commit],
        steps: &[Step],
        present: FxHashSet<i64>,
    ) -> (Self, Vec<Outcome>) {
        let mut lineage = Self::default();
        let mut outcomes = Vec::with_capacity(steps.len());
        for together in steps.chunk_by(|one, other| one.commit == other.commit) {
            // All are looked up before any is noted, since one may take the name that another gives up.
            let continued = |step: &Step| {
                lineage.symbol(step.old.filter(|_| step.kind != ChangeKind::Extracted)?)
            };
            let symbols: Vec<_> = together.iter().map(continued).collect();
            for (step, symbol) in together.iter().zip(&symbols) {
                symbol.iter().for_each(|&symbol| lineage.note(symbol, step));
            }
            for (step, symbol) in together.iter().zip(symbols) {
                let (symbol, version) = match symbol {
                    Some(symbol) => (symbol, Some(step.kind)),
                    None => lineage.begin(&commits[step.commit], step),
                };
                outcomes.push((symbol, version.filter(|_| step.kind != ChangeKind::Merged)));
            }
        }
        credit_once(commits, steps, &mut outcomes);
        drop_discarded(steps, present, &mut outcomes);
        (lineage, outcomes)
    }

    pub fn symbol(&self, trace: Trace) -> Option<SymbolId> {
        self.by_state.get(&trace.state).or_else(|| self.by_slot.get(&trace.slot)).copied()
    }

    fn note(&mut self, symbol: SymbolId, step: &Step) {
        self.by_state.insert(step.new.state, symbol);
        self.by_slot.insert(step.new.slot, symbol);
        self.latest.insert(symbol, *step);
    }

    fn begin(&mut self, commit: &Commit, step: &Step) -> Outcome {
        let fresh = SymbolId(xxh3_64_with_seed(commit.id.as_bytes(), step.new.state as u64) >> 16);
        let outcome = self.reappearing(step.new).unwrap_or((fresh, Some(step.kind)));
        self.note(outcome.0, step);
        outcome
    }

    /// A symbol that looks new may be one that a revert brought back, that two branches both
    /// added, or that a syntax error had hidden. It is not one that has since moved elsewhere.
    fn reappearing(&self, new: Trace) -> Option<Outcome> {
        let symbol = self.symbol(new)?;
        let latest = self.latest.get(&symbol)?;
        match (latest.kind == ChangeKind::Removed, latest.new.state == new.state) {
            (true, true) => Some((symbol, Some(ChangeKind::Restored))),
            (true, false) => None,
            (false, true) => Some((symbol, None)),
            (false, false) => {
                (latest.new.slot == new.slot).then_some((symbol, Some(ChangeKind::Edited)))
            }
        }
    }
}

/// A cherry-pick makes one change on two branches. It is credited to the branch that was merged into.
fn credit_once(commits: &[Commit], steps: &[Step], outcomes: &mut [Outcome]) {
    let landing = landing_order(commits);
    let mut credited = FxHashMap::default();
    let mut known_descents = FxHashMap::default();
    for (index, step) in
        steps.iter().enumerate().filter(|(_, step)| step.kind != ChangeKind::Merged)
    {
        let key = (outcomes[index].0, step.old.map(|old| old.state), step.new.state);
        let Some(earlier) = credited.insert(key, index) else { continue };
        let other = steps[earlier].commit;
        if !*known_descents
            .entry((step.commit, other))
            .or_insert_with(|| descends(commits, step.commit, other))
        {
            let is_first = landing[other] < landing[step.commit];
            let (winner, loser) = if is_first { (earlier, index) } else { (index, earlier) };
            outcomes[winner].1 = outcomes[earlier].1;
            outcomes[loser].1 = None;
            credited.insert(key, winner);
        }
    }
}

/// A merge that takes one side's text discards the other side's edits, which then make no versions.
/// They are those that the walk back from the `present` states passes by.
fn drop_discarded(steps: &[Step], present: FxHashSet<i64>, outcomes: &mut [Outcome]) {
    let (mut first_steps, mut unbroken) = (FxHashMap::default(), FxHashSet::default());
    for (index, (step, (symbol, _))) in steps.iter().zip(&*outcomes).enumerate() {
        first_steps.entry(step.new.state).or_insert(index);
        unbroken.extend(present.contains(&step.new.state).then_some(*symbol));
    }
    let mut reached = present;
    for (index, (step, (symbol, version))) in steps.iter().zip(outcomes).enumerate().rev() {
        if step.kind == ChangeKind::Removed || !unbroken.contains(symbol) {
            continue;
        }
        let is_known = |old: &Trace| first_steps.get(&old.state).is_some_and(|&at| at < index);
        if !reached.contains(&step.new.state) {
            version.take_if(|kind| *kind == ChangeKind::Edited);
        } else if let Some(old) = step.old.filter(is_known) {
            reached.insert(old.state);
        } else {
            // Before a version that could not be read, nothing is known to be discarded.
            unbroken.remove(symbol);
        }
    }
}

/// For each commit, its place in the order in which commits reached the last one: first parents first.
fn landing_order(commits: &[Commit]) -> Vec<usize> {
    let (mut places, mut next) = (vec![usize::MAX; commits.len()], 0);
    let mut path = Vec::from_iter(commits.len().checked_sub(1));
    while let Some(&commit) = path.last() {
        if let Some(&parent) =
            commits[commit].parents.iter().find(|&&parent| places[parent] == usize::MAX)
        {
            path.push(parent);
        } else {
            (places[commit], next) = (next, next + 1);
            path.pop();
        }
    }
    places
}

fn descends(commits: &[Commit], commit: usize, ancestor: usize) -> bool {
    let (mut pending, mut seen) = (vec![commit], FxHashSet::default());
    while let Some(commit) = pending.pop() {
        if commit == ancestor {
            return true;
        }
        let parents = commits[commit].parents.iter();
        pending.extend(parents.filter(|&&parent| parent >= ancestor && seen.insert(parent)));
    }
    false
}
