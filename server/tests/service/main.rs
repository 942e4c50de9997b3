//! The service, through the real binary and its routes. Each test runs on SQLite, and also on
//! PostgreSQL when `OUTFLANK_TEST_POSTGRES` holds the address of a server to make databases on.

/// Declares tests that take the database to run on.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test(flavor = "multi_thread")]
            async fn $test() {
                super::$test(crate::site::Database::Sqlite).await;
            }
        )*}

        on_postgres!($($test),*);
    };
}

/// Declares tests of what only PostgreSQL can do.
macro_rules! on_postgres {
    ($($test:ident),* $(,)?) => {
        mod postgres {$(
            #[tokio::test(flavor = "multi_thread")]
            async fn $test() {
                match std::env::var("OUTFLANK_TEST_POSTGRES") {
                    Ok(server) => super::$test(crate::site::Database::Postgres(server)).await,
                    Err(_) => eprintln!("skipped: OUTFLANK_TEST_POSTGRES is not set"),
                }
            }
        )*}
    };
}

mod authors;
mod connect;
mod donations;
mod doors;
mod drafts;
mod duel;
mod exams;
mod games;
mod ladder;
#[expect(dead_code, reason = "the referee's tests use the rest")]
#[path = "../../../crates/referee/tests/agents/mock.rs"]
mod mock;
mod models;
#[cfg(target_os = "linux")]
mod operating;
mod owners;
mod people;
#[cfg(target_os = "linux")]
mod programs;
mod restart;
mod review;
mod site;
mod version_tests;
