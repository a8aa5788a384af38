//! Steps that must come before a commit, a push or a pull request.

use super::due::{Due, due};
use super::sentence::{
    CONDITIONS, Word, has, has_only, has_pair, is_command, is_conditional, is_hedged, literal,
    may_be_command, order, sentences, words,
};
use crate::model::OrderCue;
use crate::parse::requirement::{Moment, Requirement};
use crate::text::is_among;

/// Kinds of step, each with the words that name it.
const KINDS: [(&str, &str); 4] = [
    ("test", "test tests"),
    ("lint", "lint linter linters linting clippy"),
    ("format", "format formatter formatters formatting"),
    ("typecheck", "typecheck type-check typechecks typechecking type-checking typing"),
];
/// In a longer sentence the moment may belong to another clause than the command.
const LONGEST_ORDER: usize = 44;
/// Programs that only look or move about.
const IDLE: &str = "git gh cat grep rg find rm jj cd export source";
/// A command with one of these words sets something up, and is not due each time.
const SETUP: &str = "install sync dev start serve view changeset init login";
/// After any change of code, only a command with one of these in it can be due.
const CHECKS: &str = "test spec lint fmt format check build clippy vet tsc mypy pyright ruff biome prettier valid verify \
    fix compile commit analy quality";

/// The steps that `line` chains. One that runs in a folder is due after edits there.
fn chained(line: &str, due: &Due) -> Vec<(String, Due)> {
    let (mut due, mut found) = (due.clone(), Vec::new());
    for part in line.split(" #").next().unwrap_or_default().split("&&").map(str::trim) {
        let command = literal(part);
        if let Some(folder) = command.strip_prefix("cd ").filter(|_| due.after.is_empty()) {
            due.after.push(format!("{}/", folder.trim_start_matches("./").trim_end_matches('/')));
        }
        let is_check = CHECKS.split(' ').any(|name| command.contains(name));
        let is_step = may_be_command(part)
            && !is_among(command.split(' ').next().unwrap_or_default(), IDLE)
            && !command
                .split([' ', ':'])
                .take(4)
                .any(|word| word == "watch" || !is_check && is_among(word, SETUP))
            && !["npm ci", "npm run", "pnpm run", "bun run", "uv run"].contains(&command.as_str())
            && (is_check || !due.after.is_empty() || due.is_stated && is_command(part));
        found.extend((is_step && !command.is_empty()).then(|| (command, due.clone())));
    }
    found
}

/// The steps of one line in a fence. `listed` says when they are due if the fence is a checklist.
pub fn of_code(line: &str, listed: Option<&Due>) -> Vec<Requirement> {
    // A comment above a command shares its item.
    let start = line.match_indices(' ').map(|(at, _)| at + 1).find(|&at| is_command(&line[at..]));
    let (above, line) =
        line.split_at(if line.starts_with('#') { start.unwrap_or(line.len()) } else { 0 });
    let remark = words(line.split_once(" #").map_or(above, |(_, remark)| remark));
    // A line may carry its own moment: `make check  # run before every commit`.
    let own = due(&remark).filter(|due| {
        due.is_stated && due.before != Moment::Finish || has(&remark, "run always required")
    });
    let is_optional = has(&remark, CONDITIONS) || has(&remark, "or only for alternatively after");
    let due = own.as_ref().or(listed.filter(|_| !is_optional)).filter(|_| !is_hedged(&remark));
    let steps = due.into_iter().flat_map(|due| chained(line, due));
    steps.map(|(command, due)| due.step(vec![command])).collect()
}

/// The steps in prose. `listed` says when they are due if they stand in a checklist.
pub fn of_prose(all: &[Word], listed: Option<&Due>) -> Vec<Requirement> {
    let (mut found, mut previous) = (Vec::new(), &all[..0]);
    for (index, sentence) in sentences(all).enumerate() {
        let earlier = std::mem::replace(&mut previous, sentence);
        let is_limited = is_conditional(sentence) || has(sentence, "after skip skipped");
        let (sentence, own) = precondition(sentence).unwrap_or_else(|| (sentence, due(sentence)));
        let Some(due) = own.or(listed.filter(|_| index == 0 && !is_limited).cloned()) else {
            continue;
        };
        let main = sentence.split(|word| word.is("not no instead")).next().unwrap_or_default();
        let opener = main.iter().find(|word| !word.is("— always"));
        let is_bare = listed.is_some_and(|due| due.is_stated)
            || opener.is_some_and(|word| {
                word.is("test format lint before without") || word.command().is_some()
            }) && !has(order(main), "is are can regenerates use read check review");
        let is_demand =
            has(main, "run running execute pass passes passing clean green succeed succeeds");
        let is_automatic =
            has(sentence, "runs automatically hook hooks ci") && !has(sentence, "run");
        let is_without = has(sentence, "without") && has(sentence, "not");
        if !(is_bare || is_demand)
            || is_automatic
            || is_hedged(main)
            || is_without
            || sentence[0].is("or")
            || sentence.len() > LONGEST_ORDER
        {
            continue;
        }
        // "`make check` does all. Run it before you push."
        let named =
            if has_pair(main, "run", "it this before") && !main.iter().any(|word| word.is_code) {
                &earlier[..earlier.len().min(1)]
            } else {
                main
            };
        let due = due.narrowed(main);
        let mut steps = commands(named, &due);
        let is_general = due.after.is_empty() || due.is_stated;
        let has_command = all.iter().any(|word| word.command().is_some());
        if steps.is_empty()
            && is_demand
            && is_general
            && !has_command
            && !has(main, "add write manual")
        {
            steps.extend(kinds(main).map(|kind| (vec![kind], due.clone())));
        }
        found.extend(steps.into_iter().map(|(any_of, due)| due.step(any_of)));
    }
    found
}

/// "Never commit without running …" as the part from "without" on, and its moment.
fn precondition(sentence: &[Word]) -> Option<(&[Word], Option<Due>)> {
    let (ban, steps) = sentence.split_at(sentence.iter().position(|word| word.is("without"))?);
    let moment = if has(ban, "commit") { Moment::Commit } else { Moment::Push };
    let is_plain =
        has_only(ban, &["do not commit push or code changes"]) && has(ban, "commit push");
    (is_plain && has(ban, "not") && has(steps, "running passing"))
        .then(|| (steps, Some(Due::at(moment))))
}

/// The commands in `words`, each with those that may stand in for it.
fn commands(words: &[Word], due: &Due) -> Vec<(Vec<String>, Due)> {
    let (mut steps, mut depth) = (Vec::<(Vec<String>, Due)>::new(), 0);
    for (at, word) in words.iter().enumerate() {
        depth += i32::from(word.is("(")) - i32::from(word.is(")"));
        let is_alternative = at > 0 && words[at - 1].is("or");
        for (command, due) in word.command().into_iter().flat_map(|line| chained(line, due)) {
            match steps.last_mut() {
                Some(last) if is_alternative => last.0.push(command),
                Some(_) if depth > 0 => {}
                _ => steps.push((vec![command], due)),
            }
        }
    }
    steps
}

/// What the claims' reader, which knows several languages, has recognised.
pub fn of_cue(cue: &OrderCue, all: &[Word]) -> Vec<Requirement> {
    let due = Due::at(match cue.label.as_str() {
        "push" => Moment::Push,
        "pull_request" => Moment::PullRequest,
        "finish" => Moment::Finish,
        _ => Moment::Commit,
    });
    let kinds = kinds(all).filter(|_| cue.subject.is_empty()).map(|kind| (kind, due.clone()));
    let steps = chained(&cue.subject, &due).into_iter().chain(kinds);
    steps.map(|(command, due)| due.step(vec![command])).collect()
}

fn kinds(words: &[Word]) -> impl Iterator<Item = String> {
    KINDS.iter().filter(|(_, names)| has(words, names)).map(|(kind, _)| format!("<{kind}>"))
}
