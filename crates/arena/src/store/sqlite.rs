//! Queries on SQLite, run on the caller's thread. sqlx would hand each to a thread of its own and
//! copy every value back, which costs several times what a lookup does.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags, ToSql};

use super::value::Arg;
use super::{FromRow, Query, Row};
use crate::{Error, Result};

pub(super) fn connect(file: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(file, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.set_prepared_statement_cache_capacity(256);
    // Or SQLite parses a query anew for each run, in case its values suit a partial index. So an
    // index's condition must stand in the query's text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -8192",
    )?;
    Ok(connection)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        use ErrorCode::{CannotOpen, DiskFull, OutOfMemory, ReadOnly, SystemIoFailure};
        // Failures of the database itself, and none that a stranger's request could cause.
        if let Some(OutOfMemory | ReadOnly | SystemIoFailure | DiskFull | CannotOpen) =
            error.sqlite_error_code()
        {
            crate::nodes::clock::note_outage();
        }
        Error::internal(error)
    }
}

impl ToSql for Arg {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(match self {
            Arg::Int(Some(number)) => ValueRef::Integer(*number),
            Arg::Flag(Some(flag)) => ValueRef::Integer((*flag).into()),
            Arg::Text(Some(text)) => ValueRef::Text(text.as_bytes()),
            Arg::Int(None) | Arg::Flag(None) | Arg::Text(None) => ValueRef::Null,
        }))
    }
}

impl Query {
    fn bound<'a>(&self, connection: &'a Connection) -> rusqlite::Result<CachedStatement<'a>> {
        let mut statement = connection.prepare_cached(&self.text)?;
        for place in 1..=statement.parameter_count() {
            // To SQLite `$2` is a name, and its place is where it first appears.
            let name = statement.parameter_name(place).unwrap_or_default();
            let arg = (name.strip_prefix('$').and_then(|number| number.parse::<usize>().ok()))
                .and_then(|number| self.args.get(number - 1))
                .ok_or_else(|| rusqlite::Error::InvalidParameterName(name.to_owned()))?;
            statement.raw_bind_parameter(place, arg)?;
        }
        Ok(statement)
    }

    pub(super) fn run_on(&self, connection: &Connection) -> rusqlite::Result<u64> {
        let mut statement = self.bound(connection)?;
        let mut rows = statement.raw_query();
        while rows.next()?.is_some() {}
        Ok(connection.changes())
    }

    /// The outer error is SQLite's, and the inner one that of a row which cannot be read.
    pub(super) fn fetch_on<T: FromRow>(
        &self,
        connection: &Connection,
    ) -> rusqlite::Result<Result<Vec<T>>> {
        let mut statement = self.bound(connection)?;
        // Copied once, since asking SQLite for each name at each lookup is slow.
        let names = statement.column_names().collect::<Vec<_>>().join("\0");
        let names: Vec<&str> = names.split('\0').collect();
        statement.raw_query().mapped(|row| Ok(T::from_row(&Row::Sqlite(row, &names)))).collect()
    }
}
