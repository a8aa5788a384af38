//! `why`: a verdict on each wording, then where it is written and what bears on it.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::findings::finding;
use super::listing::{title, when};
use super::{
    BOLD, DIM, ERROR, GOOD, IN_JSON, NOTE, Screen, WARNING, fill, history, more, only_if, paint,
    relative,
};
use crate::check::arrivals::AgentArrival;
use crate::model::{Agent, Arrival, Severity, Verdict};
use crate::text::secrets::redact;
use crate::text::terminal::escape;
use crate::text::{counted, shorten};
use crate::why::{Answer, Coverage, Holding, Match, NextStep};

/// A wording that scores less than this share of the best is only named.
const SHARE_SHOWN_IN_FULL: f32 = 0.9;
const MOST_SHOWN_IN_FULL: usize = 3;
const MOST_NEAREST_SHOWN: usize = 5;
const MOST_COPIES_SHOWN: usize = 12;
const MOST_REPOS_QUOTED: usize = 20;
const MOST_REPOS_NAMED: usize = 100;

pub fn answer(answer: &Answer, query: &str, screen: &Screen, explain: bool) -> String {
    let mut parts = history::recalled(answer, screen);
    if parts.is_empty() || answer.best().is_some() {
        // For a symbol's name the events are the answer; for other words the instructions are.
        let place = if answer.symbols.is_empty() { 0 } else { parts.len() };
        parts.insert(place, instructions(answer, query, screen, explain));
        parts.extend(answer.next.iter().map(|next| next_step(next, screen)));
    }
    // To say that all lack a symbol's name, or words that are nowhere, would tell nothing.
    let is_known =
        |it: &&Coverage| !it.have.is_empty() || it.lack.iter().any(|one| one.instead.is_some());
    let found = answer.coverage.iter().filter(|it| is_known(it) || answer.best().is_some());
    parts.extend(found.filter(|_| answer.symbols.is_empty()).map(|it| coverage(it, screen)));
    parts.join("\n")
}

fn coverage(coverage: &Coverage, screen: &Screen) -> String {
    let have: Vec<_> = coverage.have.iter().collect();
    let otherwise: Vec<_> = coverage.lack.iter().filter_map(|it| it.instead.as_ref()).collect();
    let silent = coverage.lack.iter().filter(|it| it.instead.is_none());
    let silent: Vec<_> = silent.map(|it| &*it.repo).collect();
    let quoted = |all: &[&Holding]| {
        let entries = all.iter().take(MOST_REPOS_QUOTED).map(|found| {
            let remark =
                only_if(found.arrival != Arrival::Launch, format!(" ({})", when(found.arrival)));
            let text = screen.wrapped(&shorten(&found.text, 140), "    ");
            format!("  {}{}\n{text}", screen.place(&found.path, found.line), paint(DIM, remark))
        });
        let rest: Vec<_> = all.iter().skip(MOST_REPOS_QUOTED).map(|it| &*it.repo).collect();
        entries.collect::<String>() + &repos(&rest, "More in", screen)
    };
    let sections = [
        ("Have it", have.len(), quoted(&have)),
        ("Lack it, and say otherwise", otherwise.len(), quoted(&otherwise)),
        ("Lack it", silent.len(), repos(&silent, "In", screen)),
    ];
    let sections = sections.into_iter().filter(|(_, count, _)| *count > 0);
    let sections = sections.map(|(title, count, list)| {
        format!("{}\n{list}\n", paint(BOLD, format!("{title} ({count})")))
    });
    let all = counted(coverage.repos, "repository");
    let summary = format!(
        "This rule is in {} of {all}, and missing from {}.",
        have.len(),
        coverage.lack.len()
    );
    sections.collect::<String>() + &screen.wrapped(&summary, "")
}

/// The `roots` in one paragraph, by their names in the folder that holds them all.
fn repos(roots: &[&Path], opening: &str, screen: &Screen) -> String {
    let Some(first) = roots.first() else { return String::new() };
    let holds_all =
        |folder: &&Path| roots.iter().all(|root| root.starts_with(folder) && root != folder);
    let folder = first.ancestors().find(holds_all).unwrap_or(Path::new(""));
    let names = roots.iter().take(MOST_REPOS_NAMED).map(|root| relative(root, folder));
    let list = format!(
        "{opening} {}/: {}",
        screen.path(folder).trim_end_matches('/'),
        Vec::from_iter(names).join(", ")
    );
    fill(&list, screen.width.unwrap_or(usize::MAX), ["  "; 2])
        + &more(roots.len(), MOST_REPOS_NAMED, "  ", IN_JSON)
}

fn instructions(answer: &Answer, query: &str, screen: &Screen, explain: bool) -> String {
    let groups: Vec<_> = answer.matches.chunk_by(|a, b| a.group == b.group).collect();
    let Some(best) = answer.best() else {
        let advice = if answer.searched_all {
            "in any indexed repository; `whyrule index FOLDER` adds more"
        } else {
            "in this project; --all searches every indexed repository"
        };
        let (query, surely) =
            (shorten(&redact(query), 100), only_if(!groups.is_empty(), "surely "));
        let nearest =
            listed("Nearest lines", &groups[..groups.len().min(MOST_NEAREST_SHOWN)], screen);
        let opening = format!("No instruction {surely}matches \"{query}\" {advice}.");
        return screen.wrapped(&opening, "") + &nearest;
    };
    let is_near_best =
        |group: &&&[Match]| group[0].sure && group[0].score >= best.score * SHARE_SHOWN_IN_FULL;
    let in_full = groups.iter().take(MOST_SHOWN_IN_FULL).take_while(is_near_best).count();
    let files: Vec<_> = answer.reads.iter().map(|file| screen.path(file)).collect();
    let files = files.join(" or ");
    let parts: Vec<_> =
        groups[..in_full].iter().map(|group| wording(group, &files, screen, explain)).collect();
    parts.join("\n") + &listed("Weaker matches", &groups[in_full..], screen)
}

/// A place and a text for each of `groups`, after a blank line and a title.
fn listed(title: &str, groups: &[&[Match]], screen: &Screen) -> String {
    let entries = groups.iter().map(|group| {
        let text = screen.wrapped(&shorten(&group[0].text, 140), "    ");
        format!("  {}{text}", in_brief(&group[0], group.len(), screen))
    });
    only_if(
        !groups.is_empty(),
        format!("\n{}\n{}", paint(BOLD, title), entries.collect::<String>()),
    )
}

fn next_step(next: &NextStep, screen: &Screen) -> String {
    let folder =
        only_if(next.folder != screen.base, format!(", in {}/", screen.path(&next.folder)));
    let purpose = screen.wrapped(&format!("{}{folder}:", next.purpose), "");
    format!("{purpose}  {}\n", paint(BOLD, escape(&next.command)))
}

fn wording(copies: &[Match], files: &str, screen: &Screen, explain: bool) -> String {
    let first = &copies[0];
    let style = match first.verdict {
        _ if first.telling().any(|one| one.severity == Severity::Error) => ERROR,
        Verdict::Clear if !is_disputed(first) => GOOD,
        Verdict::OnDemand => NOTE,
        Verdict::Never | Verdict::NotForFile => ERROR,
        _ => WARNING,
    };
    let mut text = paint(style, screen.wrapped(&verdict(first, files), "").trim_end()) + "\n";
    let heading = paint(DIM, format!("  under {}", escape(&first.heading)));
    let heading = only_if(!first.heading.is_empty(), heading);
    text += &format!("  {}{heading}\n", screen.place(&first.path, first.line));
    text += &screen.wrapped(&first.text, "  | ");
    if let Some(commit) = &first.added {
        text += &history::added(commit, screen);
    }
    text += &each_agent(first, screen);
    if let Some(triggers) = first.triggers.filter(|_| first.verdict != Verdict::NotForFile) {
        text += &format!("\n{}", screen.wrapped(triggers, "  "));
    }
    if !first.gaps.is_empty() {
        text += &screen.note(&first.gaps.join(" "), "  ");
    }

    let shown: Vec<_> =
        if explain { first.findings.iter().collect() } else { first.telling().collect() };
    for bearing in shown {
        text += &format!("\n{}", finding(bearing, screen, explain));
    }
    text.extend(first.audit.iter().map(|standing| super::audit::standing(standing, screen)));
    if copies.len() > 1 {
        let repos = FxHashSet::from_iter(copies.iter().map(|copy| &copy.repo)).len();
        let spread = only_if(repos > 1, format!(", in {} in all", counted(repos, "repository")));
        let places = counted(copies.len() - 1, "other place");
        text += &format!("\n  Also written in {places}{spread}:\n");
        // The copies that fare worst are the ones to see.
        let mut others: Vec<_> = copies[1..].iter().collect();
        others.sort_by_key(|copy| std::cmp::Reverse(copy.verdict));
        for copy in others.iter().take(MOST_COPIES_SHOWN) {
            text += &format!("    {}", in_brief(copy, 1, screen));
            let reason = copy.reason.iter().filter(|_| copy.arrival == Arrival::Never);
            text.extend(reason.map(|reason| screen.note(reason, "      ")));
        }
        text += &more(others.len(), MOST_COPIES_SHOWN, "    ", IN_JSON);
    }
    text
}

/// The arrival in each agent, unless all agree on it and on its reason.
fn each_agent(found: &Match, screen: &Screen) -> String {
    let agrees = |one: &AgentArrival| {
        one.reason == found.reason || (one.is_foreign() && found.arrival == Arrival::Never)
    };
    let lines = found.agents.iter().map(|one| {
        let reason = one.reason.as_ref().filter(|_| one.agent != found.agent);
        let reason = reason.map_or(String::new(), |reason| format!(" ({reason})"));
        screen.wrapped(&format!("{}: {}{reason}", title(one.agent), when(one.arrival)), "  ")
    });
    only_if(!found.agents.iter().all(agrees), format!("\n{}", lines.collect::<String>()))
}

fn is_disputed(found: &Match) -> bool {
    found.agents.iter().any(|one| one.arrival != found.arrival)
}

/// The first line. `files` names those that the agent works on.
fn verdict(found: &Match, files: &str) -> String {
    let reason = found.reason.as_deref().unwrap_or_default();
    let is_named = is_disputed(found) || found.agent != Agent::Claude;
    let whom = only_if(is_named, format!(" in {}", title(found.agent)));
    let when = match (found.arrival, found.arrives_for) {
        (Arrival::Launch, None) => format!("Arrives at launch{whom}"),
        (Arrival::Launch, Some(_)) => {
            format!("Arrives at launch{whom} (before any work on {files})")
        }
        (_, Some(true)) => format!("Arrives with {files}{whom}"),
        _ => format!("Arrives on demand{whom}"),
    };
    let arrives = when.clone() + &only_if(!reason.is_empty(), format!(" ({reason})"));
    let others = found.agents.iter().filter(|one| one.arrival != found.arrival);
    let others = Vec::from_iter(others.map(|one| one.agent.title())).join(" or ");
    match found.verdict {
        Verdict::Never => format!("Never arrives{whom}: {reason}."),
        Verdict::NotForFile => format!("Does not arrive with {files}{whom}: {reason}."),
        Verdict::Contradicted => format!("{arrives}, but is contradicted."),
        Verdict::Stale => format!("{arrives}, but is stale."),
        Verdict::Faulty => {
            let fault = found.fault().map_or("", |fault| fault.message.trim_end_matches('.'));
            format!("{arrives}, but {fault}.")
        }
        Verdict::NotGuaranteed if is_disputed(found) => {
            format!("{arrives}, but not in {others}, and is not guaranteed.")
        }
        Verdict::NotGuaranteed => format!("{arrives}, but is not guaranteed."),
        Verdict::OnDemand => format!("{when}: {reason}."),
        Verdict::Clear if is_disputed(found) => format!("{arrives}, but not in {others}."),
        Verdict::Clear => format!("{arrives}, and no check finds fault with it."),
    }
}

/// A line with the place of `found`, its verdict if it is sure, and how many `copies` it stands for.
fn in_brief(found: &Match, copies: usize, screen: &Screen) -> String {
    let verdict = match found.verdict {
        Verdict::Clear => "arrives at launch",
        Verdict::OnDemand => "arrives on demand",
        Verdict::NotGuaranteed => "arrives, not guaranteed",
        Verdict::Faulty => "arrives, with a fault",
        Verdict::Stale => "arrives, stale",
        Verdict::Contradicted => "arrives, contradicted",
        Verdict::NotForFile => "arrives with other files",
        Verdict::Never => "never arrives",
    };
    let mut remarks = Vec::from_iter(found.sure.then(|| verdict.to_owned()));
    remarks.extend((copies > 1).then(|| counted(copies, "copy")));
    let remarks = only_if(!remarks.is_empty(), paint(DIM, format!(" ({})", remarks.join(", "))));
    format!("{}{remarks}\n", screen.place(&found.path, found.line))
}
