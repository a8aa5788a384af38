//! `@path` text that names a file without bringing it in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::load_set::LoadSet;
use super::reader::Reader;
use crate::model::{Cause, Fate, Import, Load, Obstacle, Outcome, Place, Refusal, Role, Source};
use crate::parse::claude_markdown;
use crate::parse::import_attempts::{Attempt, attempts};
use crate::text::file_names::is_document;
use crate::text::secrets::redact;

/// The imports that an agent reads in `text`, by offset, and those that it has `overlooked`. An `@`
/// that leads the agent to no file is taken as its author meant it.
pub fn with_overlooked(
    mut read: BTreeMap<usize, Import>,
    text: &str,
    overlooked: impl Fn(&Attempt) -> Option<Import>,
) -> Vec<Import> {
    let finds_no_file = |one: &Import| matches!(one.outcome, Outcome::Missing | Outcome::Folder);
    for attempt in attempts(text) {
        if read.get(&attempt.at).is_none_or(finds_no_file) {
            read.extend(overlooked(&attempt).map(|import| (attempt.at, import)));
        }
    }
    read.into_values().collect()
}

/// The text of `load` in which an `@` may be meant as an import: none of imported code or data.
pub fn prose<'a>(load: &Load, source: &'a Source) -> &'a str {
    let is_prose = load.role != Role::Import || is_document(&load.found_as.to_string_lossy());
    if is_prose { &source.text } else { "" }
}

impl Reader<'_> {
    /// The file that `path` names for a person who reads it in `load`.
    pub fn meant_by(&self, load: &Load, path: &str) -> PathBuf {
        self.workspace.resolve(path, load.found_as.parent().unwrap_or(&load.found_as))
    }

    /// The import at `span` of `source`, the text of `load`.
    pub fn import(
        &self,
        load: &Load,
        source: &Source,
        span: Range<usize>,
        named: &Path,
        outcome: Outcome,
    ) -> Import {
        let target = self.workspace.probe(named).real;
        Import {
            file: load.path.clone(),
            line: source.lines.number_at(span.start),
            written: source.text[span].to_owned(),
            external: !target.starts_with(self.workspace.root()),
            ignored: outcome != Outcome::Loaded && self.workspace.is_ignored(&target, false),
            path_like: true,
            target,
            outcome,
            ..Import::default()
        }
    }

    /// Notes the target of an import that failed for `why`, unless it is known already.
    pub fn lose_target(&self, found: &mut LoadSet, holder: &Load, import: &Import, why: &str) {
        let place = Place { path: import.file.clone(), line: import.line };
        let (written, name) = (redact(&import.written), self.workspace.name(&holder.found_as));
        let reason =
            format!("`{written}` on line {} of {name} does not bring it in: {why}", import.line);
        let refusal = Refusal::new(import.cause.unwrap_or(Cause::NotImported), reason).by(place);
        let (target, fate) = (import.target.clone(), Fate::Never(refusal));
        let load = Load::new(target.clone(), target, Role::Import, holder.level, fate);
        found.add(load.imported_by(holder, import.line));
    }

    /// For an agent that has no imports: each `@path` in the files `found` that Claude Code would follow.
    pub fn unexpanded_imports(&self, found: &mut LoadSet) -> Vec<Import> {
        let is_sent = |load: &&Load| load.role != Role::Setting && load.can_arrive();
        let holders: Vec<_> = found.loads().iter().filter(is_sent).cloned().collect();
        let mut imports = Vec::new();
        let why = format!("{} has no imports", self.agent.title());
        for load in &holders {
            let Some(source) = &load.source else { continue };
            let names_file =
                |path: &str| self.workspace.probe(&self.meant_by(load, path)).is_file();
            // Most files have no such `@`, and are spared the Markdown parse.
            let mut attempts = attempts(&source.text);
            let is_bare =
                |at: usize| !source.text[..at].ends_with(|c: char| c == '`' || c.is_alphanumeric());
            if !attempts.any(|attempt| {
                is_bare(attempt.at) && attempt.readings.iter().any(|r| names_file(&r.path))
            }) {
                continue;
            }
            let scan = claude_markdown::scan(&source.text, 0);
            let mut written: Vec<_> =
                scan.imports.iter().filter(|import| names_file(&import.path)).collect();
            written.retain(|import| scan.obstacle_at(import.span.start).is_none());
            written.sort_by_key(|import| import.span.start);
            written.dedup_by_key(|import| import.span.start);
            for one in written {
                let (span, named) = (one.bare_span(&source.text), self.meant_by(load, &one.path));
                let import = Import {
                    obstacle: Some(Obstacle::Unsupported),
                    ..self.import(load, source, span, &named, Outcome::Overlooked)
                };
                self.lose_target(found, load, &import, &why);
                imports.push(import);
            }
        }
        imports
    }
}
