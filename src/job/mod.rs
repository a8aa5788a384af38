//! What every feature starts from: [`Whyrule`], which a program keeps, and a [`Job`], which is one use of it.

mod markers;
mod revision;
mod store;
mod watch_list;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::agents;
use crate::files::projects::is_bare;
use crate::files::{Environment, lock};
use crate::model::{Agent, CheckFlags, Error, Level, Problem, Result};
use crate::privacy::Audience;
use crate::store::{Database, Location};

/// The index of one user: an environment, and the store that belongs to it.
#[derive(Debug)]
pub struct Whyrule {
    pub(crate) environment: Environment,
    store: Option<Location>,
    pub(crate) flags: CheckFlags,
    databases: Arc<Mutex<Vec<Database>>>,
}

/// One command, request or library call. It has problems of its own, which only its clones share.
#[derive(Debug, Clone)]
pub struct Job {
    /// Who gets its answers.
    pub audience: Audience,
    pub environment: Environment,
    pub flags: CheckFlags,
    /// In-memory databases with every rule compiled, kept from one job to the next.
    pub databases: Arc<Mutex<Vec<Database>>>,
    store: Option<Location>,
    /// The store between two uses, if it stays open.
    open_store: Option<Arc<Mutex<Option<Database>>>>,
    problems: Arc<Mutex<BTreeSet<Problem>>>,
}

/// A project as agents see it from one start folder.
#[derive(Debug, Clone)]
pub struct View {
    /// The folder that agents start in.
    pub start: PathBuf,
    /// The agents to model. With none, the project's configuration decides, or else its files do.
    pub agents: Vec<Agent>,
    /// Whether personal files count: the user's own, local and ignored ones, and any outside the repository.
    pub user: bool,
    /// Whether the files of folders below the start folder count.
    pub subdirs: bool,
}

impl View {
    /// Everything that an agent started in `start` sees.
    pub fn of(start: impl Into<PathBuf>) -> Self {
        Self { start: start.into(), agents: Vec::new(), user: true, subdirs: true }
    }

    pub(crate) fn shows(&self, level: Level) -> bool {
        self.subdirs || level != Level::Nested
    }
}

/// A result that has no `problems` field of its own, such as a list.
#[derive(Debug, Clone)]
pub struct WithProblems<T> {
    /// The result.
    pub value: T,
    /// What could not be read or finished.
    pub problems: Vec<Problem>,
}

/// How a command ended. `main` makes an exit code of it.
#[derive(Debug, Clone, Copy)]
pub enum Outcome {
    /// It did its job.
    Success,
    /// It found what it was asked to fail on.
    Findings,
    /// It could not do its job, or `why` found nothing.
    Misuse,
    /// A hook wants the model to act before it goes on.
    Objection,
}

impl Outcome {
    pub(crate) fn failing_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Success }
    }

    pub(crate) fn or_misuse(self, has_failed: bool) -> Self {
        if has_failed { Self::Misuse } else { self }
    }
}

/// A start folder and the project around it, both as real paths.
#[derive(Debug, Clone)]
pub struct Site {
    pub start: PathBuf,
    /// The start folder itself if it lies in no project.
    pub root: PathBuf,
    pub is_project: bool,
}

impl Whyrule {
    /// An index whose store is `$WHYRULE_DB`, or else in the platform's data folder. Nothing is opened yet.
    pub fn new(environment: Environment) -> Self {
        let chosen = environment.variable("WHYRULE_DB").map(PathBuf::from);
        let store = chosen.or_else(|| Some(environment.data_folder()?.join("whyrule/whyrule.db")));
        let (flags, databases) = Default::default();
        Self { store: store.map(Location::new), environment, flags, databases }
    }

    /// The same with its store in `file`.
    pub fn with_store(self, file: impl Into<PathBuf>) -> Self {
        Self { store: Some(Location::new(file.into())), ..self }
    }

    /// The environment that it works in.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Does `work` as a job of its own, and leaves its problems in the `field` of the result.
    pub(crate) fn call<T>(
        &self,
        work: impl FnOnce(&Job) -> Result<T>,
        field: fn(&mut T) -> &mut Vec<Problem>,
    ) -> Result<T> {
        let WithProblems { mut value, problems } = self.with_problems(work)?;
        *field(&mut value) = problems;
        Ok(value)
    }

    pub(crate) fn with_problems<T>(
        &self,
        work: impl FnOnce(&Job) -> Result<T>,
    ) -> Result<WithProblems<T>> {
        let job = self.job();
        Ok(WithProblems { value: work(&job)?, problems: job.take_problems() })
    }

    pub(crate) fn job(&self) -> Job {
        Job {
            audience: Audience::Owner,
            environment: self.environment.clone(),
            flags: self.flags.clone(),
            databases: Arc::clone(&self.databases),
            store: self.store.clone(),
            open_store: None,
            problems: Arc::default(),
        }
    }
}

impl Job {
    /// What could not be read or finished. No command fails for these.
    pub fn take_problems(&self) -> Vec<Problem> {
        Vec::from_iter(std::mem::take(&mut *lock(&self.problems)))
    }

    /// Who gets the findings and instructions of `view`.
    pub fn audience_of(&self, view: &View) -> Audience {
        self.audience.max(if view.user { Audience::Store } else { Audience::Public })
    }

    pub fn is_project(&self, folder: &Path) -> bool {
        self.is_repository(folder)
            || agents::holds_memory(folder, &self.environment)
            || is_bare(folder)
    }

    pub fn is_repository(&self, folder: &Path) -> bool {
        self.environment.files.probe(&folder.join(".git")).exists()
    }

    /// The nearest repository upwards, else `start` itself.
    pub fn site(&self, start: &Path) -> Result<Site> {
        let found = self.environment.files.probe(start);
        if !found.is_folder() {
            return Err(Error::at(self.real(start)?, "not a folder"));
        }
        let start = found.real;
        let root = start.ancestors().find(|folder| self.is_repository(folder)).unwrap_or(&start);
        Ok(Site { is_project: self.is_project(root), root: root.into(), start })
    }

    /// The real path of something in a project that the caller named, and that must exist.
    pub fn real(&self, path: &Path) -> Result<PathBuf> {
        let Some(revision) = &self.environment.revision else { return real(path) };
        let (found, commit) = (self.environment.files.probe(path), revision.commit.to_string());
        let absent = || Error::at(path, format!("no such file or folder at {commit:.7}"));
        found.exists().then_some(found.real).ok_or_else(absent)
    }

    pub fn note(&self, problems: impl IntoIterator<Item = Problem>) {
        lock(&self.problems).extend(problems);
    }
}

impl Site {
    pub fn at_root(root: &Path) -> Self {
        Self { start: root.into(), root: root.into(), is_project: true }
    }
}

/// The real path of something that the caller named, and that must exist.
pub fn real(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| Error::at(path, error))
}
