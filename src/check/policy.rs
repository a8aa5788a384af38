//! What a project has chosen to hear: its `.whyrule.toml` and the suppressions in its files.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::catalogue::Catalogue;
use crate::check::rules;
use crate::files::Workspace;
use crate::model::{Agent, CheckFlags, FailOn, Finding, Problem, Severity, Snapshot, Tag};
use crate::parse::config::{self, Choice, FILE_NAME};
use crate::parse::suppressions::{self, Suppression};
use crate::text::lines::Lines;
use crate::text::secrets::redact;

#[derive(Debug, Default)]
pub struct Policy {
    pub fail_on: Option<FailOn>,
    pub overlap: Option<f64>,
    pub agents: Vec<Agent>,
    /// What is wrong with the file, in which case everything else is the default.
    pub fault: Option<Problem>,
    /// The rules that are not built in.
    pub catalogue: Catalogue,
    choices: FxHashMap<String, Choice>,
    exclude: Option<Gitignore>,
    include: Option<Gitignore>,
}

impl Policy {
    pub fn read(workspace: &Workspace, flags: &CheckFlags) -> Self {
        let catalogue = Catalogue::read(workspace, flags);
        let path = workspace.root().join(FILE_NAME);
        let read = workspace.text(&path).map(|text| Self::from_text(&text, workspace, &catalogue));
        let configured = read.transpose().unwrap_or_else(|(line, fault)| {
            let is_private = crate::privacy::leads_to_private(workspace, &path);
            let fault =
                if is_private { "it links to a private file that is not valid" } else { &fault };
            let message = redact(&format!("line {line}: {fault}")).into_owned();
            Some(Self { fault: Some(Problem { path, message }), ..Self::default() })
        });
        Self { catalogue, ..configured.unwrap_or_default() }
    }

    fn from_text(
        text: &str,
        workspace: &Workspace,
        catalogue: &Catalogue,
    ) -> Result<Self, (u32, String)> {
        let root = workspace.root();
        let file = config::parse(text)?;
        let lines = Lines::of(text);
        let patterns = |patterns: &[String]| {
            let mut builder = GitignoreBuilder::new(root);
            let fault = |pattern: &str, error: ignore::Error| {
                (lines.number_at(text.find(pattern).unwrap_or(0)), error.to_string())
            };
            for pattern in patterns {
                let line = if pattern.starts_with("./") { &pattern[1..] } else { pattern };
                builder.add_line(None, line).map_err(|error| fault(pattern, error))?;
            }
            builder.build().map(Some).map_err(|error| fault("", error))
        };
        let mut choices = FxHashMap::default();
        for (id, choice) in &file.rules {
            let (line, id) = (lines.number_at(id.span().start), id.get_ref());
            match catalogue.find(id) {
                Ok(rule) => drop(choices.insert(rule.id.clone(), *choice)),
                Err(error) if rules::looks_built_in(id) => return Err((line, error.to_string())),
                // Not everybody who checks the project has the same custom rules.
                Err(error) => {
                    let message = redact(&format!("line {line}: {error}")).into_owned();
                    workspace.report(&root.join(FILE_NAME), message);
                }
            }
        }
        Ok(Self {
            fail_on: file.fail_on,
            overlap: file.overlap.map(|overlap| overlap.into_inner()),
            agents: file.agents,
            choices,
            exclude: patterns(&file.exclude)?,
            include: patterns(&file.include)?,
            ..Self::default()
        })
    }

    pub fn runs(&self, rule: &str) -> bool {
        self.choices.get(rule) != Some(&Choice::Off)
    }

    /// Drops the findings that the project does not want, and gives the rest the severity that it chose.
    pub fn apply(&self, workspace: &Workspace, snapshot: &Snapshot, findings: &mut Vec<Finding>) {
        let covers = |patterns: &Option<Gitignore>, path: &Path, is_folder| {
            let inside = path.strip_prefix(&snapshot.root).ok().filter(|_| path != snapshot.root);
            let mut asked = patterns.iter().zip(inside);
            asked.any(|(set, path)| set.matched_path_or_any_parents(path, is_folder).is_ignore())
        };
        let aside = snapshot.files.iter().filter(|file| file.aside.is_some()).map(|it| &*it.path);
        let mut quiet: FxHashSet<_> =
            aside.filter(|it| !covers(&self.include, it, false)).collect();
        let links = snapshot.loads().filter(|load| quiet.contains(load.path.as_path()));
        quiet.extend(links.map(|load| load.found_as.as_path()).collect::<Vec<_>>());
        let suppressions = suppressions_of(workspace, snapshot, &self.catalogue);
        // Whoever starts in an excluded folder wants to hear about it.
        let starts_in_excluded = covers(&self.exclude, &snapshot.start, true);
        let is_silenced = |finding: &Finding, path: &Path, line| {
            let covers_line = |one: &Suppression| {
                one.covers(&finding.rule, line) || (one.line == line && finding.is(Tag::Comment))
            };
            quiet.contains(path)
                || (!starts_in_excluded && covers(&self.exclude, path, false))
                || suppressions.get(path).is_some_and(|all| all.iter().any(covers_line))
        };
        findings.retain(|finding| {
            // A conflict has two sides, and silencing either one settles it.
            let mut sides = finding.related.iter().filter(|_| finding.is(Tag::TwoSided));
            !is_silenced(finding, &finding.path, finding.line)
                && !sides.any(|side| is_silenced(finding, &side.path, side.line))
        });
        for finding in findings {
            finding.severity = match self.choices.get(&finding.rule) {
                Some(Choice::Error) => Severity::Error,
                Some(Choice::Warning) => Severity::Warning,
                Some(Choice::Note) => Severity::Note,
                Some(Choice::Off) | None => finding.severity,
            };
        }
    }
}

fn suppressions_of<'a>(
    workspace: &Workspace,
    snapshot: &'a Snapshot,
    catalogue: &Catalogue,
) -> FxHashMap<&'a Path, Vec<Suppression>> {
    let parsed = snapshot.contents().map(|(path, text)| (path, suppressions::parse(&text.source)));
    let all: FxHashMap<_, _> = parsed.filter(|(_, found)| !found.is_empty()).collect();
    for (path, found) in &all {
        for suppression in found {
            for error in suppression.rules.iter().filter_map(|id| catalogue.find(id).err()) {
                workspace.report(path, format!("line {}: {error}", suppression.line));
            }
        }
    }
    all
}
