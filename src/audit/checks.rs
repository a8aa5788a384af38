//! A project's checks, with the patterns and tasks that judging a call takes.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use globset::GlobSet;

use super::signs::Signs;
use super::tasks::Tasks;
use crate::conversations::{Action, Call};
use crate::files::{Environment, Workspace, with_slashes};
use crate::parse::globs;
use crate::parse::requirement::{Check, Moment, Requirement};
use crate::project::lockfiles::LOCKFILES;

/// The checks of one project. What they need besides is made when it is first needed.
pub struct Checks {
    pub root: PathBuf,
    environment: Environment,
    pub all: Vec<Check>,
    /// Each requirement, with the index of its check.
    pub(super) rules: Vec<Rule>,
    scopes: Vec<OnceLock<GlobSet>>,
    tasks: OnceLock<Tasks>,
}

pub(super) struct Rule {
    pub check: usize,
    pub requirement: Requirement,
    paths: OnceLock<GlobSet>,
    signs: OnceLock<Signs>,
}

impl Checks {
    pub fn new(root: &Path, environment: &Environment, all: Vec<Check>) -> Self {
        let rules = all.iter().enumerate().flat_map(|(check, one)| {
            one.requires.iter().map(move |requirement| Rule {
                check,
                requirement: requirement.clone(),
                paths: OnceLock::new(),
                signs: OnceLock::new(),
            })
        });
        let (rules, scopes) = (rules.collect(), all.iter().map(|_| OnceLock::new()).collect());
        Self {
            root: root.into(),
            environment: environment.clone(),
            all,
            rules,
            scopes,
            tasks: OnceLock::new(),
        }
    }

    /// Whether the verdict on `call` depends on the calls before it.
    pub fn needs_history(&self, call: &Call) -> bool {
        let Action::Run { script, .. } = &call.action else { return false };
        let is_due = |rule: &Rule| match rule.requirement {
            Requirement::Step { before, .. } => script.contains(word_of(before)),
            _ => false,
        };
        self.rules.iter().any(is_due)
    }

    /// Whether `script` may make an occasion or edit a file. Most do neither, and need not be parsed.
    pub(super) fn may_concern(&self, script: &str) -> bool {
        let has = |any: &[&str]| any.iter().any(|word| script.contains(word));
        let may_edit = || {
            has(&["sed", "perl", "tee"]) || script.contains('>') && has(&["cat", "echo", "printf"])
        };
        self.rules.iter().any(|rule| match rule.requirement {
            Requirement::NoText { .. }
            | Requirement::NoNewFile { .. }
            | Requirement::FileName { .. } => false,
            Requirement::NoEdit { .. } => may_edit(),
            Requirement::Step { before, .. } => script.contains(word_of(before)) || may_edit(),
            Requirement::Subject { .. }
            | Requirement::MessageHas { .. }
            | Requirement::MessageLacks { .. } => has(&["commit", "gh "]),
            _ => true,
        })
    }

    /// The package manager whose lockfile is nearest above `path`, in a package below the rule's folder.
    pub(super) fn own_manager(&self, rule: &Rule, path: &Path) -> Option<&'static str> {
        let top = self.root.join(&self.all[rule.check].folder);
        let mut folders =
            path.ancestors().take_while(|folder| folder.starts_with(&top) && *folder != top);
        folders.find_map(|folder| {
            let is_there = |name| self.environment.files.probe(&folder.join(name)).exists();
            LOCKFILES.iter().find(|kind| is_there(kind.0)).map(|kind| kind.1)
        })
    }

    pub(super) fn workspace(&self) -> Workspace {
        Workspace::new(&self.root, &self.environment).unrecorded()
    }

    /// What shows that one of the commands in `any_of`, which are the rule's, has run.
    pub(super) fn signs<'r>(&self, rule: &'r Rule, any_of: &[String]) -> &'r Signs {
        rule.signs.get_or_init(|| Signs::of(any_of, self.tasks()))
    }

    pub(super) fn tasks(&self) -> &Tasks {
        self.tasks.get_or_init(|| {
            let mut folders: Vec<_> =
                self.all.iter().map(|check| self.root.join(&check.folder)).collect();
            folders.push(self.root.clone());
            folders.sort();
            folders.dedup();
            Tasks::read(&self.workspace(), folders.iter().map(PathBuf::as_path))
        })
    }

    /// `path` from the rule's folder, if the rule applies to it.
    pub(super) fn inside<'p>(
        &self,
        rule: &Rule,
        path: &'p Path,
        is_file: bool,
    ) -> Option<&'p Path> {
        let check = &self.all[rule.check];
        let inside = path.strip_prefix(&self.root).ok()?.strip_prefix(&check.folder).ok()?;
        let scope =
            || self.scopes[rule.check].get_or_init(|| glob_set(check.globs.iter().cloned()));
        (!is_file || check.globs.is_empty() || covers(scope(), inside)).then_some(inside)
    }

    /// Whether one of the rule's `patterns` names `path`, which is from the rule's folder.
    pub(super) fn names(&self, rule: &Rule, patterns: &[String], path: &Path) -> bool {
        let folder = self.root.join(&self.all[rule.check].folder);
        let glob = |pattern: &String| {
            // A path that does not start here is short for one further down.
            let top = pattern.split('/').next().unwrap_or_default();
            let is_anchored = self.environment.files.probe(&folder.join(top)).exists();
            let pattern = pattern.trim_end_matches('/').to_lowercase();
            if is_anchored { pattern } else { format!("**/{pattern}") }
        };
        let text = with_slashes(path).to_lowercase();
        // Compiling a glob costs a guard more than all else, and most paths lack its plain start.
        let may_fit = |pattern: &String| {
            text.contains(pattern.to_lowercase().split(['*', '{', '/']).next().unwrap_or_default())
        };
        patterns.iter().any(may_fit)
            && covers(rule.paths.get_or_init(|| glob_set(patterns.iter().map(glob))), path)
    }
}

/// A word that each script has in which `moment` comes.
fn word_of(moment: Moment) -> &'static str {
    match moment {
        Moment::Commit | Moment::Finish => "commit",
        Moment::Push => "push",
        Moment::PullRequest => "create",
    }
}

fn glob_set(patterns: impl Iterator<Item = String>) -> GlobSet {
    GlobSet::new(patterns.filter_map(|pattern| globs::compile(&pattern))).unwrap_or_default()
}

fn covers(set: &GlobSet, path: &Path) -> bool {
    Path::new(&with_slashes(path).to_lowercase())
        .ancestors()
        .any(|part| !part.as_os_str().is_empty() && set.is_match(part))
}
