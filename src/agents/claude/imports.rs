//! What came of each import, and of each text that was meant as one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::body::Body;
use super::follow::skipped_extension;
use super::session::Session;
use crate::agents::failed_imports::{prose, with_overlooked};
use crate::agents::load_set::LoadSet;
use crate::files::Workspace;
use crate::model::{Cause, Import, Load, Obstacle, Outcome, Role, Source};
use crate::parse::claude_markdown::{
    MOST_IMPORTS, Written, is_space, starts_like_import, without_forgiven_punctuation,
};
use crate::parse::import_attempts::{Attempt, Reading};
use crate::text::file_names::{extension, is_document};

impl Session<'_> {
    /// The imports of `load`. Targets that nothing else leads to are added to `found` as lost.
    pub(super) fn imports_of(&self, load: &Load, found: &mut LoadSet) -> Vec<Import> {
        let has_imports = !matches!(load.role, Role::Setting | Role::AutoMemory | Role::Foreign);
        let Some(source) = load.source.as_deref().filter(|_| has_imports) else {
            return Vec::new();
        };
        let body = self.body(source);
        if body.scan.imports.len() == MOST_IMPORTS {
            let message = format!("only its first {MOST_IMPORTS} imports were followed");
            self.workspace.report(&load.path, message);
        }
        let file = Importer { session: self, load, source, body: &body };

        // A list item is searched twice, so one `@` can give two paths; the one that exists counts.
        let mut written = Vec::from_iter(&body.scan.imports);
        written
            .sort_by_cached_key(|one| std::cmp::Reverse((!file.exists(&one.path), one.path.len())));
        let written = BTreeMap::from_iter(written.into_iter().map(|one| (one.span.start, one)));
        let read = written.iter().map(|(&at, one)| (at, file.real(one, found))).collect();

        let mut imports = with_overlooked(read, prose(load, source), |attempt| {
            file.overlooked(attempt, written.get(&attempt.at).copied())
        });
        imports.extend(file.link_as_text());
        for import in &imports {
            if matches!(import.outcome, Outcome::Overlooked | Outcome::Refused) {
                let why = import.obstacle.map_or("that file does not load", Obstacle::explanation);
                self.places.reader.lose_target(found, load, import, why);
            }
        }
        imports
    }
}

struct Importer<'a> {
    session: &'a Session<'a>,
    load: &'a Load,
    source: &'a Source,
    body: &'a Body,
}

impl Importer<'_> {
    fn resolve(&self, path: &str) -> PathBuf {
        self.session.workspace.resolve(path, self.load.folder())
    }

    fn exists(&self, path: &str) -> bool {
        let probe = self.session.workspace.probe(&self.resolve(path));
        probe.exists() && !probe.is_folder()
    }

    fn import(&self, span: std::ops::Range<usize>, path: &str, outcome: Outcome) -> Import {
        let (Session { places, start, .. }, named) = (self.session, self.resolve(path));
        let import = places.reader.import(self.load, self.source, span, &named, outcome);
        Import {
            external: !named.starts_with(start) || !import.target.starts_with(start),
            ..import
        }
    }

    /// An import that Claude Code does read as one.
    fn real(&self, written: &Written, found: &LoadSet) -> Import {
        let probe = self.session.workspace.probe(&self.resolve(&written.path));
        let target = found.get(&probe.real);
        let cause =
            target.map_or(Some(Cause::ImporterLost), |target| Some(target.refusal()?.cause));
        let importer = |load: &&Load| found.get(&load.importer.as_ref()?.path);
        let mut importers = std::iter::successors(Some(self.load), importer).take(8);
        let outcome = match cause {
            _ if !probe.exists() => Outcome::Missing,
            _ if probe.is_folder() => Outcome::Folder,
            Some(_) => Outcome::Refused,
            None if importers.any(|load| load.path == probe.real) => Outcome::Cycle,
            None => Outcome::Loaded,
        };
        let span = written.bare_span(&self.source.text);
        Import {
            cause: cause.filter(|_| outcome == Outcome::Refused),
            in_code: self.body.scan.obstacle_at(span.start).is_some(),
            path_like: probe.is_file()
                || reads_as_path(self.session.workspace, &written.path, &probe.real),
            ..self.import(span, &written.path, outcome)
        }
    }

    /// The import that `attempt` was meant to be, if it names a file that Claude Code does not take it for.
    fn overlooked(&self, attempt: &Attempt, parsed: Option<&Written>) -> Option<Import> {
        let text = self.source.text.as_str();
        let before = text[..attempt.at].chars().next_back().filter(|&before| !is_space(before));
        let escaped = (before == Some('\\')).then_some(Obstacle::Quoted);
        let hidden_by = self.body.scan.obstacle_at(attempt.at).or(escaped);
        let is_unlikely = matches!(hidden_by, Some(Obstacle::Quoted | Obstacle::Indented))
            || before.is_some_and(|before| before.is_ascii_alphanumeric());
        let is_plausible = |reading: &&Reading| match is_unlikely {
            true => is_document(&reading.path),
            false => parsed.is_some() || extension(&reading.path).is_some(),
        };
        let mut readings = attempt.readings.iter().filter(is_plausible);
        let reading = readings.find(|reading| self.exists(&reading.path))?;
        let spelt = &text[reading.span.clone()];
        let obstacle = hidden_by.unwrap_or(match parsed {
            _ if text[..attempt.at].ends_with("](") => Obstacle::Quoted,
            _ if spelt != reading.path && !spelt.contains("\\ ")
                || spelt.replace("\\ ", "").contains(' ') =>
            {
                Obstacle::Space
            }
            Some(parsed) if parsed.span.end < reading.span.end => Obstacle::Emphasis,
            Some(_) => Obstacle::After,
            None if before.is_some() => Obstacle::Before,
            None => Obstacle::FirstCharacter,
        });

        let after = text[reading.span.end..].split(is_space).next().unwrap_or_default();
        let dot = if starts_like_import(&reading.path) { "" } else { "./" };
        let mut mended = format!("@{dot}{}", reading.path.replace(' ', "\\ "));
        let mut span = attempt.at..reading.span.end;
        if let Some(before) = before.filter(|_| parsed.is_none()) {
            span.start -= before.len_utf8();
            mended = format!("{before} {mended}");
        }
        let joined = format!("{}{}", reading.path, after.trim_end_matches(['*', '_']));
        let is_forgiven = without_forgiven_punctuation(&joined) == reading.path;
        if let Some(next) =
            after.chars().next().filter(|next| !is_forgiven || ")]}".contains(*next))
        {
            span.end += next.len_utf8();
            mended = format!("{mended}{}{next}", if is_forgiven { "" } else { " " });
        }
        let is_mendable = matches!(
            obstacle,
            Obstacle::Before | Obstacle::After | Obstacle::Space | Obstacle::FirstCharacter
        );
        let is_mendable = is_mendable && skipped_extension(Path::new(&reading.path)).is_none();
        let span = if is_mendable { span } else { attempt.at..reading.span.end };
        let import = self.import(span, &reading.path, Outcome::Overlooked);
        Some(import.hindered_by(obstacle, is_mendable.then_some(mended)))
    }

    /// Git without link support writes a link as a file that holds only its target's name.
    fn link_as_text(&self) -> Option<Import> {
        let name = self.source.text.trim_end();
        let is_name =
            name.len() < 300 && !name.contains(char::is_whitespace) && !name.starts_with('@');
        (is_name && is_document(name) && self.exists(name)).then(|| {
            self.import(0..name.len(), name, Outcome::Overlooked)
                .hindered_by(Obstacle::LinkAsText, None)
        })
    }
}

/// Whether `@path`, which leads to `target`, was meant as a file, and not as a package, handle,
/// decorator or import alias.
pub fn reads_as_path(workspace: &Workspace, path: &str, target: &Path) -> bool {
    const COMMON: [&str; 12] =
        ["json", "yaml", "yml", "toml", "py", "ts", "tsx", "js", "rs", "go", "sh", "sql"];
    let path = path.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/');
    let is_code = extension(path).is_some_and(|found| COMMON.contains(&found));
    let is_anchored = ["./", "../", "~/"].iter().any(|start| path.starts_with(start));
    let has_folder = path.contains('/') && !path.starts_with('/');
    let is_importable = extension(path).is_some() && skipped_extension(Path::new(path)).is_none();
    let is_folder = |path: &Path| workspace.probe(path).is_folder();
    // Scoped packages have names such as `@solana/web3.js`.
    let is_package = || {
        matches!(extension(path), Some("js" | "css"))
            && path.matches('/').count() == 1
            && !target.parent().is_some_and(is_folder)
    };
    is_document(path)
        || is_anchored
        || path == "README"
        || (has_folder && (is_folder(target) || is_importable && !is_package()))
        || (is_code && !path.starts_with('/') && !path.ends_with(".js"))
}
