//! The one path from a folder to its findings, which `check`, `index`, `why` and the hook all take.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::custom::CustomRun;
use crate::check::policy::Policy;
use crate::check::{guardable, rules};
use crate::files::{Inputs, Workspace, lock};
use crate::job::{Job, Site, View};
use crate::model::{Finding, Place, Problem, Result, Snapshot, Source, Tag};
use crate::privacy::{self, Audience, Choices};
use crate::project::{Answers, Project};
use crate::store::Database;
use crate::text::secrets::redact;
use crate::{agents, parse};

const MOST_FINDINGS_OF_A_RULE: usize = 5_000;
/// A longer source line is shown as the part around the subject.
const LONGEST_SNIPPET: usize = 240;

/// What one run changes about the defaults and the project's configuration.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// Whether the result never reaches the store on disk.
    pub is_one_off: bool,
    pub is_public: bool,
    pub overlap: Option<f64>,
    /// Rule ids in upper case.
    pub disabled: Vec<String>,
    /// The one rule to run, even if it is turned off.
    pub sole_rule: Option<&'static str>,
    /// If there are any, findings that concern none of these files may be left out.
    pub focus: Vec<PathBuf>,
}

/// One project's facts and findings.
#[derive(Debug)]
pub struct Analysis {
    pub snapshot: Snapshot,
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    pub policy: Policy,
    pub inputs: Inputs,
    scanned_at: SystemTime,
}

impl Analysis {
    pub fn publish(&self, database: &Database) -> Result<()> {
        let Self { snapshot, findings, problems, policy, inputs, scanned_at } = self;
        database.publish(snapshot, findings, problems, inputs, &policy.catalogue.kept, *scanned_at)
    }
}

/// The project at `root` as the store keeps it.
pub(crate) fn analyse_root(job: &Job, root: &Path) -> Result<Analysis> {
    analyse(job, &Site::at_root(root), &View::of(root), &Overrides::default())
}

/// The project at `site`, of which nothing is read yet.
pub(crate) fn project(job: &Job, site: &Site, is_recorded: bool) -> Project {
    let workspace = Workspace::new(&site.root, &job.environment).seen_from(&site.start);
    let mut project = Project::new(if is_recorded { workspace } else { workspace.unrecorded() });
    let saved = job.location().map(|location| location.answers(&site.root));
    project.answers = Answers::from_bytes(saved.unwrap_or_default());
    project
}

pub(crate) fn analyse(
    job: &Job,
    site: &Site,
    view: &View,
    overrides: &Overrides,
) -> Result<Analysis> {
    analyse_project(job, &mut project(job, site, !overrides.is_one_off), view, overrides)
}

/// Every rule runs each time, and only pure steps are kept, so the result equals a fresh one.
pub(crate) fn analyse_project(
    job: &Job,
    project: &mut Project,
    view: &View,
    overrides: &Overrides,
) -> Result<Analysis> {
    let scanned_at = SystemTime::now();
    let mut policy = Policy::read(&project.workspace, &job.flags);
    let is_for_store = view.user && !overrides.is_one_off;
    let audience = if is_for_store { Audience::Store } else { job.audience_of(view) };
    let audience = if overrides.is_public { Audience::Public } else { audience };
    let (idle, is_gathered) = (lock(&job.databases).pop(), AtomicBool::new(false));
    // Compiling the rules takes about as long as reading a project, so both happen at once.
    let (snapshot, database) = std::thread::scope(|scope| {
        let compiling = idle.is_none().then(|| {
            scope.spawn(|| {
                parse::warm_up();
                let database = Database::for_rules()?;
                rules::prepare(&database, rules::catalogue(), || {
                    is_gathered.load(Ordering::Relaxed)
                })
                .map(|()| database)
            })
        });
        let snapshot = gather(project, view, &policy, audience, overrides);
        is_gathered.store(true, Ordering::Relaxed);
        let database = idle.map(Ok).or_else(|| compiling?.join().ok());
        (snapshot, database.unwrap_or_else(Database::for_rules))
    });
    if let (Some(answers), Ok(location)) = (project.answers.take_news(), job.location()) {
        location.keep_answers(project.workspace.root(), &answers);
    }
    let (database, workspace) = (database?, &project.workspace);
    workspace.revision().map_or(Ok(()), |revision| revision.was_whole())?;

    let overlap = overrides.overlap.or(policy.overlap).unwrap_or(rules::DEFAULT_OVERLAP);
    let runs = |rule: &rules::Rule| match overrides.sole_rule {
        Some(id) => rule.id == id,
        None => policy.runs(&rule.id) && !overrides.disabled.contains(&rule.id),
    };
    let rules = rules::catalogue().iter().filter(|rule| runs(rule));
    let mut findings = Vec::new();
    database.apart(|| {
        database.insert(&snapshot)?;
        for rule in rules.filter(|rule| rule.applies_to(&snapshot)) {
            let found = rules::run_if_needed(&database, rule, overlap, MOST_FINDINGS_OF_A_RULE)?;
            if found.len() == MOST_FINDINGS_OF_A_RULE {
                workspace.report(
                    workspace.root(),
                    format!("only the first {} findings of {} are listed", found.len(), rule.id),
                );
            }
            findings.extend(found);
        }
        Ok(())
    })?;
    lock(&job.databases).push(database);

    rules::drop_needless(&mut findings);
    policy.apply(workspace, &snapshot, &mut findings);
    guardable::settle_fixes(&snapshot, &mut findings);
    if policy.catalogue.custom().any(runs) {
        let run = CustomRun { workspace, snapshot: &snapshot, known: &findings, overlap };
        let (mut found, faults) = run.findings(&policy.catalogue, runs)?;
        policy.apply(workspace, &snapshot, &mut found);
        findings.extend(found);
        policy.catalogue.faults.extend(faults);
    }
    privacy::withhold_findings(&mut findings, &snapshot.private, audience);
    finish(workspace, &snapshot, &mut findings);
    let mut inputs = if overrides.is_one_off { Inputs::default() } else { workspace.take_inputs() };
    let mut problems = workspace.problems();
    inputs.flags = job.flags.clone();
    problems.extend(policy.fault.iter().chain(&policy.catalogue.faults).cloned());
    Ok(Analysis { snapshot, findings, problems, policy, inputs, scanned_at })
}

pub(crate) fn gather(
    project: &mut Project,
    view: &View,
    policy: &Policy,
    audience: Audience,
    overrides: &Overrides,
) -> Snapshot {
    let (workspace, start) = (&project.workspace, project.workspace.start());
    let with_user = view.user && !overrides.is_public;
    let mut surveys = agents::surveys(workspace, start, &view.agents, &policy.agents, with_user);
    let (is_asked, shares_local) = (!view.agents.is_empty(), !view.user && !overrides.is_public);
    let private = privacy::classify(workspace, start, &surveys, Choices { is_asked, shares_local });
    privacy::withhold_files(&mut surveys, &private, audience);
    surveys.iter_mut().for_each(|survey| survey.retain(|level| view.shows(level)));
    project.gather(surveys, private, &overrides.focus)
}

/// Puts the findings in order, root causes first, drops repeats, and adds their source lines.
fn finish(workspace: &Workspace, snapshot: &Snapshot, findings: &mut Vec<Finding>) {
    sort(findings);
    let mut seen = FxHashSet::default();
    findings.retain(|finding| {
        let what = finding.subject.clone().unwrap_or_else(|| finding.message.clone());
        seen.insert((
            finding.rule.clone(),
            finding.path.clone(),
            finding.line,
            what,
            finding.related.clone(),
        ))
    });
    let contents = FxHashMap::from_iter(snapshot.contents());
    let settings: Vec<_> = snapshot
        .surveys
        .iter()
        .flat_map(|survey| &survey.settings_files)
        .map(|file| &file.path)
        .collect();
    for finding in findings {
        let quote = |path: &PathBuf, line, subject: Option<&str>| {
            let source = match subject {
                // Settings hold secrets of no known form, so only a line with nothing but the subject is shown.
                Some(_) if settings.contains(&path) => workspace.source(path).ok()?,
                None if settings.contains(&path) || finding.whole_files.contains(path) => {
                    return None;
                }
                _ => contents.get(path.as_path())?.source.clone(),
            };
            let text = source.line(line).filter(|text| !text.trim().is_empty())?;
            (!settings.contains(&path) || text.matches("\":").count() <= 1)
                .then(|| snippet(text, subject))
        };
        // Unless it is a side of the fault, a related first line stands for its whole file.
        let is_line = |place: &Place| place.line > 1 || finding.is(Tag::TwoSided);
        let related = finding
            .related
            .iter()
            .map(|place| is_line(place).then(|| quote(&place.path, place.line, None))?);
        (finding.snippet, finding.related_snippets) =
            (quote(&finding.path, finding.line, finding.subject.as_deref()), related.collect());
        let own = contents.get(finding.path.as_path()).map(|content| content.source.clone());
        let setting =
            || settings.contains(&&finding.path).then(|| workspace.source(&finding.path).ok())?;
        finding.span = own.or_else(setting).and_then(|source| span(&source, finding));
        // Names of files and scripts come from outside the masked sources.
        finding.message = redact(&finding.message).into_owned();
        finding.fix = redact(&finding.fix).into_owned();
    }
}

fn span(source: &Source, finding: &Finding) -> Option<Range<usize>> {
    let (whole, line) = (source.line_span(finding.line)?, source.line(finding.line)?);
    let subject = finding.subject.as_deref().filter(|subject| line.contains(subject));
    let marked = subject.unwrap_or(line.trim());
    let start = whole.start + line.find(marked)?;
    Some(start..start + marked.len())
}

pub fn sort(findings: &mut [Finding]) {
    findings.sort_by_cached_key(|finding| {
        let Finding { severity, rule, path, line, message, .. } = finding;
        (*severity, rules::group_rank(rule), path.clone(), *line, rule.clone(), message.clone())
    });
}

fn snippet(line: &str, subject: Option<&str>) -> String {
    if line.len() <= LONGEST_SNIPPET {
        return line.to_owned();
    }
    let at = subject
        .and_then(|subject| memchr::memmem::find(line.as_bytes(), subject.as_bytes()))
        .unwrap_or(0);
    let start = line.floor_char_boundary(at.saturating_sub(LONGEST_SNIPPET / 4));
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        crate::text::shorten(&line[start..], LONGEST_SNIPPET)
    )
}
