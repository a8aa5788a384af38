//! The command that a diagnosis ends in. It goes by the first thing that is wrong: the instruction is
//! not found, is faulty, does not arrive, or arrives and may still be broken.

use std::path::Path;

use super::installed;
use super::result::{Answer, Match, NextStep};
use crate::audit::Standing;
use crate::deliver;
use crate::files::{Workspace, with_slashes};
use crate::install::{Feature, InstallScope};
use crate::job::{Job, Site, View, Whyrule};
use crate::model::{Agent, Arrival, Enforcement, Finding, SkillKind, Verdict};
use crate::text::secrets::redact;

/// What the command is for, and its words after `whyrule`.
type Step = (String, Vec<String>);

/// The best match, and where the agent that it is for starts.
struct Diagnosis<'a> {
    job: &'a Job,
    found: &'a Match,
    start: &'a Path,
    answer: &'a Answer,
}

pub(super) fn step(
    job: &Job,
    site: &Site,
    text: &str,
    view: &View,
    answer: &Answer,
) -> Option<NextStep> {
    let best = answer.best();
    let start = best.filter(|_| answer.searched_all).map_or(&site.start, |found| &found.repo);
    let (purpose, words) = match best {
        Some(found) => Diagnosis { job, found, start, answer }.step(),
        None if answer.is_sure() || answer.searched_all || !view.agents.is_empty() => return None,
        None => widen(job, text)?,
    };
    let words = ["whyrule"].into_iter().chain(words.iter().map(String::as_str));
    Some(NextStep { purpose, command: shlex::try_join(words).ok()?, folder: start.clone() })
}

fn command(purpose: impl Into<String>, words: &[&str]) -> Step {
    (purpose.into(), words.iter().map(|&word| word.into()).collect())
}

/// The user's own files for another agent are searched only if that agent is modelled.
fn widen(job: &Job, text: &str) -> Option<Step> {
    installed::agents(job).next()?;
    let purpose = "To search your own files for every agent too";
    Some(command(purpose, &["why", &redact(text), "--agent", Agent::ALL]))
}

impl Diagnosis<'_> {
    fn step(&self) -> Step {
        let found = self.found;
        let mend = |purpose: &str| {
            // Of a stale or contradicted line, another finding's fix mends nothing.
            let is_cause = |one: &Finding| {
                one.verdict() == found.verdict
                    || !matches!(found.verdict, Verdict::Stale | Verdict::Contradicted)
            };
            let fixable = found.telling().find(|one| one.replacement.is_some() && is_cause(one));
            if let Some(fixable) = fixable {
                self.for_agent("To mend it", &["check", "--fix", &self.name(&fixable.path)])
            } else {
                self.for_agent(purpose, &["check", &self.name(&found.path)])
            }
        };
        match found.verdict {
            Verdict::Contradicted => mend("Reword or remove one of the two, then check again"),
            Verdict::Stale | Verdict::Faulty => mend("Correct it, then check again"),
            Verdict::NotForFile => {
                self.context("Move it or widen its scope, then see what the model gets")
            }
            Verdict::Never if found.fault().is_some() => {
                let is_foreign =
                    found.agents.iter().any(|one| one.agent == found.agent && one.is_foreign());
                let delivery = if is_foreign { self.delivery() } else { None };
                delivery.unwrap_or_else(|| mend("Mend that, then check again"))
            }
            Verdict::Never => self.delivery().unwrap_or_else(|| {
                self.context("Move it to where it arrives, then see what the model gets")
            }),
            Verdict::Clear | Verdict::OnDemand | Verdict::NotGuaranteed => {
                self.delivery().unwrap_or_else(|| self.once_it_arrives())
            }
        }
    }

    /// Nothing is wrong with the instruction, so what is left is whether the model follows it.
    fn once_it_arrives(&self) -> Step {
        let Some(Standing { tally, enforcement, .. }) = &self.found.audit else {
            return self.context("To see it among all that the model gets");
        };
        let is_broken = tally.as_ref().is_some_and(|tally| tally.kept < tally.occasions);
        let is_open = is_broken || self.found.verdict == Verdict::NotGuaranteed;
        if is_open && *enforcement == Enforcement::Possible {
            let place = format!("{}:{}", self.name(&self.found.path), self.found.line);
            return command("To refuse the calls that would break it", &["enforce", &place]);
        }
        command("To see whether your conversations kept it", &["audit"])
    }

    /// For the agents that get it late or never, and that a hook could hand it to.
    fn delivery(&self) -> Option<Step> {
        let Self { job, found, start, .. } = *self;
        let workspace = Workspace::new(&found.repo, &job.environment).unrecorded();
        let whyrule = Whyrule::new(job.environment.clone());
        let scopes = [
            InstallScope::Project(start.into()),
            InstallScope::Local(start.into()),
            InstallScope::User,
        ];
        let hooks = |agent| {
            scopes
                .iter()
                .flat_map(|scope| whyrule.installation(Feature::Delivery, agent, scope))
                .collect::<Vec<_>>()
        };
        let (mut lacking, mut served) = (Vec::new(), Vec::new());
        for one in found.agents.iter().filter(|one| one.arrival != Arrival::Launch) {
            if deliver::covers(&workspace, start, one.agent, &found.path, found.line) {
                match &hooks(one.agent)[..] {
                    [] => {}
                    hooks if hooks.iter().any(|hook| hook.is_installed()) => served.push(one.agent),
                    _ => lacking.push(one.agent),
                }
            }
        }
        let titles =
            |agents: &[Agent]| Vec::from_iter(agents.iter().map(|one| one.title())).join(" and ");
        if lacking.is_empty() {
            let purpose = format!(
                "Delivery hands it to {}. To see which conversations got it",
                titles(&served)
            );
            return (!served.is_empty() && found.arrival == Arrival::Never)
                .then(|| command(purpose, &["list", "--delivered"]));
        }
        let names = Vec::from_iter(lacking.iter().map(|agent| agent.as_str())).join(",");
        let purpose = format!("To hand it to {} in time", titles(&lacking));
        let words = ["install", "--deliver", "--agent", &names];
        Some(command(purpose, &words[..if lacking == [Agent::Claude] { 2 } else { 4 }]))
    }

    fn context(&self, purpose: &str) -> Step {
        let mut step = self.for_agent(purpose, &["context"]);
        step.1.extend(self.answer.reads.iter().flat_map(|file| ["--for".into(), self.name(file)]));
        step.1.extend(self.found.skill.iter().flat_map(|skill| {
            let flag = if skill.kind == SkillKind::Subagent { "--subagent" } else { "--skill" };
            [flag.into(), skill.name.clone()]
        }));
        step
    }

    fn for_agent(&self, purpose: &str, words: &[&str]) -> Step {
        let agent = ["--agent", self.found.agent.as_str()];
        command(
            purpose,
            &[words, if self.found.agent == Agent::Claude { &[] } else { &agent }].concat(),
        )
    }

    /// `path` as an argument that cannot pass for a flag.
    fn name(&self, path: &Path) -> String {
        let name = with_slashes(path.strip_prefix(self.start).unwrap_or(path));
        if name.starts_with('-') { format!("./{name}") } else { name }
    }
}
