//! Whether a call that is about to run breaks a guard.

use std::path::{Path, PathBuf};

use super::guards;
use crate::audit::checks::Checks;
use crate::audit::detector::Detector;
use crate::audit::instructions::Instructions;
use crate::audit::result::presentable;
use crate::conversations::{Action, Call, Caller, Detail, Entry, Outcome, Transcript, real_path};
use crate::files::{Workspace, with_slashes};
use crate::job::Job;
use crate::model::{Agent, Result};

/// A call that an agent is about to make.
pub struct Attempt {
    pub agent: Agent,
    pub folder: PathBuf,
    pub actions: Vec<Action>,
    pub transcript: Option<PathBuf>,
}

/// What to tell the model, if the attempt is to be refused.
pub fn refusal(job: &Job, attempt: Attempt) -> Result<Option<String>> {
    let site = job.site(&attempt.folder)?;
    let (root, workspace) = (&site.root, Workspace::new(&site.root, &job.environment).unrecorded());
    let entries = guards::read(&workspace)?;
    if entries.is_empty() {
        return Ok(None);
    }
    let calls: Vec<_> =
        attempt.actions.into_iter().map(|action| call(action, &site.start, &workspace)).collect();
    // The file holds each check, so that a call which breaks none costs no look at the instructions.
    let chosen = Checks::new(
        root,
        &job.environment,
        entries.iter().map(|entry| entry.check.clone()).collect(),
    );
    let transcript =
        attempt.transcript.filter(|_| calls.iter().any(|call| chosen.needs_history(call)));
    let earlier = transcript
        .map(|path| earlier_calls(&path, attempt.agent, root, &calls))
        .unwrap_or_default();
    let broken = breaks(&chosen, &earlier, &calls);
    if broken.is_empty() {
        return Ok(None);
    }
    let instructions = Instructions::of(job, root)?;
    let mut live: Vec<_> =
        broken.iter().filter_map(|(at, _)| guards::locate(&entries[*at], &instructions)).collect();
    live.dedup_by_key(|one| &one.key);
    let today =
        Checks::new(root, &job.environment, live.iter().map(|one| one.check.clone()).collect());
    let found = breaks(&today, &earlier, &calls);
    let mut text = String::new();
    for same in found.chunk_by(|a, b| a.0 == b.0) {
        let (one, evidence) =
            (live[same[0].0], Vec::from_iter(same.iter().map(|it| presentable(&it.1))));
        let place = format!(
            "{}:{}",
            with_slashes(one.path.strip_prefix(root).unwrap_or(&one.path)),
            one.line
        );
        text += &format!(
            "whyrule refused this call: {}. The project's instruction at {place} says:\n\n{}\n\n",
            evidence.join("; "),
            one.text
        );
    }
    Ok((!text.is_empty()).then(|| {
        text + "Follow it and go on. If you cannot, tell the user; do not work around the guard."
    }))
}

/// Each check that `calls` break, with the evidence.
fn breaks(checks: &Checks, earlier: &[Call], calls: &[Call]) -> Vec<(usize, String)> {
    let mut detector = Detector::new(checks);
    earlier.iter().for_each(|call| drop(detector.see(call)));
    let occasions = calls.iter().flat_map(|call| detector.see(call));
    let mut found: Vec<_> = occasions.filter_map(|it| Some((it.check, it.evidence?))).collect();
    found.sort();
    found.dedup();
    found
}

fn call(mut action: Action, folder: &Path, workspace: &Workspace) -> Call {
    let mut branch = None;
    match &mut action {
        Action::Read(path) => *path = real_path(&folder.join(&*path)),
        Action::Write(write) => {
            write.path = real_path(&folder.join(&write.path));
            if write.is_whole {
                write.replaces(workspace.text(&write.path).as_deref());
            }
        }
        Action::Run { script, folder: own } => {
            *own = own.as_ref().map(|own| real_path(&folder.join(own)));
            let checkout = script.contains("git").then(|| workspace.checkout()).flatten();
            let head =
                checkout.and_then(|checkout| workspace.text(&checkout.git_folder.join("HEAD")));
            branch = head
                .and_then(|head| Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned()));
        }
        _ => {}
    }
    let (id, output) = Default::default();
    Call {
        id,
        time: 0,
        caller: Caller::Agent,
        action,
        folder: folder.into(),
        branch,
        outcome: Outcome::Unknown,
        output,
    }
}

/// The conversation's calls so far. A transcript that cannot be read shows no edit, and so no step is due.
fn earlier_calls(path: &Path, agent: Agent, root: &Path, current: &[Call]) -> Vec<Call> {
    let conversation =
        Transcript::at(path, agent, root).and_then(|it| it.read(Detail::Calls).ok()?);
    let calls =
        conversation.into_iter().flat_map(|it| it.entries).filter_map(|entry| match entry {
            Entry::Called(call) => Some(call),
            _ => None,
        });
    let script = |call: &Call| {
        if let Action::Run { script, .. } = &call.action { Some(script.clone()) } else { None }
    };
    // The attempt itself may be in the transcript already.
    calls
        .filter(|call| {
            call.outcome != Outcome::Unanswered
                || current.iter().all(|own| script(own) != script(call))
        })
        .collect()
}
