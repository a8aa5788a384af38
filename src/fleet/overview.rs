//! What the HTML report shows. `report/html/data.js` describes the shapes.

use std::path::Path;

use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::concerned;
use super::extract::Extract;
use crate::check::rules::Rule;
use crate::model::{Finding, Refusal, Result};
use crate::store::text_of;

const SUMMARY: &str = "SELECT name, indexed_at, files FROM repos WHERE repo = ?1";

/// What the agent `?2` gets in the repository at `?1`.
const WEIGHT: &str = "
    SELECT count(*), coalesce(sum(sent_bytes) FILTER (WHERE arrival = 'launch'), 0)
    FROM loads WHERE repo = ?1 AND agent = ?2 AND arrival <> 'never'";

/// The lists on the page of the repository at `?1`, by name.
const DETAILS: &[(&str, &str)] = &[
    ("files", "SELECT path, text_id FROM files WHERE repo = ?1 ORDER BY path"),
    (
        // A file with no row is simply none of that agent's.
        "loads",
        "SELECT agent, path, role, arrival, reason, hops, sent_lines, sent_bytes FROM loads
         WHERE repo = ?1 AND cause IS NOT 'foreign' ORDER BY position",
    ),
    (
        // Frontmatter and comments are dropped by design, unless a finding says that they hold instructions.
        "losses",
        "WITH swallowed AS MATERIALIZED (
             SELECT path, line FROM findings WHERE repo = ?1 AND rule IN ('REACH001', 'REACH002'))
         SELECT agent, path, line, end_line, reason, cause,
                cause NOT IN ('frontmatter', 'comment') OR EXISTS (
                    SELECT 1 FROM swallowed s WHERE s.path = x.path AND s.line BETWEEN x.line AND x.end_line) AS is_fault
         FROM losses x WHERE repo = ?1 ORDER BY line",
    ),
    (
        "lost",
        "SELECT g.agent, path, ordinal, x.line FROM files JOIN lost_item g USING (file_id)
         JOIN loss x ON (x.file_id, x.agent, x.start) = (g.file_id, g.agent, g.loss_start) WHERE repo = ?1",
    ),
    (
        // A target that is not in the report may be a path of this machine.
        "imports",
        "SELECT agent, path, line, written, iif(target_id IS NULL, NULL, target) AS target, outcome, explanation
         FROM imports WHERE repo = ?1 AND (path_like OR outcome <> 'missing') AND obstacle IS NOT 'quoted'
         ORDER BY path, line",
    ),
    (
        "skills",
        "SELECT agent, path, kind, skill, listing, limited_by, limit_reason,
                length(CAST(entry AS BLOB)) AS listed_bytes,
                iif(listing = 'cut', entry, NULL) AS listed_text
         FROM skills WHERE repo = ?1 ORDER BY skill, path",
    ),
    (
        "settings",
        "SELECT agent, path, line, key, value, matcher, effective FROM settings WHERE repo = ?1 ORDER BY line",
    ),
    ("settings_files", "SELECT agent, path, fault FROM settings_files WHERE repo = ?1 ORDER BY path"),
];

impl Extract {
    /// Hands each repository's details and each distinct text to `take`, with an id.
    /// Returns the repositories' summaries, worst first.
    pub(crate) fn overview(
        &self,
        rules: &[&Rule],
        mut take: impl FnMut(&str, Value) -> Result<()>,
    ) -> Result<Vec<Value>> {
        let mut summaries = Vec::new();
        for (number, repo) in self.database.repos()?.iter().enumerate() {
            let root = &*text_of(&repo.repo);
            let findings = self.findings(&repo.repo, rules)?;
            let mut summary = self.summary(&repo.repo)?;
            let brief = |it: &Value| json!([it["rule"], it["severity"], it["agents"]]);
            summary["findings"] = findings.iter().map(brief).collect();
            summaries.push(summary);
            let lists = DETAILS.iter().map(|(name, sql)| Ok((*name, self.objects(sql, root)?)));
            let details = lists.chain([Ok(("findings", findings))]).collect::<Result<_>>()?;
            take(&format!("repo-{number}"), details)?;
        }
        let texts = "SELECT hash, (SELECT json_group_array(json_array(line, end_line, kind, text))
                                   FROM item WHERE text_id = t.id) FROM text t";
        self.stream(texts, [], |_, row| {
            let [hash, items] = [0, 1].map(|column| row[column].as_str().unwrap_or_default());
            take(&format!("text-{hash}"), serde_json::from_str(items).unwrap_or_default())
        })?;
        Ok(summaries)
    }

    fn summary(&self, repo: &Path) -> Result<Value> {
        let root = &*text_of(repo);
        let mut summary = self.objects(SUMMARY, root)?.pop().unwrap_or_default();
        summary["remote"] = json!(self.checkouts[root].remote);
        // Tells apart the checkouts of one remote or one name, without saying where they are.
        summary["copy"] = json!(format!("{:06x}", xxh3_64(root.as_bytes()) >> 40));
        let weighed = self.database.agents(repo)?.into_iter().map(|agent| {
            let values = (root, agent.to_string());
            let (files, launch): (i64, i64) = self
                .database
                .connection()
                .prepare_cached(WEIGHT)?
                .query_row(values, |row| row.try_into())?;
            Ok(json!({
                "id": agent,
                "title": agent.title(),
                "recorded": agent.is_recorded(),
                "unread": Refusal::foreign(agent).reason,
                "files": files,
                "launch": launch,
            }))
        });
        summary["agents"] = weighed.collect::<Result<_>>()?;
        Ok(summary)
    }

    fn findings(&self, repo: &Path, rules: &[&Rule]) -> Result<Vec<Value>> {
        let root = text_of(repo);
        let portable = |text: &str| self.portable("message", text.into(), Some(&root));
        let findings = self.database.findings(repo)?.into_iter().map(|finding| {
            let rule = rules.iter().copied().find(|rule| rule.id == finding.rule);
            let related = finding.related.iter();
            let related =
                related.map(|it| json!({ "path": portable(&text_of(&it.path)), "line": it.line }));
            Ok(json!({
                "rule": finding.rule,
                "severity": finding.severity,
                "agents": concerned::agents(&self.database, repo, &finding, rule)?,
                "path": portable(&text_of(&finding.path)),
                "line": finding.line,
                "message": portable(&message_of(&finding, repo)),
                "fix": portable(&finding.fix),
                "subject": finding.subject,
                "snippet": finding.snippet,
                "related": Value::from_iter(related),
            }))
        });
        findings.collect()
    }

    /// The rows of `sql` for the repository at `root`, which is its `?1`, without their nulls.
    fn objects(&self, sql: &str, root: &str) -> Result<Vec<Value>> {
        let mut objects = Vec::new();
        self.stream(sql, [root], |names, row| {
            let fields = names.iter().zip(row).filter(|(_, value)| !value.is_null());
            let portable = |(name, value): (&String, _)| {
                (name.clone(), self.portable(name, value, Some(root)))
            };
            objects.push(Map::from_iter(fields.map(portable)).into());
            Ok(())
        })?;
        Ok(objects)
    }
}

/// The message of `finding`, with a missing file outside of `repo` as it is written, not as this machine has it.
fn message_of(finding: &Finding, repo: &Path) -> String {
    match (&finding.target, &finding.subject) {
        (Some(target), Some(written))
            if Path::new(target).is_absolute() && !Path::new(target).starts_with(repo) =>
        {
            finding.message.replace(target, written.trim_start_matches('@'))
        }
        _ => finding.message.clone(),
    }
}
