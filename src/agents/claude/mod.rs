//! Claude Code, as recorded from version 2.1.358. docs/reference/claude-code.md has the behaviour in words.

mod auto_memory;
mod body;
mod filters;
mod follow;
mod for_delivery;
mod imports;
mod launch;
mod near_misses;
mod on_demand;
mod places;
mod session;
mod setting_types;
mod settings;
mod situations;
mod skill_listing;
mod skills;
mod survey;

use std::path::{Path, PathBuf};

pub use for_delivery::ClaudeRules;
pub use imports::reads_as_path;
use rustc_hash::FxHashSet;
use session::Session;
pub use situations::{BUILT_IN as SUBAGENTS, FILES_AFTER_COMPACTION};
pub use skill_listing::BUILT_IN as SKILLS;

use super::reader::Reader;
use super::sent::{Context, Sent, Situation};
use crate::files::Workspace;
use crate::model::{Arrival, Cause, Load, Role, Survey};
use crate::parse::claude_markdown::is_space;

/// The files that Claude Code may not read, whose text whyrule must not offer in its stead.
pub struct Denials(filters::Filters);

impl Denials {
    pub fn new(workspace: &Workspace, start: &Path) -> Self {
        Self(Session::new(workspace, start).filters)
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.0.denial(path).is_some()
    }
}

pub fn context(reader: Reader, reads: &[PathBuf]) -> Context {
    let session = Session::new(reader.workspace, reader.start);
    let launch = session.launch();
    let mut sent = FxHashSet::default();
    let mut send = |loads: &[Load], arrival| -> Vec<Sent> {
        let due = loads.iter().filter(|load| load.arrival() == arrival);
        let new = due.filter(|load| sent.insert(load.found_as.clone()));
        new.map(|load| Sent::of(load, sent_text(load))).collect()
    };
    let at_launch = send(&launch.loads, Arrival::Launch);
    let later = reads.iter().flat_map(|file| send(&session.read(file, &launch), Arrival::OnDemand));
    Context { launch: at_launch, on_demand: later.collect(), ..Context::default() }
}

pub fn survey(reader: Reader) -> Survey {
    Session::new(reader.workspace, reader.start).survey()
}

pub fn skills(reader: Reader) -> Vec<Load> {
    Session::new(reader.workspace, reader.start).all_skills()
}

pub fn situate(reader: Reader, context: &mut Context, situation: &Situation) {
    Session::new(reader.workspace, reader.start).situate(context, situation);
}

fn sent_text(load: &Load) -> String {
    let mut text = load.surviving_text();
    if load.losses.iter().any(|loss| loss.cause == Cause::Comment) {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    match (load.role, load.arrival()) {
        (Role::AutoMemory, _) => format!("> {}", text.trim_matches(is_space).replace('\n', "\n> ")),
        (_, Arrival::Launch) => text.trim_matches(is_space).to_owned(),
        _ => text,
    }
}
