//! One instruction, cut into clauses.

use super::clauses::{Clause, Given, Hedge, Mood, Role, Word, is_cue};
use super::forms::Language;
use super::frame::Frame;
use super::lexicon::{Class, List};
use super::tokens::{Token, has, has_term, opens_with};
use super::{english, loose};
use crate::model::{Claim, ClaimKind, Instruction, Kind, Polarity, TermId, term_id};
use crate::text::{ends_in_colon, is_among};

/// A longer sentence is prose, and its grammar is beyond this parser.
const MOST_TOKENS: usize = 60;
const MOST_LABEL_TOKENS: usize = 7;
/// So many clauses after a ban may spell out its exception.
const MOST_RELENTING: usize = 6;

/// One instruction, understood.
pub struct Reading<'a> {
    pub ordinal: u32,
    pub item: &'a Instruction,
    pub frame: &'a Frame,
    /// What stands before a colon at its start: "**Formatter**:".
    pub label: &'a [Token<'a>],
    pub clauses: Vec<Clause<'a>>,
}

impl<'a> Reading<'a> {
    pub fn of(
        ordinal: u32,
        item: &'a Instruction,
        tokens: &'a [Token<'a>],
        language: Language,
        frame: &'a Frame,
    ) -> Self {
        let (label, text) = split_label(tokens);
        let mut own = Frame::default();
        own.add(label, true);
        let mut given = if own.given == Given::Nothing { frame.given } else { own.given };
        // A paragraph under "Never", or one labelled "Wrong:", explains or captions an example.
        let is_caption = own.given == Given::Nothing || !label.iter().any(is_cue);
        if item.kind != Kind::Bullet && is_caption && given == Given::Stance(Polarity::Forbid) {
            given = Given::Unknown;
        }
        let mut clauses = Vec::new();
        let sentences = text.split(|token| matches!(token.class, Class::Stop | Class::Colon));
        for (number, sentence) in sentences.filter(|sentence| !sentence.is_empty()).enumerate() {
            let first = clauses.len();
            match language {
                _ if sentence.len() > MOST_TOKENS => {}
                Language::En => english::clauses(sentence, given, &mut clauses),
                _ => loose::clauses(sentence, given, &mut clauses),
            }
            clauses[first..].iter_mut().for_each(|clause| clause.sentence = number);
            // After the thing to avoid comes the reason, or what to do instead.
            if matches!(given, Given::Stance(_)) {
                // "May not: a; b; c" goes on.
                let is_list = own.given == Given::Stance(Polarity::Forbid)
                    && item.text.matches(';').count() > 1;
                given = if is_list { Given::Unknown } else { Given::Nothing };
            }
        }
        // "Semicolons: never" is about its label.
        if let Some(clause) = clauses.first_mut()
            && clause.words.iter().all(|word| !matches!(word.role, Role::Object | Role::Verb))
            && clause.tokens.iter().any(is_cue)
        {
            clause.read_body(label, Role::Object, false);
        }
        let opens_exception = |sentence: &[Token]| {
            opens_with(sentence, &[Class::Unless])
                || has_term(sentence, Class::Unless, "the exception is")
        };
        let labels_exception =
            |[word, next]: &[Token; 2]| next.class == Class::Colon && word.term == "exception";
        let has_exception =
            text.split(|token| token.class == Class::Stop).skip(1).any(opens_exception)
                || tokens.array_windows().any(labels_exception);
        let is_unclear = item.text.ends_with('?')
            || label.iter().any(|it| it.class == Class::Unless || it.term == "exception");
        // A permission after a ban is its exception: "No mocks. Mocking the clock is fine."
        let relents = clauses.iter().rposition(|clause| {
            clause.stance == Polarity::Allow && clause.has(Class::Be)
                || clause.has(Class::Unless)
                    && (clause.sentence == 1 || clause.sentence > 1 && clause.mood > Mood::Stated)
        });
        let is_conditional = text.first().is_some_and(|first| first.is(Class::When, "if"));
        for (at, clause) in clauses.iter_mut().enumerate() {
            // Under "Common mistakes", "no tests" is the mistake.
            let is_fault = (frame.lists_faults || own.lists_faults)
                && (has_term(clause.tokens, Class::Never, "no") || clause.has(Class::Not));
            let is_excused = if clause.sentence == 0 { is_fault } else { is_conditional };
            // What follows the name of a file or function describes that.
            clause.is_practice &= !label.iter().any(|it| it.is_code);
            clause.hedge_if(has_term(label, Class::When, "if"), Hedge::Condition);
            let is_relented = relents.is_some_and(|last| last > 0 && last != at)
                && clause.stance == Polarity::Forbid;
            clause.hedge_if(has_exception || is_relented, Hedge::Exception);
            clause.hedge_if(is_unclear || is_excused, Hedge::Unclear);
        }
        Self { ordinal, item, frame, label, clauses }
    }

    pub fn label_terms(&self) -> impl Iterator<Item = &'a str> {
        let is_name =
            |token: &&Token| matches!(token.class, Class::Noun | Class::Verb | Class::Unit);
        self.label.iter().filter(is_name).map(|token| &*token.term)
    }

    /// Whether it ends in a colon, so that what follows completes it.
    pub fn introduces(&self) -> bool {
        ends_in_colon(&self.item.text)
    }

    /// Whether it is the end of a sentence that its lead-in began.
    pub fn goes_on_from_lead_in(&self) -> bool {
        ends_in_colon(&self.item.lead_in) && self.item.text.starts_with(char::is_lowercase)
    }

    pub fn opens_with_ban(&self) -> bool {
        self.clauses.first().is_some_and(|first| first.stance == Polarity::Forbid)
    }

    /// Whether `clause` is in a sentence that what follows the instruction completes.
    pub fn is_open(&self, clause: &Clause) -> bool {
        // A last word, as in "Never mock. Examples:", is no sentence of its own.
        let is_last =
            |last: &Clause| last.sentence <= clause.sentence + usize::from(last.words.len() < 2);
        self.introduces() && self.clauses.last().is_some_and(is_last)
    }

    /// Whether it opens with a clause that is at least this plainly an order, or holds a firm one.
    pub fn orders(&self, mood: Mood) -> bool {
        let is_prominent = |clause: &&Clause| {
            clause.sentence == 0 || (clause.mood == Mood::Firm && !clause.is_loose)
        };
        let mut prominent = self.clauses.iter().filter(is_prominent);
        prominent.any(|clause| clause.mood >= mood && !clause.words.is_empty())
    }

    /// Whether `clause`, for all its "if" or "unless", tells the reader to do something, and is not
    /// itself the exception to some ban.
    pub fn gives_order(&self, clause: &Clause) -> bool {
        !clause.is_hedged()
            || (clause.stance == Polarity::Require || clause.hedge == Hedge::Condition)
                && !clause.has(Class::Only)
                && !self.is_open(clause)
    }

    /// The terms of what a ban in `clause` spares, if it does not hold outright. They follow "unless"
    /// in its own sentence, or else stand in a later one.
    pub fn exceptions(&self, clause: &Clause) -> Option<Vec<TermId>> {
        if !clause.is_hedged() {
            return None;
        }
        let opens = |token: &Token| matches!(token.class, Class::Unless | Class::Only);
        let near = self.clauses[self.clauses.element_offset(clause)?..].iter().take(MOST_RELENTING);
        let (own, later): (Vec<_>, Vec<_>) = near.partition(|it| it.sentence == clause.sentence);
        let own = own.iter().flat_map(|it| it.tokens).skip_while(|it| !opens(it));
        let mut spared = Vec::from_iter(own);
        if spared.is_empty() {
            let words = later.iter().flat_map(|it| &it.words).map(|word| word.token);
            spared.extend(later.iter().flat_map(|it| it.tokens).chain(words));
        }
        let is_own = |token: &Token| clause.words.iter().any(|word| word.term() == token.term);
        spared.retain(|token| token.is_name() && !is_own(token));
        Some(spared.iter().map(|token| term_id(&token.term)).collect())
    }

    /// The main words of `clause`, with what an "it" stands for in its place.
    pub fn resolved(&self, clause: &Clause<'a>) -> Option<Vec<Word<'a>>> {
        let mut words = clause.main_words();
        if !clause.is_elliptic {
            return Some(words);
        }
        let is_pronoun = |word: &Word| word.token.class == Class::Pronoun;
        let pronoun = words.iter().copied().find(|it| is_pronoun(it) && it.role == Role::Object);
        words.retain(|word| !is_pronoun(word) || word.role != Role::Object);
        let pronoun = pronoun.filter(|it| is_among(it.term(), "it them"))?;
        let mut opening = words.iter_mut().filter(|word| clause.place_of(word).is_none());
        if let Some(last) = opening.next_back() {
            *last = Word { token: last.token, ..pronoun };
            return Some(words);
        }
        let before = &self.clauses[self.clauses.element_offset(clause)?.checked_sub(1)?];
        let is_thing = |word: &&Word| word.role == Role::Object;
        let first = before.words.iter().find(is_thing).filter(|_| !before.is_elliptic)?;
        // In "keep `x` small" it is the span alone.
        let is_part = |word: &&Word| {
            word.phrase == first.phrase && (word.token.is_code || !first.token.is_code)
        };
        let thing = before.words.iter().filter(is_part);
        words.extend(thing.map(|word| Word { token: word.token, ..pronoun }));
        Some(words)
    }

    /// A claim on `terms`, under the conditions and in the context of this instruction.
    pub fn claim(&self, kind: ClaimKind, stance: Polarity, key: &str, terms: &[&str]) -> Claim {
        let sorted = |mut terms: Vec<&str>| -> Vec<String> {
            terms.sort_unstable();
            terms.dedup();
            terms.into_iter().map(str::to_owned).collect()
        };
        let conditions = self.frame.conditions.iter().map(String::as_str);
        let is_conditional = opens_with(self.label, &[Class::When, Class::Place]);
        let conditions = conditions.chain(self.label_terms().filter(|_| is_conditional));
        let terms = sorted(terms.iter().copied().chain(conditions).collect());
        // A value's label is part of its subject.
        let is_action =
            matches!(kind, ClaimKind::Action | ClaimKind::Consent | ClaimKind::Preference);
        let label = self.label_terms().filter(|term| is_action && !List::Topic.has(term));
        let context = self.frame.context.iter().map(String::as_str).chain(label);
        Claim {
            ordinal: self.ordinal,
            kind,
            stance,
            key: key.to_owned(),
            value: String::new(),
            is_soft: false,
            limits: terms.iter().filter(|term| List::Limit.has(term)).cloned().collect(),
            context: sorted(context.collect()),
            involves: Vec::new(),
            mentions: Vec::new(),
            exceptions: None,
            terms,
        }
    }
}

/// Parts a label from the text after its colon. An order before a colon is no label.
fn split_label<'a>(tokens: &'a [Token<'a>]) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let tokens = &tokens[tokens.iter().take_while(|token| token.class == Class::Colon).count()..];
    let end = tokens.iter().position(|token| matches!(token.class, Class::Colon | Class::Stop));
    let end = end.filter(|&end| {
        end <= MOST_LABEL_TOKENS && end + 1 < tokens.len() && tokens[end].class == Class::Colon
    });
    let Some(end) = end else { return (&[], tokens) };
    let label = &tokens[..end];
    let has_subject = has(label, &[Class::Noun, Class::Verb]);
    let is_order = label.iter().any(|token| is_cue(token) || token.class == Class::Be)
        || (label[0].is_imperative() && (label[0].class == Class::Light || label.len() > 3));
    if has_subject && is_order { (&[], tokens) } else { (label, &tokens[end + 1..]) }
}
