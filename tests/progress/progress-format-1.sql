-- A learner's store in format 1. Never edit this: every later version must open it whole.
CREATE TABLE answers (
    version TEXT PRIMARY KEY, topic TEXT NOT NULL, question TEXT NOT NULL,
    choice TEXT, confidence INTEGER, correct INTEGER, at REAL NOT NULL);
CREATE TABLE passes (exercise TEXT PRIMARY KEY, code TEXT NOT NULL, at REAL NOT NULL);
PRAGMA user_version = 1;
INSERT INTO answers VALUES ('9b4d6ae2b9b524cf', '01.1', 'Question 1', 'no', 4, 0, 1798880000.0);
INSERT INTO answers VALUES ('b726c1b18f88c875', '', 'Question 2', NULL, NULL, NULL, 1798880060.0);
INSERT INTO passes VALUES ('07-the-loop', 'def run_agent(): ...  # é', 1798880120.0);
