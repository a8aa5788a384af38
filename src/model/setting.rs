//! The parts of an agent's settings that bear on instructions.

use std::path::PathBuf;

use super::Place;
use crate::text::secrets::redact;
use crate::text::shorten;

const LONGEST_VALUE: usize = 1_000;

spelt_enum! {
    /// Where a settings file stands, weakest first.
    pub enum Layer {
        /// The user's, for every project.
        User,
        /// The project's, shared with the team.
        Project,
        /// The project's, personal.
        Local,
        Managed,
    }
}

/// A settings file that exists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub layer: Layer,
    /// Whether the agent reads it from this start folder.
    pub is_read: bool,
    /// The line and the fault that make the agent ignore all of it.
    pub void: Option<(u32, String)>,
}

/// One entry of a settings file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    pub path: PathBuf,
    pub line: u32,
    pub layer: Layer,
    /// The key, with dots for nesting: `permissions.deny`, `hooks.PreToolUse`.
    pub key: String,
    /// The value, or one item of a list. For a hook, its command.
    pub value: String,
    /// For a hook, the tools that it runs for.
    pub matcher: Option<String>,
    /// Whether the agent acts on it.
    pub effective: bool,
    /// For an exclude pattern, how many known instruction files it matches.
    pub matches: Option<usize>,
}

impl Setting {
    pub fn place(&self) -> Place {
        Place { path: self.path.clone(), line: self.line }
    }

    /// The entry as it may be stored and shown.
    pub fn masked(self) -> Self {
        let mask = |text: &str| shorten(&redact(text), LONGEST_VALUE);
        let matcher = self.matcher.as_deref().map(mask);
        Self { key: mask(&self.key), value: mask(&self.value), matcher, ..self }
    }
}
