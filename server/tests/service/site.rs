//! A running arena of a test's own, and a client for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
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

impl Database {
    /// Makes a PostgreSQL database, and gives its address.
    pub async fn create(&self) -> Option<String> {
        let Database::Postgres(server) = self else { return None };
        let name = format!("test_{:x}", rand::random::<u64>());
        let mut admin = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
        let create = sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"));
        sqlx::query(create).execute(&mut admin).await.unwrap();
        Some(format!("{server}/{name}"))
    }
}

/// A server or a worker.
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
        let mut flags: Vec<String> = flags.iter().map(ToString::to_string).collect();
        flags.extend(database.create().await.map(|url| format!("--database={url}")));
        Site::start_in(TempDir::new().unwrap(), flags).unwrap()
    }

    /// A worker if `flags` begin with that word. The error is what it printed when it was refused.
    pub fn start_in(data: TempDir, flags: Vec<String>) -> Result<Site, String> {
        let (server, address) = serve(data.path(), &flags)?;
        Ok(Site { address, data, client: referee::Client::plain().unwrap(), flags, server })
    }

    /// What it has written to standard error, in all its lives.
    pub fn log(&self) -> String {
        log(self.data.path())
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: i32) {
        // SAFETY: `kill` takes no pointer, and a child's id is ours until we have waited for it.
        assert_eq!(unsafe { libc::kill(self.pid() as i32, signal) }, 0);
    }

    pub async fn exit(&mut self) -> std::process::ExitStatus {
        eventually("the exit", async || self.server.try_wait().unwrap()).await
    }

    pub fn pid(&self) -> u32 {
        self.server.id()
    }

    /// `kill -9`, and a new start on the same data.
    pub fn crash_and_restart(&mut self) {
        self.crash();
        (self.server, self.address) = serve(self.data.path(), &self.flags).unwrap();
    }

    pub fn crash(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }

    /// A route outside the API: its status and its text.
    pub async fn page(&self, path: &str) -> (u16, String) {
        let response = self.client.get(format!("{}{path}", self.address)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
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
        Seat::of(
            &self
                .post("/games", json!({"game": game, "opponent": opponent, "side": side}))
                .await
                .ok(),
        )
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.crash();
        let log = self.log();
        if std::thread::panicking() {
            eprintln!("The log of {}:\n{log}", self.address);
        } else {
            assert!(!log.contains("panicked"), "{log}");
        }
    }
}

fn log(data: &Path) -> String {
    fs::read_to_string(data.join("log")).unwrap()
}

fn serve(data: &Path, flags: &[String]) -> Result<(Child, String), String> {
    let mut command = outflank();
    match flags.first().is_some_and(|word| word == "worker") {
        true => command.args(flags).arg("--metrics-listen=127.0.0.1:0"),
        false => command.args(["serve", "--listen=127.0.0.1:0"]).args(flags),
    };
    command.arg("--data").arg(data).env("OUTFLANK_TOP_LEVEL", "2").env("OUTFLANK_GAMES", "othello");
    command.env("OUTFLANK_REVIEW_PERCENT", "0");
    let errors = File::options().create(true).append(true).open(data.join("log")).unwrap();
    let mut server = command.stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    match line.trim().split_once(" is running at ") {
        Some((_, address)) => Ok((server, address.to_owned())),
        None => {
            assert_eq!(server.wait().unwrap().code(), Some(1), "{}", log(data));
            Err(log(data))
        }
    }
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
    pub fn of(grant: &Value) -> Seat {
        Seat {
            path: format!("/games/{}", text(&grant["id"])),
            token: text(&grant["seat_token"]).into(),
            side: text(&grant["side"]).into(),
        }
    }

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
