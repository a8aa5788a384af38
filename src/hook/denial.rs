//! The refusal of a tool call, in the form that each agent shows its model.

use serde_json::{Value, json};

use crate::model::Agent;

/// Refuses a call with `text`. Where that goes beside the refusal, the refusal gives `reason`.
pub fn denial(agent: Agent, text: &str, reason: &str) -> Value {
    let mut output = json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text });
    match agent {
        Agent::Claude => {}
        Agent::Gemini => return json!({ "decision": "deny", "reason": text }),
        // A script that calls the tool can swallow the reason.
        _ => {
            output["permissionDecisionReason"] = reason.into();
            output["additionalContext"] = text.into();
        }
    }
    json!({ "hookSpecificOutput": output })
}
