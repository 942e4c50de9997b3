-- Cups. A bracket is not stored: it follows from the draw and the games of the cup's rooms.

ALTER TABLE agents ADD titles BIGINT NOT NULL DEFAULT 0;

CREATE TABLE cups (
    id TEXT PRIMARY KEY,
    -- The id of the first edition.
    series TEXT NOT NULL,
    edition BIGINT,
    -- JSON: how it is played.
    plan TEXT NOT NULL,
    -- The hash of the invitation.
    invite TEXT,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    signup_at BIGINT NOT NULL,
    start_at BIGINT NOT NULL,
    ended_at BIGINT,
    champion TEXT,
    champion_agent TEXT
);
CREATE INDEX cups_by_end ON cups (ended_at);
CREATE INDEX cups_won ON cups (champion_agent, ended_at) WHERE champion_agent IS NOT NULL;

CREATE TABLE entrants (
    cup TEXT NOT NULL REFERENCES cups (id),
    -- Rises with each signup.
    number BIGINT NOT NULL,
    name TEXT NOT NULL,
    agent TEXT,
    -- The hash of a person's token.
    token TEXT,
    house BOOLEAN NOT NULL,
    at BIGINT NOT NULL,
    -- Both are set by the draw.
    version BIGINT,
    lot BIGINT,
    PRIMARY KEY (cup, number)
);
