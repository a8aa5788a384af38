//! `check`, `list`, `commands`, `rules` and `trust`: what is wrong in one project, and its files.

pub mod analysis;
pub mod arrivals;
pub mod baseline;
pub mod catalogue;
pub mod commands;
pub mod custom;
pub mod fix;
pub mod guardable;
pub mod listing;
pub mod policy;
pub mod report;
mod resident;
pub mod rules;
pub mod trust;
mod write_baseline;

use std::path::{Path, PathBuf};

pub use arrivals::AgentArrival;
pub use baseline::Baseline;
pub use catalogue::Catalogue;
pub use commands::{CommandOptions, CommandStatus, ListedCommand, commands};
pub use custom::catalogue;
pub use fix::{FileFix, fixes};
pub use listing::{ListedFile, ListedSkill, RuleMode};
pub use report::{CheckOptions, Launch, Report, Summary, check};
pub use resident::OpenProject;
use rules::Rule;
pub use write_baseline::write_baseline;

use crate::job::{View, Whyrule, WithProblems};
use crate::model::Result;

impl Whyrule {
    /// The built-in rules.
    pub fn rules() -> &'static [Rule] {
        rules::catalogue()
    }

    /// The built-in rule with this id, in any case.
    pub fn rule(id: &str) -> Result<&'static Rule> {
        rules::find_among(rules::catalogue().iter(), id)
    }

    /// Records the project's present findings as known. Returns the file and how many it holds.
    pub fn write_baseline(
        &self,
        view: &View,
        options: &CheckOptions,
    ) -> Result<WithProblems<(PathBuf, usize)>> {
        self.with_problems(|job| write_baseline(job, view, options))
    }

    /// The custom rules that apply around `start`. Each is tried on an empty database, to find the broken ones.
    pub fn catalogue(&self, start: &Path) -> Result<Catalogue> {
        self.call(|job| catalogue(job, start), |result| &mut result.problems)
    }

    /// The commands that reach an agent in the project around `view.start`, in the order of their files.
    pub fn commands(
        &self,
        view: &View,
        options: &CommandOptions,
    ) -> Result<WithProblems<Vec<ListedCommand>>> {
        self.with_problems(|job| commands(job, view, options))
    }

    /// Works out every safe fix in memory, until none is left. Nothing is written.
    pub fn fixes(&self, view: &View, options: &CheckOptions) -> Result<WithProblems<Vec<FileFix>>> {
        self.with_problems(|job| fixes(job, view, options))
    }

    /// The findings for the project around `view.start`, and its files with their fates.
    pub fn check(&self, view: &View, options: &CheckOptions) -> Result<Report> {
        self.open(view)?.check(options)
    }

    /// The root of the project around `folder`, or the folder itself if it lies in none.
    pub fn project_root(&self, folder: &Path) -> Result<PathBuf> {
        Ok(self.job().site(folder)?.root)
    }
}
