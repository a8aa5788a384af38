//! The library's API. Each command is a method of [`Whyrule`] that returns plain data.

mod analysis;
mod arrivals;
mod baseline;
mod catalogue;
mod check;
mod commands;
mod compare;
mod confined;
mod constraints;
mod custom;
mod delivery;
mod drift;
mod extract;
mod fix;
mod forget;
mod history;
mod identity;
mod index;
mod ingest;
mod inherited;
mod install;
mod listing;
mod overview;
mod policy;
mod profile;
mod recall;
mod register;
mod remix;
mod rewrite;
mod rulebook;
mod share;
mod stored;
mod trust;
mod watch;
mod why;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use path_clean::PathClean;

use crate::agents::{self, Context};
use crate::checks::{self, Rule};
use crate::facts::Documents;
use crate::model::{Agent, Error, Problem, Result};
use crate::store::{self, Database, Limits, Location, Patience, Table, ViewDoc};
use crate::workspace::{Environment, Workspace, lock, projects};

pub use arrivals::AgentArrival;
pub use baseline::Baseline;
pub use catalogue::Catalogue;
pub use check::{CheckOptions, Report, Summary};
pub use commands::{CommandOptions, CommandStatus, ListedCommand};
pub use confined::Confined;
pub use constraints::{Constraint, Constraints, Holder};
pub use delivery::{Moment, Occasion, OwnLoading};
pub use drift::{Drift, DriftReport, DriftVersion};
pub use extract::{Extract, ExtractOptions};
pub use fix::FileFix;
pub use forget::Forgotten;
pub use history::History;
pub use index::{IndexProgress, IndexSummary};
pub use ingest::{IngestOptions, IngestProgress, IngestSummary};
pub use install::{DeliverySetup, InstallScope, Installation};
pub use listing::{ListedFile, RuleMode};
pub use profile::{ClassCounts, FEWEST_REPOS_TO_COMPARE, Profile};
pub use register::Registration;
pub use remix::{AgentCheck, Contradiction, Layout, Picks, Remix, RemixedRule};
pub(crate) use rewrite::replace_with;
pub use rulebook::ProfiledRule;
pub use share::Sharing;
pub use watch::Alert;
pub use why::{Answer, Match, Verdict, WhyOptions};

/// The index of one user: an environment, and the store that belongs to it.
#[derive(Debug)]
pub struct Whyrule {
    environment: Environment,
    store: Option<Location>,
    documents: Documents,
    /// In-memory databases with every rule compiled, kept for the next project.
    judges: Mutex<Vec<Database>>,
    problems: Mutex<Vec<Problem>>,
}

/// A project as agents see it from one start folder.
#[derive(Debug, Clone)]
pub struct View {
    /// The folder that agents start in.
    pub start: PathBuf,
    /// The agents to model. With none, the project's configuration decides, or else its files do.
    pub agents: Vec<Agent>,
    /// Whether the user's own files count.
    pub user: bool,
    /// Whether the files of folders below the start folder count.
    pub subdirs: bool,
}

impl View {
    /// Everything that an agent started in `start` sees.
    pub fn of(start: impl Into<PathBuf>) -> Self {
        Self { start: start.into(), agents: Vec::new(), user: true, subdirs: true }
    }
}

/// A start folder and the project around it, both as real paths.
#[derive(Debug, Clone)]
struct Site {
    start: PathBuf,
    /// The start folder itself if it lies in no project.
    root: PathBuf,
    is_project: bool,
}

impl Whyrule {
    /// An index whose store is `$WHYRULE_DB`, or else in the platform's data folder. Nothing is opened yet.
    pub fn new(environment: Environment) -> Self {
        let chosen = environment.variable("WHYRULE_DB").map(PathBuf::from);
        let store = chosen.or_else(|| Some(environment.data_folder()?.join("whyrule/whyrule.db")));
        let (documents, judges, problems) = Default::default();
        Self { store: store.map(Location::new), environment, documents, judges, problems }
    }

    /// The same with its store in `file`.
    pub fn with_store(self, file: impl Into<PathBuf>) -> Self {
        Self { store: Some(Location::new(file.into())), ..self }
    }

    /// The environment that it works in.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// What could not be read or finished since the last call. No command fails for these.
    pub fn take_problems(&self) -> Vec<Problem> {
        let mut problems = std::mem::take(&mut *lock(&self.problems));
        problems.sort();
        problems.dedup();
        problems
    }

    /// The very text that reaches the model at launch, and after it reads each of `reads`.
    /// A relative path among those is relative to `start`.
    pub fn context(&self, start: &Path, agent: Agent, reads: &[PathBuf]) -> Result<Context> {
        self.context_without(start, agent, reads, [])
    }

    /// The same as if the files at the real paths in `hidden` were empty.
    fn context_without<'a>(
        &self,
        start: &Path,
        agent: Agent,
        reads: &[PathBuf],
        hidden: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Context> {
        let site = self.site(start)?;
        let workspace = Workspace::new(&site.root, &self.environment);
        hidden.into_iter().for_each(|path| workspace.pretend(path, ""));
        let reads: Vec<_> = reads.iter().map(|path| site.start.join(path).clean()).collect();
        let context = agents::loader(agent).context(&workspace, &site.start, &reads);
        self.note(workspace.finish().1);
        Ok(context)
    }

    /// Runs one `SELECT` over the store's views. If `start` lies in a stored project, that is refreshed first.
    pub fn sql(&self, query: &str, start: Option<&Path>, limits: Limits) -> Result<Table> {
        self.with_database(Patience::Wait, |database| {
            self.catch_up(database, start)?;
            compare::update_for(database, query)?;
            if database.roots()?.is_empty() {
                self.note([self.store_problem("it is empty; `whyrule index FOLDER` fills it")]);
            }
            database.query(query, limits)
        })
    }

    /// The views that [`Self::sql`] and the rules can query.
    pub fn schema() -> Result<Vec<ViewDoc>> {
        store::views()
    }

    /// The built-in rules.
    pub fn rules() -> &'static [Rule] {
        checks::catalogue()
    }

    /// The built-in rule with this id, in any case.
    pub fn rule(id: &str) -> Result<&'static Rule> {
        checks::find(id)
    }

    fn site(&self, start: &Path) -> Result<Site> {
        let start = real(start)?;
        if !start.is_dir() {
            return Err(Error::at(start, "not a folder"));
        }
        let root = projects::around(&start, |folder| {
            agents::holds_memory(folder, self.environment.home())
        });
        Ok(Site { is_project: root.is_some(), root: root.unwrap_or_else(|| start.clone()), start })
    }

    fn note(&self, problems: impl IntoIterator<Item = Problem>) {
        lock(&self.problems).extend(problems);
    }
}

impl Site {
    fn at_root(root: &Path) -> Self {
        Self { start: root.into(), root: root.into(), is_project: true }
    }
}

/// The real path of something that the caller named, and that must exist.
fn real(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| Error::at(path, error))
}
