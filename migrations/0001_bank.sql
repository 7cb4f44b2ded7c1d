-- The tables of package reasoningbank. Comments stay outside the statements,
-- since SQLite parses those again in every process.

-- Named values: cursors, counters and what is pooled over all tasks.
CREATE TABLE state (name TEXT PRIMARY KEY, value BLOB NOT NULL);

-- A shelf is one class of text in one project, and has one vector file. The
-- stamp ties that file to it. issued and newest are the highest vector keys that
-- the shelf has ever held and still holds.
CREATE TABLE shelves (
  project TEXT NOT NULL, class TEXT NOT NULL, stamp INTEGER NOT NULL,
  size INTEGER NOT NULL, issued INTEGER NOT NULL, newest INTEGER NOT NULL,
  PRIMARY KEY (class, project)
) WITHOUT ROWID;

-- Each distinct text on a shelf, with what its trajectories say of its phase
-- (votes) and of routes (tally). shelf is the shelf's stamp.
CREATE TABLE texts (
  id INTEGER PRIMARY KEY AUTOINCREMENT, shelf INTEGER NOT NULL, digest INTEGER NOT NULL,
  votes BLOB, tally BLOB, text TEXT NOT NULL
);
CREATE UNIQUE INDEX texts_digest ON texts (shelf, digest);
CREATE INDEX texts_order ON texts (shelf);

-- Trajectories, lessons and tombstones draw their revisions from one counter,
-- and take a new one at each change. body is the whole record as JSON; the other
-- columns are there to find it. Times are Unix milliseconds.
CREATE TABLE trajectories (
  revision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, kind TEXT NOT NULL,
  time INTEGER NOT NULL, session TEXT, text INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX trajectories_time ON trajectories (project, time);
CREATE INDEX trajectories_text ON trajectories (text, time);
CREATE INDEX trajectories_session ON trajectories (session, time) WHERE session IS NOT NULL;

CREATE TABLE lessons (
  revision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, kind TEXT NOT NULL,
  time INTEGER NOT NULL, namespace TEXT NOT NULL, text INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX lessons_time ON lessons (project, kind, time);
CREATE INDEX lessons_text ON lessons (text);

-- What the user had forgotten, so that it is not read back in.
CREATE TABLE tombstones (
  revision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, time INTEGER NOT NULL
);

-- Which trajectories and lessons concern a file, named by a digest of its path.
CREATE TABLE touches (
  file INTEGER NOT NULL, time INTEGER NOT NULL, revision INTEGER NOT NULL,
  PRIMARY KEY (file, time, revision)
) WITHOUT ROWID;

-- Running sums for each hour since 1970, and at hour -1 for all time. cost is in
-- billionths of a dollar, so that taking a row back out is exact.
CREATE TABLE totals (
  hour INTEGER, project TEXT, kind TEXT, count INTEGER, successes INTEGER, failures INTEGER,
  input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost INTEGER,
  PRIMARY KEY (hour, project, kind)
) WITHOUT ROWID;
