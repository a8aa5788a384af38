//! The kind of rule that a question names.

use std::sync::LazyLock;

use super::catalogue::{CATALOGUE, Named};
use super::signs::Signs;
use crate::model::{Kind, Statement};
use crate::parse::claims::tokens::is_negation;
use crate::text::is_among;
use crate::text::words::{stem, words};

/// The catalogue's description of a kind opens with one of these, or else is an order.
const TOPIC_WORDS: &str = "How What Where Whether Which Says Lists Names Points";

#[derive(Debug)]
pub struct Asked {
    pub name: &'static str,
    /// The words of its everyday names.
    pub words: Vec<&'static str>,
    /// Whether its rules only share a subject, and may say opposite things about it.
    pub is_topic: bool,
}

/// Reads the catalogue, which the first question would otherwise wait for.
pub fn warm_up() {
    LazyLock::force(&CATALOGUE);
}

/// The kind that `question` calls by an everyday name, or else fits as a rule would.
pub fn asked(question: &str) -> Option<Asked> {
    let kind = by_name(question).or_else(|| by_pattern(question))?;
    let mut words: Vec<_> =
        kind.everyday.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    let is_topic = kind.about.split(' ').next().is_some_and(|first| is_among(first, TOPIC_WORDS));
    Some(Asked { name: kind.name, words, is_topic })
}

/// The kind with the longest name whose words `question` all has. Any negation stands for `no`.
fn by_name(question: &str) -> Option<&'static Named> {
    let plain =
        |word: &String| if is_negation(word) { "no".into() } else { stem(word).into_owned() };
    let stems: Vec<String> = words(question).iter().map(plain).collect();
    let has =
        |word: &str| stems.iter().any(|own| own.get(..2) == word.get(..2) && *own == stem(word));
    let names = CATALOGUE.kinds.iter().flat_map(|kind| {
        let said =
            kind.everyday.split(", ").filter(|name| !name.is_empty() && name.split(' ').all(has));
        said.map(move |name| (name.split(' ').count(), kind))
    });
    let (length, kind) = names.min_by_key(|(length, _)| std::cmp::Reverse(*length))?;
    // A question that is mostly other words is about something else.
    (stems.len() <= 2 * length + 1).then_some(kind)
}

fn by_pattern(question: &str) -> Option<&'static Named> {
    let rule = Statement {
        kind: Kind::Bullet,
        line: 1,
        end_line: 1,
        text: question.into(),
        heading: String::new(),
        lead_in: String::new(),
        language: String::new(),
        claims: Vec::new(),
        is_order: true,
        is_promise: false,
        is_remark: false,
    };
    CATALOGUE.fitting(&Signs::of(&rule).all, CATALOGUE.context(&[])).next()
}
