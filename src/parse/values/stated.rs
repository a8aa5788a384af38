//! The versions and settings that instructions give as the project's own, today.

use super::names::{is_well_known, language, subject, topic};
use super::words::{Word, any, words};
use crate::model::{Bound, Instruction, Kind, Source, StatedValue, Topic, Valued};
use crate::text::WordList;

const MOST_VALUES: usize = 500;
/// Words further from a number than this say nothing of it.
const REACH: usize = 14;
/// A sentence with no more words is a label or an entry of a list.
const SHORT: usize = 10;

/// A heading or a sentence with one of these is about another time, or about somebody else's project.
static ELSEWHERE: WordList = WordList::new(
    "since until starting introduced added removed dropped deprecated legacy old older previous \
     previously formerly was were eol migrate migrated migrating migration migrations upgrade \
     upgraded upgrading bump bumped changelog history recent planned future roadmap example examples \
     e.g alternative alternatives if when unless",
);
const DENIALS: &str = "not no never don't avoid without instead than like pas nicht kein não sin";
/// These say that a sentence or a section tells what the project is made of.
const MADE_OF: &str = "require requires required requirement requirements prerequisites prerequisite \
                       needs minimum msrv stack technologies technology dependencies runtime language \
                       framework frameworks toolchain environment built written uses using targets \
                       supports pinned monorepo app application project library 技术栈";
/// After a version, these show that the sentence is about what that version can do.
const FEATURES: &str = "syntax style feature features typing type constructor has adds changed changes \
                        requires does doesn't uses ships lacks needs removes makes defaults only \
                        compat compatibility compatible support users projects compiler";
/// What has a width or an indent of its own, whatever the formatter says of code.
const NOT_CODE: &str = "commit commits subject title body message messages pr markdown md docs \
                        documentation docstring docstrings comment comments prose output terminal help \
                        description summary changelog json yaml yml toml makefile makefiles format \
                        log logs p95 average continuation list lists email";

struct Sentence<'a> {
    item: &'a Instruction,
    words: &'a [Word],
    /// The words of its innermost heading and its lead-in.
    around: &'a [Word],
}

/// A value with the words that state it.
struct Found {
    topic: Topic,
    subject: String,
    bound: Bound,
    value: String,
    first: usize,
    last: usize,
}

pub fn find(source: &Source, instructions: &[Instruction]) -> Vec<StatedValue> {
    let mut stated = Vec::new();
    for (ordinal, item) in (0..).zip(instructions) {
        let may_state = match item.kind {
            Kind::Heading | Kind::Frontmatter => false,
            Kind::Code => item.text.contains("cov-fail-under"),
            _ => item.text.bytes().any(|byte| byte.is_ascii_digit()) || item.text.contains("abs"),
        };
        if !may_state || stated.len() >= MOST_VALUES {
            continue;
        }
        let all = words(&item.text);
        let mut around = None;
        for words_of_sentence in all.split(|word| word.text == ".") {
            let places = 0..words_of_sentence.len();
            for at in places.filter(|&at| may_be_value(words_of_sentence, at)) {
                let around = around.get_or_insert_with(|| {
                    let heading = item.heading.rsplit(" > ").next().unwrap_or_default();
                    [words(heading), words(&crate::text::shorten(&item.lead_in, 200))].concat()
                });
                let from = at.saturating_sub(REACH);
                let words = &words_of_sentence[from..words_of_sentence.len().min(at + REACH)];
                let sentence = Sentence { item, words, around };
                // A library may ship its last version inside the new one, as `zod/v3`.
                let is_inside =
                    |it: &Found| source.text.contains(&format!("{}/v{}`", it.subject, it.value));
                let found = sentence
                    .value_at(at - from)
                    .filter(|it| it.topic != Topic::Library || !is_inside(it));
                stated.extend(found.map(|found| sentence.place(source, ordinal, found)));
            }
        }
    }
    stated
}

fn may_be_value(words: &[Word], at: usize) -> bool {
    words[at].is_number && words.len() > 1 || words[at].text == "tabs"
}

impl Sentence<'_> {
    fn value_at(&self, at: usize) -> Option<Found> {
        let is_elsewhere = |words: &[Word]| words.iter().any(|word| ELSEWHERE.has(&word.text));
        let before = &self.words[..at];
        let clause = before.rsplit(|word| word.is(", - | (")).next().unwrap_or_default();
        if is_elsewhere(self.words) || is_elsewhere(self.around) || any(clause, DENIALS) {
            return None;
        }
        let setting =
            self.indent(at).or_else(|| self.line_length(at)).or_else(|| self.coverage(at));
        setting
            .or_else(|| self.edition(at))
            .or_else(|| self.release(at))
            .or_else(|| self.version(at))
    }

    fn place(&self, source: &Source, ordinal: u32, found: Found) -> StatedValue {
        let Found { topic, subject, bound, value, first, last } = found;
        let (item, last) = (self.item, &self.words[last]);
        let written = &item.text[self.words[first].start..last.end];
        let whole = &source.text[item.span.clone()];
        let at = whole.find(written).or_else(|| whole.find(&item.text[last.start..last.end]));
        let line = source.lines.number_at(item.span.start + at.unwrap_or(0));
        let valued = Valued { topic, subject, bound, value, line, written: written.into() };
        StatedValue { ordinal, valued }
    }

    fn is_at(&self, at: usize, words: &str) -> bool {
        self.words.get(at).is_some_and(|word| word.is(words))
    }

    /// The nearest word before `at` that is not one of `fillers`.
    fn before(&self, at: usize, fillers: &str) -> Option<usize> {
        self.words[..at].iter().rposition(|word| !word.is(fillers))
    }

    fn setting(&self, topic: Topic, value: &str, first: usize, last: usize) -> Found {
        let named = |words: &[Word]| {
            let parts = words.iter().rev().flat_map(|word| word.text.split('/'));
            parts.filter_map(language).next()
        };
        let subject = named(&self.words[..first]).or(named(self.words)).or(named(self.around));
        let subject = subject.unwrap_or_default().into();
        Found { topic, subject, bound: Bound::Exact, value: value.into(), first, last }
    }

    fn is_about_code(&self) -> bool {
        !any(self.words, NOT_CODE) && !any(self.around, NOT_CODE)
    }

    fn indent(&self, at: usize) -> Option<Found> {
        let unit = at + 1 + usize::from(self.is_at(at + 1, "-"));
        let (value, last) = match &*self.words[at].text {
            "tabs" if !any(self.words, "makefile browser ui") => ("tab", at),
            width @ ("2" | "3" | "4" | "8") if self.is_at(unit, "space spaces") => (width, unit),
            _ => return None,
        };
        let is_indent = any(self.words, "indent indents indentation indented indenting")
            || value != "tab" && any(self.around, "style formatting");
        let is_width_of_tab = value != "tab" && any(&self.words[..at], "tab tabs");
        (is_indent && !is_width_of_tab && self.is_about_code())
            .then(|| self.setting(Topic::Indent, value, at, last))
    }

    fn line_length(&self, at: usize) -> Option<Found> {
        const KEYS: &str = "line-length line_length max-line-length max_line_length line-width \
                            linewidth printwidth max_width";
        const FILLERS: &str = ": = | ( < of is to at max maximum limit under";
        let value = &self.words[at].text;
        value.parse::<u32>().ok().filter(|width| (60..=240).contains(width))?;
        let is_named = self.before(at, FILLERS).is_some_and(|name| {
            self.is_at(name, KEYS)
                || self.is_at(name, "length width")
                    && name > 0
                    && self.is_at(name - 1, "line print")
        });
        let unit = at + 1 + usize::from(self.is_at(at + 1, "-"));
        let near = &self.words[at.saturating_sub(5)..self.words.len().min(unit + 3)];
        let is_measured = self
            .is_at(unit, "char chars character characters col cols column columns")
            && (any(near, "line lines width black ruff prettier rustfmt")
                && !any(near, "one first"));
        let is_loose = any(near, "~ about around roughly soft aim ideally prefer");
        ((is_named || is_measured) && !is_loose && self.is_about_code())
            .then(|| self.setting(Topic::LineLength, value, at, at))
    }

    fn coverage(&self, at: usize) -> Option<Found> {
        const GATES: &str = "threshold gate gates enforce enforces enforced floor minimum fails";
        let key = self.before(at, "= :");
        let is_key = key.is_some_and(|key| self.is_at(key, "cov-fail-under fail_under"));
        let near = &self.words[at.saturating_sub(6)..self.words.len().min(at + 6)];
        let is_gate = self.is_at(at + 1, "%")
            && any(near, "coverage")
            && any(near, GATES)
            && !any(self.words, "new patch diff changed critical");
        // Zero turns the gate off for one run.
        ((is_key || is_gate) && self.words[at].text != "0").then(|| Found {
            subject: String::new(),
            ..self.setting(Topic::Coverage, &self.words[at].text, at, at)
        })
    }

    fn edition(&self, at: usize) -> Option<Found> {
        let name = self.before(at, ": = | (").filter(|&name| self.is_at(name, "rust edition"));
        let (first, last) = name.map_or((at, at + 1), |name| (name, at));
        (self.is_at(at, "2015 2018 2021 2024 2027")
            && (name.is_some() || self.is_at(last, "edition")))
        .then(|| Found {
            subject: String::new(),
            ..self.setting(Topic::Edition, &self.words[at].text, first, last)
        })
    }

    /// Only a label that says nothing else: "**Version**: 0.5.0". A document's own version has a date beside it.
    fn release(&self, at: usize) -> Option<Found> {
        let (label, value) = (&self.words[..at], &self.words[at].text);
        let is_labelled = any(label, "version")
            && label.iter().all(|word| word.is("current version : |"))
            && !self.words[at + 1..].iter().any(|word| word.is("+ updated date"));
        let is_own = is_labelled && value.matches('.').count() == 2 && value != "1.0.0";
        is_own.then(|| Found {
            subject: String::new(),
            ..self.setting(Topic::Release, value, at, at)
        })
    }

    fn version(&self, at: usize) -> Option<Found> {
        const FILLERS: &str = ": | ( @ ^ ~ > = version is minimum min least at required";
        let (number, after) = (&self.words[at], &self.words[at + 1..]);
        let last = self.before(at, FILLERS).filter(|&name| self.words[name].is_name())?;
        let (first, subject) = self.name_ending_at(last);
        let between = &self.words[last + 1..at];
        let is_marked = number.text.contains('.')
            || number.end - number.start > number.text.len()
            || any(between, "@ ^ >");
        let is_listed = any(self.around, MADE_OF);
        if !number.is_number || !(is_well_known(&subject) || is_listed && is_marked) {
            return None;
        }
        // "Go" and "Next" are everyday words, and those languages count in two numbers.
        let is_dotted = number.text.contains('.') || !"python go rust ruby php".contains(&*subject);
        let is_plain_word = self.words[last].is("next express node") && !is_marked && !is_listed;
        if !is_dotted
            || is_plain_word
                && self.item.text[self.words[last].start..].starts_with(char::is_lowercase)
        {
            return None;
        }
        let opens = self.is_at(at + 1, "+") && after[0].start == number.end;
        let next = at + 1 + usize::from(opens);
        let goes_on = self.words.get(at + 2).is_some_and(|other| other.is_number);
        let is_one_of_several = self.is_at(at + 1, "/ or and → vs") && goes_on;
        let is_count = number.text.split('.').next().is_some_and(|major| major.len() > 2)
            || self.is_at(next, "% s ms kb mb files tests lines times steps packages crates");
        let before = &self.words[..first];
        let is_condition = before.last().is_some_and(|word| {
            word.is("on in for from to after before through under as of by with")
                && !any(
                    &before[before.len().saturating_sub(3)..],
                    "built written based runs pinned",
                )
        });
        let length = self.words.iter().filter(|word| word.is_name()).count();
        let is_declared = is_listed || length <= SHORT || any(self.words, MADE_OF);
        if is_one_of_several
            || is_count
            || is_condition
            || self.is_at(next, FEATURES)
            || any(&after[..after.len().min(2)], "api apis") && !self.is_at(next, ", | - (")
            || !is_declared
        {
            return None;
        }
        // In "use generics (Go 1.18+)" the bracket says since when that works.
        if opens
            && self.words[first].start > 4 * SHORT
            && before.last().is_some_and(|word| word.is("("))
        {
            return None;
        }
        let lead = &self.words[first.saturating_sub(3)..at];
        let is_least = opens
            || any(between, ">")
            || any(lead, "minimum min least")
            || self.is_at(at + 1, "- , to through") && goes_on
            || any(&after[..after.len().min(2)], "later newer higher above greater up minimum");
        let bound = match () {
            () if subject == "rust" && any(lead, "msrv rust-version") => Bound::Lowest,
            () if is_least => Bound::Least,
            () => Bound::Exact,
        };
        let value = number.text.clone();
        Some(Found { topic: topic(&subject), subject, bound, value, first, last: next - 1 })
    }

    /// Where the name that ends at `last` starts, and its subject: "Tailwind CSS" is one name.
    fn name_ending_at(&self, last: usize) -> (usize, String) {
        let alone = &self.words[last].text;
        let joined =
            last.checked_sub(1).map(|first| subject(&[&self.words[first].text, &**alone].concat()));
        match joined.filter(|joined| self.words[last - 1].is_name() && is_well_known(joined)) {
            Some(joined) => (last - 1, joined),
            None => (last, subject(alone)),
        }
    }
}
