//! Symbols, their versions, and events.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{BOLD, DIM, ERROR, GOOD, IN_JSON, NOTE, Screen, WARNING, fill, more, only_if, paint};
use crate::history::git::FETCH_ALL;
use crate::history::ingest::IngestSummary;
use crate::history::share::Sharing;
use crate::history::symbol::History;
use crate::history::{Authorship, Contribution, Evidence, StoredEvent, Symbol, Version};
use crate::model::{Arrival, ChangeKind, CommitNote, EventKind, EventSource, Speaker};
use crate::text::counted;
use crate::text::terminal::escape;
use crate::why::{Answer, Constraint, Constraints};

const MOST_NAMES_SHOWN: usize = 4;
const MOST_CANDIDATES_SHOWN: usize = 12;
const MOST_COMMIT_EVENTS: usize = 5;
const MOST_EVENTS_BESIDE_RULES: usize = 3;

pub fn ingested(summary: &IngestSummary, took: Duration, screen: &Screen) -> String {
    let mut read = vec![counted(summary.new_commits, "new commit")];
    read.extend((summary.transcripts > 0).then(|| counted(summary.transcripts, "conversation")));
    let (read, seconds) = (read.join(" and "), took.as_secs_f32());
    let name = summary.repo.file_name().unwrap_or_default().display();
    let totals =
        [(summary.commits, "commit"), (summary.symbols, "symbol"), (summary.events, "event")];
    let [commits, symbols, events] = totals.map(|(count, noun)| counted(count as usize, noun));
    let mut text = format!(
        "{name}: read {read} in {seconds:.2} s. Its history holds {commits}, {symbols} and {events}."
    );
    if summary.dropped_commits > 0 {
        let dropped = counted(summary.dropped_commits, "commit");
        text += &format!(" Dropped {dropped} that HEAD no longer descends from.");
    }
    if summary.partial {
        text += &format!(
            " This partial clone lacks versions of files, so the history has gaps; {FETCH_ALL}."
        );
    } else if !summary.skipped_files.is_empty() {
        let files = counted(summary.skipped_files.len(), "file");
        let names = some_of(&summary.skipped_files);
        text += &format!(" Skipped huge or unparsable versions of {files}: {names}.");
    }
    if summary.shallow {
        text += " The clone is shallow; `git fetch --unshallow` brings the older history.";
    }
    screen.wrapped(&text, "")
}

fn some_of(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMES_SHOWN).filter(|(_, more)| !more.is_empty()) {
        Some((shown, more)) => format!("{} and {} more", shown.join(", "), more.len()),
        None => names.join(", "),
    }
}

pub fn history(found: &History, screen: &Screen) -> String {
    let Some(current) = &found.symbol else {
        return candidates(&found.candidates, usize::MAX, screen);
    };
    let made_by = |note| screen.wrapped(&commit(note), "          ");
    let mut text = symbol(current, screen);
    for Version { change, name, file, line, end_line, valid_from, .. } in &found.versions {
        let (change, place) = (paint(BOLD, format!("{change:<9}")), screen.place(file, line));
        text += &format!("\n{change} {} in {place}-{end_line}\n", escape(name));
        text += &made_by(valid_from);
    }
    let removal = found.versions.last().and_then(|last| last.valid_to.as_ref());
    if let Some(removal) = removal.filter(|_| !current.live) {
        text += &format!("\n{}\n{}", paint(BOLD, "removed"), made_by(removal));
    }
    let commits: FxHashMap<_, _> =
        found.versions.iter().map(|it| (&it.valid_from.sha, &it.valid_from)).collect();
    let is_news = |one: &&StoredEvent| !commits.get(&one.origin).is_some_and(|it| repeats(one, it));
    text + &found
        .events
        .iter()
        .filter(is_news)
        .map(|one| format!("\n{}", event(one, screen)))
        .collect::<String>()
}

fn symbol(Symbol { name, kind, live, file, line, id, .. }: &Symbol, screen: &Screen) -> String {
    let gone = if *live { "" } else { "removed, last in " };
    let about = format!("({kind}, {gone}{}, id {id})", screen.place(file, line));
    format!("{} {}\n", paint(BOLD, escape(name)), paint(DIM, escape(&about)))
}

/// A commit on one line.
fn commit(commit: &CommitNote) -> String {
    format!("{:.7} {:.10} {}: {}", commit.sha, commit.date, commit.author, commit.subject)
}

fn reason(commit: &CommitNote, screen: &Screen) -> String {
    commit.reason.iter().map(|reason| screen.wrapped(reason, "    | ")).collect()
}

/// The commit that added an instruction, and why.
pub(super) fn added(note: &CommitNote, screen: &Screen) -> String {
    screen.note(&format!("added in {}", commit(note)), "  ") + &reason(note, screen)
}

/// The part of `why` that tells of symbols and events.
pub(super) fn recalled(answer: &Answer, screen: &Screen) -> Vec<String> {
    let told = |one: &StoredEvent| {
        let repo = paint(DIM, format!("  in {}\n", screen.path(&one.repo)));
        event(one, screen) + &only_if(answer.searched_all, repo)
    };
    if answer.symbols.is_empty() {
        let most = if answer.best().is_none() { usize::MAX } else { MOST_EVENTS_BESIDE_RULES };
        return answer.events.iter().take(most).map(told).collect();
    }
    let evidence_on = |one: &Symbol| answer.evidence.iter().find(|it| it.symbol == one.id);
    let Some(all) = answer.symbols.iter().map(evidence_on).collect::<Option<Vec<_>>>() else {
        // An ordinary word is often the name of many functions too.
        let list = || candidates(&answer.symbols, MOST_CANDIDATES_SHOWN, screen);
        return Vec::from_iter(answer.best().is_none().then(list));
    };
    let mut parts = Vec::new();
    for (one, found) in answer.symbols.iter().zip(all) {
        parts.push(symbol(one, screen) + &evidence(found, one, screen));
        let is_news = |event: &&StoredEvent| {
            event.symbols.iter().any(|to| to.id.as_ref() == Some(&one.id))
                && !found.commits.iter().any(|it| repeats(event, &it.commit))
        };
        let (said, committed): (Vec<_>, Vec<_>) =
            answer.events.iter().filter(is_news).partition(|it| it.source != EventSource::Commit);
        let last_said = said.iter().filter(|it| !said.iter().any(|later| restates(later, it)));
        let shown: Vec<_> = last_said.chain(committed.iter().take(MOST_COMMIT_EVENTS)).collect();
        parts.extend(shown.iter().map(|it| told(it)));
        let rest = more(said.len() + committed.len(), shown.len(), "", IN_JSON);
        parts.extend((!rest.is_empty()).then_some(rest));
    }
    let is_uncommitted = |event: &&StoredEvent| event.symbols.iter().all(|to| to.id.is_none());
    parts.extend(answer.events.iter().filter(is_uncommitted).map(told));
    parts
}

/// A model tells one diagnosis several times in a turn, and last when it has made the fix.
fn restates(later: &StoredEvent, event: &StoredEvent) -> bool {
    let [one, other] = [later, event].map(|it| (&it.origin, &it.in_reply_to, it.speaker, it.kind));
    one == other
        && event.speaker == Speaker::Model
        && event.in_reply_to.is_some()
        && later.date > event.date
}

/// Whether `event` says nothing that is not shown of `commit`.
fn repeats(event: &StoredEvent, commit: &CommitNote) -> bool {
    let is_shown = |word: &str| {
        let word = word.trim_end_matches('.');
        commit.subject.contains(word) || commit.reason.as_ref().is_some_and(|it| it.contains(word))
    };
    commit.sha == event.origin && event.text.split(' ').all(is_shown)
}

fn candidates(all: &[Symbol], most: usize, screen: &Screen) -> String {
    let count = all.len();
    let mut text =
        format!("The name could mean {count} symbols; ask by id, qualified name or FILE:LINE.\n");
    text.extend(all.iter().take(most).map(|one| format!("  {}", symbol(one, screen))));
    text + &more(count, most, "  ", IN_JSON)
}

fn evidence(found: &Evidence, symbol: &Symbol, screen: &Screen) -> String {
    let mut text = String::new();
    for Contribution { commit: note, change, name, fix, lines, wrote_line, sample } in
        &found.commits
    {
        let is_fix = *fix && *change == ChangeKind::Edited;
        let verb = if is_fix { "fixed" } else { change.as_str() };
        let former =
            only_if(*name != symbol.name && *change != ChangeKind::Edited, format!(" as {name}"));
        let width = screen.width.unwrap_or(usize::MAX);
        let line =
            fill(&escape(&format!("{verb}{former} in {}", commit(note))), width, ["  ", "    "]);
        text += &line.replacen(verb, &paint(if is_fix { WARNING } else { BOLD }, verb), 1);
        text += &reason(note, screen);
        if let Some((number, code)) = sample {
            let others = only_if(lines.len() > 1, format!(" and {} more", lines.len() - 1));
            let this = only_if(*wrote_line, "this ");
            text += &screen.note(&format!("{this}line {number}{others}: {code}"), "    ");
        }
    }
    let advice = format!(", which `whyrule history {}` lists", symbol.id);
    text += &more(found.changes, found.commits.len(), "  ", &advice);
    for Authorship { source, conversation, date, request, lines } in &found.conversations {
        let (agent, lines) = (agent(*source, ""), counted(lines.len(), "line"));
        let asked = only_if(request.is_some(), ", after you asked:");
        let line = format!(
            "{agent} wrote {lines} of it on {date:.10} in conversation {conversation}{asked}"
        );
        text += &screen.wrapped(&line, "  ");
        text.extend(request.iter().map(|request| screen.wrapped(request, "    | ")));
    }
    if found.commits.iter().all(|one| one.commit.reason.is_none()) {
        text += &screen.wrapped("Its commits give no reason for it beyond their subjects.", "  ");
    }
    text
}

fn agent(source: EventSource, origin: &str) -> String {
    match source {
        EventSource::Commit => format!("commit {origin:.7}"),
        EventSource::Claude => "Claude Code".into(),
        EventSource::Codex => "Codex".into(),
        EventSource::Gemini => "Gemini CLI".into(),
    }
}

fn event(event: &StoredEvent, screen: &Screen) -> String {
    let style = match event.kind {
        EventKind::Decision => GOOD,
        EventKind::Constraint => NOTE,
        EventKind::Incident => ERROR,
        _ => WARNING,
    };
    let agent = agent(event.source, &event.origin);
    let name = event.author.as_deref().unwrap_or("you");
    let person = if event.shared { format!("{name:?}") } else { name.into() };
    let source = match event.speaker {
        Speaker::Author => format!("{person} in {agent}"),
        Speaker::User => format!("{person} to {agent}"),
        Speaker::Model => format!("{agent} to {person}"),
    };
    // Anybody who can commit can put any name in a team file, so this comes before the name.
    let hearsay = if event.shared { "a team file says: " } else { "" };
    let about = format!("{:.10}, {hearsay}{source}", event.date);
    let kind = paint(style, event.kind.as_str().replace('_', " "));
    let mut text = format!("{kind} {}\n", paint(DIM, escape(&about)));
    if let Some(prompt) = &event.in_reply_to {
        text += &screen.note(&format!("in reply to: {prompt}"), "  ");
    }
    text += &screen.wrapped(&event.text, "  | ");
    if !event.symbols.is_empty() {
        let names: Vec<_> = event.symbols.iter().map(|symbol| symbol.name.clone()).collect();
        text += &screen.wrapped(&format!("about {}", some_of(&names)), "  ");
    }
    text
}

pub fn constraints(found: &Constraints, screen: &Screen) -> String {
    if found.constraints.is_empty() {
        return screen.wrapped("Found no standing rule. These are rules such as \"from now on, never …\" that `whyrule ingest` finds in your conversations, in commit messages and in your team's shared events. For those in memory files, see `whyrule context`.", "");
    }
    let one = |rule: &Constraint| {
        let status = match &rule.held_by {
            Some(holder) => {
                let fate =
                    only_if(holder.arrival == Arrival::Never, ", which never reaches the model");
                format!("  written down in {}{fate}\n", screen.place(&holder.path, holder.line))
            }
            None => only_if(rule.unwritten, format!("  {}\n", paint(WARNING, "in no memory file"))),
        };
        event(&rule.event, screen) + &status + "\n"
    };
    let total = counted(found.constraints.len(), "standing rule");
    let count = found.constraints.iter().filter(|rule| rule.unwritten).count();
    let unwritten = format!("; {count} in no memory file, and so unknown to the next conversation");
    let closing = format!("{total}{}.", only_if(count > 0, unwritten));
    found.constraints.iter().map(one).collect::<String>() + &screen.wrapped(&closing, "")
}

/// What `share` wrote, or would write.
pub fn shared(sharing: &Sharing, is_dry_run: bool, screen: &Screen) -> String {
    let (count, file) = (counted(sharing.events.len(), "event"), screen.path(&sharing.path));
    let closing = match is_dry_run {
        _ if sharing.events.is_empty() => "Nothing new to share.".to_owned(),
        true => format!("Would add {count} to {file}."),
        false => format!("Added {count} to {file}. Read it over, then commit it."),
    };
    let lines = sharing.events.iter().map(|event| format!("{}: {}", event.kind, event.text));
    lines.map(|line| screen.wrapped(&line, "  ")).collect::<String>() + &closing + "\n"
}
