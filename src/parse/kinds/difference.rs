//! What sets two versions of an instruction apart.

use std::collections::BTreeSet;

use super::sides::{Named, Side};
use crate::model::Difference;

/// The weightiest difference between two versions.
pub fn difference(one: &[Named], other: &[Named]) -> Difference {
    let [ours, theirs] = [one, other]
        .map(|all| Vec::from_iter(all.iter().filter(|it| it.is_number).map(|it| &it.term)));
    let is_loosened = |all: &[Named]| all.iter().any(|it| it.is_loosening);
    match () {
        () if replaces_tool(one, other) => Difference::Tool,
        () if reverses(one, other) || reverses(other, one) => Difference::Ban,
        () if ours != theirs && !ours.is_empty() && !theirs.is_empty() => Difference::Number,
        () if is_loosened(one) != is_loosened(other) => Difference::Exception,
        () => Difference::Wording,
    }
}

/// Whether `ban` is against something that `other` names and is nowhere against.
fn reverses(ban: &[Named], other: &[Named]) -> bool {
    let is_against = |it: &&Named| it.has_meaning && it.side == Side::Against;
    let against = |all: &[Named]| {
        BTreeSet::from_iter(all.iter().filter(is_against).map(|it| it.term.clone()))
    };
    let (ours, theirs) = (against(ban), against(other));
    let is_turned = |it: &&Named| ours.contains(&it.term) && !theirs.contains(&it.term);
    let mut turned = other.iter().filter(is_turned);
    // If both ban something, only an order shows that one of them has changed sides.
    turned.any(|it| it.side == Side::For || theirs.is_empty() && it.occasion.is_none())
}

/// Whether each asks for a tool that the other does not, and both are for the same job.
fn replaces_tool(one: &[Named], other: &[Named]) -> bool {
    let chosen = |all: &[Named]| {
        let chosen = all.iter().filter(|it| it.side != Side::Against);
        BTreeSet::from_iter(chosen.filter_map(|it| Some((it.family?, it.term.clone()))))
    };
    let (ours, theirs) = (chosen(one), chosen(other));
    let jobs = BTreeSet::from_iter(ours.difference(&theirs).map(|(family, _)| family));
    theirs.difference(&ours).any(|(family, _)| jobs.contains(family))
}
