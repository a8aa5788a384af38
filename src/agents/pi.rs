//! pi, as recorded.
//!
//! One file from `~/.pi/agent` (or `$PI_CODING_AGENT_DIR`), then one for each folder from the top of the file
//! system down to the start folder: the first of `AGENTS.override.md`, `AGENTS.md`, `AGENTS.MD`, `CLAUDE.md` and
//! `CLAUDE.MD`. So where Claude Code prefers `CLAUDE.md`, pi prefers `AGENTS.md`. A file loads once, and a
//! worktree's file replaces that of the main checkout around it. There is no size limit, import, nested file or
//! rule (LOAD015, IMPORT009).
//!
//! Not modelled: `SYSTEM.md`, skills and extensions.

use std::path::Path;

use super::load_set::LoadSet;
use super::reader::{Reader, refuse};
use crate::files::git::Checkout;
use crate::model::{Cause, Level, Load, Refusal, Survey};

const NAMES: [&str; 5] = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];
const SLIPS: &[(&str, &str)] = &[("agents.md", "AGENTS.md"), (".pi/AGENTS.md", "AGENTS.md")];

pub fn survey(reader: Reader) -> Survey {
    let mut found = LoadSet::new(reader.workspace);
    found.extend(launch(reader));
    found.extend(reader.near_misses(SLIPS));
    if let Some(home) = reader.home() {
        let above = home
            .parent()
            .map(|folder| folder.join("AGENTS.md"))
            .filter(|_| reader.home_variable().is_none());
        found.extend(
            above.and_then(|path| reader.misnamed(path, &home.join("AGENTS.md"), Level::User)),
        );
    }
    found.extend(reader.left_behind(&NAMES));
    for folder in reader.other_folders(&NAMES) {
        let mut loads = first_in(reader, &folder.path, Level::Nested);
        refuse(&mut loads, &reader.not_started_in(&folder.path));
        found.extend(loads);
    }
    let imports = reader.unexpanded_imports(&mut found);
    Survey { imports, ..reader.finish(found) }
}

/// The user's file, then one for each folder from the top of the file system down.
pub fn launch(reader: Reader) -> Vec<Load> {
    let personal = reader.home();
    let mut loads = personal.map_or_default(|folder| first_in(reader, &folder, Level::User));
    let (global, checkout) = (loads.len(), Checkout::around(reader.workspace, reader.start));
    let mut twin = None;
    // From the start folder up, because of a file with two names the lower one counts.
    for folder in reader.start.ancestors() {
        let mut own = first_in(reader, folder, Level::of(folder, reader.start));
        let chosen =
            own.iter().find(|load| load.source.is_some()).map(|load| load.found_as.clone());
        if chosen.is_some() && chosen == twin {
            let reason =
                "it lies in the main checkout around this worktree, which has its own copy";
            refuse(&mut own, &Refusal::new(Cause::MainCheckout, reason));
        }
        if let Some(checkout) = checkout.as_ref().filter(|checkout| checkout.root == folder) {
            twin = chosen.and_then(|path| Some(checkout.main_root.join(path.file_name()?)));
        }
        own.retain(|load| {
            !loads.iter().any(|known| known.path == load.path && known.refusal().is_none())
        });
        loads.splice(global..global, own);
    }
    loads
}

fn first_in(reader: Reader, folder: &Path, level: Level) -> Vec<Load> {
    let mut loads = reader.all_of(folder, &NAMES, level);
    reader.hide_after(&mut loads, |load| load.source.is_some());
    loads
}
