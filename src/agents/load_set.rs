//! Collects what a loader finds into one entry for each file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::files::Workspace;
use crate::model::{Arrival, Fate, Load, Role};

/// Files past this many in one project are not indexed.
const MOST_FILES: usize = 20_000;

/// The best fate found so far for each real path.
pub struct LoadSet<'a> {
    workspace: &'a Workspace,
    loads: Vec<Load>,
    by_path: FxHashMap<PathBuf, usize>,
}

impl<'a> LoadSet<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, loads: Vec::new(), by_path: FxHashMap::default() }
    }

    /// Notes one route to a file. The earliest arrival wins, and the first reason for none.
    pub fn add(&mut self, load: Load) {
        let Some(&index) = self.by_path.get(&load.path) else {
            if self.loads.len() == MOST_FILES {
                let message = format!("only its first {MOST_FILES} instruction files were indexed");
                return self.workspace.report(self.workspace.root(), message);
            }
            self.by_path.insert(load.path.clone(), self.loads.len());
            return self.loads.push(load);
        };
        let known = &mut self.loads[index];
        if load.arrival() < known.arrival() {
            *known = load;
        } else if let (Fate::OnDemand(triggers), Fate::OnDemand(more)) =
            (&mut known.fate, load.fate)
        {
            triggers.extend(more);
        }
    }

    pub fn get(&self, real: &Path) -> Option<&Load> {
        self.by_path.get(real).map(|&index| &self.loads[index])
    }

    pub fn loads(&self) -> &[Load] {
        &self.loads
    }

    /// Reads the file at `index` although it does not arrive, because that is the text `why` is asked
    /// about; but a file outside the repository is not opened just because something points to it.
    pub fn read_lost(&mut self, index: usize) {
        let (workspace, load) = (self.workspace, &mut self.loads[index]);
        if load.arrival() != Arrival::Never || load.role == Role::Setting {
            return;
        }
        let is_pointed_to = load.role == Role::Import || load.path != load.found_as;
        load.source = if is_pointed_to && !load.path.starts_with(workspace.root()) {
            None
        } else {
            workspace.source(&load.path).ok().filter(|source| !source.text.contains('\0'))
        };
        if load.source.is_none() {
            load.losses.clear();
            load.scope = None;
        }
    }

    /// The same for each file from `index` on.
    pub fn read_lost_from(&mut self, index: usize) {
        (index..self.loads.len()).for_each(|index| self.read_lost(index));
    }

    /// The loads: those at launch in the order noted, then those on demand, then the rest.
    pub fn finish(mut self) -> Vec<Load> {
        self.loads.sort_by_key(Load::arrival);
        self.loads
    }
}

impl Extend<Load> for LoadSet<'_> {
    fn extend<T: IntoIterator<Item = Load>>(&mut self, loads: T) {
        loads.into_iter().for_each(|load| self.add(load));
    }
}
