//! An agent's call as a guard takes it, and the refusal in the form that the agent shows its model.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::denial::denial;
use crate::conversations::Action;
use crate::enforce::{self, Attempt};
use crate::job::Job;
use crate::model::{Agent, Result};

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Payload {
    hook_event_name: String,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    tool_name: String,
    tool_input: Value,
}

pub fn reply(job: &Job, agent: Agent, payload: Payload) -> Result<Option<Value>> {
    let actions = Action::of(&payload.tool_name, &payload.tool_input);
    if actions.is_empty()
        || !["PreToolUse", "BeforeTool"].contains(&payload.hook_event_name.as_str())
    {
        return Ok(None);
    }
    let (folder, transcript) = (payload.cwd.unwrap_or_else(|| ".".into()), payload.transcript_path);
    Ok(enforce::refusal(job, Attempt { agent, folder, actions, transcript })?
        .map(|text| denial(agent, &text, &text)))
}
