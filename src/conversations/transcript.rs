//! Finds the files in which agents keep their conversations.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::action::{Action, Write};
use super::checkouts::Checkouts;
use super::conversation::{Conversation, Detail, Entry};
use super::{claude, codex, gemini};
use crate::agents::home_folder;
use crate::files::Environment;
use crate::model::{Agent, EventSource};

/// A file that may hold a conversation.
#[derive(Debug)]
pub struct Transcript {
    pub source: EventSource,
    pub path: PathBuf,
    /// Changes whenever the conversation does.
    pub stamp: String,
    pub modified: Option<SystemTime>,
    /// Where the conversation was started, if the file does not say.
    folder: Option<PathBuf>,
    /// The files of Claude Code's subagents.
    subagents: Vec<PathBuf>,
    checkouts: Arc<Checkouts>,
}

/// The transcripts that may concern the repository at `root`.
pub fn find(environment: &Environment, root: &Path) -> Vec<Transcript> {
    let checkouts = Arc::new(Checkouts::of(root));
    let home = |agent| home_folder(agent, environment).into_iter();
    let tops = || [&checkouts.root].into_iter().chain(&checkouts.worktrees);
    let claude: BTreeSet<_> = home(Agent::Claude)
        .flat_map(|home| tops().flat_map(move |top| claude::folders(&home, top)))
        .collect();
    let codex = home(Agent::Codex).flat_map(|home| codex::FOLDERS.map(|name| home.join(name)));
    let gemini = home(Agent::Gemini).flat_map(|home| gemini::folders(&home));
    let places = (claude.into_iter().map(|place| (EventSource::Claude, place, 1, None)))
        .chain(codex.map(|place| (EventSource::Codex, place, 4, None)))
        .chain(gemini.map(|(place, folder)| (EventSource::Gemini, place, 2, Some(folder))));
    let mut found = Vec::new();
    for (source, place, depth, folder) in places {
        let one = |file| Transcript::new(source, file, folder.clone(), Arc::clone(&checkouts));
        found.extend(files(&place, depth, source).map(one));
    }
    found
}

/// The files of records in `place`, each with its time and stamp.
fn files(
    place: &Path,
    depth: usize,
    source: EventSource,
) -> impl Iterator<Item = (PathBuf, Option<SystemTime>, String)> + use<> {
    let entries = WalkDir::new(place).max_depth(depth).sort_by_file_name().into_iter();
    entries.flatten().map(walkdir::DirEntry::into_path).filter_map(move |path| {
        let extension = path.extension()?;
        // Gemini CLI copies an old document into a file of records when it resumes it.
        let is_old = source == EventSource::Gemini
            && extension == "json"
            && !path.with_extension("jsonl").exists();
        let file =
            path.metadata().ok().filter(|it| (extension == "jsonl" || is_old) && it.is_file())?;
        let modified = file.modified().ok();
        Some((path, modified, format!("{} {}", file.len(), modified.map_or(0, nanoseconds))))
    })
}

pub fn nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
}

impl Transcript {
    fn new(
        source: EventSource,
        (path, modified, mut stamp): (PathBuf, Option<SystemTime>, String),
        folder: Option<PathBuf>,
        checkouts: Arc<Checkouts>,
    ) -> Self {
        let mut subagents = Vec::new();
        if source == EventSource::Claude {
            for (path, _, own) in files(&path.with_extension("").join("subagents"), 3, source) {
                subagents.push(path);
                stamp += &format!(" {own}");
            }
        }
        Self { source, path, stamp, modified, folder, subagents, checkouts }
    }

    /// The transcript that `agent` is writing at `path`, about the checkout at `root`.
    pub fn at(path: &Path, agent: Agent, root: &Path) -> Option<Self> {
        let source = agent.as_str().parse().ok()?;
        let checkouts = Arc::new(Checkouts::only(root));
        Some(Self::new(source, files(path, 0, source).next()?, Some(root.into()), checkouts))
    }

    /// The conversation, if it was started in, under or above the repository. Of a subagent it has
    /// only the calls and edits.
    pub fn read(&self, detail: Detail) -> io::Result<Option<Conversation>> {
        let concerns = |folder: &Path| self.checkouts.concerns(folder);
        let conversation = match (self.source, &self.folder) {
            (EventSource::Claude, _) => {
                claude::read(&self.path, &self.subagents, detail, concerns)?
            }
            (EventSource::Codex, _) => codex::read(&self.path, detail, concerns)?,
            (_, Some(folder)) if concerns(folder) => gemini::read(&self.path, folder, detail)?,
            _ => None,
        };
        Ok(conversation.filter(|it| !it.entries.is_empty()).map(|it| self.placed(it)))
    }

    /// `conversation` with absolute paths, as in the repository's main checkout.
    fn placed(&self, mut conversation: Conversation) -> Conversation {
        let place = |path: PathBuf| self.checkouts.place(&path);
        for entry in &mut conversation.entries {
            match entry {
                Entry::Edited(edit) => edit.path = place(conversation.folder.join(&edit.path)),
                Entry::Called(call) => {
                    if let Action::Read(path)
                    | Action::Write(Write { path, .. })
                    | Action::Run { folder: Some(path), .. } = &mut call.action
                    {
                        *path = place(call.folder.join(&*path));
                    }
                    call.folder = place(std::mem::take(&mut call.folder));
                }
                _ => {}
            }
        }
        Conversation { folder: place(conversation.folder.clone()), ..conversation }
    }
}
