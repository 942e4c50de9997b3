//! Each kind of outside agent, asked over loopback.

mod hub;
mod mock;
mod prompt;
mod transport;
mod webhook;

use std::sync::Arc;
use std::time::Duration;

use model::{GameKind, Verdict};
use referee::{
    Answer, Asking, Client, Endpoint, Fault, Player, Secret, Table, TextSettings, Webhook,
};
use tokio::sync::Semaphore;

const KEY: &str = "sk-very-secret";
const AMPLE: Duration = Duration::from_secs(60);

fn endpoint(url: &str) -> Endpoint {
    Endpoint::new(&Client::trusted().unwrap(), url.parse().unwrap(), Secret::parse(KEY).unwrap())
}

fn webhook_at(endpoint: Endpoint) -> Player {
    Player::Webhook(Arc::new(Webhook { endpoint, settings: TextSettings::default() }))
}

fn start(game: GameKind) -> Box<dyn Table> {
    referee::table(game, "{}", &Default::default()).unwrap()
}

async fn ask_at(table: &dyn Table, player: &Player, time_limit: Duration, luck: u64) -> Answer {
    let asking = Asking { game_id: "g1", time_limit, cores: &Arc::new(Semaphore::new(1)), luck };
    player.ask(table, table.to_ask().unwrap(), &asking).await
}

/// Asks for the first move of Othello.
async fn ask(player: &Player, time_limit: Duration) -> Answer {
    ask_at(&*start(GameKind::Othello), player, time_limit, 0).await
}

/// Has a player take both sides to the end, and gives its answers.
async fn play_out(game: GameKind, player: &Player) -> Vec<Answer> {
    let (mut table, mut answers) = (start(game), Vec::new());
    while let Some(side) = table.to_ask() {
        let answer = ask_at(&*table, player, AMPLE, 0).await;
        answer.apply(&mut *table, side).unwrap();
        answers.push(answer);
    }
    let outcome = table.outcome().unwrap();
    assert_eq!(outcome.verdict, Verdict::Ok, "{:?}", answers.last());
    answers
}

/// Checks that the agent loses with this verdict and these words, and that nothing leaks.
#[track_caller]
fn assert_loses(answer: &Answer, expected: Verdict, words: &str) {
    let Err(Fault::Agent { verdict, message, .. }) = &answer.action else { panic!("{answer:?}") };
    assert!(*verdict == expected && message.contains(words), "{answer:?}");
    assert!(!message.contains("127.0.0.1") && !format!("{answer:?}").contains(KEY), "{answer:?}");
}

#[track_caller]
fn assert_void(answer: &Answer) {
    assert!(matches!(answer.action, Err(Fault::Arena(_))), "{answer:?}");
    assert!(!format!("{answer:?}").contains(KEY), "{answer:?}");
}

/// An address on which nothing listens for as long as the socket is held.
fn closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}
