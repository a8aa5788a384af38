//! All the facts about one project, ready to be stored and judged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Agent, Document, Level, Load, Source, Survey};

/// One project as seen from one start folder.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// The project's real path.
    pub root: PathBuf,
    /// The folder that agents start in.
    pub start: PathBuf,
    /// The address of its `origin` remote, without credentials.
    pub remote: Option<String>,
    /// What all checkouts of one repository have in common: the remote, or else the main checkout's path.
    pub identity: String,
    /// What those of its instruction and settings files are that not everybody may see.
    pub private: PrivateFiles,
    /// A package folder below the root, relative to it, if the project is a monorepo.
    pub package: Option<String>,
    /// Every file that an agent loads or was meant to.
    pub files: Vec<File>,
    /// What each agent makes of those files.
    pub surveys: Vec<Survey>,
    /// How the claims of those files stand to each other and to the project.
    pub claims: super::ClaimFacts,
    pub skill_links: Vec<super::SkillLink>,
    /// The instructions that are enforced.
    pub guards: Vec<super::GuardPlace>,
}

impl Snapshot {
    /// Each agent's entry for each file.
    pub fn loads(&self) -> impl Iterator<Item = &Load> + Clone {
        self.surveys.iter().flat_map(|survey| &survey.loads)
    }

    /// What `agent` makes of the files, if it is modelled.
    pub fn survey(&self, agent: Agent) -> Option<&Survey> {
        self.surveys.iter().find(|survey| survey.agent == agent)
    }

    /// The files that have a text, by real path.
    pub fn contents(&self) -> impl Iterator<Item = (&Path, &Content)> {
        self.files.iter().filter_map(|file| Some((file.path.as_path(), file.content.as_ref()?)))
    }
}

/// Names one file for as long as its project stays in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

spelt_enum! {
    /// Why a file is not the project's own guidance, so that its findings stay quiet.
    pub enum Aside {
        /// It is test data or a template.
        Fixture,
        /// It is a copy of somebody else's code.
        Vendored,
        /// It is build output.
        Generated,
    }
}

#[derive(Debug, Clone)]
pub struct File {
    pub id: FileId,
    /// Its real path.
    pub path: PathBuf,
    /// Its path for people: relative to the project, or to `~`.
    pub name: String,
    pub level: Level,
    /// Why its findings stay quiet.
    pub aside: Option<Aside>,
    /// Its text and what that says, unless it is unreadable or must not be kept.
    pub content: Option<Content>,
    /// What the project holds of the paths and commands that it mentions.
    pub references: Arc<super::References>,
}

/// What a file is, as far as that decides who may see it. By default, it is shared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Privacy {
    /// A clone of the repository would not have it, or would not use it.
    pub is_personal: bool,
    /// A `Read` deny rule keeps it from the model.
    pub is_denied: bool,
    /// It is neither the repository's nor among the user's instructions, yet the repository leads to it.
    pub is_outside: bool,
    /// It is a credentials file, or lies in `.git`.
    pub is_credential: bool,
    /// It is outside or denied, and only pointed to: no agent that the user runs sends it.
    pub is_unrelated: bool,
}

/// The files that are not shared, by real path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PrivateFiles(FxHashMap<PathBuf, Privacy>);

impl PrivateFiles {
    /// What the file at `path` is.
    pub fn get(&self, path: &Path) -> Privacy {
        self.0.get(path).copied().unwrap_or_default()
    }

    /// Adds to what is known of the file at `path`.
    pub fn add(&mut self, path: &Path, more: Privacy) {
        if more != Privacy::default() {
            let known = self.0.entry(path.into()).or_default();
            known.is_personal |= more.is_personal;
            known.is_denied |= more.is_denied;
            known.is_outside |= more.is_outside;
            known.is_credential |= more.is_credential;
            known.is_unrelated |= more.is_unrelated;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, Privacy)> {
        self.0.iter().map(|(path, privacy)| (path.as_path(), *privacy))
    }
}

/// A text and its parse.
#[derive(Debug, Clone)]
pub struct Content {
    pub source: Arc<Source>,
    pub document: Arc<Document>,
}
