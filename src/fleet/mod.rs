//! `profile`, `remix`, `drift`, `report` and `export`: answers about many repositories.

mod concerned;
mod drift;
mod extract;
mod gaps;
mod layout;
mod overview;
mod profile;
mod profiled;
mod remix;
mod views;

use std::path::{Path, PathBuf};

pub use drift::{Drift, DriftReport, DriftVersion, drift};
pub use extract::{Extract, extract};
pub use gaps::{FEWEST_REPOS_TO_COMPARE, Peers};
pub use layout::{AgentCheck, Layout, agents_file, lay_out};
pub use profile::{ClassCounts, Lack, Profile, profile};
pub use profiled::ProfiledRule;
pub use remix::{Contradiction, LeftOut, Picks, Remix, RemixedRule, Starter, remix};
pub use views::{ColumnType, TypedView};

use crate::job::Whyrule;
use crate::model::Result;

impl Whyrule {
    /// What has drifted between the indexed repositories. With paths in `only`, just what has a copy at
    /// or under one of them. If `start` lies in a stored project, that is refreshed first.
    pub fn drift(&self, only: &[PathBuf], start: Option<&Path>) -> Result<DriftReport> {
        self.call(|job| drift(job, only, start), |result| &mut result.problems)
    }

    /// Profiles the file at `path`, which need not be indexed. For a folder, it profiles the files that
    /// the project around it sends at launch.
    pub fn profile(&self, path: &Path) -> Result<Profile> {
        self.call(|job| profile(job, path), |result| &mut result.problems)
    }

    /// Picks rules into one Markdown text. Nothing is written. Ids that are not indexed are looked for
    /// in the project around `start`, and classes without `from` are fitted to it.
    pub fn remix(&self, picks: &Picks, start: &Path) -> Result<Remix> {
        self.call(|job| remix(job, picks, start, None), |result| &mut result.problems)
    }

    /// The same for a text that is to replace `file`, so that what this says now is not left out.
    pub fn remix_replacing(&self, picks: &Picks, start: &Path, file: &Path) -> Result<Remix> {
        self.call(|job| remix(job, picks, start, Some(file)), |result| &mut result.problems)
    }

    /// Writes `remix` as the `AGENTS.md` of `folder`. An agent that does not read that by itself gets a
    /// file of its own name that imports it. Only `force` replaces an `AGENTS.md`, or adds the import to
    /// a file that exists.
    pub fn lay_out(&self, remix: &Remix, folder: &Path, force: bool) -> Result<Layout> {
        self.call(|job| lay_out(job, remix, folder, force), |result| &mut result.problems)
    }
}
