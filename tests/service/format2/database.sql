-- A dump of a study that the second release ran, with its replies beside it. Never edit them.
PRAGMA application_id = 1886544231;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
    position INTEGER PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL,
    choice TEXT NOT NULL,
    -- The reason, if it is to be parsed: the choice came with no mask or mentions.
    reason TEXT,
    seconds REAL, waiting INTEGER NOT NULL DEFAULT 0, parse TEXT, certainty REAL,
    UNIQUE (person, id)
);
INSERT INTO "answers" VALUES(1,'finished','question-1','{"options":[{"rent":900.0,"balcony":false,"floor":"ground"},{"rent":1250.0,"balcony":true,"floor":"top"}],"chosen":0}',NULL,2.5,0,NULL,NULL);
INSERT INTO "answers" VALUES(2,'midway','question-1','{"options":[{"rent":900.0,"balcony":false,"floor":"ground"},{"rent":1250.0,"balcony":true,"floor":"top"},{"rent":700.0,"balcony":true,"floor":"ground"}],"chosen":0,"reason":"cheap, with a balcony"}','cheap, with a balcony',2.5,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[1,1,0],"mentions":[{"feature":"rent","stance":"less","strength":"normal","quote":"cheap","value":null,"amount":null},{"feature":"balcony","stance":"matters","strength":"normal","quote":"balcony","value":null,"amount":null}],"confidence":null,"error":null}',5.7142857142857139685e-01);
INSERT INTO "answers" VALUES(3,'revoked','question-1','{"options":[{"rent":1100.0,"balcony":false,"floor":"middle"},{"rent":900.0,"balcony":false,"floor":"ground"}],"chosen":0}',NULL,2.5,0,NULL,NULL);
INSERT INTO "answers" VALUES(4,'may-1','question-1','{"options":[{"rent":1250.0,"balcony":true,"floor":"top"},{"rent":900.0,"balcony":false,"floor":"ground"}],"chosen":0}',NULL,2.5,0,NULL,NULL);
INSERT INTO "answers" VALUES(5,'p-e73dbb90bba8','question-1','{"options":[{"rent":700.0,"balcony":true,"floor":"ground"},{"rent":1250.0,"balcony":true,"floor":"top"}],"chosen":0,"reason":"I am saving up"}','I am saving up',2.5,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[0,0,0],"mentions":[],"confidence":null,"error":null}',0.0);
INSERT INTO "answers" VALUES(6,'ann','1','{"options":[{"rent":600.0,"balcony":false,"floor":"top"},{"rent":900.0,"balcony":true,"floor":"ground"}],"chosen":0,"reason":"I am saving up","facts":{"age":"young"}}','I am saving up',NULL,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[0,0,0],"mentions":[],"confidence":null,"error":null}',0.0);
INSERT INTO "answers" VALUES(7,'bo','1','{"options":[{"rent":600.0,"balcony":false,"floor":"top"},{"rent":900.0,"balcony":true,"floor":"ground"}],"chosen":1,"reason":"the top floor","facts":{"age":"young"}}','the top floor',NULL,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[0,0,1],"mentions":[{"feature":"floor","stance":"matters","strength":"normal","quote":"top floor","value":"top","amount":null}],"confidence":null,"error":null}',6.92307692307692290611e-01);
INSERT INTO "answers" VALUES(8,'cy','1','{"options":[{"rent":600.0,"balcony":false,"floor":"top"},{"rent":900.0,"balcony":true,"floor":"ground"}],"chosen":0,"reason":"a balcony would be nice","facts":{"age":"young"}}','a balcony would be nice',NULL,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[0,1,0],"mentions":[{"feature":"balcony","stance":"more","strength":"weak","quote":"balcony would be nice","value":null,"amount":null}],"confidence":null,"error":null}',9.13043478260869512119e-01);
INSERT INTO "answers" VALUES(9,'di','1','{"options":[{"rent":600.0,"balcony":false,"floor":"top"},{"rent":900.0,"balcony":true,"floor":"ground"}],"chosen":0,"reason":"not judged yet","facts":{"age":"young"}}','not judged yet',NULL,0,'{"id":null,"status":"ok","backend":"lexicon","mask":[0,0,0],"mentions":[],"confidence":null,"error":null}',0.0);
CREATE TABLE panels (name TEXT PRIMARY KEY, link_key TEXT NOT NULL UNIQUE, settings TEXT NOT NULL);
INSERT INTO "panels" VALUES('pilot','xXZBj_Cpn5A11BS5fY8wj9CW','{"questions":1,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"name":"pilot","conditions":["reason"],"id_parameter":"PROLIFIC_PID","cap":4,"completion_code":"C0DE","completion_url":null,"open":true}');
CREATE TABLE people (
    person TEXT PRIMARY KEY,
    link_key TEXT UNIQUE,
    plan TEXT,
    survey TEXT
, panel TEXT REFERENCES panels, panel_id TEXT, batch TEXT);
INSERT INTO "people" VALUES('finished','KeGi3ENhuVV5WF589tCwHEyd','{"questions":1,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"choice"}','{"challenge":2,"accuracy":7,"ease":6,"frustration":1}',NULL,NULL,NULL);
INSERT INTO "people" VALUES('midway','OBOrGZ64rRWun7qX6p-dXtJy','{"questions":3,"selection":"random","prompt":"Which would you choose?","options":3,"none":true,"condition":"reason"}',NULL,NULL,NULL,NULL);
INSERT INTO "people" VALUES('revoked',NULL,'{"questions":10,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"choice"}',NULL,NULL,NULL,NULL);
INSERT INTO "people" VALUES('may-1','_JuvNvan-LuKmWSSDrKS9Oov','{"questions":10,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"choice"}',NULL,NULL,NULL,'may');
INSERT INTO "people" VALUES('may-2','NoM_0y0Ow8E9bonH-xzEB4Rl','{"questions":10,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"choice"}',NULL,NULL,NULL,'may');
INSERT INTO "people" VALUES('p-e73dbb90bba8','BVSDEYPkJaRvGh-PFFIWT3s3','{"questions":1,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"reason"}','{"challenge":2,"accuracy":7,"ease":6,"frustration":1}','pilot','done',NULL);
INSERT INTO "people" VALUES('p-67d57916179d','Z74ULvuyx_sYp7RcE-ouJn_W','{"questions":1,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"reason"}',NULL,'pilot','5F3A',NULL);
INSERT INTO "people" VALUES('p-f2bbf106efe3','Fr7X37vAUFiArLvceC_ycoUx','{"questions":1,"selection":"random","prompt":"Which would you choose?","options":2,"none":false,"condition":"reason"}',NULL,'pilot','5f3a',NULL);
INSERT INTO "people" VALUES('ann',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "people" VALUES('bo',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "people" VALUES('cy',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "people" VALUES('di',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE questions (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    number INTEGER NOT NULL,
    options TEXT NOT NULL, names TEXT,
    PRIMARY KEY (person, number)
);
INSERT INTO "questions" VALUES('finished',1,'[{"rent": 900.0, "balcony": false, "floor": "ground"}, {"rent": 1250.0, "balcony": true, "floor": "top"}]','["Dock St", "Mill Lane"]');
INSERT INTO "questions" VALUES('midway',1,'[{"rent": 900.0, "balcony": false, "floor": "ground"}, {"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 700.0, "balcony": true, "floor": "ground"}]','["Dock St", "Mill Lane", "Oak Row"]');
INSERT INTO "questions" VALUES('revoked',1,'[{"rent": 1100.0, "balcony": false, "floor": "middle"}, {"rent": 900.0, "balcony": false, "floor": "ground"}]','["Elm Court", "Dock St"]');
INSERT INTO "questions" VALUES('may-1',1,'[{"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 900.0, "balcony": false, "floor": "ground"}]','["Mill Lane", "Dock St"]');
INSERT INTO "questions" VALUES('p-e73dbb90bba8',1,'[{"rent": 700.0, "balcony": true, "floor": "ground"}, {"rent": 1250.0, "balcony": true, "floor": "top"}]','["Oak Row", "Mill Lane"]');
INSERT INTO "questions" VALUES('midway',2,'[{"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 900.0, "balcony": false, "floor": "ground"}, {"rent": 1100.0, "balcony": false, "floor": "middle"}]','["Mill Lane", "Dock St", "Elm Court"]');
INSERT INTO "questions" VALUES('may-1',2,'[{"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 1100.0, "balcony": false, "floor": "middle"}]','["Mill Lane", "Elm Court"]');
INSERT INTO "questions" VALUES('may-2',1,'[{"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 900.0, "balcony": false, "floor": "ground"}]','["Mill Lane", "Dock St"]');
INSERT INTO "questions" VALUES('p-67d57916179d',1,'[{"rent": 1250.0, "balcony": true, "floor": "top"}, {"rent": 900.0, "balcony": false, "floor": "ground"}]','["Mill Lane", "Dock St"]');
INSERT INTO "questions" VALUES('p-f2bbf106efe3',1,'[{"rent": 900.0, "balcony": false, "floor": "ground"}, {"rent": 1100.0, "balcony": false, "floor": "middle"}]','["Dock St", "Elm Court"]');
CREATE TABLE reviews (id TEXT PRIMARY KEY, text TEXT NOT NULL, digest TEXT NOT NULL);
INSERT INTO "reviews" VALUES('fix','I am saving up','f20540e062784fbcc674');
INSERT INTO "reviews" VALUES('88a768282ffbea97d840','the top floor','88a768282ffbea97d840');
INSERT INTO "reviews" VALUES('0491dcd0f718ca96840d','a balcony would be nice','0491dcd0f718ca96840d');
INSERT INTO "reviews" VALUES('b5e7af69b4e361962c43','money is tight','b5e7af69b4e361962c43');
CREATE TABLE service (features TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0, options TEXT);
INSERT INTO "service" VALUES('[["rent", "number", []], ["balcony", "boolean", []], ["floor", "category", ["ground", "middle", "top"]]]',19,'{"source": "flats.csv", "rows": [["Mill Lane", {"rent": 1250.0, "balcony": true, "floor": "top"}], ["Dock St", {"rent": 900.0, "balcony": false, "floor": "ground"}], ["Elm Court", {"rent": 1100.0, "balcony": false, "floor": "middle"}], ["Oak Row", {"rent": 700.0, "balcony": true, "floor": "ground"}]]}');
CREATE TABLE vectors (
    reason TEXT NOT NULL,
    sentence TEXT NOT NULL,
    encoder TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (reason, sentence)
);
CREATE TABLE verdicts (text TEXT PRIMARY KEY, verdict TEXT NOT NULL);
INSERT INTO "verdicts" VALUES('I am saving up','{"fixes":{"rent":[{"feature":"rent","stance":"less","strength":"normal","quote":"","value":null,"amount":null}]},"rejected":{}}');
INSERT INTO "verdicts" VALUES('the top floor','{"fixes":{},"rejected":{"floor":[{"feature":"floor","stance":"matters","strength":"normal","quote":"top floor","value":"top","amount":null}]}}');
INSERT INTO "verdicts" VALUES('money is tight','{"fixes":{"rent":[{"feature":"rent","stance":"less","strength":"normal","quote":"money is tight","value":null,"amount":null}]},"rejected":{}}');
CREATE INDEX reviews_by_text ON reviews (text);
CREATE INDEX answers_by_reason ON answers (reason, certainty);
CREATE INDEX waiting_answers ON answers (person) WHERE waiting;
CREATE UNIQUE INDEX people_by_panel_id ON people (panel, panel_id);
CREATE INDEX people_by_batch ON people (batch);
COMMIT;
