//! `index`, `ingest` and `sql`: fills the store, keeps it level with the disk, and queries it.

pub mod compare;
pub mod comparison;
pub mod drifted;
pub mod forget;
mod ingest;
mod likeness;
pub mod policy;
pub mod refresh;
pub mod sql;
pub mod update;

use std::path::{Path, PathBuf};

pub use forget::{Forgotten, forget};
pub use ingest::ingest;
pub use sql::sql;
pub use update::{IndexProgress, IndexSummary, index, index_keeping_rules};

use crate::history::{IngestOptions, IngestProgress, IngestSummary};
use crate::job::Whyrule;
use crate::model::{Limits, Result, Table, ViewDoc};
use crate::store;

impl Whyrule {
    /// Brings the stored history of the repository around `folder` level with its checked-out commit.
    pub fn ingest(
        &self,
        folder: &Path,
        options: IngestOptions,
        progress: &dyn Fn(IngestProgress),
    ) -> Result<IngestSummary> {
        self.call(|job| ingest(job, folder, options, progress), |result| &mut result.problems)
    }

    /// The views that [`Self::sql`] and the rules can query.
    pub fn schema() -> Result<Vec<ViewDoc>> {
        store::views()
    }

    /// Purges the repositories at or under `roots` from the store, the search index and the records
    /// of deliveries. If it fails half-way, running it again finishes the purge.
    pub fn forget(&self, roots: &[PathBuf]) -> Result<Forgotten> {
        self.call(|job| forget(job, roots), |result| &mut result.problems)
    }

    /// Runs one `SELECT` over the store's views. If `start` lies in a stored project, that is refreshed first.
    pub fn sql(&self, query: &str, start: Option<&Path>, limits: Limits) -> Result<Table> {
        self.call(|job| sql(job, query, start, limits), |result| &mut result.problems)
    }

    /// Indexes every project at or under `roots`, and drops those that are gone from there.
    /// A root inside a repository stands for that repository.
    pub fn index(
        &self,
        roots: &[PathBuf],
        progress: &(dyn Fn(IndexProgress) + Sync),
    ) -> Result<IndexSummary> {
        self.call(|job| index(job, roots, progress), |result| &mut result.problems)
    }
}
