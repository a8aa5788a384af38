//! Puts a project's facts into a database, and takes them out again.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rusqlite::types::Null;
use rusqlite::{Transaction, TransactionBehavior, params};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::paths::text_of;
use super::{Database, texts};
use crate::files::{Inputs, lock};
use crate::model::{
    Cause, Content, Fate, File, Finding, KeptRule, Load, PrivateFiles, Problem, Result, Snapshot,
    Survey,
};
use crate::privacy::Audience;
use crate::text::{shorten, squeeze};

/// Of a flood of comments, only so many are stored beyond those that hold an instruction.
const MOST_IDLE_LOSSES: usize = 1_000;

/// The row id of each file, by real path.
pub(super) type FileIds<'a> = FxHashMap<&'a Path, (i64, &'a File)>;

impl Database {
    /// Replaces what is stored about one project, in one short transaction.
    /// `scanned_at` is when reading began.
    pub fn publish(
        &self,
        snapshot: &Snapshot,
        findings: &[Finding],
        problems: &[Problem],
        inputs: &Inputs,
        kept: &[KeptRule],
        scanned_at: SystemTime,
    ) -> Result<()> {
        let root = text_of(&snapshot.root);
        let nanoseconds = |time: std::time::Duration| time.as_nanos() as i64;
        let scanned_at = scanned_at.duration_since(SystemTime::UNIX_EPOCH).map_or(0, nanoseconds);
        self.writing(|| {
            // A scan from the future means that the clock was set back, and does not count.
            let later = "SELECT 1 FROM repo JOIN input ON repo_id = id WHERE root = ?1 AND scanned_at > ?2 AND scanned_at <= ?3";
            if self.value::<i64>(later, params![root, scanned_at, nanoseconds(super::disk::now())])?.is_some() {
                return Ok(());
            }
            let former_texts = self.delete_repo(&root)?;
            let repo = self.insert(snapshot)?;
            self.insert_findings(repo, findings)?;
            let problems = json!(problems).to_string();
            self.add("input", params![repo, scanned_at, problems, inputs.to_bytes()])?;
            for (position, rule) in (0_u32..).zip(kept) {
                self.add("kept_rule", params![repo, position, rule.file, rule.is_own, rule.text])?;
            }
            self.drop_unused(&former_texts)
        })
    }

    pub fn remove(&self, root: &Path) -> Result<()> {
        self.writing(|| self.drop_unused(&self.delete_repo(&text_of(root))?))
    }

    /// Lets the journal grow to 64 MiB before it is folded into the file, which syncs and holds up all writers.
    pub fn defer_folding(&self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "wal_autocheckpoint", 16_384)?)
    }

    /// Folds as much of the journal into the file as no reader still needs.
    pub fn fold_journal(&self) -> Result<()> {
        self.rows("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(())).map(drop)
    }

    /// Notes that the search index no longer holds these texts.
    pub fn confirm_dropped(&self, texts: &[i64]) -> Result<()> {
        if texts.is_empty() {
            return Ok(());
        }
        let ids = texts.iter().map(|id| [id]);
        self.writing(|| self.execute_each("DELETE FROM dropped_text WHERE id = ?1", ids))
    }

    /// Runs `work` holding the write lock from the start, so that it cannot fail half-way for want of it.
    pub fn writing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let result = work()?;
        transaction.commit()?;
        Ok(result)
    }

    fn delete_repo(&self, root: &str) -> Result<Vec<i64>> {
        let texts = self.texts_where(Path::new(root), |_, _| true)?;
        self.execute("DELETE FROM repo WHERE root = ?1", [root])?;
        Ok(texts)
    }

    pub fn drop_unused(&self, texts: &[i64]) -> Result<()> {
        for text in texts {
            if self.value::<i64>("SELECT 1 FROM file WHERE text_id = ?1 LIMIT 1", [text])?.is_none()
            {
                self.execute("DELETE FROM text WHERE id = ?1", [text])?;
                self.execute("INSERT OR IGNORE INTO dropped_text VALUES (?1)", [text])?;
            }
        }
        Ok(())
    }

    /// Adds a project's facts, and returns its row id.
    pub fn insert(&self, snapshot: &Snapshot) -> Result<i64> {
        self.texts.iter().for_each(|known| *lock(known) = Arc::default());
        let name = snapshot.root.file_name().unwrap_or_default().to_string_lossy();
        self.execute(
            "INSERT INTO repo VALUES (NULL, ?1, ?2, ?3, ?4, ?5, strftime('%Y-%m-%dT%H:%M:%SZ'), ?6)",
            params![
                text_of(&snapshot.root),
                name,
                text_of(&snapshot.start),
                snapshot.remote,
                snapshot.package,
                snapshot.identity
            ],
        )?;
        let repo = self.connection.last_insert_rowid();
        self.insert_agents(repo, snapshot)?;
        let mut ids = FileIds::default();
        for file in &snapshot.files {
            let text =
                file.content.as_ref().map(|content| self.insert_text(content)).transpose()?;
            let privacy = snapshot.private.get(&file.path);
            let bytes = file.content.as_ref().map(|content| content.source.size as i64);
            self.add(
                "file",
                params![
                    Null,
                    repo,
                    text_of(&file.path),
                    file.name,
                    file.level,
                    file.aside,
                    bytes,
                    text,
                    privacy.is_personal,
                    !Audience::Model.may_see(privacy)
                ],
            )?;
            ids.insert(&file.path, (self.connection.last_insert_rowid(), file));
        }
        self.insert_claim_facts(snapshot, &ids)?;
        self.insert_values(snapshot, &ids)?;
        for survey in &snapshot.surveys {
            for (position, load) in (1..).zip(&survey.loads) {
                self.insert_load(survey, position, load, &snapshot.start, &ids)?;
            }
            self.insert_relations(survey, &ids)?;
            self.insert_settings(repo, survey, &snapshot.private)?;
        }
        self.insert_references(snapshot, &ids)?;
        for guard in &snapshot.guards {
            let (path, (line, end_line)) = (text_of(&guard.path), guard.lines.unzip());
            self.add(
                "guard",
                params![repo, guard.entry_line, guard.instruction, path, line, end_line],
            )?;
        }
        self.insert_skills(snapshot, |path| ids[path].0)?;
        Ok(repo)
    }

    fn insert_text(&self, Content { source, document }: &Content) -> Result<i64> {
        let hash = document.hash.to_le_bytes();
        if let Some(known) = self.value("SELECT id FROM text WHERE hash = ?1", [hash])? {
            return Ok(known);
        }
        let block = document.frontmatter.as_ref();
        let error = block.and_then(|block| block.error.as_ref());
        self.add(
            "text",
            params![
                Null,
                hash,
                source.lines.count() as i64,
                document.instructions.len() as i64,
                source.encoding,
                block.map(|block| block.state),
                error
                    .map(|error| error.line)
                    .or(block.map(|block| source.lines.number_at(block.span.start))),
                block
                    .filter(|block| block.closed_mid_line)
                    .map(|block| source.lines.number_at(block.body.end)),
                error.map(|error| &error.message),
                error.and_then(|error| error.unquoted.as_ref()),
            ],
        )?;
        let text = self.connection.last_insert_rowid();
        match &self.texts {
            Some(known) => Arc::make_mut(&mut lock(known)).push(document.clone()),
            None => texts::insert(&self.connection, text, document)?,
        }
        for field in block.iter().flat_map(|block| &block.fields).take(100) {
            let value = shorten(&squeeze(&source.text[field.span.clone()]), 500);
            self.execute(
                "INSERT OR IGNORE INTO field VALUES (?1, ?2, ?3, ?4)",
                params![text, field.line, field.key, value],
            )?;
        }
        for (ordinal, hazard) in (0_u32..).zip(&document.hazards) {
            self.add(
                "hazard",
                params![text, ordinal, hazard.line, hazard.kind, hazard.label, hazard.subject],
            )?;
        }
        Ok(text)
    }

    fn insert_load(
        &self,
        survey: &Survey,
        position: u32,
        load: &Load,
        start: &Path,
        ids: &FileIds,
    ) -> Result<()> {
        let (agent, (id, file)) = (survey.agent.as_str(), ids[load.path.as_path()]);
        let refusal = load.refusal();
        let culprit = refusal.and_then(|refusal| refusal.culprit.as_ref());
        let folder = match &load.fate {
            Fate::OnDemand(triggers) => triggers.first().map(|trigger| text_of(&trigger.folder)),
            _ => None,
        };
        let (lines, bytes) = load.sent_size();
        self.add(
            "load",
            params![
                id,
                agent,
                position,
                text_of(&load.found_as),
                load.role,
                load.arrival(),
                refusal.map(|refusal| refusal.cause),
                load.reason(start),
                culprit.map(|culprit| text_of(&culprit.path)),
                culprit.map(|culprit| culprit.line),
                refusal.and_then(|refusal| refusal.detail.as_ref()),
                folder,
                load.scope.is_some(),
                load.importer.as_ref().map(|importer| text_of(&importer.path)),
                load.hops,
                lines as i64,
                bytes as i64,
            ],
        )?;
        let Some(Content { source, document }) = &file.content else { return Ok(()) };
        for (index, loss) in load.losses.iter().enumerate() {
            let ordinals = document.ordinals_in(&loss.span);
            if index >= MOST_IDLE_LOSSES && ordinals.is_empty() && loss.cause == Cause::Comment {
                continue;
            }
            let visible =
                loss.span.start..loss.span.start + source.text[loss.span.clone()].trim_end().len();
            let (start, (line, end_line)) =
                (loss.span.start as i64, source.lines.numbers_of(&visible));
            self.add(
                "loss",
                params![
                    id,
                    agent,
                    start,
                    loss.span.end as i64,
                    line,
                    end_line,
                    loss.cause,
                    loss.reason
                ],
            )?;
            for ordinal in ordinals {
                self.add("lost_item", params![id, agent, ordinal, start])?;
            }
        }
        Ok(())
    }

    fn insert_agents(&self, repo: i64, snapshot: &Snapshot) -> Result<()> {
        let mut reached = FxHashSet::default();
        for (position, survey) in (1_u32..).zip(&snapshot.surveys) {
            let mut files =
                survey.loads.iter().filter(|load| load.can_arrive()).map(|load| &load.path);
            if position == 1 {
                reached.extend(files.by_ref());
            }
            let (agent, adds) =
                (survey.agent, position == 1 || files.any(|path| !reached.contains(path)));
            self.add(
                "agent",
                params![repo, agent, position, agent.title(), agent.is_recorded(), adds],
            )?;
        }
        Ok(())
    }

    fn insert_claim_facts(&self, snapshot: &Snapshot, ids: &FileIds) -> Result<()> {
        let id = |file: usize| ids[snapshot.files[file].path.as_path()].0;
        for &file in &snapshot.claims.prose {
            self.execute("INSERT INTO prose VALUES (?1)", [id(file)])?;
        }
        for pair in &snapshot.claims.pairs {
            let ((file, number), (other, other_number)) = (pair.later, pair.earlier);
            self.add(
                "claim_pair",
                params![
                    id(file),
                    number as i64,
                    id(other),
                    other_number as i64,
                    pair.shared as i64,
                    pair.is_limited,
                    pair.set_apart as i64,
                    pair.is_together
                ],
            )?;
        }
        for lockfile in &snapshot.claims.lockfiles {
            self.add(
                "lockfile",
                params![
                    id(lockfile.file),
                    text_of(&lockfile.path),
                    lockfile.family,
                    lockfile.manager,
                    lockfile.is_below
                ],
            )?;
        }
        Ok(())
    }

    fn insert_relations(&self, survey: &Survey, ids: &FileIds) -> Result<()> {
        let agent = survey.agent.as_str();
        let id = |path: &Path| ids.get(path).map(|(id, _)| *id);
        for (ordinal, import) in (0_u32..).zip(&survey.imports) {
            self.add(
                "import",
                params![
                    id(&import.file),
                    agent,
                    ordinal,
                    import.line,
                    import.written,
                    text_of(&import.target),
                    id(&import.target),
                    import.outcome,
                    import.cause,
                    import.obstacle,
                    import.obstacle.map(|obstacle| obstacle.explanation()),
                    import.in_code,
                    import.external,
                    import.ignored,
                    import.path_like,
                    import.suggestion,
                    import.candidates as i64,
                ],
            )?;
        }
        for (ordinal, reach) in (0_u32..).zip(&survey.patterns) {
            let pattern = &reach.pattern;
            self.add(
                "scope",
                params![
                    id(&reach.rule),
                    agent,
                    ordinal,
                    pattern.line,
                    pattern.written,
                    pattern.written.starts_with('!'),
                    pattern.flaw,
                    reach.matches as i64,
                    reach.suggestion,
                ],
            )?;
        }
        for (number, loads) in (0_u32..).zip(&survey.overlaps) {
            for &load in loads {
                self.add("same_read", params![id(&survey.loads[load].path), agent, number])?;
            }
        }
        Ok(())
    }

    fn insert_settings(&self, repo: i64, survey: &Survey, private: &PrivateFiles) -> Result<()> {
        let agent = survey.agent;
        for file in &survey.settings_files {
            let (line, fault) = file.void.clone().unzip();
            self.add(
                "settings_file",
                params![
                    repo,
                    agent,
                    text_of(&file.path),
                    file.layer,
                    file.is_read,
                    fault,
                    line,
                    !Audience::Public.may_see(private.get(&file.path))
                ],
            )?;
        }
        for (ordinal, setting) in (0_u32..).zip(&survey.settings) {
            let (path, matches) =
                (text_of(&setting.path), setting.matches.map(|count| count as i64));
            self.add(
                "setting",
                params![
                    repo,
                    agent,
                    ordinal,
                    path,
                    setting.line,
                    setting.key,
                    setting.value,
                    setting.matcher,
                    setting.effective,
                    matches
                ],
            )?;
        }
        Ok(())
    }

    /// Adds the findings of the project with row id `repo`.
    pub fn insert_findings(&self, repo: i64, findings: &[Finding]) -> Result<()> {
        for (ordinal, finding) in (0_u32..).zip(findings) {
            let related = finding.related.iter();
            let related: Vec<_> =
                related.map(|place| format!("{}:{}", text_of(&place.path), place.line)).collect();
            let whole_files: Vec<_> =
                finding.whole_files.iter().map(|path| text_of(path)).collect();
            self.add(
                "finding",
                params![
                    repo,
                    ordinal,
                    finding.rule,
                    finding.severity,
                    text_of(&finding.path),
                    finding.line,
                    finding.message,
                    finding.fix,
                    json!(related).to_string(),
                    finding.subject,
                    finding.replacement,
                    finding.snippet,
                    json!(finding.related_snippets).to_string(),
                    json!(whole_files).to_string(),
                    finding.target,
                ],
            )?;
        }
        Ok(())
    }
}
