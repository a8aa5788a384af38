//! Cuts one line of Markdown into classified words and phrases.

use std::borrow::Cow;

use strum::VariantArray;

use super::forms::{Ending, base_form, plain_letters};
use super::lexicon::{Class, ENGLISH, Language, Lexicon, Meaning};
use crate::text::words::is_cjk;

/// A longer code span is a program, and not the name of something.
const LONGEST_CODE: usize = 120;
const MOST_ASIDE_WORDS: usize = 4;

/// A word, phrase, code span or punctuation mark.
#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub class: Class,
    /// What it is compared by: equal for synonyms and for the forms of a word.
    pub term: Cow<'static, str>,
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

#[derive(Debug, Clone, Copy, PartialEq)]
enum Piece<'a> {
    Word(&'a str),
    Code(&'a str),
    /// A run of Chinese, Japanese or Korean.
    Unspaced(&'a str),
    Mark(Class),
    Open,
    Close,
}

/// The tokens of `text`, and the language that it is in.
pub fn tokens(text: &str) -> (Vec<Token<'_>>, Language) {
    let pieces = without_asides(pieces(text));
    if let Some(language) = script(&pieces).filter(|_| !text.is_ascii()) {
        return (classify(&pieces, language), language);
    }
    let english = classify(&pieces, Language::En);
    match latin_language(&english) {
        Language::En => (english, Language::En),
        language => (classify(&pieces, language), language),
    }
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::with_capacity(text.len() / 4);
    let mut rest = text.strip_prefix("[ ]").or(text.strip_prefix("[x]")).unwrap_or(text);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let is_spaced =
            after.chars().next().is_none_or(|next| matches!(next, ' ' | '*' | '_' | '"' | ')'));
        let mut length = first.len_utf8();
        match first {
            ' ' => {}
            '`' => {
                let code = rest.trim_start_matches('`');
                let fence = &rest[..rest.len() - code.len()];
                let end = code.find(fence);
                found.extend(end.map(|end| Piece::Code(code[..end].trim())));
                length = fence.len() + end.map_or(0, |end| end + fence.len());
            }
            '"' | '“' if after.contains(['"', '”']) => {
                let (quoted, _) = after.split_at(after.find(['"', '”']).unwrap_or_default());
                found.push(Piece::Code(quoted));
                length +=
                    quoted.len() + after[quoted.len()..].chars().next().map_or(0, char::len_utf8);
            }
            // A dash after a bold or code word ends a label.
            '-' | '—' | '–'
                if text[..text.len() - rest.len()].ends_with(" ")
                    && text[..text.len() - rest.len()].trim_end().ends_with(['*', '`'])
                    && rest.trim_start_matches(first).starts_with(' ') =>
            {
                found.push(Piece::Mark(Class::Colon));
                length = rest.len() - rest.trim_start_matches(first).len();
            }
            ']' if after.starts_with('(') => {
                length = rest.find(')').map_or(rest.len(), |end| end + 1)
            }
            '(' | '（' => found.push(Piece::Open),
            ')' | '）' => found.push(Piece::Close),
            ',' | '，' | '、' => found.push(Piece::Mark(Class::Comma)),
            ':' | '：' | '|' => found.push(Piece::Mark(Class::Colon)),
            '.' | '!' | '?' | ';' if is_spaced => found.push(Piece::Mark(Class::Stop)),
            '-' if after.starts_with(' ') => found.push(Piece::Mark(Class::Stop)),
            '。' | '！' | '？' | '；' | '—' | '–' | '→' => {
                found.push(Piece::Mark(Class::Stop))
            }
            '❌' | '🚫' | '⛔' | '✗' | '✘' | '❎' => found.push(Piece::Mark(Class::Bad)),
            '✅' | '✓' | '✔' => found.push(Piece::Mark(Class::Must)),
            '<' | '≤'
                if after
                    .trim_start_matches([' ', '='])
                    .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                found.push(Piece::Mark(Class::Most))
            }
            '>' | '≥'
                if after
                    .trim_start_matches([' ', '='])
                    .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                found.push(Piece::Mark(Class::Least))
            }
            '%' => found.push(Piece::Word("%")),
            _ if is_cjk(first) => {
                length = rest.find(|letter| !is_cjk(letter)).unwrap_or(rest.len());
                found.push(Piece::Unspaced(&rest[..length]));
            }
            _ if first.is_alphanumeric()
                || (first == '.' && after.starts_with(char::is_alphabetic)) =>
            {
                length = word_length(rest);
                let word = &rest[..length];
                let is_example = ["e.g", "i.e"].contains(&word);
                found.push(if is_example {
                    Piece::Mark(Class::Because)
                } else {
                    Piece::Word(word)
                });
                length += usize::from(is_example && rest[length..].starts_with('.'));
            }
            _ => {}
        }
        rest = &rest[length..];
    }
    found
}

/// A word may have marks inside it (`don't`, `Day.js`, `async/await`). A number ends before its unit.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let is_letter = |letter: char| {
        letter.is_ascii_digit() || (!is_number && letter.is_alphabetic() && !is_cjk(letter))
    };
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        let is_joint =
            matches!(letter, '.' | '_' | '\'' | '’' | '/' | ':') || (is_number && letter == ',');
        let is_inside = is_joint && letters.peek().is_some_and(|&(_, next)| is_letter(next));
        if !is_letter(letter) && !is_inside {
            return at;
        }
    }
    text.len()
}

/// Drops what is in brackets, unless it changes the order.
fn without_asides(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut kept = 0;
    let mut depth = 0;
    for at in 0..pieces.len() {
        let piece = match pieces[at] {
            Piece::Open if depth == 0 && changes_order(&pieces[at + 1..]) => {
                Piece::Mark(Class::Comma)
            }
            Piece::Open => {
                depth += 1;
                continue;
            }
            Piece::Close => {
                depth -= usize::from(depth > 0);
                continue;
            }
            piece => piece,
        };
        if depth == 0 {
            pieces[kept] = piece;
            kept += 1;
        }
    }
    pieces.truncate(kept);
    pieces
}

fn changes_order(aside: &[Piece]) -> bool {
    let aside = aside.iter().take(MOST_ASIDE_WORDS).take_while(|piece| **piece != Piece::Close);
    let class = |piece: &Piece| {
        Some(longest_phrase(&ENGLISH, &[*piece], &mut String::new())?.meaning.class)
    };
    aside.map(class).enumerate().any(|(at, class)| match class {
        Some(Class::Unless | Class::Only) => true,
        Some(Class::Not | Class::When | Class::Place) => at == 0,
        _ => false,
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
    let votes = |language: &&Language| match language {
        Language::En => {
            let is_english = |token: &&Token| {
                token.text.len() > 2
                    && !matches!(
                        token.class,
                        Class::Noun | Class::Verb | Class::Weak | Class::Foreign | Class::Number
                    )
            };
            tokens.iter().filter(is_english).count()
        }
        _ => foreign().filter(|token| token.term.contains(<&str>::from(**language))).count(),
    };
    Language::VARIANTS.iter().rev().max_by_key(votes).copied().unwrap_or(Language::En)
}

fn classify<'a>(pieces: &[Piece<'a>], language: Language) -> Vec<Token<'a>> {
    let mut found = Vec::with_capacity(pieces.len());
    let mut key = String::new();
    let mut at = 0;
    while let Some(&piece) = pieces.get(at) {
        let mut length = 1;
        match piece {
            Piece::Word(text) => {
                let token;
                (length, token) = word(text, &pieces[at..], language, &mut key);
                found.push(token);
            }
            Piece::Code(text) => code(text, &mut found, &mut key),
            Piece::Unspaced(text) => unspaced(text, language, &mut found),
            Piece::Mark(class) => found.push(token(class, "".into(), "")),
            Piece::Open | Piece::Close => {}
        }
        at += length;
    }
    found
}

fn token<'a>(class: Class, term: Cow<'static, str>, text: &'a str) -> Token<'a> {
    Token { class, term, text, ending: Ending::None, is_code: false }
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
        return (1, token(Class::Number, digits.replace(',', "").into(), text));
    }
    let mut known = longest_phrase(language.lexicon(), pieces, key);
    if known.is_none() && language != Language::En {
        known = longest_phrase(&ENGLISH, pieces, key).filter(|phrase| is_name(&phrase.meaning));
    }
    if let Some(Phrase { length, meaning, ending }) = known {
        return (length, Token { ending, ..token(meaning.class, meaning.term.into(), text) });
    }
    key.clear();
    let ending = language.lexicon().push_key(text, key);
    (1, Token { ending, ..token(Class::Noun, key.clone().into(), text) })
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

fn longest_phrase(lexicon: &Lexicon, pieces: &[Piece], key: &mut String) -> Option<Phrase> {
    key.clear();
    let (mut longest, mut ending) = (None, Ending::None);
    for (length, piece) in (1..).zip(pieces) {
        let Piece::Word(word) = piece else { break };
        let own = lexicon.push_key(word, key);
        ending = if length == 1 || own == Ending::Ing { own } else { ending };
        let Some(entry) = lexicon.entry(key) else { break };
        longest = entry.meaning.map(|meaning| Phrase { length, meaning, ending }).or(longest);
        if !entry.goes_on {
            break;
        }
        key.push(' ');
    }
    longest
}

/// A code span is one name. A command that installs a project's dependencies also names its tool.
fn code<'a>(text: &'a str, found: &mut Vec<Token<'a>>, key: &mut String) {
    let name =
        text[..text.floor_char_boundary(LONGEST_CODE)].trim_end_matches(['(', ')', '!', '/']);
    let mut words: Vec<_> =
        name.split([' ', '-']).filter(|word| !word.is_empty()).map(Piece::Word).collect();
    words.extend(text.ends_with('/').then_some(Piece::Word("directory")));
    let known = longest_phrase(&ENGLISH, &words, key).map(|phrase| (phrase.length, phrase.meaning));
    let known = known.filter(|(_, meaning)| {
        is_name(meaning) && (meaning.class == Class::Noun || !name.starts_with('-'))
    });
    let mut push = |class, term| found.push(Token { is_code: true, ..token(class, term, text) });
    match known {
        Some((2, tool)) if words[0] == Piece::Word(tool.term) && names_no_package(name) => {
            push(Class::Noun, tool.term.into())
        }
        Some((length, meaning)) if length == words.len() => {
            return push(meaning.class, meaning.term.into());
        }
        _ => {}
    }
    key.clear();
    plain_letters(name, key);
    base_form(key, 0);
    let is_number = name.parse::<u32>().is_ok();
    push(if is_number { Class::Number } else { Class::Noun }, key.clone().into());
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
        let length = match known {
            Some((end, _)) => end,
            None if is_katakana(first) => {
                text.find(|letter| !is_katakana(letter)).unwrap_or(text.len())
            }
            None => first.len_utf8(),
        };
        let written;
        (written, text) = text.split_at(length);
        match known {
            Some((_, meaning)) => found.push(token(meaning.class, meaning.term.into(), written)),
            None if first < '\u{30A1}' => {}
            None => found.push(token(Class::Noun, written.to_owned().into(), written)),
        }
    }
}
