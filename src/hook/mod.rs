//! The front end that an agent runs on its own events. It speaks only when something is wrong, and
//! any failure of its own ends in silence and a trace.

mod alert;
mod delivery;
mod denial;
mod guard;
mod message;

use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use crate::history::catch_up::keep_conversations;
use crate::install::failure;
use crate::job::{Job, Outcome, Whyrule};
use crate::model::{Agent, Error, FailOn, Finding, Result, Severity, Tag};
use crate::store::{self, Patience};
use crate::text::terminal::escape;

/// A Write's payload holds the file twice, and no file over 4 MiB loads.
const LARGEST_PAYLOAD: u64 = 32 * 1024 * 1024;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Payload {
    hook_event_name: String,
    cwd: Option<PathBuf>,
    tool_name: String,
    tool_input: ToolInput,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

enum Reply {
    /// For the model's context.
    Context(String),
    /// For the model to act on before it goes on. Claude Code takes the text from standard error at
    /// exit code 2, and else the JSON, which is what is left when the hook's command ends in `exit 0`.
    Objection { text: String, json: serde_json::Value },
}

impl Reply {
    /// Adds `text` to what the model gets with `event`.
    fn context(event: &str, text: &str) -> Self {
        let output = json!({ "hookEventName": event, "additionalContext": text });
        Self::Context(json!({ "hookSpecificOutput": output }).to_string())
    }
}

/// Answers the event on standard input. `event` overrides the payload's own, and `least` is the
/// mildest severity worth telling.
pub fn run(whyrule: &Whyrule, event: Option<&str>, least: Option<FailOn>) -> Outcome {
    answer(&whyrule.job(), |job| reply(job, event, least))
}

/// Answers `agent`'s event on standard input with the rules that it would miss.
pub fn deliver(whyrule: &Whyrule, agent: Agent) -> Outcome {
    answer(&whyrule.job(), |job| delivery::reply(job, agent, &read_payload()?))
}

/// Refuses `agent`'s call on standard input if it would break an enforced instruction.
pub fn enforce(whyrule: &Whyrule, agent: Agent) -> Outcome {
    answer(&whyrule.job(), |job| {
        Ok(guard::reply(job, agent, read_payload()?)?.map(|json| Reply::Context(json.to_string())))
    })
}

fn answer(job: &Job, reply: impl FnOnce(&Job) -> Result<Option<Reply>>) -> Outcome {
    let environment = job.environment.clone();
    panic::set_hook(Box::new(move |panic| failure::record(&environment, &panic.to_string())));
    let reply = panic::catch_unwind(AssertUnwindSafe(|| reply(job))).unwrap_or(Ok(None));
    for problem in job.take_problems() {
        log::warn!("{}", escape(&Error::at(problem.path, problem.message).to_string()));
    }
    // The agent may have stopped listening, and there is nobody else to tell.
    match reply {
        Ok(Some(Reply::Context(text))) => drop(writeln!(io::stdout(), "{text}")),
        Ok(Some(Reply::Objection { text, json })) => {
            let _ = (writeln!(io::stdout(), "{json}"), writeln!(io::stderr(), "{text}"));
            return Outcome::Objection;
        }
        Ok(None) => log::debug!("there is nothing to tell"),
        Err(error) => failure::record(&job.environment, &error.to_string()),
    }
    Outcome::Success
}

fn reply(job: &Job, event: Option<&str>, least: Option<FailOn>) -> Result<Option<Reply>> {
    let payload = read_payload().or_else(|error| event.map(|_| Payload::default()).ok_or(error))?;
    // `cwd` follows the model's shell around; the variable stays where the agent started.
    let launched_in = job.environment.variable("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let start = launched_in.or(payload.cwd).unwrap_or_else(|| ".".into());
    let event = event.unwrap_or(&payload.hook_event_name);
    log::debug!("{event:?} of {:?} in {start:?}", payload.tool_input.file_path);
    Ok(match (event, payload.tool_input.file_path) {
        ("SessionEnd", _) => {
            keep_conversations(job, &start);
            None
        }
        ("SessionStart", _) => {
            let mut alert = alert::session_started(job, &start)?;
            if job.site(&start)?.is_project {
                trace_store_fault(job);
                // A conversation that crashed had no end.
                keep_conversations(job, &start);
            }
            alert.findings.retain(|finding| {
                least.map_or_else(|| is_loss(finding), |least| least.covers(finding.severity))
            });
            message::at_start(&alert).map(Reply::Context)
        }
        ("PostToolUse", Some(file)) if payload.tool_name != "Read" => {
            let mut alert = alert::file_written(job, &start, &file, payload.tool_name == "Write")?;
            let least = least.unwrap_or(FailOn::Warning);
            alert.findings.retain(|finding| least.covers(finding.severity));
            message::after_write(&alert, &file).map(|text| {
                if alert.findings.iter().any(|finding| finding.severity == Severity::Error) {
                    let json = json!({ "decision": "block", "reason": text });
                    return Reply::Objection { text, json };
                }
                Reply::context(event, &text)
            })
        }
        _ => None,
    })
}

/// The answer does without the store, so a broken one would go unnoticed. A busy one is no fault.
fn trace_store_fault(job: &Job) {
    if let Ok(Err(error)) = job.location().map(|location| location.open(Patience::None))
        && (matches!(error, Error::Store { .. }) || store::is_damage(&error))
    {
        failure::record(&job.environment, &error.to_string());
    }
}

fn read_payload<T: serde::de::DeserializeOwned>() -> Result<T> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    let read = input.by_ref().take(LARGEST_PAYLOAD).read_to_end(&mut bytes);
    // The rest is read too, so that the agent does not write into a closed pipe.
    let rest = read.and_then(|_| io::copy(&mut input.take(32 * LARGEST_PAYLOAD), &mut io::sink()));
    let fault =
        |error| Error::Usage(format!("the event on standard input cannot be read: {error}"));
    rest.and_then(|_| Ok(serde_json::from_slice(&bytes)?)).map_err(fault)
}

/// Whether `finding` is worth the start of every conversation: an error, or a warning of lost text.
fn is_loss(finding: &Finding) -> bool {
    finding.severity == Severity::Error
        || (finding.severity == Severity::Warning && finding.is(Tag::Loss))
}
