//! Joins what `why` and `check` find with what history knows about it.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::files::with_slashes;
use crate::history::events::{Topic, explanation};
use crate::history::git::Git;
use crate::history::identity;
use crate::history::milestones::{self, instruction_key};
use crate::history::names::normalise;
use crate::history::stored::{StoredEvent, StoredHistory, Symbol};
use crate::job::Job;
use crate::model::{CommitNote, Departure, Finding, MilestoneKind, Removal, Result};

const LONGEST_REASON: usize = 380;

/// Adds to each stale finding of the project at `root` the commit that took its target away.
pub(crate) fn date_findings(job: &Job, root: &Path, findings: &mut [Finding]) {
    if findings.iter().any(|finding| finding.target.is_some()) {
        job.if_stored(|database| {
            StoredHistory::find(database, Some(root))?
                .iter()
                .try_for_each(|stored| date_from(stored, findings))
        });
    }
}

/// The events about `symbols`, which `name` means, and about one of that name that is not committed yet.
pub(crate) fn events_about(
    stored: &StoredHistory,
    name: &str,
    symbols: &[Symbol],
) -> Result<Vec<StoredEvent>> {
    let mut events = stored.events_awaiting(&normalise(name))?;
    for symbol in symbols {
        events.extend(stored.events_about(&symbol.id)?);
    }
    let mut seen = FxHashSet::default();
    events.retain(|event| seen.insert(event.id.clone()));
    Ok(events)
}

/// The commit that last added the instruction `text` to the file at `path`, or to the file that it moved from.
pub fn added(stored: &StoredHistory, path: &Path, text: &str) -> Result<Option<CommitNote>> {
    let Ok(file) = path.strip_prefix(&stored.root).map(with_slashes) else { return Ok(None) };
    let all = stored.milestones(MilestoneKind::Instruction, &instruction_key(text))?;
    let last = all.iter().rfind(|(milestone, _)| milestone.detail == file);
    Ok(last.or(all.first()).map(|(_, commit)| commit.clone()))
}

/// What the message of `commit` says about the instruction `text` that it added.
pub fn reason_for(git: &Git, commit: &CommitNote, text: &str) -> Option<String> {
    let topic = Topic { written: text, ..Topic::default() };
    Some(explanation(&git.message_of(&commit.sha)?, &topic, LONGEST_REASON)?.text)
}

pub fn date_from(stored: &StoredHistory, findings: &mut [Finding]) -> Result<()> {
    for finding in findings {
        let Some(removal) = removal(stored, finding)? else { continue };
        let renamed_to = removal.renamed_to.as_deref().map(Path::new);
        let successor =
            renamed_to.map(|path| with_slashes(path.strip_prefix(&stored.root).unwrap_or(path)));
        // The check itself names the commit if the thing was there when its line was written.
        if !finding.message.contains(" (commit ") {
            let story = Departure::story_of(Some(&removal.commit), successor.as_deref());
            finding.message += &format!(" ({story})");
        }
        finding.removed_by.get_or_insert(removal);
    }
    Ok(())
}

/// The commit that removed or renamed what `finding` misses: a script of its related manifest, or a path.
fn removal(stored: &StoredHistory, finding: &Finding) -> Result<Option<Removal>> {
    let Some(target) = &finding.target else { return Ok(None) };
    let relative =
        |path: &Path| stored.root.join(path).strip_prefix(&stored.root).ok().map(with_slashes);
    let Some(path) = relative(target.as_ref()).map(|path| path.trim_end_matches('/').to_owned())
    else {
        return Ok(None);
    };
    let manifest = finding.related.first().and_then(|place| relative(&place.path));
    let mut commands = stored.milestones(MilestoneKind::Command, target)?;
    commands.retain(|(milestone, _)| {
        milestone.key == *target && Some(&milestone.detail) == manifest.as_ref()
    });
    let found =
        if commands.is_empty() { stored.milestones(MilestoneKind::Path, &path)? } else { commands };
    let Some((last, commit)) = found.last().cloned() else { return Ok(None) };

    // It may have come back since, and be missing only from the working tree.
    if Git::open(&stored.root).ok().zip(stored.tree()?).is_none_or(|(git, tree)| {
        identity::is_replaced(stored) || milestones::is_undone(&git, tree, &last, &path)
    }) {
        return Ok(None);
    }
    // A folder was renamed if the last of its files kept their places in another.
    let together = found.iter().filter(|(milestone, other)| {
        milestone.kind == MilestoneKind::Path && other.sha == commit.sha
    });
    let folders: FxHashSet<_> =
        together.map(|(file, _)| file.detail.strip_suffix(&file.key[path.len()..])).collect();
    let mut folders = folders.into_iter().flatten().filter(|folder| !folder.is_empty());
    let folder = folders.next().filter(|_| folders.next().is_none());
    let renamed_to = folder.map(|folder| stored.root.join(folder).to_string_lossy().into_owned());
    Ok(Some(Removal { commit, renamed_to }))
}
