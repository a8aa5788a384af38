//! The ways in which a whole command can fail.

use std::path::PathBuf;

/// Why a command could not do its job. A fault in one file is a [`Problem`](super::Problem) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A path that the caller named cannot be used.
    #[error("{}: {cause}", path.display())]
    Path {
        /// The path.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The caller asked for something that makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A query or a rule is not valid, or tried more than reading.
    #[error("{0}")]
    Sql(String),
    /// The store cannot be opened, read or written.
    #[error("the store {}: {cause}", path.display())]
    Store {
        /// The store's file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// SQLite failed.
    #[error("SQLite: {0}")]
    Database(DatabaseError),
    /// The search index failed.
    #[error("the search index: {0}")]
    Search(String),
}

/// A failure of SQLite. It is opaque, so that the SQLite bindings are no part of this library's API.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct DatabaseError(pub(crate) rusqlite::Error);

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Database(DatabaseError(cause))
    }
}

impl Error {
    /// The message without the path that it is about.
    pub fn cause(&self) -> String {
        match self {
            Self::Path { cause, .. } | Self::Store { cause, .. } => cause.clone(),
            other => other.to_string(),
        }
    }

    /// The failure to use `path`.
    pub fn at(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        let mut cause = cause.split(" (os error").next().unwrap_or_default().to_owned();
        cause.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        Self::Path { path: path.into(), cause }
    }
}

/// A value, or the reason why a command failed.
pub type Result<T, E = Error> = std::result::Result<T, E>;
