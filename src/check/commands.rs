//! `commands`: each command in a project's instructions, and whether the project defines it.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::check::analysis::{self, Overrides};
use crate::check::report::{self, Selection};
use crate::job::{Job, View};
use crate::model::{CommandReference, Cue, Doubt, Result, Snapshot, Tag, lossy_path};
use crate::parse::manifests::fits;
use crate::text::secrets::redact;

/// Which commands to list.
#[derive(Debug, Clone, Default)]
pub struct CommandOptions {
    /// List only those in these files or folders.
    pub only: Vec<PathBuf>,
    /// Leave out each command that starts with the words of one of these patterns, or whose file
    /// is at or below one. A `*` matches any text.
    pub exclude: Vec<String>,
}

/// Whether a command can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CommandStatus {
    /// The project defines it, or its runner has it built in.
    Verified,
    /// The project should define it, and does not.
    Stale,
    /// Only running it would tell.
    Unverifiable,
}

/// One command in one place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedCommand {
    /// The command as its line has it.
    pub command: String,
    /// Whether it can run.
    pub status: CommandStatus,
    /// Why, in words.
    pub reason: String,
    /// The file that mentions it.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The line that it starts on.
    pub line: u32,
    /// The manifest that defines it, or should.
    pub manifest: Option<String>,
    /// For a stale command, the name or path that may be meant.
    pub suggestion: Option<String>,
    /// Whether all that it needs is the program that it starts with, which is not the project's.
    #[serde(skip)]
    pub(crate) is_outside_program: bool,
}

/// The commands that reach an agent in the project around `view.start`, in the order of their files.
pub fn commands(job: &Job, view: &View, options: &CommandOptions) -> Result<Vec<ListedCommand>> {
    let (site, selection) = (job.site(&view.start)?, Selection::of(job, &options.only)?);
    let sole_rule = crate::check::rules::tagged(Tag::Command).next().map(|rule| rule.id.as_str());
    let overrides = Overrides { sole_rule, ..Overrides::default() };
    let mut project = analysis::project(job, &site, false);
    let analysis = report::analyse_strictly(job, &mut project, view, &overrides)?;
    let (snapshot, findings) = (&analysis.snapshot, analysis.findings.iter());
    let stale: FxHashSet<_> =
        findings.map(|found| (&found.path, found.line, found.subject.as_ref())).collect();
    let arriving = arriving_instructions(snapshot);
    let files = snapshot.files.iter().enumerate();
    let all = files.flat_map(|file| std::iter::repeat(file).zip(&file.1.references.commands));
    let listed = all.filter_map(|((index, file), command)| {
        let (at, lookup) = (&command.mention.at, &command.lookup);
        let status = match lookup.defined {
            _ if stale.contains(&(&file.path, at.line, Some(&at.written))) && !lookup.defined => {
                CommandStatus::Stale
            }
            _ if file.aside.is_some() || !arriving.contains(&(index, at.ordinal)) => {
                return None;
            }
            true => CommandStatus::Verified,
            false if lookup.doubt.is_some() || at.cue.is_some() => CommandStatus::Unverifiable,
            // The project has silenced its finding.
            false => return None,
        };
        let is_excluded =
            options.exclude.iter().any(|pattern| excludes(pattern, &at.written, &file.name));
        let suggestion = lookup.suggestion.as_ref().filter(|_| status == CommandStatus::Stale);
        (selection.has(&file.path) && !is_excluded).then(|| ListedCommand {
            command: at.written.clone(),
            status,
            reason: reason(command, snapshot),
            path: file.path.clone(),
            line: at.line,
            manifest: lookup.manifest.as_ref().map(|path| path.display().to_string()),
            suggestion: suggestion.map(|near| redact(&near.path).into_owned()),
            is_outside_program: lookup.doubt == Some(Doubt::Installed)
                && at.written.split_whitespace().next() == Some(&lookup.name),
        })
    });
    Ok(listed.collect())
}

/// The file's index and the ordinal of each instruction that reaches some agent.
fn arriving_instructions(snapshot: &Snapshot) -> FxHashSet<(usize, u32)> {
    let files: rustc_hash::FxHashMap<_, _> =
        snapshot.files.iter().enumerate().map(|(index, file)| (&file.path, index)).collect();

    let mut arriving = FxHashSet::default();
    for load in snapshot.loads().filter(|load| load.can_arrive()) {
        let index = files[&load.path];
        let Some(content) = &snapshot.files[index].content else { continue };
        let ordinals = load.surviving_spans().flat_map(|span| content.document.ordinals_in(&span));
        arriving.extend(ordinals.map(|ordinal| (index, ordinal)));
    }
    arriving
}

fn excludes(pattern: &str, command: &str, file: &str) -> bool {
    let folder = pattern.trim_start_matches("./").trim_end_matches('/');
    fits(&format!("{pattern} *"), &format!("{command} "))
        || fits(&format!("{folder}/*"), &format!("{file}/"))
}

fn reason(command: &CommandReference, snapshot: &Snapshot) -> String {
    let detail = command.lookup.detail(&snapshot.root);
    let excuse = match command.mention.at.cue.filter(|_| command.lookup.is_missing()) {
        None => return detail,
        Some(Cue::Absent) => "the text says so itself",
        Some(Cue::Elsewhere) => "the text is about another project",
        Some(Cue::Forbidden) => "the text forbids it",
        Some(Cue::Optional) => "the text does not rely on it",
        Some(Cue::Example) => "it is an example",
        Some(_) => "an earlier step may make it",
    };
    format!("{detail}, but {excuse}")
}
