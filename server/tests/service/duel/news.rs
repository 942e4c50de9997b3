use serde_json::{Value, json};

use super::{Caller, granted, start};
use crate::site::{Database, Site, list, text};

on_both_databases! {
    every_move_is_told_once_and_a_listener_can_resume,
}

pub struct Listener {
    stream: reqwest::Response,
    unread: Vec<u8>,
    pub last_id: String,
}

impl Listener {
    pub async fn open(site: &Site, query: &str, after: Option<&str>) -> Listener {
        let mut request = site.request(reqwest::Method::GET, &format!("/news?{query}"));
        if let Some(id) = after {
            request = request.header("last-event-id", id);
        }
        Listener {
            stream: request.send().await.unwrap(),
            unread: Vec::new(),
            last_id: String::new(),
        }
    }

    pub async fn next(&mut self) -> Value {
        loop {
            let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') else {
                self.unread.extend(self.stream.chunk().await.unwrap().unwrap());
                continue;
            };
            let line = String::from_utf8(self.unread.drain(..=end).collect()).unwrap();
            match line.trim_end().split_once(": ") {
                Some(("id", id)) => self.last_id = id.into(),
                Some(("data", json)) => return serde_json::from_str(json).unwrap(),
                _ => {}
            }
        }
    }

    /// One room's events, up to its end.
    async fn until_end(&mut self, room: &Value) -> Vec<Value> {
        let mut heard: Vec<Value> = Vec::new();
        while heard.last().is_none_or(|news| news["event"] != "ended") {
            heard.extend(Some(self.next().await).filter(|news| news["room"] == *room));
        }
        heard
    }
}

async fn every_move_is_told_once_and_a_listener_can_resume(database: Database) {
    let site = start(database, &[]).await;
    site.get("/news?events=danced").await.refused(400, "bad_request");
    let mut listener = Listener::open(&site, "game=baseball", None).await;
    let (room, seats) =
        Caller::register(&site, "Ace").await.create(&site, json!({"innings": 2})).await;
    granted(seats[0].call(&site, "act", json!({"op": "set_pitch", "pitch": "bbb"})).await);
    while listener.next().await["room"] != room {}
    let started = listener.last_id.clone();
    let (last, _) = tokio::join!(seats[0].play_out(&site), seats[1].play_out(&site));

    let (heard, game) = (listener.until_end(&room).await, site.over(&last["game_id"]).await);
    let of = |kind: &'static str| heard.iter().filter(move |news| news["event"] == kind);
    assert_eq!(
        of("moved").map(|news| news["move"].clone()).collect::<Vec<_>>(),
        list(&game["moves"])
    );
    assert_eq!(of("scored").next_back().unwrap()["scores"], game["scores"]);
    assert!(text(&heard.last().unwrap()["text"]).starts_with("Ace beats Ace"));
    assert_eq!(of("started").count(), 0);

    assert_eq!(Listener::open(&site, "", Some(&started)).await.until_end(&room).await, heard);
    assert_eq!(
        Listener::open(&site, "events=ended", Some("elsewhere-7")).await.next().await["event"],
        "gap"
    );
}
