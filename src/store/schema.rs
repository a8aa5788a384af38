//! The migrations, and the documentation of the views that they carry.

use include_dir::{Dir, include_dir};
use rusqlite::backup::Backup;
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

use crate::model::{Result, ViewDoc};

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");

/// The migrations in the order of their numbers.
fn scripts() -> Vec<&'static str> {
    let mut files: Vec<_> = MIGRATIONS.files().collect();
    files.sort_by_key(|file| file.path());
    files.iter().filter_map(|file| file.contents_utf8()).collect()
}

pub fn latest_version() -> i64 {
    MIGRATIONS.files().count() as i64
}

/// A database in memory with the part of the schema that checks use, which `build.rs` has made.
pub fn for_checks() -> Result<Connection> {
    let (mut image, mut copy) = (Connection::open_in_memory()?, Connection::open_in_memory()?);
    image.deserialize_bytes(MAIN_DB, include_bytes!(concat!(env!("OUT_DIR"), "/checks.db")))?;
    // A deserialized database cannot outgrow 1 GiB, and is slower to write to.
    Backup::new(&image, &mut copy)?.step(-1)?;
    Ok(copy)
}

/// Runs the migrations up to `version` that have not run yet, all of them or none.
pub fn migrate(connection: &mut Connection, version: i64) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let done: i64 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (number, script) in (1..=version).zip(scripts()).skip(done as usize) {
        transaction.execute_batch(script)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    Ok(transaction.commit()?)
}

/// Every view, described by the comment above its latest definition.
pub fn views() -> Result<Vec<ViewDoc>> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection, latest_version())?;
    let mut columns = connection.prepare("SELECT name FROM pragma_table_info(?1)")?;
    let mut views: Vec<ViewDoc> = Vec::new();
    for paragraph in scripts().join("\n").replace("\r\n", "\n").split("\n\n") {
        let Some((comment, definition)) = paragraph.split_once("CREATE VIEW ") else { continue };
        let name = definition.split_whitespace().next().unwrap_or_default().to_owned();
        let (mut about, mut notes) = (Vec::new(), Vec::<String>::new());
        for line in comment.lines().filter_map(|line| line.strip_prefix("-- ")) {
            match (line.len() - line.trim_start().len(), notes.last_mut()) {
                (0, _) => about.push(line),
                (3.., Some(note)) => *note = format!("{note} {}", line.trim()),
                _ => notes.push(line.trim().to_owned()),
            }
        }
        let columns = columns.query_map([&name], |row| row.get(0))?.collect::<Result<_, _>>()?;
        views.retain(|view| view.name != name);
        views.push(ViewDoc { name, about: about.join(" "), columns, notes });
    }
    Ok(views)
}
