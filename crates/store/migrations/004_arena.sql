-- Anyone may read a published run in the browser.
ALTER TABLE runs ADD COLUMN published BIGINT NOT NULL DEFAULT 0;

-- Lets a settlement be sent again when its commit went unanswered.
ALTER TABLE calls ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;

-- Goes up whenever a stored answer may have changed, which tells processes to look it up again.
ALTER TABLE bank ADD COLUMN answers_revision BIGINT NOT NULL DEFAULT 0;

-- Where workers look for something to do.
CREATE INDEX matches_open ON matches (run_id) WHERE state IN ('ready', 'playing');

-- A match whose lasting record is a file in some git repository.
CREATE TABLE kept_matches (
    match_id TEXT PRIMARY KEY REFERENCES matches (id),
    repository TEXT NOT NULL,
    record TEXT NOT NULL,
    -- The match's moves plus its calls, when it was last committed there.
    kept BIGINT NOT NULL DEFAULT -1
);
CREATE INDEX kept_matches_by_repository ON kept_matches (repository, record);
