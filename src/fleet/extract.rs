//! The store as it may be passed around: without what is personal, and with keys and paths that
//! mean the same on another machine. `report` and `export` both read this.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::files::with_slashes;
use crate::index;
use crate::index::refresh;
use crate::job::{Job, real};
use crate::model::{PrivateFiles, Result};
use crate::privacy::Audience;
use crate::store::{Database, Patience, to_json};
use crate::text::remote;

/// Columns with one of these endings hold a repository's own words, which stay as they are.
const VERBATIM: &[&str] =
    &["text", "heading", "lead_in", "snippet", "subject", "written", "value", "command", "pattern"];

/// A copy of the store, made to be passed around.
#[derive(Debug)]
pub struct Extract {
    /// Tells this extract from any other.
    pub shard: String,
    /// When it was made, in UTC.
    pub made_at: String,
    /// Whether it holds what is personal.
    pub is_private: bool,
    pub(super) database: Database,
    /// By root.
    pub(super) checkouts: BTreeMap<String, Checkout>,
    hashes_of_texts: FxHashMap<i64, String>,
    home: Option<String>,
}

#[derive(Debug)]
pub(super) struct Checkout {
    pub id: i64,
    /// The remote, or else the store and the path.
    pub key: String,
    pub remote: Option<String>,
}

/// Indexes `folders` and keeps to them; with none, takes the whole store as it stands.
pub fn extract(job: &Job, folders: &[PathBuf], is_private: bool) -> Result<Extract> {
    let mut roots: Vec<_> = folders.iter().map(|root| real(root)).collect::<Result<_>>()?;
    if !roots.is_empty() {
        roots = index::index_keeping_rules(job, &roots)?
            .repos
            .into_iter()
            .map(|repo| repo.repo)
            .collect();
    }
    let audience = if is_private { Audience::Store } else { Audience::Public };
    let database = job.with_database(Patience::Wait, |database| {
        refresh::catch_up(job, database, folders.is_empty().then_some(Path::new(".")))?;
        let roots = if folders.is_empty() { &database.roots()? } else { &roots };
        // Another release may have masked less, and judged differently what is private.
        for root in roots.iter().filter(|root| job.is_project(root)) {
            if database.inputs(root)?.is_none() {
                refresh::refresh(job, database, root)?;
            }
        }
        database.copy_for(audience, roots, &PrivateFiles::default(), |_| true)
    })?;
    let home = job.environment.home().map(|home| format!("{}/", with_slashes(home)));
    let sql = "SELECT id, lower(hex(randomblob(8))), strftime('%FT%TZ') FROM store";
    let (store, shard, made_at): (String, _, _) =
        database.connection().query_row(sql, [], |row| row.try_into())?;
    let checkouts =
        BTreeMap::from_iter(database.rows("SELECT id, root, remote FROM repo", [], |row| {
            let (id, root, address): (_, String, Option<String>) = row.try_into()?;
            let remote = address.as_deref().and_then(remote::key);
            let place = format!("{store}:{}", shortened(&root, home.as_deref(), "~/"));
            Ok((root, Checkout { id, key: remote.clone().unwrap_or(place), remote }))
        })?);
    if checkouts.is_empty() {
        job.note([job.store_problem("no repository is indexed; name a folder of them")]);
    }
    let hashes =
        database.rows("SELECT id, lower(hex(hash)) FROM text", [], |row| row.try_into())?;
    let hashes_of_texts = FxHashMap::from_iter(hashes);
    Ok(Extract { shard, made_at, is_private, database, checkouts, hashes_of_texts, home })
}

impl Extract {
    pub fn repo_count(&self) -> usize {
        self.checkouts.len()
    }

    /// Hands the names of the columns of `sql` and each of its rows to `take`, without holding them all.
    pub(super) fn stream(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
        mut take: impl FnMut(&[String], Vec<Value>) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.database.connection().prepare_cached(sql)?;
        let columns: Vec<String> = statement.column_names().map(Into::into).collect();
        let mut rows = statement.query(values)?;
        while let Some(row) = rows.next()? {
            take(&columns, (0..columns.len()).map(|at| to_json(row.get_ref_unwrap(at))).collect())?;
        }
        Ok(())
    }

    /// `value` without this store's row ids and this machine's folders.
    pub(super) fn portable(&self, column: &str, value: Value, root: Option<&str>) -> Value {
        match value {
            Value::Number(id) if column.ends_with("text_id") => {
                id.as_i64().and_then(|id| self.hashes_of_texts.get(&id)).cloned().into()
            }
            Value::Number(id) if is_id(column) => format!("{}:{id}", self.shard).into(),
            Value::String(text) if Some(&*text) == root => ".".into(),
            Value::String(text)
                if text.contains('/') && !VERBATIM.iter().any(|end| column.ends_with(end)) =>
            {
                let inside = shortened(&text, root.map(|root| format!("{root}/")).as_deref(), "");
                shortened(&inside, self.home.as_deref(), "~/").into()
            }
            other => other,
        }
    }
}

pub fn is_id(column: &str) -> bool {
    column == "id" || column.ends_with("_id")
}

/// `text` with `short` in place of `folder`, wherever a path starts with that.
fn shortened(text: &str, folder: Option<&str>, short: &str) -> String {
    let Some(folder) = folder else { return text.into() };
    let mut parts = text.split(folder);
    let mut result = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let is_within =
            result.ends_with(|last: char| last.is_alphanumeric() || "._-/~".contains(last));
        result.extend([if is_within { folder } else { short }, part]);
    }
    result
}
