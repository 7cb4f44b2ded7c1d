-- The ledger, of package reasoningbank/ledger. Times are Unix milliseconds.

-- One bill for each task, and for each request that the router made by itself. key
-- is a digest of id. cost is what was recorded with the task, in billionths of a
-- dollar, and only ranks it. body holds the rest, and each request, but no text.
CREATE TABLE bills (
  key INTEGER PRIMARY KEY, id TEXT, project TEXT, session TEXT, kind TEXT,
  began INTEGER, ended INTEGER, cost INTEGER, requests INTEGER, body BLOB
);
CREATE INDEX bills_time ON bills (ended, began);
CREATE INDEX bills_cost ON bills (project, cost, began);
CREATE INDEX bills_session ON bills (session, began) WHERE session != '';

-- Which bill has each request, since resumed and forked sessions repeat them.
DROP TABLE replies;
CREATE TABLE requests (id INTEGER PRIMARY KEY, bill INTEGER);

-- The running sums of one view, day and project.
CREATE TABLE sums (view INTEGER, day INTEGER, project TEXT, body BLOB, PRIMARY KEY (view, day, project));

-- totals goes on counting records. Their tokens and cost are in the ledger.
ALTER TABLE totals DROP COLUMN input;
ALTER TABLE totals DROP COLUMN output;
ALTER TABLE totals DROP COLUMN cache_read;
ALTER TABLE totals DROP COLUMN cache_write;
ALTER TABLE totals DROP COLUMN cost;

-- The trajectories up to this revision have no bill yet.
INSERT INTO state SELECT 'unbilled', CAST(revision AS TEXT) FROM trajectories ORDER BY revision DESC LIMIT 1;
