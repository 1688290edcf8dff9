BEGIN TRANSACTION;
CREATE TABLE batches (
    number INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT, job TEXT, marker TEXT, id TEXT,
    guessed INTEGER DEFAULT 0, requests INTEGER, cost REAL, collected INTEGER DEFAULT 0
);
INSERT INTO "batches" VALUES(1,'dd05bdf15018e4f51afc22abbafc061d3b5d221c986d8f925f7e9a16b52fb521','5e1aa9af935899de2631279172abecf6c2f27bf8c21ecbbaac51ca16369aa16c','file-1','batch_0',0,2,0.0,0);
CREATE TABLE requests (
    key TEXT PRIMARY KEY, query TEXT, follow_ups TEXT, faults INTEGER, reasks INTEGER,
    failure TEXT, batch INTEGER
);
INSERT INTO "requests" VALUES('47b9b22a6aecca815bf546732394dacec94c8800aee8287477561fec17393e43','["so cheap", [], null]','[]',0,0,NULL,1);
INSERT INTO "requests" VALUES('3f4c22080f86fdb7d881ca0f655bb17451d8127c00f6946b74d91336963e3b71','["A is cheap", [{"price": 1.0}, {"price": 2.0}], 0]','[]',0,0,NULL,1);
CREATE INDEX requests_by_batch ON requests (batch);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('batches',1);
COMMIT;
PRAGMA user_version = 1;
