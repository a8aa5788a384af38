//! The files of a project, as `list` and `check --json` show them.

use std::path::PathBuf;

use serde::Serialize;

use crate::model::{Agent, Arrival, Cause, Level, Load, Role, Snapshot, lossy_path};

/// One file as one agent treats it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ListedFile {
    /// The path that the agent finds it by.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The same with links resolved.
    #[serde(serialize_with = "lossy_path")]
    pub real_path: PathBuf,
    /// The agent.
    pub agent: Agent,
    /// Where it comes from: `managed`, `user`, `user-rule`, `ancestor`, `project`, `project-rule`,
    /// `local`, `subdir`, `import` or `foreign`.
    pub scope: &'static str,
    /// How many lines it has.
    pub lines: usize,
    /// How many bytes it has.
    pub bytes: u64,
    /// How many of its lines the model gets.
    pub sent_lines: usize,
    /// How many of its bytes the model gets.
    pub sent_bytes: usize,
    /// Whether it arrives with the first request.
    pub loads_at_launch: bool,
    /// When it arrives.
    pub arrival: Arrival,
    /// Why it never does, as a keyword.
    pub cause: Option<Cause>,
    /// When it arrives or why it does not, in words; `None` at launch.
    pub reason: Option<String>,
    /// The file that imports it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_by: Option<String>,
    /// How many imports lead to it.
    pub hops: u8,
}

pub fn files(snapshot: &Snapshot) -> Vec<ListedFile> {
    let loads = snapshot
        .surveys
        .iter()
        .flat_map(|survey| survey.loads.iter().map(|load| (survey.agent, load)));
    let files = loads.map(|(agent, load)| {
        let (sent_lines, sent_bytes) =
            if load.refusal().is_some() { (0, 0) } else { load.sent_size() };
        ListedFile {
            path: load.found_as.clone(),
            real_path: load.path.clone(),
            agent,
            scope: scope(load),
            lines: load.source.as_ref().map_or(0, |source| source.lines.count()),
            bytes: load.source.as_ref().map_or(0, |source| source.size),
            sent_lines,
            sent_bytes,
            loads_at_launch: load.arrival() == Arrival::Launch,
            arrival: load.arrival(),
            cause: load.refusal().map(|refusal| refusal.cause),
            reason: load.reason(&snapshot.start),
            imported_by: load.importer.as_ref().map(|importer| importer.path.display().to_string()),
            hops: load.hops,
        }
    });
    files.collect()
}

fn scope(load: &Load) -> &'static str {
    match (load.role, load.level) {
        (Role::Import, _) => "import",
        (Role::Foreign | Role::NearMiss, _) => "foreign",
        (Role::AgentsMd, _) if load.arrival() == Arrival::Never => "foreign",
        (_, Level::Managed) => "managed",
        (Role::Rule, Level::User) => "user-rule",
        (_, Level::User) => "user",
        (_, Level::Nested) => "subdir",
        (_, Level::Ancestor) => "ancestor",
        (Role::Rule, _) => "project-rule",
        (Role::Local, _) => "local",
        _ => "project",
    }
}
