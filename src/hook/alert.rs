//! What a running agent should hear, when it starts and when it has written a file.
//! Nothing here waits for the store: what cannot be stored at once is left as a marker.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::agents::{home_folder, is_instruction_path};
use crate::check::analysis::{self, Analysis, Overrides};
use crate::check::baseline::{Baseline, fingerprint};
use crate::files::{Workspace, is_manifest};
use crate::index::{policy, refresh};
use crate::job::{Job, Site, View, real};
use crate::model::{Agent, Finding, Result, Severity, Tag};
use crate::parse::config;
use crate::privacy::{self, Audience};
use crate::store::{Database, Patience};
use crate::text::file_names::is_document;

/// Findings for an agent to hear.
#[derive(Debug, Clone, Default)]
pub struct Alert {
    /// The folder that the agent started in.
    pub start: PathBuf,
    /// The findings that the project's baseline does not hold, as far as a model may see them.
    pub findings: Vec<Finding>,
}

/// The findings for an agent that has started in `start`. The store is brought up to date.
pub fn session_started(job: &Job, start: &Path) -> Result<Alert> {
    let site = job.site(start)?;
    if !site.is_project {
        return Ok(Alert::default());
    }
    alert(job, &site, analyse_and_store(job, &site, |_| ())?)
}

/// The findings that concern `file`, which an agent started in `start` has just written.
/// For a manifest those are the findings that the write caused.
pub fn file_written(job: &Job, start: &Path, file: &Path, is_new: bool) -> Result<Alert> {
    let mut site = job.site(start)?;
    let written = site.start.join(file).clean();
    let located = || Some(real(written.parent()?).ok()?.join(written.file_name()?));
    let written = located().unwrap_or(written);
    let target = real(&written).unwrap_or_else(|_| written.clone());
    let users = home_folder(Agent::Claude, &job.environment).map(|folder| site.start.join(folder));
    let users = users.map(|folder| real(&folder).unwrap_or(folder));
    let in_users = users.and_then(|folder| written.strip_prefix(folder).ok());
    let is_named = is_instruction_path(&written)
        || is_instruction_path(&target)
        || in_users.is_some_and(|path| is_instruction_path(&Path::new(".claude").join(path)));
    let is_manifest = is_manifest(&written) || written.ends_with(config::FILE_NAME);
    let is_inside = site.is_project && written.starts_with(&site.root);
    if is_named || (is_manifest && is_inside) {
        // The file may belong to another project, or to a worktree or submodule in this one.
        let own = written.parent().and_then(|folder| job.site(folder).ok()).filter(|own| {
            let is_other = if is_inside { job.is_repository(&own.root) } else { own.is_project };
            is_other && in_users.is_none() && !site.start.starts_with(&own.root)
        });
        site = own.map_or(site, |own| Site::at_root(&own.root));
    }
    if !site.is_project {
        return Ok(Alert::default());
    }

    let concerns_file = |finding: &Finding| {
        [&written, &target].iter().any(|path| finding.concerns(path, 1..=u32::MAX))
    };
    if is_named && !is_manifest {
        // This is the common edit, and storing the project would take most of its time.
        let focus = vec![written.clone(), target.clone()];
        let mut overrides = Overrides { focus, ..Overrides::default() };
        let _ = job.location().map(|location| location.mark(&site.root));
        let mut analysis = analyse(job, &site, &overrides)?;
        // Another file that contradicts this one may have a likelier partner among those left out.
        let others = analysis.findings.iter().filter(|it| {
            it.is(Tag::TwoSided) && it.severity != Severity::Note && concerns_file(it)
        });
        let others = others.map(|it| it.path.clone()).filter(|it| !overrides.focus.contains(it));
        let others = Vec::from_iter(others);
        if !others.is_empty() {
            overrides.focus.extend(others);
            analysis = analyse(job, &site, &overrides)?;
        }
        let _ = job.location().map(|location| location.watch(&analysis.snapshot));
        analysis.findings.retain(concerns_file);
        return alert(job, &site, analysis);
    }
    if !is_manifest && is_unrelated(job, &site.root, &target) {
        if is_new && written.starts_with(&site.root) {
            job.location()?.mark(&site.root)?;
        }
        return Ok(Alert::default());
    }
    let mut former: Option<Vec<_>> = None;
    let mut analysis = analyse_and_store(job, &site, |database| {
        if is_manifest && database.holds(&site.root).unwrap_or(false) {
            let stored = database.findings(&site.root).ok();
            former = stored.map(|all| all.iter().map(|one| fingerprint(one, &site.root)).collect());
        }
    })?;
    analysis.findings.retain(|finding| {
        let concerns_file = concerns_file(finding);
        former.as_ref().map_or(concerns_file, |former| {
            // A stale command names the manifest that its runner starts from, which may only include this one.
            (concerns_file || finding.is(Tag::Command))
                && !former.contains(&fingerprint(finding, &site.root))
        })
    });
    alert(job, &site, analysis)
}

/// Whether the store shows that nothing imports `file`.
fn is_unrelated(job: &Job, root: &Path, file: &Path) -> bool {
    // Documents are what gets imported, so for one it is worth making sure that the store is not behind.
    let is_current = || {
        let stored = job.if_stored(|database| database.inputs(root)).flatten();
        stored.is_some_and(|(inputs, _)| inputs.reads_are_unchanged(&job.environment, |_| true))
    };
    job.location().is_ok_and(|location| location.watches(root, file) == Some(false))
        && (!is_document(&file.to_string_lossy()) || is_current())
}

/// Analyses with the listings and documents that the last hook left, and leaves its own.
fn analyse(job: &Job, site: &Site, overrides: &Overrides) -> Result<Analysis> {
    let location = job.location().ok();
    let cache = Arc::new(location.map(|location| location.cache(&site.root)).unwrap_or_default());
    let mut project = analysis::project(job, site, overrides.focus.is_empty());
    project.workspace.cache = Some(cache.clone());
    let analysis = analysis::analyse_project(job, &mut project, &View::of(&site.start), overrides);
    location.inspect(|location| location.keep(&site.root, &cache));
    analysis
}

/// `look_first` sees the store before the project's rows are replaced.
fn analyse_and_store(
    job: &Job,
    site: &Site,
    look_first: impl FnOnce(&Database),
) -> Result<Analysis> {
    // The marker comes first, so that it is there whatever happens next.
    let _ = job.location().map(|location| location.mark(&site.root));
    let mut markers = job.location().map(|location| location.markers()).unwrap_or_default();
    let (analysis, database) = std::thread::scope(|scope| {
        let opening = scope.spawn(|| job.location().ok()?.open(Patience::None).ok());
        let analysis = analyse(job, site, &Overrides::default());
        (analysis, opening.join().ok().flatten())
    });
    let analysis = analysis?;
    if let Some(database) = &database {
        look_first(database);
    }
    let is_stored = match &database {
        Some(database) if site.start == site.root => match policy::kept_rules(database, &site.root)
        {
            Ok(kept) if kept.is_empty() => refresh::publish(job, database, &analysis).is_ok(),
            // This analysis has not run them, and would drop their findings.
            _ => refresh::refresh(job, database, &site.root).is_ok(),
        },
        // The store holds the view from the root; without it, every later edit would look related.
        Some(database) if !database.holds(&site.root).unwrap_or(true) => {
            refresh::refresh(job, database, &site.root).is_ok()
        }
        _ => false,
    };
    if let (false, Ok(location)) = (is_stored, job.location()) {
        location.watch(&analysis.snapshot);
    }
    markers.retain(|marker| is_stored && marker.root == site.root);
    markers.into_iter().for_each(|marker| marker.clear());
    Ok(analysis)
}

fn alert(
    job: &Job,
    site: &Site,
    Analysis { mut findings, snapshot, policy, .. }: Analysis,
) -> Result<Alert> {
    // A broken baseline hides nothing.
    let _ =
        Baseline::Project.subtract(&Workspace::new(&site.root, &job.environment), &mut findings);
    privacy::withhold_findings(&mut findings, &snapshot.private, Audience::Model);
    crate::check::custom::reword_for_hook(&policy, &snapshot, &mut findings)?;
    Ok(Alert { start: site.start.clone(), findings })
}
