//! The store on disk: where it lies, how it is opened, and what happens when it is damaged.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Database, schema};
use crate::model::{DatabaseError, Error, Result};

/// "whyr", so that another program's database is never taken for a store.
const APPLICATION_ID: i64 = 0x7768_7972;

/// Whoever opens the store reads the whole journal first, so it must not grow long.
const SHORT_JOURNAL: u64 = 1024 * 1024;

/// Whether to wait for another process that is writing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// Fail at once.
    None,
    /// Wait for a moment, because there is a way to do without the store.
    Briefly,
    /// Wait for up to a minute.
    Wait,
}

/// The store's file, and the folder beside it for the search index and the markers.
#[derive(Debug, Clone)]
pub struct Location {
    file: PathBuf,
}

impl Location {
    /// The store at `file`.
    pub fn new(file: PathBuf) -> Self {
        Self { file }
    }

    /// The SQLite file.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The folder of the search index.
    pub fn search_folder(&self) -> PathBuf {
        self.beside("-index").join("search")
    }

    /// Opens the store, creating or migrating it first if need be.
    pub fn open(&self, patience: Patience) -> Result<Database> {
        let options = private_file();
        if let Some(folder) = self.file.parent().filter(|_| !self.file.exists()) {
            create_private_folder(folder)
                .and_then(|()| options.open(&self.file))
                .map_err(|e| self.failure(e))?;
        }
        if !self.file.is_file() {
            return Err(self.failure("it is not a regular file"));
        }
        super::budget::install();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&self.file, flags)?;
        connection.busy_timeout(Duration::from_millis(match patience {
            Patience::None => 0,
            Patience::Briefly => 1_000,
            Patience::Wait => 60_000,
        }))?;
        if self.version(&connection)? < schema::latest_version() {
            let _only_one_migrates = self.lock("migrate", patience)?;
            connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            connection.pragma_update(None, "journal_mode", "WAL")?;
            schema::migrate(&mut connection)?;
        }
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        // Folding the journal back takes three syncs. A caller in a hurry leaves a short one to the next.
        let is_short =
            || fs::metadata(self.beside("-wal")).is_ok_and(|journal| journal.len() < SHORT_JOURNAL);
        connection.set_db_config(
            DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
            patience == Patience::None && is_short(),
        )?;
        Ok(Database::new(connection))
    }

    fn version(&self, connection: &Connection) -> Result<i64> {
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let has_tables = pragma("schema_version")? > 0;
        let version = pragma("user_version")?;
        if has_tables && pragma("application_id")? != APPLICATION_ID {
            return Err(
                self.failure("it is another program's database; choose another file with --db")
            );
        }
        if version > schema::latest_version() {
            return Err(
                self.failure("a newer whyrule wrote it; upgrade, or choose another file with --db")
            );
        }
        Ok(version)
    }

    /// Takes the lock called `name` until the returned file is dropped, or the process dies.
    pub fn lock(&self, name: &str, patience: Patience) -> Result<File> {
        let folder = self.beside("-index");
        let file = create_private_folder(&folder)
            .and_then(|()| private_file().open(folder.join(format!("{name}.lock"))));
        let locked = file.and_then(|file| match patience {
            Patience::Briefly | Patience::Wait => file.lock().map(|()| file),
            Patience::None => file.try_lock().map(|()| file).map_err(io::Error::from),
        });
        locked.map_err(|error| self.failure(error))
    }

    /// Moves a damaged store aside, because it may hold events that exist nowhere else, and returns
    /// where it is now. A file that was never a store stays where it is.
    pub fn set_aside(&self) -> Result<PathBuf> {
        if !self.beside("-index").is_dir() {
            return Err(self.failure("it is not a whyrule store; choose another file with --db"));
        }
        let _only_one_moves = self.lock("migrate", Patience::Wait)?;
        let aside = format!(".damaged-{}", now().as_millis());
        for journal in ["-wal", "-shm"] {
            // The journals are usually absent.
            let _ = fs::rename(self.beside(journal), self.beside(&format!("{aside}{journal}")));
        }
        fs::rename(&self.file, self.beside(&aside)).map_err(|error| self.failure(error))?;
        Ok(self.beside(&aside))
    }

    /// Notes that the store is behind for the project at `root`, until the marker is cleared.
    pub fn mark(&self, root: &Path) -> Result<Marker> {
        let folder = self.beside("-index").join("pending");
        let file = folder.join(format!("{}-{}", now().as_nanos(), std::process::id()));
        let content = postcard::to_stdvec(root.as_os_str()).map_err(|error| self.failure(error))?;
        create_private_folder(&folder)
            .and_then(|()| fs::write(&file, content))
            .map_err(|e| self.failure(e))?;
        Ok(Marker { file, root: root.to_owned() })
    }

    /// The markers that nobody has cleared.
    pub fn markers(&self) -> Vec<Marker> {
        let entries =
            fs::read_dir(self.beside("-index").join("pending")).into_iter().flatten().flatten();
        let markers = entries.filter_map(|entry| {
            let root: OsString = postcard::from_bytes(&fs::read(entry.path()).ok()?).ok()?;
            Some(Marker { file: entry.path(), root: root.into() })
        });
        markers.collect()
    }

    /// An error about this store.
    pub fn failure(&self, cause: impl ToString) -> Error {
        Error::Store { path: self.file.clone(), cause: cause.to_string() }
    }

    pub(super) fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.file.clone().into_os_string();
        name.push(suffix);
        name.into()
    }
}

/// A note that one project has changed since it was stored.
#[derive(Debug)]
pub struct Marker {
    file: PathBuf,
    /// The project.
    pub root: PathBuf,
}

impl Marker {
    /// Removes the note.
    pub fn clear(self) {
        // Another reader may have been quicker, and a marker left behind costs one refresh.
        let _ = fs::remove_file(self.file);
    }
}

/// Whether `error` means that the database file is damaged.
pub fn is_damage(error: &Error) -> bool {
    let Error::Database(DatabaseError(error)) = error else { return false };
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

pub(super) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(super) fn private_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

pub(super) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
