//! What of a text can bear on another text, in a form that is quick to compare and to keep.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Claim, ClaimKind, CueKind, Document, TermId, term_id};

/// What decides whether a claim can clash with another.
#[derive(Serialize, Deserialize)]
pub struct Signature {
    /// It meets only claims that share one of these. An order has many, and any other claim one.
    keys: Vec<TermId>,
    side: Side,
    involves: Vec<TermId>,
    mentions: Vec<TermId>,
    pub terms: Vec<TermId>,
}

/// Claims of one key clash only if their sides are opposite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    Order,
    Ban,
    Ask,
    GoAhead,
    /// It differs from others by its value, and so is its own opposite.
    Value,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Order => Self::Ban,
            Self::Ban => Self::Order,
            Self::Ask => Self::GoAhead,
            Self::GoAhead => Self::Ask,
            Self::Value => Self::Value,
        }
    }
}

impl Signature {
    pub fn of(claim: &Claim) -> Self {
        let side = match (claim.kind, claim.stance.is_against()) {
            (ClaimKind::Action, false) => Side::Order,
            (ClaimKind::Action, true) => Side::Ban,
            (ClaimKind::Consent, false) => Side::Ask,
            (ClaimKind::Consent, true) => Side::GoAhead,
            _ => Side::Value,
        };
        let (keys, mentions) = match side {
            Side::Order => (claim.mentions.clone(), Vec::new()),
            // An object is rarer than a verb.
            Side::Ban => (Vec::from_iter(claim.mentions.last().copied()), claim.mentions.clone()),
            _ => (vec![term_id(&claim.key)], Vec::new()),
        };
        let terms = claim.terms.iter().map(|term| term_id(term)).collect();
        Self { keys, side, involves: claim.involves.clone(), mentions, terms }
    }

    /// Each key, with the side that it takes there.
    pub fn sides(&self) -> impl Iterator<Item = (TermId, Side)> {
        self.keys.iter().map(|&key| (key, self.side))
    }

    /// Whether `term` is among its own, or is another name for one of them.
    pub fn has(&self, term: TermId) -> bool {
        self.terms.contains(&term) || self.side == Side::Order && self.keys.contains(&term)
    }

    pub fn shared(&self, other: &Self) -> usize {
        let (one, other) = if self.side == Side::Order { (other, self) } else { (self, other) };
        one.terms.iter().filter(|&&term| other.has(term)).count()
    }

    /// Whether it and `other`, which is on the opposite side of a key, are worth a rule's look.
    pub fn may_conflict(&self, other: &Self) -> bool {
        match self.side {
            Side::Order => other.may_conflict(self),
            Side::Ban => {
                self.involves.iter().all(|term| other.involves.contains(term))
                    && self.mentions.iter().all(|&term| other.has(term))
            }
            Side::Ask | Side::GoAhead => {
                2 * self.shared(other) >= self.terms.len().min(other.terms.len())
            }
            Side::Value => true,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Outline {
    claims: Vec<Signature>,
    /// The sides that the claims take, each with the index of its claim, sorted.
    sides: Vec<((TermId, Side), u32)>,
    /// The hashed wordings, sorted.
    orders: Vec<u64>,
}

impl Outline {
    pub fn of(document: &Document) -> Self {
        let claims = Vec::from_iter(document.claims.iter().map(Signature::of));
        let orders = document.cues.iter().filter(|cue| cue.kind == CueKind::Order);
        let mut orders = Vec::from_iter(orders.map(|cue| xxh3_64(cue.subject.as_bytes())));
        let sides =
            claims.iter().zip(0..).flat_map(|(it, at)| it.sides().map(move |side| (side, at)));
        let mut sides = Vec::from_iter(sides);
        sides.sort_unstable();
        orders.sort_unstable();
        Self { claims, sides, orders }
    }

    /// Whether one text may contradict or repeat the other.
    pub fn meets(&self, other: &Self) -> bool {
        other.orders.iter().any(|order| self.orders.binary_search(order).is_ok())
            || self.may_contradict(other)
    }

    fn may_contradict(&self, other: &Self) -> bool {
        other.sides.iter().any(|&((key, side), at)| {
            let side = (key, side.opposite());
            let own = &self.sides[self.sides.partition_point(|own| own.0 < side)..];
            let mut own = own.iter().take_while(|own| own.0 == side);
            own.any(|own| self.claims[own.1 as usize].may_conflict(&other.claims[at as usize]))
        })
    }
}
