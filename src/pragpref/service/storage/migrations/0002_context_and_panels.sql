-- The options that `--options` last gave, so that a restart without the flag asks about the same.
ALTER TABLE service ADD COLUMN options TEXT;
-- The options' names, where they have any.
ALTER TABLE questions ADD COLUMN names TEXT;

-- A reason is read with its own options and choice, so each answer has its own parse. `waiting`
-- holds until there is one, unless the answer came with a mask or mentions.
DROP INDEX answers_by_text;
ALTER TABLE answers RENAME COLUMN text TO reason;
ALTER TABLE answers ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN parse TEXT;
ALTER TABLE answers ADD COLUMN certainty REAL;
UPDATE answers SET (parse, certainty) = (SELECT parse, certainty FROM reasons WHERE text = reason);
UPDATE answers SET
    waiting = reason IS NOT NULL AND parse IS NULL,
    reason = coalesce(reason, json_extract(choice, '$.reason'));
DROP TABLE reasons;
CREATE INDEX answers_by_reason ON answers (reason, certainty);
CREATE INDEX waiting_answers ON answers (person) WHERE waiting;

-- What the feedback log says of each text. It is applied whenever answers are read.
CREATE TABLE verdicts (text TEXT PRIMARY KEY, verdict TEXT NOT NULL);

-- The vector of each sentence of a reason, as little-endian 32-bit floats.
CREATE TABLE vectors (
    reason TEXT NOT NULL,
    sentence TEXT NOT NULL,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (reason, sentence)
);

-- One link that a panel sends all its participants to.
CREATE TABLE panels (name TEXT PRIMARY KEY, link_key TEXT NOT NULL UNIQUE, settings TEXT NOT NULL);
ALTER TABLE people ADD COLUMN panel TEXT REFERENCES panels;
ALTER TABLE people ADD COLUMN panel_id TEXT;
CREATE UNIQUE INDEX people_by_panel_id ON people (panel, panel_id);

-- Links that were made together.
ALTER TABLE people ADD COLUMN batch TEXT;
CREATE INDEX people_by_batch ON people (batch);
