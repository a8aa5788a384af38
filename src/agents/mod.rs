//! What each agent loads. A module here says when each file arrives and why text is lost; it never
//! says whether that is bad.

mod claude;
mod ledger;
mod strays;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::model::{Agent, Survey, lossy_path};
use crate::workspace::Workspace;

pub use strays::{holds_memory, is_instruction_path};

/// One file's text as the model gets it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Sent {
    /// The path that the agent found it by.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The text, with secrets masked.
    pub text: String,
    /// Whether it is one of the user's own files.
    #[serde(skip)]
    pub is_personal: bool,
}

/// The instructions that reach the model, in the order that it reads them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Context {
    /// With the first request.
    pub launch: Vec<Sent>,
    /// After the given reads.
    pub on_demand: Vec<Sent>,
}

/// One agent's loading behaviour. `start` is the real folder that the agent starts in.
pub trait Loader {
    /// What arrives at launch, and after reading each of the absolute paths in `reads` in turn.
    fn context(&self, workspace: &Workspace, start: &Path, reads: &[PathBuf]) -> Context;

    /// The fate of every instruction file that bears on the project.
    fn survey(&self, workspace: &Workspace, start: &Path) -> Survey;
}

/// The loader for `agent`.
pub fn loader(agent: Agent) -> &'static dyn Loader {
    match agent {
        Agent::Claude => &claude::Claude,
    }
}
