//! The findings that a project already knows of, so that only new ones fail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{Environment, Workspace, with_slashes};
use crate::model::{Error, Finding, Result};
use crate::text::squeeze;

pub const FILE_NAME: &str = ".whyrule-baseline.json";
pub const FORMAT: u32 = 1;

/// Which baseline to use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Baseline {
    /// `.whyrule-baseline.json` in the project's root, if it is there.
    #[default]
    Project,
    /// This file.
    File(PathBuf),
    /// None: every finding counts.
    Ignored,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub format: u32,
    pub findings: Vec<Known>,
}

/// The file holds no text of a memory file, so committing it gives nothing away.
#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Known {
    /// In a baseline that lies outside its projects: the way from its folder to this entry's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    pub path: String,
    pub rule: String,
    pub fingerprint: String,
    pub count: usize,
}

impl Baseline {
    /// Removes the known findings, and returns how many those were.
    pub(crate) fn subtract(
        &self,
        workspace: &Workspace,
        findings: &mut Vec<Finding>,
    ) -> Result<usize> {
        let root = workspace.root();
        let (file, workspace) = match self {
            Self::Project => (root.join(FILE_NAME), workspace),
            Self::File(file) => (file.clone(), &Workspace::new(root, &Environment::default())),
            Self::Ignored => return Ok(0),
        };
        let Some(text) = workspace.text(&file) else {
            let missing = Error::at(file, "no such baseline; --write-baseline creates it");
            return if *self == Self::Project { Ok(0) } else { Err(missing) };
        };
        let mut left = BTreeMap::<String, usize>::new();
        for known in parse(&text).map_err(|cause| Error::at(&file, cause))? {
            let count = left.entry(known.fingerprint).or_default();
            *count = known.count.max(*count);
        }
        let before = findings.len();
        findings.retain(|finding| match left.get_mut(&fingerprint(finding, root)) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        });
        Ok(before - findings.len())
    }
}

pub fn parse(text: &str) -> Result<Vec<Known>, String> {
    match serde_json::from_str::<Saved>(text.trim_start_matches('\u{FEFF}')) {
        Ok(saved) if saved.format > FORMAT => Err("a newer whyrule wrote this baseline".into()),
        Ok(saved) => Ok(saved.findings),
        Err(error) => Err(format!("it is not a baseline: {error}")),
    }
}

/// What a finding is about, without the line that it is on.
pub(crate) fn fingerprint(finding: &Finding, root: &Path) -> String {
    let path = with_slashes(finding.path.trim_prefix(root));
    let about = finding.subject.as_deref().or(finding.snippet.as_deref()).unwrap_or_default();
    let key = [finding.rule.as_str(), &path, &squeeze(about)].join("\0");
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes()))
}
