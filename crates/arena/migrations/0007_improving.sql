-- What tells an author how good an agent is: version tests, exams and discs lost.

CREATE TABLE version_tests (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    agent TEXT NOT NULL,
    version BIGINT NOT NULL,
    opponent TEXT NOT NULL,
    opponent_version BIGINT NOT NULL,
    margin BIGINT NOT NULL,
    max_pairs BIGINT NOT NULL,
    state TEXT NOT NULL,
    message TEXT,
    -- The number of the latest pair. Whoever moves it on has counted that pair.
    round BIGINT NOT NULL,
    -- JSON: the totals of the pairs counted.
    results TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX version_tests_running ON version_tests (agent) WHERE state = 'running';
CREATE INDEX version_tests_by_agent ON version_tests (agent, created_at);

CREATE TABLE test_pairs (
    test TEXT NOT NULL,
    round BIGINT NOT NULL,
    -- The tested version moves first in the one, and second in the other.
    as_first TEXT NOT NULL,
    as_second TEXT NOT NULL,
    -- NULL unless the pair is counted.
    half_points BIGINT,
    PRIMARY KEY (test, round)
);

CREATE TABLE exams (
    id TEXT PRIMARY KEY,
    agent TEXT,
    version BIGINT,
    state TEXT NOT NULL,
    message TEXT,
    -- JSON, all three.
    answers TEXT NOT NULL DEFAULT '[]',
    yardsticks TEXT NOT NULL DEFAULT '[]',
    holds TEXT NOT NULL,
    -- The calls made, with one for a question that is still open.
    calls BIGINT NOT NULL DEFAULT 0,
    -- The node that asks the questions renews this.
    lease_until BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX exams_running ON exams (lease_until) WHERE state = 'running';
CREATE INDEX exams_by_agent ON exams (agent, created_at);

-- Sides of finished Othello games that the engine is yet to go through.
CREATE TABLE reviews (
    game TEXT NOT NULL,
    side TEXT NOT NULL,
    agent TEXT NOT NULL,
    -- When it was queued; once it is claimed, when another node may take it over.
    due_at BIGINT NOT NULL,
    PRIMARY KEY (game, side)
);
CREATE INDEX reviews_due ON reviews (due_at);
CREATE INDEX reviews_by_agent ON reviews (agent);

-- JSON: the kept totals of those reviews, for one version.
ALTER TABLE entries ADD discs_lost TEXT;
