use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use model::{Code, Problem};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller can do something about it.
    #[error(transparent)]
    Refused(#[from] Problem),
    /// Our own fault. Its cause is for the log alone.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn internal(cause: impl Display) -> Error {
        Error::Internal(cause.to_string())
    }

    /// For background work, which is simply tried again later when it is refused.
    pub(crate) fn unless_refused(self) -> Result<()> {
        if matches!(self, Error::Refused(_)) { Ok(()) } else { Err(self) }
    }

    /// What the caller is told. An internal cause goes to the log instead.
    pub fn into_problem(self) -> Problem {
        match self {
            Error::Refused(problem) => problem,
            Error::Internal(cause) => {
                tracing::error!(cause, "a request failed");
                Code::Internal.because("The arena could not do that. Nothing is lost; try again.")
            }
        }
    }
}

/// Returns a refusal with the given [`Code`] and a formatted message.
macro_rules! refuse {
    ($code:ident, $($message:tt)*) => {
        return Err(model::Code::$code.because(format!($($message)*)).into())
    };
}
pub(crate) use refuse;

/// Why the arena cannot start, in one line.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot write to {}: {cause}. Choose another folder with --data", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("another arena is running on {}. Stop it, or choose another folder with --data", .0.display())]
    InUse(PathBuf),
    #[error("--database must start with sqlite: or postgres://")]
    UnknownDatabase,
    #[error("the database was written by a newer release of Outflank, and was left untouched")]
    NewerDatabase,
    #[error("{} is not the key that this database's secrets were encrypted with. Put the original back", .0.display())]
    WrongKey(PathBuf),
    #[error(
        "nodes of an older release are using the database. Stop them all, and then start this one"
    )]
    OlderNodes,
    #[error("{0} needs a database that other nodes can share. Give --database postgres://…")]
    Alone(&'static str),
    #[error("{} is not the one that the running nodes have. Copy theirs to it", .0.display())]
    NotShared(PathBuf),
    #[error("{0}. Give the worker the same settings")]
    OtherSettings(String),
    #[error("cannot open the database: {0}")]
    Database(String),
    #[error(transparent)]
    Other(#[from] Error),
}

impl StartError {
    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> StartError {
        StartError::Unwritable { path: path.to_owned(), cause }
    }
}

impl From<sqlx::Error> for StartError {
    fn from(error: sqlx::Error) -> StartError {
        StartError::Database(error.to_string())
    }
}

/// Turns a parser's complaint into a refusal of `field`.
pub(crate) fn at<E: Display>(field: &str) -> impl Fn(E) -> Problem {
    move |why| Problem::in_field(field, why.to_string())
}
