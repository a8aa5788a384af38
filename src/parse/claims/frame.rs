//! What a heading, a lead-in or a label does to the orders under it.

use super::clauses::{Given, is_cue, stance_of};
use super::forms::Ending;
use super::lexicon::{Class, List};
use super::tokens::{Token, has, opens_with, tokens};
use crate::model::Polarity;
use crate::text::ends_in_colon;

/// The setting of an instruction.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    pub given: Given,
    /// Whether the items are examples of what goes wrong.
    pub lists_faults: bool,
    /// Terms that may narrow an order: "Server components".
    pub context: Vec<String>,
    /// Terms that do narrow it: "When releasing:".
    pub conditions: Vec<String>,
    /// Every term of the innermost heading and the lead-in, which may say what a bare name is for.
    pub topics: Vec<String>,
}

impl Frame {
    /// The frame of a heading path. A document's `title` names the project, so it narrows little.
    pub fn of_headings(path: &str, title: &str) -> Self {
        let mut frame = Self::default();
        let mut headings = path.split(" > ").peekable();
        while let Some(heading) = headings.next() {
            let (tokens, _) = tokens(heading);
            let is_innermost = headings.peek().is_none();
            frame.context.extend(terms(&tokens).filter(|term| List::Limit.has(term)));
            if is_innermost && heading != title {
                frame.add(&tokens, false);
            } else if given_by(&tokens, false) == Given::Stance(Polarity::Forbid) {
                frame.given = if is_innermost { given_by(&tokens, false) } else { Given::Unknown };
            }
        }
        frame
    }

    /// This frame, narrowed by the text that introduces a list or table.
    pub fn under(&self, lead_in: &str) -> Self {
        let mut frame = self.clone();
        let (tokens, _) = tokens(lead_in);
        let is_open = ends_in_colon(lead_in);
        let sentence =
            tokens.rsplit(|token| token.class == Class::Stop).find(|part| !part.is_empty());
        let given = frame.given;
        frame.add(sentence.unwrap_or_default(), is_open);
        // A whole statement before a list may say "not" without meaning the list.
        let is_statement = tokens.len() > 4 || lead_in.ends_with('.') || lead_in.contains(": ");
        if !is_open && is_statement && frame.given != Given::Unknown {
            frame.given = given;
        }
        let takes_sides = tokens.iter().any(is_cue) || has(&tokens, &[Class::Bad, Class::Over]);
        if lead_in.starts_with('|') && takes_sides {
            frame.given = Given::Unknown;
        }
        frame
    }

    /// Takes in a phrase that stands over an order. `is_open` says that it ends in a colon.
    pub fn add(&mut self, phrase: &[Token], is_open: bool) {
        let given = given_by(phrase, is_open);
        if given != Given::Nothing {
            self.given = given;
            self.lists_faults =
                phrase.iter().any(|token| token.class == Class::Bad && !token.term.is_empty());
        }
        let narrowing = terms(phrase).filter(|term| !List::Topic.has(term));
        if let Some(start) = condition_start(phrase) {
            // Under "Red flags", what to do in some case is not itself one.
            if self.lists_faults && given == Given::Nothing {
                self.given = Given::Unknown;
            }
            self.context.extend(terms(&phrase[..start]).filter(|term| !List::Topic.has(term)));
            self.conditions.extend(terms(&phrase[start..]));
        } else if given == Given::Stance(Polarity::Forbid) {
            self.conditions.extend(narrowing);
        } else {
            self.context.extend(narrowing);
        }
        self.topics.extend(terms(phrase));
    }
}

/// Where the words start that say when the orders under `phrase` hold.
fn condition_start(phrase: &[Token]) -> Option<usize> {
    let opens = |[one, next]: &[Token; 2]| match one.class {
        // "When to test" and "where code goes" name a topic.
        Class::When => !next.is(Class::Place, "to") && !one.text.eq_ignore_ascii_case("where"),
        class => class == Class::Unless,
    };
    opens_with(phrase, &[Class::Place])
        .then_some(0)
        .or_else(|| phrase.array_windows().position(opens))
}

fn terms<'a>(tokens: &'a [Token]) -> impl Iterator<Item = String> + 'a {
    let is_name =
        |token: &&Token| matches!(token.class, Class::Noun | Class::Verb | Class::Foreign);
    tokens.iter().filter(is_name).map(|token| token.term.to_string())
}

fn given_by(phrase: &[Token], is_open: bool) -> Given {
    let has = |class| has(phrase, &[class]);
    let is_bare = terms(phrase).all(|term| List::Topic.has(&term));
    let is_negative = phrase.iter().any(|token| token.class.is_negation());
    // "Do and don't" heads both kinds.
    let is_both = is_negative && (has(Class::And) || has(Class::Over)) && !is_open;
    if has(Class::Mixed) || is_both {
        return Given::Unknown;
    }
    if is_negative {
        let last = phrase.iter().rfind(|token| token.class != Class::Colon);
        let ends_in_cue = last.is_some_and(|last| {
            is_cue(last)
                || last.class == Class::Bad
                || last.is_verb() && last.ending == Ending::None
        });
        return match () {
            () if is_bare || (is_open && ends_in_cue) => Given::Stance(Polarity::Forbid),
            () if is_open || ends_in_cue || has(Class::Bad) || has(Class::Banned) => Given::Unknown,
            // "Never push to main" is a rule in itself. "Never do these in production" heads its list.
            () if has(Class::Pronoun) || !names_act(phrase) => Given::Unknown,
            () => Given::Nothing,
        };
    }
    stance_of(phrase)
        .filter(|_| is_bare)
        .map_or(Given::Nothing, |(stance, _)| Given::Stance(stance))
}

/// Whether the negation in `phrase` is followed by what it denies.
fn names_act(phrase: &[Token]) -> bool {
    let mut after = phrase.iter().skip_while(|token| !token.class.is_negation());
    let is_no = after.next().is_some_and(|cue| matches!(&*cue.term, "no" | "not"));
    let next = after.find(|token| !matches!(token.class, Class::Filler | Class::Article));
    next.is_some_and(|next| next.is_verb() || next.is_code || is_no && next.class == Class::Noun)
}
