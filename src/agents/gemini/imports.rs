//! The imports of an expansion as facts, with the text that was meant as one and is not read so.

use std::cell::LazyCell;

use super::expand::Step;
use super::session::Session;
use crate::agents::claude::reads_as_path;
use crate::agents::failed_imports::{prose, with_overlooked};
use crate::agents::load_set::LoadSet;
use crate::model::{Cause, Import, Load, Obstacle, Outcome, Source};
use crate::parse::claude_markdown;
use crate::parse::import_attempts::Attempt;
use crate::text::file_names::is_document;

/// So many documents of an imported folder are indexed, to say why they do not arrive.
const MOST_FILES_OF_A_FOLDER: usize = 20;

impl Session<'_> {
    /// The imports of `load`, given the `steps` that it holds. Targets that are lost go into `found`.
    pub(super) fn imports_of<'s>(
        &self,
        load: &Load,
        steps: impl Iterator<Item = &'s Step>,
        found: &mut LoadSet,
    ) -> Vec<Import> {
        let Some(source) = load.source.as_deref() else { return Vec::new() };

        let (reader, workspace) = (self.reader, self.reader.workspace);
        let prose = prose(load, source);
        let markdown = LazyCell::new(|| claude_markdown::scan(prose, 0));
        let read = steps.map(|Step { span, target, outcome, cause, .. }| {
            let (path, obstacle) =
                (&source.text[span.start + 1..span.end], markdown.obstacle_at(span.start));
            let import = Import {
                cause: cause.filter(|_| *outcome == Outcome::Refused),
                in_code: matches!(obstacle, Some(Obstacle::Quoted | Obstacle::Indented)),
                path_like: workspace.probe(target).is_file()
                    || (!path.contains("://") && reads_as_path(workspace, path, target)),
                ..reader.import(load, source, span.clone(), target, *outcome)
            };
            (span.start, import)
        });
        let imports =
            with_overlooked(read.collect(), prose, |at| self.overlooked(load, source, at));
        for import in &imports {
            if import.outcome == Outcome::Folder && import.target.starts_with(workspace.root()) {
                let entries = workspace.entries(&import.target).into_iter();
                let documents = entries.filter(|entry| is_document(&entry.name.to_string_lossy()));
                for entry in documents.take(MOST_FILES_OF_A_FOLDER) {
                    let target = workspace.probe(&import.target.join(entry.name)).real;
                    let import = Import { target, ..import.clone() };
                    reader.lose_target(found, load, &import, "a folder cannot be imported");
                }
            }
            let why = match (import.obstacle, import.cause) {
                (Some(obstacle), _) => obstacle.explanation(),
                (_, Some(Cause::TooDeep)) => "it is six imports away, and Gemini CLI follows five",
                (_, Some(Cause::External)) => {
                    "Gemini CLI imports nothing from outside the project that holds the first file"
                }
                _ => continue,
            };
            self.reader.lose_target(found, load, import, why);
        }
        imports
    }

    /// The import that `attempt` was meant to be, if it names a file.
    fn overlooked(&self, load: &Load, source: &Source, attempt: &Attempt) -> Option<Import> {
        let (text, scan) = (source.text.as_str(), self.scan(source));
        let before =
            text[..attempt.at].chars().next_back().filter(|before| !before.is_ascii_whitespace());
        let shield = scan.shield_at(attempt.at).map(|span| &text[span]);
        let is_unlikely = shield.is_some() || before.is_some_and(char::is_alphanumeric);
        let (reading, target) = attempt
            .readings
            .iter()
            .filter(|reading| {
                if is_unlikely { is_document(&reading.path) } else { reading.path.contains('.') }
            })
            .map(|reading| (reading, self.reader.meant_by(load, &reading.path)))
            .find(|(_, target)| self.reader.workspace.probe(target).is_file())?;
        let obstacle = match shield {
            Some(code)
                if code.starts_with("```") || !code.lines().any(|line| line.trim().is_empty()) =>
            {
                Obstacle::Quoted
            }
            Some(_) => Obstacle::StrayBacktick,
            None if text[..attempt.at].ends_with("](") || before == Some('\\') => Obstacle::Quoted,
            None if before == Some('\u{FEFF}') => Obstacle::ByteOrderMark,
            None if before.is_some() => Obstacle::Before,
            None if reading.path.starts_with('~') => Obstacle::Home,
            None if reading.path.contains(' ') || text[reading.span.clone()] != reading.path => {
                Obstacle::Space
            }
            None if scan.imports.binary_search_by_key(&attempt.at, |span| span.start).is_ok() => {
                Obstacle::After
            }
            None => Obstacle::FirstCharacter,
        };
        let (span, is_mendable) =
            (attempt.at..reading.span.end, obstacle == Obstacle::FirstCharacter);
        let import = self.reader.import(load, source, span, &target, Outcome::Overlooked);
        Some(import.hindered_by(obstacle, is_mendable.then(|| format!("@./{}", reading.path))))
    }
}
