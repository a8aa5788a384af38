//! The store on disk: where it lies, and how it is opened and locked.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::database::Database;
use super::schema;
use crate::model::{Error, Result};

/// So that another program's database is never taken for a store.
pub(super) const APPLICATION_ID: [u8; 4] = *b"whyr";
pub(super) const NO_STORE: &str = "it is not a whyrule store; choose another file with --db";

/// Whoever opens the store reads the whole journal first, so it must not grow long.
const SHORT_JOURNAL: u64 = 1024 * 1024;

/// How many seconds to wait for another process that is writing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    None = 0,
    /// For when there is a way to do without the store.
    Briefly = 1,
    Wait = 60,
}

impl Patience {
    pub(super) fn time(self) -> Duration {
        Duration::from_secs(self as u64)
    }
}

/// The store's file. Locks, the search index and other features' files lie beside it.
#[derive(Debug, Clone)]
pub struct Location {
    file: PathBuf,
}

impl Location {
    pub fn new(file: PathBuf) -> Self {
        Self { file }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn search_folder(&self) -> PathBuf {
        self.beside("-index").join("search")
    }

    /// Opens the store, creating or migrating it first if need be.
    pub fn open(&self, patience: Patience) -> Result<Database> {
        // Keeps recovery from replacing the file meanwhile. A folder that is read-only has no lock and needs none.
        let in_use = self.lock_file("open").ok();
        if let Some(lock) = &in_use {
            lock_within(patience.time(), || lock.try_lock_shared()).map_err(|e| self.failure(e))?;
        }
        if let Some(folder) = self.file.parent().filter(|_| !self.file.exists()) {
            create_private_folder(folder)
                .and_then(|()| private_file().open(&self.file))
                .map_err(|e| self.failure(e))?;
        }
        match self.file.metadata() {
            // SQLite takes a file of one byte for an empty one.
            Ok(file) if file.is_file() && file.len() == 1 => return Err(self.failure(NO_STORE)),
            Ok(file) if file.is_file() => {}
            _ => return Err(self.failure("it is not a regular file")),
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&self.file, flags)?;
        connection.busy_timeout(patience.time())?;
        let version = self.version(&connection)?;
        if version < schema::latest_version() {
            let _only_one_migrates = self.lock("migrate", patience)?;
            if version == 0 {
                self.initialise(&connection)?;
            }
            schema::migrate(&mut connection, schema::latest_version())?;
        }
        if self.is_on_network() {
            // Only a store that was moved there has a WAL, and SQLite ends that only for its sole user.
            let _ = connection.pragma_update(None, "journal_mode", "DELETE");
        }
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        let database = Database { _in_use: in_use, ..Database::new(connection) };
        self.with_patience(database, patience)
    }

    /// The open store, for a caller with this `patience`.
    pub fn with_patience(&self, database: Database, patience: Patience) -> Result<Database> {
        database.connection.busy_timeout(patience.time())?;
        // Folding the journal back takes three syncs. A caller in a hurry leaves a short one to the next.
        let is_short =
            || fs::metadata(self.beside("-wal")).is_ok_and(|journal| journal.len() < SHORT_JOURNAL);
        database.connection.set_db_config(
            DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
            patience == Patience::None && is_short(),
        )?;
        Ok(database)
    }

    /// Makes an empty database a store.
    pub(super) fn initialise(&self, connection: &Connection) -> Result<()> {
        connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        let journal = if self.is_on_network() { "DELETE" } else { "WAL" };
        Ok(connection.pragma_update(None, "journal_mode", journal)?)
    }

    /// A WAL is coordinated through shared memory, which two machines do not have.
    fn is_on_network(&self) -> bool {
        cfg_select! {
            target_os = "linux" => {{
                // NFS, three of SMB, two of AFS, Ceph, Lustre, GPFS, 9P and FUSE.
                const REMOTE: [u32; 11] = [
                    0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x5346_414F, 0x6B41_4653,
                    0x00C3_6400, 0x0BD0_0BD0, 0x4750_4653, 0x0102_1997, 0x6573_5546,
                ];
                rustix::fs::statfs(&self.file).is_ok_and(|fs| REMOTE.contains(&(fs.f_type as u32)))
            }}
            target_os = "macos" => {{
                const MNT_LOCAL: u32 = 0x1000;
                rustix::fs::statfs(&self.file).is_ok_and(|fs| fs.f_flags & MNT_LOCAL == 0)
            }}
            _ => { self.file.canonicalize().is_ok_and(|real| real.to_string_lossy().starts_with(r"\\?\UNC\")) }
        }
    }

    fn version(&self, connection: &Connection) -> Result<i64> {
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let (version, owner) = (pragma("user_version")?, pragma("application_id")?);
        let is_new = (pragma("schema_version")?, version, owner) == (0, 0, 0);
        let cause = if owner != i64::from(i32::from_be_bytes(APPLICATION_ID)) && !is_new {
            "it is another program's database; choose another file with --db"
        } else if version > schema::latest_version() {
            "a newer whyrule wrote it; upgrade, or choose another file with --db"
        } else {
            return Ok(version);
        };
        Err(self.failure(cause))
    }

    /// Takes the lock called `name` until the returned file is dropped, or the process dies.
    pub fn lock(&self, name: &str, patience: Patience) -> Result<File> {
        let file =
            create_private_folder(&self.beside("-index")).and_then(|()| self.lock_file(name));
        let locked = file.and_then(|file| match patience {
            Patience::Briefly | Patience::Wait => file.lock().map(|()| file),
            Patience::None => file.try_lock().map(|()| file).map_err(io::Error::from),
        });
        locked.map_err(|error| self.failure(error))
    }

    pub(super) fn lock_file(&self, name: &str) -> io::Result<File> {
        private_file().read(true).open(self.beside("-index").join(format!("{name}.lock")))
    }

    pub fn failure(&self, cause: impl ToString) -> Error {
        Error::Store { path: self.file.clone(), cause: cause.to_string() }
    }

    /// The store's path with `suffix` added to its name.
    pub fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.file.clone().into_os_string();
        name.push(suffix);
        name.into()
    }
}

pub fn lock_within(time: Duration, take: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    let began = Instant::now();
    while let Err(error) = take() {
        match error {
            TryLockError::Error(error) => return Err(error),
            _ if began.elapsed() >= time => {
                return Err(io::Error::other("another process is using it"));
            }
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    Ok(())
}

pub fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn private_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
