//! What projects like this one tell their agents and it does not, for `profile` and `remix`.

mod peers;
mod said;
mod topics;
mod wording;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use peers::PeerRule;
pub use peers::{FEWEST_REPOS_TO_COMPARE, Peers};
pub use said::Said;
use topics::{TOPICS, Topic};
pub use wording::Wording;

use crate::files::Workspace;
use crate::job::Job;
use crate::model::{Result, Spot};
use crate::parse::kinds::{self, Sentence};
use crate::project::toolchain::{Command, TASKS, Task, Toolchain};
use crate::store::Database;

const COMMANDS: &str = "Commands";
/// Over the rules that many projects word alike, and that no topic covers.
const CONVENTIONS: &str = "Conventions";
/// Two projects of many often share a line because one was copied from the other.
const FEWEST_FOR_A_CONVENTION: usize = 3;
/// So many wordings of a rule are kept, in case `check` objects to the better ones.
const MOST_WORDINGS: usize = 8;

/// Something that the project's files do not say.
#[derive(Debug)]
pub struct Gap {
    pub kind: String,
    pub about: Option<String>,
    pub heading: &'static str,
    /// How many of the peers say it.
    pub peers: usize,
    pub is_common: bool,
    pub fill: Fill,
}

#[derive(Debug)]
pub enum Fill {
    /// The project's own commands for one job, one for each of its parts.
    Commands(&'static Task, Vec<Command>),
    /// Other projects' wordings that would hold here, the best first. There may be none.
    Wordings(Vec<Wording>),
}

#[derive(Debug, Default)]
pub struct Gaps {
    pub peers: Peers,
    /// In the order of a starter file.
    pub all: Vec<Gap>,
}

struct Finder<'a> {
    toolchain: Toolchain<'a>,
    said: &'a Said,
    peers: Peers,
    by_kind: BTreeMap<&'a str, Vec<&'a PeerRule>>,
}

/// The gaps of the project at `root`, whose files say `said`.
pub fn find(job: &Job, database: &Database, root: &Path, said: &Said) -> Result<Gaps> {
    let workspace = Workspace::new(root, &job.environment).unrecorded();
    let toolchain = Toolchain::of(&workspace);
    let (peers, rules) = peers::find(job, database, &workspace, toolchain.languages())?;
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    rules.iter().for_each(|rule| by_kind.entry(&*rule.kind).or_default().push(rule));
    let finder = Finder { toolchain, said, peers, by_kind };
    let mut all = finder.commands();
    all.extend(TOPICS.iter().filter_map(|topic| finder.topic(topic)));
    all.extend(finder.conventions());
    job.note(workspace.problems());
    Ok(Gaps { peers: finder.peers, all })
}

impl Finder<'_> {
    fn rules(&self, kinds: &[&str]) -> Vec<&PeerRule> {
        kinds.iter().filter_map(|kind| self.by_kind.get(kind)).flatten().copied().collect()
    }

    fn gap(&self, kind: &str, heading: &'static str, rules: &[&PeerRule], fill: Fill) -> Gap {
        let peers = self.peers.having(rules);
        let is_common = self.peers.is_common(peers);
        Gap { kind: kind.into(), about: kinds::about(kind), heading, peers, is_common, fill }
    }

    fn commands(&self) -> Vec<Gap> {
        let all = self.toolchain.commands();
        let gaps = TASKS.iter().filter_map(|task| {
            let own = all.iter().filter(|command| std::ptr::eq(command.task, task));
            let (own, kind) = (own.cloned().collect::<Vec<_>>(), task.kind());
            let is_lacking = !own.is_empty() && !own.iter().any(|it| self.said.has_command(it));
            is_lacking.then(|| {
                self.gap(&kind, COMMANDS, &self.rules(&[&kind]), Fill::Commands(task, own))
            })
        });
        gaps.collect()
    }

    fn topic(&self, topic: &Topic) -> Option<Gap> {
        let rules = self.rules(&topic.kinds);
        let applies =
            || topic.needs.is_empty() || topic.needs.iter().any(|it| self.toolchain.has(it));
        if self.peers.having(&rules) < 2 || self.said.has_topic(topic) || !applies() {
            return None;
        }
        let mut scored = Vec::new();
        for copies in by_wording(&rules) {
            let Some(wording) = Wording::of(copies[0]) else { continue };
            let sentence = Sentence::of(&wording.text);
            let score = topic.score(&sentence).filter(|_| sentence.is_english());
            // What the peers word alike is their house style, however much it adds.
            let is_usual = self.peers.is_common(self.peers.having(&general(&copies)));
            if is_usual || score.is_some() {
                scored.push((Reverse((is_usual, score, copies.len())), wording, sentence));
            }
        }
        scored.sort_by_key(|(rank, wording, _)| (*rank, wording.text.len()));
        let fitting = scored
            .into_iter()
            .filter(|(_, wording, sentence)| wording.fits(sentence, false, &self.toolchain));
        let wordings = fitting.map(|(_, wording, _)| wording).take(MOST_WORDINGS).collect();
        Some(self.gap(topic.kinds[0], topic.heading, &rules, Fill::Wordings(wordings)))
    }

    /// The rules outside all topics that several peers give alike, for the whole of their projects.
    fn conventions(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (&kind, rules) in &self.by_kind {
            let is_topic = TOPICS.iter().any(|topic| topic.kinds.contains(&kind));
            if is_topic || kind.starts_with("command-") || self.said.has_kind(kind) {
                continue;
            }
            let mut rules = general(rules);
            let usual = by_wording(&rules).into_iter().rev().max_by_key(|it| self.peers.having(it));
            let Some(usual) = usual else { continue };
            // Rules of a named kind may choose differently; those of an unnamed one have the same words.
            if kinds::about(kind).is_some() {
                rules.clone_from(&usual);
            }
            let count = self.peers.having(&rules);
            let is_common = self.peers.is_common(count);
            let is_spread = is_common || count >= FEWEST_FOR_A_CONVENTION;
            let Some(wording) = Wording::of(usual[0]).filter(|_| is_spread) else { continue };
            let sentence = Sentence::of(&wording.text);
            if !self.said.has_sentence(&sentence)
                && wording.fits(&sentence, is_common, &self.toolchain)
            {
                gaps.push(self.gap(kind, CONVENTIONS, &rules, Fill::Wordings(vec![wording])));
            }
        }
        gaps
    }
}

/// Those of `rules` that hold everywhere in their projects.
fn general<'a>(rules: &[&'a PeerRule]) -> Vec<&'a PeerRule> {
    rules.iter().copied().filter(|rule| rule.is_general && !wording::needs_context(rule)).collect()
}

/// The copies of each wording, that of the most alike project first.
fn by_wording<'a>(rules: &[&'a PeerRule]) -> Vec<Vec<&'a PeerRule>> {
    let mut sorted = rules.to_vec();
    sorted.sort_by_key(|&rule| (&rule.id, rule.project, &rule.spot.path, rule.spot.line));
    sorted.chunk_by(|a, b| a.id == b.id).map(<[_]>::to_vec).collect()
}

impl Gap {
    pub fn is_command(&self) -> bool {
        matches!(self.fill, Fill::Commands(..))
    }

    /// The ways to fill it, the best first. The commands make one.
    pub fn wordings(&self, root: &Path) -> Vec<Wording> {
        let (task, commands) = match &self.fill {
            Fill::Wordings(wordings) => return wordings.clone(),
            Fill::Commands(task, commands) => (task, commands),
        };
        let spelt = commands.iter().map(|Command { text, folder, .. }| match &**folder {
            "" => format!("`{text}`"),
            folder => format!("`{text}` in `{}/`", folder.replace('`', "")),
        });
        let text = format!("{}: {}", task.label, spelt.collect::<Vec<_>>().join("; "));
        let source = Spot { repo: root.into(), path: commands[0].manifest.clone(), line: None };
        vec![Wording { id: String::new(), text, source }]
    }
}
