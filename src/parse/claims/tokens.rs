//! Looks the pieces of a line up in the vocabulary of its language.

use std::borrow::Cow;

use strum::VariantArray;

use super::forms::{Ending, Language, plain_base};
use super::lexicon::{Class, ENGLISH, Lexicon, Meaning};
use super::pieces::{Piece, pieces};
use crate::text::words::is_cjk;

/// A longer code span is a program, and not the name of something.
const LONGEST_CODE: usize = 120;
const MOST_ASIDE_WORDS: usize = 6;

/// A word, phrase, code span or punctuation mark.
#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub class: Class,
    /// What it is compared by: equal for synonyms and for the forms of a word.
    pub term: Cow<'a, str>,
    /// How it, or the first word of its phrase, is written.
    pub text: &'a str,
    pub ending: Ending,
    pub is_code: bool,
}

impl Token<'_> {
    pub fn is(&self, class: Class, term: &str) -> bool {
        self.class == class && self.term == term
    }

    pub fn is_verb(&self) -> bool {
        matches!(self.class, Class::Verb | Class::Light | Class::Omit)
    }

    /// Whether it is written as one of a few space-separated `words`, in any case.
    pub fn is_written_as(&self, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn is_adverb(&self) -> bool {
        self.class == Class::Noun && !self.is_code && self.term.ends_with("ly")
    }

    /// Whether it names a thing or an act.
    pub fn is_name(&self) -> bool {
        matches!(self.class, Class::Noun | Class::Verb)
    }

    /// Whether, after "without" or "unless", it stands for the user's agreement.
    pub fn is_consent(&self) -> bool {
        matches!(&*self.term, "ask" | "request")
    }

    /// Whether it is a verb in the form that gives an order.
    pub fn is_imperative(&self) -> bool {
        self.is_verb()
            && self.ending == Ending::None
            && !self.is_code
            && !self.text.ends_with("ation")
    }
}

/// Whether one of `tokens` is of one of the `classes`.
pub fn has(tokens: &[Token], classes: &[Class]) -> bool {
    tokens.iter().any(|token| classes.contains(&token.class))
}

pub fn has_term(tokens: &[Token], class: Class, term: &str) -> bool {
    tokens.iter().any(|token| token.is(class, term))
}

pub fn opens_with(tokens: &[Token], classes: &[Class]) -> bool {
    tokens.first().is_some_and(|first| classes.contains(&first.class))
}

/// The tokens of `text`, and the language that it is in.
pub fn tokens(text: &str) -> (Vec<Token<'_>>, Language) {
    let pieces = without_asides(pieces(text));
    if !text.is_ascii()
        && let Some(language) = script(&pieces)
    {
        return (classify(&pieces, language), language);
    }
    let mut english = classify(&pieces, Language::En);
    match latin_language(&english) {
        Language::En => {
            for word in english.iter_mut().filter(|word| word.class == Class::Foreign) {
                *word = token(Class::Noun, ENGLISH.key_of(word.text), word.text);
            }
            // "Stop using mocks" bans them, as "avoid using" does.
            for at in 1..english.len() {
                let is_gerund = english[at].is_verb() && english[at].ending == Ending::Ing;
                let is_purpose = at > 1 && english[at - 2].class == Class::Place;
                if is_gerund && !is_purpose && english[at - 1].text.eq_ignore_ascii_case("stop") {
                    english[at - 1] = token(Class::Never, "avoid", english[at - 1].text);
                }
            }
            (english, Language::En)
        }
        language => (classify(&pieces, language), language),
    }
}

/// Whether the English `word` turns what follows it into a ban or a denial.
pub fn is_negation(word: &str) -> bool {
    phrase_at(&[word]).is_some_and(|(_, it)| it.class.is_negation() && it.class != Class::Bad)
}

/// The length and meaning of the longest English phrase that `words` start with.
pub fn phrase_at(words: &[&str]) -> Option<(usize, Meaning)> {
    let pieces = words.iter().copied().map(Piece::Word);
    let phrase = longest_phrase(&ENGLISH, pieces, &mut String::new()).ok()?;
    Some((phrase.length, phrase.meaning))
}

/// Drops what is in brackets, unless it changes the order.
fn without_asides(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut depth = 0;
    let kept = pieces.iter().enumerate().filter_map(|(at, &piece)| {
        match piece {
            Piece::Open => match effect_of(&pieces[at + 1..]).filter(|_| depth == 0) {
                Some(class) => return Some(Piece::Mark(class)),
                None => depth += 1,
            },
            Piece::Close => depth -= usize::from(depth > 0),
            _ => return (depth == 0).then_some(piece),
        }
        None
    });
    if pieces.contains(&Piece::Open) { kept.collect() } else { pieces }
}

/// The mark that stands for an opening bracket, if what follows it changes the order.
fn effect_of(aside: &[Piece]) -> Option<Class> {
    let length = aside.iter().take(MOST_ASIDE_WORDS).take_while(|it| **it != Piece::Close).count();
    let mut key = String::new();
    (0..length).find_map(|at| {
        let meaning = longest_phrase(&ENGLISH, aside[at..].iter().copied(), &mut key).ok()?.meaning;
        match meaning.class {
            Class::Never if meaning.term == "no" => None,
            Class::Unless | Class::Only | Class::May => Some(Class::Unless),
            Class::Not | Class::Never | Class::When | Class::Place if at == 0 => Some(Class::Comma),
            _ => None,
        }
    })
}

fn script(pieces: &[Piece]) -> Option<Language> {
    let letters = pieces.iter().flat_map(|piece| match piece {
        Piece::Word(text) | Piece::Unspaced(text) => text.chars(),
        _ => "".chars(),
    });
    let mut found = None;
    for letter in letters {
        match letter {
            '\u{3041}'..='\u{30FA}' => return Some(Language::Ja),
            '\u{AC00}'..='\u{D7A3}' => return Some(Language::Ko),
            'а'..='я' => return Some(Language::Ru),
            _ if is_cjk(letter) => found = Some(Language::Zh),
            _ => {}
        }
    }
    found
}

/// The language whose common words outnumber the English ones.
fn latin_language(tokens: &[Token]) -> Language {
    let foreign = || tokens.iter().filter(|token| token.class == Class::Foreign);
    if foreign().next().is_none() {
        return Language::En;
    }
    let is_english = |token: &&Token| {
        use Class::*;
        token.text.len() > 2 && !matches!(token.class, Noun | Verb | Weak | Foreign | Number)
    };
    let votes = |language: &&Language| match language {
        Language::En => tokens.iter().filter(is_english).count(),
        _ => foreign().filter(|token| token.term.contains(<&str>::from(**language))).count(),
    };
    Language::VARIANTS.iter().rev().max_by_key(votes).copied().unwrap_or(Language::En)
}

fn classify<'a>(pieces: &[Piece<'a>], language: Language) -> Vec<Token<'a>> {
    let mut found = Vec::with_capacity(pieces.len());
    let mut key = String::with_capacity(64);
    let mut at = 0;
    while let Some(&piece) = pieces.get(at) {
        let mut length = 1;
        match piece {
            Piece::Word(text) => {
                let token;
                (length, token) = word(text, &pieces[at..], language, &mut key);
                match text.split_once('/').filter(|_| language == Language::En) {
                    Some((one, other)) if is_either(text) => {
                        let either = [Piece::Word(one), Piece::Word("or"), Piece::Word(other)];
                        found.extend(classify(&either, language));
                    }
                    _ => found.push(token),
                }
            }
            Piece::Code(text) => code(text, &mut found),
            Piece::Unspaced(text) => unspaced(text, language, &mut found),
            Piece::Mark(class) => found.push(token(class, "", "")),
            Piece::Open | Piece::Close => {}
        }
        at += length;
    }
    found
}

/// Whether `word` is two words with a slash for "or": "rename/remove".
fn is_either(word: &str) -> bool {
    let is_name = |part| phrase_at(&[part]).is_none_or(|(_, meaning)| is_name(&meaning));
    word.bytes().filter(|letter| !letter.is_ascii_alphabetic()).count() == 1
        && phrase_at(&[word]).is_none()
        && word.split('/').all(is_name)
}

fn token<'a>(class: Class, term: impl Into<Cow<'a, str>>, text: &'a str) -> Token<'a> {
    Token { class, term: term.into(), text, ending: Ending::None, is_code: false }
}

/// The token that starts with the word `text`, and how many pieces it takes.
fn word<'a>(
    text: &'a str,
    pieces: &[Piece],
    language: Language,
    key: &mut String,
) -> (usize, Token<'a>) {
    let digits = text.strip_prefix('v').unwrap_or(text);
    if digits.starts_with(|first: char| first.is_ascii_digit()) {
        return (1, token(Class::Number, digits.replace(',', ""), text));
    }
    let is_verb_next = || {
        matches!(
            pieces.get(1),
            Some(Piece::Word("with" | "ahead" | "through" | "to" | "for" | "beyond" | "straight"))
        )
    };
    if text == "Go" && !is_verb_next() {
        return (1, token(Class::Noun, "golang", text));
    }
    let mut known = longest_phrase(language.lexicon(), pieces.iter().copied(), key);
    if known.is_err() && language != Language::En {
        let english = longest_phrase(&ENGLISH, pieces.iter().copied(), &mut String::new());
        known = english.ok().filter(|phrase| is_name(&phrase.meaning)).map_or(known, Ok);
    }
    match known {
        // Its key is that of "its".
        Ok(Phrase { length: 1, .. }) if matches!(text, "it's" | "it’s") => {
            (1, token(Class::Pronoun, "it", text))
        }
        Ok(Phrase { length, meaning, ending }) => {
            (length, Token { ending, ..token(meaning.class, meaning.term, text) })
        }
        Err(ending) => {
            // Most base forms are the start of their word, and need no copy.
            let start = text.get(..key.len()).filter(|start| start == key);
            let term = start.map_or_else(|| key.clone().into(), Cow::from);
            (1, Token { ending, ..token(Class::Noun, term, text) })
        }
    }
}

fn is_name(meaning: &Meaning) -> bool {
    matches!(meaning.class, Class::Noun | Class::Verb | Class::Weak | Class::Unit)
}

/// A known phrase, the number of its words, and its ending.
struct Phrase {
    length: usize,
    meaning: Meaning,
    ending: Ending,
}

/// If no phrase is known, this gives the first word's ending and leaves its base form in `key`.
fn longest_phrase<'a>(
    lexicon: &Lexicon,
    pieces: impl IntoIterator<Item = Piece<'a>>,
    key: &mut String,
) -> Result<Phrase, Ending> {
    key.clear();
    let (mut longest, mut ending, mut first) = (None, Ending::None, (0, Ending::None));
    for (length, piece) in (1..).zip(pieces) {
        let Piece::Word(word) = piece else { break };
        let own = lexicon.push_key(word, key);
        ending = if length == 1 || own == Ending::Ing { own } else { ending };
        first = if length == 1 { (key.len(), own) } else { first };
        let Some(entry) = lexicon.entry(key) else { break };
        longest = entry.meaning.map(|meaning| Phrase { length, meaning, ending }).or(longest);
        if !entry.goes_on {
            break;
        }
        key.push(' ');
    }
    key.truncate(first.0);
    longest.ok_or(first.1)
}

/// A code span is one name. A command that installs a project's dependencies also names its tool.
fn code<'a>(text: &'a str, found: &mut Vec<Token<'a>>) {
    let name =
        text[..text.floor_char_boundary(LONGEST_CODE)].trim_end_matches(['(', ')', '!', '/']);
    if let Some(function) = function_named_like_a_word(text) {
        let term = format!("{}()", function.to_ascii_lowercase());
        return found.push(Token { is_code: true, ..token(Class::Noun, term, text) });
    }
    let mut words: Vec<_> = name.split([' ', '-']).filter(|word| !word.is_empty()).collect();
    words.extend(text.ends_with('/').then_some("directory"));
    let known = phrase_at(&words).filter(|(_, meaning)| {
        is_name(meaning) && (meaning.class == Class::Noun || !name.starts_with('-'))
    });
    let mut push =
        |class, term: Cow<'a, str>| found.push(Token { is_code: true, ..token(class, term, text) });
    match known {
        Some((2, tool)) if words[0] == tool.term && names_no_package(name) => {
            push(Class::Noun, tool.term.into())
        }
        Some((length, meaning)) if length == words.len() => {
            return push(meaning.class, meaning.term.into());
        }
        _ => {}
    }
    let class = if name.parse::<u32>().is_ok() { Class::Number } else { Class::Noun };
    push(class, plain_base(name).into());
}

/// The name in a call such as `Date()`, which is not about what the same word means in prose.
fn function_named_like_a_word(code: &str) -> Option<&str> {
    let name = code.strip_suffix("()")?.trim_start_matches('.');
    let rest = name.strip_prefix(|first: char| first.is_ascii_alphabetic())?;
    rest.bytes().all(|letter| letter.is_ascii_lowercase()).then_some(name)
}

/// Whether all that follows a subcommand is flags, placeholders or a requirements file.
fn names_no_package(command: &str) -> bool {
    command.split(' ').skip(2).all(|word| {
        (word.starts_with(['-', '<']) || word.ends_with(".txt"))
            && !["-g", "--global"].contains(&word)
    })
}

/// Takes the longest known phrase at each point. Unknown Han characters are a term each, and
/// unknown hiragana, which spells endings, is dropped.
fn unspaced<'a>(mut text: &'a str, language: Language, found: &mut Vec<Token<'a>>) {
    let lexicon = language.lexicon();
    let is_katakana = |letter| matches!(letter, '\u{30A1}'..='\u{30FC}');
    while let Some(first) = text.chars().next() {
        let ends = text.char_indices().map(|(at, letter)| at + letter.len_utf8());
        let entries = ends.map_while(|end| Some((end, lexicon.entry(&text[..end])?)));
        let known = entries.filter_map(|(end, entry)| Some((end, entry.meaning?))).last();
        let katakana = || text.find(|letter| !is_katakana(letter)).unwrap_or(text.len());
        let length = known.map_or_else(|| katakana().max(first.len_utf8()), |(end, _)| end);
        let written;
        (written, text) = text.split_at(length);
        match known {
            Some((_, meaning)) => found.push(token(meaning.class, meaning.term, written)),
            None if first < '\u{30A1}' => {}
            None => found.push(token(Class::Noun, written, written)),
        }
    }
}
