//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args};
use strum::{ParseError, VariantArray};

use crate::check::CheckOptions;
use crate::files::{Objects, ProbeKind};
use crate::job::{Job, View};
use crate::model::{Agent, Error, FailOn, Result};

// These structs have no doc comments, which the parser would show as the summary of each command that has them.

// Which projects to look at, and how to judge them.
#[derive(Args)]
pub struct Projects {
    /// Files to report on, or folders that the agent starts in
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The folder that the agent starts in [default: the working directory]
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    #[command(flatten)]
    revision: Revision,
    /// The agent to check for, or `all`; may be repeated [default: Claude Code, and each agent that
    /// the project has files for]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = agents())]
    agent: Vec<Vec<Agent>>,
    /// Leave out your own files, such as ~/.claude/CLAUDE.md
    #[arg(long)]
    no_user: bool,
    /// Leave out the files of folders below the start folder
    #[arg(long)]
    no_subdirs: bool,
    /// How alike two instructions must be to contradict each other, from 0 to 1 [default: 0.45]
    #[arg(long, value_name = "N")]
    overlap: Option<f64>,
    /// Rules not to run, such as WEIGHT001,ENFORCE003
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    disable: Vec<String>,
    /// The mildest severity that makes the exit code 1 [default: error]
    #[arg(long, value_name = "SEVERITY", value_parser = named::<FailOn>())]
    fail_on: Option<FailOn>,
    /// Say why each finding matters
    #[arg(long)]
    pub explain: bool,
    /// Print JSON
    #[arg(long, group = "output")]
    pub json: bool,
    /// Print the findings as SARIF 2.1.0
    #[arg(long, group = "output")]
    pub sarif: bool,
}

/// Keeps out of a command's help those flags of [`Projects`] that it only accepts.
pub fn hiding(names: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |flag| if names.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

// Which commit to read.
#[derive(Args)]
pub struct Revision {
    /// Read the project at this commit, with no checkout
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

impl Revision {
    /// `job`, reading the repository that holds `path` and all `others` as the flag asks.
    pub fn job(&self, job: &Job, path: &Path, others: &[PathBuf]) -> Result<Job> {
        let Some(revision) = &self.rev else { return job.reading(path) };
        let root = Objects::root_around(path)?;
        for other in others {
            if Objects::root_around(other)? != root {
                return Err(Error::at(other, "--rev reads one repository, and this is in another"));
            }
        }
        job.at_revision(&root, revision)
    }
}

// Which repository to ask, and how to answer.
#[derive(Args)]
pub struct Repository {
    /// A folder in the repository
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub project: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Projects {
    /// `job`, reading the commit that `--rev` names.
    pub fn job(&self, job: &Job) -> Result<Job> {
        let first = self.project.as_ref().or(self.paths.first());
        self.revision.job(job, first.map_or(self.here(), PathBuf::as_path), &self.paths)
    }

    /// One run for each start folder that the paths call for.
    pub fn runs(&self, job: &Job) -> Result<Vec<(View, CheckOptions)>> {
        let mut runs: Vec<(View, CheckOptions)> = Vec::new();
        for path in &self.paths {
            let (start, only) = self.start_for(job, path)?;
            let mut same_start = runs.iter_mut().filter(|(view, _)| view.start == start);
            match same_start.find(|(_, options)| options.only.is_empty() == only.is_empty()) {
                Some((_, options)) => options.only.extend(only),
                None => runs.push(self.run(start, only)),
            }
        }
        Ok(if runs.is_empty() { vec![self.run(self.here().into(), Vec::new())] } else { runs })
    }

    fn run(&self, start: PathBuf, only: Vec<PathBuf>) -> (View, CheckOptions) {
        let (agents, user, subdirs) = (self.agent.concat(), !self.no_user, !self.no_subdirs);
        let disable = self.disable.iter().map(|id| id.trim().to_owned());
        let disable = disable.filter(|id| !id.is_empty()).collect();
        let Self { overlap, fail_on, .. } = *self;
        let options = CheckOptions { only, overlap, disable, fail_on, ..Default::default() };
        (View { start, agents, user, subdirs }, options)
    }

    fn here(&self) -> &Path {
        self.project.as_deref().unwrap_or(Path::new("."))
    }

    /// Where the agent starts for `path`, and what the report is then limited to.
    fn start_for(&self, job: &Job, path: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
        let found = job.environment.files.probe(path);
        if found.kind == ProbeKind::Absent {
            job.real(path)?;
        }
        let dotted = Path::new(".").join(path);
        let folder = dotted.parent().filter(|_| !found.is_folder()).unwrap_or(&dotted);
        let (here, there) = (job.site(self.here())?, job.site(folder)?);
        let is_inside = there.start.starts_with(&here.root);
        if found.is_folder() && !(is_inside && self.project.is_some()) {
            return Ok((path.into(), Vec::new()));
        }
        let is_reached = self.project.is_some() || there.start.starts_with(&here.start);
        if is_inside && (!job.is_repository(&there.root) || (there.root == here.root && is_reached))
        {
            return Ok((self.here().into(), vec![path.into()]));
        }
        // A rule's project is the folder around its `.claude`, where there is no git to say so.
        let around = folder.ancestors().find(|one| one.ends_with(".claude")).and_then(Path::parent);
        Ok((job.site(around.unwrap_or(folder))?.root, vec![path.into()]))
    }
}

/// Parses an agent's name, or `all`.
pub fn agents() -> impl TypedValueParser<Value = Vec<Agent>> {
    let names = Agent::VARIANTS.iter().map(|agent| agent.as_str()).chain([Agent::ALL]);
    PossibleValuesParser::new(names).try_map(|name| Agent::named(&name))
}

/// Parses one of the model's enums by its names.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr<Err = ParseError> + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| name.parse::<T>())
}
