//! `remix`: picks rules from any indexed files into one Markdown file.

mod draft;
mod pick;
mod starter;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::draft::Entry;
pub use self::draft::{Contradiction, RemixedRule};
pub use self::pick::Picks;
pub use self::starter::{LeftOut, Starter};
use crate::check::report::CheckOptions;
use crate::files::Environment;
use crate::files::write::{self, Target};
use crate::fleet::gaps::Said;
use crate::fleet::profiled::ProfiledFile;
use crate::job::{Job, View, Whyrule, real};
use crate::model::{Error, Place, Problem, Result, Verdict};
use crate::parse::kinds;

/// The picked rules, and the file that they make.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Remix {
    /// The rules, in the order of the file.
    pub rules: Vec<RemixedRule>,
    /// The rules that cannot both be obeyed.
    pub contradictions: Vec<Contradiction>,
    /// How it was fitted to the project, if classes were picked without `from`.
    pub starter: Option<Starter>,
    /// The file.
    pub markdown: String,
    /// What could not be read or finished.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// If the result is to replace a file, that is `replaced`.
pub fn remix(job: &Job, picks: &Picks, start: &Path, replaced: Option<&Path>) -> Result<Remix> {
    let (files, picked) = pick::pick(job, picks, start)?;
    let (mut entries, mut starter) = (without_duplicates(&files, &picked), None);
    if picks.wants_starter() {
        let mut said = Said::default();
        for &(file, rule) in &picked {
            let ordinal = files[file].rules[rule].sketch.ordinal as usize;
            said.add(&files[file].statements[ordinal..=ordinal]);
        }
        let (site, replaced) = (job.site(start)?, replaced.and_then(|file| real(file).ok()));
        starter = Some(starter::add(
            job,
            &site,
            &picks.classes,
            replaced.as_deref(),
            said,
            &mut entries,
        )?);
    }
    if entries.is_empty() {
        let cause = match starter {
            Some(_) => "no rule of that class fits this project and is not in its files already",
            None => "no rule matches",
        };
        return Err(Error::Usage(format!("{cause}, so there is nothing to remix")));
    }
    draft::sort(&mut entries);
    // A starter's own rules have been checked in their project.
    let contradictions = if picked.is_empty() { Vec::new() } else { contradictions(&entries)? };
    let markdown = draft::markdown(&entries, &contradictions, &FxHashSet::default()).0;
    let rules = entries.into_iter().map(|entry| entry.rule).collect();
    Ok(Remix { rules, contradictions, starter, markdown, problems: Vec::new() })
}

impl Remix {
    /// Writes the Markdown to `file`, which must not exist unless `force` is set.
    pub fn write(&self, file: &Path, force: bool) -> Result<()> {
        if file.is_dir() {
            return Err(Error::at(file, "it is a folder; name a file"));
        }
        if !force && file.symlink_metadata().is_ok() {
            return Err(Error::at(file, "it exists already; --force replaces it"));
        }
        let target = Target::named(file)?;
        let is_markdown = write::is_markdown(target.real_path());
        let is_replaceable = |start: &str| is_markdown || start.starts_with("# Instructions");
        target.of_kind("Markdown", is_replaceable)?.write(&self.markdown)
    }
}

/// An entry for each pick that no earlier one says already, and that no picked lead-in brings along.
fn without_duplicates(files: &[ProfiledFile], picked: &[(usize, usize)]) -> Vec<Entry> {
    let mut brought = FxHashSet::default();
    for &(file, rule) in picked {
        let parts = draft::parts(&files[file], &files[file].rules[rule]);
        brought.extend(parts.into_iter().map(|(ordinal, _)| (file, ordinal)));
    }
    let (mut entries, mut by_sense) = (Vec::<Entry>::new(), FxHashMap::default());
    let mut seen = FxHashSet::default();
    for &(index, rule) in picked.iter().filter(|pick| seen.insert(**pick)) {
        let (file, rule) = (&files[index], &files[index].rules[rule]);
        let ordinal = rule.sketch.ordinal as usize;
        if brought.contains(&(index, ordinal)) {
            continue;
        }
        let entry = Entry::of(file, rule);
        let parts = draft::parts(file, rule).into_iter().map(|(ordinal, _)| ordinal);
        let senses =
            [ordinal].into_iter().chain(parts).map(|at| kinds::sense(&file.statements[at]));
        let conditions = kinds::conditions(&file.statements[ordinal]);
        let first =
            *by_sense.entry((senses.collect::<Vec<_>>(), conditions)).or_insert(entries.len());
        match entries.get_mut(first) {
            Some(kept) => kept.add_duplicate(entry),
            None => entries.push(entry),
        }
    }
    entries
}

/// Runs the conflict checks on the draft, alone in a project of its own.
fn contradictions(entries: &[Entry]) -> Result<Vec<Contradiction>> {
    let scratch = tempfile::tempdir().map_err(|error| Error::at(std::env::temp_dir(), error))?;
    let project = real(scratch.path())?.join("project");
    let file = project.join("CLAUDE.md");
    let whyrule = Whyrule::new(Environment::isolated(scratch.path()));
    let (mut found, mut flagged) = (Vec::new(), FxHashSet::default());
    // A check lists only so many lines of one file, so it runs again without those.
    loop {
        let (markdown, owners) = draft::markdown(entries, &[], &flagged);
        Target::personal(&file)?.write(&markdown)?;
        let owner =
            |place: &Place| *owners.get(place.line as usize - 1).filter(|_| place.path == file)?;
        let known = flagged.len();
        for finding in whyrule.check(&View::of(&project), &CheckOptions::default())?.findings {
            let later = owner(&Place { path: finding.path.clone(), line: finding.line });
            if let Some((earlier, later)) = finding.related.first().and_then(owner).zip(later)
                && finding.verdict() == Verdict::Contradicted
                && earlier != later
                && flagged.insert(later)
            {
                found.push(Contradiction { rule: finding.rule, between: [earlier, later] });
            }
        }
        if flagged.len() == known {
            found.sort_by_key(|contradiction| contradiction.between);
            return Ok(found);
        }
    }
}
