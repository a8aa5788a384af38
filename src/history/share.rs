//! `share`: the one command that writes events into a repository.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::files::with_slashes;
use crate::history::stored::StoredEvent;
use crate::history::team::{self, Shared};
use crate::history::{events, git, symbol};
use crate::job::Job;
use crate::model::{Error, EventAnchor, Problem, Result, lossy_path};

/// The events of the user's conversations that no team file holds yet.
#[derive(Debug, Clone, Serialize)]
pub struct Sharing {
    /// The user's own team file.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The lines to add to it, oldest first.
    pub events: Vec<Shared>,
    #[serde(skip)]
    root: PathBuf,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

pub fn sharing(job: &Job, start: &Path) -> Result<Sharing> {
    let (root, events) = symbol::with_history(job, start, |_, stored| {
        Ok((stored.root.to_owned(), stored.own_events()?))
    })?;
    let (name, email) = git::identity(&root)?;
    let chosen = |variable, setting: String| {
        job.environment.variable(variable).map_or(setting, str::to_owned)
    };
    let (name, email) = (chosen("GIT_AUTHOR_NAME", name), chosen("GIT_AUTHOR_EMAIL", email));
    let known: FxHashSet<_> = team::read(job, &root).into_iter().map(|event| event.id).collect();
    let new = events.into_iter().rev().filter(|event| !known.contains(&event.id));
    let events: Vec<_> = new.map(|event| line(event, &name)).collect();
    if name.trim().is_empty() && !events.is_empty() {
        return Err(Error::Usage(
            "shared events carry your name; set it with `git config user.name`".into(),
        ));
    }
    Ok(Sharing { path: team::file_of(&root, &name, &email), events, root, problems: Vec::new() })
}

impl Sharing {
    /// Appends the events to the team file.
    pub fn write(&self) -> Result<()> {
        if self.events.is_empty() {
            return Ok(());
        }
        team::append(&self.root, &self.path, &self.events)
    }
}

fn line(event: StoredEvent, author: &str) -> Shared {
    let symbols = event.symbols.into_iter().map(|to| EventAnchor {
        name: to.name,
        file: to.file.strip_prefix(&event.repo).ok().map(with_slashes),
        link: to.link,
        state: None,
    });
    Shared {
        id: event.id,
        date: event.date,
        author: author.to_owned(),
        kind: event.kind,
        source: event.source,
        speaker: event.speaker,
        confidence: event.confidence,
        text: events::main_sentence(&event.text),
        symbols: symbols.collect(),
    }
}
