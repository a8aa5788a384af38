//! `audit`: whether the instructions that tool calls can break were kept, and why not.
//!
//! [`crate::parse::wording`] turns instructions into requirements, the [`detector`] holds calls against
//! those, and [`causes`] explains each break by the [`timeline`] of the instructions and the load models.

mod added;
mod asked;
mod causes;
pub mod checks;
mod commands;
pub mod detector;
mod git;
pub mod instructions;
pub mod replay;
pub mod result;
mod run;
mod signs;
mod standing;
mod stored;
mod tasks;
mod texts;
mod timeline;

use std::path::Path;

pub use result::{Audit, AuditOptions, AuditedInstruction, Break, UnusedSkill};
pub use run::audit;
pub use standing::{Standing, standing};
pub use stored::{Tally, forget};

use crate::job::Whyrule;
use crate::model::Result;

impl Whyrule {
    /// How the instructions of the project around `start` fared in the user's conversations. Only
    /// transcripts that are new or longer are read.
    pub fn audit(&self, start: &Path, options: &AuditOptions) -> Result<Audit> {
        self.call(|job| audit(job, start, options), |result| &mut result.problems)
    }
}
