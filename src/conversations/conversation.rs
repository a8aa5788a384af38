//! A conversation, whichever agent it was with. Times are in seconds since 1970, and no text is redacted yet.

use std::path::PathBuf;

use super::action::Action;
use crate::model::{EventSource, Speaker};

/// What a reader needs besides the user's words. Each costs time that the other's reader saves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// [`Entry::Edited`] and the model's messages.
    Edits,
    /// [`Entry::Called`], [`Entry::Loaded`], [`Entry::Supplied`] and [`Entry::Compacted`].
    Calls,
}

#[derive(Debug)]
pub enum Entry {
    /// What the user typed or the model answered.
    Said {
        speaker: Speaker,
        text: String,
        time: i64,
    },
    /// An edit that succeeded.
    Edited(Edit),
    Called(Call),
    Loaded(Loaded),
    /// Text that the user sent but did not type: an approved plan, or the body of a command or skill.
    Supplied(String),
    Compacted,
}

#[derive(Debug)]
pub struct Conversation {
    pub source: EventSource,
    /// The agent's id for it.
    pub id: String,
    /// Where it was started. Here and in the entries, a path in a linked worktree is given as in the main one.
    pub folder: PathBuf,
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Edit {
    pub path: PathBuf,
    /// Its text before, where the transcript has it.
    pub before: Option<String>,
    /// The change, as a unified diff.
    pub diff: String,
}

impl Edit {
    pub(super) fn creation(path: PathBuf, text: &str) -> Self {
        let added = text.lines().flat_map(|line| ["+", line, "\n"]);
        let diff = ["@@ -0 @@\n"].into_iter().chain(added).collect();
        Self { path, before: Some(String::new()), diff }
    }
}

/// One use of a tool.
#[derive(Debug, Clone)]
pub struct Call {
    /// The same in each transcript that repeats the call.
    pub id: String,
    pub time: i64,
    pub caller: Caller,
    pub action: Action,
    /// The working folder.
    pub folder: PathBuf,
    /// The checked-out branch, where the agent records it with each call.
    pub branch: Option<String>,
    pub outcome: Outcome,
    /// The start of what a command printed. It ends in an ellipsis if there was more.
    pub output: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Caller {
    Agent,
    /// With its kind, such as `Explore`, if the transcript names it.
    Subagent(Option<String>),
    /// The user, at the agent's prompt.
    User,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    /// A command ran and exited with an error.
    Failed,
    /// Nothing ran or changed: the user, a hook or the tool itself refused.
    Refused,
    /// It was accepted, and the transcript does not say how it ended.
    Unknown,
    /// The transcript has no answer to it.
    Unanswered,
}

/// The transcript's own record of instructions that were sent to the model.
#[derive(Debug)]
pub struct Loaded {
    pub text: String,
    /// Whether this is all that comes at launch, and not something added on the way.
    pub is_launch: bool,
}
