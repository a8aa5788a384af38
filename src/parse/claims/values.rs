//! Claims that give a setting its value: a member of a family, a number or a version.

use super::clauses::{Clause, Given, Mood, Role, Word, terms};
use super::families::{Member, Needs, memberships};
use super::lexicon::{Class, ENGLISH, List};
use super::reading::Reading;
use super::tokens::{has, has_term};
use crate::model::{Claim, ClaimKind, Instruction, Kind, Polarity};
use crate::parse::sections::phrases;

/// A clause with more terms is about something else, and only mentions the value.
const MOST_TERMS: usize = 5;

impl Member {
    /// Whether `term` names the job that the members do, and so does not narrow a choice of one.
    fn is_about(&self, term: &str) -> bool {
        self.position(term).is_some()
    }

    /// Whether `term` names the job so plainly that a member must be meant for it.
    fn is_named_by(&self, term: &str) -> bool {
        let plain = phrases(self.about.split(';').next().unwrap_or_default()).count();
        self.position(term).is_some_and(|position| position < plain)
    }

    fn position(&self, term: &str) -> Option<usize> {
        let terms = self.about_terms.get_or_init(|| {
            self.about.split(';').flat_map(phrases).map(|phrase| ENGLISH.term_of(phrase)).collect()
        });
        terms.iter().position(|about| about == term)
    }
}

pub fn find(reading: &Reading, clause: &Clause, claims: &mut Vec<Claim>) {
    let is_value =
        |word: &Word| word.token.class == Class::Number || !memberships(word.term()).is_empty();
    if clause.is_elliptic || !clause.words.iter().any(is_value) {
        return;
    }
    let mut words = clause.main_words();
    words.retain(|word| word.token.class != Class::Pronoun);
    for word in words.iter().filter(|_| clause.stance == Polarity::Require) {
        if !matches!(word.role, Role::Condition | Role::Purpose) {
            let members = memberships(word.term()).iter();
            claims
                .extend(members.filter_map(|member| choice(reading, clause, &words, word, member)));
        }
    }
    claims.extend(number(reading, clause, &words));
}

fn choice(
    reading: &Reading,
    clause: &Clause,
    words: &[Word],
    word: &Word,
    member: &Member,
) -> Option<Claim> {
    let is_other = |other: &&Word| {
        let is_same_span = word.token.is_code && std::ptr::eq(other.token.text, word.token.text);
        let is_width = member.family == "indentation" && other.token.class == Class::Number;
        other.term() != word.term() && !is_same_span && !is_width
    };
    let others: Vec<Word> = words.iter().filter(is_other).copied().collect();
    let mut said = others.iter().map(Word::term).chain(reading.label_terms());
    let is_named = said.any(|term| member.is_named_by(term));
    let mut subject = terms(&others, true);
    let narrows = |term: &&str| !List::Topic.has(term) || List::Limit.has(term);
    subject.extend(reading.label_terms().filter(narrows));
    subject.retain(|term| !member.is_about(term));
    if member.needs == Needs::Subject && subject.is_empty() {
        subject.extend(files(reading, clause));
    }
    let is_headed =
        subject.is_empty() && reading.frame.topics.iter().any(|term| member.is_named_by(term));
    let is_meant = match member.needs {
        Needs::Nothing => true,
        Needs::TopicOrAlone => is_named || subject.is_empty(),
        Needs::Topic => is_named || is_headed,
        Needs::Subject => !subject.is_empty(),
    };
    // A bare name in a list, or one in passing, chooses nothing.
    let is_chosen = match (clause.mood, word.role) {
        (Mood::Stated, _) if reading.introduces() => false,
        (Mood::Stated, _) if member.needs == Needs::Subject => subject.len() <= 2,
        _ if is_named || member.needs == Needs::Subject => true,
        (Mood::Stated, _) => {
            subject.is_empty()
                && (clause.has(Class::Light) || word.role == Role::Means || !word.token.is_code)
        }
        (_, Role::Scope) => subject.is_empty(),
        _ => true,
    };
    (is_meant && is_chosen && subject.len() <= MOST_TERMS).then(|| {
        let mut claim =
            reading.claim(ClaimKind::Choice, Polarity::Require, member.family, &subject);
        claim.context.retain(|term| !member.is_about(term) && term != member.name);
        Claim { value: member.name.into(), is_soft: clause.mood == Mood::Stated, ..claim }
    })
}

/// "File" narrows nothing beside another word, but may be all that a setting is about.
fn files(reading: &Reading, clause: &Clause) -> Option<&'static str> {
    clause.tokens.iter().chain(reading.label).any(|token| token.term == "file").then_some("file")
}

/// What the heading says that a bare limit is of: "Max 300 lines" under "Component size".
fn headed<'a>(reading: &Reading<'a>) -> Option<Vec<&'a str>> {
    let topics = reading.frame.topics.iter().map(String::as_str);
    let is_subject =
        |term: &&str| !List::Measure.has(term) && (!List::Topic.has(term) || List::Limit.has(term));
    Some(Vec::from_iter(topics.filter(is_subject))).filter(|terms| matches!(terms.len(), 1 | 2))
}

/// The claim of a clause that holds exactly one number.
fn number(reading: &Reading, clause: &Clause, words: &[Word]) -> Option<Claim> {
    let mut numbers =
        words.iter().enumerate().filter(|(_, word)| word.token.class == Class::Number);
    let (at, number) = numbers.next().filter(|_| numbers.next().is_none())?;
    let is_deadline = at > 0
        && words[at - 1].term() == "after"
        && words.get(at + 1).is_some_and(|unit| unit.term().starts_with("seconds"));
    if matches!(number.role, Role::Condition | Role::Purpose) && !is_deadline {
        return None;
    }
    // In "may grow to 500 lines before it is split" the condition only spells out the limit.
    let is_subject =
        |word: &&Word| clause.stance != Polarity::Allow || word.role != Role::Condition;
    let mut subject = terms(&Vec::from_iter(words.iter().filter(is_subject).copied()), false);
    subject.extend(reading.label_terms());
    subject.retain(|term| *term != number.term() && *term != "after");
    let says = |class| clause.has(class) || has(reading.label, &[class]);
    let is_open_ended = reading.item.text.contains(&format!("{}+", number.token.text));
    let names_setting =
        subject.iter().any(|term| List::Setting.has(term)) && !reading.item.text.contains(')');
    let is_least =
        says(Class::Least) || has_term(clause.tokens, Class::Over, "over") || is_open_ended;
    let mut kind = match (clause.stance, says(Class::Most), is_least) {
        (Polarity::Forbid, _, true) | (Polarity::Require | Polarity::Allow, true, _) => {
            ClaimKind::Ceiling
        }
        (Polarity::Forbid, true, _) | (Polarity::Require, _, true) => ClaimKind::Floor,
        (Polarity::Require, ..) => ClaimKind::Amount,
        _ => return None,
    };
    let before = words[..at].iter().map(Word::term).rfind(|term| *term != "version");
    let product = before.or(reading.label_terms().next()).filter(|term| List::Versioned.has(term));
    let unit =
        words.get(at + 1).filter(|next| next.token.class == Class::Unit || next.term() == "spaces");
    let (key, value) = if let Some(product) = product.filter(|_| unit.is_none()) {
        subject.retain(|term| *term != product && !List::Measure.has(term));
        (format!("{product} version"), number.term().to_owned())
    } else {
        let measure = unit.map_or("number", Word::term);
        let (key, scale) = measure.split_once('*').unwrap_or((measure, "1"));
        subject.retain(|term| Some(*term) != unit.map(Word::term) && !List::Measure.has(term));
        // A line is the subject of a width, and the unit of a length.
        let is_width = subject == ["lines"] && (names_setting || kind == ClaimKind::Ceiling);
        let key = if key == "number" && is_width { "characters" } else { key };
        match key {
            _ if !subject.is_empty() || key == "spaces" => {}
            "characters" => subject.push("lines"),
            _ => subject
                .extend(files(reading, clause).map(|file| vec![file]).or_else(|| headed(reading))?),
        }
        let is_order = clause.mood > if clause.is_loose { Mood::Implied } else { Mood::Stated };
        let is_setting = is_order || names_setting || key == "spaces" || is_deadline;
        let is_counted_thing = key == "number" && number.token.text.eq_ignore_ascii_case("one");
        // "5 agents are needed" counts, and "plan 07" names.
        let is_label = key == "number"
            && (clause.place_of(number) == Some(0)
                || matches!(number.term().as_bytes(), [b'0', _]));
        if kind == ClaimKind::Amount && (!is_setting || is_counted_thing || is_label) {
            return None;
        }
        subject.retain(|term| key != "spaces" || *term != "indent");
        // A width to wrap at is a bound.
        if key == "characters" && kind == ClaimKind::Amount {
            kind = ClaimKind::Ceiling;
        }
        let value = number.term().parse::<f64>().ok()? * scale.parse::<f64>().ok()?;
        (key.replace("times", "number"), value.to_string())
    };
    (subject.len() <= MOST_TERMS).then(|| Claim {
        value,
        is_soft: clause.mood == Mood::Stated,
        ..reading.claim(kind, Polarity::Require, &key, &subject)
    })
}

/// The package manager, if `command` only installs what a project depends on.
fn installer(command: &str) -> Option<&str> {
    let mut words = command.split(" #").next()?.split(' ');
    let (tool, action) = (words.next()?, words.next()?);
    let is_install = matches!(action, "install" | "i" | "ci" | "sync")
        && words.all(|word| word.starts_with("--") && word != "--global");
    is_install.then_some(tool)
}

/// Whether this line of a fence installs the project's dependencies, with no other way offered
/// beside it and no `cd` before it.
pub fn is_sole_install(instructions: &[Instruction], at: usize) -> bool {
    const NEAR: usize = 8;
    let item = &instructions[at];
    let Some(tool) = installer(&item.text) else { return false };
    let near = &instructions[at.saturating_sub(NEAR)..instructions.len().min(at + NEAR)];
    near.iter().filter(|other| other.kind == Kind::Code).all(|other| {
        let moves =
            other.block == item.block && other.line < item.line && other.text.contains("cd ");
        !moves && installer(&other.text).is_none_or(|other| other == tool)
    })
}

/// The choice that such a line makes.
pub fn install(reading: &Reading, claims: &mut Vec<Claim>) {
    let tool = installer(&reading.item.text).filter(|_| reading.frame.given == Given::Nothing);
    let members = tool.map(memberships).unwrap_or_default().iter();
    for member in members.filter(|member| member.is_named_by("install")) {
        let context = reading.frame.context.iter().map(String::as_str);
        let subject: Vec<_> =
            context.filter(|term| List::Limit.has(term) && !member.is_about(term)).collect();
        let claim = reading.claim(ClaimKind::Choice, Polarity::Require, member.family, &subject);
        claims.push(Claim { value: member.name.into(), is_soft: true, ..claim });
    }
}

/// Drops the choices of an instruction, from `first` on, that names several members of a family
/// for one purpose: it offers them, and chooses none.
pub fn drop_alternatives(claims: &mut Vec<Claim>, first: usize) {
    if claims[first..].iter().all(|claim| claim.kind != ClaimKind::Choice) {
        return;
    }
    let own = claims.split_off(first);
    let is_alternative = |claim: &Claim, other: &Claim| {
        (claim.kind == ClaimKind::Choice && other.key == claim.key && other.value != claim.value)
            && (other.terms == claim.terms || claim.terms.contains(&other.value))
    };
    let is_chosen = |claim: &&Claim| !own.iter().any(|other| is_alternative(claim, other));
    claims.extend(own.iter().filter(is_chosen).cloned());
}
