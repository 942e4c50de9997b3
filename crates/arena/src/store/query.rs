use std::borrow::Cow;
use std::sync::Arc;

use sqlx::postgres::PgArguments;
use sqlx::query::Query as Prepared;
use sqlx::{AssertSqlSafe, PgPool, Postgres};

use super::postgres::in_time;
use super::value::Arg;
use super::{FromRow, Readers, Row, Store, Tx, Writer};
use crate::Result;

/// Builds a [`Query`] from its text and the values of `$1`, `$2`, ….
macro_rules! sql {
    ($text:expr $(, $arg:expr)* $(,)?) => {
        $crate::store::Query::new($text, vec![$($crate::store::ToArg::to_arg(&$arg)),*])
    };
}
pub(crate) use sql;

pub(crate) struct Query {
    /// Made of constants alone.
    pub(super) text: Cow<'static, str>,
    pub(super) args: Vec<Arg>,
}

/// Where a query runs: on its own, or in a transaction.
pub(crate) enum Via<'a> {
    Sqlite(&'a Arc<Readers>, &'a Writer),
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
        if let Store::Sqlite { writer, .. } = store {
            return writer.run(self, Some(aside)).await;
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

    /// For a rare write that reads whole tables, and must not hold up this thread's other tasks.
    pub async fn run_long(self, tx: &mut Tx) -> Result<u64> {
        match tx {
            Tx::Sqlite(loan) => {
                tokio::task::block_in_place(|| loan.attempt(|connection| self.run_on(connection)))
            }
            Tx::Postgres(_) => self.run(tx).await,
        }
    }

    /// Outside a transaction, only for queries that write nothing.
    pub async fn all<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<Vec<T>> {
        self.fetch(via.into()).await
    }

    pub async fn first<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<Option<T>> {
        Ok(self.fetch(via.into()).await?.into_iter().next())
    }

    pub async fn one<'a, T: FromRow>(self, via: impl Into<Via<'a>>) -> Result<T> {
        Ok(self.first(via).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    async fn execute(self, via: Via<'_>) -> Result<u64> {
        Ok(match via {
            Via::Sqlite(_, writer) => writer.run(self, None).await?,
            Via::Tx(Tx::Sqlite(loan)) => loan.attempt(|connection| self.run_on(connection))?,
            Via::Pool(pool) => in_time(self.prepared().execute(&pool)).await?.rows_affected(),
            Via::Tx(Tx::Postgres(tx)) => {
                in_time(self.prepared().execute(&mut **tx)).await?.rows_affected()
            }
        })
    }

    async fn fetch<T: FromRow>(self, via: Via<'_>) -> Result<Vec<T>> {
        let rows = match via {
            Via::Sqlite(readers, _) => return readers.fetch(self).await,
            Via::Tx(Tx::Sqlite(loan)) => {
                return loan.attempt(|connection| self.fetch_on(connection))?;
            }
            Via::Pool(pool) => in_time(self.prepared().fetch_all(&pool)).await?,
            Via::Tx(Tx::Postgres(tx)) => in_time(self.prepared().fetch_all(&mut **tx)).await?,
        };
        rows.iter().map(|row| T::from_row(&Row::Postgres(row))).collect()
    }

    fn prepared(self) -> Prepared<'static, Postgres, PgArguments> {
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
