//! The text that an agent sends to its model.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::model::{Arrival, Level, Load, Problem, Role, Trigger, lossy_path};
use crate::parse::globs::Matcher;

/// One file's text as the model gets it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sent {
    /// The path that the agent found it by.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The text, with secrets masked.
    pub text: String,
    /// Whether it is one of the user's own files.
    #[serde(skip)]
    pub is_personal: bool,
    #[serde(skip)]
    pub(super) level: Level,
}

impl Sent {
    pub(super) fn of(load: &Load, text: String) -> Self {
        Self::new(load.found_as.clone(), load.level, text)
    }

    pub(super) fn new(path: PathBuf, level: Level, text: String) -> Self {
        Self { path, text, is_personal: level == Level::User, level }
    }

    /// The text of a skill or subagent, as far as the agent sends it.
    pub(super) fn body_of(load: &Load) -> Self {
        let parts = load.source.as_ref().zip(load.skill.as_ref());
        let text = parts.and_then(|(source, skill)| source.text.get(skill.body..));
        Self::of(load, text.unwrap_or_default().trim().into())
    }
}

/// What has happened in a conversation. By default, nothing has.
#[derive(Debug, Clone, Default)]
pub struct Situation {
    /// The files that the model reads, in turn. A relative path starts at the start folder.
    pub reads: Vec<PathBuf>,
    /// The skill or command that it then invokes.
    pub skill: Option<String>,
    /// The subagent that does all this, in place of the main conversation.
    pub subagent: Option<String>,
    /// Whether the conversation is then compacted.
    pub compacted: bool,
    /// The model, if not the one that the settings name. Claude Code's budget for skills depends on it.
    pub model: Option<String>,
}

/// The instructions that reach the model, in the order that it reads them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Context {
    /// With the first request.
    pub launch: Vec<Sent>,
    /// After the given reads.
    pub on_demand: Vec<Sent>,
    /// The entry of each skill, command and subagent that the first request offers, after any cut.
    pub listed: Vec<Sent>,
    /// The entries that the reads add.
    pub listed_later: Vec<Sent>,
    /// What invoking the given skill sends.
    pub skill: Vec<Sent>,
    /// Why a skill or subagent is refused, and what else is to know about the answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Context {
    /// What an agent sends if it sends each of `loads` as it is, and once.
    pub(super) fn plain(loads: &[Load], reads: &[PathBuf]) -> Self {
        let send = |load: &Load| Sent::of(load, load.surviving_text());
        let mut waiting: Vec<_> = loads.iter().collect();
        let mut on_demand = Vec::new();
        for file in reads {
            on_demand.extend(waiting.extract_if(.., |load| brings_in(file, load)).map(send));
        }
        let launch = loads.iter().filter(|load| load.arrival() == Arrival::Launch);
        Self { launch: launch.map(send).collect(), on_demand, ..Self::default() }
    }

    /// Adds the entries of `skills`, of some only because of the `reads`.
    pub(super) fn list<'a>(&mut self, skills: impl Iterator<Item = &'a Load>, reads: &[PathBuf]) {
        for load in skills {
            let entry = load.skill.iter().map(|skill| skill.entry.clone());
            let entry = entry.filter(|entry| !entry.is_empty()).map(|entry| Sent::of(load, entry));
            if is_offered(load, &[]) {
                self.listed.extend(entry);
            } else if is_offered(load, reads) {
                self.listed_later.extend(entry);
            }
        }
    }

    /// Lists `skills`, and adds the one that is invoked as it is written.
    pub(super) fn offer(&mut self, skills: &[Load], situation: &Situation) {
        self.list(skills.iter(), &situation.reads);
        match situation.skill.as_ref().map(|name| invoked(skills, name, &situation.reads)) {
            Some(Ok(load)) => self.skill.push(Sent::body_of(load)),
            Some(Err(reason)) => self.notes.push(reason),
            None => {}
        }
    }

    pub(super) fn refuse(&mut self, reason: String) {
        *self = Self { notes: vec![reason], ..Self::default() };
    }

    /// Each list of texts.
    pub(crate) fn parts(&mut self) -> [&mut Vec<Sent>; 5] {
        let Self { launch, on_demand, listed, listed_later, skill, .. } = self;
        [launch, on_demand, listed, listed_later, skill]
    }
}

/// The skill or command that the model gets for `name` after the `reads`, or why it gets none.
pub(super) fn invoked<'a>(
    skills: &'a [Load],
    name: &str,
    reads: &[PathBuf],
) -> Result<&'a Load, String> {
    let name = name.trim_start_matches('/');
    let named = skills.iter().filter(|load| load.role != Role::Subagent);
    let named =
        named.filter_map(|load| Some((load, load.skill.as_ref().filter(|it| it.is_called(name))?)));
    let ranked = named.map(|(load, skill)| {
        let is_refused =
            load.refusal().is_some() || !skill.is_for_model() || !is_offered(load, reads);
        ((is_refused, skill.name != name), load)
    });
    match ranked.min_by_key(|(rank, _)| *rank) {
        Some(((false, _), load)) => Ok(load),
        Some((_, load)) => Err(format!("The model cannot invoke `{name}`: {}.", obstacle(load))),
        None => Err(format!("There is no skill or command `{name}`.")),
    }
}

/// The file of the subagent `name`, which one of the `built_in` ones lacks, or why it does not start.
pub(super) fn started<'a>(
    skills: &'a [Load],
    name: &str,
    built_in: &[&str],
) -> Result<Option<&'a Load>, String> {
    let named = skills.iter().filter(|load| load.role == Role::Subagent);
    let named = named.filter(|load| load.skill.as_ref().is_some_and(|skill| skill.name == name));
    match named.min_by_key(|load| load.arrival()) {
        Some(load) if load.refusal().is_none() => Ok(Some(load)),
        _ if built_in.contains(&name) => Ok(None),
        Some(load) => Err(format!("The model cannot start `{name}`: {}.", obstacle(load))),
        None => Err(format!("There is no subagent `{name}`.")),
    }
}

fn obstacle(load: &Load) -> String {
    let start = load.scope.as_ref().map_or(load.folder(), |scope| &scope.base);
    load.reason(start).unwrap_or_default()
}

/// Whether nothing is left for the skill to wait for.
fn is_offered(load: &Load, reads: &[PathBuf]) -> bool {
    load.triggers().is_empty() || reads.iter().any(|file| brings_in(file, load))
}

/// Whether `load` waits for a read, and that of `file` is one.
pub(super) fn brings_in(file: &Path, load: &Load) -> bool {
    load.triggers().iter().any(|Trigger { folder, scope }| {
        file.starts_with(folder)
            && scope.as_ref().is_none_or(|scope| Matcher::takes_in(scope, file))
    })
}
