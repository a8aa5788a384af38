//! Whether one instruction says what a question does, says otherwise, or is about something else.

use crate::model::{Claim, ClaimKind, Kind, Polarity, Source, Statement};
use crate::parse::kinds::{self, Asked, Named, Side};
use crate::search::Keyword;
use crate::text::words::{Form, Stems, each_word, stem, words};

/// No more of an instruction's sentences are read.
const MOST_SENTENCES: usize = 12;
/// A sentence with so many terms more than twice the question's has the keywords by chance.
const MOST_OTHER_TERMS: usize = 6;
/// So many words at most make a line such as "Package manager: yarn".
const MOST_WORDS_OF_A_LABEL: usize = 6;

/// What an instruction says to the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reply {
    /// It has the rule.
    Same,
    /// It says the opposite, or picks another tool or number.
    Otherwise,
}

/// A reply, and how many of the question's keywords the instruction does not have word for word.
pub(super) type Graded = (Reply, usize);

/// The rule that a question asks for.
pub(super) struct Wanted {
    parts: Vec<Part>,
    pub kind: Option<Asked>,
    /// Its claim, if it picks one tool or style.
    pub choice: Option<Claim>,
    stems: Stems,
}

/// One keyword, as the question has it.
struct Part {
    keyword: Keyword,
    named: Named,
    /// Whether any rule of the kind asked for says as much.
    goes_with_kind: bool,
    /// Whether it makes one name with the part before it, as in "type hints".
    is_joined: bool,
}

/// Where a sentence has a part.
#[derive(Clone, Copy)]
struct Found<'a> {
    part: usize,
    /// How many terms come before. Its heading and lead-in have no place.
    place: Option<usize>,
    named: &'a Named,
    /// Whether it is another word, which only may mean the same.
    is_loose: bool,
}

/// How many parts of the question an instruction takes the same side on, and the other side.
#[derive(Default)]
struct Tally {
    agreeing: usize,
    flipped: usize,
    /// How many it has only in other words, and how many only its kind implies.
    loose: usize,
    implied: usize,
    flips_verb: bool,
    lacks_number: bool,
}

impl Wanted {
    pub fn new(question: &str, keywords: Vec<Keyword>) -> Self {
        let (kind, named) = (kinds::asked(question), kinds::named_in(question, false));
        let is_ban = named.iter().any(|it| it.side == Side::Against && !it.is_rejected);
        let has_occasion = named.iter().any(|it| it.has_meaning && it.occasion.is_some());
        let mut last = None;
        let part = |keyword: Keyword| {
            let at = named.iter().position(|it| words(&it.text).contains(&keyword.typed))?;
            let follows = |last: usize| {
                last + 1 == at && !named[last].is_imperative && !named[last].is_number
            };
            let is_joined = last.replace(at).is_some_and(follows) && !named[at].is_number;
            let mut named = named[at].clone();
            // A bare "conventional commits" asks for them.
            if !is_ban && named.side == Side::Neither && named.occasion.is_none() {
                named.side = Side::For;
            }
            // A subject is named in full: "conventional commits" are but one commit convention.
            let is_name = |kind: &Asked, word: &str| match kind.is_topic {
                true => word.trim_end_matches('s') == keyword.typed.trim_end_matches('s'),
                false => stem(word) == stem(&keyword.typed),
            };
            let goes_with_kind =
                kind.iter().any(|kind| kind.words.iter().any(|word| is_name(kind, word)))
                    && (!has_occasion || named.occasion.is_some());
            Some(Part { keyword, named, goes_with_kind, is_joined })
        };
        let mut parts: Vec<_> = keywords.into_iter().filter_map(part).collect();
        // "Use pnpm" holds "use pnpm, not npm".
        if parts.iter().any(|part| !part.named.is_rejected) {
            parts.retain(|part| !part.named.is_rejected);
        }
        let claims = crate::parse::document(&Source::from_text(question), &[]).claims.into_iter();
        let mut choices =
            claims.filter(|it| it.kind == ClaimKind::Choice && it.stance == Polarity::Require);
        let choice = choices.next();
        Self { parts, kind, choice, stems: Stems::default() }
    }

    pub fn reply(&mut self, statement: &Statement, is_turned: bool) -> Option<Graded> {
        let heading = statement.heading.rsplit(" > ").next().unwrap_or_default();
        let mut around = kinds::named_in(&format!("{heading}. {}", statement.lead_in), false);
        around.iter_mut().for_each(|it| it.side = Side::Neither);
        if let Some(reply) = self.by_choice(statement, &around).filter(|_| !is_turned) {
            return Some((reply, 0));
        }
        if statement.kind == Kind::Code {
            return self.by_words(statement.clone(), is_turned, &around);
        }
        let sentences = statement.text.split(". ").flat_map(|part| part.split("; "));
        let sentences =
            sentences.flat_map(|part| part.split(" | ")).flat_map(|part| part.split('。'));
        let replies = sentences.take(MOST_SENTENCES).enumerate().filter_map(|(at, text)| {
            let mut sentence = Statement { text: text.into(), ..statement.clone() };
            // The claims and cues are mostly those of the first sentence.
            if at > 0 {
                (sentence.claims, sentence.is_order, sentence.is_promise) = Default::default();
            }
            self.by_words(sentence, is_turned && at == 0, &around)
        });
        replies.min()
    }

    /// The reply of an instruction that picks from the same family as the question, for the same thing.
    fn by_choice(&self, statement: &Statement, around: &[Named]) -> Option<Reply> {
        let Claim { key: family, value: member, terms, limits, .. } = self.choice.as_ref()?;
        let is_named = |term: &String| {
            kinds::named(statement, false).iter().chain(around).any(|it| it.term == *term)
        };
        if !terms.iter().all(|term| limits.contains(term) || is_named(term)) {
            return None;
        }
        let choices =
            statement.claims.iter().filter(|it| it.0 == ClaimKind::Choice && it.2 == *family);
        let replies = choices.filter_map(|(_, stance, _, value)| match (stance, value == member) {
            (Polarity::Require, true) => Some(Reply::Same),
            (Polarity::Require, false) | (Polarity::Forbid, true) => Some(Reply::Otherwise),
            _ => None,
        });
        // A longer description may name another tool in passing.
        let is_firm =
            statement.is_order || statement.text.split(' ').count() <= MOST_WORDS_OF_A_LABEL;
        replies.min().filter(|reply| *reply == Reply::Same || is_firm)
    }

    /// The reply of one sentence, which has the terms `around` in its heading and lead-in.
    fn by_words(
        &mut self,
        mut sentence: Statement,
        is_turned: bool,
        around: &[Named],
    ) -> Option<Graded> {
        let named = kinds::named(&sentence, is_turned);
        let terms = || named.iter().filter(|it| it.has_meaning);
        let (length, parts) = (terms().count(), self.parts.len());
        let is_brief = length <= 2 * parts + 1;
        let is_prose = !matches!(sentence.kind, Kind::Code | Kind::Heading);
        sentence.is_order |= is_prose && terms().any(|it| it.side != Side::Neither);
        let is_order = sentence.is_order;
        let is_rule = is_order || is_brief && sentence.kind == Kind::Bullet;
        let fits = self.kind.as_ref().is_some_and(|kind| kinds::fits(sentence, kind.name));
        let is_said_by_kind = fits && self.kind.as_ref().is_some_and(|kind| !kind.is_topic);

        let mut found = self.find(&named, true);
        // A heading completes a short line. A long one says what it is about.
        found.extend(self.find(around, false).into_iter().filter(|_| is_said_by_kind || is_brief));
        let tally = self.tally(&found, fits)?;
        let sided = self.parts.iter().filter(|part| part.named.side != Side::Neither).count();
        let is_ban = self.parts.iter().any(|part| part.named.side == Side::Against);
        let is_long = length > 2 * parts + MOST_OTHER_TERMS;
        let is_telling = if fits {
            !is_long && (is_rule || tally.implied == 0 || !is_prose)
                || tally.implied + tally.loose == 0 && is_order
        } else {
            // One word is a topic, and a kind or a claim knows better what makes a rule of it.
            let is_enough =
                parts > 1 || self.kind.is_none() && self.choice.is_none() && (is_brief || is_ban);
            // The kind's patterns would have known most ways to say it at length.
            let has_patterns = self.kind.as_ref().is_some_and(|kind| !kind.is_topic);
            is_enough
                && (is_brief || !is_long && (is_ban || !has_patterns))
                && 2 * tally.loose < parts
                && (is_rule || is_ban && tally.agreeing > 0)
        };

        let mut banned = terms().filter(|it| it.side == Side::Against).peekable();
        let bans_nothing = banned.peek().is_none();
        let names = self.kind.as_ref().map_or(&[][..], |kind| &kind.words);
        let bans_it = tally.agreeing > 0
            || fits && banned.any(|it| words(&it.text).iter().any(|word| names.contains(&&**word)));
        let is_opposite = sided > 0 && tally.flipped == sided && (bans_nothing || !is_ban);
        let reply = match () {
            () if !is_telling => None,
            () if tally.lacks_number => {
                let has_another = named.iter().any(|it| it.is_number) && (fits || is_brief);
                has_another.then_some(Reply::Otherwise)
            }
            // The ban in "do not comment the obvious" is on something narrower than comments.
            () if is_opposite && !is_ban => {
                (length <= parts + parts / 3).then_some(Reply::Otherwise)
            }
            () if is_opposite => is_brief.then_some(Reply::Otherwise),
            () if tally.flips_verb || tally.flipped > 0 && !(is_ban && is_said_by_kind) => None,
            // "Work on a branch" holds "never push to main".
            () if is_ban => {
                (bans_it || is_said_by_kind && bans_nothing && is_order).then_some(Reply::Same)
            }
            () => (tally.agreeing > 0 || fits || is_brief).then_some(Reply::Same),
        };
        let is_exact = |at: &usize| {
            found.iter().any(|it| it.part == *at && it.place.is_some() && !it.is_loose)
        };
        Some((reply?, parts - (0..parts).filter(is_exact).count()))
    }

    /// How the parts of the question fare among `found`; `None` if one is missing. `fits` says that the
    /// sentence is of the kind asked for.
    fn tally(&self, found: &[Found], fits: bool) -> Option<Tally> {
        let is_after = |it: &Found, other: &Found| match (other.place, it.place) {
            (Some(first), Some(second)) => (first..=first + 1).contains(&second),
            (first, second) => first == second,
        };
        let is_joined =
            |it: &Found| found.iter().any(|other| other.part + 1 == it.part && is_after(it, other));
        let mut tally = Tally::default();
        for (at, part) in self.parts.iter().enumerate() {
            let own = found.iter().filter(|it| it.part == at && part.is_timed_as(it.named, fits));
            let own: Vec<_> = own.filter(|it| fits || !part.is_joined || is_joined(it)).collect();
            tally.loose += usize::from(!own.is_empty() && own.iter().all(|it| it.is_loose));
            match () {
                () if own
                    .iter()
                    .any(|it| it.place.is_some() && it.named.side == part.named.side) =>
                {
                    tally.agreeing += 1
                }
                () if own.iter().any(|it| !part.is_flipped_by(it.named)) => {}
                () if !own.is_empty() => {
                    tally.flipped += 1;
                    tally.flips_verb |= part.named.is_imperative && own[0].named.is_imperative;
                }
                () if part.named.is_number => tally.lacks_number = true,
                () if part.named.family.is_some() => return None,
                () if fits && (part.goes_with_kind || part.named.is_scope) => tally.implied += 1,
                () => return None,
            }
        }
        Some(tally)
    }

    /// Each place in `named` that has a part of the question.
    fn find<'a>(&mut self, named: &'a [Named], is_own: bool) -> Vec<Found<'a>> {
        let (mut found, mut latest, mut place) = (Vec::new(), Vec::<String>::new(), 0);
        for one in named {
            place += usize::from(one.has_meaning);
            let mut add = |part, is_loose| {
                found.push(Found { part, place: is_own.then_some(place), named: one, is_loose })
            };
            for (at, part) in self.parts.iter().enumerate() {
                if part.named.has_meaning && part.named.term == one.term {
                    add(at, false);
                }
            }
            each_word(&one.text, |word, form| {
                latest.push(self.stems.of(word).into());
                for (at, part) in self.parts.iter().enumerate() {
                    let mut spellings = part.keyword.spellings.iter();
                    if let Some((_, is_loose)) =
                        spellings.find(|(stems, _)| latest.ends_with(stems))
                    {
                        add(at, *is_loose);
                    }
                }
                latest.pop_if(|_| form != Form::Plain);
            });
        }
        found
    }
}

impl Part {
    fn is_flipped_by(&self, named: &Named) -> bool {
        matches!(
            (self.named.side, named.side),
            (Side::For, Side::Against) | (Side::Against, Side::For)
        )
    }

    /// "Before committing" is not "after committing", nor an order to commit.
    fn is_timed_as(&self, named: &Named, fits: bool) -> bool {
        let is_sequence = |occasion: &str| ["before", "after"].contains(&occasion);
        match (self.named.occasion.as_deref(), named.occasion.as_deref()) {
            (Some(ours), theirs) if is_sequence(ours) => theirs.map_or(fits, |it| it == ours),
            _ => true,
        }
    }
}
