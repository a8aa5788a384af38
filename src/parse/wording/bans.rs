//! Finds the phrases that ban something. One with a word that is not understood may be narrower
//! than it looks, and is left unchecked.

use super::sentence::{CONDITIONS, Word, has, has_pair, is_hedged, literal, sentences};
use super::tools::is_manager;
use super::{code, git, paths, tools};
use crate::model::{CueKind, OrderCue};
use crate::parse::requirement::{Check, Requirement};
use crate::text::{WordList, is_among};

const USES: &str =
    "use using run running call calling invoke execute pass add introduce leave start bypass";
/// Words that leave a ban as wide as it was.
static NEUTRAL: WordList = WordList::new(
    "a an the any ever directly manually by hand yourself bare raw plain just avoid command commands flag flags option \
     here anywhere at all this these those it them in to of for with under inside be project repo repository codebase \
     code new file files folder folders directory directories generated auto-generated anything contents delete type \
     types statements calls comments keyword production as package packages manager dependency dependencies management \
     install installing cli etc please circumstances locally automatically git hooks hook pre-commit skip commit stage \
     npx matching patterns like such eg other lockfile lockfiles everywhere root autonomously unprompted dev development server servers build builds",
);
/// After one of these, words that are not understood may narrow a whole list.
const NARROWING: &str = "in on for when if from with after before during to that without as until while where inside \
    outside against into at over via through across within only";
/// These may stand before a negation that opens an order.
const OPENERS: &str = "you we do must should please and but so also agent agents claude absolutely always important \
    critical ai assistants assistant strictly";
pub const CONSENT: &str = "ask asked asks asking request requested requests permission approval approved approves \
    confirmation consent told tells instructed instruction instructs authorized authorizes";
const REASONS: &str =
    "because since as which so it it's they they're instead use prefer always run";

/// What a ban covers.
pub struct Ban<'a> {
    /// Its words, less the items of a list that are not understood.
    pub phrase: Vec<Word>,
    /// The rest of its sentence.
    pub rest: &'a [Word],
    /// The whole instruction.
    pub whole: &'a [Word],
    /// Whether it is an order, and not the second half of a choice.
    pub is_order: bool,
}

/// What the claims' reader, which knows several languages, has recognised.
pub fn of_cue(cue: &OrderCue, words: &[Word], check: &mut Check) {
    let call = cue.subject.split_once('(').map_or("", |(_, call)| call.trim_end_matches(')'));
    let branch = || cue.label.rsplit(' ').next().unwrap_or_default().to_owned();
    let command = |command: &str| Requirement::NoCommand { command: command.into() };
    check.unless_asked |= cue.kind == CueKind::Gate;
    check.requires.push(match cue.label.as_str() {
        "force-pushing" => return check.requires.extend(git::force_push(words)),
        _ if cue.subject.starts_with("Edit(")
            && words
                .windows(2)
                .any(|pair| pair[0].is_code && pair[0].path().is_none() && pair[1].is("in")) =>
        {
            return;
        }
        _ if cue.subject.starts_with("Edit(") => paths::no_edit(call),
        _ if cue.subject.starts_with("Read(") => Requirement::NoRead { path: call.into() },
        label if label.starts_with("pushing to") => Requirement::NoPushTo { branch: branch() },
        label if label.starts_with("committing on") => Requirement::NoCommitOn { branch: branch() },
        label if label.starts_with("running `") => {
            return check.requires.extend(tools::spelt_out(call).iter().map(|one| command(one)));
        }
        _ if call.contains("--no-verify") => command("--no-verify"),
        // The cue gives a whole call as an example. Its operands are no part of the ban.
        _ => {
            let is_example =
                |word: &&str| is_among(word, "origin main topic -m message 1 HEAD build true -fd");
            command(&call.split(' ').filter(|word| !is_example(word)).collect::<Vec<_>>().join(" "))
        }
    });
}

/// Adds the bans in `words`. Those on text need `is_general`: nothing around them may narrow them.
pub fn find(words: &[Word], is_general: bool, check: &mut Check) {
    if sentences(words).any(is_exception) {
        return;
    }
    let (first, mut banned) = (check.requires.len(), Vec::new());
    // "If the build fails, look at the log. Do not run `make clean`."
    let mut is_in_case = false;
    for sentence in sentences(words) {
        let (sentence, is_gate) = without_consent(sentence);
        let before = check.requires.len();
        for (start, is_order) in (0..sentence.len()).filter_map(|at| opening(sentence, at)) {
            let (opener, (phrase, rest)) = (&sentence[..start], phrase(&sentence[start..]));
            if has(opener, CONDITIONS) || is_hedged(opener) || goes_on_narrowed(rest) {
                continue;
            }
            let found = &mut check.requires;
            found
                .extend(is_order.then(|| git::banned(phrase, opener, words)).into_iter().flatten());
            let is_firm =
                is_general && !has(phrase, "avoid") && (is_order || !has(opener, "for in"));
            found.extend(code::classes(phrase).filter(|_| is_firm && is_order));
            found.extend(paths::new_files(phrase).filter(|_| is_order));
            let Some(phrase) = understood(phrase) else { continue };
            let ban = Ban { phrase, rest, whole: words, is_order };
            if let Some(paths) = paths::banned(&ban) {
                found.extend(paths);
            } else if !is_placed(&ban.phrase) && !is_in_case {
                found.extend(tools::banned(&ban, opener));
                found.extend(code::banned(&ban.phrase).filter(|_| is_firm));
            }
            banned.extend(ban.phrase);
        }
        check.unless_asked |= is_gate && check.requires.len() > before;
        is_in_case |= sentence.first().is_some_and(|first| first.is("if when in during while"));
    }
    if check.requires.len() == first && is_general {
        check.requires.extend(sentences(words).flat_map(tools::chosen));
    }
    let others = words.iter().filter(|word| {
        (word.is_code || is_manager(word)) && !banned.iter().any(|it| it.text == word.text)
    });
    check.instead.extend(others.map(|word| literal(&word.text)).filter(|text| !text.is_empty()));
}

fn is_exception(sentence: &[Word]) -> bool {
    let is_consent = has(sentence, CONSENT) && !has(sentence, "needed necessary need needs");
    has(sentence, "except exception exceptions unless")
        && !is_consent
        && !has_pair(sentence, "no without", "exception exceptions")
        || has(sentence, "fine ok okay allowed acceptable") && !has(sentence, "not")
}

/// `sentence` less a clause that leaves it to the user, and whether it had one.
fn without_consent(sentence: &[Word]) -> (&[Word], bool) {
    let opener = sentence.iter().position(|word| word.is("unless without until"));
    let consent = opener.filter(|&at| has(&sentence[at..], CONSENT));
    (
        &sentence[..consent.unwrap_or(sentence.len())],
        consent.is_some() || has(sentence, "unprompted"),
    )
}

/// If a ban opens at `at`: where its phrase starts, and whether it is an order and not the second half of a choice.
fn opening(sentence: &[Word], at: usize) -> Option<(usize, bool)> {
    let (before, word) = (&sentence[..at], &sentence[at]);
    if !word.is("not no instead rather forbidden banned prohibited") {
        return None;
    }
    let clause = before.rsplit(|word| word.is(", : — (")).next().unwrap_or_default();
    // A full stop is often left out after a code span.
    let clause = match clause {
        [.., code, last] if code.is_code && last.is("do") => &clause[clause.len() - 1..],
        _ => clause,
    };
    let follows_command =
        at < 9 && before.iter().rev().take(2).any(|it| it.command().is_some() || is_manager(it));
    let is_choice = (has(before, "use used run always only") || follows_command)
        && !has(before, "no") && !has(clause, "not")
 // "Run the tests in `e2e/` with `a`, not `b`" holds only there.
 && !before.windows(2).any(|pair| pair[0].is("in under for") && pair[1].path().is_some());
    if word.is("instead rather") {
        let is_choice =
            is_choice || sentence.get(at + 2)?.is("using running") && !has(before, "not no");
        return (is_choice && sentence.get(at + 1)?.is("of than")).then_some((at + 2, false));
    } else if !word.is("not no") {
        if at == 0 && sentence.get(1)?.is(":") {
            return Some((2, true));
        }
        // "`sudo` is forbidden."
        let is_subject = before.iter().all(|it| it.is_code || it.is("is are strictly — , and or"));
        return (is_subject && sentence[at + 1..].iter().all(|it| it.is("—")))
            .then_some((usize::from(sentence[0].is("—")), true));
    }
    let has_verb = sentence.get(at + 1).is_some_and(|next| {
        next.is(USES)
            || next.is(paths::EDITS)
            || next.is(git::VERBS)
            || next.is("avoid ever manually directly automatically proactively create stage be")
    });
    // "In tests, never …" and "Server code: never …" hold only there.
    let is_placed = has(before, "in for on inside") && !is_choice;
    let opens = clause.iter().all(|word| word.is(OPENERS)) && !is_placed;
    let is_labelled = at < 5 && before.last().is_some_and(|last| last.is(":")) && !is_placed;
    match word.text.as_str() {
        "not" if has_verb && (opens || sentence[at + 1].is("be")) => Some((at + 1, true)),
        "not"
            if is_choice
                && !has_verb
                && !before.last()?.is("is are does do but")
                && !sentence.get(at + 1)?.is("with") =>
        {
            Some((at + 1, false))
        }
        "not" if !before.is_empty() && !is_placed && sentence.get(at + 1)?.is("bare") => {
            Some((at + 1, true))
        }
        _ if at == 0 || word.is("not") && (is_labelled || opens && has(clause, "do")) => {
            Some((at + 1, true))
        }
        _ => None,
    }
}

/// `words` split where the ban that they start with ends.
fn phrase(words: &[Word]) -> (&[Word], &[Word]) {
    let ends = |&at: &usize| {
        words[at].is("— : ( ) not because since so instead forbidden banned prohibited")
            || words[at].is(", and") && words.get(at + 1).is_some_and(|next| next.is(REASONS))
    };
    let end = (0..words.len()).find(ends).unwrap_or(words.len());
    // In "`a` not `b`, `c` not `d`" the next choice starts after the comma.
    match &words[..(end + 1).min(words.len())] {
        [.., comma, next, not] if comma.is(",") && next.is_code && not.is("not") => {
            words.split_at(end - 2)
        }
        _ => words.split_at(end),
    }
}

/// Whether the ban is narrowed in or after a remark in brackets.
fn goes_on_narrowed(rest: &[Word]) -> bool {
    let after = rest.iter().skip_while(|word| !word.is(")")).skip(1);
    let mut after = after.take_while(|word| !word.is("— : , because since"));
    rest.first().is_some_and(|end| end.is("( )")) && !after.all(is_understood)
}

fn is_understood(word: &Word) -> bool {
    word.is_code
        || NEUTRAL.has(&word.text)
        || word.is(", or and nor is are")
        || word.is(USES)
        || word.is(paths::EDITS)
        || tools::managers(word).next().is_some()
}

/// `phrase` less the items of its list that are not understood, unless they may narrow the others.
fn understood(phrase: &[Word]) -> Option<Vec<Word>> {
    let mut kept = Vec::new();
    for (index, item) in phrase.split(|word| word.is(", or and nor")).enumerate() {
        if item.iter().all(is_understood) {
            kept.extend_from_slice(item);
        } else if has(item, NARROWING) || index == 0 && item.iter().any(|word| word.is_code) {
            return None;
        } else if index == 0 {
            let is_verb =
                |word: &&Word| word.is(USES) || word.is(paths::EDITS) || word.is("commit stage");
            kept.extend(item.first().filter(is_verb).cloned());
        } else if item.iter().any(|word| word.is_code) {
            // It may have a verb of its own, which then holds for the items after it.
            break;
        }
    }
    Some(kept)
}

/// "`a` in `b`" bans neither.
fn is_placed(phrase: &[Word]) -> bool {
    let has_code = |words: &[Word]| words.iter().any(|word| word.is_code);
    (0..phrase.len()).any(|at| {
        let is_place = phrase[at].is("in to of for under inside")
            || phrase[at].is("with as") && has_code(&phrase[..at]);
        is_place && has_code(&phrase[at..])
    })
}
