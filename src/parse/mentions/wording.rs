//! What the words around a mention say about it. The phrases are in `cues.txt`.

use std::ops::{BitOr, Range};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use strum::VariantArray;

use crate::model::{Cue, Stance};
use crate::parse::claims::lexicon::Class;
use crate::parse::claims::tokens::phrase_at;
use crate::parse::sections::{phrases, sections};
use crate::text::{WordList, is_among};

/// Only so many last words of a lead-in introduce what follows.
const INTRO_WORDS: usize = 12;

static PRESUMING: WordList = WordList::new("without forget skip edit modify touch change");

/// How far up a cue has a second bit, which says that it is more than a weak hint.
const FIRM: u32 = 16;

/// A set of cues and stances.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cues(u32);

impl Cues {
    pub fn taking(stance: Stance) -> Self {
        Self(1 << (Cue::VARIANTS.len() + stance as usize))
    }

    pub fn stance(self) -> Option<Stance> {
        Stance::VARIANTS.iter().copied().find(|&stance| self.has(Self::taking(stance)))
    }

    pub fn only(self, wanted: &[Cue]) -> Self {
        Self(self.0 & wanted.iter().fold(0, |bits, &cue| bits | Self::of(cue).0))
    }

    pub fn without(self, cue: Cue) -> Self {
        Self(self.0 & !Self::of(cue).0)
    }

    pub fn of(cue: Cue) -> Self {
        Self((1 | 1 << FIRM) << cue as u32)
    }

    /// Those that hold even if history shows that the thing was there once.
    pub fn binding(self) -> Self {
        use Cue::{Absent, Elsewhere, Example, Forbidden, Optional};
        Self(self.0 >> FIRM).only(&[Absent, Elsewhere, Optional, Example, Forbidden])
    }

    /// The same cues, as hints that history overrules.
    pub fn weak(self) -> Self {
        Self(self.0 % (1 << FIRM))
    }

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn first(self) -> Option<Cue> {
        Cue::VARIANTS.iter().copied().find(|&cue| self.has(Self::of(cue)))
    }
}

impl BitOr for Cues {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    Before(usize),
    After(usize),
    Sentence,
    Intro,
}

struct Phrase {
    /// Its words after the first, joined by spaces.
    rest: &'static str,
    cues: Cues,
    reach: Reach,
}

#[derive(Default)]
struct Vocabulary {
    by_first_word: FxHashMap<&'static str, Vec<Phrase>>,
    /// Phrases of scripts that put no spaces between words, by their first character.
    unspaced: FxHashMap<char, Vec<&'static str>>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    for (header, line) in sections(include_str!("cues.txt")) {
        let (name, reaches) = header.split_once(' ').unwrap_or_default();
        let cues = name.parse().map(Cues::of).or_else(|_| name.parse().map(Cues::taking));
        let cues = cues.expect("each section of cues.txt names a cue or a stance");
        let weak = reaches.strip_suffix(" weak").map(|rest| (cues.weak(), rest));
        let (cues, reaches) = weak.unwrap_or((cues, reaches));
        let reaches: Vec<_> = reaches.split(' ').map(reach).collect();
        for phrase in phrases(line) {
            let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
            let phrases = reaches.iter().map(|&reach| Phrase { rest, cues, reach });
            vocabulary.by_first_word.entry(first).or_default().extend(phrases);
            if let Some(first) = phrase.chars().next().filter(|first| !first.is_ascii()) {
                vocabulary.unspaced.entry(first).or_default().push(phrase);
            }
        }
    }
    vocabulary
});

fn reach(spelt: &str) -> Reach {
    let (name, words) = spelt.split_once(':').unwrap_or((spelt, "0"));
    match (name, words.parse()) {
        ("before", Ok(words)) => Reach::Before(words),
        ("after", Ok(words)) => Reach::After(words),
        ("sentence", _) => Reach::Sentence,
        ("intro", _) => Reach::Intro,
        _ => panic!("cues.txt has the unknown reach {spelt}"),
    }
}

/// The length of the ban that `words` start with, and what `cues.txt` calls it.
fn ban(words: &[&str]) -> Option<(usize, &'static str)> {
    let (length, meaning) = phrase_at(words)?;
    match meaning.class {
        // These describe as often as they ban.
        Class::Never if !is_among(words[0], "no nor neither") => Some((length, "%never")),
        Class::Banned => Some((length, "%banned")),
        _ => None,
    }
}

/// Whether `word` ends the name of a repository, as in "the docs repo". People do not name their own.
fn names_repository(before: &str, word: &str, after: &str) -> bool {
    if !matches!(word, "repo" | "repository") || after.starts_with(['-', '/']) {
        return false;
    }
    let mut earlier = before.split_whitespace().rev();
    let (name, article) = (earlier.next().unwrap_or_default(), earlier.next());
    let is_own = is_among(name, "this our whole entire same git current main root local mono full")
        || after.starts_with(" root");
    let is_named =
        word == "repo" && (article == Some("the") || name.ends_with('`') || after.starts_with(':'));
    !is_own
        && before.ends_with(' ')
        && (is_named || name.trim_end_matches(['/', '`']).contains('/'))
}

/// The telling phrases of one short text.
#[derive(Default)]
pub struct Wording {
    /// Where each word starts.
    words: Vec<usize>,
    /// Where each sentence but the first starts.
    sentences: Vec<usize>,
    /// Where each new clause starts, as at "use" in "never A, use B", and the index of its first word.
    turns: Vec<(usize, usize)>,
    /// The index of each word that keeps a ban from excusing what follows.
    presumptions: Vec<usize>,
    /// Each phrase that was found, with the indices of its words.
    hits: Vec<(Range<usize>, &'static Phrase)>,
}

impl Wording {
    /// Reads a text, passing over its code spans and link targets.
    pub fn read(text: &str) -> Self {
        let lower = text.to_ascii_lowercase();
        let mut wording = Self::default();
        let words = wording.split(&lower);
        for (index, word) in words.iter().enumerate() {
            // "Hand-written", "origin/branch" and "superseded_by" are words of their own.
            let before = &lower[..wording.words[index]];
            let after = &lower[before.len() + word.len()..];
            let is_joined = before
                .strip_suffix('_')
                .is_some_and(|it| it.ends_with(char::is_alphanumeric))
                || after.strip_prefix('_').is_some_and(|it| it.starts_with(char::is_alphanumeric));
            if is_joined
                || before.ends_with("hand-")
                || before.ends_with('/') && word.starts_with("branch")
            {
                continue;
            }
            if let Some((length, section)) = ban(&words[index..]) {
                let phrases = VOCABULARY.by_first_word[section].iter();
                wording.hits.extend(phrases.map(|phrase| (index..index + length, phrase)));
            }
            if names_repository(before, word, after) {
                let phrases = VOCABULARY.by_first_word["%repository"].iter();
                wording.hits.extend(phrases.map(|phrase| (index..index + 1, phrase)));
            }
            for phrase in VOCABULARY.by_first_word.get(*word).into_iter().flatten() {
                let end = phrase.rest.split_terminator(' ').try_fold(index + 1, |at, wanted| {
                    (*words.get(at)? == wanted).then_some(at + 1)
                });
                wording.hits.extend(end.map(|end| (index..end, phrase)));
            }
        }
        wording
    }

    fn split<'a>(&mut self, text: &'a str) -> Vec<&'a str> {
        let (mut words, mut at) = (Vec::<&str>::with_capacity(text.len() / 4), 0);
        self.words.reserve(text.len() / 4);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            if first == ' ' && !rest.starts_with(" - ") {
                at += 1;
                continue;
            }
            let past = |mark: char| rest[1..].find(mark).map_or(1, |found| found + 2);
            let mut word = "";
            let length = match first {
                '`' => past('`'),
                ']' if rest.starts_with("](") => past(')'),
                '.' | '!' | '?' | ';' | '。' | '；' => {
                    let next = rest[first.len_utf8()..].trim_start_matches(['*', ')']);
                    let is_short =
                        words.last().is_some_and(|it| is_among(it, "g e eg vs ex ej z b"));
                    if !first.is_ascii() || (next.starts_with(char::is_whitespace) && !is_short) {
                        self.sentences.push(at);
                    }
                    first.len_utf8()
                }
                _ if first.is_ascii_alphanumeric() => {
                    let end = rest.bytes().position(|c| !c.is_ascii_alphanumeric() && c != b'\'');
                    word = &rest[..end.unwrap_or(rest.len())];
                    word.len()
                }
                _ if first.is_ascii() => 1,
                _ => {
                    let mut known = VOCABULARY.unspaced.get(&first).into_iter().flatten();
                    let known = known.find(|known| rest.starts_with(**known));
                    let letter = if first.is_alphabetic() { first.len_utf8() } else { 0 };
                    word = &rest[..known.map_or(letter, |known| known.len())];
                    word.len().max(first.len_utf8())
                }
            };
            if matches!(word, "use" | "see" | "but") || first == '—' || rest.starts_with(" - ") {
                self.turns.push((at, words.len()));
            }
            // "Never edit A" and "don't forget A" take A for granted.
            if PRESUMING.has(word) {
                self.presumptions.push(words.len());
            }
            if !matches!(word, "" | "and" | "or") {
                words.push(word);
                self.words.push(at);
            }
            at += length;
        }
        words
    }

    /// What the text says about the mention that starts at `offset`.
    pub fn at(&self, offset: usize) -> Cues {
        let next_word = self.words.partition_point(|&start| start < offset);
        let cues = self.gather(|words, reach| {
            let is_near = match reach {
                Reach::Before(most) => {
                    let turns =
                        self.turns.iter().any(|&(at, word)| word > words.end && at < offset);
                    words.end <= next_word && next_word - words.end <= most && !turns
                }
                Reach::After(most) => next_word <= words.start && words.start - next_word <= most,
                Reach::Sentence => true,
                Reach::Intro => return false,
            };
            is_near && self.in_one_sentence(self.words[words.start], offset)
        });
        let is_presumed =
            self.presumptions.iter().any(|&word| word < next_word && next_word - word <= 3);
        if is_presumed { cues.without(Cue::Forbidden) } else { cues }
    }

    /// What the text says about everything that it introduces.
    pub fn as_intro(&self) -> Cues {
        let last = self.words.last().copied().unwrap_or_default();
        self.gather(|words, reach| {
            reach == Reach::Intro
                && self.words.len() - words.start <= INTRO_WORDS
                && self.in_one_sentence(self.words[words.start], last)
        })
    }

    /// What the text says as a comment on a line of code.
    pub fn as_comment(&self) -> Cues {
        self.gather(|words, reach| match reach {
            Reach::Before(most) => most > 2 && words.start == 0,
            Reach::After(most) => words.start <= most && most > 2,
            Reach::Sentence => true,
            Reach::Intro => false,
        })
    }

    /// Whether no word comes before `offset`.
    pub fn opens_with(&self, offset: usize) -> bool {
        self.words.first().is_none_or(|&first| first >= offset)
    }

    /// Whether no sentence ends between two offsets.
    pub fn in_one_sentence(&self, one: usize, other: usize) -> bool {
        let sentence = |offset| self.sentences.partition_point(|&start| start < offset);
        sentence(one) == sentence(other)
    }

    fn gather(&self, applies: impl Fn(&Range<usize>, Reach) -> bool) -> Cues {
        let hits = self.hits.iter().filter(|(words, phrase)| applies(words, phrase.reach));
        hits.fold(Cues::default(), |cues, (_, phrase)| cues | phrase.cues)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cue(text: &str) -> Option<Cue> {
        Wording::read(text).at(text.find("`x`").unwrap()).first()
    }

    #[test]
    fn a_cue_reaches_only_so_far() {
        assert_eq!(cue("There is no `w` or `x`."), Some(Cue::Absent));
        assert_eq!(cue("Keep it short (e.g. `x`)."), Some(Cue::Example));
        assert_eq!(cue("`x` 已删除"), Some(Cue::Absent));
        assert_eq!(cue("The API was removed. Handlers live in `x`."), None);
        assert_eq!(cue("Call `removed` in `x`."), None);
    }
}
