//! Turns what somebody half-remembers into weighted words, each with all that can stand for it.

use super::searcher::Searcher;
use super::vocabulary::{Class, is_ban, synonyms};
use super::weights::{StandIn, Word};
use crate::model::Result;
use crate::parse::kinds::{self, Asked};
use crate::text::words::{Form, each_word, is_cjk, stem};

const MOST_WORDS: usize = 40;
/// A word that is nowhere to be found may be the asker's own, so it ranks as less than the rarest one.
const UNKNOWN_SHARE: f32 = 0.6;
/// The meaning that no word of a question carries: the shorter it is, the less a match proves.
const UNSAID: f32 = 0.7;
const CHARACTER_SHARE: f32 = 0.35;
const PART_SHARE: f32 = 0.7;

/// The likeness and the certainty of each sort of stand-in.
type Relation = (f32, f32);
const SAME: Relation = (1.0, 1.0);
const PHRASE: Relation = (0.9, 0.95);
const TYPO: Relation = (0.9, 0.8);
const SYNONYM: Relation = (0.8, 0.85);
const BAD_TYPO: Relation = (0.75, 0.4);
const PREFIX: Relation = (0.6, 0.55);
const UNLIKELY_TYPO: Relation = (0.6, 0.2);
const RELATED: Relation = (0.5, 0.5);

pub struct Query {
    pub words: Vec<Word>,
    /// Whether it is against what it names.
    pub is_ban: bool,
    /// The kind of rule that it names.
    pub kind: Option<Asked>,
}

/// A word as typed, and what may stand for it whatever the instructions hold.
struct Typed {
    word: String,
    share: f32,
    others: Vec<(Vec<String>, Relation)>,
}

pub fn parse(text: &str, searcher: &Searcher) -> Result<Query> {
    let (typed, mut words) = (typed_words(text), Vec::new());
    let is_ban = typed.iter().any(|typed| is_ban(&typed.word));
    let kind = kinds::asked(text);
    for typed in typed {
        let may_be_slip = typed.may_be_slip();
        let word = Word::new(typed, searcher)?;
        let is_found = word.stand_ins.iter().any(|one| one.likeness >= SYNONYM.0);
        let may_be_two = may_be_slip && !is_found && word.class == Class::Full;
        match if may_be_two { split(&word.typed, searcher)? } else { None } {
            Some(parts) => {
                for part in parts {
                    words.push(Word::new(Typed::new(part, PART_SHARE), searcher)?);
                }
            }
            None => words.push(word),
        }
    }
    let weight: f32 = words.iter().map(|word| word.weight).sum();
    let meaning = UNSAID + words.iter().map(|word| word.meaning).sum::<f32>();
    for word in &mut words {
        (word.weight, word.meaning) = (word.weight / weight, word.meaning / meaning);
    }
    Ok(Query { words, is_ban, kind })
}

/// The words that lead to rules of this `kind` which share none with the question.
pub fn of_kind(kind: &Asked, searcher: &Searcher) -> Result<Vec<Word>> {
    let telling = kind.words.iter().filter(|word| Class::of(word) == Class::Full);
    telling.map(|word| Word::new(Typed::new(word, PART_SHARE), searcher)).collect()
}

fn typed_words(text: &str) -> Vec<Typed> {
    let (mut typed, mut characters, mut compounds) = (Vec::new(), Vec::new(), Vec::new());
    each_word(text, |word, form| match form {
        _ if typed.len() >= MOST_WORDS => {}
        Form::Plain => typed.push(Typed::new(word, 1.0)),
        Form::Joined(parts) => {
            compounds.push((word.to_owned(), typed.len().saturating_sub(parts)..typed.len()))
        }
        Form::Character => characters.push(Typed::new(word, CHARACTER_SHARE)),
    });
    for (at, [first, second]) in typed.array_windows().enumerate() {
        compounds.push((format!("{}{}", first.word, second.word), at..at + 2));
    }
    let stems: Vec<_> = typed.iter().map(|typed| stem(&typed.word).into_owned()).collect();
    for synonym in synonyms(&stems) {
        let relation = match synonym.of.len() {
            _ if synonym.is_loose => RELATED,
            1 if Class::of(&typed[synonym.of.start].word) == Class::Filler => continue,
            1 => SYNONYM,
            _ => PHRASE,
        };
        typed[synonym.of]
            .iter_mut()
            .for_each(|one| one.others.push((synonym.stems.clone(), relation)));
    }
    for (whole, parts) in compounds {
        typed[parts]
            .iter_mut()
            .for_each(|part| part.others.push((vec![stem(&whole).into()], SAME)));
    }
    typed.extend(characters);
    typed
}

impl Typed {
    fn new(word: &str, share: f32) -> Self {
        Self { word: word.into(), share, others: Vec::new() }
    }

    /// A word that has synonyms is spelt right.
    fn may_be_slip(&self) -> bool {
        self.others.iter().all(|(_, relation)| *relation == SAME)
    }
}

impl Word {
    fn new(typed: Typed, searcher: &Searcher) -> Result<Self> {
        let may_be_slip = typed.may_be_slip();
        let Typed { word: typed, share, others } = typed;
        let (own, class) = (stem(&typed).into_owned(), Class::of(&typed));
        let mut candidates = [vec![(vec![own.clone()], SAME)], others].concat();
        if class == Class::Full && share == 1.0 && !typed.contains(is_cjk) {
            let mut relatives = relatives(&own, searcher)?;
            // A word that has synonyms is no long form of another: a changeset is no change.
            relatives.retain(|one| may_be_slip || one.len() > own.len());
            candidates.extend(relatives.into_iter().map(|one| (vec![one], PREFIX)));
            if may_be_slip {
                let slips = corrections(&typed, searcher.frequency(&own)?, searcher)?;
                candidates.extend(slips.into_iter().map(|(one, relation)| (vec![one], relation)));
            }
        }
        let mut present = Vec::new();
        for (stems, relation) in candidates {
            let count = searcher.frequency_together(&stems)?;
            present.extend((count > 0).then_some((stems, relation, count)));
        }
        present.sort_by(|a, b| b.1.0.total_cmp(&a.1.0).then(b.2.cmp(&a.2)));

        let own_rarity = rarity(present.first().map_or(1, |best| best.2), searcher);
        let mut stand_ins: Vec<StandIn> = Vec::new();
        for (stems, (likeness, certainty), count) in present {
            // A commoner stand-in must not borrow the weight of a rare word.
            let relative = (rarity(count, searcher) / own_rarity).min(1.0);
            if stand_ins.iter().all(|known| known.stems != stems) {
                let is_synonym = ![SAME, TYPO].contains(&(likeness, certainty));
                let (likeness, certainty) = (likeness * relative, certainty * relative.sqrt());
                stand_ins.push(StandIn { stems, likeness, certainty, is_synonym });
            }
        }
        let (weight, meaning) = match class {
            Class::Filler | Class::Ban => (0.1, 0.01),
            Class::Weak => (0.35, 0.25),
            Class::Full => (1.0, 1.0),
        };
        let known = if stand_ins.is_empty() { UNKNOWN_SHARE } else { 1.0 };
        Ok(Self {
            weight: share * weight * known * own_rarity,
            // A word that stands in nearly every line still says what is asked for.
            meaning: share * meaning * own_rarity.max(1.0).sqrt(),
            class,
            stand_ins,
            typed,
        })
    }
}

/// BM25's inverse document frequency, with room for a project of a few lines.
fn rarity(frequency: usize, searcher: &Searcher) -> f32 {
    let frequency = frequency as f32;
    (1.0 + (searcher.size() as f32 + 20.0 - frequency) / (frequency + 0.5)).ln()
}

/// The stems of the words that `typed` may be a slip for, given how often it occurs itself.
fn corrections(
    typed: &str,
    occurrences: usize,
    searcher: &Searcher,
) -> Result<Vec<(String, Relation)>> {
    let length = typed.chars().count();
    if typed.contains(|c: char| c.is_ascii_digit())
        || occurrences > 2
        || length < if occurrences == 0 { 3 } else { 5 }
    {
        return Ok(Vec::new());
    }
    let mut relation = if occurrences == 0 && length > 3 { TYPO } else { UNLIKELY_TYPO };
    let mut near = searcher.words_near(typed, 1)?;
    if near.is_empty() && length >= 6 && occurrences == 0 {
        (near, relation) = (searcher.words_near(typed, 2)?, BAD_TYPO);
    }
    Ok(near.iter().map(|word| (stem(word).into_owned(), relation)).collect())
}

/// Stems that continue `own` or that it continues, as `config` and `configur` do.
fn relatives(own: &str, searcher: &Searcher) -> Result<Vec<String>> {
    if own.len() < 4 || !own.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return Ok(Vec::new());
    }
    let mut found = searcher.stems_after(own)?;
    found.sort_by_key(String::len);
    found.truncate(6);
    let shortest = own.len().saturating_sub(4).max(4);
    found.extend((shortest..own.len()).map(|length| own[..length].to_owned()));
    Ok(found)
}

/// The two known words that `word` is made of, as `runmany` is.
fn split<'a>(word: &'a str, searcher: &Searcher) -> Result<Option<[&'a str; 2]>> {
    let mut best = None;
    for at in (2..word.len().saturating_sub(1)).filter(|_| word.is_ascii()) {
        let parts = [&word[..at], &word[at..]];
        let evenness = at.min(word.len() - at);
        let is_better = word.len() >= 5 && best.is_none_or(|(known, _)| evenness > known);
        if is_better
            && searcher.frequency(&stem(parts[0]))? > 0
            && searcher.frequency(&stem(parts[1]))? > 0
        {
            best = Some((evenness, parts));
        }
    }
    Ok(best.map(|(_, parts)| parts))
}
