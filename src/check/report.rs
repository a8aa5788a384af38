//! `check` and `list`: one project's findings and files, computed afresh and without the store.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::check::analysis::{self, Analysis, Overrides};
use crate::check::baseline::{Baseline, fingerprint};
use crate::check::catalogue::catalogue_of;
use crate::check::listing::{self, ListedFile};
use crate::check::rules::Rule;
use crate::files::{ProbeKind, projects};
use crate::history::recall;
use crate::job::{Job, Site, View};
use crate::model::{Agent, Error, FailOn, Finding, Problem, Result, Severity, Survey};
use crate::project::Project;

/// What to check, beyond the defaults and the project's configuration.
#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    /// Report only what concerns these files or lies in these folders. They are still judged in their whole project.
    pub only: Vec<PathBuf>,
    /// How alike two subjects must be to conflict, from 0 to 1.
    pub overlap: Option<f64>,
    /// The ids of rules not to run.
    pub disable: Vec<String>,
    /// The mildest severity that fails.
    pub fail_on: Option<FailOn>,
    /// The findings that are known and do not count.
    pub baseline: Baseline,
    /// The report goes to others, so it leaves out every personal file, local ones too.
    pub is_public: bool,
}

/// The findings and files of a project.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of whyrule.
    pub version: &'static str,
    /// The counts.
    pub summary: Summary,
    /// What each modelled agent is sent at launch. Empty in a report of several start folders.
    pub launches: Vec<Launch>,
    /// The files in load order, then those that do not load.
    pub files: Vec<ListedFile>,
    /// The findings, root causes first.
    pub findings: Vec<Finding>,
    /// Whether a finding is severe enough to fail the check.
    pub failed: bool,
    /// The custom rules that could not run, each with its file and line.
    pub broken_rules: Vec<Problem>,
    /// The rules that are not built in.
    #[serde(skip)]
    pub custom_rules: Vec<Rule>,
    /// The project's root; on the command line with several projects, the working directory.
    #[serde(serialize_with = "crate::model::lossy_path")]
    pub root: PathBuf,
    /// The files and folders that the report is limited to.
    #[serde(skip)]
    pub only: Vec<PathBuf>,
    /// Whether the root is no project, but a folder of repositories.
    #[serde(skip)]
    pub holds_repositories: bool,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// The counts of a [`Report`]. Sizes at launch are those of the first agent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Instruction files, whether they load or not.
    pub files: usize,
    /// Those that arrive with the first request.
    pub loaded_at_launch: usize,
    /// The lines that they send.
    pub lines_at_launch: usize,
    /// The bytes that they send.
    pub bytes_at_launch: usize,
    /// Errors.
    pub errors: usize,
    /// Warnings.
    pub warnings: usize,
    /// Notes.
    pub notes: usize,
    /// Findings that the baseline hides.
    pub baselined: usize,
}

/// The size of the instruction files that one agent is sent at launch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Launch {
    /// The agent.
    pub agent: Agent,
    /// The bytes that they send.
    pub bytes: usize,
    /// About how many tokens that is. Each model counts differently.
    pub estimated_tokens: usize,
}

impl Launch {
    fn of(survey: &Survey) -> Self {
        const BYTES_FOR_A_TOKEN: usize = 4;
        let bytes = survey.launch_bytes();
        Self { agent: survey.agent, bytes, estimated_tokens: bytes.div_ceil(BYTES_FOR_A_TOKEN) }
    }
}

impl Report {
    /// Adds the report of another start folder or project.
    pub fn merge(&mut self, other: Self) {
        let is_new = |file: &ListedFile| {
            !self.files.iter().any(|known| (&known.path, known.agent) == (&file.path, file.agent))
        };
        let files: Vec<_> = other.files.into_iter().filter(is_new).collect();
        self.files.extend(files);
        self.launches.clear();
        self.findings.extend(other.findings);
        analysis::sort(&mut self.findings);
        self.findings.dedup();
        self.failed |= other.failed;
        self.only.extend(other.only);
        self.problems.extend(other.problems);
        self.broken_rules.extend(other.broken_rules);
        self.broken_rules.sort();
        self.broken_rules.dedup();
        self.custom_rules.extend(other.custom_rules);
        self.custom_rules.sort_by(|a, b| a.id.cmp(&b.id));
        self.custom_rules.dedup_by(|a, b| a.id == b.id);
        self.summary = Summary::of(
            &self.files,
            &self.findings,
            self.summary.baselined + other.summary.baselined,
        );
    }

    /// For each finding, an id that stays the same when lines move.
    pub fn fingerprints(&self) -> Vec<String> {
        let mut seen = FxHashMap::default();
        let numbered = |fingerprint: String| {
            let count =
                seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_insert(1);
            format!("{fingerprint}:{count}")
        };
        self.findings.iter().map(|finding| fingerprint(finding, &self.root)).map(numbered).collect()
    }
}

impl Summary {
    fn of(files: &[ListedFile], findings: &[Finding], baselined: usize) -> Self {
        let agent: Option<Agent> = files.first().map(|file| file.agent);
        let at_launch =
            || files.iter().filter(|file| file.loads_at_launch && Some(file.agent) == agent);
        let count =
            |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        Self {
            files: FxHashSet::from_iter(files.iter().map(|file| &file.real_path)).len(),
            loaded_at_launch: at_launch().count(),
            lines_at_launch: at_launch().map(|file| file.sent_lines).sum(),
            bytes_at_launch: at_launch().map(|file| file.sent_bytes).sum(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
            baselined,
        }
    }
}

impl CheckOptions {
    pub(crate) fn overrides(&self, job: &Job, site: &Site) -> Result<Overrides> {
        if self.overlap.is_some_and(|overlap| !(0.0..=1.0).contains(&overlap)) {
            return Err(Error::Usage("the overlap must be between 0 and 1".into()));
        }
        let full_id = |id: &String| Ok(catalogue_of(job, &site.root).find(id)?.id.clone());
        let disabled = self.disable.iter().map(full_id).collect::<Result<_>>()?;
        let Self { is_public, overlap, .. } = *self;
        Ok(Overrides { is_one_off: true, is_public, overlap, disabled, ..Overrides::default() })
    }
}

/// The files and folders that the caller is interested in; with none, everything.
pub(crate) struct Selection(Vec<PathBuf>);

impl Selection {
    pub fn of(job: &Job, paths: &[PathBuf]) -> Result<Self> {
        let mut selected = Vec::new();
        for path in paths {
            // A link counts under both its names, and a broken one is worth checking.
            let is_broken = job.environment.files.probe(path).kind == ProbeKind::BrokenLink;
            let real = if is_broken { None } else { Some(job.real(path)?) };
            let own = path.parent().zip(path.file_name()).and_then(|(parent, name)| {
                Some(job.real(&Path::new(".").join(parent)).ok()?.join(name))
            });
            let own = own.filter(|own| Some(own) != real.as_ref());
            selected.extend(real.into_iter().chain(own));
        }
        Ok(Self(selected))
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.is_empty() || self.0.iter().any(|selected| path.starts_with(selected))
    }

    pub fn concerns(&self, finding: &Finding) -> bool {
        self.has(&finding.path)
            || finding.related.iter().any(|place| self.has(&place.path))
            || finding.whole_files.iter().any(|path| self.has(path))
    }
}

/// The findings for the project around `view.start`, and its files with their fates.
pub fn check(job: &Job, view: &View, options: &CheckOptions) -> Result<Report> {
    check_project(job, &mut analysis::project(job, &job.site(&view.start)?, false), view, options)
}

/// The same for a project that stays in memory.
pub(crate) fn check_project(
    job: &Job,
    project: &mut Project,
    view: &View,
    options: &CheckOptions,
) -> Result<Report> {
    let (site, selection) = (job.site(&view.start)?, Selection::of(job, &options.only)?);
    let Analysis { snapshot, mut findings, policy, .. } =
        analyse_strictly(job, project, view, &options.overrides(job, &site)?)?;
    findings.retain(|finding| selection.concerns(finding));
    let baselined = options.baseline.subtract(&project.workspace, &mut findings)?;
    recall::date_findings(job, &site.root, &mut findings);
    let mut files = listing::files(&snapshot, !view.agents.is_empty());
    files.retain(|file| selection.has(&file.path) || selection.has(&file.real_path));
    let fail_on = options.fail_on.or(policy.fail_on).unwrap_or(FailOn::Error);
    Ok(Report {
        version: env!("CARGO_PKG_VERSION"),
        summary: Summary::of(&files, &findings, baselined),
        launches: snapshot.surveys.iter().map(Launch::of).collect(),
        failed: findings.iter().any(|finding| fail_on.covers(finding.severity)),
        custom_rules: policy.catalogue.custom().cloned().collect(),
        broken_rules: policy.catalogue.faults,
        holds_repositories: !site.is_project
            && !projects::under(&site.root, 2, projects::is_repository, &mut Vec::new()).is_empty(),
        only: selection.0,
        root: site.root,
        files,
        findings,
        problems: Vec::new(),
    })
}

/// Analyses for a caller who would be misled by defaults in place of a broken configuration.
pub(crate) fn analyse_strictly(
    job: &Job,
    project: &mut Project,
    view: &View,
    overrides: &Overrides,
) -> Result<Analysis> {
    let mut analysis = analysis::analyse_project(job, project, view, overrides)?;
    if let Some(fault) = analysis.policy.fault {
        return Err(Error::Path { path: fault.path, cause: fault.message });
    }
    job.note(std::mem::take(&mut analysis.problems));
    Ok(analysis)
}
