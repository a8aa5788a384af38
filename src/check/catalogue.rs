//! Finds the rules that are not built in: the user's own, and a trusted repository's.

use std::path::{Path, PathBuf};

use crate::check::rules::{self, Fault, Rule};
use crate::check::trust;
use crate::files::Workspace;
use crate::job::{Job, Whyrule, real};
use crate::model::{CheckFlags, Error, KeptRule, Problem, Result};
use crate::text::secrets::redact;
use crate::text::shorten;

/// A repository's own rules, below its root.
const REPOSITORY_FOLDER: &str = ".whyrule/checks";
const LARGEST_RULE: usize = 64 * 1024;
const MOST_REPOSITORY_RULES: usize = 100;

/// The custom rules that apply to one project.
#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    /// The user's own, from the config folder and from [`Whyrule::add_checks`].
    pub own: Vec<Rule>,
    /// The repository's, if it is trusted.
    pub repository: Vec<Rule>,
    /// The rules that are broken, each with its file and line.
    pub faults: Vec<Problem>,
    /// The repository's, if it is not trusted. They never run, but its configuration may name them.
    dormant: Vec<Rule>,
    /// Those that run only because of a flag, in this command or an earlier one.
    pub(crate) kept: Vec<KeptRule>,
    /// What could not be read or finished.
    pub problems: Vec<Problem>,
}

impl Catalogue {
    pub(crate) fn read(workspace: &Workspace, flags: &CheckFlags) -> Self {
        let mut catalogue = Self::default();
        let usual = trust::config_folder(workspace).map(|folder| folder.join("checks"));
        for place in usual.iter().chain(&flags.named) {
            for file in rule_files(workspace, place) {
                let Some((rule, kept)) = catalogue.admit(workspace, &file, true) else { continue };
                catalogue.own.push(rule);
                catalogue.kept.extend((Some(place) != usual.as_ref()).then_some(kept));
            }
        }
        catalogue.read_repository(workspace, flags);
        flags.kept.iter().for_each(|kept| catalogue.restore(kept));
        catalogue
    }

    /// Adds a rule of an earlier command, unless today's text of it is here.
    fn restore(&mut self, kept: &KeptRule) {
        let file = PathBuf::from(&kept.file);
        if !self.has_file(&file)
            && let Ok(rule) = self.parse(&kept.text)
        {
            if kept.is_own { &mut self.own } else { &mut self.repository }
                .push(rule.read_from(file));
            self.kept.push(kept.clone());
        }
    }

    fn has_file(&self, file: &Path) -> bool {
        self.custom().any(|rule| rule.file.as_deref() == Some(file))
    }

    fn read_repository(&mut self, workspace: &Workspace, flags: &CheckFlags) {
        let folder = workspace.root().join(REPOSITORY_FOLDER);
        let files = rule_files(workspace, &folder);
        let mut found = Self { own: self.own.clone(), ..Self::default() };
        if files.len() > MOST_REPOSITORY_RULES {
            let message = format!("only the first {MOST_REPOSITORY_RULES} rules run");
            found.faults.push(Problem { path: folder.clone(), message });
        }
        for file in files.iter().take(MOST_REPOSITORY_RULES) {
            if workspace.probe(file).real.starts_with(workspace.root()) {
                let Some((rule, kept)) = found.admit(workspace, file, false) else { continue };
                found.repository.push(rule);
                found.kept.push(kept);
            } else {
                found.faults.push(fault(file, (1, "it is a link out of the repository".into())));
            }
        }
        if found.repository.is_empty() && found.faults.is_empty() {
            return;
        }
        let is_trusted = trust::covers(workspace);
        if flags.trusts_all || is_trusted {
            self.repository = found.repository;
            self.faults.extend(found.faults);
            // Leave from the list can be revoked, so nothing outlasts it.
            self.kept.extend(found.kept.into_iter().filter(|_| !is_trusted));
            return;
        }
        let is_kept = |now: &KeptRule| flags.kept.iter().any(|kept| kept.text == now.text);
        let advice = match flags.kept.iter().any(|kept| !kept.is_own) {
            _ if found.faults.is_empty() && found.kept.iter().all(is_kept) => None,
            true => {
                Some("own rules have changed; they run as they were until you allow them again")
            }
            false => Some("own rules do not run until you allow them"),
        };
        if let Some(advice) = advice {
            let message =
                format!("this repository's {advice}, with `whyrule trust` or --trust-checks");
            workspace.report(&folder, message);
        }
        self.dormant = found.repository;
    }

    /// The rule in `file`, unless it is here already or broken.
    fn admit(
        &mut self,
        workspace: &Workspace,
        file: &Path,
        is_own: bool,
    ) -> Option<(Rule, KeptRule)> {
        let real = workspace.probe(file).real;
        if self.has_file(&real) {
            return None;
        }
        let text = workspace.text(file).ok_or((1, "the file cannot be read".into()));
        let parsed = text.and_then(|text| Ok((self.parse(&text)?, redact(&text).into_owned())));
        let (rule, text) = parsed.map_err(|cause| self.faults.push(fault(file, cause))).ok()?;
        let kept = KeptRule { file: real.to_string_lossy().into_owned(), is_own, text };
        Some((rule.read_from(real), kept))
    }

    fn parse(&self, text: &str) -> Result<Rule, Fault> {
        if text.len() > LARGEST_RULE {
            return Err((1, format!("a rule can have at most {} KiB", LARGEST_RULE >> 10)));
        }
        let rule = Rule::parse(text)?;
        let Some(other) = self.all().find(|other| other.id == rule.id) else { return Ok(rule) };
        let owner =
            other.file.as_ref().map_or("a built-in rule".into(), |file| file.to_string_lossy());
        let line = text.lines().position(|line| line.contains("id:")).unwrap_or(0) + 1;
        Err((line, format!("the id {} is taken by {owner}", rule.id)))
    }

    /// The rules that are not built in.
    pub fn custom(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.own.iter().chain(&self.repository)
    }

    /// The built-in rules, then the others.
    pub fn all(&self) -> impl Iterator<Item = &Rule> + Clone {
        rules::catalogue().iter().chain(self.custom())
    }

    /// The rule with this id, in any case.
    pub fn find(&self, id: &str) -> Result<&Rule> {
        rules::find_among(self.all().chain(&self.dormant), id)
    }
}

/// The file at `place`, or the `.sql` files in that folder.
fn rule_files(workspace: &Workspace, place: &Path) -> Vec<PathBuf> {
    let probe = workspace.probe(place);
    if !probe.is_folder() {
        return Vec::from_iter(probe.exists().then(|| place.into()));
    }
    let names = workspace.entries(place).into_iter().map(|entry| entry.name);
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let is_sql =
        |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("sql"));
    shown.map(|name| place.join(name)).filter(is_sql).collect()
}

pub fn fault(file: &Path, (line, cause): Fault) -> Problem {
    let message = format!("line {line}: broken rule: {}", shorten(&redact(&cause), 500));
    Problem { path: file.into(), message }
}

impl Whyrule {
    /// Adds rules: `.sql` files, or folders of them.
    pub fn add_checks(&mut self, places: &[PathBuf]) -> Result<()> {
        for place in places {
            let place = real(place)?;
            if rule_files(&Workspace::new(&place, &self.environment), &place).is_empty() {
                return Err(Error::at(place, "this folder holds no .sql file"));
            }
            self.flags.named.push(place);
        }
        Ok(())
    }
}

/// The custom rules of the project at `root`, for looking ids up.
pub(crate) fn catalogue_of(job: &Job, root: &Path) -> Catalogue {
    Catalogue::read(&Workspace::new(root, &job.environment), &job.flags)
}
