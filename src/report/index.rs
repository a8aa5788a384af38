//! The summary of `index`.

use std::time::Duration;

use serde_json::Value;

use super::{Screen, only_if, table};
use crate::index::update::IndexSummary;
use crate::model::{RepoSummary, Table};
use crate::text::counted;

const MOST_REPOS_SHOWN: usize = 20;

/// The repositories with the worst findings, and the totals.
pub fn summary(summary: &IndexSummary, took: Duration, screen: &Screen) -> String {
    let troubled: Vec<_> =
        summary.repos.iter().filter(|repo| repo.errors + repo.warnings > 0).collect();
    let row = |repo: &&RepoSummary| {
        let counts = [repo.errors, repo.warnings, repo.notes, repo.files, repo.instructions];
        std::iter::once(screen.path(&repo.repo).into()).chain(counts.map(Value::from)).collect()
    };
    let columns = ["repository", "errors", "warnings", "notes", "files", "instructions"];
    let rows = troubled.iter().take(MOST_REPOS_SHOWN).map(row).collect();
    let ranking = Table { columns: columns.map(Into::into).into(), rows, ..Table::default() };
    let mut text = only_if(!troubled.is_empty(), table::grid(&ranking, screen));
    let rest = troubled.len().saturating_sub(MOST_REPOS_SHOWN);
    text += &only_if(rest > 0, format!("{rest} more have findings; --json lists them all.\n"));
    let total = |count: fn(&RepoSummary) -> u32, noun| {
        counted(summary.repos.iter().map(|repo| count(repo) as usize).sum(), noun)
    };
    let IndexSummary { indexed, unchanged, dropped, .. } = *summary;
    let changes = [(indexed, "indexed"), (unchanged, "unchanged"), (dropped, "dropped")];
    let changes = changes.iter().filter(|(count, _)| *count > 0);
    let changes: Vec<_> = changes.map(|(count, what)| format!("{count} {what}")).collect();
    if changes.is_empty() {
        return "No repositories found: no folder there has a .git entry or an instruction file.\n"
            .into();
    }
    let totals = format!(
        "{} ({}) in {:.2} s: {} in {}, with {} and {}.",
        counted(summary.repos.len(), "repository"),
        changes.join(", "),
        took.as_secs_f32(),
        total(|repo| repo.instructions, "instruction"),
        total(|repo| repo.files, "file"),
        total(|repo| repo.errors, "error"),
        total(|repo| repo.warnings, "warning"),
    );
    let next = troubled.first().map(|worst| {
        let folder = screen.path(&worst.repo);
        let folder = shlex::try_quote(&folder).unwrap_or_default();
        screen.note(&format!("`whyrule check {folder}` shows the findings there."), "")
    });
    text + &screen.wrapped(&totals, "") + &next.unwrap_or_default()
}
