-- One row. `revision` counts the changes that a reward model must be refitted for.
CREATE TABLE service (features TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0);

CREATE TABLE people (
    person TEXT PRIMARY KEY,
    link_key TEXT UNIQUE,
    plan TEXT,
    survey TEXT
);

-- The pairs put to a participant, kept so that a reopened link shows the same one.
CREATE TABLE questions (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    number INTEGER NOT NULL,
    options TEXT NOT NULL,
    PRIMARY KEY (person, number)
);

CREATE TABLE answers (
    position INTEGER PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL,
    choice TEXT NOT NULL,
    -- The reason, if it is to be parsed: the choice came with no mask or mentions.
    text TEXT,
    seconds REAL,
    UNIQUE (person, id)
);
CREATE INDEX answers_by_text ON answers (text);

-- Each distinct reason. `parse` is null until one succeeds.
CREATE TABLE reasons (text TEXT PRIMARY KEY, parse TEXT, certainty REAL);
CREATE INDEX unparsed_reasons ON reasons (text) WHERE parse IS NULL;

-- A receipt for each entry written to the feedback log, so that none is written twice.
CREATE TABLE reviews (id TEXT PRIMARY KEY, text TEXT NOT NULL, digest TEXT NOT NULL);
CREATE INDEX reviews_by_text ON reviews (text);
