//! `enforce`: chosen instructions as guards, which refuse the call that would break them.
//! The detector is that of `audit`.

mod choose;
mod guards;
mod refusal;
mod result;

use std::path::Path;

pub use choose::Guards;
pub use refusal::{Attempt, refusal};
pub use result::{DryRun, Enforced, Guard, Refused};

use crate::job::{Whyrule, WithProblems};
use crate::model::{Agent, Place, Result};

impl Whyrule {
    /// The guards of the project around `start`, with those that have lost their instructions.
    pub fn guards(&self, start: &Path) -> Result<WithProblems<Vec<Guard>>> {
        self.with_problems(|job| Ok(Guards::of(job, start, None)?.list()))
    }

    /// Makes the instruction at `place` a guard, and gives the hook to `agents`, or if there are none to
    /// those that the project has instructions for. It writes at once.
    pub fn enforce(
        &self,
        start: &Path,
        place: &Place,
        agents: &[Agent],
    ) -> Result<WithProblems<Enforced>> {
        self.with_problems(|job| Guards::of(job, start, Some(place))?.add(self, place, agents))
    }

    /// What a guard for the instruction at `place` would have refused in the user's conversations.
    pub fn try_guard(&self, start: &Path, place: &Place) -> Result<WithProblems<DryRun>> {
        self.with_problems(|job| Guards::of(job, start, Some(place))?.dry_run(job, place))
    }

    /// Removes the guard at `place`, or without one those that have lost their instructions, and returns
    /// them. It writes at once.
    pub fn remove_guards(
        &self,
        start: &Path,
        place: Option<&Place>,
    ) -> Result<WithProblems<Vec<Guard>>> {
        self.with_problems(|job| Guards::of(job, start, place)?.remove(place))
    }
}
