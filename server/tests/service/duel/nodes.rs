//! Pull agents and cups on several nodes.

use serde_json::json;

use super::cups::{compete, draw, plan};
use super::news::Listener;
use super::{Caller, granted, start};
use crate::site::{Database, list};

on_postgres!(pull_agents_on_two_servers_play_a_cup_with_a_workers_house_players);

async fn pull_agents_on_two_servers_play_a_cup_with_a_workers_house_players(database: Database) {
    let a = start(database, &["--games-at-once=0", "--languages=none", "--top-level=1"]).await;
    let (b, _worker) = (a.another_server(&["--games-at-once=0"]), a.worker(&[]));
    let (cup, _) = plan(&a, json!({"game": "tictactoe"})).await;
    let agents = Caller::crowd(&a, 4).await;
    for (agent, door) in agents.iter().zip([&b, &a, &b, &a]) {
        granted(agent.call(door, "cup_signup", json!({"game": "tictactoe"})).await);
    }
    let mut news = Listener::open(&a, "events=cup_ended", None).await;
    draw(&b, &cup).await;

    let doors = [&a, &b, &a, &b];
    futures::future::join_all(agents.iter().zip(doors).map(|(agent, door)| compete(door, agent)))
        .await;
    news.next().await;
    let (here, there) = (a.get(&cup).await.ok(), b.get(&cup).await.ok());
    assert_eq!((&here["brief"]["status"], &here["rounds"]), (&json!("ended"), &there["rounds"]));
    // All three nodes move the cup on, and yet each game is opened once.
    let games = b.get(&format!("{cup}/games")).await.ok();
    assert_eq!(list(&games).len(), 14);
    assert!(list(&games).iter().all(|game| game["verdict"] == "ok"), "{games}");
}
