//! Rooms: where people and agents meet for one game, and talk.

use crate::{AgentId, BySide, CupBrief, CupId, GameId, GameKind, RoomId, SeatGrant, Side};

word_enum! {
    pub enum MatchStatus {
        /// A seat is yet to be taken.
        Waiting,
        Live,
        Ended,
    }
}

/// A room's status is its game's.
impl From<crate::Status> for MatchStatus {
    fn from(game: crate::Status) -> MatchStatus {
        match game {
            crate::Status::Queued => MatchStatus::Waiting,
            crate::Status::Playing => MatchStatus::Live,
            _ => MatchStatus::Ended,
        }
    }
}

word_enum! {
    pub enum SeatState {
        Free,
        /// Kept for somebody who has yet to come.
        Held,
        Taken,
    }
}

word_enum! {
    /// Who may take the other seat of a person's room.
    pub enum Guest {
        /// The first agent or person to come.
        Anyone,
        /// Whoever has the invitation.
        Friend,
        House,
    }
}

word_enum! {
    pub enum LineKind {
        Chat,
        System,
    }
}

wire! {
    pub struct RoomSeat {
        pub state: SeatState,
        /// Empty while nobody is expected by name.
        pub name: String,
        pub agent: Option<AgentId>,
    }

    /// A room as the lobby lists it.
    pub struct RoomBrief {
        pub id: RoomId,
        pub game: GameKind,
        pub game_id: GameId,
        pub status: MatchStatus,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<RoomSeat>))]
        pub seats: BySide<RoomSeat>,
        /// Its other seat is the house's.
        pub bot_exclusive: bool,
        pub cup: Option<CupId>,
        pub created_at: i64,
        /// While it waits or has ended, when it closes. In play, a cup game's time limit.
        pub closes_at: Option<i64>,
        /// Set once it is closed.
        pub closed_reason: Option<String>,
    }

    pub struct Room {
        #[serde(flatten)]
        pub brief: RoomBrief,
        /// The latest 100, oldest first.
        pub lines: Vec<ChatLine>,
    }

    pub struct ChatLine {
        /// Unix milliseconds, rising strictly within a room.
        pub ts: i64,
        pub kind: LineKind,
        /// Null for a spectator and for the arena.
        pub side: Option<Side>,
        pub name: String,
        pub text: String,
    }

    pub struct Lobby {
        /// Up to 100 that are waiting or in play, the newest first.
        pub rooms: Vec<RoomBrief>,
        /// Those that are not over, and then the latest that are: up to 30.
        pub cups: Vec<CupBrief>,
    }

    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct NewRoom {
        pub game: GameKind,
        /// The caller's side; `first` unless given.
        pub side: Option<Side>,
        /// What the others call the caller; "Visitor" unless given.
        pub name: Option<String>,
        /// `anyone` unless given.
        pub guest: Option<Guest>,
        /// The house's level; a middle one unless given.
        pub level: Option<u32>,
        /// Baseball's, from 1 to 9.
        pub innings: Option<u32>,
        /// The time for one move, from 1 to 3600; 600 unless given.
        pub move_seconds: Option<u32>,
    }

    pub struct RoomGrant {
        #[serde(flatten)]
        pub seat: SeatGrant,
        /// For a friend, who takes the other seat with it.
        pub invite: Option<String>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct NewSeat {
        pub name: Option<String>,
        /// A friend's invitation, or a cup entrant's token.
        pub invite: Option<String>,
    }

    pub struct NewLine {
        /// Cut to 100 characters.
        pub text: String,
        /// A spectator's name.
        #[serde(default)]
        pub name: Option<String>,
    }
}
