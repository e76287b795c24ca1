-- Twenty questions. A question is stored folded, and folded text has no control characters.

-- One row. The revision goes up with every change of words or rules, which tells processes to read them again.
CREATE TABLE bank (
    revision BIGINT NOT NULL,
    rules TEXT NOT NULL
);
INSERT INTO bank VALUES (0, '[]');

-- The operator's words, which replace shipped ones with the same id. A removed word has a JSON null heading,
-- and keeps its body for the games that were played with it.
CREATE TABLE words (
    id TEXT PRIMARY KEY,
    heading TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE pins (
    word TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (word, question)
);

-- Raw probabilities. A row without a body is a claim: some process is asking the model.
CREATE TABLE answers (
    key TEXT PRIMARY KEY,
    word TEXT NOT NULL,
    question TEXT NOT NULL,
    model TEXT NOT NULL,
    body TEXT,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);
CREATE INDEX answers_by_word ON answers (word, created_at);

-- How often each question was asked, and its latest answer.
CREATE TABLE asked (
    word TEXT NOT NULL,
    question TEXT NOT NULL,
    lang TEXT NOT NULL,
    answer TEXT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (word, question)
);

CREATE TABLE alias_candidates (
    word TEXT NOT NULL,
    lang TEXT NOT NULL,
    name TEXT NOT NULL,
    guess_percent BIGINT NOT NULL,
    times BIGINT NOT NULL,
    settled BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (word, lang, name)
);
