//! Whether an instruction held in a conversation, and why it was broken.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::asked::is_asked;
use super::instructions::Checkable;
use super::texts::{Text, Texts};
use super::timeline::Timeline;
use crate::agents::{self, CLAUDE_SUBAGENTS, FILES_AFTER_COMPACTION};
use crate::conversations::{Action, Call, Caller, Entry, Outcome};
use crate::files::Workspace;
use crate::job::Job;
use crate::model::{Agent, BreakCause, Fate, SubagentMemory, Trigger};
use crate::parse::globs::Matcher;
use crate::parse::requirement::Requirement;
use crate::parse::tool_calls;
use crate::text::squeeze;

/// One requirement at one call.
pub struct Case<'a> {
    pub agent: Agent,
    /// The folder and time in which the conversation started.
    pub start: (&'a Path, i64),
    pub entries: &'a [Entry],
    /// The places of the transcript's records of what was loaded.
    pub records: &'a [usize],
    pub place: usize,
    pub call: &'a Call,
    pub instruction: &'a Checkable,
    pub requirement: &'a Requirement,
    /// From when the instruction counts if it is not committed.
    pub written: i64,
}

/// What a load model says of one file: what its text requires, and what of that is not lost.
struct Modelled {
    whole: Arc<Text>,
    surviving: Arc<Text>,
    fate: Fate,
}

pub struct Causes<'a> {
    job: &'a Job,
    root: &'a Path,
    pub timeline: &'a Timeline,
    texts: &'a Texts,
    models: FxHashMap<(Option<ObjectId>, Agent, PathBuf), Rc<[Modelled]>>,
}

impl<'a> Causes<'a> {
    pub fn new(job: &'a Job, root: &'a Path, timeline: &'a Timeline, texts: &'a Texts) -> Self {
        Self { job, root, timeline, texts, models: FxHashMap::default() }
    }

    /// The records of what was loaded: each with its place, whether it is of the launch, and whether it has the instruction.
    fn records(&self, case: &Case) -> Vec<(usize, bool, bool, Arc<Text>)> {
        let one = |&place: &usize| {
            let Entry::Loaded(loaded) = &case.entries[place] else { return None };
            let text = self.texts.read(&loaded.text);
            let has_it = text.requires.contains(case.requirement)
                || text.squeezed.contains(&squeeze(&case.instruction.text));
            Some((place, loaded.is_launch, has_it, text))
        };
        case.records.iter().filter_map(one).collect()
    }

    /// Whether the instructions had this requirement then.
    pub fn holds(&self, case: &Case) -> bool {
        let mut records = self.records(case);
        records.retain(|record| record.0 < case.place);
        let (timeline, requirement) = (self.timeline, case.requirement);
        // A branch can be older than its date says, and then the transcript has an earlier version of the file.
        let is_earlier = |sent: &Text| {
            let earlier = timeline.versions.iter().filter(|version| !version.requires(requirement));
            let is_current = |text| {
                timeline
                    .versions
                    .last()
                    .is_some_and(|last| last.texts.iter().any(|it| Arc::ptr_eq(it, text)))
            };
            earlier.flat_map(|version| &version.texts).any(|text| {
                !is_current(text)
                    && text.squeezed.len() > 20
                    && sent.squeezed.contains(&text.squeezed)
            })
        };
        let is_written = match timeline.is_committed(requirement) {
            true => timeline.at(case.start.1).is_some_and(|version| version.requires(requirement)),
            false => case.written <= case.start.1,
        };
        records.iter().any(|record| record.2)
            || is_written && !records.iter().any(|record| is_earlier(&record.3))
    }

    /// The instruction files as the agent's load model sees them at the conversation's start.
    fn model(&mut self, case: &Case) -> Rc<[Modelled]> {
        let version =
            self.timeline.at(case.start.1).filter(|version| version.requires(case.requirement));
        let key = (version.map(|version| version.commit), case.agent, case.start.0.to_owned());
        if let Some(known) = self.models.get(&key) {
            return Rc::clone(known);
        }
        let then =
            key.0.and_then(|commit| self.job.at_revision(self.root, &commit.to_string()).ok());
        let workspace =
            Workspace::new(self.root, &then.as_ref().unwrap_or(self.job).environment).unrecorded();
        let (mut loads, timeline) =
            (agents::survey(&workspace, case.start.0, case.agent).loads, self.timeline);
        loads.retain(|load| timeline.files.contains(&load.path));
        let modelled = loads.into_iter().filter_map(|load| {
            let whole = self.texts.read(&load.source.as_ref()?.text);
            Some(Modelled {
                whole,
                surviving: self.texts.read(&load.surviving_text()),
                fate: load.fate,
            })
        });
        let modelled: Rc<[_]> = modelled.collect();
        self.models.insert(key, Rc::clone(&modelled));
        modelled
    }

    /// Why it was broken, with what more there is to say.
    pub fn of(&mut self, case: &Case, evidence: &str) -> (BreakCause, Option<String>) {
        let before = &case.entries[..case.place];
        if is_asked(
            case.requirement,
            case.instruction.check.unless_asked,
            case.call,
            evidence,
            before,
        ) {
            return (BreakCause::Asked, None);
        } else if let Caller::Subagent(kind) = &case.call.caller {
            let is_blank = case.agent == Agent::Claude
                && CLAUDE_SUBAGENTS.iter().any(|&(name, memory)| {
                    kind.as_deref() == Some(name) && memory == SubagentMemory::Nothing
                });
            let more = if is_blank { ", which gets no memory files" } else { "" };
            return (
                BreakCause::Subagent,
                kind.as_ref().map(|kind| format!("It was the subagent `{kind}`{more}.")),
            );
        }
        let (modelled, reason) = self.by_model(case);
        let records = self.records(case);
        let arrivals: Vec<_> = records.iter().filter(|record| record.2).collect();
        let compaction = before.iter().rposition(|entry| matches!(entry, Entry::Compacted));
        // Only Claude Code records all that it sends; the others leave out the user's own files.
        let is_whole = records.iter().any(|record| record.1)
            && (case.agent == Agent::Claude || case.instruction.path.starts_with(self.root));
        let recorded = match arrivals.iter().rfind(|record| record.0 < case.place) {
            Some(last) if last.1 || Some(last.0) > compaction => None,
            Some(_) => Some(BreakCause::LostInCompaction),
            None if !arrivals.is_empty() => Some(BreakCause::ArrivedLate),
            None if is_whole => Some(BreakCause::NeverLoaded),
            None => modelled,
        };
        let note = match (recorded, modelled) {
            (None, Some(_)) => Some("The transcript shows that it arrived, although the load model says otherwise.".into()),
            (Some(_), None) => Some("The transcript shows that it was missing, although the load model says that it arrives.".into()),
            (Some(_), Some(_)) => reason,
            (None, None) => None,
        };
        let otherwise = if case.instruction.is_contradicted {
            BreakCause::Contradicted
        } else {
            BreakCause::Disobeyed
        };
        (recorded.unwrap_or(otherwise), note)
    }

    /// Why the model lacked the instruction by the load model, if it did, with the reason in words.
    fn by_model(&mut self, case: &Case) -> (Option<BreakCause>, Option<String>) {
        let files = self.model(case);
        let (mut triggers, mut reason) =
            (Vec::new(), format!("{} does not read its file", case.agent.title()));
        for file in files.iter().filter(|file| file.whole.requires.contains(case.requirement)) {
            match &file.fate {
                Fate::Never(refusal) => reason.clone_from(&refusal.reason),
                _ if !file.surviving.requires.contains(case.requirement) => {
                    reason = "it stands in a part of its file that is cut or stripped".into()
                }
                Fate::Launch => return (None, None),
                Fate::OnDemand(more) => triggers.extend(more),
            }
        }
        let reads: Vec<_> = case
            .entries
            .iter()
            .enumerate()
            .flat_map(|(place, entry)| touched(entry).into_iter().map(move |path| (place, path)))
            .collect();
        let brings = |path: &Path| {
            triggers.iter().any(|Trigger { folder, scope }| {
                path.starts_with(folder)
                    && scope.as_ref().is_none_or(|scope| Matcher::takes_in(scope, path))
            })
        };
        let arrivals: Vec<_> =
            reads.iter().filter(|(_, path)| brings(path)).map(|it| it.0).collect();
        let compaction =
            case.entries[..case.place].iter().rposition(|entry| matches!(entry, Entry::Compacted));
        // The files that were last at hand come back after a compaction, and their rules with them.
        let last_files = reads
            .iter()
            .rev()
            .filter(|read| Some(read.0) < compaction)
            .take(FILES_AFTER_COMPACTION);
        let cause = match arrivals.iter().rfind(|&&place| place < case.place) {
            Some(&last)
                if Some(last) > compaction || last_files.into_iter().any(|read| read.0 == last) =>
            {
                return (None, None);
            }
            Some(_) => BreakCause::LostInCompaction,
            None if arrivals.is_empty() => BreakCause::NeverLoaded,
            None => BreakCause::ArrivedLate,
        };
        let reason = if triggers.is_empty() {
            reason
        } else {
            "it loads only once the model reads a file that it covers".into()
        };
        (Some(cause), Some(format!("By the load model, {reason}.")))
    }
}

/// The files that the main agent reads or writes in `entry`.
fn touched(entry: &Entry) -> Vec<PathBuf> {
    let Entry::Called(call @ Call { caller: Caller::Agent, .. }) = entry else { return Vec::new() };
    match &call.action {
        _ if call.outcome == Outcome::Refused => Vec::new(),
        Action::Read(path) => vec![path.clone()],
        Action::Write(write) => vec![write.path.clone()],
        Action::Run { script, .. } if !script.contains(['|', '>']) => {
            let script = tool_calls::script(script);
            script
                .named
                .iter()
                .filter(|_| script.plain_viewers.is_some())
                .map(|named| call.folder.join(&named.word))
                .collect()
        }
        _ => Vec::new(),
    }
}
