use std::borrow::Cow;

use sqlx::query::Query as Prepared;
use sqlx::{AssertSqlSafe, Database, Encode, PgPool, SqliteConnection, Type};

use super::postgres::in_time;
use super::value::Arg;
use super::{FromRow, Readers, Row, Store, Tx, Writer};
use crate::Result;

/// Builds a [`Query`] from its text and the values of `$1`, `$2`, …. Cast one that is a `LIMIT`, or
/// SQLite parses the query again for every value.
macro_rules! sql {
    ($text:expr $(, $arg:expr)* $(,)?) => {
        $crate::store::Query::new($text, vec![$($crate::store::ToArg::to_arg(&$arg)),*])
    };
}
pub(crate) use sql;

pub(crate) struct Query {
    /// Made of constants alone.
    text: Cow<'static, str>,
    args: Vec<Arg>,
}

/// Where a query runs: on its own, or in a transaction.
pub(crate) enum Via<'a> {
    Sqlite(&'a Readers, &'a Writer),
    Pool(PgPool),
    Tx(&'a mut Tx),
}

impl<'a> From<&'a Store> for Via<'a> {
    fn from(store: &'a Store) -> Self {
        match store {
            Store::Sqlite { readers, writer, .. } => Via::Sqlite(readers, writer),
            Store::Postgres(postgres) => Via::Pool(postgres.pool()),
        }
    }
}

impl<'a> From<&'a mut Tx> for Via<'a> {
    fn from(tx: &'a mut Tx) -> Self {
        Via::Tx(tx)
    }
}

impl Via<'_> {
    /// For one query of several.
    pub fn again(&mut self) -> Via<'_> {
        match self {
            Via::Sqlite(readers, writer) => Via::Sqlite(readers, writer),
            Via::Pool(pool) => Via::Pool(pool.clone()),
            Via::Tx(tx) => Via::Tx(tx),
        }
    }
}

/// The text of a query whose arguments come after `before` others.
fn renumbered(text: &str, before: usize) -> String {
    let mut parts = text.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number: usize = part[..part.len() - rest.len()].parse().expect("$ marks an argument");
        format!("{text}${}{rest}", number + before)
    })
}

impl Query {
    pub fn new(text: &'static str, args: Vec<Arg>) -> Query {
        Query { text: text.into(), args }
    }

    /// Like [`Query::run`], with a second write that shares its commit and does not see its rows.
    pub async fn run_with(mut self, aside: Option<Query>, store: &Store) -> Result<u64> {
        let Some(aside) = aside else { return self.run(store).await };
        if !store.is_shared() {
            let (changed, aside) = tokio::join!(self.run(store), aside.run(store));
            return aside.and(changed);
        }
        // A transaction costs PostgreSQL several times what a small insert does.
        let first = renumbered(&aside.text, self.args.len());
        self.text = format!("WITH aside AS ({first}) {}", self.text).into();
        self.args.extend(aside.args);
        self.run(store).await
    }

    /// Runs a write and counts the rows that it changed.
    pub async fn run<'a>(self, via: impl Into<Via<'a>>) -> Result<u64> {
        self.execute(via.into()).await
    }

    /// Outside a transaction, only for queries that write nothing.
    pub async fn all<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<Vec<T>> {
        self.fetch(via.into()).await?.iter().map(T::from_row).collect()
    }

    pub async fn first<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<Option<T>> {
        self.fetch(via.into()).await?.first().map(T::from_row).transpose()
    }

    pub async fn one<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<T> {
        Ok(self.first(via).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    pub(super) async fn run_on(self, connection: &mut SqliteConnection) -> sqlx::Result<u64> {
        Ok(self.prepared().execute(connection).await?.rows_affected())
    }

    async fn execute(self, via: Via<'_>) -> Result<u64> {
        Ok(match via {
            Via::Sqlite(_, writer) => writer.run(self).await?,
            Via::Tx(Tx::Sqlite(loan)) => self.run_on(loan.connection()).await?,
            Via::Pool(pool) => in_time(self.prepared().execute(&pool)).await?.rows_affected(),
            Via::Tx(Tx::Postgres(tx)) => {
                in_time(self.prepared().execute(&mut **tx)).await?.rows_affected()
            }
        })
    }

    async fn fetch(self, via: Via<'_>) -> Result<Vec<Row>> {
        fn wrap<R>(rows: Vec<R>, variant: fn(R) -> Row) -> Vec<Row> {
            rows.into_iter().map(variant).collect()
        }
        Ok(match via {
            Via::Sqlite(readers, _) => {
                let mut reader = readers.take().await?;
                wrap(self.prepared().fetch_all(&mut *reader.0).await?, Row::Sqlite)
            }
            Via::Tx(Tx::Sqlite(loan)) => {
                wrap(self.prepared().fetch_all(loan.connection()).await?, Row::Sqlite)
            }
            Via::Pool(pool) => {
                wrap(in_time(self.prepared().fetch_all(&pool)).await?, Row::Postgres)
            }
            Via::Tx(Tx::Postgres(tx)) => {
                wrap(in_time(self.prepared().fetch_all(&mut **tx)).await?, Row::Postgres)
            }
        })
    }

    fn prepared<DB: Database>(self) -> Prepared<'static, DB, DB::Arguments>
    where
        Option<i64>: Encode<'static, DB> + Type<DB>,
        Option<bool>: Encode<'static, DB> + Type<DB>,
        Option<String>: Encode<'static, DB> + Type<DB>,
    {
        let query = match self.text {
            Cow::Borrowed(text) => sqlx::query(text),
            Cow::Owned(text) => sqlx::query(AssertSqlSafe(text)),
        };
        self.args.into_iter().fold(query, |query, arg| match arg {
            Arg::Int(value) => query.bind(value),
            Arg::Flag(value) => query.bind(value),
            Arg::Text(value) => query.bind(value),
        })
    }
}
