//! Cuts an English sentence into clauses, and finds the subject, cues and verb of each.

use super::clauses::{Clause, Given, Mood, Role, is_cue, stance_of};
use super::forms::Ending;
use super::lexicon::Class;
use super::tokens::Token;
use crate::model::Polarity;

/// Appends the clauses of an English sentence.
pub fn clauses<'a>(sentence: &'a [Token<'a>], mut given: Given, found: &mut Vec<Clause<'a>>) {
    let (opening, mut rest) = sentence.split_at(opening_length(sentence));
    let mut shared = Clause::new(opening);
    shared.read_body(opening, Role::Scope, false);
    while !rest.is_empty() {
        let (tokens, after) = rest.split_at(clause_length(rest));
        let mut clause = Clause { tokens, ..shared.clone() };
        let subject = clause.read(given);
        let is_listed = after.iter().any(|token| token.is(Class::And, "or"));
        given = match (clause.stance, given) {
            (Polarity::Forbid, _) if is_listed => Given::Stance(Polarity::Forbid),
            _ if clause.mood == Mood::Stated => Given::Unknown,
            (Polarity::Allow, _) => Given::Stance(Polarity::Allow),
            (_, Given::Unknown) => Given::Unknown,
            _ => Given::Nothing,
        };
        shared.read_body(subject, Role::Scope, false);
        // An exception at the end may be meant for every clause before it.
        clause.is_hedged |= after.iter().any(|token| token.class == Class::Unless);
        // "Check the setting and skip the animation" is a step, and bans nothing.
        let is_step = !std::ptr::eq(rest, &sentence[opening.len()..])
            && clause.has(Class::Omit)
            && clause.mood == Mood::Plain;
        let is_unfinished = tokens.last().is_some_and(|last| last.is(Class::When, "when"));
        clause.is_hedged |= is_step || is_unfinished;
        found.push(clause);
        rest = after.get(1..).unwrap_or_default();
    }
}

/// The length of an opening such as "In tests," or "When you rename a file,".
fn opening_length(sentence: &[Token]) -> usize {
    use Class::*;
    if !sentence
        .first()
        .is_some_and(|first| matches!(first.class, Place | When | Unless | Because | Over))
    {
        return 0;
    }
    let comma = sentence.iter().position(|token| token.class == Comma).map(|at| at + 1);
    let verb = || sentence.iter().position(|token| matches!(token.class, Never | Must | Light));
    comma.or_else(verb).unwrap_or(0)
}

/// Where a comma or conjunction starts another clause, and not another item of a list.
fn clause_length(tokens: &[Token]) -> usize {
    use Class::*;
    let is_joint = |token: &Token| matches!(token.class, Comma | And);
    let mut has_content = false;
    for (at, token) in tokens.iter().enumerate() {
        has_content |= matches!(token.class, Noun | Weak | Pronoun | Number)
            || token.ending == Ending::S
            || (at > 0
                && token.is_verb()
                && (tokens[at - 1].is_verb() || tokens[at - 1].class == Article));
        let concludes = token.is(Because, "so")
            && tokens.get(at + 1).is_some_and(|next| is_cue(next) || next.is_imperative());
        if concludes {
            return at;
        }
        if !is_joint(token) || !has_content {
            continue;
        }
        let mut next = tokens[at + 1..].iter().filter(|token| !matches!(token.class, Filler | And));
        let (Some(first), second) = (next.next(), next.next()) else { break };
        let starts_clause = match first.class {
            Never if first.term == "never" || first.term == "no" => {
                token.class == And || first.term == "no" || second.is_some_and(Token::is_imperative)
            }
            Never | Must | May | Needless | Pronoun => true,
            Light | Omit => first.is_imperative(),
            Verb => first.is_imperative() && second.is_some_and(|second| !is_joint(second)),
            Article if token.class == Comma && first.term == "the" => {
                tokens[at..].iter().all(|token| token.class != And)
            }
            Not | Over | When | Unless | Place | Means | Because => false,
            _ => {
                let mut segment = tokens[at + 1..]
                    .iter()
                    .take_while(|token| !is_joint(token) && token.class != When);
                let is_finite = |token: &Token| matches!(token.class, Be | Must);
                segment.any(is_finite)
                    && (token.class == Comma || tokens[..at].iter().any(is_finite))
            }
        };
        // "camelCase for variables, PascalCase for classes" is two orders.
        let has_place = |tokens: &[Token]| tokens.iter().any(|token| token.is(Place, "for"));
        let segment = tokens[at + 1..].split(is_joint).next().unwrap_or_default();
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
        use Class::*;
        let skipped = self
            .tokens
            .iter()
            .take_while(|token| matches!(token.class, Filler | And | Only | Comma));
        let tokens = &self.tokens[skipped.count()..];
        let Some(first) = tokens.first() else { return &[] };
        let is_restricted = self
            .tokens
            .iter()
            .take_while(|token| !token.is_verb())
            .any(|token| token.class == Only);
        self.is_hedged |= is_restricted && tokens.iter().any(|token| token.class == When);
        let main = tokens
            .split(|token| matches!(token.class, When | Because | Unless | Without | Comma | Over))
            .next()
            .unwrap_or_default();
        let is_helper = |token: &Token| token.class == Be || (is_cue(token) && token.term != "no");
        let is_finite = |token: &Token| {
            token.class == Light
                && token.term == "use"
                && matches!(token.ending, Ending::None | Ending::S)
        };
        let helper = main.iter().position(is_helper);
        let is_verb_first = match first.class {
            Light | Omit => first.is_imperative(),
            Verb => first.is_imperative() && helper.is_none() && !main.iter().any(is_finite),
            Noun => {
                helper.is_none()
                    && !first.is_code
                    && first.ending == Ending::None
                    && main.get(1).is_some_and(|next| next.class == Article)
            }
            _ => false,
        };
        let start = if is_verb_first || is_cue(first) {
            0
        } else {
            helper.or_else(|| main.iter().position(is_finite)).unwrap_or(0)
        };
        let (subject, rest) = tokens.split_at(start);
        let (cues, body) = rest.split_at(
            rest.iter()
                .take_while(|token| is_cue(token) || matches!(token.class, Be | Filler))
                .count(),
        );
        let has_be = cues.iter().any(|token| token.class == Be);
        let own = stance_of(cues);
        (self.stance, self.mood) = match (own, given) {
            (Some((stance, mood)), _) => (stance, mood.min(most_mood(subject, cues, body))),
            (None, Given::Stance(stance))
                if subject.is_empty() && stance == Polarity::Forbid && is_verb_first =>
            {
                (stance, Mood::Firm)
            }
            (None, Given::Stance(stance)) if subject.is_empty() => (stance, Mood::Plain),
            (None, Given::Stance(Polarity::Forbid) | Given::Unknown) => {
                self.is_hedged = true;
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
        let takes_noun =
            cues.last().is_none_or(|cue| matches!(&*cue.term, "no" | "avoid" | "need" | ""));
        let next = body.first();
        let is_passive =
            has_be && next.is_some_and(|next| next.is_verb() || next.ending == Ending::Ed);
        let is_predicate = next.is_none_or(|next| {
            matches!(next.class, Place | When | Unless | Because | Comma | Over | Without | Only)
        });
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
            let is_verb = |next: &Token| match next.class {
                Light | Omit => true,
                Verb => {
                    next.ending != Ending::S && (body.len() > 1 || !takes_noun || is_verb_first)
                }
                _ => {
                    !next.is_code
                        && !has_be
                        && (is_verb_first || !takes_noun || next.ending == Ending::Ing)
                }
            };
            self.read_body(subject, Role::Scope, false);
            self.read_body(body, Role::Object, next.is_some_and(is_verb));
        }
        subject
    }
}

/// How much of an order a clause with these cues can be, given what stands before and after them.
fn most_mood(subject: &[Token], cues: &[Token], body: &[Token]) -> Mood {
    let has = |class, term| cues.iter().any(|token| token.is(class, term));
    let has_class = |class| cues.iter().any(|token| token.class == class);
    let next = body.first();
    if subject.is_empty() {
        let is_narrated = !has(Class::Never, "no")
            && !has(Class::Never, "avoid")
            && next.is_some_and(|next| {
                next.is_verb() && matches!(next.ending, Ending::S | Ending::Ed)
            })
            && !cues.iter().any(|cue| cue.term.is_empty());
        let is_sentence =
            has(Class::Never, "no") && body.iter().any(|token| token.class == Class::Be);
        let is_denial = has_class(Class::Not) && cues.len() == 1;
        let is_avoids =
            cues.first().is_some_and(|cue| cue.term == "avoid" && cue.ending != Ending::None);
        return if is_narrated || is_sentence || is_denial || is_avoids {
            Mood::Stated
        } else {
            Mood::Firm
        };
    }
    // "Tests never sleep" may be a rule. "The job never sleeps" is a fact.
    let is_habit = (has_class(Class::Never) || has(Class::Must, "always"))
        && next.is_some_and(|next| next.ending != Ending::S);
    if has(Class::Must, "must") || has_class(Class::Banned) {
        Mood::Firm
    } else if is_habit
        || has(Class::Must, "need")
        || has_class(Class::May)
        || has_class(Class::Needless)
    {
        Mood::Implied
    } else {
        Mood::Stated
    }
}
