//! Gives the words of an English clause their roles, going by the grammar words between them.

use super::clauses::{Clause, Hedge, Role, Word};
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::tokens::{Token, has, has_term};
use crate::model::Polarity;
use crate::text::is_among;

impl<'a> Clause<'a> {
    /// Gives each token its role. `opens_with_verb` says that the first is a verb, or a list of verbs.
    pub fn read_body(&mut self, tokens: &'a [Token<'a>], mut role: Role, opens_with_verb: bool) {
        use Class::*;
        let (mut wants_verb, mut is_example) = (opens_with_verb, false);
        let mut verb = self.with(Role::Verb).next().map_or("", Word::term);
        self.phrases += 1;
        for (at, token) in tokens.iter().enumerate() {
            let (previous, rest) = (tokens[..at].last(), &tokens[at + 1..]);
            let next = || rest.iter().find(|token| !matches!(token.class, Filler | Article));
            let next_is = |classes: &[Class]| next().is_some_and(|it| classes.contains(&it.class));
            let follows_noun = previous.is_some_and(|previous| previous.class == Noun);
            let is_object = role == Role::Object;
            let is_nested = matches!(role, Role::Condition | Role::Purpose | Role::Without);
            let (term, ending) = (&*token.term, token.ending);
            let extends_phrase =
                |last: &Word| last.phrase == self.phrases && last.token.class != Number;
            let prefers = is_object && verb == "prefer";
            let is_infinitive = rest.first().is_some_and(Token::is_imperative);
            let near = &tokens[at.saturating_sub(2)..tokens.len().min(at + 4)];
            is_example &= token.class != Over;
            let turn = match token.class {
                _ if is_example => None,
                // An adverb is never a verb, nor the head of an object.
                Noun if token.is_adverb() && matches!(role, Role::Object | Role::Means) => {
                    self.words.push(Word { token, role: Role::Scope, phrase: 0 });
                    None
                }
                Noun | Verb | Light | Omit if wants_verb => {
                    let listed = rest.iter().find(|next| !matches!(next.class, And | Comma));
                    let may_be_verb = |it: &Token| {
                        it.is_verb()
                            || next_is(&[And])
                                && !it.is_code
                                && it.class == Noun
                                && it.ending == Ending::None
                    };
                    wants_verb = listed.is_some_and(may_be_verb) && next_is(&[And, Comma]);
                    // "Don't log and return errors" bans only doing both.
                    let is_both = wants_verb && next().is_some_and(|next| next.is(And, "and"));
                    self.hedge_if(is_both && self.stance == Polarity::Forbid, Hedge::Unclear);
                    verb = term;
                    self.add_verb(token);
                    None
                }
                Light if role == Role::Rejected => None,
                // In "a trailer crediting the model" the trailer is the object.
                Noun | Verb
                    if is_object
                        && ending == Ending::Ing
                        && !token.is_code
                        && previous.is_some_and(|it| matches!(it.class, Noun | Weak))
                        && rest
                            .first()
                            .is_some_and(|next| next.class == Article || next.is_code) =>
                {
                    Some(Role::Purpose)
                }
                Light if term == "use" && !is_nested && ending == Ending::Ing && at > 0 => {
                    Some(Role::Means)
                }
                Light if term == "write" && follows_noun => self.add(token, role),
                // "Commit your changes" is "commit", and "make changes in" is "edit in".
                Verb if term == "edit" && ending == Ending::S && is_object => {
                    if self.with(Role::Verb).next().is_none() && next_is(&[Place, Without]) {
                        self.words.push(Word { token, role: Role::Verb, phrase: 0 });
                    }
                    None
                }
                Unit if term == "lines" && is_object && follows_noun && next().is_none() => None,
                Weak if self.words.last().is_some_and(extends_phrase) => None,
                Number
                    if token.text == "one" && is_object && !next_is(&[Noun, Verb, Weak, Unit]) =>
                {
                    self.is_elliptic = true;
                    None
                }
                // "Tests for new code" is not "tests for existing code".
                Article if role == Role::Scope && matches!(term, "new" | "existing") => {
                    self.add(token, role)
                }
                Off if role == Role::Object => {
                    self.phrases += 1;
                    self.add_verb(token);
                    Some(Role::Scope)
                }
                Noun | Verb | Omit | Weak | Number | Unit | Bad | Mixed => self.add(token, role),
                Pronoun => {
                    let is_determiner = is_among(term, "this these those both")
                        && rest.first().is_some_and(|it| it.class == Noun);
                    self.is_elliptic |= role == Role::Object && term != "here" && !is_determiner;
                    self.add(token, role)
                }
                Place if term == "to" && prefers && !next().is_some_and(Token::is_imperative) => {
                    Some(Role::Rejected)
                }
                Place if term == "to" && is_infinitive && role != Role::Without => {
                    wants_verb = self.words.is_empty() && role == Role::Object;
                    (!wants_verb).then_some(Role::Purpose)
                }
                Place | Means if is_nested => Some(role),
                Place | Means if role == Role::Rejected && self.with(role).next().is_none() => {
                    self.preferred = self.words.last().map(|last| last.phrase);
                    None
                }
                Place if term == "in" && List::Placing.has(verb) => Some(Role::Means),
                Place => Some(Role::Scope),
                // With no number, "above" and "under" are places.
                Most | Least if !is_nested && !has(near, &[Number]) => Some(Role::Scope),
                Means => Some(Role::Means),
                When => {
                    self.hedge_if(term == "if", Hedge::Condition);
                    self.phrases += 1;
                    if matches!(term, "before" | "after") {
                        self.add(token, Role::Condition);
                    }
                    Some(Role::Condition)
                }
                Only => {
                    self.hedge_if(has(rest, &[When]) || next_is(&[Place, Means]), Hedge::Exception);
                    None
                }
                Unless if tokens[at..].iter().any(Token::is_consent) => Some(Role::Without),
                Unless => {
                    self.hedge_if(true, Hedge::Exception);
                    break;
                }
                Because
                    if term == "which"
                        && previous.is_some_and(|it| it.class != Comma && !it.is_code) =>
                {
                    self.hedge_if(true, Hedge::Condition);
                    Some(Role::Condition)
                }
                Because if term == "such as" && has_term(rest, Over, "rather than") => {
                    is_example = true;
                    None
                }
                Because => {
                    self.hedge_if(has(rest, &[Unless]), Hedge::Exception);
                    break;
                }
                Without => Some(Role::Without),
                Unasked => self.add(token, Role::Without),
                Over | Not | Never if next_is(&[Number]) => None,
                Never if term == "no" && role == Role::Means => Some(Role::Without),
                Over | Not | Never if !is_nested => Some(Role::Rejected),
                Over if term == "rather than" => Some(Role::Rejected),
                Not if role == Role::Purpose && previous.is_some_and(|it| it.class == Comma) => {
                    Some(Role::Rejected)
                }
                Not | Never => self.add(token, role),
                Comma if role == Role::Rejected && !next_is(&[Noun]) => Some(Role::Scope),
                Comma | And if !wants_verb => Some(role),
                _ => None,
            };
            if let Some(turn) = turn {
                if turn == Role::Rejected && role != Role::Rejected {
                    let can_be = |word: &&Word| matches!(word.role, Role::Object | Role::Means);
                    // A span is turned down for the span before it.
                    let span = self
                        .words
                        .last()
                        .filter(|it| it.token.is_code && next().is_some_and(|it| it.is_code));
                    let rival = span.or(self.words.iter().rfind(can_be));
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
                match token.term == "omit" {
                    true => self.omits = Some(token),
                    false => drop(self.add(token, Role::Verb)),
                }
            }
            _ => drop(self.add(token, Role::Verb)),
        }
        self.phrases += 1;
    }
}
