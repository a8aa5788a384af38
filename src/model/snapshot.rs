//! All the facts about one project, ready to be stored and judged.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Document, Level, Source, Survey};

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
    /// The settings files that are one person's or one machine's.
    pub personal_settings: Vec<PathBuf>,
    /// A package folder below the root, relative to it, if the project is a monorepo.
    pub package: Option<String>,
    /// Every file that an agent loads or was meant to.
    pub files: Vec<File>,
    /// What each agent makes of those files.
    pub surveys: Vec<Survey>,
    /// The paths and commands that those files mention.
    pub references: super::References,
    /// How the claims of those files stand to each other and to the project.
    pub claims: super::ClaimFacts,
}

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

/// One instruction file.
#[derive(Debug, Clone)]
pub struct File {
    /// Its real path.
    pub path: PathBuf,
    /// Its path for people: relative to the project, or to `~`.
    pub name: String,
    /// Whose file it is.
    pub level: Level,
    /// Why its findings stay quiet.
    pub aside: Option<Aside>,
    /// Who may see it.
    pub privacy: Privacy,
    /// Its text and what that says, unless it is unreadable or must not be kept.
    pub content: Option<Content>,
}

/// Who may see a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Privacy {
    /// It is not the repository's: outside it, gitignored, local, the user's, or imported only by private files.
    pub is_personal: bool,
    /// A `Read` deny rule keeps it from the model.
    pub is_denied: bool,
}

impl Privacy {
    /// Whether its text may be passed on.
    pub fn is_shared(self) -> bool {
        !self.is_personal && !self.is_denied
    }
}

/// A text and its parse.
#[derive(Debug, Clone)]
pub struct Content {
    /// The text.
    pub source: Arc<Source>,
    /// What it says.
    pub document: Arc<Document>,
}
