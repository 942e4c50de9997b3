//! What SQLite's readers and writer promise, whatever the queries.

use futures::future::join_all;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

async fn store() -> (Store, TempDir) {
    let folder = TempDir::new().unwrap();
    let settings = Settings { data: folder.path().into(), ..Settings::default() };
    let store = Store::open(&settings, "test").await.unwrap();
    sql!("CREATE TABLE marks (number BIGINT PRIMARY KEY)").run(&store).await.unwrap();
    (store, folder)
}

#[derive(Clone, Copy, Debug)]
enum Write {
    Alone,
    Committed,
    Dropped,
    Failed,
}

/// Whether it was acknowledged.
async fn write(store: &Store, how: Write, number: i64) -> bool {
    let insert = || sql!("INSERT INTO marks VALUES ($1)", number);
    if let Write::Alone = how {
        return insert().run(store).await.unwrap() == 1;
    }
    let mut tx = store.begin().await.unwrap();
    insert().run(&mut tx).await.unwrap();
    tokio::task::yield_now().await;
    match how {
        Write::Committed => tx.commit().await.is_ok(),
        Write::Failed => insert().run(&mut tx).await.is_ok(),
        _ => false,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn of_writes_that_share_a_commit_just_the_acknowledged_are_stored(
        writes in prop::collection::vec(
            prop::sample::select(&[Write::Alone, Write::Committed, Write::Dropped, Write::Failed][..]),
            1..40,
        ),
    ) {
        let (acknowledged, stored) = tokio::runtime::Runtime::new().unwrap().block_on(async {
            let (store, _folder) = store().await;
            let all = writes.iter().zip(0..).map(|(&how, number)| write(&store, how, number));
            let acknowledged = join_all(all).await;
            (acknowledged, sql!("SELECT * FROM marks ORDER BY 1").all::<i64>(&store).await.unwrap())
        });
        for ((how, acknowledged), number) in writes.iter().zip(acknowledged).zip(0..) {
            let is_kept = matches!(how, Write::Alone | Write::Committed);
            prop_assert_eq!((acknowledged, stored.contains(&number)), (is_kept, is_kept));
        }
    }
}

#[tokio::test]
async fn a_long_read_gives_each_row_once() {
    let (store, _folder) = store().await;
    let count = "WITH RECURSIVE up (n) AS (SELECT $2 UNION ALL SELECT n + 1 FROM up WHERE n < $1)
                 SELECT n FROM up";
    let numbers: Vec<i64> = sql!(count, 200_000_i64, 1_i64).all(&store).await.unwrap();
    assert!(numbers.into_iter().eq(1..=200_000));
}
