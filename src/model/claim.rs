//! What instructions order, in a form that SQL can compare.

use serde::{Deserialize, Serialize};

spelt_enum! {
    /// What a clause says about its subject.
    #[derive(Default)]
    pub enum Polarity {
        #[default]
        Require,
        Forbid,
        Allow,
        Waive,
    }
}

impl Polarity {
    /// Whether it speaks against doing the thing.
    pub fn is_against(self) -> bool {
        matches!(self, Self::Forbid | Self::Waive)
    }

    /// The same stance, said of leaving the thing out: "never skip" is "always do".
    pub fn opposite(self) -> Self {
        match self {
            Self::Require => Self::Forbid,
            Self::Forbid => Self::Require,
            Self::Allow => Self::Waive,
            Self::Waive => Self::Allow,
        }
    }
}

spelt_enum! {
    pub enum ClaimKind {
        /// Doing something, or not.
        Action,
        /// Asking the user before doing something.
        Consent,
        /// Which of two things comes first.
        Preference,
        /// One member of a family whose members exclude each other.
        Choice,
        /// The one value of a number.
        Amount,
        /// The most that a number may be.
        Ceiling,
        /// The least that a number may be.
        Floor,
    }
}

/// One thing that an instruction orders. A ban clashes with an order that involves what it bans, and
/// any other claim with one of its own key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The ordinal of its instruction.
    pub ordinal: u32,
    pub kind: ClaimKind,
    pub stance: Polarity,
    /// The action, family or unit. A banned code span stands in backticks.
    pub key: String,
    /// The chosen member or number; empty for an action.
    pub value: String,
    /// Whether it only describes how things are, or leans one way, and does not order it.
    pub is_soft: bool,
    /// The words of its subject in their base forms, sorted.
    pub terms: Vec<String>,
    /// Those of the terms that name a language, platform, environment or part of a project.
    pub limits: Vec<String>,
    /// The words of its heading, lead-in and label that may narrow it.
    pub context: Vec<String>,
    /// What an order does or uses. A ban has one such term, which an order must involve to break it.
    pub involves: Vec<TermId>,
    /// All that an order involves or acts on, sorted. A ban has the terms that the order must have,
    /// the last of them here.
    pub mentions: Vec<TermId>,
    /// The terms of what a ban spares, if it has a condition or an exception: "except in tests".
    pub exceptions: Option<Vec<TermId>>,
}

impl Claim {
    /// Whether it has too little to say what it is about: one word of prose.
    pub fn is_thin(&self) -> bool {
        self.terms.len() < 2 && !self.key.contains('`')
    }
}

/// The hash of a term, for where it is compared and never shown.
pub type TermId = u32;

pub fn term_id(term: &str) -> TermId {
    xxhash_rust::xxh3::xxh3_64(term.as_bytes()) as TermId
}

/// Two claims that take different sides on one key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClaimPair {
    /// The one that loads later: the index of its file, and its index in that file's claims.
    pub later: (usize, usize),
    pub earlier: (usize, usize),
    /// How many terms they have in common.
    pub shared: usize,
    /// Whether one has a limit that the other lacks, even in its context. Beside a ban, only its limits count.
    pub is_limited: bool,
    /// How many of the two stand in a context that the other lacks.
    pub set_apart: usize,
    /// Whether some agent has both in its context, as against each being for another agent.
    pub is_together: bool,
}

spelt_enum! {
    /// Something that a rule wants to know about an instruction's wording.
    pub enum CueKind {
        /// It tells the reader to do something, or not to.
        Order,
        /// It is an order with nothing in it that could be checked.
        Vague,
        /// It is in a comment, and is a marker, a template hint or a note between maintainers.
        Remark,
        /// It promises a step at a fixed point of the work.
        Promise,
        /// It bans something that a tool call does.
        Ban,
        /// It bans such a thing until the user agrees.
        Gate,
        /// It tells the reader to expose credentials, or to run a download.
        Risk,
    }
}

/// One cue of one instruction. The `cues` view says what the texts hold for each kind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderCue {
    /// The ordinal of its instruction.
    pub ordinal: u32,
    pub kind: CueKind,
    /// What was found, as a keyword or in words.
    pub label: String,
    /// The command, path or wording concerned.
    pub subject: String,
    /// For a ban, the permission rules that would enforce it.
    pub rules: Vec<String>,
}

impl OrderCue {
    pub fn new(ordinal: u32, kind: CueKind, label: &str, subject: impl Into<String>) -> Self {
        Self { ordinal, kind, label: label.into(), subject: subject.into(), rules: Vec::new() }
    }
}

/// A lockfile in the nearest folder, at or above an instruction file, that has one of its family.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lockfile {
    /// The index of the instruction file.
    pub file: usize,
    /// The family of package managers, as claims name it.
    pub family: &'static str,
    /// The package manager that writes it.
    pub manager: &'static str,
    /// Its absolute path.
    pub path: std::path::PathBuf,
    /// Whether it lies further down, in a package that the file may also speak of.
    pub is_below: bool,
}

/// What takes more than one text to know. Files are given by their index in the snapshot.
#[derive(Debug, Default)]
pub struct ClaimFacts {
    /// The files whose text can give orders, which imported source code and data cannot.
    pub prose: Vec<usize>,
    /// The claims that may contradict each other.
    pub pairs: Vec<ClaimPair>,
    /// The lockfiles around the files that choose a package manager.
    pub lockfiles: Vec<Lockfile>,
    /// The versions and settings that the files state, beside those that the project declares.
    pub values: Vec<super::ComparedValue>,
}
