//! Tells which instructions are rules, and what each is compared by.
//!
//! A rule's kind has a name if the [`catalogue`] or a claim gives it one. Otherwise the rule has a
//! gist, and `project::comparison` gathers similar gists into kinds.

mod asked;
mod catalogue;
mod difference;
pub mod names;
mod sentence;
mod sides;
mod signs;

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

pub use self::asked::{Asked, asked, warm_up};
use self::catalogue::CATALOGUE;
pub use self::difference::difference;
pub use self::sentence::Sentence;
pub use self::sides::{MOST_LINES_UNDER_A_COMMENT, Named, Side, is_turned, named, named_in};
use self::signs::Signs;
use super::claims::family_of;
use super::claims::lexicon::{Class, List};
use super::claims::tokens::{Token, tokens};
use super::markdown::{PLAIN, SHELLS};
use super::mentions::trees::is_branch;
use crate::model::{ClaimKind, Kind, Polarity, Sketch, Statement, short_hash};
use crate::text::words::is_cjk;
use crate::text::{ends_in_colon, is_among};

/// Copies of a longer instruction are told apart by its start.
const MOST_WORDS: usize = 64;
/// The start of the name of a kind that picks a member of one of the claims' families.
const CHOICE: &str = "choice of ";
/// The kinds that describe one project or the file itself, and so are not meant to agree.
const DESCRIPTIONS: &str = "preamble overview layout further-reading";

/// The sketch of each instruction of one text, headings and frontmatter apart.
pub fn sketches(statements: &[Statement]) -> Vec<Sketch> {
    read(statements, 1).map(|(sketch, _)| sketch).collect()
}

/// The name of every kind that any of the rules fits, even as its second meaning.
pub fn names_covered(statements: &[Statement]) -> impl Iterator<Item = &'static str> {
    read(statements, usize::MAX).flat_map(|(_, names)| names)
}

/// Whether one rule, read without its neighbours, is of the kind with this name.
pub fn fits(statement: Statement, name: &str) -> bool {
    names_covered(&[statement]).any(|fitting| fitting == name)
}

/// Whether a rule of the kind with this name describes its project or file, and orders nothing.
fn is_description(name: Option<&str>) -> bool {
    name.is_some_and(|name| is_among(name, DESCRIPTIONS))
}

/// What rules of the kind with this name say.
pub fn about(name: &str) -> Option<String> {
    let named = CATALOGUE.kinds.iter().find(|kind| kind.name == name);
    let chosen = || name.strip_prefix(CHOICE).map(|family| format!("Which {family} to use"));
    named.map(|kind| kind.about.to_owned()).or_else(chosen)
}

/// Each sketch, with at most `most_names` of the catalogue's kinds that fit.
fn read(
    statements: &[Statement],
    most_names: usize,
) -> impl Iterator<Item = (Sketch, Vec<&'static str>)> {
    // The last heading and the last lead-in, each with the groups that it supplies.
    let mut context = [("", CATALOGUE.context(&[])), ("", CATALOGUE.context(&[]))];
    let mut rules = 0;
    let is_text = |at: &usize| !matches!(statements[*at].kind, Kind::Heading | Kind::Frontmatter);
    (0..statements.len()).filter(is_text).map(move |at| {
        let statement = &statements[at];
        let is_rule = is_rule(statements, at);
        let is_command = is_rule && statement.kind == Kind::Code;
        let text =
            if is_command { signs::split_comment(&statement.text).0 } else { &statement.text };
        // Under "Don't:", the same words are another rule.
        let is_ban = statement.claims.first().is_some_and(|claim| claim.1 == Polarity::Forbid);
        if !is_rule {
            let sketch = Sketch { ordinal: at as u32, words: Vec::new(), ..words_of(text, is_ban) };
            return (sketch, Vec::new());
        }
        rules += 1;
        let heading =
            statement.heading.rsplit_once(" > ").map_or(&*statement.heading, |last| last.1);
        let lead_in = if ends_in_colon(&statement.lead_in) { &*statement.lead_in } else { "" };
        for ((known, groups), text) in context.iter_mut().zip([heading, lead_in]) {
            if std::mem::replace(known, text) != text {
                *groups = CATALOGUE.context(&signs::of_prose(text));
            }
        }
        let groups = &context[0].1 | &context[1].1;
        let mut signs = Signs::of(statement);
        let is_turned = (is_command || !signs.is_ban && statement.claims.is_empty())
            && is_turned(statements, at);
        signs.is_ban |= is_turned;
        let mut sketch = Sketch { ordinal: at as u32, ..words_of(text, is_ban || is_turned) };
        if is_turned && is_command {
            // A bad example is no way to do the job of its command.
            signs.all.retain(|&sign| sign != signs::feature("command"));
        }
        if statement.kind == Kind::Code && is_branch(&statement.text) {
            signs.all = vec![signs::feature("diagram")];
        } else if statement.kind == Kind::Paragraph && at > 0 && !is_text(&(at - 1)) {
            signs.all.push(signs::feature("opening"));
            signs.all.extend((rules <= 2).then(|| signs::feature("first")));
        }
        let fitting = CATALOGUE.fitting(&signs.all, groups).take(most_names);
        let names: Vec<_> = fitting.map(|kind| kind.name).collect();
        sketch.name = names.first().map(|&name| name.into()).or_else(|| choice(statement));
        if is_description(sketch.name.as_deref()) && !signs.is_ban {
            sketch.words.clear();
        }
        add_gist(&mut sketch, signs);
        (sketch, names)
    })
}

/// The kind of a rule that picks one of a family of tools or styles.
fn choice(statement: &Statement) -> Option<String> {
    let (.., family, _) = statement.claims.iter().find(|claim| claim.0 == ClaimKind::Choice)?;
    let signs = [signs::of_prose(family), vec![signs::feature("choice")]].concat();
    let named = CATALOGUE.fitting(&signs, CATALOGUE.context(&[])).next();
    Some(named.map_or_else(|| format!("{CHOICE}{family}"), |kind| kind.name.into()))
}

fn add_gist(sketch: &mut Sketch, Signs { mut terms, is_ban, .. }: Signs) {
    terms.sort_unstable();
    terms.dedup();
    let bytes: Vec<u8> = terms.iter().flat_map(|term| term.to_le_bytes()).collect();
    // One term is too little to go by.
    sketch.gist = Some(match terms.len() {
        0 | 1 => sketch.wording,
        _ => short_hash(xxh3_64_with_seed(&bytes, is_ban.into())),
    });
    if sketch.name.is_none() {
        sketch.terms = terms.iter().map(|&term| (term as u16) << 1 | u16::from(is_ban)).collect();
        sketch.terms.sort_unstable();
    }
}

/// Calls `visit` with each word of `text`, less the case and marks that change no meaning.
fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let is_mark = |letter: char| match letter {
        ' ' | '*' | '_' | '`' | '"' | '\'' | '.' | ',' | ':' | ';' | '!' | '|' | '-' => true,
        _ => !letter.is_ascii() && "—–“”’。，：；".contains(letter),
    };
    let mut plain = String::new();
    for piece in text.split_inclusive(|letter| letter == ' ' || is_cjk(letter)) {
        let rest = piece.trim_start_matches(is_mark);
        let (opening, word) = (&piece[..piece.len() - rest.len()], rest.trim_end_matches(is_mark));
        if word.is_empty() {
            continue;
        }
        // `!ok` is not `ok`, `-1` is not `1`, and `-D` is not `-d`.
        let is_dashed = opening.ends_with('-') && !opening.ends_with("--");
        let is_negative = is_dashed && word.starts_with(|first: char| first.is_ascii_digit());
        plain.clear();
        plain.extend((opening.ends_with('!') || is_negative).then_some('!'));
        plain.push_str(word);
        if !is_dashed {
            plain.make_ascii_lowercase();
        }
        visit(&plain);
    }
}

/// Short hashes of the words of an instruction, in order.
pub fn words(statement: &Statement) -> Vec<u16> {
    let is_command = statement.kind == Kind::Code;
    let text = if is_command { signs::split_comment(&statement.text).0 } else { &statement.text };
    let mut words = Vec::new();
    each_word(text, |word| words.push(xxh3_64(word.as_bytes()) as u16));
    words
}

fn words_of(text: &str, is_ban: bool) -> Sketch {
    let (mut words, mut wording) = (Vec::with_capacity((text.len() / 5).min(MOST_WORDS)), 0);
    each_word(text, |word| {
        let hash = xxh3_64(word.as_bytes());
        wording = signs::chain(wording, hash);
        // Copies are to meet although they differ in just what matters most.
        let blurred = match word {
            _ if words.len() == MOST_WORDS => return,
            "always" | "never" | "do" | "not" | "don't" | "don’t" | "no" | "avoid" => return,
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => 0,
            _ => family_of(word).map_or(hash, |family| xxh3_64(family.as_bytes())),
        };
        words.push(blurred as u16);
    });
    let wording = short_hash(xxh3_64_with_seed(&wording.to_le_bytes(), is_ban.into()));
    Sketch { wording, words, ..Sketch::default() }
}

/// Whether the instruction at `at` says something by itself. Labels, tables' headers, imports and
/// code samples do not; a diagram of folders counts once.
fn is_rule(statements: &[Statement], at: usize) -> bool {
    let Statement { kind, text, language, lead_in, .. } = &statements[at];
    let next = statements.get(at + 1);
    match kind {
        _ if statements[at].is_remark => false,
        Kind::Code if is_branch(text) => {
            let fence = statements[..at].iter().rev().take_while(|other| other.kind == Kind::Code);
            text.contains(['/', '.']) && !fence.take(3).any(|other| is_branch(&other.text))
        }
        Kind::Code if SHELLS.has(language) => {
            let command = signs::split_comment(text).0;
            command.starts_with(|first: char| first.is_ascii_alphabetic() || first == '.')
                && (command.contains(' ') || signs::is_command(command))
        }
        Kind::Code => {
            (language.is_empty() || PLAIN.has(language))
                && signs::is_command(signs::split_comment(text).0)
        }
        Kind::Row => !next.is_some_and(|next| {
            next.kind == Kind::Row && next.lead_in != *lead_in && text.starts_with(&next.lead_in)
        }),
        _ if ends_in_colon(text) && next.is_some_and(|next| next.kind != Kind::Heading) => {
            statements[at].is_promise || (statements[at].is_order && text.split(' ').count() > 3)
        }
        _ if text.split(' ').all(|word| word.starts_with('@')) => false,
        _ => {
            let bold = text.strip_prefix("**").and_then(|text| text.strip_suffix("**"));
            let is_label = bold.is_some_and(|bold| !bold.contains("**"));
            statements[at].is_order
                || !is_label && (text.contains([' ', '`']) || text.contains(is_cjk))
        }
    }
}

/// Equal for two rules only if one can stand for the other: the whole of each has the same terms,
/// numbers and conditions, and the same claims or else the same order.
pub fn sense(statement: &Statement) -> u64 {
    let mut hasher = Xxh3Default::new();
    if statement.kind == Kind::Code {
        signs::split_comment(&statement.text).0.hash(&mut hasher);
        return hasher.finish();
    }
    let (tokens, _) = tokens(&statement.text);
    let telling = tokens.iter().filter_map(|token| match token.class {
        _ if token.is_code => Some(token.text),
        Class::Never | Class::Banned | Class::Bad => Some("never"),
        Class::Must | Class::Article | Class::Filler | Class::Be | Class::Light => None,
        Class::Comma | Class::Colon | Class::Stop | Class::Pronoun => None,
        _ => Some(&*token.term),
    });
    let mut terms: Vec<_> = telling.collect();
    let mut claims: Vec<_> = statement.claims.iter().collect();
    claims.sort_unstable();
    // With two things to run in turn, or two numbers, the order tells.
    let is_ordered = |token: &&Token| token.is_code || token.class == Class::Number;
    if !claims.is_empty() && tokens.iter().filter(is_ordered).count() < 2 {
        terms.sort_unstable();
    }
    // Tokens leave out what is in brackets, and the targets of links.
    let aside = statement.text.find('(').map(|at| &statement.text[at..]);
    (terms, claims, aside).hash(&mut hasher);
    hasher.finish()
}

/// Whether a heading changes the meaning of all that is under it, as "Frontend" and "Never" do.
pub fn narrows(heading: &str) -> bool {
    tokens(heading).0.iter().any(|token| is_limit(token) || token.class.is_negation())
}

fn is_limit(token: &Token) -> bool {
    List::Limit.has(&token.term) && !List::Topic.has(&token.term)
}

/// The languages, platforms and parts of a project that a rule's headings limit it to, and what its
/// lead-in says. The same words under other conditions are another rule.
pub fn conditions(statement: &Statement) -> Vec<String> {
    let headings = statement.heading.split_once(" > ").map_or("", |(_, below_title)| below_title);
    let limits = tokens(headings).0.into_iter().filter(is_limit);
    let lead_in = if ends_in_colon(&statement.lead_in) { &*statement.lead_in } else { "" };
    let said = tokens(lead_in).0.into_iter();
    let said = said.filter(|token| signs::bears_meaning(token) && !List::Topic.has(&token.term));
    limits.chain(said).map(|token| token.term.into_owned()).collect()
}
