//! Cuts an English sentence into clauses, and finds the subject, cues and verb of each.

use super::clauses::{Clause, Given, Hedge, Mood, Role, is_cue, stance_of};
use super::forms::Ending;
use super::lexicon::Class::*;
use super::tokens::{Token, has, has_term, opens_with};
use super::verbs::{self, Predicate};
use crate::model::Polarity;
use crate::text::is_among;

/// Appends the clauses of an English sentence.
pub fn clauses<'a>(sentence: &'a [Token<'a>], mut given: Given, found: &mut Vec<Clause<'a>>) {
    let (opening, mut rest) = sentence.split_at(opening_length(sentence));
    let mut shared = Clause::default();
    shared.read_body(opening, Role::Scope, false);
    while !rest.is_empty() {
        let (tokens, after) = rest.split_at(clause_length(rest));
        let mut clause = Clause { tokens, ..shared.clone() };
        let subject = clause.read(given);
        let is_listed = has_term(after, And, "or");
        let concludes = after.first().is_some_and(|joint| joint.is(Because, "so"));
        given = match (clause.stance, given) {
            (Polarity::Forbid, _) if is_listed => Given::Stance(Polarity::Forbid),
            // Under "Do not", what follows a comma may be the rest of the fault, or its cure.
            (_, Given::Stance(Polarity::Forbid)) => Given::Unknown,
            (_, Given::Nothing) if concludes => Given::Nothing,
            _ if clause.mood == Mood::Stated => Given::Unknown,
            (Polarity::Allow, _) => Given::Stance(Polarity::Allow),
            (_, Given::Unknown) => Given::Unknown,
            _ => Given::Nothing,
        };
        shared.read_body(subject, Role::Scope, false);
        // An exception at the end may be meant for every clause before it.
        clause.hedge_if(has(after, &[Unless]), Hedge::Exception);
        // "Check the setting and skip the animation" is a step, and bans nothing.
        let is_later = rest.len() < sentence.len() - opening.len();
        let is_step = is_later
            && clause.has(Omit)
            && clause.mood == Mood::Plain
            && !has_term(sentence, Because, "so");
        let is_unfinished = tokens.last().is_some_and(|last| last.is(When, "when"));
        // "No module is exempt" is about exceptions, and not about modules.
        let denies_exception =
            has_term(tokens, Never, "no") && has_term(tokens, Unless, "the exception is");
        clause.hedge_if(is_step || is_unfinished || denies_exception, Hedge::Unclear);
        found.push(clause);
        rest = after.get(1..).unwrap_or_default();
    }
}

/// The length of an opening such as "In tests," or "When you rename a file,".
fn opening_length(sentence: &[Token]) -> usize {
    if !opens_with(sentence, &[Place, When, Unless, Because, Over]) {
        return 0;
    }
    let comma = sentence.iter().position(|token| token.class == Comma).map(|at| at + 1);
    let verb = || sentence.iter().position(|token| matches!(token.class, Never | Must | Light));
    comma.or_else(verb).unwrap_or(0)
}

/// Where a comma or conjunction starts another clause, and not another item of a list.
fn clause_length(tokens: &[Token]) -> usize {
    let is_joint = |token: &Token| matches!(token.class, Comma | And);
    let mut has_content = false;
    for (at, token) in tokens.iter().enumerate() {
        let follows_verb = at > 0 && (tokens[at - 1].is_verb() || tokens[at - 1].class == Article);
        has_content |= matches!(token.class, Noun | Weak | Pronoun | Number)
            || token.ending == Ending::S
            || token.is_verb() && follows_verb;
        let concludes = token.is(Because, "so")
            && tokens.get(at + 1).is_some_and(|next| is_cue(next) || next.is_imperative());
        if concludes {
            return at;
        }
        if !is_joint(token) {
            continue;
        }
        let mut next = tokens[at + 1..]
            .iter()
            .filter(|it| !matches!(it.class, Filler | And) && !it.is_adverb());
        let (Some(first), second) = (next.next(), next.next()) else { break };
        if !has_content && first.class != Needless {
            continue;
        }
        let segment = tokens[at + 1..].split(is_joint).next().unwrap_or_default();
        let starts_clause = match first.class {
            Never if first.term == "never" || first.term == "no" => {
                let has_object = next.next().is_some_and(|it| it.class == Article);
                let is_verb = |it: &Token| it.is_imperative() || it.class == Noun && has_object;
                token.class == And || first.term == "no" || second.is_some_and(is_verb)
            }
            Never | Must | May | Needless | Pronoun => true,
            Light | Omit => first.is_imperative(),
            Verb => first.is_imperative() && second.is_some_and(|second| !is_joint(second)),
            Article if token.class == Comma && first.term == "the" => !has(&tokens[at..], &[And]),
            Not | Over | When | Unless | Place | Means | Because => false,
            _ => {
                let main = segment.split(|token| token.class == When).next().unwrap_or_default();
                let is_finite = |next: &Token| next.class == Light && next.ending == Ending::S;
                has(main, &[Be, Must]) && (token.class == Comma || has(&tokens[..at], &[Be, Must]))
                    || token.class == Comma && second.is_some_and(is_finite)
            }
        };
        // "camelCase for variables, PascalCase for classes" is two orders.
        let has_place = |tokens| has_term(tokens, Place, "for");
        let is_parallel = first.class == Noun && has_place(segment) && has_place(&tokens[..at]);
        if starts_clause || is_parallel {
            return at;
        }
    }
    tokens.len()
}

impl<'a> Clause<'a> {
    /// Reads the clause, and returns its grammatical subject.
    fn read(&mut self, given: Given) -> &'a [Token<'a>] {
        let is_skipped = |token: &&Token| matches!(token.class, Filler | And | Only | Comma);
        let tokens = &self.tokens[self.tokens.iter().take_while(is_skipped).count()..];
        let Some(first) = tokens.first() else { return &[] };
        let before_verb = self.tokens.split(Token::is_verb).next().unwrap_or_default();
        self.hedge_if(has(before_verb, &[Only]) && has(tokens, &[When]), Hedge::Exception);
        let predicate = verbs::predicate(tokens, !self.words.is_empty());
        let is_verb_first = predicate == Predicate::Imperative;
        let start = match predicate {
            Predicate::Helper(at) | Predicate::Finite(at) => at,
            _ => 0,
        };
        let (subject, rest) = tokens.split_at(start);
        let is_auxiliary = |token: &&Token| is_cue(token) || matches!(token.class, Be | Filler);
        let (cues, body) = rest.split_at(rest.iter().take_while(is_auxiliary).count());
        let has_be = has(cues, &[Be]);
        (self.stance, self.mood) = match (stance_of(cues), given) {
            (Some((stance, mood)), _) => (stance, mood.min(most_mood(subject, cues, body))),
            (None, Given::Stance(Polarity::Forbid)) if is_verb_first => {
                (Polarity::Forbid, Mood::Firm)
            }
            (None, Given::Stance(stance)) if subject.is_empty() => (stance, Mood::Plain),
            (None, Given::Stance(Polarity::Forbid) | Given::Unknown) => {
                self.hedge = Hedge::Unclear;
                (Polarity::Require, Mood::Stated)
            }
            _ if is_verb_first => (Polarity::Require, Mood::Plain),
            _ => (Polarity::Require, Mood::Stated),
        };
        self.is_fragment = self.stance == Polarity::Require
            && self.mood > Mood::Stated
            && subject.is_empty()
            && cues.iter().all(|cue| cue.term.is_empty())
            && !body.first().is_some_and(Token::is_imperative)
            && !is_verb_first;
        // "Should be short" has its subject in a heading.
        self.is_elliptic |=
            subject.is_empty() && self.tokens[0].text.eq_ignore_ascii_case("should");
        let next = body.first();
        let is_passive =
            has_be && next.is_some_and(|next| next.is_verb() || next.ending == Ending::Ed);
        let is_predicate = body.is_empty()
            || opens_with(body, &[Place, When, Unless, Because, Comma, Over, Without, Only]);
        let is_general = subject.iter().any(|it| {
            it.ending == Ending::S
                || it.class == Article && is_among(&it.term, "all every each new")
        });
        self.is_practice = self.mood == Mood::Stated
            && match predicate {
                Predicate::Guessed => true,
                Predicate::Finite(_) => is_general,
                Predicate::Helper(_) => is_general && is_passive && cues.len() == 1,
                // "`thiserror` for library errors" assigns a job.
                _ => {
                    first.is_code
                        && tokens
                            .get(1)
                            .is_some_and(|it| it.class == Place && is_among(&it.term, "for on"))
                }
            };
        if is_passive {
            self.read_body(&body[..1], Role::Object, true);
            self.read_body(subject, Role::Object, false);
            self.read_body(&body[1..], Role::Object, false);
        } else if is_predicate && !subject.is_empty() {
            self.read_body(subject, Role::Object, first.ending == Ending::Ing);
            self.read_body(body, Role::Scope, false);
        } else if has_be && !subject.is_empty() {
            self.read_body(subject, Role::Object, false);
            self.read_body(body, Role::Means, false);
        } else {
            let is_expected = is_verb_first || predicate == Predicate::Guessed;
            self.read_body(subject, Role::Scope, false);
            self.read_body(body, Role::Object, verbs::opens_body(cues, body, is_expected));
        }
        subject
    }
}

/// How much of an order a clause with these cues can be, given what stands before and after them.
fn most_mood(subject: &[Token], cues: &[Token], body: &[Token]) -> Mood {
    let says = |class, term| has_term(cues, class, term);
    let next = body.first();
    if subject.is_empty() {
        let is_inflected = next
            .is_some_and(|next| next.is_verb() && matches!(next.ending, Ending::S | Ending::Ed));
        let takes_noun =
            says(Never, "no") || says(Never, "avoid") || cues.iter().any(|cue| cue.term.is_empty());
        let is_stated = is_inflected && !takes_noun
            || says(Never, "no")
                && body.iter().any(|it| it.class == Be || it.is_written_as("currently yet"))
            || has(cues, &[Not]) && cues.len() == 1
            || cues.first().is_some_and(|cue| cue.term == "avoid" && cue.ending != Ending::None);
        return if is_stated { Mood::Stated } else { Mood::Firm };
    }
    // "Tests never sleep" may be a rule. "The job never sleeps" is a fact.
    let is_habit = (has(cues, &[Never]) || says(Must, "always"))
        && next.is_some_and(|next| next.ending != Ending::S);
    if says(Must, "need") && has(cues, &[May]) {
        Mood::Stated
    } else if says(Must, "must") || has(cues, &[Banned]) {
        Mood::Firm
    } else if is_habit || says(Must, "need") || has(cues, &[May, Needless]) {
        Mood::Implied
    } else {
        Mood::Stated
    }
}
