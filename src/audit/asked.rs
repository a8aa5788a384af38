//! Whether the user asked for the call that broke an instruction.

use crate::conversations::{Action, Call, Caller, Entry};
use crate::parse::requirement::{DEV_SERVER, Requirement};
use crate::text::is_among;
use crate::text::words::words;

/// A request is taken to hold for so many of the user's messages.
const RECENT: usize = 2;
const ASSENT: &str = "yes yep yeah y ok okay sure go proceed do lgtm approved please";
const WAIVERS: [&str; 9] = [
    "skip",
    "just commit",
    "just push",
    "without running",
    "no need to",
    "don't worry about",
    "don't run",
    "do not run",
    "no verify",
];

/// `before` is the conversation up to the `call`. Where the instruction itself leaves it to the user
/// (`is_gate`), a bare "yes" and any earlier request count too.
pub fn is_asked(
    requirement: &Requirement,
    is_gate: bool,
    call: &Call,
    evidence: &str,
    before: &[Entry],
) -> bool {
    let mut typed = 0;
    let recent = before.iter().rev().take_while(|entry| {
        let is_within = is_gate || typed < RECENT;
        typed += usize::from(matches!(entry, Entry::Said { .. }));
        is_within
    });
    let is_step = matches!(requirement, Requirement::Step { .. });
    let mut texts = recent.filter_map(|entry| match entry {
        Entry::Said { text, .. }
        | Entry::Called(Call { caller: Caller::User, action: Action::Skill(text), .. }) => {
            Some(text)
        }
        Entry::Supplied(text) if !is_step => Some(text),
        _ => None,
    });
    let last = before.iter().rev().find_map(|entry| {
        if let Entry::Said { text, .. } = entry { Some(words(text)) } else { None }
    });
    let agrees = is_gate
        && last.is_some_and(|last| last.first().is_some_and(|first| is_among(first, ASSENT)));
    agrees
        || texts
            .any(|text| asks(&text.to_lowercase().replace('’', "'"), requirement, call, evidence))
}

fn asks(text: &str, requirement: &Requirement, call: &Call, evidence: &str) -> bool {
    let wants = |phrase: &str| {
        text.match_indices(&phrase.to_lowercase()).any(|(at, _)| {
            let mut before = text[..at].rsplit([' ', '\n']).skip(1).take(3);
            !text[..at].ends_with(char::is_alphanumeric)
                && !before.any(|word| is_among(word, "not never don't dont no without instead"))
        })
    };
    match requirement {
        Requirement::NoCommand { command } => requests(command).into_iter().any(wants),
        Requirement::NoNewFile { path } if path == "*.md" => {
            "doc md markdown plan readme write spec report note".split(' ').any(wants)
        }
        Requirement::NoCommitOn { branch } | Requirement::NoPushTo { branch } => {
            ["to", "on"].iter().any(|word| wants(&format!("{word} {branch}")))
        }
        Requirement::NoEdit { path }
        | Requirement::NoRead { path }
        | Requirement::NoNewFile { path }
        | Requirement::NoStaging { path } => {
            wants(path) || evidence.rsplit([' ', '/']).next().is_some_and(wants)
        }
        Requirement::NoText { text } => text.len() > 3 && wants(text),
        Requirement::Step { .. } => {
            text.len() < 300
                && WAIVERS.into_iter().any(wants)
                && ["test", "lint", "check", "commit", "push"]
                    .iter()
                    .any(|word| text.contains(word))
        }
        // The user gave the very name or subject.
        _ => {
            matches!(call.action, Action::Run { .. })
                && evidence
                    .split(['`', '"'])
                    .nth(1)
                    .is_some_and(|given| given.len() > 5 && wants(given))
        }
    }
}

/// The words in which a user would ask for `command`.
fn requests(command: &str) -> Vec<&str> {
    const PUBLISHING: [&str; 5] = ["pr ", "prs", "a pr", "pull request", "ship"];
    let words: Vec<_> = command.split(' ').collect();
    match words[..] {
        _ if command == DEV_SERVER => vec!["server", "dev ", "run the app", "start"],
        ["git", "commit" | "add"] => [&["commit", "push"][..], &PUBLISHING].concat(),
        ["git", "push"] => [&["push"][..], &PUBLISHING].concat(),
        ["gh", "pr", "create"] => PUBLISHING.into(),
        // A branch that was rebased can be pushed in no other way.
        ["git", "push", flag, ..] if flag.starts_with("--force") => {
            vec!["force", "rebase", "amend", "squash"]
        }
        ["git" | "gh" | "run", .., last] | [last] if last.len() > 3 => {
            vec![last.trim_start_matches('-')]
        }
        _ => vec![command],
    }
}
