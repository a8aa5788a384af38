//! What `why` answers.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::coverage::Coverage;
use super::skills::MatchedSkill;
use crate::check::arrivals::AgentArrival;
use crate::history::{Evidence, StoredEvent, Symbol};
use crate::job::Whyrule;
use crate::model::{
    Agent, Arrival, CommitNote, Finding, Problem, Severity, Tag, Verdict, lossy_path,
};
use crate::search::Hit;
use crate::store::Occurrence;

/// The instructions that match, best first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Copies of one wording stand together.
    pub matches: Vec<Match>,
    /// Which repositories have the rule and which lack it, if all were searched for some words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// The symbols that the text names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<Symbol>,
    /// Where their text came from, unless they are many.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// The events about those, newest first; or else those that match the words, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<StoredEvent>,
    /// What to do now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextStep>,
    /// The files that the agent was taken to work on.
    #[serde(skip)]
    pub reads: Vec<PathBuf>,
    /// Whether every indexed repository was searched.
    #[serde(skip)]
    pub searched_all: bool,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// The command that the diagnosis leads to.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NextStep {
    /// What it is for, as a sentence without its full stop.
    pub purpose: String,
    /// The command line, quoted for a POSIX shell.
    pub command: String,
    /// The folder to run it in.
    #[serde(serialize_with = "lossy_path")]
    pub folder: PathBuf,
}

/// One instruction in one place.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The repository.
    #[serde(serialize_with = "lossy_path")]
    pub repo: PathBuf,
    /// The file.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The instruction's first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// What it says.
    pub text: String,
    /// The headings above it.
    pub heading: String,
    /// The agent that `arrival` is about: the first that has a use for the file.
    pub agent: Agent,
    /// When it reaches each of the project's agents.
    pub agents: Vec<AgentArrival>,
    /// When it reaches the model.
    pub arrival: Arrival,
    /// When or why not, in words; `None` only at launch.
    pub reason: Option<String>,
    /// Which tool calls bring it, if it arrives on demand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triggers: Option<&'static str>,
    /// The skill, command or subagent that it is a part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<MatchedSkill>,
    /// When the model is without it although it arrives: in a subagent, or after a compaction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
    /// Whether `agent` has it once it has read the files asked about, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrives_for: Option<bool>,
    /// The findings that bear on it.
    pub findings: Vec<Finding>,
    /// The gist of the arrival and the findings.
    pub verdict: Verdict,
    /// Copies of one wording share this number, from 1.
    pub group: usize,
    /// How well it matches, about 1 at best.
    pub score: f32,
    /// Whether it is surely what was asked for. If not, it is merely near, and its verdict answers nothing.
    pub sure: bool,
    /// The commit that added it, if the repository has been ingested.
    pub added: Option<CommitNote>,
    /// For the best match, if tool calls can break it: how often it was kept, and whether it is enforced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<crate::audit::Standing>,
}

impl Answer {
    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.matches.is_empty() && self.symbols.is_empty() && self.events.is_empty()
    }

    /// Whether anything answers the question: a sure match, a symbol, an event, or a repository with the rule.
    pub fn is_sure(&self) -> bool {
        self.best().is_some()
            || self.coverage.as_ref().is_some_and(|it| !it.have.is_empty())
            || !self.symbols.is_empty()
            || !self.events.is_empty()
    }

    /// The best match, if it is sure.
    pub fn best(&self) -> Option<&Match> {
        self.matches.first().filter(|found| found.sure)
    }

    pub(super) fn sort(&mut self) {
        self.matches.sort_by(|a, b| b.sure.cmp(&a.sure).then(b.score.total_cmp(&a.score)));
    }

    /// Adds the answer from another start folder or project.
    pub fn merge(&mut self, other: Self) {
        let rank = |answer: &Self| answer.matches.first().map(|found| (found.sure, found.score));
        if self.matches.is_empty() || rank(&other) > rank(self) {
            (self.next, self.reads) = (other.next, other.reads);
        }
        self.coverage = self.coverage.take().or(other.coverage);
        self.problems.extend(other.problems);
        let groups = self.matches.iter().map(|found| found.group).max().unwrap_or(0);
        self.matches.extend(
            other.matches.into_iter().map(|found| Match { group: found.group + groups, ..found }),
        );
        self.sort();
        self.symbols.extend(other.symbols);
        self.evidence.extend(other.evidence);
        self.events.extend(other.events);
        let (mut symbols, mut events) = (FxHashSet::default(), FxHashSet::default());
        self.symbols.retain(|symbol| symbols.insert((symbol.id.clone(), symbol.file.clone())));
        self.events.retain(|event| events.insert((event.id.clone(), event.repo.clone())));
        self.searched_all |= other.searched_all;
    }
}

impl Match {
    pub(super) fn new(findings: &[Finding], found: Occurrence, group: usize, hit: &Hit) -> Self {
        let Occurrence { repo, path, line, end_line, text, heading, arrival, reason, .. } = found;
        let bearing = findings.iter().filter(|finding| finding.concerns(&path, line..=end_line));
        let mechanic = |finding: &Finding| {
            Whyrule::rule(&finding.rule).map(|rule| rule.mechanic.clone()).unwrap_or_default()
        };
        let findings: Vec<_> = bearing
            .map(|finding| Finding { mechanic: mechanic(finding), ..finding.clone() })
            .collect();
        Self {
            repo,
            path,
            line,
            end_line,
            text,
            heading,
            agent: found.agent,
            agents: Vec::new(),
            arrival,
            reason,
            triggers: None,
            skill: None,
            gaps: Vec::new(),
            arrives_for: None,
            findings,
            verdict: Verdict::Clear,
            group,
            score: hit.score,
            sure: hit.is_sure,
            added: None,
            audit: None,
        }
    }

    /// Sets the verdict from the arrival and the findings.
    pub(super) fn judge(&mut self) {
        let by_arrival = match (self.arrival, self.arrives_for) {
            (Arrival::Launch, _) => Verdict::Clear,
            (Arrival::Never, _) => Verdict::Never,
            (Arrival::OnDemand, Some(false)) => Verdict::NotForFile,
            (Arrival::OnDemand, _) => Verdict::OnDemand,
        };
        let by_findings = self.findings.iter().map(Finding::verdict);
        let by_fault = self.fault().map(|_| Verdict::Faulty);
        self.verdict = by_findings.chain(by_fault).fold(by_arrival, Verdict::max);
    }

    /// The findings that say something about these lines, as the length of their file does not.
    pub(crate) fn telling(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|one| one.severity == Severity::Error || !one.is(Tag::Length))
    }

    /// The worst error or warning that has no verdict of its own.
    pub(crate) fn fault(&self) -> Option<&Finding> {
        let is_fault =
            |one: &&Finding| one.severity != Severity::Note && one.verdict() == Verdict::Clear;
        let own = self.telling().filter(|one| !self.is_anothers(one));
        own.filter(is_fault).min_by_key(|one| one.severity)
    }

    /// Whether `finding` only explains why another agent does not get these lines.
    fn is_anothers(&self, finding: &Finding) -> bool {
        Whyrule::rule(&finding.rule).is_ok_and(|rule| {
            let mut others = self.agents.iter().filter(|one| one.arrival > self.arrival);
            !rule.agents.contains(&self.agent) && others.any(|one| rule.agents.contains(&one.agent))
        })
    }
}
