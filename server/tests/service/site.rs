//! A running arena of a test's own, and a client for it.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

pub enum Database {
    Sqlite,
    Postgres(String),
}

pub struct Site {
    pub address: String,
    pub data: TempDir,
    pub client: reqwest::Client,
    pub flags: Vec<String>,
    server: Child,
}

pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    /// Gives the message.
    #[track_caller]
    pub fn refused(self, status: u16, error: &str) -> String {
        assert_eq!(
            (self.status, self.body["error"].as_str()),
            (status, Some(error)),
            "{}",
            self.body
        );
        text(&self.body["message"]).to_owned()
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

pub fn outflank() -> Command {
    /// Stands where a test sets no model server or node, so that none calls a real one.
    static NOBODY: LazyLock<TcpListener> =
        LazyLock::new(|| TcpListener::bind("127.0.0.1:0").unwrap());
    let nobody = format!("http://{}", NOBODY.local_addr().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.env("OUTFLANK_MODEL_SERVER", &nobody).env("OUTFLANK_NEAR_RPC", &nobody);
    command
}

/// Tries until `attempt` gives something. The limit only keeps a broken test from hanging.
pub async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt().await {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

impl Site {
    /// An arena of Othello alone, with Random and two quick engine levels, unless `flags` says otherwise.
    pub async fn start(database: Database, flags: &[&str]) -> Site {
        let data = TempDir::new().unwrap();
        let mut flags: Vec<String> = flags.iter().map(ToString::to_string).collect();
        flags.push(format!("--data={}", data.path().display()));
        if let Database::Postgres(server) = database {
            let create = format!("CREATE DATABASE test_{:x}", rand::random::<u64>());
            flags.push(format!("--database={server}/{}", create.rsplit(' ').next().unwrap()));
            let mut admin = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
            sqlx::query(sqlx::AssertSqlSafe(create)).execute(&mut admin).await.unwrap();
        }
        let (server, address) = serve(&flags);
        let client = referee::Client::plain().unwrap();
        Site { address, data, client, flags, server }
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    /// `kill -9`, and a new start on the same data.
    pub fn crash_and_restart(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
        (self.server, self.address) = serve(&self.flags);
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/api/v1{path}", self.address))
    }

    pub async fn get(&self, path: &str) -> Reply {
        send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        send(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn post_as(&self, token: &str, path: &str, body: Value) -> Reply {
        send(self.request(Method::POST, path).bearer_auth(token).json(&body)).await
    }

    /// Polls a route until its answer is `wanted`.
    pub async fn until(&self, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(path, async || Some(self.get(path).await.ok()).filter(&wanted)).await
    }

    /// The standings, once `agents` agents have all met each other.
    pub async fn placed(&self, agents: usize) -> Vec<Value> {
        let full = |board: &Value| {
            let standings = list(&board["standings"]);
            standings.len() == agents
                && standings.iter().all(|standing| standing["opponents"] == agents - 1)
        };
        list(&self.until("/leaderboard/othello", full).await["standings"]).to_vec()
    }

    pub async fn over(&self, game: &Value) -> Value {
        self.until(&format!("/games/{}", text(game)), |game| !game["finished_at"].is_null()).await
    }

    /// Plays a pair to its end, and gives its two games.
    pub async fn pair(&self, a: &str, b: &str) -> [Value; 2] {
        let pair = self.post("/pairs", json!({"game": "othello", "a": a, "b": b})).await.ok();
        [self.over(&pair["games"][0]).await, self.over(&pair["games"][1]).await]
    }

    pub async fn sit(&self, opponent: &str, side: &str) -> Seat {
        self.sit_at("othello", opponent, side).await
    }

    pub async fn sit_at(&self, game: &str, opponent: &str, side: &str) -> Seat {
        let grant = self
            .post("/games", json!({"game": game, "opponent": opponent, "side": side}))
            .await
            .ok();
        Seat {
            path: format!("/games/{}", text(&grant["id"])),
            token: text(&grant["seat_token"]).into(),
            side: side.into(),
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

fn serve(flags: &[String]) -> (Child, String) {
    let mut command = outflank();
    command
        .args(["serve", "--listen=127.0.0.1:0"])
        .args(flags)
        .env("OUTFLANK_TOP_LEVEL", "2")
        .env("OUTFLANK_GAMES", "othello");
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address =
        line.trim().strip_prefix("Outflank is running at ").expect("the arena starts").to_owned();
    (server, address)
}

pub async fn send(request: RequestBuilder) -> Reply {
    let response = request.send().await.unwrap();
    Reply { status: response.status().as_u16(), body: response.json().await.unwrap() }
}

/// A person's place in a game.
pub struct Seat {
    pub path: String,
    pub token: String,
    side: String,
}

impl Seat {
    pub async fn send(&self, site: &Site, action: &str, ply: usize) -> Reply {
        site.post_as(
            &self.token,
            &format!("{}/moves", self.path),
            json!({"move": action, "ply": ply}),
        )
        .await
    }

    pub async fn resign(&self, site: &Site) -> Reply {
        site.post_as(&self.token, &format!("{}/resign", self.path), json!({})).await
    }

    /// The game when it is this seat's turn, or over.
    pub async fn turn(&self, site: &Site) -> Value {
        site.until(&self.path, |game| {
            game["to_move"] == *self.side || !game["finished_at"].is_null()
        })
        .await
    }

    /// Plays the first legal move each turn, and gives the finished game.
    pub async fn play_out(&self, site: &Site) -> Value {
        loop {
            let game = self.turn(site).await;
            if game["to_move"].is_null() {
                return game;
            }
            self.send(site, text(&game["legal_moves"][0]), list(&game["moves"]).len()).await.ok();
        }
    }
}
