//! A clause: what is to be done or not done, to what, and when.

use super::lexicon::{Class, List};
use super::tokens::{Token, has, has_term};
use crate::model::Polarity;

/// How plainly a clause gives an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Mood {
    /// It describes: "Tests use Vitest".
    #[default]
    Stated,
    /// It may be meant as one: "Every page needs a title".
    Implied,
    /// It is an imperative, or a soft ban: "Avoid mocks".
    Plain,
    /// It says must, always or never.
    Firm,
}

/// What keeps a clause from holding outright.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Hedge {
    #[default]
    None,
    /// Its own words say when it holds: "if", "that".
    Condition,
    /// It allows for an exception: "unless", "only when".
    Exception,
    /// It may not be meant as it stands.
    Unclear,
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

#[derive(Debug, Clone, Default)]
pub struct Clause<'a> {
    pub stance: Polarity,
    pub mood: Mood,
    pub words: Vec<Word<'a>>,
    /// All its tokens, grammar words too.
    pub tokens: &'a [Token<'a>],
    pub hedge: Hedge,
    /// Whether it may give an order, although its grammar does not show one: "New pages go in `docs/`".
    pub is_practice: bool,
    /// Whether it leans on something said before: "never edit it".
    pub is_elliptic: bool,
    /// Whether it is only a noun phrase, which a heading or a tick makes into an order.
    pub is_fragment: bool,
    /// The verb, if it means doing without the object: "skip". The stance is then about the object.
    pub omits: Option<&'a Token<'a>>,
    /// How many sentences of its instruction come before it.
    pub sentence: usize,
    /// Whether the words' roles are unknown, because it is not in English.
    pub is_loose: bool,
    /// The phrase that the rejected words are an alternative to.
    pub preferred: Option<u16>,
    /// The number of the phrase being read.
    pub phrases: u16,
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

/// The stance and mood that a run of cue words gives, if it holds any.
pub fn stance_of(cues: &[Token]) -> Option<(Polarity, Mood)> {
    let is_firm = |token: &Token| match token.class {
        Class::Never => !matches!(&*token.term, "avoid" | "no"),
        Class::Must => !matches!(&*token.term, "need" | ""),
        class => class == Class::Banned,
    };
    let has = |class| has(cues, &[class]);
    let is_denied = has(Class::Never) || has(Class::Not) || has(Class::Bad);
    let stance = match () {
        () if has(Class::Needless) => Polarity::Waive,
        () if has(Class::Banned) && has(Class::Not) => Polarity::Allow,
        () if has(Class::Banned) => Polarity::Forbid,
        () if is_denied && has_term(cues, Class::Must, "need") => Polarity::Waive,
        () if is_denied => Polarity::Forbid,
        () if has(Class::May) => Polarity::Allow,
        () if has(Class::Must) => Polarity::Require,
        () => return None,
    };
    Some((stance, if cues.iter().any(is_firm) { Mood::Firm } else { Mood::Plain }))
}

pub fn is_cue(token: &Token) -> bool {
    use Class::*;
    matches!(token.class, Never | Not | Must | May | Needless | Banned) || token.is(Bad, "")
}

impl<'a> Clause<'a> {
    pub fn with(&self, role: Role) -> impl Iterator<Item = &Word<'a>> {
        self.words.iter().filter(move |word| word.role == role)
    }

    pub fn has(&self, class: Class) -> bool {
        has(self.tokens, &[class])
    }

    pub fn is_hedged(&self) -> bool {
        self.hedge != Hedge::None
    }

    /// Whether it gives an order with no condition or exception.
    pub fn is_outright(&self) -> bool {
        !self.is_hedged() && self.mood > Mood::Stated
    }

    pub fn hedge_if(&mut self, is_so: bool, hedge: Hedge) {
        self.hedge = self.hedge.max(if is_so { hedge } else { Hedge::None });
    }

    /// The names after "such as" or "even if", where its words end.
    pub fn remainder(&self) -> impl Iterator<Item = &'a Token<'a>> {
        self.names_after(|term| matches!(term, "such as" | "" | "even if" | "which"))
    }

    /// The names after "such as" or "e.g.".
    pub fn examples(&self) -> impl Iterator<Item = &'a Token<'a>> {
        self.names_after(|term| matches!(term, "such as" | ""))
    }

    fn names_after(&self, opens: fn(&str) -> bool) -> impl Iterator<Item = &'a Token<'a>> {
        let mut rest = self.tokens.iter().skip_while(|token| token.class != Class::Because);
        let is_open = rest.next().is_some_and(|first| opens(&first.term));
        let goes_on = move |token: &&Token| {
            is_open && !matches!(token.class, Class::Because | Class::Over) && !is_cue(token)
        };
        rest.take_while(goes_on).filter(|token| token.is_name())
    }

    /// The preposition that opens the phrase of `word`, which is one of `words`.
    pub fn preposition_of(&self, words: &[Word<'a>], word: &Word<'a>) -> Option<&'a str> {
        let first = words.iter().find(|other| other.phrase == word.phrase)?;
        self.token_before(first).filter(|it| it.class == Class::Place).map(|it| &*it.term)
    }

    /// The last token before `word` that is no article or filler.
    pub fn token_before(&self, word: &Word<'a>) -> Option<&'a Token<'a>> {
        let before = &self.tokens[..self.place_of(word)?];
        before.iter().rfind(|it| !matches!(it.class, Class::Article | Class::Filler))
    }

    /// Where `word` stands among its tokens, unless it comes from an opening or a label.
    pub fn place_of(&self, word: &Word<'a>) -> Option<usize> {
        self.tokens.element_offset(word.token)
    }

    /// Copies of the words whose role is one of `roles`.
    pub fn in_roles(&self, roles: &[Role]) -> Vec<Word<'a>> {
        self.words.iter().filter(|word| roles.contains(&word.role)).copied().collect()
    }

    /// The words that it orders, as against those that it turns down or does without.
    pub fn main_words(&self) -> Vec<Word<'a>> {
        let mut main = self.words.clone();
        main.retain(|word| !matches!(word.role, Role::Rejected | Role::Without));
        main
    }

    /// Adds a word, which leaves the role as it is.
    pub fn add(&mut self, token: &'a Token<'a>, role: Role) -> Option<Role> {
        if self.words.capacity() == 0 {
            self.words.reserve(self.tokens.len());
        }
        self.words.push(Word { token, role, phrase: self.phrases });
        None
    }
}

/// Whether a word says anything: "code" does not, and "files" only as an object.
pub fn counts(word: &Word) -> bool {
    word.token.class != Class::Weak || (word.role == Role::Object && word.term() != "code")
}

/// A purpose narrows a ban, but an order is obeyed whatever it is for.
pub fn terms<'a>(words: &[Word<'a>], with_purpose: bool) -> Vec<&'a str> {
    let is_kept = |word: &&Word| {
        counts(word) && (with_purpose || word.role != Role::Purpose || List::Limit.has(word.term()))
    };
    let mut terms = Vec::with_capacity(words.len());
    terms.extend(words.iter().filter(is_kept).map(Word::term));
    terms
}

/// Whether `word` is what its phrase is about: the last of it, or a span that the last only labels.
pub fn is_head(words: &[Word], word: &Word) -> bool {
    let phrase = words.iter().filter(|other| other.phrase == word.phrase && counts(other));
    let mut later = phrase.skip_while(|other| !std::ptr::eq(other.token, word.token)).skip(1);
    let labels = |other: &Word| {
        other.token.is_code || List::Naming.has(other.term()) || other.token.text == "bare"
    };
    counts(word) && later.all(|other| word.token.is_code && labels(other))
}

/// The word that the first phrase in this role is about.
pub fn head<'w, 'a>(words: &'w [Word<'a>], role: Role) -> Option<&'w Word<'a>> {
    words.iter().find(|word| word.role == role && is_head(words, word))
}
