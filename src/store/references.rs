//! Stores the paths and commands that a project's files mention.

use std::iter::repeat;

use rusqlite::params;
use rustc_hash::FxHashSet;

use super::Database;
use super::paths::text_of;
use super::write::FileIds;
use crate::model::{Removal, Result, Snapshot, Suggestion, Vanished, What};
use crate::text::secrets::redact;

impl Database {
    pub(super) fn insert_references(&self, snapshot: &Snapshot, ids: &FileIds) -> Result<()> {
        let files =
            snapshot.files.iter().map(|file| (ids[file.path.as_path()].0, &file.references));
        let paths = files.clone().flat_map(|(id, found)| repeat(id).zip(&found.paths));
        for (position, (file, path)) in (0_u32..).zip(paths) {
            let (mention, at, found) = (&path.mention, &path.mention.at, &path.found);
            let (suggestion, moved) = columns(&found.suggestion);
            self.add(
                "path_mention",
                params![
                    file,
                    position,
                    at.ordinal,
                    at.line,
                    at.written,
                    at.markup,
                    at.cue,
                    mention.path,
                    mention.shape,
                    mention.stance,
                    found.resolution,
                    found.target,
                    found.anchor,
                    found.ignored,
                    found.artifact,
                    path.native,
                    path.orphaned,
                    path.neighbours_found,
                    path.neighbours_missing,
                    suggestion,
                    moved,
                    path.never_there,
                ],
            )?;
        }
        let commands = files.clone().flat_map(|(id, found)| repeat(id).zip(&found.commands));
        for (position, (file, command)) in (0_u32..).zip(commands) {
            let (at, lookup) = (&command.mention.at, &command.lookup);
            let (suggestion, moved) = columns(&lookup.suggestion);
            self.add(
                "command_mention",
                params![
                    file,
                    position,
                    at.ordinal,
                    at.line,
                    at.written,
                    at.markup,
                    at.cue,
                    command.mention.words[0],
                    lookup.need.as_str(),
                    lookup.name,
                    lookup.defined,
                    lookup.doubt,
                    lookup.manifest.as_deref().map(text_of),
                    lookup.detail(&snapshot.root),
                    suggestion,
                    moved,
                ],
            )?;
        }
        let mut seen = FxHashSet::default();
        let vanished = files.flat_map(|(id, found)| repeat(id).zip(&found.vanished));
        for (file, Vanished { what, at, loss, replacement }) in vanished {
            if !seen.insert((file, what, at.line, &at.written)) {
                continue;
            }
            let successor = loss.successor.as_deref().map(redact);
            let is_path =
                |_: &&str| loss.usage.is_none() && (*what == What::Path || replacement.is_some());
            let renamed_to = successor
                .as_deref()
                .filter(is_path)
                .map(|new| text_of(&snapshot.root.join(new)).into());
            let removal = loss.commit.clone().map(|commit| Removal { commit, renamed_to });
            self.add(
                "vanished_mention",
                params![
                    file,
                    what,
                    at.line,
                    at.written,
                    at.ordinal,
                    at.markup,
                    at.cue,
                    loss.place,
                    loss.usage,
                    successor,
                    replacement.as_ref().filter(|text| redact(text) == **text),
                    loss.noted,
                    removal.map(|removal| serde_json::json!(removal).to_string()),
                    redact(&loss.story()),
                ],
            )?;
        }
        Ok(())
    }
}

/// A suggestion comes from a manifest or a listing, where no secret has been masked yet.
fn columns(suggestion: &Option<Suggestion>) -> (Option<std::borrow::Cow<'_, str>>, bool) {
    suggestion.as_ref().map_or((None, false), |near| (Some(redact(&near.path)), near.moved))
}
