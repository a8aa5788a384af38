//! Claims on whether the user is to be asked first.

use super::clauses::{Clause, Mood, Role, Word, terms};
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::reading::Reading;
use super::tokens::{Token, has_term};
use crate::model::{Claim, ClaimKind, Polarity};

const MOST_TERMS: usize = 9;
/// These leave a step to the reader.
const LEAVE: [&str; 4] = ["yourself", "as you see fit", "whenever you like", "whenever you need"];

/// One claim for each act that `words` list: "ask before you commit, or push to main".
pub fn add(
    reading: &Reading,
    clause: &Clause,
    stance: Polarity,
    words: &[Word],
    claims: &mut Vec<Claim>,
) {
    if !clause.is_outright() {
        return;
    }
    // To act unasked at some moment breaks a rule that holds at every moment.
    let has_act = words.iter().any(|word| word.role == Role::Verb && word.term() != "ask");
    let mut words = words.to_vec();
    words.retain(|word| {
        !(has_act && stance.is_against() && word.role == Role::Condition)
            && !List::Asked.has(word.term())
            && word.token.class != Class::Pronoun
            && word.term() != "before"
    });
    for act in acts(clause, &words) {
        let terms = terms(&act, true);
        let verbs = act.iter().filter(|word| word.token.class == Class::Verb).map(Word::term);
        let name = verbs.chain(terms.last().copied()).find(|term| terms.contains(term));
        if let Some(name) = name.filter(|_| terms.len() <= MOST_TERMS) {
            let claim = reading.claim(ClaimKind::Consent, stance, &format!("ask {name}"), &terms);
            claims.push(Claim { is_soft: clause.is_fragment, ..claim });
        }
    }
}

fn acts<'a>(clause: &Clause<'a>, words: &[Word<'a>]) -> Vec<Vec<Word<'a>>> {
    let opens = |[joint, verb]: &[Token; 2]| {
        matches!(joint.class, Class::Comma | Class::And)
            && verb.is_verb()
            && verb.ending != Ending::S
            && !clause.is_loose
    };
    let joints = clause.tokens.array_windows().enumerate().filter(|(_, pair)| opens(pair));
    let joints = Vec::from_iter(joints.map(|(at, _)| at));
    let mut acts = vec![Vec::new(); joints.len() + 1];
    for word in words {
        match clause.place_of(word) {
            Some(at) => acts[joints.partition_point(|&joint| joint < at)].push(*word),
            None => acts.iter_mut().for_each(|act| act.push(*word)),
        }
    }
    // In "edit or delete migrations" the object belongs to both.
    for at in (1..acts.len()).rev() {
        if matches!(acts[at - 1][..], [only] if only.token.ending != Ending::S) {
            let shared = Vec::from_iter(acts[at].iter().skip(1).copied());
            acts[at - 1].extend(shared);
        }
    }
    acts
}

/// The claim of an order that leaves no room to ask: "push it yourself", "commit after each step", "merge it, no need to ask".
pub fn unasked(reading: &Reading, clause: &Clause, claims: &mut Vec<Claim>) {
    let is_order = !clause.stance.is_against() && clause.mood >= Mood::Plain && !clause.is_loose;
    let mut words = clause.main_words();
    // To make a commit is to commit.
    if has_term(clause.tokens, Class::Light, "add")
        && let Some(first) = words.first_mut()
        && first.role == Role::Object
        && clause.with(Role::Object).count() == 1
    {
        first.role = Role::Verb;
    }
    if !is_order {
        return;
    }
    let asks = |clause: &&Clause| clause.words.iter().any(|word| word.token.is_consent());
    let mut asking = reading.clauses.iter().filter(asks).peekable();
    let is_waived = asking.peek().is_some();
    let is_bare = |other: &Clause| other.words.iter().all(|word| List::Asked.has(word.term()));
    if !asking.all(|other| other.stance.is_against() && is_bare(other)) {
        return;
    }
    let is_told = is_waived || clause.tokens.iter().any(|token| LEAVE.contains(&&*token.term));
    let is_habit = words.iter().any(|it| it.role == Role::Verb && List::Gated.has(it.term()))
        && clause.with(Role::Means).next().is_none()
        && (clause.with(Role::Condition).any(|word| word.term() == "after")
            || has_term(clause.tokens, Class::When, "when"))
        && !clause.is_elliptic;
    if is_told || is_habit {
        let first = claims.len();
        add(reading, clause, Polarity::Forbid, &words, claims);
        claims[first..].iter_mut().for_each(|claim| claim.is_soft = !is_told);
    }
}
