//! Finds what a clause is for and what it is against, and makes [`orders`] and [`bans`] of that.

use super::clauses::{Clause, Hedge, Mood, Role, Word, counts, head, is_cue, terms};
use super::forms::Ending;
use super::lexicon::Class;
use super::reading::Reading;
use super::tokens::{Token, has, has_term};
use super::{bans, consent, orders};
use crate::model::{Claim, ClaimKind, Polarity, term_id};

/// A subject with more terms is too particular for anything to contradict.
const MOST_TERMS: usize = 12;
/// The phrase of a word that is made a verb after its clause was read.
const OWN_PHRASE: u16 = u16::MAX;

pub fn find(reading: &Reading, clause: &Clause, claims: &mut Vec<Claim>) {
    let is_number = |token: &Token| token.class == Class::Number && token.text != "one";
    let is_measured = clause.tokens.iter().any(is_number)
        && (has(clause.tokens, &[Class::Most, Class::Least])
            || clause.has(Class::Unit) && clause.stance.is_against());
    let is_order = clause.mood > Mood::Stated || clause.is_practice;
    if clause.hedge == Hedge::Unclear
        || is_measured
        || (clause.is_loose && reading.introduces())
        || (!is_order && clause.preferred.is_none())
    {
        return;
    }
    let Some(main) = reading.resolved(clause) else { return };
    if main.iter().any(|word| word.term() == "ask" && word.role != Role::Condition) {
        return consent::add(reading, clause, clause.stance, &main, claims);
    }
    // Under "Never rely on:" and the like, `foo` is banned, but "UI state" may be anything.
    let is_topic = !clause.tokens.iter().any(|it| it.is_code || is_cue(it))
        && clause.mood < Mood::Firm
        && (clause.stance == Polarity::Forbid && clause.omits.is_none()
            || reading.goes_on_from_lead_in());
    let mut found = Found { reading, clause, claims, is_soft: clause.is_fragment || is_topic };
    let without = clause.in_roles(&[Role::Without]);
    if !without.is_empty() && clause.is_outright() {
        found.without(&main, &without);
    }
    if clause.stance == Polarity::Forbid && !without.is_empty() {
        return;
    }
    // To skip tests is not to run them, but to skip hooks with a flag is to use the flag.
    if is_order && (clause.omits.is_none() || clause.with(Role::Means).next().is_none()) {
        found.action(clause.stance, &main);
    }
    if let Some(token) = clause.omits.filter(|_| is_order) {
        let verb = Word { token, role: Role::Verb, phrase: OWN_PHRASE };
        found.action(clause.stance.opposite(), &[&main[..], &[verb]].concat());
    }
    if !clause.stance.is_against() && without.is_empty() && clause.preferred.is_some() {
        found.alternative(&main, &clause.in_roles(&[Role::Rejected]));
    }
}

struct Found<'a> {
    reading: &'a Reading<'a>,
    clause: &'a Clause<'a>,
    claims: &'a mut Vec<Claim>,
    is_soft: bool,
}

impl<'a> Found<'a> {
    fn action(&mut self, stance: Polarity, words: &[Word]) {
        let (reading, clause) = (self.reading, self.clause);
        let claims = match stance.is_against() {
            true => bans::claims(reading, clause, stance, words),
            false if reading.gives_order(clause) => {
                Vec::from_iter(orders::claim(reading, clause, stance, words))
            }
            false => return,
        };
        // One word says little if it is an item of a list, or follows a sentence about something else.
        let follows = clause.sentence > 0 && clause.mood < Mood::Firm && !reading.opens_with_ban();
        let leans = follows || claims.len() > 1 || stance == Polarity::Waive;
        for claim in claims.into_iter().filter(|claim| claim.terms.len() <= MOST_TERMS) {
            let is_soft = self.is_soft || leans && claim.is_thin();
            self.claims.push(Claim { is_soft, ..claim });
        }
    }

    /// "Never X without Y" orders Y on the occasion of X.
    fn without(&mut self, main: &[Word], without: &[Word]) {
        let stance = self.clause.stance;
        if !without.iter().any(|word| word.token.is_consent()) {
            let lacking = without.iter().map(|word| Word { role: Role::Object, ..*word });
            let occasion = main.iter().map(|word| Word { role: Role::Scope, ..*word });
            if !main.is_empty() {
                self.action(stance.opposite(), &Vec::from_iter(lacking.chain(occasion)));
            }
            return;
        }
        consent::add(self.reading, self.clause, stance.opposite(), main, self.claims);
        // An order to do that very thing leaves no room to ask. One that says how to commit does.
        let has_object = head(main, Role::Object).is_some_and(|it| it.token.class != Class::Weak);
        if stance == Polarity::Forbid && has_object && head(main, Role::Verb).is_some() {
            let first = self.claims.len();
            self.action(stance, main);
            for ban in &mut self.claims[first..] {
                ban.exceptions = Some(vec![term_id("ask"), term_id("request")]);
            }
        }
    }

    /// "X, not Y" bans Y in the place of X, and ranks the two.
    fn alternative(&mut self, main: &[Word<'a>], rejected: &[Word<'a>]) {
        let clause = self.clause;
        let (preferred, mut rest): (Vec<Word>, Vec<Word>) =
            main.iter().partition(|word| Some(word.phrase) == clause.preferred);
        let (Some(rival), Some(first)) = (preferred.first(), rejected.first()) else { return };
        if !clause.is_hedged() && clause.stance == Polarity::Require {
            self.preference(&preferred, rejected, &rest);
        }
        // "It is blue, not black" bans nothing.
        let says = |class, term| has_term(clause.tokens, class, term);
        let says_instead = |it: &Token| it.is_written_as("instead rather never");
        let is_named =
            rival.token.is_code && !says(Class::Never, "no") || says(Class::Light, "use");
        let is_meant = clause.mood > Mood::Stated
            || clause.tokens.iter().any(says_instead)
            || first.token.is_code && is_named;
        let is_new = |word: &Word| main.iter().all(|other| other.term() != word.term());
        if !is_meant || !rejected.iter().any(is_new) {
            return;
        }
        // In "instead of throwing errors" the rejected words are an act of their own.
        let before = clause.token_before(first).map(|token| token.class);
        let has_verb = first.token.ending == Ending::Ing && !first.token.is_code;
        let is_act = !clause.is_loose && (has_verb || before == Some(Class::Light));
        let is_place = rival.role == Role::Scope && head(&rest, Role::Verb).is_none();
        let role = match () {
            () if is_act => Role::Object,
            () if before == Some(Class::Means) || is_place && first.token.is_code => Role::Means,
            () => rival.role,
        };
        rest.retain(|word| match word.role {
            _ if clause.is_loose => true,
            Role::Verb => !is_act,
            Role::Object | Role::Means => !is_act && word.role != role && word.role != rival.role,
            _ => true,
        });
        rest.extend(rejected.iter().enumerate().map(|(at, word)| match at {
            0 if is_act && has_verb => Word { role: Role::Verb, phrase: OWN_PHRASE, ..*word },
            _ => Word { role, ..*word },
        }));
        // To prefer one thing is not quite to ban the other.
        self.is_soft = says(Class::Light, "prefer") || says(Class::Over, "over");
        let first = self.claims.len();
        self.action(Polarity::Forbid, &rest);
        // What tells the rejected thing from the preferred one is never a turn of phrase.
        let own = rejected.iter().skip(usize::from(has_verb)).filter(|word| is_new(word));
        for ban in &mut self.claims[first..] {
            let own =
                own.clone().map(Word::term).filter(|term| ban.terms.iter().any(|it| it == term));
            ban.mentions.splice(..0, Vec::from_iter(own.map(term_id)));
        }
    }

    fn preference(&mut self, preferred: &[Word], rejected: &[Word], rest: &[Word]) {
        let own = |these: &[Word], those: &[Word]| {
            let is_own = |word: &&Word| {
                counts(word)
                    && word.token.class != Class::Pronoun
                    && those.iter().all(|other| other.term() != word.term())
            };
            these.iter().rfind(is_own).map(|word| word.term().to_owned())
        };
        let (Some(better), Some(worse)) = (own(preferred, rejected), own(rejected, preferred))
        else {
            return;
        };
        let is_circumstance = |word: &&Word| {
            self.clause.is_loose || matches!(word.role, Role::Scope | Role::Condition)
        };
        let scope: Vec<_> = rest.iter().filter(is_circumstance).copied().collect();
        let key = format!("{} or {}", (&better).min(&worse), (&better).max(&worse));
        let scope = terms(&scope, false);
        let claim = self.reading.claim(ClaimKind::Preference, Polarity::Require, &key, &scope);
        self.claims.push(Claim { value: better, ..claim });
    }
}
