//! Moves an SQLite arena into PostgreSQL. It knows no table: they are read from the database.

use std::path::Path;

use futures::TryStreamExt;
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

use super::{CopyError, Location, own_sqlite, postgres, schema};

/// Of JSON in one insert.
const BATCH_BYTES: usize = 1 << 20;

struct Table {
    name: String,
    columns: Vec<String>,
    /// The tables that its foreign keys name.
    parents: Vec<String>,
    rows: u64,
}

/// How far a move has got.
pub struct Moved<'a> {
    pub table: &'a str,
    pub rows: u64,
    pub of: u64,
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Each after the tables that it refers to.
async fn tables(sqlite: &mut SqliteConnection) -> sqlx::Result<Vec<Table>> {
    let names = sqlx::query_scalar(
        "SELECT name FROM sqlite_schema
         WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> '_sqlx_migrations'",
    );
    let mut unordered = Vec::new();
    for name in names.fetch_all(&mut *sqlite).await? as Vec<String> {
        let about = |query| sqlx::query_scalar(query).bind(name.clone());
        let count =
            sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {}", quoted(&name))));
        unordered.push(Table {
            columns: about("SELECT name FROM pragma_table_info($1)")
                .fetch_all(&mut *sqlite)
                .await?,
            parents: about(
                "SELECT \"table\" FROM pragma_foreign_key_list($1) WHERE \"table\" <> $1",
            )
            .fetch_all(&mut *sqlite)
            .await?,
            rows: count.fetch_one(&mut *sqlite).await?,
            name,
        });
    }
    let mut ordered = Vec::new();
    while !unordered.is_empty() {
        let waits =
            |table: &Table| unordered.iter().any(|other| table.parents.contains(&other.name));
        let next = unordered.iter().position(|table| !waits(table)).unwrap_or(0);
        ordered.push(unordered.remove(next));
    }
    Ok(ordered)
}

/// Rows travel as JSON, from which PostgreSQL reads each value as its column's type.
async fn copy(
    table: &Table,
    from: &mut SqliteConnection,
    to: &mut PgConnection,
    mut copied: impl FnMut(u64),
) -> sqlx::Result<()> {
    let (name, columns) = (quoted(&table.name), table.columns.iter());
    let fields: Vec<_> = columns
        .clone()
        .map(|column| format!("'{}', {}", column.replace('\'', "''"), quoted(column)))
        .collect();
    let columns = columns.map(|column| quoted(column)).collect::<Vec<_>>().join(", ");
    let select = format!("SELECT json_object({}) FROM {name} ORDER BY rowid", fields.join(", "));
    let insert = format!(
        "INSERT INTO {name} ({columns})
         SELECT {columns} FROM json_populate_recordset(NULL::{name}, CAST($1 AS JSON))"
    );
    let mut rows = sqlx::query_scalar::<_, String>(AssertSqlSafe(select)).fetch(from);
    loop {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(row) = rows.try_next().await?
        {
            bytes += row.len();
            batch.push(row);
        }
        let insert =
            sqlx::query(AssertSqlSafe(insert.as_str())).bind(format!("[{}]", batch.join(",")));
        copied(insert.execute(&mut *to).await?.rows_affected());
        if bytes < BATCH_BYTES {
            return Ok(());
        }
    }
}

/// Copies the stopped arena in `data`, or else at `from`, to the unused database at `url`, wholly or not at all, and
/// gives the number of rows.
pub async fn move_to_postgres(
    data: &Path,
    from: Option<&str>,
    url: &str,
    progress: impl Fn(Moved),
) -> Result<u64, CopyError> {
    let (Location::Sqlite(from), Location::Postgres(to)) =
        (Location::of(data, from)?, Location::of(data, Some(url))?)
    else {
        return Err(CopyError::NotPostgres);
    };
    if !from.get_filename().is_file() {
        return Err(CopyError::NoDatabase(from.get_filename().to_owned()));
    }
    let (mut sqlite, _lock) = own_sqlite(&from.row_buffer_size(1024)).await?;
    let mut postgres = postgres::connect(&to).await?;
    schema::migrate_postgres(&mut postgres).await?;
    let tables = tables(&mut sqlite).await?;
    let names = tables.iter().map(|table| quoted(&table.name)).collect::<Vec<_>>().join(", ");

    let mut tx = postgres.begin().await?;
    let used = || {
        sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM agents) OR EXISTS (SELECT 1 FROM nodes)")
    };
    // Before the lock too, which would hold up an arena that is running there.
    for then in [format!("LOCK {names}"), format!("TRUNCATE {names}")] {
        if used().fetch_one(&mut *tx).await? {
            return Err(CopyError::NotEmpty);
        }
        sqlx::query(AssertSqlSafe(then)).execute(&mut *tx).await?;
    }
    let (mut rows, of) = (0, tables.iter().map(|table| table.rows).sum());
    for table in &tables {
        let before = rows;
        copy(table, &mut sqlite, &mut tx, |more| {
            rows += more;
            progress(Moved { table: &table.name, rows, of });
        })
        .await?;
        if rows - before != table.rows {
            return Err(CopyError::Incomplete {
                table: table.name.clone(),
                rows: table.rows,
                arrived: rows - before,
            });
        }
    }
    // Without statistics the first queries would read whole tables.
    sqlx::query(AssertSqlSafe(format!("ANALYZE {names}"))).execute(&mut *tx).await?;
    tx.commit().await?;
    sqlite.close().await?;
    Ok(rows)
}
