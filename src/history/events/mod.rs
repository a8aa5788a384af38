//! Finds the sentences that give a reason. A missing event costs nothing and a wrong one teaches
//! something false, so only unmistakable wordings count.

mod commit;
mod conversation;
mod passwords;
mod prose;

pub use commit::of_commit;
pub use conversation::{main_sentence, of_conversation};
use prose::{Cue, cue};
use xxhash_rust::xxh3::xxh3_64;

use super::names::is_called;
use crate::model::{EventAnchor, EventKind, Link};

/// A commit or turn that changes more symbols is broad: its events keep only the symbols that they name.
const BROAD: usize = 5;

/// What a sentence's wording marks it as, and how surely.
type Verdict = Option<(EventKind, f64)>;

static REASON: Cue = cue!(
    r"\b(?:because|so that|to avoid|to prevent|in order to|would otherwise)\b|, otherwise\b",
    r"|\b(?:since|as) (?:it|it's|they|we|this|that|there)\b|, (?:since|so) (?:the|it|this|we|that|they)\b",
);
static ALTERNATIVE: Cue = cue!(r"\b(?:instead of|rather than|in favou?r of)\b");
static HEDGE: Cue = cue!(
    r"\b(?:maybe|perhaps|probably|possibly|presumably|hopefully|i think|i guess|i suspect|i believe|not sure|seems?",
    r"|appears?|todo|for now|this time|temporar(?:y|ily)|we could|we might|i might|i could)\b",
);
static TRIED_IN_VAIN: Cue = cue!(
    r"(?:^|\b(?:i|we) )(?:(?:also|first|initially|originally|already|have|had) )*(?:tried|attempted) .+\b(?:but|however)\b.*",
    r"\b(?:n?ot|didn't|doesn't|couldn't|can't|wasn't|fail(?:s|ed)?|broke|breaks|slower|worse|caused?|too|unable)\b",
);

fn event_id(parts: &[&str]) -> String {
    format!("{:016x}", xxh3_64(parts.join("\n").as_bytes()))
}

/// Those of the `changed` symbols that `text` names as code.
fn named_among(changed: &[EventAnchor], text: &str) -> Vec<EventAnchor> {
    let names: Vec<_> = prose::names(text).into_iter().filter(|name| name.is_code).collect();
    let is_named = |symbol: &&EventAnchor| {
        names.iter().any(|name| {
            is_called(symbol.file.as_deref().unwrap_or_default(), &symbol.name, &name.text)
        })
    };
    changed
        .iter()
        .filter(is_named)
        .map(|symbol| EventAnchor { link: Link::Named, ..symbol.clone() })
        .collect()
}

/// `changed` without the classes and functions that only hold another of them.
fn innermost(changed: &[EventAnchor]) -> Vec<EventAnchor> {
    let holders: rustc_hash::FxHashSet<_> = (changed.iter())
        .flat_map(|symbol| {
            symbol.name.match_indices('.').map(|(dot, _)| (&symbol.file, &symbol.name[..dot]))
        })
        .collect();
    changed
        .iter()
        .filter(|symbol| !holders.contains(&(&symbol.file, symbol.name.as_str())))
        .cloned()
        .collect()
}

/// The `named` symbols, and the `changed` ones too unless the change is broad.
fn with_edits(mut named: Vec<EventAnchor>, changed: &[EventAnchor]) -> Vec<EventAnchor> {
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

fn is_test(symbol: &EventAnchor) -> bool {
    static TEST: Cue = cue!(r"(?:^|[/_.])(?:tests?|testing|testsuite|spec)[/_.]|Tests?\.java$");
    symbol.name.starts_with("tests.")
        || symbol.file.as_ref().is_some_and(|file| TEST.is_match(file))
}

#[cfg(test)]
mod tests;
