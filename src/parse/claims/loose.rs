//! Clauses in languages other than English, for which there is a vocabulary but no grammar.

use super::clauses::{Clause, Given, Hedge, Mood, Role, is_cue, stance_of};
use super::lexicon::Class;
use super::tokens::{Token, has, has_term};
use crate::model::Polarity;

/// Appends the clauses of a sentence, going by its cue words alone.
pub fn clauses<'a>(sentence: &'a [Token<'a>], given: Given, found: &mut Vec<Clause<'a>>) {
    use Class::*;
    let is_hedged = has(sentence, &[Unless]) || has_term(sentence, When, "if");
    let hedge = if is_hedged { Hedge::Unclear } else { Hedge::None };
    let mut start = 0;
    for end in 1..=sentence.len() {
        let tokens = &sentence[start..end];
        let is_whole =
            tokens.iter().any(|token| is_cue(token) || token.is_verb()) && tokens[0].class != When;
        let goes_on =
            sentence.get(end + 1).is_some_and(|next| matches!(next.class, Over | Without));
        if end < sentence.len() && !(sentence[end].class == Comma && is_whole && !goes_on) {
            continue;
        }
        start = end;
        let mut clause = Clause { hedge, is_loose: true, tokens, ..Clause::default() };
        (clause.stance, clause.mood) = match (stance_of(tokens), given) {
            (Some(own), _) => own,
            (None, Given::Stance(stance)) => (stance, Mood::Plain),
            (None, Given::Unknown) => continue,
            _ if tokens.iter().any(Token::is_verb) || !has(tokens, &[Be]) => {
                (Polarity::Require, Mood::Implied)
            }
            _ => (Polarity::Require, Mood::Stated),
        };
        let mut role = Role::Object;
        for token in tokens.iter().take_while(|token| token.class != Because) {
            match token.class {
                Noun | Verb | Number | Unit => drop(clause.add(token, role)),
                Omit => clause.stance = clause.stance.opposite(),
                Unasked => drop(clause.add(token, Role::Without)),
                Without => role = Role::Without,
                Over => {
                    clause.preferred = clause.words.last().map(|last| last.phrase);
                    (role, clause.phrases) = (Role::Rejected, clause.phrases + 1);
                }
                Under => {
                    let phrase = clause.phrases;
                    let words = clause.words.iter_mut().filter(|word| word.phrase == phrase);
                    words.for_each(|word| word.role = Role::Rejected);
                    (clause.preferred, clause.phrases) = (Some(phrase + 1), phrase + 1);
                }
                Place | Means | When | Light
                    if clause.words.last().is_some_and(|last| last.phrase == clause.phrases) =>
                {
                    (role, clause.phrases) = (Role::Object, clause.phrases + 1);
                }
                _ => {}
            }
        }
        found.push(clause);
    }
}
