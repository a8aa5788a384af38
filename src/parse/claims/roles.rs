//! Gives the words of an English clause their roles, going by the grammar words between them.

use super::clauses::{Clause, Role, Word};
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::tokens::Token;
use crate::model::Polarity;

impl<'a> Clause<'a> {
    /// Gives each token its role. `opens_with_verb` says that the first is a verb, or a list of verbs.
    pub fn read_body(&mut self, tokens: &'a [Token<'a>], mut role: Role, opens_with_verb: bool) {
        use Class::*;
        let mut wants_verb = opens_with_verb;
        let mut verb = self.with(Role::Verb).next().map_or("", Word::term);
        self.phrases += 1;
        for (at, token) in tokens.iter().enumerate() {
            let next =
                tokens[at + 1..].iter().find(|token| !matches!(token.class, Filler | Article));
            let is_nested = matches!(role, Role::Condition | Role::Purpose | Role::Without);
            let turn = match token.class {
                Noun | Verb | Light | Omit if wants_verb => {
                    wants_verb = tokens[at + 1..]
                        .iter()
                        .find(|next| !matches!(next.class, And | Comma))
                        .is_some_and(Token::is_verb)
                        && next.is_some_and(|next| matches!(next.class, And | Comma));
                    // "Don't log and return errors" bans only doing both.
                    self.is_hedged |= wants_verb
                        && self.stance == Polarity::Forbid
                        && next.is_some_and(|next| next.is(And, "and"));
                    verb = &token.term;
                    self.add_verb(token);
                    None
                }
                Light
                    if token.term == "use"
                        && !is_nested
                        && token.ending == Ending::Ing
                        && at > 0 =>
                {
                    Some(Role::Means)
                }
                Light if token.term == "write" && at > 0 && tokens[at - 1].class == Noun => {
                    self.add(token, role)
                }
                // "Commit your changes" is "commit".
                Verb if token.term == "edit"
                    && token.ending == Ending::S
                    && role == Role::Object =>
                {
                    None
                }
                Unit if token.term == "lines"
                    && role == Role::Object
                    && at > 0
                    && tokens[at - 1].class == Noun
                    && next.is_none() =>
                {
                    None
                }
                Weak if self.words.last().is_some_and(|last| {
                    last.phrase == self.phrases && last.token.class != Number
                }) =>
                {
                    None
                }
                Number
                    if token.text == "one"
                        && role == Role::Object
                        && !next.is_some_and(|next| {
                            matches!(next.class, Noun | Verb | Weak | Unit)
                        }) =>
                {
                    self.is_elliptic = true;
                    None
                }
                // "Tests for new code" is not "tests for existing code".
                Article if role == Role::Scope && matches!(&*token.term, "new" | "existing") => {
                    self.add(token, role)
                }
                Off if role == Role::Object => {
                    self.phrases += 1;
                    self.add_verb(token);
                    Some(Role::Scope)
                }
                // An adverb is never the head of an object.
                Noun if token.term.ends_with("ly") && role == Role::Object && !token.is_code => {
                    self.words.push(Word { token, role: Role::Scope, phrase: 0 });
                    None
                }
                Noun | Verb | Omit | Weak | Number | Unit | Bad | Mixed => self.add(token, role),
                Pronoun => {
                    self.is_elliptic |= role == Role::Object && token.term != "here";
                    self.add(token, role)
                }
                Place
                    if token.term == "to"
                        && verb == "prefer"
                        && role == Role::Object
                        && !next.is_some_and(Token::is_imperative) =>
                {
                    Some(Role::Rejected)
                }
                Place
                    if token.term == "to"
                        && tokens.get(at + 1).is_some_and(Token::is_imperative)
                        && role != Role::Without =>
                {
                    wants_verb = self.words.is_empty() && role == Role::Object;
                    (!wants_verb).then_some(Role::Purpose)
                }
                Place | Means if is_nested => Some(role),
                Place | Means if role == Role::Rejected && self.with(role).next().is_none() => {
                    self.preferred = self.words.last().map(|last| last.phrase);
                    None
                }
                Place if token.term == "in" && List::Placing.has(verb) => Some(Role::Means),
                Place => Some(Role::Scope),
                Means => Some(Role::Means),
                When => {
                    self.is_hedged |= token.term == "if";
                    self.phrases += 1;
                    if matches!(&*token.term, "before" | "after") {
                        self.add(token, Role::Condition);
                    }
                    Some(Role::Condition)
                }
                Only => {
                    self.is_hedged |= tokens[at..].iter().any(|token| token.class == When)
                        || next.is_some_and(|next| matches!(next.class, Place | Means));
                    None
                }
                Unless if tokens[at..].iter().any(Token::is_consent) => Some(Role::Without),
                Unless => {
                    self.is_hedged = true;
                    break;
                }
                Because => {
                    self.is_hedged |= token.term == "which"
                        || tokens[at..].iter().any(|token| token.class == Unless);
                    break;
                }
                Without => Some(Role::Without),
                Unasked => self.add(token, Role::Without),
                Over | Not | Never if next.is_some_and(|next| next.class == Number) => None,
                Never if token.term == "no" && role == Role::Means => Some(Role::Without),
                Over | Not | Never if !is_nested => Some(Role::Rejected),
                Not | Never => self.add(token, role),
                Comma if role == Role::Rejected && !next.is_some_and(|next| next.class == Noun) => {
                    Some(Role::Scope)
                }
                Comma | And if !wants_verb => Some(role),
                _ => None,
            };
            if let Some(turn) = turn {
                if turn == Role::Rejected && role != Role::Rejected {
                    let rival = self
                        .words
                        .iter()
                        .rfind(|word| matches!(word.role, Role::Object | Role::Means));
                    self.preferred = rival.or(self.words.last()).map(|word| word.phrase);
                }
                wants_verb &= turn == role;
                (role, self.phrases) = (turn, self.phrases + 1);
            }
        }
    }

    fn add_verb(&mut self, token: &'a Token<'a>) {
        match token.class {
            Class::Light => {}
            Class::Omit | Class::Off => {
                self.stance = self.stance.opposite();
                if token.term != "omit" {
                    self.add(token, Role::Verb);
                }
            }
            _ => drop(self.add(token, Role::Verb)),
        }
        self.phrases += 1;
    }
}
