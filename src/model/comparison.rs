//! What instructions are compared by across repositories, and what comes of it.

use super::{ClaimKind, Kind, Polarity};

spelt_enum! {
    /// How a rule stands among those of all indexed repositories.
    pub enum RuleClass {
        /// At least one repository in five has a rule of its kind.
        Common,
        /// Fewer have.
        Distinctive,
        /// It names its project's own files, commands or settings.
        VerySpecific,
    }
}

spelt_enum! {
    /// What has drifted.
    pub enum DriftUnit {
        /// A whole file.
        File,
        /// One instruction.
        Instruction,
    }
}

spelt_enum! {
    /// How a copy differs from the majority, the weightiest way first.
    pub enum Difference {
        /// One forbids what the other asks for.
        Ban,
        /// It gives another number.
        Number,
        /// It picks another tool or style for the same job.
        Tool,
        /// One has a condition or exception, or only allows what the other demands.
        Exception,
        /// A file has other rules.
        Rules,
        /// Other words differ.
        Wording,
    }
}

/// One stored instruction, with what its claims and cues say.
#[derive(Debug, Clone)]
pub struct Statement {
    pub kind: Kind,
    pub line: u32,
    pub end_line: u32,
    pub text: String,
    pub heading: String,
    pub lead_in: String,
    pub language: String,
    /// The sort, stance, key and value of each of its claims.
    pub claims: Vec<(ClaimKind, Polarity, String, String)>,
    /// Whether it tells the reader to do something, or not to.
    pub is_order: bool,
    /// Whether it promises a check at a fixed point of the work.
    pub is_promise: bool,
    /// Whether it is a comment for people or tools.
    pub is_remark: bool,
}

/// All that is kept of an instruction to compare it. It depends on that instruction's file alone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sketch {
    /// The instruction's place in its text.
    pub ordinal: u32,
    /// Equal for instructions that differ only in case, emphasis and punctuation.
    pub wording: i64,
    /// Equal for rules with the same stance and terms. `None` for what is no rule, such as a code sample.
    pub gist: Option<i64>,
    /// The name of its kind, if that has one.
    pub name: Option<String>,
    /// Short hashes of its terms, sorted. A ban and an order have none in common.
    pub terms: Vec<u16>,
    /// Short hashes of its words, in order, that are blind to its side, numbers and tools. Empty if it cannot drift.
    pub words: Vec<u16>,
}

impl Sketch {
    /// Whether it is a rule that only describes its project or file.
    pub fn is_description(&self) -> bool {
        self.name.is_some() && self.words.is_empty()
    }
}

/// A wording, gist or version as users see it.
pub fn short_id(hash: i64) -> String {
    format!("{hash:012x}")
}

/// A hash cut down to what [`short_id`] shows.
pub fn short_hash(hash: u64) -> i64 {
    (hash >> 16) as i64
}
