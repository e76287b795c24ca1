-- The daily game. A date is YYYY-MM-DD in the site's time zone.

CREATE TABLE site (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- No word comes twice in a cycle.
CREATE TABLE days (
    date TEXT PRIMARY KEY,
    word TEXT NOT NULL,
    cycle BIGINT NOT NULL
);

-- A guest has no login.
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    login TEXT UNIQUE,
    name TEXT,
    password_hash TEXT,
    admin BIGINT NOT NULL DEFAULT 0
);

-- Tokens are stored hashed.
CREATE TABLE sessions (
    token TEXT PRIMARY KEY,
    player TEXT NOT NULL REFERENCES players (id)
);
CREATE INDEX sessions_by_player ON sessions (player);

CREATE TABLE setup_links (
    token TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

CREATE TABLE games (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL REFERENCES players (id),
    date TEXT NOT NULL,
    lang TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'playing',
    used BIGINT NOT NULL DEFAULT 0,
    -- Played after its day, so it counts for no streak or figure.
    archive BIGINT NOT NULL DEFAULT 0,
    calls BIGINT NOT NULL DEFAULT 0,
    -- 0 until the first question: opening the page is not playing.
    began_at BIGINT NOT NULL DEFAULT 0,
    moved_at BIGINT NOT NULL DEFAULT 0,
    UNIQUE (player, date)
);
CREATE INDEX games_by_date ON games (date, archive, status, used);

-- Those that used a turn.
CREATE TABLE questions (
    game TEXT NOT NULL REFERENCES games (id),
    number BIGINT NOT NULL,
    folded TEXT NOT NULL,
    answer TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (game, number)
);

-- Every answer given, counted by how long it took.
CREATE TABLE traffic (
    date TEXT NOT NULL,
    reused BIGINT NOT NULL,
    latency_ms BIGINT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (date, reused, latency_ms)
);

-- The row with an empty client is the whole site's. Spending includes reservations, as a run's does.
CREATE TABLE spending (
    date TEXT NOT NULL,
    client TEXT NOT NULL,
    calls BIGINT NOT NULL,
    spent BIGINT NOT NULL,
    PRIMARY KEY (date, client)
);

CREATE TABLE disputes (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL REFERENCES players (id),
    date TEXT NOT NULL,
    word TEXT NOT NULL,
    folded TEXT NOT NULL,
    proposed TEXT NOT NULL,
    body TEXT NOT NULL,
    comment TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'open',
    notes TEXT NOT NULL DEFAULT '{}',
    -- What was pinned before any dispute of this question was adopted, or empty.
    earlier_pin TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL,
    decided_at BIGINT NOT NULL DEFAULT 0,
    UNIQUE (player, date)
);
CREATE INDEX disputes_by_status ON disputes (status, word, folded);
