//! Rescues the events of conversations from a damaged store. All else can be read again.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, params};
use rustc_hash::FxHashMap;

use crate::model::{Event, EventAnchor, EventSource, Result};
use crate::store::{Database, spelt};

/// After so many unreadable rows in a row, the rest of a table is given up.
const LONGEST_GAP: usize = 20_000;

/// One of the user's own events, with its history's id and its former root.
type OwnEvent = (i64, Option<String>, Event);

impl Database {
    /// Copies the user's own events that can still be read from the `damaged` file. Returns how many.
    pub fn salvage(&self, damaged: &Path) -> Result<usize> {
        let Ok(old) = Connection::open_with_flags(damaged, OpenFlags::SQLITE_OPEN_READ_ONLY) else {
            return Ok(0);
        };
        // With this, SQLite reads on in a file that is cut short or whose schema is partly lost.
        let _ = old.pragma_update(None, "writable_schema", true);
        let mut events: FxHashMap<_, _> = readable(&old, "event", own_event)
            .into_iter()
            .filter_map(|(id, event)| Some((id, event?)))
            .collect();
        for (_, (id, anchor)) in readable(&old, "anchor", anchor) {
            events.entry(id).and_modify(|(.., event)| event.anchors.push(anchor));
        }
        let mut events: Vec<_> = events.into_iter().collect();
        events.sort_by_key(|(id, _)| *id);

        let place = |row: &Row| -> rusqlite::Result<(String, Option<String>)> {
            Ok((row.get("root")?, row.get("first_commit")?))
        };
        let mut count = 0;
        for (id, (root, first_commit)) in readable(&old, "history", place) {
            let own: Vec<_> = events.iter().map(|(_, own)| own).filter(|own| own.0 == id).collect();
            if own.is_empty() {
                continue;
            }
            let past = self.begin_past(Path::new(&root), "", |_| false)?;
            self.writing(|| {
                first_commit.iter().try_for_each(|sha| past.set_first_commit(sha))?;
                own.iter().try_for_each(|(_, former_root, event)| {
                    past.insert_event(event, None, false)?;
                    let sql =
                        "UPDATE event SET former_root = ?3 WHERE history_id = ?1 AND key = ?2";
                    self.execute(sql, params![past.id, event.id, former_root]).map(drop)
                })
            })?;
            count += own.len();
        }
        Ok(count)
    }
}

/// The rows of `table` that can be read, with their ids. Each is sought anew, to get past a damaged page.
fn readable<T>(
    old: &Connection,
    table: &str,
    read: impl Fn(&Row) -> rusqlite::Result<T>,
) -> Vec<(i64, T)> {
    let sql = format!("SELECT rowid, * FROM {table} WHERE rowid > ?1 ORDER BY rowid LIMIT 1");
    let Ok(mut next) = old.prepare(&sql) else { return Vec::new() };
    let (mut rows, mut last, mut gap) = (Vec::new(), 0_i64, 0);
    while gap < LONGEST_GAP {
        match next.query_row([last], |row| Ok((row.get(0)?, read(row)?))).optional() {
            Ok(None) => break,
            Ok(Some((id, row))) if id > last => {
                rows.push((id, row));
                (last, gap) = (id, 0);
            }
            _ => (last, gap) = (last.saturating_add(1), gap + 1),
        }
    }
    rows
}

fn own_event(row: &Row) -> rusqlite::Result<Option<OwnEvent>> {
    let event = Event {
        id: row.get("key")?,
        kind: spelt(row, "kind")?,
        text: row.get("text")?,
        time: row.get("time")?,
        source: spelt(row, "source")?,
        origin: row.get("origin")?,
        speaker: spelt(row, "speaker")?,
        author: row.get("author")?,
        confidence: row.get("confidence")?,
        anchors: Vec::new(),
    };
    let is_own = event.source != EventSource::Commit && !row.get::<_, bool>("shared")?;
    Ok(is_own.then_some((row.get("history_id")?, row.get("former_root")?, event)))
}

fn anchor(row: &Row) -> rusqlite::Result<(i64, EventAnchor)> {
    let (name, file) = (row.get("name")?, row.get("file")?);
    Ok((row.get("event_id")?, EventAnchor { name, file, link: spelt(row, "link")?, state: None }))
}
