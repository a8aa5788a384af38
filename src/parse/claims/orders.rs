//! The claim of an order: all that obeying it involves.
//!
//! An order stays whole, so "indent with tabs" meets both "never indent" and "no tabs", and a slip
//! in its grammar seldom hides it.

use super::clauses::{Clause, Role, Word, head, is_head, terms};
use super::families::memberships;
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::names::{Name, bracketed, verbatim};
use super::reading::Reading;
use super::tokens::{Token, has_term};
use crate::model::{Claim, ClaimKind, Polarity, TermId, term_id};
use crate::text::is_among;

pub fn claim(reading: &Reading, clause: &Clause, stance: Polarity, all: &[Word]) -> Option<Claim> {
    // In "edit the schema, lint, generate" the later words are further steps.
    let is_step = |word: &&Word| {
        word.role == Role::Object
            && word.token.is_imperative()
            && !clause.is_loose
            && clause.token_before(word).is_some_and(|it| it.class == Class::Comma)
            && is_head(all, word)
    };
    let words = &Vec::from_iter(all.iter().filter(|word| !is_step(word)).copied());
    let verb = head(words, Role::Verb).map(Word::term);
    // To delete or to sort a thing is not to use it. Leave to change it in any way is.
    let uses_object = verb
        .is_none_or(|verb| List::Using.has(verb) || verb == "edit" && stance == Polarity::Allow);
    let puts = ["add", "write"].iter().any(|verb| has_term(clause.tokens, Class::Light, verb));
    let mut edits = verb.is_some_and(|verb| List::Editing.has(verb));
    let (mut involves, mut mentions) = (Vec::new(), Vec::new());
    for word in words {
        let is_aside = match word.role {
            Role::Condition | Role::Purpose => clause.place_of(word).is_some(),
            Role::Scope => clause.preposition_of(words, word) == Some("for"),
            _ => false,
        };
        if is_involved(clause, words, word)
            && (uses_object
                || word.role != Role::Object
                || word.token.is_code && verb == Some("name"))
            || clause.is_loose
        {
            add_ids(word.token, &mut involves);
            let cases = bracketed(&reading.item.text, word.token)
                .into_iter()
                .filter(|_| !word.token.is_code)
                .filter_map(Name::of);
            cases.for_each(|name| involves.extend(name.uses().map(term_id)));
            edits |= puts && verb.is_none() && is_file(word);
        } else if !is_aside {
            add_ids(word.token, &mut mentions);
        }
    }
    for token in clause.examples().filter(|_| uses_object || clause.has(Class::Means)) {
        add_ids(token, &mut involves);
    }
    involves.extend(edits.then(|| term_id("edit")));
    if involves.is_empty() {
        return None;
    }
    mentions.extend(clause.remainder().map(|token| term_id(&token.term)));
    mentions.extend(&involves);
    mentions.sort_unstable();
    mentions.dedup();
    let object = head(words, Role::Object).or(head(words, Role::Means)).map(Word::term);
    let key = Vec::from_iter(verb.into_iter().chain(object)).join(" ");
    let claim = reading.claim(ClaimKind::Action, stance, &key, &terms(words, true));
    Some(Claim { involves, mentions, ..claim })
}

/// Whether `word` names what is done or used, and not only where or why.
fn is_involved(clause: &Clause, words: &[Word], word: &Word) -> bool {
    let keeps = |token: &Token| {
        token.class == Class::Light
            && token.is_written_as("keep leave maintain preserve handle wait")
    };
    let (token, term) = (word.token, word.term());
    let is_particular = || {
        token.class == Class::Noun && !List::Topic.has(term) && !List::Broad.has(term)
        // "Give each thread a name" asks for no threads.
        && !clause.tokens.iter().any(|it| it.class == Class::Light && it.is_written_as("give"))
    };
    match word.role {
        Role::Verb => true,
        // "Keep comments short" asks for no comments.
        Role::Object if clause.tokens.iter().any(keeps) => {
            !token.is_code && is_head(words, word) && !clause.has(Class::Least)
        }
        // A description may be about anything, but it uses what it does that with.
        Role::Object | Role::Scope if clause.is_practice && !token.is_code => false,
        Role::Means if token.ending == Ending::Ing => true,
        Role::Object | Role::Means => token.is_code || is_head(words, word) || is_particular(),
        Role::Scope => {
            let is_named =
                token.is_code && token.text.contains(['/', '.']) || !memberships(term).is_empty();
            let leads_there =
                |it: &str| is_among(it, "to on at from behind") || is_named && it == "in";
            clause.preposition_of(words, word).is_some_and(leads_there) && is_head(words, word)
        }
        _ => false,
    }
}

/// Whether to put something there is to edit a file.
fn is_file(word: &Word) -> bool {
    let has_extension = word.term().contains('.') && !word.term().contains([' ', '(']);
    is_among(word.term(), "changelog readme")
        || word.token.is_code && word.role != Role::Object && has_extension
}

/// Appends each term by which a ban may name `token`.
fn add_ids(token: &Token, ids: &mut Vec<TermId>) {
    ids.push(term_id(&token.term));
    if token.is_code {
        ids.push(term_id(&verbatim(token.text)));
        ids.extend(Name::of(token.text).iter().flat_map(Name::uses).map(term_id));
    }
}
