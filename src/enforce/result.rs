//! What `enforce` returns.

use std::path::PathBuf;

use serde::Serialize;

use crate::model::{Agent, lossy_path};

/// An instruction as a guard.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Guard {
    /// Its file.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// `None` if the instruction has been reworded or removed, and so is not enforced.
    pub line: Option<u32>,
    /// Its text.
    pub text: String,
    /// What is checked, in words.
    pub check: String,
}

/// A guard that has just been chosen.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Enforced {
    /// The guard.
    #[serde(flatten)]
    pub guard: Guard,
    /// The files that were written, and are to be committed.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// The agents that had no hook for guards before.
    pub hooked: Vec<Agent>,
}

/// What a guard would have done in past conversations.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DryRun {
    /// The guard.
    #[serde(flatten)]
    pub guard: Guard,
    /// How many conversations were read.
    pub conversations: usize,
    /// How many calls it would have looked at and let pass.
    pub passed: usize,
    /// The calls that it would have refused, the latest first.
    pub refused: Vec<Refused>,
}

/// A call that a guard would have refused.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Refused {
    /// The agent's own id for the conversation.
    pub conversation: String,
    /// The agent.
    pub agent: Agent,
    /// When, in RFC 3339.
    pub time: String,
    /// The command, or the file that was edited.
    pub call: String,
    /// What about it breaks the instruction.
    pub evidence: String,
}
