-- Agents that people enter: their owners, checks, budgets and logs.

-- The Argon2 hash of the owner's PIN.
ALTER TABLE agents ADD pin TEXT;
ALTER TABLE agents ADD near_account TEXT;
ALTER TABLE agents ADD is_public BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE agents ADD calls_a_day BIGINT;
-- The newest version. It takes over from `version` once it has passed its checks.
ALTER TABLE agents ADD newest BIGINT NOT NULL DEFAULT 1;
-- By the owner, and by the operator.
ALTER TABLE agents ADD disabled BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE agents ADD barred BOOLEAN NOT NULL DEFAULT FALSE;

-- Counts the owner's edits, so that a slow one cannot undo a later one.
ALTER TABLE agents ADD edits BIGINT NOT NULL DEFAULT 0;

-- A version that was never the newest of a public agent stays private.
ALTER TABLE versions ADD is_public BOOLEAN NOT NULL DEFAULT FALSE;
-- Its recipe holds a key.
ALTER TABLE versions ADD keyed BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX versions_keyed ON versions (agent) WHERE keyed;

-- When the agent first had a newer version than the one that played this pair.
ALTER TABLE counted ADD outdated_at BIGINT;
CREATE INDEX counted_outdated ON counted (outdated_at) WHERE outdated_at IS NOT NULL;

-- The entry's latest check, and whether it passed.
ALTER TABLE entries ADD check_game TEXT;
ALTER TABLE entries ADD check_version BIGINT;
ALTER TABLE entries ADD check_passed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE entries ADD answers BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entries ADD second_tries BIGINT NOT NULL DEFAULT 0;

-- Random moves finish the person's side.
ALTER TABLE games ADD autopilot BOOLEAN NOT NULL DEFAULT FALSE;
-- JSON: the calls set aside for the game, and the budgets that they were taken from.
ALTER TABLE games ADD holds TEXT NOT NULL DEFAULT '[]';
ALTER TABLE games ADD first_tokens BIGINT NOT NULL DEFAULT 0;
ALTER TABLE games ADD second_tokens BIGINT NOT NULL DEFAULT 0;

ALTER TABLE moves ADD calls BIGINT NOT NULL DEFAULT 0;
ALTER TABLE moves ADD tokens BIGINT NOT NULL DEFAULT 0;
ALTER TABLE moves ADD second_tries BIGINT NOT NULL DEFAULT 0;

CREATE TABLE logins (
    -- The hash of the bearer token.
    token TEXT PRIMARY KEY,
    agent TEXT NOT NULL REFERENCES agents (id),
    created_at BIGINT NOT NULL
);
CREATE INDEX logins_by_agent ON logins (agent, created_at);

-- Kept totals of the games that an agent lost by a fault.
CREATE TABLE faults (
    agent TEXT NOT NULL,
    game TEXT NOT NULL,
    verdict TEXT NOT NULL,
    games BIGINT NOT NULL,
    latest TEXT NOT NULL,
    PRIMARY KEY (agent, game, verdict)
);

CREATE TABLE spending (
    budget TEXT NOT NULL,
    -- Days since the Unix epoch.
    day BIGINT NOT NULL,
    calls BIGINT NOT NULL,
    PRIMARY KEY (budget, day)
);

-- What an agent was sent for a move and what it replied. The oldest are dropped.
CREATE TABLE logs (
    game TEXT NOT NULL,
    seq BIGINT NOT NULL,
    agent TEXT NOT NULL,
    at BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    exchanges TEXT NOT NULL,
    detail TEXT,
    PRIMARY KEY (game, seq)
);
CREATE INDEX logs_by_age ON logs (at, bytes);
