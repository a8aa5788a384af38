//! Lays a remix out as one `AGENTS.md`, and asks each agent's loader whether all of it arrives.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;
use strum::VariantArray;

use super::remix::Remix;
use crate::context;
use crate::files::write::Target;
use crate::job::{Job, real};
use crate::model::{Agent, Error, Problem, Result};
use crate::privacy::Audience;
use crate::text::counted;

const FILE_NAME: &str = "AGENTS.md";
const IMPORT: &str = "@AGENTS.md\n";

/// What [`crate::Whyrule::lay_out`] wrote, and what comes of it.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// The files that were made or changed.
    pub written: Vec<String>,
    /// Whether each agent gets the rules.
    pub agents: Vec<AgentCheck>,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// Whether one agent, started in the folder, gets every line of the remix at launch.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AgentCheck {
    /// The agent.
    pub agent: Agent,
    /// Whether it does.
    pub loads: bool,
    /// If not, what is missing and what to do.
    pub reason: Option<String>,
}

/// The file that the layout writes, given that or its folder.
pub fn agents_file(output: &Path) -> PathBuf {
    if output.ends_with(FILE_NAME) { output.into() } else { output.join(FILE_NAME) }
}

pub fn lay_out(job: &Job, remix: &Remix, folder: &Path, force: bool) -> Result<Layout> {
    let file = agents_file(folder);
    let folder = file.parent().unwrap_or(folder);
    if folder.is_file() || (folder.extension().is_some_and(|end| end == "md") && !folder.is_dir()) {
        return Err(Error::at(folder, "this layout takes a folder, or its AGENTS.md"));
    }
    let folder = Path::new(".").join(folder);
    remix.write(&folder.join(FILE_NAME), force)?;
    let folder = real(&folder)?;
    let mut written = vec![folder.join(FILE_NAME)];
    let lines: Vec<_> = remix.markdown.lines().filter(|line| !line.is_empty()).collect();
    let lost = |agent| -> Result<usize> {
        let launch =
            context::context(job, &folder, agent, &Default::default(), Audience::Owner)?.launch;
        let sent: FxHashSet<_> = launch.iter().flat_map(|file| file.text.lines()).collect();
        Ok(lines.iter().filter(|line| !sent.contains(**line)).count())
    };
    // The title may arrive from some other file.
    let is_unread = |lost: usize| lost + 1 >= lines.len();
    for &agent in Agent::VARIANTS {
        let Some(file) = importer(agent).map(|name| folder.join(name)) else { continue };
        let is_new = file.symlink_metadata().is_err();
        if is_unread(lost(agent)?) && (is_new || (force && !file.is_symlink() && file.is_file())) {
            let target = Target::in_project(&folder, &file)?;
            let former = target.read()?.unwrap_or_default();
            let ends = if former.is_empty() { 0 } else { 2 - usize::from(former.ends_with('\n')) };
            let gap = "\n".repeat(ends);
            target.write(&format!("{former}{gap}{IMPORT}"))?;
            written.push(file);
        }
    }
    let mut agents = Vec::new();
    for &agent in Agent::VARIANTS {
        let lost = lost(agent)?;
        let own = importer(agent).filter(|name| !written.contains(&folder.join(name)));
        let reason = (lost > 0).then(|| match own.filter(|_| is_unread(lost)) {
            Some(own) => format!(
                "it reads {own} in its place; add the line {} there, or let --force do that",
                IMPORT.trim_end()
            ),
            None => format!(
                "{} would not arrive; `whyrule check --agent {agent}` there says why",
                counted(lost, "line")
            ),
        });
        agents.push(AgentCheck { agent, loads: lost == 0, reason });
    }
    let written = written.iter().map(|file| file.to_string_lossy().into_owned()).collect();
    Ok(Layout { written, agents, problems: Vec::new() })
}

/// The file through which `agent` can be made to read `AGENTS.md`, if it has imports.
fn importer(agent: Agent) -> Option<&'static str> {
    match agent {
        Agent::Claude => Some("CLAUDE.md"),
        Agent::Gemini => Some("GEMINI.md"),
        _ => None,
    }
}
