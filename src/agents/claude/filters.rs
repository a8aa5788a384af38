//! The settings that stop a file from loading: `claudeMdExcludes` and `Read` deny rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::places::Places;
use super::settings::{self, Layers};
use crate::files::with_slashes;
use crate::model::{Cause, Glob, Layer, Refusal, Setting};
use crate::parse::globs::{Exclude, Matcher, gitignore_glob};
use crate::text::secrets::redact;

pub struct Filters {
    excludes: Vec<(Exclude, Refusal)>,
    /// A deny rule for the whole `Read` tool.
    all_denied: Option<Refusal>,
    /// The deny patterns, by the folder that they are relative to.
    denials: Vec<(PathBuf, Matcher, Vec<Refusal>)>,
}

impl Filters {
    pub fn new(places: &Places, settings: &Layers) -> Self {
        let refusal = |cause, what: &str, entry: &Setting| {
            let (file, value) = (places.reader.workspace.name(&entry.path), redact(&entry.value));
            let layer = entry.layer;
            let reason =
                format!("{what} `{value}` in {file} ({layer} settings) keeps it from loading");
            Refusal::new(cause, reason).by(entry.place()).about(value)
        };
        let excludes = settings.all(settings::EXCLUDES);
        let excludes = excludes.map(|e| {
            (Exclude::new(&e.value), refusal(Cause::Excluded, "the claudeMdExcludes pattern", e))
        });

        let mut all_denied = None;
        let mut by_base: BTreeMap<PathBuf, (Vec<Glob>, Vec<Refusal>)> = BTreeMap::new();
        for entry in settings.all(settings::DENY) {
            let Some(rest) = entry.value.strip_prefix("Read") else { continue };
            let denial = refusal(Cause::Denied, "the deny rule", entry);
            if matches!(rest, "" | "(*)") {
                all_denied = Some(denial);
            } else if let Some((base, glob)) = deny_pattern(places, rest, entry.layer) {
                by_base.entry(base).or_default().extend([(glob, denial)]);
            }
        }
        let denials =
            by_base.into_iter().map(|(base, (globs, why))| (base, Matcher::new(&globs), why));
        Self { excludes: excludes.collect(), all_denied, denials: denials.collect() }
    }

    /// The exclude pattern that drops the file at `path`.
    pub fn exclusion(&self, path: &Path) -> Option<Refusal> {
        Some(self.excludes.iter().find(|(exclude, _)| exclude.matches(path))?.1.clone())
    }

    /// The deny rule that blocks reading the file at `path`.
    pub fn denial(&self, path: &Path) -> Option<Refusal> {
        self.all_denied.clone().or_else(|| {
            self.denials.iter().find_map(|(base, matcher, refusals)| {
                let relative = with_slashes(path.strip_prefix(base).ok()?);
                Some(refusals[matcher.covering(&relative)?].clone())
            })
        })
    }
}

/// The folder that `(pattern)` is relative to, and its glob.
fn deny_pattern(places: &Places, bracketed: &str, layer: Layer) -> Option<(PathBuf, Glob)> {
    let pattern = bracketed.strip_circumfix('(', ')')?.trim_end();
    let (base, pattern) = match pattern.as_bytes() {
        [b'/', b'/', ..] => (places.reader.start.ancestors().last()?, &pattern[1..]),
        [b'~', b'/', ..] => (places.reader.workspace.home()?, &pattern[1..]),
        [b'/', ..] if layer == Layer::User => (places.config.as_deref()?, pattern),
        _ => (places.reader.start, pattern.trim_prefix("./")),
    };
    let pattern = pattern.strip_suffix("/**").filter(|rest| !rest.is_empty()).unwrap_or(pattern);
    Some((base.to_owned(), gitignore_glob(pattern).ok()??))
}
