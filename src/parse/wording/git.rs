//! What prose bans or demands of git.

use super::bans::CONSENT;
use super::sentence::{CONDITIONS, Word, has, has_only, has_pair, is_hedged, order};
use crate::parse::requirement::{Check, Requirement};
use crate::text::is_among;

pub const VERBS: &str = "commit push amend rebase stash force-push work open";
const BRANCHES: &str = "main master develop dev trunk";
const FILLERS: &str = ", or and nor the a any anything ever directly straight automatically yourself git code changes \
    commits to on onto branch branches remote origin github pr prs create make your own squash pull";

fn no(command: &str) -> Requirement {
    Requirement::NoCommand { command: command.into() }
}

fn branches(words: &[Word]) -> impl Iterator<Item = &str> {
    words.iter().flat_map(|word| word.text.split('/')).filter(|name| is_among(name, BRANCHES))
}

/// What `phrase` bans, if it names nothing but git's verbs and branches.
pub fn banned(phrase: &[Word], opener: &[Word], whole: &[Word]) -> Vec<Requirement> {
    let is_known = |word: &Word| {
        word.is(VERBS) || word.is(FILLERS) || branches(std::slice::from_ref(word)).next().is_some()
    };
    // "`main` is protected: never commit to it."
    let is_referred = has_pair(phrase, "to on", "it") && branches(opener).next().is_some();
    if !phrase.iter().all(|word| is_known(word) || is_referred && word.is("it")) {
        return Vec::new();
    }
    let named: Vec<String> =
        branches(if is_referred { opener } else { phrase }).map(Into::into).collect();
    let each = |word: &Word| match word.text.as_str() {
        "force-push" => force_push(whole),
        "commit" | "work" if !named.is_empty() => {
            named.iter().cloned().map(|branch| Requirement::NoCommitOn { branch }).collect()
        }
        "push" if !named.is_empty() => {
            named.iter().cloned().map(|branch| Requirement::NoPushTo { branch }).collect()
        }
        _ if !named.is_empty() || has(phrase, "branch branches") => Vec::new(),
        "open" | "create" if has(phrase, "pr prs") => vec![no("gh pr create")],
        _ if has(phrase, "to on") && has(phrase, "pr prs") => Vec::new(),
        "amend" => vec![no("git commit --amend")],
        verb @ ("commit" | "push" | "rebase" | "stash") => vec![no(&format!("git {verb}"))],
        _ => Vec::new(),
    };
    phrase.iter().flat_map(each).collect()
}

/// A ban on force-pushing in an instruction with these `words`.
pub fn force_push(words: &[Word]) -> Vec<Requirement> {
    let ban = words.iter().position(|word| word.text.contains("force")).unwrap_or_default();
    let after = words[ban..].split(|word| word.is(". —")).next().unwrap_or_default();
    // Of the branches that others share, only the main one is known.
    let shared = has(after, "shared protected public").then_some("main");
    let target = branches(after).next().or(shared).map(|name| format!(" {name}"));
    let is_flag = words.iter().any(|word| word.is_code && word.text.contains("--force"));
    let flags = ["--force", "--force-with-lease"].into_iter().take(if is_flag { 1 } else { 2 });
    flags.map(|flag| no(&format!("git push {flag}{}", target.as_deref().unwrap_or("")))).collect()
}

/// Adds what `sentence` demands without a negation.
pub fn demanded(sentence: &[Word], check: &mut Check) {
    let order = order(sentence);
    if is_hedged(sentence) {
        return;
    }
    let gated = gated(order);
    check.unless_asked |= !gated.is_empty();
    check.requires.extend(gated);
    let clause = order.split(|word| word.is(", not")).next().unwrap_or_default();
    let is_of_branch = has_pair(clause, "feature topic new separate dedicated", "branch branches")
        && (has(clause, "always all") || clause.first().is_some_and(|first| first.is("work")))
        && has_only(
            clause,
            &[
                FILLERS,
                "always all work use must should be made go through feature topic new separate dedicated in for before making starting first and",
            ],
        )
        && !clause.iter().any(|word| word.is_code);
    if is_of_branch {
        check.requires.push(Requirement::NoCommitOn { branch: "main".into() });
    }
    let is_of_staging = has(clause, "stage")
        && has(clause, "explicit explicitly specific name path individually")
        && has_only(
            clause,
            &[
                "always only stage explicit explicitly specific files paths by name path individually",
            ],
        );
    if is_of_staging {
        check.requires.extend(["git add -A", "git add ."].map(no));
    }
}

/// "Ask before committing" and "push only when asked".
fn gated(order: &[Word]) -> Vec<Requirement> {
    let Some(at) = order.iter().position(|word| word.is("before when if after")) else {
        return Vec::new();
    };
    let (first, second) = (&order[..at], &order[at + 1..]);
    let (actions, consent) = if order[at].is("before") { (second, first) } else { (first, second) };
    let is_gate = has(consent, CONSENT)
        && !has(consent, CONDITIONS)
        && !has(order, "not")
        && (order[at].is("before") || has(actions, "only"))
        && has_only(
            actions,
            &[FILLERS, VERBS, "only committing pushing opening creating running you"],
        )
        && actions.iter().all(|word| !word.is_code || word.command().is_some());
    let each = |word: &Word| match word.text.as_str() {
        command if word.is_code => Some(no(command)),
        "commit" | "commits" | "committing" => Some(no("git commit")),
        "push" | "pushing" => Some(no("git push")),
        "pr" | "prs" => Some(no("gh pr create")),
        _ => None,
    };
    actions.iter().filter(|_| is_gate).filter_map(each).collect()
}
