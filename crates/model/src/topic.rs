use std::fmt;
use std::str::FromStr;

use crate::{AgentId, Code, CupId, GameId, GameKind, Problem, RoomId, is_id};

/// Something that can be followed live. Each of its events carries its whole state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Topic {
    /// A `HostedGame`.
    Game(GameId),
    /// A `Room`. Its moves come with its game's topic.
    Room(RoomId),
    /// The `Lobby`.
    Lobby,
    /// A `Cup`.
    Cup(CupId),
    /// The first page of a `Leaderboard`.
    Ladder(GameKind),
    /// A `HostedGame` in play, else the latest, else null. It changes as games start and end.
    Featured(GameKind),
    /// The first page of a `Card`.
    Agent(GameKind, AgentId),
    /// An `Exam`.
    Exam(String),
    /// The first page of a `VersionTest`.
    Test(String),
    /// The first page of a `Versus`.
    Versus(GameKind, AgentId, AgentId),
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Topic::Game(id) => write!(f, "game:{id}"),
            Topic::Exam(id) => write!(f, "exam:{id}"),
            Topic::Test(id) => write!(f, "test:{id}"),
            Topic::Room(id) => write!(f, "room:{id}"),
            Topic::Lobby => f.write_str("lobby"),
            Topic::Cup(id) => write!(f, "cup:{id}"),
            Topic::Ladder(game) => write!(f, "ladder:{game}"),
            Topic::Featured(game) => write!(f, "featured:{game}"),
            Topic::Agent(game, id) => write!(f, "agent:{game}:{id}"),
            Topic::Versus(game, a, b) => write!(f, "versus:{game}:{a}:{b}"),
        }
    }
}

impl FromStr for Topic {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Topic, Problem> {
        let parts: Vec<&str> = text.trim().split(':').collect();
        let game = parts.get(1).and_then(|name| name.parse().ok());
        match (&parts[..], game) {
            _ if !parts.iter().all(|part| is_id(part)) => None,
            (&["game", id], _) => Some(Topic::Game(id.into())),
            (&["exam", id], _) => Some(Topic::Exam(id.into())),
            (&["test", id], _) => Some(Topic::Test(id.into())),
            (&["room", id], _) => Some(Topic::Room(id.into())),
            (["lobby"], _) => Some(Topic::Lobby),
            (&["cup", id], _) => Some(Topic::Cup(id.into())),
            (["ladder", _], Some(game)) => Some(Topic::Ladder(game)),
            (["featured", _], Some(game)) => Some(Topic::Featured(game)),
            (&["agent", _, id], Some(game)) => Some(Topic::Agent(game, id.into())),
            (&["versus", _, a, b], Some(game)) => Some(Topic::Versus(game, a.into(), b.into())),
            _ => None,
        }
        .ok_or_else(|| {
            Code::BadRequest.because(format!(
                "\"{text:.80}\" is not a topic. Use game:ID, room:ID, lobby, cup:ID, ladder:GAME, \
                 featured:GAME, exam:ID, test:ID, agent:GAME:ID or versus:GAME:ID:ID."
            ))
        })
    }
}
