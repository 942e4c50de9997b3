//! An Othello engine from elsewhere, run as the user's own process.

mod gtp;
mod nboard;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{Exchange, Verdict};
use rules::Side;
use sandbox::{Command, Dialogue};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::{Answer, Asking, Entry, Fault, Player, Table};

/// For loading a book and weights, and for taking in the position. It is not charged.
const PREPARATION: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gtp,
    /// Without a depth the engine keeps its own.
    NBoard {
        depth: Option<u8>,
    },
}

/// One engine in one game. Its process starts with its first move, and ends when this is dropped.
#[derive(Debug)]
pub struct Guest {
    command: Command,
    protocol: Protocol,
    session: Mutex<Option<Session>>,
}

#[derive(Debug)]
struct Session {
    dialogue: Dialogue,
    /// The moves on the engine's board, passes included.
    known: Vec<Entry<String>>,
    /// What has been said and heard for this move.
    said: String,
    heard: String,
}

/// The verdict, and the end of the sentence "The engine …".
struct Failure(Verdict, String);

impl From<io::Error> for Failure {
    fn from(_: io::Error) -> Failure {
        Failure(Verdict::Crashed, "stopped".into())
    }
}

impl Player {
    /// For one game of Othello, with no sandbox. Never make one for a stranger.
    pub fn guest(command: &Command, protocol: Protocol) -> Player {
        let guest = Guest { command: command.clone(), protocol, session: Mutex::default() };
        Player::Guest(Arc::new(guest))
    }
}

impl Guest {
    pub(crate) async fn ask(&self, table: &dyn Table, side: Side, asking: &Asking<'_>) -> Answer {
        let (mut kept, log) = (self.session.lock().await, table.log_from(0));
        let going_on = kept.take().filter(|session| log.starts_with(&session.known));
        let is_new = going_on.is_none();
        let mut session = match going_on.map_or_else(|| self.start(), Ok) {
            Ok(session) => session,
            Err(fault) => return Answer::new(Err(fault), Duration::ZERO),
        };

        let prepared = self.prepare(&mut session, &log, is_new).await;
        let start = Instant::now();
        let reply = match prepared {
            Ok(()) => self.think(&mut session, side, asking.time_limit).await,
            Err(failure) => Err(failure),
        };
        let time = start.elapsed();

        let read = reply.as_ref().ok().and_then(|reply| table.notation(reply));
        let stderr = Some(session.dialogue.take_log()).filter(|log| !log.is_empty());
        let (request, heard) =
            (std::mem::take(&mut session.said), std::mem::take(&mut session.heard));
        let action = reply.and_then(|_| judge(read.clone(), table, side)).map_err(|failure| {
            let last_words = stderr.as_ref().unwrap_or(&heard).trim().lines().next_back();
            let (verdict, message) = (failure.0, format!("The engine {}.", failure.1));
            Fault::Agent { verdict, message, detail: last_words.map(Into::into) }
        });
        if let Ok(action) = &action {
            session.known = log;
            // `genmove` plays the move on the engine's board, and `go` does not.
            if self.protocol == Protocol::Gtp {
                session.known.push(Entry { side, action: action.clone() });
            }
            *kept = Some(session);
        }
        let exchange = Exchange {
            request,
            reply: Some(Exchange::storable(heard)),
            stderr: stderr.map(Exchange::storable),
            read,
            error: action.as_ref().err().map(|fault| fault.message().into()),
            ms: time.as_millis() as u32,
            ..Exchange::default()
        };
        Answer { exchanges: vec![exchange], ..Answer::new(action, time) }
    }

    fn start(&self) -> Result<Session, Fault> {
        let dialogue = self.command.dialogue();
        let dialogue = dialogue.map_err(|why| Fault::arena("The engine could not be run.", why))?;
        Ok(Session { dialogue, known: Vec::new(), said: String::new(), heard: String::new() })
    }

    async fn prepare(
        &self,
        session: &mut Session,
        log: &[Entry<String>],
        is_new: bool,
    ) -> Result<(), Failure> {
        let news = &log[session.known.len()..];
        let told = async {
            match self.protocol {
                Protocol::Gtp => gtp::tell(session, news, is_new).await,
                Protocol::NBoard { depth } => nboard::tell(session, news, is_new, depth).await,
            }
        };
        let late = || {
            format!(
                "was not ready within {} s, and may speak another protocol",
                PREPARATION.as_secs()
            )
        };
        timeout(PREPARATION, told).await.map_err(|_| Failure(Verdict::TimeLimit, late()))?
    }

    async fn think(
        &self,
        session: &mut Session,
        side: Side,
        limit: Duration,
    ) -> Result<String, Failure> {
        let chosen = async {
            match self.protocol {
                Protocol::Gtp => gtp::choose(session, side).await,
                Protocol::NBoard { .. } => nboard::choose(session).await,
            }
        };
        let late = || format!("took more than {} ms", limit.as_millis());
        timeout(limit, chosen).await.map_err(|_| Failure(Verdict::TimeLimit, late()))?
    }
}

fn judge(read: Option<String>, table: &dyn Table, side: Side) -> Result<String, Failure> {
    let illegal = |what| Failure(Verdict::IllegalMove, what);
    let action =
        read.ok_or_else(|| illegal("answered with something that is not a move".into()))?;
    match table.objection(side, &action) {
        None => Ok(action),
        Some(why) => Err(illegal(format!("played {action}, which is not legal: {why}"))),
    }
}

impl Session {
    /// A line that cannot be written shows as the end of the output, with the engine's last words.
    async fn say(&mut self, line: &str) {
        self.said.extend([line, "\n"]);
        let _ = self.dialogue.say(line).await;
    }

    /// Skips banners and progress reports, until `wanted` makes something of a line.
    async fn hear<T>(&mut self, wanted: impl Fn(&str) -> Option<T>) -> io::Result<T> {
        loop {
            let line = self.dialogue.hear().await?;
            self.heard.extend([&line, "\n"]);
            if self.heard.len() > 2 * Exchange::TEXT_LIMIT {
                self.heard = Exchange::storable(std::mem::take(&mut self.heard));
            }
            if let Some(found) = wanted(&line) {
                return Ok(found);
            }
        }
    }
}
