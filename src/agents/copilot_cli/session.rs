//! The files and rules that Copilot CLI finds in one folder.

use std::path::Path;
use std::sync::Arc;

use crate::agents::copilot::MAIN;
use crate::agents::file_names::files_under;
use crate::agents::reader::{Reader, defer};
use crate::agents::rule_files::RuleFormat;
use crate::model::{Cause, Fate, FrontmatterState, Level, Load, Place, Refusal, Role, Scope};
use crate::parse::editor_globs::copilot_cli_patterns;
use crate::parse::frontmatter;

pub const PERSONAL: &str = "copilot-instructions.md";
pub const MEMORY: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
pub const NESTED_ONLY: &str = ".claude/CLAUDE.md";
/// What `excludeAgent` calls it.
const OWN_NAMES: [&str; 2] = ["coding-agent", "cloud-agent"];

/// One run of Copilot CLI.
pub struct Session<'a> {
    pub reader: Reader<'a>,
    /// From the git root down to the start folder.
    pub chain: Vec<&'a Path>,
}

impl<'a> Session<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, chain: reader.chain(reader.start, &[".git".into()]) }
    }

    pub fn root(&self) -> &'a Path {
        self.chain[0]
    }

    /// The folders below the root and above the start folder.
    pub fn between(&self) -> &[&'a Path] {
        self.chain.get(1..self.chain.len() - 1).unwrap_or_default()
    }

    /// The file at `path` in `folder`. The case of its own name does not matter.
    pub fn file(&self, folder: &Path, path: &str, level: Level) -> Option<Load> {
        let path = folder.join(path);
        let (parent, name) = (path.parent()?, path.file_name()?);
        let role = if name == MEMORY[0] { Role::AgentsMd } else { Role::Memory };
        self.reader.open(path.clone(), role, level).or_else(|| {
            let entries = self.reader.workspace.entries(parent);
            let entry = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))?;
            self.reader.open(parent.join(&entry.name), role, level)
        })
    }

    pub fn files(&self, folder: &Path, paths: &[&str]) -> Vec<Load> {
        let level = Level::of(folder, self.reader.start);
        paths.iter().filter_map(|path| self.file(folder, path, level)).collect()
    }

    /// The files of a folder that is neither the root nor the start folder.
    pub fn all_files(&self, folder: &Path) -> Vec<Load> {
        let [agents, claude, gemini] = MEMORY;
        self.files(folder, &[MAIN, agents, claude, NESTED_ONLY, gemini])
    }

    /// The rules of one of the project's folders.
    pub fn rules(&self, folder: &Path) -> Vec<Load> {
        let level = Level::of(folder, self.reader.start);
        let mut loads = self.rules_in(&folder.join(RuleFormat::COPILOT.folder), false, level);
        loads.extend(self.rules_in(&folder.join(RuleFormat::CLAUDE.folder), true, level));
        loads
    }

    /// The rules under `folder`: each `*.instructions.md`, or in Claude Code's folder each `*.md`.
    pub fn rules_in(&self, folder: &Path, is_claudes: bool, level: Level) -> Vec<Load> {
        let workspace = self.reader.workspace;
        let top = workspace.probe(folder).real;
        let may_list = level == Level::User || top.starts_with(workspace.root());
        let format = if is_claudes { RuleFormat::CLAUDE } else { RuleFormat::COPILOT };
        let mut paths = files_under(workspace, folder, |real| may_list && real.starts_with(&top));
        paths.retain(|path| format.is_rule(path.to_string_lossy().to_lowercase().as_ref()));
        let rules = paths.into_iter().filter_map(|path| self.reader.open(path, Role::Rule, level));
        rules.map(|rule| self.scoped(rule)).collect()
    }

    fn scoped(&self, mut rule: Load) -> Load {
        let source = rule.source.clone().filter(|_| rule.refusal().is_none());
        let Some((block, source)) = source.and_then(|it| Some((frontmatter::parse(&it)?, it)))
        else {
            return rule;
        };
        let is_own = |name: &String| OWN_NAMES.contains(&name.as_str());
        if let Some(field) = block.field("excludeAgent").filter(|it| it.strings.iter().any(is_own))
        {
            let place = Place { path: rule.path.clone(), line: field.line };
            let reason = "its `excludeAgent` covers Copilot CLI too";
            return Load {
                fate: Fate::Never(Refusal::new(Cause::Disabled, reason).by(place)),
                ..rule
            };
        }
        let mut field = block.field("applyTo").or(block.field("paths")).cloned();
        // A value on the key's own line counts as it looks, even where it is not YAML.
        if let Some(field) = field.as_mut().filter(|_| block.state == FrontmatterState::Invalid) {
            let line = source.text[field.span.clone()].lines().next().unwrap_or_default().trim();
            field.strings.push(line.trim_matches(['"', '\'']).into());
        }
        let patterns = field.map_or_default(|field| copilot_cli_patterns(&field, &source));
        let is_always = match &patterns[..] {
            [one] => Scope::is_everything(std::iter::once(&*one.written)),
            several => several.is_empty(),
        };
        if !is_always {
            rule.scope = Some(Arc::new(Scope { base: self.root().into(), patterns }));
            defer(std::slice::from_mut(&mut rule), self.reader.start);
        }
        rule
    }
}
