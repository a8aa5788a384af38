//! Which side an instruction takes on each thing that it names: "use pnpm, not npm" is for one and
//! against the other.

use super::signs::{bears_meaning, split_comment};
use crate::model::{Kind, Statement};
use crate::parse::claims::forms::Language;
use crate::parse::claims::lexicon::Class;
use crate::parse::claims::tokens::{Token, has, tokens};
use crate::parse::claims::{family_of, is_under_ban};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    For,
    Against,
    /// It is only mentioned: in a label, a condition, a reason or a statement of fact.
    Neither,
}

/// One word, phrase or code span of an instruction.
#[derive(Debug, Clone)]
pub struct Named {
    /// Equal for synonyms, in any language.
    pub term: String,
    /// As written.
    pub text: String,
    pub side: Side,
    /// Whether it is the alternative that is turned down, as in "X, not Y".
    pub is_rejected: bool,
    /// The "before", "after", "when" or "if" that it follows.
    pub occasion: Option<String>,
    /// Whether it says where the instruction holds, as in "in tests".
    pub is_scope: bool,
    /// Whether it says what the instruction is about, and is no grammar word.
    pub has_meaning: bool,
    pub is_number: bool,
    /// Whether it is a verb in the form that gives an order.
    pub is_imperative: bool,
    /// Whether it sets a condition or an exception, or turns a duty into leave.
    pub is_loosening: bool,
    /// The job that it is a tool or style for.
    pub family: Option<&'static str>,
}

/// What `statement` names. `is_turned` says that its surroundings make a ban of it.
pub fn named(statement: &Statement, is_turned: bool) -> Vec<Named> {
    if statement.kind != Kind::Code {
        return named_in(&statement.text, is_turned);
    }
    // No word of a command is grammar.
    let words = split_comment(&statement.text).0.split(' ').map(|word| format!("`{word}`"));
    let mut named = named_in(&words.collect::<Vec<_>>().join(" "), false);
    named.iter_mut().for_each(|one| one.side = if is_turned { Side::Against } else { Side::For });
    named
}

pub fn named_in(text: &str, is_turned: bool) -> Vec<Named> {
    // Tokens leave out what is in brackets.
    let text = text.replace(" (", ", ");
    let (tokens, language) = tokens(&text);
    let start = |token: &Token| text.as_bytes().element_offset(token.text.as_bytes().first()?);
    let mut starts: Vec<_> = tokens.iter().filter_map(start).chain([text.len()]).collect();
    starts.dedup();
    let mut named = Vec::new();
    let mut is_turned = is_turned;
    for clause in tokens.split_inclusive(|token| matches!(token.class, Class::Stop | Class::Colon))
    {
        let is_label = clause.last().is_some_and(|last| last.class == Class::Colon);
        let mut reader = Reader::new(clause, is_turned, language);
        let first = named.len();
        for (at, token) in clause.iter().enumerate() {
            if reader.read(at) {
                named[first..].iter_mut().for_each(|one: &mut Named| {
                    one.side = if one.occasion.is_none() { Side::Against } else { one.side }
                });
            }
            let Some(from) = start(token) else { continue };
            let to = starts.get(starts.partition_point(|&other| other <= from));
            named.push(Named {
                term: token.term.to_string(),
                text: text[from..to.map_or(text.len(), |to| *to)].into(),
                side: reader.side,
                is_rejected: reader.is_rejected,
                occasion: reader.occasion.map(Into::into),
                is_scope: has(&clause[..at], &[Class::Place]),
                has_meaning: bears_meaning(token),
                is_number: token.class == Class::Number,
                is_imperative: token.is_imperative(),
                is_loosening: matches!(token.class, Class::Unless | Class::May | Class::Needless)
                    || ["when", "if", "consider"].contains(&&*token.term),
                family: family_of(&token.term),
            });
            // The word that leaves something out is itself asked for: "skip", "disable".
            if token.class == Class::Omit && !reader.is_aside {
                reader.side = if reader.side == Side::Against { Side::For } else { Side::Against };
            }
        }
        let is_bare = !clause.iter().any(bears_meaning);
        if is_label && !is_bare && !clause.iter().any(|token| token.class.is_negation()) {
            named[first..].iter_mut().for_each(|one| one.side = Side::Neither);
        }
        // "Never:" is about what follows, and the sentence after a ban says what to do instead.
        is_turned = is_label && (is_turned || is_bare && reader.side == Side::Against);
    }
    named
}

/// The side of the token being read, in a run that has no full stop or colon.
struct Reader<'a> {
    tokens: &'a [Token<'a>],
    side: Side,
    is_rejected: bool,
    /// Whether it is in a condition or a reason.
    is_aside: bool,
    occasion: Option<&'a str>,
    /// Outside English the order of words is not known, so one side goes for all.
    is_fixed: bool,
}

impl<'a> Reader<'a> {
    fn new(tokens: &'a [Token<'a>], is_turned: bool, language: Language) -> Self {
        let is_fixed = language != Language::En;
        let is_ban = is_turned || is_fixed && tokens.iter().any(|token| token.class.is_negation());
        let side = if is_ban { Side::Against } else { Side::Neither };
        Self { tokens, side, is_rejected: false, is_aside: false, occasion: None, is_fixed }
    }

    /// Takes in the token at `at`. Returns whether it bans the words before it too, as in
    /// "secrets must not be committed".
    fn read(&mut self, at: usize) -> bool {
        use Class::*;
        let (token, before) = (&self.tokens[at], &self.tokens[..at]);
        let previous = before.iter().rfind(|token| token.class != Filler);
        let follows = |classes: &[Class]| previous.is_some_and(|it| classes.contains(&it.class));
        let next = self.tokens.get(at + 1);
        match token.class {
            _ if self.is_fixed => {}
            Never | Not | Banned | Bad | Needless => {
                if self.is_aside && !follows(&[Comma, And, Because]) {
                    return false;
                }
                let is_passive = matches!(token.class, Banned | Needless) || follows(&[Must, Be]);
                let has_verb = next.is_some_and(Token::is_imperative);
                let is_rejected = previous.is_some() && !is_passive && !has_verb;
                let is_first = !has(before, &[Comma, And]) || !before[0].is_imperative();
                self.begin(Side::Against);
                self.is_rejected = is_rejected && (self.tokens[0].class != Never);
                return is_passive && is_first;
            }
            Off => return !self.is_aside,
            Over if self.side != Side::Against && !self.is_aside => {
                (self.side, self.is_rejected) = (Side::Against, true);
            }
            Without if self.side == Side::Against => self.side = Side::For,
            Without => self.side = Side::Against,
            When | Unless | Because | Under => {
                self.begin(Side::Neither);
                self.is_aside = true;
                self.occasion = (token.class == When).then_some(&token.term);
            }
            Must | May if self.side != Side::Against || follows(&[Comma, And]) => {
                self.begin(Side::For)
            }
            Place | Means if self.is_rejected && !follows(&[Not, Never, Over]) => {
                self.begin(Side::Neither)
            }
            _ if token.is_imperative() => {
                // A ban may list several verbs: "never commit, push or merge".
                let is_listed = self.side == Side::Against
                    && (token.class != Light || previous.is_none_or(|it| it.term == "or"));
                let opens = previous.is_none() || follows(&[Comma, And, Only]);
                let goes_on = self.is_aside && !follows(&[Comma]);
                if opens && !is_listed && !goes_on {
                    self.begin(Side::For);
                }
            }
            _ => {}
        }
        false
    }

    fn begin(&mut self, side: Side) {
        (self.side, self.is_rejected, self.is_aside, self.occasion) = (side, false, false, None);
    }
}

/// Whether the instruction at `at` is shown as what not to do: by the heading or lead-in over it, or
/// by a comment in its fence.
pub fn is_turned(statements: &[Statement], at: usize) -> bool {
    let statement = &statements[at];
    if statement.kind == Kind::Code {
        let is_next = |pair: &&[Statement]| {
            pair[0].kind == Kind::Code && pair[0].end_line + 1 == pair[1].line
        };
        let above = statements[..=at].windows(2).rev().take(MOST_LINES_UNDER_A_COMMENT);
        let above = above.take_while(is_next).map(|pair| &pair[0]);
        let mut opened = [statement].into_iter().chain(above).filter(|it| it.text.starts_with('#'));
        let beside = statement.text.split_once(" #").map(|(_, comment)| comment);
        let mut over = || opened.next().map(|first| split_comment(&first.text).1);
        if let Some(verdict) = beside.and_then(verdict).or_else(|| verdict(over()?)) {
            return verdict == Side::Against;
        }
    }
    matches!(statement.kind, Kind::Code | Kind::Bullet)
        && is_under_ban(&statement.heading, &statement.lead_in)
}

/// A comment such as `# Bad` speaks for so many of the lines below it.
pub const MOST_LINES_UNDER_A_COMMENT: usize = 8;

/// What a comment says of its command, if it passes judgement and does not merely describe.
fn verdict(comment: &str) -> Option<Side> {
    let (mut tokens, _) = tokens(comment);
    tokens.retain(|token| !matches!(token.class, Class::Filler | Class::Least | Class::Most));
    let end =
        tokens.iter().position(|it| matches!(it.class, Class::Stop | Class::Colon | Class::Comma));
    let (first, rest) = tokens[..end.unwrap_or(tokens.len())].split_first()?;
    let object = rest.iter().find(|token| token.class != Class::Light);
    let is_about_it = object.is_none_or(|token| token.class == Class::Pronoun);
    let is_good = ["good", "correct", "right", "yes"].contains(&&*first.term);
    match first.class {
        Class::Bad => Some(Side::Against),
        Class::Never | Class::Not | Class::Banned if is_about_it => Some(Side::Against),
        _ => (is_good || first.is(Class::Must, "")).then_some(Side::For),
    }
}
