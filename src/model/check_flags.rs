//! Which custom rules the user has asked to run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What `--checks` and `--trust-checks` say.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckFlags {
    /// The real paths of more rules: `.sql` files, or folders of them.
    pub named: Vec<PathBuf>,
    pub trusts_all: bool,
    /// The rules that these flags brought to the stored result in an earlier command.
    pub kept: Vec<KeptRule>,
}

impl CheckFlags {
    /// Whether a result that was judged with these flags serves somebody who gives `others`.
    pub fn include(&self, others: &Self) -> bool {
        others.named.iter().all(|place| self.named.contains(place))
            && (self.trusts_all || !others.trusts_all)
    }
}

/// A rule as it read when the user chose to run it. Its file may since have changed or gone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptRule {
    pub file: String,
    /// Whether it is the user's, and not the repository's.
    pub is_own: bool,
    pub text: String,
}
