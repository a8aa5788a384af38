//! Whether a library that no manifest has now was in one when it was written down.

use std::sync::LazyLock;

use super::versions::{Versions, edge};
use crate::files::{Blob, LARGEST_FILE, aside};
use crate::model::{Departure, Topic};
use crate::parse::values::{declared, sources, subject};
use crate::project::references::tree::split;
use crate::text::is_among;

/// Old versions have to be unpacked, so only the shallowest manifests are looked at in the past.
const MOST_MANIFESTS: usize = 32;
const MOST_SOURCES: usize = 2_000;

impl Versions<'_> {
    /// The loss of each library that a memory file mentions.
    pub fn lost_libraries(&self, asked: &[(&str, &str)]) -> Vec<Option<Departure>> {
        let is_manifest = |file: &&Blob| {
            let (folder, name) = split(&file.path);
            is_among(name, sources(Topic::Library)) && aside(folder.as_ref()).is_none()
        };
        let mut manifests = Vec::from_iter(self.timeline.present().iter().filter(is_manifest));
        manifests.sort_by_key(|file| file.path.matches('/').count());
        let (near, far) = manifests.split_at(manifests.len().min(MOST_MANIFESTS));
        let letters = |files: &[&Blob]| {
            let texts = files.iter().filter_map(|it| self.timeline.present_text(it, LARGEST_FILE));
            let letters = texts.flatten().filter(|it| it.is_ascii_alphanumeric() || *it == b'\n');
            String::from_iter(letters.map(|it| char::from(it.to_ascii_lowercase())))
        };
        let (near_letters, far_letters) = (letters(near), LazyLock::new(|| letters(far)));
        let loss = |&(file, name): &(&str, &str)| {
            // Any trace will do, since a script or a plugin may still bring it in.
            let wanted = Some(subject(name)).filter(|wanted| !near_letters.contains(wanted))?;
            let (age, _) = self.written(file, name)?;
            let has = |age, path: &str| {
                let text = self.text(age, path).unwrap_or_default();
                let letters = text.to_ascii_lowercase().replace(['-', '_', '.', '/'], "");
                letters.contains(&wanted)
                    && declared(Topic::Library, split(path).1, &text).iter().any(|library| {
                        let key = library.written.split(' ').next().unwrap_or_default();
                        // `@keyv/postgres` is an adapter for Postgres, which may stay without it.
                        library.subject == wanted
                            || !key.starts_with('@') && subject(split(key).1) == wanted
                    })
            };
            let path = &near.iter().find(|manifest| has(age, &manifest.path))?.path;
            (!far_letters.contains(&wanted) && !has(0, path) && !self.is_imported(path, &wanted))
                .then(|| self.loss(edge(0, age, |age| !has(age, path)), path.clone(), file, name))
        };
        asked.iter().map(loss).collect()
    }

    /// Whether Python code beside or under `manifest` imports `library`, which another one may bring in.
    fn is_imported(&self, manifest: &str, library: &str) -> bool {
        let imports = |line: &str| {
            let module = line.strip_prefix("from ").or(line.strip_prefix("import "));
            module
                .and_then(|it| it.split([' ', '.', ',']).next())
                .is_some_and(|it| subject(it) == library)
        };
        let is_code =
            |file: &&Blob| file.path.ends_with(".py") && file.path.starts_with(split(manifest).0);
        let code = self.timeline.present().iter().filter(is_code).take(MOST_SOURCES);
        let mut texts = code.filter_map(|file| self.timeline.present_text(file, LARGEST_FILE));
        texts.any(|text| String::from_utf8_lossy(&text).lines().any(imports))
    }
}
