-- The processes that share a PostgreSQL database. A row is that node's lease on all its games: when
-- the row goes, every game whose `lease_owner` it was returns to the queue.
CREATE TABLE nodes (
    name TEXT PRIMARY KEY,
    -- A server, which visitors reach, and not a worker.
    serves BOOLEAN NOT NULL,
    seen_at BIGINT NOT NULL,
    -- How long after `seen_at` the others may remove this row.
    lease_ms BIGINT NOT NULL,
    -- When the latest outage that this node knows of ended.
    in_reach_since BIGINT NOT NULL,
    -- JSON: what it can play, and how much.
    abilities TEXT NOT NULL,
    -- JSON: its keys' proof, and the settings that all nodes should share.
    terms TEXT NOT NULL
);
