//! Runs the detector over transcripts.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::checks::Checks;
use super::detector::{Detector, Occasion};
use crate::conversations::{
    Action, Call, Caller, Conversation, Detail, Entry, Outcome, Transcript,
};
use crate::job::Job;
use crate::model::{Agent, EventSource, Problem};

/// So many transcripts are held in memory at once.
pub const AT_ONCE: usize = 512;

/// A conversation, and the occasions in it, each with its place.
pub struct Replay<'a> {
    pub conversation: Conversation,
    pub occasions: Vec<(usize, Occasion<'a>)>,
}

/// Each transcript that could be read, with its replay if it is about the project.
pub fn replay<'a, 't>(
    job: &Job,
    checks: &'a Checks,
    transcripts: &'t [Transcript],
) -> Vec<(&'t Transcript, Option<Replay<'a>>)> {
    let one = |transcript: &'t Transcript| match transcript.read(Detail::Calls) {
        Ok(conversation) => Some((transcript, conversation.and_then(|it| Replay::of(it, checks)))),
        Err(error) => {
            job.note([Problem { path: transcript.path.clone(), message: error.to_string() }]);
            None
        }
    };
    transcripts.par_iter().with_max_len(1).filter_map(one).collect()
}

pub fn agent_of(source: EventSource) -> Agent {
    match source {
        EventSource::Codex => Agent::Codex,
        EventSource::Gemini => Agent::Gemini,
        _ => Agent::Claude,
    }
}

impl<'a> Replay<'a> {
    fn of(conversation: Conversation, checks: &'a Checks) -> Option<Self> {
        let (mut detector, mut occasions) = (Detector::new(checks), Vec::new());
        let mut turn = 0;
        for (place, entry) in conversation.entries.iter().enumerate() {
            match entry {
                Entry::Called(call) if call.outcome != Outcome::Unanswered => {
                    // The user's own commands do steps, and are not judged.
                    let seen =
                        detector.see(call).into_iter().filter(|_| call.caller != Caller::User);
                    occasions.extend(seen.map(|occasion| (place, occasion)));
                }
                Entry::Said { .. } => {
                    occasions[turn..].iter_mut().for_each(|it| detector.finish(&mut it.1));
                    turn = occasions.len();
                }
                _ => {}
            }
        }
        occasions[turn..].iter_mut().for_each(|it| detector.finish(&mut it.1));
        // One that started above the project may be about another.
        let is_ours = conversation.folder.starts_with(&checks.root) || !occasions.is_empty();
        is_ours.then_some(Self { conversation, occasions })
    }

    pub fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        self.conversation.entries.iter().enumerate().filter_map(|(place, entry)| match entry {
            Entry::Called(call) => Some((place, call)),
            _ => None,
        })
    }

    /// Each call that has occasions, with its place and those.
    pub fn judged(
        &self,
    ) -> impl Iterator<Item = (usize, &Call, impl Iterator<Item = &Occasion<'a>>)> {
        self.occasions.chunk_by(|a, b| a.0 == b.0).filter_map(|all| {
            match &self.conversation.entries[all[0].0] {
                Entry::Called(call) => {
                    Some((all[0].0, call, all.iter().map(|(_, occasion)| occasion)))
                }
                _ => None,
            }
        })
    }

    pub fn times(&self) -> impl Iterator<Item = i64> {
        self.conversation.entries.iter().filter_map(|entry| match entry {
            Entry::Called(Call { time, .. }) | Entry::Said { time, .. } => Some(*time),
            _ => None,
        })
    }

    /// The skills that were invoked, or whose file was read, which is how Codex uses one.
    pub fn skills(&self) -> BTreeSet<String> {
        let owners = |text: &str| -> Vec<String> {
            let before = text
                .match_indices("/SKILL.md")
                .filter_map(|(at, _)| text[..at].rsplit(['/', ' ']).next());
            before.map(Into::into).collect()
        };
        let names = self.calls().flat_map(|(_, call)| match &call.action {
            Action::Skill(name) => vec![name.clone()],
            Action::Read(path) => owners(&crate::files::with_slashes(path)),
            Action::Run { script, .. } | Action::Computed(script) => owners(script),
            _ => Vec::new(),
        });
        names.collect()
    }
}
