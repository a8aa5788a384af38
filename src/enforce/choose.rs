//! `enforce`: adds, lists and removes guards, and tries one on past conversations.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::guards;
use super::result::{DryRun, Enforced, Guard, Refused};
use crate::audit::checks::Checks;
use crate::audit::instructions::{AGENTS, Checkable, Instructions};
use crate::audit::replay::{AT_ONCE, agent_of, replay};
use crate::audit::result::{describe, in_rfc_3339, presentable};
use crate::conversations;
use crate::files::Workspace;
use crate::install::{Feature, InstallScope, Installation};
use crate::job::{Job, Whyrule};
use crate::model::{Agent, Arrival, Error, Level, Place, Result};
use crate::parse::wording;

/// A project's instructions and guards, as they were read.
pub struct Guards {
    root: PathBuf,
    instructions: Instructions,
    entries: Vec<guards::Entry>,
}

impl From<&Checkable> for Guard {
    fn from(one: &Checkable) -> Self {
        Self {
            path: one.path.clone(),
            line: Some(one.line),
            text: one.text.clone(),
            check: one.check.to_string(),
        }
    }
}

impl Guards {
    /// Those of the repository that holds `place`, or else of the project around `start`.
    pub fn of(job: &Job, start: &Path, place: Option<&Place>) -> Result<Self> {
        let own = place.and_then(|place| job.site(place.path.parent()?).ok());
        let root = match own.filter(|site| job.is_repository(&site.root)) {
            Some(site) => site.root,
            None => job.site(start)?.root,
        };
        let entries = guards::read(&Workspace::new(&root, &job.environment).unrecorded())?;
        Ok(Self { instructions: Instructions::of(job, &root)?, root, entries })
    }

    pub fn list(&self) -> Vec<Guard> {
        let one = |entry: &guards::Entry| {
            let lost = || Guard {
                path: self.root.join(&entry.path),
                line: None,
                text: crate::text::secrets::redact(entry.instruction.get_ref()).into(),
                check: entry.check.to_string(),
            };
            guards::locate(entry, &self.instructions).map_or_else(lost, Guard::from)
        };
        self.entries.iter().map(one).collect()
    }

    /// The agents that the project has instructions for, of those whose calls can be refused.
    fn agents(&self) -> Vec<Agent> {
        let surveys = self.instructions.analysis.snapshot.surveys.iter();
        let is_used = |agent| {
            let mut loads = surveys
                .clone()
                .filter(|survey| survey.agent == agent)
                .flat_map(|survey| &survey.loads);
            agent == Agent::Claude
                || loads.any(|load| {
                    load.arrival() != Arrival::Never
                        && load.level >= Level::Project
                        && !load.is_skill()
                })
        };
        AGENTS.into_iter().filter(|&agent| is_used(agent)).collect()
    }

    fn hook(&self, whyrule: &Whyrule, agent: Agent) -> Result<Installation> {
        whyrule.installation(Feature::Guards, agent, &InstallScope::Project(self.root.clone()))
    }

    /// The project's agents whose settings there lack the hook.
    pub fn unhooked(&self, whyrule: &Whyrule) -> Vec<Agent> {
        let is_hooked = |agent| self.hook(whyrule, agent).is_ok_and(|it| it.is_installed());
        self.agents().into_iter().filter(|&agent| !is_hooked(agent)).collect()
    }

    /// The instruction at `place`, if it can be a guard.
    fn enforceable(&self, place: &Place) -> Result<&Checkable> {
        let (all, refuse) =
            (&self.instructions.checkable, |cause: &str| Err(Error::at(place.to_string(), cause)));
        let snapshot = &self.instructions.analysis.snapshot;
        let named = || {
            let (_, content) = snapshot.contents().find(|(path, _)| *path == place.path)?;
            let stated = wording::check_named_by(&content.document, place.line)?;
            let line = content.document.instructions[stated.items.end - 1].line;
            all.iter().find(|one| one.has_line(&place.path, line))
        };
        match all.iter().find(|one| one.has_line(&place.path, place.line)).or_else(named) {
            None => refuse(
                "no instruction here can be told kept or broken from a tool call; word it plainly, as in \"Run `make lint` before committing\", or see `whyrule audit` for those that can",
            ),
            Some(one) if one.check.unless_asked => refuse(
                "it holds only until you agree, which a guard cannot know; a `permissions.ask` rule makes Claude Code ask you",
            ),
            Some(one) if !self.instructions.is_shared(one) => refuse(
                "this file is yours alone, and a guard is committed with the project; move the instruction to a shared file",
            ),
            Some(one) => Ok(one),
        }
    }

    /// The places of the entries for which `is_it` holds.
    fn places(&self, is_it: impl Fn(&guards::Entry, Option<&Checkable>) -> bool) -> Vec<usize> {
        let is_it = |&at: &usize| {
            is_it(&self.entries[at], guards::locate(&self.entries[at], &self.instructions))
        };
        (0..self.entries.len()).filter(is_it).collect()
    }

    /// Makes the instruction at `place` a guard, in place of any for an earlier wording.
    pub fn add(&self, whyrule: &Whyrule, place: &Place, agents: &[Agent]) -> Result<Enforced> {
        let one = self.enforceable(place)?;
        let agents = if agents.is_empty() { self.agents() } else { agents.into() };
        // All are read first, so that one which cannot be set up changes nothing.
        let hooks =
            agents.iter().map(|&agent| self.hook(whyrule, agent)).collect::<Result<Vec<_>>>()?;
        hooks.iter().try_for_each(|hook| hook.planned().map(drop))?;
        let replaced = self.places(|entry, now| match now {
            Some(now) => now.has_line(&one.path, one.line),
            None => entry.check.requires.iter().any(|it| one.check.requires.contains(it)),
        });
        let files = vec![guards::change(&self.root, &replaced, Some(one))?];
        let mut enforced = Enforced { guard: one.into(), files, hooked: Vec::new() };
        for hook in &hooks {
            if hook.install()? {
                enforced.files.push(hook.path().into());
                enforced.hooked.push(hook.agent);
            }
        }
        Ok(enforced)
    }

    /// Removes the guard at `place`, or without one those whose instructions are gone. Returns them.
    pub fn remove(&self, place: Option<&Place>) -> Result<Vec<Guard>> {
        let dropped = self.places(|_, now| match place {
            Some(place) => now.is_some_and(|now| now.has_line(&place.path, place.line)),
            None => now.is_none(),
        });
        if !dropped.is_empty() {
            guards::change(&self.root, &dropped, None)?;
        } else if let Some(place) = place {
            return Err(Error::at(
                place.to_string(),
                "no guard is here; `whyrule enforce --list` shows them",
            ));
        }
        let all = self.list();
        Ok(dropped.into_iter().map(|at| all[at].clone()).collect())
    }

    pub fn dry_run(&self, job: &Job, place: &Place) -> Result<DryRun> {
        let one = self.enforceable(place)?;
        let checks = Checks::new(&self.root, &job.environment, vec![one.check.clone()]);
        let (mut passed, mut refused) = (0, Vec::new());
        let (mut conversations, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let transcripts = conversations::find(&job.environment, &self.root);
        let replays = transcripts.chunks(AT_ONCE).flat_map(|batch| replay(job, &checks, batch));
        for replay in replays.filter_map(|(_, replay)| replay) {
            let (id, agent) = (&replay.conversation.id, agent_of(replay.conversation.source));
            conversations.insert(id.clone());
            for (_, call, occasions) in
                replay.judged().filter(|(_, call, _)| seen.insert(call.id.clone()))
            {
                let evidence: Vec<_> =
                    occasions.filter_map(|it| it.evidence.as_deref().map(presentable)).collect();
                if evidence.is_empty() {
                    passed += 1;
                } else {
                    let (time, call) = (in_rfc_3339(call.time), describe(call, &self.root));
                    refused.push(Refused {
                        conversation: id.clone(),
                        agent,
                        time,
                        call,
                        evidence: evidence.join("; "),
                    });
                }
            }
        }
        refused.sort_by(|a, b| b.time.cmp(&a.time));
        Ok(DryRun { guard: one.into(), conversations: conversations.len(), passed, refused })
    }
}
