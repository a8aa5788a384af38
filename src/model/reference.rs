//! Paths and commands: as a text mentions them, and as the project answers.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::CommitNote;

/// The paths and commands in one text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Mentions {
    pub paths: Vec<PathMention>,
    pub commands: Vec<CommandMention>,
    /// The words of its prose that are spelt like paths.
    pub unmarked: Vec<PathMention>,
}

impl Mentions {
    pub fn count(&self) -> usize {
        self.paths.len() + self.commands.len() + self.unmarked.len()
    }
}

spelt_enum! {
    /// Where in the Markdown a mention stands.
    pub enum Markup {
        Span,
        /// As the target of a link or image.
        Link,
        Fence,
        Tree,
        Argument,
        /// In a sentence, without backticks.
        Prose,
    }
}

spelt_enum! {
    /// How plainly a word is a path.
    pub enum Shape {
        /// Folders and a file with a known extension: `src/main.rs`.
        File,
        /// Folders, ending in a slash or a glob: `src/api/`.
        Folder,
        /// A file's name alone: `main.rs`.
        FileName,
        /// A folder's name alone: `api/`.
        FolderName,
        /// Words around a slash, which may as well be a package or a branch: `src/api`.
        Slug,
    }
}

impl Shape {
    /// The shape of the same name once a folder is put before it.
    pub fn in_folder(self) -> Self {
        match self {
            Self::FileName => Self::File,
            Self::FolderName => Self::Folder,
            _ => self,
        }
    }
}

spelt_enum! {
    /// What the words around a mention say that excuses its absence. The first that applies is kept.
    pub enum Cue {
        /// Its name is made up: `path/to/foo.ts`.
        Placeholder,
        /// It is said to be gone, or never to have been.
        Absent,
        /// It is in another repository, or on another machine.
        Elsewhere,
        /// It is a branch, a route, a package or the like.
        NotAPath,
        /// A tool makes it.
        Generated,
        /// It is yet to be made.
        Planned,
        /// The reader is told to make it.
        Created,
        /// It need not exist.
        Optional,
        /// It illustrates a pattern.
        Example,
        /// The reader is told to stay away from it.
        Forbidden,
        /// Something is written or saved there.
        Written,
    }
}

spelt_enum! {
    /// How firmly a text claims that a path exists, firmest first.
    pub enum Stance {
        /// It says so: "handlers live in", "see".
        Stated,
        /// The path opens a list item, a table row or a line of a diagram.
        Listed,
        /// It points there: "in", "from", or in brackets after a name.
        Pointed,
    }
}

/// What paths and commands have in common.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// The ordinal of its instruction.
    pub ordinal: u32,
    pub line: u32,
    /// Its text on that line.
    pub written: String,
    pub markup: Markup,
    pub cue: Option<Cue>,
    /// Whether a cue excuses it even if history shows that it was there once.
    pub binds: bool,
    /// Folders that its sentence, lead-in or headings name, nearest first, each with any last slash.
    pub bases: Vec<String>,
    /// The arguments of each `cd` before it in its fence or span.
    pub moves: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PathMention {
    pub at: Mention,
    /// The path without line numbers, anchors and globs; in a tree, with the folders above it.
    pub path: String,
    pub shape: Shape,
    /// How firmly the text claims that it exists, if at all.
    pub stance: Option<Stance>,
    /// What follows the `#` of a link.
    pub anchor: String,
}

/// One simple command in a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandMention {
    pub at: Mention,
    /// The program and its arguments, unquoted.
    pub words: Vec<String>,
    /// Whether it follows a `cd` so directly that it cannot be meant for another folder.
    pub pinned: bool,
}

/// What the project holds of everything that its files mention.
#[derive(Debug, Default)]
pub struct References {
    /// One for each path of each file that can load.
    pub paths: Vec<PathReference>,
    /// One for each command of each file that can load.
    pub commands: Vec<CommandReference>,
    /// The paths, commands and names that the project had once.
    pub vanished: Vec<Vanished>,
}

spelt_enum! {
    pub enum What {
        Path,
        Command,
        /// A function, type, constant, variable or flag.
        Name,
        /// A name in the module or file that the text gives for it.
        Member,
        /// A dependency in a manifest.
        Library,
    }
}

spelt_enum! {
    /// How code has a name, firmest first.
    pub enum Usage {
        /// It declares the function, type, constant or flag, or reads the environment variable.
        Defined,
        /// As a field or key, which may as well be a library's.
        Field,
        Quoted,
        Used,
    }
}

/// How something went out of a project.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Departure {
    /// `None` if the change is only staged.
    #[serde(with = "as_json")]
    pub commit: Option<CommitNote>,
    /// The path that is gone, or the file that had the script or name.
    pub place: String,
    /// Its path or name now.
    pub successor: Option<String>,
    pub usage: Option<Usage>,
    /// Whether the same change wrote a line about it, which is then meant to name what is gone.
    pub noted: bool,
    /// For each line that mentioned it before, a digest of each word.
    pub wording: Vec<Vec<u64>>,
}

/// A commit leaves out its empty fields, which only a format with names can read back.
mod as_json {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::CommitNote;

    pub fn serialize<S: Serializer>(commit: &Option<CommitNote>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::json!(commit).to_string())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<CommitNote>, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}

/// A mention of something that the project had when it was written.
#[derive(Debug, Clone)]
pub struct Vanished {
    pub what: What,
    pub at: Mention,
    pub loss: Departure,
    /// Its text with the new path in it.
    pub replacement: Option<String>,
}

spelt_enum! {
    #[derive(Default)]
    pub enum Resolution {
        /// From the file's folder, a folder above it, or one that the text names.
        Exact,
        /// As the end of a longer path.
        Suffix,
        /// With folders or the extension left out.
        Abbreviated,
        /// Only outside the folder or package that the text is about.
        Displaced,
        /// It leads out of the project, or into a part that is not checked out.
        #[default]
        Unknown,
        Missing,
        /// It is a glob whose folder has no such file.
        Unmatched,
        /// It is a link to a heading that its document does not have.
        NoAnchor,
        /// It is a link that leads nowhere from another path that an agent finds its file by.
        Aliased,
    }
}

spelt_enum! {
    /// How much of a missing path exists.
    pub enum Anchor {
        /// The folder that should hold it.
        Parent,
        /// A folder further up.
        Ancestor,
        /// Its first folder, but only deep inside some other part of the project.
        Distant,
        /// None of it.
        Nothing,
    }
}

/// What to write in place of a missing path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suggestion {
    pub path: String,
    /// Whether it has the same name in another folder, and not a similar name.
    pub moved: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Whereabouts {
    pub resolution: Resolution,
    /// Its path in the project: where it is, or else where it would be.
    pub target: String,
    /// For a missing path, how much of it exists.
    pub anchor: Option<Anchor>,
    /// For a missing path, whether git would ignore it.
    pub ignored: bool,
    /// For a missing path, whether tools commonly make one of that name.
    pub artifact: bool,
    /// For a missing path, what may be meant.
    pub suggestion: Option<Suggestion>,
}

/// A mentioned path, resolved for one file.
#[derive(Debug, Clone)]
pub struct PathReference {
    /// The mention, with any cue that another mention in the file lends it.
    pub mention: PathMention,
    pub found: Whereabouts,
    /// For a missing file, whether it is source code in a language that the project has files of.
    pub native: bool,
    /// Whether its diagram draws it inside a folder that is missing too.
    pub orphaned: bool,
    /// How many other paths of its paragraph, list, table or tree exist.
    pub neighbours_found: u32,
    /// How many do not.
    pub neighbours_missing: u32,
    /// Whether history shows that it has been missing ever since its line was committed.
    pub never_there: bool,
}

impl PathReference {
    pub fn new(mention: &PathMention, found: Whereabouts) -> Self {
        let (native, orphaned, neighbours_found, neighbours_missing) = Default::default();
        Self {
            mention: mention.clone(),
            found,
            native,
            orphaned,
            neighbours_found,
            neighbours_missing,
            never_there: false,
        }
    }
}

spelt_enum! {
    /// What a command needs the project to define.
    pub enum Need {
        /// A script of a `package.json`, `composer.json` or `pyproject.toml`.
        Script,
        Target,
        Recipe,
        Task,
        Alias,
        Package,
        Binary,
        Example,
        /// A crate's integration test.
        Test,
        Bench,
        Module,
        File,
        /// A folder to run in.
        Folder,
        /// Nothing: the runner has it built in.
        Builtin,
        /// A program that is installed, or comes with a dependency.
        Program,
    }
}

spelt_enum! {
    /// Why a command that was not found may work all the same.
    pub enum Doubt {
        /// It holds a variable or a placeholder.
        Variable,
        Installed,
        NoManifest,
        BrokenManifest,
        /// The manifest computes names, or includes a file that is not there.
        Computed,
        /// Another package defines it, and the text does not say where to run it.
        OtherPackage,
        /// It runs in a folder that is not part of the project.
        UnknownFolder,
        /// It runs something that a build or an earlier step makes.
        Built,
        /// A flag lets it be missing.
        IfPresent,
        /// It has a flag that is not known, which may take a value or change the folder.
        UnknownFlag,
        /// It may be a command of the runner, of a plugin or of an installed program.
        External,
        /// It is defined, but a file that it is given does not exist.
        MissingArgument,
        /// It stands in a skill, command or subagent, and too little shows that it is meant for this project.
        AnyProject,
    }
}

/// What the project says to one command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lookup {
    pub need: Need,
    pub name: String,
    pub defined: bool,
    /// Why it may work although it is not defined.
    pub doubt: Option<Doubt>,
    /// The manifest that defines it, or should.
    pub manifest: Option<PathBuf>,
    /// What may be meant in place of the name.
    pub suggestion: Option<Suggestion>,
}

impl Lookup {
    /// Whether it was not found, and nothing could make it work.
    pub fn is_missing(&self) -> bool {
        !self.defined && self.doubt.is_none()
    }

    /// What was found, in words. Manifests are named from the project's `root`.
    pub fn detail(&self, root: &Path) -> String {
        let Self { need, name, .. } = self;
        let manifest = self.manifest.as_ref().map(|path| path.trim_prefix(root));
        let (has_file, file) = (manifest.is_some(), manifest.unwrap_or(root).display());
        let Some(doubt) = self.doubt else {
            return match (self.defined, need) {
                (true, Need::Builtin) => "built in".into(),
                (true, Need::Program) if has_file => format!("{file} installs `{name}`"),
                (true, _) if has_file => format!("{file} has the {need} `{name}`"),
                (true, _) => format!("the {need} `{name}` exists"),
                (_, Need::Builtin) => format!("`{name}` is a script, not a built-in command"),
                (_, Need::Package) => format!("no package is called `{name}`"),
                _ if has_file => format!("{file} has no {need} `{name}`"),
                _ => format!("the {need} `{name}` does not exist"),
            };
        };
        match doubt {
            Doubt::BrokenManifest => format!("{file} cannot be parsed"),
            Doubt::Computed => {
                format!("{file} computes or includes names that only running it would tell")
            }
            Doubt::OtherPackage if has_file => format!("it works only beside {file}"),
            Doubt::OtherPackage => "it works only in another folder".into(),
            Doubt::Variable => "it has a variable or a placeholder".into(),
            Doubt::Installed => format!("it depends on `{name}` being installed"),
            Doubt::UnknownFolder => "it needs a folder that is not part of the project".into(),
            Doubt::Built => format!("`{name}` may be made by a build"),
            Doubt::IfPresent => format!("the {need} `{name}` is missing, which a flag allows"),
            Doubt::UnknownFlag => "an unknown flag may change what it runs".into(),
            Doubt::External => {
                format!("`{name}` may be a built-in command, a plugin or an installed program")
            }
            Doubt::MissingArgument => format!("its argument `{name}` does not exist"),
            Doubt::AnyProject => format!("the {need} `{name}` may be meant for another project"),
            Doubt::NoManifest => "the project has no manifest for it".into(),
        }
    }
}

impl Departure {
    /// What happened, in words.
    pub fn story(&self) -> String {
        Self::story_of(self.commit.as_ref(), self.successor.as_deref())
    }

    /// What `commit`, or else a staged change, did to something that is now called `successor` or gone.
    pub fn story_of(commit: Option<&CommitNote>, successor: Option<&str>) -> String {
        let deed = successor.map_or("removed it".into(), |new| format!("renamed it to `{new}`"));
        match commit {
            Some(CommitNote { sha, date, subject, .. }) => {
                format!("commit {sha:.7} {deed} on {date:.10}: \"{subject}\"")
            }
            None => format!("a staged change {deed}"),
        }
    }
}

/// A mentioned command, resolved for one file.
#[derive(Debug, Clone)]
pub struct CommandReference {
    pub mention: CommandMention,
    pub lookup: Lookup,
    /// Whether history shows that what it needs has been missing ever since its line was committed.
    pub never_there: bool,
}
