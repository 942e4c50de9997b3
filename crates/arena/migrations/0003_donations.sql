-- An announcement is a row without a hash. Each transaction named for it is a further row, so that
-- a stranger's wrong hash spoils nothing. Amounts are yoctoNEAR in decimal: no integer holds them.
CREATE TABLE donations (
    id TEXT PRIMARY KEY,
    agent TEXT NOT NULL REFERENCES agents (id),
    network TEXT NOT NULL,
    donor TEXT NOT NULL,
    recipient TEXT NOT NULL,
    yocto TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    hash TEXT,
    message TEXT,
    -- Set while it is being confirmed.
    next_try BIGINT,
    -- The time of its block.
    paid_at BIGINT
);
CREATE UNIQUE INDEX donations_once ON donations (hash) WHERE state = 'confirmed';
CREATE UNIQUE INDEX donations_asked ON donations (agent, donor, hash) WHERE state = 'confirming';
CREATE INDEX donations_announced ON donations (agent, donor, created_at) WHERE state = 'announced';
CREATE INDEX donations_due ON donations (next_try) WHERE next_try IS NOT NULL;
CREATE INDEX donations_recent ON donations (agent, network, paid_at) WHERE state = 'confirmed';
CREATE INDEX donations_passing ON donations (created_at) WHERE state <> 'confirmed';

CREATE TABLE donation_totals (
    agent TEXT NOT NULL,
    network TEXT NOT NULL,
    yocto TEXT NOT NULL,
    donations BIGINT NOT NULL,
    PRIMARY KEY (agent, network)
);
