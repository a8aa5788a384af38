//! Which two versions to compare.

use gix::ObjectId;

use crate::files::{Objects, how_to_deepen};
use crate::model::{Error, Result};

/// The likely names of the default branch, best first.
const DEFAULT_BRANCHES: [&str; 7] = [
    "refs/remotes/upstream/HEAD",
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
];

/// The base, and the head unless that is the work tree.
pub fn commits(
    objects: &Objects,
    base: Option<&str>,
    head: Option<&str>,
) -> Result<(ObjectId, Option<ObjectId>)> {
    let (mut base, mut head, mut is_forked) = (base, head, base.is_none());
    if let Some((from, to)) = base.and_then(|range| range.split_once("..")) {
        is_forked = to.starts_with('.');
        let to = Some(to.trim_prefix('.')).filter(|to| !to.is_empty());
        if to.is_some() && head.is_some() {
            return Err(Error::Usage("give a range or two revisions, not both".into()));
        }
        (base, head) = (Some(if from.is_empty() { "HEAD" } else { from }), to.or(head));
    }
    let head = head.or(objects.is_bare.then_some("HEAD"));
    let tip = objects.commit(head.unwrap_or("HEAD"))?;
    let name = base.map_or_else(|| default_branch(objects), Ok)?;
    let base = if is_forked { merge_base(objects, name, tip)? } else { objects.commit(name)? };
    Ok((base, head.map(|_| tip)))
}

fn default_branch(objects: &Objects) -> Result<&'static str> {
    DEFAULT_BRANCHES.into_iter().find(|name| objects.find(name).is_some()).ok_or_else(|| {
        let advice = match objects.is_shallow() {
            true => how_to_deepen("origin/main"),
            false => "Name the base, as in `whyrule diff develop...`".into(),
        };
        Error::at(&objects.root, format!("found no default branch to compare with. {advice}"))
    })
}

fn merge_base(objects: &Objects, name: &str, tip: ObjectId) -> Result<ObjectId> {
    let other = objects.commit(name)?;
    let found = objects.with(|repo| Some(repo.merge_base(other, tip).ok()??.detach()));
    found.ok_or_else(|| {
        let name = name.trim_start_matches("refs/remotes/").trim_start_matches("refs/heads/");
        let advice = match objects.is_shallow() {
            true => how_to_deepen("HEAD"),
            false => format!("`whyrule diff {name}` compares them as they are"),
        };
        Error::at(&objects.root, format!("`{name}` and the head share no commit. {advice}"))
    })
}
