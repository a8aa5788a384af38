//! The vocabularies in `data/`, each read on first use. Each file gives its format at its top.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use strum::{EnumString, VariantArray};
use xxhash_rust::xxh3::xxh3_64;

use super::families::MEMBERS;
use super::forms::{Ending, Language, base_form, foreign_stem, plain_letters};
use crate::parse::sections::{phrases, sections};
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

impl Class {
    /// Whether it turns what it stands with into a ban or a denial.
    pub fn is_negation(self) -> bool {
        matches!(self, Self::Never | Self::Not | Self::Banned | Self::Bad)
    }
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
    Naming,
    Asked,
    Gated,
    Using,
    Editing,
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
    /// Filed by hash, since copying each key would slow every start.
    entries: FxHashMap<u64, Entry>,
    /// Words that only look like a form of another: `including`.
    uninflected: FxHashSet<&'static str>,
    /// The [`outline`]s of those words, which spare most others the look-up.
    outlines: u128,
}

impl Lexicon {
    fn read(language: Language, data: &'static str) -> Self {
        use Class::*;
        let entries = FxHashMap::with_capacity_and_hasher(data.len() / 7, Default::default());
        let mut lexicon =
            Self { language, entries, uninflected: FxHashSet::default(), outlines: 0 };
        let mut key = String::new();
        for (section, line) in sections(data) {
            if section == "uninflected" {
                lexicon.uninflected.extend(phrases(line));
                lexicon.outlines =
                    phrases(line).fold(lexicon.outlines, |all, word| all | outline(word));
                continue;
            }
            let class = section.parse().expect("a known class");
            let (term, synonyms) =
                line.split_once(" = ").map_or((None, line), |(t, s)| (Some(t), s));
            let is_meaning = matches!(class, Foreign | Unit | Omit | Off | Unasked);
            let is_spelling = language == Language::En && !is_meaning;
            for phrase in phrases(synonyms).chain(term.filter(|_| is_spelling)) {
                lexicon.add(phrase, Meaning { class, term: term.unwrap_or(phrase) }, &mut key);
            }
        }
        for member in MEMBERS.iter().filter(|_| language == Language::En) {
            let meaning = Meaning { class: Noun, term: member.name };
            phrases(member.spellings).for_each(|phrase| lexicon.add(phrase, meaning, &mut key));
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
                self.entries.entry(xxh3_64(key.as_bytes())).or_default().goes_on = true;
                key.extend((!is_unspaced).then_some(' '));
            }
            self.push_key(piece.trim_end_matches([' ', '-']), key);
        }
        self.entries.entry(xxh3_64(key.as_bytes())).or_default().meaning.get_or_insert(meaning);
    }

    /// Appends the form of `word` that phrases are filed under, and returns the ending that it had.
    pub fn push_key(&self, word: &str, key: &mut String) -> Ending {
        let start = key.len();
        plain_letters(word, key);
        match self.language {
            Language::En
                if self.outlines & outline(&key[start..]) != 0
                    && self.uninflected.contains(&key[start..]) => {}
            Language::En => return base_form(key, start),
            Language::Zh | Language::Ja | Language::Ko => {}
            language => foreign_stem(key, start, language),
        }
        Ending::None
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(&xxh3_64(key.as_bytes()))
    }

    /// The form that a phrase is filed under.
    pub fn key_of(&self, phrase: &str) -> String {
        let mut key = String::with_capacity(phrase.len());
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

/// One bit for the length and the last letter of `word`.
fn outline(word: &str) -> u128 {
    1 << ((usize::from(word.bytes().next_back().unwrap_or_default()) * 13 + word.len()) % 128)
}

impl List {
    pub fn has(self, term: &str) -> bool {
        static LISTS: LazyLock<FxHashMap<String, u32>> = LazyLock::new(|| {
            let mut lists = FxHashMap::with_capacity_and_hasher(800, Default::default());
            for (name, line) in sections(include_str!("data/lists.txt")) {
                let bit = 1 << name.parse::<List>().expect("a known list") as u32;
                phrases(line)
                    .for_each(|phrase| *lists.entry(ENGLISH.term_of(phrase)).or_default() |= bit);
            }
            lists
        });
        LISTS.get(term).is_some_and(|lists| lists & (1 << self as u32) != 0)
    }
}
