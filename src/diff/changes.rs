//! What becomes of each statement between two sides, for one agent.

use std::cmp::Ordering;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{Comparison, Reach, Stage};
use super::result::{Effect, InstructionChange};
use super::rewording::{self, Wording};
use super::statements::{self, Statement};
use super::told::Text;
use crate::model::Kind;

/// A statement is compared with no more of its copies than this, which keeps the work linear.
const MOST_COPIES_TRIED: usize = 16;

/// One statement in one file.
#[derive(Clone, Copy)]
struct Copy<'a> {
    text: &'a Text<'a>,
    statement: &'a Statement,
    /// Its place among the file's statements.
    ordinal: usize,
    /// Why it does not arrive.
    refusal: Option<&'a str>,
}

impl<'a> Copy<'a> {
    fn reach(&self) -> &'a Reach {
        &self.text.reach
    }

    fn heading(&self) -> &'a str {
        let items = &self.text.content.document.instructions;
        items.get(self.statement.item).filter(|_| self.text.is_prose).map_or("", |it| &it.heading)
    }
}

/// Statements that follow each other in one item, and to which the same happens.
struct Run<'a> {
    effect: Effect,
    first: Copy<'a>,
    last: usize,
    text: String,
    before: Option<String>,
    reason: String,
    /// Whether the same words stood in a skill, and are now in a memory file.
    left_skill: bool,
}

impl<'a> Run<'a> {
    fn new(effect: Effect, first: Copy<'a>, reason: impl Into<String>) -> Self {
        let (last, text) = (first.ordinal, first.statement.text.clone());
        Self { effect, first, last, text, before: None, reason: reason.into(), left_skill: false }
    }

    fn wording(&self, tells_skills_apart: bool) -> Wording<'_> {
        let class = match self.first.statement.kind {
            Kind::Heading => 1,
            Kind::Code => 2,
            _ => 0,
        };
        Wording {
            text: &self.text,
            path: self.first.text.path,
            heading: self.first.heading(),
            class: (class, tells_skills_apart && self.first.reach().stage == Stage::Chosen),
        }
    }
}

pub fn between(sides: [&[Text]; 2], comparison: &Comparison) -> Vec<InstructionChange> {
    let [old, new] = sides;
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.is_same_as(new)) {
        return Vec::new();
    }
    let mut split: FxHashMap<_, Vec<Statement>> = FxHashMap::default();
    let key = |text: &Text| (text.content.document.hash, text.is_prose);
    for text in old.iter().chain(new) {
        let of = if text.is_prose { statements::of_prose } else { statements::of_data };
        split.entry(key(text)).or_insert_with(|| of(&text.content));
    }
    let mut copies: FxHashMap<u128, [Vec<Copy>; 2]> = FxHashMap::default();
    for (side, texts) in sides.into_iter().enumerate() {
        for text in texts {
            let all = split[&key(text)].iter().enumerate();
            for (ordinal, statement) in all.filter(|(_, one)| one.span.start >= text.start) {
                let copy = Copy { text, statement, ordinal, refusal: refusal(text, statement) };
                copies.entry(statement.key).or_default()[side].push(copy);
            }
        }
    }
    let mut runs = Vec::new();
    copies.values().for_each(|[old, new]| follow(old, new, comparison, &mut runs));
    let mut runs = with_rewordings(joined(runs), comparison);
    drop_implied_headings(&mut runs);
    runs.sort_by_key(|run| (run.effect, run.first.text.path, run.first.ordinal));
    let changes =
        runs.into_iter().map(|Run { effect, first, text, before, reason, .. }| InstructionChange {
            change: effect,
            path: first.text.path.into(),
            line: first.text.content.source.lines.number_at(first.statement.span.start),
            text,
            before,
            reason,
            heading: first.heading().into(),
            offer: None,
            is_code: first.statement.kind == Kind::Code,
        });
    changes.collect()
}

fn refusal<'a>(text: &'a Text, statement: &Statement) -> Option<&'a str> {
    let start = statement.span.start;
    let loss = text.losses.get(text.losses.partition_point(|loss| loss.span.end <= start));
    let loss = loss.filter(|loss| loss.span.contains(&start)).map(|loss| &*loss.reason);
    loss.or((text.reach.stage == Stage::Never).then_some(&text.reach.words))
}

/// Adds to `runs` what becomes of the copies of one statement.
fn follow<'a>(old: &[Copy<'a>], new: &[Copy<'a>], by: &Comparison, runs: &mut Vec<Run<'a>>) {
    let is_kept = |(old, new): (&Copy, &Copy)| {
        old.refusal.is_some() == new.refusal.is_some() && old.reach().key == new.reach().key
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_kept) {
        return;
    }
    let (old, new) = (Copies::of(old), Copies::of(new));
    let (mut gone, mut come) = (old.unmatched_in(&new), new.unmatched_in(&old));
    let (mut silenced, mut woken) = (new.silent_unlike(&old), old.silent_unlike(&new));

    // A copy that stays in its file is followed first, whether or not it still arrives.
    let mut moves = Vec::new();
    for place in [|copy: &Copy<'a>| copy.text.path, |_: &Copy<'a>| Path::new("")] {
        moves.extend(take_pairs(&mut gone, &mut come, place));
        gone.retain(|copy| new.covering(copy, by).is_none());
        come.retain(|copy| old.covering(copy, by).is_none());
        if come.is_empty() || gone.len() > come.len() {
            let lost = take_pairs(&mut gone, &mut silenced, place);
            runs.extend(lost.into_iter().map(|(old, new)| Run {
                // The other side's text is known to be fit to show.
                text: old.statement.text.clone(),
                ..Run::new(Effect::Lost, new, new.refusal.unwrap_or_default())
            }));
        }
        if gone.is_empty() || come.len() > gone.len() {
            let restored = take_pairs(&mut come, &mut woken, place).into_iter();
            runs.extend(restored.map(|(new, _)| Run::new(Effect::Restored, new, arrives(&new))));
        }
    }
    for copy in gone {
        match new.covered_by(&copy, by) {
            Some(survivor) => moves.push((copy, survivor)),
            None => runs.push(Run::new(
                Effect::Removed,
                copy,
                format!("arrived {}", copy.reach().words),
            )),
        }
    }
    for copy in come {
        match old.covered_by(&copy, by) {
            Some(former) => moves.push((former, copy)),
            None => runs.push(Run::new(Effect::Added, copy, arrives(&copy))),
        }
    }
    for (from, to) in moves {
        let Some((effect, reason)) = shifted(&from, &to, by) else { continue };
        let is_hidden = match effect {
            Effect::Narrowed => new.covering(&from, by).is_some(),
            _ => old.covering(&to, by).is_some(),
        };
        let left_skill = from.reach().stage == Stage::Chosen;
        runs.extend((!is_hidden).then(|| Run { left_skill, ..Run::new(effect, to, reason) }));
    }
}

fn arrives(copy: &Copy) -> String {
    format!("arrives {}", copy.reach().words)
}

fn shifted(old: &Copy, new: &Copy, by: &Comparison) -> Option<(Effect, String)> {
    let (order, shift) = by.compare(old.reach(), new.reach());
    let effect = match order {
        Ordering::Less => Effect::Narrowed,
        Ordering::Equal => return None,
        Ordering::Greater => Effect::Widened,
    };
    let counts = Some(shift.words()).filter(|words| !words.is_empty());
    let counts = counts.map_or_default(|words| format!(" ({words})"));
    let (then, now) = (&old.reach().words, &new.reach().words);
    Some((effect, format!("arrived {then}; now arrives {now}{counts}")))
}

/// The copies of one statement on one side.
struct Copies<'a> {
    /// Those that arrive soonest come first.
    arriving: Vec<Copy<'a>>,
    silent: Vec<Copy<'a>>,
}

impl<'a> Copies<'a> {
    fn of(all: &[Copy<'a>]) -> Self {
        let (mut arriving, silent): (Vec<Copy>, _) = all.iter().partition(|c| c.refusal.is_none());
        arriving.sort_by_key(|copy| std::cmp::Reverse(copy.reach().stage));
        Self { arriving, silent }
    }

    /// Those that arrive on a condition on which none of `other` does.
    fn unmatched_in(&self, other: &Self) -> Vec<Copy<'a>> {
        let known = FxHashSet::from_iter(other.arriving.iter().map(|copy| &copy.reach().key));
        self.arriving.iter().filter(|copy| !known.contains(&copy.reach().key)).copied().collect()
    }

    /// Those that do not arrive, in files where `other` has none that does not.
    fn silent_unlike(&self, other: &Self) -> Vec<Copy<'a>> {
        let known = FxHashSet::from_iter(other.silent.iter().map(|copy| copy.text.path));
        self.silent.iter().filter(|copy| !known.contains(copy.text.path)).copied().collect()
    }

    fn covering(&self, copy: &Copy, by: &Comparison) -> Option<Copy<'a>> {
        self.tried().find(|own| by.covers(own.reach(), copy.reach()))
    }

    fn covered_by(&self, copy: &Copy, by: &Comparison) -> Option<Copy<'a>> {
        self.tried().find(|own| by.covers(copy.reach(), own.reach()))
    }

    fn tried(&self) -> impl Iterator<Item = Copy<'a>> {
        self.arriving.iter().take(MOST_COPIES_TRIED).copied()
    }
}

/// Takes out of both lists, in order, the copies that have the same `place`.
fn take_pairs<'a>(
    left: &mut Vec<Copy<'a>>,
    right: &mut Vec<Copy<'a>>,
    place: fn(&Copy<'a>) -> &'a Path,
) -> Vec<(Copy<'a>, Copy<'a>)> {
    let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, copy) in right.iter().enumerate().rev() {
        waiting.entry(place(copy)).or_default().push(index);
    }
    let (mut pairs, mut taken) = (Vec::new(), vec![false; right.len()]);
    left.retain(|copy| {
        let partner = waiting.get_mut(place(copy)).and_then(Vec::pop);
        partner.inspect(|&index| taken[index] = true);
        pairs.extend(partner.map(|index| (*copy, right[index])));
        partner.is_none()
    });
    let mut taken = taken.into_iter();
    right.retain(|_| taken.next() == Some(false));
    pairs
}

fn joined(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by_key(|run| (run.effect, run.first.text.path, run.first.ordinal));
    runs.dedup_by(|next, run| {
        let is_same_item = (run.effect, run.first.text.path, run.first.statement.item)
            == (next.effect, next.first.text.path, next.first.statement.item);
        if is_same_item && next.last == run.last + 1 && next.reason == run.reason {
            run.text = format!("{} {}", run.text, next.text);
            run.last = next.last;
        }
        is_same_item && next.last == run.last
    });
    runs
}

/// Skills often repeat the memory files, so an origin among texts of its own sort is looked for first.
fn with_rewordings<'a>(mut runs: Vec<Run<'a>>, by: &Comparison) -> Vec<Run<'a>> {
    for is_own_sort in [true, false] {
        let removed = Vec::from_iter(runs.extract_if(.., |run| run.effect == Effect::Removed));
        let is_new = |run: &mut Run| run.effect == Effect::Added || is_own_sort && run.left_skill;
        let mut added = Vec::from_iter(runs.extract_if(.., is_new));
        let [old, new] = [&removed, &added]
            .map(|runs| Vec::from_iter(runs.iter().map(|run| run.wording(is_own_sort))));
        let pairs = FxHashMap::from_iter(rewording::pairs(&old, &new));
        for (place, old) in removed.into_iter().enumerate() {
            let Some(new) = pairs.get(&place).map(|&place| &mut added[place]) else {
                runs.push(old);
                continue;
            };
            let unshifted = (Effect::Reworded, arrives(&new.first));
            (new.effect, new.reason) = shifted(&old.first, &new.first, by).unwrap_or(unshifted);
            new.before = Some(old.text);
        }
        runs.extend(added);
    }
    runs
}

/// A heading goes wherever the text under it does, which is no news.
fn drop_implied_headings(runs: &mut Vec<Run>) {
    let is_heading = |run: &Run| run.first.statement.kind == Kind::Heading;
    let sections = runs.iter().filter(|run| !is_heading(run)).flat_map(|run| {
        let (path, is_old) = (run.first.text.path, run.effect == Effect::Removed);
        run.first.heading().split(" > ").map(move |title| (path, is_old, title))
    });
    let sections = FxHashSet::from_iter(sections);
    runs.retain(|run| {
        let section = (run.first.text.path, run.effect == Effect::Removed, run.text.as_str());
        !is_heading(run) || run.effect == Effect::Reworded || !sections.contains(&section)
    });
}
