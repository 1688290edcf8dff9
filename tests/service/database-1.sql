-- A dump of a version 1 database. It must keep opening, so never edit it.
PRAGMA application_id = 1886544231;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "answers" VALUES(1,'p1','question-1','{"options":[{"rent":900.0},{"rent":1200.0}],"chosen":0,"reason":"lower rent"}','lower rent',2.5);
CREATE TABLE people (
    person TEXT PRIMARY KEY,
    link_key TEXT UNIQUE,
    plan TEXT,
    survey TEXT
);
INSERT INTO "people" VALUES('p1','a-link','{"condition":"reason","questions":1,"selection":"random","prompt":"Which would you choose?"}','{"challenge":2,"accuracy":7,"ease":6,"frustration":1}');
CREATE TABLE questions (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    number INTEGER NOT NULL,
    options TEXT NOT NULL,
    PRIMARY KEY (person, number)
);
INSERT INTO "questions" VALUES('p1',1,'[{"rent": 900.0}, {"rent": 1200.0}]');
CREATE TABLE reasons (text TEXT PRIMARY KEY, parse TEXT, certainty REAL);
INSERT INTO "reasons" VALUES('lower rent','{"id":null,"status":"ok","backend":"lexicon","mask":[1],"mentions":[{"feature":"rent","stance":"less","strength":"normal","quote":"lower rent","value":null,"amount":null}],"confidence":null,"error":null}',1.0);
CREATE TABLE reviews (id TEXT PRIMARY KEY, text TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE service (features TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0);
INSERT INTO "service" VALUES('[["rent", "number", []]]',2);
CREATE INDEX answers_by_text ON answers (text);
CREATE INDEX unparsed_reasons ON reasons (text) WHERE parse IS NULL;
CREATE INDEX reviews_by_text ON reviews (text);
COMMIT;
