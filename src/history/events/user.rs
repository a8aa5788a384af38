//! What a user says that is worth keeping: rules, corrections and decisions. Most messages only steer one task.

use super::cues::{ALTERNATIVE, HEDGE, REASON, Remark, TRIED_IN_VAIN, Verdict, joined, remarks_by};
use super::prose::{Cue, Sentence, cue, names, sentences};
use super::signals::{self, LOOKS, Message, OBLIGES, OPINES, OPPOSES, REQUESTS};
use crate::model::EventKind::{Constraint, Correction, DeadEnd, Decision, Incident};

/// What a user "says" at greater length was pasted: a log, a specification, somebody else's rules.
const LONGEST_MESSAGE: usize = 8000;
/// A message is kept as a whole up to this length. Longer ones hold several matters.
const LONGEST_WHOLE: usize = 600;

static LEAD_IN: Cue = cue!(
    r"^(?:(?:and|also|but|oh|ok|okay|so|please|remember|important|note|rule|btw|again|one more thing)\b[,:]? +(?:that |to )?)*"
);
static FROM_NOW_ON: Cue = cue!(
    r"^(?:from now on|going forward|in (?:the )?future,|as a rule)\b|^(?:use|don't|do not|keep|run|only) .*\b(?:from now on|going forward)\b"
);
static ALWAYS: Cue = cue!(
    r"^(?:(?:we|you) (?:should |must )?)?(?:always|never(?: ever)?|don't ever|do not ever|make sure (?:to|you) (?:always|never)) (\w+|_)"
);
/// Words after "always" or "never" that describe or complain, and do not command.
static NO_COMMAND: Cue = cue!(
    r"^(?:mind|been|seen|saw|had|got|gets?|did|knew|thought|heard|said|told|ran|made|wrote|forget|forgot|seem|see|the|a|an|so|too|in|on|at|again|before",
    r"|good|nice|happy|end|know|\w+[^e]ed|\w{3,}ing|\w+[^su]s)$",
);
static MUST: Cue = cue!(r"\b(?:must (?:never|always|not|only)|should (?:never|always)) \w+");
static NO_RULE: Cue = cue!(
    r"\b(?:must|should) \w+ (?:have|happen)\b|\b(?:says?|said|error|warning|told|claims?)\b.*\b(?:must|should)\b|^(?:it|this|that) must not be\b|\bi (?:must|should)\b"
);
static FORBIDS: Cue = cue!(r"^(?:don't|do not) ");
static OBJECTS: Cue = cue!(
    r"^(?:(?:no|nope|wrong|stop|wait|actually)(?:[,.!:;]+| ?[-–—]+)(?: |$))+|^(?:that's|that is|this is) (?:wrong|incorrect|not (?:right|correct|what i))\b"
);
static DIRECTS: Cue = cue!(
    r"\b(?:don't|do not|never|use|should(?:n't)?|must|instead|keep|put|revert|undo|leave|remove|belongs?|has to|needs? to)\b"
);
static AGREES: Cue = cue!(
    r"\b(?:thanks|thank you|(?:that's|it's|is|looks) (?:fine|ok|okay|good|all)|go ahead|never ?mind|don't (?:worry|bother|know|think|care|mind|have|see|understand)|no need)\b"
);
static USER_CHOSE: Cue = cue!(
    r"^(?:let's|we'll|we will|we're going to) (?:use|go with|keep|stick with|switch to)\b|\b(?:i|we)(?:'ve| have)? (?:chose|decided|opted|went with|settled on)\b"
);
static HARM_DONE: Cue = cue!(
    r"\b(?:caused|led to|had) (?:an? |the )?(?:\w+'?s? ){0,3}(?:outage|incident|data loss)\b",
    r"|\b(?:broke|crashed|took down|brought down) prod(?:uction)?\b|\b(?:crashed|deadlocked|broke|went down) in prod(?:uction)?\b",
);
/// A program that starts an agent tells it who it is, and its rules are for that one run.
static GIVES_ROLE: Cue = cue!(r"(?m)^You are (?:an?|the|one of|\w+ing (?:an?|the|in|as)) ");
/// A finding that a reviewer wrote and the user pasted.
static REVIEW_NOTE: Cue = cue!(
    r"^[\[*( ]*(?:CRITICAL|HIGH|MEDIUM|LOW|NIT|Nit|P[0-3])\b|(?:High|Medium|Low) Severity|\w\.[a-z]{1,4}(?::\d+|:? \(?lines? \d|: )|\bIn `?@[\w./-]+"
);
/// About this task's next step, and not about the code.
static STEERS: Cue = cue!(
    r"\b(?:(?:don't|do not|not|to|please|just|then|and|first|you) (?:commit|push|merge|rebase|continue)|this (?:pr|branch|task|change|turn|session)",
    r"|for now|right now|(?:yet|today)\b|this time|let's see|ignore (?:this|that|it)|(?:don't|do not) (?:run|worry|bother|edit|implement|do anything|make any|change any|modify any|write any))",
);
static CONCEDES: Cue = cue!(
    r"^.{0,30}(?:[Yy]ou(?:['’]re| are) (?:\w+ )?right|(?i-u:(?:good|fair|great|excellent|valid) (?:point|call|catch|insight|push)",
    r"|\bagreed?\b|understood|makes sense|my mistake|i was wrong))|^(?:Right|Correct)\b",
);
static IS_PASSING: Cue = cue!(
    r"\b(?:(?:in|for|on|of) this (?:pr|branch|task|review|turn|session|run)|for now|right now|this time|yet|today)\b"
);
/// A question that only asks for assent.
static TAG: Cue = cue!(
    r"(?i-u:[ ,]*\b(?:what do you think|wdyt|right|yeah|ok|okay|no|or|thoughts|makes sense|isn't it) ?\?+) *$"
);
/// An agent agrees with nearly anybody who asks for its opinion.
static ASKS_OPINION: Cue = cue!(r"(?i-u:what do you think|wdyt)");
/// A question, with or without its mark.
static ASKS: Cue = cue!(
    r"\?|\b(?:should(?:n'?t)? (?:we|i|it)|can you|could you)\b| right$|^(?:(?:and|but|so|ok|okay|also|then|wait|hmm+)[ ,]+)*",
    r"(?:why|how|what|(?:can|could|would|is|are|does|did) (?:we|you|i|it|this|that|there|the)|do (?:we|you|i))\b",
);
/// Points at something that only the conversation shows.
static POINTS: Cue = cue!(r"\b(?:it|this|that|these|those|they|here|above)\b");
/// The words of the agent that a message opens with, before its answer to them.
static QUOTES_BACK: Cue = cue!(r#"^\s*["“][^"”]{20,}["”](?: *\n\s*| +([Nn]o\b))"#);
/// Asks the agent to write down the rule that follows.
static DICTATES: Cue = cue!(
    r"^(?:\w+,? ){0,3}(?i-u:add|put|note|write|record|document|update)\b.{0,40}\b(?i-u:(?:agents|claude|gemini)\.md)",
    r"(?::| [-–—]+|(?: to \w+)? that| about| saying) +",
    r"|(?i-u:\b(?:add|save|log) a memory|^(?:please )?remember)(?: that|:) +|(?i-u:\b(?:add|save|log) a memory to) +",
);

/// What the agent said and did around a message.
#[derive(Default, Clone, Copy)]
pub struct Around<'a> {
    pub before: Option<&'a str>,
    pub reply: Option<&'a str>,
}

/// The remarks in one redacted `message`.
pub fn remarks(message: &str, around: Around) -> Vec<Remark> {
    let is_review = message.lines().any(|line| line.ends_with(" Severity"));
    if message.len() > LONGEST_MESSAGE || is_review || GIVES_ROLE.is_match(message) {
        return Vec::new();
    }
    let message = &*QUOTES_BACK.replace(message, "$1");
    let all = untagged(message);
    let correction = around.before.and_then(|answer| correction(&all, answer));
    let (mut found, used) =
        correction.map_or((Vec::new(), 0), |(remark, used)| (vec![remark], used));
    found.extend(all[used..].iter().filter_map(dictated));
    found.extend(remarks_by(&all[used..], of_sentence));
    if found.is_empty() {
        found.extend(of_message(message, all, around));
    }
    found
}

/// The sentences of `message`. "It should be lazy, right?" states something, and "it is lazy, right?" asks.
fn untagged(message: &str) -> Vec<Sentence> {
    let all = sentences(message);
    let Some(tag) = TAG.find(message.trim_end()) else { return all };
    let rest = sentences(&message[..tag.start()]);
    let takes_a_stand = |it: &Sentence| OBLIGES.is_match(&it.said) || OPINES.is_match(&it.said);
    if rest.len() < all.len() || rest.last().is_some_and(takes_a_stand) { rest } else { all }
}

/// The rule in "add to AGENTS.md that ...".
fn dictated(sentence: &Sentence) -> Option<Remark> {
    let rule = &sentence.text[DICTATES.find(&sentence.text)?.end()..];
    let is_rule = sentence.is_statement() && rule.split(' ').count() >= 3 && is_standing(rule);
    (is_rule && of_sentence(sentence).is_none()).then(|| (Constraint, 0.9, rule.to_owned()))
}

/// Whether `text` holds beyond the task that it was said in.
pub fn is_standing(text: &str) -> bool {
    let said = text.to_lowercase();
    !REVIEW_NOTE.is_match(text) && (FROM_NOW_ON.is_match(&said) || !IS_PASSING.is_match(&said))
}

/// A short message as a whole, since people seldom put a demand and its reason in one sentence.
fn of_message(text: &str, all: Vec<Sentence>, around: Around) -> Option<Remark> {
    if text.len() > LONGEST_WHOLE || REVIEW_NOTE.is_match(text) {
        return None;
    }
    let (questions, statements): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| ASKS.is_match(&it.said));
    let is_conceded =
        around.reply.is_some_and(|reply| CONCEDES.is_match(reply)) && !ASKS_OPINION.is_match(text);
    let (has_question, is_first) = (!questions.is_empty(), around.before.is_none());
    let message = Message { text, statements: &statements, has_question, is_first, is_conceded };
    if signals::weight(&message) < signals::ENOUGH {
        return None;
    }
    let kept = joined(&statements);
    let kind = if statements.iter().any(is_general_ban) && is_standing(&kept) {
        Constraint
    } else if !is_first && (is_conceded || OPPOSES.is_match(&statements.first()?.said)) {
        Correction
    } else {
        Decision
    };
    Some((kind, 0.6, kept))
}

/// Whether `sentence` rules something out in words that hold outside the conversation.
fn is_general_ban(Sentence { said, .. }: &Sentence) -> bool {
    static BANS: Cue = cue!(
        r"\b(?:we|there) (?:should|must)(?: not|n'?t| only| be (?:only|just))\b|\bwe (?:don'?t|do not|never) (?:want|care|support|use|call|need [^t])"
    );
    BANS.is_match(said) && ![&POINTS, &LOOKS, &STEERS].iter().any(|it| it.is_match(said))
}

/// The one sentence that stands for an event's `text`: for a correction, the one that says what to do.
pub fn main_sentence(text: &str) -> String {
    let all = sentences(text);
    let main = all.iter().find(|sentence| DIRECTS.is_match(&sentence.said)).or(all.first());
    main.map_or(text, |main| &main.text).to_owned()
}

/// A message that opens by objecting and says what to do, with the reason if one follows.
/// Also gives the number of its sentences that are used.
fn correction(all: &[Sentence], answer: &str) -> Option<(Remark, usize)> {
    let first = all.first().filter(|first| OBJECTS.is_match(&first.said))?;
    let at = usize::from(first.length() <= 5 && !DIRECTS.is_match(&first.said));
    let demand =
        all.get(at).filter(|demand| demand.is_statement() && DIRECTS.is_match(&demand.said))?;
    let rest = OBJECTS.replace(&demand.said, "");
    // "No" to a question is an answer, and "wait" or "actually" may only add a thought.
    let is_soft = answer.trim_end().ends_with('?')
        || first.said.starts_with("wait")
        || first.said.starts_with("actually");
    let is_firm = FORBIDS.is_match(&rest) || rest.contains("instead");
    let fewest_words = if POINTS.is_match(&rest) { 6 } else { 4 };
    let is_empty = rest.split(' ').count() < fewest_words && !rest.contains('_');
    if is_empty
        || (is_soft && !is_firm)
        || AGREES.is_match(&rest)
        || HEDGE.is_match(&rest)
        || STEERS.is_match(&rest)
        || commands(&rest)
    {
        return None;
    }
    static EXPLAINS: Cue = cue!(r"^(?:the|it|it's|that|this|they|we|our|_) ");
    let explains = |next: &&Sentence| {
        let is_reason = EXPLAINS.is_match(&next.said) || REASON.is_match(&next.said);
        is_reason && !next.opens_paragraph && next.is_statement() && of_sentence(next).is_none()
    };
    let used = at + 1 + usize::from(all.get(at + 1).filter(explains).is_some());
    Some(((Correction, 0.8, joined(&all[..used])), used))
}

/// Whether `said` opens as a standing order.
fn commands(said: &str) -> bool {
    // "You always ..." is a complaint, unless it has a "should" or "must".
    let complains = said.starts_with("you always") || said.starts_with("you never");
    FROM_NOW_ON.is_match(said)
        || ALWAYS.captures(said).is_some_and(|found| !complains && !NO_COMMAND.is_match(&found[1]))
}

fn of_sentence(sentence: &Sentence) -> Verdict {
    let unopposed = OBJECTS.replace(&sentence.said, "");
    let said = LEAD_IN.replace(&unopposed, "");
    let has_reason = REASON.is_match(&said);
    let only_points = sentence.length() < 6 && POINTS.is_match(&said);
    if sentence.length() < 3 || only_points || !is_standing(&sentence.text) {
        None
    } else if commands(&said) {
        Some((Constraint, 0.9))
    } else if MUST.is_match(&said) && ![&NO_RULE, &REQUESTS].iter().any(|it| it.is_match(&said)) {
        Some((Constraint, 0.8))
    } else if FORBIDS.is_match(&said)
        && has_reason
        && !AGREES.is_match(&said)
        && !said.contains(" yet")
    {
        names(&sentence.text).iter().any(|name| name.is_code).then_some((Constraint, 0.6))
    } else if HARM_DONE.is_match(&said) {
        Some((Incident, 0.8))
    } else if TRIED_IN_VAIN.is_match(&said) && (said.starts_with("we ") || said.contains("already"))
    {
        Some((DeadEnd, 0.7))
    } else {
        (USER_CHOSE.is_match(&said) && (has_reason || ALTERNATIVE.is_match(&said)))
            .then_some((Decision, 0.8))
    }
}
