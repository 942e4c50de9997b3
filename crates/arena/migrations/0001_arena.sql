-- One schema for SQLite and PostgreSQL. Times are Unix milliseconds.

CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name with its case folded, so that no two differ by case alone.
    name_key TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    built_in BOOLEAN NOT NULL,
    -- The version that new games are played by.
    version BIGINT NOT NULL,
    games_at_once BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE versions (
    agent TEXT NOT NULL REFERENCES agents (id),
    version BIGINT NOT NULL,
    -- JSON: how this version chooses a move.
    recipe TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (agent, version)
);

-- An agent in one game, with its kept totals.
CREATE TABLE entries (
    agent TEXT NOT NULL REFERENCES agents (id),
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    placed BOOLEAN NOT NULL DEFAULT FALSE,
    -- The latest point in `ratings`.
    rating BIGINT,
    wins BIGINT NOT NULL DEFAULT 0,
    draws BIGINT NOT NULL DEFAULT 0,
    losses BIGINT NOT NULL DEFAULT 0,
    people_wins BIGINT NOT NULL DEFAULT 0,
    people_draws BIGINT NOT NULL DEFAULT 0,
    people_losses BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (agent, game)
);
CREATE INDEX entries_unplaced ON entries (status) WHERE NOT placed;

CREATE TABLE ratings (
    agent TEXT NOT NULL,
    game TEXT NOT NULL,
    at BIGINT NOT NULL,
    rating BIGINT NOT NULL,
    -- With the rating in the key, a chart is read from the index alone.
    PRIMARY KEY (agent, game, at, rating)
);

CREATE TABLE pairs (
    id TEXT PRIMARY KEY,
    -- The game's name and the two agents' ids in order.
    matchup TEXT NOT NULL,
    game TEXT NOT NULL,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    -- Asked for by a visitor, not by placement.
    requested BOOLEAN NOT NULL,
    open_games BIGINT NOT NULL
);
CREATE UNIQUE INDEX pairs_open ON pairs (matchup) WHERE open_games > 0;
CREATE INDEX pairs_open_by_a ON pairs (a) WHERE open_games > 0;
CREATE INDEX pairs_open_by_b ON pairs (b) WHERE open_games > 0;

CREATE TABLE games (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    options TEXT NOT NULL,
    seed TEXT NOT NULL,
    purpose TEXT NOT NULL,
    pair TEXT,
    matchup TEXT,
    -- How many void games came before this one in its place in the pair.
    replays BIGINT NOT NULL,
    -- A seat holds an agent's version and time for a move, or the hash of a person's token.
    first_agent TEXT,
    first_version BIGINT,
    first_move_ms BIGINT,
    first_token TEXT,
    second_agent TEXT,
    second_version BIGINT,
    second_move_ms BIGINT,
    second_token TEXT,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,

    -- Set while an agent is to move: the game's place in the queue.
    queue_at BIGINT,
    lease_owner TEXT,
    lease_until BIGINT NOT NULL,
    -- Set while a person is to move.
    deadline BIGINT,

    -- Written at the end, so that reading a finished game takes this row alone.
    finished_at BIGINT,
    moves TEXT NOT NULL DEFAULT '',
    first_score BIGINT NOT NULL DEFAULT 0,
    second_score BIGINT NOT NULL DEFAULT 0,
    winner TEXT,
    verdict TEXT,
    message TEXT
);
CREATE INDEX games_queue ON games (queue_at) WHERE queue_at IS NOT NULL;
CREATE INDEX games_deadline ON games (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX games_pair ON games (pair) WHERE pair IS NOT NULL;
CREATE INDEX games_history ON games (matchup, finished_at, id) WHERE status = 'finished';
CREATE INDEX games_latest ON games (game, finished_at) WHERE status = 'finished' AND pair IS NOT NULL;
CREATE INDEX games_in_play ON games (game, created_at) WHERE status = 'playing' AND pair IS NOT NULL;

-- A game's log. The key settles every race: only one writer gets each seq.
CREATE TABLE moves (
    game TEXT NOT NULL,
    seq BIGINT NOT NULL,
    side TEXT NOT NULL,
    -- NULL closes the log of a game that was forfeited or voided.
    action TEXT,
    -- NULL where no agent was asked.
    micros BIGINT,
    memory_kb BIGINT,
    PRIMARY KEY (game, seq)
);

-- Kept totals of all games between two agents, one row for each of them.
CREATE TABLE rivalries (
    agent TEXT NOT NULL,
    game TEXT NOT NULL,
    opponent TEXT NOT NULL,
    wins BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    met_at BIGINT NOT NULL,
    PRIMARY KEY (agent, game, opponent)
);
CREATE INDEX rivalries_recent ON rivalries (agent, game, met_at, opponent, wins, draws, losses);

-- The pair that counts between two agents, one row for each of them.
CREATE TABLE counted (
    game TEXT NOT NULL,
    agent TEXT NOT NULL,
    opponent TEXT NOT NULL,
    version BIGINT NOT NULL,
    counted_at BIGINT NOT NULL,
    -- The agent has a newer version, and the pair is yet to be queued again.
    stale BOOLEAN NOT NULL,
    wins BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    timed_moves BIGINT NOT NULL,
    micros BIGINT NOT NULL,
    measured_moves BIGINT NOT NULL,
    memory_kb BIGINT NOT NULL,
    PRIMARY KEY (game, agent, opponent)
);
CREATE INDEX counted_stale ON counted (agent) WHERE stale;
