//! Which of a repository's agents a finding concerns.

use std::path::Path;

use crate::check::rules::Rule;
use crate::model::{Agent, Finding, Result, Tag};
use crate::store::{Database, text_of};

/// The agents that can get the file `?2` of the repository at `?1`, or that take settings from it.
const READERS: &str = "
    SELECT agent FROM files JOIN load USING (file_id) WHERE repo = ?1 AND path = ?2 AND can_arrive
    UNION SELECT agent FROM settings_files WHERE repo = ?1 AND path = ?2";
/// The agents that the file was meant for, whether or not they get it.
const ADDRESSEES: &str =
    "SELECT agent FROM loads WHERE repo = ?1 AND path = ?2 AND cause IS NOT 'foreign'";
/// The agents that lose the file, or its line `?3`.
const LOSERS: &str = "
    SELECT agent FROM loads WHERE repo = ?1 AND path = ?2 AND cause <> 'foreign'
    UNION SELECT agent FROM losses WHERE repo = ?1 AND path = ?2 AND ?3 BETWEEN line AND end_line";
/// The agents that take the text `?3` of the file for an import.
const IMPORTERS: &str = "SELECT agent FROM imports WHERE repo = ?1 AND path = ?2 AND written = ?3 AND arrival <> 'never'";

/// The agents of the repository at `root` that `finding` of `rule` is about, the leading one first.
/// Each sign narrows them, the surest first, unless it would leave none.
pub fn agents(
    database: &Database,
    root: &Path,
    finding: &Finding,
    rule: Option<&Rule>,
) -> Result<Vec<Agent>> {
    let mut agents = database.agents(root)?;
    let named = Vec::from_iter(agents.iter().copied().filter(|&it| names(&finding.message, it)));
    let mut narrow = |to: &[Agent]| {
        if agents.iter().any(|agent| to.contains(agent)) {
            agents.retain(|agent| to.contains(agent));
        }
    };
    let (root, path) = (text_of(root), text_of(&finding.path));
    // A conflict's message quotes instructions, and its rule may name the agents of only one side.
    let is_two_sided = finding.is(Tag::TwoSided);
    if !is_two_sided {
        narrow(rule.map_or(&[], |rule| &rule.agents));
        narrow(&named);
    }
    if finding.is(Tag::Loss) {
        narrow(&select(database, LOSERS, (&root, &path, finding.line))?);
    }
    narrow(&select(database, IMPORTERS, (&root, &path, &finding.subject))?);
    narrow(&select(database, READERS, (&root, &path))?);
    narrow(&select(database, ADDRESSEES, (&root, &path))?);
    for other in finding.related.iter().filter(|_| is_two_sided) {
        narrow(&select(database, READERS, (&root, text_of(&other.path)))?);
    }
    Ok(agents)
}

fn select(database: &Database, sql: &str, values: impl rusqlite::Params) -> Result<Vec<Agent>> {
    let names: Vec<String> = database.rows(sql, values, |row| row.get(0))?;
    Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
}

/// Whether `message` names `agent`, outside of what it quotes in backticks.
fn names(message: &str, agent: Agent) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "/-_.".contains(letter);
    message.split('`').step_by(2).any(|prose| {
        prose.match_indices(agent.title()).any(|(at, title)| {
            let (before, after) = (&prose[..at], &prose[at + title.len()..]);
            !before.ends_with(is_in_word)
                && !after.starts_with(is_in_word)
                && !after.starts_with(" CLI")
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_named_only_by_its_whole_title_in_prose() {
        assert!(names("it is dropped by Codex and pi, because", Agent::Pi));
        assert!(names("it reaches Copilot CLI's model", Agent::CopilotCli));
        assert!(!names("it reaches Copilot CLI's model", Agent::Copilot));
        assert!(!names("api/pi.md and `run pi now` are gone", Agent::Pi));
    }
}
