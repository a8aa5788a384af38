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

/// One stored instruction, with what its claims and cues say.
#[derive(Debug, Clone)]
pub struct Statement {
    /// Its form.
    pub kind: Kind,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// What it says.
    pub text: String,
    /// The headings above it.
    pub heading: String,
    /// What introduces it.
    pub lead_in: String,
    /// The language of its fence.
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
    /// Short hashes of its words, in order.
    pub words: Vec<u16>,
}

/// One instruction of one stored text.
pub type Position = (i64, u32);

/// A stored text that takes part in the comparison.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ComparedText {
    /// Its id.
    pub id: i64,
    /// The repositories that hold it, numbered in the order of their paths.
    pub repos: Vec<u32>,
}

/// A kind of rule that has a name, or is in several repositories.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedKind {
    /// Its name, or else its leading gist as an id.
    pub kind: String,
    /// How many repositories have a rule of it.
    pub repos: u32,
    /// A rule that stands for it.
    pub example: Position,
}

/// One place's version of something whose copies differ.
#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    /// Whether it is a file or an instruction.
    pub unit: DriftUnit,
    /// Where it stands; for a file, its first instruction.
    pub at: Position,
    /// Its version.
    pub version: i64,
    /// How many repositories have that.
    pub repos: u32,
    /// The version that most repositories have.
    pub majority: i64,
    /// How alike the two are, from 0 to 1.
    pub likeness: f32,
}

/// What comparing all repositories shows.
#[derive(Debug, Default)]
pub struct Comparison {
    /// Each gist that is of the kind of another, with that other.
    pub kin: Vec<(i64, i64)>,
    /// The kinds that are worth counting ahead.
    pub kinds: Vec<SharedKind>,
    /// The copies that have drifted, and those that they drifted from.
    pub variants: Vec<Variant>,
}

/// A wording, gist or version as users see it.
pub fn short_id(hash: i64) -> String {
    format!("{hash:012x}")
}

/// A hash cut down to what [`short_id`] shows.
pub fn short_hash(hash: u64) -> i64 {
    (hash >> 16) as i64
}
