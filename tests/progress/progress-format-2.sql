-- A learner's store in format 2. Never edit this: every later version must open it whole.
CREATE TABLE answers (
    version TEXT PRIMARY KEY, topic TEXT NOT NULL, question TEXT NOT NULL,
    choice TEXT, confidence INTEGER, correct INTEGER, at REAL NOT NULL);
CREATE TABLE passes (exercise TEXT NOT NULL, code TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE diagnoses (patient INTEGER PRIMARY KEY, place TEXT, cause_of INTEGER);
PRAGMA user_version = 2;
INSERT INTO answers VALUES ('9b4d6ae2b9b524cf', '01.1', 'Question 1', 'no', 4, 0, 1798880000.0);
INSERT INTO passes VALUES ('07-the-loop', 'older', 1798880120.0), ('07-the-loop', 'newer', 1798880180.0);
INSERT INTO diagnoses VALUES (3, 'Request 2', 5), (4, NULL, NULL);
