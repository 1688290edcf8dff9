-- A dump of a study that the first release ran, with its replies beside it. Never edit them.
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
INSERT INTO "answers" VALUES(1,'finished','question-1','{"options":[{"rent":600.0,"balcony":false,"floor":"middle"},{"rent":700.0,"balcony":false,"floor":"ground"}],"chosen":0,"feature_choices":{"rent":0}}',NULL,2.5);
INSERT INTO "answers" VALUES(2,'midway','question-1','{"options":[{"rent":1200.0,"balcony":true,"floor":"middle"},{"rent":900.0,"balcony":true,"floor":"ground"}],"chosen":0,"reason":"cheap, with a balcony"}','cheap, with a balcony',2.5);
INSERT INTO "answers" VALUES(3,'midway','question-2','{"options":[{"rent":500.0,"balcony":false,"floor":"ground"},{"rent":1300.0,"balcony":false,"floor":"ground"}],"chosen":0,"reason":"I am saving up"}','I am saving up',2.5);
INSERT INTO "answers" VALUES(4,'api','own','{"options":[{"rent":600.0,"balcony":true,"floor":"top"},{"rent":900.0,"balcony":false,"floor":"ground"}],"chosen":0,"reason":"the view","mentions":[{"feature":"floor","stance":"more","strength":"normal","quote":"view","value":"top"}]}',NULL,NULL);
INSERT INTO "answers" VALUES(5,'api','waiting','{"options":[{"rent":600.0,"balcony":true,"floor":"top"},{"rent":900.0,"balcony":false,"floor":"ground"}],"chosen":0,"reason":"cheap, if it ever parses"}','cheap, if it ever parses',NULL);
CREATE TABLE people (
    person TEXT PRIMARY KEY,
    link_key TEXT UNIQUE,
    plan TEXT,
    survey TEXT
);
INSERT INTO "people" VALUES('finished','8zfHP80oeIVboQs-sQPEyG-_','{"condition":"features","questions":1,"selection":"random","prompt":"Which would you choose?"}','{"challenge":2,"accuracy":7,"ease":6,"frustration":1}');
INSERT INTO "people" VALUES('midway','3k9xV-CGIRaz8nAbzmIVfA77','{"condition":"reason","questions":3,"selection":"random","prompt":"Which would you choose?"}',NULL);
INSERT INTO "people" VALUES('unopened','TrP2vIQ5cEnrhzGjFgY5hzj9','{"condition":"choice","questions":10,"selection":"random","prompt":"Which would you choose?"}',NULL);
INSERT INTO "people" VALUES('api',NULL,NULL,NULL);
CREATE TABLE questions (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    number INTEGER NOT NULL,
    options TEXT NOT NULL,
    PRIMARY KEY (person, number)
);
INSERT INTO "questions" VALUES('finished',1,'[{"rent": 600.0, "balcony": false, "floor": "middle"}, {"rent": 700.0, "balcony": false, "floor": "ground"}]');
INSERT INTO "questions" VALUES('midway',1,'[{"rent": 1200.0, "balcony": true, "floor": "middle"}, {"rent": 900.0, "balcony": true, "floor": "ground"}]');
INSERT INTO "questions" VALUES('midway',2,'[{"rent": 500.0, "balcony": false, "floor": "ground"}, {"rent": 1300.0, "balcony": false, "floor": "ground"}]');
INSERT INTO "questions" VALUES('midway',3,'[{"rent": 1000.0, "balcony": true, "floor": "top"}, {"rent": 600.0, "balcony": false, "floor": "ground"}]');
INSERT INTO "questions" VALUES('unopened',1,'[{"rent": 1400.0, "balcony": true, "floor": "ground"}, {"rent": 600.0, "balcony": true, "floor": "top"}]');
CREATE TABLE reasons (text TEXT PRIMARY KEY, parse TEXT, certainty REAL);
INSERT INTO "reasons" VALUES('cheap, with a balcony','{"id":null,"status":"ok","backend":"stub","mask":[1,1,0],"mentions":[{"feature":"rent","stance":"less","strength":"normal","quote":"cheap","value":null,"amount":null},{"feature":"balcony","stance":"more","strength":"normal","quote":"balcony","value":null,"amount":null}],"confidence":null,"error":null}',5.7142857142857139685e-01);
INSERT INTO "reasons" VALUES('I am saving up','{"id":null,"status":"ok","backend":"correction","mask":[1,0,0],"mentions":[{"feature":"rent","stance":"less","strength":"normal","quote":"","value":null,"amount":null}],"confidence":null,"error":null}',0.0);
INSERT INTO "reasons" VALUES('cheap, if it ever parses',NULL,NULL);
CREATE TABLE reviews (id TEXT PRIMARY KEY, text TEXT NOT NULL, digest TEXT NOT NULL);
INSERT INTO "reviews" VALUES('f20540e062784fbcc674','I am saving up','f20540e062784fbcc674');
CREATE TABLE service (features TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0);
INSERT INTO "service" VALUES('[["rent", "number", []], ["balcony", "boolean", []], ["floor", "category", ["ground", "middle", "top"]]]',9);
CREATE INDEX answers_by_text ON answers (text);
CREATE INDEX unparsed_reasons ON reasons (text) WHERE parse IS NULL;
CREATE INDEX reviews_by_text ON reviews (text);
COMMIT;
