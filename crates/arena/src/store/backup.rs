//! A copy of an SQLite database that is in use.

use std::fs::File;
use std::path::{Path, PathBuf};

use sqlx::{ConnectOptions, Connection};

use super::Location;
use crate::StartError;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("there is no database at {}. Name the arena's folder with --data", .0.display())]
    NoDatabase(PathBuf),
    #[error("{} exists already, and is not overwritten", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: String },
    #[error("this copies SQLite. Back PostgreSQL up with its own pg_dump")]
    NotSqlite,
    #[error("--database must be the postgres:// address to move to, and any --from an sqlite: one")]
    NotPostgres,
    #[error("an arena has already run on that PostgreSQL database. Make a new one")]
    NotEmpty,
    #[error("{table} has {rows} rows, but {arrived} arrived. Nothing was moved")]
    Incomplete { table: String, rows: u64, arrived: u64 },
    #[error("cannot copy the database: {0}")]
    Database(String),
    #[error(transparent)]
    Start(#[from] StartError),
}

impl From<sqlx::Error> for CopyError {
    fn from(error: sqlx::Error) -> CopyError {
        CopyError::Database(error.to_string())
    }
}

/// Writes the database as it was at one moment to `file`, which is then whole or absent.
pub async fn back_up(data: &Path, url: Option<&str>, file: &Path) -> Result<(), CopyError> {
    let Location::Sqlite(options) = Location::of(data, url)? else {
        return Err(CopyError::NotSqlite);
    };
    if !options.get_filename().is_file() {
        return Err(CopyError::NoDatabase(options.get_filename().to_owned()));
    }
    if file.exists() {
        return Err(CopyError::Exists(file.to_owned()));
    }
    let unwritable = |cause: &dyn ToString| CopyError::Unwritable {
        path: file.to_owned(),
        cause: cause.to_string(),
    };
    let whole = std::path::absolute(file).map_err(|cause| unwritable(&cause))?;
    let folder = whole.parent().unwrap_or(&whole);
    // Readable by its owner alone, since it holds the hashes of PINs and private sources.
    let copy =
        tempfile::NamedTempFile::new_in(folder).map_err(|cause| unwritable(&cause.kind()))?;

    let mut connection = options.read_only(true).connect().await?;
    let vacuum = sqlx::query("VACUUM INTO $1").bind(copy.path().to_string_lossy());
    vacuum.execute(&mut connection).await?;
    connection.close().await?;

    copy.as_file().sync_all().map_err(|cause| unwritable(&cause))?;
    copy.persist_noclobber(file).map_err(|failed| unwritable(&failed.error))?;
    if cfg!(unix) {
        File::open(folder)
            .and_then(|folder| folder.sync_all())
            .map_err(|cause| unwritable(&cause))?;
    }
    Ok(())
}
