//! `constraints`: the standing rules, and whether a memory file holds each.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::restating::Instructions;
use crate::history::events::{is_standing, main_sentence};
use crate::history::milestones::instruction_key;
use crate::history::symbol::{self, symbols_meant};
use crate::history::{StoredEvent, recall};
use crate::index::refresh;
use crate::job::Job;
use crate::model::{Arrival, EventKind, Problem, Result, Speaker, lossy_path};
use crate::store::{by_name, stored_path, text_of};

/// The rules of a repository, newest first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Constraints {
    /// Each wording once.
    pub constraints: Vec<Constraint>,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// A rule that was stated in a conversation or a commit message.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Constraint {
    /// The last time that it was stated.
    #[serde(flatten)]
    pub event: StoredEvent,
    /// The instruction that says the same.
    pub held_by: Option<Holder>,
    /// Whether a user stated it and no memory file holds it, so that the next conversation will not know it.
    pub unwritten: bool,
}

/// An instruction that holds a rule.
#[derive(Debug, Clone, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Holder {
    /// Its file.
    #[serde(serialize_with = "lossy_path", deserialize_with = "stored_path")]
    pub path: PathBuf,
    /// Its first line.
    pub line: u32,
    /// When it reaches the model.
    pub arrival: Arrival,
}

pub fn constraints(job: &Job, start: &Path, name: Option<&str>) -> Result<Constraints> {
    symbol::with_history(job, start, |database, stored| {
        let mut events = stored.events_of_kind(EventKind::Constraint)?;
        // 0.2.0 stored some that are not, and team files hold them too.
        events.retain(|event| is_standing(&event.text));
        if let Some(name) = name {
            let about = recall::events_about(stored, name, &symbols_meant(stored, name)?)?;
            let about: FxHashSet<_> = about.into_iter().map(|event| event.id).collect();
            events.retain(|event| about.contains(&event.id));
        }
        // A team file, whatever date it gives, never stands in for what was said here or committed.
        let mut chosen = FxHashMap::default();
        for event in events.iter().filter(|event| !event.shared).chain(&events) {
            chosen.entry(instruction_key(&event.text)).or_insert_with(|| event.id.clone());
        }
        let chosen: FxHashSet<_> = chosen.into_values().collect();
        events.retain(|event| chosen.contains(&event.id));

        refresh::refresh(job, database, &stored.root)?;
        let sql =
            "SELECT path, line, arrival, lead_in || ' ' || text FROM arrivals WHERE repo = ?1";
        let read = |row: &rusqlite::Row| Ok((by_name(row)?, row.get(3)?));
        let mut written: Vec<(Holder, String)> =
            database.rows(sql, [text_of(&stored.root)], read)?;
        let private = database.private_files(Some(&stored.root))?;
        written.retain(|(holder, _)| job.audience.may_see(private.get(&holder.path)));
        written.sort_by_key(|(holder, _)| holder.arrival);
        let instructions = Instructions::new(written.iter().map(|(_, text)| text.as_str()));
        let constraint = |event: StoredEvent| {
            let held_by =
                instructions.holding(&main_sentence(&event.text)).map(|at| written[at].0.clone());
            let unwritten = held_by.is_none() && event.speaker == Speaker::User;
            Constraint { event, held_by, unwritten }
        };
        Ok(Constraints {
            constraints: events.into_iter().map(constraint).collect(),
            problems: Vec::new(),
        })
    })
}
