//! The public stream of what happens in games and cups. While anyone listens, one task turns each
//! change into events by replaying the stored moves, so no game pays for being reported.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures::{Stream, StreamExt, stream};
use model::{
    BySide, CupId, CupStatus, GameId, GameKind, Happening, Millis, News, NewsOfGame, Purpose, Side,
    Status, Topic,
};
use referee::Table;
use tokio::sync::{Mutex, watch};

use crate::games::StoredGame;
use crate::store::{record, sql};
use crate::{Arena, Error, Origin, Result, now, tokens};

/// A listener can resume this many events back, and this long after the last one has left.
const KEPT: usize = 20_000;
const LINGER: Duration = Duration::from_secs(60);

/// One event as it is sent.
#[derive(Clone)]
pub struct Bulletin {
    pub id: String,
    pub event: Happening,
    pub json: Arc<str>,
    game: GameKind,
}

#[derive(Default)]
struct Reel {
    /// Tells its ids from those of another node, or of an earlier reel.
    name: String,
    next: u64,
    kept: VecDeque<Bulletin>,
}

#[derive(Default)]
pub(crate) struct Newsroom {
    reel: watch::Sender<Reel>,
    staffed: Mutex<bool>,
}

/// How far everything has been reported.
struct Told {
    since: Millis,
    /// The length of each live game's log.
    games: HashMap<GameId, usize>,
    ended: HashMap<GameId, Millis>,
    cups: HashMap<CupId, CupStatus>,
}

record! {
    struct InPlay { id: GameId, seq: u32 }
}

impl Reel {
    /// Where a listener goes on that last saw the event `id`.
    fn after(&self, id: &str) -> Option<u64> {
        let next = id.strip_prefix(&self.name)?.strip_prefix('-')?.parse::<u64>().ok()?;
        next.checked_add(1).filter(|&next| next <= self.next)
    }

    /// Some of the events from `next` on, or a gap if they are no longer kept.
    fn read(&self, next: &mut Option<u64>) -> Vec<Bulletin> {
        let skip = next.and_then(|next| next.checked_sub(self.next - self.kept.len() as u64));
        let Some(skip) = skip else {
            *next = Some(self.next);
            let (id, json) =
                (format!("{}-{}", self.name, self.next - 1), r#"{"event":"gap"}"#.into());
            return vec![Bulletin { id, event: Happening::Gap, json, game: GameKind::default() }];
        };
        let some: Vec<Bulletin> = self.kept.range(skip as usize..).take(256).cloned().collect();
        *next = next.map(|next| next + some.len() as u64);
        some
    }
}

impl Arena {
    /// The events from now on, or from after the one with the id `after`. Empty `events` means all.
    pub async fn news(
        &self,
        events: Vec<Happening>,
        game: Option<GameKind>,
        after: Option<&str>,
        origin: Origin,
    ) -> Result<impl Stream<Item = Bulletin> + use<>> {
        let place = self.live.streams.take(origin)?;
        let mut staffed = self.newsroom.staffed.lock().await;
        if !*staffed {
            let told = self.open_newsroom().await?;
            self.spawn(self.clone().report(told));
            *staffed = true;
        }
        let reel = self.newsroom.reel.subscribe();
        let next = after.map_or(Some(reel.borrow().next), |id| reel.borrow().after(id));
        let bulletins = stream::unfold((reel, next), |(mut reel, mut next)| async move {
            let some = reel.borrow_and_update().read(&mut next);
            if some.is_empty() {
                reel.changed().await.ok()?;
            }
            Some((stream::iter(some), (reel, next)))
        });
        let wanted = move |bulletin: &Bulletin| {
            _ = &place;
            let is_of_kind = events.is_empty() || events.contains(&bulletin.event);
            let is_wanted = is_of_kind && game.is_none_or(|game| game == bulletin.game);
            std::future::ready(is_wanted || bulletin.event == Happening::Gap)
        };
        Ok(bulletins.flatten().filter(wanted).take_until(self.closing.clone().cancelled_owned()))
    }

    async fn open_newsroom(&self) -> Result<Told> {
        let since = now();
        self.live.watchers.gather();
        let in_play = sql!(
            "SELECT id, (SELECT COUNT(*) FROM moves WHERE moves.game = live.id) AS seq FROM (
                 SELECT id, status FROM games WHERE queue_at IS NOT NULL
                 UNION ALL SELECT id, status FROM games WHERE deadline IS NOT NULL) AS live
             WHERE status = 'playing'"
        );
        let in_play: Vec<InPlay> = in_play.all(&self.store).await?;
        let games = in_play.into_iter().map(|game| (game.id, game.seq as usize)).collect();
        let cups = self.open_cups().await?.into_iter().map(|cup| (cup.id, cup.status)).collect();
        let reel = Reel { name: tokens::random_id(), next: 1, kept: VecDeque::new() };
        self.newsroom.reel.send_replace(reel);
        Ok(Told { since, games, ended: HashMap::new(), cups })
    }

    async fn report(self, mut told: Told) {
        let mut heard = Instant::now();
        loop {
            let _ = tokio::time::timeout(LINGER / 10, self.live.watchers.news.notified()).await;
            let started = Instant::now();
            let mut changed = self.live.watchers.gather();
            if self.live.watchers.missed.swap(false, Ordering::Relaxed) {
                changed.extend(told.games.keys().cloned().map(Topic::Game));
                changed.extend(told.cups.keys().cloned().map(Topic::Cup));
            }
            for topic in changed {
                let reported = match &topic {
                    Topic::Game(id) => self.report_game(id, &mut told).await,
                    Topic::Cup(id) => self.report_cup(id, &mut told).await,
                    _ => Ok(()),
                };
                if let Err(error) = reported.or_else(Error::unless_refused) {
                    tracing::warn!(%topic, %error, "the news is late");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    self.live.watchers.tell(&topic);
                }
            }
            // Whatever ended before `since` is old news, and need not be remembered.
            told.since = told.since.max(now() - 10 * LINGER.as_millis() as Millis);
            told.ended.retain(|_, at| *at >= told.since);
            // However much is played, reporting it takes a bounded share of the time.
            tokio::time::sleep(started.elapsed().min(Duration::from_secs(1))).await;

            let mut staffed = self.newsroom.staffed.lock().await;
            if !self.newsroom.reel.is_closed() {
                heard = Instant::now();
            } else if heard.elapsed() > LINGER {
                self.live.watchers.stop_gathering();
                *staffed = false;
                return;
            }
        }
    }

    fn publish(&self, news: &News) {
        let json = serde_json::json!(news).to_string().into();
        self.newsroom.reel.send_modify(|reel| {
            let id = format!("{}-{}", reel.name, reel.next);
            reel.kept.push_back(Bulletin { id, event: news.event, json, game: news.game });
            reel.next += 1;
            reel.kept.drain(..reel.kept.len().saturating_sub(KEPT));
        });
    }

    async fn report_cup(&self, id: &CupId, told: &mut Told) -> Result<()> {
        let cup = crate::cups::StoredCup::read(&self.store, id).await?;
        let was = told.cups.insert(id.clone(), cup.status).unwrap_or(CupStatus::Signup);
        let title = cup.brief().title();
        let (event, text) = match (cup.status, &cup.champion) {
            _ if was == cup.status || cup.ended_at.is_some_and(|at| at < told.since) => {
                return Ok(());
            }
            (CupStatus::Signup, _) => return Ok(()),
            (CupStatus::Playing, _) => (Happening::CupStarted, format!("{title} has begun.")),
            (_, Some(champion)) => (Happening::CupEnded, format!("{champion} wins {title}.")),
            (_, None) => (Happening::CupEnded, format!("{title} is called off.")),
        };
        self.publish(&News {
            event,
            game: cup.plan().game,
            text,
            cup: Some(id.clone()),
            play: None,
        });
        Ok(())
    }

    async fn report_game(&self, id: &GameId, told: &mut Told) -> Result<()> {
        let game = self.stored_game(id).await?;
        let StoredGame { fixture, progress, .. } = &game;
        if !matches!(fixture.purpose, Purpose::Ladder | Purpose::Friendly | Purpose::Cup)
            || progress.status == Status::Queued
            || progress.finished_at.is_some_and(|at| at < told.since || told.ended.contains_key(id))
        {
            return Ok(());
        }
        let (cup, began) = match &fixture.room {
            Some(room) => {
                let room = crate::rooms::StoredRoom::read(&self.store, room).await?;
                (room.cup.clone(), room.started_at.is_some())
            }
            None => (None, true),
        };
        let log = self.log_of(id).await?;
        let names = BySide::from_fn(|side| self.seat_name(fixture, side));
        let tell = |event, text, table: &dyn Table, side, action| {
            let play = NewsOfGame {
                game_id: id.clone(),
                room: fixture.room.clone(),
                names: names.clone(),
                ply: table.ply(),
                scores: table.scores(),
                side,
                action,
                verdict: progress.verdict.filter(|_| event == Happening::Ended),
            };
            self.publish(&News {
                event,
                game: fixture.game,
                text,
                cup: cup.clone(),
                play: Some(play),
            });
        };

        let known = told.games.get(id).copied();
        let mut table = game.table_after(&log[..known.unwrap_or(0).min(log.len())])?;
        if known.is_none() && began {
            let text = format!("{} meets {}.", names[Side::First], names[Side::Second]);
            tell(Happening::Started, text, &*table, None, None);
        }
        while let Some((side, action)) = log.get(table.seq()).and_then(|row| row.played()) {
            let (ply, before) = (table.ply(), table.scores());
            table.play(side, action).map_err(Error::internal)?;
            // A hidden action is no news.
            if table.ply() > ply {
                let (name, now) = (&names[side], table.scores());
                let text = match crate::duel::last_play(&*table) {
                    Some(play) => format!("{name}: {play}"),
                    None => format!("{name} plays {action}."),
                };
                tell(Happening::Moved, text, &*table, Some(side), Some(action.to_owned()));
                if now[side] > before[side] && fixture.game != GameKind::Othello {
                    let text = format!("{name} scores: {}–{}.", now[side], now[!side]);
                    tell(Happening::Scored, text, &*table, Some(side), Some(action.to_owned()));
                }
            }
        }
        told.games.insert(id.clone(), table.seq());
        if let Some(at) = progress.finished_at {
            told.games.remove(id);
            told.ended.insert(id.clone(), at);
            let text = self.result_line(fixture, progress.status, progress.winner, table.scores());
            tell(Happening::Ended, text, &*table, progress.winner, None);
        }
        Ok(())
    }
}
