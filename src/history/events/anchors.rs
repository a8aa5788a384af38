//! Which symbols an event is about: those that it names, and those that were changed next to it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prose::{self, Cue, cue};
use crate::conversations::{Edit, Entry, lies_in};
use crate::files::with_slashes;
use crate::history::code::{Language, split_name};
use crate::history::edits;
use crate::history::names::is_called;
use crate::model::EventKind::{self, Constraint, Correction, DeadEnd, Decision, Incident, Revert};
use crate::model::{EventAnchor, Link, Speaker};

/// A commit or turn that changes more symbols is broad: its events keep only the symbols that they name.
const BROAD: usize = 5;
/// Symbols nest 16 deep at most, so this many are broad whichever hold the others.
const SURELY_BROAD: usize = 16 * BROAD + 1;

static THIS_CODE: Cue = cue!(r"\b(?:this|that) (?:function|method|class)\b|\bhere\b");

/// The edits of a conversation, each with its place and turn. A turn's symbols are worked out once, on demand.
pub struct Edits<'a> {
    root: &'a Path,
    all: Vec<(usize, usize, &'a Edit)>,
    turns: FxHashMap<usize, OnceCell<Turn>>,
    /// For each turn that edited this repository, the lines that it added to each file and that no later
    /// edit removed; `None` if it added some and none is left.
    remains: FxHashMap<usize, Option<BTreeMap<&'a Path, Vec<u32>>>>,
}

/// The symbols that one turn changed. Of each sort it keeps no more than [`SURELY_BROAD`].
#[derive(Default)]
struct Turn {
    by_bare_name: FxHashMap<String, Vec<EventAnchor>>,
    /// Code and tests, each with the place of its first edit.
    earliest: [Vec<(usize, EventAnchor)>; 2],
}

impl<'a> Edits<'a> {
    pub fn new(root: &'a Path, entries: &[(usize, (usize, &'a Entry))]) -> Self {
        let edit = |&(place, (turn, entry)): &(_, (_, &'a Entry))| match entry {
            Entry::Edited(edit) => Some((place, turn, edit)),
            _ => None,
        };
        let all: Vec<_> = entries.iter().filter_map(edit).collect();
        let (mut remains, mut writers) = (FxHashMap::default(), FxHashMap::default());
        for &(_, turn, edit) in all.iter().filter(|edit| lies_in(&edit.2.path, root)) {
            let own = remains.entry(turn).or_insert(Some(BTreeMap::new()));
            for (key, is_added) in edits::changed_lines(edit) {
                if is_added {
                    *own = None;
                    writers.insert((edit.path.as_path(), key), turn);
                } else {
                    writers.remove(&(edit.path.as_path(), key));
                }
            }
        }
        for ((path, key), turn) in writers {
            let files = remains.entry(turn).or_default().get_or_insert_default();
            files.entry(path).or_insert_with(Vec::new).push(key);
        }
        let turns = all.iter().map(|edit| (edit.1, OnceCell::new())).collect();
        Self { root, all, turns, remains }
    }

    /// Whether any of the work of `turn` is left at the end of the conversation; `None` if it did none.
    pub fn lasts(&self, turn: usize) -> Option<bool> {
        self.remains.get(&turn).map(Option::is_some)
    }

    /// The lasting lines that `turn` added to each source file.
    pub fn lines_added(&self, turn: usize) -> Vec<(String, Vec<u32>)> {
        let files = self.remains.get(&turn).into_iter().flatten().flatten();
        let of_source = |(path, lines): (&&Path, &Vec<u32>)| {
            let file = with_slashes(path.strip_prefix(self.root).ok()?);
            Language::of(&file).map(|_| (file, lines.clone()))
        };
        files.filter_map(of_source).collect()
    }

    fn of_turn(&self, turn: usize) -> impl Iterator<Item = &(usize, usize, &'a Edit)> {
        let from = self.all.partition_point(|edit| edit.1 < turn);
        self.all[from..].iter().take_while(move |edit| edit.1 == turn)
    }

    /// Whether the edits next to a message, at most one turn away, are in this repository.
    /// Two that are as near as each other must agree.
    pub fn nearest_is_ours(&self, place: usize, turn: usize) -> bool {
        let after = self.all.partition_point(|edit| edit.0 < place);
        let neighbours = &self.all[after.saturating_sub(1)..self.all.len().min(after + 1)];
        let nearest = neighbours.iter().map(|edit| edit.1.abs_diff(turn)).min();
        nearest.is_some_and(|nearest| {
            let mut edits = neighbours.iter().filter(|edit| edit.1.abs_diff(turn) == nearest);
            nearest <= 1 && edits.all(|edit| lies_in(&edit.2.path, self.root))
        })
    }

    fn turn(&self, number: usize) -> Option<&Turn> {
        Some(self.turns.get(&number)?.get_or_init(|| {
            let (mut turn, mut seen) = (Turn::default(), FxHashSet::default());
            let own = self.of_turn(number);
            for &(place, _, edit) in own.filter(|edit| lies_in(&edit.2.path, self.root)) {
                for symbol in edits::symbols(edit, self.root) {
                    if seen.insert((&edit.path, symbol.name.clone())) {
                        let namesakes =
                            turn.by_bare_name.entry(split_name(&symbol.name).1.into()).or_default();
                        namesakes.extend((namesakes.len() < SURELY_BROAD).then(|| symbol.clone()));
                        let earliest = &mut turn.earliest[usize::from(is_test(&symbol))];
                        earliest.extend((earliest.len() < SURELY_BROAD).then_some((place, symbol)));
                    }
                }
            }
            turn
        }))
    }

    /// The symbols that `turn` changed before the place `end`.
    fn changed(&self, turn: usize, end: usize) -> Vec<EventAnchor> {
        let all = self.turn(turn).into_iter().flat_map(|turn| turn.earliest.iter().flatten());
        sorted(all.filter(|(place, _)| *place < end).map(|(_, symbol)| symbol))
    }

    pub fn anchors(
        &self,
        kind: EventKind,
        speaker: Speaker,
        text: &str,
        place: usize,
        turn: usize,
    ) -> Vec<EventAnchor> {
        let names = prose::names(text);
        let turns = (turn.saturating_sub(1)..=turn + 1).filter_map(|turn| self.turn(turn));
        let bare = || names.iter().map(|name| split_name(&name.text).1);
        let namesakes =
            turns.flat_map(|turn| bare().filter_map(|name| turn.by_bare_name.get(name)));
        let nearby = sorted(namesakes.flatten());
        let mut named = named_among(&nearby, text);
        for name in names {
            let is_it =
                |symbol: &&EventAnchor| split_name(&symbol.name).1 == split_name(&name.text).1;
            if named.iter().any(|symbol| is_it(&symbol)) {
                continue;
            } else if name.is_code {
                let name = name.text;
                named.push(EventAnchor { name, file: None, link: Link::Named, state: None });
            } else if name.text.len() > 5 {
                named.extend(nearby.iter().filter(is_it).map(as_named));
            }
        }
        // A rule such as "always use pnpm" is not about whatever was edited next.
        let is_general = speaker == Speaker::User
            && matches!(kind, Constraint | Incident)
            && !THIS_CODE.is_match(text);
        if is_general || named.iter().any(|symbol| symbol.file.is_some()) {
            return named;
        }
        let looks_back = matches!(kind, Correction | DeadEnd | Revert);
        let mut around = self.changed(turn, if looks_back { place } else { usize::MAX });
        if around.is_empty() && !matches!(kind, Decision | Incident) && turn > 0 {
            around = self.changed(turn - 1, usize::MAX);
        }
        with_edits(named, &around)
    }
}

fn sorted<'a>(symbols: impl Iterator<Item = &'a EventAnchor>) -> Vec<EventAnchor> {
    symbols.collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect()
}

fn as_named(symbol: &EventAnchor) -> EventAnchor {
    EventAnchor { link: Link::Named, ..symbol.clone() }
}

/// Those of the `changed` symbols that `text` names as code.
pub fn named_among(changed: &[EventAnchor], text: &str) -> Vec<EventAnchor> {
    let names: Vec<_> = prose::names(text).into_iter().filter(|name| name.is_code).collect();
    let is_named = |symbol: &&EventAnchor| {
        names.iter().any(|name| {
            is_called(symbol.file.as_deref().unwrap_or_default(), &symbol.name, &name.text)
        })
    };
    changed.iter().filter(is_named).map(as_named).collect()
}

/// `changed` without the classes and functions that only hold another of them.
fn innermost(changed: &[EventAnchor]) -> Vec<EventAnchor> {
    let holders: FxHashSet<_> = (changed.iter())
        .flat_map(|symbol| {
            symbol.name.match_indices('.').map(|(dot, _)| (&symbol.file, &symbol.name[..dot]))
        })
        .collect();
    let holds = |symbol: &EventAnchor| holders.contains(&(&symbol.file, symbol.name.as_str()));
    changed.iter().filter(|symbol| !holds(symbol)).cloned().collect()
}

/// The `named` symbols, and the `changed` ones too unless the change is broad.
pub fn with_edits(mut named: Vec<EventAnchor>, changed: &[EventAnchor]) -> Vec<EventAnchor> {
    let mut edited = innermost(changed);
    // Tests come along with a change, and should not make it look broad.
    if edited.len() > BROAD {
        edited.retain(|symbol| !is_test(symbol));
    }
    if edited.len() <= BROAD {
        edited.retain(|symbol| {
            !named.iter().any(|other| (&other.file, &other.name) == (&symbol.file, &symbol.name))
        });
        named.extend(edited);
    }
    named
}

pub fn is_test(symbol: &EventAnchor) -> bool {
    static TEST: Cue = cue!(r"(?:^|[/_.])(?:tests?|testing|testsuite|spec)[/_.]|Tests?\.java$");
    symbol.name.starts_with("tests.")
        || symbol.file.as_ref().is_some_and(|file| TEST.is_match(file))
}
