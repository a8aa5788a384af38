//! What becomes of a file when an agent starts.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Encoding, Import, Place, Scope, Setting, SettingsFile, Skill, Source};
use crate::text::file_names::is_prose;
use crate::text::lines::Lines;
use crate::text::shorten;

spelt_enum! {
    /// A coding agent whose loading whyrule models.
    #[non_exhaustive]
    pub enum Agent {
        /// Claude Code.
        Claude,
        /// OpenAI's Codex CLI.
        Codex,
        /// Google's Gemini CLI.
        Gemini,
        /// The pi coding agent.
        Pi,
        /// The Cursor editor.
        Cursor,
        /// GitHub Copilot in VS Code.
        Copilot,
        /// GitHub Copilot CLI.
        #[serde(rename = "copilot-cli")]
        #[strum(serialize = "copilot-cli")]
        CopilotCli,
        /// The opencode CLI.
        Opencode,
    }
}

impl Agent {
    /// The name that stands for every agent.
    pub const ALL: &str = "all";

    /// The agents that `name` stands for.
    pub fn named(name: &str) -> Result<Vec<Self>, String> {
        let all = <Self as strum::VariantArray>::VARIANTS;
        let names = || Vec::from_iter(all.iter().map(|agent| format!("`{agent}`"))).join(", ");
        match name.parse() {
            Ok(agent) => Ok(vec![agent]),
            Err(_) if name == Self::ALL => Ok(all.to_vec()),
            Err(_) => Err(format!("unknown agent `{name}`, expected one of {}, `all`", names())),
        }
    }

    /// The product's name.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Pi => "pi",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot",
            Self::CopilotCli => "Copilot CLI",
            Self::Opencode => "opencode",
        }
    }

    /// Whether its loading was recorded from the real program, and not just taken from documentation.
    pub fn is_recorded(self) -> bool {
        !matches!(self, Self::Cursor | Self::Copilot)
    }
}

spelt_enum! {
    /// When text reaches the model; earlier is better.
    #[non_exhaustive]
    pub enum Arrival {
        /// With the first request.
        Launch,
        /// After the model reads certain files.
        OnDemand,
        /// Not at all.
        Never,
    }
}

spelt_enum! {
    /// Whose file it is. An import has the level of the file that imports it.
    #[derive(Default)]
    pub enum Level {
        /// The organisation's managed policy.
        Managed,
        /// The user's own, for every project.
        User,
        /// In a folder above the start folder.
        Ancestor,
        /// In the start folder.
        #[default]
        Project,
        /// Anywhere else in the project.
        Nested,
    }
}

impl Level {
    /// The level of a project's files in `folder`, for an agent started in `start`.
    pub fn of(folder: &Path, start: &Path) -> Self {
        match folder {
            _ if folder == start => Self::Project,
            _ if start.starts_with(folder) => Self::Ancestor,
            _ => Self::Nested,
        }
    }
}

spelt_enum! {
    /// What a file is to an agent.
    #[derive(Default)]
    pub enum Role {
        /// Its own instruction file, such as `CLAUDE.md`.
        #[default]
        Memory,
        /// A personal file that is not committed, such as `CLAUDE.local.md`.
        Local,
        Rule,
        AgentsMd,
        /// The target of an import.
        Import,
        /// The notes that the agent keeps itself.
        AutoMemory,
        /// Text inside a settings file.
        Setting,
        /// A file whose name or place is nearly right.
        NearMiss,
        /// Another tool's file.
        Foreign,
        Skill,
        /// A slash command.
        Command,
        Subagent,
    }
}

spelt_enum! {
    /// Why text does not arrive.
    #[non_exhaustive]
    pub enum Cause {
        /// The file cannot be read.
        Unreadable,
        /// The file is over the agent's size limit.
        Oversized,
        /// The file is a link to nothing.
        BrokenLink,
        /// Nothing is left once frontmatter and comments are gone.
        Empty,
        /// An exclude pattern drops the file.
        Excluded,
        /// A deny rule blocks reading the file.
        Denied,
        /// A setting or an environment variable turns such files off.
        Disabled,
        /// Another file is read in its place.
        Shadowed,
        /// The same text arrives from another file.
        Duplicate,
        /// The name or place is not one that the agent reads.
        Misnamed,
        /// The file belongs to another tool.
        Foreign,
        /// The setting has no effect in this layer.
        IgnoredSetting,
        /// The rule is a link whose target lies outside the start folder.
        LinkedOutside,
        /// The import's target lies outside the start folder.
        External,
        /// The import is too many hops away.
        TooDeep,
        /// Files with this extension are not imported.
        Extension,
        /// What looks like an import of the file is not read as one.
        NotImported,
        /// The only file that imports it does not load.
        ImporterLost,
        /// The file lies in the main checkout around a worktree.
        MainCheckout,
        /// The file is auto memory that was left behind when its project or its folder moved.
        LeftBehind,
        /// The file is a note of auto memory that the index does not lead to.
        Unindexed,
        /// The file lies neither above nor below the start folder.
        Elsewhere,
        /// The file loads only when the agent is started in its folder or below.
        OtherStart,
        /// The agent may not read the files that would bring it in.
        Ignored,
        /// The rule loads only when the user names it.
        Manual,
        /// The user has marked the project as untrusted.
        Untrusted,
        /// Another file's fault makes the agent give up on all of them.
        Aborted,
        /// None of the rule's patterns matches a file.
        NoMatch,
        /// The text is in a comment that is stripped.
        Comment,
        /// The text is in the frontmatter.
        Frontmatter,
        /// The text lies past a size cut.
        Cut,
        /// The file is saved as UTF-16 and arrives garbled.
        Garbled,
        /// The file lies in a submodule or a part of the repository that is not checked out.
        NotCheckedOut,
        /// The skill or subagent has a name or place that the agent does not read.
        Misplaced,
        /// The agent drops the skill or subagent for what its file holds or lacks.
        Malformed,
        /// Another skill or subagent has its name.
        NameTaken,
        /// The subagent waits for the user's approval.
        Unapproved,
    }
}

/// What keeps a whole file from arriving.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub cause: Cause,
    /// The obstacle in words that a user can act on.
    pub reason: String,
    /// The setting, import or other file that is responsible.
    pub culprit: Option<Place>,
    /// The pattern, deny rule or right name involved.
    pub detail: Option<String>,
}

impl Refusal {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), culprit: None, detail: None }
    }

    pub fn unreadable(cause: &str) -> Self {
        Self::new(Cause::Unreadable, format!("it cannot be read: {cause}"))
    }

    pub fn foreign(agent: Agent) -> Self {
        Self::new(Cause::Foreign, format!("{} does not read this file", agent.title()))
    }

    /// The refusal of `what` by an environment variable.
    pub fn by_variable(name: &str, what: &str) -> Self {
        Self::new(Cause::Disabled, format!("{name} is set, which turns {what} off")).about(name)
    }

    pub fn by(self, culprit: Place) -> Self {
        Self { culprit: Some(culprit), ..self }
    }

    pub fn about(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}

/// The reads that bring a file in.
#[derive(Debug, Clone)]
pub struct Trigger {
    /// The file read must lie under this folder.
    pub folder: PathBuf,
    /// And match these patterns, if there are any.
    pub scope: Option<Arc<Scope>>,
}

impl Trigger {
    fn describe(&self, start: &Path) -> String {
        let folder = self.scope.as_ref().map_or(&self.folder, |scope| &scope.base);
        let under = match folder.strip_prefix(start) {
            Ok(folder) if !folder.as_os_str().is_empty() => format!(" under {}/", folder.display()),
            _ => String::new(),
        };
        let Some(scope) = &self.scope else { return format!("a file{under}") };
        let patterns: Vec<_> =
            scope.patterns.iter().map(|pattern| format!("`{}`", pattern.written)).collect();
        format!("a file{under} that matches {}", shorten(&patterns.join(", "), 400))
    }
}

/// Whether and when a file arrives.
#[derive(Debug, Clone, Default)]
pub enum Fate {
    #[default]
    Launch,
    /// After any of these reads; with none, when the model picks it by its description.
    OnDemand(Vec<Trigger>),
    Never(Refusal),
}

/// A part of a file that is lost even if the file arrives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loss {
    /// Its bytes in the source.
    pub span: Range<usize>,
    pub cause: Cause,
    /// The loss in words that a user can act on.
    pub reason: Cow<'static, str>,
}

impl Loss {
    /// All of a file that is saved as UTF-16.
    pub fn garbled(source: &Source, agent: Agent) -> Self {
        let title = agent.title();
        let reason =
            format!("the file is saved as UTF-16, which {title} misreads; save it as UTF-8");
        Self { span: 0..source.text.len(), cause: Cause::Garbled, reason: reason.into() }
    }

    /// All from `start` on, because of the `limit` that is given in words.
    pub fn cut(source: &Source, start: usize, limit: &str) -> Self {
        let reason =
            format!("{limit}, so all from line {} on is lost", source.lines.number_at(start));
        Self { span: start..source.text.len(), cause: Cause::Cut, reason: reason.into() }
    }
}

/// One file as one agent treats it.
#[derive(Debug, Clone, Default)]
pub struct Load {
    /// The file's real path, which is its identity.
    pub path: PathBuf,
    /// The path that the agent found it by; it differs when a link is involved.
    pub found_as: PathBuf,
    pub role: Role,
    pub level: Level,
    pub fate: Fate,
    /// Its text, unless that is unreadable or must not be kept.
    pub source: Option<Arc<Source>>,
    /// The parts that are lost, in order and without overlaps.
    pub losses: Vec<Loss>,
    /// The rule's patterns, even if it never arrives.
    pub scope: Option<Arc<Scope>>,
    /// The import that leads to it.
    pub importer: Option<Place>,
    /// How many imports lead to it.
    pub hops: u8,
    /// What it offers, if it is a skill, command or subagent.
    pub skill: Option<Box<Skill>>,
}

impl Load {
    /// A file that is not imported and of which nothing is lost yet.
    pub fn new(path: PathBuf, found_as: PathBuf, role: Role, level: Level, fate: Fate) -> Self {
        Self { path, fate, found_as, role, level, ..Self::default() }
    }

    /// The file at `path` as one that arrives at launch, with links not resolved yet.
    pub fn named(path: PathBuf, role: Role, level: Level) -> Self {
        Self::new(path.clone(), path, role, level, Fate::Launch)
    }

    pub fn imported_by(self, holder: &Self, line: u32) -> Self {
        let importer = Some(Place { path: holder.path.clone(), line });
        Self { importer, hops: holder.hops.saturating_add(1), ..self }
    }

    /// The folder that it really lies in.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn arrival(&self) -> Arrival {
        match self.fate {
            Fate::Launch => Arrival::Launch,
            Fate::OnDemand(_) => Arrival::OnDemand,
            Fate::Never(_) => Arrival::Never,
        }
    }

    /// Whether it arrives from this start folder or from its own.
    pub fn can_arrive(&self) -> bool {
        self.refusal().is_none_or(|refusal| refusal.cause == Cause::OtherStart)
    }

    /// Whether it is written for people, as an imported source or data file is not.
    pub fn is_prose(&self) -> bool {
        self.role != Role::Import
            || is_prose(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Whether it is a skill, command or subagent, and does not arrive as memory too.
    pub fn is_skill(&self) -> bool {
        let is_own = matches!(self.role, Role::Skill | Role::Command | Role::Subagent);
        is_own || (self.role == Role::Foreign && self.skill.is_some())
    }

    pub fn is_cut(&self) -> bool {
        self.losses.iter().any(|loss| loss.cause == Cause::Cut)
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.fate {
            Fate::Never(refusal) => Some(refusal),
            _ => None,
        }
    }

    /// Keeps it from the model, unless something else already does.
    pub fn refuse(&mut self, refusal: Refusal) {
        if self.refusal().is_none() {
            self.fate = Fate::Never(refusal);
            self.skill.iter_mut().for_each(|skill| skill.unlist());
        }
    }

    /// The reads that it waits for.
    pub fn triggers(&self) -> &[Trigger] {
        match &self.fate {
            Fate::OnDemand(triggers) => triggers,
            _ => &[],
        }
    }

    /// When the file arrives or why it does not, in words; `None` if it arrives at launch.
    pub fn reason(&self, start: &Path) -> Option<String> {
        let triggers = match &self.fate {
            Fate::Launch => return None,
            Fate::Never(refusal) => return Some(refusal.reason.clone()),
            Fate::OnDemand(triggers) if triggers.is_empty() => {
                let picked = "it loads only if the model picks it by its description";
                return Some(self.skill.as_ref().map_or(picked.into(), |skill| skill.reason(None)));
            }
            Fate::OnDemand(triggers) => triggers,
        };
        let mut reads: Vec<_> =
            triggers.iter().take(5).map(|trigger| trigger.describe(start)).collect();
        reads.dedup();
        let reads = reads.join(", or ");
        match self.skill.as_ref().filter(|_| self.is_skill()) {
            Some(skill) => Some(skill.reason(Some(reads))),
            None => Some(format!("it loads only once the model reads {reads}")),
        }
    }

    /// How many lines and bytes the model gets when the file arrives; none if it never does.
    pub fn sent_size(&self) -> (usize, usize) {
        let text = if self.refusal().is_some() { String::new() } else { self.surviving_text() };
        (Lines::of(text.trim()).count(), text.trim().len())
    }

    /// The spans of the source that no loss covers.
    pub fn surviving_spans(&self) -> impl Iterator<Item = Range<usize>> {
        let length = self.source.as_ref().map_or(0, |source| source.text.len());
        let starts = std::iter::once(0).chain(self.losses.iter().map(|loss| loss.span.end));
        let ends = self.losses.iter().map(|loss| loss.span.start).chain([length]);
        starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| start..end)
    }

    /// The text that the model gets if the file arrives.
    pub fn surviving_text(&self) -> String {
        match &self.source {
            Some(source) if source.encoding == Encoding::Utf16 => source.misread(),
            Some(source) => self.surviving_spans().map(|span| &source.text[span]).collect(),
            None => String::new(),
        }
    }
}

/// One agent's whole view of a project.
#[derive(Debug, Clone)]
pub struct Survey {
    pub agent: Agent,
    /// One entry for each file: launch files in the order sent, then those on demand, then the rest.
    pub loads: Vec<Load>,
    /// The imports in those files, and what was meant as one.
    pub imports: Vec<Import>,
    pub settings_files: Vec<SettingsFile>,
    /// The entries in them that bear on instructions.
    pub settings: Vec<Setting>,
    /// Each set of on-demand files, by their places in `loads`, that one read brings in together.
    pub overlaps: Vec<Vec<usize>>,
    /// What each pattern of each scoped rule matches.
    pub patterns: Vec<super::PatternReach>,
}

impl Survey {
    pub fn new(agent: Agent) -> Self {
        let (loads, imports, settings_files, settings, overlaps, patterns) = Default::default();
        Self { agent, loads, imports, settings_files, settings, overlaps, patterns }
    }

    /// How many bytes of instructions go with the first request.
    pub fn launch_bytes(&self) -> usize {
        let sent = self.loads.iter().filter(|load| load.arrival() == Arrival::Launch);
        sent.map(|load| load.sent_size().1).sum()
    }

    /// Readies what it has of settings files for being stored and shown.
    pub fn mask_settings(&mut self) {
        self.settings = self.settings.drain(..).map(Setting::masked).collect();
        for (_, fault) in self.settings_files.iter_mut().filter_map(|file| file.void.as_mut()) {
            *fault = shorten(&crate::text::secrets::redact(fault), 200);
        }
    }

    /// Drops the files whose level `keep` refuses, with their imports.
    pub fn retain(&mut self, keep: impl Fn(Level) -> bool) {
        let dropped: rustc_hash::FxHashSet<_> =
            self.loads.extract_if(.., |load| !keep(load.level)).map(|load| load.path).collect();
        self.imports.retain(|import| !dropped.contains(&import.file));
    }
}
