//! The rules that can be handed to an agent, whichever tool they were written for. Only the folders
//! on the way to a file are looked at.
//!
//! - In any source, `paths` (Claude Code's dialect), `applyTo` (Copilot's) and `globs` (Cursor's) scope a rule,
//!   and `alwaysApply: true` or `always: true` unscopes it. So does a list with `**`, `**/*` or `*` and no
//!   negation. A rule in a subfolder applies only below it.
//! - A rule with no pattern is not delivered if it says `alwaysApply: false` or `always: false`, nor, from
//!   Cursor's or Copilot's rules folder, unless it says `true`. Such rules wait to be asked for.
//! - The text is what Claude Code would send: no frontmatter, no block comments, and `@` imports after it.
//! - Copies that differ only in frontmatter, comments, indents and blank lines go once.
//! - A text that the agent loads by itself is not sent, also when it stands inside another file, such as a
//!   generated `AGENTS.md`.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::reach::Reach;
use super::settings::Settings;
use crate::agents::{ClaudeRules, RuleFormat, codex_distrusts, files_under};
use crate::files::{LARGEST_FILE, Workspace, aside};
use crate::model::{Agent, Aside, DeliveryMode, Encoding, Level, Load, Survey};
use crate::parse::frontmatter;

const ANY_FORMAT: &[RuleFormat] = &[RuleFormat::CLAUDE, RuleFormat::CURSOR];

/// A rule file, of which only the frontmatter has been parsed.
#[derive(Debug)]
pub struct RuleFile {
    /// The path that it was found by.
    pub path: PathBuf,
    /// Identifies the file as it is now.
    pub id: u64,
    /// Is the same for its deployed copies.
    pub wording: u64,
    pub reach: Reach,
    /// The folder that it is limited to, unless that is the start folder or lies above it.
    pub nested_in: Option<PathBuf>,
    level: Level,
}

/// One project, as one agent stands in it.
pub struct Deliverer<'a> {
    pub workspace: &'a Workspace,
    pub start: &'a Path,
    pub agent: Agent,
    pub settings: Settings,
    claude: ClaudeRules<'a>,
    is_distrusted: OnceCell<bool>,
}

/// A file that may be a rule.
struct Candidate<'a> {
    path: PathBuf,
    /// The folder that its patterns are relative to.
    base: &'a Path,
    level: Level,
    /// Whether it applies to everything if it names no files. Otherwise it waits to be asked for.
    applies_unasked: bool,
}

impl<'a> Deliverer<'a> {
    /// `None` if delivery is off.
    pub fn new(workspace: &'a Workspace, start: &'a Path, agent: Agent) -> Option<Self> {
        let settings = Some(Settings::read(workspace)).filter(|s| s.mode != DeliveryMode::Off)?;
        let claude = ClaudeRules::new(workspace, start);
        Some(Self { workspace, start, agent, settings, claude, is_distrusted: OnceCell::new() })
    }

    /// The user's rules, then those of each folder down to the start folder and down to each of
    /// `folders`. Those for whose id `is_wanted` is false are passed over.
    pub fn rules<'f>(
        &self,
        folders: impl Iterator<Item = &'f Path>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Vec<RuleFile> {
        if self.agent == Agent::Claude && self.claude.wants_nothing() {
            return Vec::new();
        }
        let root = self.workspace.root();
        // A dependency's rules are for those who work on it, and nobody here has vetted them.
        let is_own = |folder: &&Path| {
            folder.strip_prefix(root).is_ok_and(|inside| aside(inside) != Some(Aside::Vendored))
        };
        let nested = folders.flat_map(Path::ancestors).filter(is_own);
        let mut folders = BTreeSet::from_iter(self.start.ancestors());
        folders.extend(nested.map(|folder| folder as &Path));

        let own = self.claude.config().map(|config| config.join("rules"));
        let own = own
            .iter()
            .flat_map(|rules| self.listed(rules, self.start, Level::User, &[RuleFormat::CLAUDE]));
        let added = self.settings.user_folders.iter();
        let user =
            own.chain(added.flat_map(|rules| self.listed(rules, root, Level::User, ANY_FORMAT)));
        let candidates = user.chain(folders.into_iter().flat_map(|folder| self.in_folder(folder)));
        let mut seen = FxHashSet::default();
        let candidates = candidates.filter(|candidate| seen.insert(candidate.path.clone()));
        candidates.filter_map(|candidate| self.rule(candidate, &is_wanted)).collect()
    }

    fn in_folder<'f>(&self, folder: &'f Path) -> Vec<Candidate<'f>> {
        let root = self.workspace.root();
        let level = if folder.starts_with(root) { Level::Project } else { Level::Ancestor };
        let listed = |rules: &Path, formats: &[_]| self.listed(rules, folder, level, formats);
        let single = |name| Candidate {
            path: folder.join(name),
            base: folder,
            level,
            applies_unasked: true,
        };
        let on_request = |format: RuleFormat| {
            let rules = listed(&folder.join(format.folder), &[format]).into_iter();
            rules.map(|rule| Candidate { applies_unasked: false, ..rule })
        };
        let own = self.claude.rules_of(folder);
        let mut found = own.map_or_default(|rules| listed(&rules, &[RuleFormat::CLAUDE]));
        if level == Level::Ancestor {
            return found;
        }
        if self.settings.cursor {
            found.extend(on_request(RuleFormat::CURSOR));
        }
        if folder != root {
            found.extend(self.agents_md_name(folder).map(single));
            return found;
        }
        if self.settings.cursor {
            found.push(single(".cursorrules"));
        }
        if self.settings.copilot {
            found.push(single(".github/copilot-instructions.md"));
            found.extend(on_request(RuleFormat::COPILOT));
        }
        for rules in self.settings.project_folders.iter().filter(|rules| rules.starts_with(root)) {
            found.extend(listed(rules, ANY_FORMAT));
        }
        found
    }

    /// The name that the agent would read in `folder` if it read nested files.
    fn agents_md_name(&self, folder: &Path) -> Option<&'static str> {
        const OVERRIDE: &str = "AGENTS.override.md";
        match self.agent {
            Agent::Claude if self.claude.wants_no_agents_md() => None,
            Agent::Codex | Agent::Pi if self.workspace.probe(&folder.join(OVERRIDE)).is_file() => {
                Some(OVERRIDE)
            }
            _ => Some("AGENTS.md"),
        }
    }

    fn listed<'f>(
        &self,
        rules: &Path,
        base: &'f Path,
        level: Level,
        formats: &[RuleFormat],
    ) -> Vec<Candidate<'f>> {
        let files = files_under(self.workspace, rules, |real| self.may_lead_to(real, base, level));
        let files = files.into_iter().filter(|path| formats.iter().any(|one| one.is_rule(path)));
        files.map(|path| Candidate { path, base, level, applies_unasked: true }).collect()
    }

    /// Whether a link among the rules of `base` may lead to `real`.
    fn may_lead_to(&self, real: &Path, base: &Path, level: Level) -> bool {
        match level {
            Level::User => true,
            Level::Ancestor => real.starts_with(base),
            _ => real.starts_with(self.workspace.root()),
        }
    }

    fn rule(&self, candidate: Candidate, is_wanted: impl Fn(u64) -> bool) -> Option<RuleFile> {
        let Candidate { path, base, level, applies_unasked } = candidate;
        let probe = self.workspace.probe(&path);
        if !probe.is_file() || !self.may_lead_to(&probe.real, base, level) {
            return None;
        }
        let source = self.workspace.source(&probe.real).ok().filter(|s| s.size <= LARGEST_FILE)?;
        let id = xxh3_64_with_seed(path.as_os_str().as_encoded_bytes(), source.hash as u64);
        if !is_wanted(id) {
            return None;
        }
        let block = frontmatter::parse(&source).filter(|block| block.is_recognised());
        let reach = Reach::of(block.as_ref(), &source, base, applies_unasked)?;
        let body = &source.text[frontmatter::end(block.as_ref())..];
        let nested_in = (!self.start.starts_with(base)).then(|| base.to_owned());
        let wording = xxh3_64(outline(body).as_bytes());
        Some(RuleFile { path, id, wording, reach, nested_in, level })
    }

    /// What there is to send of `rule` and of its imports.
    pub fn open(&self, rule: &RuleFile) -> Survey {
        let distrusts =
            || self.agent == Agent::Codex && codex_distrusts(self.workspace, self.start);
        let mut survey = Survey::new(Agent::Claude);
        if rule.level != Level::User && *self.is_distrusted.get_or_init(distrusts) {
            return survey;
        }
        let mut admitted = FxHashSet::default();
        for load in self.claude.open(&rule.path, rule.level) {
            let is_reached = load.importer.as_ref().is_none_or(|by| admitted.contains(&by.path));
            let is_filtered =
                [&load.found_as, &load.path].iter().any(|p| self.claude.is_filtered(p));
            if is_reached && load.refusal().is_none() && !is_filtered {
                admitted.insert(load.path.clone());
                survey.loads.push(load);
            }
        }
        survey
    }
}

/// The text of `load` as it is handed over, if it has any.
pub fn text(load: &Load) -> Option<String> {
    let source = load.source.as_deref()?;
    let text = if source.encoding == Encoding::Utf16 {
        source.text[frontmatter::end(frontmatter::parse(source).as_ref())..].to_owned()
    } else {
        load.surviving_text()
    };
    let text = text.trim_start_matches('\u{FEFF}').trim().replace("\r\n", "\n").replace('\r', "\n");
    (!text.is_empty() && !text.contains('\0')).then_some(text)
}

/// The lines of `text` without what differs between copies, and each between two line ends.
pub fn outline(text: &str) -> String {
    let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).fold("\n".into(), |outline, line| outline + line + "\n")
}
