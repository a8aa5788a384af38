//! The part of a commit message that explains one change among those that the commit made.

use rustc_hash::FxHashSet;

use super::cues::{ALTERNATIVE, LEANS, REASON, joined};
use super::prose::{Cue, Sentence, cue, names, sentences};
use crate::history::code::split_name;
use crate::text::shorten;
use crate::text::words::{stem, words};

const LONGEST_SUBJECT: usize = 200;
/// The rest of a message is a log or a changelog.
const LONGEST_READ: usize = 20_000;
const FEW_SYMBOLS: usize = 5;

/// Tells what was wrong before, or what would be.
static TROUBLE: Cue = cue!(
    r"\b(?:previously|before this|used to|no longer|otherwise|would|could(?: not|n't)|cannot|can't|did(?: not|n't)|(?:was|were)(?: not|n't)",
    r"|fail(?:s|ed|ing)|broke|break(?:s|ing)|caus(?:e[sd]?|ing)|wrong(?:ly)?|incorrect(?:ly)?|silently|prevents?|avoids?|so)\b",
);
/// Tells how the change was checked.
static CHECKING: Cue = cue!(
    r"^(?:(?:also )?(?:add|update)\w* .{0,50}\b(?:tests?|coverage|snapshots?)\b|tests?\b|tested\b|verified\b|all .*\bpass)|\btests? (?:cover|pass|pin)"
);

/// What a reader wants explained.
#[derive(Default)]
pub struct Topic<'a> {
    /// The bare name of a symbol; empty for an instruction.
    pub name: &'a str,
    /// The text that the commit wrote there.
    pub written: &'a str,
    /// The bare names of all symbols that the commit changed.
    pub changed: &'a [String],
}

#[derive(Debug, PartialEq)]
pub struct Explanation {
    pub text: String,
    /// Whether it gives a cause or a purpose, and does not only describe.
    pub gives_reason: bool,
}

/// The first line of `message`, shortened.
pub fn subject(message: &str) -> String {
    shorten(message.trim_start().lines().next().unwrap_or_default().trim_end(), LONGEST_SUBJECT)
}

/// `text` without what templates and bots add to the description of a pull request.
pub(super) fn own_words(text: &str) -> String {
    static HEADING: Cue = cue!(r"^(?:#+ |\*\*[^*]+\*\*:?$|[A-Z][A-Za-z ]{2,20}:$)");
    static CHECKS: Cue =
        cue!(r"^[#* ]*(?i-u:test|verif|validat|checklist|how to test|screenshot|conflicts)");
    static BY_A_BOT: Cue = cue!(r"^<!--.*(?i-u:summary|auto-generated)|^## Summary by |^<details>");
    static SIGNATURE: Cue = cue!(
        r"^(?:<[/a-z!]|🤖|[-=_]{3,}$|[*_>]* ?(?:AI-assisted|Generated (?:with|by)|This was written by)|\(cherry picked )"
    );
    let mut is_checks = false;
    let lines = text[..text.floor_char_boundary(LONGEST_READ)].lines();
    let lines = lines.take_while(|line| !BY_A_BOT.is_match(line)).map(|line| {
        if HEADING.is_match(line.trim_end()) {
            is_checks = CHECKS.is_match(line);
        }
        if is_checks || SIGNATURE.is_match(line) { "" } else { line }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The sentences after the subject of `message`, without those that only repeat it.
fn body(message: &str) -> Vec<Sentence> {
    let (message, subject) = (message.trim_start(), subject(message));
    let shown = subject.strip_suffix('…').map_or(subject.len(), |cut| cut.rfind(' ').unwrap_or(0));
    let rest = message[shown..].trim_start_matches('\r');
    let next = rest.strip_prefix('\n').map(|next| next.trim_start_matches([' ', '\t']));
    let is_wrapped = shown > 55 && next.is_some_and(|next| next.starts_with(char::is_lowercase));
    let goes_on = shown < subject.len() || is_wrapped;
    let rest = if goes_on { format!("…{}", rest.trim_start()) } else { rest.to_owned() };
    let mut seen = FxHashSet::default();
    let mut all = sentences(&own_words(&rest));
    // A squashed log lists its commits' subjects, and the first is often this one in other words.
    let of_subject = stems(&subject);
    let restates = |sentence: &Sentence| {
        let own = stems(&sentence.said);
        sentence.is_item && own.intersection(&of_subject).count() * 3 > own.len() * 2
    };
    all.retain(|sentence| {
        sentence.said != "_"
            && !restates(sentence)
            && !subject.contains(sentence.text.trim_end_matches('.'))
            && seen.insert(sentence.text.clone())
    });
    all
}

fn stems(text: &str) -> FxHashSet<String> {
    words(text).iter().filter(|word| word.len() > 3).map(|word| stem(word).into_owned()).collect()
}

fn gives_reason(Sentence { said, .. }: &Sentence) -> bool {
    REASON.is_match(said) || TROUBLE.is_match(said) || ALTERNATIVE.is_match(said)
}

/// Whether `text` has `name` as code, or as a word too long to be there by chance.
pub fn mentions(text: &str, name: &str) -> bool {
    names(text).iter().any(|it| split_name(&it.text).1 == name && (it.is_code || name.len() > 7))
}

/// The sentences of the redacted `message` that best explain `topic`, in their order and in about `room` bytes.
pub fn explanation(message: &str, topic: &Topic, room: usize) -> Option<Explanation> {
    let all = body(message);
    let wanted = stems(&format!("{} {}", topic.name, topic.written));
    static MEMORY: Cue =
        cue!(r"(?i-u:(?:claude|agents|gemini)\.md|\b(?:rules?|instructions?|guidance)\b)");
    let subject = subject(message);
    let is_on_topic = MEMORY.is_match(&subject) || !stems(&subject).is_disjoint(&wanted);
    let is_list = subject.starts_with("- ") || subject.starts_with("* ");
    let is_about_tests = topic.name.to_lowercase().starts_with("test");
    let worth = |(at, sentence): (usize, &Sentence)| {
        let is_named = mentions(&sentence.text, topic.name);
        let is_other = |name: &str| {
            topic.changed.iter().any(|other| other == name) && !topic.written.contains(name)
        };
        let named = names(&sentence.text);
        let is_about_another =
            !is_named && named.iter().any(|it| it.is_code && is_other(split_name(&it.text).1));
        let shared = stems(&sentence.text).intersection(&wanted).count().min(5) as i32;
        let is_subject = at == 0 && sentence.text.starts_with('…');
        let worth = 8 * i32::from(is_named || is_subject)
            + shared
            + 3 * i32::from(gives_reason(sentence))
            + [4, 2, 1].get(at).unwrap_or(&0)
            - 4 * i32::from(is_about_another)
            - 6 * i32::from(!is_about_tests && CHECKING.is_match(&sentence.said));
        // A commit about something else often adds an instruction on the way.
        let is_unrelated = if topic.name.is_empty() {
            shared < 2 && !(is_on_topic && at < 3)
        } else {
            // A list of changes tells of each in its own item. Only a message's opening speaks for all.
            let is_apart = sentence.is_item && !gives_reason(sentence) || at >= 3;
            let is_apart = is_list || is_apart && topic.changed.len() > FEW_SYMBOLS;
            is_apart && shared <= i32::from(sentence.is_item) && !is_named && !is_subject
        };
        (if is_unrelated { 1 } else { -worth }, at)
    };
    let mut ranked: Vec<_> = all.iter().enumerate().map(worth).collect();
    ranked.sort_unstable();

    let (mut chosen, mut length) = (Vec::new(), 0);
    let is_short = all.iter().map(|it| it.text.len()).sum::<usize>() <= room;
    let least = if is_short { 0 } else { 2 };
    for (_, at) in ranked.into_iter().take_while(|(worth, _)| -worth >= least) {
        let from = at - usize::from(at > 0 && LEANS.is_match(&all[at].said));
        let new: Vec<_> = (from..=at).filter(|at| !chosen.contains(at)).collect();
        let more: usize = new.iter().map(|&at| all[at].text.len()).sum();
        if chosen.is_empty() || length + more <= room {
            chosen.extend(new);
            length += more;
        }
    }
    chosen.sort_unstable();
    // "This enables:" says nothing without what follows it.
    let is_cut_off = |at: usize| {
        all[at].text.ends_with(':') && all[at].length() <= 4 && !chosen.contains(&(at + 1))
    };
    let chosen: Vec<_> = chosen.iter().copied().filter(|&at| !is_cut_off(at)).collect();
    let runs = chosen.chunk_by(|one, next| one + 1 == *next);
    let runs: Vec<_> = runs.map(|run| joined(run.iter().map(|&at| &all[at]))).collect();
    let gives_reason = chosen.iter().any(|&at| gives_reason(&all[at]));
    let text = shorten(&runs.join(" […] "), room * 4 / 3);
    (!text.is_empty()).then_some(Explanation { text, gives_reason })
}
