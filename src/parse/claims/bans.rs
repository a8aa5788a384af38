//! The claims of a ban: one for each single thing that it bans.
//!
//! Each has a heart, which is a verb and its object, or one of the two. Its other terms narrow it.

use super::clauses::{Clause, Role, Word, counts, head, is_head, terms};
use super::families::memberships;
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::names::{Name, bracketed, verbatim};
use super::reading::Reading;
use super::tokens::{Token, has_term, phrase_at};
use crate::model::{Claim, ClaimKind, Polarity, term_id};
use crate::text::is_among;

const MOST_LISTED: usize = 6;

pub fn claims(reading: &Reading, clause: &Clause, stance: Polarity, words: &[Word]) -> Vec<Claim> {
    let mut bans = Bans { reading, clause, stance, claims: Vec::new() };
    if clause.is_loose {
        bans.add_loose(words);
    } else if !reading.is_open(clause) && !is_manner(clause) {
        let single = acts(clause, words).into_iter().flat_map(|act| places(clause, act));
        single.for_each(|words| bans.add(&words));
    }
    bans.claims
}

/// Whether it says how not to be: "don't be lazy".
fn is_manner(clause: &Clause) -> bool {
    matches!(clause.words[..], [only] if clause.token_before(&only).is_some_and(|it| it.class == Class::Be))
}

/// The words for each of the verbs and objects listed: "never commit or push X or Y".
fn acts<'a>(clause: &Clause<'a>, words: &[Word<'a>]) -> Vec<Vec<Word<'a>>> {
    let with = |role| words.iter().filter(move |word| word.role == role);
    let phrases = |role, most| {
        let mut phrases: Vec<_> = with(role).map(|word| Some(word.phrase)).collect();
        phrases.dedup();
        phrases.resize(phrases.len().clamp(1, most), None);
        phrases
    };
    // After "no account," may come anything at all.
    let is_list = clause.has(Class::And) || !has_term(clause.tokens, Class::Never, "no");
    let (verbs, mut acts) = (phrases(Role::Verb, MOST_LISTED), Vec::new());
    let mut last = with(Role::Object).rev();
    let last = last.next().filter(|head| last.next().is_some_and(|it| it.phrase == head.phrase));
    for object in phrases(Role::Object, if is_list { MOST_LISTED } else { 1 }) {
        let mut own = words.iter().filter(|word| Some(word.phrase) == object);
        let only = own.next().filter(|_| own.next().is_none()).map(|only| only.token);
        // In "query or mutation hooks" the last word belongs to both.
        let shared = last.filter(|_| {
            only.is_some_and(|it| {
                !it.is_code
                    && it.ending == Ending::None
                    && !it.text.bytes().skip(1).any(|it| it.is_ascii_uppercase())
            })
        });
        // In "`a`, levels set to `b`, or `c`" the words after "levels" are not about `a`.
        let next = with(Role::Object).find(|it| Some(it.phrase) > object && !it.token.is_code);
        let end = next.filter(|next| {
            let after = clause.place_of(next).map_or(&[][..], |at| &clause.tokens[at..]);
            only.is_some_and(|it| it.is_code) && has_term(after, Class::And, "or")
        });
        for &verb in &verbs {
            let is_kept = |word: &&Word| match word.role {
                _ if end.is_some_and(|end| word.phrase >= end.phrase) => false,
                _ if shared.is_some_and(|head| std::ptr::eq(head.token, word.token)) => true,
                Role::Verb => Some(word.phrase) == verb,
                Role::Object => Some(word.phrase) == object,
                _ => true,
            };
            acts.push(words.iter().filter(is_kept).copied().collect());
        }
    }
    acts
}

/// A ban in several places is a ban in each: "never import from A, B or C".
fn places<'a>(clause: &Clause<'a>, words: Vec<Word<'a>>) -> Vec<Vec<Word<'a>>> {
    if !has_term(clause.tokens, Class::And, "or") {
        return vec![words];
    }
    let is_place = |word: &Word| matches!(word.role, Role::Scope | Role::Means);
    let is_joint = |it: &Token| it.class == Class::Comma || it.is(Class::And, "or");
    let opens_item =
        |word: &&Word<'a>| is_place(word) && clause.token_before(word).is_some_and(is_joint);
    let mut items = Vec::from_iter(words.iter().filter(opens_item).map(|word| word.phrase));
    let before = |word: &&Word| items.first().is_some_and(|&second| word.phrase < second);
    let Some(first) = words.iter().rfind(before).filter(|word| is_place(word)) else {
        return vec![words];
    };
    items.insert(0, first.phrase);
    let only = |&item: &u16| {
        let is_kept = |word: &&Word| word.phrase == item || !items.contains(&word.phrase);
        words.iter().filter(is_kept).copied().collect()
    };
    items.iter().take(MOST_LISTED).map(only).collect()
}

struct Bans<'a> {
    reading: &'a Reading<'a>,
    clause: &'a Clause<'a>,
    stance: Polarity,
    claims: Vec<Claim>,
}

impl Bans<'_> {
    fn add(&mut self, words: &[Word]) {
        let verb = head(words, Role::Verb).map(Word::term);
        let (object, means) = (head(words, Role::Object), head(words, Role::Means));
        // In "never fetch with `fetch`" one word has two senses, which a set of terms would merge.
        if verb.is_some() && verb == means.map(Word::term) {
            return;
        }
        let (all, is_span) = (terms(words, true), |word: &&Word| word.token.is_code);
        let Some(thing) = means.filter(is_span).or(object.filter(is_span)).or(means).or(object)
        else {
            if let Some(verb) = verb.filter(|verb| {
                all.len() > 1
                    || List::Whole.has(verb)
                    || self.clause.has(Class::Never) && phrase_at(&[verb]).is_none()
            }) {
                self.push(verb, &[&[verb], &all[..], &[verb]].concat(), &[]);
            }
            return;
        };
        let (span, term) = (thing.token.text, thing.term());
        // `git push` is also "push", unless the point is that something else is to run it.
        let is_wrapped = |token: &Token| is_among(token.text, "raw bare plain directly");
        let is_also_word = thing.token.is_verb()
            && span.contains(' ')
            && !self.clause.tokens.iter().any(is_wrapped);
        if (!thing.token.is_code || is_also_word) && (all.len() > 1 || !List::Broad.has(term)) {
            let mut heart = Vec::from_iter(verb.into_iter().chain([term]));
            let key = heart.join(" ");
            // A thing's only modifier is what picks it out.
            let mut modifiers = words.iter().filter(|it| it.phrase == thing.phrase && counts(it));
            let modifier = modifiers.next().filter(|_| modifiers.count() == 1);
            let is_telling = |word: &&Word| is_span(word) || word.token.is_adverb();
            heart.extend(words.iter().filter(is_telling).chain(modifier).map(Word::term));
            heart.extend([object.map_or(term, Word::term)]);
            self.push(&key, &heart, &all);
        }
        if thing.token.is_code {
            let is_part = |word: &Word| {
                std::ptr::eq(word.token, thing.token)
                    || word.role != Role::Verb
                        && List::Naming.has(word.term())
                        && (word.phrase == thing.phrase || word.term() == "command")
            };
            self.add_span(span, Some(term), words.iter().filter(|it| !is_part(it)).copied());
        }
        let cases = self.clause.examples().filter(|it| it.is_code).map(|it| it.text);
        for span in cases.chain(bracketed(&self.reading.item.text, thing.token)).take(MOST_LISTED) {
            self.add_span(span, None, words.iter().filter(|it| it.phrase != thing.phrase).copied());
        }
    }

    /// Bans `span` where the `rest` holds. It has a `term` unless it is only a case of what is banned.
    fn add_span<'w>(
        &mut self,
        span: &str,
        term: Option<&str>,
        rest: impl Iterator<Item = Word<'w>>,
    ) {
        // A flag or an annotation has one use, whatever the sentence calls that.
        let is_act = span.starts_with(['-', '#']) || term.is_none() && span.contains(' ');
        let says_bare = |token: &Token| is_among(token.text, "bare plain whole");
        let mut rest = Vec::from_iter(rest.filter(|word| match word.role {
            Role::Verb => !is_act && word.term() != "pass",
            Role::Object if is_act => word.token.is_code,
            _ => !says_bare(word.token),
        }));
        let verb = head(&rest, Role::Verb).map(Word::term);
        // "Never edit it by hand" leaves other ways open.
        rest.retain(|word| verb.is_some() || !is_among(word.term(), "directly manually"));
        // "Never run plain `pytest`; run `pytest -x`" leaves the longer forms alone.
        let is_longer = |code: &str| code.strip_prefix(span).is_some_and(|it| it.starts_with(' '));
        let is_bare = self.reading.item.inlines.iter().any(|inline| is_longer(&inline.text))
            || self.clause.tokens.array_windows().any(|[one, next]| {
                says_bare(one) && next.text == span || one.text == span && says_bare(next)
            });
        let word = term.filter(|_| span.bytes().all(|it| it.is_ascii_alphabetic()));
        // `log` is not what "log" means in prose, but `pip` is pip.
        let is_homonym = |term: &str| {
            let known = phrase_at(&[span]).map(|(_, meaning)| meaning.class);
            matches!(known, Some(Class::Noun | Class::Verb)) && memberships(term).is_empty()
        };
        let parts = match (word, Name::of(span)) {
            (Some(term), _) if !is_bare && !is_homonym(term) => vec![term.to_owned()],
            (None, Some(name)) if !is_bare => name.parts().collect(),
            _ => vec![verbatim(span)],
        };
        let key = Vec::from_iter(verb.into_iter().chain([&*verbatim(span)])).join(" ");
        let heart = Vec::from_iter(verb.into_iter().chain(parts.iter().map(String::as_str)));
        self.push(&key, &heart, &terms(&rest, true));
    }

    /// With no grammar to go by, all the terms are the heart.
    fn add_loose(&mut self, words: &[Word]) {
        let terms = terms(words, true);
        let is_enough =
            terms.len() > 1 || terms.iter().any(|term| term.is_ascii() && !List::Broad.has(term));
        if let Some(key) = terms.iter().max().filter(|_| is_enough) {
            self.push(key, &terms, &[]);
        }
    }

    fn push(&mut self, key: &str, heart: &[&str], rest: &[&str]) {
        // Where to, when or what for is never a mere turn of phrase.
        let is_occasion = |word: &&Word| {
            let is_goal = || {
                self.clause
                    .preposition_of(&self.clause.words, word)
                    .is_some_and(|it| is_among(it, "to from on"))
            };
            (matches!(word.role, Role::Condition | Role::Purpose) || is_goal())
                && rest.contains(&word.term())
        };
        let words = &self.clause.words;
        // Nor is the one word that picks out such a place: "for trivial changes".
        let picks = |word: &&Word| {
            let phrase = words.iter().filter(|it| it.phrase == word.phrase);
            word.role == Role::Scope
                && phrase.count() == 2
                && rest.contains(&word.term())
                && !is_head(words, word)
                && !List::Limit.has(word.term())
        };
        let occasions =
            words.iter().filter(|word| is_occasion(word) && is_head(words, word) || picks(word));
        let claim =
            self.reading.claim(ClaimKind::Action, self.stance, key, &[heart, rest].concat());
        self.claims.push(Claim {
            involves: vec![term_id(heart[0])],
            mentions: occasions.map(Word::term).chain(heart.iter().copied()).map(term_id).collect(),
            exceptions: self.reading.exceptions(self.clause),
            ..claim
        });
    }
}
