//! Adds to an answer what history knows about it.

use std::cell::LazyCell;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::result::{Answer, NextStep};
use crate::history::catch_up::catch_up;
use crate::history::events::is_code;
use crate::history::evidence::evidence;
use crate::history::git::Git;
use crate::history::recall::{added, date_from, events_about, reason_for};
use crate::history::symbol::{self, caveat, symbols_meant};
use crate::history::{StoredHistory, identity};
use crate::job::Job;
use crate::model::Result;
use crate::search::{self, Among};
use crate::store::Database;

/// Across more repositories than this, a word is searched for but not tried as a symbol's name in each.
const MOST_REPOS_ASKED_BY_NAME: usize = 200;
/// A name that means more symbols only lists them.
const MOST_SYMBOLS_EXPLAINED: usize = 3;

/// The answer if `text` is a line of source code. Otherwise only brings the history up to date.
pub(crate) fn of_line(job: &Job, text: &str, start: &Path) -> Result<Option<Answer>> {
    if job.environment.revision.is_some() {
        return Ok(None);
    }
    let Some((symbol, evidence, events)) = symbol::at_line(job, text, start)? else {
        catch_up(job, start);
        return Ok(None);
    };
    Ok(Some(Answer {
        symbols: vec![symbol],
        evidence: vec![evidence],
        events,
        ..Answer::default()
    }))
}

/// Adds to `answer` the commits behind its instructions, and what is known about the symbol that
/// `text` names, or else the `most` events that match its words best.
pub(crate) fn recall(
    job: &Job,
    database: &Database,
    answer: &mut Answer,
    text: &str,
    root: Option<&Path>,
    most: usize,
) -> Result<()> {
    let mut histories = StoredHistory::find(database, root)?;
    histories.retain(|stored| {
        stored.former_root().is_none() && (root.is_none() || !identity::is_replaced(stored))
    });
    for stored in &histories {
        let git = LazyCell::new(|| Git::open(&stored.root).ok());
        for found in answer.matches.iter_mut().filter(|found| found.repo == stored.root) {
            found.added = added(stored, &found.path, &found.text)?;
            if let Some(commit) = &mut found.added {
                commit.reason = git.as_ref().and_then(|git| reason_for(git, commit, &found.text));
            }
            date_from(stored, &mut found.findings)?;
        }
    }
    let is_name =
        !text.trim().contains(char::is_whitespace) && histories.len() <= MOST_REPOS_ASKED_BY_NAME;
    if let Some(root) = root.filter(|root| histories.is_empty() && job.is_repository(root))
        && is_name
        && answer.best().is_none()
        && is_code(text)
    {
        answer.next = Some(NextStep {
            purpose: "If it names a function, read the history first, then ask again".into(),
            command: "whyrule ingest".into(),
            folder: root.into(),
        });
    }
    for stored in histories.iter().filter(|_| is_name) {
        let symbols = symbols_meant(stored, text.trim())?;
        answer.events.extend(events_about(stored, text, &symbols)?);
        let is_few = answer.symbols.len() + symbols.len() <= MOST_SYMBOLS_EXPLAINED;
        if !symbols.is_empty()
            && is_few
            && let Ok(git) = Git::open(&stored.root)
        {
            job.note(caveat(stored, &git));
            for symbol in &symbols {
                answer.evidence.push(evidence(stored, &git, symbol, None)?);
            }
        }
        answer.symbols.extend(symbols);
    }
    // Events that merely have a symbol's word are about other symbols.
    let texts: Vec<_> = histories.iter().filter_map(|stored| stored.text_id).collect();
    if texts.is_empty() || !answer.events.is_empty() || !answer.symbols.is_empty() {
        answer.events.sort_by(|one, other| other.date.cmp(&one.date));
        return Ok(());
    }
    let folder = job.location()?.search_folder();
    let hits = search::search(database, Some(&folder), text, &Among::Only(texts), most)?;
    for hit in hits.into_iter().filter(|hit| hit.is_sure) {
        let mut seen = FxHashSet::default();
        for (text_id, ordinal) in hit.copies {
            let stored = histories.iter().find(|stored| stored.text_id == Some(text_id));
            if let Some((stored, item)) = stored.zip(database.item(text_id, ordinal)?)
                && seen.insert((text_id, item.text.clone()))
            {
                answer.events.extend(stored.events_saying(&item.text)?);
            }
        }
    }
    Ok(())
}
