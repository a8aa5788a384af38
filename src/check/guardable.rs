//! Which instructions can become guards, so that a finding advises `enforce` only where that works.

use std::path::Path;

use crate::model::{Finding, Load, Role, Snapshot};
use crate::parse::wording;
use crate::privacy::Audience;

/// Whether the text holds for whole conversations. A skill's holds only while it is in use, and the
/// agent's own notes are no instructions.
pub fn is_standing(load: &Load) -> bool {
    !load.is_skill() && load.is_prose() && load.role != Role::AutoMemory
}

/// Whether a clone of the project has the file at `path`.
pub fn is_shared(snapshot: &Snapshot, path: &Path) -> bool {
    path.starts_with(&snapshot.root)
        && Audience::Public.may_see(snapshot.private.get(path))
        && !path.ends_with("CLAUDE.local.md")
}

/// Gives its other fix to each finding whose line `enforce` would refuse.
pub fn settle_fixes(snapshot: &Snapshot, findings: &mut [Finding]) {
    for finding in findings {
        if let Some(fix) = finding.fix_without_guard.take()
            && !can_be_guard(snapshot, &finding.path, finding.line)
        {
            finding.fix = fix;
        }
    }
}

fn can_be_guard(snapshot: &Snapshot, path: &Path, line: u32) -> bool {
    let file = snapshot.files.iter().find(|file| file.path == path && file.aside.is_none());
    let loads = snapshot.surveys.iter().flat_map(|survey| &survey.loads);
    is_shared(snapshot, path)
        && loads.filter(|load| load.path == path).all(is_standing)
        && file
            .and_then(|file| wording::check_named_by(&file.content.as_ref()?.document, line))
            .is_some_and(|stated| !stated.check.unless_asked)
}
