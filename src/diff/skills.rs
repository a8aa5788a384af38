//! What becomes of the skills, commands and subagents that an agent is offered.

use std::cmp::Ordering;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{Comparison, Reach, Stage};
use super::result::{Effect, InstructionChange};
use crate::files::Workspace;
use crate::model::{Agent, Aside, Fate, Listing, Skill, SkillKind, Snapshot};
use crate::text::squeeze;

/// One skill, command or subagent on one side.
pub struct Offer<'a> {
    path: &'a Path,
    skill: &'a Skill,
    /// When the model hears of it.
    reach: Reach,
}

pub fn offers<'a>(snapshot: &'a Snapshot, workspace: &Workspace, agent: Agent) -> Vec<Offer<'a>> {
    let is_own = |aside| aside != Some(Aside::Fixture);
    let files = snapshot.files.iter().filter(|file| file.content.is_some() && is_own(file.aside));
    let files = FxHashSet::from_iter(files.map(|file| &file.path));
    let offers =
        snapshot.survey(agent).into_iter().flat_map(|survey| &survey.loads).filter_map(|load| {
            let skill = load.skill.as_deref().filter(|_| files.contains(&load.path))?;
            let reach = match &load.fate {
                Fate::OnDemand(reads) if reads.is_empty() => Reach::new(Stage::Launch, "at launch"),
                _ => Reach::of(load, workspace),
            };
            Some(Offer { path: &load.path, skill, reach })
        });
    offers.collect()
}

/// The size of the names and descriptions that go with the first request.
pub fn listing_bytes(offers: &[Offer]) -> usize {
    let at_launch = offers.iter().filter(|offer| offer.reach.stage == Stage::Launch);
    at_launch.map(|offer| offer.skill.entry.len()).sum()
}

impl<'a> Offer<'a> {
    fn is_live(&self) -> bool {
        self.reach.stage != Stage::Never
    }

    /// A command that becomes a skill of the same name stays what it was.
    fn name(&self) -> (bool, &'a str) {
        (self.skill.kind == SkillKind::Subagent, &self.skill.name)
    }

    fn text(&self) -> String {
        squeeze(&format!("{}: {}", self.skill.name, self.skill.description))
    }

    fn words(&self) -> String {
        let how = match self.skill.listing {
            Listing::Whole => "listed",
            Listing::Cut => "listed in part",
            Listing::NameOnly => "listed by name only",
            Listing::Unlisted => "available but not listed",
        };
        format!("{how} {}", self.reach.words)
    }

    /// How it is offered, and why not in full.
    fn reason(&self) -> String {
        let limit = self.skill.limit.iter().flat_map(|(_, limit)| ["; ", limit]);
        self.words() + &String::from_iter(limit)
    }

    fn change(&self, change: Effect, reason: String) -> InstructionChange {
        InstructionChange {
            change,
            path: self.path.into(),
            line: self.skill.line.unwrap_or(1),
            text: self.text(),
            before: None,
            reason,
            heading: String::new(),
            offer: Some(self.skill.kind.as_str()),
            is_code: false,
        }
    }
}

/// One side's offers, by name and by file.
struct Index<'a> {
    live: FxHashMap<((bool, &'a str), Option<&'a Path>), &'a Offer<'a>>,
    dead_by_name: FxHashMap<(bool, &'a str), &'a Offer<'a>>,
    dead_by_path: FxHashMap<&'a Path, &'a Offer<'a>>,
}

impl<'a> Index<'a> {
    fn of(offers: &'a [Offer<'a>]) -> Self {
        let live = offers.iter().rev().filter(|offer| offer.is_live());
        let live = live.flat_map(|it| [None, Some(it.path)].map(|path| ((it.name(), path), it)));
        let dead = offers.iter().filter(|offer| !offer.is_live());
        Self {
            live: live.collect(),
            dead_by_name: dead.clone().map(|offer| (offer.name(), offer)).collect(),
            dead_by_path: dead.map(|offer| (offer.path, offer)).collect(),
        }
    }

    fn live(&self, other: &Offer<'a>) -> Option<&'a Offer<'a>> {
        [Some(other.path), None].iter().find_map(|&it| self.live.get(&(other.name(), it))).copied()
    }

    /// The file that `other` is here, unless on its own side, `there`, that was dead as well.
    fn dead(&self, other: &Offer<'a>, there: &Self) -> Option<&'a Offer<'a>> {
        let moved = self.dead_by_name.get(&other.name());
        let moved = moved.filter(|offer| !there.dead_by_path.contains_key(offer.path));
        self.dead_by_path.get(other.path).or(moved).copied()
    }
}

pub fn between(sides: [&[Offer]; 2], by: &Comparison) -> Vec<InstructionChange> {
    let ([old, new], [then, now]) = (sides, sides.map(Index::of));
    let gone = old.iter().filter(|offer| offer.is_live() && now.live(offer).is_none());
    let gone = gone.map(|offer| match now.dead(offer, &then) {
        Some(dead) => InstructionChange {
            text: offer.text(),
            ..dead.change(Effect::Lost, dead.reach.words.clone())
        },
        None => offer.change(Effect::Removed, format!("was {}", offer.words())),
    });
    let others = new.iter().filter(|offer| offer.is_live()).filter_map(|offer| {
        let Some(former) = then.live(offer) else {
            let effect = then.dead(offer, &now).map_or(Effect::Added, |_| Effect::Restored);
            return Some(offer.change(effect, offer.words()));
        };
        let is_seen = offer.skill.listing < Listing::NameOnly;
        let before = Some(former.text()).filter(|text| is_seen && *text != offer.text());
        let shifted = || format!("was {}; now {}", former.words(), offer.reason());
        let listing = former.skill.listing.cmp(&offer.skill.listing);
        let change = match listing.then(by.compare(&former.reach, &offer.reach).0) {
            Ordering::Less => offer.change(Effect::Narrowed, shifted()),
            Ordering::Greater => offer.change(Effect::Widened, shifted()),
            Ordering::Equal if before.is_some() => offer.change(Effect::Reworded, offer.words()),
            Ordering::Equal => return None,
        };
        Some(InstructionChange { before, ..change })
    });
    gone.chain(others).collect()
}
