-- Pull agents, and the rooms in which they and people meet.

-- The hash of a pull agent's key, and what the key may do: 'applicant', 'agent' or 'admin'.
ALTER TABLE agents ADD pull_key TEXT;
ALTER TABLE agents ADD role TEXT;
ALTER TABLE agents ADD online_until BIGINT;
CREATE INDEX agents_online ON agents (online_until) WHERE online_until IS NOT NULL;

ALTER TABLE games ADD room TEXT;
-- The seat's agent sends its own moves. A seat with neither agent nor token is vacant.
ALTER TABLE games ADD first_pulls BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE games ADD second_pulls BOOLEAN NOT NULL DEFAULT FALSE;
-- A person's or a team's name.
ALTER TABLE games ADD first_name TEXT;
ALTER TABLE games ADD second_name TEXT;
-- The time for one move of a person or pull agent, if the game sets its own.
ALTER TABLE games ADD clock_ms BIGINT;
-- Written at the end, beside `moves`.
ALTER TABLE games ADD throws TEXT NOT NULL DEFAULT '';

-- The hash of the sender's name for the call that made this move.
ALTER TABLE moves ADD request TEXT;

-- A room has its game from the start. The game is 'queued' while the room waits.
CREATE TABLE rooms (
    live_id TEXT PRIMARY KEY,
    game_id TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    started_at BIGINT,
    -- The pull agent that opened it.
    host TEXT,
    for_agents BOOLEAN NOT NULL,
    bot_exclusive BOOLEAN NOT NULL,
    -- A seat with a uid is taken. A pull agent's has the hash of its session key too.
    first_uid TEXT,
    first_key TEXT,
    first_seen BIGINT NOT NULL DEFAULT 0,
    second_uid TEXT,
    second_key TEXT,
    second_seen BIGINT NOT NULL DEFAULT 0,
    -- How long the game may last.
    limit_ms BIGINT,
    -- The timer that is running, and its whole length.
    closes_at BIGINT,
    timer_ms BIGINT,
    closed_reason TEXT,
    last_line BIGINT NOT NULL DEFAULT 0,
    -- The game's place in a cup, and whether the cup has yet to take its result in.
    cup TEXT,
    cup_round BIGINT,
    cup_tie BIGINT,
    cup_leg BIGINT,
    swapped BOOLEAN NOT NULL DEFAULT FALSE,
    unreported BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX rooms_open ON rooms (opened_at) WHERE closed_reason IS NULL;
CREATE INDEX rooms_due ON rooms (closes_at) WHERE closes_at IS NOT NULL;
CREATE UNIQUE INDEX rooms_of_cup ON rooms (cup, cup_round, cup_tie, cup_leg) WHERE cup IS NOT NULL;
CREATE INDEX rooms_unreported ON rooms (cup) WHERE unreported;

CREATE TABLE lines (
    room TEXT NOT NULL,
    ts BIGINT NOT NULL,
    kind TEXT NOT NULL,
    side TEXT,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (room, ts)
);
