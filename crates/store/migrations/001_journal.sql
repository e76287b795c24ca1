-- Times are milliseconds since 1970, and money is nano-dollars. Free text is stored inside JSON,
-- where U+0000 is an escape.

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    plan TEXT NOT NULL,
    cap BIGINT NOT NULL,
    -- Includes the reservation of every call that has not been settled.
    spent BIGINT NOT NULL DEFAULT 0,
    -- The sum of its matches' holds. spent + held never passes cap, except by a bill above its reservation.
    held BIGINT NOT NULL DEFAULT 0,
    learned TEXT NOT NULL DEFAULT '{}',
    stop_reason TEXT NOT NULL DEFAULT 'null'
);
CREATE INDEX runs_by_age ON runs (created_at);

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs (id),
    ordinal BIGINT NOT NULL,
    setup TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'ready',
    reason TEXT NOT NULL DEFAULT 'null',
    failures BIGINT NOT NULL DEFAULT 0,
    moves BIGINT NOT NULL DEFAULT 0,
    calls BIGINT NOT NULL DEFAULT 0,
    owner TEXT,
    epoch BIGINT NOT NULL DEFAULT 0,
    lease_until BIGINT NOT NULL DEFAULT 0,
    held BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX matches_in_line ON matches (run_id, state, failures, ordinal);
CREATE INDEX matches_by_owner ON matches (owner) WHERE owner IS NOT NULL;

-- What seats may see.
CREATE TABLE moves (
    match_id TEXT NOT NULL REFERENCES matches (id),
    number BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
);

-- What only backstage knows: one row for every try.
CREATE TABLE calls (
    match_id TEXT NOT NULL REFERENCES matches (id),
    number BIGINT NOT NULL,
    reserved BIGINT NOT NULL,
    charged BIGINT NOT NULL,
    backstage TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
);
