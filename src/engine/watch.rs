//! What a running agent should hear, when it starts and when it has written a file.
//! Nothing here waits for the store: what cannot be stored at once is left as a marker.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::analysis::{Analysis, Overrides};
use super::baseline::{Baseline, fingerprint};
use super::confined::{denied_in, withhold};
use super::{Site, View, Whyrule, real};
use crate::agents::is_instruction_path;
use crate::model::{Finding, Result};
use crate::parse::config;
use crate::parse::import_attempts::is_document;
use crate::store::{Database, Patience};
use crate::workspace::is_manifest;

/// Findings for an agent to hear.
#[derive(Debug, Clone, Default)]
pub struct Alert {
    /// The folder that the agent started in.
    pub start: PathBuf,
    /// The findings that the project's baseline does not hold, without the text of denied files.
    pub findings: Vec<Finding>,
}

impl Whyrule {
    /// The findings for an agent that has started in `start`. The store is brought up to date.
    #[doc(hidden)]
    pub fn session_started(&self, start: &Path) -> Result<Alert> {
        let site = self.site(start)?;
        if !site.is_project {
            return Ok(Alert::default());
        }
        alert(&site, self.analyse_and_store(&site, |_| ())?)
    }

    /// The findings that concern `file`, which an agent started in `start` has just written.
    /// For a manifest those are the findings that the write caused. The store is brought up to date.
    #[doc(hidden)]
    pub fn file_written(&self, start: &Path, file: &Path, is_new: bool) -> Result<Alert> {
        let mut site = self.site(start)?;
        let written = site.start.join(file).clean();
        let written = written
            .parent()
            .and_then(|folder| real(folder).ok())
            .zip(written.file_name())
            .map_or(written.clone(), |(f, n)| f.join(n));
        let target = real(&written).unwrap_or_else(|_| written.clone());
        let is_named = is_instruction_path(&written) || is_instruction_path(&target);
        if is_named && !(site.is_project && written.starts_with(&site.root)) {
            let own = written.parent().and_then(|folder| self.site(folder).ok());
            let is_shared = self
                .environment
                .home()
                .is_some_and(|home| written.starts_with(home.join(".claude")));
            site = own
                .filter(|own| own.is_project && !is_shared && !site.start.starts_with(&own.root))
                .map_or(site, |own| Site::at_root(&own.root));
        }
        if !site.is_project {
            return Ok(Alert::default());
        }

        let is_manifest = is_manifest(&written) || written.ends_with(config::FILE_NAME);
        if !is_named && !is_manifest && self.is_unrelated(&site.root, &target) {
            if is_new && written.starts_with(&site.root) {
                self.location()?.mark(&site.root)?;
            }
            return Ok(Alert::default());
        }
        let mut former: Option<Vec<_>> = None;
        let mut analysis = self.analyse_and_store(&site, |database| {
            if is_manifest && database.holds(&site.root).unwrap_or(false) {
                let stored = database.findings(&site.root).ok();
                former =
                    stored.map(|all| all.iter().map(|one| fingerprint(one, &site.root)).collect());
            }
        })?;
        analysis.findings.retain(|finding| {
            let concerns_file =
                [&written, &target].iter().any(|path| finding.concerns(path, 1..=u32::MAX));
            former.as_ref().map_or(concerns_file, |former| {
                // A stale command names the manifest that its runner starts from, which may only include this one.
                (concerns_file || finding.rule == "ENFORCE005")
                    && !former.contains(&fingerprint(finding, &site.root))
            })
        });
        alert(&site, analysis)
    }

    fn open_at_once(&self) -> Option<Database> {
        self.location().ok()?.open(Patience::None).ok()
    }

    /// Whether the store shows that nothing imports `file`.
    fn is_unrelated(&self, root: &Path, file: &Path) -> bool {
        // Documents are what gets imported, so for one it is worth making sure that the store is not behind.
        let is_current = || {
            let stored = self
                .open_at_once()
                .and_then(|database| self.stored_inputs(&database, root).ok()?);
            stored
                .is_some_and(|(inputs, _)| inputs.reads_are_unchanged(&self.environment, |_| true))
        };
        self.location().is_ok_and(|location| location.watches(root, file) == Some(false))
            && (!is_document(&file.to_string_lossy()) || is_current())
    }

    /// `look_first` sees the store before the project's rows are replaced.
    fn analyse_and_store(
        &self,
        site: &Site,
        look_first: impl FnOnce(&Database),
    ) -> Result<Analysis> {
        // The marker comes first, so that it is there whatever happens next.
        let markers = self.location().ok().map(|location| {
            let _ = location.mark(&site.root);
            location.markers()
        });
        let (analysis, database) = std::thread::scope(|scope| {
            let opening = scope.spawn(|| self.open_at_once());
            let analysis = self.analyse(site, &View::of(&site.start), &Overrides::default());
            (analysis, opening.join().ok().flatten())
        });
        let mut analysis = analysis?;
        if let Some(database) = &database {
            look_first(database);
        }
        let is_stored = match &database {
            Some(database) if site.start == site.root => self.publish(database, &analysis).is_ok(),
            // The store holds the view from the root; without it, every later edit would look related.
            Some(database) if !database.holds(&site.root).unwrap_or(true) => {
                self.refresh(database, &site.root).is_ok()
            }
            _ => false,
        };
        if let (false, Ok(location)) = (is_stored, self.location()) {
            location.watch(&analysis.snapshot);
        }
        markers
            .into_iter()
            .flatten()
            .filter(|marker| is_stored && marker.root == site.root)
            .for_each(|marker| marker.clear());
        super::custom::unquote(
            &analysis.policy.catalogue,
            &analysis.snapshot,
            &mut analysis.findings,
        );
        Ok(analysis)
    }
}

fn alert(site: &Site, Analysis { mut findings, snapshot, .. }: Analysis) -> Result<Alert> {
    // A broken baseline hides nothing.
    let _ = Baseline::Project.subtract(&site.root, &mut findings);
    withhold(&mut findings, &denied_in(&snapshot));
    Ok(Alert { start: site.start.clone(), findings })
}
