//! Opens the store for a job, and recovers it if it is damaged.

use std::sync::Arc;

use super::Job;
use crate::files::lock;
use crate::model::{Error, Problem, Result};
use crate::store::{self, Database, Location, Patience};
use crate::text::counted;

impl Job {
    pub fn location(&self) -> Result<&Location> {
        let advice =
            "there is no home folder to keep the store in; name a file with --db or WHYRULE_DB";
        self.store.as_ref().ok_or_else(|| Error::Usage(advice.into()))
    }

    pub fn store_problem(&self, message: impl Into<String>) -> Problem {
        let path = self.store.as_ref().map(|store| store.file().into()).unwrap_or_default();
        Problem { path, message: message.into() }
    }

    /// The same job, but opening the store only once. Nobody can recover the store until it ends.
    pub fn keeping_store_open(&self) -> Self {
        Self { open_store: Some(Arc::default()), ..self.clone() }
    }

    fn use_store<T>(
        &self,
        patience: Patience,
        work: impl FnOnce(&mut Database) -> Result<T>,
    ) -> Result<T> {
        let location = self.location()?;
        let mut database = match self.open_store.as_ref().and_then(|open| lock(open).take()) {
            Some(database) => location.with_patience(database, patience)?,
            None => location.open(patience)?,
        };
        let result = work(&mut database);
        if let Some(open) = &self.open_store {
            *lock(open) = result.is_ok().then_some(database);
        }
        result
    }

    /// Runs `work` on the store, and again on a new one if that turns out to be damaged.
    pub fn with_database<T>(
        &self,
        patience: Patience,
        work: impl Fn(&mut Database) -> Result<T>,
    ) -> Result<T> {
        let location = self.location()?;
        let attempt = || self.use_store(patience, &work);
        let result = match attempt() {
            Err(error) if store::is_damage(&error) => {
                self.recover(location, patience)?;
                attempt()
            }
            result => result,
        };
        result.map_err(|error| match error {
            Error::Database(cause) => location.failure(cause),
            other => other,
        })
    }

    fn recover(&self, location: &Location, patience: Patience) -> Result<()> {
        let Some(recovery) = location.recover(patience)? else { return Ok(()) };
        let mut message = format!("it was damaged, and is now {}", recovery.aside.display());
        if recovery.events > 0 {
            let events = counted(recovery.events, "event");
            message += &format!("; kept {events} of your conversations");
        }
        if !recovery.is_whole {
            message += "; any events in the damaged part come back only if their transcripts are still there";
        }
        message += "; `whyrule index` and `whyrule ingest` fill the new one";
        self.note([self.store_problem(message)]);
        recovery.roots.iter().try_for_each(|root| location.mark(root))
    }

    /// Runs `work` on the store if there is one and it is free. History only adds to an answer,
    /// so no answer waits or fails for it.
    pub fn if_stored<T>(&self, work: impl FnOnce(&Database) -> Result<T>) -> Option<T> {
        self.store.as_ref().filter(|location| location.file().is_file())?;
        self.use_store(Patience::None, |database| work(database)).ok()
    }
}
