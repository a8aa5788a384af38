//! `diff`: what a change does to each agent's context. Both sides go through the same analysis as `check`.

mod changes;
mod findings;
mod range;
mod reach;
mod result;
mod rewording;
mod skills;
mod statements;
mod told;
mod work_tree;

use std::sync::Arc;

use reach::Comparison;
pub use result::{AgentDiff, Diff, Effect, InstructionChange};
use rustc_hash::FxHashSet;

use crate::check::analysis::{self, Analysis, Overrides};
use crate::check::{CheckOptions, report};
use crate::files::{Objects, Revision};
use crate::history::recall;
use crate::job::{Job, Site, View, Whyrule};
use crate::model::{Agent, FailOn, Result};
use crate::privacy::Audience;
use crate::project::Project;

/// What to compare, and how to judge it.
#[derive(Debug, Clone, Default)]
pub struct DiffOptions {
    /// The revision before the change, or a range: `A...B` starts at the merge base of the two. By default,
    /// the head's merge base with the default branch.
    pub base: Option<String>,
    /// The revision after the change. By default the work tree, or in a bare repository `HEAD`.
    pub head: Option<String>,
    /// The ids of rules not to run.
    pub disable: Vec<String>,
    /// The mildest severity of an introduced finding that fails.
    pub fail_on: Option<FailOn>,
}

impl Whyrule {
    /// What a change does to the repository around `view.start`. Personal files are always left out.
    pub fn diff(&self, view: &View, options: &DiffOptions) -> Result<Diff> {
        self.call(|job| diff(job, view, options), |result| &mut result.problems)
    }
}

pub fn diff(job: &Job, view: &View, options: &DiffOptions) -> Result<Diff> {
    let objects = Arc::new(Objects::open(&Objects::root_around(&view.start)?)?);
    let (base, head) = range::commits(&objects, options.base.as_deref(), options.head.as_deref())?;
    let at = |commit| Revision::new(objects.clone(), commit).map(Arc::new);
    let base_files = at(base)?;
    let old_job = job.within(job.environment.at(base_files.clone()));
    let new_job = job.within(match head {
        Some(head) => job.environment.at(at(head)?),
        None => work_tree::as_committed(&job.environment, base_files)?,
    });

    let site = Site { root: objects.root.clone(), ..new_job.site(&view.start)? };
    let view = View { user: false, ..view.clone() };
    let disable = options.disable.clone();
    let overrides = CheckOptions { disable, is_public: true, ..CheckOptions::default() }
        .overrides(&new_job, &site)?;
    let mut new_project = analysis::project(&new_job, &site, false);
    let mut new = report::analyse_strictly(&new_job, &mut new_project, &view, &overrides)?;
    // A broken configuration at the base must not stop the change that mends it.
    let mut old_project = analysis::project(&old_job, &site, false);
    old_project.reuse_documents(&new_project);
    let mut old = analysis::analyse_project(&old_job, &mut old_project, &view, &overrides)?;

    let mut agents = agents_of(&new);
    agents.extend(agents_of(&old).into_iter().filter(|agent| !agents_of(&new).contains(agent)));
    let view = View { agents, ..view };
    survey_all(&mut old, &mut old_project, &view, &overrides);
    survey_all(&mut new, &mut new_project, &view, &overrides);
    let sides = [(&old, &old_project), (&new, &new_project)];
    let comparison = Comparison::new(sides.map(|(_, project)| &project.workspace));
    let agents = view.agents.iter().map(|&agent| for_agent(agent, sides, &comparison)).collect();

    findings::cancel(&mut old.findings, &mut new.findings);
    recall::date_findings(job, &site.root, &mut new.findings);
    let fail_on = options.fail_on.or(new.policy.fail_on).unwrap_or(FailOn::Error);
    Ok(Diff {
        base: base.to_string(),
        head: head.map(|head| head.to_string()),
        failed: new.findings.iter().any(|finding| fail_on.covers(finding.severity)),
        introduced: new.findings,
        mended: old.findings,
        agents,
        broken_rules: new.policy.catalogue.faults,
        root: site.root,
        problems: Vec::new(),
    })
}

fn agents_of(analysis: &Analysis) -> Vec<Agent> {
    analysis.snapshot.surveys.iter().map(|survey| survey.agent).collect()
}

/// An agent that only the other side is written for has a view of this one too.
fn survey_all(analysis: &mut Analysis, project: &mut Project, view: &View, overrides: &Overrides) {
    if agents_of(analysis).len() < view.agents.len() {
        analysis.snapshot =
            analysis::gather(project, view, &analysis.policy, Audience::Public, overrides);
    }
}

fn for_agent(agent: Agent, sides: [(&Analysis, &Project); 2], by: &Comparison) -> AgentDiff {
    let sides = sides.map(|(analysis, project)| (&analysis.snapshot, &project.workspace));
    let [mut old, mut new] = sides.map(|(snapshot, files)| told::texts(snapshot, files, agent));
    let unreached = [(&old, &new, sides[0]), (&new, &old, sides[1])]
        .map(|(own, other, (snapshot, files))| told::unreached(own, other, snapshot, files));
    let [only_old, only_new] = unreached;
    old.extend(only_old);
    new.extend(only_new);
    let launch_bytes =
        sides.map(|(snapshot, _)| snapshot.survey(agent).map_or(0, |it| it.launch_bytes()));
    let offers = sides.map(|(snapshot, files)| skills::offers(snapshot, files, agent));
    let listing_bytes = offers.each_ref().map(|offers| skills::listing_bytes(offers));

    let mut changes = skills::between([&offers[0], &offers[1]], by);
    let mut instructions = changes::between([&old, &new], by);
    // A skill that comes or goes takes its text along, which is no news.
    let is_whole =
        |effect| ![Effect::Narrowed, Effect::Widened, Effect::Reworded].contains(&effect);
    let whole = changes.iter().filter(|skill| is_whole(skill.change));
    let whole = FxHashSet::from_iter(whole.map(|skill| (skill.change, &skill.path)));
    instructions.retain(|one| !whole.contains(&(one.change, &one.path)));
    changes.extend(instructions);
    changes.sort_by(|a, b| (a.change, &a.path, a.line).cmp(&(b.change, &b.path, b.line)));
    AgentDiff { agent, launch_bytes, listing_bytes, changes }
}
