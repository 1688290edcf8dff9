-- What each stored number stands for, and the language files that `--languages` last gave.
ALTER TABLE service ADD COLUMN units TEXT NOT NULL DEFAULT '{}';
ALTER TABLE service ADD COLUMN languages TEXT NOT NULL DEFAULT '{}';

-- `Query.answer_key`: equal for the same reason about the same options and pick.
ALTER TABLE answers ADD COLUMN key TEXT;
UPDATE answers SET key = answer_key(choice) WHERE reason IS NOT NULL;

-- Every entry of feedback. The log is written from this table. `reach` is the key of the answers
-- that an entry judges, or its text if it judges all that have it. A later `time` wins.
-- `source` is the log that it was taken in from, if it was.
CREATE TABLE feedback (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    reach TEXT NOT NULL,
    time REAL NOT NULL,
    entry TEXT NOT NULL,
    source TEXT
);
CREATE INDEX feedback_by_reach ON feedback (reach);
CREATE INDEX feedback_by_text ON feedback (text);
-- The entries that went with a deleted person, so that an old log cannot bring them back.
CREATE TABLE erased_feedback (id TEXT PRIMARY KEY);
-- Format 2 kept only a summary of the log. The next start turns it into entries, and empties it.
ALTER TABLE verdicts RENAME TO summarised_verdicts;
ALTER TABLE reviews RENAME TO feedback_receipts;

-- The feedback logs and parse caches that reasons were written to, for a deletion to reach.
CREATE TABLE copies (kind TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (kind, path));

-- `browser` is a digest of the secret that holds a panel's place. `seen` is a Julian day.
ALTER TABLE people ADD COLUMN browser TEXT;
ALTER TABLE people ADD COLUMN seen REAL;
ALTER TABLE people ADD COLUMN consented TEXT;
ALTER TABLE people ADD COLUMN declined INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN facts TEXT;
ALTER TABLE people ADD COLUMN finished INTEGER NOT NULL DEFAULT 0;
UPDATE people SET finished = survey IS NOT NULL, seen = iif(panel IS NULL, NULL, julianday());
CREATE INDEX people_by_any_case_of_id ON people (panel, panel_id COLLATE NOCASE);

-- Of those who decline a panel's study, only their number is kept.
ALTER TABLE panels ADD COLUMN declined INTEGER NOT NULL DEFAULT 0;
UPDATE panels SET settings = json_set(settings, '$.idle_minutes', 30);

-- Digests of the links that no longer open, so that they can be told from mistyped ones.
CREATE TABLE ended_links (digest TEXT PRIMARY KEY, language TEXT);

CREATE VIEW participants AS
SELECT people.rowid AS arrival, people.*, CASE
    WHEN plan IS NULL THEN NULL
    WHEN people.link_key IS NULL THEN 'revoked'
    WHEN finished THEN 'finished'
    WHEN people.declined THEN 'declined'
    WHEN (julianday() - seen) * 1440 > json_extract(settings, '$.idle_minutes') THEN 'lapsed'
    ELSE 'open'
END AS status
FROM people LEFT JOIN panels ON name = panel;
