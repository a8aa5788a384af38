//! Events in commit messages.

use super::anchors::{is_test, named_among, with_edits};
use super::cues::{ALTERNATIVE, HEDGE, LEANS, REASON, TRIED_IN_VAIN, Verdict, event_id};
use super::explanation::own_words;
use super::prose::{Cue, Sentence, cue, sentences};
use crate::history::changes::Change;
use crate::history::git::Message;
use crate::model::EventKind::{Constraint, DeadEnd, Decision, Incident, Revert};
use crate::model::{Event, EventAnchor, EventSource, Link, Speaker};

/// A longer message is a changelog or a squashed log, whose sentences are about other commits.
const LONGEST_MESSAGE: usize = 6000;
const MOST_EVENTS: usize = 3;
const LONGEST_RULE: usize = 200;

/// A tracker's key, a conventional type or an area, before the subject proper.
static PREFIX: Cue = cue!(r"^(?:\[[^\]]*\]:? *|[^ ]+: +)*");
/// Commits that are not about how the code works.
static HOUSEKEEPING: Cue = cue!(
    r"^(?:docs?|style|release|squashed|merge|bump|chore\(deps[^ ]*\))\b|\b(?:typos?|changelog)\b"
);
static REVERTS: Cue = cue!(
    r"^(?:[^ ]+: +)*(?:partially |partly )?(?:revert(?:s|ed|ing)?|roll ?back to|back(?:ed)? out)\b"
);
static FIXES_FAILURE: Cue = cue!(
    r"^(?:fix(?:e[sd])?|avoid|prevent|resolve|plug|(?:don't|do not|no longer))\b.*",
    r"\b(?:regression|deadlocks?|data races?|race conditions?|(?:a|the|fix) race|crash(?:es|ing)?|panics?|segfaults?",
    r"|(?:memory|goroutine|descriptor|resource|connection|handle|fd) leaks?|infinite (?:loop|recursion)|stack overflow",
    r"|data loss|corruption|vulnerabilit(?:y|ies)|cve-\d+|xss|(?:sql|command|code|header) injection|(?:path|directory) traversal|outage)\b",
);
/// The subject is about a test for a failure, or about the words that report one.
static NO_FAILURE: Cue = cue!(
    r"\bregression[- ](?:test|suite)|\b(?:panic|crash) (?:message|report|log)|\btests? for\b|^[^ ]+: (?:provide|improve|mention|clarify) "
);
static HARM_DONE: Cue = cue!(
    r"\b(?:caused|led to|resulted in|introduced) (?:an? |the )?(?:\w+ ){0,2}",
    r"(?:outage|incident|regression|deadlock|crash(?:es)?|data loss|corruption|memory leak)\b|\b(?:broke|took down) prod(?:uction)?\b",
);
/// A sentence in which the author says what this commit does.
static ACT: Cue = cue!(
    r"^(?:(?:so|also|instead|now|therefore|for this reason),? )?(?:(?:we|i|this(?: commit| patch| change| pr)?) (?:now |also |just )?)?",
    r"(?:(?:use|keep|switch|prefer|avoid|skip|store|move|pass|drop|remove|disable|replace|pin|call|return|check|cache|copy",
    r"|ignore|defer|stop|set|run|read|write|load|create|add|limit|sort|wrap|treat|require|retry|lock|force)(?:s|d|ed)?",
    r"|kept|don't|do not|only|always|never|(?:make|made|change|allow)\w* .* because) ",
);
/// Wordings that look like a reason, but only describe.
static DESCRIBES: Cue = cue!(
    r"^(?:(?:i|we) )?(?:also )?add\w* .*\btests?\b|\b(?:don't|do not) (?:really )?(?:have|know)\b|^this \w+ed |\bas we go\b|\b(?:it|things) so that\b|\bused to\b|\bas it (?:is|was|stands)(?:[.,]|$)"
);
static CHOICE: Cue = cue!(r"^(?:use|prefer|switch to|switch to using) ");
static CHOSE: Cue = cue!(
    r"\b(?:i|we)(?:'ve| have)? (?:also )?(?:chose|chosen|opted|decided|went with|settled on)\b",
);
static ON_PURPOSE: Cue = cue!(
    r"\b(?:i|we|is|are|i'm|we're) (?:intentionally|deliberately|purposely|purposefully)\b|\bon purpose\b"
);
/// A rule is the main clause of a short sentence. Elsewhere "must not" describes what the commit does.
static RULE: Cue = cue!(
    r"^(?:[\w'-]+ ){1,4}(?:must (?:not|never|always|only)|should never|must be (?:called|held|kept|run|set|closed|initiali[sz]ed|registered)",
    r" (?:before|after|first|last|in|with|while|once|from))\b",
);
static COMMANDS: Cue = cue!(
    r"^(?:never|do not|don't) (?:remove|change|reorder|inline|rename|simplify|touch) (?:it|this|these|them)\b|^never (?:\w*(?:[^sd ]|ss)|add|read|hold|send|load) "
);
static NO_RULE: Cue = cue!(
    r"\b(?:must|should) \w+ have\b|\bnever (?:happen|occur|be (?:hit|reached))|\bthere should|\b(?:previously|used to|no longer|error:)"
);
static EXPLAINS_ACT: Cue = cue!(
    r"^(?:this|that|it) (?:is|was) (?:done|needed|necessary|required|intentional|deliberate|important)\b"
);

static FIXES: Cue = cue!(
    r"^(?:\[[^\]]*\]:? *|[^ ]+: +)*(?:(?:a |small |minor |quick |another |real )*(?:bug ?|hot)?fix(?:e[sd]|ing)?|bug|correct(?:s|ed)?|repair(?:s|ed)?)(?:[ :(!]|$)"
);
/// A subject about how the code looks or is checked, and not about what it does.
static UPKEEP: Cue = cue!(
    r"^(?:docs?|style|tests?|ci)[:(]|^(?:update|improve|more|add)\w* (?:the )?doc|\b(?:typos?|spelling|grammar|wording|lint\w*|clippy|flake8|pyflakes|pep ?8|mypy|pyright",
    r"|checkstyle|gofmt|rustfmt|fmt|prettier|reformat\w*|code formatting|formats? (?:the )?code\w*|whitespace|indentation|(?:code|coding) style|javadocs?|docstrings?|typing|type (?:hints?|annotations?)",
    r"|(?:merge|rebase) (?:conflicts?|errors?)|pyupgrade|compiler warnings?|(?:apply|run) black)\b|\bfix\w*:? (?:(?:the|a|some|up|few|two|more|failing|broken|flaky|unit|e2e|integration|compiler|wrong) )*",
    r"(?:tests?|docs?|documentation|comments?|warnings?|types?|ci|build|compil\w+|format(?:ting)?|style|imports?|links?)(?:$|[.,(]| (?:\(|and|after|for|on|in|errors?|failures?|issues?)\b| \()",
);
/// A fix that names no fault.
static ON_REQUEST: Cue = cue!(r"\b(?:review\w*|feedback|nits?|(?:pr|bot) comments?|findings)\b");

/// What a commit's subject says that it is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Fix,
    Revert,
    Upkeep,
    Other,
}

pub fn purpose(message: &str) -> Purpose {
    let subject = message.trim_start().lines().next().unwrap_or_default().to_lowercase();
    let subject = subject.trim_end();
    if REVERTS.is_match(subject) && subject.contains(' ') {
        Purpose::Revert
    } else if UPKEEP.is_match(subject) {
        Purpose::Upkeep
    } else if (FIXES.is_match(subject) || FIXES_FAILURE.is_match(&PREFIX.replace(subject, "")))
        && !ON_REQUEST.is_match(subject)
        && !NO_FAILURE.is_match(subject)
    {
        Purpose::Fix
    } else {
        Purpose::Other
    }
}

/// The events in the redacted `message` of the commit `sha`, which made `changes`.
pub fn of_commit(sha: &str, message: &Message, changes: &[Change]) -> Vec<Event> {
    let (subject, body) = message.text.trim().split_once('\n').unwrap_or((message.text.trim(), ""));
    // A first line that stops in mid-sentence is no subject.
    let is_wrapped = body.starts_with(char::is_lowercase);
    let text = if is_wrapped { message.text.clone() } else { format!("{subject}\n\n{body}") };
    let text = own_words(&text);
    let all = sentences(&text[..text.floor_char_boundary(LONGEST_MESSAGE)]);
    let Some((subject, mut body)) = all.split_first().filter(|(subject, _)| subject.is_statement())
    else {
        return Vec::new();
    };
    if text.len() > LONGEST_MESSAGE {
        body = &[];
    }

    let mut found = Vec::new();
    let changed: Vec<_> = changes.iter().filter(|change| change.is_edit).map(anchor).collect();
    let (changes_code, purpose) = (!changed.is_empty(), purpose(&text));
    if purpose == Purpose::Revert {
        let reason =
            body.iter().find(|sentence| sentence.is_statement() && explains_revert(sentence));
        let text = reason.map_or_else(|| subject.text.clone(), |reason| joined(subject, reason));
        found.push((Revert, 0.95, text));
    } else if !HOUSEKEEPING.is_match(&subject.said) {
        let is_incident =
            purpose == Purpose::Fix && subject.length() > 2 && !changed.iter().all(is_test);
        let verdict =
            if is_incident { Some((Incident, 0.8)) } else { of_subject(subject, changes_code) };
        found.extend(verdict.map(|(kind, confidence)| (kind, confidence, subject.text.clone())));
        for (sentence, previous) in body.iter().zip(&all) {
            let Some((kind, confidence)) = of_body(sentence, changes_code) else { continue };
            let means_commit = sentence.opens_paragraph && sentence.said.starts_with("this");
            let context = if means_commit { subject } else { previous };
            let leans = LEANS.is_match(&sentence.said) && context.is_statement();
            let text = if leans { joined(context, sentence) } else { sentence.text.clone() };
            found.retain(|(other, _, earlier)| *other != kind || !text.contains(earlier.as_str()));
            found.push((kind, confidence, text));
        }
    }

    // A sentence that names some of the changed symbols is not about the others.
    let about = |text: &str| {
        let named = [text, &subject.text].map(|text| named_among(&changed, text));
        let named = named.into_iter().find(|named| !named.is_empty());
        named.unwrap_or_else(|| with_edits(Vec::new(), &changed))
    };
    let event = |(kind, confidence, text): (_, _, String)| Event {
        id: event_id(&[sha, &text]),
        anchors: about(&text),
        kind,
        text,
        time: message.time,
        source: EventSource::Commit,
        origin: sha.to_owned(),
        speaker: Speaker::Author,
        author: Some(message.author.clone()),
        confidence,
        in_reply_to: None,
    };
    found.into_iter().take(MOST_EVENTS).map(event).collect()
}

fn anchor(change: &Change) -> EventAnchor {
    let (name, file) = (change.definition.name.to_string(), Some(change.file.to_string()));
    EventAnchor { name, file, link: Link::Edited, state: Some(change.trace().state) }
}

fn joined(first: &Sentence, second: &Sentence) -> String {
    let stop = if first.text.ends_with(['.', '!']) { "" } else { "." };
    format!("{}{stop} {}", first.text, second.text)
}

fn explains_revert(sentence: &Sentence) -> bool {
    static HARM: Cue = cue!(
        r"\b(?:broke|breaks?|breaking|caus(?:e[sd]|ing)|fail(?:s|ed|ing|ures?)|regress\w+|turn(?:s|ed) out)\b"
    );
    REASON.is_match(&sentence.said) || HARM.is_match(&sentence.said)
}

fn gives_reason(said: &str) -> bool {
    REASON.is_match(said) && !DESCRIBES.is_match(said)
}

fn of_subject(subject: &Sentence, changes_code: bool) -> Verdict {
    let said = PREFIX.replace(&subject.said, "");
    if !changes_code || HEDGE.is_match(&said) {
        None
    } else if CHOICE.is_match(&said) && ALTERNATIVE.is_match(&said) {
        Some((Decision, if REASON.is_match(&said) { 0.9 } else { 0.6 }))
    } else {
        (ACT.is_match(&said) && gives_reason(&said)).then_some((Decision, 0.7))
    }
}

fn of_body(sentence: &Sentence, changes_code: bool) -> Verdict {
    let said = PREFIX.replace(&sentence.said, "");
    let has_reason = gives_reason(&said);
    if !sentence.is_statement() || sentence.length() < 6 || HEDGE.is_match(&said) {
        None
    } else if TRIED_IN_VAIN.is_match(&said) && !said.contains("reproduc") && !said.contains("test")
    {
        Some((DeadEnd, 0.8))
    } else if CHOSE.is_match(&said) && (has_reason || ALTERNATIVE.is_match(&said))
        || changes_code && ON_PURPOSE.is_match(&said)
    {
        Some((Decision, if has_reason { 0.9 } else { 0.7 }))
    } else if HARM_DONE.is_match(&said) {
        Some((Incident, 0.7))
    } else if changes_code
        && (RULE.is_match(&said) || COMMANDS.is_match(&said))
        && sentence.text.len() <= LONGEST_RULE
        && !NO_RULE.is_match(&said)
    {
        Some((Constraint, 0.7))
    } else if has_reason && (ACT.is_match(&said) || EXPLAINS_ACT.is_match(&said)) {
        Some((Decision, if ALTERNATIVE.is_match(&said) { 0.9 } else { 0.7 }))
    } else {
        None
    }
}
