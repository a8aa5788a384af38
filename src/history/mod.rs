//! Why the code came to be as it is: symbols followed through commits, and the reasons given in
//! commit messages and conversations. `history` and `share` live here.

pub mod catch_up;
mod changes;
mod code;
mod commits;
mod edits;
pub mod events;
pub mod evidence;
pub mod git;
pub mod identity;
pub mod ingest;
mod lineage;
mod matching;
pub mod milestones;
mod names;
mod outlines;
mod provenance;
pub mod recall;
pub mod share;
mod stored;
pub mod symbol;
pub mod team;
mod unique;

use std::path::Path;

pub use evidence::{Authorship, Contribution, Evidence};
pub use ingest::{IngestOptions, IngestProgress, IngestSummary};
pub use share::{Sharing, sharing};
pub use stored::{EventSymbol, StoredEvent, StoredHistory, Symbol, Version};
pub use symbol::{History, history};

use crate::job::Whyrule;
use crate::model::Result;

impl Whyrule {
    /// What the user has to share in the repository around `start`. Nothing is written yet.
    pub fn sharing(&self, start: &Path) -> Result<Sharing> {
        self.call(|job| sharing(job, start), |result| &mut result.problems)
    }

    /// The history of a symbol of the repository around `start`. `name` is a qualified or bare
    /// name, present or former; an id; or `FILE:LINE`.
    pub fn history(&self, name: &str, start: &Path) -> Result<History> {
        self.call(|job| history(job, name, start), |result| &mut result.problems)
    }
}
