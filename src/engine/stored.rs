//! Keeps the store usable and level with the disk.

use std::path::Path;

use super::Whyrule;
use super::analysis::Analysis;
use crate::model::{Error, Problem, Result};
use crate::store::{self, Database, Location, Patience};
use crate::text::counted;
use crate::workspace::Inputs;
use crate::{agents, parse};

impl Whyrule {
    pub(super) fn location(&self) -> Result<&Location> {
        let missing = || {
            Error::Usage(
                "there is no home folder to keep the store in; name a file with --db or WHYRULE_DB"
                    .into(),
            )
        };
        self.store.as_ref().ok_or_else(missing)
    }

    pub(super) fn store_problem(&self, message: impl Into<String>) -> Problem {
        Problem {
            path: self.store.as_ref().map(|store| store.file().into()).unwrap_or_default(),
            message: message.into(),
        }
    }

    /// Runs `work` on the store. If that turns out to be damaged, it is moved aside and `work` starts
    /// again on a new one, in which the repositories that could still be read from it are indexed again,
    /// and to which the readable events of conversations are copied.
    pub(super) fn with_database<T>(
        &self,
        patience: Patience,
        work: impl Fn(&mut Database) -> Result<T>,
    ) -> Result<T> {
        let location = self.location()?;
        let attempt = || work(&mut location.open(patience)?);
        let result = match attempt() {
            Err(error) if store::is_damage(&error) => {
                let roots = location
                    .open(patience)
                    .and_then(|database| database.roots())
                    .unwrap_or_default();
                let aside = location.set_aside()?;
                let advice =
                    if roots.is_empty() { "; `whyrule index` fills the new one" } else { "" };
                self.note([self.store_problem(format!(
                    "it was damaged, and is now {}{advice}",
                    aside.display()
                ))]);
                let saved = location.open(patience)?.salvage(&aside)?;
                self.note((saved > 0).then(|| {
                    self.store_problem(format!(
                        "kept {} of your conversations; `whyrule ingest` reads the commits again",
                        counted(saved, "event")
                    ))
                }));
                roots.iter().try_for_each(|root| location.mark(root).map(drop))?;
                attempt()
            }
            result => result,
        };
        result.map_err(|error| match error {
            Error::Database(cause) => location.failure(cause),
            other => other,
        })
    }

    /// What was read to store the project at `root`, and the problems met, unless another version did that.
    pub(super) fn stored_inputs(
        &self,
        database: &Database,
        root: &Path,
    ) -> Result<Option<(Inputs, Vec<Problem>)>> {
        Ok(database.scan(root)?.and_then(|scan| {
            Some((Inputs::from_bytes(&scan.inputs, parse::VERSION)?, scan.problems))
        }))
    }

    /// Indexes the project at `root` again if anything that it was computed from has changed, or drops it
    /// if it is gone. Returns whether the store changed.
    pub(super) fn refresh(&self, database: &Database, root: &Path) -> Result<bool> {
        if !self.is_project(root) {
            return database.remove(root).map(|()| true);
        }
        match self.stored_inputs(database, root)? {
            Some((inputs, problems)) if inputs.are_unchanged(&self.environment) => {
                self.note(problems);
                Ok(false)
            }
            _ => self.publish(database, &self.analyse_root(root)?).map(|()| true),
        }
    }

    pub(super) fn publish(&self, database: &Database, analysis: &Analysis) -> Result<()> {
        self.note(analysis.problems.iter().cloned());
        database.publish(&analysis.publication())?;
        self.location().map(|location| location.watch(&analysis.snapshot))
    }

    /// Refreshes the projects that hooks have marked, and the stored one around `start`.
    pub(super) fn catch_up(&self, database: &Database, start: Option<&Path>) -> Result<()> {
        let mut markers = self.location()?.markers();
        markers.sort_by(|a, b| a.root.cmp(&b.root));
        let mut refreshed = None;
        for marker in markers {
            if refreshed.as_ref() != Some(&marker.root) {
                self.refresh(database, &marker.root)?;
                refreshed = Some(marker.root.clone());
            }
            marker.clear();
        }
        match start.map(|start| self.site(start)).transpose()? {
            Some(site)
                if database.holds(&site.root)?
                    && !self.only_lacks_flags(database, &site.root)? =>
            {
                self.refresh(database, &site.root).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Whether the project is as stored, but was judged with `--checks` or `--trust-checks`, which a
    /// mere reader of the store should not have to repeat.
    fn only_lacks_flags(&self, database: &Database, root: &Path) -> Result<bool> {
        let mut flags = vec![super::catalogue::NAMED_CHECKS, super::trust::TRUST_ALL];
        flags.retain(|flag| self.environment.variable(flag).is_none());
        Ok(self.stored_inputs(database, root)?.is_some_and(|(mut inputs, _)| {
            inputs.forget_set_variables(&flags) && inputs.are_unchanged(&self.environment)
        }))
    }

    pub(super) fn is_project(&self, folder: &Path) -> bool {
        crate::workspace::projects::is_repository(folder)
            || agents::holds_memory(folder, self.environment.home())
    }
}
