//! Hands a running agent the rules that it would miss, each once. Nothing here opens the store.

mod conversation;
mod event;
mod message;
mod missed;
mod reach;
mod record;
mod rules;
mod settings;

use std::path::{Path, PathBuf};

use conversation::Conversation;
pub use event::{HookEvent, Moment, OwnLoading};
use missed::Due;
use path_clean::PathClean;
use rules::Deliverer;
use settings::Settings;

use crate::files::{Workspace, path_digest};
use crate::job::{Job, Whyrule, WithProblems, real};
use crate::model::{Agent, Deliveries, DeliveryMode, Handover, Result};

/// Of one tool call, and of those whose rules are still owed.
const MOST_FILES: usize = 200;
/// How many conversations [`Whyrule::deliveries`] returns.
const MOST_LISTED: usize = 20;
const OPENING: &str = "whyrule: these rules of the user's and the project's apply to your work here, and were not among your instructions. Follow them like the rest.";

/// What to tell the model at this event. A text for [`Moment::BeforeWrite`] means that the
/// write is to be held back. Whatever is returned is on record by then, and never returned again.
pub fn deliver(job: &Job, event: &HookEvent) -> Result<Option<String>> {
    let HookEvent { agent, moment, room, .. } = event;
    let location = job.location()?;
    let record = location.conversation(&format!("{agent} {}", event.conversation))?;
    let mut conversation = record.read().unwrap_or_else(|| {
        Conversation::new(Deliveries {
            agent: *agent,
            conversation: crate::text::shorten(&event.conversation, 200),
            start: event.start.clone(),
            rules: Vec::new(),
        })
    });
    if let Some(transcript) = &event.transcript {
        conversation.follow_transcript(transcript);
    }
    if let Moment::Start { is_fresh } = moment {
        location.drop_old_conversations();
        conversation.deliveries.start = event.start.clone();
        if *is_fresh {
            conversation.forget();
        }
    }
    match moment {
        Moment::SubagentBegins => conversation.delegate(),
        Moment::SubagentEnds => conversation.end_subagents(1),
        // One that was cancelled has no event for its end.
        Moment::Start { .. } | Moment::Prompt => conversation.end_subagents(usize::MAX),
        _ => {}
    }
    if matches!(moment, Moment::Start { .. } | Moment::Prompt | Moment::TurnEnd) {
        conversation.context.unread.clear();
    }
    let text = match moment {
        Moment::TurnEnd | Moment::SubagentBegins | Moment::SubagentEnds => None,
        Moment::Loaded(file) => {
            conversation.context.loaded.insert(path_digest(&real(file)?));
            None
        }
        _ => {
            let site = job.site(&conversation.deliveries.start)?;
            let workspace = Workspace::new(&site.root, &job.environment);
            let deliverer = Deliverer::new(&workspace, &site.start, *agent);
            deliverer.and_then(|deliverer| deliverer.answer(moment, *room, &mut conversation))
        }
    };
    // A write that is held back without a record of it would be held back for ever.
    record.write(&conversation).map_err(|error| location.failure(error))?;
    Ok(text)
}

/// The mode in force for an agent that starts in `start`. Faults in the settings become problems.
pub fn delivery_mode(job: &Job, start: &Path) -> Result<DeliveryMode> {
    let workspace = Workspace::new(&job.site(start)?.root, &job.environment);
    let mode = Settings::read(&workspace).mode;
    job.note(workspace.problems());
    Ok(mode)
}

/// Whether delivery, once installed, hands this line of the real `path` to `agent` when it would miss it.
pub fn covers(workspace: &Workspace, start: &Path, agent: Agent, path: &Path, line: u32) -> bool {
    let Some(deliverer) = Deliverer::new(workspace, start, agent) else { return false };
    let rules = deliverer.rules(path.parent().into_iter(), |_| true);
    let its_own = rules.iter().filter(|rule| workspace.probe(&rule.path).real == path);
    its_own.flat_map(|rule| deliverer.open(rule).loads).any(|load| {
        let line = load.source.as_ref().and_then(|source| source.line(line));
        let sent = rules::text(&load).filter(|_| load.path == path);
        sent.zip(line).is_some_and(|(sent, line)| sent.contains(line.trim()))
    })
}

/// What the latest conversations in the project around `start` were handed, the latest first.
/// With `agents`, only theirs.
pub fn deliveries(job: &Job, start: &Path, agents: &[Agent]) -> Result<Vec<Deliveries>> {
    let root = job.site(start)?.root;
    let all = job.location()?.conversations::<Conversation>().map(|(_, one)| one.deliveries);
    let wanted = all.filter(|one| {
        !one.rules.is_empty()
            && (agents.is_empty() || agents.contains(&one.agent))
            && job.site(&one.start).is_ok_and(|site| site.root == root)
    });
    Ok(wanted.take(MOST_LISTED).collect())
}

/// Removes the records of the conversations at or under `root`, and counts them.
pub(crate) fn forget_conversations(job: &Job, root: &Path) -> Result<usize> {
    let mut count = 0;
    for (file, conversation) in job.location()?.conversations::<Conversation>() {
        let start = conversation.deliveries.start;
        if real(&start).unwrap_or(start).starts_with(root) {
            std::fs::remove_file(&file).map_err(|error| crate::Error::at(file, error))?;
            count += 1;
        }
    }
    Ok(count)
}

impl Deliverer<'_> {
    fn answer(
        &self,
        moment: &Moment,
        room: usize,
        conversation: &mut Conversation,
    ) -> Option<String> {
        let (files, own, how) = match moment {
            Moment::BeforeWrite(files) => {
                return self.hold(self.located(files), room, conversation);
            }
            Moment::AfterTool(files, own) => (self.located(files), *own, Handover::Tool),
            _ => (Vec::new(), OwnLoading::None, Handover::Start),
        };
        self.hand_over(OPENING, (&files, own), room, how, conversation)
    }

    /// Why the write to `files` has to wait, if it has to.
    fn hold(
        &self,
        mut files: Vec<PathBuf>,
        room: usize,
        conversation: &mut Conversation,
    ) -> Option<String> {
        let mut is_retry = true;
        files.retain(|file| {
            let held = conversation.held.get_mut(&path_digest(file));
            let is_first = held.map(|was_retried| *was_retried = true).is_none();
            is_retry &= !is_first;
            is_first
        });
        if is_retry || !self.settings.hold_writes {
            return None;
        }
        let opening = format!(
            "whyrule held back this call once, before it changed anything, because rules that you had not seen apply to {}. Read them, then retry the call, changed where they ask for it. It will not be held back again.",
            self.name(&files[0])
        );
        let touched = (&files[..], OwnLoading::None);
        let text = self.hand_over(&opening, touched, room, Handover::HeldWrite, conversation)?;
        conversation.held.extend(files.iter().map(|file| (path_digest(file), false)));
        Some(text)
    }

    fn hand_over(
        &self,
        opening: &str,
        (files, own): (&[PathBuf], OwnLoading),
        room: usize,
        how: Handover,
        conversation: &mut Conversation,
    ) -> Option<String> {
        let (mode, is_hold) = (self.settings.mode, how == Handover::HeldWrite);
        let context = &mut conversation.context;
        // A write waits only for its own rules.
        let owed = if is_hold { Vec::new() } else { std::mem::take(&mut context.owed_for) };
        let touched = [files, &owed].concat();
        let takes_all = mode == DeliveryMode::Eager && !context.has_all && !is_hold;
        let listed = takes_all.then(|| self.workspace.inventory().folders()).into_iter().flatten();
        let folders = touched.iter().filter_map(|file| file.parent());
        let folders = folders.chain(listed.map(|folder| folder.path.as_path()));

        let is_unread = |id| is_hold && context.unread.contains(&id);
        let all = self.rules(folders, |id| !context.settled.contains(&id) || is_unread(id));
        let mut due: Vec<Due> = Vec::new();
        for rule in &all {
            let is_general = rule.nested_in.is_none() && rule.reach.patterns().next().is_none();
            let trigger = rule.reach.first_of(&touched);
            if trigger.is_some()
                || takes_all
                || (is_general && mode != DeliveryMode::OnMatch && !is_hold)
            {
                due.push((rule, trigger));
            }
        }
        let is_beside_held = due.iter().any(|(rule, _)| is_unread(rule.id));
        let missed = self.missed((&all, &due), (files, own), context);
        let text = message::write(opening, &missed, room, how, conversation);

        let context = &mut conversation.context;
        let unfinished = missed.iter().filter(|rule| !context.known.contains(&rule.key));
        let unfinished: Vec<_> = unfinished.collect();
        context.has_all |= takes_all && unfinished.is_empty();
        context.owed_for.extend(unfinished.iter().filter_map(|rule| rule.trigger.clone()));
        context.owed_for.sort();
        context.owed_for.dedup();
        context.owed_for.truncate(MOST_FILES);
        // Codex does not tell when a turn ends.
        if is_hold && self.agent != Agent::Codex {
            context.unread.extend(missed.iter().map(|rule| rule.rule));
        }
        let beside =
            || format!("{opening} The rules are in the result of an earlier call of this turn.");
        text.or_else(|| is_beside_held.then(beside))
    }

    /// Each of `files` by the real path of the project, which the agent may know through a link.
    fn located(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let located = files.iter().take(MOST_FILES).map(|file| {
            let file = file.clean();
            if file.starts_with(self.workspace.root()) {
                return file;
            }
            let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return file };
            self.workspace.real_path(folder).join(name)
        });
        located.collect()
    }
}

impl Whyrule {
    /// The mode in force for an agent that starts in `start`. Faults in the settings become problems.
    pub fn delivery_mode(&self, start: &Path) -> Result<WithProblems<DeliveryMode>> {
        self.with_problems(|job| delivery_mode(job, start))
    }

    /// What the latest conversations in the project around `start` were handed, the latest first.
    /// With `agents`, only theirs.
    pub fn deliveries(
        &self,
        start: &Path,
        agents: &[Agent],
    ) -> Result<WithProblems<Vec<Deliveries>>> {
        self.with_problems(|job| deliveries(job, start, agents))
    }
}
