//! `profile`, `remix` and `drift`, over small fleets beside the sandbox's own repository.

mod coverage;
mod drift;
mod kinds;
mod profile;
mod remix;
mod setups;
mod starter;

use serde_json::Value;

use crate::sandbox::{Sandbox, list, text};

/// A sandbox with an indexed repository `../fleet/rN` for each `CLAUDE.md` in `files`.
fn fleet(files: &[&str]) -> Sandbox {
    let sandbox = unindexed_fleet(files);
    assert_eq!(sandbox.run(&["index", "../fleet"]).code, 0);
    sandbox
}

fn unindexed_fleet(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (number, file) in files.iter().enumerate() {
        sandbox.write(&format!("../fleet/r{number}/.git/HEAD"), "");
        sandbox.write(&format!("../fleet/r{number}/CLAUDE.md"), file);
    }
    sandbox
}

/// The text under `key` in each of a list of objects.
fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    list(rows).iter().map(|row| text(&row[key])).collect()
}
