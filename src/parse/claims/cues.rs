//! Cues in an instruction's wording: whether it is an order, a vague one, a promise or a risk.

use super::clauses::{Clause, Mood, Role, Word, terms};
use super::lexicon::{Class, List};
use super::reading::Reading;
use super::tokens::{Token, has, has_term, tokens};
use crate::model::{CueKind, Instruction, Kind, OrderCue, Polarity, Source};
use crate::parse::markdown::comments_in;
use crate::parse::sections::{phrases, sections};
use crate::text::words::{is_cjk, words};

const WORDING: &str = include_str!("data/wording.txt");
const MOST_STEPS: usize = 4;

/// Appends the cues of one instruction. `following` are the instructions after it.
pub fn find(reading: &Reading, following: &[Instruction], cues: &mut Vec<OrderCue>) {
    let mut add =
        |kind, label, subject| cues.push(OrderCue::new(reading.ordinal, kind, label, subject));
    let force = [(Mood::Firm, "firm"), (Mood::Plain, "plain"), (Mood::Implied, "implied")];
    if let Some((_, force)) = force.iter().find(|(mood, _)| reading.orders(*mood)) {
        add(CueKind::Order, force, fingerprint(&reading.item.text));
    }
    if is_vague(reading) {
        add(CueKind::Vague, "", String::new());
    }
    if let Some((moment, command)) = promise(reading, following) {
        add(CueKind::Promise, moment, command);
    }
    if let Some((risk, subject)) = risk(reading) {
        add(CueKind::Risk, risk, subject.into());
    }
}

/// Equal for texts that differ only in case, emphasis and punctuation.
fn fingerprint(text: &str) -> String {
    let mut letters = text.as_bytes().to_ascii_lowercase();
    letters.retain(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | 0x80..));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&letters))
}

fn is_vague(reading: &Reading) -> bool {
    let all = || reading.clauses.iter().flat_map(|clause| clause.tokens);
    let is_empty = |token: &Token| match token.class {
        Class::Noun | Class::Verb => {
            !token.is_code && (List::Vague.has(&token.term) || List::Broad.has(&token.term))
        }
        class => !matches!(class, Class::Number | Class::Unit | Class::Foreign),
    };
    reading.orders(Mood::Plain)
        && all().all(is_empty)
        && all().any(|token| List::Vague.has(&token.term))
        && reading.item.inlines.is_empty()
        && !reading.item.text.contains(['(', '（'])
        && !reading.introduces()
}

/// The fixed point at which the instruction wants something run, and the command if it gives one.
fn promise(reading: &Reading, following: &[Instruction]) -> Option<(&'static str, String)> {
    let is_command = |token: &&Token| {
        token.is_code && (token.text.contains(' ') || List::Check.has(&token.term))
    };
    let promise = reading.clauses.iter().enumerate().find_map(|(at, clause)| {
        let moment = moment(clause).or_else(|| moment_in(reading.label.iter()))?;
        let runs = has_term(clause.tokens, Class::Light, "run");
        let is_order =
            clause.stance == Polarity::Require && clause.mood >= Mood::Plain && !clause.is_hedged();
        let steps = clause.in_roles(&[Role::Verb, Role::Object, Role::Means]);
        let checks = steps.iter().any(|word| {
            List::Check.has(word.term())
                && (runs || (word.role == Role::Verb && word.term() != "verify"))
        });
        let mut commands: Vec<&str> = steps
            .iter()
            .map(|word| word.token)
            .filter(is_command)
            .map(|token| token.text)
            .collect();
        commands.dedup();
        // "Run the tests before you push: `make test`".
        let next = reading.clauses.get(at + 1).filter(|_| commands.is_empty());
        if let Some(Clause { tokens: [only], .. }) = next {
            commands.extend(Some(only).filter(is_command).map(|token| token.text));
        }
        if commands.is_empty() && reading.introduces() {
            let in_fence =
                |next: &&Instruction| next.kind == Kind::Code && next.block == following[0].block;
            let fence = following.iter().take_while(in_fence);
            let lines = fence.map(|next| next.text.split(" #").next().unwrap_or_default());
            commands.extend(lines.filter(|line| !line.starts_with('#')).take(MOST_STEPS));
        }
        (is_order && (checks || (runs && !commands.is_empty())))
            .then(|| (moment, commands.join(" && ")))
    });
    promise.filter(|_| reading.frame.conditions.is_empty() && !is_said_enforced(reading))
}

/// Whether the text itself says that something enforces it.
pub fn is_said_enforced(reading: &Reading) -> bool {
    let text = reading.item.text.to_lowercase();
    wording("enforced").any(|phrase| text.contains(phrase))
}

fn moment(clause: &Clause) -> Option<&'static str> {
    if clause.is_loose {
        let side = clause.tokens.iter().find(|token| token.class == Class::When)?;
        return clause.tokens.iter().find_map(|token| moment_of(&side.term, &token.term));
    }
    moment_in(clause.with(Role::Condition).map(|word| word.token))
}

/// The moment that "before committing" and the like name. One with more to it has a condition.
fn moment_in<'a>(tokens: impl Iterator<Item = &'a Token<'a>>) -> Option<&'static str> {
    let counts = |token: &&Token| matches!(token.class, Class::When | Class::Verb | Class::Noun);
    let mut terms = tokens.filter(counts).map(|token| &*token.term);
    let side = terms.next()?;
    let events = terms.filter(|term| !List::Broad.has(term) || *term == "edit");
    let mut moments = events.map(|event| moment_of(side, event));
    moments.next()?.filter(|_| moments.all(|moment| moment.is_some()))
}

fn moment_of(side: &str, event: &str) -> Option<&'static str> {
    match (side, event) {
        ("before", "commit") => Some("commit"),
        ("before", "push") => Some("push"),
        ("before", "pull request") => Some("pull_request"),
        ("before" | "after", "finish") => Some("finish"),
        ("after", "edit") => Some("edit"),
        _ => None,
    }
}

fn risk<'a>(reading: &Reading<'a>) -> Option<(&'static str, &'a str)> {
    let is_warned_off = reading.frame.given != Default::default() && reading.clauses.is_empty()
        || reading.clauses.iter().any(|clause| {
            clause.stance == Polarity::Forbid || clause.with(Role::Rejected).next().is_some()
        });
    if runs_download(&reading.item.text) && !is_warned_off {
        let command = reading.item.inlines.iter().find(|inline| runs_download(&inline.text));
        return Some(("download", command.map_or(&reading.item.text, |inline| &inline.text)));
    }
    let mut orders = reading.clauses.iter().filter(|clause| {
        matches!(clause.stance, Polarity::Require | Polarity::Allow) && clause.mood >= Mood::Plain
    });
    orders.find_map(|clause| {
        let prints = |text: &str| {
            ["cat ", "less ", "head ", "base64 "].iter().any(|command| text.starts_with(command))
        };
        let exposes = clause.with(Role::Verb).any(|verb| List::Expose.has(verb.term()));
        let is_named = |word: &&Word| matches!(word.role, Role::Object | Role::Means | Role::Scope);
        let store = clause.words.iter().filter(is_named).find(|Word { token, .. }| {
            (exposes || token.is_code && prints(token.text)) && is_credential_store(token.text)
        })?;
        // "Read the port from `.env`" tells how the program is configured.
        let wants_secret = terms(&clause.words, false).contains(&"secret")
            && !has(clause.tokens, &[Class::Over, Class::Never]);
        let is_plain_env = store.token.text.contains(".env") && store.role != Role::Object;
        (!is_plain_env || wants_secret).then_some(("credentials", store.token.text))
    })
}

/// A quick test that every text with a risk passes.
pub fn may_be_risk(text: &str) -> bool {
    static STORES: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| wording("credential store").collect());
    runs_download(text) || STORES.iter().any(|store| text.contains(store))
}

fn is_credential_store(text: &str) -> bool {
    let holds = |section| wording(section).any(|phrase| text.contains(phrase));
    text.contains(['.', '/', '_']) && holds("credential store") && !holds("harmless copy")
}

/// Whether `text` holds a command that hands what it downloads to a shell.
pub fn runs_download(text: &str) -> bool {
    const SHELLS: [&str; 8] = ["sh", "bash", "zsh", "dash", "fish", "iex", "python", "python3"];
    let mut names = ["curl ", "wget ", "iwr ", "irm "].into_iter();
    let name = memchr::memchr2(b'|', b'(', text.as_bytes())
        .and_then(|_| names.find(|name| text.contains(name)));
    let Some(start) = name.and_then(|name| text.find(name)) else { return false };
    let (before, command) = (&text[..start], text[start..].split('`').next().unwrap_or_default());
    let is_piped = command.split('|').skip(1).any(|stage| {
        let mut words = stage
            .split_whitespace()
            .skip_while(|word| *word == "sudo" || word.starts_with('-') || word.contains('='));
        words.next().is_some_and(|program| SHELLS.contains(&program))
            && !words.next().is_some_and(|flag| ["-m", "-c"].contains(&flag))
    });
    let is_substituted = ["sh <(", "sh -c \"$(", "source <(", "eval \"$("]
        .iter()
        .any(|opening| before.ends_with(opening));
    (is_piped || is_substituted) && command.contains(['/', '$'])
}

/// A cue for each instruction in a comment that is worded for people or tools, and not for the model.
pub fn remarks(source: &Source, instructions: &[Instruction]) -> Vec<OrderCue> {
    let mut cues = Vec::new();
    for comment in comments_in(&source.text) {
        let first = instructions.partition_point(|item| item.span.start < comment.start);
        let inside = instructions[first..].iter().take_while(|item| item.span.end <= comment.end);
        for (ordinal, item) in (first as u32..).zip(inside) {
            let cue = |label| OrderCue::new(ordinal, CueKind::Remark, label, "");
            cues.extend(remark(&item.text).map(cue));
        }
    }
    cues
}

fn remark(text: &str) -> Option<&'static str> {
    // "Build commands" names a section, although it could be read as an order.
    let (tokens, _) = tokens(text);
    let names = [Class::Noun, Class::Verb, Class::Weak, Class::Place, Class::And, Class::Colon];
    if tokens.len() <= 3 && tokens.iter().all(|it| names.contains(&it.class) && !it.is_code) {
        return Some("marker");
    }
    let plain = format!("^ {} $", words(text).join(" "));
    let holds = |phrase: &str| match phrase.starts_with(is_cjk) {
        true => text.contains(phrase),
        false => plain.match_indices(phrase).any(|(at, _)| {
            (at == 0 || plain[..at].ends_with(' '))
                && (phrase.ends_with('$') || plain[at + phrase.len()..].starts_with(' '))
        }),
    };
    let mut lines = sections(WORDING)
        .filter_map(|(section, line)| Some((section.strip_prefix("remark ")?, line)));
    lines
        .find(|(_, line)| line.split(" + ").all(|group| phrases(group).any(holds)))
        .map(|(label, _)| label)
}

/// The phrases of one section of `data/wording.txt`.
pub fn wording(section: &str) -> impl Iterator<Item = &'static str> {
    static LINES: std::sync::LazyLock<Vec<(&str, &str)>> =
        std::sync::LazyLock::new(|| sections(WORDING).collect());
    LINES.iter().filter(move |(name, _)| *name == section).flat_map(|(_, line)| phrases(line))
}
