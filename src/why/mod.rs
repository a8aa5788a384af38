//! `why`: finds a half-remembered instruction, and says what becomes of it.
//! `constraints`: the rules that were stated, and whether an instruction holds each.

pub mod answer;
mod constraints;
mod coverage;
pub mod inherited;
mod installed;
mod next;
mod question;
mod reads;
mod recall;
mod restating;
mod result;
mod skills;
mod wanted;

use std::path::Path;

pub use answer::{WhyOptions, why};
pub use constraints::{Constraint, Constraints, Holder, constraints};
pub use coverage::{Coverage, Holding, Lacking};
pub use result::{Answer, Match, NextStep};
pub use skills::MatchedSkill;

use crate::job::{View, Whyrule};
use crate::model::Result;

impl Whyrule {
    /// The standing rules of the repository around `start`, or those about the symbol `name`.
    pub fn constraints(&self, start: &Path, name: Option<&str>) -> Result<Constraints> {
        self.call(|job| constraints(job, start, name), |result| &mut result.problems)
    }

    /// Searches the project around `view.start`, refreshed first, or every indexed repository if
    /// `options.all` is set or the start folder lies in no project and inherits no file.
    /// `text` is taken as plain words.
    pub fn why(&self, text: &str, view: &View, options: &WhyOptions) -> Result<Answer> {
        self.call(|job| why(job, text, view, options), |result| &mut result.problems)
    }
}
