//! Whom a seat is for.

use model::{AgentId, Side};

use crate::store::{Column, Row};
use crate::{Result, tokens};

#[derive(Clone)]
pub(crate) enum Occupant {
    /// An agent that the arena asks.
    Agent {
        id: AgentId,
        version: u32,
        move_ms: Option<u32>,
    },
    /// An agent that sends its own moves, as a person does.
    Pull {
        id: AgentId,
        version: u32,
    },
    Person {
        fingerprint: String,
    },
    /// In a room that is waiting.
    Vacant,
}

impl Occupant {
    pub fn person(token: &str) -> Occupant {
        Occupant::Person { fingerprint: tokens::fingerprint(token) }
    }

    pub fn move_ms(&self) -> Option<u32> {
        if let Occupant::Agent { move_ms, .. } = self { *move_ms } else { None }
    }

    pub fn agent(&self) -> Option<&AgentId> {
        if let Occupant::Agent { id, .. } | Occupant::Pull { id, .. } = self {
            Some(id)
        } else {
            None
        }
    }

    pub fn version(&self) -> Option<u32> {
        match self {
            Occupant::Agent { version, .. } | Occupant::Pull { version, .. } => Some(*version),
            _ => None,
        }
    }

    pub fn fingerprint(&self) -> Option<&String> {
        if let Occupant::Person { fingerprint } = self { Some(fingerprint) } else { None }
    }

    pub fn pulls(&self) -> bool {
        matches!(self, Occupant::Pull { .. })
    }

    pub(super) fn read(row: &Row, side: Side) -> Result<Occupant> {
        let [agent, version, move_ms, token, pulls] = match side {
            Side::First => {
                ["first_agent", "first_version", "first_move_ms", "first_token", "first_pulls"]
            }
            Side::Second => {
                ["second_agent", "second_version", "second_move_ms", "second_token", "second_pulls"]
            }
        };
        let Some(id) = Column::get(row, agent)? else {
            let fingerprint: Option<String> = Column::get(row, token)?;
            return Ok(fingerprint
                .map_or(Occupant::Vacant, |fingerprint| Occupant::Person { fingerprint }));
        };
        let version = Column::get(row, version)?;
        Ok(match Column::get(row, pulls)? {
            true => Occupant::Pull { id, version },
            false => Occupant::Agent { id, version, move_ms: Column::get(row, move_ms)? },
        })
    }
}
