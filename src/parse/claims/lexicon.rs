//! The vocabularies in `data/`, each read on first use. `docs/contradictions.md` gives their format.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use strum::{EnumString, VariantArray};

use super::families::FAMILIES;
use super::forms::{Ending, base_form, foreign_stem, plain_letters};
use crate::text::words::is_cjk;

/// The part that a word or phrase plays in an order. Each is a section of a vocabulary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Noun,
    /// A noun that adds nothing to the one before it: barrel *files*.
    Weak,
    Verb,
    /// A verb that leaves the meaning to its object: *use*, *add*.
    Light,
    /// A verb that means doing without its object: *omit*, *skip*.
    Omit,
    /// The same, said after the object: keep it *out of* git.
    Off,
    Filler,
    Article,
    Pronoun,
    Never,
    Not,
    Must,
    May,
    Needless,
    Banned,
    Be,
    Place,
    Means,
    When,
    Because,
    Unless,
    Only,
    Without,
    Unasked,
    /// Stands between the preferred thing and the rejected one.
    Over,
    /// Stands between the rejected thing and the preferred one.
    Under,
    And,
    /// Over a list, warns that its items may be good or bad.
    Mixed,
    /// Over a list, says that its items are bad.
    Bad,
    Most,
    Least,
    Number,
    Unit,
    /// A common word of the languages that its term names.
    Foreign,
    Comma,
    Colon,
    Stop,
}

/// A set of terms with something in common. Each is a section of `data/lists.txt`.
#[derive(Debug, Clone, Copy, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum List {
    Limit,
    Topic,
    Vague,
    Broad,
    Whole,
    Placing,
    Measure,
    Setting,
    Versioned,
    Check,
    Expose,
}

/// A language with a vocabulary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Language {
    En,
    De,
    Es,
    Fr,
    Pt,
    Ru,
    Zh,
    Ja,
    Ko,
}

impl Language {
    pub fn lexicon(self) -> &'static Lexicon {
        static LEXICONS: [OnceLock<Lexicon>; Language::VARIANTS.len()] =
            [const { OnceLock::new() }; _];
        let data = match self {
            Self::En => include_str!("data/en.txt"),
            Self::De => include_str!("data/de.txt"),
            Self::Es => include_str!("data/es.txt"),
            Self::Fr => include_str!("data/fr.txt"),
            Self::Pt => include_str!("data/pt.txt"),
            Self::Ru => include_str!("data/ru.txt"),
            Self::Zh => include_str!("data/zh.txt"),
            Self::Ja => include_str!("data/ja.txt"),
            Self::Ko => include_str!("data/ko.txt"),
        };
        LEXICONS[self as usize].get_or_init(|| Lexicon::read(self, data))
    }
}

pub static ENGLISH: LazyLock<&Lexicon> = LazyLock::new(|| Language::En.lexicon());

/// What a phrase means.
#[derive(Debug, Clone, Copy)]
pub struct Meaning {
    pub class: Class,
    /// The English word that stands for it and its synonyms.
    pub term: &'static str,
}

#[derive(Debug, Default)]
pub struct Entry {
    pub meaning: Option<Meaning>,
    /// Whether a longer phrase starts with this one.
    pub goes_on: bool,
}

/// One language's phrases, by the base forms of their words.
#[derive(Debug)]
pub struct Lexicon {
    language: Language,
    entries: FxHashMap<Box<str>, Entry>,
    /// Words that only look like a form of another: `including`.
    uninflected: FxHashSet<&'static str>,
}

impl Lexicon {
    fn read(language: Language, data: &'static str) -> Self {
        let entries = FxHashMap::with_capacity_and_hasher(data.len() / 7, Default::default());
        let mut lexicon = Self { language, entries, uninflected: FxHashSet::default() };
        let mut key = String::new();
        for (section, line) in sections(data) {
            if section == "uninflected" {
                lexicon.uninflected.extend(phrases(line));
                continue;
            }
            let class = section.parse().expect("a known class");
            let (term, synonyms) =
                line.split_once(" = ").map_or((None, line), |(t, s)| (Some(t), s));
            let is_spelling = language == Language::En
                && !matches!(
                    class,
                    Class::Foreign | Class::Unit | Class::Omit | Class::Off | Class::Unasked
                );
            for phrase in phrases(synonyms).chain(term.filter(|_| is_spelling)) {
                lexicon.add(phrase, Meaning { class, term: term.unwrap_or(phrase) }, &mut key);
            }
        }
        if language == Language::En {
            for member in FAMILIES.iter().flat_map(|family| &family.members) {
                for phrase in phrases(member.spellings) {
                    lexicon.add(
                        phrase,
                        Meaning { class: Class::Noun, term: member.name },
                        &mut key,
                    );
                }
            }
        }
        lexicon
    }

    /// The first meaning given to a phrase stands.
    fn add(&mut self, phrase: &str, meaning: Meaning, key: &mut String) {
        key.clear();
        let is_unspaced = phrase.starts_with(is_cjk);
        let pieces = phrase.split_inclusive(|letter| is_unspaced || matches!(letter, ' ' | '-'));
        for piece in pieces.filter(|piece| *piece != "-") {
            if !key.is_empty() {
                self.entries.entry(key.as_str().into()).or_default().goes_on = true;
                key.extend((!is_unspaced).then_some(' '));
            }
            self.push_key(
                if is_unspaced { piece } else { piece.trim_end_matches([' ', '-']) },
                key,
            );
        }
        self.entries.entry(key.as_str().into()).or_default().meaning.get_or_insert(meaning);
    }

    /// Appends the form of `word` that phrases are filed under, and returns the ending that it had.
    pub fn push_key(&self, word: &str, key: &mut String) -> Ending {
        let start = key.len();
        plain_letters(word, key);
        match self.language {
            Language::En
                if key.ends_with(['s', 'g', 'd']) && self.uninflected.contains(&key[start..]) => {}
            Language::En => return base_form(key, start),
            Language::Zh | Language::Ja | Language::Ko => {}
            language => foreign_stem(key, start, language),
        }
        Ending::None
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(key)
    }

    /// The form that a phrase is filed under.
    pub fn key_of(&self, phrase: &str) -> String {
        let mut key = String::new();
        for word in phrase.split([' ', '-']).filter(|word| !word.is_empty()) {
            key.extend((!key.is_empty()).then_some(' '));
            self.push_key(word, &mut key);
        }
        key
    }

    /// The term that a whole phrase stands for.
    pub fn term_of(&self, phrase: &str) -> String {
        let key = self.key_of(phrase);
        self.entry(&key).and_then(|entry| entry.meaning).map_or(key, |meaning| meaning.term.into())
    }
}

impl List {
    pub fn has(self, term: &str) -> bool {
        static LISTS: LazyLock<FxHashMap<String, u16>> = LazyLock::new(|| {
            let mut lists = FxHashMap::default();
            for (name, line) in sections(include_str!("data/lists.txt")) {
                let bit = 1 << name.parse::<List>().expect("a known list") as u16;
                phrases(line)
                    .for_each(|phrase| *lists.entry(ENGLISH.term_of(phrase)).or_default() |= bit);
            }
            lists
        });
        LISTS.get(term).is_some_and(|lists| lists & (1 << self as u16) != 0)
    }
}

/// Each line of a data file, with the name of the `[section]` that it is in.
pub fn sections(data: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    let lines = data.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(move |line| {
        let header = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
        section = header.unwrap_or(section);
        header.is_none().then_some((section, line))
    })
}

/// The phrases on one line of a data file.
pub fn phrases(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim_ascii).filter(|phrase| !phrase.is_empty())
}
