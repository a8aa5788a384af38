//! What a model says that is worth keeping: the cause of a fault, a decision, a dead end. It sets no
//! rules: what it repeats of the user's or of its instructions is no news.

use super::cues::{
    ALTERNATIVE, HEDGE, LEANS, REASON, Remark, TRIED_IN_VAIN, Verdict, joined, remarks_by,
};
use super::prose::{Cue, Sentence, cue, sentences};
use crate::model::EventKind::{self, DeadEnd, Decision, Incident, Revert};

/// A passage ends with the sentence that takes it past the first length, and never passes the second.
const PASSAGE: [usize; 2] = [260, 520];
const MOST_TRIES: usize = 3;

static MODEL_CHOSE: Cue = cue!(
    r"\bi(?:'ve| have)? (?:(?:deliberately|intentionally) \w+|chose|chosen|decided|opted|went with|settled on|picked)\b"
);
static MODEL_USED: Cue = cue!(r"^i(?:'ve| have|'m)? (?:used|using|kept|switched|made|put)\b");
/// How the agent goes about its work is no decision about the code.
static PROCEDURE: Cue = cue!(
    r"\b(?:to (?:read|look|search|check|ask|start|run|investigate)|grep|sandbox|permissions?|the (?:\w+ )?tool)\b"
);
static WAS_WRONG: Cue = cue!(
    r"\b(?:that|this|my|the) (?:\w+ )?(?:approach|attempt|fix|idea|strategy|workaround) (?:was (?:wrong|a mistake|flawed|incorrect)",
    r"|(?:didn't|did not|doesn't|does not|won't|can't|cannot) work|failed|backfired)\b|\b(?:was|is|be) a dead end\b",
);
static TOOK_BACK: Cue =
    cue!(r"^(?:i|we)(?:'ve| have| had to)? (?:reverted|revert|rolled back|backed out)\b");
static DIAGNOSES: Cue = cue!(
    r"\broot cause(?: (?:is|was|confirmed|found|identified|of .+ (?:is|was))\b| ?[:!.—]|$)|\bthe (?:(?:real|actual|core|main|key|underlying|original) )?(?:issue|problem|bug|cause|culprit)(?: here)?(?: (?:is|was)\b| ?:)",
    r"|\b(?:i (?:can |now )?(?:see|understand)|found|identified) (?:the (?:\w+ )?(?:issue|problem|bug|cause|culprit)\b|it!)|^(?:problem|cause|bug|what (?:was|went) wrong):",
    r"|\b(?:was|were) caus(?:ed by|ing)\b|\bbug where\b",
);
static BLAMES: Cue = cue!(
    r"\b(?:fail(?:s|ed|ing)?|broke|breaks|crash\w*|hangs?|throws?|threw|happen\w*|(?:re)?appears?|\w+n't \w+|never \w+|becomes?|returns?|skips?)\b.{0,90}\bbecause\b.*_",
    r"|_.*\b(?:fails?|breaks|crashes|hangs|throws|becomes|returns|skips)\b.{0,90}\bbecause\b|\b(?:error|failure|breakage|crash|regression|bug)s? (?:comes?|came|stems?) from\b",
);
static MENDS: Cue = cue!(
    r"\bthe fix (?:is|was) (?:to|a|an|simple|straightforward)\b|^(?:the )?fix(?: is)?: |^the fix uses\b"
);
static CHOOSES: Cue = cue!(
    r"^(?:instead of|rather than) .+, (?:we|i|it)\b|\b(?:is|are|was) (?:intentional|deliberate|on purpose|by design)\b.*\b(?:since|because|so)\b",
    r"|\b(?:is the|^the|, the) (?:\w+ )?(?:right|correct|cleaner|better|proper|safest) (?:\w+ )?(?:fix|approach|call|solution)\b",
);
/// Tells what the choice in the sentence before it is good for.
static JUSTIFIES: Cue =
    cue!(r"^(?:this|that)(?: way| approach)?,? (?:avoids|keeps|prevents|guarantees)\b");
/// The agent has found something out, and the fault follows.
static DISCOVERS: Cue = cue!(
    r"^(?:found it|there it is|confirmed|now it's clear|(?:now )?i (?:now )?(?:see|have|understand) the (?:full|complete) (?:picture|mechanism))\b"
);
static LACKS: Cue =
    cue!(r"\b(?:doesn't|does not|never|only|isn't|is not|can't|cannot|ignores?|missing|omits)\b");
/// The cues of a passage, the surest first, and whether it counts only once the agent has acted on it.
static PASSAGES: [(&Cue, EventKind, bool); 6] = [
    (&DIAGNOSES, Incident, false),
    (&BLAMES, Incident, true),
    (&MENDS, Incident, true),
    (&DISCOVERS, Incident, true),
    (&CHOOSES, Decision, true),
    (&JUSTIFIES, Decision, true),
];
/// Only looks for the cause, or sums up an issue of the tracker.
static SEARCHES: Cue = cue!(
    r"^(?:now,? |first,? )?(?:let me|let's|i'll|i will|i need to|want me|would you|shall i|should i)\b|[-—] let me\b|\bissue (?:is|was) about\b|^if\b|\bi'm (?:checking|pulling|reading|looking)\b|\bmight\b|\b(?:may|could) be\b|\b(?:likely|suggests|i (?:don't|do not|can't) see)\b"
);
/// A fault of the agent's tools or of its last edit, which tells nothing about the code.
static PASSING_FAULT: Cue = cue!(
    r"\b(?:sandbox|accidentally|i forgot|my (?:\w+ )?(?:edit|patch|amend|command)|(?:patch|edit) (?:didn't|failed)|coverage|not installed|failing test|test assertion|(?:is|was) (?:that )?(?:the|my) test|expected (?:value|output)|alignment|lint(?:er|ing)?|compil(?:e|er|ation)|unused|typo|syntax error|diagnostics?|gofmt|formatting|pre-existing|unrelated|(?:already|just) (?:fixed|addressed))\b"
);
/// Says that there is something to tell, and tells nothing.
static ANNOUNCES: Cue = cue!(
    r"^(?:[^ ]+ ){0,8}(?:issues?|problem|bug|cause|clear(?:ly)?|confirmed|it|picture|mechanism)(?: now)?[.!]$"
);

/// The remarks in one redacted `message`. `lasts` is whether the edits that go with it do, if there are any.
pub fn remarks(message: &str, lasts: Option<bool>) -> Vec<Remark> {
    // JSON is a report to a program, such as the findings of a review.
    if message.starts_with('{') {
        return Vec::new();
    }
    let mut found = remarks_by(&sentences(message), of_sentence);
    if found.is_empty() && lasts != Some(false) {
        static HEADING: Cue = cue!(r"(?m)^#+ +((?i-u:root cause|(?:the )?problem)):? *$");
        static CODE: Cue = cue!(r"(?s):\**\n+ *```.*?```");
        let all = sentences(&CODE.replace_all(&HEADING.replace_all(message, "$1:"), ": […]\n\n"));
        let mut cues = PASSAGES.iter().filter(|(.., needs_edit)| lasts.is_some() || !needs_edit);
        found.extend(cues.find_map(|&(cue, kind, _)| {
            let places = (0..all.len()).filter(|&at| cue.is_match(&all[at].said));
            let told = places.take(MOST_TRIES).find_map(|at| passage(&all, at))?;
            Some((kind, 0.7, joined(told)))
        }));
    }
    found
}

fn is_doubt(Sentence { said, .. }: &Sentence) -> bool {
    said.contains('?') || SEARCHES.is_match(said) || HEDGE.is_match(said)
}

/// The sentence `at`, with enough of those around it to be understood alone.
fn passage(all: &[Sentence], at: usize) -> Option<&[Sentence]> {
    let cued = Some(&all[at]).filter(|it| !is_doubt(it))?;
    // A fix says little without the fault before it.
    let leans = LEANS.is_match(&cued.said) || MENDS.is_match(&cued.said);
    let from = if ANNOUNCES.is_match(&cued.said) {
        // "Found it. Let me check." is often followed by the finding.
        at + 1 + usize::from(all.get(at + 1).is_some_and(is_doubt))
    } else {
        at - usize::from(leans && at > 0 && !is_doubt(&all[at - 1]))
    };
    let (mut to, mut length) = (from, 0);
    while let Some(next) = all.get(to).filter(|next| !is_doubt(next))
        && (length < PASSAGE[0] || to <= at || all[to - 1].text.ends_with(':'))
        && length + next.text.len() <= PASSAGE[1]
    {
        (to, length) = (to + 1, length + next.text.len());
    }
    let told = &all[from..from + all.get(from..to)?.iter().rposition(Sentence::is_statement)? + 1];
    let is_substantial = told.iter().map(Sentence::length).sum::<usize>() >= 12;
    let is_passing = told.iter().take(2).any(|it| PASSING_FAULT.is_match(&it.said));
    let is_fault = |it: &Sentence| it.said.contains('_') && LACKS.is_match(&it.said);
    let is_empty_find = DISCOVERS.is_match(&cued.said)
        && !DIAGNOSES.is_match(&cued.said)
        && !told.iter().take(2).any(is_fault);
    (is_substantial && !is_passing && !is_empty_find).then_some(told)
}

fn of_sentence(sentence: &Sentence) -> Verdict {
    let said = &sentence.said;
    let (has_reason, has_alternative) = (REASON.is_match(said), ALTERNATIVE.is_match(said));
    if sentence.length() < 7 || PROCEDURE.is_match(said) {
        None
    } else if WAS_WRONG.is_match(said) || (TRIED_IN_VAIN.is_match(said) && said.contains('_')) {
        Some((DeadEnd, 0.7))
    } else if TOOK_BACK.is_match(said) && has_reason {
        Some((Revert, 0.7))
    } else if has_reason
        && has_alternative
        && (MODEL_CHOSE.is_match(said) || MODEL_USED.is_match(said))
    {
        Some((Decision, 0.8))
    } else {
        (MODEL_CHOSE.is_match(said) && (has_reason || has_alternative)).then_some((Decision, 0.7))
    }
}
