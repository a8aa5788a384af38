//! A connection, and the few ways in which features run their queries on it.

use std::time::Duration;

use rusqlite::types::{FromSql, FromSqlError, ValueRef};
use rusqlite::{Connection, ErrorCode, Params, Row};
use serde::de::value::MapDeserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::Value;

use super::schema;
use super::texts::{self, Texts};
use crate::model::{DatabaseError, Error, Result};

/// whyrule's own readers are done by then; another program may never be.
const WAIT_FOR_READERS: Duration = Duration::from_secs(3);
/// Room for every rule and every insert.
const CACHED_STATEMENTS: usize = 256;

/// A connection with the schema in place.
#[derive(Debug)]
pub struct Database {
    pub(super) connection: Connection,
    /// A shared lock on the store, given up after the connection has closed.
    pub(super) _in_use: Option<std::fs::File>,
    /// The documents, if rules read those in place.
    pub(super) texts: Option<Texts>,
}

impl Database {
    /// An empty database in memory, without the tables that only the store needs.
    pub fn in_memory() -> Result<Self> {
        let connection = schema::for_checks()?;
        connection.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA temp_store = MEMORY")?;
        Ok(Self::new(connection))
    }

    /// The same for built-in rules only, and for one project at a time.
    pub fn for_rules() -> Result<Self> {
        let database = Self::in_memory()?;
        Ok(Self { texts: Some(texts::read_in_place(&database.connection)?), ..database })
    }

    pub(super) fn new(connection: Connection) -> Self {
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        // Otherwise SQLite plans a statement anew for each value that is bound to it. That only costs time.
        let _ =
            connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true);
        Self { connection, _in_use: None, texts: None }
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// Runs `work` against one unchanging state of the database, and undoes whatever it wrote.
    pub fn apart<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _rolled_back_on_drop = self.connection.unchecked_transaction()?;
        work()
    }

    /// Fails as damaged unless SQLite's `check`, the quick or the full one, finds the file sound.
    pub fn verify_by(&self, check: &str) -> Result<()> {
        if self.value::<String>(&format!("PRAGMA {check}(1)"), [])?.as_deref() == Some("ok") {
            return Ok(());
        }
        let damage = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
        Err(rusqlite::Error::SqliteFailure(damage, None).into())
    }

    /// Rewrites the file, so that no free page or journal keeps what was removed. Returns whether
    /// that worked, which it does not while a reader holds on to an earlier state.
    pub fn scrub(&self) -> Result<bool> {
        self.connection.execute_batch("VACUUM")?;
        self.connection.busy_timeout(WAIT_FOR_READERS)?;
        Ok(self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", [])? == Some(false))
    }

    /// Inserts one row, with a value for each column.
    pub fn add(&self, table: &str, values: &[&dyn rusqlite::ToSql]) -> Result<()> {
        let marks = ",?".repeat(values.len());
        self.execute(&format!("INSERT INTO {table} VALUES ({})", &marks[1..]), values).map(drop)
    }

    pub fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(values)?)
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_map(values, read)?.collect::<Result<_, _>>()?)
    }

    pub fn execute_each(&self, sql: &str, all: impl IntoIterator<Item: Params>) -> Result<()> {
        all.into_iter().try_for_each(|values| self.execute(sql, values).map(drop))
    }

    pub fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.rows(sql, values, |row| row.get(0))?.pop())
    }
}

/// Reads a struct whose fields have the names of the columns.
pub fn by_name<T: DeserializeOwned>(row: &Row) -> rusqlite::Result<T> {
    let values = (0..).map(|column| to_json(row.get_ref_unwrap(column)));
    let columns = MapDeserializer::new(row.as_ref().column_names().zip(values));
    Ok(T::deserialize(columns).map_err(FromSqlError::other)?)
}

/// For [`by_name`]: SQLite has numbers for booleans.
pub fn flag<'de, D: Deserializer<'de>>(column: D) -> Result<bool, D::Error> {
    Value::deserialize(column).map(|value| value == 1 || value == true)
}

/// Reads a column that holds the name of one of the model's enums.
pub fn spelt<T: std::str::FromStr>(
    row: &Row,
    column: impl rusqlite::RowIndex,
) -> rusqlite::Result<T> {
    let name = row.get_ref(column)?.as_str()?;
    Ok(name.parse().map_err(|_| FromSqlError::InvalidType)?)
}

pub fn is_damage(error: &Error) -> bool {
    let Error::Database(DatabaseError(error)) = error else { return false };
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

pub fn to_json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => {
            bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into()
        }
    }
}
