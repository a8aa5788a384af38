//! Finds the clauses of a sentence: who is told to do what, to what, and when.

use super::forms::Ending;
use super::lexicon::{Class, List};
use super::tokens::Token;
use crate::model::Polarity;

/// How plainly a clause gives an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mood {
    /// It describes: "Tests use Vitest".
    Stated,
    /// It may be meant as one: "Every page needs a title".
    Implied,
    /// It is an imperative, or a soft ban: "Avoid mocks".
    Plain,
    /// It says must, always or never.
    Firm,
}

/// What a word does in its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Verb,
    Object,
    /// How it is done: "with pnpm".
    Means,
    /// Where, or to what: "in tests".
    Scope,
    /// When: "before committing".
    Condition,
    /// What for: "to check a change".
    Purpose,
    /// What is turned down: "not npm".
    Rejected,
    /// What is left out: "without asking".
    Without,
}

/// A token that bears meaning.
#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub token: &'a Token<'a>,
    pub role: Role,
    /// Words of one noun phrase share this number.
    pub phrase: u16,
}

impl<'a> Word<'a> {
    pub fn term(&self) -> &'a str {
        &self.token.term
    }
}

#[derive(Debug, Clone)]
pub struct Clause<'a> {
    pub stance: Polarity,
    pub mood: Mood,
    pub words: Vec<Word<'a>>,
    /// All its tokens, grammar words too.
    pub tokens: &'a [Token<'a>],
    /// Whether it allows for an exception.
    pub is_hedged: bool,
    /// Whether it leans on something said before: "never edit it".
    pub is_elliptic: bool,
    /// How many sentences of its instruction come before it.
    pub sentence: usize,
    /// Whether the words' roles are unknown, because it is not in English.
    pub is_loose: bool,
    /// The phrase that the rejected words are an alternative to.
    pub preferred: Option<u16>,
    phrases: u16,
}

/// The stance that a heading, lead-in or label gives to what follows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Given {
    #[default]
    Nothing,
    Stance(Polarity),
    /// What follows may be good or bad, so only its own cue counts.
    Unknown,
}

/// Appends the clauses of an English sentence.
pub fn english<'a>(sentence: &'a [Token<'a>], mut given: Given, found: &mut Vec<Clause<'a>>) {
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
        has_content |=
            matches!(token.class, Noun | Weak | Pronoun | Number) || token.ending == Ending::S;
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

/// The stance and mood that a run of cue words gives, if it holds any.
pub fn stance_of(cues: &[Token]) -> Option<(Polarity, Mood)> {
    let has = |class| cues.iter().any(|token| token.class == class);
    let is_denied = has(Class::Never) || has(Class::Not) || has(Class::Bad);
    let is_firm = |token: &Token| match token.class {
        Class::Never => !matches!(&*token.term, "avoid" | "no"),
        Class::Must => !matches!(&*token.term, "need" | ""),
        class => class == Class::Banned,
    };
    let stance = if has(Class::Needless) {
        Polarity::Waive
    } else if has(Class::Banned) {
        if has(Class::Not) { Polarity::Allow } else { Polarity::Forbid }
    } else if is_denied {
        if cues.iter().any(|token| token.is(Class::Must, "need")) {
            Polarity::Waive
        } else {
            Polarity::Forbid
        }
    } else if has(Class::May) {
        Polarity::Allow
    } else if has(Class::Must) {
        Polarity::Require
    } else {
        return None;
    };
    Some((stance, if cues.iter().any(is_firm) { Mood::Firm } else { Mood::Plain }))
}

pub fn is_cue(token: &Token) -> bool {
    use Class::*;
    matches!(token.class, Never | Not | Must | May | Needless | Banned) || token.is(Bad, "")
}

impl<'a> Clause<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self {
            stance: Polarity::Require,
            mood: Mood::Stated,
            words: Vec::new(),
            tokens,
            is_hedged: false,
            is_elliptic: false,
            sentence: 0,
            is_loose: false,
            preferred: None,
            phrases: 0,
        }
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Word<'a>> {
        self.words.iter().filter(move |word| word.role == role)
    }

    pub fn has(&self, class: Class) -> bool {
        self.tokens.iter().any(|token| token.class == class)
    }

    /// Reads the clause, and returns its grammatical subject.
    fn read(&mut self, given: Given) -> &'a [Token<'a>] {
        use Class::*;
        let skipped = self
            .tokens
            .iter()
            .take_while(|token| matches!(token.class, Filler | And | Only | Comma));
        let tokens = &self.tokens[skipped.count()..];
        let Some(first) = tokens.first() else { return &[] };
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
                Noun | Verb | Omit | Weak | Number | Unit | Foreign | Bad | Mixed => {
                    self.add(token, role)
                }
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

    /// Adds a word, which leaves the role as it is.
    fn add(&mut self, token: &'a Token<'a>, role: Role) -> Option<Role> {
        self.words.push(Word { token, role, phrase: self.phrases });
        None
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
    if has(Class::Must, "must") || has_class(Class::Banned) {
        Mood::Firm
    } else if has(Class::Must, "need") || has_class(Class::May) || has_class(Class::Needless) {
        Mood::Implied
    } else if (has(Class::Never, "never") || has(Class::Must, "always"))
        && next.is_some_and(|next| next.ending != Ending::S)
    {
        Mood::Implied
    } else {
        Mood::Stated
    }
}

/// Appends the clauses of a sentence in another language, going by its cue words alone.
pub fn loose<'a>(sentence: &'a [Token<'a>], given: Given, found: &mut Vec<Clause<'a>>) {
    use Class::*;
    let is_hedged = sentence.iter().any(|token| token.class == Unless || token.is(When, "if"));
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
        let mut clause = Clause { is_hedged, is_loose: true, ..Clause::new(tokens) };
        (clause.stance, clause.mood) = match (stance_of(tokens), given) {
            (Some(own), _) => own,
            (None, Given::Stance(stance)) => (stance, Mood::Plain),
            (None, Given::Unknown) => continue,
            _ if tokens.iter().any(Token::is_verb) => (Polarity::Require, Mood::Implied),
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
                    clause
                        .words
                        .iter_mut()
                        .filter(|word| word.phrase == phrase)
                        .for_each(|word| word.role = Role::Rejected);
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
