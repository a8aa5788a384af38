//! Facts that need both a file's text and the project's tree. Nothing here says what is bad.

mod claims;
mod guards;
mod import_targets;
pub mod lockfiles;
mod near_patterns;
mod outline;
mod reach;
mod references;
mod resident;
mod scopes;
mod skill_links;
pub mod toolchain;
mod values;

use std::path::{Path, PathBuf};

pub use references::Answers;
use resident::Text;
pub use resident::{Change, Project};
use rustc_hash::FxHashMap;

use crate::files::{PACKAGE_MANIFESTS, Workspace, aside};
use crate::model::{Arrival, Aside, Cause, File, Level, Load, PrivateFiles, Snapshot, Survey};

impl Project {
    /// Everything that the checks need to know, given what the agents load. If `focus` names files,
    /// what cannot bear on their findings is left out.
    pub fn gather(
        &mut self,
        mut surveys: Vec<Survey>,
        private: PrivateFiles,
        focus: &[PathBuf],
    ) -> Snapshot {
        for survey in &mut surveys {
            scopes::resolve(&self.workspace, survey);
            import_targets::suggest(&self.workspace, self.workspace.start(), &mut survey.imports);
        }
        let (mut files, workspace) = (files(self, &surveys, focus), &self.workspace);
        let wanted = files.iter_mut().filter(|file| focus.is_empty() || focus.contains(&file.path));
        references::resolve(workspace, wanted, &surveys, &mut self.references, &mut self.answers);
        let (own, remote) = (workspace.checkout(), workspace.git_config().remote());
        let identity =
            own.and(remote.as_deref()).and_then(crate::text::remote::key).unwrap_or_else(|| {
                own.map_or(workspace.root(), |checkout| &checkout.main_root)
                    .to_string_lossy()
                    .into()
            });
        Snapshot {
            root: workspace.root().to_owned(),
            start: workspace.start().to_owned(),
            remote,
            identity,
            private,
            package: package(workspace),
            claims: claims::gather(workspace, &files, &surveys),
            guards: guards::find(workspace, &files, focus),
            skill_links: skill_links::find(workspace, &files, &surveys, focus),
            files,
            surveys,
        }
    }
}

/// One entry for each file that any agent knows.
fn files(project: &mut Project, surveys: &[Survey], focus: &[PathBuf]) -> Vec<File> {
    let mut by_path: FxHashMap<&Path, usize> = FxHashMap::default();
    let mut routes: Vec<Vec<&Load>> = Vec::new();
    for load in surveys.iter().flat_map(|survey| &survey.loads) {
        let index = *by_path.entry(&load.path).or_insert_with(|| {
            routes.push(Vec::new());
            routes.len() - 1
        });
        routes[index].push(load);
    }
    let texts = routes.iter().map(|loads| {
        let source = loads.iter().find_map(|load| load.source.clone());
        let losses = loads.iter().flat_map(|load| &load.losses);
        let mut cuts: Vec<_> =
            losses.filter(|loss| loss.cause == Cause::Cut).map(|loss| loss.span.start).collect();
        cuts.sort_unstable();
        // Such a file concerns the focus only through what the two say.
        let is_apart = |load: &&Load| {
            load.importer.is_none()
                && load.arrival() != Arrival::Launch
                && focus.iter().all(|file| file.parent() != load.path.parent())
        };
        let is_optional = !focus.is_empty() && loads.iter().all(is_apart);
        let is_skill = loads.iter().any(|load| load.is_skill())
            && loads.iter().all(|load| load.is_skill() || !load.can_arrive());
        Text { id: project.id(&loads[0].path), source, cuts, is_optional, is_skill }
    });
    let texts = Vec::from_iter(texts);
    let focus =
        Vec::from_iter(focus.iter().filter_map(|file| Some(&texts[*by_path.get(&**file)?])));
    let (contents, workspace) = (project.parse(&texts, &focus), &project.workspace);
    let files = routes.iter().zip(contents).zip(texts).map(|((loads, content), text)| {
        let first = loads[0];
        if content
            .as_ref()
            .is_some_and(|content| content.document.instructions.len() >= crate::parse::MOST_ITEMS)
        {
            workspace.report(
                &first.path,
                format!("only its first {} items were indexed", crate::parse::MOST_ITEMS),
            );
        }
        let is_at_launch = loads.iter().any(|load| load.arrival() == Arrival::Launch);
        let is_own = is_at_launch || first.level != Level::Nested;
        File {
            id: text.id,
            references: Default::default(),
            path: first.path.clone(),
            name: workspace.name(&first.path),
            level: first.level,
            aside: if is_own { None } else { set_aside(workspace, &first.found_as) },
            content,
        }
    });
    files.collect()
}

fn set_aside(workspace: &Workspace, file: &Path) -> Option<Aside> {
    let folder = file.parent()?;
    let is_ignored =
        || workspace.inventory().unlisted().iter().any(|unlisted| folder.starts_with(unlisted));
    let below =
        folder.strip_prefix(workspace.start()).or(folder.strip_prefix(workspace.root())).ok()?;
    // A skill's own AGENTS.md is about the skill's subject, wherever the skill is kept.
    let mut above = folder.ancestors().take(below.iter().count());
    if file.ends_with("AGENTS.md")
        && above.any(|it| workspace.probe(&it.join("SKILL.md")).is_file())
    {
        return Some(Aside::Vendored);
    }
    aside(below).or_else(|| is_ignored().then_some(Aside::Generated))
}

/// A folder below the root that has a manifest and instructions of its own, where people start agents.
fn package(workspace: &Workspace) -> Option<String> {
    let mut folders = workspace.inventory().folders().iter().skip(1);
    let is_package = |folder: &&crate::files::Folder| {
        let is_workspace_member = ["packages/", "apps/", "crates/", "services/"]
            .iter()
            .any(|p| folder.relative.starts_with(p));
        let has = |names: &[&str]| names.iter().any(|name| folder.entry(name).is_some());
        (is_workspace_member || has(&["CLAUDE.md", "AGENTS.md"]))
            && has(PACKAGE_MANIFESTS)
            && aside(Path::new(&folder.relative)).is_none()
    };
    folders.find(is_package).map(|folder| folder.relative.clone())
}
